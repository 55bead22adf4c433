// What `explain` and `run` share: the options for a program of the user's own, and its report.
#pragma once

#include "runner/commands/cards.h"
#include "runner/commands/format.h"

extern int program_seconds;

// clang-format off
#define PROGRAM_ENTRIES CARDS_ENTRIES, FORMAT_ENTRY, TIME_LIMIT_ENTRY
#define TIME_LIMIT_ENTRY \
    {"time-limit", 0, 0, G_OPTION_ARG_INT, &program_seconds, "Stop the program after this long (30)", "SECONDS"}
// clang-format on

// Checks those options, and puts them into a program.
bool program_take_options(const Options *options, Program *program, GError **error);

// The findings and the verdict. `name` is that of the only source, if there is just one.
void program_print_report(FILE *stream, const Report *report, const char *name, bool shows_picture);
