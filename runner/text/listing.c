#include "runner/text/listing.h"

#include "runner/text/code.h"

enum { GUTTER = 7 };

typedef struct {
    Role role;    // Of its mark. ROLE_PLAIN if it has none.
    int distance; // To the nearest line that has one.
    Page *page;   // NULL if it is too far to be shown.
} Line;

static bool is_readable(const Citation *citation, CheckedFile file)
{
    g_auto(GStrv) lines = result_read_lines(citation->file, file);
    return citation->line <= (int)g_strv_length(lines);
}

// The line that the view is at, or else the first that is cited in sight, or else the last above.
static const Citation *find_chief(const Page *evidence, int scroll, CheckedFile file)
{
    const Citation *chief = NULL;
    for (unsigned i = 0; i < evidence->citations->len; i++) {
        const Citation *citation = &g_array_index(evidence->citations, Citation, i);
        bool is_better = !chief || citation->role == ROLE_SELECTED ||
                         (chief->role != ROLE_SELECTED && chief->row < scroll);
        chief = is_better && is_readable(citation, file) ? citation : chief;
    }
    return chief;
}

static int rank(Role role)
{
    return role == ROLE_BAD ? 3 : role == ROLE_WARNING ? 2 : role != ROLE_PLAIN;
}

static void mark(Line *lines, int count, const Page *evidence, const char *path)
{
    for (unsigned i = 0; i < evidence->citations->len; i++) {
        const Citation *citation = &g_array_index(evidence->citations, Citation, i);
        if (g_strcmp0(citation->file, path) == 0 && citation->line <= count &&
            rank(citation->role) > rank(lines[citation->line - 1].role))
            lines[citation->line - 1].role = citation->role;
    }
    for (int i = 0, distance = -1; i < count; i++)
        lines[i].distance = distance = lines[i].role ? 0 : distance + 1 + (i == 0) * count;
    for (int i = count - 1; i-- > 0;)
        lines[i].distance = MIN(lines[i].distance, lines[i + 1].distance + 1);
    for (int i = 0; i < count && lines[i].distance >= count; i++) // Without a mark, it has its top.
        lines[i].distance = i;
}

// A marked line wraps, and the others are cut.
static Page *set_line(const char *text, int number, Role role, bool is_current, int width,
                      bool *is_in_comment)
{
    Page *page = page_new(width);
    Role shown = rank(role) == 1 ? ROLE_TITLE : role;
    page_put(page, shown, is_current ? glyph(GLYPH_POINT) : " ");
    page_put(page, shown,
             role == ROLE_BAD       ? glyph(GLYPH_FAIL)
             : role == ROLE_WARNING ? glyph(GLYPH_WARNING)
             : role && !is_current  ? glyph(GLYPH_BULLET)
                                    : " ");
    page_format(page, role ? shown : ROLE_FAINT, "%*d ", GUTTER - 3, number);
    page_hang(page);
    g_autoptr(Page) code = page_new(G_MAXINT);
    code_write_line(role ? page : code, text, is_in_comment);
    page_clip_line(page, code, width - page->column);
    return page;
}

// With one row for each stretch that is left out between two that are shown.
static int measure(const Line *lines, int count, int reach)
{
    int height = 0;
    for (int i = 0; i < count; i++)
        if (lines[i].page && lines[i].distance <= reach)
            height +=
                (int)lines[i].page->lines->len + (height > 0 && lines[i - 1].distance > reach);
    return height;
}

static void write_lines(Page *page, const Line *lines, int count, int rows, int chief)
{
    int reach = 0;
    while (reach < rows && measure(lines, count, reach + 1) <= rows)
        reach++;
    for (int i = 0, first = (int)page->lines->len; i < count; i++) {
        if (lines[i].distance > reach)
            continue;
        if ((int)page->lines->len > first && lines[i - 1].distance > reach)
            page_format(page, ROLE_FAINT, "%*s%s", GUTTER - 2, "", glyph(GLYPH_MORE));
        page->focus = i + 1 == chief ? (int)page->lines->len : page->focus;
        page_paste(page, lines[i].page, page->lines->len, 0);
    }
}

void listing_write(Page *page, const Page *evidence, int scroll, CheckedFile file, int rows)
{
    const Citation *chief = find_chief(evidence, scroll, file);
    const char *path = chief ? chief->file : file.name;
    g_auto(GStrv) texts = result_read_lines(path, file);
    int count = (int)g_strv_length(texts);
    g_autofree Line *lines = g_new0(Line, (size_t)count + 1);
    mark(lines, count, evidence, path);
    bool is_in_comment = false;
    for (int i = 0; i < count; i++) {
        bool is_current = chief && chief->role == ROLE_SELECTED && chief->line == i + 1;
        if (lines[i].distance <= rows)
            lines[i].page =
                set_line(texts[i], i + 1, lines[i].role, is_current, page->width, &is_in_comment);
        else
            code_skip_line(texts[i], &is_in_comment);
    }
    page_fill(page, ROLE_PLAIN, " ", GUTTER);
    page_clip(page, ROLE_STRONG, path, page->width - GUTTER);
    page_start(page, 0);
    write_lines(page, lines, count, rows - 1, chief ? chief->line : 0);
    for (int i = 0; i < count; i++)
        g_clear_pointer(&lines[i].page, page_free);
}
