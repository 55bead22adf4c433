// Watches a run for the bytes that were asked about, and takes them with their marks: when the host
// last copies them back, or else as they are at the end.
#include "checker/base/spelling.h"
#include "checker/device/queue.h"
#include "checker/diagnose/why/state.h"
#include "checker/simulator/rehearsal.h"
#include "checker/trace/digest.h"

#include <inttypes.h>

static void take(Why *why, bool is_fetched)
{
    Subject subject = why->sought;
    if (!subject.region.allocation || !subject.region.allocation->storage ||
        (why->taken.is_fetched && !is_fetched))
        return;
    g_free(why->taken.bytes);
    g_free(why->taken.marks);
    subject.bytes = g_memdup2(region_peek(subject.region), subject.region.size);
    subject.marks = g_new(NodeId, subject.region.size);
    trail_read_marks(why->trail, subject.region, subject.marks);
    subject.cue_count = rehearsal_count_cues(why->trail);
    subject.is_fetched = is_fetched;
    subject.is_unknown = subject.region.allocation->is_unknown;
    why->taken = subject;
}

static Allocation *find_numbered(const Why *why, uint32_t number)
{
    const GPtrArray *all = why->diagnosis->trace->memory.by_address;
    for (unsigned i = 0; i < all->len; i++)
        if (((Allocation *)all->pdata[i])->storage &&
            allocation_fill_source(all->pdata[i]) == number)
            return all->pdata[i];
    return NULL;
}

static bool seek_array(Why *why, const Peek *peek, Subject *subject, uint64_t *on_host)
{
    const NamedArray *array = why->request->array;
    if (array->moment)
        subject->region = (Region){find_numbered(why, array->allocation), array->offset, 0};
    else
        question_resolve(why, peek, array->name + (*array->name == '*'), subject, on_host);
    subject->region.size =
        why_element_offset(why, array_length(array) - 1) + element_size(array->type);
    subject->is_typed = true;
    subject->type = array->type;
    return subject->region.allocation != NULL;
}

// An array that the host fills by way of some other memory is known by what it holds.
static void take_if_alike(Why *why, Allocation *allocation, uint64_t offset)
{
    const NamedArray *array = why->request->array;
    Region region = {allocation, offset, array ? g_bytes_get_size(array->bytes) : 0};
    if (!array || array->moment || why->taken.is_fetched || !allocation->storage ||
        !allocation_holds(allocation, allocation->base + offset, region.size) ||
        memcmp(region_peek(region), g_bytes_get_data(array->bytes, NULL), region.size) != 0)
        return;
    Subject sought = why->sought;
    why->sought = (Subject){region, .is_typed = true, .type = array->type};
    take(why, false);
    why->sought = sought;
}

static bool seek_place(Why *why, const CallSite *site, Subject *subject)
{
    char *end = NULL;
    Region *region = &subject->region;
    region->allocation = find_numbered(why, (uint32_t)g_ascii_strtoull(why->element + 1, &end, 10));
    region->offset = *end == '+' ? g_ascii_strtoull(end + 1, &end, 10) : 0;
    region->size = *end == ':' ? g_ascii_strtoull(end + 1, &end, 10) : 1;
    if (!region->allocation || region->size == 0)
        return false;
    // A buffer keeps the type that it is first found with, and no pointer leads to a new one yet.
    if (why->moment ? site->serial < why->moment : site == region->allocation->allocated)
        return false;
    Buffer *buffer = buffers_find(why, site, region->allocation, region->offset);
    g_autoptr(GArray) one = items_new();
    g_array_append_vals(one, &(Item){buffer, buffer_index(buffer, region->offset), 0}, 1);
    const char *quoted = items_say(why, one, false);
    subject->text = say("%.*s", (int)strlen(quoted) - 2, quoted + 1);
    subject->is_typed = buffer->is_typed && buffer->element_size == region->size;
    subject->type = buffer->type;
    return true;
}

// An element on the host stands for the one on the device that a copy is about to bring there.
static bool map_to_device(const Copy *copy, uint64_t address, Subject *subject)
{
    uint64_t distance = address - copy->to.address;
    uint64_t row = copy->height > 1 ? distance / MAX(copy->to.pitch, 1) : 0;
    distance -= row * copy->to.pitch;
    subject->region.allocation = copy->from.allocation;
    subject->region.offset =
        copy->from.address - copy->from.allocation->base + row * copy->from.pitch + distance;
    return row < copy->height && distance < copy->width;
}

// `download` is NULL unless one is about to be made. Says whether the name leads anywhere.
static bool seek(Why *why, const CallSite *site, const Launch *launch, const Copy *download)
{
    Peek peek = {why->diagnosis->trace, why->host, site, launch};
    Subject subject = {0};
    uint64_t on_host = 0;
    bool is_found = why->request->array ? seek_array(why, &peek, &subject, &on_host)
                    : *why->element == '#'
                        ? seek_place(why, site, &subject)
                        : question_resolve(why, &peek, why->element, &subject, &on_host);
    if (download && on_host && map_to_device(download, on_host, &subject))
        is_found = true;
    const Region *region = &subject.region;
    if (!is_found || !allocation_holds(region->allocation,
                                       region->allocation->base + region->offset, region->size))
        return false;
    why->sought = subject;
    return true;
}

static bool fetches(const Copy *copy, Region region)
{
    uint64_t start = region.allocation->base + region.offset;
    uint64_t span =
        (copy->depth - 1) * copy->from.slice + (copy->height - 1) * copy->from.pitch + copy->width;
    return copy->from.allocation == region.allocation && start + region.size > copy->from.address &&
           start < copy->from.address + span;
}

static void before_copy(Stepper *stepper, CallSite *site, const Copy *copy)
{
    Why *why = (Why *)stepper;
    Allocation *to = copy->to.allocation;
    if (copy->is_fill)
        return;
    if (side_is_on_host(&copy->from) && to) {
        buffers_add_input(why, site, to, copy->to.address - to->base);
        if (why->request->array)
            g_array_append_vals(why->uploads, copy, 1);
    }
    bool is_download = copy->from.allocation && (!to || allocation_is_host_visible(to));
    if (is_download && (!why->moment || why->moment == site->serial) &&
        seek(why, site, NULL, copy) && fetches(copy, why->sought.region)) {
        why->sought.fetcher = site_ref(site);
        take(why, true);
    } else if (is_download) {
        take_if_alike(why, copy->from.allocation, copy->from.address - copy->from.allocation->base);
    }
}

// Two programs know an input to be the same by its bytes, wherever they put them.
static void digest_uploads(Why *why, const CallSite *site)
{
    for (unsigned i = 0; i < why->uploads->len; i++) {
        const Copy *copy = &g_array_index(why->uploads, Copy, i);
        Allocation *to = copy->to.allocation;
        for (uint64_t row = 0; to->storage && row < copy->height; row++) {
            Region region = {to, copy->to.address - to->base + row * copy->to.pitch, copy->width};
            Buffer *buffer = buffers_find(why, site, to, region.offset);
            const uint8_t *bytes = region_peek(region);
            for (uint64_t at = 0; at < region.size; at++)
                buffer->digest = digest_add(buffer->digest, (uint64_t)(bytes[at] + 1) << 32);
        }
    }
    g_array_set_size(why->uploads, 0);
}

static void before(Stepper *stepper G_GNUC_UNUSED, CallSite *site G_GNUC_UNUSED)
{
}

static bool after(Stepper *stepper, CallSite *site, Launch *launch, Status status G_GNUC_UNUSED)
{
    Why *why = (Why *)stepper;
    digest_uploads(why, site);
    if (launch && why->request->expected)
        g_array_append_vals(why->launched, (SourceLine[]){diagnose_line(why->diagnosis, site)}, 1);
    const GPtrArray *all = why->diagnosis->trace->memory.by_address;
    for (unsigned i = 0; launch && why->request->array && i < all->len; i++)
        if (((Allocation *)all->pdata[i])->kind == MEMORY_MANAGED &&
            ((Allocation *)all->pdata[i])->storage)
            buffers_add_input(why, site, all->pdata[i], 0);
    if (site && !why->taken.is_fetched)
        seek(why, site, launch, NULL);
    bool is_due = !site || (why->moment && site->serial >= why->moment);
    if (is_due)
        take(why, why->moment);
    return !is_due;
}

static void before_free(void *data, Allocation *allocation)
{
    Why *why = data;
    if (allocation == why->sought.region.allocation)
        take(why, false);
    else if (allocation_is_host_visible(allocation) && allocation->stored)
        take_if_alike(why, allocation, 0);
}

static uint32_t find_element_size(void *data, const CallSite *site, Allocation *allocation)
{
    return (uint32_t)buffers_find(data, site, allocation, 0)->element_size;
}

Why *why_new(Diagnosis *diagnosis, Host *host, Simulator *simulator, const WhyRequest *request)
{
    const char *at = request->element ? strrchr(request->element, '@') : NULL;
    Why *why = g_new(Why, 1);
    *why = (Why){.stepper = {.before = before, .after = after, .before_copy = before_copy},
                 .diagnosis = diagnosis,
                 .host = host,
                 .request = request,
                 .element = at ? say("%.*s", (int)(at - request->element), request->element)
                               : request->element,
                 .moment = at               ? g_ascii_strtoull(at + 1, NULL, 10)
                           : request->array ? request->array->moment
                                            : 0,
                 .names = g_ptr_array_new(),
                 .buffers = g_hash_table_new(NULL, NULL),
                 .inputs = g_ptr_array_new(),
                 .launched = g_array_new(FALSE, FALSE, sizeof(SourceLine)),
                 .uploads = g_array_new(FALSE, FALSE, sizeof(Copy)),
                 .walked = g_array_new(FALSE, FALSE, sizeof(NodeId))};
    GArray *blocks = request->blocks ? g_array_new(FALSE, FALSE, sizeof(BlockName)) : NULL;
    for (size_t i = 0; i < json_array_size(request->blocks); i += 2) {
        BlockName name = {(uint64_t)json_integer_value(json_array_get(request->blocks, i)),
                          (uint64_t)json_integer_value(json_array_get(request->blocks, i + 1))};
        g_array_append_val(blocks, name);
    }
    why->trail = simulator_start_trail(simulator, (TrailSettings){.max_nodes = request->max_nodes,
                                                                  .blocks = blocks,
                                                                  .keeps_script = request->expected,
                                                                  .element_size = find_element_size,
                                                                  .before_free = before_free,
                                                                  .data = why});
    return why;
}

Stepper *why_stepper(Why *why)
{
    return &why->stepper;
}

static json_t *complain(Why *why)
{
    if (why->complaint || why->request->array || *why->element == '#')
        return json_pack(
            "{s:o}", "error",
            json_text(why->complaint ? why->complaint : "the run has no such element"));
    g_ptr_array_add(why->names, NULL);
    const char *root = why->element + strspn(why->element, "* ");
    g_autofree char *name = g_strndup(root, strcspn(root, "[ "));
    g_autofree char *advice = why->names->len > 1
                                  ? spelling_advise(name, (const char *const *)why->names->pdata)
                                  : g_strdup("");
    return json_pack(
        "{s:o}", "error",
        json_text(g_strchomp(g_strdup_printf(
            "`%s` is in no memory that the device has, and no copy brings it from there. %s",
            why->element, advice))));
}

static json_t *list_blocks(const Ancestors *ancestors)
{
    g_autoptr(GArray) blocks = trail_choose_blocks(ancestors->authors, MAX_TRAIL_NODES);
    json_t *list = json_array();
    for (unsigned i = 0; i < blocks->len; i++) {
        const BlockName *name = &g_array_index(blocks, BlockName, i);
        json_array_append_new(list, json_integer((json_int_t)name->launch_number));
        json_array_append_new(list, json_integer((json_int_t)name->block));
    }
    return list;
}

json_t *why_answer(Why *why)
{
    const WhyRequest *request = why->request;
    if (!why->taken.is_fetched)
        take(why, false);
    if (!why->taken.bytes)
        return complain(why);
    why->reached = g_malloc0(trail_length(why->trail));
    if (request->lists_needs && request->index == EVERY_ELEMENT)
        return json_pack("{s:o}", "needs", needs_list(why));
    uint64_t start = request->array ? why_element_offset(why, request->index) : 0;
    uint64_t size = request->array ? element_size(request->array->type) : why->taken.region.size;
    json_t *needs = request->lists_needs ? needs_list(why) : NULL;
    g_auto(Ancestors) ancestors = walk_back(why, why->taken.marks + start, size);
    json_t *answer =
        json_pack("{s:o*, s:o*}", "needs", needs, "blocks",
                  ancestors.has_unfollowed && !request->blocks ? list_blocks(&ancestors) : NULL);
    if (request->lists_needs)
        return answer;
    if (request->array)
        why->taken.text = array_name_element(request->array, request->index);
    json_t *story = story_tell(why, &ancestors, why->taken.bytes + start);
    json_object_set_new(answer, "why", story);
    if (request->expected && !json_object_get(answer, "blocks")) {
        Difference difference = needs_compare(why, &ancestors);
        json_object_update_new(story,
                               json_pack("{s:s*, s:s*, s:s*, s:s*}", "repeated",
                                         items_say(why, difference.repeated, false), "needs",
                                         items_say(why, difference.needed, false), "foreign",
                                         items_say(why, difference.foreign, false), "missing",
                                         items_say(why, difference.missing, false)));
        json_object_set_new(answer, "suspects", suspects_find(why, &ancestors, &difference));
    }
    return answer;
}
