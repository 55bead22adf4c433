// The roster or gradebook of a class. Its folder keeps a copy, so that a regrade needs no options
// to give the same names, and never leaves a gradebook.csv that is out of date.
#pragma once

#include "runner/classroom/class.h"
#include "runner/classroom/roster.h"

// What is NULL or zero is as the class already has it.
typedef struct {
    const char *path;
    bool is_gradebook;
    const char *heading;
    const char *groups_path;
    double out_of;
    bool counts_drafts; // It holds until there is a new `path`.
    bool overwrites;    // For this run.
} RegisterPlan;

typedef struct {
    Roster *roster; // NULL if there is none.
    int column;     // To be filled in, or -1 for a mere roster.
    double out_of;  // What the assignment is worth, for a gradebook that does not say; or zero.
    bool counts_drafts;
    bool overwrites;
    // For each student, the marks that cufix has entered or been told to replace. A later export
    // may have one of these, and it is then no one's mark by hand.
    json_t *replaceable;
} Register;

bool register_open(Register *list, const Class *class, const RegisterPlan *plan, GError **error);
bool register_save(const Register *list, const Class *class, GError **error);
void register_clear(Register *list);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Register, register_clear)
