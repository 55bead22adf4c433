// Loaded values are followed from register to register and through calls, whatever the order of
// instructions and whichever the caller, until nothing more is learnt.
#include "checker/simulator/ptx/reach.h"

#include "checker/simulator/ptx/chains.h"

enum { HOLDS_DATA = 1 << 0, HOLDS_POINTER = 1 << 1, HOLDS_ANYTHING = HOLDS_DATA | HOLDS_POINTER };

typedef struct {
    Reach *reach;
    GPtrArray *functions;
    GHashTable *named;    // Functions and variables.
    GHashTable *holdings; // HOLDS_ flags, by register or parameter.
    unsigned flags;       // What a visit of symbols gathers, or hands out.
    bool has_learnt;
    // The instructions and the functions that run as loaded values decide, or NULL if that is not
    // wanted. What they set then holds data too.
    GHashTable *steered;
} Search;

static void note_name(PtxSymbol *symbol, void *data)
{
    Search *search = data;
    if (symbol->space == SPACE_GLOBAL && g_hash_table_add(search->named, symbol))
        g_ptr_array_add(search->reach->variables, symbol);
    if (symbol->function && g_hash_table_add(search->named, symbol)) {
        g_ptr_array_add(search->functions, symbol->function);
        search->has_learnt = true;
    }
}

static void gather(PtxSymbol *symbol, void *data)
{
    Search *search = data;
    note_name(symbol, search);
    search->flags |= GPOINTER_TO_UINT(g_hash_table_lookup(search->holdings, symbol));
}

static void hand_out(PtxSymbol *symbol, void *data)
{
    Search *search = data;
    unsigned held = GPOINTER_TO_UINT(g_hash_table_lookup(search->holdings, symbol));
    if (search->flags & ~held) {
        g_hash_table_insert(search->holdings, symbol, GUINT_TO_POINTER(held | search->flags));
        search->has_learnt = true;
    }
}

static unsigned held_by(Search *search, const PtxOperand *operands, unsigned count)
{
    search->flags = 0;
    for (unsigned i = 0; i < count; i++)
        ptx_visit_symbols(&operands[i], gather, search);
    return search->flags;
}

static void give(Search *search, const PtxOperand *operand, unsigned flags)
{
    search->flags = flags;
    ptx_visit_symbols(operand, hand_out, search);
}

static void follow_call(Search *search, const PtxInstruction *call)
{
    const PtxFunction *callee = NULL;
    const PtxOperand *arguments = NULL;
    unsigned passed = held_by(search, call->operands, call->count);
    if (!chains_find_call(call, &callee, &arguments)) {
        *search->reach = (Reach){true, true, true, search->reach->variables, NULL};
        return;
    }
    search->flags = callee->is_defined ? 0 : HOLDS_ANYTHING;
    g_ptr_array_foreach(callee->results, (GFunc)gather, search);
    if (ptx_defines(call))
        ptx_visit_symbols(call->operands, hand_out, search);
    search->reach->is_steered |= !callee->is_defined && passed;
    for (unsigned i = 0; i < MIN(arguments->count, callee->parameters->len); i++) {
        held_by(search, &arguments->items[i], 1);
        hand_out(callee->parameters->pdata[i], search);
    }
}

// The operand that leads to memory, or NULL. A parameter by name is as good as a register.
static const PtxOperand *find_address(const PtxInstruction *instruction)
{
    for (const PtxOperand *operand = instruction->operands;
         operand < instruction->operands + instruction->count; operand++)
        if (operand->is_address && !(operand->symbol && operand->symbol->space == SPACE_PARAMETER))
            return operand;
    return NULL;
}

static bool is_in_frame(const PtxOperand *address)
{
    return address->symbol && g_str_equal(address->symbol->name, "%SP");
}

// The frame's pointer stands for all that the frame holds.
static void follow_frame(Search *search, const PtxInstruction *access)
{
    give(search, access->operands, held_by(search, access->operands, access->count));
}

static void follow_access(Search *search, const PtxInstruction *access, const PtxOperand *address)
{
    Reach *reach = search->reach;
    bool is_observed = ptx_is_any(access, OPCODE_ld, OPCODE_ldu, OPCODE_st, OPCODE_atom, OPCODE_red,
                                  OPCODE_prefetch, OPCODE_prefetchu, OPCODE_tex, OPCODE_tld4,
                                  OPCODE_txq, OPCODE_suld, OPCODE_sust, OPCODE_suq, OPCODE_wmma,
                                  OPCODE_ldmatrix, OPCODE_stmatrix, OPCODE_mbarrier) ||
                       (ptx_is(access, OPCODE_cp) && !ptx_has(access, "bulk"));
    // The rest of these may be a second address, a size or a stride.
    bool has_more =
        ptx_is(access, OPCODE_cp) || (ptx_is(access, OPCODE_wmma) && ptx_has(access, "load"));
    unsigned held = held_by(search, address,
                            has_more ? access->count - (unsigned)(address - access->operands) : 1);
    reach->is_opaque |= !is_observed;
    reach->is_steered |= held || !is_observed;
    reach->follows_pointers |=
        ptx_does(access, OPCODE_WRITES_MEMORY) && !(is_observed && has_more) &&
        (held & HOLDS_POINTER || !is_observed || ptx_is(access, OPCODE_sust));
    PtxType type = access->mnemonic->types[0];
    if (ptx_has_destination(access))
        give(search, access->operands,
             type.bits == 64 && type.kind != TYPE_FLOAT ? HOLDS_ANYTHING : HOLDS_DATA);
}

// The last operand is a mask of lanes, a count of threads, or a divisor.
static bool can_fail_on_last_operand(const PtxInstruction *instruction)
{
    return instruction->count > 0 && (ptx_does(instruction, OPCODE_BLOCKS) ||
                                      (ptx_is_any(instruction, OPCODE_div, OPCODE_rem) &&
                                       instruction->mnemonic->types[0].kind != TYPE_FLOAT));
}

static void follow(Search *search, const PtxInstruction *instruction)
{
    const PtxOperand *operands = instruction->operands;
    const PtxOperand *address = find_address(instruction);
    unsigned held = held_by(search, operands, instruction->count);
    if ((instruction->guard && held_by(search, instruction->guard, 1)) ||
        (can_fail_on_last_operand(instruction) &&
         held_by(search, &operands[instruction->count - 1], 1)))
        search->reach->is_steered = true;
    if (ptx_is(instruction, OPCODE_call))
        follow_call(search, instruction);
    else if (address && search->steered && is_in_frame(address))
        follow_frame(search, instruction);
    else if (address)
        follow_access(search, instruction, address);
    else if (ptx_defines(instruction))
        give(search, operands, held);
}

static void steer(Search *search, const void *code)
{
    search->has_learnt |= g_hash_table_add(search->steered, (void *)code);
}

// A branch decides whether all runs that lies between it and the farthest place that it, or a
// branch in that stretch, can lead to. nvcc lays out a debug build in the order of the source.
static void steer_after(Search *search, const PtxFunction *function, unsigned branch)
{
    const PtxInstruction *body = (const PtxInstruction *)function->body->data;
    unsigned first = branch, after = branch + 1;
    for (unsigned at = branch; at < MIN(after, function->body->len); at++) {
        const PtxSymbol *label = ptx_branch_label(&body[at]);
        first = label ? MIN(first, label->index) : first;
        after = label                                ? MAX(after, label->index)
                : ptx_does(&body[at], OPCODE_LEAVES) ? function->body->len
                                                     : after;
    }
    for (unsigned at = first; at < after; at++)
        steer(search, &body[at]);
}

static void follow_control(Search *search, const PtxFunction *function, unsigned at)
{
    const PtxInstruction *instruction = &g_array_index(function->body, PtxInstruction, at);
    const PtxFunction *callee = NULL;
    const PtxOperand *arguments = NULL;
    if (instruction->guard && held_by(search, instruction->guard, 1) &&
        g_hash_table_add(search->steered, instruction->guard))
        steer_after(search, function, at);
    if (!g_hash_table_contains(search->steered, instruction))
        return;
    if (chains_find_call(instruction, &callee, &arguments))
        steer(search, callee);
    else if (ptx_has_destination(instruction))
        give(search, instruction->operands, HOLDS_DATA);
}

static void list_steered(Search *search, GPtrArray *accesses)
{
    for (unsigned i = 0; i < search->functions->len; i++) {
        const PtxFunction *function = search->functions->pdata[i];
        bool is_steered = g_hash_table_contains(search->steered, function);
        for (unsigned at = 0; at < function->body->len; at++) {
            PtxInstruction *instruction = &g_array_index(function->body, PtxInstruction, at);
            const PtxOperand *address = find_address(instruction);
            if (address && !is_in_frame(address) &&
                (is_steered || g_hash_table_contains(search->steered, instruction) ||
                 held_by(search, address, 1)))
                g_ptr_array_add(accesses, instruction);
        }
    }
}

// `accesses` is NULL, or is given what reach_list_steered() returns.
static Reach *search_kernel(const PtxFunction *kernel, GPtrArray *accesses)
{
    Reach *reach = g_new(Reach, 1);
    *reach = (Reach){.variables = g_ptr_array_new()};
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) holdings = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) steered = accesses ? g_hash_table_new(NULL, NULL) : NULL;
    Search search = {reach, functions, named, holdings, 0, false, steered};
    note_name(kernel->symbol, &search);
    while (search.has_learnt) {
        search.has_learnt = false;
        for (unsigned i = 0; i < functions->len; i++) {
            const PtxFunction *function = functions->pdata[i];
            // Any other kernel is launched from this one, with arguments that it has stored.
            reach->follows_pointers |= i > 0 && function->is_kernel;
            for (unsigned at = 0; at < function->body->len; at++) {
                follow(&search, &g_array_index(function->body, PtxInstruction, at));
                if (steered)
                    follow_control(&search, function, at);
            }
        }
    }
    if (accesses)
        list_steered(&search, accesses);
    return reach;
}

const Reach *reach_find(const PtxFunction *kernel)
{
    static GHashTable *found;
    if (!found)
        found = g_hash_table_new(NULL, NULL);
    if (!g_hash_table_contains(found, kernel))
        g_hash_table_insert(found, (void *)kernel, search_kernel(kernel, NULL));
    return g_hash_table_lookup(found, kernel);
}

const GPtrArray *reach_list_steered(const PtxFunction *kernel)
{
    Reach *reach = (Reach *)reach_find(kernel);
    if (!reach->steered) {
        g_autofree Reach *other = search_kernel(kernel, reach->steered = g_ptr_array_new());
        g_ptr_array_unref(other->variables);
    }
    return reach->steered;
}
