// The tutorial, apart from how it is shown: which exercise is open, and its latest report. Keys,
// saves, signals and finished checks all arrive through one GLib main loop.
#pragma once

#include "checker/grade/grade.h"
#include "runner/tui/job.h"
#include "runner/tui/keys.h"
#include "runner/tui/watch.h"
#include "runner/workspace/workspace.h"

typedef enum {
    EVENT_OPENED,  // Another exercise is open.
    EVENT_STARTED, // A check has begun.
    EVENT_CHECKED, // There is a new report.
    EVENT_AMENDED, // The report has the same verdict, and more to show.
    EVENT_NOTICE,  // There is a new notice, or the states have changed.
} Event;

typedef struct Tutor Tutor;

struct Tutor {
    const Course *course;
    Workspace *workspace;
    Backend backend;
    GMainLoop *loop;
    void (*listener)(Tutor *tutor, Event event);
    void *face;     // The listener's own.
    bool can_amend; // The face can show a provisional report, and then replace it.

    State *states; // Of each exercise.
    GStrv titles;  // Filled in by tutor_title().
    unsigned current;
    Lesson *lesson;      // NULL if it cannot be read; `report` then says why.
    GPtrArray *attempt;  // What `report` is about.
    GPtrArray *checking; // What `job` is about.
    Report *report;
    const char *backend_name; // Of the latest report on any exercise.
    bool was_saved;           // The learner has saved this exercise since it was opened.
    char *notice;
    Job *job;
    Job *confirmation; // Replaces a provisional `report` with the GPU's.
    Job *inspection;   // Adds the steps and counts to `report`.
    bool was_inspected;
    Watch *watch;

    Job *sweep; // Checks every exercise, one after another.
    unsigned swept;
};

Tutor *tutor_new(const Course *course, Workspace *workspace, Backend backend);
void tutor_free(Tutor *tutor);
// Opens the current exercise, and runs the loop until it is quit or a signal comes.
void tutor_run(Tutor *tutor);
void loop_run(GMainLoop *loop);

const Exercise *tutor_exercise(const Tutor *tutor, unsigned index);
const char *tutor_title(Tutor *tutor, unsigned index);
unsigned tutor_count_passed(const Tutor *tutor);
bool tutor_has_passed(const Tutor *tutor); // The current exercise, by its latest report.
void tutor_notify(Tutor *tutor, const char *format, ...) G_GNUC_PRINTF(2, 3);

void tutor_open(Tutor *tutor, unsigned index);
void tutor_check(Tutor *tutor);
// Starts to inspect the latest report, unless that has been done. Says whether one must wait.
bool tutor_inspect(Tutor *tutor);

// Does one of the actions that are the same in both faces, and says whether it was one.
bool tutor_act(Tutor *tutor, Action action);
void tutor_hint(Tutor *tutor);
void tutor_reset(Tutor *tutor, unsigned index);
// Runs the learner's editor on the terminal, and checks afterwards. `line` may be zero.
void tutor_edit(Tutor *tutor, int line);

// The two faces: screen.c and plain.c.
bool screen_run(Tutor *tutor, GError **error);
bool plain_run(Tutor *tutor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tutor, tutor_free)
