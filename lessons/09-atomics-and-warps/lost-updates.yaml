# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The speed camera
text: |
  A camera records the speed of up to 5,000 cars. The program reads the number of cars, the speed
  limit and the speeds, and prints how many cars were over the limit. One thread looks at each car.
  However busy the road, it catches only a handful, and often just one.

  Changing a number in memory takes three steps: read it, work out the new value, and write that
  back. Threads that do so together can all read the same old value, and then overwrite each other's
  results. This is a *data race*.

  An *atomic* operation does all three steps as one, so that no other thread's update can come
  between them. It takes the address of the number, in global or shared memory:

  ```cuda
  atomicAdd(&stock[item], delivered);
  ```

  **Your task:** count every speeding car, on the GPU.
hints:
  - >-
    Four threads of the example find a speeding car. What value does each of them read from
    `*count`?
  - >-
    `++` is a read, an addition and a write. If all four read 0, all four write 1.
  - >-
    Replace `(*count)++` with `atomicAdd(count, 1)`. `count` is already an address.
explanation: |
  Many threads read the same count, added 1, and stored the same result, so most of the updates were
  lost. With `atomicAdd`, the updates take effect one after another, each on the result of the last.
  Their order is unknown, but a sum of integers does not depend on it.

  A barrier before or after `++` does not help, since the threads still collide between the
  barriers. Nor does `volatile`, which makes the read and the write happen, but does not join them.

  **On your own:** suspect a race when a count is far too low, or changes from run to run.
  `compute-sanitizer --tool racecheck` watches only shared memory, so it misses this one. For each
  write in a kernel, ask whether two threads can have the same address. If its index does not depend
  on the thread, they can.
example:
  input: "8 50\n48 61 50 72 55 39 90 44\n"
  expect: "too fast: 4\n"
cases:
  - {name: one careful driver, input: "1 30\n30\n"}
  - name: busy roads
    repeat: 3
    generate: [n: [33, 129, 5000], limit: 40..70, {count: n, ints: 30..130}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: data-race
wrong_fixes:
  - name: makes the counter volatile
    replace:
      "int limit, int *count": "int limit, volatile int *count"
    fails_with: data-race
  - name: takes turns within each block
    replace:
      "if (i < n && speeds[i] > limit)\n        (*count)++;": |-
        for (int turn = 0; turn < THREADS; turn++) {
            if (turn == threadIdx.x && i < n && speeds[i] > limit)
                (*count)++;
            __syncthreads();
        }
  - name: an atomic for the block alone
    replace:
      "(*count)++;": "atomicAdd_block(count, 1);"
    fails_with: data-race
  - name: counts a warp's votes under its active mask
    replace:
      "if (i < n && speeds[i] > limit)\n        (*count)++;": |-
        unsigned votes = __ballot_sync(__activemask(), i < n && speeds[i] > limit);
        if (threadIdx.x % 32 == 0)
            atomicAdd(count, __popc(votes));
    fails_with: wrong-output
alternatives:
  - name: lets the first active lane add for the others
    replace:
      "(*count)++;": |-
        {
            unsigned active = __activemask();
            if (threadIdx.x % 32 == __ffs(active) - 1)
                atomicAdd(count, __popc(active));
        }
  - name: counts in each block first
    replace:
      "if (i < n && speeds[i] > limit)\n        (*count)++;": |-
        __shared__ int found;
        if (threadIdx.x == 0)
            found = 0;
        __syncthreads();
        if (i < n && speeds[i] > limit)
            atomicAdd(&found, 1);
        __syncthreads();
        if (threadIdx.x == 0)
            atomicAdd(count, found);
equivalent:
  - code: "&count, d_count, sizeof(int)"
    becomes: "&count, d_count, sizeof(short)"
    reason: The count is at most 5,000, and fits its two low bytes.
