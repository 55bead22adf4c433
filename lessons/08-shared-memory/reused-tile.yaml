# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A number of your own
text: |
  In each round of a party game, every player picks a number, and scores it if nobody else picked
  the same. The program reads the numbers of rounds (up to 70) and of players (up to 256), and
  a row of picks for each round. It prints each player's total. A game of one round is always scored
  correctly. In a long game with many players, a few totals may be off, and differ from run to run.

  Without special steps a block gets at most 48 KiB of shared memory, too little for the largest
  game. So the kernel works through the data one piece, or **tile**, at a time: load a tile, use it,
  and load the next into the same array. Here a tile is one round's picks.

  A barrier lines the threads up for a moment only. Past it, they drift apart again, and in a loop
  a quick thread can be in its next turn while a slow one is still in this one. A data race has two
  forms: a read can come too early for its value, or a write can come too early for someone's read.

  **Your task:** have the kernel score the game with no data race. Keep using shared memory for the
  picks.
hints:
  - Player 0's thread has finished counting round 0, and player 200's has hardly begun. What does
    the first do next, and what does the second then see?
  - The barrier keeps the reads after this round's writes. Nothing keeps the next round's writes
    after this round's reads.
  - Add a second `__syncthreads();` as the last statement of the loop over rounds, outside the `if`.
explanation: |
  A thread that finished a round went on to store its next pick before it met the barrier again.
  Slower threads were still reading the tile, and compared their picks with one from the wrong
  round.

  A loop that reuses a tile needs two barriers: one for "the tile is ready", and one for "everyone
  is done with it". Another way is to have two tiles and use them in turn. One barrier is then
  enough, since no thread can get two rounds ahead.

  **On your own:** `compute-sanitizer --tool racecheck ./program` reports a race between the store
  to `tile` and the read in the inner loop, though a barrier seems to stand between them. When that
  happens, follow the path from the read, round the end of the loop, and back to the store. Test
  with at least two tiles, since one cannot show this bug.
example:
  input: "3 4\n5 9 9 2\n7 7 3 8\n6 4 6 6\n"
  expect: "player 1: 5\nplayer 2: 4\nplayer 3: 3\nplayer 4: 10\n"
cases:
  - {name: one player, input: "3 1\n4 4 90000\n"}
  - name: larger parties
    repeat: 4
    generate: [rounds: [1, 70, 5, 3], players: [31, 33, 100, 256], {rows: rounds, count: players, ints: 1..players}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep using shared memory for the picks.
starts_with: data-race
wrong_fixes:
  - {name: waits after the last round, replace: {"scores[player] = score;": "__syncthreads(); scores[player] = score;"}}
  - {name: moves the barrier, replace: {"tile[player] = mine;\n        __syncthreads();": "__syncthreads(); tile[player] = mine;"}}
  - {name: waits only when it scores, replace: {"score += mine;": "{ score += mine; __syncthreads(); }"}}
  - {name: waits only for its warp, replace: {"score += mine;": "score += mine; __syncwarp();"}}
alternatives:
  - {name: waits before the store, replace: {"tile[player] = mine;": "__syncthreads(); tile[player] = mine;"}}
  - name: two tiles in turn
    replace:
      "int tile[MAX_PLAYERS];": "int tiles[2][MAX_PLAYERS];"
      "tile[player]": "tiles[round % 2][player]"
      "tile[other]": "tiles[round % 2][other]"
equivalent:
  - code: int same
    becomes: short same
    reason: It is at most 256.
