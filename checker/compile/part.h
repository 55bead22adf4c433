// A lesson's provided sources are compiled once, as a build of their own, for all attempts.
#pragma once

#include "checker/compile/build.h"

// Copies what they compile to into a build's folder, and sets its `part_inputs`. If anything stands
// in the way, even a warning, they are left to be compiled with the rest.
void part_supply(Build *build);
