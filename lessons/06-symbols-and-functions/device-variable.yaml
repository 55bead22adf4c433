# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The theatre cloakroom
text: |
  A cloakroom has up to 1024 pegs, and the coat on each has a different ticket. The program reads
  the numbers of pegs and of guests, the ticket on each peg, and then each guest's ticket. One
  thread looks at each peg. Every guest is told "no coat".

  A global variable marked `__device__` lives in device memory for the whole run. It needs no
  `cudaMalloc` and no `cudaFree`, and every kernel can use it by name. CUDA calls it a *symbol*.
  Host code can mention the name too, but there it means only a stand-in in host memory, by which
  the runtime looks up the real variable. These calls do the looking up:

  ```cuda
  cudaMemcpyToSymbol(symbol, &host_variable, bytes);
  cudaMemcpyFromSymbol(&host_variable, symbol, bytes);
  ```

  **Your task:** tell each guest the peg that the GPU found. Managed and mapped memory are ruled
  out.
hints:
  - The kernel finds the peg. How does that number reach the host? Read the message about the line
    that sets `peg`.
  - In `main`, `found_peg` is the stand-in. No kernel writes to that, however long you wait.
  - Fill `peg` with `cudaMemcpyFromSymbol`, after the search. Give it `&peg`, and then the bare name
    `found_peg`, with no `&`.
explanation: |
  One name stood for two places. The kernels wrote the variable on the device, and `main` read the
  stand-in on the host, which stayed 0. `cudaMemcpyFromSymbol` finds the real variable, waits for
  the kernels as `cudaMemcpy` does, and copies its bytes.

  The symbol goes in without `&`, because the call takes its address itself. An ordinary
  `cudaMemcpy` from `&found_peg` does not work: that is the address of the stand-in.

  **On your own:** nvcc warns that a `__device__` variable "cannot be directly read in a host
  function". Take that as an error, for it is the only sign you get. No call fails, and the read is
  of valid host memory, so compute-sanitizer has nothing to report.
example:
  input: "5 3\n41 17 88 23 60\n88 5 41\n"
  expect: "ticket 88: peg 3\nticket 5: no coat\nticket 41: peg 1\n"
cases:
  - {name: one peg, input: "1 2\n7\n8 7\n"}
  - name: busy nights
    repeat: 3
    generate: [pegs: [33, 300..900, 1024], guests: 15..20, {count: pegs, ints: 1..pegs+9, distinct: true}, {count: guests, ints: 1..pegs+9}]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: symbol-misuse
wrong_fixes:
  - name: wait for the kernel
    replace: {"int peg = found_peg;": "cudaDeviceSynchronize(); int peg = found_peg;"}
  - name: an ordinary copy
    replace: {"int peg = found_peg;": "int peg = 0; cudaMemcpy(&peg, &found_peg, sizeof(int), cudaMemcpyDeviceToHost);"}
  - name: copy one byte
    replace: {"int peg = found_peg;": "int peg = 0; cudaMemcpyFromSymbol(&peg, found_peg, 1);"}
alternatives:
  - name: look up the address, and copy from it
    replace: {"int peg = found_peg;": "int peg, *d_peg; cudaGetSymbolAddress((void **)&d_peg, found_peg); cudaMemcpy(&peg, d_peg, sizeof(int), cudaMemcpyDeviceToHost);"}
equivalent:
  - code: found_peg, sizeof(int)
    becomes: found_peg, sizeof(short)
    reason: The peg is at most 1024, and fits its two low bytes.
