# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A census of primes
text: |
  The program reads `n`, from 1 to 6,000, and counts the primes from 1 to `n`. Each thread tests
  some of the numbers and keeps a count of its own, and the host adds the counts up. It is right
  for 50, but up to 100 it finds 32 primes, where there are only 25.

  A grid need not have a thread for every element. This one always has 4 blocks of 64 threads, and
  each thread loops: it starts at its global index, deals with that element, and jumps ahead by a
  fixed **stride** until it is past the end. With 3 threads in all, 8 elements are shared like this:

  ```
  element   0 1 2 3 4 5 6 7
  thread    0 1 2 0 1 2 0 1
  ```

  This is a **grid-stride loop**. Its condition, `i < n`, is also the guard. With the right stride,
  any grid visits every element exactly once.

  **Your task:** have the kernel count each prime once.
hints:
  - List the values of `i` for the first thread of block 0, and for the first thread of block 1.
  - In their first turn of the loop, the threads together cover elements 0 to 255. Where should
    thread 0 go next?
  - The stride is the number of threads in the whole grid, `gridDim.x * blockDim.x`.
explanation: |
  The stride was the size of one block, so block 0 alone walked over every element. Block 1 did so
  again from element 64, block 2 from 128 and block 3 from 192. From there on, each prime was
  counted four times.

  With a stride of `gridDim.x * blockDim.x`, each turn starts where the whole grid's last turn
  ended. The kernel is then right for any launch, and you can choose the grid for speed alone.

  **On your own:** every access is legal, so error checks and `compute-sanitizer` report nothing. A
  grid-stride kernel should give the same answer with any number of blocks. Set `BLOCKS` to 1: if
  the answer changes, look at the loop's start and stride.
example:
  input: "100\n"
  expect: "primes up to 100: 25\n"
cases:
  - {name: no primes, input: "1\n"}
  - {name: less than a block, input: "31\n"}
  - {name: one more than the grid, input: "257\n"}
  - name: many turns
    repeat: 2
    generate: [n: [1031, 6000]]
checks:
  - output: exact
  - computed_on_device: true
starts_with: wrong-output
wrong_fixes:
  - {name: strides by the number of blocks, replace: {"i += blockDim.x": "i += gridDim.x"}}
  - {name: only one turn, replace: {"for (int i = thread; i < n; i += blockDim.x)": "int i = thread; if (i < n)"}}
  - {name: adds the two sizes, replace: {"i += blockDim.x": "i += gridDim.x + blockDim.x"}}
alternatives:
  - {name: uses the constants, replace: {"i += blockDim.x": "i += BLOCKS * THREADS"}}
  - name: a stretch for each thread
    replace:
      "for (int i = thread; i < n; i += blockDim.x)": "int each = (n + 255) / 256; for (int i = thread * each; i < min(n, (thread + 1) * each); i++)"
equivalent:
  - code: "#define BLOCKS 4"
    reason: The loop suits any grid.
  - code: "#define THREADS 64"
    reason: The loop suits any grid.
  - code: int total
    becomes: short total
    reason: It is at most 783.
  - code: i < BLOCKS * THREADS
    becomes: i + 1 < BLOCKS * THREADS
    reason: The last thread tests only multiples of 256, and finds no prime.
