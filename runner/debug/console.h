// Runs a session on standard input and output.
#pragma once

#include "runner/debug/session.h"

typedef enum {
    CONSOLE_PLAIN,  // Commands and answers are lines of text.
    CONSOLE_SERVED, // They are link.h's messages, from and to the Debug view.
} ConsoleKind;

// Each returns at `quit`, or at the end of the input. `report` is of the same run.
bool console_debug_program(ConsoleKind kind, const Program *program, const Report *report,
                           GError **error);
bool console_debug_case(ConsoleKind kind, CheckedFile file, const Case *test, const Report *report,
                        GError **error);
