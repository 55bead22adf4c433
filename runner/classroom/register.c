#include "runner/classroom/register.h"

#include "runner/classroom/gradebook.h"

#include <glib/gstdio.h>

#define NOTE "roster.json"

enum { MAX_NOTE_BYTES = 64 << 20 };

static char *kept_path(const Class *class, const char *name)
{
    return g_build_filename(class->folder, "roster", name, NULL);
}

static const char *column_heading(const Register *list)
{
    const Table *table = list->roster->table;
    return list->column >= 0 ? table_cell(table, table->header, list->column) : NULL;
}

static bool read_register(Register *list, const Class *class, const RegisterPlan *plan,
                          const char *kept_heading, GError **error)
{
    g_autofree char *copy = kept_path(class, "roster.csv");
    g_autofree char *groups = kept_path(class, "groups.csv");
    bool is_gradebook = plan->path ? plan->is_gradebook : kept_heading != NULL;
    list->roster = roster_read(plan->path ? plan->path : copy, error);
    if (!list->roster ||
        (is_gradebook && (list->column = gradebook_find_column(
                              list->roster, plan->path ? plan->heading : kept_heading, error)) < 0))
        return false;
    if (kept_heading && is_gradebook && !g_str_equal(kept_heading, column_heading(list)))
        return fail(
            error, "%s holds the results for `%s`. For `%s`, choose another folder with `--output`",
            class->folder, kept_heading, column_heading(list));
    if (plan->out_of > 0 && (!is_gradebook || list->roster->platform))
        return fail(error, "`--out-of` is for a gradebook that does not say what the assignment "
                           "is worth");
    return !(plan->groups_path || g_file_test(groups, G_FILE_TEST_EXISTS)) ||
           roster_read_groups(list->roster, plan->groups_path ? plan->groups_path : groups, error);
}

static bool keep_copy(const Class *class, const char *path, const char *name, GError **error)
{
    g_autofree char *copy = kept_path(class, name);
    g_autoptr(GBytes) text = path ? files_read(path, SIZE_MAX, error) : NULL;
    return !path || (text && files_write(copy, text, error));
}

bool register_open(Register *list, const Class *class, const RegisterPlan *plan, GError **error)
{
    g_autofree char *path = kept_path(class, NOTE);
    g_autofree char *filled = g_build_filename(class->folder, "gradebook.csv", NULL);
    bool has_one = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(json_t) note =
        has_one ? json_read_stored(path, RESULTS_FORMAT, MAX_NOTE_BYTES, error) : NULL;
    json_t *replaceable = json_object_get(note, "replaceable");
    *list = (Register){
        .column = -1,
        .out_of =
            plan->out_of > 0 ? plan->out_of : json_number_value(json_object_get(note, "out_of")),
        .counts_drafts =
            plan->counts_drafts || (!plan->path && json_is_true(json_object_get(note, "drafts"))),
        .overwrites = plan->overwrites,
        .replaceable = json_is_object(replaceable) ? json_incref(replaceable) : json_object()};
    if (has_one && !note)
        return false;
    if (!has_one && !plan->path)
        return !(plan->groups_path || plan->out_of > 0 || plan->overwrites) ||
               fail(error, "`--%s` goes with `--gradebook`",
                    plan->groups_path  ? "groups"
                    : plan->overwrites ? "overwrite"
                                       : "out-of");
    if (!read_register(list, class, plan, json_string_value(json_object_get(note, "column")),
                       error) ||
        !keep_copy(class, plan->path, "roster.csv", error) ||
        !keep_copy(class, plan->groups_path, "groups.csv", error))
        return false;
    if (list->column < 0)
        g_remove(filled);
    return register_save(list, class, error);
}

bool register_save(const Register *list, const Class *class, GError **error)
{
    g_autofree char *path = kept_path(class, NOTE);
    return json_store(path,
                      json_pack("{s:i, s:s*, s:f, s:b, s:O}", "format", RESULTS_FORMAT, "column",
                                column_heading(list), "out_of", list->out_of, "drafts",
                                list->counts_drafts, "replaceable", list->replaceable),
                      error);
}

void register_clear(Register *list)
{
    g_clear_pointer(&list->roster, roster_free);
    json_decref(list->replaceable);
}
