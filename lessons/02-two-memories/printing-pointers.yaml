# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The cheapest day to fly
text: |
  The program reads a number of days (up to 366), which of them is today (counting from 0), and the
  price of a flight on each. One GPU thread finds the lowest price from today on, or the first of
  several. The host should print how many days there are to wait for it. The number that it prints
  makes no sense, and may differ from run to run.

  There are three things that you might want from a pointer `p` into an array `a`:

  - the address, `p`, which is printed with `%p` and is of use only for debugging;
  - the value there, `*p`, which only the side that owns the memory can read;
  - the index, `p - a`, which counts elements and reads no memory at all.

  `printf` converts nothing. It trusts that each argument has the type that the format names.

  **Your task:** print the wait for the day that the kernel found, with a format that matches its
  argument. Managed and mapped memory are ruled out.
hints:
  - Read the compiler's warning. What does `%d` expect, and what is it given?
  - '`d_cheapest` is the address of a price, somewhere in `d_prices`. The wait is how many elements
    it lies after the price for today.'
  - Print `(int)(d_cheapest - d_today)`. There is no need to divide by a size.
explanation: |
  `%d` was given a 64-bit address. C does not define the outcome, and usually half of the address is
  printed. A cast or `%p` would silence the warning, but the output would still be an address.

  Subtracting two pointers into the same array gives the number of elements between them. The host
  may do that with device pointers, as it follows neither. The result has the type `ptrdiff_t`, so
  print it with `%td`, or cast it to `int`. With a plain `%d` the number may come out right, but
  it is undefined, and the compiler goes on warning of it.

  **On your own:** no CUDA call fails, and compute-sanitizer has nothing to report. Plain `nvcc` may
  say nothing either. Build with `nvcc -Xcompiler -Wall`, and the host's compiler warns that the
  argument does not suit the format. Treat such a warning as an error.
example: {input: "7 2\n60 130 120 95 140 79 210\n", expect: "days to wait: 3\n"}
cases:
  - {name: only today, input: "1 0\n60\n"}
  - {name: two equal bargains, input: "6 0\n90 45 70 88 45 99\n"}
  - {name: a cent less on the last day, input: "4 1\n20 61 90 60\n"}
  - name: months ahead
    repeat: 3
    generate: [n: [33, 100..300, 366], today: 1..20, {count: n, ints: 40..2000}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid_warning: expects argument of type
    message: Give `printf` the type that its format names.
  - forbid: [managed-memory, mapped-memory]
starts_with: compiler-warning
wrong_fixes:
  - name: prints the address properly
    replace: {"wait: %d": "wait: %p"}
  - name: takes the address for an offset in bytes
    replace: {", d_cheapest)": ", (int)(size_t)d_cheapest / 4)"}
    fails_with: wrong-output
  - name: follows the pointer
    replace: {", d_cheapest)": ", *d_cheapest)"}
    fails_with: device-pointer-on-host
  - name: divides the difference by the size
    replace: {", d_cheapest)": ", (int)((d_cheapest - d_today) / sizeof(int)))"}
    fails_with: wrong-output
  - name: counts from the low bits of the address
    replace: {", d_cheapest)": ", (int)(size_t)d_cheapest / 4 - today)"}
  - name: prints the difference with %d
    replace: {", d_cheapest)": ", d_cheapest - d_today)"}
    fails_with: compiler-warning
alternatives:
  - name: prints the difference as it is
    replace: {"wait: %d": "wait: %td", ", d_cheapest)": ", d_cheapest - d_today)"}
  - name: hands back an index
    replace:
      "int **": "int *"
      "*cheapest = best;": "*cheapest = best - prices;"
      "int *d_cheapest;": "int day;"
      "d_cheapest": "day"
      "sizeof(int *)": "sizeof(int)"
equivalent:
  - code: i = 1
    becomes: i = 0
    reason: Comparing the first with itself changes nothing.
