# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Overdue at the library
text: |
  The library has lent up to 5,000 books, numbered from 0. The program reads their number, today's
  day of the year, and the day on which each book is due. It prints how many are overdue, and then
  which.

  One thread checks each book, and appends it to a list if it is late. Threads get there in no fixed
  order, so the host sorts the list before printing it. The count is always right. Yet most of the
  late books are missing from the list, and zeros or junk stand in their place.

  To append to one list, each thread needs a slot that no other thread gets. An atomic operation can
  hand out such slots, because it also has a result: the value that its target held just before this
  very update.

  **Your task:** let the GPU build the complete list, with each overdue book in it once.
hints:
  - >-
    The count is right, so every late book was noticed. Into which element of `list` does each go?
  - >-
    Reading `*count` is a separate step from adding to it. Other threads can add to it in between.
  - >-
    Keep the result, as in `int slot = atomicAdd(count, 1);`, and store to `list[slot]`. It is the
    old value, so subtract nothing.
explanation: |
  The additions were atomic, but by the time a thread read the counter back, others had added to it
  too. Several threads saw the same number and wrote to one slot, and the slots before it were never
  filled. The results of `atomicAdd` are 0, 1, 2 and so on, and each goes to exactly one thread,
  like tickets from a dispenser.

  Keeping only some elements in this way is called *compaction*. A thread that needs `k` slots can
  claim them all with `atomicAdd(count, k)`.

  **On your own:** `compute-sanitizer --tool initcheck ./program` can report the copy of slots that
  nothing wrote. Racecheck does not see global memory. In the source, be wary of an atomic whose
  result is thrown away while the same kernel reads its target.
example:
  input: "7 100\n120 95 100 60 130 99 101\n"
  expect: "overdue: 3\nbook 1\nbook 3\nbook 5\n"
cases:
  - {name: nothing overdue, input: "1 10\n10\n"}
  - {name: everything overdue, input: "4 300\n12 250 299 7\n"}
  - name: many loans
    repeat: 3
    generate: [n: [33, 129, 5000], today: 100..250, {count: n, ints: 1..365}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: data-race
wrong_fixes:
  - name: reads the counter first
    replace:
      "atomicAdd(count, 1);\n        list[*count - 1] = i;": |-
        list[*count] = i;
        atomicAdd(count, 1);
  - name: reads the counter back atomically
    replace:
      "*count - 1": "atomicAdd(count, 0) - 1"
  - name: takes the result for the new value
    from: solution
    replace:
      "list[slot]": "list[slot - 1]"
alternatives:
  - name: uses atomicInc
    replace:
      "atomicAdd(count, 1);\n        list[*count - 1] = i;": |-
        list[atomicInc((unsigned *)count, MAX_N)] = i;
equivalent:
  - code: "&count, d_count, sizeof(int)"
    becomes: "&count, d_count, sizeof(short)"
    reason: The count is at most 5,000, and fits its two low bytes.
