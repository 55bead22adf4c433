#include "checker/simulator/work.h"

#include "checker/simulator/exec/marks.h"
#include "checker/simulator/exec/record/recorder.h"
#include "checker/simulator/state.h"

void simulator_redo(Simulator *simulator, Caution caution, uint32_t launch)
{
    simulator->redo_caution = caution;
    simulator->redo_from = launch;
    simulator->is_halted = true;
}

void simulator_forget_work(Simulator *simulator, uint32_t launch)
{
    if (simulator->first_forgotten == 0)
        simulator->first_forgotten = launch;
    clock_join(simulator->forgotten, race_timeline(simulator->race)->begun);
}

// Work that is forgotten leaves no record of its accesses, so all that comes later must follow it.
static void expect_order(Simulator *simulator, const Clock *before)
{
    if (!clock_covers(before, simulator->forgotten))
        simulator_redo(simulator, CAUTION_EXACT, simulator->first_forgotten);
}

void simulator_begin_work(Simulator *simulator, Actor actor, uint32_t stream, uint32_t serial,
                          const Clock *before, bool is_alone)
{
    trail_begin_work(simulator->trail, actor.site);
    recorder_begin_work(simulator->recorder, actor.site);
    expect_order(simulator, before);
    race_begin_work(simulator->race, (WorkRecord){actor, stream, .serial = serial}, before);
    const Timeline *timeline = race_timeline(simulator->race);
    simulator->is_work_alone = is_alone && timeline->horizon == timeline->tick;
    simulator->is_work_awaited =
        simulator->awaited && clock_get(simulator->awaited, stream) >= serial;
}

void simulator_expect_wait(Simulator *simulator, const Clock *awaited)
{
    simulator->awaited = awaited;
}

void simulator_check_free(Simulator *simulator, Allocation *allocation)
{
    if (allocation->storage)
        race_observe_copy(simulator->race, allocation, 0, allocation->size, true, false);
}

bool simulator_host_waited(Simulator *simulator, const Clock *seen, bool is_idle)
{
    if (clock_covers(seen, simulator->forgotten))
        simulator->first_forgotten = 0;
    return is_idle && race_host_waited(simulator->race, seen);
}

void simulator_begin_host_access(Simulator *simulator, const Clock *seen)
{
    expect_order(simulator, seen);
}

bool simulator_check_host_access(Simulator *simulator, Actor actor, const Clock *seen,
                                 Region region)
{
    return region.allocation->storage && !simulator->redo_from &&
           race_observe_host(simulator->race, actor, seen, region.allocation, region.offset,
                             region.size);
}

bool simulator_is_watching(const Allocation *allocation)
{
    return race_is_watching(allocation->storage);
}

Region simulator_find_safe_region(Simulator *simulator, const Clock *seen, Allocation *allocation,
                                  uint64_t offset, bool is_write)
{
    ByteRange range = race_find_free_range(simulator->race, seen, allocation, offset, is_write);
    return (Region){allocation, range.offset, range.size};
}
