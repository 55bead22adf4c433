// A built program and its input, which the debugger runs on the simulator again and again. Use one
// between processes_begin() and processes_end().
#pragma once

#include "checker/grade/grade.h"
#include "checker/tape/search.h"

typedef struct {
    Machine *machine;
    Build *build;
    char *folder;
    RunSetup setup;
    unsigned seconds;     // For one search.
    bool lacks_input;     // It reads standard input, and is given none.
    const Case *test;     // NULL for a program of the user's own.
    GPtrArray *arguments; // NamedArray, if the lesson declares a function; otherwise NULL.
} Debuggee;

// Their arguments must outlast them. A program must have its `input`.
Debuggee *debuggee_open_program(const Program *program, GError **error);
Debuggee *debuggee_open_case(const Lesson *lesson, const char *name, const GPtrArray *attempt,
                             const Case *test, GError **error);
void debuggee_free(Debuggee *debuggee);

// The answer is never ANSWER_BLOCK, which leads to another run.
Tape *debuggee_search(Debuggee *debuggee, Search search, Answer *answer, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Debuggee, debuggee_free)
