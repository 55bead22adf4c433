# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Voice over music
text: |
  The program reads the number of samples (up to 5,000), a voice track and a music track. It prints
  their mix: twice the voice, plus the music. One stream uploads the tracks and another mixes them,
  so that the music can travel while the voice is being mixed. Although events link the streams, a
  track may be missing from the mix, or noise may take its place.

  An event is not attached to a buffer, and its name promises nothing. It stands for all the work
  that was in one stream at the moment when the host called `cudaEventRecord`. A stream waits for
  that work with `cudaStreamWaitEvent`, and the host does so with `cudaEventSynchronize`. Waiting
  for an event that covers nothing is not an error: the wait is simply over at once.

  **Your task:** have the GPU produce the right mix every time. Keep the streams, linked by
  `cudaStreamWaitEvent`, and free any memory that you allocate. `cudaDeviceSynchronize`,
  `cudaStreamSynchronize` and `cudaMemcpy` are ruled out.
hints:
  - Write out each stream's queue on paper, with the events in it. What lies ahead of each event?
  - When `arrived[0]` is recorded, `loading` is empty. `arrived[1]` covers only the first upload.
  - Move `cudaEventRecord(arrived[t], loading)` below the upload, but keep it above the
    `cudaStreamWaitEvent`.
explanation: |
  Each event was recorded just before the upload that it was meant to cover, so each kernel was free
  to run while its track was still on the way. The order is always the same: queue the work, record
  the event in that work's stream, and then wait for it.

  The last step matters too. A wait refers to the event's latest recording at the time of the call,
  and pays no attention to one that comes afterwards.

  **On your own:** every call succeeds, and `compute-sanitizer --tool racecheck` sees only shared
  memory. Add a `cudaDeviceSynchronize` after each queued step, and take them out one at a time:
  when the answers go wrong, you have found the missing dependency. On a timeline from Nsight
  Systems, look for a kernel that starts before its input's copy has ended.
example:
  input: "4\n10 -5 0 3\n1 2 -7 4\n"
  expect: "21\n-8\n-7\n10\n"
cases:
  - {name: one sample, input: "1\n-9\n40\n"}
  - name: long tracks
    repeat: 3
    generate: [n: [256, 257, 5000], {rows: 2, count: n, ints: -9000..9000}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [streams, event-waits]
  - forbid: [cudaDeviceSynchronize, cudaStreamSynchronize, cudaMemcpy]
    message: Order the work with events.
starts_with: stream-race
wrong_fixes:
  - name: record in the stream that waits
    from: solution
    replace: {"Record(arrived[t], loading)": "Record(arrived[t], mixing)"}
    fails_with: stream-race
  - name: record after the wait
    replace:
      "cudaEventRecord(arrived[t], loading);": ""
      "gains[t], d_mix);": "gains[t], d_mix);\ncudaEventRecord(arrived[t], loading);"
    fails_with: stream-race
  - name: make the host wait for the same event
    replace: {"cudaStreamWaitEvent(": "cudaEventSynchronize(arrived[t]);\ncudaStreamWaitEvent("}
    fails_with: stream-race
  - name: do everything in one stream
    replace: {"HostToDevice, loading": "HostToDevice, mixing"}
    fails_with: required
alternatives:
  - name: one event for both tracks
    from: solution
    replace:
      "Record(arrived[t],": "Record(arrived[0],"
      "(mixing, arrived[t])": "(mixing, arrived[0])"
equivalent:
  - code: i < 2 * n
    becomes: i < 3 * n
    reason: The input has ended, so the further turns read nothing.
