# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The factory's order book
text: |
  Matrix A says how many of each product every customer ordered, and B how many of each part every
  product takes. Their product C gives the parts for each customer. The provided
  `tiled-multiply-main.cu` reads `rows` (1 to 100), `inner` (1 to 128) and `columns` (1 to 100),
  then A (`rows` by `inner`) and B (`inner` by `columns`), with entries from -99 to 99. All three
  matrices are in device memory, row after row, and C starts unwritten. For each `r` and `col`:

  ```c
  c[r * columns + col] = /* the sum over k of */ a[r * inner + k] * b[k * columns + col];
  ```

  The threads of a block need the same rows of A and columns of B, again and again. In a *tiled*
  multiply they load one square of each matrix into shared memory together, all use it, and move on
  to the next pair. The lab is compiled with `-DTILE=16`; use that or a size of your own.

  **Your task:** complete the kernel and `run_multiply`, so that the GPU fills `d_c`. The sizes need
  not be multiples of the tile's.

  **Points:** right answers earn 10, tiled or not. Once they are all right, tiling earns 10 more:
  with sizes 64, 128 and 96, make at most 3 times the requests to global memory that 16 by 16 tiles
  need. Tiles of 8 a side or more are enough. Merely using shared memory earns nothing.
hints:
  - >-
    Start without tiles, with one thread for each element of C. Then split its loop over `k` into
    stretches of `TILE`.
  - >-
    For each stretch, every thread loads one element of A and one of B, or 0 where the tile hangs
    over the edge. Threads outside C must still load and reach the barriers, so they cannot return
    early.
  - >-
    In a loop over `start`, load `a_tile[y][x]` from A's (`row`, `start + x`) and `b_tile[y][x]`
    from B's (`start + y`, `column`). Synchronise, add up `a_tile[y][k] * b_tile[k][x]`, and
    synchronise again. After the loop, store the sum if the thread is inside C.
explanation: |
  With 16 by 16 tiles, each value fetched from global memory serves 16 threads, so there are a
  sixteenth as many loads. The first barrier stops a thread from reading a tile that is not full.
  The second stops a fast thread from overwriting a tile that a slow one still reads. Zeros beyond
  the edges add nothing to the sums, so the inner loop needs no guard.

  **On your own:** test with three different sizes, none a multiple of the tile's.
  `compute-sanitizer --tool racecheck` finds either missing barrier, and Nsight Compute shows the
  fall in requests to global memory.
function:
  name: run_multiply
  parameters:
    d_a: {type: int, shape: [rows, inner], values: -99..99}
    d_b: {type: int, shape: [inner, columns], values: -99..99}
    d_c: {type: int, shape: [rows, columns], role: output}
    rows: {type: int, values: 1..100}
    inner: {type: int, values: 1..128}
    columns: {type: int, values: 1..100}
provided: [lab.h]
flags: [-DTILE=16, --extended-lambda]
example:
  input: "2 3 2\n1 2 3\n4 0 1\n1 2\n0 1\n5 3\n"
  expect: "16 13\n9 11\n"
cases:
  - {name: one element, points: 1, input: "1 1 1\n-7\n6\n"}
  - name: awkward shapes
    points: 1
    repeat: 6
    with:
      rows: [17, 5, 100, 97, 2, 3]
      inner: [33, 70, 7, 2, 5, 127]
      columns: [31, 45, 100, 3, 97, 2]
  - name: whole tiles
    points: 2
    with: {rows: 64, inner: 128, columns: 96, d_a: -9..9, d_b: -9..9}
checks:
  - computed_on_device: true
  - name: tiled
    budget: {requests: 3}
    points: 10
    message: Load tiles of both matrices into shared memory, and multiply from those.
starts_with: uninitialised-value
wrong_fixes:
  - name: a grid as wide as the product is tall
    from: solution
    replace: {"grid((columns +": "grid((rows +"}
  - name: a grid as tall as the product is wide
    from: solution
    replace: {", (rows +": ", (columns +"}
  - name: a right answer without tiles
    file: tiled-multiply.untiled.cu
    score: 10
  - name: shared memory that saves no loads
    file: tiled-multiply.token.cu
    score: 10
  - name: only A is read from its tile
    from: solution
    replace:
      "* b_tile[k][x]":
        "* (start + k < inner && column < columns ? b[(start + k) * columns + column] : 0)"
    score: 10
  - name: no first barrier
    from: solution
    replace:
      "__syncthreads(); // The tiles are full.": ""
    fails_with: data-race
  - name: no second barrier
    from: solution
    replace:
      "__syncthreads(); // The tiles may be overwritten.": ""
    fails_with: data-race
  - name: no guard on the inner size
    from: solution
    replace:
      " && start + x < inner": ""
      "start + y < inner && ": ""
    fails_with: out-of-bounds
  - name: spare threads return early
    from: solution
    replace:
      "int sum = 0;": "if (row >= rows || column >= columns) return; int sum = 0;"
  - name: one block only
    from: solution
    replace:
      "<<<grid,": "<<<1,"
  - name: a fixed grid
    from: solution
    replace:
      "<<<grid,": "<<<dim3(6, 6),"
alternatives:
  - name: tiles of 8
    from: solution
    replace:
      "TILE": "8"
  - name: tiles of 12
    from: solution
    replace:
      "TILE": "12"
  - name: tiles of 32
    from: solution
    replace:
      "TILE": "32"
  - name: rows along x
    from: solution
    replace:
      "int x = threadIdx.x": "int x = threadIdx.y"
      "int y = threadIdx.y": "int y = threadIdx.x"
equivalent:
  - code: start < inner
    becomes: start <= inner
    reason: The further tiles are all padding.
  - code: "start + x] : 0"
    becomes: "start + x] : 1"
    reason: The other tile's padding is 0, or the thread stores nothing.
  - code: "+ column] : 0"
    becomes: "+ column] : 1"
    reason: The other tile's padding is 0, or the thread stores nothing.
