// PTX as a syntax tree, with names resolved. Of an instruction it knows only what opcodes.h says.
// A module lives as long as the process that parsed it.
#pragma once

#include "checker/base/error.h"
#include "checker/simulator/ptx/opcodes.h"

#include <stdint.h>

typedef enum {
    TYPE_NONE,
    TYPE_UNSIGNED,
    TYPE_SIGNED,
    TYPE_FLOAT,  // With 8 bits, .e4m3.
    TYPE_BFLOAT, // With 8 bits, .e5m2.
    TYPE_PREDICATE
} TypeKind;

typedef struct {
    uint8_t kind;   // TypeKind; the untyped .b32 counts as unsigned.
    uint8_t bits;   // Of one element.
    bool is_packed; // Two elements side by side, as in .f16x2.
} PtxType;

static inline unsigned ptx_type_bytes(PtxType type)
{
    return (unsigned)type.bits / 8 << type.is_packed;
}

typedef enum {
    SPACE_GENERIC,
    SPACE_REGISTER,
    SPACE_GLOBAL,
    SPACE_CONSTANT,
    SPACE_SHARED,
    SPACE_LOCAL,
    SPACE_PARAMETER,
    SPACE_FUNCTION,
    SPACE_LABEL,
} PtxSpace;

// How other translation units see a symbol. Of the last three, a later one overrides an earlier.
typedef enum { LINKAGE_INTERNAL, LINKAGE_EXTERN, LINKAGE_WEAK, LINKAGE_VISIBLE } PtxLinkage;

typedef struct PtxSymbol PtxSymbol;
typedef struct PtxFunction PtxFunction;
typedef struct PtxChain PtxChain;

// An address inside an initialiser.
typedef struct {
    uint64_t offset;
    unsigned size;
    unsigned shift; // When it gives only one byte of the address.
    PtxSymbol *symbol;
    int64_t addend;
} PtxRelocation;

struct PtxSymbol {
    const char *name;
    PtxSpace space;
    PtxType type;
    uint64_t size;
    uint32_t alignment;
    PtxLinkage linkage;
    bool is_extern; // It is a variable that no unit defines.
    bool is_managed;
    // For a register, a parameter or a local: its number in the function. For any other variable
    // or a function: its number in the module. For a label: the instruction that follows it.
    uint32_t index;
    GByteArray *initial; // May be shorter than the variable.
    GArray *relocations;
    PtxFunction *function;
    const void *family; // See fragments.h.
};

typedef enum {
    OPERAND_SYMBOL,
    OPERAND_INTEGER,
    OPERAND_REAL, // `value` holds the bits of a double.
    OPERAND_FLOAT_BITS,
    OPERAND_LIST, // {a, b} or (a, b); or [a, {b, c}] if it is an address.
    OPERAND_PAIR, // a|b
    OPERAND_NAME, // Not declared: a special register, or the sink `_`.
} OperandKind;

typedef struct PtxOperand {
    OperandKind kind;
    bool is_address; // In [brackets].
    bool is_negated; // With `!`, or with `-` in a vmad.
    PtxSymbol *symbol;
    const char *name;
    const char *selector; // The `b0` of `r.b0`, in a video instruction; or NULL.
    uint64_t value;       // Or the offset from the symbol.
    struct PtxOperand *items;
    unsigned count;
} PtxOperand;

// Each translation unit has this many numbers for its files.
enum { FILES_PER_UNIT = 1 << 16, MAX_UNITS = 1 << 14 };

typedef struct {
    int file;
    int line;
} PtxLocation;

typedef struct {
    const char *text; // The whole mnemonic, such as "add.rn.f32".
    Opcode opcode;
    const char **modifiers; // All but the types, interned. Ends with NULL.
    PtxType *types; // At least two can be read, of which those past the count are TYPE_NONE.
    unsigned type_count;
    int minimum_sm;
    bool is_known; // The table has its opcode, its modifiers and its number of types.
} PtxMnemonic;

typedef struct {
    const PtxMnemonic *mnemonic;
    PtxOperand *guard; // NULL if it always runs.
    PtxOperand *operands;
    unsigned count;
    bool is_unreadable; // Its operands use syntax that the parser lacks.
    PtxLocation at[2];  // Where it was written, and the line that this was inlined into.
    int ptx_line;
} PtxInstruction;

struct PtxFunction {
    PtxSymbol *symbol;
    unsigned unit; // The translation unit that it comes from.
    bool is_kernel;
    bool is_defined;
    uint32_t max_threads; // From __launch_bounds__, or zero.
    uint32_t cluster[3];  // From __cluster_dims__, or zeros.
    uint32_t max_cluster_blocks;
    bool needs_cluster;
    GPtrArray *results;
    GPtrArray *parameters;
    GPtrArray *locals; // Every register, parameter and local variable, by index.
    GArray *body;      // PtxInstruction
    // chains.c and idioms.c make these when they first need them.
    PtxChain *chains;
    GArray *compares;
    // The instruction at each of its labels that .debug_info names, in the order of that section,
    // as uint32_t. NULL if it names none.
    GArray *debug_marks;
    GPtrArray *debug_parameters; // The same for its parameters' symbols.
};

typedef struct {
    GPtrArray *variables;
    GPtrArray *functions;
    GHashTable *symbols; // By name. A public one hides those that are internal to some unit.
    GPtrArray *units;    // For each translation unit, the symbols that it names, in such a table.
    int target;          // 75 for `.target sm_75`, or zero. The highest of its units'.
    GHashTable *files;   // Paths by number.
    bool has_matrices;
} PtxModule;

PtxModule *ptx_parse(const char *text, GError **error);
// Parses one more translation unit, and links it with those that a module has.
bool ptx_add_unit(PtxModule *module, const char *text, GError **error);

static inline bool ptx_is(const PtxInstruction *instruction, Opcode opcode)
{
    return instruction->mnemonic->opcode == opcode;
}

bool ptx_is_among(const PtxInstruction *instruction, const Opcode *opcodes); // To OPCODE_UNKNOWN.
#define ptx_is_any(instruction, ...) \
    ptx_is_among(instruction, (const Opcode[]){__VA_ARGS__, OPCODE_UNKNOWN})

// Whether its opcode has any of some OPCODE_ flags.
static inline bool ptx_does(const PtxInstruction *instruction, unsigned properties)
{
    return opcode_facts[instruction->mnemonic->opcode].properties & properties;
}

// `shared` also stands for `shared::cta`, and `param` for `param::entry` and `param::func`.
bool ptx_has(const PtxInstruction *instruction, const char *modifier);

// Calls `visit` for each symbol in an operand.
void ptx_visit_symbols(const PtxOperand *operand, void (*visit)(PtxSymbol *, void *), void *data);

// Whether the first operand is written, not read.
bool ptx_has_destination(const PtxInstruction *instruction);

// The same, counting a call's results and a store to a parameter.
bool ptx_defines(const PtxInstruction *instruction);

// Where a branch leads, or NULL for any other instruction.
const PtxSymbol *ptx_branch_label(const PtxInstruction *instruction);

// Whether a symbol is one of a function's registers or parameters.
bool ptx_is_local(const PtxSymbol *symbol);
