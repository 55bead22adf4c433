# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Cross-country day
text: |
  The program reads the number of races, the number of runners in each (up to 256), and a row of
  times for each race. It prints every runner's place: 1, plus the number who were faster. A block
  handles a race, and a thread a runner. Small races tend to come out right. In large ones, some
  places may be wrong, and may change from run to run.

  Every thread needs all the times of its race, so the block keeps them in **shared memory**. A
  variable marked `__shared__` exists once for each block, and all that block's threads see it. It
  is small, lasts only as long as the block, and is much faster than the **global memory** that
  `cudaMalloc` gives.

  Threads do not keep in step, though: one may finish before another starts. If one thread writes a
  place that another uses, and nothing settles which goes first, that is a **data race**. The call
  `__syncthreads()` is a **barrier**: no thread goes past it until every thread of its block has
  reached it, and then each sees all that the others wrote before it.

  **Your task:** have the kernel find the places with no data race. Keep the times in shared memory.
hints:
  - Thread 0 reads `field[200]`. Which thread writes that element, and has it done so yet?
  - The kernel has two phases. In the first each thread writes one element, and in the second it
    reads them all. No thread may start the second until all have finished the first.
  - Call `__syncthreads();` after the store to `field[threadIdx.x]`, and before the loop.
explanation: |
  A thread stored its own time and went straight on to read the others', which might not have been
  stored yet. It then compared itself with whatever was in those elements. The barrier puts all the
  writes before all the reads. Load, `__syncthreads()`, use: most work in shared memory goes so.

  Small races hide the bug, because a GPU runs threads in groups of 32, called warps, that usually
  move together. CUDA does not promise that they will. Note too that a barrier holds back only its
  own block: `__syncthreads()` cannot make one block wait for another.

  **On your own:** a race sets no error code, and a right answer proves nothing. Build with
  `-lineinfo` and run `compute-sanitizer --tool racecheck ./program`. It names the lines of the
  write and the read, even on a run whose output was right. It watches only shared memory.
example:
  input: "2 4\n310 295 330 301\n288 305 288 279\n"
  expect: "3 1 4 2\n2 4 2 1\n"
cases:
  - name: other fields
    repeat: 4
    generate: [races: [3, 5, 2, 2], runners: [1, 33, 100, 256], {rows: races, count: runners, ints: 200..900}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep the race's times in shared memory.
starts_with: data-race
wrong_fixes:
  - {name: waits before the store, replace: {"field[threadIdx.x] = mine;": "__syncthreads(); field[threadIdx.x] = mine;"}}
  - {name: waits after the loop, replace: {"places[i] = place;": "__syncthreads(); places[i] = place;"}}
  - {name: waits only for its warp, from: solution, replace: {"__syncthreads": "__syncwarp"}}
  - name: no shared memory
    replace: {"__shared__ int field[MAX_RUNNERS];": "const int *field = times + blockIdx.x * runners;", "field[threadIdx.x] = mine;": ""}
alternatives:
  - name: one thread loads them all
    replace:
      "field[threadIdx.x] = mine;": "if (threadIdx.x == 0) for (int k = 0; k < runners; k++) field[k] = times[i + k]; __syncthreads();"
equivalent:
  - code: int place
    becomes: short place
    reason: It is at most 256.
