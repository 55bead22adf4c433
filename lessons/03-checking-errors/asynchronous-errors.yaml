# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The regatta
text: |
  The program reads a number of boats, from 1 to 1024, and then 1 if the race had penalties or 0 if
  it had none. A row of times follows, and a row of penalty seconds if there are any. One kernel
  works out the final times, and another the winning time and each boat's gap to it.

  Some races end in "an illegal memory access was encountered". The line in the message is usually
  that of the copy of `gaps`, though you can stare at that copy all day and find nothing wrong.

  A launch is *asynchronous*: it puts the kernel in a queue, and the host carries on at once. So
  `cudaGetLastError` can tell you that the launch was accepted, but the kernel may not have started
  yet. If it crashes later, the error comes out of whichever call is next to notice, often one that
  waits for the GPU. To pin the error on its kernel, wait after each launch while you debug:

  ```cuda
  CHECK(cudaDeviceSynchronize());
  ```

  **Your task:** find the real cause, and make the kernels produce the results for races with and
  without penalties. Free all device memory.
hints:
  - Wait and check after each launch. Which check fails first now?
  - The copy only brings the news that `final_times` crashed. What is that kernel given when a race
    has no penalties?
  - '`penalties` is then `NULL`. In the kernel, add `penalties[boat]` only if it is not.'
explanation: |
  In a race without penalties, `final_times` read through a null pointer. By then the host had moved
  on, and the first call to wait for the GPU took the blame. Waiting earlier moves the message to
  the right place, but only mending the kernel makes it go away. (`cudaFree(NULL)` was never a
  problem: it frees nothing, and succeeds.)

  **On your own:** when a harmless call reports an illegal access, suspect every kernel since the
  last wait that succeeded. `CUDA_LAUNCH_BLOCKING=1 ./program` makes each launch wait, without any
  change to the source. `compute-sanitizer ./program`, built with `-lineinfo`, names the kernel, the
  line and the thread.
example:
  input: "3 0\n610 595 640\n"
  expect: "won in 595\nboat 1: +15\nboat 2: +0\nboat 3: +45\n"
cases:
  - {name: one boat, input: "1 0\n700\n"}
  - {name: a penalty changes the winner, input: "3 1\n610 595 640\n0 30 5\n"}
  - {name: clean race, generate: ["33 0", {count: 33, ints: 500..900}]}
  - {name: an ocean crossing, input: "2 1\n910000 905000\n0 3600\n"}
  - {name: a win by one second, input: "3 0\n601 600 640\n"}
  - {name: rough race, generate: ["1024 1", {count: 1024, ints: 500..900}, {count: 1024, ints: 0..60}]}
checks:
  - output: exact
  - computed_on_device: true
starts_with: null-pointer
wrong_fixes:
  - name: penalties that are never cleared
    replace:
      "int *d_finals,": "if (!d_penalties) cudaMalloc(&d_penalties, n * 4); int *d_finals,"
    fails_with: uninitialised-value
  - name: only wait
    replace: {"CHECK(cudaGetLastError());": "CHECK(cudaDeviceSynchronize());"}
    fails_with: null-pointer
  - name: drop the penalties
    replace: {" + penalties[boat]": ""}
    fails_with: wrong-output
  - name: skip the first kernel
    replace: {"final_times<<<": "if (has_penalties) final_times<<<"}
  - name: always read penalties
    replace: {"has_penalties ? read_to_device(n) : NULL": "read_to_device(n)"}
    fails_with: uninitialised-value
alternatives:
  - name: penalties of zero
    replace:
      "int *d_finals, *d_gaps, *d_winning;": |
        if (!d_penalties) {
            CHECK(cudaMalloc(&d_penalties, n * sizeof(int)));
            CHECK(cudaMemset(d_penalties, 0, n * sizeof(int)));
        }
        int *d_finals, *d_gaps, *d_winning;
  - name: use the times as they are
    replace:
      "final_times<<<": "if (has_penalties) final_times<<<"
      ">>>(d_finals, n,": ">>>(has_penalties ? d_finals : d_times, n,"
equivalent:
  - code: other = 1
    becomes: other = 0
    reason: Comparing the first with itself changes nothing.
  - code: threadIdx.x == 0
    becomes: ["true", "blockIdx.x == 0"]
    reason: Every thread then stores the same time.
