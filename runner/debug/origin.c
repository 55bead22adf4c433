// The commands that go to a cause: the write that left a value, and the step of a finding.
#include "runner/debug/commands.h"

enum { MAX_COPIES = 32 };

static void say_argument(Session *session, const char *name)
{
    const TapeLaunch *launch = session_launch(session);
    g_autofree char *line =
        words_line(session, tape_texts(session->tape, launch->site.file), launch->site.line);
    session_say(session, ROLE_PLAIN, "`%s` is an argument, which the host gives the launch at %s.",
                name, line);
}

// A parameter is set on the way in, so its value comes from the call.
static bool arrive_at_write(Session *session, const char *name, bool is_copied, GError **error)
{
    const TapeStep *step = session_step(session);
    bool is_parameter = step->flags & STEP_IS_PROLOGUE;
    Stop stop = {.kind = step->depth ? STOP_RETURN : STOP_STEP,
                 .warp = step->warp,
                 .lanes = 1U << session->lane,
                 .outer_depth = step->depth};
    session->chosen_lane = session->lane;
    if (is_parameter &&
        !session_seek(session, session_search_block(session, stop.outer_depth > 0, &stop, 1),
                      &(Answer){0}, error))
        return false;
    if (is_parameter && !stop.outer_depth)
        say_argument(session, name);
    else if (is_copied)
        session_say(session, ROLE_STRONG, "That comes from this line.");
    else
        session_say(session, ROLE_STRONG, "`%s` %s this line.", name,
                    is_parameter ? "is passed by" : "comes from");
    moves_arrive(session);
    return true;
}

static void say_copy(Session *session, const char *name, const Answer *answer, bool is_first)
{
    g_autofree char *line = words_line(session, answer->file, answer->line);
    g_autofree char *subject = is_first ? g_strdup_printf("`%s`", name) : g_strdup("That");
    if (!*answer->call)
        session_say(session, ROLE_PLAIN, "%s was written by the host's own code.", subject);
    else if (!answer->line)
        session_say(session, ROLE_PLAIN, "%s comes from `%s`.", subject, answer->call);
    else
        session_say(session, ROLE_PLAIN, "%s comes from `%s` at %s%s.", subject, answer->call, line,
                    answer->source.size ? ", which copies other memory of the device's" : "");
}

// Follows copies within the device, back to a step or to the host.
static bool trace_back(Session *session, const char *name, TapeValue value, Position from,
                       GError **error)
{
    Stop stop = {.kind = STOP_WRITE, .place = place_of_span(session->tape, value.span)};
    bool is_host_visible = tape_buffers(session->tape, value.span.buffer)->is_host_visible;
    Search search = stop.place.turn ? session_search_block(session, true, &stop, 1)
                                    : session_search(session, true, &stop, 1);
    search.from = from;
    search.finds_writer = !stop.place.turn;
    bool is_set = memory_get(session->tape, (TapeSpan){value.span.buffer, value.span.offset, 1},
                             &(uint8_t){0}) == BYTES_KNOWN;
    Answer answer = {.source = stop.place};
    for (int copies = 0; copies < MAX_COPIES && answer.source.size; copies++) {
        stop.place = answer.source;
        if (!session_seek(session, search, &answer, error))
            return false;
        if (answer.kind == ANSWER_HIT)
            return arrive_at_write(session, name, copies > 0, error);
        if (answer.kind == ANSWER_COPY ||
            (answer.kind == ANSWER_NONE && is_set && is_host_visible && !copies))
            say_copy(session, name, &answer, !copies);
        else if (answer.kind == ANSWER_NONE && copies)
            session_say(session, ROLE_PLAIN, "Nothing had written that.");
        else if (answer.kind == ANSWER_NONE && from.turn == UINT64_MAX)
            session_say(session, ROLE_PLAIN, "No thread ever writes `%s`.", name);
        else if (answer.kind == ANSWER_NONE && is_set && !stop.place.turn)
            session_say(session, ROLE_PLAIN, "`%s` has the value that it was declared with.", name);
        else if (answer.kind == ANSWER_NONE)
            session_say(session, ROLE_PLAIN,
                        "Nothing has written `%s` yet. `watch %s` and `continue` go to the line "
                        "that does, if one does.",
                        name, name);
        search.from = (Position){answer.turn, 0};
        search.moment = answer.moment;
    }
    return true;
}

bool debug_origin(Session *session, const char *rest, GError **error)
{
    TapeValue value = {0};
    if (!breakpoints_find_place(session, rest, &value, error))
        return false;
    if (value.span.buffer != session->tape->head.arguments)
        return trace_back(session, rest, value, tape_position(session->tape, session->step), error);
    say_argument(session, rest);
    return true;
}

// The host's name for the array may be hidden by one of the kernel's.
static bool go_to_wrong_element(Session *session, const json_t *evidence, GError **error)
{
    const Tape *tape = session->tape;
    const json_t *element = json_object_get(evidence, "element");
    const json_t *shape = json_object_get(evidence, "shape");
    uint64_t columns =
        (uint64_t)MAX(json_integer_value(json_array_get(shape, json_array_size(shape) - 1)), 1);
    uint64_t index = json_word_member(element, "index");
    for (uint32_t i = 1; i < tape->buffers->len; i++) {
        const TapeBuffer *buffer = tape_buffers(tape, i);
        uint64_t size = tape_types(tape, buffer->type)->size;
        uint64_t offset = index / columns * (buffer->pitch ? buffer->pitch : columns * size) +
                          index % columns * size;
        if (size && buffer->kind == BUFFER_GLOBAL &&
            tape_buffer_is_named(tape, buffer, json_text_member(evidence, "array")))
            return trace_back(session, json_text_member(element, "name"),
                              (TapeValue){.span = {i, offset, size}}, (Position){UINT64_MAX, 0},
                              error);
    }
    return fail(error, "That array is not in the device's memory during this launch");
}

bool debug_finding(Session *session, const char *rest, GError **error)
{
    const GPtrArray *findings = session->report->findings;
    uint64_t number = 0;
    if (findings->len == 0)
        return fail(error, "This run has no finding");
    if (!commands_read_number(rest, 1, session->finding % findings->len + 1, &number, error))
        return false;
    if (number > findings->len)
        return fail(error, "There is no finding %s. `info findings` lists them", rest);
    const Finding *finding = findings->pdata[number - 1];
    session->finding = (unsigned)number;
    if (json_object_get(finding->evidence, "element")) {
        session_say(session, ROLE_PLAIN, "%s", finding->message);
        return go_to_wrong_element(session, finding->evidence, error);
    }
    // One that shows only over a whole launch, or in another order of threads, has just its line.
    Stop stops[] = {moves_stop_at_finding(finding),
                    {.kind = STOP_LINE, .name = finding->file, .line = finding->line}};
    Answer answer = {0};
    size_t tried = 0;
    for (; tried < G_N_ELEMENTS(stops) && answer.kind == ANSWER_NONE && finding->line; tried++)
        if (!session_seek(
                session,
                (Search){.from = session->beginning, .stops = &stops[tried], .stop_count = 1},
                &answer, error))
            return false;
    session->chosen_lane = session->lane;
    if (answer.kind == ANSWER_HIT && tried > 1)
        session_say(session, ROLE_PLAIN,
                    "%s No one step shows that, so this is the first to run its line.",
                    finding->message);
    if (answer.hit.step)
        moves_arrive(session);
    if (answer.kind == ANSWER_NONE) {
        session_say(session, ROLE_PLAIN, "Finding %u is on no line that a kernel runs.",
                    session->finding);
        result_write_place(session->out, ROLE_PLAIN, finding->file, finding->line, session->file);
        page_prose(session->out, ROLE_PLAIN, finding->message);
    }
    return true;
}
