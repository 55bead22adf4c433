# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The theatre's season
text: |
  The program reads the numbers of shows (up to 100) and of seats (up to 300), a surcharge for each
  show, and then a row of seat prices for each show. It prints the rows with the surcharges added.
  The prices are right, but the GPU is idle nearly all the time.

  Every launch costs a few microseconds, however little its kernel does. That is far longer than a
  few hundred additions take. Launches in one stream also run one after another, so a small grid
  leaves most of the GPU, which has room for many thousands of threads, with nothing to do.

  Separate launches are needed when one must see another's results. Work that is independent can go
  into a single grid.

  **Your task:** get the same prices from the GPU in at most 4 launches, where a season of 60 shows
  now takes 60. Keep the warps full: warps' requests to global memory (one for each load or store
  that a warp carries out) may grow about fourfold at most, and no one warp may make more than 300.
  Free all device memory.
hints:
  - Does any show need another show's result?
  - A grid can have a second dimension, which can take the place of the host's loop.
  - Launch once, with `dim3(blocks, shows)` as the grid. In the kernel, take `show` from
    `blockIdx.y` and drop the parameter.
explanation: |
  The program paid for one launch per show, and each gave the GPU three blocks at most. One grid for
  the whole season pays once, and lets all the shows run side by side. A flat grid over
  `shows * seats` prices works as well.

  A host loop around a launch is worth a second look whenever its rounds are independent.

  **On your own:** `nsys profile --stats=true ./program` (Nsight Systems) gives each kernel's number
  of launches and average time. Many launches of a few microseconds each are the sign. Nsight
  Compute (`ncu ./program`) warns when a grid is too small to fill the GPU.
example:
  input: "2 3\n5 -2\n10 20 30\n12 22 32\n"
  expect: "15 25 35\n10 20 30\n"
cases:
  - name: short seasons
    repeat: 4
    generate:
      - shows: [1, 100, 100, 2]
      - seats: [1, 3, 300, 128]
      - {count: shows, ints: 1..30}
      - {rows: shows, count: seats, ints: 10..90}
  - name: a full season
    generate: [shows: 60, seats: 90, {count: shows, ints: -9..30}, {rows: shows, count: seats, ints: 10..90}]
checks:
  - output: exact
  - computed_on_device: true
  - budget: {launches: 4}
    message: Use at most 4 launches.
  - budget: {requests: 4}
    message: Keep the warps full.
  - budget: {busiest-warp: 100}
    message: Share the work among more warps.
starts_with: over-budget
wrong_fixes:
  - name: one block for each show
    from: solution
    replace: {"dim3(blocks, shows)": "dim3(1, shows)"}
    fails_with: wrong-output
  - name: one thread for each show's whole row
    from: solution
    replace:
      "dim3(blocks, shows), 128": "dim3(1, shows), 1"
      "if (seat < seats)": "for (; seat < seats; seat++)"
    fails_with: over-budget
  - name: one warp walks the whole season
    from: solution
    replace:
      "dim3(blocks, shows), 128>>>(d_prices, seats,": "1, 32>>>(d_prices, shows, seats,"
      "int *prices, int seats,": "int *prices, int shows, int seats,"
      "if (seat < seats)": "for (; seat < shows * seats; seat += 32)"
      "prices[show * seats + seat] += surcharges[show]": "prices[seat] += surcharges[seat / seats]"
    fails_with: over-budget
alternatives:
  - name: a flat grid
    replace:
      "int show)": "int shows)"
      "if (seat < seats)": "if (seat < shows * seats)"
      "prices[show * seats + seat] += surcharges[show]": "prices[seat] += surcharges[seat / seats]"
      "(seats + 127)": "(shows * seats + 127)"
      "for (int show = 0; show < shows; show++)\n        add_": "add_"
      "d_surcharges, show)": "d_surcharges, shows)"
  - name: the loop inside the kernel
    replace:
      "int show)": "int shows)"
      "if (seat < seats)": "for (int show = 0; show < shows && seat < seats; show++)"
      "for (int show = 0; show < shows; show++)\n        add_": "add_"
      "d_surcharges, show)": "d_surcharges, shows)"
