// Puts the trail of one element into words: who wrote it, from what, and by which way.
#include "checker/diagnose/why/state.h"

#include <math.h>

enum { MAX_LISTED_INPUTS = 1 << 16, MAX_STOPS = 24 };

SourceLine story_line(const Why *why, const Node *node)
{
    const Author *author = trail_author(why->trail, node);
    return node->line     ? place_line(why->diagnosis, node->line)
           : author->site ? diagnose_line(why->diagnosis, author->site)
                          : (SourceLine){0};
}

static json_t *describe_value(const Subject *subject, const uint8_t *bytes)
{
    long double value = element_read(subject->type, bytes);
    g_autofree char *text = element_format(subject->type, value);
    return !isfinite(value) || value > INT64_MAX
               ? (element_is_real(subject->type) && isfinite(value) ? json_real((double)value)
                                                                    : json_string(text))
           : element_is_real(subject->type) ? json_real(g_ascii_strtod(text, NULL))
                                            : json_integer((json_int_t)value);
}

static json_t *list_inputs(const Why *why, const GArray *items)
{
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(items->len, MAX_LISTED_INPUTS); i++) {
        const Item *item = &g_array_index(items, Item, i);
        json_array_append_new(
            list, json_pack("{s:o, s:I, s:i}", "name", json_text(buffer_name(item->buffer)),
                            "index", (json_int_t)item->index, "line",
                            story_line(why, trail_node(why->trail, item->node)).line));
    }
    return list;
}

static Actor actor_of(const Why *why, const Node *node)
{
    const Author *author = trail_author(why->trail, node);
    const NodeAccess *access = trail_access(why->trail, node);
    return (Actor){author->site, author->launch, author->block,
                   .thread = access ? access->thread : 0};
}

// What goes after "it was".
static const char *say_writer(const Why *why, NodeId id)
{
    const Node *node = trail_node(why->trail, id);
    Actor actor = actor_of(why, node);
    switch (id ? node->kind : NODE_UNWRITTEN) {
    case NODE_STORE:
        return say("written by %s", say_actor(&actor));
    case NODE_ATOMIC:
        return say("last changed, atomically, by %s", say_actor(&actor));
    case NODE_SENT:
        return node->steer ? say("copied by %s from what the host sent", say_call(actor.site))
               : actor.site && !actor.launch && trail_access(why->trail, node)->size
                   ? say("sent by %s, and no thread has written it since", say_call(actor.site))
                   : "set by the host or by an initialiser, and no thread has written it since";
    case NODE_FILL:
        return say("set by %s, and no thread has written it since", say_call(actor.site));
    case NODE_COPY:
        return say("copied by %s", say_call(actor.site));
    case NODE_LIBRARY:
        return say("computed by %s", say_call(actor.site));
    case NODE_UNFOLLOWED:
        return say("written by block %s in `%s`", say_block(&actor), actor.launch->kernel->name);
    default:
        return "written by no thread and by no copy";
    }
}

// All that one line did to one buffer on the way.
typedef struct {
    SourceLine at;
    NodeKind kind;
    const Allocation *allocation;
    GArray *items;
    NodeId first;
    bool is_by_many;
} Stop;

static void add_to_stop(Why *why, GArray *stops, NodeId id)
{
    const Node *node = trail_node(why->trail, id);
    const NodeAccess *access = trail_access(why->trail, node);
    Stop *stop = (Stop *)stops->data, *end = stop + stops->len;
    const Allocation *allocation = access ? access->allocation : NULL;
    while (stop < end && (stop->kind != node->kind || stop->allocation != allocation ||
                          trail_node(why->trail, stop->first)->line != node->line ||
                          (!node->line && story_line(why, node).line != stop->at.line)))
        stop++;
    if (stop == end && stops->len == MAX_STOPS)
        return;
    if (stop == end) {
        g_array_append_vals(
            stops, &(Stop){story_line(why, node), node->kind, allocation, items_new(), id, false},
            1);
        stop = &g_array_index(stops, Stop, stops->len - 1);
    }
    Actor one = actor_of(why, trail_node(why->trail, stop->first)), other = actor_of(why, node);
    stop->is_by_many |=
        one.launch != other.launch || one.block != other.block || one.thread != other.thread;
    if (access && node->kind < NODE_SENT)
        items_add(why, stop->items, id);
}

static const char *say_stop(Why *why, const Stop *stop)
{
    Actor actor = actor_of(why, trail_node(why->trail, stop->first));
    items_settle(stop->items);
    const char *what = items_say(why, stop->items, false);
    const char *who = !actor.launch      ? say_call(actor.site)
                      : stop->is_by_many ? "several threads"
                                         : say_thread(&actor);
    const char *whole =
        stop->allocation && !what
            ? say("`%s`",
                  buffer_name(buffers_find(why, actor.site, (Allocation *)stop->allocation, 0)))
            : NULL;
    switch (stop->kind) {
    case NODE_STORE:
        return say("%s wrote %s", who, what);
    case NODE_ATOMIC:
        return say("%s changed %s atomically", who, what);
    case NODE_INPUT:
        return say("%s read %s", who, what);
    case NODE_UNWRITTEN:
        return say("%s read %s, which nothing had written", who, what);
    case NODE_COMPUTE:
        return "values were combined";
    case NODE_EXCHANGE:
        return "lanes of a warp passed it on";
    case NODE_FILL:
        return say("%s set %s", who, whole);
    case NODE_COPY:
        return say("%s copied it to %s", who, whole);
    default:
        return say("%s computed %s, and the trail ends there", who, whole);
    }
}

// The latest come first.
static json_t *list_stops(Why *why)
{
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof(Stop));
    for (unsigned i = 0; i < why->walked->len; i++) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        bool combines = node->kind == NODE_COMPUTE &&
                        trail_node(why->trail, node->from[0])->has_input &&
                        trail_node(why->trail, node->from[1])->has_input;
        bool moves =
            node->kind >= NODE_EXCHANGE && node->kind != NODE_SENT && node->kind != NODE_UNFOLLOWED;
        if (why->reached[id] == REACH_FLOWS && (combines || moves))
            add_to_stop(why, stops, id);
    }
    json_t *list = json_array();
    for (const Stop *stop = (Stop *)stops->data; stop < (Stop *)stops->data + stops->len; stop++) {
        json_array_append_new(list,
                              json_pack("{s:o, s:i, s:o}", "file", json_text(stop->at.file), "line",
                                        stop->at.line, "text", json_text(say_stop(why, stop))));
        g_array_unref(stop->items);
    }
    return list;
}

json_t *story_tell(Why *why, const Ancestors *ancestors, const uint8_t *value)
{
    const Subject *subject = &why->taken;
    const Node *node = trail_node(why->trail, ancestors->writer);
    Actor actor = actor_of(why, node);
    bool is_by_thread = node->kind == NODE_STORE || node->kind == NODE_ATOMIC;
    bool has_line = ancestors->writer && node->kind != NODE_UNFOLLOWED &&
                    (node->kind != NODE_SENT || trail_access(why->trail, node)->size);
    SourceLine at = has_line ? story_line(why, node) : (SourceLine){0};
    bool has_value = subject->is_typed && ancestors->writer;
    g_autofree char *text =
        has_value ? element_format(subject->type, element_read(subject->type, value)) : NULL;
    // What a count is made from only steers.
    const GArray *inputs = ancestors->flowing->len > 0 ? ancestors->flowing : ancestors->steering;
    json_t *story =
        json_pack("{s:o, s:o?, s:s?, s:o, s:o?, s:o}", "element", json_text(subject->text), "value",
                  has_value ? describe_value(subject, value) : NULL, "text", text, "file",
                  json_text(at.file), "line", at.line ? json_integer(at.line) : NULL, "writer",
                  json_text(say_writer(why, ancestors->writer)));
    if (is_by_thread)
        json_object_update_new(story, json_pack("{s:o, s:I, s:i}", "kernel",
                                                json_text(actor.launch->kernel->name), "block",
                                                (json_int_t)actor.block, "thread", actor.thread));
    json_object_update_new(
        story,
        json_pack("{s:o, s:i, s:o, s:o, s:o, s:b, s:b}", "inputs", list_inputs(why, inputs),
                  "input_count", inputs->len, "made_from",
                  json_text(items_say(why, ancestors->flowing, true)), "chosen_by",
                  json_text(items_say(why, ancestors->steering, true)), "steps", list_stops(why),
                  "partial", ancestors->is_partial, "sampled", subject->is_unknown));
    return story;
}
