// Says which elements of an array are wrong, and what they have in common. docs/wrong-results.md
// describes the finding and its evidence.
#pragma once

#include "checker/course/lesson.h"
#include "checker/monitor/setup.h"
#include "checker/report/download.h"

// A mask has one of these for each element, as a byte.
enum { ELEMENT_IS_RIGHT, ELEMENT_IS_WRONG };

// The two have one length, but need not have one type. NULL if they agree.
GBytes *arrays_differ(const NamedArray *actual, const NamedArray *expected, double tolerance);

typedef struct {
    const Lesson *lesson;
    const Case *test;
    const RunSetup *setup;   // That of the attempt's run on the case.
    const Build *solution;   // NULL in a pack.
    const GPtrArray *inputs; // NamedArray. NULL unless the lesson declares them.
    const NamedArray *actual;
    const NamedArray *expected;
    GBytes *mask;
    double tolerance;         // With which the mask was made.
    const Download *download; // Of `actual`. If it is NULL, a further run records it.
} Mismatch;

// The finding as far as the two arrays, and the download if there is one, can tell it.
Finding *wrong_result_describe(const Mismatch *mismatch);
// The whole finding. This may run the attempt again, so it is only for a report that is shown in
// detail.
Finding *wrong_result_find(const Mismatch *mismatch, GError **error);
