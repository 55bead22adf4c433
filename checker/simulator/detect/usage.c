#include "checker/simulator/detect/usage.h"

#include "checker/simulator/detect/observer.h"
#include "checker/simulator/state.h"

enum {
    MAX_BYTEWISE_SIZE = 1 << 20, // A larger buffer is marked by the word.
    MAX_TALLIES = 64,
    // A core gives up on a buffer that it has gone over this often in one launch.
    MAX_PASSES = 4,
    MAX_LIFE_PASSES = 16, // The same for all launches together.
    LEAST_WATCHED_BYTES = 1 << 24,
};

// What one core has seen in this launch of one side of a buffer, at one line.
typedef struct {
    Usage *usage;
    UsageMap map;
    BufferAccesses seen;
    uint64_t allowed_bytes;
} Tally;

typedef struct {
    Simulator *simulator;
    const Launch *launch;
    uint32_t last_lanes[AXES][MAX_WARPS]; // Those that are last in their block along each axis.
    unsigned last_axes;                   // Along which the current block is the last.
    Tally tallies[MAX_TALLIES];
    unsigned tally_count;
    unsigned latest;
} State;

Usage *usage_obtain(const Trace *trace, Allocation *allocation)
{
    if (audit_level(trace->audit) != AUDIT_BUFFERS || !allocation || !allocation->storage ||
        !memory_is(allocation->kind, MEMORY_IS_FOR_CUDA_FREE))
        return NULL;
    Usage **place = &allocation->storage->usage;
    if (g_once_init_enter(place)) {
        unsigned shift = allocation->size > MAX_BYTEWISE_SIZE ? 2 : 0;
        uint64_t units = ((allocation->size - 1) >> shift) + 1;
        uint64_t words = units / MAP_WORD_BITS + 1;
        Usage *usage = g_malloc0(sizeof *usage + MAP_COUNT * words * sizeof *usage->words);
        *usage = (Usage){.facts.allocation = allocation, .shift = shift, .units = units};
        for (UsageMap map = 0; map < MAP_COUNT; map++)
            usage->maps[map] = usage->words + map * words;
        g_once_init_leave(place, usage);
    }
    return *place;
}

void usage_free(Usage *usage)
{
    if (!usage)
        return;
    launch_unref(usage->facts.loads.actor.launch);
    launch_unref(usage->facts.stores.actor.launch);
    launch_unref(usage->facts.overwriter);
    site_unref(usage->facts.filled);
    site_unref(usage->facts.fetched);
    g_free(usage);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the atomic writes through it.
INLINE void set_bits(uint64_t *word, uint64_t bits)
{
    if (~__atomic_load_n(word, __ATOMIC_RELAXED) & bits)
        __atomic_fetch_or(word, bits, __ATOMIC_RELAXED);
}

INLINE void mark(uint64_t *map, unsigned shift, uint64_t offset, uint64_t size)
{
    uint64_t first = offset >> shift, last = (offset + size - 1) >> shift;
    uint64_t *word = map + first / MAP_WORD_BITS, *end = map + last / MAP_WORD_BITS;
    uint64_t head = UINT64_MAX << first % MAP_WORD_BITS;
    for (; word < end; word++, head = UINT64_MAX) {
        if (head == UINT64_MAX)
            __atomic_store_n(word, head, __ATOMIC_RELAXED);
        else
            set_bits(word, head);
    }
    head &= UINT64_MAX >> ~last % MAP_WORD_BITS;
    if (head == UINT64_MAX)
        __atomic_store_n(word, head, __ATOMIC_RELAXED);
    else
        set_bits(word, head);
}

void usage_mark(Usage *usage, UsageMap map, uint64_t offset, uint64_t size)
{
    if (size > 0)
        mark(usage->maps[map], usage->shift, offset, size);
}

VECTORISED uint64_t usage_count_bytes(const Usage *usage, UsageMap map)
{
    uint64_t count = 0;
    for (uint64_t i = 0; i <= usage->units / MAP_WORD_BITS; i++)
        count += (uint64_t)__builtin_popcountll(usage->maps[map][i]);
    return MIN(count << usage->shift, usage->facts.allocation->size);
}

static bool is_covered(Usage *usage, UsageMap map)
{
    uint64_t *at = &usage->sides[map].marked_words;
    uint64_t last = usage->units / MAP_WORD_BITS;
    while (*at < last && usage->maps[map][*at] == UINT64_MAX)
        ++*at;
    return *at == last &&
           usage->maps[map][last] == (UINT64_C(1) << usage->units % MAP_WORD_BITS) - 1;
}

static void *create(Simulator *simulator, unsigned core G_GNUC_UNUSED)
{
    State *state = g_new0(State, 1);
    state->simulator = simulator;
    return state;
}

static unsigned find_last_axes(Dim3 size, uint64_t index)
{
    Dim3 at = dim3_position(size, index);
    return (at.x + 1 == size.x) | (at.y + 1 == size.y) << 1 | (at.z + 1 == size.z) << 2;
}

static bool begin_launch(void *data, Launch *launch)
{
    State *state = data;
    if (audit_level(state->simulator->trace->audit) != AUDIT_BUFFERS)
        return false;
    Dim3 block = launch->block;
    state->launch = launch;
    state->tally_count = state->latest = 0;
    memset(state->last_lanes, 0, sizeof state->last_lanes);
    for (uint32_t z = 0, thread = 0; z < block.z; z++)
        for (uint32_t y = 0; y < block.y; y++)
            for (uint32_t x = 0; x < block.x; x++, thread++) {
                state->last_lanes[0][thread / LANES] |= (uint32_t)(x + 1 == block.x)
                                                        << thread % LANES;
                state->last_lanes[1][thread / LANES] |= (uint32_t)(y + 1 == block.y)
                                                        << thread % LANES;
                state->last_lanes[2][thread / LANES] |= (uint32_t)(z + 1 == block.z)
                                                        << thread % LANES;
            }
    return true;
}

static void begin_block(void *data, uint64_t index)
{
    State *state = data;
    state->last_axes = find_last_axes(state->launch->grid, index);
}

static bool is_same_launch(const Launch *launch, const Launch *other)
{
    return other && launch->kernel == other->kernel &&
           memcmp(&launch->grid, &other->grid, sizeof launch->grid) == 0 &&
           memcmp(&launch->block, &other->block, sizeof launch->block) == 0 &&
           memcmp(launch->arguments, other->arguments, launch->kernel->argument_size) == 0;
}

// A second launch's stores are watched even in a covered buffer, since they may lose the first's.
// The very same launch again shows nothing new.
static bool attach(void *data, const Target *target)
{
    Usage *usage = usage_obtain(((State *)data)->simulator->trace, target->allocation);
    if (!usage)
        return false;
    UsageMap map = target->kind == ACCESS_LOAD ? MAP_READ : MAP_WRITTEN;
    BufferAccesses *accesses = usage_accesses(usage, map);
    if (target->kind == ACCESS_RMW)
        usage->facts.loads.is_irregular = true;
    if (target->kind == ACCESS_RMW ||
        target->flags & (ACCESS_LIBRARY | ACCESS_TEXELS | ACCESS_ASYNC))
        accesses->is_irregular = true;
    if (target->kind == ACCESS_RMW)
        return target->flags & ACCESS_COUNTS;
    return !accesses->is_irregular &&
           (!is_same_launch(target->launch, accesses->actor.launch) ||
            usage->sides[map].latest_launch == ((State *)data)->simulator->launch_count) &&
           (accesses->covered < target->allocation->size ||
            (map == MAP_WRITTEN && accesses->launches < 2));
}

// NULL once a buffer is not worth following.
static Tally *find_tally(State *state, const Access *access)
{
    Usage *usage = access->storage->usage;
    UsageMap map = access->flags & ACCESS_WRITES ? MAP_WRITTEN : MAP_READ;
    BufferAccesses *accesses = usage_accesses(usage, map);
    if (accesses->is_irregular)
        return NULL;
    for (unsigned i = 0, at = state->latest; i < state->tally_count; i++, at++) {
        at = at == state->tally_count ? 0 : at;
        Tally *tally = &state->tallies[at];
        if (tally->usage == usage && tally->map == map &&
            tally->seen.actor.device_line == access->actor.device_line) {
            state->latest = at;
            if (tally->seen.bytes > tally->allowed_bytes)
                accesses->is_irregular = true;
            return tally;
        }
    }
    if (state->tally_count == MAX_TALLIES) {
        accesses->is_irregular = true;
        return NULL;
    }
    state->tallies[state->tally_count] =
        (Tally){usage,
                map,
                {.actor = access->actor, .size = access->size},
                MAX(MAX_PASSES * access->allocation->size, LEAST_WATCHED_BYTES)};
    return &state->tallies[state->tally_count++];
}

INLINE void note_threads(const State *state, Tally *tally, const Access *access, uint32_t warp,
                         uint32_t lanes)
{
    EACH_LANE (axis, state->last_axes & ~tally->seen.exhausted_axes)
        tally->seen.exhausted_axes |= (unsigned)((state->last_lanes[axis][warp] & lanes) != 0)
                                      << axis;
    tally->seen.has_first_thread |= access->actor.block == 0 && warp == 0 && lanes & 1;
}

INLINE void mark_places(const Tally *tally, Places places)
{
    EACH_LANE (lane, find_runs(places.lanes, places.follows, places.repeats))
        mark(tally->usage->maps[tally->map], tally->usage->shift,
             places.origin + (uint64_t)places.distances[lane],
             (uint64_t)places.size * run_length(places.follows, lane));
}

// Atomics on global memory take turns, so no two cores are here at once.
static void observe_sum(const Access *access)
{
    Usage *usage = access->storage->usage;
    usage->idle_atomics = access->changed ? 0 : usage->idle_atomics + 1;
    usage->idle_offset = access_offset(access, first_lane(access->lanes));
}

static void observe(void *state, const Access *access)
{
    if (access->flags & ACCESS_ATOMIC) {
        observe_sum(access);
        return;
    }
    Tally *tally = find_tally(state, access);
    if (!tally)
        return;
    tally->seen.bytes += (uint64_t)count_lanes(access->lanes) * access->size;
    note_threads(state, tally, access, access->actor.thread / LANES, access->lanes);
    mark_places(tally, access_places(access));
}

// Warps make an atomic together only where its order cannot show, so it is no sum of real numbers.
static void observe_all(void *data, const Accesses *accesses)
{
    State *state = data;
    const Pattern *pattern = accesses->pattern;
    Tally *tally = find_tally(state, accesses->access);
    if (!tally)
        return;
    tally->seen.bytes += (uint64_t)pattern->thread_count * pattern->size;
    bool is_at_edge =
        accesses->access->actor.block == 0 || state->last_axes & ~tally->seen.exhausted_axes;
    EACH_LANE (warp, is_at_edge ? pattern->warps : 0)
        note_threads(state, tally, accesses->access, warp, pattern->lanes[warp]);
    const GArray *runs = pattern->outline ? pattern->outline->runs : NULL;
    for (unsigned i = 0; runs && i < runs->len; i++)
        mark(tally->usage->maps[tally->map], tally->usage->shift,
             accesses->origin + g_array_index(runs, ByteRun, i).offset,
             g_array_index(runs, ByteRun, i).size);
    EACH_LANE (warp, runs ? 0 : pattern->warps)
        mark_places(tally, pattern_places(pattern, warp, accesses->origin));
}

static void add_line(UsageSide *side, BufferAccesses *accesses, const Actor *actor)
{
    KernelLine added = {actor->launch->kernel, actor->device_line};
    for (unsigned i = 0; i < side->line_count; i++)
        if (side->lines[i].kernel == added.kernel && side->lines[i].line == added.line)
            return;
    if (side->line_count == MAX_USAGE_LINES)
        accesses->is_irregular = true;
    else
        side->lines[side->line_count++] = added;
}

// The same launch again is a benchmark's, and one from elsewhere may be meant to replace the first.
static bool may_lose_result(const BufferUse *facts, const Launch *launch)
{
    const Launch *first = facts->stores.actor.launch;
    return !facts->loads.launches && !facts->loads.is_irregular && !facts->fetched &&
           first->kernel == launch->kernel && site_hash(first->site) == site_hash(launch->site) &&
           memcmp(first->arguments, launch->arguments, launch->kernel->argument_size) != 0;
}

static void add_tally(const Tally *tally, uint32_t launch_number)
{
    Usage *usage = tally->usage;
    UsageSide *side = &usage->sides[tally->map];
    BufferAccesses *accesses = usage_accesses(usage, tally->map);
    const BufferAccesses *seen = &tally->seen;
    if (side->latest_launch != launch_number && accesses->launches++ == 0) {
        accesses->actor = seen->actor;
        accesses->actor.is_write = tally->map == MAP_WRITTEN;
        accesses->size = seen->size;
        launch_ref(seen->actor.launch);
    } else if (side->latest_launch != launch_number && accesses->launches == 2 &&
               tally->map == MAP_WRITTEN && may_lose_result(&usage->facts, seen->actor.launch)) {
        usage->facts.overwriter = launch_ref(seen->actor.launch);
    }
    side->latest_launch = launch_number;
    accesses->bytes += seen->bytes;
    accesses->exhausted_axes |= seen->exhausted_axes;
    accesses->has_first_thread |= seen->has_first_thread;
    accesses->is_irregular |=
        accesses->bytes >
        MAX_LIFE_PASSES * MAX(usage->facts.allocation->size, LEAST_WATCHED_BYTES / MAX_PASSES);
    add_line(side, accesses, &seen->actor);
    if (is_covered(usage, tally->map))
        accesses->covered = usage->facts.allocation->size;
}

static void add_tallies(State *state)
{
    for (unsigned i = 0; i < state->tally_count; i++)
        add_tally(&state->tallies[i], state->simulator->launch_count);
    state->tally_count = state->latest = 0;
}

// The first core's come first, since it has run the first block.
static void merge(void *state, void *other)
{
    add_tallies(state);
    add_tallies(other);
}

static void end_launch(void *state, Launch *launch G_GNUC_UNUSED,
                       const Totals *totals G_GNUC_UNUSED)
{
    add_tallies(state);
}

const Observer usage_observer = {.create = create,
                                 .begin_launch = begin_launch,
                                 .attach = attach,
                                 .begin_block = begin_block,
                                 .resume_block = begin_block,
                                 .after_access = observe,
                                 .after_accesses = observe_all,
                                 .merge = merge,
                                 .end_launch = end_launch};
