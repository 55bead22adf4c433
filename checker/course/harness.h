// The `main` of a lesson that declares its function. It stands alone, so that a learner can read it
// and build it with nvcc. It reads and prints text; or, given HARNESS_BINARY, the input and the
// answer of arguments.h. All else that the program then prints goes to standard error.
#pragma once

#include "checker/course/signature.h"

#define HARNESS_BINARY "--binary"

char *harness_name(const char *id);
// `build` is the rest of the command for nvcc, which a comment shows.
GBytes *harness_write(const Signature *signature, const char *build);

// A definition of the function that only hands back `outputs`, which may be empty.
GBytes *harness_write_stub(const Signature *signature, const GPtrArray *outputs);
