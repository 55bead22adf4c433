// Lays the panes out for the Debug view: one above the other, or beside the source if there is
// room.
#include "runner/debug/panes.h"

enum { WIDE_COLUMNS = 130, MIN_DATA_COLUMNS = 78, GAP = 3, MIN_SOURCE_ROWS = 3, MAX_SAID_ROWS = 3 };

static int count_rows(const Page *page)
{
    return (int)page->lines->len;
}

static void append(Page *page, const Page *more)
{
    page_start(page, 0);
    page_paste(page, more, page->lines->len, 0);
    page_start(page, 0);
}

static void write_heading(Session *session, Page *page)
{
    g_autofree char *heading = place_heading(session);
    g_autoptr(Page) line = page_new(G_MAXINT);
    TapeFrame frame = session_view(session).frame;
    heading[0] = g_ascii_toupper(heading[0]);
    page_prose(line, ROLE_STRONG, heading);
    page_put(line, ROLE_STRONG, session->steps_thread ? " alone" : "");
    if (frame_leave_for_caller(session->tape, &(TapeFrame){frame.call, frame.at})) {
        page_put(line, ROLE_STRONG, ", in ");
        page_put(line, ROLE_CODE, frame_function(session->tape, frame));
    }
    if (g_strcmp0(tape_texts(session->tape, frame.at.file), session->file.name) != 0)
        page_format(line, ROLE_FAINT, "  %s", tape_texts(session->tape, frame.at.file));
    page_clip_line(page, line, page->width);
    page_start(page, 0);
    place_write_lanes(session, page);
    page_words(page, ROLE_FAINT, ". ");
    place_write_warps(session, page, true);
    page_put(page, ROLE_FAINT, ".");
    page_start(page, 0);
}

static void write_source(Session *session, Page *page, int rows)
{
    TapeLine here = session_view(session).frame.at;
    const char *file = tape_texts(session->tape, here.file);
    int last = MAX(here.line + rows / 2, rows);
    while (last > here.line && !session_source(session, file, last))
        last--;
    // For the rows that wrapped lines take, the farthest lines go.
    for (int first = MAX(last - rows + 1, 1);;) {
        g_autoptr(Page) source = page_new(page->width);
        place_write_source(session, source, file, first, last);
        int excess = count_rows(source) - rows;
        if (excess <= 0 || first >= last) {
            append(page, source);
            return;
        }
        for (; excess > 0 && first < last; excess -= WRAPPED_ROWS) {
            if (here.line - first > last - here.line)
                first++;
            else
                last--;
        }
    }
}

// A long answer leaves the rest only the rows that it can spare.
static void write_data(Session *session, const Page *said, const Page *news, Page *page, int rows)
{
    enum { MIN_PANE_ROWS = 4 };
    bool is_roomy = rows > 24;
    int end = count_rows(page) + rows;
    append(page, news);
    append(page, said);
    bool is_crowded = count_rows(said) > MAX_SAID_ROWS && !is_roomy;
    if (is_crowded && end - count_rows(page) < MIN_PANE_ROWS)
        return;
    if (is_roomy)
        page_paragraph(page, 0);
    table_write_variables(session, page, (end - count_rows(page)) / 2, true);
    if (is_roomy)
        page_paragraph(page, 0);
    if (!is_crowded || end - count_rows(page) >= MIN_PANE_ROWS)
        grids_write(session, page, end - count_rows(page));
}

void dashboard_write(Session *session, const Page *said, Page *page, int rows)
{
    int data_columns = dashboard_data_columns(page->width);
    g_autoptr(Page) news = page_new(data_columns);
    effects_write(session, news);
    effects_write_findings(session, news);
    write_heading(session, page);
    rows -= count_rows(page);
    if (data_columns == page->width) {
        int top = count_rows(page);
        write_source(
            session, page,
            MAX((rows - count_rows(news) - MIN(count_rows(said), rows)) / 3, MIN_SOURCE_ROWS));
        write_data(session, said, news, page, rows - (count_rows(page) - top));
        return;
    }
    g_autoptr(Page) source = page_new(page->width - data_columns - GAP);
    g_autoptr(Page) border = page_new(GAP);
    g_autoptr(Page) data = page_new(data_columns);
    write_source(session, source, rows);
    write_data(session, said, news, data, rows);
    for (int i = 0; i < MAX(rows, count_rows(data)); i++)
        page_format(border, ROLE_FAINT, " %s\n", glyph(GLYPH_BAR));
    unsigned top = page->lines->len;
    page_paste(page, source, top, 0);
    page_paste(page, border, top, source->width);
    page_paste(page, data, top, source->width + GAP);
}

int dashboard_data_columns(int width)
{
    return width < WIDE_COLUMNS ? width : MAX((width - GAP) / 2, MIN_DATA_COLUMNS);
}
