# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: How long is the playlist?
text: |
  Each exercise is a small program with one bug. Open the file in your editor, fix it and save.
  cufix compiles it, runs it on the example below and on hidden inputs, and shows what went wrong.

  This first one is plain C. It reads a number of songs and the length of each in seconds, and
  should print the total in minutes and seconds. It always prints `0 min 0 s`.

  `split_time` has two results to give back, so it cannot simply `return` them. Most CUDA
  functions, and every function that runs on the GPU, give their results as this one is meant to:
  through their parameters.

  **Your task:** make the two results reach `main`.
hints:
  - When `main` calls `split_time`, what does the function receive, the variables or their values?
  - C passes every argument by value, so a function gets its own copy. To change a variable of its
    caller, it needs that variable's address.
  - Make the two parameters `int *`, assign to `*minutes` and `*seconds`, and pass `&minutes` and
    `&seconds`.
explanation: |
  `split_time` set its own copies of `minutes` and `seconds`, and those vanished when it returned.
  Given addresses, it can write to the variables in `main`. That is also why `scanf` needs `&songs`.

  **On your own:** read the compiler's warnings. "Set but never used" on a parameter nearly always
  means this bug.
example: {input: "3\n200 185 242\n", expect: "10 min 27 s\n"}
cases:
  - {name: a short jingle, input: "1\n7\n"}
  - {name: whole minutes, input: "2\n90 150\n"}
  - {name: two audiobooks, input: "2\n41000 30517\n"}
  - {name: random playlist, repeat: 2, generate: [n: 4..40, {count: n, ints: 30..600}]}
checks:
  - output: exact
starts_with: compiler-warning
wrong_fixes:
  - name: returns only the minutes
    replace:
      "void split_time": "int split_time"
      "seconds = total % 60;": "return minutes;"
      "split_time(total,": "minutes = split_time(total,"
  - name: passes addresses but sets the pointers
    from: solution
    replace: {"*minutes = total": "minutes += total", "*seconds = total": "seconds += total"}
alternatives:
  - name: takes references
    replace: {"int minutes, int seconds": "int &minutes, int &seconds"}
equivalent:
  - code: i < songs
    becomes: i <= songs
    reason: The input has ended, so the further turn adds 0.
  - code: int minutes = 0; int seconds = 0
    reason: "`split_time` sets both."
