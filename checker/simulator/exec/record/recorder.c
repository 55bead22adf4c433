// Chooses the blocks to record. A write to global memory and a finding show without that, so for
// those the answer may name only the block, which a second run then records.
#include "checker/simulator/exec/record/recorder.h"

#include "checker/simulator/contents.h"
#include "checker/simulator/exec/record/take.h"
#include "checker/trace/calls.h"

// A launch that has begun. It may pause while others run.
typedef struct {
    uint32_t number;
    uint64_t next_turn;
    GPtrArray *takes; // Of the blocks that have begun and not ended.
} Outing;

struct Recorder {
    Simulator *simulator;
    const Search *search;
    RecorderGuide guide;
    Atlas atlas;
    int64_t deadline;
    bool is_done;
    Answer answer;
    GBytes *packed; // The tape of its hit.

    uint64_t next_turn;
    uint32_t launch_count; // The simulator's, which a launch that resumes leaves as it is.
    GHashTable *outings;   // By Launch.
    Launch *launch;
    Outing *outing;
    bool reaches_stop; // The launch has code that a stop could be in.
    Take *take;        // The running block's, or NULL.
    unsigned problems_seen;

    CallSite *work;
    Region read;        // By that work, last.
    Region host_shared; // The place of a search that meets copies, if the host can write it.
    GBytes *left_there; // By the latest work.
};

static Recorder *recorder_of(void *state)
{
    return ((Simulator *)state)->recorder;
}

static void halt(Recorder *recorder)
{
    recorder->is_done = true;
    recorder->simulator->settings.max_steps = 0;
    simulator_halt(recorder->simulator);
}

// Going backwards, the last answer stands.
static void give(Recorder *recorder, Answer answer, GBytes *packed)
{
    g_clear_pointer(&recorder->packed, g_bytes_unref);
    recorder->answer = answer;
    recorder->packed = packed;
    if (!recorder->search->is_backwards || answer.kind == ANSWER_LATE)
        halt(recorder);
}

static bool is_late(const Recorder *recorder)
{
    return g_get_monotonic_time() > recorder->deadline;
}

static Answer answer_in(const Take *take, AnswerKind kind, Hit hit)
{
    return (Answer){.kind = kind,
                    .hit = hit,
                    .launch = take->head.launch,
                    .block = take->head.block,
                    .turn = take->head.start.turn};
}

// Whether any of the turns from `first` to `last` lie on the side that is searched.
static bool has_turns(const Search *search, uint64_t first, uint64_t last)
{
    return search->is_backwards ? position_is_before((Position){first, 0}, search->from)
                                : last >= search->from.turn;
}

static bool is_searched(const Search *search, const TapeHead *head)
{
    return has_turns(search, head->start.turn, head->start.turn) &&
           (!search->launch || search->block == ANY_BLOCK || search->block == head->block);
}

static bool is_singled_out(const Search *search, const TapeHead *head)
{
    return head->start.turn == search->from.turn || (search->launch && search->block != ANY_BLOCK);
}

static void review(Take *take)
{
    Recorder *recorder = take->reviewer;
    const Search *search = recorder->search;
    Tape *tape = take->tape;
    if (recorder->is_done)
        return;
    for (unsigned i = 0; i < search->stop_count && !tape->head.arguments; i++)
        if (search->stops[i].condition)
            buffers_add_surroundings(take, 0);
    Answer answer = answer_in(take, ANSWER_HIT, search_tape(search, tape));
    if (!answer.hit.step && is_late(recorder)) {
        uint32_t last = tape->steps->len - 1;
        bool is_ahead =
            !search->is_backwards && !position_is_before(tape_position(tape, last), search->from);
        answer = answer_in(take, ANSWER_LATE,
                           (Hit){is_ahead ? last : 0, 0, tape_steps(tape, last)->lanes});
    } else if (answer.hit.step && search->is_backwards && !is_singled_out(search, &tape->head)) {
        answer = answer_in(take, ANSWER_BLOCK, (Hit){0});
    }
    if (answer.hit.step) {
        buffers_add_surroundings(take, search->wanted);
        buffers_fill(take, &recorder->guide, search->wanted);
    }
    if (answer.hit.step || answer.kind != ANSWER_HIT)
        give(recorder, answer, answer.hit.step ? tape_pack(tape) : NULL);
    Position end = tape_position(tape, tape->steps->len);
    if (search->is_backwards && end.turn == search->from.turn && end.step >= search->from.step)
        halt(recorder);
}

static Take *find_take(const Recorder *recorder, uint64_t block)
{
    for (unsigned i = 0; recorder->outing && i < recorder->outing->takes->len; i++) {
        Take *take = recorder->outing->takes->pdata[i];
        if (take->head.block == block)
            return take;
    }
    return NULL;
}

static void notice_problem(Recorder *recorder, const Problem *problem)
{
    const Search *search = recorder->search;
    Take *take = problem->actor.launch == recorder->launch
                     ? find_take(recorder, problem->actor.block)
                     : NULL;
    if (!take || !is_searched(search, &take->head))
        return;
    g_autoptr(Finding) finding = recorder->guide.describe(recorder->guide.data, problem);
    if (finding && take->tape)
        take_blame(take, &problem->actor, finding);
    for (const Stop *stop = search->stops;
         finding && !take->tape && stop < search->stops + search->stop_count; stop++)
        if (stop->kind == STOP_FINDING && stop->finding_kind == finding->kind &&
            stop->line == finding->line && g_strcmp0(stop->name, finding->file) == 0)
            give(recorder, answer_in(take, ANSWER_BLOCK, (Hit){0}), NULL);
}

static void notice_problems(Recorder *recorder)
{
    const GPtrArray *problems = recorder->simulator->trace->problems.all;
    while (recorder->problems_seen < problems->len && !recorder->is_done)
        notice_problem(recorder, problems->pdata[recorder->problems_seen++]);
}

static bool chart_has_stop(const Tape *symbols, const Chart *chart, const Stop *stop)
{
    bool is_so = (stop->kind == STOP_STEP || stop->kind == STOP_BARRIER) &&
                 chart->after_line > chart->first_line;
    for (uint32_t i = chart->first_line; stop->kind == STOP_LINE && i < chart->after_line; i++)
        is_so |= stop_names_line(stop, symbols, *tape_lines(symbols, i));
    for (uint32_t i = chart->first_scope; stop->kind == STOP_FUNCTION && i < chart->after_scope;
         i++)
        is_so |= stop_names_function(stop, tape_texts(symbols, tape_scopes(symbols, i)->name));
    return is_so;
}

// A device function may be called through a pointer, so it counts for every kernel.
static bool could_reach_stop(Recorder *recorder, const Kernel *kernel)
{
    const Atlas *atlas = &recorder->atlas;
    atlas_survey(&recorder->atlas, recorder->simulator);
    for (unsigned i = 0; i < atlas->charts->len; i++) {
        const DecodedFunction *decoded = recorder->simulator->functions->pdata[i];
        if (!atlas->charts->pdata[i] || (decoded->function->is_kernel && decoded != kernel->code))
            continue;
        for (unsigned stop = 0; stop < recorder->search->stop_count; stop++)
            if (chart_has_stop(atlas->symbols, atlas->charts->pdata[i],
                               &recorder->search->stops[stop]))
                return true;
    }
    return false;
}

static TapeLine locate(Recorder *recorder, const CallSite *site)
{
    SourceLine at = recorder->guide.locate(recorder->guide.data, site);
    return (TapeLine){tape_add_text(recorder->atlas.symbols, at.file), at.line, 0};
}

static void give_copy(Recorder *recorder, const CallSite *site, Place source)
{
    const Search *search = recorder->search;
    bool is_early = recorder->next_turn <= search->from.turn &&
                    (!site || !search->moment || site->serial < search->moment);
    if (!is_early || recorder->is_done)
        return;
    SourceLine at = site ? recorder->guide.locate(recorder->guide.data, site) : (SourceLine){0};
    Answer answer = {.kind = ANSWER_COPY,
                     .turn = recorder->next_turn,
                     .moment = site ? site->serial : 0,
                     .line = at.line,
                     .source = source};
    g_strlcpy(answer.call, site ? site_name(site) : "", sizeof answer.call);
    g_strlcpy(answer.file, at.file ? at.file : "", sizeof answer.file);
    give(recorder, answer, NULL);
}

// The host writes managed and pinned memory unseen, so that shows only as a change.
static void compare_host_shared(Recorder *recorder, bool is_hosts_doing)
{
    const Region *region = &recorder->host_shared;
    if (!region->allocation || !region->allocation->storage)
        return;
    g_autoptr(GBytes) before = recorder->left_there;
    recorder->left_there = g_bytes_new(region_peek(*region), region->size);
    if (is_hosts_doing && before && !g_bytes_equal(before, recorder->left_there))
        give_copy(recorder, NULL, (Place){0});
}

static bool is_place_in(const Stop *stop, const Allocation *allocation)
{
    return (stop->kind == STOP_WRITE || stop->kind == STOP_READ) && !stop->place.turn &&
           memory_is(allocation->kind, MEMORY_IS_GLOBAL) && allocation->storage &&
           storage_id(allocation->storage) == stop->place.id &&
           stop->place.offset + stop->place.size <= allocation->size;
}

void recorder_begin_work(Recorder *recorder, CallSite *site)
{
    if (!recorder)
        return;
    site_replace(&recorder->work, site);
    recorder->read = (Region){0};
}

void recorder_observe_work(Recorder *recorder, Region region, bool is_write)
{
    if (!recorder)
        return;
    const Stop *stop = recorder->search->stops;
    Region read = recorder->read;
    recorder->read = is_write ? (Region){0} : region;
    if (!is_write || !recorder->search->meets_copies || !is_place_in(stop, region.allocation) ||
        stop->place.offset - region.offset >= region.size)
        return;
    Place source = {0};
    if (read.allocation && read.size == region.size &&
        !allocation_is_host_visible(read.allocation) && recorder->work &&
        !call_is(recorder->work->call, CALL_LIBRARY))
        source = (Place){0, storage_id(read.allocation->storage),
                         read.offset + stop->place.offset - region.offset, stop->place.size};
    give_copy(recorder, recorder->work, source);
    g_clear_pointer(&recorder->left_there, g_bytes_unref);
}

static void free_take(void *take)
{
    take_stop(take);
    g_free(take);
}

static void free_outing(void *outing)
{
    g_ptr_array_unref(((Outing *)outing)->takes);
    g_free(outing);
}

static Outing *start_outing(Recorder *recorder, Launch *launch)
{
    Tape *symbols = recorder->atlas.symbols;
    compare_host_shared(recorder, true);
    TapeLaunch row = {tape_add_text(symbols, launch->kernel->name), locate(recorder, launch->site),
                      launch->grid, launch->block};
    Outing outing = {tape_add(symbols->launches, &row), recorder->next_turn,
                     g_ptr_array_new_with_free_func(free_take)};
    recorder->next_turn += dim3_volume(launch->grid);
    g_hash_table_insert(recorder->outings, launch, g_memdup2(&outing, sizeof outing));
    return g_hash_table_lookup(recorder->outings, launch);
}

static bool begin_launch(void *state, Launch *launch)
{
    Recorder *recorder = recorder_of(state);
    if (!recorder || recorder->is_done)
        return false;
    const Search *search = recorder->search;
    recorder->launch = launch;
    recorder->problems_seen = recorder->simulator->trace->problems.all->len;
    recorder->outing = g_hash_table_lookup(recorder->outings, launch);
    if (recorder->launch_count != recorder->simulator->launch_count) {
        recorder->launch_count = recorder->simulator->launch_count;
        const Outing *outing = recorder->outing = start_outing(recorder, launch);
        bool is_near = has_turns(search, outing->next_turn, recorder->next_turn - 1);
        bool is_past = (search->is_backwards && !is_near) ||
                       (search->launch && outing->number > search->launch);
        if (is_late(recorder))
            give(recorder, (Answer){.kind = ANSWER_LATE}, NULL);
        else if (is_past && g_hash_table_size(recorder->outings) == 1)
            halt(recorder);
        if (!is_near || search->stop_count == 0 ||
            (search->launch && outing->number != search->launch)) {
            g_hash_table_remove(recorder->outings, launch);
            return false;
        }
    }
    recorder->reaches_stop = recorder->outing && could_reach_stop(recorder, launch->kernel);
    return recorder->outing != NULL;
}

static void end_launch(void *state, Launch *launch, const Totals *totals G_GNUC_UNUSED)
{
    Recorder *recorder = recorder_of(state);
    notice_problems(recorder);
    compare_host_shared(recorder, false);
    if (recorder->outing->takes->len == 0)
        g_hash_table_remove(recorder->outings, launch);
    recorder->outing = NULL;
    recorder->take = NULL;
}

static bool steps_block(void *state, uint64_t index)
{
    Recorder *recorder = recorder_of(state);
    const Search *search = recorder->search;
    Take *take = recorder->take = g_new(Take, 1);
    *take = (Take){.atlas = &recorder->atlas,
                   .launch = recorder->launch,
                   .head = {.start = {recorder->outing->next_turn++, 0},
                            .launch = recorder->outing->number,
                            .block = index},
                   .review = review,
                   .reviewer = recorder};
    g_ptr_array_add(recorder->outing->takes, take);
    if (!recorder->is_done && is_late(recorder))
        give(recorder, (Answer){.kind = ANSWER_LATE}, NULL);
    bool is_wanted = recorder->reaches_stop || is_singled_out(search, &take->head);
    for (unsigned i = 0; i < search->stop_count; i++)
        is_wanted |= search->stops[i].place.turn == take->head.start.turn;
    if (is_wanted && !recorder->is_done && is_searched(search, &take->head))
        take_start(take);
    return take->tape != NULL;
}

static void resume_block(void *state, uint64_t index)
{
    recorder_of(state)->take = find_take(recorder_of(state), index);
}

static void drop_block(void *state, uint64_t index)
{
    Recorder *recorder = recorder_of(state);
    const Search *search = recorder->search;
    Take *take = find_take(recorder, index);
    if (!take)
        return;
    notice_problems(recorder);
    take_finish(take);
    bool is_only_block = search->launch && search->block == index;
    bool is_farthest = search->is_backwards && take->head.start.turn >= search->from.turn;
    recorder->take = recorder->take == take ? NULL : recorder->take;
    g_ptr_array_remove(recorder->outing->takes, take);
    if (is_only_block || (is_farthest && recorder->outing->takes->len == 0))
        halt(recorder);
}

static void end_block(void *state)
{
    if (recorder_of(state)->take)
        drop_block(state, recorder_of(state)->take->head.block);
}

// The take of the running block, if that is being recorded.
static Take *recording(void *state)
{
    const Recorder *recorder = recorder_of(state);
    return recorder->take && recorder->take->tape && !recorder->is_done ? recorder->take : NULL;
}

static void before_op(void *state, const Warp *warp, const Op *op, uint32_t lanes)
{
    if (recording(state))
        take_before_op(recording(state), warp, op, lanes);
}

static void after_op(void *state, const Warp *warp, const Op *op, uint32_t lanes)
{
    if (recording(state))
        take_after_op(recording(state), warp, op, lanes);
    notice_problems(recorder_of(state));
}

static void pass_barrier(void *state, const BarrierPass *pass G_GNUC_UNUSED)
{
    if (recording(state))
        recording(state)->phase++;
}

static bool touches(const Access *access, const Stop *stop)
{
    bool is_so = false;
    if (is_place_in(stop, access->allocation) &&
        access->flags & (stop->kind == STOP_WRITE ? ACCESS_WRITES : ACCESS_READS))
        EACH_LANE (lane, access->lanes)
            is_so |= access_offset(access, lane) < stop->place.offset + stop->place.size &&
                     stop->place.offset < access_offset(access, lane) + access->size;
    return is_so;
}

static void before_access(void *state, const Access *access)
{
    Recorder *recorder = recorder_of(state);
    const Search *search = recorder->search;
    const Take *take = recorder->take;
    if (recording(state))
        buffers_log_access(recording(state), access);
    for (unsigned i = 0; take && !recorder->is_done && i < search->stop_count; i++) {
        const Place *place = &search->stops[i].place;
        if (!touches(access, &search->stops[i]))
            continue;
        if (search->meets_copies && allocation_is_host_visible(access->allocation))
            recorder->host_shared = (Region){access->allocation, place->offset, place->size};
        if (!take->tape && is_searched(search, &take->head))
            give(recorder, answer_in(take, ANSWER_BLOCK, (Hit){0}), NULL);
    }
}

const Observer recorder_observer = {.begin_launch = begin_launch,
                                    .resume_block = resume_block,
                                    .before_access = before_access,
                                    .end_block = end_block,
                                    .drop_block = drop_block,
                                    .pass_barrier = pass_barrier,
                                    .steps_block = steps_block,
                                    .before_op = before_op,
                                    .after_op = after_op,
                                    .end_launch = end_launch,
                                    .needs_one_core = true};

void simulator_start_recorder(Simulator *simulator, const Search *search, RecorderGuide guide)
{
    Recorder *recorder = simulator->recorder = g_new(Recorder, 1);
    *recorder =
        (Recorder){.simulator = simulator,
                   .search = search,
                   .guide = guide,
                   .deadline = g_get_monotonic_time() + (int64_t)search->seconds * G_USEC_PER_SEC,
                   .next_turn = 1,
                   .outings = g_hash_table_new_full(NULL, NULL, NULL, free_outing)};
    atlas_init(&recorder->atlas);
    simulator->settings.runs_repeats = true;
}

GBytes *simulator_finish_recorder(Simulator *simulator, Answer *answer)
{
    Recorder *recorder = simulator->recorder;
    *answer = recorder->answer;
    return recorder->packed ? g_steal_pointer(&recorder->packed)
                            : tape_pack(recorder->atlas.symbols);
}
