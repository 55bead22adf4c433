// The commands of the cufix program. Each is one file, which defines one of these.
#pragma once

#include "runner/classroom/pack.h"
#include "runner/text/print.h"
#include "runner/workspace/workspace.h"

typedef struct {
    Backend backend;
    const char *course_folder;
    bool wants_json;
    const char *const *operands;
    const char *const *passed_on; // What follows `--`.
    GStrv typed;                  // Its own words, as they were, but for the command's name.
} Options;

typedef struct {
    const char *operands; // For the usage line.
    const char *summary;
    unsigned most_operands;
    const GOptionEntry *entries;
    bool gives_report; // Its JSON is a report, even when it fails.
    // Returns the exit status. Setting the error stands for VERDICT_ERROR.
    int (*run)(const Options *options, GError **error);
    bool takes_command; // All from its first operand on is passed on.
} Command;

// clang-format off
#define COMMANDS(X) \
    X(init) X(list) X(lesson) X(check) X(hint) X(reset) X(solution) X(update) X(explain) X(debug) \
    X(run) X(doctor) X(setup) X(new) X(verify) X(pack) X(join) X(submit) X(board) X(grade)
// clang-format on

#define X(name) extern const Command command_##name;
COMMANDS(X)
X(tutorial)
#undef X

// verify.c. Verifies the exercises with those IDs, or the whole course if there are none.
int verify_course(const Options *options, const Course *course, const char *const *ids,
                  GError **error);

// study.c: the course and the workspace that a command acts on.
typedef struct {
    Course *course;
    Workspace *workspace; // NULL if there is none.
} Study;

// The course that an author means: the one named, or else the current folder if that is one.
const char *study_authors_folder(const Options *options);
Study *study_open(const Options *options, GError **error);
void study_free(Study *study);
bool study_need_workspace(const Study *study, GError **error);
// The exercise that `name` means, or the current one if that is NULL.
const Exercise *study_find(const Study *study, const char *name, GError **error);

// update.c. Takes the packs in a lab's folder, making a workspace if there is none, and says what
// is new. Without any it adds what the workspace's course has gained. Returns the IDs.
json_t *update_from_lab(const Options *options, Study *study, const char *lab, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Study, study_free)
