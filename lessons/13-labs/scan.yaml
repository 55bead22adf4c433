# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The reservoir's level
text: |
  A reservoir's log gives each day's change in level, and you want the level after each day. The
  provided `scan-main.cu` reads `n` (1 to 10,000) and the changes (-999 to 999) into `d_in`, calls
  `run_scan`, and prints `d_out`. This is an *inclusive scan*: `out[i] = in[0] + ... + in[i]`.

  It looks sequential, but a block can do it in a few rounds. Every element adds the one 1 place
  before it, then the one 2 places before, then 4, and so on. Each round must use only the values
  from the round before.

  Longer arrays take three phases: scan each block's part and note its total; scan those totals; and
  add to each part the total of all the parts before it.

  **Your task:** complete the kernel and `run_scan`, adding kernels as you need, so that the GPU
  fills `d_out`, and does all three phases itself. Free any device memory that you allocate: a leak
  costs 2 points.

  **Points:** right answers earn 3 for up to 256 days, and 4 for longer logs. Once they are all
  right, a parallel design earns 3 more: on 10,000 values, make at most about 50 requests to global
  memory for every 32 values, and no more than 2,100 from any one warp. The three phases need about
  5 for every 32, if the rounds stay in shared memory or use shuffles. One thread that walks the
  whole array needs 64. The totals must also stay on the device: copy at most 32 bytes to or from
  the host, beyond what `main` does.
hints:
  - >-
    Get one block right first, in shared memory. In each round, a thread reads a place that another
    thread is about to change.
  - >-
    Read the earlier value into a variable, wait at a barrier, add it, and wait again. Blocks cannot
    wait for each other, so each of the three phases is a launch of its own.
  - >-
    The last thread of each block stores its sum in `totals[blockIdx.x]`. With blocks of 256 there
    are at most 40 totals, which one block can scan. Then every element of block `b`, for `b > 0`,
    adds the scanned total at `b - 1`.
explanation: |
  After the round with distance `d`, each element holds the sum of the last `2 * d` inputs up to
  itself, so 8 rounds cover 256. Each round needs two barriers, or two buffers, because its elements
  are both read and written. Scanning the totals is the same problem in miniature, so the course's
  solution calls itself. In real programs, CUB and Thrust offer tuned scans.

  **On your own:** scan an array of ones. The answer is 1, 2, 3 and so on, and the first wrong place
  shows which phase failed. `compute-sanitizer --tool racecheck` finds a missing barrier.
function:
  name: run_scan
  parameters:
    d_in: {type: int, shape: [n], values: -999..999}
    d_out: {type: int, shape: [n], role: output}
    n: {type: int, values: 1..10000}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "6\n3 1 -2 5 0 4\n"
  expect: "3 4 2 7 7 11\n"
cases:
  - {name: short logs, points: 1, repeat: 2, with: {n: [33, 256]}}
  - {name: logs just over a block or two, points: 1, repeat: 2, with: {n: [257, 513]}}
  - {name: long logs, points: 1, repeat: 2, with: {n: [1025, 10000]}}
checks:
  - computed_on_device: true
  - name: parallel
    budget: {requests: 10, busiest-warp: 700, bytes-copied: 1.00041}
    points: 3
    message: Let each block scan its own part in shared memory, and keep the totals on the GPU.
costs: {leak: 2}
starts_with: uninitialised-value
wrong_fixes:
  - name: one thread walks the array
    replace:
      "int *totals)\n{": "int *totals)\n{ for (int i = 0, s = 0; i < n; i++) out[i] = s += in[i];"
    score: 7
  - name: one thread walks the array, four values at a time
    replace:
      "int *totals)\n{": |-
        int *totals)
        {
            int s = 0, i = 0;
            for (; i + 3 < n; i += 4) {
                int4 four = *(const int4 *)(in + i);
                four.x += s;
                four.y += four.x;
                four.z += four.y;
                s = four.w += four.z;
                *(int4 *)(out + i) = four;
            }
            for (; i < n; i++)
                out[i] = s += in[i];
    score: 7
  - name: one barrier in each round
    from: solution
    replace:
      "__syncthreads(); // Every thread has read it.": ""
    fails_with: data-race
  - name: the blocks are not joined
    from: solution
    replace:
      "blocks > 1": "false"
    fails_with: wrong-output
    score: 3
  - name: a block adds its own total
    from: solution
    replace:
      "blockIdx.x - 1": "blockIdx.x"
    fails_with: wrong-output
  - name: no guard
    from: solution
    replace:
      "i < n ? in[i] : 0": "in[i]"
    fails_with: out-of-bounds
  - name: the host scans the totals
    from: solution
    replace:
      "run_scan(d_totals, d_offsets, blocks);":
        "int h[40]; cudaMemcpy(h, d_totals, blocks * sizeof(int), cudaMemcpyDeviceToHost);
        for (int b = 1; b < blocks; b++) h[b] += h[b - 1];
        cudaMemcpy(d_offsets, h, blocks * sizeof(int), cudaMemcpyHostToDevice);"
    fails_with: not-computed-on-device
alternatives:
  - name: blocks of 32
    from: solution
    replace:
      "BLOCK 256": "BLOCK 32"
  - name: blocks of 1024
    from: solution
    replace:
      "BLOCK 256": "BLOCK 1024"
  - name: each thread adds up the earlier totals
    from: solution
    replace:
      "run_scan(d_totals, d_offsets, blocks);": "d_offsets = d_totals;"
      "out[i] += offsets[blockIdx.x - 1];":
        "{ int s = 0; for (int b = 0; b < blockIdx.x; b++) s += offsets[b]; out[i] += s; }"
      "BLOCK 256": "BLOCK 128"
equivalent:
  - code: "#define BLOCK 256"
    reason: The scan needs no power of two, and the grid follows the block.
  - code: "in[i] : 0"
    becomes: "in[i] : 1"
    reason: The padding comes after every value that counts.
  - code: distance < BLOCK
    becomes: distance <= BLOCK
    reason: In the further round every thread adds 0.
  - code: n + BLOCK - 1
    becomes: ["n + BLOCK + 1", "n + BLOCK - 0"]
    reason: A spare block scans only padding.
  - code: lab_wait()
    becomes: ""
    reason: "`cudaFree` waits too."
