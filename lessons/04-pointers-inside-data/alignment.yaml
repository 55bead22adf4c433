# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A batch of parcels
text: |
  Postage is 50, plus the parcel's zone number for every 100 grams or part of them. The program reads
  a count, from 1 to 500, then that many zones (1 to 9), and then that many weights. One thread
  prices each parcel, and the host prints the prices.

  To save a copy, the zones, of one byte each, and the weights travel together in one buffer, and
  the kernel is told where each part starts. A batch of 4 or 8 parcels is priced correctly. In a
  batch of 5, every price is 0.

  A GPU can load a value only from an address that is a multiple of its size: 4 for an `int`, and 8
  for a `double` or a pointer. This is called *alignment*. Most CPUs forgive a misaligned load, but
  a kernel stops. `cudaMalloc` returns a multiple of 256, and the compiler pads a struct to keep its
  members aligned. If you lay out a buffer yourself, the job is yours.

  **Your task:** let the kernel price a batch of any size up to 500. Free all host and device
  memory that you allocate. Managed and mapped memory are ruled out.
hints:
  - With 5 parcels, how many bytes into the buffer does the first weight start?
  - The weights must start at a multiple of `sizeof(int)`, whatever the count. Leave a gap after the
    zones, or change the order of the two parts.
  - Round `grams_at` up to a multiple of 4, as in `(count + 3) / 4 * 4`. The buffer's size and the
    copies already follow from it.
explanation: |
  The weights began straight after the zones, `count` bytes into the buffer. Unless that was a
  multiple of 4, every weight's address was misaligned, and the kernel stopped at the load. A cast
  to `int *` changes a pointer's type but not its address. The host had no trouble, since `memcpy`
  works at any address.

  Rounding the offset up wastes at most three bytes. Putting the parts with the largest elements
  first wastes none.

  **On your own:** the copy of the prices returns "misaligned address". Built with `-lineinfo`,
  `compute-sanitizer ./program` reports an invalid read of size 4, with its line, and says that the
  address is misaligned. In hexadecimal, an `int`'s address must end in 0, 4, 8 or c.
example:
  input: "5\n1 3 2 9 4\n100 250 1000 40 401\n"
  expect: "parcel 1: 51\nparcel 2: 59\nparcel 3: 70\nparcel 4: 59\nparcel 5: 70\n"
cases:
  - {name: one parcel, input: "1\n7\n1234\n"}
  - name: bigger batches
    repeat: 4
    generate: [n: [6, 31, 257, 500], {count: n, ints: 1..9}, {count: n, ints: 1..90000}]
checks:
  - output: exact
  - computed_on_device: true
  - frees_host_memory: true
  - forbid: [managed-memory, mapped-memory]
starts_with: misaligned-access
wrong_fixes:
  - name: always pads by three bytes
    replace: {"grams_at = count;": "grams_at = count + 3;"}
    fails_with: misaligned-access
  - name: rounds down
    replace: {"grams_at = count;": "grams_at = count / 4 * 4;"}
    fails_with: wrong-output
  - name: keeps the host's buffer
    from: solution
    replace: {"free(batch);": ""}
    fails_with: host-leak
alternatives:
  - name: puts the weights first
    replace:
      "zones_at = 0;": "zones_at = count * sizeof(int);"
      "grams_at = count;": "grams_at = 0;"
      "bytes = grams_at + count * sizeof(int);": "bytes = zones_at + count;"
  - name: reads each weight as bytes
    replace:
      "const int *grams = (const int *)(batch + grams_at);": |-
        int weight;
        memcpy(&weight, batch + grams_at + threadIdx.x * sizeof(int), sizeof(int));
      "grams[threadIdx.x]": "weight"
equivalent:
  - code: zones = batch + zones_at
    becomes: zones = batch - zones_at
    reason: The zones are at offset 0.
  - code: memcpy(batch + zones_at
    becomes: memcpy(batch - zones_at
    reason: The zones are at offset 0.
  - code: sizeof(int) - 1) / sizeof(int)
    becomes:
      - sizeof(int) + 1) / sizeof(int)
      - sizeof(int) - 0) / sizeof(int)
      - sizeof(int) - 1) * sizeof(int)
      - sizeof(int) - 1) / sizeof(short)
    reason: More padding leaves the weights aligned.
