// Debug information has neither macros nor the constants outside functions, so an expression takes
// those from the source, and from the build's -D options.
#pragma once

#include "runner/debug/session.h"

// Replaces each name that has one plain definition, and that no variable has; and each flat array
// that has several subscripts.
char *constants_expand(Session *session, const char *expression);
// The same, if the result has the right syntax and only known names; or else NULL.
char *constants_expand_checked(Session *session, const char *expression, GError **error);
