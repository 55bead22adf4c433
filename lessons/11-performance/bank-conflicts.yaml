# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The sideways negative
text: |
  A negative went through the scanner with its rows and columns swapped. The program reads the
  numbers of rows and columns (up to 100 each), and the pixels. It swaps them back, and prints 255
  minus each. Every block passes its tile through shared memory, so that both its reads and its
  writes of global memory are coalesced. The photo is right, but the kernel is slower than it looks.

  Shared memory is made of 32 **banks**, and consecutive 4-byte words take turns among them:

  ```text
  word   0  1  2 ... 31  32  33 ... 63  64
  bank   0  1  2 ... 31   0   1 ... 31   0
  ```

  A bank serves one word at a time. If the lanes of a warp want different words from the same bank,
  the request takes several passes, and each extra pass is a **bank conflict**.

  **Your task:** get the same photo from the GPU with no bank conflicts at all. Keep using shared
  memory, and keep global memory coalesced: the sectors touched may at most double. Free all device
  memory.
hints:
  - A warp has one `y` and all 32 values of `x`. Which banks does it touch in each use of `tile`?
  - The words of a column are 32 apart, and so all lie in one bank. What if they were 33 apart?
  - Declare the tile as `tile[TILE][TILE + 1]`, and leave the extra column unused.
explanation: |
  `tile[x][y]` is word `32 * x + y`, which is in bank `y` for every lane: one read took 32 passes.
  With rows of 33 it is word `33 * x + y`, in bank `(x + y) % 32`, which differs for each lane. Rows
  are still consecutive, so the store stays free of conflicts too. The price is 128 bytes a block.

  Lanes that read the very *same* word do not conflict. They are all served in one pass.

  **On your own:** build with `-lineinfo`, and run `ncu --set full -o report ./program`. In Nsight
  Compute, the shared memory table counts bank conflicts, and the Source page shows which lines need
  more passes ("wavefronts") than the ideal.
example:
  input: "2 3\n0 55 100\n255 200 5\n"
  expect: "255 0\n200 55\n155 250\n"
cases:
  - name: odd scraps
    repeat: 4
    generate: [rows: [1, 33, 5, 100], columns: [1, 31, 100, 99], {rows: rows, count: columns, ints: 0..255}]
  - name: a whole negative
    generate: [rows: 64, columns: 96, {rows: rows, count: columns, ints: 0..255}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
  - budget: {bank-conflicts: 2}
    message: There must be no bank conflicts.
  - budget: {sectors: 2}
    message: The sectors touched may at most double.
starts_with: over-budget
wrong_fixes:
  - name: pad the other dimension
    replace: {"tile[TILE][TILE]": "tile[TILE + 1][TILE]"}
    fails_with: over-budget
  - name: store by columns and read by rows
    replace: {"tile[y][x] =": "tile[x][y] =", "255 - tile[x][y]": "255 - tile[y][x]"}
    fails_with: over-budget
  - name: scatter the writes instead
    replace:
      "left + y < columns && top + x < rows": "left + x < columns && top + y < rows"
      "(left + y) * rows + top + x] = 255 - tile[x][y]": "(left + x) * rows + top + y] = 255 - tile[y][x]"
    fails_with: over-budget
alternatives:
  - name: shuffle each row's columns
    replace: {"tile[y][x]": "tile[y][x ^ y]", "tile[x][y]": "tile[x][x ^ y]"}
equivalent:
  - code: "#define MAX_SIDE 128"
    becomes: "#define MAX_SIDE 127"
    reason: A side is at most 100.
