# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The order at the finish line
text: |
  Up to 200 runners each have a time in seconds, and no two times are equal. A kernel links the
  runners into a list, from fastest to slowest. The host copies all the nodes back, and should walk
  the list and print it. It crashes instead.

  `cudaMemcpy` copies bytes. It does not know which of them are pointers, so a pointer arrives with
  exactly the value that it had on the other side.

  **Your task:** keep the linking in the kernel, in a form that the host can follow too. Managed and
  mapped memory are ruled out.
hints:
  - The nodes are back on the host. Where does `nodes[0].next` point?
  - The kernel stored addresses within `d_nodes`, which mean nothing to the host. What could name a
    node equally well in both copies of the array?
  - Make `next` an `int` that holds the node's index, with -1 for none. Change the kernel to store
    `i`, and the loop in `main` to step with `i = nodes[i].next`.
explanation: |
  The copy of each node still pointed into `d_nodes`, so the host's first step along the list led
  into device memory. An index is relative to whichever copy of the array you hold, so it survives
  the trip. That is why lists, trees and graphs on GPUs are usually built from indices.

  **On your own:** build with `nvcc -g` and `run` it in `gdb`, which stops at the `printf`. Then
  `print node` and `print d_nodes` show two addresses close together.
example:
  input: "4\n310 295 402 300\n"
  expect: "runner 2: 295 s\nrunner 4: 300 s\nrunner 1: 310 s\nrunner 3: 402 s\n"
cases:
  - {name: one runner, input: "1\n58\n"}
  - name: crowded race
    repeat: 3
    generate: [n: [5..20, 33, 200], {count: n, ints: 100..9000, distinct: true}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: device-pointer-on-host
wrong_fixes:
  - name: walks the array in place of the list
    replace:
      "node = nodes[0].next; node != NULL; node = node->next": "node = nodes + 1; node < nodes + count; node++"
  - name: translates only the first pointer
    replace: {"node = nodes[0].next;": "node = nodes + (nodes[0].next - d_nodes);"}
    fails_with: device-pointer-on-host
alternatives:
  - name: translates every pointer on the host
    replace:
      "for (Node *node": |
        for (int i = 0; i < count; i++) {
            if (nodes[i].next != NULL)
                nodes[i].next = nodes + (nodes[i].next - d_nodes);
        }
        for (Node *node
equivalent:
  - code: int i = 0
    becomes: int i = 1
    reason: Node 0 is later than no one.
  - code: time < nodes[next]
    becomes: time <= nodes[next]
    reason: No two times are equal.
