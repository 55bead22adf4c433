# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Years of interest
text: |
  The program reads a balance in cents, a rate of interest and a number of years. It copies a struct
  to the device, where a kernel adds each year's interest, and should print the new balance and the
  interest earned.

  A launch only starts a kernel. `cudaDeviceSynchronize` waits until it has finished, and returns
  `cudaSuccess` if all went well. Here every call succeeds, and the program then crashes.

  To the compiler, a pointer to device memory has the same type as a pointer to host memory. It is
  up to you to remember which side can follow which.

  **Your task:** print what the kernel worked out. Managed and mapped memory are ruled out.
hints:
  - '`d_account->balance` reads memory. Whose memory is it, and who is doing the reading?'
  - The host can hold a device pointer and pass it on, but cannot follow it. The host's own
    `account` still has the old values.
  - After the kernel, copy the struct from `d_account` back into `account`, and print from that.
explanation: |
  `d_account` holds an address in the GPU's memory. Nothing of the host's is at that address, so
  `d_account->balance` was a segmentation fault. `*p`, `p[i]` and `p->field` all follow a pointer,
  and the host may do none of them with one from `cudaMalloc`.

  **On your own:** error checks and compute-sanitizer watch only CUDA calls and kernels, so they see
  nothing here. A segmentation fault always comes from host code. Build with `nvcc -g`, and `run`
  the program in `gdb` or `cuda-gdb`, which stops at the line.
example: {input: "10000 5 2\n", expect: "balance 11025\nearned 1025\n"}
cases:
  - {name: no years, input: "700 3 0\n"}
  - name: random account
    repeat: 3
    generate: [balance: 1000..900000, percent: 1..9, years: 1..25]
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: device-pointer-on-host
wrong_fixes:
  - name: prints the host's struct without copying
    replace: {"d_account->": "account."}
  - name: copies by assignment
    replace: {"d_account->": "account.", "return 1;": "return 1; account = *d_account;"}
    fails_with: device-pointer-on-host
alternatives:
  - name: copies each member
    replace:
      'printf("balance %d\n", d_account->balance);': |
        cudaMemcpy(&account.balance, &d_account->balance, sizeof(int), cudaMemcpyDeviceToHost);
        printf("balance %d\n", account.balance);
      'printf("earned %d\n", d_account->earned);': |
        cudaMemcpy(&account.earned, &d_account->earned, sizeof(int), cudaMemcpyDeviceToHost);
        printf("earned %d\n", account.earned);
equivalent:
  - code: "{0, 0, 0}"
    becomes: ["{1, 0, 0}", "{0, 1, 0}"]
    reason: Those two are then read.
