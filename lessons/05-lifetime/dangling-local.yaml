# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Labels for the warehouse
text: |
  Every label ends in a check digit, so that a scanner can notice a misread. The program reads the
  number of products (up to 1024) and their eight-digit numbers. One thread splits each number into
  digits, adds them up with weights of 1 and 3, and finds what would round the sum up to a multiple
  of 10. The labels may be right with one set of compiler options, and wrong with another.

  A function marked `__device__` is a helper that runs on the GPU. A kernel calls it in the ordinary
  way, and each thread makes its own call, with its own local variables. CUDA calls the place where
  a thread keeps these its *local memory*. No other thread can use it.

  Memory from `cudaMalloc` lasts until you free it. A local variable lasts only until its function
  returns, on the device just as in C. After that its place may be used for something else, and the
  compiler need not even store values that nobody could rightly read.

  **Your task:** work out the check digits on the GPU, using only memory that is still alive.
hints:
  - Read nvcc's warning. Where are the digits stored while the kernel adds them up?
  - '`split` returns the address of its own array, whose life ends at that very `return`. The array
    has to belong to a function that is still running.'
  - Declare `int digits[DIGITS]` in the kernel, and pass it to `split` as a parameter to fill.
explanation: |
  `return digits` returns an address, and does not copy the array. The kernel was left with a
  *dangling pointer*, to a variable that no longer existed. The old values may happen to survive
  there, which is how such a bug passes its tests. Now the kernel owns the array, and lends it to
  `split` for the length of the call.

  Returning a struct that contains the array works too, as a struct is copied. Making the array
  `static` does not: all the threads would then share one array and overwrite each other's digits.

  **On your own:** nvcc warns about returning a pointer to a local variable; build with
  `-Werror all-warnings` so that you cannot overlook it. compute-sanitizer may well say nothing, as
  the address is still in the thread's own stack. If the output changes when you build with `-G`,
  suspect a bug of this kind.
example:
  input: "3\n12345678\n40063813\n00000017\n"
  expect: "12345678-4\n40063813-1\n00000017-8\n"
cases:
  - {name: one product, input: "1\n90817263\n"}
  - name: full shelves
    repeat: 3
    generate: [n: [33, 100..900, 1024], {count: n, ints: 0..99999999}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: dangling-pointer
wrong_fixes:
  - name: make the array static
    replace: {"int digits[DIGITS];": "static int digits[DIGITS];"}
  - name: hide the address from the compiler
    replace: {"return digits;": "int *result = digits; return result;"}
  - name: copy the digits straight after the call
    replace: {"int *digits = split(numbers[threadIdx.x]);": "int *old = split(numbers[threadIdx.x]); int digits[DIGITS]; for (int i = 0; i < DIGITS; i++) digits[i] = old[i];"}
  - name: inline the helper
    replace: {"__device__ int *split": "__device__ __forceinline__ int *split"}
  - name: inline the helper and hide the address
    replace: {"__device__ int *split": "__device__ __forceinline__ int *split", "return digits;": "int *result = digits; return result;"}
    fails_with: dangling-pointer
alternatives:
  - name: return a struct
    replace:
      "__device__ int *split": "struct Digits { int at[DIGITS]; };\n__device__ Digits split"
      "int digits[DIGITS];": "Digits result; int *digits = result.at;"
      "return digits;": "return result;"
      "int *digits = split(numbers[threadIdx.x]);": "Digits all = split(numbers[threadIdx.x]); int *digits = all.at;"
equivalent:
  - code: int sum
    becomes: short sum
    reason: It is at most 144.
