# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Who vouches for whom
text: |
  A market scores each seller by adding up its ratings, each weighted by the buyer's reputation.
  That is a matrix times a vector, but few buyers have rated any one seller, so only the entries
  that exist are stored. The input gives the numbers of rows and columns (1 to 5,000 each) and of
  entries (1 to 10,000); then the matrix; and then the vector `x`.

  The provided `sparse-multiply-main.cu` puts the matrix on the device, in *compressed sparse row*
  form. Row `r` owns the entries `k` from `starts[r]` up to, but not including, `starts[r + 1]`.
  Entry `k` has the value `values[k]`, in column `columns[k]`. For the example:

  ```c
  starts = {0, 2, 2, 3}    columns = {0, 3, 1}    values = {5, 2, -1}
  ```

  `y[r]` is the sum of each of row `r`'s values times the element of `x` for its column. An empty
  row gives 0. A row's columns are in no order, and may repeat. Every sum fits in an `int`.

  **Your task:** complete the kernel and `run_sparse_multiply`, so that the GPU fills `d_y`, which
  starts unwritten.

  **Points:** 10 in all. Matrices of up to 1,024 rows earn 4, and taller ones 6.
hints:
  - >-
    Give each row a thread. Then no two threads write the same place.
  - >-
    `starts` has `rows + 1` elements, so every row finds its end where the next begins. An entry's
    position `k` is not its column.
  - >-
    If `row < rows`, start a sum at 0, and add `values[k] * x[columns[k]]` for `k` from
    `starts[row]` while `k < starts[row + 1]`. Store the sum after the loop, so that empty rows are
    written too.
explanation: |
  The work grows with the number of entries and rows, not with the matrix's area. A thread for each
  row needs no atomics or barriers, but a warp is as slow as its longest row, and its reads are
  scattered. Where rows are long, giving each a whole warp and adding up with shuffles does better.

  **On your own:** test with empty first and last rows. `compute-sanitizer --tool initcheck` finds
  elements of `y` that were never written, and Nsight Compute shows how many of a warp's threads are
  active on average.
function:
  name: run_sparse_multiply
  parameters:
    d_starts: {type: int, shape: [rows + 1], values: 0..entries, pattern: offsets}
    d_columns: {type: int, shape: [entries], values: 0..width - 1}
    d_values: {type: int, shape: [entries], values: -99..99}
    d_x: {type: int, shape: [width], values: -99..99}
    d_y: {type: int, shape: [rows], role: output}
    rows: {type: int, values: 1..5000}
  sizes: {width: 1..5000, entries: 1..10000}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "3 4 3\n0 2 2 3\n0 3 1\n5 2 -1\n10 20 30 40\n"
  expect: "130 0 -20\n"
cases:
  - {name: empty first and last rows, points: 1, input: "3 1 2\n0 0 2 2\n0 0\n4 3\n-6\n"}
  - {name: long rows, points: 2, with: {rows: 33, width: 500, entries: 2500}}
  - name: many rows
    points: 3
    repeat: 2
    with: {rows: [1025, 5000], width: [5000, 70], entries: [2000, 10000]}
checks:
  - computed_on_device: true
starts_with: uninitialised-value
wrong_fixes:
  - name: no guard
    from: solution
    replace:
      "row >= rows": "false"
    fails_with: out-of-bounds
  - name: the position is taken for the column
    from: solution
    replace:
      "x[columns[k]]": "x[k]"
  - name: adds to what was there
    from: solution
    replace:
      "y[row] = sum": "y[row] += sum"
    fails_with: uninitialised-value
  - name: one block only
    from: solution
    replace:
      "<<<blocks, BLOCK>>>": "<<<1, 1024>>>"
    score: 4
  - name: a fixed grid
    from: solution
    replace:
      "<<<blocks, BLOCK>>>": "<<<4, 1024>>>"
alternatives:
  - name: a block for each row
    from: solution
    replace:
      "blockIdx.x * blockDim.x + threadIdx.x": "blockIdx.x"
      "k = starts[row];": "k = starts[row] + threadIdx.x;"
      "k++": "k += 32"
      "y[row] = sum;": "atomicAdd(&y[row], sum);"
      "int blocks =": "cudaMemset(d_y, 0, rows * sizeof(int)); int blocks ="
      "(rows + BLOCK - 1) / BLOCK": "rows"
      "BLOCK 256": "BLOCK 32"
