// A report in GCC's form, `FILE:LINE:COLUMN: error: ...`, which editors read into their error
// lists.
#pragma once

#include "checker/report/report.h"

#include <stdio.h>

// Where the files that a report names are. What has no place in one is put at the top of the first.
typedef struct {
    const char *first; // It may be NULL.
    // For an exercise, whose findings have bare names: that of the first file, and the course's own
    // copy of that. The others lie beside either. NULL if the names are paths.
    const char *name;
    const char *original;
    bool is_absolute; // The reader may be in another folder.
} Whereabouts;

void diagnostics_print(FILE *stream, const Report *report, Whereabouts files);
