#include "checker/simulator/exec/repeats.h"

#include "checker/simulator/exec/replay.h"
#include "checker/simulator/exec/sampling.h"
#include "checker/simulator/ptx/reach.h"

enum {
    LEAST_STEPS = 20000, // A shorter launch costs little more than its call.
    // How many bytes are worth reading, or keeping, for each step that this may save: once the
    // launch has come again, and on the mere chance that it will.
    BYTES_PER_STEP = 24,
    BYTES_PER_STEP_ON_CHANCE = 1,
    // After so many misses in a row, only that many launches in each period are looked up.
    PATIENCE = 24,
    PERIOD = 512,
    MAX_SERIES = 4096,
    MAX_REPLAYS = 64, // Of one series.
    MAX_ALLOCATIONS = 1024,
    MAX_KEPT_BYTES = 1 << 30,
};

// The launches of one kernel with one shape and one set of arguments.
typedef struct {
    GPtrArray *allocations; // All that any of them has touched.
    GPtrArray *replays;
    uint64_t steps; // Of the latest.
    uint64_t misses;
} Series;

struct Repeats {
    GHashTable *series; // By the bytes of a launch.
    uint64_t kept_bytes;
    unsigned running; // Launches that have begun and not ended.
};

// What is known of the state that a launch starts from.
typedef struct {
    bool is_known;
    bool has_recurred; // An earlier launch of its series had it too.
    Digest digest;
} Start;

static void series_free(void *data)
{
    Series *series = data;
    g_ptr_array_unref(series->allocations);
    g_ptr_array_unref(series->replays);
    g_free(series);
}

static Repeats *obtain(Simulator *simulator)
{
    if (!simulator->repeats) {
        simulator->repeats = g_new0(Repeats, 1);
        simulator->repeats->series = g_hash_table_new_full(
            g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, series_free);
    }
    return simulator->repeats;
}

// The same handle is no longer the same once its texture has been destroyed.
static GBytes *make_key(const Trace *trace, const Launch *launch)
{
    uint64_t end = trace->last_texture_end;
    const uint64_t words[] = {(uintptr_t)launch->kernel, launch->shared, launch->is_cooperative,
                              end && end < launch->site->serial ? end : 0};
    GByteArray *key = g_byte_array_new();
    g_byte_array_append(key, (const uint8_t *)words, sizeof words);
    g_byte_array_append(key,
                        (const uint8_t *)(Dim3[]){launch->grid, launch->block, launch->cluster},
                        3 * sizeof(Dim3));
    g_byte_array_append(key, launch->arguments, launch->kernel->argument_size);
    return g_byte_array_free_to_bytes(key);
}

// With CAUTION_EXACT nothing may be forgotten that later work could race with.
static bool is_eligible(const Simulator *simulator)
{
    const SimulatorSettings *settings = &simulator->settings;
    return !settings->runs_repeats && simulator->repeats->running == 0 &&
           !simulator->trace->provenance.follows_input && settings->alteration == ALTER_NOTHING &&
           settings->reordering == REORDER_NONE && !simulator->coverage &&
           simulator->is_work_alone &&
           (simulator->is_work_awaited || !sampling_takes_caution(simulator, CAUTION_EXACT));
}

// A mirror's bytes are the program's, and work that has not arrived may yet race.
static bool is_comparable(const Simulator *simulator, const Series *series)
{
    const Clock *before = race_timeline(simulator->race)->before;
    for (unsigned i = 0; i < series->allocations->len; i++) {
        const Allocation *allocation = series->allocations->pdata[i];
        const Arrival *arrival = allocation->arrival;
        if (!allocation->storage || allocation->storage->fetch ||
            (arrival && clock_get(before, arrival->stream) < arrival->serial))
            return false;
    }
    return true;
}

static uint64_t count_stale(const Series *series)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < series->allocations->len; i++)
        bytes += digests_count_stale(((Allocation *)series->allocations->pdata[i])->storage);
    return bytes;
}

// Of all that a launch's effects depend on, but for its key.
static Digest digest_state(const Simulator *simulator, const Series *series)
{
    Digest digest = {0};
    digest_mix(&digest, simulator->device->stack_limit);
    digest_mix(&digest, simulator->device->peers);
    digest_mix(&digest, simulator->trace->has_failed_call);
    for (Caution caution = 0; caution < CAUTION_COUNT; caution++)
        digest_mix(&digest, sampling_takes_caution(simulator, caution));
    for (unsigned i = 0; i < series->allocations->len; i++)
        digests_take(((Allocation *)series->allocations->pdata[i])->storage, &digest, NULL);
    return digest;
}

static bool is_worth_comparing(const Simulator *simulator, const Series *series)
{
    if (series->misses % PERIOD >= PATIENCE || !is_comparable(simulator, series))
        return false;
    for (unsigned i = 0; i < series->allocations->len; i++) {
        Storage *storage = ((Allocation *)series->allocations->pdata[i])->storage;
        if (storage->is_borrowed) // The host writes there unseen.
            digests_note_change(storage, 0, storage->size);
    }
    return count_stale(series) <= series->steps * BYTES_PER_STEP;
}

static const Replay *find_replay(const Series *series, const Grid *grid, Start *start)
{
    start->is_known = is_worth_comparing(grid->simulator, series);
    if (!start->is_known)
        return NULL;
    start->digest = digest_state(grid->simulator, series);
    for (unsigned i = 0; i < series->replays->len; i++) {
        const Replay *replay = series->replays->pdata[i];
        if (!digest_equals(replay->start, start->digest))
            continue;
        if (replay_can_stand_for(replay, grid))
            return replay;
        start->has_recurred = true;
    }
    return NULL;
}

static Series *obtain_series(Repeats *repeats, GBytes *key)
{
    if (g_hash_table_size(repeats->series) >= MAX_SERIES &&
        !g_hash_table_contains(repeats->series, key)) {
        g_hash_table_remove_all(repeats->series);
        repeats->kept_bytes = 0;
    }
    Series *series = g_hash_table_lookup(repeats->series, key);
    if (!series) {
        series = g_new(Series, 1);
        *series = (Series){.allocations = g_ptr_array_new(),
                           .replays = g_ptr_array_new_with_free_func((GDestroyNotify)replay_free)};
        g_hash_table_insert(repeats->series, g_bytes_ref(key), series);
    }
    return series;
}

// Says whether the series had them all. If not, its digests now cover too little.
static bool add_allocations(Series *series, const GArray *touches)
{
    unsigned count = series->allocations->len;
    for (unsigned i = 0; i < touches->len; i++) {
        Allocation *allocation = g_array_index(touches, Touch, i).allocation;
        if (!g_ptr_array_find(series->allocations, allocation, NULL))
            g_ptr_array_add(series->allocations, allocation);
    }
    if (series->allocations->len > count)
        g_ptr_array_set_size(series->replays, 0);
    return series->allocations->len == count;
}

static void add_replay(Series *series, Replay *replay, Digest start)
{
    if (series->replays->len >= MAX_REPLAYS)
        g_ptr_array_remove_index(series->replays, 0);
    replay->start = start;
    g_ptr_array_add(series->replays, replay);
}

// Says whether a series has lost an allocation, and otherwise counts its bytes.
static gboolean is_dead(void *key G_GNUC_UNUSED, void *value, void *data)
{
    const Series *series = value;
    for (unsigned i = 0; i < series->allocations->len; i++)
        if (!((const Allocation *)series->allocations->pdata[i])->storage)
            return true;
    for (unsigned i = 0; i < series->replays->len; i++)
        ((Repeats *)data)->kept_bytes += ((const Replay *)series->replays->pdata[i])->size;
    return false;
}

// Most launches that change memory never meet the same start again, so at first only that is kept.
static void keep_changes(Repeats *repeats, Series *series, Replay *replay, Start start)
{
    if (repeats->kept_bytes > MAX_KEPT_BYTES / 2) {
        repeats->kept_bytes = 0;
        g_hash_table_foreach_remove(repeats->series, is_dead, repeats);
    }
    uint64_t worth = start.has_recurred
                         ? UINT64_MAX
                         : replay->steps * BYTES_PER_STEP_ON_CHANCE / MAX(series->misses, 1);
    replay_save_changes(replay,
                        MIN(worth, MAX_KEPT_BYTES - MIN(repeats->kept_bytes, MAX_KEPT_BYTES)));
    repeats->kept_bytes += replay->size;
    add_replay(series, replay, start.digest);
}

static bool is_repeatable(const Grid *grid)
{
    const Simulator *simulator = grid->simulator;
    const Core *core = simulator->cores[0];
    const DecodedFunction *kernel = grid->launch->kernel->code;
    return grid->status == STATUS_SUCCESS && !simulator->is_halted && !grid->is_singular &&
           !grid->pace.is_cut && !grid->pace.is_doubtful && !core->polls_host &&
           !reach_find(kernel->function)->is_opaque;
}

static void record(Grid *grid, const Recording *recording, GBytes *key, Start start)
{
    Simulator *simulator = grid->simulator;
    g_autoptr(Replay) replay = recording_end(recording, grid);
    if (replay->steps < LEAST_STEPS || replay->touches->len > MAX_ALLOCATIONS ||
        !is_repeatable(grid))
        return;
    Series *series = obtain_series(simulator->repeats, key);
    series->steps = replay->steps;
    if (add_allocations(series, replay->touches) && start.is_known) {
        keep_changes(simulator->repeats, series, g_steal_pointer(&replay), start);
    } else if (replay_is_idempotent(replay) && is_comparable(simulator, series) &&
               count_stale(series) <= replay->steps * BYTES_PER_STEP_ON_CHANCE) {
        replay->is_whole = true;
        add_replay(series, g_steal_pointer(&replay), digest_state(simulator, series));
    }
}

void repeats_run(Grid *grid, void (*run)(Grid *grid))
{
    Repeats *repeats = obtain(grid->simulator);
    g_autoptr(GBytes) key =
        is_eligible(grid->simulator) ? make_key(grid->simulator->trace, grid->launch) : NULL;
    Series *series = key ? g_hash_table_lookup(repeats->series, key) : NULL;
    Start start = {0};
    const Replay *replay = series ? find_replay(series, grid, &start) : NULL;
    if (replay && grid->simulator->trail && replay->changes->len > 0)
        replay = NULL; // A trail must see what is written.
    if (series)
        series->misses = replay ? 0 : series->misses + 1;
    if (replay) {
        replay_apply(replay, grid);
        return;
    }
    Recording recording = {0};
    if (key)
        recording_begin(&recording, grid);
    repeats->running++;
    run(grid);
    repeats->running--;
    if (key)
        record(grid, &recording, key, start);
}
