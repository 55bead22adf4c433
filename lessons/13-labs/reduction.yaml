# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The bank's daily balance
text: |
  A bank adds up the day's transfers, in cents. The provided `reduction-main.cu` reads `n` (1 to
  10,000) and `n` values, each at most a billion either side of 0. It puts them in `d_values`, calls
  `run_reduction`, and prints `*d_total`, which starts **unwritten**. Even three values can overflow
  an `int`, so add in `long long`.

  A *reduction* combines many values into one. In parallel it is a tree: half of the threads each
  add a pair, then a quarter add pairs of those sums, and so on. The blocks' sums then meet in a
  second launch, or through an atomic. There is no `atomicAdd` for `long long`, but this gives the
  same bits, also for negative numbers:

  ```cuda
  atomicAdd((unsigned long long *)total, (unsigned long long)sum);
  ```

  **Your task:** complete the kernel and `run_reduction`, so that the GPU does all the adding and
  leaves the exact sum in `*d_total`. Free any device memory that you allocate: a leak costs 2
  points.

  **Points:** right answers earn 6. Once they are all right, a parallel design earns 4 more. On
  8,192 values, do at most one atomic operation on global memory for every 4 values, and make at
  most about one request to global memory for every 4, with no more than 1,000 from any one warp.
  One sum for each block or each warp is within these; an atomic for each value, or one thread that
  reads everything, is not. The sums must also stay on the device: copy at most 32 bytes to or from
  the host, beyond what `main` does.
hints:
  - >-
    Solve it for one block first. What should a thread beyond the end of the array contribute?
  - >-
    Each thread puts its value, or 0, in a shared array of `long long`. Fold the upper half onto the
    lower half until one sum is left, with a barrier before each round.
  - >-
    Loop `half` from `BLOCK / 2` down to 1: `__syncthreads()`, and then threads below `half` do
    `sums[t] += sums[t + half]`. Thread 0 adds `sums[0]` to the total atomically. Clear the total
    with `cudaMemset` before the launch.
explanation: |
  A block of 256 threads needs 8 rounds and one atomic operation. Padding with zeros keeps the tree
  whole for any `n`, and the barrier stands outside the `if`, where every thread reaches it.
  Integers give the same sum in any order. With floats, the order in which blocks reach the atomic
  could change the last digits from run to run.

  **On your own:** add up `n` ones, for sizes around a multiple of the block's: the answer shows how
  many were lost. `compute-sanitizer --tool racecheck` finds a missing barrier, but no sanitizer
  tool reports an overflow.
function:
  name: run_reduction
  parameters:
    d_values: {type: int, shape: [n], values: -1000000000..1000000000}
    n: {type: int, values: 1..10000}
    d_total: {type: long long, shape: [1], role: output}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "5\n120 -45 300 -5 30\n"
  expect: "400\n"
cases:
  - {name: one transfer, points: 1, input: "1\n-17\n"}
  - {name: large debts, points: 1, with: {n: 33, d_values: -1000000000..-900000000}}
  - name: busy days
    points: 1
    repeat: 3
    with: {n: [1025, 10000, 8192], d_values: -500000000..1000000000}
checks:
  - computed_on_device: true
  - name: parallel
    budget: {global-atomics: 64, requests: 8, busiest-warp: 500, bytes-copied: 1.001}
    points: 4
    message: Let each block or warp add up its own values together first, and finish on the GPU.
costs: {leak: 2}
starts_with: uninitialised-value
wrong_fixes:
  - name: an atomic for each value
    file: reduction.atomics.cu
    score: 6
  - name: one thread adds everything
    replace:
      "long long *total)\n{": "long long *total)\n{ long long s = 0; while (n--) s += values[n]; *total = s;"
    score: 6
  - name: one thread adds everything, four values at a time
    replace:
      "long long *total)\n{": |-
        long long *total)
        {
            if (blockIdx.x > 0 || threadIdx.x > 0)
                return;
            long long s = 0;
            for (; n % 4; n--)
                s += values[n - 1];
            for (int k = 0; k < n / 4; k++) {
                int4 four = ((const int4 *)values)[k];
                s += (long long)four.x + four.y + four.z + four.w;
            }
            *total = s;
    score: 6
  - name: no barrier
    from: solution
    replace:
      "__syncthreads();": ""
    fails_with: data-race
  - name: no guard
    from: solution
    replace:
      "i < n ? values[i] : 0": "values[i]"
    fails_with: out-of-bounds
  - name: sums of 32 bits
    from: solution
    replace:
      "__shared__ long long": "__shared__ int"
    fails_with: wrong-output
  - name: one block only
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK": "1"
    fails_with: wrong-output
  - name: a fixed grid
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "32, BLOCK"
  - name: the host adds the blocks' sums
    file: reduction.host.cu
    fails_with: not-computed-on-device
alternatives:
  - name: the total is cleared by a copy
    from: solution
    replace:
      "CHECK(cudaMemset(d_total, 0, sizeof(long long)));":
        "long long zero = 0; cudaMemcpy(d_total, &zero, sizeof zero, cudaMemcpyHostToDevice);"
  - name: blocks of 32
    from: solution
    replace:
      "BLOCK 256": "BLOCK 32"
  - name: blocks of 1024
    from: solution
    replace:
      "BLOCK 256": "BLOCK 1024"
  - name: shuffles and a second launch, without atomics
    file: reduction.shuffles.cu
