// The option by which `check`, `explain` and `run` print a report for an editor.
#pragma once

#include "runner/commands/command.h"
#include "runner/text/diagnostics.h"

extern char *format_name;

// clang-format off
#define FORMAT_ENTRY \
    {"format", 0, 0, G_OPTION_ARG_STRING, &format_name, "With gcc, print findings as FILE:LINE:COLUMN: error: ..., for an editor", "text|gcc"}
// clang-format on

bool format_check(const Options *options, GError **error);
bool format_is_for_editor(void);
