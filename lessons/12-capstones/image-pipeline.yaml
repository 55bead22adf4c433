# yaml-language-server: $schema=../lesson.schema.json
format: 1
title: A sharper photograph
text: |
  To sharpen a photograph, blur it, and then push each pixel away from its blurred value. The
  program reads a width and a height, each from 1 to 100, and then the rows of pixels, from 0 to
  255. It prints the sharpened rows. There are two stages:

  - **Blur:** each pixel becomes the mean, rounded down, of the 3 by 3 square around it. Beyond the
    picture's edge, the nearest pixel stands in. Each block first loads its part of the picture into
    a tile in shared memory.
  - **Sharpen:** each pixel becomes `2 * photo - blurred`, kept between 0 and 255.

  The program ends with a CUDA error, and any pixels that it prints may be wrong.

  There are **four** mistakes, and the example is too small to show them all. A square picture
  hides a mix-up of rows and columns, and one that fits a single block hides what happens between
  blocks. Make up inputs that are awkward in each of these ways.

  **Your task:** sharpen a picture of any size up to 100 by 100. Both stages must run on the GPU,
  and the blur must still use shared memory. Free every image exactly once. Managed and mapped
  memory are ruled out.
hints:
  - Ask four questions. Who frees each image? Who wrote the tile's cells that a thread reads? How far
    apart are two rows? Which threads handle a picture that is 20 pixels wide?
  - A copy of an `Image` shares its pixels with the original. A tile is ready only when the whole
    block has loaded it. A row is `width` pixels long. A partly filled tile needs a block too.
  - Remove the `cudaFree` from `blur`. Put `__syncthreads()` after the loops that load the tile,
    outside the `if`. Index with `y * out.width + x` in `sharpen_pixels`. Round both divisions up in
    `grid_for`.
explanation: |
  1. `blur` freed its source, which it had only borrowed. `sharpen` still needed those pixels, and
     `main` freed them again.
  2. Threads read their neighbours' cells of the tile with no barrier after the loading. The barrier
     must stand outside the bounds check: threads beyond the picture's edge load cells too, and
     would go round it.
  3. `sharpen_pixels` stepped from row to row by the height, which is right only for a square.
  4. `grid_for` rounded down, so a strip along the right or the bottom could be left without a block.

  **On your own:** build with `-lineinfo` and run `compute-sanitizer`'s tools in turn. The default,
  memcheck, finds the use of freed memory. Once the grid covers the picture, it also finds the bad
  index if the picture is taller than it is wide. `--tool racecheck` finds the missing barrier.
  `--tool initcheck` can notice that pixels which no thread wrote are read. Comparing with a plain
  loop on the host, at a size such as 37 by 21, tests all of the indexing at once.
example:
  input: "4 3\n10 10 90 90\n10 50 90 200\n0 10 90 90\n"
  expect: "6 0 100 66\n8 60 100 255\n0 0 100 66\n"
cases:
  - {name: one pixel, input: "1 1\n77\n"}
  - name: larger pictures
    repeat: 4
    generate: [width: [32, 37, 5, 100], height: [16, 21, 100, 99], {rows: height, count: width, ints: 0..255}]
checks:
  - output: exact
  - computed_on_device: true
  - require: [shared-memory]
    message: Keep the blur's tile in shared memory.
  - forbid: [managed-memory, mapped-memory]
starts_with: data-race
wrong_fixes:
  - name: still frees the borrowed image
    from: solution
    replace: {"Image blurred = blur(photo);": "Image blurred = blur(photo); CHECK(cudaFree(photo.pixels));"}
    fails_with: use-after-free
  - name: still has no barrier
    from: solution
    replace: {"__syncthreads();": ""}
    fails_with: data-race
  - name: still steps by the height
    from: solution
    replace: {"int i = y * out.width + x": "int i = y * out.height + x"}
  - name: still rounds the grid down
    from: solution
    replace:
      "(image.width + TILE - 1) / TILE": "max(image.width / TILE, 1)"
      "(image.height + TILE - 1) / TILE": "max(image.height / TILE, 1)"
  - name: has the barrier inside the bounds check
    from: solution
    replace: {"__syncthreads();": "", "int sum = 0;": "__syncthreads(); int sum = 0;"}
    fails_with: divergent-barrier
alternatives:
  - name: spare threads return once the tile is loaded
    from: solution
    replace:
      "__syncthreads();": "if (left + threadIdx.x >= in.width || top + threadIdx.y >= in.height) return; __syncthreads();"
  - name: launches spare blocks, and lets sharpen free the photograph
    from: solution
    replace:
      "(image.width + TILE - 1) / TILE": "image.width / TILE + 1"
      "(image.height + TILE - 1) / TILE": "image.height / TILE + 1"
      "CHECK(cudaFree(photo.pixels));\n    CHECK(cudaFree(sharp": "CHECK(cudaFree(sharp"
      "CHECK(cudaFree(blurred.pixels));": "CHECK(cudaFree(blurred.pixels)); CHECK(cudaFree(photo.pixels));"
equivalent:
  - code: "#define TILE 16"
    reason: The tiles, the blocks and the grid all follow it.
  - code: in.width - 1
    becomes: out.width - 1
    reason: Both images have the same size.
  - code: in.height - 1
    becomes: out.height - 1
    reason: Both images have the same size.
  - code: from_y * in.width
    becomes: from_y * out.width
    reason: Both images have the same size.
  - code: x < in.width && y < in.height
    becomes: ["x < out.width && y < in.height", "x < in.width && y < out.height"]
    reason: Both images have the same size.
  - code: out.pixels[y * out.width
    becomes: out.pixels[y * in.width
    reason: Both images have the same size.
  - code: CHECK(cudaDeviceSynchronize()); return result
    becomes: return result
    reason: The next kernel is in the same stream.
  - code: int sum
    becomes: short sum
    reason: It is at most 9 times 255.
