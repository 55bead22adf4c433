format: 1
title: Mix
text: Scale `d_table` in place, and find the least key of each row.
function:
  name: run_mix
  parameters:
    d_table: {type: float, shape: [rows, columns], values: -9..9.5, role: both, tolerance: 0.001}
    d_keys: {type: int64_t, shape: [rows, columns], values: -5000000000..5000000000, pattern: distinct}
    d_least: {type: int64_t, shape: [rows], role: output}
    rows: {type: int, values: 1..2000}
    columns: {type: size_t, values: 1..2000}
    factor: {type: float, values: 0.5..4}
example:
  input: "1 2 0.5\n1 -3\n7 -5000000000\n"
  expect: "0.5 -1.5\n-5000000000\n"
cases:
  - {name: tall, repeat: 2, with: {rows: [70, 300], columns: 2..9}}
  - {name: secret, final: true, with: {rows: 3, columns: 777}}
checks:
  - inject_failure: allocation
starts_with: wrong-output
alternatives:
  - {name: within the tolerance, from: solution, replace: {"*= factor": "*= factor + 1e-5f"}}
