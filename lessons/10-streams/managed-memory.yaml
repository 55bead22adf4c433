# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The car park's takings
text: |
  A car park charges for every hour that a stay has begun. The program reads the number of cars (up
  to 5,000), the hourly rate, and each car's minutes. It prints each fee, and then their sum. Some
  or all of the fees may come out wrong, often as 0, and on some machines the program crashes.

  It uses **managed memory**, which the host and the device reach through the same pointer:

  ```cuda
  cudaMallocManaged(&data, bytes);   // freed with cudaFree
  ```

  The driver moves the bytes to whichever side touches them, so there is no `cudaMemcpy` to write.
  But that call used to do two jobs for you. A launch only puts a kernel in a queue and returns at
  once, and it was the copy back that held the host until the kernel had finished.

  **Your task:** print the fees that the kernel computes. Keep using managed memory, and free it.
  `cudaMemcpy` is ruled out.
hints:
  - How far has the kernel got when the host reads `fees[0]`?
  - Managed memory decides where the bytes are. It does not make the host wait until they have been
    written.
  - Call `cudaDeviceSynchronize()` between the launch and the loop that prints.
explanation: |
  The host read `fees` while the kernel was still queued or running. `cudaDeviceSynchronize` returns
  only when all earlier work on the device is done, so after it the fees are there. The same goes
  for writing: leave a kernel's managed input alone until the kernel has finished.

  Where the device property `concurrentManagedAccess` is 0, as on Windows, the host may not touch
  managed memory at all while a kernel runs. That is why the program can also crash.

  **On your own:** no call fails, and `compute-sanitizer` does not look for races between the host
  and a kernel. Run `CUDA_LAUNCH_BLOCKING=1 ./program`, which makes every launch wait for its
  kernel. If the answers turn right, a wait is missing.
example:
  input: "3 4\n45 60 130\n"
  expect: "car 1: 4\ncar 2: 4\ncar 3: 12\ntakings: 20\n"
cases:
  - {name: one car, input: "1 7\n61\n"}
  - name: busy days
    repeat: 3
    generate: [n: [256, 257, 5000], rate: 2..9, {count: n, ints: 1..1440}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [managed-memory]
  - forbid: [cudaMemcpy]
    message: Read the fees straight from managed memory.
starts_with: missing-synchronisation
wrong_fixes:
  - name: wait before the launch
    replace: {"    charge<<<": "    cudaDeviceSynchronize();\n    charge<<<"}
    fails_with: missing-synchronisation
  - name: ask for the launch's error
    replace: {"    int takings = 0;": "    cudaGetLastError();\n    int takings = 0;"}
    fails_with: missing-synchronisation
  - name: a barrier in the kernel
    replace: {"60 * rate;": "60 * rate;\n    __syncthreads();"}
    fails_with: missing-synchronisation
alternatives:
  - name: wait for the default stream
    replace: {"    int takings = 0;": "    cudaStreamSynchronize(0);\n    int takings = 0;"}
