// Gathers a block's operations into steps.
#include "checker/simulator/exec/record/take.h"

enum { TAPE_BYTES = 3 << 20, MAX_STEP_ACCESSES = 1024 };

static void start_tape(Take *take)
{
    take->tape = tape_new(take->atlas->symbols);
    take->held_bytes = 0;
    take->open.warp = NULL;
    buffers_start_tape(take);
}

void take_start(Take *take)
{
    take->invocations = g_hash_table_new_full(NULL, NULL, NULL, invocation_free);
    take->ended = g_ptr_array_new_with_free_func(invocation_free);
    take->visits = g_hash_table_new(NULL, NULL);
    take->backings = g_array_new(FALSE, TRUE, sizeof(Backing));
    take->buffers = g_hash_table_new(NULL, NULL);
    start_tape(take);
}

void take_stop(Take *take)
{
    if (!take->tape)
        return;
    g_clear_pointer(&take->tape, tape_free);
    g_hash_table_unref(take->invocations);
    g_ptr_array_unref(take->ended);
    g_hash_table_unref(take->visits);
    g_array_unref(take->backings);
    g_hash_table_unref(take->buffers);
}

static void review(Take *take)
{
    for (uint32_t i = 0; i < take->block->warp_count; i++)
        take->head.ended_warps |= (uint32_t)(take->block->warps[i].alive == 0) << i;
    take->head.window = take->block->window;
    take->tape->head = take->head;
    take->review(take);
}

void take_finish(Take *take)
{
    take->head.is_last = true;
    if (take->tape && take->tape->steps->len > 1)
        review(take);
}

static void forget_row(void *frame G_GNUC_UNUSED, void *invocation, void *unused G_GNUC_UNUSED)
{
    ((Invocation *)invocation)->row = 0;
}

static void change_tape(Take *take)
{
    review(take);
    for (uint32_t i = 1; i < take->tape->steps->len; i++)
        take->head.before[tape_steps(take->tape, i)->warp] = *tape_steps(take->tape, i);
    take->head.start.step += take->tape->steps->len - 1;
    tape_free(take->tape);
    g_ptr_array_set_size(take->ended, 0);
    g_hash_table_foreach(take->invocations, forget_row, NULL);
    start_tape(take);
}

// A tape ends between lines, if it can.
static bool is_full(const Take *take, bool begins_line)
{
    const Tape *tape = take->tape;
    return tape->steps->len > 1 && tape->log->len + tape->steps->len * sizeof(TapeStep) +
                                           tape->accesses->len * sizeof(TapeAccess) +
                                           take->held_bytes >
                                       (begins_line ? TAPE_BYTES : 2 * TAPE_BYTES);
}

static uint32_t count_visit(Take *take, const Warp *warp, TapeLine at, bool is_new)
{
    void *key =
        GSIZE_TO_POINTER((size_t)at.file << 32 | ((size_t)at.line * MAX_WARPS + warp->index));
    uint32_t count = GPOINTER_TO_UINT(g_hash_table_lookup(take->visits, key)) + is_new;
    g_hash_table_insert(take->visits, key, GUINT_TO_POINTER(count));
    return count;
}

static void add_step(Take *take, const Warp *warp, Invocation *invocation, TapeStep step)
{
    bool begins_line = step.flags & STEP_BEGINS_LINE;
    if (is_full(take, begins_line))
        change_tape(take);
    step.call = invocation_row(take, warp, invocation);
    step.alive = warp->alive;
    step.visit = count_visit(take, warp, step.at, begins_line);
    step.phase = take->phase;
    step.first_access = take->tape->accesses->len;
    step.depth = (uint16_t)(invocation->depth + tape_scopes(take->tape, step.at.scope)->level);
    step.warp = (uint8_t)warp->index;
    tape_add(take->tape->steps, &step);
}

static Standing standing_at(const Take *take, TapeLine at)
{
    return (Standing){tape_scopes(take->tape, at.scope)->owner, at.line};
}

// Moves lanes to a line, and gives the flags of their step there. The lines that an inlined call is
// made from get a step too, even if they have no instruction of their own.
static uint8_t arrive(Take *take, const Warp *warp, Invocation *invocation, TapeLine at,
                      uint32_t lanes)
{
    Standing standing = standing_at(take, at);
    TapeScope owner = *tape_scopes(take->tape, standing.owner);
    uint8_t outer = owner.caller.line ? arrive(take, warp, invocation, owner.caller, lanes) : 0;
    if (outer)
        add_step(take, warp, invocation,
                 (TapeStep){.at = owner.caller, .lanes = lanes, .flags = outer});
    uint8_t flags = 0;
    EACH_LANE (lane, lanes) {
        Standing *own = &invocation->standings[owner.level][lane];
        if (own->owner == standing.owner && own->line == standing.line)
            continue;
        flags |= STEP_BEGINS_LINE | (own->owner != standing.owner ? STEP_BEGINS_FUNCTION : 0);
        *own = standing;
        if (owner.level + 1 < invocation->chart->levels)
            invocation->standings[owner.level + 1][lane] = (Standing){0};
    }
    return flags;
}

static const Spot *spot_of(const Take *take, const Frame *frame, const Op *op)
{
    return &atlas_chart(take->atlas, frame->decoded)->spots[decoded_position(frame->decoded, op)];
}

static TapeStep *last_step(const Take *take)
{
    return tape_steps(take->tape, take->tape->steps->len - 1);
}

// Makes the last step the one that an operation belongs to. A library's code is part of the user's
// line that called it, and a library's kernel is part of the line that launched it.
static void open_step(Take *take, const Warp *warp, const Op *op, uint32_t lanes)
{
    const Frame *frame = warp->frame;
    const Spot *spot = spot_of(take, frame, op);
    for (; !spot->at.line && frame->caller; frame = frame->caller)
        spot = spot_of(take, frame->caller, frame->call);
    OpenStep next = {warp, frame, standing_at(take, spot->at), spot->is_prologue, NULL};
    const OpenStep *open = &take->open;
    if (open->warp == warp && open->frame == frame && open->standing.owner == next.standing.owner &&
        open->standing.line == next.standing.line && open->is_prologue == next.is_prologue &&
        !(lanes & ~last_step(take)->lanes) &&
        take->tape->accesses->len - last_step(take)->first_access < MAX_STEP_ACCESSES)
        return;
    next.invocation = invocation_obtain(take, frame);
    TapeStep step = {.at = spot->at, .lanes = lanes};
    if (!spot->at.line)
        step.at = tape_launches(take->tape, take->head.launch)->site;
    else
        step.flags = spot->is_prologue ? STEP_IS_PROLOGUE
                                       : arrive(take, warp, next.invocation, spot->at, lanes);
    add_step(take, warp, next.invocation, step);
    take->open = next;
}

// The lanes in which a copy leaves a variable as it is. One that is unset is copied as the fill.
static uint32_t find_idle_lanes(const Warp *warp, Value home, const LaneStore *store,
                                uint64_t where, uint64_t size)
{
    uint64_t fill = 0;
    memset(&fill, fill_byte(warp_simulator(warp)->settings.fill, warp->frame->decoded->source),
           size);
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < LANES; lane++) {
        uint64_t bits = warp_get(warp, home, lane);
        uint64_t offset = (uint64_t)lane * store->stride + where;
        bool is_set = state_at(store->states, offset) >= BYTE_SENT;
        lanes |=
            (uint32_t)(memcmp(&bits, is_set ? store->bytes + offset : (uint8_t *)&fill, size) == 0)
            << lane;
    }
    return lanes;
}

static void set_variable(Take *take, const Warp *warp, Setting setting, uint32_t lanes)
{
    const LaneStore *store = &take->open.invocation->registers;
    const TapeVariable *variable = tape_variables(take->tape, setting.variable);
    uint64_t size = tape_types(take->tape, variable->type)->size;
    Value home = warp->frame->decoded->homes[setting.held_in->index];
    if (is_homeless(home))
        return;
    lanes &= setting.may_be_idle ? ~find_idle_lanes(warp, home, store, variable->where, size)
                                 : ALL_LANES;
    if (lanes)
        buffers_log_variable(take, take->open.invocation, variable, lanes);
    EACH_LANE (lane, lanes) {
        uint64_t bits = warp_get(warp, home, lane);
        uint64_t offset = (uint64_t)lane * store->stride + variable->where;
        memcpy(store->bytes + offset, &bits, size);
        states_set(store->states, offset, size, BYTE_COMPUTED);
    }
}

static void set_variables(Take *take, const Warp *warp, const Spot *spot, uint32_t lanes)
{
    const Invocation *invocation = take->open.invocation;
    for (uint32_t i = 0; i < spot->setting_count && invocation->frame == warp->frame; i++)
        set_variable(take, warp,
                     g_array_index(invocation->chart->settings, Setting, spot->first_setting + i),
                     lanes);
}

// An instruction that parks has its results only when its lanes come to the next.
static void collect_results(Take *take, const Warp *warp, const Op *op, uint32_t lanes)
{
    Invocation *invocation = g_hash_table_lookup(take->invocations, warp->frame);
    lanes &= invocation ? invocation->parked : 0;
    if (!lanes)
        return;
    invocation->parked &= ~lanes;
    open_step(take, warp, op - 1, lanes);
    set_variables(take, warp, spot_of(take, warp->frame, op - 1), lanes);
}

static void repeat_line(Take *take, const Spot *spot, uint32_t lanes)
{
    uint32_t level = tape_scopes(take->tape, spot->at.scope)->level;
    EACH_LANE (lane, lanes)
        take->open.invocation->standings[level][lane].line = 0;
    take->open.warp = NULL;
}

void take_before_op(Take *take, const Warp *warp, const Op *op, uint32_t lanes)
{
    take->block = warp->block;
    if (op > warp->frame->decoded->ops && op[-1].target_count && op_has(op - 1, OP_MAY_PARK))
        collect_results(take, warp, op, lanes);
    if (op->instruction) {
        open_step(take, warp, op, lanes);
        const Spot *spot = spot_of(take, warp->frame, op);
        if (op->kind == OP_BARRIER)
            last_step(take)->flags |= STEP_MEETS_BARRIER;
        else if (op->kind == OP_BRANCH && spot->repeats_line && spot->at.line)
            repeat_line(take, spot, warp_guarded(warp, op, lanes));
    }
    if (op->kind == OP_RETURN)
        invocation_leave(take, warp->frame, warp_guarded(warp, op, lanes));
    for (const Frame *frame = warp->frame; op->kind == OP_EXIT && frame; frame = frame->caller)
        invocation_leave(take, frame, warp_guarded(warp, op, lanes));
}

void take_after_op(Take *take, const Warp *warp, const Op *op, uint32_t lanes)
{
    if (!op->target_count || op[1].instruction == op->instruction ||
        take->open.frame != warp->frame || warp->block->grid->status != STATUS_SUCCESS)
        return;
    const Spot *spot = spot_of(take, warp->frame, op);
    if (spot->setting_count && op_has(op, OP_MAY_PARK))
        take->open.invocation->parked |= warp_guarded(warp, op, lanes);
    else if (spot->setting_count)
        set_variables(take, warp, spot, warp_guarded(warp, op, lanes));
}

void take_blame(Take *take, const Actor *actor, const Finding *finding)
{
    Tape *tape = take->tape;
    TapeFinding row = {.lane = actor->thread % LANES,
                       .kind = finding->kind,
                       .at = {tape_add_text(tape, finding->file), finding->line, 0}};
    row.step = tape->steps->len - 1;
    while (row.step > 1 && (tape_steps(tape, row.step)->warp != actor->thread / LANES ||
                            !has_lane(tape_steps(tape, row.step)->lanes, row.lane)))
        row.step--;
    tape_add(tape->findings, &row);
}
