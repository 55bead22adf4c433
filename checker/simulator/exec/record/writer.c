// Finds who last wrote some global memory before a step, in the order in which things happened: a
// block, a copy, a library, or the host's own code.
#include "checker/simulator/contents.h"
#include "checker/simulator/exec/record/state.h"
#include "checker/trace/calls.h"

static bool is_in(const Stop *stop, const Allocation *allocation)
{
    return (stop->kind == STOP_WRITE || stop->kind == STOP_READ) && !stop->place.turn &&
           memory_is(allocation->kind, MEMORY_IS_GLOBAL) && allocation->storage &&
           storage_id(allocation->storage) == stop->place.id &&
           stop->place.offset + stop->place.size <= allocation->size;
}

bool stop_is_touched(const Stop *stop, const Access *access)
{
    bool is_so = false;
    if (is_in(stop, access->allocation) &&
        access->flags & (stop->kind == STOP_WRITE ? ACCESS_WRITES : ACCESS_READS))
        EACH_LANE (lane, access->lanes)
            is_so |= access_offset(access, lane) < stop->place.offset + stop->place.size &&
                     stop->place.offset < access_offset(access, lane) + access->size;
    return is_so;
}

static bool is_at_work(const Recorder *recorder)
{
    return recorder && recorder->search.finds_writer && !recorder->is_done;
}

// The gap after the latest step of a block that is being recorded.
static Position position_reached(const Take *take)
{
    return (Position){take->head.start.turn, take->head.start.step + take->tape->steps->len - 1};
}

void writer_notice_progress(Recorder *recorder)
{
    const Take *take = recorder->take;
    Position from = recorder->search.from;
    if (is_at_work(recorder) && take->head.start.turn == from.turn &&
        (from.step == 0 || position_reached(take).step > from.step))
        answers_halt(recorder);
}

void writer_notice_access(Recorder *recorder, const Access *access)
{
    Search *search = &recorder->search;
    Take *take = recorder->take;
    if ((!is_at_work(recorder) && !search->write_count) || !stop_is_touched(search->stops, access))
        return;
    take->write_count++;
    if (take->tape && take->write_count == search->write_count)
        search->from = position_reached(take);
    if (!search->finds_writer)
        return;
    recorder->answer = answers_name_block(take);
    recorder->answer.write_count = take->write_count;
    if (allocation_is_host_visible(access->allocation))
        recorder->host_shared =
            (Region){access->allocation, search->stops->place.offset, search->stops->place.size};
}

// Without a site, it is the host's own code.
static void blame_host(Recorder *recorder, const CallSite *site, Place source)
{
    if (site && recorder->search.moment && site->serial >= recorder->search.moment)
        return;
    SourceLine at = site ? recorder->guide.locate(recorder->guide.data, site) : (SourceLine){0};
    Answer *answer = &recorder->answer;
    *answer = (Answer){.kind = ANSWER_COPY,
                       .turn = recorder->next_turn,
                       .moment = site ? site->serial : 0,
                       .line = at.line,
                       .source = source};
    g_strlcpy(answer->call, site ? site_name(site) : "", sizeof answer->call);
    g_strlcpy(answer->file, at.file ? at.file : "", sizeof answer->file);
}

// The host writes managed and pinned memory unseen, so that shows only as a change.
void writer_notice_host(Recorder *recorder, bool has_run)
{
    const Region *region = &recorder->host_shared;
    if (!is_at_work(recorder) || !region->allocation || !region->allocation->storage)
        return;
    g_autoptr(GBytes) before = recorder->left_there;
    recorder->left_there = g_bytes_new(region_peek(*region), region->size);
    if (has_run && before && !g_bytes_equal(before, recorder->left_there))
        blame_host(recorder, NULL, (Place){0});
}

void recorder_begin_work(Recorder *recorder, CallSite *site)
{
    if (!is_at_work(recorder))
        return;
    site_replace(&recorder->work, site);
    recorder->read = (Region){0};
}

void recorder_observe_work(Recorder *recorder, Region region, bool is_write)
{
    if (!is_at_work(recorder))
        return;
    const Stop *stop = recorder->search.stops;
    Region read = recorder->read;
    recorder->read = is_write ? (Region){0} : region;
    if (!is_write || !is_in(stop, region.allocation) ||
        stop->place.offset - region.offset >= region.size)
        return;
    Place source = {0};
    if (read.allocation && read.size == region.size &&
        !allocation_is_host_visible(read.allocation) && recorder->work &&
        !call_is(recorder->work->call, CALL_LIBRARY))
        source = (Place){0, storage_id(read.allocation->storage),
                         read.offset + stop->place.offset - region.offset, stop->place.size};
    blame_host(recorder, recorder->work, source);
    g_clear_pointer(&recorder->left_there, g_bytes_unref);
}
