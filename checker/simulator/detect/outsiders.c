// Races in which one party is not a kernel, but a copy or the host.
#include "checker/simulator/detect/race.h"

bool race_is_watching(const Storage *storage)
{
    return storage->shadows[0] && storage->shadows[0]->first;
}

// Checks one byte, and says whether there is a race.
static bool check_byte(Race *race, Actor actor, const Clock *seen, uint32_t horizon,
                       Allocation *allocation, uint64_t offset)
{
    const Granule *granule = shadow_find(allocation->storage->shadows[0], offset);
    for (int plane = WRITES; plane >= (actor.is_write ? READS : WRITES); plane--) {
        Stamp stamp = granule_stamp(granule, (unsigned)plane, offset);
        const BlockRecord *owner =
            stamp.tick < horizon ? NULL : order_block_at(&race->order, stamp.tick);
        if (!owner || work_is_finished(order_work_of(&race->order, owner), seen))
            continue;
        // The host may poll a flag that a kernel sets, and then read what a fence published.
        bool is_signal = plane == WRITES ? stamp.other_lane & WRITE_VOLATILE : stamp.is_marked;
        if (actor.site->call == CALL_NONE && (is_signal || owner->released > stamp.tick))
            continue;
        race_report(race, actor, allocation, offset, 1, stamp, plane == WRITES);
        return true;
    }
    return false;
}

static void check_copy(Race *race, Allocation *allocation, uint64_t offset, uint64_t end,
                       bool is_write)
{
    const Order *order = &race->order;
    Actor actor = g_array_index(order->works, WorkRecord, order->works->len - 1).actor;
    actor.is_write = is_write;
    for (uint64_t at = offset; at < end;) {
        const Granule *granule = allocation->storage->shadows[0]->granules[at / GRANULE_BYTES];
        if (granule && check_byte(race, actor, order->before, order->horizon, allocation, at))
            return;
        at = (at | ((granule ? 1U << granule->shift : GRANULE_BYTES) - 1)) + 1;
    }
}

void race_observe_copy(Race *race, Allocation *allocation, uint64_t offset, uint64_t size,
                       bool is_write, bool is_remembered)
{
    uint64_t end = offset + size;
    if (race->order.horizon < race->order.tick && race_is_watching(allocation->storage))
        check_copy(race, allocation, offset, end, is_write);
    Shadow *shadow = is_remembered ? shadow_open(&race->pool, allocation->storage, true) : NULL;
    for (uint64_t at = offset, stop = 0; shadow && at < end; at = stop) {
        stop = MIN((at | (GRANULE_BYTES - 1)) + 1, end);
        Granule *granule =
            shadow_granule(shadow, at, is_write, (at | stop) % (1 << WORD_SHIFT) ? 0 : WORD_SHIFT);
        Stamp *stamps = granule_stamps(granule, is_write, at);
        for (uint64_t i = 0; i < (stop - at) >> granule->shift; i++)
            stamps[i] = (Stamp){.tick = race->order.tick};
        shadow->last_write = is_write ? race->order.tick : shadow->last_write;
    }
}

bool race_observe_host(Race *race, Actor actor, const Clock *seen, Allocation *allocation,
                       uint64_t offset)
{
    return race_is_watching(allocation->storage) &&
           check_byte(race, actor, seen, race->order.settled, allocation, offset);
}
