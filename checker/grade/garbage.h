// Recognises the usual fill of unwritten memory in what a program prints.
#pragma once

#include "checker/course/signature.h"

#include <glib.h>
#include <stdbool.h>

// Whether some output has the fill's bytes, or a number that the fill would give as any type,
// even after a little arithmetic. That is no proof, but a reason to run the program again.
// `signature` is NULL for text.
bool garbage_is_printed(const Signature *signature, GBytes *output);
