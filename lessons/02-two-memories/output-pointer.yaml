# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The deepest point of the river
text: |
  A survey boat measures a river's depth at up to 1000 points. One GPU thread searches them, and the
  host should print the greatest depth. Every CUDA call succeeds, yet the answer is wrong.

  A kernel cannot `return` a value. To hand one back, it stores the value in device memory that the
  host has allocated, and the host then copies it from there.

  A kernel's arguments are passed by value, as in any C function. That goes for pointers too.

  **Your task:** make the depth that the kernel finds reach the host. Managed and mapped memory are
  ruled out.
hints:
  - The host copies four bytes out of `d_deepest`. Which line of the kernel stores anything there?
  - '`p = x` changes where a pointer points. `*p = x` changes the memory that it points to. Only
    the second can be seen from outside the kernel.'
  - Store the depth itself, `depths[best]`, in `*deepest`.
explanation: |
  The parameter `deepest` is the kernel's own copy of `d_deepest`. Pointing that copy somewhere else
  changed neither the host's pointer nor the memory behind it, so the host copied back four bytes
  that nothing had written. It is the warm-up's bug again, with a pointer as the copied value.

  **On your own:** nvcc warns that the parameter "was set but never used", and
  `compute-sanitizer --tool initcheck ./program` reports the copy of unwritten memory.
example: {input: "5\n40 185 310 265 30\n", expect: "310 cm\n"}
cases:
  - {name: one point, input: "1\n75\n"}
  - {name: deepest at the far bank, input: "4\n12 50 90 410\n"}
  - {name: deepest just off the near bank, input: "4\n12 410 90 50\n"}
  - {name: wide river, repeat: 3, generate: [n: [33, 100..900, 1000], {count: n, ints: 1..90000}]}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: kernel-assigns-parameter
wrong_fixes:
  - name: stores the index
    replace: {"deepest = &depths[best];": "*deepest = best;"}
    fails_with: wrong-output
  - name: passes the address of a host variable
    from: solution
    replace: {"n, d_deepest);": "n, &n);"}
    fails_with: host-pointer-on-device
alternatives:
  - name: hands back the index for the host to look up
    replace: {"deepest = &depths[best];": "*deepest = best;", ", deepest);": ", depths[deepest]);"}
equivalent:
  - code: i = 1
    becomes: i = 0
    reason: Comparing the first with itself changes nothing.
  - code: depths[i] > depths[best]
    becomes: depths[i] >= depths[best]
    reason: Either of two equal depths prints the same.
