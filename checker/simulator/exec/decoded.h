// A PTX function, decoded once into operations that each act on a whole warp.
#pragma once

#include "checker/simulator/exec/op.h"
#include "checker/simulator/module.h"

// Part of a frame that a pointer can lead to. Its bytes' states lie apart from it.
typedef struct {
    ParameterSlot param_slot;
    uint32_t state;
    bool is_parameter;
} Area;

// A local variable: what one pointer into an area may reach.
typedef struct {
    Allocation allocation;
    Area area;
    uint32_t start;
    InstructionRange scope; // Of one of the user's arrays, if it is known; or else empty.
} View;

typedef struct {
    const PtxSymbol *symbol;
    DeviceLine device_line;
} UnsetRegister;

// What schedule.c knows of a kernel's waits for other blocks.
typedef enum { WAITS_UNKNOWN, WAITS_IGNORED, WAITS_POSSIBLE, WAITS_SEEN } Waits;

// A kernel's prologues compute what its threads would otherwise each compute again: once for the
// launch, once for each block, and once for each position of a warp in a block.
typedef enum { STAGE_LAUNCH, STAGE_BLOCK, STAGE_WARP, STAGE_COUNT } Stage;

typedef struct Code Code;

struct DecodedFunction {
    Waits waits;
    Module *module;
    const PtxFunction *function;
    uint32_t source;      // Of what is unwritten in it.
    uint32_t index;       // In Simulator.functions.
    _Atomic bool has_run; // Or is about to. Until then, another core may be decoding it.
    Op *ops;              // NULL until it is decoded.
    const Op *prologues[STAGE_COUNT]; // Each ends with an OP_NONE.
    Code *inlined_code;               // What a call of it turns into, or NULL.
    DecodedFunction *stepped; // Its second decoding, for stepping.h. NULL until it is needed.
    bool is_stepped;          // This is one.
    bool is_being_decoded;
    Value *homes;      // Of the function's registers, by index. NO_HOME unless it is in the frame.
    DeviceLine *lines; // Of each instruction.
    uint8_t *constants;
    uint32_t constant_size;
    uint32_t frame_size;
    uint32_t scratch_size;
    Value *tracked; // A kernel's registers that may be affine, by slot.
    uint8_t slot_count;
    uint64_t scratch_slots;
    uint64_t prologue_slots;  // Those that the warps' prologue sets.
    GArray *param_slots;      // Its results, then its parameters.
    GPtrArray *shared_arrays; // Of a kernel, if shared_space.c has placed them.
    GArray *areas;
    GPtrArray *views;
    GArray *unset;
    uint32_t stack_bytes;   // What a call takes of a GPU's stack.
    bool has_unknown_stack; // It is a kernel whose stack the driver cannot size beforehand.
};

DecodedFunction *decoded_new(Module *module, const PtxFunction *function);
// The form of a function that stepping observers see.
DecodedFunction *decoded_stepped(DecodedFunction *decoded);
// Decodes a callee of the function that is being decoded, unless that is done. Fails if it is
// recursive, or if too many wait on each other.
bool decoded_decode(DecodedFunction *decoded);

// Call this before it first runs, from any core.
void decoded_prepare(DecodedFunction *decoded);

// The index of the function's instruction that an operation stands for, or was inlined at.
uint32_t decoded_position(const DecodedFunction *decoded, const Op *op);

// Where a kernel's parameter lies among its arguments.
uint32_t decoded_parameter_offset(const PtxFunction *kernel, const PtxSymbol *parameter);
