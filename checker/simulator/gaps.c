// Sums up the use that was made of a buffer, as trace/audit.h wants it.
#include "checker/simulator/contents.h"
#include "checker/simulator/detect/usage.h"
#include "checker/simulator/exec/decoded.h"
#include "checker/simulator/ptx/reach.h"

enum { MAX_BUFFERS = 1024, LEAST_IDLE_ATOMICS = 8, MOST_SERIAL_THREADS = 1024 };

void simulator_audit_copy(Simulator *simulator, CallSite *site, Region to, Region from,
                          bool is_fill)
{
    Usage *target = usage_obtain(simulator->trace, to.allocation);
    Usage *source = is_fill ? NULL : usage_obtain(simulator->trace, from.allocation);
    if (target && !target->facts.filled)
        target->facts.filled = site_ref(site);
    if (target && !is_fill) {
        usage_mark(target, MAP_UPLOADED, to.offset, to.size);
        target->facts.is_uploaded = true;
    }
    if (source && source->facts.stores.launches > 0) {
        usage_mark(source, MAP_FETCHED, from.offset, from.size);
        source->facts.fetched = source->facts.fetched ? source->facts.fetched : site_ref(site);
    } else if (source) {
        usage_mark(source, MAP_READ, from.offset, from.size);
    }
}

// Sixty-four units: those that belong to the range, and those of them that were dealt with.
typedef struct {
    uint64_t members;
    uint64_t done;
} Units;

typedef enum { GAPS_UNFETCHED, GAPS_UNWRITTEN, GAPS_UNREAD } GapsKind;

// The host fills and reads managed memory unseen, so all of that counts as uploaded and fetched.
static Units select_units(const Usage *usage, GapsKind kind, uint64_t index)
{
    uint64_t left = usage->units - index * MAP_WORD_BITS;
    uint64_t unseen = !allocation_is_host_visible(usage->facts.allocation) ? 0
                      : left < MAP_WORD_BITS ? (UINT64_C(1) << left) - 1
                                             : UINT64_MAX;
    uint64_t read = usage->maps[MAP_READ][index], written = usage->maps[MAP_WRITTEN][index];
    uint64_t uploaded = usage->maps[MAP_UPLOADED][index] | unseen;
    uint64_t fetched = usage->maps[MAP_FETCHED][index] | unseen;
    if (kind == GAPS_UNFETCHED)
        return (Units){fetched, written | read};
    if (kind == GAPS_UNWRITTEN)
        return (Units){read, written | uploaded};
    return (Units){uploaded | written, read | (written & (uploaded | fetched))};
}

typedef struct {
    const Storage *storage;
    uint32_t size; // Of an element.
    Gaps gaps;
    bool is_steady;
    bool is_uniform; // Each element of the gaps is like the first.
} Survey;

static void add_gap(Survey *survey, uint64_t start, uint64_t end)
{
    Gaps *gaps = &survey->gaps;
    const uint8_t *bytes = survey->storage->bytes;
    if (gaps->count++ == 0) {
        gaps->first = start;
        gaps->first_end = end;
    } else {
        survey->is_steady &= !gaps->period || gaps->period == start - gaps->last;
        gaps->period = start - gaps->last;
    }
    gaps->missed += end - start;
    gaps->last = start;
    gaps->last_end = end;
    uint64_t size = MIN(survey->size, end - start);
    survey->is_uniform = survey->is_uniform && size <= gaps->first_end - gaps->first &&
                         memcmp(bytes + start, bytes + gaps->first, size) == 0 &&
                         memcmp(bytes + start, bytes + start + size, end - start - size) == 0;
}

// A value that only the gaps have, and that they all have, is a filler.
static bool is_padding(const Survey *survey, Allocation *allocation)
{
    const Gaps *gaps = &survey->gaps;
    uint64_t size = MIN(survey->size, gaps->first_end - gaps->first);
    uint64_t other = gaps->first >= gaps->low + size ? gaps->first - size : gaps->first_end;
    const uint8_t *bytes = survey->storage->bytes;
    return survey->is_uniform && (region_is_blank((Region){allocation, gaps->first, size}) ||
                                  (gaps->missed > size && other + size <= allocation->size &&
                                   memcmp(bytes + other, bytes + gaps->first, size) != 0));
}

static Gaps find_gaps(const Usage *usage, GapsKind kind, uint32_t size)
{
    Allocation *allocation = usage->facts.allocation;
    Survey survey = {allocation->storage, size, {0}, true, kind == GAPS_UNREAD};
    Gaps *gaps = &survey.gaps;
    uint64_t start = 0;
    bool is_open = false;
    for (uint64_t i = 0; i <= usage->units / MAP_WORD_BITS; i++) {
        Units units = select_units(usage, kind, i);
        uint64_t base = i * MAP_WORD_BITS, missed = units.members & ~units.done;
        if (units.members) {
            gaps->low = gaps->total
                            ? gaps->low
                            : (base + (uint64_t)__builtin_ctzll(units.members)) << usage->shift;
            gaps->high = (base + MAP_WORD_BITS - (uint64_t)__builtin_clzll(units.members))
                         << usage->shift;
            gaps->total += (uint64_t)__builtin_popcountll(units.members) << usage->shift;
        }
        for (uint64_t edges = missed ^ (missed << 1 | is_open); edges; edges &= edges - 1) {
            uint64_t at =
                MIN((base + (uint64_t)__builtin_ctzll(edges)) << usage->shift, allocation->size);
            if (is_open && survey.is_uniform)
                region_peek((Region){allocation, start, at - start});
            if (is_open)
                add_gap(&survey, start, at);
            start = at;
            is_open = !is_open;
        }
    }
    gaps->high = MIN(gaps->high, allocation->size);
    gaps->total = MIN(gaps->total, allocation->size);
    gaps->period = survey.is_steady ? gaps->period : 0;
    gaps->is_padding = gaps->count > 0 && is_padding(&survey, allocation);
    return *gaps;
}

static bool is_steered(KernelLine at, Opcode opcode)
{
    const DecodedFunction *kernel = at.kernel->code;
    const GPtrArray *steered = reach_list_steered(kernel->function);
    for (unsigned i = 0; i < steered->len; i++)
        if (ptx_is(steered->pdata[i], opcode) &&
            module_device_line(kernel->module, steered->pdata[i]) == at.line)
            return true;
    return false;
}

static void close_side(Usage *usage, UsageMap map, bool is_odd)
{
    BufferAccesses *accesses = usage_accesses(usage, map);
    const UsageSide *side = &usage->sides[map];
    accesses->covered = usage_count_bytes(usage, map);
    is_odd |= map == MAP_WRITTEN && accesses->bytes > accesses->covered;
    for (unsigned i = 0; is_odd && !accesses->is_irregular && i < side->line_count; i++)
        accesses->is_steered |= is_steered(side->lines[i], map == MAP_READ ? OPCODE_ld : OPCODE_st);
}

// The first aligned word of 32 bits, or the upper half of a longer one, that has these bits.
VECTORISED static uint64_t find_word(const uint8_t *bytes, uint64_t size, uint32_t mask,
                                     uint32_t wanted, unsigned step)
{
    enum { BATCH = 256 };
    const uint32_t *words = (const uint32_t *)bytes;
    uint64_t count = size / sizeof *words;
    for (uint64_t at = 0; at < count; at += BATCH) {
        uint32_t is_found = at + BATCH > count;
        for (unsigned i = 0; at + BATCH <= count && i < BATCH; i++)
            is_found |= (words[at + i] & mask) == wanted;
        for (uint64_t i = at + step - 1; is_found && i < MIN(at + BATCH, count); i += step)
            if ((words[i] & mask) == wanted)
                return (i + 1 - step) * sizeof *words;
    }
    return size;
}

static void find_strange_values(Usage *usage)
{
    enum { FLOAT_EXPONENT = 0x7f800000, DOUBLE_EXPONENT = 0x7ff00000, TWO_TO_24 = 0x4b800000 };
    BufferUse *facts = &usage->facts;
    Allocation *allocation = facts->allocation;
    const Launch *launch = facts->stores.actor.launch;
    facts->not_finite = facts->stalled = allocation->size;
    if (!allocation->stored || allocation->storage->unfilled_chunks)
        return;
    const uint8_t *bytes = allocation->storage->bytes;
    bool is_double = facts->stores.size == sizeof(double);
    uint32_t exponent = is_double ? DOUBLE_EXPONENT : FLOAT_EXPONENT;
    facts->not_finite = find_word(bytes, allocation->size, exponent, exponent, 1 + is_double);
    if (usage->idle_atomics >= LEAST_IDLE_ATOMICS)
        facts->stalled = usage->idle_offset;
    else if (launch &&
             dim3_volume(launch->grid) * dim3_volume(launch->block) <= MOST_SERIAL_THREADS)
        facts->has_full_count =
            find_word(bytes, allocation->size, INT32_MAX, TWO_TO_24, 1) < allocation->size;
}

void usage_close(Trace *trace, Allocation *allocation)
{
    Usage *usage = allocation->storage ? allocation->storage->usage : NULL;
    if (!usage || trace->is_sampled || trace->audit->buffers->len >= MAX_BUFFERS ||
        (!usage->facts.loads.launches && !allocation->stored))
        return;
    BufferUse *facts = &usage->facts;
    if (facts->stores.launches) {
        facts->unfetched = find_gaps(usage, GAPS_UNFETCHED, facts->stores.size);
        facts->unwritten = find_gaps(usage, GAPS_UNWRITTEN, facts->stores.size);
    }
    if (facts->loads.launches)
        facts->unread = find_gaps(usage, GAPS_UNREAD, facts->loads.size);
    close_side(usage, MAP_READ, facts->unread.count);
    close_side(usage, MAP_WRITTEN, facts->unfetched.count || facts->unwritten.count);
    find_strange_values(usage);
    g_array_append_vals(trace->audit->buffers, facts, 1);
    g_clear_pointer(&allocation->storage->usage, g_free); // The copy has its references.
}

void simulator_audit_rest(Simulator *simulator)
{
    const GPtrArray *all = simulator->trace->memory.by_address;
    for (unsigned i = 0; simulator->trace->audit && i < all->len; i++)
        usage_close(simulator->trace, all->pdata[i]);
}

void simulator_audit_library(Simulator *simulator, Allocation *allocation)
{
    Usage *usage = usage_obtain(simulator->trace, allocation);
    if (usage)
        usage->facts.loads.is_irregular = usage->facts.stores.is_irregular = true;
}
