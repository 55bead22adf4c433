// overrides.csv, in which an instructor sets points by hand. cufix starts it, and never changes it.
#pragma once

#include "runner/classroom/history.h"

bool overrides_apply(Class *class, GError **error);
// Once the work is graded: fails if points were set against another maximum than there now is.
bool overrides_check(const Class *class, const History *history, GError **error);
