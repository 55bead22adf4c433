// What a function's instructions mean to the debugger: the line and the scope that each is in, and
// the variables that it sets. Charting a function adds it to the symbol tables of a tape.
#pragma once

#include "checker/simulator/exec/decoded.h"
#include "checker/tape/tape.h"

// The compiler gives a variable a new register at each assignment. The variable has the value of
// whichever of those was set last, which unlike a list of ranges holds wherever paths join.
typedef struct {
    uint32_t variable;
    const PtxSymbol *held_in;
    bool may_be_idle; // It copies another of the variable's registers, as happens where paths join.
} Setting;

typedef struct {
    TapeLine at;       // Its line is zero if no line of the user's leads there in this function.
    bool is_prologue;  // It only fetches the parameters.
    bool repeats_line; // It is the branch back of a loop that is all on one line.
    uint32_t first_setting;
    uint32_t setting_count;
} Spot;

typedef struct {
    Spot *spots; // For each instruction.
    GArray *settings;
    uint32_t register_bytes; // That a lane's variables take.
    uint32_t levels;         // One more than that of its deepest scope.
    uint32_t first_line;     // Its rows of `lines` and `scopes`.
    uint32_t after_line;
    uint32_t first_scope;
    uint32_t after_scope;
} Chart;

// Like the simulator, it is never freed.
typedef struct {
    Tape *symbols;
    GPtrArray *charts; // By the function's index.
    GHashTable *types; // By the address of their entry.
    GHashTable *units; // Those whose variables outside functions have been added.
    unsigned surveyed; // How many of the simulator's functions have been looked at.
} Atlas;

void atlas_init(Atlas *atlas);
const Chart *atlas_chart(Atlas *atlas, const DecodedFunction *decoded);
// Charts every function of the user's that has been loaded.
void atlas_survey(Atlas *atlas, const Simulator *simulator);

// types.c. The type of a variable or a member.
uint32_t atlas_type_of(Atlas *atlas, Dwarf_Die *die);

// variables.c
typedef struct {
    Atlas *atlas;
    Module *module;
    const PtxFunction *function;
    Chart *chart;
    GHashTable *holders; // For each register's name, a GArray of the variables that it holds.
    unsigned arguments;  // How many of those of a kernel have been met.
} Charting;

// Adds a variable or a parameter to a scope, unless it is nowhere to be found.
void variables_add(Charting *charting, Dwarf_Die *die, uint32_t scope);
void variables_add_outer(Charting *charting);
void variables_find_settings(Charting *charting);
