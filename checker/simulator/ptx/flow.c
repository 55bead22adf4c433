#include "checker/simulator/ptx/flow.h"

static const PtxInstruction *instruction_at(const PtxFunction *function, unsigned index)
{
    return &g_array_index(function->body, PtxInstruction, index);
}

// A set of a function's registers and parameters.
typedef struct {
    uint64_t *words;
    bool is_hit;
} Set;

static void set_test(PtxSymbol *symbol, void *data)
{
    Set *set = data;
    set->is_hit |= ptx_is_local(symbol) && set->words[symbol->index / 64] >> symbol->index % 64 & 1;
}

static void set_add(PtxSymbol *symbol, void *data)
{
    if (ptx_is_local(symbol))
        ((Set *)data)->words[symbol->index / 64] |= UINT64_C(1) << symbol->index % 64;
}

static void visit_sources(const PtxInstruction *instruction, void (*visit)(PtxSymbol *, void *),
                          Set *set)
{
    for (unsigned i = ptx_has_destination(instruction); i < instruction->count; i++)
        ptx_visit_symbols(&instruction->operands[i], visit, set);
    if (instruction->guard)
        ptx_visit_symbols(instruction->guard, visit, set);
}

static size_t set_size(const PtxFunction *function)
{
    return (function->locals->len / 64 + 1) * sizeof(uint64_t);
}

typedef enum { FLOW_IGNORES, FLOW_CARRIES, FLOW_STOPS } Flow;

// The functions that a value has been followed into.
typedef struct {
    GHashTable *parameters; // For each, whether the function may return what it is given there.
    unsigned depth;
} Calls;

typedef Flow FlowRule(const PtxInstruction *user, Set *holders, Calls *calls);

// Follows a value from register to register, and returns the first instruction at which it stops.
// If there is none, it sets *is_returned, unless that is NULL.
static const PtxInstruction *follow(const PtxFunction *function, const PtxSymbol *symbol,
                                    FlowRule *rule, Calls *calls, bool *is_returned)
{
    size_t size = set_size(function);
    g_autofree uint64_t *words = g_malloc0(size);
    g_autofree uint64_t *before = g_malloc0(size);
    Set holders = {words, false};
    set_add((PtxSymbol *)symbol, &holders);
    while (memcmp(before, words, size) != 0) {
        memcpy(before, words, size);
        for (unsigned i = 0; i < function->body->len; i++) {
            const PtxInstruction *instruction = instruction_at(function, i);
            holders.is_hit = false;
            visit_sources(instruction, set_test, &holders);
            Flow flow = holders.is_hit ? rule(instruction, &holders, calls) : FLOW_IGNORES;
            if (flow == FLOW_STOPS)
                return instruction;
            if (flow == FLOW_CARRIES && !ptx_is(instruction, OPCODE_setp))
                ptx_visit_symbols(instruction->operands, set_add, &holders);
        }
    }
    holders.is_hit = false;
    for (unsigned i = 0; is_returned && i < function->results->len; i++)
        set_test(function->results->pdata[i], &holders);
    if (is_returned)
        *is_returned = holders.is_hit;
    return NULL;
}

static Flow until_computed(const PtxInstruction *user, Set *holders G_GNUC_UNUSED,
                           Calls *calls G_GNUC_UNUSED)
{
    return ptx_is(user, OPCODE_mov) ? FLOW_CARRIES : FLOW_STOPS;
}

const PtxInstruction *flow_first_use(const PtxFunction *function, const PtxSymbol *symbol)
{
    return follow(function, symbol, until_computed, NULL, NULL);
}

static bool reaches_memory(const PtxInstruction *instruction)
{
    if (ptx_is(instruction, OPCODE_ld) && ptx_has(instruction, "param")) {
        const PtxSymbol *source = instruction->operands[instruction->count - 1].symbol;
        return !source || source->space == SPACE_REGISTER;
    }
    for (unsigned i = 0; i < instruction->count; i++)
        if (instruction->operands[i].is_address)
            return true;
    return ptx_is(instruction, OPCODE_call);
}

static Flow until_memory(const PtxInstruction *user, Set *holders G_GNUC_UNUSED,
                         Calls *calls G_GNUC_UNUSED)
{
    return reaches_memory(user)        ? FLOW_STOPS
           : ptx_has_destination(user) ? FLOW_CARRIES
                                       : FLOW_IGNORES;
}

bool flow_is_idle(const PtxFunction *function, const PtxSymbol *parameter)
{
    return follow(function, parameter, until_memory, NULL, NULL) == NULL;
}

static FlowRule until_written;

// Each parameter is followed once. A call that is still being followed may return its value.
static bool parameter_may_write(const PtxFunction *callee, const PtxSymbol *parameter, Calls *calls,
                                bool *is_returned)
{
    enum { MAX_DEPTH = 200 }; // For the stack's sake.
    void *known = NULL;
    if (g_hash_table_lookup_extended(calls->parameters, parameter, NULL, &known)) {
        *is_returned = known;
        return false;
    }
    g_hash_table_insert(calls->parameters, (void *)parameter, GINT_TO_POINTER(true));
    bool may_write =
        ++calls->depth > MAX_DEPTH || follow(callee, parameter, until_written, calls, is_returned);
    calls->depth--;
    g_hash_table_insert(calls->parameters, (void *)parameter, GINT_TO_POINTER(*is_returned));
    return may_write;
}

// The operands of a call are its results, if it has any, the function, and its arguments.
static bool callee_may_write(const PtxInstruction *call, Set *holders, Calls *calls)
{
    unsigned position = call->operands->kind == OPERAND_LIST;
    const PtxSymbol *symbol = call->operands[position].symbol;
    const PtxFunction *callee = symbol ? symbol->function : NULL;
    const PtxOperand *arguments = &call->operands[MIN(position + 1, call->count - 1)];
    if (!callee || !callee->is_defined || arguments->count != callee->parameters->len)
        return true;
    for (unsigned i = 0; i < arguments->count; i++) {
        bool is_returned = false;
        holders->is_hit = false;
        ptx_visit_symbols(&arguments->items[i], set_test, holders);
        if (holders->is_hit &&
            parameter_may_write(callee, callee->parameters->pdata[i], calls, &is_returned))
            return true;
        if (position && is_returned)
            ptx_visit_symbols(call->operands, set_add, holders);
    }
    return false;
}

static Flow until_written(const PtxInstruction *user, Set *holders, Calls *calls)
{
    bool is_passed = ptx_has(user, "param");
    // Only a copy to global memory is in a bulk group.
    if ((ptx_is(user, OPCODE_ld) && !is_passed) ||
        (ptx_is(user, OPCODE_wmma) && ptx_has(user, "load")) ||
        (ptx_is(user, OPCODE_cp) && !ptx_has(user, "bulk_group")))
        return FLOW_IGNORES;
    if (ptx_is(user, OPCODE_call))
        return callee_may_write(user, holders, calls) ? FLOW_STOPS : FLOW_IGNORES;
    return !is_passed && reaches_memory(user) ? FLOW_STOPS : FLOW_CARRIES;
}

bool flow_may_write(const PtxFunction *function, const PtxSymbol *parameter)
{
    g_autoptr(GHashTable) parameters = g_hash_table_new(NULL, NULL);
    return parameter_may_write(function, parameter, &(Calls){parameters, 0}, &(bool){false});
}

// The last instruction of the innermost loop around one, or zero.
static unsigned find_loop_end(const PtxFunction *function, unsigned index)
{
    for (unsigned i = index; i < function->body->len; i++) {
        const PtxSymbol *label = ptx_branch_label(instruction_at(function, i));
        if (label && label->index <= index)
            return i;
    }
    return 0;
}

static bool leaves_loop(const PtxFunction *function, unsigned index, unsigned end)
{
    const PtxSymbol *label = ptx_branch_label(instruction_at(function, index));
    return index == end || (label && label->index > end);
}

bool flow_decides_loop(const PtxFunction *function, const PtxInstruction *load)
{
    unsigned index = (unsigned)(load - instruction_at(function, 0));
    unsigned end = find_loop_end(function, index);
    g_autofree uint64_t *words = g_malloc0(set_size(function));
    Set holders = {words, false};
    ptx_visit_symbols(load->operands, set_add, &holders);
    for (unsigned i = index + 1; i <= end; i++) {
        const PtxInstruction *instruction = instruction_at(function, i);
        holders.is_hit = false;
        visit_sources(instruction, set_test, &holders);
        // Unoptimised code follows each guarded branch with one for the other way.
        if (holders.is_hit && ptx_branch_label(instruction))
            return leaves_loop(function, i, end) ||
                   (i + 1 < end && !instruction_at(function, i + 1)->guard &&
                    leaves_loop(function, i + 1, end));
        if (holders.is_hit && ptx_has_destination(instruction))
            ptx_visit_symbols(instruction->operands, set_add, &holders);
    }
    return false;
}

typedef struct {
    GHashTable *seen;
    uint64_t bytes;
    GPtrArray *arrays; // Or NULL.
} SharedTally;

static void tally_shared(PtxSymbol *symbol, void *data)
{
    SharedTally *tally = data;
    // A kernel that is named is launched, not called.
    bool is_child =
        symbol->function && symbol->function->is_kernel && g_hash_table_size(tally->seen) > 0;
    if ((symbol->space != SPACE_SHARED && symbol->space != SPACE_FUNCTION) || is_child ||
        !g_hash_table_add(tally->seen, symbol))
        return;
    tally->bytes += symbol->size;
    if (tally->arrays && symbol->space == SPACE_SHARED && !symbol->is_extern)
        g_ptr_array_add(tally->arrays, symbol);
    for (unsigned i = 0; symbol->function && i < symbol->function->body->len; i++) {
        const PtxInstruction *instruction = instruction_at(symbol->function, i);
        for (unsigned j = 0; j < instruction->count; j++)
            ptx_visit_symbols(&instruction->operands[j], tally_shared, tally);
    }
}

uint64_t flow_shared_bytes(const PtxFunction *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    SharedTally tally = {seen, .bytes = 0};
    tally_shared(kernel->symbol, &tally);
    return tally.bytes;
}

GPtrArray *flow_shared_arrays(const PtxFunction *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    SharedTally tally = {seen, 0, g_ptr_array_new()};
    tally_shared(kernel->symbol, &tally);
    return tally.arrays;
}

bool flow_can_call(const PtxFunction *kernel, const PtxSymbol *function)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (function)
        tally_shared(kernel->symbol, &(SharedTally){seen, .bytes = 0});
    return g_hash_table_contains(seen, function);
}

static bool is_indirect_call(const PtxInstruction *instruction)
{
    unsigned position = instruction->count > 0 && instruction->operands->kind == OPERAND_LIST;
    const PtxSymbol *target =
        position < instruction->count ? instruction->operands[position].symbol : NULL;
    return ptx_is(instruction, OPCODE_call) && target && !target->function;
}

bool flow_calls_indirectly(const PtxFunction *kernel)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    tally_shared(kernel->symbol, &(SharedTally){seen, .bytes = 0});
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, seen);
    for (PtxSymbol *symbol = NULL; g_hash_table_iter_next(&iterator, (void **)&symbol, NULL);)
        for (unsigned i = 0; symbol->function && i < symbol->function->body->len; i++)
            if (is_indirect_call(instruction_at(symbol->function, i)))
                return true;
    return false;
}

// `visited` has the functions that have been entered, and whether each has been left again.
static bool leads_to_cycle(const PtxFunction *function, GHashTable *visited)
{
    void *is_left = NULL;
    if (g_hash_table_lookup_extended(visited, function, NULL, &is_left))
        return !is_left;
    g_hash_table_insert(visited, (void *)function, NULL);
    for (unsigned i = 0; i < function->body->len; i++) {
        const PtxInstruction *call = instruction_at(function, i);
        for (unsigned j = 0; j < call->count && ptx_is(call, OPCODE_call); j++) {
            const PtxSymbol *callee = call->operands[j].symbol;
            if (callee && callee->function && leads_to_cycle(callee->function, visited))
                return true;
        }
    }
    g_hash_table_insert(visited, (void *)function, visited);
    return false;
}

bool flow_can_recurse(const PtxFunction *kernel)
{
    g_autoptr(GHashTable) visited = g_hash_table_new(NULL, NULL);
    return leads_to_cycle(kernel, visited);
}
