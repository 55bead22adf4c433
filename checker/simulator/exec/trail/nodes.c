// The nodes of a trail, and who made them.
#include "checker/simulator/exec/trail/state.h"

enum { NODES_PER_STEP = 12 };

uint32_t trail_length(const Trail *trail)
{
    return trail->length;
}

const Node *trail_node(const Trail *trail, NodeId id)
{
    return &trail->nodes[id];
}

const NodeAccess *trail_access(const Trail *trail, const Node *node)
{
    return node->kind >= NODE_STORE ? &g_array_index(trail->accesses, NodeAccess, node->detail)
                                    : NULL;
}

const Author *trail_author(const Trail *trail, const Node *node)
{
    const NodeAccess *place = trail_access(trail, node);
    return trail->authors->pdata[place ? place->author : node->detail];
}

bool nodes_are_full(const Trail *trail)
{
    return trail->length >= trail->settings.max_nodes;
}

static NodeId append(Trail *trail, Node node)
{
    enum { FIRST_ROOM = 1 << 16 };
    uint32_t length = trail->length;
    if (length >= FIRST_ROOM ? (length & (length - 1)) == 0 : length == 0)
        trail->nodes = g_renew(Node, trail->nodes, MAX(2 * (size_t)length, FIRST_ROOM));
    trail->nodes[length] = node;
    return trail->length++;
}

static NodeId append_access(Trail *trail, Node node, NodeAccess place)
{
    place.author = trail->author;
    node.detail = trail->accesses->len;
    node.has_input |= node.kind == NODE_INPUT || node.kind == NODE_SENT;
    g_array_append_val(trail->accesses, place);
    return append(trail, node);
}

NodeId nodes_unfollowed(Trail *trail)
{
    if (!trail->unfollowed)
        trail->unfollowed = append_access(trail, (Node){.kind = NODE_UNFOLLOWED}, (NodeAccess){0});
    return trail->unfollowed;
}

// Neighbouring lanes often compute from the very same nodes, and then share one.
NodeId nodes_add(Trail *trail, Node node)
{
    node.detail = trail->author;
    if (memcmp(&node, &trail->nodes[trail->length - 1], sizeof node) == 0)
        return trail->length - 1;
    return nodes_are_full(trail) ? nodes_unfollowed(trail) : append(trail, node);
}

NodeId nodes_add_access(Trail *trail, Node node, NodeAccess place)
{
    uint32_t room = trail->settings.max_nodes;
    if (node.kind != NODE_INPUT && memory_is(place.allocation->kind, MEMORY_IS_GLOBAL))
        room += room / 4;
    bool is_whole_call = !trail->launch && node.kind != NODE_COPY;
    return trail->length < room || is_whole_call ? append_access(trail, node, place)
                                                 : nodes_unfollowed(trail);
}

void nodes_resume_author(Trail *trail, uint32_t author)
{
    trail->author = author;
    trail->unfollowed = 0;
}

void nodes_begin_author(Trail *trail, Launch *launch, uint64_t block)
{
    Author author = {.site = launch ? launch->site : trail->site,
                     .launch = launch ? launch_ref(launch) : NULL,
                     .launch_number = trail->simulator->launch_count,
                     .block = block};
    if (author.site)
        site_ref(author.site);
    nodes_resume_author(trail, trail->authors->len);
    g_ptr_array_add(trail->authors, g_memdup2(&author, sizeof author));
    if (trail->length == 0)
        append(trail, (Node){.kind = NODE_BRANCH});
}

void nodes_feed(Trail *trail, Node *draft, NodeId id)
{
    if (!id || id == draft->from[0] || id == draft->from[1])
        return;
    if (draft->from[1]) {
        Node both = *draft;
        both.kind = NODE_COMPUTE;
        both.steer = 0;
        draft->from[0] = nodes_add(trail, both);
    }
    draft->from[draft->from[0] != 0] = id;
    draft->has_input |= trail->nodes[id].has_input;
}

NodeId nodes_finish(Trail *trail, Node draft)
{
    const Node *source = &trail->nodes[draft.from[0]];
    bool adds_nothing = draft.kind == NODE_COMPUTE && draft.from[0] && !draft.from[1] &&
                        !draft.steer && source->line == draft.line &&
                        source->control == draft.control;
    return adds_nothing ? draft.from[0] : nodes_add(trail, draft);
}

NodeId nodes_join(Trail *trail, uint32_t lane, const NodeId *marks, size_t count)
{
    Node draft = nodes_draft(trail, NODE_COMPUTE, lane);
    for (size_t i = 0; i < count; i++)
        nodes_feed(trail, &draft, marks[i]);
    return draft.from[1] ? nodes_add(trail, draft) : draft.from[0];
}

NodeId trail_combine(Trail *trail, const NodeId *marks, size_t count)
{
    return nodes_join(trail, 0, marks, count);
}

static int compare_latest_first(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    const Author *one = a, *other = b;
    if (one->launch_number != other->launch_number)
        return one->launch_number > other->launch_number ? -1 : 1;
    return one->block > other->block ? -1 : one->block < other->block;
}

GArray *trail_choose_blocks(const GPtrArray *authors, uint32_t max_nodes)
{
    GArray *blocks = g_array_new(FALSE, FALSE, sizeof(BlockName));
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GSequence) waiting = g_sequence_new(NULL);
    for (unsigned i = 0; i < authors->len; i++)
        if (g_hash_table_add(seen, authors->pdata[i]))
            g_sequence_insert_sorted(waiting, authors->pdata[i], compare_latest_first, NULL);
    for (uint64_t nodes = 0; !g_sequence_is_empty(waiting);) {
        GSequenceIter *first = g_sequence_get_begin_iter(waiting);
        const Author *author = g_sequence_get(first);
        g_sequence_remove(first);
        nodes += author->steps * NODES_PER_STEP;
        if (nodes > max_nodes && blocks->len > 0)
            break;
        g_array_append_vals(blocks, &(BlockName){author->launch_number, author->block}, 1);
        GHashTableIter sources;
        void *source = NULL;
        if (author->sources)
            g_hash_table_iter_init(&sources, author->sources);
        while (author->sources && g_hash_table_iter_next(&sources, &source, NULL))
            if (g_hash_table_add(seen, source))
                g_sequence_insert_sorted(waiting, source, compare_latest_first, NULL);
    }
    return blocks;
}
