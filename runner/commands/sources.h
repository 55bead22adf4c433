// What `explain` and `debug` share: a program that is given as its sources.
#pragma once

#include "runner/commands/programs.h"

typedef struct {
    GStrv includes;
    GStrv defines;
    GStrv nvcc;
    char *input_path;
    gboolean is_served; // It is to hold a session for the Debug view.
} SourceOptions;

extern SourceOptions source_options;

// clang-format off
#define SOURCE_ENTRIES \
    {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &source_options.includes, "Look for headers in this folder", "DIR"}, \
    {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &source_options.defines, "Define a macro", "NAME[=VALUE]"}, \
    {"nvcc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &source_options.nvcc, \
     "Pass nvcc an option, such as -arch=sm_80 or --extended-lambda. `--nvcc` itself may be left out", "OPTION"}, \
    {"input", 0, 0, G_OPTION_ARG_FILENAME, &source_options.input_path, "Take standard input from this file", "FILE"}, \
    {"serve", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &source_options.is_served, NULL, NULL}
// clang-format on

// Puts those options, and programs.h's, into a program. The caller frees `*input`, which is NULL
// without `--input`.
bool sources_take_options(const Options *options, Program *program, GBytes **input, GError **error);

// Shows the views, and replaces the report with the last one that was shown. Each run gets what was
// `typed` for the first.
bool sources_browse(const Options *options, GBytes *typed, bool starts_debugging, Report **report,
                    GError **error);
