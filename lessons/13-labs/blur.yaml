# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: Soft focus
text: |
  A photo editor softens a grey picture by replacing each pixel with the mean of its neighbourhood.
  The input holds the width and the height (1 to 120 each), a radius (1 to 4), and then the rows of
  pixels (0 to 255).

  The provided `blur-main.cu` puts the picture in `d_in`, with pixel (x, y) at `y * width + x`. It
  calls `run_blur`, and prints `d_out`, which has the same layout and starts unwritten.

  A pixel's neighbourhood is the square that reaches `radius` pixels from it in each direction, the
  pixel itself included. Only the part inside the picture counts: with radius 1, that is 9 pixels in
  the middle, 6 on an edge and 4 in a corner. Divide their sum by their number, and **round down**.

  **Your task:** complete the kernel and `run_blur`, so that the GPU fills `d_out` with the blurred
  picture.

  **Points:** 10 in all. Pictures of up to 16 by 16 pixels earn 4, and larger ones 6.
hints:
  - >-
    Give each output pixel a thread, in a two-dimensional grid of two-dimensional blocks.
  - >-
    There are two guards: one for threads outside the picture, and one for neighbours outside it.
    Test the row and the column separately, and keep the sum in an `int`.
  - >-
    Loop over rows from `y - radius` to `y + radius`, and likewise over columns. For each pixel
    inside the picture, add it to `sum` and 1 to `count`. Store `sum / count`.
explanation: |
  Each thread reads many pixels but writes only its own, in a separate picture, so no thread waits
  for another. The row and the column each need a test: one step past the end of a row is still
  inside the array, at the start of the next row.

  **On your own:** `compute-sanitizer` finds reads above and below the picture, but not those that
  wrap into another row. For those, compare with a plain loop on the host, on a picture that is not
  square.
function:
  name: run_blur
  parameters:
    d_in: {type: unsigned char, shape: [height, width], values: 0..255}
    d_out: {type: unsigned char, shape: [height, width], role: output}
    width: {type: int, values: 1..120}
    height: {type: int, values: 1..120}
    radius: {type: int, values: 1..4}
provided: [lab.h]
flags: [--extended-lambda]
example:
  input: "4 3 1\n0 0 0 0\n0 200 0 0\n0 0 0 90\n"
  expect: "50 33 33 0\n33 22 32 15\n50 33 48 22\n"
cases:
  - {name: a picture smaller than the radius, points: 1, input: "1 3 4\n255\n250\n254\n"}
  - {name: a small picture, points: 2, with: {width: 13, height: 16, radius: 2}}
  - {name: the largest picture, points: 2, with: {width: 120, height: 120, radius: 1}}
  - {name: a wide picture, points: 2, with: {width: 97, height: 3, radius: 2}}
  - {name: a tall picture, points: 2, with: {width: 17, height: 97, radius: 3}}
checks:
  - computed_on_device: true
starts_with: uninitialised-value
wrong_fixes:
  - name: a grid as tall as the picture is wide
    from: solution
    replace: {", (height +": ", (width +"}
  - name: a grid as wide as the picture is tall
    from: solution
    replace: {"grid((width +": "grid((height +"}
  - name: no guard for spare threads
    from: solution
    replace:
      "x >= width || y >= height": "false"
  - name: rows wrap around
    from: solution
    replace:
      "row >= 0 && row < height && column >= 0 && column < width":
        "row * width + column >= 0 && row * width + column < width * height"
    fails_with: wrong-output
  - name: the sum is a byte
    from: solution
    replace:
      "int sum": "unsigned char sum"
    fails_with: wrong-output
  - name: one block only
    from: solution
    replace:
      "<<<grid,": "<<<1,"
    score: 4
  - name: a fixed grid
    from: solution
    replace:
      "<<<grid,": "<<<dim3(7, 7),"
alternatives:
  - name: blocks of 32 by 4
    from: solution
    replace:
      "block(16, 16)": "block(32, 4)"
equivalent:
  - code: int sum
    becomes: short sum
    reason: It is at most 81 times 255.
