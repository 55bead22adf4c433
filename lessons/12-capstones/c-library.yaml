# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The sensor library
text: |
  A laboratory's software is written in C, and hands its heavy work to your library. `trace.h` says
  what each function must do, and `trace-main.c` is a caller. Read both, but change only
  `c-library.cu`: grading uses its own copies of the other two.

  The caller reads a gain, an offset, a number of smoothing passes (0 to 5), a count (1 to 5000) and
  that many raw readings, each from 0 to 255. It gives the library a function that calibrates one
  reading. It prints the calibrated, smoothed trace, then the peak, and last its own raw readings.
  For now, it stops with a CUDA error before it has printed anything.

  nvcc compiles C++, which encodes the types of a function's parameters in its name. `extern "C"`
  turns that off, so that a C program can link to the function. The caller needs to know nothing of
  CUDA, and everything that it passes belongs to the host.

  There are **three** mistakes, and one can hide another. Fix one at a time, and run it again.

  **Your task:** make the library do what `trace.h` says, using the calibration that it is given.
  The GPU must do the smoothing. Leave no host or device memory allocated after `trace_close`.
  Managed and mapped memory are ruled out.
hints:
  - For each pointer that a kernel is given, ask who set it and which side it leads to. Then follow
    the peak on its way from the kernel to the caller.
  - A kernel cannot call a host function, but a raw reading has only 256 possible values. One member
    of `Trace` is used and freed, but never set. One helper fills in its own copy of a result.
  - In `trace_open`, call `calibrate` on the host for every level, and give `convert` a device table
    of the results. Allocate `d_spare` there too. Make `fetch_peak` take a `Peak *`, and copy to that.
explanation: |
  1. `convert` called `calibrate`, which is the address of host code. No copy can make that run on a
     GPU. The host can call it for all 256 levels and send a table, or calibrate the readings before
     it sends them.
  2. `d_spare` was never allocated, so `smooth` wrote through whatever `malloc` had left in it.
  3. `fetch_peak` took its `Peak` by value. The answer arrived in a copy that vanished on return, and
     the caller was always told 0 at 0.

  **On your own:** the first two stop a kernel, and the error appears at the next call that waits
  for it, which may be in another function. `compute-sanitizer ./program`, built with `-lineinfo`,
  names the kernel. The third breaks no rule, so the sanitizer is silent. A test with a known answer
  shows it. So does `cuda-gdb` on a build with `-g`: `print &peak` gives different addresses in the
  helper and its caller.
provided: [trace.h, trace-main.c]
example:
  input: "2 -5 1 6\n10 20 90 40 30 0\n"
  expect: "trace: 23 103 128 137 50 18\npeak: 137 at 3\nraw: 10 20 90 40 30 0\n"
cases:
  - {name: one reading, input: "3 7 2 1\n255\n"}
  - {name: no smoothing, input: "-4 -10 0 5\n9 0 200 0 3\n"}
  - {name: a peak at the very end, input: "1 0 0 4\n10 30 20 31\n"}
  - name: long traces
    repeat: 3
    generate: [gain: -9..9, offset: -500..500, passes: [2, 5, 3], n: [33, 1025, 5000], {count: n, ints: 0..255}]
checks:
  - output: exact
  - computed_on_device: true
  - frees_host_memory: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-function-on-device
wrong_fixes:
  - name: still calls the host's function in the kernel
    from: solution
    replace:
      "const int *table": "Calibration calibrate"
      "table[values[i]]": "calibrate(values[i])"
      "count, d_table);": "count, calibrate);"
    fails_with: host-function-on-device
  - name: still has no spare buffer
    from: solution
    replace: {"CHECK(cudaMalloc(&trace->d_spare, bytes));": ""}
    fails_with: uninitialised-pointer
  - name: still passes the peak by value
    from: solution
    replace: {"Trace *trace, Peak *peak)": "Trace *trace, Peak peak)", "(peak, d_peak": "(&peak, d_peak", "(trace, &peak)": "(trace, peak)"}
    fails_with: wrong-output
  - name: builds in the example's calibration
    from: solution
    replace: {"table[values[i]]": "2 * values[i] - 5 + values[i] * values[i] / 100"}
    fails_with: wrong-output
  - name: calibrates the caller's array in place
    replace:
      "CHECK(cudaMemcpy(trace->d_values, raw, bytes, cudaMemcpyHostToDevice));": |-
        for (int i = 0; i < count; i++)
            ((int *)raw)[i] = calibrate(raw[i]);
        CHECK(cudaMemcpy(trace->d_values, raw, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMalloc(&trace->d_spare, bytes));
      "convert<<<trace->blocks, THREADS>>>(trace->d_values, count, calibrate);": ""
      "Peak peak)": "Peak &peak)"
    fails_with: wrong-output
  - name: keeps the trace itself
    from: solution
    replace: {"free(trace);": ""}
    fails_with: host-leak
alternatives:
  - name: calibrates on the host, and passes a reference
    replace:
      "CHECK(cudaMemcpy(trace->d_values, raw, bytes, cudaMemcpyHostToDevice));": |-
        static int ready[TRACE_MAX_COUNT];
        for (int i = 0; i < count; i++)
            ready[i] = calibrate(raw[i]);
        CHECK(cudaMemcpy(trace->d_values, ready, bytes, cudaMemcpyHostToDevice));
        CHECK(cudaMalloc(&trace->d_spare, bytes));
      "convert<<<trace->blocks, THREADS>>>(trace->d_values, count, calibrate);": ""
      "Peak peak)": "Peak &peak)"
equivalent:
  - code: i = 1
    becomes: i = 0
    reason: Comparing the first with itself changes nothing.
  - code: peak = {0, 0}
    reason: The copy from the device replaces both.
