// Answers "why has this element this value?" from a trail of the run. docs/why.md describes what
// comes of it.
#pragma once

#include "checker/device/device.h"
#include "checker/diagnose/diagnose.h"
#include "checker/report/array.h"

#define EVERY_ELEMENT UINT64_MAX

enum { MAX_TRAIL_NODES = 1 << 24 };

// The parent fills this in. It names either an `element`, or an `array` and an `index` in that.
typedef struct WhyRequest {
    // As a user types it, or else #ALLOCATION+OFFSET:SIZE. Either may end in @MOMENT.
    const char *element;
    const NamedArray *array; // Unless it has a moment, it is found by its name.
    uint64_t index;          // With `lists_needs`, it may be EVERY_ELEMENT.
    const GPtrArray *shapes; // NamedArray, for the arrays that a lesson declares. It may be NULL.
    bool lists_needs;        // It is the solution's run.

    // For a wrong result. `needs` is what the solution's run gave, or NULL.
    const NamedArray *expected;
    double tolerance;
    const json_t *needs;
    const char *const *provided; // The files that are not the learner's. It may be NULL.

    const json_t *blocks; // From an earlier answer, or NULL.
    uint32_t max_nodes;
} WhyRequest;

typedef struct Why Why;

Why *why_new(Diagnosis *diagnosis, Host *host, Simulator *simulator, const WhyRequest *request);
Stepper *why_stepper(Why *why);

// Call this once the program has ended; the simulator is of no use afterwards. The answer has an
// `error`; or `needs`; or `why`, and for a wrong result `suspects`. If another run could follow
// more of the trail, it also has the `blocks` for that.
json_t *why_answer(Why *why);
