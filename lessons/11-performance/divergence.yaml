# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Wet spells
text: |
  The program reads a number of days (up to 2,000), the length of a spell (at most that), and each
  day's rainfall. For every run of consecutive days of that length, it prints the total rain and the
  most that fell in one day. The answers are right, but half of the lanes are idle at any moment.

  A warp carries out one instruction at a time. When its lanes disagree at a branch, it runs one
  side with some lanes switched off, and then the other side with the rest. This is **divergence**,
  and the warp pays for both sides.

  A branch in itself is cheap. If all 32 lanes go the same way, the other side is skipped, and
  different warps can go different ways at no cost to each other.

  **Your task:** get the same answers from the GPU with fewer divergent branches. One is counted
  each time the lanes of a warp part. On 2,000 days there are now over 120, and at most 20 may
  remain. Keep the warps full: warps' requests to global memory must not grow by more than half,
  and no one warp may make more than about 250. Free all device memory.
hints:
  - Which jobs do the threads 0 to 31 get?
  - Every warp has both kinds of job. Deal the jobs out so that nearly all warps have only one kind.
  - Give the first `spells` threads the totals and the rest the peaks, with `job = i / spells` and
    `spell = i % spells`.
explanation: |
  Even threads took one loop and odd threads the other, so every warp ran both, each with 16 lanes.
  Now the warps are all of one kind, except where the jobs meet and at the very end. The `if` is
  still there, but the lanes agree about it.

  Here one thread could also do both jobs in a single loop, and read each day only once. Grouping
  the work by kind is the fix that still applies when the jobs have nothing in common.

  **On your own:** run `ncu --set full -o report ./program`, open the report in Nsight Compute
  (`ncu-ui`), and look at the average of active threads per warp. Near 32 is good. The original's
  falls towards 16 as the spells get longer. With `-lineinfo`, the Source page shows the lines at
  which warps diverge.
example:
  input: "5 3\n2 0 7 1 4\n"
  expect: "total 9, peak 7\ntotal 8, peak 7\ntotal 12, peak 7\n"
cases:
  - {name: one day, input: "1 1\n6\n"}
  - name: short records
    repeat: 2
    generate: [days: [33, 300], length: [2, 31], {count: days, ints: 0..4000}]
  - name: dry summers
    repeat: 2
    generate: [days: 130, length: [2, 3], {count: days, ints: 0..2}]
  - {name: years of weeks, generate: [days: 2000, length: 7, {count: days, ints: 0..90}]}
checks:
  - output: exact
  - computed_on_device: true
  - budget: {divergent-branches: 10}
    message: At most 20 divergent branches may remain.
  - budget: {requests: 3}
    message: Keep the warps full.
  - budget: {busiest-warp: 16}
    message: Share the work among more warps.
starts_with: over-budget
wrong_fixes:
  - name: regroup the jobs but not the spells
    replace: {"job = i % 2": "job = i / spells"}
  - name: blocks of one thread
    replace: {"(2 * spells + 255) / 256, 256": "2 * spells, 1"}
    fails_with: over-budget
  - name: one warp does both jobs for every spell
    replace:
      "(2 * spells + 255) / 256, 256": "1, 32"
      "if (i >= 2 * spells)\n        return;": "for (; i < spells; i += 32) {"
      "spell = i / 2": "spell = i"
      "if (job == 0) {": "{"
      "} else {": "} {"
      "peaks[spell] = peak;": "peaks[spell] = peak; }"
    fails_with: over-budget
alternatives:
  - name: each thread does both jobs
    replace:
      "i >= 2 * spells": "i >= spells"
      "spell = i / 2": "spell = i"
      "if (job == 0) {": "{"
      "} else {": "} {"
  - name: alternate whole warps
    replace:
      "i >= 2 * spells": "i / 64 * 32 + i % 32 >= spells"
      "job = i % 2": "job = i / 32 % 2"
      "spell = i / 2": "spell = i / 64 * 32 + i % 32"
      "(2 * spells + 255) / 256": "(spells + 127) / 128"
equivalent:
  - code: "#define MAX_DAYS 3000"
    becomes: "#define MAX_DAYS 2999"
    reason: There are at most 2,000.
  - code: i >= 2 * spells) return;
    becomes: ["i > 2 * spells) return;", "i >= 3 * spells) return;", "i >= 2 * spells)"]
    reason: A spare thread finds some peak again, and stores the same value.
  - code: job == 0
    becomes: ["job != 0", "job == 1"]
    reason: It does not matter which half of the threads has which job.
  - code: spells + 255
    becomes: spells + 254
    reason: The number of jobs is even, so it is never 1 more than a multiple of 256.
