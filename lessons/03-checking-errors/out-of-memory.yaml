# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The timber yard's invoices
text: |
  The program reads the number of lines on an order, from 1 to 1024, and a price and a quantity for
  each. A kernel works out what each line costs. It gets the example right. But it shares its GPU
  with other programs, and when they are busy it sometimes fails with "invalid argument", which
  sends everyone looking in the wrong place.

  Any `cudaMalloc` can fail, however small, since others may be holding the memory. It then returns
  `cudaErrorMemoryAllocation`, "out of memory", and gives you no address to use. The error is not
  sticky, and memory comes and goes, so the very next allocation may succeed.

  A program that gives up halfway has some of its buffers and not others. The easy way to tidy up is
  to start every pointer as `NULL` and free them all in one place: `cudaFree(NULL)` is harmless.

  **Your task:** if any allocation fails, print an error, free the device memory, and exit with a
  status other than 0, without giving the missing buffer to a copy or a kernel. The checks make each
  allocation fail in turn. Otherwise, print the kernel's costs as now.
hints:
  - Suppose that only the first `cudaMalloc` fails. Follow `status` from there, line by line.
  - Each allocation overwrites the result of the one before, so only the last is really checked.
  - Put `if (status == cudaSuccess)` before the second allocation, and before the third.
explanation: |
  All three results were stored, but only the last was looked at. When an earlier allocation failed,
  its null pointer went on to `cudaMemcpy`, whose "invalid argument" hid the real cause. Now the
  first failure skips the remaining steps, and is the one that gets reported.

  Leaving at once with `exit` would have skipped the `cudaFree` calls. The driver takes memory back
  when a process ends, but the same code inside a long-running program would hold on to it, just
  when memory is short.

  **On your own:** code for failures is seldom run, so test it: ask one `cudaMalloc` at a time for
  an absurd size, such as `(size_t)1 << 50`. `compute-sanitizer --leak-check full ./program` shows
  the first call that failed and anything left allocated. `nvidia-smi` shows what is using the GPU's
  memory.
example:
  input: "3\n250 4\n1200 1\n35 20\n"
  expect: "line 1: 1000\nline 2: 1200\nline 3: 700\n"
cases:
  - {name: one line, input: "1\n99 3\n"}
  - name: long orders with refunds
    repeat: 3
    generate: [n: [31, 33, 1024], {rows: n, count: 2, ints: -50..900}]
checks:
  - output: exact
  - computed_on_device: true
  - {name: failed allocations, inject_failure: allocation, points: 1}
starts_with: mishandled-failure
wrong_fixes:
  - name: check only the first as well
    replace: {"status = cudaMalloc(&d_counts": "if (status != cudaSuccess) { fprintf(stderr, \"out of memory\\n\"); return 1; } status = cudaMalloc(&d_counts"}
  - name: leave at once
    replace:
      "status = cudaMalloc(&d_co": "if (status != cudaSuccess) { fprintf(stderr, \"out of memory\\n\"); return 1; } status = cudaMalloc(&d_co"
    fails_with: mishandled-failure
  - name: exit with status 0
    from: solution
    replace: {"return 1;": "return 0;"}
  - name: drop the later statuses, and leave it to the copies
    replace: {"status = cudaMalloc(&d_co": "cudaMalloc(&d_co"}
    fails_with: mishandled-failure
alternatives:
  - name: ask for the last error
    replace: {"    if (status == cudaSuccess)": "    status = cudaGetLastError(); if (status == cudaSuccess)"}
  - name: test the pointers
    replace: {"    if (status == cudaSuccess)": "    if (!d_prices || !d_counts) status = cudaErrorMemoryAllocation; if (status == cudaSuccess)"}
  - name: test the pointers, and drop the statuses
    replace:
      "status = cudaMalloc(&d_co": "cudaMalloc(&d_co"
      "    if (status == cudaSuccess)": "    if (!d_prices || !d_counts || !d_costs) status = cudaErrorMemoryAllocation; if (status == cudaSuccess)"
equivalent:
  - code: TRY(cudaGetLastError())
    becomes: ""
    reason: This lesson makes only allocations fail.
