# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Mixing two tracks
text: |
  In this chapter nothing is broken: the code is not written yet. Each lab gives you an empty kernel
  and a host function to complete. You may change a kernel's parameters and add more kernels, but
  keep the host function's signature, which `lab.h` declares. That header also has a `CHECK` macro
  for runtime calls. Read it and `vector-add-main.cu`, but leave them as they are: grading uses the
  course's own copies. Only your arrays are graded, so `printf` what you like, in a kernel too.

  A sound mixer adds two tracks, sample by sample. The provided `main` reads `n` (1 to 10,000) and
  two lines of `n` floats. It calls `run_vector_add` with three **host** arrays, and then prints
  `sum`.

  **Your task:** make `sum[i] = a[i] + b[i]` for every `i` below `n`. A kernel must do the adding.
  Allocating, copying and freeing device memory are up to you.

  **Points:** 10 in all. Tracks of up to 1,024 samples earn 4, and longer ones 6. Leaking device
  memory costs 2. A lab passes only with full points.
hints:
  - >-
    There are five steps: allocate, copy in, launch, copy out and free.
  - >-
    Give each sample a thread. A block holds at most 1,024, so you need several blocks, and the last
    may have threads to spare.
  - >-
    Launch `(n + 255) / 256` blocks of 256 threads. In the kernel, find `i = blockIdx.x * blockDim.x
    + threadIdx.x`, and add only if `i < n`.
explanation: |
  Rounding the number of blocks up gives every sample a thread, and the guard keeps the spare
  threads out of memory that is not theirs. The two always go together. With one addition for every
  twelve bytes copied, this program spends far longer copying than adding. A GPU pays off when data
  stays on it for many steps, so the other labs hand you device pointers.

  **On your own:** try sizes of 1, one less than a block and one more than a block, under
  `compute-sanitizer --leak-check full ./program`. A missing guard often prints the right answer.
function:
  name: run_vector_add
  parameters:
    a: {type: float, shape: [n], values: -1000..1000, memory: host}
    b: {type: float, shape: [n], values: -1000..1000, memory: host}
    sum: {type: float, shape: [n], role: output, tolerance: 0.001, memory: host}
    n: {type: int, values: 1..10000}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "4\n0.5 -1.25 2 0\n0.25 0.25 -3.5 4\n"
  expect: "0.75 -1.00 -1.50 4.00\n"
cases:
  - {name: one sample, points: 1, input: "1\n1.5\n2.25\n"}
  - name: short tracks
    points: 1
    repeat: 2
    with: {n: [33, 1024], a: -9..9, b: -9..9}
  - name: long tracks
    points: 3
    repeat: 2
    with: {n: [1025, 10000], a: -9..9, b: -9..9}
checks:
  - computed_on_device: true
costs: {leak: 2}
starts_with: wrong-output
wrong_fixes:
  - name: no guard
    from: solution
    replace:
      "if (i < n)": ""
    fails_with: out-of-bounds
  - name: one block only
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "1, 1024"
    score: 4
  - name: the result is not freed
    from: solution
    replace:
      "CHECK(cudaFree(d_sum));": ""
    score: 8
  - name: a fixed grid
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "8, 1024"
alternatives:
  - name: a grid-stride loop
    from: solution
    replace:
      "if (i < n)": "for (; i < n; i += gridDim.x * blockDim.x)"
      "(n + BLOCK - 1) / BLOCK, BLOCK": "4, 64"
