// Finds the wrong array in a lesson that declares none, among those that the host copies back.
//
// A buffer may differ from the solution's and still be right: partial sums may be split otherwise,
// slots claimed in another order, and the end of a list never read. So the attempt is run again
// with the solution's values in place of its own. A buffer is blamed only if the output is then
// right, and goes wrong again with any one of a few wrong elements left in, or with two right ones
// swapped.
#pragma once

#include "checker/grade/wrong_result.h"

#define DOWNLOADS_REFERENCE "downloads"

typedef struct {
    Finding *finding;      // NULL if no buffer can be blamed.
    bool is_host_at_fault; // All that the device gave the host is as in the solution.
    int fetched_at;        // The line of the last of that.
} Blame;

// `setup` is that of a run whose output is not `right`. `solution` is NULL in a pack.
bool copied_back_blame(const Lesson *lesson, const Case *test, const RunSetup *setup,
                       const Build *solution, GBytes *right, Blame *blame, GError **error);

// Adds what the solution copies back to the lesson's references, for the cases that are small
// enough.
bool copied_back_record(Lesson *lesson, const Build *solution, GError **error);
