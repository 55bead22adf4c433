# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Heat in a metal plate
text: |
  Heat spreads through a plate whose rim is held at fixed temperatures. The provided
  `stencil-main.cu` reads `rows` and `columns` (3 to 70 each) and `steps` (1 to 12), and then the
  temperatures (0 to 9,999) into `d_start`, row after row. It calls `run_stencil` and prints
  `d_end`, which starts unwritten.

  Cells in the first or last row or column never change. In each step, every other cell becomes

  ```c
  (4 * itself + left + right + above + below) / 8
  ```

  in integers, rounded down. All five values are those from **before** that step. A fixed pattern of
  neighbours like this is called a *stencil*.

  **Your task:** complete the kernel and `run_stencil`, so that the GPU leaves the whole plate, rim
  included, in `d_end` after `steps` steps. Free any device memory that you allocate: a leak costs 2
  points.

  **Points:** right answers earn 8. Once they are all right, keeping the plate on the device earns 2
  more: over 12 steps, the program may copy at most 2.5 times the bytes between host and device that
  `main` alone does. Copies within the device are free.
hints:
  - >-
    Write one step first, reading one array and writing another. What must have finished before the
    next step starts?
  - >-
    `__syncthreads()` cannot make blocks wait for each other, but the end of a launch does. Launch
    once for each step, and never write the array that the step reads.
  - >-
    Allocate a spare plate, and let it and `d_end` take turns as the output. Start with `d_end` if
    `steps` is odd, and with the spare if it is even. Have the kernel copy the rim's cells
    unchanged.
explanation: |
  A cell's neighbours may belong to another block, which may run earlier or later. With two buffers,
  no step changes what it reads, and launches in one stream run in order, so each step sees all of
  the one before. Swapping two pointers costs nothing, unlike a trip to the host.

  **On your own:** test with odd and even numbers of steps, on a plate larger than one block.
  `compute-sanitizer --tool initcheck` finds a rim that was never written. Its racecheck tool sees
  only shared memory, so it will not report an update in place.
function:
  name: run_stencil
  parameters:
    d_start: {type: int, shape: [rows, columns], values: 0..9999}
    d_end: {type: int, shape: [rows, columns], role: output}
    rows: {type: int, values: 3..70}
    columns: {type: int, values: 3..70}
    steps: {type: int, values: 1..12}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "3 4 2\n0 80 80 0\n0 0 0 40\n0 0 0 0\n"
  expect: "0 80 80 0\n0 16 23 40\n0 0 0 0\n"
cases:
  - {name: one inner cell, points: 1, input: "3 3 1\n1 20 3\n40 500 60\n7 83 9\n"}
  - name: an odd number of steps
    points: 1
    repeat: 4
    with: {rows: [17, 70, 65, 3], columns: [35, 70, 4, 65], steps: 5}
  - {name: twelve steps, points: 2, with: {rows: 33, columns: 47, steps: 12}}
checks:
  - computed_on_device: true
  - name: stays on the device
    budget: {bytes-copied: 2.5}
    points: 2
    message: Swap two device buffers between steps.
costs: {leak: 2}
starts_with: uninitialised-value
wrong_fixes:
  - name: a grid as wide as the plate is tall
    from: solution
    replace: {"grid((columns +": "grid((rows +"}
  - name: a grid as tall as the plate is wide
    from: solution
    replace: {", (rows +": ", (columns +"}
  - name: updated in place
    from: solution
    replace:
      "left % 2 ? d_end : d_spare": "d_end"
    fails_with: data-race
  - name: even steps end in the spare
    from: solution
    replace:
      "left % 2 ?": "(steps - left) % 2 == 0 ?"
  - name: no guard for spare threads
    from: solution
    replace:
      "x >= columns || y >= rows": "false"
  - name: one block only
    from: solution
    replace:
      "<<<grid,": "<<<1,"
  - name: through the host after each step
    from: solution
    replace:
      "from = to;":
        "void *h = malloc(bytes); cudaMemcpy(h, to, bytes, cudaMemcpyDeviceToHost); cudaMemcpy(to, h, bytes, cudaMemcpyHostToDevice); free(h); from = to;"
    score: 8
  - name: a fixed grid
    from: solution
    replace:
      "<<<grid,": "<<<dim3(4, 4),"
  - name: the spare is not freed
    from: solution
    replace:
      "CHECK(cudaFree(d_spare));": ""
    score: 8
alternatives:
  - name: a copy within the device after each step
    from: solution
    replace:
      "left % 2 ? d_end : d_spare": "d_spare"
      "from = to;": "cudaMemcpy(d_end, to, bytes, cudaMemcpyDeviceToDevice); from = d_end;"
  - name: blocks of 32 by 8
    from: solution
    replace:
      "block(16, 16)": "block(32, 8)"
equivalent:
  - code: left > 0
    becomes: left >= 0
    reason: The further step writes only the spare buffer.
  - code: lab_wait()
    becomes: ""
    reason: "`cudaFree` waits too."
