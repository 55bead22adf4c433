#include "checker/grade/wrong_result.h"

#include "checker/grade/patterns.h"
#include "checker/grade/why.h"
#include "checker/monitor/run.h"

enum { NAMED_ELEMENTS = 6 };

GBytes *arrays_differ(const NamedArray *actual, const NamedArray *expected, double tolerance)
{
    if (actual->type == expected->type && g_bytes_equal(actual->bytes, expected->bytes))
        return NULL;
    uint64_t length = array_length(actual);
    g_autofree uint8_t *mask = g_malloc(length + 1);
    bool differs = false;
    for (uint64_t i = 0; i < length; i++) {
        mask[i] = !element_agrees(array_read(actual, i), array_read(expected, i), tolerance);
        differs |= mask[i];
    }
    return differs ? g_bytes_new_take(g_steal_pointer(&mask), length) : NULL;
}

typedef struct {
    const uint8_t *wrong; // These two are masks. The second is NULL if nothing is known.
    uint8_t *unwritten;
    uint64_t length;
    uint64_t wrong_count;
    uint64_t unwritten_count; // Among the wrong.
} Census;

static Census take_census(const Mismatch *mismatch)
{
    Census census = {.wrong = g_bytes_get_data(mismatch->mask, NULL),
                     .length = array_length(mismatch->actual)};
    census.unwritten = mismatch->download ? g_malloc(census.length) : NULL;
    for (uint64_t i = 0; i < census.length; i++) {
        census.wrong_count += census.wrong[i];
        if (!census.unwritten)
            continue;
        census.unwritten[i] = !(download_origin(mismatch->download, i) & ORIGIN_IS_COMPUTED);
        census.unwritten_count += census.wrong[i] && census.unwritten[i];
    }
    return census;
}

// The first of the commoner kind, written or not.
static uint64_t choose_element(const Census *census)
{
    bool is_unwritten = 2 * census->unwritten_count > census->wrong_count;
    for (uint64_t i = 0; i < census->length; i++)
        if (census->wrong[i] && (!census->unwritten || census->unwritten[i] == is_unwritten))
            return i;
    return 0;
}

static bool is_unset(const Mismatch *mismatch, uint64_t index)
{
    return mismatch->download && download_origin(mismatch->download, index) & ORIGIN_IS_UNSET;
}

static void append_places(GString *text, const Mismatch *mismatch, const Census *census)
{
    const Download *download = mismatch->download;
    bool is_unwritten = census->unwritten_count == census->wrong_count;
    uint64_t start = 0;
    g_autofree char *places = pattern_of_places(mismatch->actual, census->wrong, &start);
    // Some of what no thread wrote may happen to be right.
    g_autofree char *around = !places && is_unwritten && census->wrong_count > 1
                                  ? pattern_of_places(mismatch->actual, census->unwritten, &start)
                                  : NULL;
    const char *writers = download ? pattern_of_writers(download, census->wrong) : NULL;
    if (places || around)
        g_string_append_printf(text, "%s%s", places ? "" : "they lie within ",
                               places ? places : around);
    if (text->len > 0 && start > 1 && download && !writers &&
        (start == download->grid_threads || start == download->block_threads))
        g_string_append_printf(text, " (%s has %" G_GUINT64_FORMAT " threads)",
                               start == download->block_threads ? "a block" : "the launch", start);
    if (is_unwritten)
        g_string_append(text, text->len > 0              ? ", which no thread wrote"
                              : census->wrong_count == 1 ? "no thread wrote it"
                                                         : "no thread wrote them");
    else if (writers)
        g_string_append_printf(text, "%s written by %s", text->len > 0 ? "," : "those", writers);
}

static char *find_pattern(const Mismatch *mismatch, const Census *census, uint64_t index)
{
    char *order = pattern_of_order(mismatch);
    if (order)
        return order;
    g_autoptr(GString) text = g_string_new(NULL);
    append_places(text, mismatch, census);
    g_autofree char *values = is_unset(mismatch, index) ? NULL : pattern_of_values(mismatch);
    if (!values && census->unwritten_count == 0)
        values = pattern_of_tendency(mismatch);
    if (values)
        g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", values);
    return text->len > 0 ? g_strdup(text->str) : NULL;
}

static char *describe_array(const NamedArray *array, const Census *census, const char *pattern)
{
    if (census->length == 1)
        return g_strdup("");
    g_autofree char *share =
        census->wrong_count == census->length
            ? g_strdup(census->length == 2 ? "Both" : "All")
            : g_strdup_printf("%" G_GUINT64_FORMAT " of the", census->wrong_count);
    g_autofree char *length = g_str_equal(share, "Both")
                                  ? g_strdup("")
                                  : g_strdup_printf(" %" G_GUINT64_FORMAT, census->length);
    return g_strdup_printf("%s%s elements of `%s` %s wrong%s%s. ", share, length, array->name,
                           census->wrong_count == 1 ? "is" : "are", pattern ? ": " : "",
                           pattern ? pattern : "");
}

// A char may well be a letter.
static char *describe_value(const NamedArray *array, uint64_t index)
{
    g_autofree char *number = array_format(array, index);
    char letter = array->type == ELEMENT_INT8 ? (char)array_read(array, index) : '\0';
    return g_ascii_isprint(letter) && letter != '`' ? g_strdup_printf("%s ('%c')", number, letter)
                                                    : g_steal_pointer(&number);
}

static json_t *name_first_wrong(const NamedArray *array, const Census *census)
{
    json_t *names = json_array();
    for (uint64_t i = 0; i < census->length && json_array_size(names) < NAMED_ELEMENTS; i++) {
        g_autofree char *name = census->wrong[i] ? array_name_element(array, i) : NULL;
        if (name)
            json_array_append_new(names, json_text(name));
    }
    return names;
}

static json_t *gather_evidence(const Mismatch *mismatch, const Census *census, const char *pattern)
{
    const NamedArray *actual = mismatch->actual;
    const Download *download = mismatch->download;
    json_t *shape = json_array();
    for (unsigned axis = 0; axis < actual->rank; axis++)
        json_array_append_new(shape, json_integer((json_int_t)actual->shape[axis]));
    return json_pack("{s:o, s:s, s:o, s:I, s:I, s:o*, s:o, s:o, s:o, s:o*}", "array",
                     json_text(actual->name), "type", element_type_name(actual->type), "shape",
                     shape, "elements", (json_int_t)census->length, "wrong",
                     (json_int_t)census->wrong_count, "unwritten",
                     download ? json_integer((json_int_t)census->unwritten_count) : NULL,
                     "first_wrong", name_first_wrong(actual, census), "pattern", json_text(pattern),
                     "map", wrong_map_draw(mismatch, census->unwritten), "copied_at",
                     download && download->is_copied && download->line && !mismatch->inputs
                         ? json_integer(download->line)
                         : NULL);
}

Finding *wrong_result_describe(const Mismatch *mismatch)
{
    const NamedArray *actual = mismatch->actual;
    Census census = take_census(mismatch);
    uint64_t index = choose_element(&census);
    g_autofree char *pattern = census.length > 1 ? find_pattern(mismatch, &census, index) : NULL;
    g_autofree char *summary = describe_array(actual, &census, pattern);
    g_autofree char *name = array_name_element(actual, index);
    g_autofree char *value = is_unset(mismatch, index) ? NULL : describe_value(actual, index);
    g_autofree char *expected = describe_value(mismatch->expected, index);
    Finding *finding = finding_new(FINDING_WRONG_RESULT, NULL, 0, "%s`%s` is %s and should be %s.",
                                   summary, name, value ? value : "never set", expected);
    g_autofree char *number = value ? array_format(actual, index) : NULL;
    g_autofree char *right = array_format(mismatch->expected, index);
    finding->evidence = gather_evidence(mismatch, &census, pattern);
    json_object_set_new(finding->evidence, "element",
                        json_pack("{s:o, s:I, s:s?, s:s}", "name", json_text(name), "index",
                                  (json_int_t)index, "value", number, "expected", right));
    g_free(census.unwritten);
    return finding;
}

static const Download *find_download(const GPtrArray *downloads, const NamedArray *array)
{
    for (unsigned i = downloads->len; i-- > 0;) {
        const Download *download = downloads->pdata[i];
        if (g_str_equal(download->array->name + (*download->array->name == '*'), array->name) &&
            array_length(download->array) == array_length(array))
            return download;
    }
    return NULL;
}

Finding *wrong_result_find(const Mismatch *mismatch, GError **error)
{
    Mismatch known = *mismatch;
    g_autoptr(GPtrArray) downloads = NULL;
    if (!known.download) {
        RunSetup watched = *known.setup;
        watched.inspect = INSPECT_DOWNLOADS;
        g_autoptr(Outcome) outcome = run_one(&watched, error);
        if (!outcome)
            return NULL;
        downloads = downloads_from_json(json_object_get(outcome->inspection, "downloads"));
        known.download = find_download(downloads, known.actual);
    }
    g_autoptr(Finding) finding = wrong_result_describe(&known);
    return why_explain(&known, finding, error) ? g_steal_pointer(&finding) : NULL;
}
