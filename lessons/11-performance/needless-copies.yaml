# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Ink in a ring
text: |
  Ink spreads around a ring of cells. The program reads the numbers of cells (up to 2,000) and of
  steps (1 to 100), and the ink in each cell. It prints the cells after the last step.

  Its answers are right, like those of every program in this chapter. The trouble is what they cost.
  From here on, a check also counts some kind of work on one large hidden case, and holds it to a
  **budget**. Nothing is timed, so the budget is the same on every machine.

  The link between host and device is usually many times slower than the GPU's own memory, and each
  copy has a fixed cost besides. With a kernel as light as this one, the GPU spends most of its time
  waiting for data. But what a kernel writes to device memory stays there for the next kernel.

  **Your task:** get the same answers from the GPU, while copying at most four times the ring's size
  between host and device, both directions together. For 40 steps, that is a twentieth of what is
  copied now. Managed and mapped memory are ruled out. Free all device memory.
hints:
  - What does the host do with `ink` between one step and the next?
  - The host needs only the last step's result. One step's output can be the next one's input
    without leaving the device.
  - Upload once before the loop, and swap the pointers `d_now` and `d_next` after each launch. After
    the loop, download from `d_now`.
explanation: |
  Every step sent the ring to the host, only to fetch the same bytes back. Now it crosses twice,
  however many steps there are. Swapping two pointers moves no data, and each launch keeps the
  values that its arguments had when it was queued.

  Two buffers are still needed. In a single one, a thread would overwrite a cell that its
  neighbours have yet to read.

  **On your own:** `nsys profile --stats=true ./program` (Nsight Systems) lists the time spent in
  copies and in kernels. Look there before you tune a kernel: Nsight Compute examines kernels, and
  does not show the time lost between them.
example:
  input: "5 2\n0 0 64 0 0\n"
  expect: "4\n16\n24\n16\n4\n"
cases:
  - {name: one cell, input: "1 3\n50\n"}
  - name: small rings
    repeat: 3
    generate: [n: [256, 2000, 31], steps: [1, 5, 100], {count: n, ints: 0..9000}]
  - {name: a long soak, generate: [n: 500, steps: 40, {count: n, ints: 0..9000}]}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
  - budget: {bytes-copied: 2}
    message: Copy at most four times the ring's size.
starts_with: over-budget
wrong_fixes:
  - name: download from the older buffer
    from: solution
    replace: {"(ink, d_now,": "(ink, d_next,"}
  - name: still download at every step
    from: solution
    replace: {"d_now = newest;": "d_now = newest;\ncudaMemcpy(ink, d_now, bytes, cudaMemcpyDeviceToHost);"}
    fails_with: over-budget
  - name: update one buffer in place
    from: solution
    replace: {"(d_now, n, d_next)": "(d_now, n, d_now)", "d_next = d_now;": "", "d_now = newest;": ""}
    fails_with: data-race
alternatives:
  - name: copy within the device
    from: solution
    replace:
      "d_next = d_now;": ""
      "d_now = newest;": "cudaMemcpy(d_now, newest, bytes, cudaMemcpyDeviceToDevice);"
