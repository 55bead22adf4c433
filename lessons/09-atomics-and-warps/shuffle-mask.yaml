# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The cheapest flight
text: |
  The program reads a number of flights, from 1 to 5,000, and the fare of each. It prints the
  lowest. With 32 or 64 flights it is right. With other numbers it may offer a fare that no airline
  does, such as 0.

  A block's threads run in groups of 32 called *warps*, and a thread's place in its warp, from 0 to
  31, is its *lane*. Lanes can pass values to each other directly, with a *shuffle*:

  ```cuda
  int theirs = __shfl_down_sync(mask, mine, step);
  ```

  Each lane offers `mine`, and gets the value offered by the lane `step` places above it, or its own
  if that would be beyond lane 31. `mask` has a bit for each lane, and names those that make the
  call together. What comes from a lane that does not take part is undefined.

  Here five shuffles bring each warp's lowest fare to lane 0, so a warp needs only one atomic.

  **Your task:** find the lowest fare on the GPU for any number of flights. Keep using shuffles.
hints:
  - >-
    The example has five flights. In the first step, which lane does lane 0 get a price from, and
    where is that thread?
  - >-
    The mask names all 32 lanes, but those without a flight have returned. A smaller mask alone
    would not stop the others from asking them for a price.
  - >-
    Remove the early `return`, and give the spare lanes a price that cannot win:
    `int price = i < n ? prices[i] : INT_MAX;`.
explanation: |
  In the last warp, the lanes without a flight had already left, and the others took undefined
  values from them. A mask does not bring lanes back, and does not filter the values. Keeping all 32
  in the shuffle, with a value that cannot affect the result, makes the mask true.

  The other way is to call `__ballot_sync(ALL_LANES, i < n)` before any lane leaves. It returns a
  mask of the lanes for which the condition holds. Shuffle with that, and ignore what comes from the
  others. `__activemask()` is no substitute: it tells which lanes happen to be running together, not
  which ought to be.

  **On your own:** test with sizes that are not multiples of 32.
  `compute-sanitizer --tool synccheck ./program` finds some wrong masks, but do not count on it for
  a value read from a lane that has exited. In cuda-gdb, stop at the shuffle and use
  `info cuda lanes` to see which lanes are active.
example:
  input: "5\n240 185 99 310 150\n"
  expect: "cheapest: 99\n"
cases:
  - {name: one flight, input: "1\n420\n"}
  - name: a late bargain
    repeat: 3
    generate: [n: [35, 33, 17], {count: n-1, ints: 200..900}, last: 20..99]
  - name: many flights
    repeat: 4
    generate: [n: [31, 64, 1025, 5000], {count: n, ints: 30..9000, distinct: true}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [warp-exchanges]
    message: Keep using shuffles.
starts_with: wrong-mask
wrong_fixes:
  - name: asks which lanes are active
    replace:
      "sync(ALL_LANES,": "sync(__activemask(),"
  - name: gives the spare lanes a price of zero
    from: solution
    replace:
      "prices[i] : INT_MAX": "prices[i] : 0"
  - name: lets only lanes with a partner shuffle
    replace:
      "price = min(price, __shfl_down_sync(ALL_LANES, price, step));": |-
        if (i + step < n)
            price = min(price, __shfl_down_sync(ALL_LANES, price, step));
  - name: asks which lanes are active, and ignores the absent
    replace:
      "price = min(price, __shfl_down_sync(ALL_LANES, price, step));": |-
        {
            int theirs = __shfl_down_sync(__activemask(), price, step);
            if (i + step < n)
                price = min(price, theirs);
        }
    fails_with: wrong-mask
  - name: keeps the spare lanes, but asks which are active
    from: solution
    replace:
      "sync(ALL_LANES,": "sync(__activemask(),"
    fails_with: wrong-mask
alternatives:
  - name: whichever lanes are active pool their prices
    replace:
      "for (int step = 16; step > 0; step /= 2)": |-
        unsigned mask = __activemask();
        for (unsigned rest = mask; rest; rest &= rest - 1)
      "__shfl_down_sync(ALL_LANES, price, step)": "__shfl_sync(mask, price, __ffs(rest) - 1)"
      "lane == 0": "lane == __ffs(mask) - 1"
  - name: a mask from a ballot
    replace:
      "if (i >= n)": "unsigned mask = __ballot_sync(ALL_LANES, i < n);\n    if (i >= n)"
      "price = min(price, __shfl_down_sync(ALL_LANES, price, step));": |-
        {
            int theirs = __shfl_down_sync(mask, price, step);
            if (i + step < n)
                price = min(price, theirs);
        }
  - name: the spare lanes repeat the last flight
    replace:
      "if (i >= n)\n        return;\n    int price = prices[i];": |-
        int price = prices[min(i, n - 1)];
equivalent:
  - code: lane == 0
    becomes: true
    reason: The other lanes offer real fares too, and the lowest still wins.
