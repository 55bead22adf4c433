// What a run is to record for the views, beside its findings.
#pragma once

typedef enum {
    INSPECT_NOTHING,
    INSPECT_ONE_STEP, // The one at the focus.
    INSPECT_STEPS,    // The first ones and those near the focus, with who wrote what.
    INSPECT_COUNTS,
    INSPECT_DOWNLOADS, // See diagnose/downloads.h.
    INSPECT_WHY,       // See diagnose/why/why.h.
} Inspect;
