# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The baker's scale
text: |
  A kitchen scale reports 0 until it has warmed up. The program reads the number of readings (up to
  1024), the weight of the bowl, and the readings, of which at least one is not 0. It skips the
  zeros at the start, and the GPU takes the bowl's weight off the rest. The weights come out right,
  but then the program may print "invalid argument" and fail. With a warm scale, all is well.

  The host may do arithmetic on a device pointer, since that reads no device memory. `p + 3` points
  to the fourth element, and kernels and copies accept it as the start of a shorter array.

  But the runtime keeps its record of an allocation under one address only: the one that
  `cudaMalloc` returned. An allocation is freed whole, or not at all.

  **Your task:** print the same weights, still worked out on the GPU, and end with all device memory
  freed and no call failing, however many readings are skipped. `cudaDeviceReset` is ruled out.
hints:
  - Compare the address that `cudaMalloc` gave with the one that `cudaFree` gets.
  - After `d_weights += skipped`, no variable holds the start of the allocation.
  - Leave `d_weights` alone. Make a second pointer, `d_weights + skipped`, and use that for the
    launch and for the copy back.
explanation: |
  `d_weights` had two jobs: to own the allocation, and to mark where the useful readings begin.
  Moving it for the second spoiled it for the first. `cudaFree` knew no allocation that started at
  that address, so it freed nothing. When no reading was skipped, the pointer stayed put.

  Keep the owning pointer as it is, and make as many others into the array as you like. Those are
  never freed.

  **On your own:** check what `cudaFree` returns, as this program does; many do not.
  `compute-sanitizer --leak-check full ./program` reports the failed call, and the allocation that
  was left behind. Then search for every line that changes the pointer.
example:
  input: "5 200\n0 0 450 700 1210\n"
  expect: "250 g\n500 g\n1010 g\n"
cases:
  - {name: a warm scale, input: "3 150\n400 0 975\n"}
  - {name: a slow start, input: "8 90\n0 0 0 0 0 0 0 345\n"}
  - name: long bakes
    repeat: 2
    generate: [n: [33, 1024], bowl: 50..300, "0 0 0", {count: n-3, ints: 300..5000}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [cudaDeviceReset]
    message: Free each allocation with cudaFree.
starts_with: invalid-free
wrong_fixes:
  - name: do not free
    replace: {"cudaFree(d_weights)": "cudaSuccess"}
  - name: step back by the example's two
    replace: {"cudaFree(d_weights)": "cudaFree(d_weights - 2)"}
  - name: do not move the pointer
    replace: {"d_weights += skipped;": ""}
  - name: free both pointers
    from: solution
    replace: {"cudaError_t error =": "cudaFree(d_rest); cudaError_t error ="}
  - name: reset the device
    replace: {"cudaFree(d_weights)": "cudaDeviceReset()"}
  - name: move the useful readings to the front
    replace: {"d_weights += skipped;": "cudaMemcpy(d_weights, d_weights + skipped, (n - skipped) * sizeof(int), cudaMemcpyDeviceToDevice);"}
    fails_with: overlapping-copy
alternatives:
  - name: step back before freeing
    replace: {"cudaFree(d_weights)": "cudaFree(d_weights - skipped)"}
  - name: send only the useful readings
    replace: {"d_weights += skipped;": "cudaMemcpy(d_weights, weights + skipped, (n - skipped) * sizeof(int), cudaMemcpyHostToDevice);"}
equivalent:
  - code: skipped < n - 1 &&
    becomes: ["skipped <= n - 1 &&", "skipped < n + 1 &&", "skipped < n - 0 &&", ""]
    reason: Some reading is not 0, so the loop stops there.
