// The changes that a rehearsal tries to code. They undo the slips that people make: a wrong
// operator, one too many, one name for another, two names swapped, a term left out or put in.
//
// Debug code keeps each variable in a register, which is told from a temporary by being used on
// another line than the one that sets it, or not at all.
#include "checker/simulator/exec/trail/patch.h"

#define S32 ((PtxType){TYPE_SIGNED, 32, false})
#define S64 ((PtxType){TYPE_SIGNED, 64, false})

enum { MAX_TERMS = 96 };

static bool is_same(Value a, Value b)
{
    return a.bank == b.bank && a.offset == b.offset;
}

static bool is_comparison(Operation operation)
{
    return operation >= OPERATION_eq && operation <= OPERATION_geu;
}

static PtxType integer_of(Value value)
{
    return value.width == WIDTH_64 ? S64 : S32;
}

static bool computes(const Op *op)
{
    return op->kind == OP_COMPUTE || op->kind == OP_DIVISION_CHECK;
}

static bool is_typed(const Op *op)
{
    return computes(op) || op->kind == OP_TRANSFER || op->kind == OP_ARGUMENT ||
           op->kind == OP_PARAMETER_LOAD;
}

PtxType patch_operand_type(const Op *op, int operand)
{
    Value value = operand < 0 ? op->targets[0] : op->sources[operand];
    PtxType type = op->kind == OP_TRANSFER                                  ? op->transfer.type
                   : !computes(op)                                          ? op->parameter.type
                   : operand >= 0 && op->compute.operation == OPERATION_cvt ? op->compute.form.from
                                                                            : op->compute.form.type;
    if (op->kind == OP_TRANSFER && operand == TRANSFER_BASE)
        return integer_of(value);
    // A move says only how wide it is, but its instruction says more.
    if (op->kind == OP_COMPUTE && op->instruction && !is_real(type) &&
        (op->compute.operation == OPERATION_mov || op->compute.operation == OPERATION_selp))
        type = op->instruction->mnemonic->types[0];
    return value.width == WIDTH_PREDICATE                   ? PREDICATE
           : is_real(type) && width_of(type) == value.width ? type
                                                            : integer_of(value);
}

static bool is_variable(const Op *ops, const Op *setter)
{
    bool is_used = false;
    for (const Op *op = ops; op->kind != OP_NONE; op++)
        for (unsigned i = 0; i < op->source_count; i++) {
            if (is_same(op->sources[i], setter->targets[0]) &&
                op->device_line != setter->device_line)
                return true;
            is_used |= is_same(op->sources[i], setter->targets[0]);
        }
    return !is_used;
}

static void add_term(GArray *terms, Term term)
{
    for (unsigned i = 0; i < terms->len; i++) {
        const Term *known = &g_array_index(terms, Term, i);
        if (known->kind == term.kind && known->bits == term.bits &&
            is_same(known->home, term.home) && width_of(known->type) == width_of(term.type))
            return;
    }
    if (terms->len < MAX_TERMS)
        g_array_append_val(terms, term);
}

GArray *patches_list_terms(const Warp *warp, const Op *op)
{
    GArray *terms = g_array_new(FALSE, FALSE, sizeof(Term));
    const DecodedFunction *decoded = warp->frame->decoded;
    for (TermKind kind = TERM_THREAD; kind <= TERM_GRID_SIZE; kind++)
        for (uint64_t axis = 0; axis < 3; axis++)
            add_term(terms, (Term){kind, S32, .bits = axis});
    const Kernel *kernel = warp->block->grid->launch->kernel;
    for (const Op *other = op; other-- > decoded->ops;)
        if (other->target_count > 0 && other->targets->width != WIDTH_PREDICATE &&
            is_typed(other) && is_variable(decoded->ops, other))
            add_term(terms, (Term){TERM_REGISTER, patch_operand_type(other, EDIT_RESULT),
                                   .home = *other->targets});
    for (unsigned i = 0; i < kernel->parameter_count && !warp->frame->caller; i++)
        if (kernel->parameters[i].size == WIDTH_32 || kernel->parameters[i].size == WIDTH_64)
            add_term(terms,
                     (Term){TERM_ARGUMENT, kernel->parameters[i].size == WIDTH_32 ? S32 : S64,
                            .bits = kernel->parameters[i].offset});
    for (const Op *other = decoded->ops; other->kind != OP_NONE; other++)
        for (unsigned i = 0; other->kind == OP_COMPUTE && i < other->source_count; i++)
            if (other->sources[i].bank == BANK_CONSTANTS && other->sources[i].width == WIDTH_32 &&
                other->device_line && other->targets->width != WIDTH_64)
                add_term(terms, (Term){TERM_CONSTANT, patch_operand_type(other, (int)i),
                                       .bits = warp_get(warp, other->sources[i], 0)});
    return terms;
}

static void add(GArray *patches, unsigned boldness, Edit edit)
{
    Patch patch = {
        {CHANGE_CODE, boldness, .line = edit.op->device_line}, .edit_count = 1, .edits = {edit}};
    g_array_append_val(patches, patch);
}

static Term number(PtxType type, double value)
{
    return (Term){TERM_CONSTANT, type,
                  .bits = is_real(type) ? from_real(type, 0, value) : (uint64_t)value};
}

// Whether a term could stand where an operand does, and does not just repeat an earlier one.
static bool is_fit(const Sighting *seen, unsigned index, int operand)
{
    const Term *terms = (const Term *)seen->terms->data;
    PtxType type = patch_operand_type(seen->op, operand);
    bool is_so =
        width_of(terms[index].type) == width_of(type) &&
        (is_real(terms[index].type) == is_real(type) || terms[index].kind == TERM_ARGUMENT);
    for (unsigned i = 0; i < index && is_so; i++)
        is_so = seen->digests[i] != seen->digests[index] ||
                width_of(terms[i].type) != width_of(type) ||
                is_real(terms[i].type) != is_real(type);
    return is_so;
}

static bool differs(const Sighting *seen, unsigned index, int operand)
{
    return seen->digests[index] != seen->digests[seen->terms->len + (unsigned)operand];
}

static void add_terms(GArray *patches, const Sighting *seen, int operand, Operation operation,
                      unsigned boldness)
{
    for (unsigned i = 0; i < seen->terms->len; i++)
        if (is_fit(seen, i, operand) && (operation != OPERATION_exch || differs(seen, i, operand)))
            add(patches, boldness,
                (Edit){seen->op, operand, operation, g_array_index(seen->terms, Term, i)});
}

static void add_nudges(GArray *patches, const Op *op, int operand, bool scales)
{
    PtxType type = patch_operand_type(op, operand);
    add(patches, 0, (Edit){op, operand, OPERATION_add, number(type, 1)});
    add(patches, 0, (Edit){op, operand, OPERATION_sub, number(type, 1)});
    if (!scales)
        return;
    add(patches, 0, (Edit){op, operand, OPERATION_mul, number(type, 2)});
    add(patches, 0, (Edit){op, operand, OPERATION_div, number(type, 2)});
    add(patches, 0, (Edit){op, operand, OPERATION_exch, number(type, 0)});
}

static const Op *find_setter(const Sighting *seen, Value value)
{
    for (const Op *op = seen->op; op-- > seen->decoded->ops;)
        if (op->target_count > 0 && is_same(op->targets[0], value))
            return op;
    return NULL;
}

// It stands for a name in the source, and not for part of an expression.
static bool is_name(const Sighting *seen, int operand)
{
    Value value = seen->op->sources[operand];
    const Op *setter = value.bank == BANK_FRAME ? find_setter(seen, value) : NULL;
    return value.bank == BANK_FRAME && value.width != WIDTH_PREDICATE && !is_homeless(value) &&
           (!setter || setter->kind == OP_SPECIAL || setter->device_line != seen->op->device_line);
}

static void add_operators(GArray *patches, const Op *op)
{
    static const Operation groups[][9] = {
        {OPERATION_lt, OPERATION_le, OPERATION_gt, OPERATION_ge, OPERATION_eq, OPERATION_ne},
        {OPERATION_add, OPERATION_sub, OPERATION_mul, OPERATION_div, OPERATION_rem, OPERATION_shl,
         OPERATION_shr, OPERATION_exch},
        {OPERATION_and, OPERATION_or, OPERATION_xor, OPERATION_exch},
        {OPERATION_min, OPERATION_max}};
    Operation own = op->compute.operation;
    bool is_on_reals = is_real(op->compute.form.type);
    for (size_t group = 0; group < G_N_ELEMENTS(groups); group++) {
        bool is_member = group == 0 && is_comparison(own);
        for (const Operation *other = groups[group]; *other; other++)
            is_member |= *other == own;
        for (const Operation *other = groups[group]; is_member && *other; other++)
            if (*other != own &&
                !(is_on_reals &&
                  (*other == OPERATION_rem || *other == OPERATION_shl || *other == OPERATION_shr)))
                add(patches, 0, (Edit){op, EDIT_OPERATION, .operation = *other});
        if (is_member && group > 0)
            add(patches, 0, (Edit){op, EDIT_OPERATION, .operation = OPERATION_mov});
    }
    for (int truth = 0; truth < 2 && is_comparison(own); truth++)
        add(patches, 0, (Edit){op, EDIT_RESULT, OPERATION_exch, number(PREDICATE, truth)});
}

static void add_further_terms(GArray *patches, const Sighting *seen, int operand)
{
    add_terms(patches, seen, operand, OPERATION_add, 2);
    add_terms(patches, seen, operand, OPERATION_sub, 2);
    add_terms(patches, seen, operand, OPERATION_mul, 2);
}

static void add_for_operand(GArray *patches, const Sighting *seen, int operand, bool is_address)
{
    const Op *op = seen->op;
    Value value = op->sources[operand];
    bool is_constant = value.bank == BANK_CONSTANTS;
    if (value.width == WIDTH_PREDICATE || (!is_constant && !is_name(seen, operand)))
        return;
    add_terms(patches, seen, operand, OPERATION_exch, 1);
    if (is_address)
        return;
    add_nudges(patches, op, operand, true);
    if (!is_constant || op->kind == OP_PARAMETER_STORE || op_computes(op, OPERATION_mov))
        add_further_terms(patches, seen, operand);
}

// The sum of a pointer and an offset, or the scaling of that offset, was not written as such.
static bool forms_address(const Op *op)
{
    if (op->kind != OP_COMPUTE || op->targets->width != WIDTH_64)
        return false;
    for (const Op *user = op + 1; user->kind != OP_NONE && user->device_line == op->device_line;
         user++)
        for (unsigned i = 0; i < user->source_count; i++)
            if (is_same(user->sources[i], op->targets[0]))
                return user->kind == OP_TRANSFER ? i == TRANSFER_BASE : forms_address(user);
    return false;
}

static void add_for_op(GArray *patches, const Sighting *seen)
{
    const Op *op = seen->op;
    if (op->kind == OP_TRANSFER) {
        Term element =
            number(patch_operand_type(op, TRANSFER_BASE), ptx_type_bytes(op->transfer.type));
        add(patches, 1, (Edit){op, TRANSFER_BASE, OPERATION_add, element});
        add(patches, 1, (Edit){op, TRANSFER_BASE, OPERATION_sub, element});
    }
    if (op->kind == OP_TRANSFER && op->source_count > TRANSFER_STORED) {
        add_for_operand(patches, seen, TRANSFER_STORED, false);
        add(patches, 0,
            (Edit){op,
                   TRANSFER_STORED,
                   OPERATION_add,
                   {TERM_OVERWRITTEN, .type = patch_operand_type(op, TRANSFER_STORED)}});
    } else if (op->kind == OP_PARAMETER_STORE) {
        add_for_operand(patches, seen, 0, false);
    }
    if (op->kind != OP_COMPUTE)
        return;
    Operation operation = op->compute.operation;
    bool is_address = forms_address(op);
    for (int i = 0; i < MIN(op->source_count, MAX_COMPUTE_SOURCES); i++)
        add_for_operand(patches, seen, i,
                        is_address && op->sources[i].width == WIDTH_64 &&
                            op->sources[i].bank != BANK_CONSTANTS);
    if (is_address)
        return;
    add_operators(patches, op);
    if (operation == OPERATION_mov || operation == OPERATION_cvt ||
        op->targets->width == WIDTH_PREDICATE)
        return;
    add_nudges(patches, op, EDIT_RESULT, false);
    add_further_terms(patches, seen, EDIT_RESULT);
}

// Makes each use of one variable on a line a use of a term.
static void rename_on_line(Patch *patch, const Sighting *const *line, unsigned count, Value old,
                           Term term)
{
    for (unsigned i = 0; i < count; i++)
        for (int operand = 0; operand < line[i]->op->source_count; operand++)
            if (is_same(line[i]->op->sources[operand], old) && patch->edit_count < MAX_EDITS &&
                operand < MAX_COMPUTE_SOURCES)
                patch->edits[patch->edit_count++] =
                    (Edit){line[i]->op, operand, OPERATION_exch, term};
}

static void add_for_line(GArray *patches, const Sighting *const *line, unsigned count)
{
    const Sighting *first = line[0];
    const Term *terms = (const Term *)first->terms->data;
    const Patch blank = {.change = {CHANGE_CODE, 1, .line = first->op->device_line}};
    for (unsigned i = 0; i < first->terms->len; i++) {
        for (unsigned j = 0; j < first->terms->len && terms[i].kind == TERM_REGISTER; j++) {
            if (first->digests[i] == first->digests[j] || terms[j].kind != TERM_REGISTER ||
                terms[j].home.width != terms[i].home.width)
                continue;
            Patch patch = blank;
            rename_on_line(&patch, line, count, terms[i].home, terms[j]);
            unsigned uses = patch.edit_count;
            if (uses > 1)
                g_array_append_val(patches, patch);
            rename_on_line(&patch, line, count, terms[j].home, terms[i]);
            if (uses > 0 && patch.edit_count > uses && i < j)
                g_array_append_val(patches, patch);
        }
    }
}

// As in `tile[x][y]` for `tile[y][x]`, where the rest of the line has them right.
static void add_swapped_neighbours(GArray *patches, const Sighting *const *line, unsigned count)
{
    enum { REACH = 3 };
    g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(Edit));
    for (unsigned i = 0; i < count; i++)
        for (int operand = 0;
             line[i]->op->kind == OP_COMPUTE && operand < line[i]->op->source_count; operand++) {
            Edit use = {line[i]->op,
                        operand,
                        OPERATION_exch,
                        {TERM_REGISTER, patch_operand_type(line[i]->op, operand),
                         .home = line[i]->op->sources[operand]}};
            if (is_name(line[i], operand) && use.term.home.width == WIDTH_32)
                g_array_append_val(uses, use);
        }
    const Edit *all = (const Edit *)uses->data;
    for (unsigned i = 0; i < uses->len; i++)
        for (unsigned j = i + 1; j < MIN(uses->len, i + 1 + REACH); j++) {
            Patch patch = {{CHANGE_CODE, 1, .line = all[i].op->device_line},
                           .edit_count = 2,
                           .edits = {all[i], all[j]}};
            patch.edits[0].term = all[j].term;
            patch.edits[1].term = all[i].term;
            if (!is_same(all[i].term.home, all[j].term.home))
                g_array_append_val(patches, patch);
        }
}

void patches_add_for_code(GArray *patches, const GPtrArray *sightings)
{
    const Sighting *const *all = (const Sighting *const *)sightings->pdata;
    for (unsigned first = 0, after = 0; first < sightings->len; first = after) {
        for (; after < sightings->len && all[after]->decoded == all[first]->decoded &&
               all[after]->op->device_line == all[first]->op->device_line;
             after++)
            add_for_op(patches, all[after]);
        add_for_line(patches, all + first, after - first);
        add_swapped_neighbours(patches, all + first, after - first);
    }
}
