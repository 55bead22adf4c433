# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A busy day at the post office
text: |
  The program reads a number of parcels and their weights in grams, and a kernel replaces each
  weight with its postage. `TRY` is like `CHECK`, but returns the error to the caller, so `main`
  can free its memory before it gives up.

  On most days all is well, as in the example. But one day there were 1025 parcels, and everyone was
  charged a cent a gram. The program printed no error, and exited with status 0.

  A block has at most 1024 threads, so that launch was refused and the kernel never ran. A launch
  can also be refused because the program was compiled for another kind of GPU. But `<<<...>>>`
  returns nothing, and the calls after a refused launch succeed as usual. The runtime only makes a
  note of the error, which `cudaGetLastError()` returns.

  Larger batches must wait for a later chapter. For now, an error is better than wrong prices.

  **Your task:** if the launch is refused, for any reason, print an error, free the device memory,
  and exit with a status other than 0. The checks use 1 to 1024 parcels, which the kernel must still
  price, and make the launch fail in one extra run.
hints:
  - Three things in `price` can fail. How many of them are checked?
  - A launch cannot go inside `TRY`, since it has no value. Ask for its error straight afterwards.
  - Add `TRY(cudaGetLastError());` on the line after the launch.
explanation: |
  The launch was refused, the copy back succeeded, and the untouched weights were printed as prices.
  `cudaGetLastError` is how a program learns that a `<<<...>>>` launch did not start. Waiting with
  `cudaDeviceSynchronize` is no substitute: nothing was started, so there is nothing to go wrong.
  Testing `n` against 1024 catches only one of the reasons for a refusal.

  **On your own:** when a kernel seems to do nothing, check `cudaGetLastError()` right after its
  launch, and make that a habit for every launch. `compute-sanitizer ./program` also reports a
  refused launch, even if the program does not look.
example:
  input: "3\n100 251 1000\n"
  expect: "165 cents\n210 cents\n300 cents\n"
cases:
  - {name: one parcel, input: "1\n750\n"}
  - name: full sacks
    repeat: 3
    generate: [n: [31, 33, 1024], {count: n, ints: 1..20000}]
checks:
  - output: exact
  - computed_on_device: true
  - {name: a refused launch, inject_failure: launch, points: 1}
starts_with: mishandled-failure
wrong_fixes:
  - name: wait for the kernel
    replace: {"n>>>(d_parcels);": "n>>>(d_parcels); TRY(cudaDeviceSynchronize());"}
  - name: test only the count
    replace: {"to_postage<<<": "if (n > 1024) return cudaErrorInvalidValue; to_postage<<<"}
  - name: ask before the launch
    replace: {"to_postage<<<": "TRY(cudaGetLastError()); to_postage<<<"}
  - name: ask and ignore the answer
    replace: {"n>>>(d_parcels);": "n>>>(d_parcels); cudaGetLastError();"}
alternatives:
  - name: ask at the end
    replace: {"return cudaSuccess;": "return cudaGetLastError();"}
  - name: peek
    replace: {"n>>>(d_parcels);": "n>>>(d_parcels); TRY(cudaPeekAtLastError());"}
equivalent:
  - code: "#define MAX_PARCELS 4096"
    becomes: "#define MAX_PARCELS 4095"
    reason: The checks use at most 1024.
  - code: status == cudaSuccess
    becomes: true
    reason: "The allocation before it never fails: this lesson makes only a launch fail."
