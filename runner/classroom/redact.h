// What a student may see of a report while the final cases are secret.
#pragma once

#include "checker/grade/grade.h"

// A copy with the same verdict and points. It is whole for the cases that a student pack has. Of
// each other case it tells only whether it passed, and the kind and line of its first finding:
// a program can print its input, and a message quotes sizes, indices and values.
Report *redact_report(const Report *report, const Lesson *lesson);
