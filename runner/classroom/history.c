#include "runner/classroom/history.h"

#define CHANGES "changes.csv"

struct History {
    const Class *class;
    json_t *grades;
    json_t *by_folder;
    json_t *by_name;    // Of those whose folder is no one's now. A name that two had gives null.
    GPtrArray *changes; // GStrv: rows of changes.csv.
    char *time;
};

// A student who hands in at last has another folder than the one that the roster gave them.
static void index_entries(const History *history)
{
    const json_t *entries = json_object_get(history->grades, "students");
    for (size_t i = 0; i < json_array_size(entries); i++) {
        json_t *entry = json_array_get(entries, i);
        const char *name = json_text_member(entry, "name");
        const char *folder = json_text_member(entry, "folder");
        json_object_set(history->by_folder, folder, entry);
        if (!g_hash_table_contains(history->class->keys, folder))
            json_object_set(history->by_name, name,
                            json_object_get(history->by_name, name) ? json_null() : entry);
    }
}

History *history_open(const Class *class, GError **error)
{
    g_autofree char *path = g_build_filename(class->folder, "grades.json", NULL);
    g_autoptr(GDateTime) now = g_date_time_new_now_local();
    g_autoptr(History) history = g_new(History, 1);
    *history = (History){.class = class,
                         .by_folder = json_object(),
                         .by_name = json_object(),
                         .changes = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
                         .time = g_date_time_format(now, "%F %T")};
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !(history->grades = json_read_stored(path, RESULTS_FORMAT, SIZE_MAX, error)))
        return NULL;
    index_entries(history);
    return g_steal_pointer(&history);
}

void history_free(History *history)
{
    json_decref(history->grades);
    json_decref(history->by_folder);
    json_decref(history->by_name);
    g_ptr_array_unref(history->changes);
    g_free(history->time);
    g_free(history);
}

bool history_is_regrade(const History *history)
{
    return history->grades != NULL;
}

const json_t *history_find(const History *history, const Student *student)
{
    const json_t *entry = json_object_get(history->by_folder, student->key);
    entry = entry ? entry : json_object_get(history->by_name, student->name);
    return json_is_object(entry) ? entry : NULL;
}

const json_t *history_part(const json_t *entry, const char *id)
{
    const json_t *exercises = json_object_get(entry, "exercises");
    for (size_t i = 0; *id && i < json_array_size(exercises); i++)
        if (g_str_equal(json_text_member(json_array_get(exercises, i), "id"), id))
            return json_array_get(exercises, i);
    return *id ? NULL : entry;
}

static const char *describe(bool is_known, double score, double max)
{
    g_autofree char *text = g_strdup_printf("%s of %s", points_text(score), points_text(max));
    return is_known ? g_intern_string(text) : "no score";
}

static const char *describe_earlier(const json_t *part)
{
    const json_t *score = json_object_get(part, "score");
    return describe(json_is_number(score), json_number_value(score),
                    json_number_value(json_object_get(part, "max")));
}

// Returns whether it differs.
static bool compare_part(History *history, const Student *student, const char *id, const char *now)
{
    const char *before = describe_earlier(history_part(history_find(history, student), id));
    const char *row[] = {history->time, student->name, student->id ? student->id : "", id, before,
                         now,           NULL};
    if (!g_str_equal(before, now))
        g_ptr_array_add(history->changes, g_strdupv((GStrv)row));
    return !g_str_equal(before, now);
}

char *history_compare(History *history, const Sheet *sheet)
{
    if (!history_is_regrade(history))
        return NULL;
    const char *total = describe(!sheet->is_unknown, sheet->score, sheet->max);
    bool has_changed = compare_part(history, sheet->student, "", total);
    g_autoptr(GString) ids = g_string_new(NULL);
    for (unsigned i = 0; i < sheet->class->lessons->len; i++) {
        const Mark *mark = &sheet->marks[i];
        const char *id = mark->lesson->exercise->id;
        if (compare_part(history, sheet->student, id,
                         describe(!mark->is_unknown, mark->score, mark->max)))
            g_string_append_printf(ids, "%s`%s`", ids->len ? ", " : " (", id);
    }
    return has_changed || ids->len
               ? g_strdup_printf("%s, now %s%s%s",
                                 describe_earlier(history_find(history, sheet->student)), total,
                                 ids->str, ids->len ? ")" : "")
               : NULL;
}

bool history_save(const History *history, GError **error)
{
    if (history->changes->len == 0)
        return true;
    g_autofree char *path = g_build_filename(history->class->folder, CHANGES, NULL);
    bool is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    FILE *stream = fopen(path, "ae");
    if (!stream)
        return fail_errno(error, "cannot write %s", path);
    if (is_new)
        fputs(BYTE_ORDER_MARK "when,name,id,exercise,before,after\r\n", stream);
    for (unsigned i = 0; i < history->changes->len; i++)
        table_write_texts(stream, history->changes->pdata[i]);
    bool is_whole = !ferror(stream);
    return (fclose(stream) == 0 && is_whole) || fail_errno(error, "cannot write %s", path);
}
