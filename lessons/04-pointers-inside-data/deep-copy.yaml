# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Points on a curve
text: |
  A plotter needs a polynomial's value at many points. The program reads the degree, from 0 to 7,
  and the coefficients from the highest power down: `2  1 0 -4` is x squared minus 4. Then it reads
  a count, from 1 to 256, and that many values of x. One thread works out each point, and the host
  prints them. The curve comes out flat: every value is 0.

  A struct's bytes are those of its members, and a member that is a pointer is only an address.
  `sizeof(Polynomial)` is 16, whether the polynomial has one term or a million.

  Copying just those bytes makes a *shallow* copy, which shares whatever the original points to. A
  *deep* copy also copies what is pointed to, and makes the new struct point there. Between two
  structs on the host, a shallow copy is often good enough.

  **Your task:** let the kernel evaluate the polynomial. Free any device memory that you allocate.
  Managed and mapped memory are ruled out.
hints:
  - After the copy, what does the `coefficients` member of the device's struct point to?
  - The coefficients need device memory of their own, and the device's struct must hold that
    address. The host cannot assign to `d_curve->coefficients`, so prepare the struct before it goes.
  - Make `Polynomial staged = curve;`, allocate `degree + 1` ints for `staged.coefficients` with
    `cudaMalloc`, and copy the coefficients there. Then copy `staged` to `d_curve`. Free both.
explanation: |
  The device's struct had the right degree, and the address of an array on the host's stack. The
  kernel stopped at the first coefficient.

  A deep copy works from the inside out: copy the array, put its device address in a host copy of
  the struct, and send that. The staged struct also remembers the address for `cudaFree`, as freeing
  a struct does not free what it points to. A struct this small can be passed to the kernel by value
  instead, but that is a shallow copy too, so its pointer must still lead to the device.

  **On your own:** the copy of the results returns "an illegal memory access was encountered", and
  `compute-sanitizer ./program`, built with `-lineinfo`, names the line. To see which of its pointers
  is at fault, build with `-g -G`, stop in the kernel with `cuda-gdb`, and `print *curve`: the address
  in it is the same as the host's.
example:
  input: "2  1 0 -4\n4  -1 0 2 5\n"
  expect: "p(-1) = -3\np(0) = -4\np(2) = 0\np(5) = 21\n"
cases:
  - {name: a constant, input: "0  7\n1  3\n"}
  - name: random curves
    repeat: 3
    generate: [degree: [1, 3..6, 7], {count: degree+1, ints: -9..9}, n: [33, 2..200, 256], {count: n, ints: -9..9}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-pointer-on-device
wrong_fixes:
  - name: allocates through the device's struct
    replace:
      "    int *d_xs, *d_ys;": "cudaMalloc(&d_curve->coefficients, sizeof coefficients); int *d_xs, *d_ys;"
  - name: passes the same struct by value
    replace: {"const Polynomial *curve": "Polynomial curve", "curve->": "curve.", ">>>(d_curve,": ">>>(curve,"}
    fails_with: host-pointer-on-device
  - name: one coefficient too few
    from: solution
    replace: {"(curve.degree + 1)": "curve.degree"}
  - name: frees only the struct
    from: solution
    replace: {"cudaFree(staged.coefficients);": ""}
    fails_with: leak
alternatives:
  - name: passes the staged struct by value
    from: solution
    replace: {"const Polynomial *curve": "Polynomial curve", "curve->": "curve.", ">>>(d_curve,": ">>>(staged,"}
  - name: patches the member on the device
    replace:
      "    int *d_xs, *d_ys;": |-
        int *d_terms, *d_xs, *d_ys;
        cudaMalloc(&d_terms, sizeof coefficients);
        cudaMemcpy(d_terms, coefficients, sizeof coefficients, cudaMemcpyHostToDevice);
        cudaMemcpy(&d_curve->coefficients, &d_terms, sizeof d_terms, cudaMemcpyHostToDevice);
      "cudaFree(d_curve);": "cudaFree(d_curve); cudaFree(d_terms);"
  - name: keeps the array inside the struct
    replace:
      "int *coefficients;": "int coefficients[MAX_TERMS];"
      "{0, coefficients}": "{}"
equivalent:
  - code: "{0, coefficients}"
    becomes: "{1, coefficients}"
    reason: The degree is then read.
