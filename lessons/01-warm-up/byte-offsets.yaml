# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Rain on the holiday
text: |
  How wet was the holiday? The program reads a number of days (up to 366), the day on which the
  holiday starts, counting from 0, and its length. Then it reads each day's rain in millimetres. One
  GPU thread should add up the holiday's rain. The total is wrong unless it starts on day 0.

  A function that takes an array really takes a pointer to its first element. So to hand it a part
  of an array, you hand it a pointer into the middle. That works for kernels too: the host may
  calculate with a pointer to device memory as with any other.

  Two units are in use here. `cudaMalloc` and `cudaMemcpy` know nothing of types, and count in
  bytes. A pointer does know its type, and `p + 1` is the address of the next element, `&p[1]`.

  **Your task:** have the GPU add up the right days. Managed and mapped memory are ruled out.
hints:
  - In the example the holiday starts on day 2. Which element of `d_rain` does `d_holiday` point to?
  - Adding to an `int *` moves it by whole `int`s. The compiler multiplies by their size for you.
  - The holiday starts at `d_rain + first`, which you can also write as `&d_rain[first]`.
explanation: |
  The offset was multiplied by `sizeof(int)` twice, once by the program and once by the compiler. So
  a holiday on day 2 was looked for on day 8. Sizes given to CUDA calls count bytes, while indices
  and pointer arithmetic count elements.

  **On your own:** `compute-sanitizer ./program` reports an `Invalid __global__ read` when the
  kernel goes past the end of the array. It says nothing if the wrong days are still inside, so test
  with a range that ends at the last element.
example: {input: "7 2 3\n0 4 12 7 30 1 9\n", expect: "49 mm\n"}
cases:
  - {name: a single day, input: "1 0 1\n8\n"}
  - {name: the last day, input: "5 4 1\n3 1 4 15 92\n"}
  - {name: a flood, input: "3 1 2\n5 40000 31000\n"}
  - name: a whole year
    repeat: 3
    generate:
      - days: 366
      - first: [1..40, 100..300, 333]
      - length: [2..30, 31, 33]
      - {count: days, ints: 0..90}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: out-of-bounds
wrong_fixes:
  - name: divides by the size
    replace: {"first * sizeof(int)": "first / sizeof(int)"}
    fails_with: wrong-output
  - name: moves by that many bytes
    replace: {"d_rain + first * sizeof(int)": "(int *)((char *)d_rain + first)"}
    fails_with: misaligned-access
alternatives:
  - name: takes the element's address
    replace: {"d_rain + first * sizeof(int)": "&d_rain[first]"}
  - name: counts bytes with a char pointer
    replace: {"d_rain + first * sizeof(int)": "(int *)((char *)d_rain + first * sizeof(int))"}
