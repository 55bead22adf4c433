// The marks of memory, and what the host's copies, fills and stores do to them.
#include "checker/simulator/exec/trail/state.h"

enum { PAGE_BYTES = 1024 };

typedef struct {
    NodeId all; // While `each` is NULL.
    NodeId *each;
} Page;

typedef struct {
    uint64_t size;
    Page *pages;
    uint8_t *left; // If the host can write to it: what the last launch left there.
    uint32_t element_size;
    bool is_typed;
    bool holds_results;
} Marks;

static void marks_free(Marks *marks)
{
    for (uint64_t i = 0; i * PAGE_BYTES < marks->size; i++)
        g_free(marks->pages[i].each);
    g_free(marks->pages);
    g_free(marks->left);
    g_free(marks);
}

static void mark_as_sent(Trail *trail, Region region)
{
    NodeId sent = nodes_add_access(trail, (Node){.kind = NODE_SENT},
                                   (NodeAccess){.allocation = region.allocation});
    marks_fill(trail, region, NULL, sent);
}

static Marks *obtain(Trail *trail, Allocation *allocation, const Storage *storage)
{
    void *key = storage ? (void *)storage : allocation;
    Marks *marks = g_hash_table_lookup(trail->memory, key);
    if (marks && marks->size == allocation->size)
        return marks;
    if (marks)
        marks_free(marks);
    marks = g_new(Marks, 1);
    *marks = (Marks){allocation->size, .pages = g_new0(Page, allocation->size / PAGE_BYTES + 1)};
    g_hash_table_insert(trail->memory, key, marks);
    if (storage)
        g_ptr_array_add(trail->shared, key);
    else if (allocation_is_host_visible(allocation))
        g_ptr_array_add(trail->visible, allocation);
    // A variable starts with its initialiser.
    bool has_contents =
        allocation_is_host_visible(allocation) || memory_is(allocation->kind, MEMORY_IS_DECLARED);
    if (!storage)
        script_add_allocation(trail->script, allocation, has_contents);
    if (!storage && has_contents)
        mark_as_sent(trail, region_whole(allocation));
    return marks;
}

static NodeId *open_page(Page *page)
{
    if (!page->each) {
        page->each = g_new(NodeId, PAGE_BYTES);
        for (unsigned i = 0; i < PAGE_BYTES; i++)
            page->each[i] = page->all;
    }
    return page->each;
}

void marks_get(Trail *trail, Region region, const Storage *storage, NodeId *marks)
{
    const Page *pages = obtain(trail, region.allocation, storage)->pages;
    for (uint64_t at = region.offset; at < region.offset + region.size; at++) {
        const Page *page = &pages[at / PAGE_BYTES];
        *marks++ = page->each ? page->each[at % PAGE_BYTES] : page->all;
    }
}

void marks_set(Trail *trail, Region region, const Storage *storage, const NodeId *marks)
{
    Marks *target = obtain(trail, region.allocation, storage);
    target->holds_results = true;
    for (uint64_t at = region.offset; at < region.offset + region.size; at++)
        open_page(&target->pages[at / PAGE_BYTES])[at % PAGE_BYTES] = *marks++;
}

void marks_fill(Trail *trail, Region region, const Storage *storage, NodeId mark)
{
    Marks *target = obtain(trail, region.allocation, storage);
    target->holds_results |= trail->nodes[mark].kind == NODE_UNFOLLOWED;
    for (uint64_t at = region.offset, end = at + region.size; at < end;) {
        Page *page = &target->pages[at / PAGE_BYTES];
        uint64_t count = MIN(end - at, PAGE_BYTES - at % PAGE_BYTES);
        if (count == PAGE_BYTES) {
            g_free(page->each);
            *page = (Page){.all = mark};
        }
        for (uint64_t i = 0; i < count && (page->each || page->all != mark); i++)
            open_page(page)[at % PAGE_BYTES + i] = mark;
        at += count;
    }
}

bool marks_hold_results(Trail *trail, Allocation *allocation)
{
    return obtain(trail, allocation, NULL)->holds_results;
}

uint32_t marks_element_size(Trail *trail, Allocation *allocation)
{
    Marks *marks = obtain(trail, allocation, NULL);
    if (!marks->is_typed)
        marks->element_size =
            trail->settings.element_size(trail->settings.data, trail->site, allocation);
    marks->is_typed = true;
    return marks->element_size;
}

void marks_end_launch(Trail *trail)
{
    for (unsigned i = 0; i < trail->shared->len; i++) {
        Marks *marks = g_hash_table_lookup(trail->memory, trail->shared->pdata[i]);
        if (marks && !trail->simulator->pause) {
            g_hash_table_remove(trail->memory, trail->shared->pdata[i]);
            marks_free(marks);
        }
    }
    if (!trail->simulator->pause)
        g_ptr_array_set_size(trail->shared, 0);
    for (unsigned i = 0; i < trail->visible->len; i++) {
        Allocation *allocation = trail->visible->pdata[i];
        Marks *marks = obtain(trail, allocation, NULL);
        g_clear_pointer(&marks->left, g_free);
        if ((marks->holds_results || trail->script) && allocation->kind != MEMORY_REGISTERED)
            marks->left = g_memdup2(region_peek(region_whole(allocation)), allocation->size);
    }
}

// The host's stores show only as changes, each of which stands for a whole element.
static void find_host_stores(Trail *trail, Allocation *allocation)
{
    Marks *marks = obtain(trail, allocation, NULL);
    const uint8_t *bytes = marks->left ? region_peek(region_whole(allocation)) : NULL;
    if (!bytes || memcmp(bytes, marks->left, allocation->size) == 0)
        return;
    uint64_t unit = MAX(marks_element_size(trail, allocation), 1);
    NodeId sent =
        nodes_add_access(trail, (Node){.kind = NODE_SENT}, (NodeAccess){.allocation = allocation});
    for (uint64_t at = 0; at + unit <= allocation->size; at += unit)
        if (memcmp(bytes + at, marks->left + at, unit) != 0) {
            marks_fill(trail, (Region){allocation, at, unit}, NULL, sent);
            script_add(trail->script, (Cue){CUE_SEND, .to = {allocation, at, unit}});
        }
    memcpy(marks->left, bytes, allocation->size);
}

void marks_begin_launch(Trail *trail)
{
    for (unsigned i = 0; i < trail->visible->len; i++)
        find_host_stores(trail, trail->visible->pdata[i]);
}

void trail_read_marks(Trail *trail, Region region, NodeId *marks)
{
    if (region.allocation->storage)
        find_host_stores(trail, region.allocation);
    marks_get(trail, region, NULL, marks);
}

// A copy into memory that the host sees is no store of the host's.
static void keep_left(Trail *trail, Region region)
{
    uint8_t *left = obtain(trail, region.allocation, NULL)->left;
    if (left)
        memcpy(left + region.offset, region_peek(region), region.size);
}

void trail_overwrite(Trail *trail, Region to, NodeKind kind)
{
    if (!trail)
        return;
    marks_fill(trail, to, NULL,
               nodes_add_access(trail, (Node){.kind = kind},
                                (NodeAccess){.allocation = to.allocation, .size = 1}));
    keep_left(trail, to);
    script_add(trail->script,
               (Cue){kind == NODE_FILL ? CUE_FILL : CUE_SEND, trail->site, .to = to});
    if (trail->script && kind == NODE_LIBRARY)
        trail->script->is_lost = true;
}

static NodeId copy_mark(Trail *trail, NodeId mark, Region to, Region from)
{
    Node source = trail->nodes[mark];
    if (!mark || source.kind == NODE_UNFOLLOWED)
        return mark;
    if (source.kind != NODE_SENT)
        return nodes_add_access(trail,
                                (Node){{{mark}}, .kind = NODE_COPY, .has_input = source.has_input},
                                (NodeAccess){.allocation = to.allocation});
    if (allocation_is_pinned(from.allocation))
        return nodes_add_access(trail, (Node){.kind = NODE_SENT},
                                (NodeAccess){.allocation = to.allocation, .size = 1});
    NodeAccess sent = *trail_access(trail, &source);
    sent.offset += from.offset - to.offset;
    return nodes_add_access(trail, (Node){.steer = mark, .kind = NODE_SENT}, sent);
}

void trail_copy(Trail *trail, Region to, Region from)
{
    if (!trail)
        return;
    if (!from.allocation ||
        (allocation_is_pinned(from.allocation) && !marks_hold_results(trail, from.allocation))) {
        trail_overwrite(trail, to, NODE_SENT);
        return;
    }
    find_host_stores(trail, from.allocation);
    script_add(trail->script, (Cue){CUE_COPY, trail->site, to, .from = from});
    NodeId last = 0, copied = 0;
    for (uint64_t done = 0; done < to.size; done += PAGE_BYTES) {
        NodeId marks[PAGE_BYTES] = {0};
        uint64_t count = MIN(to.size - done, PAGE_BYTES);
        marks_get(trail, (Region){from.allocation, from.offset + done, count}, NULL, marks);
        for (uint64_t i = 0; i < count; i++) {
            copied = marks[i] == last ? copied : copy_mark(trail, marks[i], to, from);
            last = marks[i];
            marks[i] = copied;
        }
        marks_set(trail, (Region){to.allocation, to.offset + done, count}, NULL, marks);
    }
    Marks *target = obtain(trail, to.allocation, NULL);
    if (!target->left && allocation_is_host_visible(to.allocation) &&
        to.allocation->kind != MEMORY_REGISTERED)
        target->left = g_memdup2(region_peek(region_whole(to.allocation)), to.allocation->size);
    keep_left(trail, to);
}

void trail_free(Trail *trail, Allocation *allocation)
{
    if (!trail)
        return;
    trail->settings.before_free(trail->settings.data, allocation);
    Marks *marks = g_hash_table_lookup(trail->memory, allocation);
    if (marks)
        marks_free(marks);
    g_hash_table_remove(trail->memory, allocation);
    g_ptr_array_remove(trail->visible, allocation);
}
