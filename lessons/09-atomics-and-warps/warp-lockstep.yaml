# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The cyclists' logbook
text: |
  A cycling club logs up to 100 riders for up to 32 days. The program reads the numbers of riders
  and of days, and a row of distances for each rider. It prints each rider's running totals.

  One warp handles each row. Every lane adds the sum that is 1 place before it, then 2, 4, 8 and 16
  places, which makes all the totals in five rounds. This is called a *scan*.

  Like many old tutorials, the kernel assumes that a warp's lanes move in *lockstep*, all doing each
  instruction together. Early GPUs did work that way. Since compute capability 7.0, lanes can be
  scheduled separately, and one may run ahead of another. The output may still be right, but nothing
  promises that it will be with the next compiler or GPU.

  `__syncwarp()` is a barrier for one warp. It waits for all the lanes, and makes what they wrote
  before it visible to each other.

  **Your task:** compute the totals on the GPU without relying on lockstep. A data race fails the
  check, even if the output is right.
hints:
  - >-
    Imagine that lane 1 does all five rounds before lane 0 starts. Then imagine that it is only half
    a round ahead of lane 2.
  - >-
    Each round has two dangers: reading a sum before its owner has written it, and reading it after
    its owner has already replaced it. One barrier a round covers only one of them.
  - >-
    In each round, call `__syncwarp()`, read `sums[lane - step]` into a local variable (0 if there
    is none), call `__syncwarp()` again, and then add. Keep both calls outside any `if`.
explanation: |
  `sums[lane] += sums[lane - step]` reads a cell that another lane writes in the same round. That
  works only if all the lanes read before any writes, and all write before any reads again. The two
  barriers say just that. Old code often marks the array `volatile` instead. That stops the compiler
  from keeping the sums in registers, but it makes no lane wait.

  `__shfl_up_sync` does the same job without shared memory, since a shuffle both waits for the lanes
  and passes the value. It is no barrier for memory, though: CUDA does not promise that a write
  before a shuffle or a vote is visible after it.

  **On your own:** `compute-sanitizer --tool racecheck ./program` reports hazards in shared memory,
  even on a run whose output is right. It may rate those within one warp as warnings: do not dismiss
  them. In old code, `volatile` shared memory with no barrier is the sign to look for.
example:
  input: "2 5\n10 20 0 35 15\n42 8 8 0 60\n"
  expect: "10 30 30 65 80\n42 50 58 58 118\n"
cases:
  - {name: one day, input: "3 1\n25\n0\n70\n"}
  - name: long tours
    repeat: 3
    generate: [riders: [1, 100, 7], days: [31, 32, 17], {rows: riders, count: days, ints: 0..180}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: data-race
wrong_fixes:
  - name: one barrier in each round
    replace:
      "if (lane >= step)": "__syncwarp();\n        if (lane >= step)"
  - name: makes the sums volatile
    replace:
      "__shared__ int": "__shared__ volatile int"
  - name: volatile sums and one barrier in each round
    replace:
      "__shared__ int": "__shared__ volatile int"
      "if (lane >= step)": "__syncwarp();\n        if (lane >= step)"
    fails_with: data-race
  - name: reads and adds with atomics
    replace:
      "if (lane >= step)\n            sums[lane] += sums[lane - step];": |-
        __syncwarp();
        if (lane >= step)
            atomicAdd(&sums[lane], atomicAdd(&sums[lane - step], 0));
        __syncwarp();
    fails_with: wrong-output
  - name: shuffles in place of the barriers
    from: solution
    replace:
      "__syncwarp()": "__shfl_sync(0xffffffffu, 0, 0)"
    fails_with: data-race
alternatives:
  - name: atomics with a barrier between them
    from: solution
    replace:
      "sums[lane - step]": "atomicAdd(&sums[lane - step], 0)"
      "sums[lane] += earlier": "atomicAdd(&sums[lane], earlier)"
  - name: barriers for the whole block
    from: solution
    replace:
      "__syncwarp": "__syncthreads"
  - name: shuffles
    replace:
      "if (lane >= step)\n            sums[lane] += sums[lane - step];": |-
        int earlier = __shfl_up_sync(0xffffffffu, sums[lane], step);
        if (lane >= step)
            sums[lane] += earlier;
equivalent:
  - code: "rides[i] : 0"
    becomes: "rides[i] : 1"
    reason: The padding comes after every day that counts.
  - code: step < WARP
    becomes: step <= WARP
    reason: In the further round every lane adds 0.
