# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: An author's habits
text: |
  Writers can be told apart by the words that they favour. This program reads a text of 1 to 10000
  bytes, in which a word is a run of up to 20 lower-case letters. It prints how many words there are
  of each length, and then how many begin with each letter, leaving out the counts that are 0.

  There is a thread for each byte, and those at the start of a word do the counting. The two tables
  do not depend on each other, so each has its own kernel, in a stream of its own.

  No call reports an error. On a GPU, a short text may even come out right. But counts can be too
  low, absurd or missing, and can change from one run to the next.

  There are **four** mistakes. Running such a program again proves little, so reason about it. For
  each buffer, list who writes it and who reads it: threads, blocks, streams and the host. Then find
  what gives it its first value, and what puts each of those uses in order.

  **Your task:** make both tables right on every run. The GPU must do the counting, and the program
  must still use streams of its own. Free all device and pinned memory. Managed memory is ruled out.
hints:
  - Go through `d_text`, `d_lengths`, `d_initials` and `initials`. Each has one problem, and one of
    those shows only with a text that needs more than one block.
  - Every block adds to the same totals. A memset counts in bytes. Work in one stream does not wait
    for work in another, and waiting for one stream says nothing about the other.
  - Add each block's tally with `atomicAdd`. Clear `initial_bytes` of `d_initials`. Record an event
    after the text's copy, and make `second` wait for it. Synchronise `second` too before printing.
explanation: |
  1. `count_initials` could start before the text had arrived, as the copy was in the other stream.
     An event orders the two, and still lets the kernels overlap.
  2. The memset cleared 26 bytes of `d_initials`, not 26 ints, so most counters began with whatever
     was there. Fresh device memory is often zero, which hides this, but nothing promises it.
  3. Each block's tally was right, but the blocks added theirs to `d_lengths` with a plain `+=`, so
     one could overwrite another's update. `__syncthreads` orders only the threads of one block.
  4. The host waited for `first` alone, and read `initials` while its copy could be unfinished.

  **On your own:** `compute-sanitizer --tool initcheck ./program` looks for reads of device memory
  that nothing wrote, such as these counters. racecheck is no help here, as it sees only shared
  memory. If adding `cudaDeviceSynchronize()` between two steps changes the answer, a wait is missing,
  and Nsight Systems shows which work overlaps. For lost updates, use a long text, and check that
  both tables add up to its number of words.
example:
  input: "the cat and the tiny zebra\n"
  expect: "length 3: 4\nlength 4: 1\nlength 5: 1\ninitial a: 1\ninitial c: 1\ninitial t: 3\ninitial z: 1\n"
cases:
  - {name: one letter, input: "q"}
  - {name: punctuation, input: "  well, well: one-off {words}~ `quoted`...\nand no newline"}
  - {name: a word at the very end, command: [printf, "%20000s", last]}
  - name: long texts
    repeat: 3
    generate: [n: [33, 200..400, 820], {count: n, words: 1..20}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [streams]
    message: Keep the work in streams of the program's own.
  - forbid: [managed-memory]
starts_with: stream-race
wrong_fixes:
  - name: still adds the tallies without an atomic
    from: solution
    replace: {"atomicAdd(&lengths[threadIdx.x], tally[threadIdx.x]);": "lengths[threadIdx.x] += tally[threadIdx.x];"}
    fails_with: data-race
  - name: still clears too few bytes
    from: solution
    replace: {"0, initial_bytes, second": "0, LETTERS, second"}
    fails_with: uninitialised-value
  - name: still does not wait for the text
    from: solution
    replace: {"CHECK(cudaStreamWaitEvent(second, uploaded, 0));": ""}
    fails_with: stream-race
  - name: still waits for only one stream
    from: solution
    replace: {"CHECK(cudaStreamSynchronize(second));": ""}
    fails_with: missing-synchronisation
alternatives:
  - name: waits on the host
    replace:
      "lengths[threadIdx.x] += tally[threadIdx.x];": "atomicAdd(lengths + threadIdx.x, tally[threadIdx.x]);"
      "0, LETTERS, second": "0, LETTERS * sizeof(int), second"
      "cudaMemcpyAsync(d_text, text, size, cudaMemcpyHostToDevice, first)": "cudaMemcpy(d_text, text, size, cudaMemcpyHostToDevice)"
      "cudaStreamSynchronize(first)": "cudaDeviceSynchronize()"
equivalent:
  - code: "#define MAX_TEXT 20000"
    becomes: "#define MAX_TEXT 20001"
    reason: No text needs the further byte.
  - code: "#define MAX_LENGTH 20"
    becomes: "#define MAX_LENGTH 21"
    reason: The further count stays 0, and is not printed.
  - code: "#define LETTERS 26"
    becomes: "#define LETTERS 27"
    reason: The further count stays 0, and is not printed.
  - code: "#define THREADS 128"
    reason: Any block of 20 threads or more will do.
  - code: length = 1
    becomes: length = 0
    reason: The loop then counts the first letter too.
  - code: length < MAX_LENGTH &&
    becomes: ["length <= MAX_LENGTH &&", ""]
    reason: No word has more than 20 letters.
