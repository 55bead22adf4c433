# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Scores in the word game
text: |
  In this game an `a` scores 1, a `b` scores 2, and so on up to `z`. The program reads words of up
  to 31 small letters until the input ends. For each, one GPU thread adds up the letters, and the
  host prints the score. The first word is always right, but some later ones score too much.

  All the words take turns in one piece of device memory, which `cudaMemset` fills with zeros at the
  start.

  A C string does not store its length. It is a row of characters followed by a zero byte, `'\0'`,
  called NUL, and code that reads it goes on until it meets one. That is just as true in a kernel.
  `cudaMemcpy` knows nothing of strings, and copies only the bytes that it is asked to.

  **Your task:** have the GPU score every word rightly. Managed and mapped memory are ruled out.
hints:
  - Write down the bytes of `d_word` after `planet` is copied, and then after `cab`.
  - '`strlen` counts the letters, but not the NUL after them. What tells the kernel that a short
    word has ended?'
  - Copy `strlen(word) + 1` bytes.
explanation: |
  The copy left out the NUL. After `planet`, copying `cab` gave the kernel `cabnet`. A word was
  right only when a zero from the start happened to follow it. A string takes `strlen + 1` bytes,
  both to allocate and to copy. Passing the length to the kernel works too, and needs no NUL.

  **On your own:** every byte read was allocated and written, so compute-sanitizer sees nothing.
  Put `printf("[%s]\n", word)` in the kernel to see what arrived. Without the `cudaMemset`,
  `compute-sanitizer --tool initcheck ./program` would report the read after the first word's end.
example: {input: "planet cab zebra\n", expect: "planet: 68\ncab: 6\nzebra: 52\n"}
cases:
  - {name: one letter, input: "q\n"}
  - {name: longest then shortest, input: "abcdefghijklmnopqrstuvwxyzabcde a zz\n"}
  - {name: random game, repeat: 3, generate: [{count: 5..20, words: 1..31}]}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: wrong-output
wrong_fixes:
  - name: always copies eight bytes
    replace: {"strlen(word)": "sizeof(d_word)"}
    fails_with: wrong-output
  - name: adds one inside the brackets
    replace: {"strlen(word)": "strlen(word + 1)"}
    fails_with: wrong-output
  - name: ends the word from the host
    replace: {"score_word<<<": "d_word[strlen(word)] = 0; score_word<<<"}
    fails_with: device-pointer-on-host
alternatives:
  - name: copies the whole array
    replace: {"strlen(word)": "sizeof(word)"}
  - name: clears the memory for each word
    replace: {"cudaMemcpy(d_word,": "cudaMemset(d_word, 0, WORD_SIZE); cudaMemcpy(d_word,"}
  - name: passes the length
    replace:
      "const char *word,": "const char *word, int length,"
      "word[i] != '\\0'": "i < length"
      "(d_word, d_score)": "(d_word, strlen(word), d_score)"
equivalent:
  - code: "#define WORD_SIZE 32"
    becomes: "#define WORD_SIZE 33"
    reason: No word needs the further byte.
  - code: cudaMemset(d_word, 0, WORD_SIZE)
    becomes: ["", "cudaMemset(d_word, 1, WORD_SIZE)"]
    reason: Each word brings its terminator. The zeros are for the broken program, whose words do not.
  - code: "&score, d_score, sizeof(int)"
    becomes: "&score, d_score, sizeof(short)"
    reason: The score is at most 806, and fits its two low bytes.
  - code: int sum
    becomes: short sum
    reason: It is at most 806.
