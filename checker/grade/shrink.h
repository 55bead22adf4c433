// Finds a small case on which an attempt at a declared function gives a wrong answer, as it did on
// one of the lesson's. It runs only the simulator, and the same attempt always gives the same case.
#pragma once

#include "checker/course/lesson.h"
#include "checker/monitor/run.h"

typedef struct {
    Case *test;       // With its right answer. NULL if none was found.
    Outcome *outcome; // The attempt's.
} Shrunk;

// `findings` are those of the lesson's cases, and the small one has no error of another kind.
// Without a `solution`, it is one of the lesson's `small_cases`.
bool shrink_case(const Lesson *lesson, const Build *build, const Build *solution,
                 const Case *origin, const GPtrArray *findings, Shrunk *shrunk, GError **error);
void shrunk_clear(Shrunk *shrunk);

// Fills the lesson's `small_cases`, if it declares its function.
bool shrink_record(Lesson *lesson, const Build *solution, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Shrunk, shrunk_clear)
