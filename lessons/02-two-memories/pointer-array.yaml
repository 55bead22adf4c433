# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The quiz night's totals
text: |
  Up to 64 players each have a row of scores, one for each round. The program reads the numbers of
  players and of rounds, and then the rows. It gives every row its own piece of device memory, and
  one thread adds up each. Every total comes out as 0.

  `rows[player][round]` follows two pointers, one after the other: first to a table of addresses,
  and then to the row that the table names. A kernel can follow a pointer only into device memory.

  **Your task:** let the kernel add up the rows. Free any device memory that you allocate. Managed
  and mapped memory are ruled out.
hints:
  - The scores are on the device. Where is the table that holds the rows' addresses?
  - '`rows` is a local array of `main`. Its elements are device addresses, but the array itself is
    in host memory, and the launch passes only its address.'
  - Allocate `players * sizeof(int *)` bytes for an `int **d_rows`, copy `rows` into it, and pass
    `d_rows` to the kernel. Keep `rows`, since the host needs it to free each row.
explanation: |
  The kernel was given the address of an array on the host's stack, and crashed on `rows[player]`.
  Where a pointer is stored and where it points are separate questions. The kernel needs a table
  that is stored on the device and points to the device.

  One flat array, indexed as `scores[player * rounds + round]`, avoids the table altogether and
  takes one copy in place of many.

  **On your own:** check what `cudaDeviceSynchronize` returns after the launch: "an illegal memory
  access was encountered". Build with `nvcc -lineinfo`, and `compute-sanitizer ./program` gives the
  line. Some machines let a kernel read host memory, and there this bug hides until you move to
  another.
example:
  input: "3 4\n1 2 3 4\n10 0 5 5\n7 7 7 8\n"
  expect: "player 1: 10\nplayer 2: 20\nplayer 3: 29\n"
cases:
  - {name: one player, input: "1 3\n4 9 2\n"}
  - name: big quiz
    repeat: 3
    generate: [players: [2..9, 33, 64], rounds: [100, 2..30, 31..99], {rows: players, count: rounds, ints: 0..5000}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-pointer-on-device
wrong_fixes:
  - name: sizes the table for ints
    from: solution
    replace: {"sizeof(int *)": "sizeof(int)"}
  - name: frees the rows through the device's table
    from: solution
    replace: {"cudaFree(rows[player])": "cudaFree(d_rows[player])"}
    fails_with: device-pointer-on-host
  - name: never frees the table
    from: solution
    replace: {"cudaFree(d_rows);": ""}
    fails_with: leak
alternatives:
  - name: one flat array
    replace:
      "int **rows": "int *scores"
      "rows[player][round]": "scores[player * rounds + round]"
      "int *rows[MAX_PLAYERS];": "int *d_all; cudaMalloc(&d_all, players * rounds * sizeof(int));"
      "cudaMalloc(&rows[player], rounds * sizeof(int));": ""
      "cudaMemcpy(rows[player],": "cudaMemcpy(d_all + player * rounds,"
      "(rows, rounds,": "(d_all, rounds,"
      "for (int player = 0; player < players; player++)\n        cudaFree(rows[player]);": "cudaFree(d_all);"
