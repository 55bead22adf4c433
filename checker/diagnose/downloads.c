#include "checker/diagnose/downloads.h"

#include "checker/device/queue.h"
#include "checker/diagnose/elements.h"
#include "checker/diagnose/origins.h"
#include "checker/diagnose/peek.h"
#include "checker/report/download.h"

enum { MAX_DOWNLOADS = 256, MAX_RECORDED_BYTES = 4 << 20, MAX_COVERED_BYTES = 8 << 20 };

typedef struct {
    Stepper stepper;
    Diagnosis *diagnosis;
    Simulator *simulator;
    const GPtrArray *substitutes;
    json_t *record;
    GHashTable *origins;
    GHashTable *unsure; // The allocations that kernels may have written more of than that says.
    GHashTable *shared; // The JSON of each allocation that the host shares, once it is recorded.
    uint64_t bytes;
} Recorder;

// Rows of an allocation, which are evenly spaced.
typedef struct {
    Allocation *allocation;
    uint64_t offset;
    uint64_t width; // In bytes.
    uint64_t height;
    uint64_t depth;
    uint64_t pitch;
    uint64_t target; // Where a copy takes them, or zero.
} Rows;

static void miss_something(Recorder *recorder)
{
    json_object_set_new(recorder->record, "whole", json_false());
}

static void add_axis(NamedArray *array, uint64_t length)
{
    array->shape[array->rank++] = length;
}

// The axes are those of the copy, or else of a declaration, or else of the launch that wrote them.
static void find_shape(NamedArray *array, Rows rows, Elements elements, const Origins *origins)
{
    uint64_t size = element_size(array->type);
    uint64_t length = rows.width / size;
    if (rows.height * rows.depth > 1) {
        if (rows.depth > 1)
            add_axis(array, rows.depth);
        add_axis(array, rows.height);
        add_axis(array, length);
        array->pitch = rows.pitch;
        return;
    }
    Strides strides = origins && origins->unit == size ? origins->strides : (Strides){0};
    if (!elements.inner_rank)
        elements = strides.plane
                       ? (Elements){array->type, 2, {strides.plane / strides.row, strides.row}}
                       : (Elements){array->type, 1, {strides.row}};
    uint64_t inner = 1;
    for (unsigned axis = 0; axis < elements.inner_rank; axis++)
        inner *= elements.inner_shape[axis];
    bool has_rows = inner > 1 && length % inner == 0 && rows.offset == 0;
    if (rows.allocation->size > size)
        add_axis(array, has_rows ? length / inner : length);
    for (unsigned axis = 0; has_rows && axis < elements.inner_rank; axis++)
        add_axis(array, elements.inner_shape[axis]);
}

static const char *name_rows(Recorder *recorder, CallSite *site, Rows rows, const NamedArray *array)
{
    Name name = name_allocation(recorder->diagnosis, site, rows.allocation);
    name = name.text ? name : name_role(recorder->diagnosis, site, ARGUMENT_SOURCE);
    const char *text = name.text ? name.text : "result";
    if (rows.offset > 0)
        return say("(%s + %" G_GUINT64_FORMAT ")", text, rows.offset / element_size(array->type));
    return array->rank == 0 && !rows.allocation->name ? say("*%s", text) : text;
}

// The simulator's own mark of what is computed is gone from memory that the host shares, and from
// what only repeats an input. But it covers what libraries write.
static uint8_t find_origin(const Recorder *recorder, const Origins *origins, Region element,
                           Peeked peeked)
{
    uint8_t origin = origins_at(origins, element.offset);
    if (peeked != PEEK_DONE && !origin)
        return ORIGIN_IS_UNSET;
    bool is_computed =
        region_is_computed(element) || g_hash_table_contains(recorder->unsure, element.allocation);
    return origin | (is_computed ? ORIGIN_IS_COMPUTED : 0);
}

static void lose_track(Recorder *recorder, Allocation *allocation)
{
    g_hash_table_remove(recorder->origins, allocation);
    g_hash_table_add(recorder->unsure, allocation);
}

static void note_overwrite(Recorder *recorder, const Copy *copy)
{
    Allocation *to = copy->to.allocation;
    bool brings_results = !copy->is_fill && copy->from.allocation && copy->from.allocation->stored;
    if (to->stored)
        lose_track(recorder, to);
    if (!brings_results && copy->width * copy->height * copy->depth >= to->size)
        g_hash_table_remove(recorder->unsure, to);
}

static void read_elements(Recorder *recorder, Allocation *allocation, Download *download)
{
    const Origins *origins = g_hash_table_lookup(recorder->origins, allocation);
    NamedArray *array = download->array;
    uint64_t size = element_size(array->type);
    uint64_t length = array_length(array);
    uint8_t *bytes = g_malloc0(length * size);
    uint8_t *flags = g_malloc(length);
    for (uint64_t i = 0; i < length; i++) {
        Region element = {allocation, array_offset(array, i), size};
        flags[i] =
            find_origin(recorder, origins, element,
                        peek_bytes(&(Peek){.trace = recorder->diagnosis->trace},
                                   allocation->base + element.offset, bytes + i * size, size));
    }
    array->bytes = g_bytes_new_take(bytes, length * size);
    download->origins = g_bytes_new_take(flags, length);
    download->block_threads = origins ? origins->block_threads : 0;
    download->grid_threads = origins ? origins->grid_threads : 0;
}

static void substitute(const Recorder *recorder, Allocation *allocation, const NamedArray *array)
{
    uint64_t size = element_size(array->type);
    for (unsigned i = 0; recorder->substitutes && i < recorder->substitutes->len; i++) {
        const NamedArray *other = recorder->substitutes->pdata[i];
        const uint8_t *bytes = g_bytes_get_data(other->bytes, NULL);
        bool is_meant = other->moment == array->moment && other->allocation == array->allocation &&
                        other->offset == array->offset &&
                        g_bytes_get_size(other->bytes) == g_bytes_get_size(array->bytes);
        for (uint64_t j = 0; is_meant && j < array_length(array); j++)
            memcpy(region_bytes((Region){allocation, array_offset(array, j), size}),
                   bytes + j * size, size);
    }
}

// Gives the entry that it adds to the list, or NULL.
static json_t *record_rows(Recorder *recorder, CallSite *site, Rows rows)
{
    Diagnosis *diagnosis = recorder->diagnosis;
    json_t *list = json_object_get(recorder->record, "downloads");
    uint64_t count = rows.height * rows.depth;
    if (json_array_size(list) == MAX_DOWNLOADS || rows.allocation->kind == MEMORY_REGISTERED ||
        rows.width * count > MAX_RECORDED_BYTES - recorder->bytes ||
        !allocation_holds(rows.allocation, rows.allocation->base + rows.offset,
                          (count - 1) * rows.pitch + rows.width)) {
        miss_something(recorder);
        return NULL;
    }
    recorder->bytes += rows.width * count;
    Elements elements;
    bool is_numeric = (elements_of(diagnosis, site, rows.allocation, &elements) ||
                       (rows.target && elements_at(diagnosis, site, rows.target, &elements))) &&
                      (rows.width | rows.offset) % element_size(elements.type) == 0;
    elements = is_numeric ? elements : (Elements){.type = ELEMENT_UINT8};
    NamedArray array = {.type = elements.type,
                        .allocation = allocation_fill_source(rows.allocation),
                        .offset = rows.offset,
                        .moment = site->serial};
    find_shape(&array, rows, elements, g_hash_table_lookup(recorder->origins, rows.allocation));
    array.name = (char *)name_rows(recorder, site, rows, &array);
    Download download = {.array = &array,
                         .is_numeric = is_numeric,
                         .line = diagnose_line(diagnosis, site).line,
                         .is_copied = rows.target != 0};
    read_elements(recorder, rows.allocation, &download);
    substitute(recorder, rows.allocation, &array);
    json_t *entry = download_to_json(&download);
    json_array_append_new(list, entry);
    g_bytes_unref(array.bytes);
    g_bytes_unref(download.origins);
    return entry;
}

static void before_copy(Stepper *stepper, CallSite *site, const Copy *copy)
{
    Recorder *recorder = (Recorder *)stepper;
    const Side *from = &copy->from;
    Allocation *to = copy->to.allocation;
    if (to)
        note_overwrite(recorder, copy);
    if (copy->is_fill || side_is_on_host(from) || (to && !allocation_is_host_visible(to)))
        return;
    if (copy->depth > 1 && from->slice != copy->height * from->pitch)
        miss_something(recorder);
    else
        record_rows(recorder, site,
                    (Rows){from->allocation, from->address - from->allocation->base, copy->width,
                           copy->height, copy->depth, from->pitch, copy->to.address});
}

// The host may have read what an earlier launch left there, but the last is the likely result.
static void record_shared(Recorder *recorder, CallSite *site, Allocation *allocation)
{
    json_t *list = json_object_get(recorder->record, "downloads");
    const json_t *earlier = g_hash_table_lookup(recorder->shared, allocation);
    for (size_t i = 0; earlier && i < json_array_size(list); i++) {
        if (json_array_get(list, i) != earlier)
            continue;
        json_array_remove(list, i);
        recorder->bytes -= allocation->size;
        miss_something(recorder);
    }
    g_hash_table_insert(
        recorder->shared, allocation,
        record_rows(
            recorder, site,
            (Rows){.allocation = allocation, .width = allocation->size, .height = 1, .depth = 1}));
}

static void before(Stepper *stepper, CallSite *site G_GNUC_UNUSED)
{
    Simulator *simulator = ((Recorder *)stepper)->simulator;
    simulator_restart_coverage(simulator,
                               simulator_status(simulator).used_bytes <= MAX_COVERED_BYTES);
}

static bool after(Stepper *stepper, CallSite *site, Launch *launch, Status status G_GNUC_UNUSED)
{
    Recorder *recorder = (Recorder *)stepper;
    const Trace *trace = recorder->diagnosis->trace;
    const GPtrArray *coverage = simulator_coverage(recorder->simulator);
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; coverage && i < coverage->len; i++) {
        origins_note(recorder->origins, coverage->pdata[i],
                     launch && !launch->kernel->has_children ? launch : NULL);
        g_hash_table_add(covered, ((Coverage *)coverage->pdata[i])->allocation);
    }
    if (launch && launch->kernel->uses_printf)
        miss_something(recorder);
    // These may write to memory that the host shares, or call the host, with no launch to show it.
    if (!site && trace_has_called(trace, CALL_LIBRARY | CALL_INSTANTIATES | CALL_HOST_FUNCTION))
        miss_something(recorder);
    bool has_graphs = trace_has_called(trace, CALL_INSTANTIATES);
    for (unsigned i = 0; (launch || has_graphs) && i < trace->memory.by_address->len; i++) {
        Allocation *allocation = trace->memory.by_address->pdata[i];
        bool is_written = allocation->writer && allocation->writer->site == site;
        if ((is_written || (has_graphs && allocation->stored)) &&
            !g_hash_table_contains(covered, allocation))
            lose_track(recorder, allocation);
        if (is_written && allocation_is_host_visible(allocation) && allocation->storage)
            record_shared(recorder, site, allocation);
    }
    return true;
}

Stepper *downloads_new(Diagnosis *diagnosis, Simulator *simulator, const GPtrArray *substitutes,
                       json_t *record)
{
    json_object_update_new(record, json_pack("{s:[], s:b}", "downloads", "whole", true));
    Recorder recorder = {.stepper = {.before = before, .after = after, .before_copy = before_copy},
                         .diagnosis = diagnosis,
                         .simulator = simulator,
                         .substitutes = substitutes,
                         .record = record,
                         .origins = origins_new(),
                         .unsure = g_hash_table_new(NULL, NULL),
                         .shared = g_hash_table_new(NULL, NULL)};
    return g_memdup2(&recorder, sizeof recorder);
}
