// A tape is what the debugger steps through: a window of one block's steps, with the memory that
// they can see and the debug information that names it. simulator/recorder.h makes tapes.
//
// It is a set of tables of plain rows, which refer to each other by index, so it is sent between
// processes as it is. Row zero of each table is blank, and stands for none. memory.h moves its
// memory backwards and forwards in time.
#pragma once

#include "checker/report/array.h"
#include "checker/trace/launch.h"

enum { TAPE_LANES = 32, TAPE_WARPS = 32 };

typedef uint32_t TapeText; // Where it starts in `texts`. Zero is the empty one.

typedef enum {
    SORT_VOID,
    SORT_NUMBER,
    SORT_BFLOAT,
    SORT_BOOL,
    SORT_CHAR,
    SORT_ENUM,
    SORT_POINTER,
    SORT_REFERENCE,
    SORT_ARRAY,
    SORT_STRUCT,
} TypeSort;

typedef struct {
    TypeSort sort;
    ElementType element; // How a scalar is stored.
    TapeText name;       // A pointer and an array have none.
    uint32_t target;     // What those two are of.
    uint64_t size;       // Zero for an array of unknown length.
    uint32_t first_member;
    uint32_t member_count;
} TapeType;

// Every tape's types begin with these.
#define TAPE_NUMBER(element) ((uint32_t)(element) + 1)
enum { TAPE_BOOL = ELEMENT_TYPE_COUNT + 1, TAPE_DIM3 };

// A base class is a member without a name.
typedef struct {
    TapeText name;
    uint32_t type;
    uint64_t offset;
    bool is_enumerator; // Its value is then the `offset`.
} TapeMember;

// What a variable's `where` is.
typedef enum {
    HOME_REGISTER, // An offset in each lane's part of the call's `registers`.
    HOME_LOCAL,    // The same in its `locals`.
    HOME_ARGUMENT, // An offset in the launch's arguments.
    HOME_SHARED,   // An address, without the block's window.
    HOME_GLOBAL,   // An address.
    HOME_CONSTANT, // Its value.
} VariableHome;

typedef struct {
    TapeText name;
    uint32_t type;
    uint32_t scope; // Zero if it is declared outside any function.
    int line;
    VariableHome home;
    bool is_parameter;
    uint64_t where;
} TapeVariable;

typedef struct {
    TapeText file;
    int line;
    uint32_t scope;
} TapeLine;

// A function, an inlined call, or a block of one. Its variables are in a row.
typedef struct {
    TapeText name;   // A block has none.
    uint32_t parent; // Zero for a function. It is less than the scope's own index.
    uint32_t owner;  // The function or inlined call that it is, or is a block of.
    uint32_t level;  // How many inlined calls deep that is.
    TapeLine caller; // Of an inlined call.
    uint32_t first_variable;
    uint32_t variable_count;
} TapeScope;

typedef struct {
    TapeText kernel;
    TapeLine site;
    Dim3 grid;
    Dim3 block;
} TapeLaunch;

typedef enum {
    BUFFER_GLOBAL,
    BUFFER_SHARED,
    BUFFER_DYNAMIC_SHARED,
    BUFFER_ARGUMENTS,
    BUFFER_LANES, // A call's registers or its local memory. Each lane has an equal part.
} BufferKind;

typedef struct {
    BufferKind kind;
    TapeText name;       // The program's, where it has one outside the kernel.
    TapeText first_name; // The one that it was allocated by.
    uint32_t type;       // Of its elements, if the host's code shows that.
    uint64_t id;         // The same in every run. Unless it is global, it is the block's own.
    uint64_t base;
    uint64_t size;
    uint64_t pitch;
    bool is_host_visible;
} TapeBuffer;

// Addresses that lead into a call's `locals`.
typedef struct {
    uint64_t base; // Lane zero's.
    uint64_t lane_step;
    uint32_t start;
    uint32_t size;
} TapeMapping;

// One call of a function by some lanes of a warp.
typedef struct {
    uint32_t caller; // It is less than the call's own index.
    TapeLine site;   // In the caller. Its line is zero in a library's code.
    uint32_t registers;
    uint32_t locals;
    uint32_t first_mapping;
    uint32_t mapping_count;
} TapeCall;

enum {
    STEP_BEGINS_LINE = 1 << 0, // Otherwise it goes on with one, as after a call or a wait.
    STEP_BEGINS_FUNCTION = 1 << 1,
    STEP_MEETS_BARRIER = 1 << 2,
    STEP_IS_PROLOGUE = 1 << 3, // It only fetches its function's parameters.
};

// Some lanes of a warp run a line, or a piece of one, with nothing else in between.
typedef struct {
    TapeLine at;
    uint32_t call;
    uint32_t lanes;
    uint32_t alive; // The warp's lanes that have not ended.
    uint32_t visit; // How often the warp has begun this line, this time included.
    uint32_t phase; // How many barriers the block has passed.
    uint32_t first_access;
    uint16_t depth; // Of the user's functions, inlined or not.
    uint8_t warp;
    uint8_t flags;
} TapeStep;

// `log` has, from `logged` on, each lane's distance from `origin` as an int32_t, and then each
// one's bytes. See memory.h for what those are.
typedef struct {
    uint32_t buffer;
    uint32_t lanes;
    uint32_t size;
    uint32_t set_lanes; // Those whose logged bytes something had written.
    uint32_t logged;
    bool is_read;
    bool is_write;
    uint64_t origin;
} TapeAccess;

// Where a finding arose.
typedef struct {
    uint32_t step;
    uint32_t lane;
    uint32_t kind; // FindingKind
    TapeLine at;
} TapeFinding;

// X(name, type of a row). The first kind is the same for all the tapes of a run.
// clang-format off
#define TAPE_SYMBOL_TABLES(X) \
    X(texts, char) \
    X(types, TapeType) \
    X(members, TapeMember) \
    X(variables, TapeVariable) \
    X(scopes, TapeScope) \
    X(lines, TapeLine) /* Those that have code. */ \
    X(launches, TapeLaunch) /* By number, as far as the run went. */
#define TAPE_BLOCK_TABLES(X) \
    X(buffers, TapeBuffer) \
    X(mappings, TapeMapping) \
    X(calls, TapeCall) \
    X(steps, TapeStep) \
    X(accesses, TapeAccess) \
    X(findings, TapeFinding) \
    X(log, uint8_t)
// clang-format on
#define TAPE_TABLES(X) TAPE_SYMBOL_TABLES(X) TAPE_BLOCK_TABLES(X)

// A gap between two steps of a run.
typedef struct {
    uint64_t turn; // Blocks have one each, from 1, in the order in which they begin.
    uint64_t step; // How many of that block's lie before it.
} Position;

typedef struct {
    Position start;
    uint32_t launch;
    uint64_t block;
    uint64_t window;             // What the block's shared addresses have in common.
    uint32_t arguments;          // Their buffer.
    uint32_t ended_warps;        // By the end of the tape.
    bool is_last;                // The block has no later steps.
    bool has_company;            // Other blocks, or the host, have run since it began.
    TapeStep before[TAPE_WARPS]; // Each warp's last one before the tape. Its `call` is void.
} TapeHead;

typedef struct Tape Tape;

// Fills in some of a buffer as it is after the last step, with a bit for each byte that is set.
typedef void TapeFetch(void *data, uint32_t buffer, uint64_t offset, uint32_t size, uint8_t *bytes,
                       uint8_t *set_bits);

struct Tape {
    TapeHead head;
#define X(name, type) GArray *name;
    TAPE_TABLES(X)
#undef X
    GHashTable *text_starts;

    // For memory.h.
    GHashTable *pages;
    uint32_t undone;  // How many of the last accesses are.
    TapeFetch *fetch; // NULL once it has left the simulator.
    void *fetch_data;
    uint64_t missed; // The address of the latest bytes that were wanted and are not on it.
};

// It shares the symbol tables of `kin`, if there is one.
Tape *tape_new(const Tape *kin);
void tape_free(Tape *tape);

// tape_steps(tape, index) and so on give a row; for an index that is too large, the blank one. A
// row moves when its table grows.
#define X(name, type)                                                                 \
    static inline type *tape_##name(const Tape *tape, uint64_t index)                 \
    {                                                                                 \
        return &g_array_index(tape->name, type, index < tape->name->len ? index : 0); \
    }
TAPE_TABLES(X)
#undef X

// Returns the new row's index.
static inline uint32_t tape_add(GArray *table, const void *row)
{
    return g_array_append_vals(table, row, 1)->len - 1;
}

// Equal texts get the same number.
TapeText tape_add_text(Tape *tape, const char *text);
// A pointer to a type, or an array of it.
uint32_t tape_derive_type(Tape *tape, TypeSort sort, uint32_t target, uint64_t length);

static inline Position tape_position(const Tape *tape, uint32_t step)
{
    return (Position){tape->head.start.turn, tape->head.start.step + step - 1};
}

static inline bool position_is_before(Position one, Position other)
{
    return one.turn != other.turn ? one.turn < other.turn : one.step < other.step;
}

static inline bool tape_buffer_is_named(const Tape *tape, const TapeBuffer *buffer,
                                        const char *name)
{
    return g_str_equal(tape_texts(tape, buffer->name), name) ||
           g_str_equal(tape_texts(tape, buffer->first_name), name);
}

// The index after a step's last access.
static inline uint32_t tape_accesses_end(const Tape *tape, uint32_t step)
{
    return MIN(step + 1 < tape->steps->len ? tape_steps(tape, step + 1)->first_access : UINT32_MAX,
               tape->accesses->len);
}

// Only the pages that memory.h has fetched go with it. Bytes that are no tape give NULL.
GBytes *tape_pack(Tape *tape);
Tape *tape_unpack(GBytes *bytes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tape, tape_free)
