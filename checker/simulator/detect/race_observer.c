// The race detector's row among the observers: it follows launches, blocks and synchronisation.
#include "checker/simulator/detect/race_state.h"
#include "checker/simulator/state.h"

static void *create(Simulator *simulator, unsigned core)
{
    Race *race = g_new0(Race, 1);
    race->trace = simulator->trace;
    race->reordering = simulator->settings.reordering;
    race->signals = signals_new();
    race->phase_log = phase_log_new(race);
    race->misled = g_hash_table_new(NULL, NULL);
    timeline_init(&race->timeline);
    shadow_pool_init(&race->pool, core);
    return race;
}

static void empty(GHashTable *table)
{
    if (g_hash_table_size(table) > 0)
        g_hash_table_remove_all(table);
}

void race_begin_work(Race *race, WorkRecord work, const Clock *before)
{
    timeline_begin_work(&race->timeline, work, before);
    if (race->timeline.horizon == race->timeline.tick)
        empty(race->signals);
    empty(race->misled);
}

bool race_host_waited(Race *race, const Clock *seen)
{
    bool is_settled = timeline_settle(&race->timeline, seen);
    if (is_settled)
        shadow_pool_clear(&race->pool);
    return is_settled;
}

const Timeline *race_timeline(const Race *race)
{
    return &race->timeline;
}

static void fork_core(void *state, const void *first)
{
    const Timeline *timeline = race_timeline(first);
    race_begin_work(state, *timeline_current_work(timeline), timeline->before);
}

static void merge(void *state G_GNUC_UNUSED, void *other)
{
    race_host_waited(other, race_timeline(other)->begun);
}

static void forget_blocks(void *state)
{
    Race *race = state;
    race->is_block_spare = race->timeline.agents->len == 1 && !race->has_checked && race->block &&
                           race->timeline.tick == race->block->order.started;
    if (race->is_block_spare)
        return;
    race->has_checked = false;
    shadow_pool_clear(&race->pool);
    timeline_forget_agents(&race->timeline);
    empty(race->signals);
}

static void block_free(void *data)
{
    RaceBlock *block = data;
    order_clear(&block->order);
    g_hash_table_unref(block->signals);
    g_free(block->flights.last_reads);
    g_clear_pointer(&block->visits, g_hash_table_unref);
    g_free(block);
}

static bool begin_launch(void *state, Launch *launch)
{
    Race *race = state;
    race->launch = launch;
    race->is_clustered = dim3_volume(launch->cluster) > 1;
    race->is_running = race->is_block_spare = false;
    phase_log_clear(race->phase_log);
    g_queue_clear_full(&race->suspended, block_free);
    return true;
}

static bool attach(void *state, const Target *target)
{
    return (race_watches(target->allocation->kind) && !(target->flags & ACCESS_ASYNC) &&
            !target->storage->is_screened) ||
           race_precedes_arrival(state, target->allocation);
}

static void switch_block(Race *race)
{
    if (race->is_running) {
        phase_log_flush(race->phase_log);
        race_flush_log(race);
        g_queue_push_tail(&race->suspended, g_steal_pointer(&race->block));
    }
    race->log_length = 0;
    race->is_running = true;
}

GQueue race_pause(Race *race)
{
    switch_block(race);
    race->is_running = false;
    ((WorkRecord *)timeline_current_work(&race->timeline))->has_paused = true;
    GQueue blocks = race->suspended;
    g_queue_init(&race->suspended);
    return blocks;
}

void race_resume(Race *race, GQueue blocks)
{
    race->suspended = blocks;
}

static void begin_block(void *state, uint64_t index)
{
    Race *race = state;
    switch_block(race);
    if (race->is_block_spare) {
        timeline_agent(&race->timeline, race->block->order.agent)->block = race->block->index =
            index;
        race->is_block_spare = false;
        return;
    }
    if (!race->block) {
        race->block = g_new0(RaceBlock, 1);
        race->block->signals = signals_new();
    }
    race->block->index = index;
    race->block->latest = NULL;
    empty(race->block->signals);
    order_begin_block(&race->block->order, &race->timeline, index,
                      (uint32_t)(dim3_volume(race->launch->block) + LANES - 1) / LANES);
    if (race->block->flights.is_used) {
        g_free(race->block->flights.last_reads);
        race->block->flights = (BlockFlights){0};
    }
    if (race->suspended.length == 0) {
        race->cluster_started = race->block->order.started;
        vector_clock_clear(&race->proxy_fenced);
    }
}

static void resume_block(void *state, uint64_t index)
{
    Race *race = state;
    switch_block(race);
    g_clear_pointer(&race->block, block_free);
    GList *link = race->suspended.head;
    while (((RaceBlock *)link->data)->index != index)
        link = link->next;
    race->block = link->data;
    g_queue_delete_link(&race->suspended, link);
    order_resume_block(&race->block->order);
}

static void end_block(void *state)
{
    Race *race = state;
    phase_log_end(race->phase_log);
    if (G_UNLIKELY(race->block->flights.last_reads))
        flights_end_block(race);
    if (race->is_clustered)
        neighbours_end_block(race);
    race->is_running = false;
}

static void fence(void *state, uint32_t warp, uint32_t lanes, Fence kind)
{
    Race *race = state;
    phase_log_flush(race->phase_log);
    order_fence(&race->block->order, warp, lanes, kind);
    if (kind.is_for_async_proxy)
        gates_fence_proxy(race, warp, lanes);
}

static void arrive(void *state, const BarrierArrival *arrival,
                   const BarrierArrival *first G_GNUC_UNUSED)
{
    Race *race = state;
    if (arrival->expected)
        phase_log_flush(race->phase_log);
    order_arrive(&race->block->order, arrival);
}

// Returning early is common and harmless. But if a thread that skipped the barrier has raced with
// one that reached it, the barrier is the cause.
static void blame_skipped_barrier(const RaceBlock *block, const BarrierPass *pass)
{
    for (int i = 0; i < 2 && block->latest; i++) {
        uint32_t thread = block->latest_threads[i];
        uint32_t partner = block->latest_threads[!i];
        if (!(pass->alive[thread / LANES] >> thread % LANES & 1) &&
            pass->alive[partner / LANES] >> partner % LANES & 1) {
            block->latest->kind = PROBLEM_RACE;
            block->latest->race.skipped_barrier = pass->first->actor.device_line;
        }
    }
}

static void pass_barrier(void *state, const BarrierPass *pass)
{
    Race *race = state;
    if (pass->is_whole) {
        phase_log_end(race->phase_log);
        blame_skipped_barrier(race->block, pass);
        race->block->latest = NULL;
        race->log_length = 0;
    } else {
        phase_log_flush(race->phase_log);
        race_flush_log(race);
    }
    order_pass_barrier(&race->block->order, pass);
}

static void sync_warp(void *state, const WarpSync *sync)
{
    Race *race = state;
    phase_log_flush(race->phase_log);
    if (sync->lanes != sync->alive) // Which reader to keep depends on which lanes have met.
        race_flush_log(race);
    order_sync_warp(&race->block->order, sync);
}

const Observer race_observer = {.create = create,
                                .begin_launch = begin_launch,
                                .attach = attach,
                                .begin_block = begin_block,
                                .resume_block = resume_block,
                                .after_access = race_observe,
                                .after_accesses = race_observe_all,
                                .end_block = end_block,
                                .fence = fence,
                                .arrive = arrive,
                                .pass_barrier = pass_barrier,
                                .sync_warp = sync_warp,
                                .start_async = flights_start,
                                .await_groups = gates_await_groups,
                                .gate = gates_observe,
                                .fork = fork_core,
                                .forget_blocks = forget_blocks,
                                .merge = merge,
                                .hears_changes = true};
