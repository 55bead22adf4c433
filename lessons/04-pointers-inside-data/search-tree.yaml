# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The spare parts catalogue
text: |
  A warehouse keeps its catalogue in a search tree. From any node, smaller part numbers lie to the
  `left` and larger ones to the `right`, and `NULL` ends the search. The nodes all live in one
  array, whose first element is the root.

  The program reads the numbers of parts (1 to 200) and of orders (1 to 256). Three lines follow:
  the part numbers, which all differ, their prices, and the parts that were ordered. One thread
  looks up each order, and the host prints the price, or -1 for a part that is not in the catalogue.
  It works if every order is for the first part. Otherwise, all the prices come out as 0.

  A pointer says where something is in the whole of memory. An index says where it is within its
  array, and so stays true when the array moves. C converts between the two: if `p` points into
  `array`, then `p - array` is its index, and `array + index` is the pointer again.

  **Your task:** let the kernel find the prices. Free any device memory that you allocate. Managed
  and mapped memory are ruled out.
hints:
  - Every node reaches the device. Which array does the device's root lead to, through its `left`?
  - The copied links still point into the host's `nodes`. Each must point to the element with the
    same index in `d_nodes`, or be replaced by that index. Mind the links that point to nothing.
  - Between the `cudaMalloc` of `d_nodes` and the copy, set each `left` that is not `NULL` to
    `d_nodes + (nodes[i].left - nodes)`, and do the same for `right`.
explanation: |
  One copy moved all the nodes, but their links went on pointing into the host's array. The kernel
  could read the root, whose device address it was given, and stopped one step below it.

  The fix *rebases* each link: the same index, from a new base. `NULL` is not a place in the array,
  so it has to stay as it is. The host can no longer walk the rebased tree, so rebase a copy if you
  still need it. GPU programs often store indices from the start, with -1 for no child. Such a tree
  can be copied either way, or saved to a file, unchanged.

  **On your own:** the copy of the prices returns "an illegal memory access was encountered". Built
  with `-lineinfo`, `compute-sanitizer ./program` reports invalid reads in the search loop. A thread
  that asks for the root is not among those reported, which suggests that the links are at fault.
example:
  input: "4 3\n50 20 70 30\n5 12 8 40\n30 50 70\n"
  expect: "part 30: 40\npart 50: 5\npart 70: 8\n"
cases:
  - {name: one part, input: "1 3\n9\n15\n9 4 11\n"}
  - {name: parts in order, input: "5 4\n1 2 3 4 5\n31 7 19 2 60\n5 6 0 3\n"}
  - name: big catalogues
    repeat: 3
    generate:
      - parts: [33, 80..150, 200]
      - orders: [256, 33, 100..200]
      - {count: parts, ints: 1..300, distinct: true}
      - {count: parts, ints: 1..999}
      - {count: orders, ints: 1..300}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-pointer-on-device
wrong_fixes:
  - name: rebases null links too
    from: solution
    replace: {"if (nodes[i].left != NULL)": "", "if (nodes[i].right != NULL)": ""}
  - name: passes the host's root
    replace: {">>>(d_nodes,": ">>>(root,"}
    fails_with: host-pointer-on-device
  - name: rebases only the left links
    from: solution
    replace: {"if (nodes[i].right != NULL)": "if (false)"}
    fails_with: host-pointer-on-device
alternatives:
  - name: links the nodes by index
    replace:
      "Node *left, *right;": "Node *left, *right; int below[2];"
      "node = part < node->part ? node->left : node->right;": |-
        { int next = node->below[part > node->part]; node = next < 0 ? NULL : root + next; }
      "    Node *d_nodes;": |-
        for (int i = 0; i < parts; i++) {
            nodes[i].below[0] = nodes[i].left ? nodes[i].left - nodes : -1;
            nodes[i].below[1] = nodes[i].right ? nodes[i].right - nodes : -1;
        }
        Node *d_nodes;
  - name: rebases in the kernel
    replace:
      "const Node *root,": "const Node *root, const Node *base,"
      "node = part < node->part ? node->left : node->right;": |-
        { node = part < node->part ? node->left : node->right; if (node) node = root + (node - base); }
      ">>>(d_nodes,": ">>>(d_nodes, nodes,"
equivalent:
  - code: part < node->part ?
    becomes: part <= node->part ?
    reason: The loop has ended if they are equal.
  - code: node->part < (*link)
    becomes: node->part <= (*link)
    reason: No two parts have the same number.
  - code: i < parts; i++) { if
    becomes: i + 1 < parts; i++) { if
    reason: The last part to be inserted has no children.
