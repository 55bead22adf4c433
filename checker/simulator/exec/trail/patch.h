// One change that a rehearsal tries, as edits to what some operations read or give. The code
// itself is never altered: an observer makes each edit as its operation runs.
#pragma once

#include "checker/simulator/exec/code.h"
#include "checker/simulator/exec/trail/script.h"
#include "checker/simulator/rehearsal.h"

typedef enum {
    TERM_CONSTANT,
    TERM_REGISTER,
    TERM_THREAD, // `bits` is the axis of these four.
    TERM_BLOCK,
    TERM_BLOCK_SIZE,
    TERM_GRID_SIZE,
    TERM_ARGUMENT,    // `bits` is its offset.
    TERM_OVERWRITTEN, // What a store is about to replace.
} TermKind;

// A value that code could have used.
typedef struct {
    TermKind kind;
    PtxType type;
    Value home;
    uint64_t bits;
} Term;

enum { EDIT_RESULT = -1, EDIT_OPERATION = -2, MAX_EDITS = 6 };

// An operand or the result x becomes `operation`(x, term); where the operation is OPERATION_exch,
// that is the term. With EDIT_OPERATION, the result is that of `operation` on the usual operands.
typedef struct {
    const Op *op;
    int operand;
    Operation operation;
    Term term;
} Edit;

typedef struct {
    Change change;
    double likelihood;
    unsigned edit_count;
    Edit edits[MAX_EDITS];
    Launch *(*alter)(const Launch *launch, unsigned a, unsigned b); // NULL if it cannot.
    unsigned a, b;
} Patch;

// What a run without changes has shown of an operation on a line of the user's.
typedef struct {
    const Op *op;
    const DecodedFunction *decoded;
    const Kernel *kernel; // NULL if several run it.
    GArray *terms;        // Term: those that are at hand there.
    uint64_t *digests;    // Of all the values of each term, and then of each operand.
} Sighting;

// Its width is that of the term's type.
void term_evaluate(const Term *term, const Warp *warp, const Op *op, uint64_t values[LANES]);

// patches.c

// The function's variables that have been set before an operation, its constants, the launch's
// arguments, and the thread's position.
GArray *patches_list_terms(const Warp *warp, const Op *op);
// Adds the changes to the code, from a list of Sighting in which each function's are in order.
void patches_add_for_code(GArray *patches, const GPtrArray *sightings);

// launch_patches.c
void patches_add_for_cue(GArray *patches, const Cue *cue);

// The type of what an operation reads, as far as it says.
PtxType patch_operand_type(const Op *op, int operand);
