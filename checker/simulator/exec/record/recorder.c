// Follows the launches and their blocks, and chooses the blocks to record.
#include "checker/simulator/exec/record/state.h"

static Recorder *recorder_of(void *state)
{
    return ((Simulator *)state)->recorder;
}

Take *recorder_find_take(const Recorder *recorder, uint64_t block)
{
    for (unsigned i = 0; i < recorder->takes->len; i++) {
        Take *take = recorder->takes->pdata[i];
        if (take->launch == recorder->launch && take->head.block == block)
            return take;
    }
    return NULL;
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
        for (unsigned stop = 0; stop < recorder->search.stop_count; stop++)
            if (chart_has_stop(atlas->symbols, atlas->charts->pdata[i],
                               &recorder->search.stops[stop]))
                return true;
    }
    return false;
}

static void start_outing(Recorder *recorder, Launch *launch)
{
    const Search *search = &recorder->search;
    Tape *symbols = recorder->atlas.symbols;
    SourceLine at = recorder->guide.locate(recorder->guide.data, launch->site);
    TapeLaunch row = {tape_add_text(symbols, launch->kernel->name),
                      {tape_add_text(symbols, at.file), at.line, 0},
                      launch->grid,
                      launch->block};
    writer_notice_host(recorder, true);
    answers_watch_clock(recorder);
    Outing outing = {tape_add(symbols->launches, &row), recorder->next_turn};
    recorder->next_turn += dim3_volume(launch->grid);
    bool is_needed = answers_need_turns(recorder, outing.next_turn, recorder->next_turn - 1);
    if (is_needed && search->stop_count > 0 && (!search->launch || outing.number == search->launch))
        g_hash_table_insert(recorder->outings, launch, g_memdup2(&outing, sizeof outing));
    else if (recorder->takes->len == 0 &&
             (search->launch ? outing.number > search->launch : search->is_backwards))
        answers_halt(recorder);
}

static bool begin_launch(void *state, Launch *launch)
{
    Recorder *recorder = recorder_of(state);
    if (!recorder || recorder->is_done)
        return false;
    if (recorder->launch_count != recorder->simulator->launch_count)
        start_outing(recorder, launch);
    recorder->launch_count = recorder->simulator->launch_count;
    recorder->launch = launch;
    recorder->problems_seen = recorder->simulator->trace->problems.all->len;
    recorder->outing = g_hash_table_lookup(recorder->outings, launch);
    recorder->reaches_stop = recorder->outing && could_reach_stop(recorder, launch->kernel);
    return recorder->outing != NULL;
}

// It may only have paused.
static void end_launch(void *state, Launch *launch, const Totals *totals G_GNUC_UNUSED)
{
    Recorder *recorder = recorder_of(state);
    bool has_paused = false;
    answers_notice_problems(recorder);
    writer_notice_host(recorder, false);
    for (unsigned i = 0; i < recorder->takes->len; i++) {
        Take *take = recorder->takes->pdata[i];
        take->head.has_company = true;
        has_paused |= take->launch == launch;
    }
    if (!has_paused)
        g_hash_table_remove(recorder->outings, launch);
    recorder->take = NULL;
}

static bool steps_block(void *state, uint64_t index)
{
    Recorder *recorder = recorder_of(state);
    if (recorder->take)
        recorder->take->head.has_company = true;
    Take *take = recorder->take = g_new(Take, 1);
    *take = (Take){.atlas = &recorder->atlas,
                   .launch = recorder->launch,
                   .head = {.start = {recorder->outing->next_turn++, 0},
                            .launch = recorder->outing->number,
                            .block = index,
                            .has_company = recorder->takes->len > 0},
                   .review = answers_review,
                   .reviewer = recorder};
    g_ptr_array_add(recorder->takes, take);
    answers_watch_clock(recorder);
    bool is_wanted = recorder->reaches_stop || answers_single_out(recorder, take);
    for (unsigned i = 0; i < recorder->search.stop_count; i++)
        is_wanted |= recorder->search.stops[i].place.turn == take->head.start.turn;
    if (is_wanted && answers_need_block(recorder, take))
        take_start(take);
    writer_notice_progress(recorder);
    return take->tape != NULL;
}

static void resume_block(void *state, uint64_t index)
{
    recorder_of(state)->take = recorder_find_take(recorder_of(state), index);
}

static void drop_block(void *state, uint64_t index)
{
    Recorder *recorder = recorder_of(state);
    Take *take = recorder_find_take(recorder, index);
    if (!take)
        return;
    answers_notice_problems(recorder);
    take_finish(take);
    g_ptr_array_remove(recorder->takes, take);
    recorder->take = recorder->take == take ? NULL : recorder->take;
    answers_end_block(recorder, take);
    take_stop(take);
    g_free(take);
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
    if (!recording(state))
        return;
    take_before_op(recording(state), warp, op, lanes);
    writer_notice_progress(recorder_of(state));
}

static void after_op(void *state, const Warp *warp, const Op *op, uint32_t lanes)
{
    if (recording(state))
        take_after_op(recording(state), warp, op, lanes);
    answers_notice_problems(recorder_of(state));
}

static void pass_barrier(void *state, const BarrierPass *pass G_GNUC_UNUSED)
{
    if (recording(state))
        recording(state)->phase++;
}

static void before_access(void *state, const Access *access)
{
    Recorder *recorder = recorder_of(state);
    if (!recorder->take || recorder->is_done)
        return;
    if (recorder->take->tape)
        buffers_log_access(recorder->take, access);
    writer_notice_access(recorder, access);
    answers_notice_access(recorder, access);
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
                   .search = *search,
                   .guide = guide,
                   .deadline = g_get_monotonic_time() + (int64_t)search->seconds * G_USEC_PER_SEC,
                   .next_turn = 1,
                   .outings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                   .takes = g_ptr_array_new()};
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
