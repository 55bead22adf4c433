# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A filter for the seismograph
text: |
  A seismograph's trace is cleaned by *convolving* it with a filter. The input holds `n` (1 to
  5,000), a radius (1 to `MAX_RADIUS`, which the compiler is told is 15), `n` samples and
  `2 * radius + 1` weights. The provided `convolution-main.cu` puts the samples in `d_in` and prints
  `d_out`, but `weights` is a **host** array. For each `i` below `n`:

  ```c
  out[i] = /* the sum, for j from 0 to 2 * radius, of */ weights[j] * in[i + radius - j];
  ```

  Note the minus sign: the first weight meets the latest sample. Samples before the start or after
  the end count as 0. Every sum fits in an `int`.

  **Your task:** complete the kernel and `run_convolution`, so that the GPU fills `d_out`. Free any
  device memory that you allocate: a leak costs 2 points.

  **Points:** right answers earn 7. Once they are all right, saving loads earns 3 more: with 31
  weights and 2,048 samples, make at most about 3,000 requests to global memory. Loading each
  product's sample takes about 2,000; loading its weight too doubles that. Constant memory or shared
  memory will do. Stores count too: keep the sum in a local variable.
hints:
  - >-
    Give each output a thread, which loops over the weights and skips samples outside the signal.
  - >-
    All the threads of a warp want the same weight at the same time, and no thread changes it. That
    is what constant memory is for.
  - >-
    Declare `__constant__ int filter[2 * MAX_RADIUS + 1]`, and fill it with `cudaMemcpyToSymbol`,
    copying only `2 * radius + 1` weights. Add `filter[j] * in[at]` where `at = i + radius - j` is
    from 0 to `n - 1`.
explanation: |
  Constant memory has a cache of its own, which hands one value to a whole warp at once. Moving the
  weights there halves the loads from global memory. To go further, let each block load its samples
  into shared memory, with a *halo* of `radius` more on each side.

  **On your own:** feed the filter a single 1 among zeros. The output must be the weights, in order;
  a symmetric filter would hide a reversed index. `compute-sanitizer` finds reads beyond either end
  of the signal.
function:
  name: run_convolution
  parameters:
    d_in: {type: int, shape: [n], values: -999..999}
    d_out: {type: int, shape: [n], role: output}
    n: {type: int, values: 1..5000}
    weights: {type: int, shape: [2 * radius + 1], values: -99..99, memory: host}
    radius: {type: int, values: 1..15}
provided: [lab.h]
flags: [-DMAX_RADIUS=15, --extended-lambda]
example:
  input: "6 1\n0 1 0 0 10 20\n1 2 3\n"
  expect: "1 2 3 10 40 70\n"
cases:
  - {name: a signal shorter than the filter, points: 1, input: "2 3\n11 -6\n5 -4 3 7 -1 2 9\n"}
  - {name: awkward lengths, points: 1, repeat: 3, with: {n: [33, 257, 5000], radius: 4}}
  - {name: the widest filter, points: 2, with: {n: 2048, radius: 15, weights: 1..99}}
checks:
  - computed_on_device: true
  - name: few loads
    budget: {requests: 1.5}
    points: 3
    message: Keep the weights in constant or shared memory, and the sum in a local variable.
costs: {leak: 2}
starts_with: uninitialised-value
wrong_fixes:
  - name: weights in global memory
    from: solution
    replace:
      "__constant__": "__device__"
    score: 7
  - name: no guard at the ends
    from: solution
    replace:
      "if (at >= 0 && at < n)": ""
    fails_with: out-of-bounds
  - name: the filter is reversed
    from: solution
    replace:
      "i + radius - j": "i - radius + j"
    fails_with: wrong-output
  - name: one block only
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "1, 1024"
  - name: a fixed grid
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "4, 1024"
alternatives:
  - name: blocks of one warp
    from: solution
    replace:
      "BLOCK 256": "BLOCK 32"
  - name: samples in shared memory, and weights in global memory
    file: convolution.halo.cu
