// `cufix explain --browse`, apart from how it is shown: the latest report on a program of the
// user's own, which is run again whenever a source, a header or its input is saved.
#pragma once

#include "runner/tui/job.h"
#include "runner/tui/watch.h"

typedef struct Browser Browser;

struct Browser {
    const char *const *command; // The arguments that make cufix print a report on it, as JSON.
    const char *const *files;
    const char *const *folders; // Of headers.
    const char *input;          // It may be NULL.
    Report *report;             // The caller gives the first, and frees the last.
    void (*listener)(Browser *browser, bool has_new_report);
    void *face; // The listener's own.

    GBytes *text;     // Of the first file, as `report` saw it.
    GBytes *checking; // The same for `job`.
    Job *job;
    Watch *watch;
};

void browser_open(Browser *browser);
void browser_close(Browser *browser);
void browser_rerun(Browser *browser);
// Runs the program with one more option, which may have a value.
Job *browser_start(const Browser *browser, const char *option, const char *value, JobDone *done,
                   void *data);

// screen.c
bool screen_browse(Browser *browser, bool starts_debugging, GError **error);
