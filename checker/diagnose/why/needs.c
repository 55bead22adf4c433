// The inputs that a solution uses for an element, in a form that shows nothing of its code, and how
// an attempt's differ from them.
//
// `inputs` has a digest of each buffer's name and of its bytes. `elements` has, by index, three
// lists: of what flows in, of what only steers, and of what is loaded more than once. Each is runs
// of [buffer, first, step, count].
#include "checker/diagnose/why/state.h"

#include <inttypes.h>

enum { RUN_WORDS = 4, MAX_LISTED_ITEMS = 1 << 22 };

static json_t *list_runs(Why *why, const GArray *items)
{
    json_t *runs = json_array();
    const Item *all = (const Item *)items->data;
    for (unsigned first = 0, count = 1; first < items->len; first += count, count = 1) {
        uint64_t step = first + 1 < items->len ? all[first + 1].index - all[first].index : 0;
        while (first + count < items->len && all[first + count].buffer == all[first].buffer &&
               all[first + count].index == all[first].index + count * step)
            count++;
        unsigned buffer = 0;
        if (!g_ptr_array_find(why->inputs, all[first].buffer, &buffer))
            continue; // It is a table in the solution's own code.
        g_autoptr(json_t) run = json_pack("[i, I, I, i]", buffer, (json_int_t)all[first].index,
                                          (json_int_t)(count > 1 ? step : 0), count);
        json_array_extend(runs, run);
    }
    return runs;
}

static json_t *identify(const Buffer *buffer)
{
    return json_pack("[I, I, I]", (json_int_t)g_str_hash(buffer_name(buffer)),
                     (json_int_t)(buffer->digest >> 1), (json_int_t)buffer->element_size);
}

json_t *needs_list(Why *why)
{
    const WhyRequest *request = why->request;
    bool is_for_all = request->index == EVERY_ELEMENT;
    uint64_t after = is_for_all ? array_length(request->array) : request->index + 1;
    json_t *elements = json_object();
    for (uint64_t index = is_for_all ? 0 : request->index, work = 0;
         index < after && work < MAX_LISTED_ITEMS; index++) {
        g_auto(Ancestors) ancestors =
            walk_back(why, why->taken.marks + why_element_offset(why, index),
                      element_size(request->array->type));
        work += why->walked->len;
        if (!ancestors.is_partial && !ancestors.has_unfollowed)
            json_object_set_new(elements, say("%" PRIu64, index),
                                json_pack("[o, o, o]", list_runs(why, ancestors.flowing),
                                          list_runs(why, ancestors.steering),
                                          list_runs(why, ancestors.repeated)));
    }
    json_t *inputs = json_array();
    for (unsigned i = 0; i < why->inputs->len; i++)
        json_array_append_new(inputs, identify(why->inputs->pdata[i]));
    return json_pack("{s:o, s:o}", "inputs", inputs, "elements", elements);
}

// The attempt's buffer that has the same bytes, and for choice the same name too.
static Buffer *match(const Why *why, const json_t *model)
{
    Buffer *best = NULL;
    for (unsigned i = 0; i < why->inputs->len; i++) {
        g_autoptr(json_t) own = identify(why->inputs->pdata[i]);
        bool is_named = json_equal(json_array_get(own, 0), json_array_get(model, 0));
        ((Buffer *)why->inputs->pdata[i])->is_altered |= is_named && !json_equal(own, model);
        bool is_sent = json_integer_value(json_array_get(model, 1)) != 0;
        if (json_equal(json_array_get(own, 1), json_array_get(model, 1)) &&
            json_equal(json_array_get(own, 2), json_array_get(model, 2)) &&
            (is_named || (is_sent && !best)))
            best = why->inputs->pdata[i];
    }
    return best;
}

// False if one of them is in a buffer that the attempt does not have.
static bool read_runs(const GPtrArray *matches, const json_t *runs, GArray *items)
{
    for (size_t i = 0; i + RUN_WORDS <= json_array_size(runs); i += RUN_WORDS) {
        uint64_t words[RUN_WORDS];
        for (size_t j = 0; j < RUN_WORDS; j++)
            words[j] = (uint64_t)json_integer_value(json_array_get(runs, i + j));
        Buffer *buffer = words[0] < matches->len ? matches->pdata[words[0]] : NULL;
        if (!buffer || words[3] > MAX_LISTED_ITEMS - items->len)
            return false;
        for (uint64_t j = 0; j < words[3]; j++)
            g_array_append_vals(items, &(Item){buffer, words[1] + j * words[2], 0}, 1);
    }
    items_settle(items);
    return true;
}

static GArray *leave_out(const GArray *items, const GArray *these, const GArray *those)
{
    GArray *rest = items_new();
    for (const Item *item = (Item *)items->data; item < (Item *)items->data + items->len; item++)
        if (!items_have(these, *item) && !items_have(those, *item))
            g_array_append_val(rest, *item);
    return rest;
}

// One style adds an input where another branches on it, so what steers counts as used. Nothing is
// said of an attempt that uses what the host has worked out for itself.
Difference needs_compare(Why *why, const Ancestors *ancestors)
{
    const json_t *needs = why->request->needs;
    const json_t *lists =
        json_object_get(json_object_get(needs, "elements"), say("%" PRIu64, why->request->index));
    const json_t *models = json_object_get(needs, "inputs");
    g_autoptr(GPtrArray) matches = g_ptr_array_new();
    for (size_t i = 0; i < json_array_size(models); i++)
        g_ptr_array_add(matches, match(why, json_array_get(models, i)));
    why->lacks_input = g_ptr_array_find(matches, NULL, NULL);
    for (unsigned i = 0; i < why->inputs->len && models; i++)
        ((Buffer *)why->inputs->pdata[i])->is_strange =
            !g_ptr_array_find(matches, why->inputs->pdata[i], NULL);
    GArray *flowing = items_new(), *steering = items_new();
    g_autoptr(GArray) repeated = items_new();
    bool is_known = lists && !ancestors->is_partial &&
                    read_runs(matches, json_array_get(lists, 0), flowing) &&
                    read_runs(matches, json_array_get(lists, 1), steering) &&
                    read_runs(matches, json_array_get(lists, 2), repeated);
    for (unsigned i = 0; i < ancestors->flowing->len && is_known; i++) {
        Buffer *buffer = g_array_index(ancestors->flowing, Item, i).buffer;
        is_known = !buffer->is_input || g_ptr_array_find(matches, buffer, NULL) ||
                   why->inputs->len <= matches->len;
    }
    if (!is_known)
        return (Difference){0};
    // What a count is made from only steers.
    bool is_count = flowing->len == 0;
    GArray *needed = is_count ? steering : flowing;
    g_autoptr(GArray) foreign = leave_out(
        is_count && ancestors->flowing->len == 0 ? ancestors->steering : ancestors->flowing,
        flowing, steering);
    Difference difference = {needed, items_new(),
                             leave_out(needed, ancestors->flowing, ancestors->steering),
                             leave_out(ancestors->repeated, repeated, foreign)};
    for (const Item *item = (Item *)foreign->data; item < (Item *)foreign->data + foreign->len;
         item++)
        if (item->buffer->is_input)
            g_array_append_val(difference.foreign, *item);
    return difference;
}
