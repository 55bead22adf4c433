#include "runner/debug/session.h"

#include "checker/tape/expression.h"
#include "runner/debug/constants.h"

enum { KEPT_TAPES = 8 };

const Stop any_line = {.kind = STOP_STEP, .depth = UINT_MAX};

Session *session_new(Debuggee *debuggee, const Report *report, CheckedFile file, GError **error)
{
    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){.debuggee = debuggee,
                         .report = report,
                         .file = file,
                         .tapes = g_ptr_array_new_with_free_func((GDestroyNotify)tape_free),
                         .breakpoints = g_array_new(FALSE, FALSE, sizeof(Breakpoint)),
                         .displays = g_ptr_array_new_with_free_func(g_free),
                         .columns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                          (GDestroyNotify)g_strfreev)};
    Answer answer;
    if (!session_seek(session, (Search){.stops = &any_line, .stop_count = 1}, &answer, error))
        return NULL;
    if (session->tape) {
        session->beginning = tape_position(session->tape, session->step);
        return g_steal_pointer(&session);
    }
    fail(error, "%s, so there is nothing to step through%s",
         answer.kind == ANSWER_LATE ? "the time ran out before the first line of a kernel"
                                    : "no kernel of the program's own runs",
         debuggee->lacks_input ? ". Its input is empty; `--input FILE` gives it one" : "");
    return NULL;
}

void session_free(Session *session)
{
    g_ptr_array_unref(session->tapes);
    g_array_unref(session->breakpoints);
    g_ptr_array_unref(session->displays);
    g_hash_table_unref(session->columns);
    g_hash_table_unref(session->sources);
    g_clear_pointer(&session->model, sources_free);
    g_free(session->repeated);
    g_free(session->announced);
    g_free(session);
}

static bool is_confined_to(const Search *search, const Tape *tape)
{
    return search->launch == tape->head.launch && search->block == tape->head.block;
}

// Whether a search's next step, if the tape's block has one, is on the tape.
static bool continues_on(const Search *search, const Tape *tape)
{
    const TapeHead *head = &tape->head;
    Position from = search->from;
    if (is_confined_to(search, tape) && from.turn != head->start.turn)
        from = (Position){head->start.turn, from.turn < head->start.turn ? 0 : UINT64_MAX};
    else if (from.turn != head->start.turn || (search->launch && !is_confined_to(search, tape)))
        return false;
    uint64_t step = search->is_backwards && from.step > 0 ? from.step - 1 : from.step;
    return step >= head->start.step &&
           (head->is_last || step < tape_position(tape, tape->steps->len).step);
}

static Tape *find_tape(const Session *session, const Search *search)
{
    for (unsigned i = 0; i < session->tapes->len; i++)
        if (continues_on(search, session->tapes->pdata[i]))
            return session->tapes->pdata[i];
    return NULL;
}

// Moves the start of a search past a tape, and says whether anything is left to search.
static bool pass_over(Search *search, const Tape *tape)
{
    Position start = tape->head.start;
    bool is_edge = search->is_backwards ? start.step == 0 : tape->head.is_last;
    if (search->is_backwards)
        search->from = is_edge ? (Position){start.turn - 1, UINT64_MAX} : start;
    else
        search->from =
            is_edge ? (Position){start.turn + 1, 0} : tape_position(tape, tape->steps->len);
    return search->from.turn > 0 && !(is_edge && is_confined_to(search, tape));
}

static void stand(Session *session, Tape *tape, Hit hit, bool is_backwards)
{
    unsigned index = 0;
    if (g_ptr_array_find(session->tapes, tape, &index))
        g_ptr_array_steal_index(session->tapes, index);
    g_ptr_array_insert(session->tapes, 0, tape);
    g_ptr_array_set_size(session->tapes, MIN((int)session->tapes->len, KEPT_TAPES));
    session->tape = tape;
    session->step = hit.step;
    session->frame = 0;
    session->listed = 0;
    // Of lanes that write the same bytes, the last is the one whose value stays.
    session->lane = !hit.lanes || hit.lanes >> session->chosen_lane & 1 ? session->chosen_lane
                    : is_backwards ? (unsigned)g_bit_nth_msf(hit.lanes, -1)
                                   : (unsigned)g_bit_nth_lsf(hit.lanes, -1);
}

bool session_seek(Session *session, Search search, Answer *answer, GError **error)
{
    bool is_left = search.stop_count > 0;
    *answer = (Answer){0};
    for (Tape *tape; is_left && !search.wanted && (tape = find_tape(session, &search));) {
        if (search.finds_writer && tape->head.has_company)
            break;
        answer->hit = search_tape(&search, tape);
        if (answer->hit.step) {
            answer->kind = ANSWER_HIT;
            stand(session, tape, answer->hit, search.finds_writer);
            return true;
        }
        if (search.finds_writer) // A copy may lie between two blocks, where no tape shows it.
            break;
        is_left = pass_over(&search, tape);
    }
    Tape *tape = is_left ? debuggee_search(session->debuggee, search, answer, error) : NULL;
    if (tape && answer->hit.step)
        stand(session, tape, answer->hit, search.finds_writer);
    else
        tape_free(tape);
    if (answer->kind == ANSWER_LATE && session->out)
        session_say(session, ROLE_WARNING, "The search gave up after %u seconds%s.",
                    session->debuggee->seconds,
                    answer->hit.step ? ", when it had come this far" : "");
    return tape || !is_left;
}

Search session_search(const Session *session, bool is_backwards, const Stop *stops, unsigned count)
{
    return (Search){.from = tape_position(session->tape, session->step + !is_backwards),
                    .is_backwards = is_backwards,
                    .stops = stops,
                    .stop_count = count};
}

Search session_search_block(const Session *session, bool is_backwards, const Stop *stops,
                            unsigned count)
{
    Search search = session_search(session, is_backwards, stops, count);
    search.launch = session->tape->head.launch;
    search.block = session->tape->head.block;
    return search;
}

const TapeStep *session_step(const Session *session)
{
    return tape_steps(session->tape, session->step);
}

const TapeLaunch *session_launch(const Session *session)
{
    return tape_launches(session->tape, session->tape->head.launch);
}

unsigned session_thread(const Session *session)
{
    return session_step(session)->warp * TAPE_LANES + session->lane;
}

Viewpoint session_view(const Session *session)
{
    Viewpoint view = viewpoint_at(session->tape, session->step, session->lane);
    for (unsigned i = 0; i < session->frame; i++)
        frame_leave_for_caller(view.tape, &view.frame);
    return view;
}

static bool try_evaluating(Session *session, const char *text, TapeValue *value, GError **error)
{
    Viewpoint view = session_view(session);
    view.tape->missed = 0;
    bool is_done = expression_evaluate(&view, text, value, error);
    if (is_done && value->span.buffer)
        memory_get(view.tape, (TapeSpan){value->span.buffer, value->span.offset, 1}, &(uint8_t){0});
    return is_done;
}

bool session_evaluate(Session *session, const char *text, TapeValue *value, GError **error)
{
    g_autofree char *expanded = constants_expand(session, text);
    try_evaluating(session, expanded, value, NULL);
    if (session->tape->missed) {
        Session before = *session;
        Search search = session_search_block(
            session, false, &(Stop){.kind = STOP_RETURN, .outer_depth = UINT_MAX}, 1);
        search.from.step--;
        search.wanted = session->tape->missed;
        if (!session_seek(session, search, &(Answer){0}, error))
            return false;
        session->lane = before.lane;
        session->frame = before.frame;
    }
    return try_evaluating(session, expanded, value, error);
}

const char *session_source(Session *session, const char *file, int line)
{
    GStrv lines = g_hash_table_lookup(session->sources, file);
    if (!lines)
        g_hash_table_insert(session->sources, g_strdup(file),
                            lines = result_read_lines(file, session->file));
    return line >= 1 && line <= (int)g_strv_length(lines) ? lines[line - 1] : NULL;
}

const char *session_code(Session *session)
{
    TapeLine at = session_step(session)->at;
    return session_source(session, tape_texts(session->tape, at.file), at.line);
}

void session_say(Session *session, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_start(session->out, 0);
    page_prose(session->out, role, text);
    page_start(session->out, 0);
}

const Finding *session_finding(const Session *session, const TapeFinding *row)
{
    Finding key = {
        .kind = row->kind, .file = tape_texts(session->tape, row->at.file), .line = row->at.line};
    return findings_match(session->report->findings, &key);
}
