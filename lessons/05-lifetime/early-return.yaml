# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The village polls
text: |
  The program reads polls until its input ends. Each is a number of options, from 1 to 1024, and the
  votes for each. Kernels count the votes and work out each option's share, rounded down. A poll in
  which nobody voted has no total to divide by, and every option gets `0%`.

  The output is right, and every `cudaMalloc` in the source has a `cudaFree` to match. Still, on
  some inputs the program ends with device memory allocated, and on others it does not.

  Matching calls on the page is not enough. They must match on every *path* that a run can take from
  the allocation to the end of the function. Paths for rare inputs tend to be added later, and
  tested least.

  **Your task:** keep the kernels' output as it is, and free every device allocation whatever the
  votes are. You need not tidy up when a `CHECK` fails. `cudaDeviceReset` is ruled out.
hints:
  - Try the example's polls one at a time. Which of them leaks?
  - '`share_out` has two ways out. What is still allocated at each?'
  - Free `d_votes` before `return 0` too. `d_total` has been freed already.
explanation: |
  A poll with no votes left `share_out` by its early `return`, and never reached the `cudaFree` of
  `d_votes`. Now both ways out free it.

  The more buffers and exits a function has, the harder that is to keep up. It is safer to have one
  exit: put the optional work inside `if (total > 0) { ... }`, or jump with `goto` to a single block
  of `cudaFree` calls at the end.

  **On your own:** `compute-sanitizer --leak-check full ./program` finds this leak only if the input
  takes that path, so give it your empty and odd inputs too. When reading code, stop at each
  `return`, `break` and `continue`, and ask what is allocated there.
example:
  input: "3  10 30 10\n2  0 0\n2  1 2\n"
  expect: "50 votes 20% 60% 20%\n0 votes 0% 0%\n3 votes 33% 66%\n"
cases:
  - {name: one option, input: "1  9\n"}
  - {name: quiet polls first and last, input: "1  0\n4  7 0 2 11\n3  0 0 0\n"}
  - name: long ballots
    repeat: 2
    generate: [n: [33, 1024], {count: n, ints: 0..90}, m: 31, {count: m, ints: 0..0}, k: 3..9, {count: k, ints: 1..500}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [cudaDeviceReset]
    message: Free each allocation with cudaFree.
starts_with: leak
wrong_fixes:
  - name: free both buffers there
    replace: {"        return 0;": "        { cudaFree(d_votes); cudaFree(d_total); return 0; }"}
    fails_with: double-free
  - name: free before the test
    replace: {"CHECK(cudaFree(d_votes));": "", "if (total == 0)": "cudaFree(d_votes); if (total == 0)"}
    fails_with: use-after-free
  - name: drop the early return, and divide by zero
    replace: {"if (total == 0)\n        return 0;": ""}
    fails_with: division-by-zero
alternatives:
  - name: let the kernel deal with no votes
    replace: {"if (total == 0)\n        return 0;": "", "/ total;": "/ (total > 0 ? total : 1);"}
  - name: one way out
    replace: {"if (total == 0)\n        return 0;": "if (total > 0) {", "CHECK(cudaFree(d_votes));": "} CHECK(cudaFree(d_votes));"}
