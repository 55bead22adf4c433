# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The word game's scores
text: |
  In this word game `a` is worth 1 point, `b` 2, and so on up to 26. The program reads a count, from
  1 to 100, and then that many words of up to 20 lower-case letters. One thread scores each word,
  and the host prints the words with their scores. Every score comes out as 0.

  The words lie end to end in `text`, each closed by its `'\0'`, and `words` is a table of where
  they start:

  ```
  text:   c a b \0 f i z z \0
          ^        ^
          words[0] words[1]
  ```

  `cudaMemcpy` copies bytes, and does not know what they mean. If some of them are a pointer, the
  copy holds the very same address. Whatever lies at that address stays where it was.

  **Your task:** let the kernel score the words. Free any device memory that you allocate. Managed
  and mapped memory are ruled out.
hints:
  - List what the program copies to the device. Is there a single letter among it?
  - The table is on the device, but each of its entries is still an address inside the host's
    `text`. The kernel needs the letters too, and a table that points to that copy of them.
  - Copy `used` bytes of `text` to a new `d_text`. Fill a second host table with
    `d_text + (words[i] - text)`, and copy that one to `d_words`. Keep `words` for printing.
explanation: |
  The kernel read `words[threadIdx.x]` without trouble, as the table was in device memory. What it
  read was a host address, and following that stopped the kernel.

  The fix copies the letters, and builds a table of their device addresses. The host may calculate
  with a device pointer, as in `d_text + 4`, as long as it does not follow it. A table of offsets
  into the text is simpler still, since an offset means the same on both sides.

  **On your own:** the copy of the scores returns "an illegal memory access was encountered". Built
  with `-lineinfo`, `compute-sanitizer ./program` reports an invalid read of size 1. That is a
  `char`, not an 8-byte pointer, so it is the entries that are wrong and not the table. Print `text`
  with `%p` and compare it with the address in the report.
example:
  input: "3\ncab fizz a\n"
  expect: "cab 6\nfizz 67\na 1\n"
cases:
  - {name: one word, input: "1\nquartz\n"}
  - name: many words
    repeat: 2
    generate: [n: [33, 60..99], {count: n, words: 1..20}]
  - {name: the longest words, generate: [n: 100, {count: n, words: 20}]}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: host-pointer-on-device
wrong_fixes:
  - name: copies the letters but keeps the old table
    from: solution
    replace: {"d_words, table,": "d_words, words,"}
    fails_with: host-pointer-on-device
  - name: prints through the device's addresses
    from: solution
    replace: {"words[i], scores[i]": "table[i], scores[i]"}
  - name: leaves out the last terminator
    from: solution
    replace: {"d_text, text, used,": "d_text, text, used - 1,"}
alternatives:
  - name: an allocation for each word
    replace:
      "    char **d_words;": |-
        char *table[MAX_WORDS];
        for (int i = 0; i < count; i++) {
            cudaMalloc(&table[i], strlen(words[i]) + 1);
            cudaMemcpy(table[i], words[i], strlen(words[i]) + 1, cudaMemcpyHostToDevice);
        }
        char **d_words;
      "d_words, words,": "d_words, table,"
      "cudaFree(d_words);": "cudaFree(d_words); for (int i = 0; i < count; i++) cudaFree(table[i]);"
equivalent:
  - code: int score
    becomes: short score
    reason: It is at most 520.
