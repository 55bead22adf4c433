// Variables as a table across a warp's lanes. An inactive lane's heading is in parentheses.
#include "checker/tape/expression.h"
#include "runner/debug/constants.h"
#include "runner/debug/panes.h"

enum { MAX_LEAVES = 8, MAX_NAME_COLUMNS = 14, MAX_CELL_COLUMNS = 14, MAX_NESTING = 4 };

typedef struct {
    char *name;
    char *cells[TAPE_LANES]; // NULL for a lane that has no thread, or whose thread has ended.
    bool is_urgent;
} Row;

static void row_clear(void *data)
{
    Row *row = data;
    g_free(row->name);
    for (unsigned lane = 0; lane < TAPE_LANES; lane++)
        g_free(row->cells[lane]);
}

static GArray *rows_new(void)
{
    GArray *rows = g_array_new(FALSE, FALSE, sizeof(Row));
    g_array_set_clear_func(rows, row_clear);
    return rows;
}

static Row evaluate_row(const Session *session, const char *name, const char *expression)
{
    Row row = {.name = g_strdup(name)};
    Viewpoint view = session_view(session);
    for (view.lane = 0; view.lane < TAPE_LANES; view.lane++) {
        TapeValue value;
        if (session_step(session)->alive >> view.lane & 1)
            row.cells[view.lane] = expression_evaluate(&view, expression, &value, NULL)
                                       ? words_value(&view, value, DIGITS_FEW)
                                       : g_strdup("?");
    }
    return row;
}

static Row evaluate_typed(Session *session, const char *expression)
{
    g_autofree char *expanded = constants_expand(session, expression);
    return evaluate_row(session, expression, expanded);
}

// A library's private members are left out.
static void list_leaves(const Tape *tape, const char *path, uint32_t type, GPtrArray *leaves,
                        int depth)
{
    const TapeType *row = tape_types(tape, type);
    if (type_is_scalar(row))
        g_ptr_array_add(leaves, g_strdup(path));
    uint64_t count = row->sort == SORT_ARRAY
                         ? row->size / MAX(tape_types(tape, row->target)->size, 1)
                     : row->sort == SORT_STRUCT ? row->member_count
                                                : 0;
    for (uint32_t i = 0;
         i < MIN(count, MAX_LEAVES) && leaves->len < MAX_LEAVES && depth < MAX_NESTING; i++) {
        const TapeMember *member = tape_members(tape, row->first_member + i);
        const char *name = row->sort == SORT_ARRAY ? NULL : tape_texts(tape, member->name);
        g_autofree char *longer = name ? g_strconcat(path, *name ? "." : "", name, NULL)
                                       : g_strdup_printf("%s[%u]", path, i);
        if (!name || *name != '_')
            list_leaves(tape, longer, name ? member->type : row->target, leaves, depth + 1);
    }
}

static bool mentions(const char *line, const char *name)
{
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autofree char *pattern = g_strdup_printf("(?<![.\\w])%s\\b", escaped);
    return line && g_regex_match_simple(pattern, line, G_REGEX_RAW, 0);
}

static bool is_hidden(const Tape *tape, const GArray *variables, unsigned position)
{
    TapeText name = tape_variables(tape, g_array_index(variables, uint32_t, position))->name;
    for (unsigned i = position + 1; i < variables->len; i++)
        if (tape_variables(tape, g_array_index(variables, uint32_t, i))->name == name)
            return true;
    return false;
}

// Arrays that the block shares are left to the grids.
static GArray *list_rows(Session *session)
{
    Viewpoint view = session_view(session);
    const Tape *tape = view.tape;
    const char *line =
        session_source(session, tape_texts(tape, view.frame.at.file), view.frame.at.line);
    g_autoptr(GArray) variables = frame_list_variables(tape, view.frame);
    GArray *rows = rows_new();
    for (unsigned i = 0; i < variables->len; i++) {
        uint32_t index = g_array_index(variables, uint32_t, i);
        const char *name = tape_texts(tape, tape_variables(tape, index)->name);
        TapeValue value = value_of_variable(&view, view.frame.call, index);
        g_autoptr(GPtrArray) leaves = g_ptr_array_new_with_free_func(g_free);
        bool is_grid = tape_types(tape, value.type)->sort == SORT_ARRAY &&
                       tape_buffers(tape, value.span.buffer)->kind != BUFFER_LANES;
        if (!is_grid && !is_hidden(tape, variables, i))
            list_leaves(tape, name, value.type, leaves, 0);
        for (unsigned j = 0; j < leaves->len; j++) {
            Row row = evaluate_row(session, leaves->pdata[j], leaves->pdata[j]);
            row.is_urgent = mentions(line, name);
            g_array_append_val(rows, row);
        }
    }
    return rows;
}

// What every living lane has, or NULL if they differ.
static const char *common_cell(const Row *row)
{
    const char *common = NULL;
    for (unsigned lane = 0; lane < TAPE_LANES; lane++) {
        if (common && row->cells[lane] && !g_str_equal(common, row->cells[lane]))
            return NULL;
        common = row->cells[lane] ? row->cells[lane] : common;
    }
    return common;
}

static Row make_heading(const Session *session)
{
    const TapeStep *step = session_step(session);
    Row row = {.name = g_strdup("thread")};
    for (unsigned lane = 0; lane < TAPE_LANES && place_existing_lanes(session) >> lane & 1;
         lane++) {
        g_autofree char *position =
            words_position(session_launch(session)->block, step->warp * TAPE_LANES + lane);
        g_strstrip(g_strdelimit(position, "()", ' '));
        row.cells[lane] = g_strdup_printf(step->lanes >> lane & 1 ? "%s" : "(%s)", position);
    }
    return row;
}

static void put_right(Page *page, Role role, const char *text, int columns)
{
    page_fill(page, ROLE_PLAIN, " ", page->column + 1 + MAX(columns - text_width(text), 0));
    page_clip(page, role, text, columns);
}

typedef struct {
    int name_columns;
    int cell_columns;
    unsigned first; // Lanes.
    unsigned after;
} Layout;

static void write_lanes(const Session *session, Page *page, const GArray *rows, Layout layout)
{
    for (unsigned i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        page_start(page, 0);
        page_clip(page,
                  i == 0           ? ROLE_FAINT
                  : row->is_urgent ? ROLE_TITLE
                                   : ROLE_CODE,
                  row->name, layout.name_columns);
        page_fill(page, ROLE_PLAIN, " ", layout.name_columns);
        for (unsigned lane = layout.first; lane < layout.after; lane++) {
            bool is_active = session_step(session)->lanes >> lane & 1;
            Role role = lane == session->lane ? (i == 0 ? ROLE_SELECTED : ROLE_STRONG)
                        : is_active           ? ROLE_PLAIN
                                              : ROLE_FAINT;
            put_right(page, role, row->cells[lane] ? row->cells[lane] : "-", layout.cell_columns);
        }
    }
    page_start(page, 0);
}

static void write_rows(const Session *session, Page *page, GArray *rows, bool has_all_lanes)
{
    Row heading = make_heading(session);
    g_array_prepend_val(rows, heading);
    Layout layout = {0};
    for (const Row *row = (Row *)rows->data; row < (Row *)rows->data + rows->len; row++) {
        layout.name_columns = CLAMP(text_width(row->name), layout.name_columns,
                                    has_all_lanes ? 2 * MAX_NAME_COLUMNS : MAX_NAME_COLUMNS);
        for (unsigned lane = 0; lane < TAPE_LANES; lane++)
            layout.cell_columns = CLAMP(row->cells[lane] ? text_width(row->cells[lane]) : 0,
                                        layout.cell_columns, MAX_CELL_COLUMNS);
    }
    unsigned count = (unsigned)__builtin_popcount(place_existing_lanes(session));
    unsigned fitting =
        (unsigned)MAX((page->width - layout.name_columns) / (layout.cell_columns + 1), 1);
    // Whole tables are cut into equal parts of a warp.
    while (has_all_lanes && fitting < count && fitting & (fitting - 1))
        fitting--;
    for (unsigned first = 0; has_all_lanes && first < count; first += fitting) {
        layout.first = first;
        layout.after = MIN(first + fitting, count);
        write_lanes(session, page, rows, layout);
    }
    layout.after = MIN(MAX(session->lane + (fitting + 1) / 2, fitting), count);
    layout.first = layout.after - MIN(fitting, layout.after);
    if (!has_all_lanes)
        write_lanes(session, page, rows, layout);
}

void table_write_expression(Session *session, Page *page, const char *expression)
{
    g_autoptr(GArray) rows = rows_new();
    Row row = evaluate_typed(session, expression);
    write_rows(session, page, g_array_append_val(rows, row), true);
}

// Takes out the rows that are the same in every lane. A pointer that only names itself, and a
// variable that is not yet set, say nothing.
static void move_uniform(GArray *rows, Page *line)
{
    for (unsigned i = 0; i < rows->len;) {
        const Row *row = &g_array_index(rows, Row, i);
        const char *common = common_cell(row);
        g_autofree char *itself = g_strdup_printf("&%s[0]", row->name);
        if (common && !g_str_equal(common, "?") && !g_str_equal(common, itself)) {
            page_words(line, ROLE_FAINT, line->lines->len ? ", " : "In all lanes ");
            line->margin = 2;
            page_words(line, row->is_urgent ? ROLE_TITLE : ROLE_CODE, row->name);
            page_format(line, ROLE_PLAIN, "=%s", common);
        }
        if (common)
            g_array_remove_index(rows, i);
        else
            i++;
    }
}

void table_write_variables(Session *session, Page *page, int rows_allowed, bool has_uniform)
{
    g_autoptr(GArray) rows = list_rows(session);
    g_autoptr(Page) uniform = page_new(page->width);
    move_uniform(rows, uniform);
    for (unsigned i = 0; session->has_screen && i < session->displays->len; i++) {
        Row row = evaluate_typed(session, session->displays->pdata[i]);
        row.is_urgent = true;
        g_array_append_val(rows, row);
    }
    // Those that the line does not name go first, and of those the oldest.
    unsigned room = (unsigned)MAX(rows_allowed - 1 - (int)uniform->lines->len, 2);
    unsigned left_out = rows->len - MIN(rows->len, room);
    for (int pass = 0; pass < 2; pass++)
        for (unsigned i = 0; i < rows->len && rows->len > room;)
            if (pass || !g_array_index(rows, Row, i).is_urgent)
                g_array_remove_index(rows, i);
            else
                i++;
    if (rows->len > 0 || has_uniform)
        write_rows(session, page, rows, rows_allowed == ALL_ROWS);
    if (left_out) {
        g_autofree char *note =
            g_strdup_printf("%s`lanes` shows %u more", uniform->lines->len ? "; " : "", left_out);
        page_prose(uniform, ROLE_FAINT, note);
    }
    if (has_uniform)
        page_paste(page, uniform, page->lines->len, 0);
    page_start(page, 0);
}
