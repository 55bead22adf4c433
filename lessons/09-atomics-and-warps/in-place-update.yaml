# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The poker in the fire
text: |
  An iron poker has one end in the fire. The program reads a number of points along it (3 to 2,000),
  a number of seconds (at least 1), and the temperature at each point. It prints the temperatures
  after that time.

  The two ends never change. Each second, every other point becomes a weighted average of itself and
  its two neighbours, all three as they were *a second ago*. One launch computes one second.

  On a GPU a short poker may well come out right. On a long one, some temperatures may be a little
  off, and not the same ones in each run.

  A data race does not need two writers. One thread that writes a place and another that reads it
  are enough, because the reader may get the value from before or from after. Atomics are no cure
  for that: they keep an update whole, but do not say who goes first.

  **Your task:** make every second's temperatures depend only on those of the second before. Compute
  them on the GPU, and free any device memory that you allocate.
hints:
  - >-
    Thread 5 reads `heat[4]`. What is thread 4 doing meanwhile?
  - >-
    The old temperatures must survive until every thread has read them, in every block. So the new
    ones need somewhere else to go.
  - >-
    Allocate a second array, and let the kernel read one and write the other. Swap the two pointers
    after each launch. Both arrays need the temperatures of the ends.
explanation: |
  Each thread overwrote a value that its neighbours still needed, so they saw a mixture of this
  second and the last. A barrier between the reading and the writing would settle that inside a
  block, but not where two blocks meet.

  With two arrays, nothing that a launch reads changes while it runs. Swapping the pointers turns
  the output into the next input without copying anything. This is called *double buffering*.

  **On your own:** `compute-sanitizer --tool racecheck` does not watch global memory, so it is
  silent here. Compare a large run with a loop on the host, and see whether the differences start at
  multiples of 32 or of the block size. Declaring a kernel's input `const` lets the compiler catch a
  write to it.
example:
  input: "6 2\n800 20 20 20 20 20\n"
  expect: "800 312 68 20 20 20\n"
cases:
  - {name: the shortest poker, input: "3 1\n600 40 16\n"}
  - name: long pokers
    repeat: 3
    generate: [n: [33, 130, 2000], seconds: [5, 4, 3], {count: n, ints: 10..900}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: data-race
wrong_fixes:
  - name: a barrier between reading and writing
    replace:
      "heat[i] = (heat[i - 1] + 2 * heat[i] + heat[i + 1]) / 4;": |-
        value = (heat[i - 1] + 2 * heat[i] + heat[i + 1]) / 4;
        __syncthreads();
        if (i > 0 && i < n - 1)
            heat[i] = value;
      "int i = blockIdx": "int value = 0, i = blockIdx"
  - name: leaves the ends of the second array unset
    from: solution
    replace:
      "cudaMemcpy(d_next, heat, n * sizeof(int), cudaMemcpyHostToDevice);": ""
alternatives:
  - name: copies back after each second
    from: solution
    replace:
      "int *old = d_heat;": "cudaMemcpy(d_heat, d_next, n * sizeof(int), cudaMemcpyDeviceToDevice);"
      "d_heat = d_next;": ""
      "d_next = old;": ""
equivalent:
  - code: THREADS - 1
    becomes: THREADS - 2
    reason: Only the last point can lose its thread, and that point never changes.
