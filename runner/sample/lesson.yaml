# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Squares
text: |
  The program reads up to 2000 numbers, and squares each in a GPU thread of its own. It prints the
  right answers, but only by luck.

  **Your task:** make it touch no memory but its own.
hints:
  - The launch starts more threads than there are numbers. Which ones do any work?
  - The last element of an array of `n` has the index `n - 1`.
  - Change the kernel's test.
explanation: |
  Thread `n` passed the test, and wrote one element past the end. `compute-sanitizer` finds this.
example: {input: "3\n1 2 3\n", expect: "1\n4\n9\n"}
cases:
  - {name: random, repeat: 4, generate: [n: [1, 256, 1025, 2000], {count: n, ints: -999..999}]}
checks:
  - output: exact
  - computed_on_device: true
starts_with: out-of-bounds
alternatives:
  - {name: an early return, replace: {"if (i <= n)": "if (i >= n) return;"}}
wrong_fixes:
  - {name: the last one left out, replace: {"i <= n": "i < n - 1"}, fails_with: wrong-output}
