// Finds `extern __shared__` arrays that are used as if each had memory of its own.
//
// They all start at one address. That is a mistake when a function stores through one name, then
// through another to the same bytes, and then reads through the first. Bytes are shared on purpose
// if they are read through a name that never wrote them, or through one that only cleared them and
// has elements of another size.
#pragma once

#include "checker/simulator/detect/access.h"

enum { MAX_ALIASES = 7 };

// After each access to dynamic shared memory. `alias` is from 1 to MAX_ALIASES, or zero if the
// access is not known to go through one of several names.
void aliases_observe(Trace *trace, const Access *access, unsigned alias, const char *name);
