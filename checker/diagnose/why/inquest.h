// What the files that choose the suspects for a wrong element share. Weights are about one for a
// strong lead; docs/why.md says how well they do.
#pragma once

#include "checker/diagnose/why/state.h"

#define FADE 0.85 // From one line to those that it takes its values from.

typedef enum {
    CLUE_TRAIL,  // The line has a part in what is amiss with the trail.
    CLUE_SOURCE, // It could be wrong in a way that neither a trail nor a rehearsal would show.
    CLUE_RELIEF, // The greatest share of the wrong elements that a change mends, at no cost.
    CLUE_CURE,   // A change mends them all. The slighter that is, the nearer this is to one.
    CLUE_COUNT,
} ClueKind;

typedef struct {
    ClueKind kind;
    double weight;
    const char *note;
} Clue;

typedef struct {
    SourceLine at;
    bool is_exempt;
    Clue clues[CLUE_COUNT]; // The weightiest of each kind.
} Suspicion;

typedef struct {
    Why *why;
    const Difference *difference;
    const GArray *extra; // The inputs that do not belong, or else those that came twice.
    bool has_foreign;    // There are some.
    bool lacks_some;
    GArray *lines; // Suspicion
} Inquest;

// suspects.c
void inquest_add(Inquest *inquest, SourceLine at, Clue clue);

// trail_clues.c
void clues_from_trail(Inquest *inquest, bool is_written);

// source_clues.c

enum { WHOLE_LIST = -1 };

// A launch, and the lines that set part of its shape or one of its arguments.
void clues_from_launch(Inquest *inquest, const CallSite *site, bool is_shape, int part, Clue clue);
// A call, its callers, what they are given, and the loops and tests around them.
void clues_from_call(Inquest *inquest, const CallSite *site, Clue clue);
// `boost` is added to each, for all that a rehearsal has ruled out.
void clues_from_source(Inquest *inquest, double boost);
