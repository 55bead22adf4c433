// The compilers say what they cannot take, and seldom what to write instead. For the mistakes that
// beginners make most, this adds a sentence to their words, and drops the messages that only
// follow.
#pragma once

#include "checker/compile/build.h"

void remedies_add(const Build *build, GPtrArray *findings);
