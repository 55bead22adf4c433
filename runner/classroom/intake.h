// Finds the students in what was handed in, and copies their files into the class's folder.
#pragma once

#include "runner/classroom/class.h"
#include "runner/classroom/roster.h"

typedef struct {
    unsigned unused;  // Files, all of which are listed in unmatched.csv.
    unsigned notable; // Those among them that may be someone's work.
    GPtrArray *lines; // The first few of these, in words.
} Leftovers;

// With `owner`, all of it is that one student's. `roster` may be NULL.
bool intake_gather(Class *class, const char *submissions, const char *owner, const Roster *roster,
                   Leftovers *leftovers, GError **error);
