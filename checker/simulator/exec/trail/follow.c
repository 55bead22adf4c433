// The observer that makes a trail: it chooses the blocks to follow, and keeps track of whose work
// is running.
#include "checker/simulator/exec/trail/state.h"

static unsigned hash_block(const void *key)
{
    const BlockName *name = key;
    return (unsigned)digest_add(name->launch_number, name->block << 32);
}

static gboolean equal_blocks(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(BlockName)) == 0;
}

Trail *simulator_start_trail(Simulator *simulator, TrailSettings settings)
{
    Trail *trail = simulator->trail = g_new(Trail, 1);
    *trail = (Trail){.simulator = simulator,
                     .settings = settings,
                     .script = settings.keeps_script ? script_new() : NULL,
                     .accesses = g_array_new(FALSE, FALSE, sizeof(NodeAccess)),
                     .authors = g_ptr_array_new(),
                     .wanted = settings.blocks ? g_hash_table_new(hash_block, equal_blocks) : NULL,
                     .running = g_hash_table_new_full(hash_block, equal_blocks, g_free, NULL),
                     .memory = g_hash_table_new(NULL, NULL),
                     .shared = g_ptr_array_new(),
                     .visible = g_ptr_array_new(),
                     .frames = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .joins = g_hash_table_new(NULL, NULL),
                     .offers = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (unsigned i = 0; settings.blocks && i < settings.blocks->len; i++)
        g_hash_table_add(trail->wanted, &g_array_index(settings.blocks, BlockName, i));
    nodes_begin_author(trail, NULL, 0);
    return trail;
}

void trail_begin_work(Trail *trail, CallSite *site)
{
    if (!trail || !site)
        return;
    site_replace(&trail->site, site);
    nodes_begin_author(trail, NULL, 0);
}

Trail *trail_of_warp(const Warp *warp)
{
    Trail *trail = warp_simulator(warp)->trail;
    return trail && trail->op ? trail : NULL;
}

static Trail *trail_of(void *simulator)
{
    return ((Simulator *)simulator)->trail;
}

// Changed code may use a buffer that this did not.
static void add_to_script(Trail *trail, Launch *launch)
{
    Simulator *simulator = trail->simulator;
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
        Allocation *target = memory_map_find(&simulator->trace->memory, launch_pointer(launch, i));
        if (target && target->storage)
            marks_hold_results(trail, target);
    }
    trail->script->is_lost |=
        simulator->pause || launch->kernel->has_children || launch->kernel->uses_heap;
    script_add(trail->script, (Cue){CUE_LAUNCH, launch->site, .launch = launch,
                                    .device = simulator->device->number});
}

static bool begin_launch(void *simulator, Launch *launch)
{
    Trail *trail = trail_of(simulator);
    if (!trail)
        return false;
    marks_begin_launch(trail);
    trail->launch = launch;
    if (trail->script)
        add_to_script(trail, launch);
    return true;
}

static void end_launch(void *simulator, Launch *launch G_GNUC_UNUSED,
                       const Totals *totals G_GNUC_UNUSED)
{
    Trail *trail = trail_of(simulator);
    trail->launch = NULL;
    marks_end_launch(trail);
    nodes_begin_author(trail, NULL, 0);
}

// A block that is followed runs other operations than one that is not, so asks again.
static bool attach(void *simulator, const Target *target)
{
    Trail *trail = trail_of(simulator);
    bool is_global = memory_is(target->allocation->kind, MEMORY_IS_GLOBAL);
    bool holds_results = is_global && marks_hold_results(trail, target->allocation);
    return trail->op || holds_results || (is_global && target->kind != ACCESS_LOAD);
}

static bool steps_block(void *simulator, uint64_t index)
{
    Trail *trail = trail_of(simulator);
    return !nodes_are_full(trail) &&
           (!trail->wanted ||
            g_hash_table_contains(trail->wanted,
                                  &(BlockName){trail->simulator->launch_count, index}));
}

static void count_steps(Trail *trail)
{
    uint64_t steps = trail->simulator->cores[0]->steps;
    ((Author *)trail->authors->pdata[trail->author])->steps += steps - trail->first_step;
    trail->first_step = steps;
}

static void begin_block(void *simulator, uint64_t index)
{
    Trail *trail = trail_of(simulator);
    count_steps(trail);
    nodes_begin_author(trail, trail->launch, index);
    BlockName name = {(uintptr_t)trail->launch, index};
    g_hash_table_insert(trail->running, g_memdup2(&name, sizeof name),
                        GUINT_TO_POINTER(trail->author));
}

static void resume_block(void *simulator, uint64_t index)
{
    Trail *trail = trail_of(simulator);
    count_steps(trail);
    BlockName name = {(uintptr_t)trail->launch, index};
    nodes_resume_author(trail, GPOINTER_TO_UINT(g_hash_table_lookup(trail->running, &name)));
}

static void end_block(void *simulator)
{
    Trail *trail = trail_of(simulator);
    const Author *author = trail->authors->pdata[trail->author];
    count_steps(trail);
    g_hash_table_remove(trail->running, &(BlockName){(uintptr_t)trail->launch, author->block});
    g_hash_table_remove(trail->offers, GUINT_TO_POINTER(trail->author));
}

static void before_op(void *simulator, const Warp *warp, const Op *op, uint32_t lanes)
{
    Trail *trail = trail_of(simulator);
    if (trail->frame != warp->frame || trail->marks->decoded != warp->frame->decoded)
        trail->marks = registers_of_frame(trail, warp->frame);
    trail->warp = warp;
    trail->frame = warp->frame;
    trail->op = op;
    trail->line = op->device_line ? op->device_line : warp->frame->trail[0];
    trail->lanes = op->kind == OP_BRANCH ? 0 : warp_guarded(warp, op, lanes);
    control_enter_op(trail, lanes);
    registers_before_op(trail);
}

static void after_op(void *simulator, const Warp *warp G_GNUC_UNUSED, const Op *op G_GNUC_UNUSED,
                     uint32_t lanes G_GNUC_UNUSED)
{
    Trail *trail = trail_of(simulator);
    registers_after_op(trail);
    trail->op = NULL;
}

static void before_access(void *simulator, const Access *access)
{
    accesses_before(trail_of(simulator), access);
}

static void after_access(void *simulator, const Access *access)
{
    accesses_after(trail_of(simulator), access);
}

static void sync_warp(void *simulator, const WarpSync *sync)
{
    registers_complete_exchange(trail_of(simulator), sync);
}

const Observer trail_observer = {.begin_launch = begin_launch,
                                 .attach = attach,
                                 .begin_block = begin_block,
                                 .resume_block = resume_block,
                                 .before_access = before_access,
                                 .after_access = after_access,
                                 .end_block = end_block,
                                 .sync_warp = sync_warp,
                                 .steps_block = steps_block,
                                 .before_op = before_op,
                                 .after_op = after_op,
                                 .end_launch = end_launch,
                                 .needs_one_core = true};
