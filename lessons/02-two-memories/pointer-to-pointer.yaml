# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: The second word
text: |
  The program reads one line of up to 255 letters and single spaces. A kernel finds where the
  second word starts, and the host should copy the word from that address and print it. It prints an
  empty line.

  In the last exercise the kernel's result was an `int`. This time the result is itself a pointer: a
  `char *` that leads into device memory. The host may hold such a pointer and give it to
  `cudaMemcpy`, but first the pointer has to get there.

  On most machines, a kernel cannot write to a variable in `main`. Its results go in device memory.

  **Your task:** make the kernel's find reach the host. Free any device memory that you allocate.
  Managed and mapped memory are ruled out.
hints:
  - After the kernel has run, what is in `d_found`? Which line could have changed it?
  - To give back an `int`, a kernel needs an `int *` that points to device memory. So to give back a
    `char *`, what does it need? `&d_found` will not do, since that is an address on the host.
  - |
    Make the parameter `char **out`, and assign to `*out`. In `main`, allocate `sizeof(char *)`
    bytes for a `char **d_slot`, pass that, and after the launch fetch the pointer:

    ```cuda
    cudaMemcpy(&d_found, d_slot, sizeof(char *), cudaMemcpyDeviceToHost);
    ```
explanation: |
  The kernel set `out`, its own copy of `d_found`, so the host's pointer was never set at all. A
  result of type `T` travels through a `T *` to device memory, and here `T` is `char *`. It takes
  two copies: one for the pointer, and one for the letters that it points to.

  Handing back the offset `start` as an `int` works just as well, and is often simpler.

  **On your own:** nvcc warns twice, about `out` and about `d_found`. The last `cudaMemcpy` returns
  an error, which `compute-sanitizer ./program` prints even if your program does not.
example: {input: "Hello World\n", expect: "World\n"}
cases:
  - {name: short words, input: "I am a GPU\n"}
  - {name: no newline at the end, input: "parallel threads"}
  - {name: the longest line, command: [printf, "%0250d word", "0"]}
  - {name: random sentence, repeat: 3, generate: [{count: 3..12, words: 1..14}]}
checks:
  - output: exact
  - computed_on_device: true
  - forbid: [managed-memory, mapped-memory]
starts_with: uninitialised-pointer
wrong_fixes:
  - name: passes the address of the host's pointer
    replace:
      "char *out": "char **out"
      "out = &text": "*out = &text"
      "(d_text, d_found)": "(d_text, &d_found)"
    fails_with: host-pointer-on-device
  - name: assumes where the word starts
    replace: {"char *d_found;": "char *d_found = d_text + 6;"}
  - name: never frees the slot
    from: solution
    replace: {"cudaFree(d_slot);": ""}
    fails_with: leak
alternatives:
  - name: hands back the offset
    from: solution
    replace:
      "char **": "int *"
      "&text[start]": "start"
      "cudaMemcpy(&d_found,": "int start; cudaMemcpy(&start,"
      "sizeof(char *)": "sizeof(int)"
      "char word[": "d_found = d_text + start; char word["
equivalent:
  - code: "#define MAX_LENGTH 256"
    becomes: "#define MAX_LENGTH 257"
    reason: No line needs the further byte.
  - code: start = 0
    becomes: start = 1
    reason: The first word has a letter.
  - code: "&& text[end] != '\\n'"
    becomes: ["", "&& text[start] != '\\n'"]
    reason: The word keeps the line's newline, and blank lines at the end of the output never count.
