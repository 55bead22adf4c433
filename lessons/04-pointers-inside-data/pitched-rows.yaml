# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The harbour's shipping lanes
text: |
  A survey gives the harbour's depth on a grid, and each column is a shipping lane. The program
  reads the numbers of rows (1 to 40) and columns (1 to 300), and then the rows. One thread finds the
  least depth in each lane. With a single row it is right. With more, it may report depths, such as
  0, that are nowhere in the survey. Last, the program fetches all of lane 1 from the device and
  prints it, and that line is right.

  A GPU reads a row fastest when it starts at a round address. `cudaMallocPitch` therefore pads each
  row, and tells you the *pitch*: the distance **in bytes** from one row's start to the next. The
  pitch depends on the width and on the GPU.

  ```
  |<------------ pitch ------------>|
  | row 0: width bytes |  padding   |
  | row 1: width bytes |  padding   |
  ```

  `cudaMemcpy2D(to, to_pitch, from, from_pitch, width, rows, kind)` copies between two such layouts.
  The host's array has no padding, so its pitch is just its width. `cudaFree` frees pitched memory.

  **Your task:** let the kernel find each lane's least depth. Keep the last line right, and keep
  the grid in memory from `cudaMallocPitch`. Managed and mapped memory are ruled out.
hints:
  - Where did the copy put the start of row 1, and where does the kernel look for it?
  - The kernel steps from row to row as if there were no padding, so it needs to be told the pitch.
    Remember that adding 1 to an `int *` moves it by 4 bytes.
  - Pass `pitch` to the kernel, and find a row with
    `(const int *)((const char *)depths + row * pitch)`.
explanation: |
  The copy put the rows `pitch` bytes apart, but the kernel looked for them `columns` ints apart. In
  the example, what it took for the later rows was the padding after row 0, which nothing had written.

  The cast to `char *` makes the addition count in bytes. Without it, `depths + row * pitch` goes
  four times too far. Never write the pitch as a number, since another width or GPU changes it.

  **On your own:** no call fails, and `compute-sanitizer`'s default tool, memcheck, is silent, as
  the padding belongs to the allocation. `compute-sanitizer --tool initcheck ./program` looks for
  reads of device memory that nothing wrote. Test with an odd width: a round one may need no padding,
  and so hide the bug.
example:
  input: "3 4\n9 12 15 8\n7 14 11 9\n8 13 16 5\n"
  expect: "lane 1: 7\nlane 2: 12\nlane 3: 11\nlane 4: 5\nalong lane 1: 9 7 8\n"
cases:
  - {name: one row, input: "1 3\n6 4 9\n"}
  - {name: one lane, input: "4 1\n12\n9\n3\n10\n"}
  - {name: depths in millimetres, input: "3 2\n70000 250000\n1200000 66000\n90000 131072\n"}
  - name: big surveys
    repeat: 3
    generate: [rows: [40, 5..9, 7], columns: [33, 129..200, 300], {rows: rows, count: columns, ints: 1..999}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [cudaMallocPitch]
    message: Keep the grid in memory from cudaMallocPitch.
  - forbid: [managed-memory, mapped-memory]
starts_with: uninitialised-value
wrong_fixes:
  - name: copies half of each depth in lane 1
    from: solution
    replace: {"pitch, sizeof(int), rows": "pitch, sizeof(short), rows"}
  - name: takes the pitch as a number of ints
    replace: {"rows, columns, d_least": "rows, pitch, d_least"}
    fails_with: out-of-bounds
  - name: assumes a pitch of 512 bytes
    replace: {"depths + row * columns": "depths + row * 128"}
  - name: copies the rows with no padding
    replace: {"cudaMemcpy2D(d_depths, pitch,": "cudaMemcpy2D(d_depths, width,"}
  - name: copies the grid in one piece
    replace: {"cudaMemcpy2D(d_depths, pitch, depths, width, width, rows,": "cudaMemcpy(d_depths, depths, width * rows,"}
  - name: rounds the width up to 512 bytes
    replace: {"depths + row * columns": "depths + row * ((columns + 127) / 128 * 128)"}
    fails_with: uninitialised-value
alternatives:
  - name: turns the pitch into a number of ints
    replace: {"rows, columns, d_least": "rows, pitch / sizeof(int), d_least"}
equivalent:
  - code: row = 1
    becomes: row = 0
    reason: Comparing the first with itself changes nothing.
