#include "runner/text/map.h"

#include "checker/report/marks.h"

enum { GAP = 4, GROUP = 8, MARKS_IN_LINE = 64, MAX_DRAWN_WIDTH = 110 };

static const struct {
    char mark;
    Role role;
    const char *meaning;
} marks[] = {{MARK_RIGHT, ROLE_FAINT, "right"},
             {MARK_WRONG, ROLE_BAD, "wrong"},
             {MARK_MIXED, ROLE_WARNING, "partly wrong"},
             {MARK_UNWRITTEN, ROLE_KEYWORD, "never written"}};

typedef struct {
    const json_t *evidence;
    const json_t *map;
    const json_t *planes;
    size_t rank;
} Map;

static Role role_of(char mark)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (marks[i].mark == mark)
            return marks[i].role;
    return ROLE_PLAIN;
}

// Axes count from the innermost.
static size_t along(const Map *map, const json_t *object, const char *key, size_t axis)
{
    const json_t *list = json_object_get(object, key);
    return (size_t)MAX(json_integer_value(json_array_get(list, map->rank - 1 - axis)), 1);
}

static size_t length_of(const Map *map, size_t axis)
{
    return along(map, map->evidence, "shape", axis);
}

static size_t scale_of(const Map *map, size_t axis)
{
    return along(map, map->map, "scale", axis);
}

static const char *text_at(const json_t *list, size_t index, const char *otherwise)
{
    const char *text = json_string_value(json_array_get(list, index));
    return text ? text : otherwise;
}

static int count_digits(size_t number)
{
    return snprintf(NULL, 0, "%zu", number);
}

static void write_marks(Page *page, const char *row, size_t count)
{
    for (size_t i = 0; i < count && row[i]; i++)
        page_format(page, role_of(row[i]), "%s%c", i % GROUP ? "" : " ", row[i]);
    page_start(page, 0);
}

// A line has each group's first index above it, if there is room.
static void write_ruler(Page *page, size_t count, size_t scale)
{
    for (size_t i = 0, start = (size_t)page->column + 1; i < count; i += GROUP) {
        int column = (int)(start + i + i / GROUP);
        if (column <= page->column)
            continue;
        page_fill(page, ROLE_PLAIN, " ", column);
        page_format(page, ROLE_FAINT, "%zu", i * scale);
    }
    page_start(page, 0);
}

static Page *draw_line(const Map *map, int room)
{
    Page *panel = page_new(G_MAXINT);
    const char *row = text_at(json_array_get(map->planes, 0), 0, "");
    int digits = count_digits(length_of(map, 0) - 1);
    size_t count = MARKS_IN_LINE;
    while (count > GROUP && digits + (int)(count + count / GROUP) > room)
        count /= 2;
    for (size_t first = 0; first < strlen(row); first += count) {
        page_format(panel, ROLE_FAINT, "%*zu", digits, first * scale_of(map, 0));
        write_marks(panel, row + first, count);
    }
    return panel;
}

static Page *draw_plane(const Map *map, size_t index)
{
    Page *panel = page_new(G_MAXINT);
    const json_t *rows = json_array_get(map->planes, index);
    int digits = count_digits(length_of(map, 1) - 1);
    size_t first = index * scale_of(map, 2);
    size_t last = MIN(first + scale_of(map, 2), length_of(map, 2)) - 1;
    if (map->rank > 2)
        page_format(panel, ROLE_FAINT, first == last ? "plane %zu\n" : "planes %zu to %zu\n", first,
                    last);
    page_fill(panel, ROLE_PLAIN, " ", digits);
    write_ruler(panel, strlen(text_at(rows, 0, "")), scale_of(map, 0));
    for (size_t row = 0; row < json_array_size(rows); row++) {
        page_format(panel, ROLE_FAINT, "%*zu", digits, row * scale_of(map, 1));
        write_marks(panel, text_at(rows, row, ""), SIZE_MAX);
    }
    return panel;
}

static int measure_values(const Map *map)
{
    int width = map->rank == 1 ? count_digits(length_of(map, 0) - 1) : 1;
    for (size_t i = 0; i < json_array_size(json_object_get(map->map, "values")); i++)
        width = MAX(width, MAX(text_width(text_at(json_object_get(map->map, "values"), i, "")),
                               text_width(text_at(json_object_get(map->map, "expected"), i, ""))));
    return width;
}

// Those of one row: the program's, or else the right ones.
static void write_values(Page *panel, const Map *map, size_t row, bool is_right)
{
    const json_t *values = json_object_get(map->map, is_right ? "expected" : "values");
    const char *row_marks = text_at(json_array_get(map->planes, 0), row, "");
    size_t count = strlen(row_marks);
    for (size_t i = 0; i < count; i++)
        page_format(panel,
                    row_marks[i] == MARK_RIGHT ? ROLE_PLAIN
                    : is_right                 ? ROLE_GOOD
                                               : role_of(row_marks[i]),
                    " %*s", measure_values(map), text_at(values, row * count + i, "?"));
    page_start(panel, 0);
}

static Page *draw_grid(const Map *map, bool is_right)
{
    Page *panel = page_new(G_MAXINT);
    page_put(panel, ROLE_FAINT, is_right ? " should be\n" : " is\n");
    for (size_t row = 0; row < json_array_size(json_array_get(map->planes, 0)); row++)
        write_values(panel, map, row, is_right);
    return panel;
}

static Page *draw_list(const Map *map)
{
    Page *panel = page_new(G_MAXINT);
    const char *row = text_at(json_array_get(map->planes, 0), 0, "");
    page_put(panel, ROLE_FAINT, "element  ");
    for (size_t i = 0; row[i]; i++)
        page_format(panel, ROLE_FAINT, " %*zu", measure_values(map), i);
    page_put(panel, ROLE_FAINT, "\n         ");
    for (size_t i = 0; row[i]; i++)
        page_format(panel, role_of(row[i]), " %*c", measure_values(map), row[i]);
    page_put(panel, ROLE_FAINT, "\nis       ");
    write_values(panel, map, 0, false);
    page_put(panel, ROLE_FAINT, "should be");
    write_values(panel, map, 0, true);
    return panel;
}

static int measure(const Page *panel)
{
    unsigned width = 0;
    for (unsigned i = 0; i < panel->lines->len; i++)
        width = MAX(width, ((const GArray *)panel->lines->pdata[i])->len);
    return (int)width;
}

// Values are drawn only where they fit beside each other.
static GPtrArray *draw_panels(const Map *map, int room)
{
    GPtrArray *panels = g_ptr_array_new_with_free_func((GDestroyNotify)page_free);
    bool has_values = json_object_get(map->map, "values") != NULL;
    if (map->rank == 1) {
        g_autoptr(Page) list = has_values ? draw_list(map) : NULL;
        g_ptr_array_add(panels, list && measure(list) <= room ? g_steal_pointer(&list)
                                                              : draw_line(map, room));
        return panels;
    }
    for (size_t i = 0; i < json_array_size(map->planes); i++)
        g_ptr_array_add(panels, draw_plane(map, i));
    g_autoptr(Page) actual = has_values ? draw_grid(map, false) : NULL;
    g_autoptr(Page) expected = has_values ? draw_grid(map, true) : NULL;
    if (has_values && measure(actual) + GAP + measure(expected) <= room) {
        g_ptr_array_add(panels, g_steal_pointer(&actual));
        g_ptr_array_add(panels, g_steal_pointer(&expected));
    }
    return panels;
}

static void write_panels(Page *page, const Map *map)
{
    int width = MIN(page->width, MAX_DRAWN_WIDTH);
    g_autoptr(GPtrArray) panels = draw_panels(map, width - page->margin);
    unsigned top = page->lines->len;
    int column = page->margin;
    for (unsigned i = 0; i < panels->len; i++) {
        int needed = measure(panels->pdata[i]);
        if (map->rank == 2 && i == 1) // The two grids of values stay together.
            needed += GAP + measure(panels->pdata[2]);
        if (i > 0 && column + needed > width) {
            top = page->lines->len;
            column = page->margin;
        }
        page_paste(page, panels->pdata[i], top, column);
        column += measure(panels->pdata[i]) + GAP;
    }
}

static bool has_mark(const Map *map, char mark)
{
    for (size_t i = 0; i < json_array_size(map->planes); i++)
        for (size_t j = 0; j < json_array_size(json_array_get(map->planes, i)); j++)
            if (strchr(text_at(json_array_get(map->planes, i), j, ""), mark))
                return true;
    return false;
}

static char *join_axes(const Map *map, size_t (*size)(const Map *, size_t), const char *between)
{
    GString *text = g_string_new(NULL);
    for (size_t axis = map->rank; axis-- > 0;)
        g_string_append_printf(text, "%zu%s", size(map, axis), axis > 0 ? between : "");
    return g_string_free(text, FALSE);
}

static void write_heading(Page *page, const Map *map)
{
    const json_t *copy = json_object_get(map->evidence, "copy");
    g_autofree char *shape = join_axes(map, length_of, page->is_spoken ? " by " : " x ");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "`%s`, %s%s%s", json_text_member(map->evidence, "array"), shape,
                    *shape ? " of " : "", json_text_member(map->evidence, "type"));
    if (json_int_member(map->evidence, "copied_at"))
        g_string_append_printf(text, ", as line %d copies it back",
                               json_int_member(map->evidence, "copied_at"));
    if (copy)
        g_string_append_printf(text, " (copy %d of %d)",
                               (int)json_integer_value(json_array_get(copy, 0)),
                               (int)json_integer_value(json_array_get(copy, 1)));
    page_prose(page, ROLE_FAINT, text->str);
}

// The parts of a key do not break.
static void write_key_part(Page *page, Role role, const char *mark, const char *meaning)
{
    if (page->is_open && page->column + GAP + text_width(mark) + text_width(meaning) > page->width)
        page_start(page, page->margin);
    page_format(page, role, "%s%s", page->is_open ? "   " : "", mark);
    page_put(page, ROLE_FAINT, meaning);
}

static void write_key(Page *page, const Map *map)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++)
        if (has_mark(map, marks[i].mark))
            write_key_part(page, marks[i].role, (char[]){marks[i].mark, ' ', '\0'},
                           marks[i].meaning);
    g_autofree char *scale = join_axes(map, scale_of, " x ");
    g_autofree char *text = g_strdup_printf("each mark is %s elements", scale);
    if (scale_of(map, 0) * scale_of(map, 1) * scale_of(map, 2) > 1)
        write_key_part(page, ROLE_FAINT, "", text);
}

static void tell(Page *page, const Map *map)
{
    const json_t *names = json_object_get(map->evidence, "first_wrong");
    size_t count = json_array_size(names);
    uint64_t wrong = json_word_member(map->evidence, "wrong");
    uint64_t unwritten = json_word_member(map->evidence, "unwritten");
    g_autoptr(GString) text =
        g_string_new(wrong > count ? ", is first wrong at " : ", is wrong at ");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "`%s`%s", text_at(names, i, ""),
                               i + 1 == count   ? "."
                               : i + 2 == count ? " and "
                                                : ", ");
    if (unwritten > 0 && unwritten < wrong)
        g_string_append_printf(
            text, " No thread wrote %" G_GUINT64_FORMAT " of the wrong elements.", unwritten);
    page_prose(page, ROLE_PLAIN, text->str);
}

void map_write(Page *page, const json_t *evidence)
{
    const json_t *drawing = json_object_get(evidence, "map");
    Map map = {evidence, drawing, json_object_get(drawing, "planes"),
               json_array_size(json_object_get(evidence, "shape"))};
    bool is_single = json_word_member(evidence, "elements") < 2;
    if (!map.planes || (is_single && !json_object_get(evidence, "copy")))
        return;
    int margin = page->margin;
    page_paragraph(page, margin);
    write_heading(page, &map);
    if (!is_single && page->is_spoken) {
        tell(page, &map);
    } else if (!is_single) {
        page_start(page, margin);
        write_panels(page, &map);
        write_key(page, &map);
    }
    page_start(page, margin);
}
