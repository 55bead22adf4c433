# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Shopping around
text: |
  The program reads the numbers of products and of shops (up to 256), and a row of prices for each
  product. It prints how much more each shop charges than the cheapest one. A block handles a
  product: its first thread finds the lowest price, and then every thread subtracts that from its
  own. Many of the differences may be wrong, or the kernel may hang.

  `__syncthreads()` is a meeting, not an announcement. It holds back only the threads that call it,
  and it counts on the whole block to come. Threads that take different paths through an `if` or a
  loop are said to **diverge**. That is fine in itself, but a barrier may stand on such a path only
  if all the block's threads take it, or none. Otherwise CUDA does not define what happens.

  Each `__syncthreads()` in the source is a meeting place of its own. All the threads must come to
  the same one, except those that have left the kernel with `return`: they are not waited for.

  **Your task:** have the kernel work out the differences, with no barrier that some of a block's
  threads go round, and no thread reading a value before it is ready. Keep using shared memory.
hints:
  - Follow thread 5 through the kernel. What makes it wait until `cheapest` has been written?
  - Only thread 0 reaches the second barrier. It is the other threads that need to wait, and they
    go round it.
  - Move the second `__syncthreads();` to just after the closing brace of the `if`.
explanation: |
  Thread 0 waited at a barrier that no other thread came to. The others skipped the `if`, and were
  free to read `cheapest` before it was written. With the barrier after the `if`, they all wait
  there until thread 0 arrives with the answer.

  Put the work under the condition, and the barrier outside it. The same goes for a guard such as
  `if (i < n)`: let the spare threads skip the loads and stores, but not the barriers. A condition
  that is the same for the whole block, such as one on `blockIdx.x`, is safe. So is a `return` by a
  thread that has nothing left to do for the others.

  **On your own:** for each barrier, ask whether any `if` or loop around it depends on the
  thread. `compute-sanitizer --tool synccheck ./program` looks for divergent barriers, but
  may pass one whose missing threads simply run to the kernel's end, as here. So also run
  `--tool racecheck`, which looks for the unordered accesses that result.
example:
  input: "2 4\n129 115 140 119\n60 75 62 58\n"
  expect: "14 0 25 4\n2 17 4 0\n"
cases:
  - name: other towns
    repeat: 4
    generate: [products: [3, 5, 2, 3], shops: [1, 33, 100, 256], {rows: products, count: shops, ints: 50..9000}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep using shared memory.
starts_with: divergent-barrier
wrong_fixes:
  - {name: drops the barrier, replace: {"lowest;\n        __syncthreads();": "lowest;"}}
  - {name: a barrier in each branch, replace: {"    }\n    prices[i] =": "    } else {\n __syncthreads();\n }\n    prices[i] ="}}
  - {name: adds a barrier and keeps the old one, replace: {"prices[i] = offers": "__syncthreads(); prices[i] = offers"}}
alternatives:
  - name: every thread finds the lowest
    replace:
      "__shared__ int cheapest;": "int cheapest;"
      "if (threadIdx.x == 0) {": "{"
  - name: spare threads return before the barriers
    from: solution
    replace:
      "int i = blockIdx.x": "if (threadIdx.x >= shops)\n        return;\n    int i = blockIdx.x"
      "<<<products, shops>>>": "<<<products, MAX_SHOPS>>>"
equivalent:
  - code: threadIdx.x == 0
    becomes: true
    reason: Every thread then stores the same price.
  - code: shop = 1
    becomes: shop = 0
    reason: Comparing the first with itself changes nothing.
