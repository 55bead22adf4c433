// The commands that step and run, in either direction.
#include "runner/debug/commands.h"

enum { MAX_OUTPUT_LINES = 20 };

void moves_arrive(Session *session)
{
    place_announce(session);
    for (unsigned i = 0; !session->has_screen && i < session->displays->len; i++) {
        TapeValue value;
        if (!session_evaluate(session, session->displays->pdata[i], &value, NULL))
            continue;
        Viewpoint view = session_view(session);
        g_autofree char *text = words_value(&view, value, DIGITS_ALL);
        page_format(session->out, ROLE_PLAIN, "%u: %s = %s\n", i + 1,
                    (char *)session->displays->pdata[i], text);
    }
}

Stop moves_own_line(const Session *session)
{
    Stop stop = any_line;
    stop.warp = session_step(session)->warp;
    stop.lanes = session->steps_thread ? 1U << session->chosen_lane : UINT32_MAX;
    return stop;
}

Stop moves_stop_at_finding(const Finding *finding)
{
    return (Stop){.kind = STOP_FINDING,
                  .name = finding->file,
                  .line = finding->line,
                  .finding_kind = finding->kind};
}

typedef enum { MOVED_TO_GOAL, MOVED_ELSEWHERE, MOVED_NOWHERE, MOVE_FAILED } Progress;

// Moves the thread or its warp to a goal, or to a breakpoint that it meets on the way.
static Progress advance(Session *session, Stop goal, bool is_backwards, GError **error)
{
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    breakpoints_add_stops(session, stops, goal.warp, goal.lanes);
    g_array_append_val(stops, goal);
    Answer answer;
    if (!session_seek(session,
                      session_search_block(session, is_backwards, (Stop *)stops->data, stops->len),
                      &answer, error))
        return MOVE_FAILED;
    bool is_interrupted = answer.kind == ANSWER_HIT && answer.hit.stop < session->breakpoints->len;
    if (is_interrupted)
        breakpoints_note_hit(session, answer.hit.stop);
    return is_interrupted || answer.kind == ANSWER_LATE ? MOVED_ELSEWHERE
           : answer.kind == ANSWER_HIT                  ? MOVED_TO_GOAL
                                                        : MOVED_NOWHERE;
}

static char *name_stepped(const Session *session)
{
    g_autofree char *thread =
        words_position(session_launch(session)->block, session_thread(session));
    return session->steps_thread ? g_strconcat("Thread ", thread, NULL)
                                 : g_strdup_printf("Warp %u", session_step(session)->warp);
}

// Past its own last line, it goes on with whichever warp runs next.
static Progress hand_over(Session *session, bool is_backwards, GError **error)
{
    g_autofree char *name = name_stepped(session);
    Answer answer;
    if (!session_seek(session, session_search(session, is_backwards, &any_line, 1), &answer, error))
        return MOVE_FAILED;
    session->chosen_lane = session->lane;
    if (answer.kind == ANSWER_HIT)
        session_say(session, ROLE_PLAIN, "%s runs no %s line, so this is the warp that runs %s.",
                    name, is_backwards ? "earlier" : "further",
                    is_backwards ? "before it" : "next");
    else if (answer.kind == ANSWER_NONE)
        session_say(session, ROLE_PLAIN, "This is the %s line that a kernel runs.",
                    is_backwards ? "first" : "last");
    return answer.hit.step ? MOVED_ELSEWHERE : MOVED_NOWHERE;
}

static unsigned frame_depth(const Session *session)
{
    return session_step(session)->depth - MIN(session->frame, session_step(session)->depth);
}

static bool step_lines(Session *session, const char *rest, bool enters, bool is_backwards,
                       GError **error)
{
    uint64_t count = 0;
    if (!commands_read_number(rest, 1, 1, &count, error))
        return false;
    Progress progress = MOVED_TO_GOAL;
    bool has_moved = false;
    for (; count > 0 && progress == MOVED_TO_GOAL; count--) {
        Stop goal = moves_own_line(session);
        goal.outer_depth = frame_depth(session);
        goal.depth = enters ? goal.depth : goal.outer_depth;
        progress =
            processes_may_go_on(error) ? advance(session, goal, is_backwards, error) : MOVE_FAILED;
        if (progress == MOVED_NOWHERE && !has_moved)
            progress = hand_over(session, is_backwards, error);
        has_moved |= progress == MOVED_TO_GOAL || progress == MOVED_ELSEWHERE;
    }
    if (has_moved)
        moves_arrive(session);
    return progress != MOVE_FAILED;
}

bool debug_next(Session *session, const char *rest, GError **error)
{
    return step_lines(session, rest, false, false, error);
}

bool debug_step(Session *session, const char *rest, GError **error)
{
    return step_lines(session, rest, true, false, error);
}

bool debug_reverse_next(Session *session, const char *rest, GError **error)
{
    return step_lines(session, rest, false, true, error);
}

bool debug_reverse_step(Session *session, const char *rest, GError **error)
{
    return step_lines(session, rest, true, true, error);
}

// `missed` ends a sentence about a thread or a warp that never comes there.
static bool go_to(Session *session, Stop goal, bool is_backwards, const char *missed,
                  GError **error)
{
    Stop own = moves_own_line(session);
    goal.warp = own.warp;
    goal.lanes = own.lanes;
    Progress progress = advance(session, goal, is_backwards, error);
    g_autofree char *name = name_stepped(session);
    if (progress == MOVED_NOWHERE)
        return fail(error, "%s %s", name, missed);
    if (progress != MOVE_FAILED)
        moves_arrive(session);
    return progress != MOVE_FAILED;
}

static bool leave_function(Session *session, bool is_backwards, GError **error)
{
    Stop goal = {.kind = STOP_RETURN, .outer_depth = frame_depth(session)};
    return goal.outer_depth
               ? go_to(session, goal, is_backwards, "never returns from this function", error)
               : fail(error, "This is the kernel itself, which no device function has called");
}

bool debug_finish(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return leave_function(session, false, error);
}

bool debug_reverse_finish(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return leave_function(session, true, error);
}

bool debug_until(Session *session, const char *rest, GError **error)
{
    Stop goal = {.kind = STOP_STEP,
                 .depth = frame_depth(session),
                 .outer_depth = frame_depth(session),
                 .line = session_view(session).frame.at.line + 1};
    return (!*rest || breakpoints_locate(session, rest, &goal, &(const char *){NULL}, error)) &&
           go_to(session, goal, false,
                 *rest ? "does not come there from here" : "comes to no later line", error);
}

bool debug_barrier(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return go_to(session, (Stop){.kind = STOP_BARRIER}, false, "comes to no further barrier",
                 error);
}

// A wrong result shows only at the end, and a warning may be about code that is right.
static bool stops_a_run(const Finding *finding)
{
    return finding->is_error && finding->kind != FINDING_WRONG_RESULT;
}

static void say_end(Session *session, bool is_backwards)
{
    const Report *report = session->report;
    if (is_backwards) {
        session_say(
            session, ROLE_PLAIN,
            "There is no earlier stop, so you are still here. `start` goes to the beginning.");
        return;
    }
    if (!session->has_screen && !session->debuggee->test && report->output && *report->output)
        result_write_text(session->out, "Output", report->output, MAX_OUTPUT_LINES);
    session_say(session, ROLE_PLAIN,
                "The program runs to its end with no further stop, so you are still here.");
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (stops_a_run(finding))
            continue;
        session_say(session, ROLE_PLAIN, "%s does not stop it; `%s` goes to where that arises.",
                    finding->is_error ? "A wrong result" : "A warning",
                    session->has_screen ? "f" : "finding");
        break;
    }
}

// `from_start` is for the first of the runs.
static bool run_freely(Session *session, uint64_t count, bool is_backwards, bool from_start,
                       GError **error)
{
    Answer answer = {.kind = ANSWER_HIT};
    bool has_moved = false;
    for (; count > 0 && answer.kind == ANSWER_HIT; count--) {
        g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
        if (!is_backwards && !from_start && breakpoints_catch_up(session)) {
            has_moved = true;
            continue;
        }
        breakpoints_add_stops(session, stops, 0, 0);
        for (unsigned i = 0; i < session->report->findings->len; i++) {
            Stop stop = moves_stop_at_finding(session->report->findings->pdata[i]);
            if (stops_a_run(session->report->findings->pdata[i]))
                g_array_append_val(stops, stop);
        }
        Search search = session_search(session, is_backwards, (Stop *)stops->data, stops->len);
        search.from.step -= from_start;
        if (!processes_may_go_on(error) || !session_seek(session, search, &answer, error))
            return false;
        has_moved |= answer.hit.step;
        if (answer.kind == ANSWER_HIT && answer.hit.stop < session->breakpoints->len && count == 1)
            breakpoints_note_hit(session, answer.hit.stop);
        else if (answer.kind == ANSWER_HIT && answer.hit.stop < session->breakpoints->len)
            g_array_index(session->breakpoints, Breakpoint, answer.hit.stop).last_hit =
                tape_position(session->tape, session->step);
        session->chosen_lane = session->lane;
    }
    if (answer.kind == ANSWER_NONE)
        say_end(session, is_backwards);
    if (has_moved || from_start)
        moves_arrive(session);
    return true;
}

bool debug_continue(Session *session, const char *rest, GError **error)
{
    uint64_t count = 0;
    return commands_read_number(rest, 1, 1, &count, error) &&
           run_freely(session, count, false, false, error);
}

bool debug_reverse_continue(Session *session, const char *rest, GError **error)
{
    uint64_t count = 0;
    return commands_read_number(rest, 1, 1, &count, error) &&
           run_freely(session, count, true, false, error);
}

static bool rewind_run(Session *session, GError **error)
{
    session->chosen_lane = 0;
    session->steps_thread = false;
    g_clear_pointer(&session->announced, g_free);
    return session_seek(session,
                        (Search){.from = session->beginning, .stops = &any_line, .stop_count = 1},
                        &(Answer){0}, error);
}

bool debug_run(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    return rewind_run(session, error) && run_freely(session, 1, false, true, error);
}

bool debug_start(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    if (!rewind_run(session, error))
        return false;
    moves_arrive(session);
    return true;
}
