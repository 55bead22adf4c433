# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Stacking the night sky
text: |
  Faint stars show up when many exposures are added together. The program reads the numbers of
  frames (up to 50) and of pixels (up to 2,000), and then each frame. It prints each pixel's total.
  The totals may be right on a quiet machine, but when the GPU falls behind, early frames go missing
  and later ones count more than once.

  Pinned memory is scarce, since the operating system can use it for nothing else. So programs often
  pass a long input through one small pinned **staging buffer**, a piece at a time.

  `cudaMemcpyAsync` takes no snapshot of a pinned buffer. It notes the address, and the bytes are
  fetched whenever the copy's turn comes in the stream.

  **Your task:** make every frame count exactly once, with the GPU doing the adding. Keep the
  stream, keep sending the frames from pinned memory, and free all device and pinned memory.
  `cudaMemcpy`, managed memory and mapped memory are ruled out.
hints:
  - What is in `staging` at the moment when the first upload really takes place?
  - A buffer belongs to a copy from the call until the copy ends. The loop's next round writes into
    it without knowing whether that has happened.
  - Call `cudaStreamSynchronize(stream)` inside the loop, right after the `cudaMemcpyAsync`.
explanation: |
  The host refilled `staging` while an upload from it was still queued, so that upload could carry
  the next frame, or a mixture of two. Waiting for the stream makes the buffer the host's again.
  With the wait between the copy and the launch, the kernel still runs while the host reads on.

  `d_frame` is reused too, but safely: everything that touches it is in one stream. Faster programs
  alternate between two staging buffers, and must still wait before they return to the first.

  **On your own:** no call fails, and `compute-sanitizer` does not watch the host's writes. Make the
  race easier to lose: queue a slow kernel at the head of the stream, and see whether the output
  changes. Correct code gives the same answer however far behind the GPU is.
example:
  input: "2 4\n1 0 7 2\n3 1 9 0\n"
  expect: "pixel 1: 4\npixel 2: 1\npixel 3: 16\npixel 4: 2\n"
cases:
  - {name: one frame, input: "1 3\n5 0 8\n"}
  - name: long nights
    repeat: 3
    generate: [frames: [50, 7, 3], pixels: [1, 256, 2000], {rows: frames, count: pixels, ints: 0..255}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [streams, pinned-uploads]
  - forbid: [cudaMemcpy, managed-memory, mapped-memory]
starts_with: missing-synchronisation
wrong_fixes:
  - name: wait after refilling
    replace: {"cudaMemcpyAsync(d_frame": "cudaStreamSynchronize(stream);\ncudaMemcpyAsync(d_frame"}
    fails_with: missing-synchronisation
  - name: two buffers and no wait
    replace:
      "&staging, bytes": "&staging, 2 * bytes"
      "staging[i]": "staging[frame % 2 * pixels + i]"
      "d_frame, staging,": "d_frame, staging + frame % 2 * pixels,"
    fails_with: missing-synchronisation
  - name: a staging buffer that is not pinned
    replace:
      "cudaMallocHost(&staging, bytes)": "staging = (int *)malloc(bytes)"
      "cudaFreeHost(staging)": "free(staging)"
    fails_with: required
alternatives:
  - name: wait at the top of the loop
    replace: {"frame++) {": "frame++) {\n        cudaStreamSynchronize(stream);"}
  - name: room for every frame
    replace:
      "&staging, bytes": "&staging, frames * bytes"
      "staging[i]": "staging[frame * pixels + i]"
      "d_frame, staging,": "d_frame, staging + frame * pixels,"
equivalent:
  - code: frame < frames
    becomes: frame <= frames
    reason: The input has ended, so the further frame is all zeros.
