# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The codebreaker's first step
text: |
  To break a simple cipher, first count its letters. The provided `histogram-main.cu` puts the
  input's `n` bytes (1 to 40,000) in `d_text`, with no closing zero. It calls `run_histogram`, and
  prints the 26 counts in `d_counts`.

  Count 0 is for `a` and `A`, and count 25 for `z` and `Z`. Every other byte is ignored, zeros and
  bytes above 127 included. `d_counts` starts **unwritten**, not cleared.

  Thousands of threads that add to the same 26 counters must queue for them. The cure is
  *privatisation*: each block counts into bins of its own in shared memory, and adds those to the
  global counts once, at the end.

  **Your task:** complete the kernel and `run_histogram`, so that the GPU fills `d_counts`.

  **Points:** right answers earn 6. Once they are all right, privatisation earns 4 more. On a text
  of 40,000 bytes, do at most about one atomic operation on global memory for every 2 bytes,
  and make at most about one request to global memory for every 4 bytes. Blocks that each count 128
  bytes or more, a byte for each thread at a time, are within both.
hints:
  - >-
    Start with one thread for each byte and an `atomicAdd` on the global counts. Who sets those to
    0?
  - >-
    The private version has three phases: clear the block's bins, count into them, and add them to
    the global counts. Every thread must finish one before any starts the next.
  - >-
    Clear `d_counts` with `cudaMemset`. In the kernel, threads 0 to 25 clear `__shared__ int
    bins[26]`. After a barrier, each thread with a letter does `atomicAdd` on its bin. After
    another, threads 0 to 25 each `atomicAdd` one bin to `counts`.
explanation: |
  A block now does 26 atomic operations on global memory, however much text it reads. The additions
  in shared memory must still be atomic, but only one block competes for each set of bins. Neither
  shared memory nor memory from `cudaMalloc` is sure to start at 0, so both need clearing.

  **On your own:** try a text of one repeated letter, where lost updates are plainest.
  `compute-sanitizer --tool racecheck` finds a missing barrier around the shared bins, and `--tool
  initcheck` finds global counts that were never cleared.
function:
  name: run_histogram
  parameters:
    d_text: {type: char, shape: [n], text: true}
    n: {type: int, values: 1..40000}
    d_counts: {type: int, shape: [26], role: output}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "Attack at dawn!\n"
  expect: "4 0 1 1 0 0 0 0 0 0 1 0 0 1 0 0 0 0 0 3 0 0 1 0 0 0\n"
cases:
  - {name: one byte, points: 1, input: "Z"}
  - name: the alphabet's neighbours
    points: 1
    input: "@AZ[ `az{ 0189 Sphinx of black quartz, JUDGE MY VOW: zzzzzzzzzzzzzzzzzzzzzzzz"
  - name: zeros and bytes above 127
    points: 1
    command: [printf, 'Caf\303\251 \000au lait\000 \301\332\341\372\200\377 to go']
  - {name: a long text, points: 1, generate: [{count: 200, words: 4..10}]}
  - {name: the longest text, points: 1, generate: [{count: 5000, words: 7..7}]}
checks:
  - computed_on_device: true
  - name: privatised
    budget: {global-atomics: 5, requests: 7}
    points: 4
    message: Let each block's threads count into shared memory, and add its bins to the counts once.
starts_with: uninitialised-value
wrong_fixes:
  - name: every letter goes to the global counts
    from: solution
    replace:
      "&bins[c - 'a']": "&counts[c - 'a']"
    score: 6
  - name: one thread counts everything
    from: solution
    replace:
      "blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x":
        "0; i < n && blockIdx.x + threadIdx.x == 0; i++"
    score: 6
  - name: no atomic in shared memory
    from: solution
    replace:
      "atomicAdd(&bins[c - 'a'], 1)": "bins[c - 'a']++"
    fails_with: data-race
  - name: no barrier before the merge
    from: solution
    replace:
      "__syncthreads(); // The bins are complete.": ""
    fails_with: data-race
  - name: the counts are not cleared
    from: solution
    replace:
      "CHECK(cudaMemset(d_counts, 0, LETTERS * sizeof(int)));": ""
    fails_with: uninitialised-value
  - name: the top bit is dropped
    from: solution
    replace:
      "= text[i];": "= text[i] & 127;"
    fails_with: wrong-output
alternatives:
  - name: blocks of 64
    from: solution
    replace:
      "BLOCK 256": "BLOCK 64"
  - name: a few blocks that stride
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "8, 128"
  - name: more blocks than the text needs
    from: solution
    replace:
      "(n + BLOCK - 1) / BLOCK, BLOCK": "512, 256"
equivalent:
  - code: "#define BLOCK 256"
    reason: Any block of 26 threads or more will do.
  - code: i += gridDim.x
    becomes: ["i = gridDim.x", "i += blockDim.x"]
    reason: There is a thread for each byte, and the first stride passes the end of the text.
  - code: c >= 'A' && c <= 'Z'
    becomes: c <= 'Z'
    reason: Adding 32 to a byte below `A` makes no letter.
