// Tells whether two builds are the same program.
#pragma once

#include "checker/compile/build.h"

// A digest of a finished build's PTX and of all that its host code loads, without debug
// information.
char *digest_build_code(const Build *build);
