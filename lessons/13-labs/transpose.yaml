# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Rows into columns
text: |
  A logger stores one row for each hour and one column for each sensor. The plotting program wants a
  row for each sensor. The provided `transpose-main.cu` reads `rows` and `columns` (1 to 130 each)
  and the table, calls `run_transpose`, and prints `d_out`. Both tables are in device memory, row
  after row:

  ```c
  out[c * rows + r] = in[r * columns + c];
  ```

  Written just like that, either a warp's reads or its writes are scattered over many 32-byte
  sectors. A block can avoid that by passing a square tile through shared memory: it reads along the
  rows of `in`, and writes along the rows of `out`.

  **Your task:** complete the kernel and `run_transpose`, so that the GPU fills `d_out`.

  **Points:** right answers earn 6. Once they are all right, coalescing earns 4 more: on a table of
  64 by 96, touch at most 1.25 times the sectors that reading and writing each sector once would.
  Tiles of 8, 16 or 32 a side can all do that.
hints:
  - >-
    Get the plain version right first, on a table that is not square. Then look at which addresses
    neighbouring threads write.
  - >-
    Let `threadIdx.x` run along a row both when reading and when writing. The swap happens inside
    the shared tile, with a barrier between filling it and emptying it.
  - >-
    With the tile's corner at (`top`, `left`), load `tile[y][x]` from row `top + y`, column `left +
    x`. After `__syncthreads()`, store `tile[x][y]` in row `left + y`, column `top + x` of `out`.
    The load and the store each need a guard of their own.
explanation: |
  A thread writes a different element from the one that it read, which lets both accesses run along
  rows. That is also why the barrier is needed, and why the two guards differ. The course's solution
  pads its tile to 33 columns, so that reading down a column of it meets no bank conflicts.

  **On your own:** Nsight Compute's memory tables give the sectors for each request, for loads and
  for stores. For a full warp of 4-byte values, 4 is ideal. `compute-sanitizer --tool racecheck`
  finds a missing barrier.
function:
  name: run_transpose
  parameters:
    d_in: {type: int, shape: [rows, columns], values: -9999..9999}
    d_out: {type: int, shape: [columns, rows], role: output}
    rows: {type: int, values: 1..130}
    columns: {type: int, values: 1..130}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "2 3\n1 2 3\n4 5 6\n"
  expect: "1 4\n2 5\n3 6\n"
cases:
  - name: awkward shapes
    points: 1
    repeat: 4
    with: {rows: [1, 31, 130, 129], columns: [129, 33, 130, 3]}
  - {name: 64 by 96, points: 1, with: {rows: 64, columns: 96}}
checks:
  - computed_on_device: true
  - name: coalesced
    budget: {sectors: 1.25}
    points: 4
    message: Read along rows and write along rows, through a tile in shared memory.
starts_with: uninitialised-value
wrong_fixes:
  - name: a grid as wide as the table is tall
    from: solution
    replace: {"grid((columns +": "grid((rows +"}
  - name: a grid as tall as the table is wide
    from: solution
    replace: {", (rows +": ", (columns +"}
  - name: no barrier
    from: solution
    replace:
      "__syncthreads();": ""
    fails_with: data-race
  - name: no guard on the store
    from: solution
    replace:
      "if (left + y < columns && top + x < rows)": ""
  - name: one block only
    from: solution
    replace:
      "<<<grid,": "<<<1,"
  - name: a tile, but scattered writes
    from: solution
    replace:
      "left + y < columns && top + x < rows": "top + y < rows && left + x < columns"
      "out[(left + y) * rows + top + x] = tile[x][y]":
        "out[(left + x) * rows + top + y] = tile[y][x]"
    score: 6
  - name: a fixed grid
    from: solution
    replace:
      "<<<grid,": "<<<dim3(4, 4),"
alternatives:
  - name: tiles of 16, a thread for each element
    from: solution
    replace:
      "TILE 32": "TILE 16"
      "block(TILE, 8)": "block(TILE, TILE)"
      "TILE + 1]": "TILE]"
  - name: tiles of 8
    from: solution
    replace:
      "TILE 32": "TILE 8"
equivalent:
  - code: "[TILE + 1]"
    becomes: "[TILE + 0]"
    reason: The padding only avoids bank conflicts, which this lab does not count.
  - code: block(TILE, 8)
    becomes: block(TILE, 7)
    reason: The loops step by the block's height.
