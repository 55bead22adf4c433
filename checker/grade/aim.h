// Measures how often a wrong result names the line that is wrong, on mutants of each solution and
// each alternative.
#pragma once

#include "checker/grade/mutation.h"

// Tries at most `limit` mutants of each program, chosen by a fixed seed, from a list of Mutation.
// Gives each lesson's entry by its ID, as docs/why.md describes; or NULL if it is interrupted.
json_t *aim_measure(const GPtrArray *mutations, unsigned limit,
                    void (*progress)(unsigned done, unsigned total), GError **error);
