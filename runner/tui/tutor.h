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
    EVENT_SHOWN,   // Another case is to be shown, or the learner has changed their own.
    EVENT_TRIED,   // The case that was chosen has run.
} Event;

typedef struct {
    char *name; // NULL if there is none. That of an input is its path from the workspace.
    char *path; // Of an input of the learner's own; otherwise NULL.
} ShownCase;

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

    ShownCase choice; // It has no name while the views show the case that `report` does.
    Report *tryout;   // Of `attempt` on that case alone.
    Job *trying;
    Job *saving;
    Watch *input_watch;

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

bool tutor_is_busy(const Tutor *tutor);

// choice.c

ShownCase tutor_shown(const Tutor *tutor);
// The names that can be chosen: the lesson's cases, and then the learner's inputs.
GStrv tutor_list_cases(const Tutor *tutor);
// False if there is no such case.
bool tutor_choose(Tutor *tutor, const char *name);
// Runs the case that is shown, which must have a name, with one more option of `cufix check`.
Job *tutor_start_on_shown(Tutor *tutor, const char *option, const char *value, JobDone *done,
                          void *data);
// These are for tutor.c.
void choice_clear(Tutor *tutor);
void choice_try(Tutor *tutor);
void choice_step(Tutor *tutor, int direction);
void choice_open_input(Tutor *tutor);
void choice_save(Tutor *tutor);

// Does one of the actions that are the same in both faces, and says whether it was one.
bool tutor_act(Tutor *tutor, Action action);
void tutor_hint(Tutor *tutor);
void tutor_reset(Tutor *tutor, unsigned index);
// Runs the learner's editor on the terminal, and checks afterwards. `line` may be zero.
void tutor_edit(Tutor *tutor, int line);
// The same for their own input, if that is shown. Otherwise it shows one.
void tutor_edit_input(Tutor *tutor);

// The two faces: screen.c and plain.c.
bool screen_run(Tutor *tutor, GError **error);
bool plain_run(Tutor *tutor);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tutor, tutor_free)
