// What a kernel could do in any of its blocks, as far as its code and that of its callees show.
// Where they cannot show it, the answer is yes.
#pragma once

#include "checker/simulator/ptx/ptx.h"

typedef struct {
    bool is_steered;       // What it loads may decide an address, a branch or a divisor.
    bool follows_pointers; // It may write through a pointer that is no argument and no variable's.
    bool is_opaque;        // It may reach memory in a way that observers do not hear of.
    GPtrArray *variables;  // The symbols of global memory that it names.
    GPtrArray *steered;    // NULL until reach_list_steered() is called.
} Reach;

// It is worked out once for each kernel.
const Reach *reach_find(const PtxFunction *kernel);

// The loads and stores for which what a kernel loads may decide the address, or whether they run.
// It is worked out once too. What a function keeps in its own frame does not count as loaded.
const GPtrArray *reach_list_steered(const PtxFunction *kernel);
