# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Weighing the freight trains
text: |
  Up to 8 freight trains, all of the same length, wait to cross a bridge. The program reads the
  numbers of trains and of wagons in each (1 to 1,024), and then a row of weights for each train. It
  prints each train's total. It was tested with 4, 16 and 64 wagons, but today's trains come out too
  light.

  Combining many values into one is called a *reduction*. Here one block reduces each train, as a
  tree: in every round, the upper part of the sums is added onto the lower part, many pairs at once,
  and a barrier ends the round. 1,024 values take only ten rounds.

  ```
  3  1  4  1  5  9  2  6
  8 10  6  7
  14 17
  31
  ```

  **Your task:** get the right total for any number of wagons. Keep adding on the GPU, in shared
  memory.
hints:
  - >-
    How much is missing from each train of the example? Work through the rounds on paper.
  - >-
    When `left` is odd, `left / 2` rounds down, and one sum is neither added nor kept. That can
    happen in any round: try 6 wagons.
  - >-
    Round up, with `half = (left + 1) / 2`. One of the lower sums may then have no partner, so add
    only if `t + half < left`.
explanation: |
  Halving 5 gave 2, so sums 2 and 3 were added onto 0 and 1, and sum 4 was dropped. Only a power of
  two stays even all the way down to 1. Rounding up keeps the odd one for the next round, and the
  new condition stops it from taking a partner that is not there.

  Another common way is to pad the values to a power of two with something that changes nothing: 0
  for a sum, 1 for a product, `INT_MIN` for a maximum.

  **On your own:** no sanitizer reports this, since leaving a value out breaks no rule. Reduce an
  array of ones, for which the answer is the length, and try lengths such as 1, 5, 6 and 1,000.
  After a fix, `compute-sanitizer --tool racecheck ./program` checks that no thread reads a sum
  which another writes in the same round.
example:
  input: "2 5\n10 20 30 40 50\n25 25 25 25 7\n"
  expect: "train 1: 150 tonnes\ntrain 2: 107 tonnes\n"
cases:
  - {name: one wagon, input: "3 1\n12\n80\n45\n"}
  - name: long trains
    repeat: 5
    generate: [trains: [8, 3, 2, 1, 2], wagons: [6, 31, 33, 1024, 1000], {rows: trains, count: wagons, ints: 5..90}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep the sums in shared memory.
starts_with: wrong-output
wrong_fixes:
  - name: adds the last wagon of an odd train
    replace:
      "= sums[0];": "= sums[0] + (wagons > 1 && wagons % 2 ? sums[wagons - 1] : 0);"
  - name: only rounds up
    replace:
      "left / 2": "(left + 1) / 2"
alternatives:
  - name: starts from a power of two
    replace:
      "int left = wagons;": "int left = MAX_WAGONS;"
      "t < half": "t < half && t + half < wagons"
  - name: thread 0 takes the odd one in each round
    replace:
      "left = half;": |-
        if (t == 0 && left % 2)
            sums[0] += sums[left - 1];
        __syncthreads();
        left = half;
equivalent:
  - code: t == 0
    becomes: true
    reason: Every thread then stores the same total.
