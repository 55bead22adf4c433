# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The photo booth
text: |
  A photo booth offers three filters. The program reads the choice (0, 1 or 2), the number of pixels
  (up to 1024), and their shades of grey, from 0 to 255. One thread filters each pixel. The kernel
  crashes, and the picture comes out unchanged.

  `Filter` is a *function pointer*: it holds the address of a function's machine code, and
  `filter(grey)` calls whatever is there. Kernels can make such calls too.

  A function marked `__host__ __device__` is compiled twice, once for the CPU and once for the GPU.
  So it has two addresses, and neither processor can run the other's code. Which address its name
  gives depends on where the name is used. In device code, or in the initial value of a `__device__`
  variable, it is the GPU's. Anywhere else it is the CPU's.

  **Your task:** apply the chosen filter on the GPU. All three filters must work.
hints:
  - Each filter exists twice. Which versions does the table hold?
  - '`filters` is a host variable, so it holds addresses of CPU code. Copying them to the device
    would not change where they point.'
  - Mark `filters` as `__device__`. The host then cannot index it, so pass `choice` to the kernel
    and call `filters[choice]` there.
explanation: |
  The kernel was handed the address of CPU code, and tried to jump to it. Both kinds of function
  pointer have the same type, so the compiler could not object. A `__device__` table is filled with
  the addresses of the GPU's versions, and an index means the same on both sides.

  The host can also fetch such a pointer with `cudaMemcpyFromSymbol` and pass it to a kernel, as
  long as it never calls it. For a few fixed choices, a `switch` in the kernel is simpler and
  usually faster, since the compiler can inline the calls.

  **On your own:** `cudaDeviceSynchronize` returns an error, such as "invalid program counter" or
  an illegal memory access. If a kernel dies at a call through a pointer, find the line that took
  the function's address, and ask which side it runs on. In a build with `-g -G`, cuda-gdb can stop
  before the call and print the pointer.
example:
  input: "0 5\n0 40 128 200 255\n"
  expect: "255 215 127 55 0\n"
cases:
  - {name: one pixel, input: "1 1\n200\n"}
  - {name: the edges of the poster's bands, input: "2 8\n0 63 64 127 128 191 192 255\n"}
  - name: every filter
    repeat: 3
    generate: [choice: [2, 0, 1], n: [33, 100..900, 1024], {count: n, ints: 0..255}]
checks:
  - output: exact
  - computed_on_device: true
starts_with: host-function-on-device
wrong_fixes:
  - name: always the first filter
    replace: {"= filter(": "= negative("}
  - name: move the table, but read it on the host
    replace: {"Filter filters[]": "__device__ Filter filters[]"}
  - name: copy the host's table to the device
    from: solution
    replace:
      "__device__ Filter filters[] =": "__device__ Filter filters[3];\nFilter host_filters[] ="
      "int *d_pixels;": "int *d_pixels; cudaMemcpyToSymbol(filters, host_filters, sizeof(host_filters));"
alternatives:
  - name: fetch the device's pointers
    replace:
      "Filter filters[]": "__device__ Filter filters[]"
      "apply<<<1, n>>>(filters[choice],": "Filter fetched[3]; cudaMemcpyFromSymbol(fetched, filters, sizeof(fetched)); apply<<<1, n>>>(fetched[choice],"
  - name: choose in the kernel
    from: solution
    replace:
      "filters[choice](pixels[threadIdx.x])": "choice == 0 ? negative(pixels[threadIdx.x]) : choice == 1 ? darken(pixels[threadIdx.x]) : poster(pixels[threadIdx.x])"
