# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Hailstone numbers
text: |
  Take a number. If it is even, halve it; if it is odd, triple it and add 1. Repeat, and it rises
  and falls like a hailstone until it lands on 1. The program reads `n`, from 1 to 2,500, and
  gives each number from 1 to `n` a thread that counts its steps. It prints the number with the
  longest journey, and the total of all the steps.

  For 1024 it rightly names 871. For 1000 it names 703, as if 871 had never been tried. For 100 it
  finds no steps at all.

  A guard such as `if (i < n)` deals with having too many threads. Nothing in this kernel makes up
  for too few: an element with no thread is left as it was, and no error says so. It is the host's
  job to launch a grid that covers all the data, whatever its size.

  **Your task:** have the kernel count the steps of every number from 1 to `n`.
hints:
  - Work out how many threads are launched when `n` is 1024, 1000 and 100.
  - Dividing integers drops the remainder, so `1000 / 256` is 3. The 232 numbers left over need a
    block too, though they do not fill it.
  - Round the number of blocks up, by adding `THREADS - 1` to `n` before you divide.
explanation: |
  `n / THREADS` counts only the full blocks. For 1000 that made 768 threads, and the last 232
  elements kept their 0. For 100 it asked for no blocks, which is an invalid launch.

  `(n + THREADS - 1) / THREADS` rounds up, and the guard stops the spare threads. `n / THREADS + 1`
  also works, with an idle block when `n` divides evenly. `ceil(n / THREADS)` does not: the
  remainder is gone before `ceil` sees it.

  **On your own:** `cudaGetLastError` after the launch catches a grid of no blocks. A grid that is
  merely too small is legal, so look for results that stop at a multiple of the block size. Without
  the `cudaMemset`, `compute-sanitizer --tool initcheck` could report the copy of the elements that
  nothing wrote.
example:
  input: "1000\n"
  expect: "longest: 871, with 178 steps\nall together: 59542 steps\n"
cases:
  - {name: only the number 1, input: "1\n"}
  - {name: less than a block, input: "31\n"}
  - {name: exactly two blocks, input: "512\n"}
  - {name: one more than four blocks, input: "1025\n"}
  - {name: the longest search, input: "2500\n"}
checks:
  - output: exact
  - computed_on_device: true
starts_with: invalid-launch
wrong_fixes:
  - {name: rounds to the nearest, replace: {"n / THREADS": "(n + THREADS / 2) / THREADS"}}
  - {name: ceil after dividing integers, replace: {"n / THREADS": "(int)ceil((double)(n / THREADS))"}}
  - {name: always four blocks, replace: {"n / THREADS": "4"}}
  - {name: always nine blocks, replace: {"n / THREADS": "9"}}
alternatives:
  - {name: one block more, replace: {"n / THREADS": "n / THREADS + 1"}}
  - {name: ceil of a real quotient, replace: {"n / THREADS": "(int)ceil((double)n / THREADS)"}}
equivalent:
  - code: cudaMemset(d_steps, 0, bytes)
    becomes: ["", "cudaMemset(d_steps, 1, bytes)"]
    reason: The kernel writes every element. The zeros are for the broken program, which does not.
  - code: int i = 0
    becomes: int i = 1
    reason: The number 1 takes no steps.
  - code: steps[i] > steps[best]
    becomes: steps[i] >= steps[best]
    reason: The lesson leaves open which of two equal journeys is named.
  - code: long long value
    becomes: int value
    reason: No journey from 2,500 or less goes above 7 million.
