format: 1
title: Sum
text: |
  Add them up, *all* of them.
hints: [&nudge a nudge, *nudge]
explanation: "caf\u00e9\n"
provided: [main.h]
flags: [-DN=4, --extended-lambda]
example: {input: "2 3 4", expect: "9\n", arguments: [a], files: {a.txt: b}, status: 0}
cases:
  - &first {name: one, input: "1", points: 2.5, final: yes, message: m}
  - {<<: [*first], name: two}
  - name: made
    repeat: 2
    into: in.txt
    generate: [n: [1, 2..4], {rows: n, count: 2*n-1, ints: -9..n/2+9, distinct: no}, end,
               {floats: -1..1, decimals: 3}, {words: 1..4}]
checks:
  - output: {tolerance: 1e-3}
  - {computed_on_device: true, points: 1, name: n, message: m}
  - forbid: [cudaMallocManaged]
  - require: [atomics]
  - inject_failure: {launch: 2}
  - exit_status: any
  - budget: {launches: 1.5}
costs: {leak: 1}
starts_with: wrong-output
alternatives: [{name: a, from: solution, replace: {main: niam}}]
wrong_fixes: [{name: b, file: sum.solution.cu, fails_with: leak, score: 1}]
equivalent: [{code: "a < b", becomes: ["a <= b", ""], reason: r}]
