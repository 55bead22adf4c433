// Arrays as grids. What the warp's line reads is in (parentheses), what it writes in [brackets],
// and what it does both to in {braces}.
#include "runner/debug/panes.h"

#include <inttypes.h>

enum { MARK_READ = 1, MARK_WRITE = 2, MARK_OWN = 4 };
enum { MAX_CELL_COLUMNS = 22, MAX_COLUMNS = 32, MIN_GRID_COLUMNS = 36, GAP = 2, MAX_GRIDS = 6 };

typedef struct {
    Session *session;
    Viewpoint view;
    const Named *array;
    uint32_t element; // Its type.
    uint64_t size;
    uint64_t length;
    uint64_t columns;
    bool is_wrapped;   // It has no rows but those that the page's width makes.
    bool is_nested;    // The program gives it an index for each axis.
    GHashTable *marks; // By index.
    unsigned all_marks;
} Grid;

static void mark(Grid *grid, const TapeAccess *access, unsigned lane)
{
    enum { MAX_MARKED = 4096 };
    TapeSpan span = access_span(grid->view.tape, access, lane);
    uint64_t offset = span.offset - grid->array->value.span.offset;
    unsigned marks = (access->is_read ? MARK_READ : 0) | (access->is_write ? MARK_WRITE : 0) |
                     (lane == grid->session->lane ? MARK_OWN : 0);
    for (uint64_t i = offset / grid->size;
         i < grid->length && i * grid->size < offset + MIN(span.size, MAX_MARKED); i++) {
        void *key = GSIZE_TO_POINTER(i);
        g_hash_table_insert(
            grid->marks, key,
            GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(grid->marks, key)) | marks));
        grid->all_marks |= marks;
    }
}

static void mark_line(Grid *grid)
{
    g_autoptr(GArray) accesses = effects_list(grid->session);
    for (unsigned i = 0; i < accesses->len; i++) {
        const TapeAccess *access =
            tape_accesses(grid->view.tape, g_array_index(accesses, uint32_t, i));
        for (unsigned lane = 0;
             access->buffer == grid->array->value.span.buffer && lane < TAPE_LANES; lane++)
            if (access->lanes >> lane & 1)
                mark(grid, access, lane);
    }
}

static char *format_cell(const Grid *grid, uint64_t index)
{
    return words_value(
        &grid->view,
        value_part(grid->view.tape, grid->array->value, grid->element, index * grid->size),
        DIGITS_FEW);
}

static char *label_row(const Grid *grid, uint64_t row)
{
    const Tape *tape = grid->view.tape;
    GString *label = g_string_new(NULL);
    uint64_t offset = row * grid->columns * grid->size;
    if (!grid->is_nested)
        g_string_printf(label, "[%" PRIu64 "]", row * grid->columns);
    for (const TapeType *type = tape_types(tape, tape_types(tape, grid->array->value.type)->target);
         grid->is_nested && type->sort == SORT_ARRAY && type->size && label->len < MAX_CELL_COLUMNS;
         type = tape_types(tape, type->target)) {
        g_string_append_printf(label, "[%" PRIu64 "]", offset / type->size);
        offset %= type->size;
    }
    return g_string_free(label, FALSE);
}

static void write_title(const Grid *grid, Page *page)
{
    const Tape *tape = grid->view.tape;
    BufferKind kind = tape_buffers(tape, grid->array->value.span.buffer)->kind;
    g_autofree char *type = words_type(tape, grid->array->value.type);
    g_autoptr(Page) title = page_new(G_MAXINT);
    page_put(title, ROLE_TITLE, grid->array->name);
    page_format(title, ROLE_FAINT, " %s%s",
                kind == BUFFER_SHARED || kind == BUFFER_DYNAMIC_SHARED ? "shared " : "", type);
    if (!grid->is_nested && !grid->is_wrapped)
        page_format(title, ROLE_FAINT, " as %" PRIu64 "x%" PRIu64,
                    (grid->length + grid->columns - 1) / grid->columns, grid->columns);
    page_put(title, ROLE_CODE, grid->all_marks & MARK_READ ? " (read)" : "");
    page_put(title, ROLE_WARNING, grid->all_marks & MARK_WRITE ? " [written]" : "");
    page_start(page, 0);
    page_clip_line(page, title, page->width);
}

// The cells that are shown.
typedef struct {
    uint64_t top;
    uint64_t bottom;
    uint64_t left;
    uint64_t right;
    int label_columns;
    int cell_columns;
} Window;

static void centre(uint64_t middle, uint64_t count, uint64_t whole, uint64_t *first,
                   uint64_t *after)
{
    *after = MIN(MAX(middle + (count + 1) / 2, count), whole);
    *first = *after - MIN(count, *after);
}

// Widens the cells until those that are in sight fit.
static Window choose_window(Grid *grid, uint64_t focus, int width, int rows)
{
    Window window = {.label_columns = 3, .cell_columns = 1};
    for (bool has_grown = true; has_grown;) {
        Window before = window;
        uint64_t fitting = (uint64_t)CLAMP(
            (width - window.label_columns) / (window.cell_columns + 2), 1, MAX_COLUMNS);
        if (grid->is_wrapped)
            grid->columns = MIN(UINT64_C(1) << g_bit_nth_msf(fitting, -1), grid->length);
        centre(focus / grid->columns, (uint64_t)rows,
               (grid->length + grid->columns - 1) / grid->columns, &window.top, &window.bottom);
        centre(focus % grid->columns, fitting, grid->columns, &window.left, &window.right);
        g_autofree char *label = label_row(grid, window.bottom - 1);
        g_autofree char *heading = g_strdup_printf("+%" PRIu64, window.right - 1);
        window.label_columns = MAX(window.label_columns, text_width(label));
        window.cell_columns = MAX(window.cell_columns, text_width(heading) - 1);
        for (uint64_t row = window.top; row < window.bottom; row++) {
            for (uint64_t i = row * grid->columns + window.left;
                 i < MIN(row * grid->columns + window.right, grid->length); i++) {
                g_autofree char *cell = format_cell(grid, i);
                window.cell_columns =
                    CLAMP(text_width(cell), window.cell_columns, MAX_CELL_COLUMNS);
            }
        }
        has_grown = window.cell_columns > before.cell_columns ||
                    window.label_columns > before.label_columns;
    }
    return window;
}

static void write_cell(const Grid *grid, Page *page, uint64_t index, int columns)
{
    unsigned marks = GPOINTER_TO_UINT(g_hash_table_lookup(grid->marks, GSIZE_TO_POINTER(index)));
    unsigned use = marks & (MARK_READ | MARK_WRITE);
    g_autofree char *text = format_cell(grid, index);
    Role role = marks & MARK_WRITE ? ROLE_WARNING : marks ? ROLE_CODE : ROLE_FAINT;
    page_fill(page, ROLE_PLAIN, " ", page->column + MAX(columns - text_width(text), 0));
    page_format(page, role, "%c", " ([{"[use]);
    page_clip(page, marks & MARK_OWN ? ROLE_SELECTED : marks ? role : ROLE_PLAIN, text, columns);
    page_format(page, role, "%c", " )]}"[use]);
}

void grid_write(Session *session, Page *page, const Named *array, uint64_t offset, int rows)
{
    const Tape *tape = session->tape;
    g_autoptr(GHashTable) marks = g_hash_table_new(NULL, NULL);
    Grid grid = {.session = session,
                 .view = session_view(session),
                 .array = array,
                 .element = array->value.type,
                 .marks = marks};
    uint64_t row_size = 0;
    for (int rank = 0; tape_types(tape, grid.element)->sort == SORT_ARRAY && rank < MAX_COLUMNS;
         rank++) {
        grid.is_nested = rank > 0;
        row_size = tape_types(tape, grid.element)->size;
        grid.element = tape_types(tape, grid.element)->target;
    }
    grid.size = MAX(tape_types(tape, grid.element)->size, 1);
    grid.length = array->value.span.size / grid.size;
    if (grid.length == 0)
        return;
    grid.columns = grid.is_nested ? row_size / grid.size : shapes_find_columns(session, array);
    grid.columns = MIN(grid.columns, grid.length);
    grid.is_wrapped = grid.columns == 0;
    mark_line(&grid);
    uint64_t focus = MIN((offset - array->value.span.offset) / grid.size, grid.length - 1);
    Window window = choose_window(&grid, focus, page->width, MAX(rows - 2, 1));
    write_title(&grid, page);
    page_start(page, 0);
    page_fill(page, ROLE_PLAIN, " ", window.label_columns);
    for (uint64_t column = window.left; column < window.right; column++) {
        g_autofree char *heading = g_strdup_printf("%s%" PRIu64, grid.is_nested ? "" : "+", column);
        page_format(page, ROLE_FAINT, "%*s ", window.cell_columns + 1, heading);
    }
    for (uint64_t row = window.top; row < window.bottom; row++) {
        g_autofree char *label = label_row(&grid, row);
        page_start(page, 0);
        page_format(page, ROLE_FAINT, "%*s", window.label_columns, label);
        for (uint64_t i = row * grid.columns + window.left;
             i < MIN(row * grid.columns + window.right, grid.length); i++)
            write_cell(&grid, page, i, window.cell_columns);
    }
    page_start(page, 0);
}

typedef struct {
    Named array;
    uint64_t offset;
} Choice;

static void choice_clear(void *choice)
{
    named_clear(&((Choice *)choice)->array);
}

static void choose(GArray *choices, const Viewpoint *view, TapeSpan span, const char *code)
{
    Choice choice = {naming_root(view, span, code), span.offset};
    bool is_new =
        choice.array.name && tape_types(view->tape, choice.array.value.type)->sort == SORT_ARRAY;
    for (unsigned i = 0; i < choices->len && is_new; i++)
        is_new = !g_str_equal(g_array_index(choices, Choice, i).array.name, choice.array.name);
    if (is_new)
        g_array_append_val(choices, choice);
    else
        choice_clear(&choice);
}

static void choose_accessed(GArray *choices, const Viewpoint *view, uint32_t index,
                            const char *code)
{
    const TapeAccess *access = tape_accesses(view->tape, index);
    unsigned lane =
        access->lanes >> view->lane & 1 ? view->lane : (unsigned)g_bit_nth_lsf(access->lanes, -1);
    if (access->lanes && tape_buffers(view->tape, access->buffer)->kind != BUFFER_LANES)
        choose(choices, view, access_span(view->tape, access, lane), code);
}

// The line's arrays come first. Those of the warp's nearest steps make up a `usual` number.
static GArray *choose_arrays(Session *session, unsigned most, unsigned usual)
{
    enum { NEAR_STEPS = 24 };
    Viewpoint view = session_view(session);
    const Tape *tape = view.tape;
    const char *code = session_code(session);
    GArray *choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    g_array_set_clear_func(choices, choice_clear);
    g_autoptr(GArray) accesses = effects_list(session);
    for (unsigned i = 0; i < MIN(accesses->len, NEAR_STEPS * MAX_GRIDS) && choices->len < most; i++)
        choose_accessed(choices, &view, g_array_index(accesses, uint32_t, i), code);
    unsigned seen = 0;
    for (uint32_t distance = 1;
         distance < 2 * tape->steps->len && seen < NEAR_STEPS && choices->len < usual; distance++) {
        uint32_t step =
            distance % 2 ? session->step - (distance + 1) / 2 : session->step + distance / 2;
        if (step >= tape->steps->len || !step ||
            tape_steps(tape, step)->warp != session_step(session)->warp)
            continue;
        seen++;
        uint32_t first = tape_steps(tape, step)->first_access;
        for (uint32_t i = first;
             i < MIN(tape_accesses_end(tape, step), first + NEAR_STEPS) && choices->len < usual;
             i++)
            choose_accessed(choices, &view, i, code);
    }
    return choices;
}

// They keep their places from step to step.
static int compare_choices(const void *left, const void *right)
{
    return strcmp(((const Choice *)left)->array.name, ((const Choice *)right)->array.name);
}

void grids_write(Session *session, Page *page, int rows)
{
    enum { GOOD_ROWS = 8, MIN_ROWS = 4 };
    int across = CLAMP((page->width + GAP) / (MIN_GRID_COLUMNS + GAP), 1, 2);
    int down = MAX(rows / GOOD_ROWS, 1);
    g_autoptr(GArray) choices = choose_arrays(session, (unsigned)MIN(across * down, MAX_GRIDS),
                                              (unsigned)MAX(across, down / 2));
    g_array_sort(choices, compare_choices);
    int count = (int)choices->len;
    across = count <= down ? 1 : across;
    int width = (page->width + GAP) / across - GAP;
    int end = (int)page->lines->len + rows;
    unsigned top = 0;
    for (int i = 0; i < count; i++) {
        const Choice *choice = &g_array_index(choices, Choice, i);
        g_autoptr(Page) own = page_new(width);
        top = i % across ? top : page->lines->len;
        int bands_left = (count + across - 1) / across - i / across;
        grid_write(session, own, &choice->array, choice->offset,
                   MAX((end - (int)top) / bands_left, MIN_ROWS));
        page_paste(page, own, top, i % across * (width + GAP));
    }
}
