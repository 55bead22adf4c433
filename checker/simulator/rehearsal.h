// Runs a program's work on the device again and again, each time with one small change, to find
// the lines at which a change could put a wrong result right. The host's part stays as it was.
//
// A change is to one operation, to the variables of one line, or to one launch: another operator,
// another operand, one more or less, a further term. No detector watches these runs.
#pragma once

#include "checker/simulator/trail.h"

typedef enum { CHANGE_CODE, CHANGE_SHAPE, CHANGE_ARGUMENT, CHANGE_FILL } ChangeKind;

typedef struct {
    ChangeKind kind;
    unsigned boldness; // From zero, for the commonest slips, to MAX_BOLDNESS.
    DeviceLine line;   // Of code.
    CallSite *site;    // Of the others.
    const Launch *launch;
    unsigned argument;
} Change;

enum { MAX_BOLDNESS = 2 };

typedef struct {
    Region result;
    uint32_t cue_count; // As rehearsal_count_cues() gave it when the result was taken.
    const uint8_t *actual;
    uint64_t max_operations; // For all the runs together.
    // The likelier changes come first. This is asked again at each one's turn, and zero leaves it
    // out.
    double (*likelihood)(void *data, const Change *change);
    // Hears of each run that ends without a fault and gives other bytes than the actual ones.
    void (*judge)(void *data, const Change *change, const uint8_t *bytes);
    void *data;
} Rehearsal;

// How much work a trail with `keeps_script` has recorded.
uint32_t rehearsal_count_cues(const Trail *trail);

// Call this once the program has ended. The trail can still be read afterwards, but memory cannot.
// Returns the share of the changes that there was time for, which is zero if the work cannot be
// repeated.
double rehearsal_run(Trail *trail, const Rehearsal *rehearsal);
