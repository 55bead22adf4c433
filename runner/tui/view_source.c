// The file as it was checked, with each finding under its line.
#include "runner/text/code.h"
#include "runner/tui/view.h"

enum { GUTTER = 9 };

static void write_note(Page *page, Role role, const char *text)
{
    page_start(page, GUTTER - 2);
    page_format(page, ROLE_FAINT, "%s ", glyph(GLYPH_BAR));
    page_format(page, role, "%s ", glyph(GLYPH_UP));
    page_hang(page);
    page_prose(page, role, text);
}

static const Finding *write_notes(Page *page, const Report *report, const char *file, int line)
{
    const Finding *worst = NULL;
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (finding->line == line && g_strcmp0(finding->file, file) == 0) {
            worst = worst ? worst : finding;
            if (page)
                write_note(page, finding->is_error ? ROLE_BAD : ROLE_WARNING, finding->message);
        }
        for (unsigned j = 0; page && i == 0 && j < finding->related->len; j++) {
            const Related *related = &g_array_index(finding->related, Related, j);
            if (related->line == line && g_strcmp0(related->file, file) == 0)
                write_note(page, ROLE_FAINT, related->note);
        }
    }
    return worst;
}

static void write_view(ViewState *view_state, Page *page)
{
    const Report *report = view_state_await_report(view_state, page);
    CheckedFile file = view_state->file;
    g_auto(GStrv) lines = code_split(file.text);
    bool is_in_comment = false;
    int first = view_state_first_line(view_state);
    for (int line = 1; report && lines[line - 1]; line++) {
        const Finding *finding = write_notes(NULL, report, file.name, line);
        Role role = !finding ? ROLE_FAINT : finding->is_error ? ROLE_BAD : ROLE_WARNING;
        page_start(page, 0);
        page_format(page, role, "%s %4d ",
                    !finding ? " " : glyph(finding->is_error ? GLYPH_FAIL : GLYPH_WARNING), line);
        page_format(page, ROLE_FAINT, "%s ", glyph(GLYPH_BAR));
        page_hang(page);
        code_write_line(page, lines[line - 1], &is_in_comment);
        write_notes(page, report, file.name, line);
        page->focus = line == first ? (int)page->lines->len - 1 : page->focus;
    }
}

const View view_source = {"Source", write_view, NULL, .reminded = {ACTION_NONE}};
