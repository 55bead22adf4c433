// A compiler says little of use about a character that cannot be told from another, or about a file
// in UTF-16. This names them.
#pragma once

#include "checker/compile/build.h"

// Amends the findings that were read from the compilers' messages.
void characters_explain(const Build *build, GPtrArray *findings);
