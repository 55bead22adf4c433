# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The guitar pedal
text: |
  A sound editor, written in plain C, has an effect that runs on the GPU. It reads a limit, the
  number of samples (up to 1024) and the samples, and prints them clipped to between minus and plus
  the limit. It compiles without complaint, and then crashes.

  The editor is in `called-from-c.main.c`, and the effect in `called-from-c.cu`. You may change
  both. C has no `<<<...>>>`, so it calls an ordinary host function that does the launch.
  `extern "C"` keeps that function's name plain, where C++ would add its parameter types.

  The effect is a plug-in: cufix builds it as a shared library, `libeffects.so`. The editor loads
  that with `dlopen`, and `dlsym` returns the address that goes with a name, as a bare `void *`. The
  caller casts it to a function pointer, and the compiler believes whatever the cast says about the
  parameters.

  **Your task:** let the editor call the effect, so that the GPU clips the samples.
hints:
  - The crash is on the host, before the kernel starts. What address is being read? Try another limit.
  - Compare the parameters of `Effect`, in the C file, with those of `clip`, one by one.
  - '`clip` wants the address of the limit. Make the last parameter of `Effect` a `const int *`, and
    pass `&limit`.'
explanation: |
  The editor passed the number 100, and `clip` took it for an address. Each file made sense by
  itself, and nothing compared the two: `dlsym` knows names, but not types. Changing either side to
  match the other mends it.

  Put the function's type in one header that both sides include, so that the compiler can check
  it. The same care is needed when Python's `ctypes`, or any other language, calls CUDA code.

  **On your own:** CUDA's error checks and compute-sanitizer do not see a bad read in host code.
  Build with `-g` and run under cuda-gdb or gdb: it stops in `clip`, and shows `limit=0x64`. That
  is 100. A tiny address that equals one of your numbers is an integer passed as a pointer.
example:
  input: "100 5\n20 150 -99 -300 100\n"
  expect: "20 100 -99 -100 100\n"
cases:
  - {name: one sample, input: "7 1\n-12\n"}
  - name: loud chords
    repeat: 3
    generate: [limit: 200..20000, n: [33, 100..900, 1024], {count: n, ints: -32000..32000}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: wild-pointer
wrong_fixes:
  - name: change the type, and cast the number
    replace: {"int n, int limit);": "int n, const int *limit);", "effect(samples, n, limit)": "effect(samples, n, (const int *)(long)limit)"}
  - name: always the example's limit
    replace: {"d_samples, *limit)": "d_samples, 100)"}
  - name: cast the pointer back to a number
    replace: {"d_samples, *limit)": "d_samples, (int)(long)limit)"}
    fails_with: wild-pointer
alternatives:
  - name: take the limit by value
    replace: {"const int *limit": "int limit", "d_samples, *limit)": "d_samples, limit)"}
equivalent:
  - code: sample > limit
    becomes: sample >= limit
    reason: A sample at the limit stays there either way.
