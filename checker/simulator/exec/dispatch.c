// The interpreter's inner loop, and the choice of which lanes run next.
#include "checker/simulator/exec/livelock.h"
#include "checker/simulator/exec/ordering.h"

enum { TURN_STEPS = 1 << 16, TURN_POLLS = 4 };

static bool is_turn_over(const Warp *warp)
{
    return warp->steps >= TURN_STEPS || warp->polls >= TURN_POLLS;
}

// The group that is running.
typedef struct {
    Frame *frame;
    const Op *op;
    const Op *unpaid; // The steps from here to `op` have not been counted.
    uint32_t lanes;
    uint32_t written;  // What a SIMD loop may write.
    uint32_t quarter;  // Of the number of lanes.
    uintptr_t meeting; // The operation at which it would overtake another.
} Runner;

INLINE void set_lanes(Runner *runner, uint32_t lanes)
{
    runner->lanes = lanes;
    runner->written = lanes == runner->frame->lanes ? ALL_LANES : lanes;
    runner->quarter = count_lanes(lanes) / 4;
}

// Counts the steps of some operations in a row.
INLINE void charge(Warp *warp, const Op *first, const Op *end, uint32_t quarter)
{
    warp->steps += end->weight - first->weight + (end->lane_weight - first->lane_weight) * quarter;
}

// Counts the steps so far, and goes on from another operation.
INLINE void jump(Warp *warp, Runner *runner, const Op *target)
{
    charge(warp, runner->unpaid, runner->op, runner->quarter);
    runner->op = runner->unpaid = target;
}

// Takes out the ready group that is furthest behind: in the deepest call, then the earliest.
INLINE bool take_group(Warp *warp, Runner *runner)
{
    Group *end = warp->groups + warp->group_count;
    Group *best = warp->groups < end && warp->groups->state == GROUP_READY ? warp->groups : NULL;
    for (Group *group = warp->groups + 1; group < end; group++)
        if (group->state == GROUP_READY &&
            (!best || (group->frame == best->frame ? group->op < best->op
                                                   : group->frame->depth > best->frame->depth)))
            best = group;
    if (!best)
        return false;
    runner->frame = best->frame;
    runner->op = runner->unpaid = best->op;
    runner->meeting = UINTPTR_MAX;
    set_lanes(runner, best->lanes);
    warp->group_count--;
    if (best != --end)
        *best = *end;
    for (const Group *group = warp->groups; group < end; group++)
        if (group->frame == runner->frame && group->state == GROUP_READY)
            runner->meeting = MIN(runner->meeting, (uintptr_t)group->op);
    warp_select(warp, runner->frame);
    return true;
}

static __attribute__((noinline)) void announce_branch(Warp *warp, const Op *op, bool is_divergent)
{
    NOTIFY(&warp->block->core->observers, branch, warp_actor(warp, op, 0), is_divergent);
}

// Runs both arms of a branch that only compute, each for its own lanes.
INLINE void run_arms(Warp *warp, Runner *runner, const Op *op, uint32_t taken)
{
    const Op *target = op + op->branch.distance;
    const Op *join = op + op->branch.join;
    uint32_t others = runner->lanes & ~taken;
    jump(warp, runner, join);
    if (target != op + 1 && op[1].dispatch == DISPATCH_SIMD)
        op[1].simd(warp->bases, op + 1, others);
    if (target != join)
        target->simd(warp->bases, target, taken);
    bool needs_count = join->lane_weight != op[1].lane_weight;
    charge(warp, op + 1, target, needs_count ? count_lanes(others) / 4 : 0);
    charge(warp, target, join, needs_count ? count_lanes(taken) / 4 : 0);
}

// Returns false if another group may now have to run first.
INLINE bool take_branch(Warp *warp, const Core *core, Runner *runner, const Op *op, uint32_t taken)
{
    const Op *target = op + op->branch.distance;
    const Op *next = runner->op;
    bool yields = false;
    if (op->branch.distance <= 0) {
        jump(warp, runner, next);
        if (G_UNLIKELY(core->watch))
            livelock_observe_branch(warp, op, taken);
        yields = is_turn_over(warp);
        if (G_LIKELY(taken == runner->lanes && !yields)) {
            runner->op = runner->unpaid = target;
            return true;
        }
    } else if (taken == runner->lanes) {
        jump(warp, runner, target);
        return true;
    } else if (op->branch.join && (uintptr_t)(op + op->branch.join) <= runner->meeting) {
        run_arms(warp, runner, op, taken);
        return true;
    }
    jump(warp, runner, next);
    warp_park(warp, (Group){runner->frame, target, taken, yields ? GROUP_YIELDED : GROUP_READY, 0});
    set_lanes(runner, runner->lanes & ~taken);
    runner->meeting = MIN(runner->meeting, (uintptr_t)target);
    return op->branch.distance > 0 && !is_turn_over(warp);
}

// The lanes that take a branch with a guard.
INLINE uint32_t decide(Warp *warp, Core *core, const Op *op, uint32_t lanes)
{
    uint32_t taken = warp_guarded(warp, op, lanes);
    core->decisions += branch_decision(op, taken);
    if (G_UNLIKELY(core->observers.hears_branches) && op->is_choice)
        announce_branch(warp, op, taken != 0 && taken != lanes);
    return taken;
}

static void announce_op(Warp *warp, Frame *frame, const Op *op, uint32_t lanes, bool has_run)
{
    void *const *states = warp->block->core->observers.states;
    warp_select(warp, frame);
    EACH_LANE (id, warp->block->steppers) {
        const Observer *stepper = observer_table[id];
        if (has_run ? stepper->after_op : stepper->before_op)
            (has_run ? stepper->after_op : stepper->before_op)(states[id], warp, op, lanes);
    }
}

// Runs a group until its lanes wait or meet others. Returns false if the kernel is over. In stepped
// code, every operation but a branch is run carefully.
INLINE bool run_group(Warp *warp, Core *core, Runner *runner, bool is_stepped)
{
    Flow flow = FLOW_NEXT;
    do {
        const Op *op = runner->op;
        if (is_stepped)
            announce_op(warp, runner->frame, op, runner->lanes, false);
        if (is_stepped && op->kind == OP_BRANCH) // It changes no register.
            announce_op(warp, runner->frame, op, runner->lanes, true);
        if (op->dispatch == DISPATCH_SIMD) {
            op = runner->op = op->simd(warp->bases, op, runner->written);
            if ((uintptr_t)op >= runner->meeting)
                break;
        }
        uint32_t lanes = runner->lanes;
        if (op->dispatch == DISPATCH_HANDLER) {
            runner->op++;
            flow = op->handler(warp, op, lanes);
        } else if (op->dispatch == DISPATCH_CHOICE) {
            runner->op++;
            lanes = decide(warp, core, op, lanes);
            if (lanes && !take_branch(warp, core, runner, op, lanes))
                break;
            continue;
        } else if (op->dispatch == DISPATCH_JUMP) {
            runner->op++;
            if (!take_branch(warp, core, runner, op, lanes))
                break;
            continue;
        } else if (op->dispatch == DISPATCH_CAREFULLY) {
            runner->op++;
            jump(warp, runner, runner->op);
            lanes = warp_guarded(warp, op, lanes);
            if (lanes && op->simd)
                op->simd(warp->bases, op, lanes);
            else if (lanes)
                flow = op->handler(warp, op, lanes);
            if (is_stepped)
                announce_op(warp, runner->frame, op, runner->lanes, true);
        }
        if (flow != FLOW_NEXT) {
            runner->lanes &= ~lanes;
            break;
        }
    } while ((uintptr_t)runner->op < runner->meeting);
    charge(warp, runner->unpaid, runner->op, runner->quarter);
    if (flow == FLOW_STOP)
        return false;
    warp_park(warp, (Group){runner->frame, runner->op, runner->lanes, GROUP_READY, 0});
    return true;
}

// Lanes in a long loop keep their place; only a spinning group lets the others overtake.
static bool must_stop_turn(const Warp *warp)
{
    bool has_yielded = false;
    for (unsigned i = 0; i < warp->group_count; i++)
        has_yielded |= warp->groups[i].state == GROUP_YIELDED;
    return (has_yielded && warp->polls < TURN_POLLS) || warp->steps >= 16 * TURN_STEPS;
}

// Runs a warp for one turn, and says whether any lane could.
INLINE bool run_turn(Warp *warp, Block *block, bool parts_lanes, bool is_stepped)
{
    warp->steps = warp->polls = 0;
    bool has_run = false;
    for (Runner runner; take_group(warp, &runner);) {
        has_run = true;
        if (G_UNLIKELY(parts_lanes))
            set_lanes(&runner, ordering_part_lanes(warp, runner.op, runner.lanes));
        if (!run_group(warp, block->core, &runner, is_stepped) ||
            block->grid->status != STATUS_SUCCESS || (is_turn_over(warp) && must_stop_turn(warp)))
            break;
    }
    for (Group *group = warp->groups; group < warp->groups + warp->group_count; group++)
        if (group->state == GROUP_YIELDED)
            group->state = GROUP_READY;
    if (warp->polls >= TURN_POLLS)
        block->is_polling = true;
    block->core->steps += warp->steps;
    return has_run;
}

static __attribute__((noinline)) bool run_stepped_turn(Warp *warp, Block *block, bool parts_lanes)
{
    return run_turn(warp, block, parts_lanes, true);
}

bool dispatch_warps(Block *block)
{
    const SimulatorSettings *settings = &block->grid->simulator->settings;
    bool parts_lanes = reordering_parts_lanes(settings->reordering);
    ptrdiff_t step = settings->uses_alternative_schedule ? -1 : 1;
    ptrdiff_t index = step < 0 ? block->warp_count - 1 : 0;
    bool has_run = false;
    for (uint32_t left = block->warp_count; left > 0 && block->grid->status == STATUS_SUCCESS;
         left--, index += step)
        has_run |= G_UNLIKELY(block->steppers)
                       ? run_stepped_turn(&block->warps[index], block, parts_lanes)
                       : run_turn(&block->warps[index], block, parts_lanes, false);
    return has_run;
}
