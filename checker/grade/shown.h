// The case that is shown: the one run that the views draw, that the debugger steps through, and
// whose input can be saved. It is known by its name, from which it can always be made again.
#pragma once

#include "checker/course/lesson.h"
#include "checker/monitor/setup.h"
#include "checker/report/report.h"

// Names in a report the case of its wrong result, or else of its first error, or else the first
// that fails, or else the example; and lists those that could be shown instead. It passes over
// final ones.
void shown_choose(const Lesson *lesson, Report *report);

bool shown_is_allowed(const Lesson *lesson, const Case *test);

// The case with that name. It refuses a final one as it does one that is not there.
Case *shown_open(const Lesson *lesson, const char *name, GError **error);

// The run of an attempt on a case, just as grading makes it.
RunSetup shown_setup(const Lesson *lesson, const Build *build, const Case *test);
