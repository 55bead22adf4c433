// The program's names for memory, and sets of its elements in those words.
#include "checker/diagnose/why/state.h"

#include <inttypes.h>

enum { MAX_SAID_PIECES = 4, MAX_SAID_VALUES = 6, MAX_SEARCHES = 16 };

static void find_shape(const Why *why, const CallSite *site, Buffer *buffer)
{
    const Allocation *allocation = buffer->allocation;
    Elements elements = {0};
    buffer->is_typed = site && memory_is(allocation->kind, MEMORY_IS_GLOBAL) &&
                       (buffer->start ? elements_at(why->diagnosis, site,
                                                    allocation->base + buffer->start, &elements)
                                      : elements_of(why->diagnosis, site, allocation, &elements));
    buffer->type = elements.type;
    buffer->element_size =
        buffer->is_typed ? element_size(elements.type) : buffer->name.element_size;
    buffer->columns = allocation->columns;
    if (allocation->columns)
        buffer->element_size = allocation->row_size / allocation->columns;
    else if (allocation->pitch && buffer->element_size)
        buffer->columns = allocation->width / buffer->element_size;
    else if (elements.inner_rank == 1)
        buffer->columns = elements.inner_shape[0];
    const NamedArray *own = why->request->array;
    if (own && own->rank == 2 && g_strcmp0(own->name, buffer->name.text) == 0)
        buffer->columns = own->shape[1];
    const GPtrArray *shapes = why->request->shapes;
    for (unsigned i = 0; shapes && buffer->name.text && i < shapes->len; i++) {
        const NamedArray *declared = shapes->pdata[i];
        if (declared->rank == 2 && g_str_equal(declared->name, buffer->name.text))
            buffer->columns = declared->shape[1];
    }
}

static GPtrArray *list_for(Why *why, Allocation *allocation)
{
    GPtrArray *list = g_hash_table_lookup(why->buffers, allocation);
    if (!list)
        g_hash_table_insert(why->buffers, allocation, list = g_ptr_array_new());
    return list;
}

static Buffer *find_nearest(const GPtrArray *list, uint64_t offset)
{
    Buffer *nearest = NULL;
    for (unsigned i = 0; i < list->len; i++) {
        Buffer *buffer = list->pdata[i];
        if (buffer->start <= offset && (!nearest || buffer->start > nearest->start))
            nearest = buffer;
    }
    return nearest;
}

static Buffer *add(Why *why, const CallSite *site, Buffer buffer)
{
    find_shape(why, site, &buffer);
    GPtrArray *list = list_for(why, buffer.allocation);
    g_ptr_array_add(list, g_memdup2(&buffer, sizeof buffer));
    return list->pdata[list->len - 1];
}

Buffer *buffers_find(Why *why, const CallSite *site, Allocation *allocation, uint64_t offset)
{
    Buffer *buffer = find_nearest(list_for(why, allocation), offset);
    if (!buffer)
        buffer = add(why, site, (Buffer){.allocation = allocation});
    // The call that makes a buffer has yet to set the pointer that gives it a name and a type.
    if (site && site->serial != buffer->sought_at && (!buffer->name.text || !buffer->is_typed) &&
        buffer->searches++ < MAX_SEARCHES) {
        buffer->sought_at = site->serial;
        buffer->name =
            buffer->name.element ? buffer->name : name_allocation(why->diagnosis, site, allocation);
        find_shape(why, site, buffer);
    }
    return buffer;
}

Buffer *buffers_add_input(Why *why, const CallSite *site, Allocation *allocation, uint64_t offset)
{
    Name name = offset > 0 && !allocation->name
                    ? name_address(why->diagnosis, site, allocation->base + offset)
                    : (Name){0};
    Buffer *buffer = buffers_find(why, site, allocation, offset);
    uint64_t start = name.value - allocation->base;
    if (name.text && start > buffer->start && start <= offset)
        buffer = add(why, site, (Buffer){allocation, start, .name = name});
    if (!buffer->is_input)
        g_ptr_array_add(why->inputs, buffer);
    buffer->is_input = true;
    return buffer;
}

// A helper that uploads has its own name for every buffer, which means nothing at a launch.
static void settle_name(Why *why, const CallSite *site, Buffer *buffer)
{
    if (buffer->is_settled || buffer->allocation->name || !site)
        return;
    buffer->is_settled = true;
    g_autoptr(GArray) variables = debug_variables(why->diagnosis->debug, site);
    for (unsigned i = 0; i < variables->len && buffer->name.text; i++) {
        const Variable *variable = &g_array_index(variables, Variable, i);
        if (variable->declared.line == buffer->name.declared.line &&
            g_str_has_prefix(buffer->name.text, variable->name))
            return;
    }
    Name name = name_address(why->diagnosis, site, buffer->allocation->base + buffer->start);
    if (name.text && name.value == buffer->allocation->base + buffer->start) {
        buffer->name = name;
        find_shape(why, site, buffer);
    }
}

const char *buffer_name(const Buffer *buffer)
{
    return buffer->name.text                                       ? buffer->name.text
           : memory_is(buffer->allocation->kind, MEMORY_IS_GLOBAL) ? "buffer"
                                                                   : "shared";
}

uint64_t buffer_index(const Buffer *buffer, uint64_t offset)
{
    uint64_t pitch = buffer->columns ? buffer->allocation->pitch : 0;
    uint64_t size = MAX(buffer->element_size, 1);
    offset -= buffer->start;
    return pitch ? offset / pitch * buffer->columns + offset % pitch / size : offset / size;
}

GArray *items_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Item));
}

void items_add(Why *why, GArray *items, NodeId id)
{
    const Node *node = trail_node(why->trail, id);
    const NodeAccess *access = trail_access(why->trail, node);
    const CallSite *site = trail_author(why->trail, node)->site;
    Buffer *buffer = buffers_find(why, site, access->allocation, access->offset);
    settle_name(why, site, buffer);
    if (!buffer->element_size)
        buffer->element_size = access->size;
    uint64_t last = buffer_index(buffer, access->offset + MAX(access->size, 1) - 1);
    for (uint64_t index = buffer_index(buffer, access->offset); index <= last; index++)
        g_array_append_vals(items, &(Item){buffer, index, id}, 1);
}

static int compare_items(const void *a, const void *b)
{
    const Item *one = a, *other = b;
    uint64_t places[] = {one->buffer->allocation->base + one->buffer->start,
                         other->buffer->allocation->base + other->buffer->start};
    if (one->buffer != other->buffer)
        return places[0] != places[1]        ? (places[0] < places[1] ? -1 : 1)
               : one->buffer < other->buffer ? -1
                                             : 1;
    return (one->index > other->index) - (one->index < other->index);
}

GArray *items_settle_repeats(GArray *items)
{
    g_array_sort(items, compare_items);
    GArray *repeats = items_new();
    Item *all = (Item *)items->data;
    unsigned kept = 0;
    for (unsigned i = 0, count = 0; i < items->len; i++) {
        count = kept > 0 && compare_items(&all[kept - 1], &all[i]) == 0 ? count + 1 : 1;
        if (count == 1)
            all[kept++] = all[i];
        else if (count == 2)
            g_array_append_val(repeats, all[i]);
    }
    g_array_set_size(items, kept);
    return repeats;
}

void items_settle(GArray *items)
{
    g_array_unref(items_settle_repeats(items));
}

bool items_have(const GArray *items, Item item)
{
    return items->len > 0 && bsearch(&item, items->data, items->len, sizeof item, compare_items);
}

// How many items, from the first, are evenly spaced in one buffer. It also gives their spacing.
static unsigned count_even(const Item *items, unsigned count, uint64_t *step)
{
    unsigned length = 1;
    *step = count > 1 ? items[1].index - items[0].index : 1;
    while (length < count && items[length].buffer == items->buffer &&
           items[length].index - items[length - 1].index == *step)
        length++;
    bool is_chance = length == 2 && *step > 1 && *step != items->buffer->columns;
    *step = is_chance || length == 1 ? 1 : *step;
    return is_chance ? 1 : length;
}

static const char *say_range(uint64_t first, uint64_t last, uint64_t step)
{
    return first == last ? say("[%" PRIu64 "]", first)
           : step == 1   ? say("[%" PRIu64 "..%" PRIu64 "]", first, last)
                         : say("[%" PRIu64 "..%" PRIu64 " by %" PRIu64 "]", first, last, step);
}

// Names as many items as one piece can, and sets `count` to that many.
static const char *say_piece(const Item *items, unsigned *count)
{
    uint64_t columns = items->buffer->columns, first = items->index, step = 1;
    unsigned width = count_even(items, *count, &step);
    if (!columns || step % columns == 0) {
        *count = width;
        uint64_t last = items[width - 1].index;
        return columns ? say("%s[%" PRIu64 "]",
                             say_range(first / columns, last / columns, step / columns),
                             first % columns)
                       : say_range(first, last, step);
    }
    width = (unsigned)MIN(width, (columns - 1 - first % columns) / step + 1);
    width = MAX(width, 1);
    unsigned taken = width;
    while (taken < *count && items[taken].buffer == items->buffer &&
           items[taken].index == items[taken - width].index + columns)
        taken++;
    *count = taken - taken % width;
    return say("%s%s", say_range(first / columns, items[*count - 1].index / columns, 1),
               say_range(first % columns, items[width - 1].index % columns, step));
}

static void append_values(const Why *why, GString *text, const Item *items, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const NodeAccess *access = trail_access(why->trail, trail_node(why->trail, items[i].node));
        ElementType type = items->buffer->type;
        g_autofree char *value = access->size == element_size(type)
                                     ? element_format(type, element_read(type, &access->value))
                                     : g_strdup("?");
        g_string_append_printf(text, "%s%s%s", i ? ", " : " (", value, i + 1 < count ? "" : ")");
    }
}

const char *items_say(const Why *why, const GArray *items, bool gives_values)
{
    if (!items || items->len == 0)
        return NULL;
    g_autoptr(GString) text = g_string_new(NULL);
    const Item *all = (const Item *)items->data;
    for (unsigned done = 0, pieces = 0, count = 0; done < items->len; done += count) {
        const Buffer *buffer = all[done].buffer;
        pieces = done > 0 && all[done - 1].buffer == buffer ? pieces + 1 : 0;
        count = items->len - done;
        const char *piece = say("`%s%s`", buffer_name(buffer), say_piece(all + done, &count));
        unsigned rest = count;
        while (done + rest < items->len && all[done + rest].buffer == buffer)
            rest++;
        bool is_cut = pieces == MAX_SAID_PIECES - 1 && rest > count;
        if (is_cut)
            piece = say("%u more of `%s`", count = rest, buffer_name(buffer));
        else if (buffer->allocation->name && buffer->allocation->size == buffer->element_size)
            piece = say("`%s`", buffer_name(buffer));
        g_string_append_printf(text, "%s%s",
                               done == 0                    ? ""
                               : done + count == items->len ? " and "
                                                            : ", ",
                               piece);
        if (gives_values && !is_cut && buffer->is_typed && items->len <= 2 * MAX_SAID_VALUES &&
            count <= MAX_SAID_VALUES)
            append_values(why, text, all + done, count);
    }
    return g_intern_string(text->str);
}
