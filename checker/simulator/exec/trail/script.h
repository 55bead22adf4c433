// The work that a run gave the device, in a form that can be done again without the program.
#pragma once

#include "checker/simulator/exec/warp.h"
#include "checker/simulator/trail.h"

typedef enum { CUE_SEND, CUE_FILL, CUE_COPY, CUE_LAUNCH } CueKind;

typedef struct {
    CueKind kind;
    CallSite *site;
    Region to;
    Region from;
    uint8_t *bytes;
    Launch *launch;
    unsigned device;
} Cue;

typedef struct {
    GArray *starts; // A Cue for each allocation, which has no bytes if it starts unwritten.
    GArray *cues;
    uint64_t bytes;
    bool is_lost; // It grew too large, or met work that cannot be done again.
} Script;

Script *script_new(void);
// These do nothing if `script` is NULL. The second takes the bytes that are now at `to`, unless it
// is a copy or a launch.
void script_add_allocation(Script *script, Allocation *allocation, bool has_contents);
void script_add(Script *script, Cue cue);

// Gives each allocation storage of its own, whether or not it has been freed.
void script_take_memory(const Script *script, Simulator *simulator);
void script_reset_memory(const Script *script);
// Says whether it ran without a fault.
bool script_perform(const Cue *cue, Simulator *simulator);
