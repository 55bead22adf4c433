#include "runner/text/page.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { TAB_STOP = 4, UNWRAPPED = 1 << 20, MAX_PRINTED_WIDTH = 110 };

Page *page_new(int width)
{
    Page page = {.lines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                 .width = MAX(width, 2),
                 .focus = -1,
                 .citations = g_array_new(FALSE, FALSE, sizeof(Citation))};
    return g_memdup2(&page, sizeof page);
}

Page *page_new_for(FILE *stream)
{
    struct winsize size = {0};
    ioctl(fileno(stream), TIOCGWINSZ, &size);
    theme_set_coloured(isatty(fileno(stream)));
    return page_new(size.ws_col ? MIN(size.ws_col, MAX_PRINTED_WIDTH) : UNWRAPPED);
}

void page_free(Page *page)
{
    g_ptr_array_unref(page->lines);
    g_array_unref(page->citations);
    g_free(page);
}

int letter_width(gunichar letter)
{
    return letter < 0x80 ? 1 : g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
}

int text_width(const char *text)
{
    g_autoptr(Page) page = page_new(UNWRAPPED);
    page_put(page, ROLE_PLAIN, text);
    return page->column;
}

static GArray *last_line(const Page *page)
{
    return page->lines->pdata[page->lines->len - 1];
}

static void append(Page *page, Cell cell)
{
    g_array_append_val(last_line(page), cell);
    page->column += letter_width(cell.letter);
}

static void open_line(Page *page)
{
    g_ptr_array_add(page->lines, g_array_new(FALSE, FALSE, sizeof(Cell)));
    page->is_open = true;
    page->column = 0;
    page->space = 0;
    while (page->column < MIN(page->margin, page->width / 2))
        append(page, (Cell){' ', ROLE_PLAIN});
}

// Carries the unfinished word, if there is one, to a new line.
static void wrap(Page *page)
{
    GArray *full = last_line(page);
    unsigned from = page->space ? page->space : full->len;
    open_line(page);
    for (unsigned i = from; i < full->len; i++)
        append(page, g_array_index(full, Cell, i));
    g_array_set_size(full, from);
}

static void add_letter(Page *page, Cell cell, bool may_wrap)
{
    if (!page->is_open)
        open_line(page);
    bool is_space = may_wrap && cell.letter == ' ';
    if (page->column + letter_width(cell.letter) > page->width && is_space) {
        page->is_open = false;
        return;
    }
    while (page->column + letter_width(cell.letter) > page->width && page->column > page->width / 2)
        wrap(page);
    append(page, cell);
    page->space = is_space ? last_line(page)->len : page->space;
}

static void add_visibly(Page *page, Role role, gunichar letter, bool may_wrap)
{
    bool reorders_text =
        (letter >= 0x202a && letter <= 0x202e) || (letter >= 0x2066 && letter <= 0x2069);
    if (letter == '\n') {
        if (!page->is_open)
            open_line(page);
        page->is_open = false;
    } else if (letter == '\t') {
        do
            add_letter(page, (Cell){' ', role}, may_wrap);
        while (page->is_open && (page->column - page->margin) % TAB_STOP != 0);
    } else if (letter < ' ' || letter == 0x7f) {
        add_letter(page, (Cell){'^', ROLE_FAINT}, false);
        add_letter(page, (Cell){letter ^ 0x40, ROLE_FAINT}, false);
    } else if (letter != 0xfeff) {
        add_letter(page, (Cell){g_unichar_iscntrl(letter) || reorders_text ? 0xfffd : letter, role},
                   may_wrap);
    }
}

static void add_text(Page *page, Role role, const char *text, bool may_wrap)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at))
        if (at[0] != '\r' || at[1] != '\n')
            add_visibly(page, role, g_utf8_get_char(at), may_wrap);
}

void page_put(Page *page, Role role, const char *text)
{
    add_text(page, role, text, false);
}

void page_format(Page *page, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    page_put(page, role, text);
}

void page_words(Page *page, Role role, const char *text)
{
    add_text(page, role, text, true);
}

void page_prose(Page *page, Role role, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text ? text : "", "`", -1);
    for (unsigned i = 0; parts[i]; i++) {
        bool is_name = i % 2 && parts[i + 1];
        if (i > 0 && (!theme_is_coloured() || (i % 2 && !is_name)))
            page_put(page, role, "`");
        page_words(page, is_name ? ROLE_CODE : role, parts[i]);
    }
}

void page_clip(Page *page, Role role, const char *text, int columns)
{
    g_autoptr(Page) whole = page_new(UNWRAPPED);
    page_put(whole, role, text);
    page_clip_line(page, whole, columns);
}

static void add_line(Page *page, const Page *whole, int columns, bool may_wrap)
{
    const GArray *cells = whole->lines->len ? whole->lines->pdata[0] : NULL;
    bool is_cut = whole->column > columns || whole->lines->len > 1;
    int room = columns - is_cut;
    for (unsigned i = 0; cells && i < cells->len &&
                         (room -= letter_width(g_array_index(cells, Cell, i).letter)) >= 0;
         i++)
        add_letter(page, g_array_index(cells, Cell, i), may_wrap);
    if (is_cut && columns > 0)
        page_put(page, ROLE_FAINT, glyph(GLYPH_MORE));
}

void page_clip_line(Page *page, const Page *whole, int columns)
{
    add_line(page, whole, columns, false);
}

void page_wrap_line(Page *page, const Page *whole, int columns)
{
    int margin = page->margin;
    page_hang(page);
    add_line(page, whole, (int)MIN((int64_t)(page->width - page->column) * WRAPPED_ROWS, columns),
             true);
    page->margin = margin;
}

void page_fill(Page *page, Role role, const char *filler, int column)
{
    if (!page->is_open)
        open_line(page);
    while (page->column < MIN(column, page->width))
        append(page, (Cell){g_utf8_get_char(filler), role});
}

void page_hang(Page *page)
{
    page->margin = page->is_open ? page->column : page->margin;
    page->space = 0;
}

void page_start(Page *page, int margin)
{
    page->is_open = false;
    page->margin = margin;
    page->column = MIN(margin, page->width / 2);
}

void page_paragraph(Page *page, int margin)
{
    if (page->lines->len > 0 && last_line(page)->len > 0)
        g_ptr_array_add(page->lines, g_array_new(FALSE, FALSE, sizeof(Cell)));
    page_start(page, margin);
}

void page_paste(Page *page, const Page *other, unsigned first, int column)
{
    for (unsigned i = 0; i < other->lines->len; i++) {
        while (first + i >= page->lines->len)
            g_ptr_array_add(page->lines, g_array_new(FALSE, FALSE, sizeof(Cell)));
        GArray *line = page->lines->pdata[first + i];
        const GArray *added = other->lines->pdata[i];
        int used = 0;
        for (unsigned j = 0; j < line->len; j++)
            used += letter_width(g_array_index(line, Cell, j).letter);
        for (; used < column; used++)
            g_array_append_vals(line, &(Cell){' ', ROLE_PLAIN}, 1);
        g_array_append_vals(line, added->data, added->len);
    }
    for (unsigned i = 0; i < other->citations->len; i++) {
        Citation citation = g_array_index(other->citations, Citation, i);
        citation.row += (int)first;
        g_array_append_val(page->citations, citation);
    }
    page->focus = other->focus >= 0 ? (int)first + other->focus : page->focus;
    page->is_open = false;
}

void page_cite(Page *page, Role role, const char *file, int line)
{
    Citation citation = {g_intern_string(file), line, role, (int)page->lines->len - page->is_open};
    if (line > 0)
        g_array_append_val(page->citations, citation);
}

static void switch_role(GString *text, Role role)
{
    Look look = theme_look(role);
    g_string_append_printf(text, "\033[0%s%s%s%s", look.style & STYLE_BOLD ? ";1" : "",
                           role == ROLE_FAINT ? ";2" : "", look.style & STYLE_UNDERLINE ? ";4" : "",
                           look.style & STYLE_REVERSE ? ";7" : "");
    if (look.basic != NO_COLOUR)
        g_string_append_printf(text, ";3%d", look.basic);
    g_string_append_c(text, 'm');
}

void page_print(const Page *page, FILE *stream)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < page->lines->len; i++) {
        const GArray *line = page->lines->pdata[i];
        unsigned length = line->len;
        while (length > 0 && g_array_index(line, Cell, length - 1).letter == ' ')
            length--;
        Role role = ROLE_PLAIN;
        for (unsigned j = 0; j <= length; j++) {
            Cell cell = j < length ? g_array_index(line, Cell, j) : (Cell){'\n', ROLE_PLAIN};
            if (cell.role != role && theme_is_coloured())
                switch_role(text, role = cell.role);
            g_string_append_unichar(text, cell.letter);
        }
    }
    fwrite(text->str, 1, text->len, stream);
    fflush(stream);
}
