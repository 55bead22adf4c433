// CUDA code that the program loads with dlopen().
//
// If a source calls dlopen() or dlsym(), the .cu files without main() go into a shared library,
// unless they are the only ones to do so. It answers to libSTEM.so and STEM.so, and to each name
// ending in .so that the program spells out. If that names every such file in this way, each gets a
// library of its own.
#pragma once

#include "checker/compile/build.h"

// Sets each source's product, and links the libraries' other names in the build's folder.
void libraries_arrange(Build *build);
