# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The rain gauge
text: |
  The program reads how many readings a rain gauge plans to take, how many it has taken (1 to 1024,
  and no more than planned), and those readings. A kernel works out the running totals. The program
  tries to reserve room for the whole plan, and settles for less if the GPU has not that much.

  The example's plan is far too big for any GPU, and the smaller allocation succeeds. Yet the
  program gives up with "out of memory", at the check after a launch that needs hardly any.

  Errors come in two sorts. A kernel's crash, such as an illegal access, is **sticky**: later calls
  keep failing with it, nothing cures it, and the sure way out is to start the program again.
  Others, such as a refused allocation or launch, leave the GPU fit for use, and you can carry on.

  Either sort is also noted as the *last error*, whichever call it came from. Calls that succeed
  leave that note alone. `cudaGetLastError` returns it and resets it to `cudaSuccess`, though a
  sticky error is back with the next call that uses the GPU. `cudaPeekAtLastError` resets nothing.

  **Your task:** make the program print the kernel's totals even if the plan does not fit, and free
  its device memory. One run makes the launch really fail: the program must then still print an
  error, free its device memory, and exit with a status other than 0.
hints:
  - The launch is fine. Which call really ran out of memory?
  - '`reserve` deals with its failure, but the note of it is still there when `add_up` asks.'
  - In `reserve`, call `cudaGetLastError();` once the first `cudaMalloc` has failed, to clear it.
explanation: |
  The first `cudaMalloc` returned its error and also left it as the last error. Three successful
  calls and a good launch later, it was still there, and the launch's check took it for its own.
  Code that recovers from an error should clear it on the spot. That works here because running out
  of memory is not sticky.

  **On your own:** if an error makes no sense for a launch, check `cudaGetLastError()` just *before*
  the launch too. If it is there already, it is an old one. To tell the sorts apart, clear it and
  call `cudaDeviceSynchronize`: a sticky error comes back. `compute-sanitizer ./program` lists each
  call that fails, including those that the program recovers from.
example:
  input: "100000000000000 4\n3 0 12 5\n"
  expect: "3 mm\n3 mm\n15 mm\n20 mm\n"
cases:
  - {name: one reading, input: "1 1\n7\n"}
  - {name: a modest plan, generate: ["365 33", {count: 33, ints: 2000..4000}]}
  - {name: a vast plan, generate: ["70000000000000 31", {count: 31, ints: 0..40}]}
  - {name: a plan that is complete, generate: ["40 40", {count: 40, ints: 0..40}]}
  - {name: a vast plan and a long log, generate: ["300000000000000 1024", {count: 1024, ints: 0..40}]}
checks:
  - output: exact
  - computed_on_device: true
  - {name: a refused launch, inject_failure: launch, points: 1}
starts_with: wrong-output
wrong_fixes:
  - name: remove the launch's check
    replace: {"TRY(cudaGetLastError());": ""}
  - name: clear it after the launch
    replace: {"TRY(cudaGetLastError());": "cudaGetLastError(); TRY(cudaGetLastError());"}
  - name: peek at it
    from: solution
    replace: {"  cudaGetLastError();": "  cudaPeekAtLastError();"}
  - name: wait for it to go away
    from: solution
    replace: {"  cudaGetLastError();": "  cudaDeviceSynchronize();"}
alternatives:
  - name: clear it before the launch
    replace: {"running_totals<<<": "cudaGetLastError(); running_totals<<<"}
equivalent:
  - code: planned * sizeof
    becomes: n * sizeof
    reason: The task asks only for the totals, and room for the readings is enough for those.
  - code: status == cudaSuccess) status = cudaMalloc
    becomes: true) status = cudaMalloc
    reason: "The allocation before it never fails: this lesson makes only a launch fail."
  - code: status == cudaSuccess) status = add_up
    becomes: true) status = add_up
    reason: "The allocation before it never fails: this lesson makes only a launch fail."
