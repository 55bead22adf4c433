#include "checker/simulator/coverage.h"

#include "checker/simulator/detect/observer.h"
#include "checker/simulator/state.h"

enum { MAX_BUFFERS = 6 };

static void coverage_free(void *data)
{
    g_free(((Coverage *)data)->elements - COVERAGE_MARGIN);
    g_free(data);
}

void simulator_restart_coverage(Simulator *simulator, bool is_wanted)
{
    g_clear_pointer(&simulator->coverage, g_ptr_array_unref);
    g_clear_pointer(&simulator->covered_reads, g_hash_table_unref);
    if (!is_wanted)
        return;
    simulator->coverage = g_ptr_array_new_with_free_func(coverage_free);
    simulator->covered_reads = g_hash_table_new(NULL, NULL);
}

GPtrArray *simulator_coverage(const Simulator *simulator)
{
    return simulator->coverage;
}

bool simulator_coverage_has_read(const Simulator *simulator, const Allocation *allocation)
{
    return g_hash_table_contains(simulator->covered_reads, allocation);
}

Coverage *coverage_open(GPtrArray *list, Allocation *allocation, uint32_t unit)
{
    for (unsigned i = 0; i < list->len; i++)
        if (((Coverage *)list->pdata[i])->allocation == allocation)
            return list->pdata[i];
    uint64_t count = allocation->size / unit;
    if (list->len == MAX_BUFFERS || count > MAX_COVERED_ELEMENTS ||
        allocation->kind == MEMORY_HEAP || !memory_is(allocation->kind, MEMORY_IS_GLOBAL))
        return NULL;
    Coverage coverage = {allocation, unit, count,
                         g_new0(Element, count + 2UL * COVERAGE_MARGIN) + COVERAGE_MARGIN};
    g_ptr_array_add(list, g_memdup2(&coverage, sizeof coverage));
    return list->pdata[list->len - 1];
}

static void mark(Element *element, Actor actor, Cover cover)
{
    Writer writer = {(uint32_t)actor.block, (uint16_t)actor.thread, actor.device_line};
    bool is_other = element->first.block != writer.block || element->first.thread != writer.thread;
    if (element->cover == COVER_MISSED || (element->is_read && actor.is_write)) {
        *element = (Element){writer, writer, (uint8_t)cover, !actor.is_write};
    } else if (is_other && (element->cover == COVER_ONCE || element->cover == COVER_ATOMIC)) {
        element->second = writer;
        element->cover = cover == COVER_ATOMIC ? COVER_ATOMIC : COVER_TWICE;
    }
}

static bool begin_launch(void *simulator, Launch *launch G_GNUC_UNUSED)
{
    return ((Simulator *)simulator)->coverage;
}

static bool attach(void *simulator, const Target *target)
{
    if (target->kind == ACCESS_LOAD)
        g_hash_table_add(((Simulator *)simulator)->covered_reads, target->allocation);
    return target->kind != ACCESS_LOAD;
}

static void observe_write(void *simulator, const Access *access)
{
    Coverage *coverage =
        coverage_open(((Simulator *)simulator)->coverage, access->allocation, access->size);
    EACH_LANE (lane, coverage ? access->lanes : 0) {
        uint64_t offset = access_offset(access, lane);
        // An element that is written in pieces goes by its first.
        for (uint64_t i = (offset + coverage->unit - 1) / coverage->unit;
             i * coverage->unit < offset + access->size; i++)
            mark(&coverage->elements[i], access_actor(access, lane),
                 access->flags & ACCESS_ATOMIC ? COVER_ATOMIC : COVER_ONCE);
    }
}

static void observe_overrun(void *state, Actor actor, uint64_t address, uint32_t size)
{
    const Simulator *simulator = state;
    Allocation *near = NULL;
    if (memory_map_classify(&simulator->trace->memory, address, size, &near) != POINTER_OUTSIDE)
        return;
    int64_t offset = (int64_t)(address - near->base);
    Coverage *coverage = coverage_open(simulator->coverage, near, size);
    int64_t unit = coverage ? coverage->unit : 1;
    int64_t index = (offset - (offset < 0 ? unit - 1 : 0)) / unit;
    if (coverage && index >= -COVERAGE_MARGIN && index < (int64_t)coverage->count + COVERAGE_MARGIN)
        mark(&coverage->elements[index], actor, COVER_OUTSIDE);
}

const Observer coverage_observer = {.begin_launch = begin_launch,
                                    .attach = attach,
                                    .after_access = observe_write,
                                    .overrun = observe_overrun,
                                    .needs_one_core = true};
