# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The beach after the storm
text: |
  The program reads the numbers of rows and columns of a map (up to 100 each), and a beach's heights
  before and after a storm. It prints the change at each spot. The map is right, but the kernel asks
  for about eight times as much memory as it uses.

  Global memory is fetched in **sectors** of 32 bytes. When a warp loads or stores, the GPU gathers
  its 32 lanes' addresses into one request, and moves every sector that any of them touches:

  ```text
  32 ints side by side    4 sectors    every byte is used: the access is coalesced
  32 ints far apart      32 sectors    4 bytes of each 32 are used
  ```

  What counts is where neighbouring *threads* are at the same moment. A block is cut into warps with
  `threadIdx.x` changing fastest, and then `threadIdx.y`.

  **Your task:** get the same map from the GPU, and cut the sectors that its requests touch on a
  large map to 30% of their present number, or fewer. Free all device memory.
hints:
  - Work out `i` for the threads whose `threadIdx.x` is 0, 1 and 2. How far apart are they?
  - A warp's lanes go down a column, but the map is stored row by row. Make them go along a row.
  - Take `column` from the `x` indices and `row` from the `y` indices. Swap `rows` and `columns` in
    the grid's size to match.
explanation: |
  Neighbouring lanes had neighbouring rows, so their addresses were a whole row apart and each
  needed a sector of its own. With `x` running along a row, a warp touches 128 consecutive bytes.
  The arithmetic is unchanged: only which thread takes which spot is different.

  Caches can win back part of the waste, so eight times the sectors need not mean eight times the
  time. As a habit, let `threadIdx.x` drive the index that is consecutive in memory.

  **On your own:** build with `-lineinfo`, and run `ncu --set full -o report ./program`. Open the
  report in Nsight Compute (`ncu-ui`). It warns of uncoalesced global accesses, and its memory
  tables give the sectors per request. For 4-byte values and full warps, 4 is ideal and 32 is the
  worst.
example:
  input: "2 3\n5 6 7\n8 9 9\n4 6 9\n5 10 2\n"
  expect: "-1 0 2\n-3 1 -7\n"
cases:
  - name: odd beaches
    repeat: 4
    generate: [rows: [1, 65, 3, 100], columns: [1, 5, 100, 99], {rows: 2*rows, count: columns, ints: -50..300}]
  - name: the whole bay
    generate: [rows: 32, columns: 96, {rows: 2*rows, count: columns, ints: -50..300}]
checks:
  - output: exact
  - computed_on_device: true
  - budget: {sectors: 2.4}
    message: Cut the sectors touched to 30% of their first number, or fewer.
starts_with: over-budget
wrong_fixes:
  - name: swap the indices but not the grid
    replace:
      "int row = blockIdx.x": "int column = blockIdx.x"
      "int column = blockIdx.y": "int row = blockIdx.y"
  - name: bigger blocks
    replace: {"block(32, 8)": "block(32, 32)"}
    fails_with: over-budget
alternatives:
  - name: number the spots the other way
    replace: {"row * columns + column": "column * rows + row"}
  - name: blocks that lie along a row
    replace: {"block(32, 8)": "block(1, 128)"}
  - name: square blocks
    from: solution
    replace: {"block(32, 8)": "block(16, 16)"}
equivalent:
  - code: "#define MAX_SIDE 128"
    becomes: "#define MAX_SIDE 127"
    reason: A side is at most 100.
