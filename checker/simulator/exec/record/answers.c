// Keeps the best answer so far, and halts the run once no other can replace it. A write to global
// memory and a finding show without recording, so for those the answer may name only the block.
#include "checker/simulator/exec/record/state.h"

void answers_halt(Recorder *recorder)
{
    recorder->is_done = true;
    recorder->simulator->settings.max_steps = 0;
    simulator_halt(recorder->simulator);
}

bool answers_need_turns(const Recorder *recorder, uint64_t first, uint64_t last)
{
    const Search *search = &recorder->search;
    if (recorder->is_done || (recorder->horizon && first >= recorder->horizon))
        return false;
    return search->finds_writer ||
           (search->is_backwards ? position_is_before((Position){first, 0}, search->from)
                                 : last >= search->from.turn);
}

static bool is_confined(const Search *search)
{
    return search->launch && search->block != ANY_BLOCK;
}

bool answers_need_block(const Recorder *recorder, const Take *take)
{
    return answers_need_turns(recorder, take->head.start.turn, take->head.start.turn) &&
           (!is_confined(&recorder->search) || recorder->search.block == take->head.block);
}

bool answers_single_out(const Recorder *recorder, const Take *take)
{
    return take->head.start.turn == recorder->search.from.turn || is_confined(&recorder->search);
}

static void draw_horizon(Recorder *recorder, uint64_t turn)
{
    recorder->horizon = recorder->horizon ? MIN(recorder->horizon, turn) : turn;
    for (unsigned i = 0; i < recorder->takes->len; i++)
        if (answers_need_block(recorder, recorder->takes->pdata[i]))
            return;
    answers_halt(recorder);
}

static bool would_be_nearest(const Recorder *recorder, const Take *take)
{
    return answers_need_block(recorder, take) && !recorder->search.finds_writer &&
           (!recorder->search.is_backwards || take->head.start.turn >= recorder->answer.turn);
}

static void give(Recorder *recorder, Answer answer, GBytes *packed)
{
    g_clear_pointer(&recorder->packed, g_bytes_unref);
    recorder->answer = answer;
    recorder->packed = packed;
    if (answer.kind == ANSWER_LATE)
        answers_halt(recorder);
    else if (!recorder->search.is_backwards)
        draw_horizon(recorder, answer.turn);
}

static bool is_late(const Recorder *recorder)
{
    return !recorder->is_done && g_get_monotonic_time() > recorder->deadline;
}

// A hit that lies ahead is worth having, even if an earlier block might yet have had one.
void answers_watch_clock(Recorder *recorder)
{
    if (is_late(recorder) && recorder->answer.kind && !recorder->search.is_backwards)
        answers_halt(recorder);
    else if (is_late(recorder))
        give(recorder, (Answer){.kind = ANSWER_LATE}, NULL);
}

Answer answers_name_block(const Take *take)
{
    return (Answer){.kind = ANSWER_BLOCK,
                    .launch = take->head.launch,
                    .block = take->head.block,
                    .turn = take->head.start.turn};
}

static void give_tape(Recorder *recorder, Take *take, AnswerKind kind, Hit hit)
{
    Answer answer = answers_name_block(take);
    answer.kind = kind;
    answer.hit = hit;
    buffers_add_surroundings(take, recorder->search.wanted);
    buffers_fill(take, &recorder->guide, recorder->search.wanted);
    give(recorder, answer, tape_pack(take->tape));
}

static void search_take(Recorder *recorder, Take *take)
{
    const Search *search = &recorder->search;
    Tape *tape = take->tape;
    for (unsigned i = 0; i < search->stop_count && !tape->head.arguments; i++)
        if (search->stops[i].condition)
            buffers_add_surroundings(take, 0);
    Hit hit = search_tape(search, tape);
    uint32_t last = tape->steps->len - 1;
    // Going backwards, most hits will be replaced.
    if (hit.step && search->is_backwards && !answers_single_out(recorder, take))
        give(recorder, answers_name_block(take), NULL);
    else if (hit.step)
        give_tape(recorder, take, ANSWER_HIT, hit);
    else if (is_late(recorder) && !search->is_backwards && !recorder->answer.kind &&
             !position_is_before(tape_position(tape, last), search->from))
        give_tape(recorder, take, ANSWER_LATE, (Hit){last, 0, tape_steps(tape, last)->lanes});
}

void answers_review(Take *take)
{
    Recorder *recorder = take->reviewer;
    Position from = recorder->search.from;
    Position end = tape_position(take->tape, take->tape->steps->len);
    if (would_be_nearest(recorder, take))
        search_take(recorder, take);
    if (recorder->search.is_backwards && !recorder->search.finds_writer && end.turn == from.turn &&
        end.step >= from.step)
        draw_horizon(recorder, from.turn);
    answers_watch_clock(recorder);
}

void answers_end_block(Recorder *recorder, const Take *take)
{
    const Search *search = &recorder->search;
    uint64_t turn = take->head.start.turn;
    if (turn == recorder->answer.turn && !recorder->is_done)
        recorder->answer.write_count = 0;
    if (is_confined(search) ? search->block == take->head.block
                            : search->finds_writer && turn == search->from.turn)
        answers_halt(recorder);
    else if (recorder->horizon)
        draw_horizon(recorder, recorder->horizon);
    else if (search->is_backwards && !search->finds_writer && turn >= search->from.turn)
        draw_horizon(recorder, search->from.turn + (search->from.step > 0));
}

static void notice_problem(Recorder *recorder, const Problem *problem)
{
    const Search *search = &recorder->search;
    Take *take = problem->actor.launch == recorder->launch
                     ? recorder_find_take(recorder, problem->actor.block)
                     : NULL;
    g_autoptr(Finding) finding = take && answers_need_block(recorder, take)
                                     ? recorder->guide.describe(recorder->guide.data, problem)
                                     : NULL;
    if (finding && take->tape)
        take_blame(take, &problem->actor, finding);
    for (const Stop *stop = search->stops;
         finding && !take->tape && stop < search->stops + search->stop_count; stop++)
        if (stop->kind == STOP_FINDING && stop->finding_kind == finding->kind &&
            stop->line == finding->line && g_strcmp0(stop->name, finding->file) == 0 &&
            would_be_nearest(recorder, take))
            give(recorder, answers_name_block(take), NULL);
}

void answers_notice_problems(Recorder *recorder)
{
    const GPtrArray *problems = recorder->simulator->trace->problems.all;
    while (recorder->problems_seen < problems->len && !recorder->is_done)
        notice_problem(recorder, problems->pdata[recorder->problems_seen++]);
}

void answers_notice_access(Recorder *recorder, const Access *access)
{
    const Take *take = recorder->take;
    for (unsigned i = 0; !take->tape && i < recorder->search.stop_count; i++)
        if (stop_is_touched(&recorder->search.stops[i], access) && would_be_nearest(recorder, take))
            give(recorder, answers_name_block(take), NULL);
}
