# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The stray sheep
text: |
  Each of up to 1024 sheep wears a collar that reports where it is. The program reads the low and
  the high corner of a rectangular fence, the number of sheep, and each one's `x` and `y`. It prints
  how many steps, across plus along, would bring each back inside. On most machines it says 0 for
  all of them, however far they have strayed.

  CUDA is C++, which has *references*. A parameter declared with `&` is another name for the
  caller's variable, and nothing is copied. These two compile to the same machine code:

  ```cuda
  void grow(int *size) { *size += 1; }  // called as grow(&size)
  void grow(int &size) { size += 1; }   // called as grow(size)
  ```

  So a reference is a pointer that the call does not show.

  **Your task:** let the kernel measure how far each sheep has strayed. Managed and mapped memory
  are ruled out.
hints:
  - The launch seems to pass two pointers and a struct. What does the kernel's first line say?
  - The kernel receives the address of `fence`, which is a local variable of `main`.
  - Drop the `&` from the kernel's parameter, so that the launch copies the struct itself.
explanation: |
  The reference gave the kernel an address on the host's stack, and it crashed on reading the fence.
  A parameter that is passed by value is copied to the device as part of the launch, which is just
  right for a small struct.

  `const Thing &` is a good habit in host C++, and is fine between device functions. On a kernel, it
  works only if the variable referred to is in memory that the device can reach.

  **On your own:** `cudaDeviceSynchronize` returns "an illegal memory access was encountered", and
  `compute-sanitizer ./program` shows an invalid read on a line with no pointer in sight. Look for
  `&` among the kernel's parameters. Some machines let a kernel read host memory, which hides this.
example:
  input: "0 0 10 6\n3\n4 4\n13 2\n-2 9\n"
  expect: "sheep 1: 0\nsheep 2: 3\nsheep 3: 5\n"
cases:
  - {name: one sheep, input: "-5 2 3 8\n1\n9 -1\n"}
  - name: big flocks
    repeat: 3
    generate: [{count: 2, ints: -40..-1}, {count: 2, ints: 1..40}, n: [33, 100..900, 1024], {rows: n, count: 2, ints: -99..99}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-pointer-on-device
wrong_fixes:
  - name: a pointer in place of the reference
    replace: {"const Fence &fence, int *steps)\n{": "const Fence *p, int *steps)\n{\n    Fence fence = *p;", "(d_flock, fence,": "(d_flock, &fence,"}
  - name: make the fence static
    replace: {"    Fence fence;": "    static Fence fence;"}
alternatives:
  - name: refer to a copy on the device
    replace:
      "measure<<<1, n>>>(d_flock, fence,": "Fence *d_fence; cudaMalloc(&d_fence, sizeof(Fence)); cudaMemcpy(d_fence, &fence, sizeof(Fence), cudaMemcpyHostToDevice); measure<<<1, n>>>(d_flock, *d_fence,"
      "cudaFree(d_steps);": "cudaFree(d_steps); cudaFree(d_fence);"
equivalent:
  - code: place < low
    becomes: place <= low
    reason: A sheep on the fence has strayed by 0 either way.
