// All arrows run in the gutter between the two sides, and those to one target join up. A device box
// is moved down until no row of the gutter has the ends of two different arrows.
#include "runner/text/picture.h"

#include "runner/text/canvas.h"

enum {
    MAX_WIDTH = 104,
    PRINTED_WIDTH = 78,
    MAX_CHANNELS = 6,
    MIN_BOX_WIDTH = 22,
    MAX_NAME_COLUMNS = 16,
    MAX_TYPE_COLUMNS = 14,
    UNPLACED = -1
};
enum { HOST, DEVICE, SIDES };

typedef struct {
    const json_t *json;
    int side;
    int y;     // Of its top edge.
    int names; // The widths of those two columns.
    int types;
} Box;

// An end of an arrow.
typedef struct {
    unsigned box;
    int row; // -1 is the top edge.
    unsigned net;
    bool is_target;
    Role role;
} End;

typedef struct {
    GArray *boxes;
    GArray *ends;
    GArray *channels; // For each net: its distance from the device's side, or UNPLACED.
    int channel_count;
    int widths[SIDES];
    int lefts[SIDES];
    Highlight highlight;
} Layout;

static const json_t *rows_of(const json_t *box)
{
    return json_object_get(box, "rows");
}

static Box *box_at(const Layout *layout, unsigned index)
{
    return &g_array_index(layout->boxes, Box, index);
}

static int y_of(const Layout *layout, const End *end)
{
    return box_at(layout, end->box)->y + 1 + end->row;
}

#define EACH(type, item, array)                                                           \
    for (type *item = (type *)(array)->data; item < (type *)(array)->data + (array)->len; \
         item++) // NOLINT(bugprone-macro-parentheses)

static bool is_alarming(const json_t *row)
{
    const char *state = json_text_member(row, "pointer");
    return json_object_get(row, "alarm") ||
           (*state && !g_str_equal(state, "valid") && !g_str_equal(state, "null"));
}

// A pointer within one box is given as an index, which is easier to follow than a loop.
static bool has_arrow(const json_t *row, unsigned box)
{
    return json_object_get(row, "box") && (unsigned)json_int_member(row, "box") != box;
}

static void add_arrow(Layout *layout, unsigned box, int row, const json_t *source)
{
    End target = {(unsigned)json_int_member(source, "box"), json_int_member(source, "row"),
                  layout->channels->len, true, is_alarming(source) ? ROLE_BAD : ROLE_CODE};
    if (target.box >= layout->boxes->len)
        return;
    const json_t *aimed = box_at(layout, target.box)->json;
    if (target.row == 0 && has_arrow(json_array_get(rows_of(aimed), 0), target.box) &&
        g_str_equal(json_text_member(aimed, "kind"), "buffer"))
        target.row = -1;
    End *known = NULL;
    EACH (End, end, layout->ends)
        known = end->is_target && end->box == target.box && end->row == target.row ? end : known;
    if (known && target.role == ROLE_BAD)
        known->role = ROLE_BAD;
    End start = {box, row, known ? known->net : target.net, false, target.role};
    if (!known) {
        g_array_append_val(layout->ends, target);
        g_array_append_vals(layout->channels, &(int){UNPLACED}, 1);
    }
    g_array_append_val(layout->ends, start);
}

static bool clashes(const Layout *layout, unsigned box)
{
    EACH (End, own, layout->ends)
        EACH (End, other, layout->ends)
            if (own->box == box && other->net != own->net &&
                box_at(layout, other->box)->side == HOST &&
                y_of(layout, own) == y_of(layout, other))
                return true;
    return false;
}

// The top at which a device box would be level with the first host row that points to it.
static int level_top(const Layout *layout, unsigned box)
{
    int top = G_MAXINT;
    EACH (End, own, layout->ends)
        EACH (End, other, layout->ends)
            if (own->box == box && own->is_target && other->net == own->net &&
                box_at(layout, other->box)->side == HOST)
                top = MIN(top, y_of(layout, other) - 1 - own->row);
    return top;
}

static bool is_kernel(const Box *box)
{
    return g_str_equal(json_text_member(box->json, "kind"), "kernel");
}

static int height_of(const Box *box)
{
    return (int)json_array_size(rows_of(box->json)) + 2;
}

static void place_boxes(Layout *layout)
{
    int free_rows[SIDES] = {1, 1};
    // The host's pointers stay level with their buffers, which come below the kernel.
    EACH (Box, box, layout->boxes)
        free_rows[HOST] += is_kernel(box) ? height_of(box) - 1 : 0;
    EACH (Box, box, layout->boxes) {
        box->y = box->side == HOST ? free_rows[HOST] : UNPLACED;
        free_rows[HOST] += box->side == HOST ? height_of(box) : 0;
    }
    for (;;) {
        unsigned next = layout->boxes->len;
        int64_t least = G_MAXINT64;
        for (unsigned i = 0; i < layout->boxes->len; i++) {
            // The kernel comes first, since it is what the step is about.
            int64_t rank = is_kernel(box_at(layout, i)) ? -1 : level_top(layout, i);
            if (box_at(layout, i)->y == UNPLACED && rank < least) {
                least = rank;
                next = i;
            }
        }
        if (next == layout->boxes->len)
            return;
        Box *box = box_at(layout, next);
        for (box->y = MAX(free_rows[DEVICE], least == G_MAXINT ? 0 : (int)least);
             clashes(layout, next);)
            box->y++;
        free_rows[DEVICE] = box->y + height_of(box);
    }
}

typedef struct {
    int top;
    int bottom;
} Reach;

static Reach reach_of(const Layout *layout, unsigned net)
{
    Reach reach = {G_MAXINT, 0};
    EACH (End, end, layout->ends)
        if (end->net == net)
            reach =
                (Reach){MIN(reach.top, y_of(layout, end)), MAX(reach.bottom, y_of(layout, end))};
    return reach;
}

// Going down, each arrow takes the free channel that is nearest to the device. That keeps arrows
// which fan out from one box from crossing.
static void choose_channels(Layout *layout)
{
    int bottoms[MAX_CHANNELS] = {0};
    int last = 0;
    EACH (End, end, layout->ends)
        last = MAX(last, y_of(layout, end));
    for (int top = 0; top <= last; top++) {
        for (unsigned net = 0; net < layout->channels->len; net++) {
            Reach reach = reach_of(layout, net);
            int channel = 0;
            while (reach.top < reach.bottom && channel < MAX_CHANNELS && bottoms[channel] >= top)
                channel++;
            if (reach.top != top || channel == MAX_CHANNELS)
                continue;
            g_array_index(layout->channels, int, net) = channel;
            bottoms[channel] = reach.top < reach.bottom ? reach.bottom : bottoms[channel];
            layout->channel_count = MAX(layout->channel_count, channel + 1);
        }
    }
}

// What a row says after its name and type. Every fault has words, so that none needs colour.
static char *say_value(const json_t *boxes, unsigned box, const json_t *row, bool is_drawn)
{
    const char *state = json_text_member(row, "pointer");
    const char *value = json_text_member(row, "value");
    const json_t *target = json_object_get(row, "box")
                               ? json_array_get(boxes, (size_t)json_int_member(row, "box"))
                               : NULL;
    GString *text =
        g_string_new(g_str_equal(value, "null") || g_str_equal(value, "&") ? "" : value);
    bool is_inner = target && !has_arrow(row, box);
    json_int_t element = json_integer_value(json_object_get(row, "element"));
    if (json_object_get(row, "alarm"))
        g_string_printf(text, "%s %s", glyph(GLYPH_FAIL), value);
    if (text->len > 0 && *state)
        g_string_append_c(text, ' ');
    if (g_str_equal(state, "unset"))
        g_string_append(text, "? never set");
    else if (g_str_equal(state, "null") && !strstr(text->str, "null"))
        g_string_append(text, "null");
    else if (g_str_equal(state, "wrong-side"))
        g_string_append_printf(
            text, "%s %s ", glyph(GLYPH_FAIL),
            g_str_equal(json_text_member(json_array_get(boxes, box), "side"), "host") ? "on device"
                                                                                      : "on host");
    else if (*state && is_alarming(row))
        g_string_append_printf(text, "%s %s ", glyph(GLYPH_FAIL),
                               g_str_equal(state, "freed") ? "freed" : "no address");
    if (is_inner && !g_str_equal(json_text_member(target, "kind"), "buffer"))
        g_string_append_printf(
            text, "%s %s", glyph(GLYPH_RIGHT),
            json_text_member(json_array_get(rows_of(target), (size_t)json_int_member(row, "row")),
                             "name"));
    else if (is_inner)
        g_string_append_printf(text, "%s [%" JSON_INTEGER_FORMAT "]", glyph(GLYPH_RIGHT), element);
    else if (target && !is_drawn)
        g_string_append_printf(text, "%s %s", glyph(GLYPH_RIGHT),
                               json_text_member(target, "title"));
    if (target && !is_inner && element != 0 &&
        (json_int_member(row, "row") == 0 ||
         !g_str_equal(json_text_member(target, "kind"), "buffer")))
        g_string_append_printf(text, "%+" JSON_INTEGER_FORMAT, element);
    return g_strchomp(g_string_free(text, FALSE));
}

static const End *find_start(const Layout *layout, unsigned box, int row)
{
    EACH (End, end, layout->ends)
        if (!end->is_target && end->box == box && end->row == row &&
            g_array_index(layout->channels, int, end->net) != UNPLACED)
            return end;
    return NULL;
}

// The edges, a space inside each, and room for a pointer's dot.
static int measure(Layout *layout, const json_t *boxes, unsigned index)
{
    enum { TRIM = 6 };
    Box *box = box_at(layout, index);
    const json_t *rows = rows_of(box->json);
    int widest = text_width(json_text_member(box->json, "title")) + 2;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        int name = text_width(json_text_member(json_array_get(rows, i), "name"));
        int type = text_width(json_text_member(json_array_get(rows, i), "type"));
        box->names = MAX(box->names, name ? MIN(name, MAX_NAME_COLUMNS) + 1 : 0);
        box->types = MAX(box->types, type ? MIN(type, MAX_TYPE_COLUMNS) + 1 : 0);
    }
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        g_autofree char *value = say_value(boxes, index, row, find_start(layout, index, (int)i));
        widest = MAX(widest, (*json_text_member(row, "name") ? box->names + box->types : 0) +
                                 text_width(value));
    }
    return widest + TRIM;
}

static void share_width(Layout *layout, const json_t *boxes, int width)
{
    int gutter = 2 * layout->channel_count + 4;
    int *widths = layout->widths;
    widths[HOST] = widths[DEVICE] = MIN_BOX_WIDTH;
    for (unsigned i = 0; i < layout->boxes->len; i++) {
        int wanted = measure(layout, boxes, i);
        widths[box_at(layout, i)->side] = MAX(widths[box_at(layout, i)->side], wanted);
    }
    while (widths[HOST] + gutter + widths[DEVICE] > width && widths[HOST] + widths[DEVICE] > 8)
        widths[widths[DEVICE] >= widths[HOST] - 4]--;
    layout->lefts[DEVICE] = widths[HOST] + gutter;
}

static bool is_highlighted(const Layout *layout, const Box *box)
{
    return layout->highlight.buffer &&
           json_object_get(box->json, "buffer") == layout->highlight.buffer;
}

// Of a row of plain numbers, which has only the first few.
static void highlight_word(Canvas *canvas, int x, int y, const char *value, json_int_t index,
                           int end)
{
    g_auto(GStrv) words = g_strsplit(strpbrk(value, "{\"(") ? "" : value, " ", -1);
    for (json_int_t i = 0; words[i] && !g_str_equal(words[i], "...");
         x += text_width(words[i++]) + 1)
        if (i == index && x + text_width(words[i]) < end)
            canvas_text(canvas, x, y, ROLE_SELECTED, words[i], end - x);
}

static void draw_box(const Layout *layout, Canvas *canvas, const json_t *boxes, unsigned index)
{
    const Box *box = box_at(layout, index);
    int left = layout->lefts[box->side];
    int width = layout->widths[box->side];
    int start = left + (box->side == DEVICE ? 4 : 2);
    int end = start + width - 6;
    g_autofree char *title = g_strdup_printf(" %s ", json_text_member(box->json, "title"));
    canvas_box(canvas, left, box->y, width, height_of(box), ROLE_FAINT);
    canvas_text(canvas, start - 1, box->y,
                is_highlighted(layout, box) ? ROLE_SELECTED
                : is_kernel(box)            ? ROLE_KEYWORD
                                            : ROLE_STRONG,
                title, left + width - start);
    for (int i = 0; i < (int)json_array_size(rows_of(box->json)); i++) {
        const json_t *row = json_array_get(rows_of(box->json), (size_t)i);
        const char *name = json_text_member(row, "name");
        g_autofree char *value = say_value(boxes, index, row, find_start(layout, index, i));
        // A fault's words matter more than the type.
        int types = is_alarming(row)
                        ? MIN(box->types, MAX(end - start - box->names - text_width(value), 0))
                        : box->types;
        int x = *name ? start + box->names + types : start;
        canvas_text(canvas, start, box->y + 1 + i, ROLE_PLAIN, name, box->names - 1);
        canvas_text(canvas, start + box->names, box->y + 1 + i, ROLE_FAINT,
                    json_text_member(row, "type"), types - 1);
        canvas_text(canvas, x, box->y + 1 + i,
                    is_alarming(row) ? ROLE_BAD
                    : *value == '?'  ? ROLE_WARNING
                                     : ROLE_LITERAL,
                    value, end - x);
        if (i == 0 && !*name && is_highlighted(layout, box))
            highlight_word(canvas, x, box->y + 1, value, layout->highlight.element, end);
    }
}

static void draw_end(const Layout *layout, Canvas *canvas, const End *end)
{
    int channel = g_array_index(layout->channels, int, end->net);
    if (channel == UNPLACED)
        return;
    int x = layout->lefts[DEVICE] - 3 - 2 * channel;
    int y = y_of(layout, end);
    bool is_host = box_at(layout, end->box)->side == HOST;
    int edge = is_host ? layout->widths[HOST] - 1 : layout->lefts[DEVICE];
    int tip = edge + (end->is_target ? 1 : -2) * (is_host ? 1 : -1);
    canvas_line(canvas, x, y, tip, y, end->role, (int)end->net);
    canvas_text(canvas, tip, y, end->role,
                glyph(!end->is_target ? GLYPH_DOT
                      : is_host       ? GLYPH_BACK
                                      : GLYPH_POINT),
                1);
    EACH (End, target, layout->ends)
        if (target->is_target && target->net == end->net)
            canvas_line(canvas, x, y, x, y_of(layout, target), end->role, (int)end->net);
}

void picture_draw(Page *page, const json_t *boxes, Highlight highlight)
{
    g_autoptr(GArray) placed = g_array_new(FALSE, FALSE, sizeof(Box));
    g_autoptr(GArray) ends = g_array_new(FALSE, FALSE, sizeof(End));
    g_autoptr(GArray) channels = g_array_new(FALSE, FALSE, sizeof(int));
    Layout layout = {placed, ends, channels, .channel_count = 1, .highlight = highlight};
    for (size_t i = 0; i < json_array_size(boxes); i++) {
        const json_t *box = json_array_get(boxes, i);
        g_array_append_vals(
            placed, &(Box){box, .side = g_str_equal(json_text_member(box, "side"), "device")}, 1);
    }
    for (unsigned i = 0; i < placed->len; i++)
        for (size_t j = 0; j < json_array_size(rows_of(json_array_get(boxes, i))); j++)
            if (has_arrow(json_array_get(rows_of(json_array_get(boxes, i)), j), i))
                add_arrow(&layout, i, (int)j, json_array_get(rows_of(json_array_get(boxes, i)), j));
    place_boxes(&layout);
    choose_channels(&layout);
    share_width(&layout, boxes,
                page->width > G_MAXINT16 ? PRINTED_WIDTH
                                         : MIN(page->width - page->margin, MAX_WIDTH));

    g_autoptr(Canvas) canvas = canvas_new(layout.lefts[DEVICE] + layout.widths[DEVICE]);
    canvas_text(canvas, 2, 0, ROLE_TITLE, "HOST", layout.widths[HOST]);
    canvas_text(canvas, layout.lefts[DEVICE] + 4, 0, ROLE_TITLE, "DEVICE",
                layout.widths[DEVICE] - 4);
    for (unsigned i = 0; i < placed->len; i++)
        draw_box(&layout, canvas, boxes, i);
    EACH (End, end, ends)
        draw_end(&layout, canvas, end);
    EACH (Box, box, placed)
        if (is_highlighted(&layout, box))
            page->focus = (int)page->lines->len + box->y + height_of(box) - 1;
    canvas_write(canvas, page);
}

void picture_tell(Page *page, const json_t *boxes)
{
    for (unsigned i = 0; i < json_array_size(boxes); i++) {
        const json_t *box = json_array_get(boxes, i);
        page_start(page, 0);
        page_format(page, ROLE_STRONG, "On the %s, %s:", json_text_member(box, "side"),
                    json_text_member(box, "title"));
        for (size_t j = 0; j < json_array_size(rows_of(box)); j++) {
            const json_t *row = json_array_get(rows_of(box), j);
            g_autofree char *value = say_value(boxes, i, row, false);
            g_autofree char *line = g_strjoin(" ", json_text_member(row, "type"),
                                              json_text_member(row, "name"), value, NULL);
            page_start(page, 2);
            page_put(page, ROLE_PLAIN, g_strstrip(line));
        }
    }
}
