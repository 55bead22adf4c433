#include "runner/text/writers.h"

#include "runner/text/elements.h"

enum { INDEX_COLUMNS = 9, PRINTED_WIDTH = 100, GROUP_CELLS = 16, RULER_CELLS = 8 };

static const struct {
    const char *cover;
    const char *mark; // NULL for the last digit of the block.
    const char *meaning;
    Role role;
    bool is_odd;
} covers[] = {{"once", NULL, "written", ROLE_CODE, false},
              {"atomic", "+", "changed atomically", ROLE_KEYWORD, false},
              {"missed", ".", "missed", ROLE_FAINT, true},
              {"twice", "!", "written twice", ROLE_BAD, true},
              {"padding", "P", "written in the padding", ROLE_WARNING, true},
              {"outside", "X", "outside", ROLE_BAD, true},
              {"none", " ", NULL, ROLE_FAINT, false}};

static size_t cover_of(const json_t *cell)
{
    size_t index = G_N_ELEMENTS(covers) - 1;
    while (index > 0 && !g_str_equal(covers[index].cover, json_text_member(cell, "cover")))
        index--;
    return index;
}

static const json_t *buffer_at(const json_t *launch, size_t index)
{
    return json_array_get(json_object_get(launch, "buffers"), index);
}

static int count_cells(const json_t *buffer)
{
    return (int)json_array_size(json_object_get(buffer, "cells"));
}

static const json_t *cell_at(const json_t *buffer, int index)
{
    return json_array_get(json_object_get(buffer, "cells"), (size_t)index);
}

static bool has_rows(const json_t *buffer)
{
    return json_int_member(buffer, "row_cells") > 0;
}

static int cells_in_row(const json_t *buffer, int width)
{
    int count = GROUP_CELLS;
    while (INDEX_COLUMNS + 2 * count + count / 8 <= MIN(width, PRINTED_WIDTH))
        count *= 2;
    return has_rows(buffer) ? json_int_member(buffer, "row_cells") : count;
}

// Turns a cursor into a cell of the buffer that it returns.
static const json_t *locate(const json_t *launch, int *cursor)
{
    size_t index = 0;
    for (; buffer_at(launch, index) && *cursor >= count_cells(buffer_at(launch, index)); index++)
        *cursor -= count_cells(buffer_at(launch, index));
    return buffer_at(launch, index);
}

const json_t *writers_cell(const json_t *launch, int cursor, const json_t **buffer)
{
    *buffer = locate(launch, &cursor);
    return cell_at(*buffer, cursor);
}

int writers_count_cells(const json_t *launch)
{
    int count = 0;
    for (size_t i = 0; buffer_at(launch, i); i++)
        count += count_cells(buffer_at(launch, i));
    return count;
}

// Of neighbours that are amiss in the same way, only the first counts.
static bool starts_oddity(const json_t *launch, int at)
{
    const json_t *buffer = locate(launch, &at);
    size_t cover = cover_of(cell_at(buffer, at));
    int row = json_int_member(buffer, "row_cells");
    bool is_at_edge = row > 0 ? at % row == 0 : at == 0;
    return covers[cover].is_odd && (is_at_edge || cover_of(cell_at(buffer, at - 1)) != cover) &&
           (row <= 0 || at < row || cover_of(cell_at(buffer, at - row)) != cover);
}

int writers_find_odd_cell(const json_t *launch, int from)
{
    int count = writers_count_cells(launch);
    for (int i = 1; i <= count; i++)
        if (starts_oddity(launch, (from + i) % count))
            return (from + i) % count;
    return MAX(from, 0);
}

int writers_find_wrong_cell(const json_t *launch, const json_t *evidence)
{
    const char *name = json_string_value(json_object_get(evidence, "array"));
    json_int_t number = json_long_member(json_object_get(evidence, "element"), "index");
    int found = NO_CURSOR;
    for (int at = 0; name && at < writers_count_cells(launch); at++) {
        const json_t *buffer = NULL;
        json_int_t first = json_long_member(writers_cell(launch, at, &buffer), "first");
        json_int_t wrong = element_from_dense(buffer, number);
        if (g_str_equal(json_text_member(buffer, "array"), name) && first <= wrong &&
            element_column(buffer, first) <= element_column(buffer, wrong))
            found = at;
    }
    return found;
}

bool writers_has_written(const json_t *launch, const char *array)
{
    for (int at = 0; at < writers_count_cells(launch); at++) {
        const json_t *buffer = NULL;
        const char *cover = json_text_member(writers_cell(launch, at, &buffer), "cover");
        if (g_strcmp0(json_text_member(buffer, "array"), array) == 0 &&
            !g_str_equal(cover, "missed") && !g_str_equal(cover, "none"))
            return true;
    }
    return false;
}

int writers_move(const json_t *launch, int cursor, int direction, int width)
{
    int at = cursor;
    const json_t *buffer = locate(launch, &at);
    int start = cursor - at;
    int count = count_cells(buffer);
    int length = cells_in_row(buffer, width);
    int row = at / length + direction;
    if (row >= 0 && row * length < count)
        return start + MIN(at + direction * length, count - 1);
    int beyond = row < 0 ? start - 1 : start + count;
    return beyond >= 0 && beyond < writers_count_cells(launch) ? beyond : cursor;
}

static void write_writer(Page *page, const char *opening, const json_t *writer, Role role,
                         CheckedFile file)
{
    const char *path = json_string_value(json_object_get(writer, "file"));
    g_autofree char *text =
        g_strdup_printf("%s by %s at line %d%s%s", opening, json_text_member(writer, "who"),
                        json_int_member(writer, "line"), path ? " of " : "", path ? path : "");
    page_cite(page, role, path ? path : file.name, json_int_member(writer, "line"));
    page_words(page, ROLE_PLAIN, text);
}

static void write_story(Page *page, const json_t *buffer, const json_t *cell, Role role,
                        CheckedFile file)
{
    const json_t *by = json_object_get(cell, "by");
    const char *cover = json_text_member(cell, "cover");
    json_int_t index = json_long_member(cell, "element");
    g_autofree char *name = element_name(buffer, index);
    page_start(page, 2);
    page_format(page, covers[cover_of(cell)].role, "%s ", glyph(GLYPH_POINT));
    page_hang(page);
    if (has_rows(buffer))
        page_format(page, ROLE_PLAIN, "%s, ", name);
    page_format(page, ROLE_PLAIN, "%s %lld%s: ", has_rows(buffer) ? "at index" : "element", index,
                g_str_equal(cover, "outside")   ? ", outside the buffer"
                : g_str_equal(cover, "padding") ? ", in the padding"
                                                : "");
    if (by)
        write_writer(page, json_is_true(json_object_get(cell, "read")) ? "read" : "written", by,
                     role, file);
    else
        page_words(page, ROLE_PLAIN,
                   g_str_equal(cover, "none") ? "it holds no data" : "no thread writes it");
    if (json_object_get(cell, "also"))
        write_writer(page, ", and", json_object_get(cell, "also"), ROLE_FAINT, file);
}

static void write_totals(Page *page, const json_t *buffer)
{
    const json_t *shape = json_object_get(buffer, "shape");
    json_int_t size = json_long_member(buffer, "element_bytes");
    json_int_t stride = json_long_member(buffer, "stride");
    page_prose(page, ROLE_STRONG, json_text_member(buffer, "name"));
    page_put(page, ROLE_FAINT, "  ");
    for (size_t i = 0; i < json_array_size(shape); i++)
        page_format(page, ROLE_FAINT, "[%lld]", json_integer_value(json_array_get(shape, i)));
    if (!shape)
        page_format(page, ROLE_FAINT, "%lld", json_long_member(buffer, "elements"));
    page_format(page, ROLE_FAINT, " x %lld bytes", size);
    if (stride > json_integer_value(json_array_get(shape, json_array_size(shape) - 1)))
        page_format(page, ROLE_FAINT, ", pitch %lld", stride * size);
    page_put(page, ROLE_FAINT, ":");
    page->margin = 2;
    for (size_t i = 0; covers[i].meaning; i++) {
        json_int_t total = json_long_member(json_object_get(buffer, "totals"), covers[i].cover);
        g_autofree char *text =
            g_strdup_printf("  %lld %s (%s)", total, covers[i].meaning,
                            covers[i].mark ? covers[i].mark : "digit: its block");
        if (total > 0 && page->column + text_width(text) > page->width)
            page_start(page, 0);
        page_put(page, covers[i].role == ROLE_FAINT ? ROLE_WARNING : covers[i].role,
                 total > 0 ? text : "");
    }
}

static void write_ruler(Page *page, const json_t *buffer, int length)
{
    page_start(page, 0);
    for (int i = 0; i < length; i += RULER_CELLS) {
        page_fill(page, ROLE_PLAIN, " ", INDEX_COLUMNS + i);
        g_autofree char *label = g_strdup_printf(
            "%lld", element_column(buffer, json_long_member(cell_at(buffer, i), "first")));
        page_put(page, ROLE_FAINT, page->column + text_width(label) <= page->width ? label : "");
    }
}

static void write_row(Page *page, const json_t *buffer, int start, int length, int cursor)
{
    json_int_t first = json_long_member(cell_at(buffer, start), "first");
    g_autofree char *label =
        has_rows(buffer) ? element_row_subscripts(buffer, first) : g_strdup_printf("%lld", first);
    page_start(page, 0);
    page_format(page, ROLE_FAINT, has_rows(buffer) ? " %*s " : "%*s  ", INDEX_COLUMNS - 2, label);
    page_hang(page);
    for (int i = start; i < MIN(start + length, count_cells(buffer)); i++) {
        const json_t *cell = cell_at(buffer, i);
        int block = json_int_member(json_object_get(cell, "by"), "block");
        size_t cover = cover_of(cell);
        page_put(page, ROLE_PLAIN,
                 i > start && i % GROUP_CELLS == 0 && !has_rows(buffer) ? " " : "");
        page_put(page,
                 i == cursor               ? ROLE_SELECTED
                 : cover == 0 && block % 2 ? ROLE_LITERAL
                                           : covers[cover].role,
                 covers[cover].mark ? covers[cover].mark
                                    : (char[]){(char)('0' + block % 10), '\0'});
    }
}

static void write_scale(Page *page, const json_t *buffer, int above, int below)
{
    json_int_t across = json_long_member(buffer, "cell_elements");
    json_int_t down = json_long_member(buffer, "cell_rows");
    page_start(page, INDEX_COLUMNS);
    if (above > 0)
        page_format(page, ROLE_FAINT, "%s %d more  ", glyph(GLYPH_UP), above);
    if (below > 0)
        page_format(page, ROLE_FAINT, "%s %d more  ", glyph(GLYPH_DOWN), below);
    if (down > 1)
        page_format(page, ROLE_FAINT, "Each mark stands for %lld rows of %lld.", down, across);
    else if (across > 1)
        page_format(page, ROLE_FAINT, "Each mark stands for %lld elements.", across);
}

static const json_t *find_odd_cell(const json_t *buffer)
{
    for (int i = 0; i < count_cells(buffer); i++)
        if (covers[cover_of(cell_at(buffer, i))].is_odd)
            return cell_at(buffer, i);
    return NULL;
}

static void write_buffer(Page *page, const json_t *buffer, int cursor, int rows, CheckedFile file)
{
    enum { OTHER_ROWS = 8, MIN_ROWS = 3 };
    int length = cells_in_row(buffer, page->width);
    int count = (count_cells(buffer) + length - 1) / length;
    const json_t *selected = cursor >= 0 ? cell_at(buffer, cursor) : NULL;
    int shown = cursor == NO_CURSOR ? count : MIN(count, MAX(rows - OTHER_ROWS, MIN_ROWS));
    int top = selected ? CLAMP(cursor / length - shown / 2, 0, count - shown) : 0;
    page_paragraph(page, 0);
    write_totals(page, buffer);
    if (has_rows(buffer))
        write_ruler(page, buffer, length);
    for (int row = top; row < top + shown; row++)
        write_row(page, buffer, row * length, length, cursor);
    write_scale(page, buffer, top, count - top - shown);
    const json_t *told = cursor == NO_CURSOR ? find_odd_cell(buffer) : selected;
    if (told)
        write_story(page, buffer, told, selected ? ROLE_SELECTED : ROLE_FAINT, file);
    page->focus = selected ? (int)page->lines->len - 1 : page->focus;
    page_start(page, 0);
}

void writers_write(Page *page, const json_t *launch, int cursor, int rows, CheckedFile file)
{
    int at = cursor;
    const json_t *chosen = cursor == NO_CURSOR ? NULL : locate(launch, &at);
    for (size_t i = 0; buffer_at(launch, i); i++)
        write_buffer(page, buffer_at(launch, i),
                     cursor == NO_CURSOR || buffer_at(launch, i) == chosen ? at : G_MAXINT, rows,
                     file);
}
