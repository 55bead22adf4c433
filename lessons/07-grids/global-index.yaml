# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A full house at the cinema
text: |
  The program reads a cinema's numbers of rows and of seats in a row, up to 50 each, and then the
  age of the person in every seat. It prints their tickets' prices: 5 under 16, 7 from 65 on, and
  otherwise 9. The front row pays, but most people at the back get in for 0.

  So far every launch has made one **block** of threads, and a block holds at most 1024. For more,
  launch a **grid** of several blocks: `kernel<<<3, 4>>>` makes 3 blocks of 4 threads. They may run
  in any order, or all at once. Each thread can read four values:

  - `threadIdx.x`: its number within its block, here 0 to 3. It starts again at 0 in every block.
  - `blockIdx.x`: its block's number, here 0 to 2.
  - `blockDim.x`: how many threads a block has, here 4.
  - `gridDim.x`: how many blocks the grid has, here 3.

  From these, each thread must work out an index that no other thread of the grid has.

  **Your task:** have the kernel price every seat's ticket.
hints:
  - With 3 blocks of 4 threads, write down `i` for all 12 threads. Which seats come up more than
    once, and which never?
  - Block 0 should take elements 0 to 3, and block 1 should start at 4. A block must skip all the
    threads of the blocks before it.
  - There are `blockIdx.x` earlier blocks, of `blockDim.x` threads each. Multiply the two, and then
    add `threadIdx.x`.
explanation: |
  Each block started only one element after the one before it. In the example, twelve threads
  crowded onto elements 0 to 5, and the rest kept the 0 from `cudaMemset`.

  `blockIdx.x * blockDim.x + threadIdx.x` counts the threads in earlier blocks, and adds the
  thread's place in its own. This **global index** is the first line of most kernels.

  **On your own:** no call fails and every access is in bounds, so error checks and
  `compute-sanitizer` have nothing to say. When only the start of an array is right, suspect the
  index. Launch a tiny grid, and `printf` each thread's `blockIdx.x`, `threadIdx.x` and `i`.
example:
  input: "3 4\n8 35 41 70\n12 15 16 64\n65 80 30 6\n"
  expect: "5 9 9 7\n5 5 9 9\n7 7 9 5\n"
cases:
  - {name: one seat, input: "1 1\n67\n"}
  - name: other cinemas
    repeat: 4
    generate: [r: [5, 33, 2, 50], s: [5, 2, 50, 49], {rows: r, count: s, ints: 3..90}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: wrong-output
wrong_fixes:
  - {name: multiplies by the number of blocks, replace: {"blockIdx.x + ": "blockIdx.x * gridDim.x + "}}
  - {name: always four seats, replace: {"blockIdx.x + ": "blockIdx.x * 4 + "}}
  - {name: one big block, replace: {"<<<rows, seats>>>": "<<<1, n>>>"}}
alternatives:
  - name: the blocks take turns
    replace: {"blockIdx.x + threadIdx.x": "threadIdx.x * gridDim.x + blockIdx.x"}
equivalent:
  - code: cudaMemset(d_prices, 0, bytes)
    becomes: ["", "cudaMemset(d_prices, 1, bytes)"]
    reason: The kernel writes every element. The zeros are for the broken program, which does not.
