// The clues in a trail: where an input came in that does not belong, what decided that one was left
// out, or what let other elements be written.
#include "checker/diagnose/why/inquest.h"

typedef struct {
    Inquest *inquest;
    Why *why;
    float *weights;     // For each node: how much it and the lines behind it are suspected,
    const char **notes; // and why.
} Spreading;

static void suspect(const Spreading *spreading, SourceLine at, double weight, const char *note)
{
    inquest_add(spreading->inquest, at, (Clue){CLUE_TRAIL, weight, note});
}

static void suspect_launch(const Spreading *spreading, const CallSite *site, bool is_shape,
                           double weight)
{
    clues_from_launch(spreading->inquest, site, is_shape, WHOLE_LIST,
                      (Clue){CLUE_TRAIL, weight, NULL});
}

static void seed(Spreading *spreading, NodeId id, double weight, const char *note)
{
    if (id && weight > spreading->weights[id]) {
        spreading->weights[id] = (float)weight;
        spreading->notes[id] = note;
    }
}

// Suspicion of an index or a test spreads to all that it was worked out from, but for the data.
static void spread(Spreading *spreading)
{
    const Why *why = spreading->why;
    g_autoptr(GHashTable) best = g_hash_table_new(NULL, NULL); // A node for each line or launch.
    for (NodeId id = trail_length(why->trail); id-- > 1;) {
        double weight = spreading->weights[id];
        if (weight <= 0)
            continue;
        const Node *node = trail_node(why->trail, id);
        bool is_host = node->kind == NODE_LAUNCH || !node->line;
        void *key =
            is_host ? (void *)trail_author(why->trail, node)->site : GUINT_TO_POINTER(node->line);
        if (weight > spreading->weights[GPOINTER_TO_UINT(g_hash_table_lookup(best, key))])
            g_hash_table_insert(best, key, GUINT_TO_POINTER(id));
        bool is_branch = node->kind == NODE_BRANCH;
        const NodeId links[] = {is_branch ? 0 : node->from[0], is_branch ? 0 : node->from[1],
                                node->steer, node->control};
        for (unsigned i = 0; i < G_N_ELEMENTS(links); i++) {
            const Node *link = trail_node(why->trail, links[i]);
            bool is_elsewhere = link->line != node->line;
            double faded = weight * (is_elsewhere ? FADE : 1) *
                           (link->kind == NODE_BRANCH && !is_branch ? FADE * FADE : 1);
            if (links[i] && faded > spreading->weights[links[i]])
                seed(spreading, links[i], faded,
                     !is_elsewhere || !node->line
                         ? spreading->notes[id]
                         : say(link->kind == NODE_BRANCH ? "it decides whether line %d runs"
                                                         : "it sets a value that line %d uses",
                               place_line(why->diagnosis, node->line).line));
        }
    }
    g_autoptr(GList) chosen = g_hash_table_get_values(best);
    for (const GList *item = chosen; item; item = item->next) {
        NodeId id = GPOINTER_TO_UINT(item->data);
        const Node *node = trail_node(why->trail, id);
        if (node->kind == NODE_LAUNCH)
            suspect_launch(spreading, trail_author(why->trail, node)->site, false,
                           spreading->weights[id] * FADE * FADE);
        else if (node->kind != NODE_SENT)
            suspect(spreading, story_line(why, node), spreading->weights[id], spreading->notes[id]);
    }
}

// No thread wrote it, so the lead is what let the others be written, or any store at all.
static void clues_from_absence(Spreading *spreading, const char *name)
{
    const Why *why = spreading->why;
    const char *guard = say("it decides which threads write to `%s`", name);
    const char *index = say("it decides which element of `%s` a thread writes", name);
    bool has_store = false;
    const CallSite *last = NULL;
    for (int is_any = false; is_any <= true && !has_store; is_any++)
        for (NodeId id = trail_length(why->trail); id-- > 1;) {
            const Node *node = trail_node(why->trail, id);
            bool is_store = node->kind == NODE_STORE || node->kind == NODE_ATOMIC;
            if (is_any ? !is_store && node->kind != NODE_BRANCH
                       : !is_store || trail_access(why->trail, node)->allocation !=
                                          why->taken.region.allocation)
                continue;
            has_store = true;
            seed(spreading, is_store ? node->control : id, 1, guard);
            seed(spreading, is_store ? node->steer : 0, 0.95, index);
            const CallSite *site = trail_author(why->trail, node)->site;
            if (site != last)
                suspect_launch(spreading, last = site, true, 0.9);
        }
}

// For each node of the walk: an input that it carries, if it carries none but those that are among
// some items; or, with `by_buffer`, that are in their buffers.
static NodeId *find_carriers(Why *why, const GArray *among, bool by_buffer)
{
    NodeId *carried = g_new0(NodeId, trail_length(why->trail));
    g_autoptr(GArray) items = items_new();
    g_autoptr(GHashTable) buffers = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; among && i < among->len; i++)
        g_hash_table_add(buffers, g_array_index(among, Item, i).buffer);
    for (unsigned i = why->walked->len; among && among->len > 0 && i-- > 0;) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        g_array_set_size(items, 0);
        if (node->kind == NODE_INPUT)
            items_add(why, items, id);
        const Item *item = items->len > 0 ? (const Item *)items->data : NULL;
        if (item &&
            (by_buffer ? g_hash_table_contains(buffers, item->buffer) : items_have(among, *item)))
            carried[id] = id;
        bool is_pure = node->kind != NODE_BRANCH && node->kind != NODE_INPUT;
        for (int j = 0; j < 2 && is_pure; j++)
            is_pure = carried[node->from[j]] || !trail_node(why->trail, node->from[j])->has_input;
        if (is_pure)
            carried[id] = MAX(carried[node->from[0]], carried[node->from[1]]);
    }
    return carried;
}

static const char *say_foreign(const Spreading *spreading, NodeId input, const char *verb)
{
    const Inquest *inquest = spreading->inquest;
    g_autoptr(GArray) items = items_new();
    items_add(inquest->why, items, input);
    return say("it %s %s, which %s", verb, items_say(inquest->why, items, false),
               inquest->extra == inquest->difference->foreign ? "does not belong"
                                                              : "is used twice");
}

// Whether a store replaced a result that then came to nothing.
static bool loses_result(const Why *why, const Node *node)
{
    const NodeAccess *access = node->kind == NODE_STORE ? trail_access(why->trail, node) : NULL;
    const Node *lost = access ? trail_node(why->trail, access->overwritten) : NULL;
    return lost && (lost->kind == NODE_STORE || lost->kind == NODE_ATOMIC) && lost->has_input &&
           !why->reached[access->overwritten] &&
           (memory_is(access->allocation->kind, MEMORY_IS_GLOBAL) ||
            trail_author(why->trail, lost) == trail_author(why->trail, node));
}

// What a node on the way to the element has to do with the inputs that are amiss.
typedef enum {
    PART_IN_SAME,    // None is amiss.
    PART_IN_FOREIGN, // It carries only what does not belong, and nothing is lacking.
    PART_IN_SWAPPED, // The same, but in the place of what is needed.
    PART_IN_SHORT,   // It carries only from buffers of which something is lacking.
    PART_BESIDE_SHORT,
    PART_BESIDE_FOREIGN,
    PART_COUNT,
} Part;

// How far each part makes a suspect of the node's own line, its index, its test and its launch.
static const struct {
    double own, index, test, shape;
} parts[] = {
    [PART_IN_SAME] = {1, 0.5, 0.6, 0.3},         [PART_IN_FOREIGN] = {0.9, 0.8, 1, 0.4},
    [PART_IN_SWAPPED] = {1, 0.95, 0.7, 0.4},     [PART_IN_SHORT] = {0.85, 0.8, 1, 0.7},
    [PART_BESIDE_SHORT] = {0.7, 0.55, 0.9, 0.7}, [PART_BESIDE_FOREIGN] = {0.6, 0.6, 0.6, 0.3}};

static void clues_from_inputs(Spreading *spreading)
{
    const Difference *difference = spreading->inquest->difference;
    Why *why = spreading->why;
    bool has_foreign = spreading->inquest->has_foreign;
    bool lacks_some = spreading->inquest->lacks_some;
    g_autofree NodeId *carried = find_carriers(
        why, has_foreign ? spreading->inquest->extra : difference->missing, !has_foreign);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (unsigned i = why->walked->len; i-- > 0;) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        if (why->reached[id] != REACH_FLOWS || node->kind == NODE_SENT)
            continue;
        // Where what does not belong meets the rest, the wrong operand may have been named.
        bool meets =
            has_foreign && !carried[id] && (carried[node->from[0]] || carried[node->from[1]]);
        if (meets && g_hash_table_add(met, GUINT_TO_POINTER(~(unsigned)node->line)))
            suspect(spreading, story_line(why, node), 1.05,
                    say_foreign(spreading, MAX(carried[node->from[0]], carried[node->from[1]]),
                                "takes in"));
        if (lacks_some && loses_result(why, node))
            suspect(spreading, story_line(why, node), 1.1, "it overwrites an earlier result");
        Part part = has_foreign  ? (!carried[id] ? PART_BESIDE_FOREIGN
                                    : lacks_some ? PART_IN_SWAPPED
                                                 : PART_IN_FOREIGN)
                    : lacks_some ? (carried[id] ? PART_IN_SHORT : PART_BESIDE_SHORT)
                                 : PART_IN_SAME;
        seed(spreading, node->steer, parts[part].index,
             "its index decides which elements are used");
        seed(spreading, node->control, parts[part].test,
             part == PART_IN_FOREIGN ? "its test may let in too much"
             : lacks_some            ? "its test may leave out what is lacking"
                                     : "its test decides which steps are made");
        const Author *author = trail_author(why->trail, node);
        if (node->kind == NODE_LAUNCH) {
            seed(spreading, id, parts[part].own * FADE, NULL);
            continue;
        }
        // A load, a store or an exchange chooses what it passes on, where arithmetic does not.
        bool chooses = node->steer;
        uintptr_t key =
            ((node->line ? node->line : (uintptr_t)author->site) * PART_COUNT + part) * 2 + chooses;
        if (!g_hash_table_add(met, (void *)key))
            continue;
        bool is_astray = has_foreign && carried[id] && chooses;
        suspect(spreading, story_line(why, node),
                parts[part].own * (chooses == (part == PART_IN_SAME) ? FADE : 1),
                is_astray ? say_foreign(spreading, carried[id],
                                        node->kind == NODE_INPUT ? "reads" : "passes on")
                : chooses ? "it passes the value on"
                          : "it works out the value");
        if (author->launch)
            suspect_launch(spreading, author->site, true, parts[part].shape);
    }
}

// With no input at all, the test that kept the writer from them is on no path to the element.
static void clues_from_tests(Spreading *spreading)
{
    const Why *why = spreading->why;
    NodeId store = 0;
    for (unsigned i = 0; i < why->walked->len; i++) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        if (why->reached[id] == REACH_FLOWS && node->kind == NODE_INPUT)
            return;
        store = !store && node->kind == NODE_STORE ? id : store;
    }
    const Node *writer = trail_node(why->trail, store);
    if (store)
        suspect(spreading, story_line(why, writer), 1,
                "it stores a value that is made from no input");
    for (NodeId id = 1; id < store; id++) {
        const Node *node = trail_node(why->trail, id);
        if (node->kind == NODE_BRANCH &&
            trail_author(why->trail, node) == trail_author(why->trail, writer))
            seed(spreading, id, 0.9, "its test may leave out what is lacking");
    }
}

void clues_from_trail(Inquest *inquest, bool is_written)
{
    Why *why = inquest->why;
    g_autofree float *weights = g_new0(float, trail_length(why->trail));
    g_autofree const char **notes = g_new0(const char *, trail_length(why->trail));
    Spreading spreading = {inquest, why, weights, notes};
    const char *name = why->request->array->name;
    if (!is_written)
        clues_from_absence(&spreading, name + (*name == '*'));
    clues_from_inputs(&spreading);
    if (inquest->lacks_some)
        clues_from_tests(&spreading);
    spread(&spreading);
}
