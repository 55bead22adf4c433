#include "checker/simulator/exec/hurry.h"

#include "checker/simulator/detect/footprint.h"
#include "checker/simulator/exec/livelock.h"

#include <sched.h>
#include <stdatomic.h>

enum {
    SAMPLE_STEPS = 4000,
    STEPS_PER_CORE = 100000, // Less work than this is not worth a thread.
    BATCH_STEPS = 40000,
    ORDERED_BLOCK_STEPS = 4000, // Blocks that take turns must be this long to gain from more cores.
};

typedef struct Hurry {
    Grid *grid;
    uint64_t first_block;
    uint64_t batch_size;
    unsigned core_count;
    atomic_uint_fast64_t next_batch;
    atomic_uint_fast64_t steps;
    atomic_uint_fast64_t running[MAX_CORES]; // No core will run an earlier batch than its entry.
    atomic_bool is_abandoned;
    GMutex lock; // Of the footprints.
    GPtrArray *marked;
} Hurry;

bool hurry_abandon(Grid *grid)
{
    grid->hurry->is_abandoned = true;
    grid->status = STATUS_UNKNOWN;
    return false;
}

bool hurry_forbid(Block *block)
{
    block->core->needs_order = true;
    return !block->grid->hurry || hurry_abandon(block->grid);
}

bool hurry_await_turn(Warp *warp)
{
    Core *core = warp->block->core;
    Grid *grid = warp->block->grid;
    for (unsigned i = 0; grid->hurry && !core->ordered_at && i < grid->hurry->core_count; i++)
        while (grid->hurry->running[i] < core->batch && grid->status == STATUS_SUCCESS)
            sched_yield();
    core->ordered_at = core->ordered_at ? core->ordered_at : core->steps + warp->steps;
    return grid->status == STATUS_SUCCESS;
}

static void commit(Hurry *hurry, Core *core)
{
    g_mutex_lock(&hurry->lock);
    if (!footprint_commit(core->marks, hurry->marked) ||
        hurry->grid->simulator->trace->was_disturbed)
        hurry_abandon(hurry->grid);
    g_mutex_unlock(&hurry->lock);
}

static void forget_block(Core *core)
{
    footprint_gather(core->marks, &core->race.pool, core->race.order.horizon);
    order_forget_blocks(&core->race.order);
}

static bool has_time_for(const Hurry *hurry, uint64_t steps)
{
    return hurry->steps + steps <= hurry->grid->simulator->settings.max_steps;
}

static void run_block(Hurry *hurry, Block *block, uint64_t index)
{
    Grid *grid = hurry->grid;
    uint64_t started = block->core->steps;
    block_start(block, index);
    livelock_restart(block->core);
    while (block->alive > 0 && grid->status == STATUS_SUCCESS &&
           has_time_for(hurry, block->core->steps - started))
        if (!block_run(block) || block->is_polling ||
            livelock_judge(block->core, 0) >= PROGRESS_WAITING)
            hurry_abandon(grid);
    forget_block(block->core);
}

static void *run_batches(void *data)
{
    Block *block = data;
    Core *core = block->core;
    Grid *grid = block->grid;
    Hurry *hurry = grid->hurry;
    uint64_t count = dim3_volume(grid->launch->grid);
    while (grid->status == STATUS_SUCCESS && has_time_for(hurry, 0)) {
        hurry->running[core->race.pool.core] = core->batch = hurry->next_batch++;
        uint64_t first = hurry->first_block + core->batch * hurry->batch_size;
        uint64_t started = core->steps;
        if (first >= count || block->alive > 0)
            break;
        for (uint64_t i = first; i < MIN(first + hurry->batch_size, count) &&
                                 grid->status == STATUS_SUCCESS && block->alive == 0;
             i++)
            run_block(hurry, block, i);
        hurry->steps += core->steps - started;
        commit(hurry, core);
    }
    hurry->running[core->race.pool.core] = UINT64_MAX;
    return NULL;
}

// The steps that the blocks after the sample are likely to take.
static double estimate_steps(const Grid *grid, Sample sample)
{
    return (double)(dim3_volume(grid->launch->grid) - sample.blocks) * (double)sample.steps /
           (double)sample.blocks;
}

bool hurry_is_worthwhile(const Grid *grid, Sample sample)
{
    const Core *core = grid->simulator->cores[0];
    return sample.steps >= SAMPLE_STEPS && !core->needs_order && !core->race.has_excused &&
           estimate_steps(grid, sample) >= STEPS_PER_CORE;
}

static void mark_read_only(const Grid *grid, bool is_on)
{
    const Launch *launch = grid->launch;
    for (int may_write = 0; may_write <= 1; may_write++) {
        for (uint32_t i = 0; i < launch->kernel->parameter_count; i++) {
            const Allocation *target =
                memory_map_find(&grid->simulator->trace->memory, launch_pointer(launch, i));
            if (target && target->storage && launch->kernel->parameters[i].may_write == may_write)
                target->storage->is_read_only =
                    is_on && !may_write &&
                    !g_hash_table_contains(grid->simulator->cores[0]->traffic.spans, target);
        }
    }
}

static void plan(Hurry *hurry, Sample sample)
{
    uint64_t block_steps = sample.steps / sample.blocks;
    bool takes_turns = sample.ordered_steps > 0;
    bool is_serial = takes_turns &&
                     (block_steps < ORDERED_BLOCK_STEPS || sample.ordered_steps > sample.steps / 3);
    double cores = MIN(hurry->grid->simulator->settings.cores,
                       1 + estimate_steps(hurry->grid, sample) / STEPS_PER_CORE);
    hurry->core_count = is_serial ? 1 : CLAMP((unsigned)cores, 1, MAX_CORES);
    hurry->batch_size = takes_turns && !is_serial ? 1 : 1 + BATCH_STEPS / block_steps;
}

static void run_on_cores(Hurry *hurry)
{
    Simulator *simulator = hurry->grid->simulator;
    Core *first = simulator->cores[0];
    const Order *order = &first->race.order;
    WorkRecord work = g_array_index(order->works, WorkRecord, order->works->len - 1);
    Block *blocks[MAX_CORES] = {block_new(hurry->grid, first)};
    GThread *threads[MAX_CORES] = {NULL};
    for (unsigned i = 1; i < hurry->core_count; i++) {
        blocks[i] = block_new(hurry->grid, core_obtain(simulator, i));
        order_begin_work(&blocks[i]->core->race.order, work, order->before);
        blocks[i]->core->steps = 1;
        if (!(threads[i] = g_thread_try_new("core", run_batches, blocks[i], NULL)))
            hurry->running[i] = UINT64_MAX;
    }
    run_batches(blocks[0]);
    for (unsigned i = 1; i < hurry->core_count; i++)
        if (threads[i])
            g_thread_join(threads[i]);
    for (unsigned i = 1; i < hurry->core_count; i++) {
        Core *core = blocks[i]->core;
        first->steps += core->steps - 1;
        first->decisions += core->decisions;
        core->decisions = 0;
        traffic_merge(&first->traffic, &core->traffic);
        block_free(blocks[i]);
        race_host_waited(&core->race, core->race.order.begun);
    }
    block_free(blocks[0]);
    if (simulator->first_forgotten == 0)
        simulator->first_forgotten = simulator->launch_count;
    clock_join(simulator->forgotten, order->begun);
}

void hurry_run(Grid *grid, Sample sample)
{
    Simulator *simulator = grid->simulator;
    Core *core = simulator->cores[0];
    g_autoptr(GPtrArray) marked = g_ptr_array_new();
    Hurry hurry = {
        .grid = grid, .first_block = sample.blocks, .steps = core->steps, .marked = marked};
    plan(&hurry, sample);
    grid->hurry = &hurry;
    mark_read_only(grid, true);
    forget_block(core);
    commit(&hurry, core);
    simulator->trace->is_sealed = true;
    run_on_cores(&hurry);
    simulator->trace->is_sealed = false;
    mark_read_only(grid, false);
    footprint_forget(marked);
    grid->hurry = NULL;
    if (hurry.is_abandoned || grid->status != STATUS_SUCCESS)
        simulator_redo(simulator, simulator->launch_count);
}
