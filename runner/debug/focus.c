// Choosing the launch, the block, the warp and the thread. Warps take turns on the simulator, so
// another one is shown when it is on the same line, and on the same visit to it.
#include "runner/debug/commands.h"

#include <inttypes.h>

typedef enum { AXIS_LAUNCH, AXIS_KERNEL, AXIS_BLOCK, AXIS_WARP, AXIS_THREAD, AXIS_LANE } Axis;
static const char *const axis_names[] = {"launch", "kernel", "block", "warp",
                                         "thread", "lane",   NULL};

// Reads `5`, `+1`, `-1`, `2,1` or `(2,1,0)`.
static bool read_position(const char **text, Dim3 shape, const char *what, uint64_t first,
                          uint64_t *index, GError **error)
{
    g_autoptr(GRegex) form = g_regex_new("^(?:([+-])|\\(\\s*)?(\\d{1,10})(?:\\s*,\\s*(\\d{1,9}))?(?"
                                         ":\\s*,\\s*(\\d{1,9}))?\\s*\\)?\\s*",
                                         0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, *text, 0, &match))
        return fail(error, "`%s` needs a number, or coordinates such as `(2,1)`", what);
    g_auto(GStrv) parts = g_match_info_fetch_all(match);
    uint64_t numbers[3] = {0};
    for (unsigned i = 2; i < g_strv_length(parts); i++)
        numbers[i - 2] = g_ascii_strtoull(parts[i], NULL, 10);
    *text += strlen(parts[0]);
    bool is_flat = !parts[3];
    bool is_inside =
        is_flat || (numbers[0] < shape.x && numbers[1] < shape.y && numbers[2] < shape.z);
    *index = *parts[1] == '+'   ? *index + numbers[0]
             : *parts[1] == '-' ? *index - numbers[0]
             : is_flat          ? numbers[0]
                       : dim3_index(shape, (Dim3){(uint32_t)numbers[0], (uint32_t)numbers[1],
                                                  (uint32_t)numbers[2]});
    if (is_inside && *index >= first && *index < dim3_volume(shape))
        return true;
    g_autofree char *last = words_position(shape, dim3_volume(shape) - 1);
    return first ? fail(error, "There is no such launch. They count from 1")
                 : fail(error, "There is no such %s. They go from 0 to %s", what, last);
}

static bool seek_in_block(Session *session, Search search, Stop stop, bool is_backwards,
                          bool *is_found, GError **error)
{
    Answer answer;
    search.from = (Position){is_backwards ? UINT64_MAX : 0, 0};
    search.is_backwards = is_backwards;
    search.stops = &stop;
    search.stop_count = 1;
    bool is_done = session_seek(session, search, &answer, error);
    *is_found = answer.kind != ANSWER_NONE;
    return is_done;
}

static bool go_to_launch(Session *session, uint64_t launch, GError **error)
{
    bool is_found = launch == session->tape->head.launch;
    return is_found ||
           (seek_in_block(session, (Search){.launch = (uint32_t)launch, .block = ANY_BLOCK},
                          any_line, false, &is_found, error) &&
            (is_found || fail(error,
                              "Launch %" PRIu64 " runs no code of the program's own, or is not "
                              "there. `info cuda kernels` lists them",
                              launch)));
}

// `line` is where the session was, or has no name if that was in another kernel.
static bool go_to_thread(Session *session, uint64_t block, uint64_t thread, Stop line,
                         GError **error)
{
    Search search = {.launch = session->tape->head.launch, .block = block};
    Stop any = any_line;
    any.warp = line.warp = (unsigned)thread / TAPE_LANES;
    any.lanes = line.lanes = session->steps_thread ? 1U << thread % TAPE_LANES : UINT32_MAX;
    bool is_found = false;
    if (line.name && !seek_in_block(session, search, line, false, &is_found, error))
        return false;
    line.visit = 0;
    if (line.name && !is_found && !seek_in_block(session, search, line, true, &is_found, error))
        return false;
    if (is_found)
        return true;
    if (!seek_in_block(session, search, any, line.name != NULL, &is_found, error))
        return false;
    if (is_found && line.name)
        session_say(session, ROLE_PLAIN, "That %s never runs line %d, so this is its last line.",
                    session->steps_thread ? "thread" : "warp", line.line);
    return is_found ||
           fail(error, "That thread never runs, since the launch stops before its turn");
}

typedef struct {
    uint64_t block;
    uint64_t thread;
    bool is_thread_chosen;
} Focus;

static bool read_axis(Session *session, const char **rest, Axis axis, Focus *focus, GError **error)
{
    const TapeLaunch *launch = session_launch(session);
    uint32_t threads = (uint32_t)dim3_volume(launch->block);
    uint64_t number = axis <= AXIS_KERNEL ? session->tape->head.launch
                      : axis == AXIS_WARP ? focus->thread / TAPE_LANES
                                          : focus->thread % TAPE_LANES;
    uint32_t first = (uint32_t)(focus->thread - focus->thread % TAPE_LANES);
    switch (axis) {
    case AXIS_LAUNCH:
    case AXIS_KERNEL:
        if (!read_position(rest, (Dim3){INT32_MAX, 1, 1}, "launch", 1, &number, error) ||
            !go_to_launch(session, number, error))
            return false;
        launch = session_launch(session);
        focus->block = focus->block < dim3_volume(launch->grid) ? focus->block : 0;
        focus->thread = focus->thread < dim3_volume(launch->block) ? focus->thread : 0;
        return true;
    case AXIS_BLOCK:
        return read_position(rest, launch->grid, "block", 0, &focus->block, error);
    case AXIS_WARP:
        if (!read_position(rest, (Dim3){(threads + TAPE_LANES - 1) / TAPE_LANES, 1, 1}, "warp", 0,
                           &number, error))
            return false;
        focus->thread = MIN(number * TAPE_LANES + focus->thread % TAPE_LANES, threads - 1);
        focus->is_thread_chosen = false;
        return true;
    case AXIS_THREAD:
        focus->is_thread_chosen = true;
        return read_position(rest, launch->block, "thread", 0, &focus->thread, error);
    case AXIS_LANE:
        if (!read_position(rest, (Dim3){MIN(threads - first, TAPE_LANES), 1, 1}, "lane", 0, &number,
                           error))
            return false;
        focus->thread = first + number;
        return true;
    }
    return false;
}

bool debug_cuda(Session *session, const char *rest, GError **error)
{
    const TapeStep *step = session_step(session);
    Stop line = {.kind = STOP_LINE,
                 .name = g_intern_string(tape_texts(session->tape, step->at.file)),
                 .line = step->at.line,
                 .visit = step->visit};
    const char *kernel =
        g_intern_string(tape_texts(session->tape, session_launch(session)->kernel));
    uint32_t launch = session->tape->head.launch;
    Focus focus = {session->tape->head.block, session_thread(session), session->steps_thread};
    // As in cuda-gdb, names without numbers only ask.
    bool is_question = !strpbrk(rest, "0123456789");
    while (*rest) {
        g_autofree char *word = commands_take_word(&rest);
        int axis = commands_match(word, axis_names, "something to choose", error);
        if (axis < 0 || (!is_question && !read_axis(session, &rest, (Axis)axis, &focus, error)))
            return false;
    }
    if (is_question) {
        g_autofree char *heading = place_heading(session);
        session_say(session, ROLE_PLAIN, "%s, lane %u", heading, session->lane);
        return true;
    }
    if (!g_str_equal(kernel, tape_texts(session->tape, session_launch(session)->kernel)))
        line.name = NULL;
    session->steps_thread = focus.is_thread_chosen;
    session->chosen_lane = (unsigned)focus.thread % TAPE_LANES;
    if (launch == session->tape->head.launch && focus.block == session->tape->head.block &&
        focus.thread / TAPE_LANES == session_step(session)->warp)
        session->lane = session->chosen_lane;
    else if (!go_to_thread(session, focus.block, focus.thread, line, error))
        return false;
    moves_arrive(session);
    return true;
}

bool focus_list_launches(Session *session, const char *rest G_GNUC_UNUSED, GError **error)
{
    enum { MAX_LISTED = 200 };
    Answer answer;
    g_autoptr(Tape) tape = debuggee_search(session->debuggee, (Search){0}, &answer, error);
    for (uint32_t i = 1; tape && i < MIN(tape->launches->len, MAX_LISTED + 1); i++) {
        const TapeLaunch *launch = tape_launches(tape, i);
        g_autofree char *line =
            words_line(session, tape_texts(tape, launch->site.file), launch->site.line);
        session_say(session, ROLE_PLAIN, "%c %-3u `%s`<<<(%u,%u,%u), (%u,%u,%u)>>> at %s",
                    i == session->tape->head.launch ? '*' : ' ', i,
                    tape_texts(tape, launch->kernel), launch->grid.x, launch->grid.y,
                    launch->grid.z, launch->block.x, launch->block.y, launch->block.z, line);
    }
    if (tape && (tape->launches->len > MAX_LISTED + 1 || answer.kind == ANSWER_LATE))
        session_say(session, ROLE_FAINT, "There are %s%u in all.",
                    answer.kind == ANSWER_LATE ? "more than " : "", tape->launches->len - 1);
    return tape != NULL;
}
