// A PTX function, decoded once into operations that each act on a whole warp.
#pragma once

#include "checker/simulator/exec/meanings.h"
#include "checker/simulator/module.h"

typedef struct Warp Warp;
typedef struct Frame Frame;
typedef struct Op Op;

typedef enum {
    FLOW_NEXT,
    FLOW_MOVED, // The handler has put its lanes somewhere else.
    FLOW_STOP,  // The kernel is over.
} Flow;

typedef Flow Handler(Warp *warp, const Op *op, uint32_t lanes);

// Computes all 32 lanes, whether or not they are active.
typedef void LaneKernel(void *result, const void *a, const void *b, const void *c);

enum { MAX_VALUES = 4 };

// A parameter or result of a call: one run of `size` bytes for each lane.
typedef struct {
    uint32_t offset;
    uint32_t size;
} Parcel;

// The headers in which an instruction can have been written.
enum { HEADER_INTRINSICS = 1 << 0, HEADER_GROUPS = 1 << 1, HEADER_OTHER = 1 << 2 };

struct Op {
    LaneKernel *kernel; // With neither this nor a handler, it is a branch.
    Handler *handler;
    bool is_plain;  // It has a kernel and no guard.
    bool is_choice; // It is a branch with a guard.
    uint8_t header; // Zero if the user wrote it.
    uint8_t alias;  // As in detect/aliases.h. `text` is then the array's name.
    Value guard;
    uint32_t guard_flip;
    Value targets[MAX_VALUES];
    Value sources[MAX_VALUES];
    Place place;    // The user's line, if the function is the user's.
    uint8_t count;  // Of elements in a vector.
    uint8_t mode;   // The handler's own.
    uint32_t flags; // ACCESS_ flags.
    Form form;
    Meaning *meaning;
    int64_t number; // An offset, or the destination of a branch.
    Parcel parcel;
    GArray *parcels; // A call's results, then its arguments.
    Routine *callee;
    const char *text;
};

// Part of a frame that a pointer can lead to. Its state bytes lie apart from it.
typedef struct {
    Parcel parcel;
    uint32_t state;
    bool is_parameter;
} Area;

// A local variable: what one pointer into an area may reach.
typedef struct {
    Allocation allocation;
    Area area;
    uint32_t start;
    bool is_users_array;
    bool *is_dead_at; // For each operation: its scope has ended. NULL if it never does.
} View;

typedef struct {
    Value value;
    Place place;
} UnsetRegister;

struct Routine {
    Module *module;
    const PtxFunction *function;
    uint32_t source;  // Of what is unwritten in it.
    uint32_t index;   // In Simulator.routines.
    Op *_Atomic ops;  // NULL until it is first called.
    uint32_t *starts; // The first operation of each instruction, and then the end.
    Value *places;    // Of the function's registers, by index.
    uint8_t *constants;
    uint32_t frame_size;
    GArray *parcels; // Its results, then its parameters.
    GArray *areas;
    GPtrArray *views;
    GArray *unset;
    uint32_t stack_bytes;   // What a call takes of a GPU's stack.
    bool has_unknown_stack; // It is a kernel whose stack the driver cannot size beforehand.
};

Routine *routine_new(Module *module, const PtxFunction *function);
void routine_decode(Routine *routine);

// Where a kernel's parameter lies among its arguments.
uint32_t routine_parameter_offset(const PtxFunction *kernel, const PtxSymbol *parameter);
