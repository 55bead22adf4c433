// Finds all that lies behind some bytes of a trail.
#include "checker/diagnose/why/state.h"

static void reach(Why *why, GArray *waiting, NodeId id, Reach how)
{
    if (!id || why->reached[id] >= how)
        return;
    if (!why->reached[id])
        g_array_append_val(why->walked, id);
    why->reached[id] = (uint8_t)how;
    g_array_append_val(waiting, id);
}

static int compare_descending(const void *a, const void *b)
{
    return (*(const NodeId *)a < *(const NodeId *)b) - (*(const NodeId *)a > *(const NodeId *)b);
}

static void mark_ancestors(Why *why, const NodeId *marks, uint64_t count)
{
    for (unsigned i = 0; i < why->walked->len; i++)
        why->reached[g_array_index(why->walked, NodeId, i)] = REACH_NONE;
    g_array_set_size(why->walked, 0);
    g_autoptr(GArray) waiting = g_array_new(FALSE, FALSE, sizeof(NodeId));
    for (uint64_t i = 0; i < count; i++)
        reach(why, waiting, marks[i], REACH_FLOWS);
    while (waiting->len > 0) {
        NodeId id = g_array_index(waiting, NodeId, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        const Node *node = trail_node(why->trail, id);
        reach(why, waiting, node->steer, REACH_STEERS);
        reach(why, waiting, node->control, REACH_STEERS);
        for (int i = 0; i < 2 && node->kind != NODE_BRANCH; i++)
            reach(why, waiting, node->from[i], why->reached[id]);
    }
    g_array_sort(why->walked, compare_descending);
}

Ancestors walk_back(Why *why, const NodeId *marks, uint64_t count)
{
    mark_ancestors(why, marks, count);
    Ancestors ancestors = {
        .flowing = items_new(), .steering = items_new(), .authors = g_ptr_array_new()};
    for (uint64_t i = 0; i < count; i++)
        ancestors.writer = MAX(ancestors.writer, marks[i]);
    g_autoptr(GArray) steering = items_new();
    const Author *last = NULL;
    for (unsigned i = 0; i < why->walked->len; i++) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        const Author *author = trail_author(why->trail, node);
        bool flows = why->reached[id] == REACH_FLOWS;
        if (author != last && author->launch)
            g_ptr_array_add(ancestors.authors, (void *)(last = author));
        if (node->kind == NODE_INPUT)
            items_add(why, flows ? ancestors.flowing : steering, id);
        ancestors.has_unfollowed |= node->kind == NODE_UNFOLLOWED;
        ancestors.is_partial |= flows && node->kind >= NODE_LIBRARY;
    }
    ancestors.repeated = items_settle_repeats(ancestors.flowing);
    items_settle(steering);
    for (unsigned i = 0; i < steering->len; i++)
        if (!items_have(ancestors.flowing, g_array_index(steering, Item, i)))
            g_array_append_val(ancestors.steering, g_array_index(steering, Item, i));
    return ancestors;
}

void ancestors_clear(Ancestors *ancestors)
{
    g_array_unref(ancestors->flowing);
    g_array_unref(ancestors->steering);
    g_array_unref(ancestors->repeated);
    g_ptr_array_unref(ancestors->authors);
}
