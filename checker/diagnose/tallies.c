// What a launch wrote, and what each line cost, in the program's own words.
#include "checker/diagnose/inspection.h"
#include "checker/diagnose/words.h"
#include "checker/simulator/counts.h"

static json_t *list_bytes(const uint8_t *bytes, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_integer(bytes[i]));
    return list;
}

// These two give NULL if there are none.
static json_t *describe_fragments(const Diagnosis *diagnosis, const Sights *sights)
{
    json_t *list = sights->fragment_count ? json_array() : NULL;
    for (const SeenFragment *seen = sights->fragments;
         seen < sights->fragments + sights->fragment_count; seen++) {
        size_t count = (size_t)seen->rows * seen->columns;
        json_array_append_new(list, json_pack("{s:s, s:s, s:i, s:i, s:i, s:o, s:o}", "role",
                                              seen->role, "type", seen->type, "line",
                                              place_line(diagnosis, seen->device_line).line, "rows",
                                              seen->rows, "columns", seen->columns, "lanes",
                                              list_bytes(seen->lanes, count), "elements",
                                              list_bytes(seen->elements, count)));
    }
    return list;
}

static json_t *describe_flights(Diagnosis *diagnosis, const Launch *launch, const Sights *sights)
{
    json_t *list = sights->flight_count ? json_array() : NULL;
    for (const SeenFlight *seen = sights->flights; seen < sights->flights + sights->flight_count;
         seen++) {
        SourceLine at = place_line(diagnosis, seen->device_line);
        g_autofree char *file = at.file ? g_utf8_make_valid(at.file, -1) : NULL;
        g_autofree char *array =
            g_utf8_make_valid(say_allocation(diagnosis, launch->site, seen->allocation), -1);
        json_array_append_new(list,
                              json_pack("{s:s?, s:i, s:s, s:b, s:i, s:i, s:i, s:o}", "file", file,
                                        "line", at.line, "array", array, "writes",
                                        seen->kind == ASYNC_COPY || seen->kind == ASYNC_LOAD,
                                        "bytes", seen->bytes, "deepest", seen->deepest, "wait",
                                        place_line(diagnosis, seen->wait).line, "depths",
                                        list_bytes(seen->depths, sights->moment_count)));
    }
    return list;
}

json_t *tallies_describe_launch(const Shapes *shapes, const Launch *launch,
                                const GPtrArray *coverage, const Sights *sights)
{
    Diagnosis *diagnosis = shapes->diagnosis;
    json_t *buffers = json_array();
    for (unsigned i = 0; i < coverage->len; i++)
        json_array_append_new(buffers, writers_describe(shapes, launch, coverage->pdata[i]));
    return json_pack("{s:s, s:I, s:I, s:o, s:o*, s:o*}", "kernel", launch->kernel->name, "blocks",
                     (json_int_t)dim3_volume(launch->grid), "threads",
                     (json_int_t)dim3_volume(launch->block), "buffers", buffers, "flights",
                     describe_flights(diagnosis, launch, sights), "fragments",
                     describe_fragments(diagnosis, sights));
}

static int compare_lines(const void *left, const void *right, void *diagnosis)
{
    const LineCounts *a = left;
    const LineCounts *b = right;
    int order = strcmp(a->kernel->name, b->kernel->name);
    order = order ? order
                  : g_strcmp0(place_line(diagnosis, a->device_line).file,
                              place_line(diagnosis, b->device_line).file);
    return order ? order
                 : place_line(diagnosis, a->device_line).line -
                       place_line(diagnosis, b->device_line).line;
}

json_t *tallies_describe_counts(Diagnosis *diagnosis, GHashTable *counters)
{
    json_t *list = json_array();
    g_autoptr(GList) lines =
        g_list_sort_with_data(g_hash_table_get_keys(counters), compare_lines, diagnosis);
    for (const GList *link = lines; link; link = link->next) {
        const LineCounts *line = link->data;
        SourceLine at = place_line(diagnosis, line->device_line);
        g_autofree char *file = at.file ? g_utf8_make_valid(at.file, -1) : NULL;
        json_t *item = json_pack("{s:s, s:s?, s:i}", "kernel", line->kernel->name, "file", file,
                                 "line", at.line);
        json_object_update_new(item, counts_to_json(&line->counts, true));
        json_array_append_new(list, item);
    }
    return list;
}
