#include "checker/simulator/exec/matrix/collective.h"

enum { MAX_OPERANDS = 2 * UINT8_MAX };

Flow collective_fault(Warp *warp, const Op *op, Problem problem, Status status)
{
    problem.kind = PROBLEM_MATRIX;
    if (!problem.actor.launch)
        problem.actor = warp_actor(warp, op, first_lane(warp->alive));
    warp_report(warp, problem);
    return warp_fault(warp, status);
}

void collective_show(Warp *warp, const Op *op, const Fragment *fragment, Role role, Element element)
{
    static const char *const roles[] = {"A", "B", "The accumulator"};
    NOTIFY(&warp->block->core->observers, hold_fragment,
           &(HeldFragment){warp_actor(warp, op, 0), roles[role], element_facts[element].name,
                           fragment->rows, fragment->columns, fragment->cells});
}

static unsigned count_operands(const Op *op)
{
    return op->target_count + op->source_count;
}

typedef uint64_t Staged[LANES];

static void stage(Warp *warp, const Group *group, Staged *staged, bool is_back)
{
    const Op *op = group->op;
    warp_select(warp, group->frame);
    for (unsigned i = is_back ? 0 : op->target_count;
         i < (is_back ? op->target_count : count_operands(op)); i++) {
        Value value = op->targets[i];
        EACH_LANE (lane, group->lanes)
            if (is_back)
                warp_put(warp, value, lane, lane_get(staged[i], value.width, lane));
            else
                lane_put(staged[i], value.width, lane, warp_get(warp, value, lane));
    }
}

// Every group of the warp is at one instruction.
static void run_gathered(Warp *warp)
{
    Group groups[LANES];
    unsigned count = warp->group_count;
    memcpy(groups, warp->groups, count * sizeof *groups);
    const Op *op = groups[count - 1].op;
    g_autofree Staged *staged = g_new0(Staged, count_operands(op) + 1);
    void *operands[MAX_OPERANDS];
    for (unsigned i = 0; i < count_operands(op); i++)
        operands[i] = staged[i];
    for (unsigned i = 0; i < count; i++)
        stage(warp, &groups[i], staged, false);
    op->collective->work(warp, op, operands);
    warp->group_count = 0;
    for (unsigned i = 0; i < count; i++) {
        stage(warp, &groups[i], staged, true);
        warp_park(warp,
                  (Group){groups[i].frame, groups[i].op + 1, groups[i].lanes, GROUP_READY, 0});
    }
}

bool collective_settle(Warp *warp, bool is_stuck)
{
    const Group *first = NULL;
    uint32_t waiting = 0, together = 0;
    for (const Group *group = warp->groups; group < warp->groups + warp->group_count; group++) {
        if (group->state != GROUP_AT_COLLECTIVE)
            continue;
        first = first ? first : group;
        waiting |= group->lanes;
        together |= group->op->collective == first->op->collective ? group->lanes : 0;
    }
    if (!first || (waiting != warp->alive && !is_stuck))
        return false;
    Frame *running = warp->frame;
    warp_select(warp, first->frame);
    if (together == ALL_LANES)
        run_gathered(warp);
    else
        collective_fault(warp, first->op,
                         (Problem){.actor = warp_actor(warp, first->op, first_lane(together)),
                                   .hardware = {MATRIX_PARTIAL_WARP, together}},
                         STATUS_ILLEGAL_INSTRUCTION);
    warp->frame = running;
    return true;
}

static Flow run_collective(Warp *warp, const Op *op, uint32_t lanes)
{
    if (lanes != ALL_LANES) {
        warp_park(warp, (Group){warp->frame, op, lanes, GROUP_AT_COLLECTIVE, 0});
        collective_settle(warp, false);
        return warp->block->grid->status == STATUS_SUCCESS ? FLOW_MOVED : FLOW_STOP;
    }
    void *operands[MAX_OPERANDS];
    for (unsigned i = 0; i < count_operands(op); i++)
        operands[i] = warp_lanes(warp, op->targets[i]);
    return op->collective->work(warp, op, operands);
}

Op *collective_emit(Decoder *decoder, const void *how, size_t size, Values targets, Values sources)
{
    Op *op = decode_emit(decoder, OP_COLLECTIVE, run_collective, targets, sources);
    op->collective = g_memdup2(how, size);
    return op;
}

static Flow do_nothing(Warp *warp G_GNUC_UNUSED, const Op *op G_GNUC_UNUSED,
                       void *const *operands G_GNUC_UNUSED)
{
    return FLOW_NEXT;
}

// An instruction that changes nothing here, but that every lane must run.
void decode_meeting(Decoder *decoder)
{
    collective_emit(decoder, &(Collective){.work = do_nothing}, sizeof(Collective), NO_VALUES,
                    NO_VALUES);
}

unsigned collective_operands(Decoder *decoder, unsigned index, Element element, bool are_targets,
                             Value values[MAX_FRAGMENT_REGISTERS])
{
    const PtxOperand *list = decode_operand(decoder, index);
    unsigned count = list->kind == OPERAND_LIST ? list->count : 1;
    uint8_t bits = (uint8_t)MAX(element_facts[element].bits, 32);
    bool is_real = element == ELEMENT_F32 || element == ELEMENT_F64;
    PtxType type = {is_real ? TYPE_FLOAT : TYPE_UNSIGNED, bits, false};
    bool is_fit = count > 0 && count <= MAX_FRAGMENT_REGISTERS;
    for (unsigned i = 0; i < count && is_fit; i++) {
        const PtxOperand *item = list->kind == OPERAND_LIST ? &list->items[i] : list;
        values[i] = are_targets ? decode_target(decoder, item) : decode_source(decoder, item, type);
        is_fit = values[i].width == width_of(type);
    }
    decoder->is_unsupported |= !is_fit;
    return is_fit ? count : 0;
}
