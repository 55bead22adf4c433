#include "checker/course/recording.h"

#include "checker/base/json.h"

enum { RECORDING_FORMAT = 2, MAX_RECORDING_BYTES = 256 << 20 };

char *recording_path(const Exercise *exercise)
{
    g_autofree char *name = g_strconcat(exercise->id, ".recorded.json", NULL);
    return path_beside(exercise->lesson_path, name);
}

static json_t *bytes_to_json(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || g_utf8_validate_len(data, size, NULL))
        return json_stringn(size ? data : "", size);
    return json_pack("{s:o}", "base64", json_base64(bytes));
}

static GBytes *bytes_from_json(const json_t *value)
{
    if (!json_is_string(value))
        return json_base64_member(value, "base64");
    return g_string_free_to_bytes(g_string_new(json_string_value(value)));
}

static json_t *case_to_json(const Case *test)
{
    json_t *arguments = json_array();
    json_t *files = json_object();
    for (char **argument = test->arguments; *argument; argument++)
        json_array_append_new(arguments, json_string(*argument));
    for (unsigned i = 0; i < test->files->len; i++) {
        const NamedText *file = test->files->pdata[i];
        json_object_set_new(files, file->name, bytes_to_json(file->text));
    }
    return json_pack("{s:s, s:o, s:o, s:o, s:o, s:i, s:f, s:s*, s:b, s:b}", "name", test->name,
                     "input", bytes_to_json(test->input), "arguments", arguments, "files", files,
                     "expect", bytes_to_json(test->expected), "status", test->status, "points",
                     test->points, "message", test->message, "final", test->is_final, "seeded",
                     test->is_generated);
}

// `may_be_final` is for a recording that does not say.
static Case *case_from_json(const json_t *object, bool may_be_final)
{
    const json_t *arguments = json_object_get(object, "arguments");
    const json_t *is_final = json_object_get(object, "final");
    Case test = {.name = g_strdup(json_text_member(object, "name")),
                 .input = bytes_from_json(json_object_get(object, "input")),
                 .arguments = g_new0(char *, json_array_size(arguments) + 1),
                 .files = named_texts_new(),
                 .expected = bytes_from_json(json_object_get(object, "expect")),
                 .status = json_int_member(object, "status"),
                 .points = json_number_value(json_object_get(object, "points")),
                 .is_final = is_final ? json_is_true(is_final) : may_be_final,
                 .is_generated = json_is_true(json_object_get(object, "seeded")),
                 .message = json_dup_member(object, "message")};
    for (size_t i = 0, count = 0; i < json_array_size(arguments); i++)
        if (json_is_string(json_array_get(arguments, i)))
            test.arguments[count++] = g_strdup(json_string_value(json_array_get(arguments, i)));
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach(json_object_get(object, "files"), name, text)
    {
        if (files_is_plain_name(name))
            named_texts_add(test.files, name, bytes_from_json(text));
    }
    return g_memdup2(&test, sizeof test);
}

static json_t *cases_to_json(const GPtrArray *cases)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < cases->len; i++)
        json_array_append_new(array, case_to_json(cases->pdata[i]));
    return array;
}

GBytes *recording_write(const Lesson *lesson)
{
    g_autoptr(json_t) object =
        json_pack("{s:i, s:s, s:O*, s:o, s:o*}", "format", RECORDING_FORMAT, "backend",
                  lesson->expects_simulator ? "sim" : "gpu", "references", lesson->references,
                  "cases", cases_to_json(lesson->cases), "small_cases",
                  lesson->small_cases->len ? cases_to_json(lesson->small_cases) : NULL);
    return json_to_bytes(object);
}

// Format 1 has no references but the solution's costs on the last case, which every budget means.
static void read_first_counts(Lesson *lesson, json_t *counts)
{
    char *last = ((const Case *)lesson->cases->pdata[lesson->cases->len - 1])->name;
    if (!counts)
        return;
    json_object_set_new(lesson->references, last, json_pack("{s:O}", "counts", counts));
    for (unsigned i = 0; i < lesson->checks->len; i++) {
        Check *check = &g_array_index(lesson->checks, Check, i);
        g_strfreev(check->cases);
        check->cases = g_strdupv((char *[]){last, NULL});
    }
}

static bool read_cases(const Lesson *lesson, const json_t *array, GPtrArray *cases,
                       const char *path, GError **error)
{
    g_ptr_array_set_size(cases, 0);
    for (size_t i = 0; i < json_array_size(array); i++) {
        Case *test = case_from_json(json_array_get(array, i),
                                    i > 0 && lesson->course->edition == EDITION_FINAL);
        g_ptr_array_add(cases, test);
        test->signature = lesson->signature;
        size_t size = case_answer_size(test);
        if (test->signature && (size == 0 || size != g_bytes_get_size(test->expected)))
            return fail(error, "%s is damaged: its case `%s` does not suit the lesson's function",
                        path, test->name);
    }
    return true;
}

bool recording_read(Lesson *lesson, const char *path, GError **error)
{
    g_autoptr(json_t) object = json_read_stored(path, RECORDING_FORMAT, MAX_RECORDING_BYTES, error);
    const json_t *cases = json_object_get(object, "cases");
    if (!object || json_array_size(cases) == 0)
        return object && fail(error, "%s is damaged: it has no cases", path);
    if (!read_cases(lesson, cases, lesson->cases, path, error) ||
        (lesson->signature && !read_cases(lesson, json_object_get(object, "small_cases"),
                                          lesson->small_cases, path, error)))
        return false;
    lesson->expects_simulator = g_str_equal(json_text_member(object, "backend"), "sim");
    lesson->is_recorded = true;
    json_object_update(lesson->references, json_object_get(object, "references"));
    read_first_counts(lesson, json_object_get(object, "counts"));
    return true;
}
