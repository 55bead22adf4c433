# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Opening night's ratings
text: |
  The program reads the number of a film's ratings (up to 6,000), and then the ratings, each from 1
  to 5 stars. It prints how many there are of each. The counts are right, but adding more threads
  would do little to speed it up.

  Atomic operations on one address take turns: that is what makes them safe. When thousands of
  threads from all over the grid aim at a few counters, they form a few long queues. This is called
  **contention**.

  The cure is to combine in stages. A small group of threads first works out its own subtotal,
  somewhere that no other group touches. Only the subtotals go to the counters that all share.

  **Your task:** have the GPU count the ratings with at most a fifth as many atomic operations on
  global memory, measured on 6,000 ratings. Each thread's operation counts as one, and atomics on
  shared memory are not counted. Keep the warps full: warps' requests to global memory may grow
  about fivefold at most, and no one warp may make more than 100. Free all device memory.
hints:
  - A block has 256 ratings. How few numbers would be enough to report them all?
  - Give each block five counters of its own in shared memory, and add them to `counts` at the end.
  - Let the first five threads zero a `__shared__` array. After a barrier, count into it with
    `atomicAdd`. After another barrier, let those five threads each `atomicAdd` one of its elements
    to `counts`.
explanation: |
  Every rating was an atomic operation on one of the same five words. Now a block makes 5 of those
  in place of 256. Its threads still take turns in shared memory, but that is close at hand, and
  blocks do so side by side. This is known as *privatising* the counters.

  Both barriers are needed: one so that nobody counts before the zeroing, and one so that nobody
  reports before the counting ends. The last addition must stay atomic, since all blocks make it.

  **On your own:** run `ncu --set full -o report ./program`, and open the report in Nsight Compute
  (`ncu-ui`). Its memory tables count atomic traffic; an atomic whose result is unused appears as a
  reduction (`RED`). After a change like this, run `compute-sanitizer --tool racecheck`, which finds
  a missing barrier in shared memory.
example:
  input: "8\n5 4 5 1 3 5 4 5\n"
  expect: "1-star: 1\n2-star: 0\n3-star: 1\n4-star: 2\n5-star: 4\n"
cases:
  - {name: one rating, input: "1\n4\n"}
  - name: small audiences
    repeat: 3
    generate: [n: [33, 1025, 256], {count: n, ints: 1..5}]
  - {name: a full house, generate: [n: 6000, {count: n, ints: 1..5}]}
checks:
  - output: exact
  - computed_on_device: true
  - budget: {global-atomics: 10}
    message: Use at most a fifth as many atomic operations on global memory.
  - budget: {requests: 10}
    message: Keep the warps full.
  - budget: {busiest-warp: 50}
    message: Share the work among more warps.
starts_with: over-budget
wrong_fixes:
  - name: no atomics
    replace: {"atomicAdd(&counts[ratings[i] - 1], 1)": "counts[ratings[i] - 1]++"}
    fails_with: data-race
  - name: add the subtotals plainly
    from: solution
    replace:
      "atomicAdd(&counts[threadIdx.x], block_counts[threadIdx.x])": "counts[threadIdx.x] += block_counts[threadIdx.x]"
    fails_with: data-race
  - name: report without a barrier
    from: solution
    replace: {"1], 1);\n    __syncthreads();": "1], 1);"}
    fails_with: data-race
  - name: add the subtotals with an atomic for the block alone
    from: solution
    replace: {"atomicAdd(&counts": "atomicAdd_block(&counts"}
    fails_with: data-race
  - name: one warp counts everything
    replace:
      "(n + 255) / 256, 256": "1, 32"
      "if (i < n)\n        atomicAdd(&counts[ratings[i] - 1], 1);": |-
        int own[STARS] = {0};
        for (; i < n; i += 32)
            own[ratings[i] - 1]++;
        for (int star = 0; star < STARS; star++)
            atomicAdd(&counts[star], own[star]);
    fails_with: over-budget
alternatives:
  - name: subtotals for each warp
    replace:
      "if (i < n)\n        atomicAdd(&counts[ratings[i] - 1], 1);": |-
        int rating = i < n ? ratings[i] : 0;
        for (int star = 0; star < STARS; star++) {
            int votes = __popc(__ballot_sync(0xffffffff, rating == star + 1));
            if (threadIdx.x % 32 == 0)
                atomicAdd(&counts[star], votes);
        }
equivalent:
  - code: "#define MAX_RATINGS 10000"
    becomes: "#define MAX_RATINGS 9999"
    reason: There are at most 6,000.
