# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The bouncing ball
text: |
  A ball is dropped, and each bounce reaches a fixed percentage of the height before. The program
  reads the first height in centimetres and the percentage (up to 90). One GPU thread should print
  the height of every bounce, and then `at rest`. The program ends normally, but may print nothing.

  A kernel can call `printf`, which is handy for seeing what it is doing. The GPU has no terminal,
  though. The text goes into a buffer, which the host collects and prints when it waits for the GPU.

  A launch does not wait. It hands the kernel to the GPU and returns at once, so the two sides run
  at the same time. In the exercises so far, the `cudaMemcpy` after the launch did the waiting. When
  there is nothing to copy, `cudaDeviceSynchronize()` waits for all the work given to the GPU.

  **Your task:** make the kernel's lines appear. The kernel must still be the one that prints them.
hints:
  - What does the host do straight after the launch, and how far has the kernel got by then?
  - The program ends before anything has collected the kernel's text. Only a CUDA call can do that,
    so neither `fflush` nor a pause will help.
  - Call `cudaDeviceSynchronize();` between the launch and `return 0;`.
explanation: |
  `main` returned right after the launch, perhaps before the kernel had even started. The end of a
  program is not one of the moments at which CUDA promises to empty the `printf` buffer.
  `cudaDeviceSynchronize` is: it waits for the kernel, and then prints what the kernel wrote.

  **On your own:** no call fails here, and no memory is misused, so there is no error to look for.
  When a kernel's `printf` seems not to run, first make sure that the host waits after the launch.
  Then look at what `cudaDeviceSynchronize` returns: anything but `cudaSuccess` means trouble.
example:
  input: "200 25\n"
  expect: "bounce 1: 50 cm\nbounce 2: 12 cm\nbounce 3: 3 cm\nat rest\n"
cases:
  - {name: a lump of clay, input: "150 0\n"}
  - {name: random ball, repeat: 3, generate: [height: 100..9000, percent: [10..40, 41..89, 90]]}
checks:
  - output: exact
  - computed_on_device: true
starts_with: device-output-lost
wrong_fixes:
  - name: flushes the host's output
    replace: {"return 0;": "fflush(stdout); return 0;"}
    fails_with: device-output-lost
  - name: waits before the launch
    replace: {"bounce<<<": "cudaDeviceSynchronize(); bounce<<<"}
    fails_with: device-output-lost
  - name: prints from the host
    replace: {"__global__ ": "", "<<<1, 1>>>": ""}
    fails_with: not-computed-on-device
alternatives:
  - name: waits for the default stream
    replace: {"return 0;": "cudaStreamSynchronize(0); return 0;"}
  - name: resets the device
    replace: {"return 0;": "cudaDeviceReset(); return 0;"}
equivalent:
  - code: if (percent < 0 || percent > 90) { fprintf(stderr, "The percentage must be from 0 to 90.\n"); return 1; }
    reason: The lesson asks nothing of a percentage that is out of range.
