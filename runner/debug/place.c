// Where the session stands: in the source, in the calls, and among the block's warps.
#include "runner/debug/panes.h"
#include "runner/text/code.h"

char *place_heading(const Session *session)
{
    const TapeLaunch *launch = session_launch(session);
    g_autofree char *block = words_position(launch->grid, session->tape->head.block);
    g_autofree char *thread = words_position(launch->block, session_thread(session));
    return g_strdup_printf("launch %u `%s`, block %s, warp %u, thread %s",
                           session->tape->head.launch, tape_texts(session->tape, launch->kernel),
                           block, session_step(session)->warp, thread);
}

uint32_t place_existing_lanes(const Session *session)
{
    uint64_t count = dim3_volume(session_launch(session)->block) -
                     (uint64_t)session_step(session)->warp * TAPE_LANES;
    return count >= TAPE_LANES ? UINT32_MAX : (1U << count) - 1;
}

// Lanes that are too scattered to list are given as a mask, as cuda-gdb gives them.
void place_write_lanes(const Session *session, Page *page)
{
    enum { MAX_LISTED_COLUMNS = 16 };
    const TapeStep *step = session_step(session);
    uint32_t masks[] = {step->lanes, step->alive & ~step->lanes,
                        place_existing_lanes(session) & ~step->alive};
    static const char *const states[] = {"active", "inactive", "ended"};
    for (size_t i = 0; i < G_N_ELEMENTS(masks); i++) {
        g_autofree char *ranges = words_ranges(masks[i]);
        const char *start = i ? ";" : masks[i] & (masks[i] - 1) ? "Lanes" : "Lane";
        g_autofree char *text = strlen(ranges) > MAX_LISTED_COLUMNS
                                    ? g_strdup_printf("%s 0x%08x %s", start, masks[i], states[i])
                                    : g_strdup_printf("%s %s %s", start, ranges, states[i]);
        page_words(page, ROLE_FAINT, masks[i] ? text : "");
    }
}

static char *describe_warp(const Session *session, unsigned warp)
{
    const Tape *tape = session->tape;
    const TapeStep *last = &tape->head.before[warp];
    const TapeStep *next = NULL;
    for (uint32_t i = 1; i < tape->steps->len && !next; i++) {
        if (tape_steps(tape, i)->warp == warp && i < session->step)
            last = tape_steps(tape, i);
        else if (tape_steps(tape, i)->warp == warp)
            next = tape_steps(tape, i);
    }
    bool is_waiting =
        last->flags & STEP_MEETS_BARRIER && last->phase == session_step(session)->phase;
    const TapeStep *shown = next && !is_waiting ? next : last;
    g_autofree char *line = words_line(session, tape_texts(tape, shown->at.file), shown->at.line);
    return warp == session_step(session)->warp ? g_strdup("here")
           : !last->lanes                      ? g_strdup("not begun")
           : is_waiting                        ? g_strconcat("at the barrier on ", line, NULL)
           : !next && tape->head.ended_warps >> warp & 1 ? g_strdup("ended")
                                                         : g_strconcat("at ", line, NULL);
}

void place_write_warps(const Session *session, Page *page, bool is_one_line)
{
    unsigned count = (unsigned)MIN(
        (dim3_volume(session_launch(session)->block) + TAPE_LANES - 1) / TAPE_LANES, TAPE_WARPS);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    for (unsigned warp = 0; warp < count; warp++)
        g_ptr_array_add(states, describe_warp(session, warp));
    uint32_t told = 0;
    for (unsigned warp = 0; warp < count; warp++) {
        uint32_t alike = 0;
        for (unsigned other = warp; other < count && !(told >> warp & 1); other++)
            alike |= (uint32_t)g_str_equal(states->pdata[warp], states->pdata[other]) << other;
        if (!alike)
            continue;
        g_autofree char *ranges = words_ranges(alike);
        bool is_own = warp == session_step(session)->warp;
        const char *noun = alike & (alike - 1) ? "warps" : "warp";
        g_autofree char *text = is_one_line
                                    ? g_strdup_printf("%s%s %s", told ? "; " : "Warp ", ranges,
                                                      (char *)states->pdata[warp])
                                    : g_strdup_printf("%c %s %s: %s\n", is_own ? '*' : ' ', noun,
                                                      ranges, (char *)states->pdata[warp]);
        page_words(page, is_one_line ? ROLE_FAINT : ROLE_PLAIN, text);
        told |= alike;
    }
}

static bool has_breakpoint(const Session *session, const char *file, int line)
{
    for (unsigned i = 0; i < session->breakpoints->len; i++) {
        const Breakpoint *point = &g_array_index(session->breakpoints, Breakpoint, i);
        if (point->stop.kind == STOP_LINE && !point->is_disabled && point->stop.line == line &&
            g_str_equal(point->stop.name, file))
            return true;
    }
    return false;
}

void place_write_source(Session *session, Page *page, const char *file, int first, int last)
{
    enum { LOOK_BACK = 200 };
    TapeLine here = session_view(session).frame.at;
    bool is_in_comment = false;
    for (int line = MAX(first - LOOK_BACK, 1); line <= last && session_source(session, file, line);
         line++) {
        const char *text = session_source(session, file, line);
        g_autoptr(Page) code = page_new(G_MAXINT);
        if (line >= first || strchr(text, '*'))
            code_write_line(code, text, &is_in_comment);
        if (line < first)
            continue;
        bool is_here = line == here.line && g_str_equal(file, tape_texts(session->tape, here.file));
        page_start(page, 0);
        page_put(page, ROLE_BAD, has_breakpoint(session, file, line) ? glyph(GLYPH_DOT) : " ");
        page_put(page, ROLE_TITLE, is_here ? glyph(GLYPH_POINT) : " ");
        page_format(page, is_here ? ROLE_SELECTED : ROLE_FAINT, "%4d", line);
        page_format(page, ROLE_FAINT, " %s ", glyph(GLYPH_BAR));
        page_wrap_line(page, code, G_MAXINT);
    }
    page_start(page, 0);
}

void place_write_frame(Session *session, Page *page, unsigned number)
{
    const Tape *tape = session->tape;
    Viewpoint view = viewpoint_at(session->tape, session->step, session->lane);
    for (unsigned i = 0; i < number; i++)
        frame_leave_for_caller(tape, &view.frame);
    g_autoptr(GArray) variables = frame_list_variables(tape, view.frame);
    g_autoptr(GString) text = g_string_new(" (");
    for (unsigned i = 0; i < variables->len; i++) {
        uint32_t index = g_array_index(variables, uint32_t, i);
        if (!tape_variables(tape, index)->is_parameter)
            continue;
        g_autofree char *value =
            words_value(&view, value_of_variable(&view, view.frame.call, index), DIGITS_FEW);
        g_string_append_printf(text, "%s%s=%s", i ? ", " : "",
                               tape_texts(tape, tape_variables(tape, index)->name), value);
    }
    g_string_append_printf(text, ") at %s:%d", tape_texts(tape, view.frame.at.file),
                           view.frame.at.line);
    const char *function = frame_function(tape, view.frame);
    page_words(page, ROLE_TITLE, *function ? function : "a library's kernel");
    page_words(page, ROLE_PLAIN, text->str);
    page_start(page, 0);
}

void place_announce(Session *session)
{
    const TapeStep *step = session_step(session);
    Page *out = session->out;
    if (session->has_screen)
        return;
    g_autofree char *heading = place_heading(session);
    char *whole = g_strdup_printf("%s\n%u %s", heading, step->depth,
                                  frame_function(session->tape, (TapeFrame){step->call, step->at}));
    size_t length = strlen(heading) + 1;
    if (!session->announced || strncmp(session->announced, whole, length) != 0)
        session_say(session, ROLE_FAINT, "[%s]", heading);
    if (!session->announced || !g_str_equal(strchr(session->announced, '\n'), whole + length - 1))
        place_write_frame(session, out, 0);
    g_free(session->announced);
    session->announced = whole;
    const char *text = session_code(session);
    page_format(out, ROLE_FAINT, "%-7d ", step->at.line);
    code_write_line(out, text ? text : "", &(bool){false});
    page_start(out, 0);
    if (step->lanes != place_existing_lanes(session)) {
        place_write_lanes(session, out);
        page_put(out, ROLE_FAINT, ".\n");
    }
    effects_write(session, out);
    effects_write_findings(session, out);
}
