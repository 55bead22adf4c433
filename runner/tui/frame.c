#include "runner/tui/frame.h"

static void write_progress(const Tutor *tutor, Page *page)
{
    enum { BAR_COLUMNS = 14, MAX_BACKEND_COLUMNS = 22 };
    unsigned total = tutor->course->exercises->len;
    unsigned passed = tutor_count_passed(tutor);
    unsigned filled = passed == 0 ? 0 : MAX(passed * BAR_COLUMNS / MAX(total, 1), 1);
    for (unsigned i = 0; i < BAR_COLUMNS; i++)
        page_put(page, i < filled ? ROLE_GOOD : ROLE_FAINT,
                 glyph(i < filled ? GLYPH_FULL : GLYPH_EMPTY));
    page_format(page, ROLE_PLAIN, " %u/%u  ", passed, total);
    page_clip(page, ROLE_FAINT, tutor->backend_name, MAX_BACKEND_COLUMNS);
}

static void write_heading(const Tutor *tutor, Page *page)
{
    const Exercise *exercise = tutor_exercise(tutor, tutor->current);
    unsigned position = 0;
    unsigned count = 0;
    for (unsigned i = 0; i < tutor->course->exercises->len; i++) {
        count += g_str_equal(tutor_exercise(tutor, i)->chapter, exercise->chapter);
        position = i == tutor->current ? count : position;
    }
    g_autoptr(Page) right = page_new(G_MAXINT);
    write_progress(tutor, right);
    int room = page->width - right->column - 2;
    g_autofree char *chapter =
        g_strdup_printf("%s %u/%u  ", exercise->chapter_title, position, count);
    page_put(page, ROLE_TITLE, "cufix  ");
    if (page->column + text_width(chapter) + text_width(exercise->id) <= room)
        page_put(page, ROLE_PLAIN, chapter);
    page_clip(page, ROLE_STRONG, exercise->id, room - page->column);
    page_paste(page, right, 0, room + 2);
}

static void finish_rule(Page *page, Glyph arrow, int hidden)
{
    g_autofree char *label =
        hidden > 0 ? g_strdup_printf(" %s %d more %s", glyph(arrow), hidden, glyph(GLYPH_RULE))
                   : g_strdup("");
    page_fill(page, ROLE_FAINT, glyph(GLYPH_RULE), page->width - text_width(label));
    page_put(page, ROLE_FAINT, label);
    page_start(page, 0);
}

void frame_write_rule(Page *page, Glyph arrow, int hidden)
{
    page_start(page, 0);
    finish_rule(page, arrow, hidden);
}

static void write_case(const Tutor *tutor, bool has_keys, Page *page)
{
    enum { RESERVED_COLUMNS = 28 };
    g_autoptr(Page) label = page_new(page->width - RESERVED_COLUMNS);
    result_write_shown(label, tutor_shown(tutor).name);
    if (label->lines->len == 0)
        return;
    page_format(page, ROLE_FAINT, "%s ", glyph(GLYPH_RULE));
    page_clip_line(page, label, label->width);
    page_put(page, ROLE_PLAIN, "  ");
    keys_write_line(page, (Action[]){has_keys ? ACTION_NEXT_CASE : ACTION_NONE, ACTION_NONE});
}

static bool is_overlay(const View *view)
{
    return view == &view_list || view == &view_help || view == &view_why;
}

void frame_write_top(const Frame *frame, Page *page)
{
    if (frame->view_state->tutor) {
        write_heading(frame->view_state->tutor, page);
    } else {
        page_put(page, ROLE_TITLE, "cufix  ");
        page_clip(page, ROLE_STRONG, frame->view_state->file.name, page->width - page->column);
        page_start(page, 0);
    }
    bool is_tab = !is_overlay(frame->view);
    for (const View *const *tab = frame->tabs; is_tab && *tab; tab++)
        page_format(page, *tab == frame->view ? ROLE_TITLE : ROLE_FAINT,
                    *tab == frame->view ? "[%s] " : " %s  ", (*tab)->name);
    if (!is_tab)
        page_format(page, ROLE_TITLE, "[%s]", frame->view->name);
    if (frame->view == &view_list && frame->view_state->filter)
        page_put(page, ROLE_FAINT,
                 frame->view_state->filter == ACTION_ONLY_DONE ? "  only those that pass"
                                                               : "  only those that do not pass");
    g_ptr_array_set_size(page->lines, MIN((int)page->lines->len, FRAME_TOP_ROWS - 1));
    page_start(page, 0);
    if (frame->view_state->tutor && (is_tab || frame->view == &view_why) &&
        frame->view != &view_lesson)
        write_case(frame->view_state->tutor, is_tab, page);
    finish_rule(page, GLYPH_UP, frame->hidden_above);
}

static void write_status(const Frame *frame, Page *page)
{
    const ViewState *view_state = frame->view_state;
    const Tutor *tutor = view_state->tutor;
    const Report *report = tutor ? tutor->report : view_state->report;
    if (frame->question) {
        page_prose(page, ROLE_WARNING, frame->question);
    } else if (frame->view == &view_list &&
               (view_state->is_searching || view_state->query->len > 0)) {
        page_format(page, ROLE_STRONG, "/%s%s", view_state->query->str,
                    view_state->is_searching ? "_" : "");
    } else if (tutor && tutor->notice) {
        page_prose(page, ROLE_WARNING, tutor->notice);
    } else if ((tutor ? tutor->job : view_state->browser->job) || !report) {
        page_format(page, ROLE_FAINT, "%s checking", glyph(GLYPH_MORE));
    } else {
        page_format(page, verdict_role(report->verdict), "%s %s  ", verdict_glyph(report->verdict),
                    verdict_name(report->verdict));
        const char *advice = !tutor || frame->view->press      ? ""
                             : report->verdict == VERDICT_PASS ? " Press n for the next exercise."
                             : frame->view == &view_lesson     ? " Tab shows why."
                                                               : "";
        g_autofree char *summary = g_strconcat(report->summary, advice, NULL);
        page_clip(page, ROLE_PLAIN, summary, page->width - page->column);
    }
}

void frame_write_bottom(const Frame *frame, Page *page)
{
    frame_write_rule(page, GLYPH_DOWN, frame->hidden_below);
    if (!frame->view->write_status || !frame->view->write_status(frame->view_state, page))
        write_status(frame, page);
    page_start(page, 0);
    if (page->lines->len >= FRAME_BOTTOM_ROWS) // A long notice has taken the room.
        return;
    keys_write_line(page, frame->view->reminded);
    if (is_overlay(frame->view))
        return;
    if (!frame->view_state->tutor || frame->view == &view_debug)
        keys_write_line(page, (Action[]){ACTION_NEXT_VIEW, ACTION_HELP, ACTION_QUIT, ACTION_NONE});
    else
        keys_write_line(
            page, (Action[]){tutor_has_passed(frame->view_state->tutor) ? ACTION_NEXT : ACTION_HINT,
                             ACTION_EDIT, ACTION_NEXT_VIEW, ACTION_LIST, ACTION_HELP, ACTION_QUIT,
                             ACTION_NONE});
}
