# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Labels for the parcels
text: |
  A parcel's label shows its number and a check digit: the last digit of the sum of the number's
  digits. The program reads a count (up to 1000) and that many numbers, of up to nine digits each.
  It should print each label, but it does not even compile.

  CUDA's compiler, `nvcc`, gives a file, a line and a reason for each error. Read the first error
  first, since later ones often follow from it. Its line is where the compiler noticed the trouble,
  which is not always the line to change.

  `nvcc` builds host code and device code separately. A word before a function says which it is:

  - `__host__`, or no word at all: runs on the host, and is called from the host.
  - `__global__`: a kernel. It runs on the device, and the host launches it.
  - `__device__`: runs on the device, and is called from device code like any ordinary function.

  **Your task:** make the program compile, with the GPU still working out the check digits. Managed
  and mapped memory are ruled out.
hints:
  - The first error names two functions. On which side does each of them run?
  - A kernel can call only functions that were compiled for the device, and a function with no word
    before it is compiled only for the host.
  - Put `__device__` before the definition of `check_digit`. The call can stay as it is.
explanation: |
  `check_digit` was compiled only for the host, whose instructions the GPU cannot run. The error
  pointed at the call, but the thing to change was the definition. A helper that both sides need can
  be marked `__host__ __device__`, and is then compiled twice.

  **On your own:** `calling a __host__ function from a __global__ function is not allowed` means
  that the function it names has no device version. `undefined in device code` is the same trouble
  again. Fix the first error and compile again before you study the rest.
example: {input: "3\n123 907 58\n", expect: "123-6\n907-6\n58-3\n"}
cases:
  - {name: one long number, input: "1\n987654329\n"}
  - name: full van
    repeat: 3
    generate: [n: [33, 100..900, 1000], {count: n, ints: 0..999999999}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: compile-error
wrong_fixes:
  - name: adds three digits in place of the call
    replace: {"check_digit(numbers[i])": "(numbers[i] / 100 + numbers[i] / 10 + numbers[i]) % 10"}
    fails_with: wrong-output
  - name: calls the helper from the host
    replace:
      "check_digit(numbers[i])": "numbers[i]"
      "numbers[i], digits[i]": "numbers[i], check_digit(numbers[i])"
  - name: calls the helper before the upload, and leaves the kernel to copy
    replace:
      "check_digit(numbers[i]);": "numbers[i];"
      "    cudaMemcpy(d_numbers, numbers,": |2-
            for (int i = 0; i < n; i++)
                digits[i] = check_digit(numbers[i]);
            cudaMemcpy(d_numbers, digits,
    fails_with: not-computed-on-device
alternatives:
  - name: compiles the helper for both sides
    replace: {"int check_digit(int": "__host__ __device__ int check_digit(int"}
  - name: moves the loop into the kernel
    replace:
      "digits[i] = check_digit(numbers[i]);": |
        int sum = 0;
        for (int rest = numbers[i]; rest > 0; rest /= 10)
            sum += rest % 10;
        digits[i] = sum % 10;
equivalent:
  - code: int sum
    becomes: short sum
    reason: It is at most 81.
