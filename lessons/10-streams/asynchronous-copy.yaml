# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The mountain trail
text: |
  The program reads the number of legs of a trail (up to 5,000), and then the heights of its points,
  of which there is one more. It prints how much each leg climbs. The first legs, or all of them,
  may come out as 0 or as nonsense.

  A **stream** is a queue of work for the GPU, which is carried out in order while the host goes on.
  So far, everything has gone into the *default stream*. This program makes one of its own:

  ```cuda
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(to, from, bytes, kind, stream);   // queue a copy
  kernel<<<blocks, threads, 0, stream>>>(...);      // queue a kernel; 0 bytes of shared memory
  cudaStreamSynchronize(stream);                    // wait until the queue is empty
  ```

  To copy without the host's help, the GPU needs **pinned memory**: host memory that the operating
  system promises not to move. It comes from `cudaMallocHost` and goes back with `cudaFreeHost`.

  **Your task:** print the climbs that the kernel computes. Keep the stream and the pinned memory,
  and free all device and pinned memory. `cudaMemcpy`, managed memory and mapped memory are ruled
  out.
hints:
  - The two copies and the kernel happen in the right order. Is the printing part of that order?
  - When `cudaMemcpyAsync` returns, the copy has been queued. It may not even have begun.
  - Call `cudaStreamSynchronize(stream)` after the second copy, before the loop that prints.
explanation: |
  The host queued three pieces of work and at once read `climbs`, which the last of them had yet to
  fill. A stream orders its own work, so the kernel needs no wait after the upload, nor the download
  after the kernel. Only the host stands outside the queue, and one wait at the end is enough.

  With memory from `malloc`, a copy to the host normally finishes before `cudaMemcpyAsync` returns.
  So this bug tends to appear on the day that someone pins a buffer to gain speed.

  **On your own:** every call succeeds, and `compute-sanitizer` does not watch the host's reads. Put
  `cudaStreamQuery(stream)` just before the read: if it ever returns `cudaErrorNotReady`, work is
  still in flight. For each asynchronous copy, find the wait between it and the buffer's next use.
example:
  input: "3\n120 180 165 240\n"
  expect: "leg 1: 60\nleg 2: -15\nleg 3: 75\n"
cases:
  - {name: one leg, input: "1\n30 -12\n"}
  - name: long trails
    repeat: 3
    generate: [legs: [31, 256, 5000], {count: legs+1, ints: -50..3000}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [streams, pinned-memory]
  - forbid: [cudaMemcpy, managed-memory, mapped-memory]
starts_with: missing-synchronisation
wrong_fixes:
  - name: wait only for the kernel
    replace: {"legs, d_climbs);": "legs, d_climbs);\n    cudaStreamSynchronize(stream);"}
    fails_with: missing-synchronisation
  - name: wait after printing
    replace: {"    cudaStreamDestroy": "    cudaStreamSynchronize(stream);\n    cudaStreamDestroy"}
    fails_with: missing-synchronisation
alternatives:
  - name: wait for the whole device
    replace: {"DeviceToHost, stream);": "DeviceToHost, stream);\n    cudaDeviceSynchronize();"}
  - name: poll the stream
    replace:
      "DeviceToHost, stream);": |-
        DeviceToHost, stream);
        while (cudaStreamQuery(stream) == cudaErrorNotReady) {}
equivalent:
  - code: "(legs + 1)"
    becomes: "(legs + 2)"
    reason: Both buffers gain a height that is never used.
