#include "checker/simulator/counts.h"

#include "checker/simulator/detect/observer.h"
#include "checker/simulator/state.h"

enum { SECTOR_BYTES = 32, BANKS = 32, BANK_BYTES = 4, MAX_UNITS = LANES * 4 };

static guint hash_line(const void *line)
{
    return g_str_hash(((const LineCounts *)line)->kernel->name) +
           ((const LineCounts *)line)->device_line;
}

// The instances of a template count together.
static gboolean is_same_line(const void *left, const void *right)
{
    const LineCounts *a = left;
    const LineCounts *b = right;
    return a->device_line == b->device_line && a->kernel->name == b->kernel->name;
}

GHashTable *simulator_start_counts(Simulator *simulator)
{
    return simulator->counters = g_hash_table_new_full(hash_line, is_same_line, g_free, NULL);
}

typedef struct {
    Simulator *simulator;
    uint64_t requests[MAX_BLOCK_THREADS / LANES]; // Of each warp of the block.
} Counting;

static void *create(Simulator *simulator, unsigned core G_GNUC_UNUSED)
{
    return g_memdup2(&(Counting){.simulator = simulator}, sizeof(Counting));
}

static bool begin_launch(void *state, Launch *launch G_GNUC_UNUSED)
{
    return ((Counting *)state)->simulator->counters;
}

static void begin_block(void *state, uint64_t index G_GNUC_UNUSED)
{
    Counting *counting = state;
    memset(counting->requests, 0, sizeof counting->requests);
}

static Counts *counts_of(const Counting *counting, Actor actor)
{
    GHashTable *counters = counting->simulator->counters;
    LineCounts key = {actor.launch->kernel, actor.device_line, {0}};
    LineCounts *line = g_hash_table_lookup(counters, &key);
    if (!line)
        g_hash_table_add(counters, line = g_memdup2(&key, sizeof key));
    return &line->counts;
}

// Lists, once each, the pieces of some size that some lanes touch.
static unsigned list_units(const Access *access, uint32_t lanes, uint64_t size,
                           uint64_t units[MAX_UNITS])
{
    unsigned count = 0;
    EACH_LANE (lane, lanes) {
        uint64_t last = (access_offset(access, lane) + access->size - 1) / size;
        for (uint64_t unit = access_offset(access, lane) / size; unit <= last && count < MAX_UNITS;
             unit++) {
            unsigned at = count;
            while (at > 0 && units[at - 1] != unit)
                at--;
            if (at == 0)
                units[count++] = unit;
        }
    }
    return count;
}

// Accesses of 8 bytes are served half a warp at a time, and those of 16 a quarter.
static uint64_t count_conflicts(const Access *access)
{
    uint64_t conflicts = 0;
    unsigned width = LANES * BANK_BYTES / MAX(access->size, BANK_BYTES);
    for (unsigned first = 0; first < LANES; first += width) {
        uint64_t words[MAX_UNITS];
        uint8_t depths[BANKS] = {0};
        unsigned deepest = 1;
        unsigned count = list_units(access, access->lanes & ALL_LANES >> (LANES - width) << first,
                                    BANK_BYTES, words);
        for (unsigned i = 0; i < count; i++) {
            unsigned depth = ++depths[words[i] % BANKS];
            deepest = MAX(deepest, depth);
        }
        conflicts += deepest - 1;
    }
    return conflicts;
}

static bool attach(void *state G_GNUC_UNUSED, const Target *target)
{
    MemoryKind kind = target->allocation->kind;
    return kind != MEMORY_LOCAL && kind != MEMORY_PARAMETERS && kind != MEMORY_CONSTANT;
}

static void observe_access(void *state, const Access *access)
{
    Counting *counting = state;
    if (counting->simulator->is_printing)
        return;
    Trace *trace = counting->simulator->trace;
    MemoryKind kind = access->allocation->kind;
    Counts *counts = counts_of(counting, access->actor);
    if (!memory_is(kind, MEMORY_IS_GLOBAL)) {
        counts->shared_requests++;
        counts->bank_conflicts += count_conflicts(access);
    } else {
        uint64_t requests = ++counting->requests[access->actor.thread / LANES];
        trace->totals.busiest_warp = MAX(trace->totals.busiest_warp, requests);
        counts->requests++;
        counts->atomics +=
            access->flags & ACCESS_ATOMIC ? (unsigned)__builtin_popcount(access->lanes) : 0;
        counts->sectors +=
            list_units(access, access->lanes, SECTOR_BYTES, (uint64_t[MAX_UNITS]){0});
    }
}

static void observe_branch(void *state, Actor actor, bool is_divergent)
{
    Counts *counts = counts_of(state, actor);
    counts->branches++;
    counts->divergent_branches += is_divergent;
}

const Observer counters_observer = {.create = create,
                                    .begin_launch = begin_launch,
                                    .attach = attach,
                                    .begin_block = begin_block,
                                    .after_access = observe_access,
                                    .branch = observe_branch,
                                    .needs_one_core = true};
