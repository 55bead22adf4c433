# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Market day
text: |
  The program reads the number of stalls (up to 5,000), a crate's price and its cost, and then how
  many crates each stall sold and bought. It works out income in one stream and costs in another,
  so that the two can overlap, and prints each stall's profit. The profits may come out wrong, and
  may differ from run to run.

  Work in one stream is in order. Between two streams of your own there is no order, whichever call
  the host made first. To add some, use an **event**, which marks a place in a stream:

  ```cuda
  cudaEvent_t event;
  cudaEventCreate(&event);              // and later cudaEventDestroy(event)
  cudaEventRecord(event, first);        // mark the end of what is in `first` so far
  cudaStreamWaitEvent(second, event);   // work added to `second` from now on waits for that mark
  ```

  Neither of the last two calls holds up the host: the waiting happens on the GPU.

  **Your task:** have the GPU compute the right profits every time. Keep the streams, and order
  their work with `cudaStreamWaitEvent`. Free any memory that you allocate.
hints:
  - For each kernel, list the arrays that it reads. Which stream writes each of them?
  - '`subtract` runs in `selling` and reads `d_costs`, which `buying` may still be working on.'
  - Create an event, and record it in `buying` after that stream's `multiply`. Then call
    `cudaStreamWaitEvent(selling, event)` before you launch `subtract`.
explanation: |
  `subtract` was sure to follow the work in its own stream, but nothing tied it to `buying`. It
  could read `d_costs` before the multiplication, or even before the upload. The event adds the one
  dependency that the data needs, and all the work before it can still overlap.

  `cudaStreamSynchronize(buying)` would also give the right answer, but would stop the host from
  queuing more work in the meantime.

  **On your own:** `compute-sanitizer --tool racecheck` sees only shared memory, and so misses this.
  Put all the work in one stream for a moment: if the answers turn right, a dependency is missing.
  `nsys profile ./program` writes a report, which Nsight Systems (`nsys-ui`) shows as a timeline of
  each stream's work.
example:
  input: "3 5 3\n10 12\n4 9\n20 20\n"
  expect: "stall 1: 14\nstall 2: -7\nstall 3: 40\n"
cases:
  - {name: one stall, input: "1 9 4\n6 7\n"}
  - name: big markets
    repeat: 3
    generate: [n: [256, 257, 5000], price: 10..20, cost: 2..9, {rows: n, count: 2, ints: 0..200}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [streams, event-waits]
    message: Make one stream wait for an event in the other.
starts_with: stream-race
wrong_fixes:
  - name: wait for the wrong stream
    from: solution
    replace: {"Record(costed, buying)": "Record(costed, selling)"}
    fails_with: stream-race
  - name: never record the event
    from: solution
    replace: {"cudaEventRecord(costed, buying);": ""}
    fails_with: stream-race
  - name: move the last kernel to the other stream
    replace: {"subtract<<<blocks, 256, 0, selling": "subtract<<<blocks, 256, 0, buying"}
    fails_with: stream-race
  - name: the host waits, and the event is for show
    from: solution
    replace: {"cudaEventRecord(costed, buying);": "cudaStreamSynchronize(buying);"}
    fails_with: required
alternatives:
  - name: finish in the other stream
    from: solution
    replace:
      "Record(costed, buying)": "Record(costed, selling)"
      "WaitEvent(selling, costed)": "WaitEvent(buying, costed, 0)"
      "subtract<<<blocks, 256, 0, selling": "subtract<<<blocks, 256, 0, buying"
      "DeviceToHost, selling": "DeviceToHost, buying"
      "Synchronize(selling)": "Synchronize(buying)"
  - name: an event in the default stream, which follows both
    from: solution
    replace: {"Record(costed, buying)": "Record(costed, 0)"}
