// C's expressions without side effects, over the names that values.h finds: arithmetic,
// comparisons, logic, casts to numbers, `?:`, `[]`, `.`, `->`, `*` and `&`; and gdb's `x@count`.
#pragma once

#include "checker/tape/values.h"

bool expression_evaluate(const Viewpoint *view, const char *text, TapeValue *value, GError **error);

// An expression that cannot be worked out does not hold.
bool expression_holds(const Viewpoint *view, const char *text);

// Checks the syntax, and that each name is one that some code of the program could see.
bool expression_check(const Viewpoint *view, const char *text, GError **error);
