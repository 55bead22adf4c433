# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The lift's journey
text: |
  A lift records which floor it is on once a second, so its log is mostly repeats. The program reads
  a count, from 1 to 2000, and that many floors. A kernel of one thread drops each floor that is the
  same as the one before, and shortens the journey's `count` to match. The host prints the new count
  and the floors that are left.

  The deep copy to the device is right, the kernel runs, and every CUDA call succeeds. Then the
  program crashes with a segmentation fault.

  After a deep copy there are two structs which describe the same thing, each for its own side. They
  are meant to agree in their plain members, such as a count, and to differ in their pointers. That
  is as true on the way back as on the way out.

  **Your task:** print the journey as the kernel shortened it, and free all host and device
  memory. Managed and mapped memory are ruled out.
hints:
  - Print `journey.floors` with `%p` before the launch, and again just before the floors are printed.
  - Copying the whole struct back replaces every member. The host wants the device's count, but not
    the device's pointer.
  - Copy `d_journey` back into `staged` instead, and then set `journey.count = staged.count`.
explanation: |
  The floors came back safely. The next copy then overwrote all of `journey` with the device's
  struct, so `journey.floors` became a device address, and the printing loop followed it. The only
  pointer to the host's array was lost as well, so it could never have been freed.

  Bring such a struct back into a spare one and take the members that you want, or copy just one
  member: `&d_journey->count` only calculates an address, so the host may pass it to `cudaMemcpy`.

  **On your own:** no CUDA call fails, and `compute-sanitizer` finds no bad access, as the crash is
  in host code. Build with `-g` and run it in `cuda-gdb` or `gdb`, which stops at the line. There,
  `print journey.floors` and `print staged.floors` show the same address.
example:
  input: "8\n0 0 1 2 2 2 1 1\n"
  expect: "4 left: 0 1 2 1\n"
cases:
  - {name: one second, input: "1\n-2\n"}
  - {name: no waits, input: "5\n3 4 5 4 3\n"}
  - name: long logs
    repeat: 3
    generate: [n: [33, 100..900, 2000], {count: n, ints: -1..3}]
checks:
  - output: exact
  - computed_on_device: true
  - frees_host_memory: true
  - forbid: [managed-memory, mapped-memory]
starts_with: device-pointer-on-host
wrong_fixes:
  - name: does not copy the struct back
    replace: {"cudaMemcpy(&journey, d_journey, sizeof(Journey), cudaMemcpyDeviceToHost);": ""}
  - name: copies the floors again afterwards
    replace:
      '    printf("%d left:"': 'cudaMemcpy(journey.floors, staged.floors, bytes, cudaMemcpyDeviceToHost); printf("%d left:"'
  - name: assigns the whole spare struct
    from: solution
    replace: {"journey.count = staged.count;": "journey = staged;"}
    fails_with: device-pointer-on-host
  - name: allocates the floors again afterwards
    replace:
      '    printf("%d left:"': 'journey.floors = (int *)malloc(bytes); cudaMemcpy(journey.floors, staged.floors, bytes, cudaMemcpyDeviceToHost); printf("%d left:"'
    fails_with: host-leak
alternatives:
  - name: copies only the count
    replace: {"&journey, d_journey, sizeof(Journey)": "&journey.count, &d_journey->count, sizeof(int)"}
  - name: saves and restores the pointer
    replace:
      "cudaMemcpy(&journey, d_journey, sizeof(Journey), cudaMemcpyDeviceToHost);": |-
        int *floors = journey.floors;
        cudaMemcpy(&journey, d_journey, sizeof(Journey), cudaMemcpyDeviceToHost);
        journey.floors = floors;
equivalent:
  - code: i = 1
    becomes: i = 0
    reason: Comparing the first with itself changes nothing.
  - code: "{0, NULL}"
    becomes: "{1, NULL}"
    reason: The count is then read.
