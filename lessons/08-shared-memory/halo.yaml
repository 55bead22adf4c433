# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Lamps along the promenade
text: |
  A row of up to 2,000 lamps lines the promenade. The light under a lamp is twice its own
  brightness, plus that of the lamp on either side. Beyond the two ends of the row it is dark. The
  program reads the number of lamps and the brightness of each, and prints the light under each.

  Short rows come out right. Longer ones have dim patches at regular intervals, even where all the
  lamps are equally bright.

  A calculation that makes each result from an element and its neighbours is called a *stencil*.
  Every element is needed by several threads, so a block first loads its part of the row into a tile
  in shared memory. But a block needs more inputs than it has results: its outermost threads have
  neighbours too. The extra cells around a tile are called its *halo*. A block cannot see another
  block's shared memory, so it has to fill its own halo.

  **Your task:** make the light right under every lamp. Keep computing it on the GPU, and keep using
  the tile in shared memory.
hints:
  - >-
    Which two lamps of the example are too dim? Compare their positions with `TILE`.
  - >-
    `tile[0]` and `tile[TILE + 1]` stand for the lamps just before and just after this block. When
    is 0 the right value for them?
  - >-
    Let the first thread load `lamps[i - 1]` into `tile[0]`, and the last load `lamps[i + 1]` into
    `tile[TILE + 1]`. Use 0 only where that index is outside the row.
explanation: |
  Every block filled its halo with zeros, as if its eight lamps were the whole promenade. That is
  right only at the two ends of the row. Elsewhere the halo must hold copies of lamps that belong to
  the next blocks, loaded from global memory before the barrier. Tiles overlap in what they read,
  but not in what they write.

  A stencil that reaches `r` elements each way needs `r` extra cells on each side. In two dimensions
  the halo is a frame, and its corners are easy to forget.

  **On your own:** `compute-sanitizer` has nothing to report, since every access is legal. Feed in
  equal values, enough for three blocks, and list the positions that come out wrong. If they move
  when you change the tile's size, look at the halo. Afterwards, run `compute-sanitizer ./program`
  to check that the new loads stay inside the array.
example:
  input: "12\n5 5 5 5 5 5 5 5 5 5 5 5\n"
  expect: "15 20 20 20 20 20 20 20 20 20 20 15\n"
cases:
  - {name: one lamp, input: "1\n7\n"}
  - name: long promenades
    repeat: 4
    generate: [n: [32, 33, 31, 2000], {count: n, ints: 1..99}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep the tile in shared memory.
starts_with: wrong-output
wrong_fixes:
  - name: leaves the tile unread
    replace:
      "tile[cell - 1] + 2 * tile[cell] + tile[cell + 1]": "(i ? lamps[i - 1] : 0) + 2 * lamps[i] + (i + 1 < n ? lamps[i + 1] : 0)"
    fails_with: required
  - name: loads past the end of a full last tile
    from: solution
    replace:
      "i + 1 < n ? lamps[i + 1] : 0": "lamps[i + 1]"
  - name: repeats the edge of the tile
    replace:
      "tile[0] = 0;": "tile[0] = i > 0 ? tile[1] : 0;"
      "tile[TILE + 1] = 0;": "tile[TILE + 1] = tile[TILE];"
alternatives:
  - name: one thread loads both sides
    replace:
      "tile[0] = 0;": |-
        {
            tile[0] = blockIdx.x > 0 ? lamps[i - 1] : 0;
            tile[TILE + 1] = i + TILE < n ? lamps[i + TILE] : 0;
        }
      "    if (threadIdx.x == TILE - 1)\n        tile[TILE + 1] = 0;\n": ""
  - name: needs no halo, since it takes the neighbours from global memory
    replace:
      "tile[cell - 1] + 2 * tile[cell] + tile[cell + 1]": "(i ? lamps[i - 1] : 0) + 2 * tile[cell] + (i + 1 < n ? lamps[i + 1] : 0)"
equivalent:
  - code: "#define TILE 8"
    reason: The tiles, the blocks and the grid all follow it.
  - code: i > 0
    becomes: i > 1
    reason: For a block's first thread, `i` is a multiple of 8.
