#include "runner/classroom/layout.h"

#include "runner/classroom/names.h"

enum { CLASS_GIB = 32, CLASS_MEMBERS = 5000000, MAX_WRAPPERS = 4 };

typedef struct {
    const Class *class;
    const char *submissions;
    MemberVisit *visit;
    void *data;
} Sieve;

typedef struct {
    const Class *class;
    const char *level;
    GHashTable *folders; // Directly in that level.
    GHashTable *workers; // The folders and archives there that could be a student's.
    bool is_download;    // Something there is named as a gradebook would.
} Survey;

static bool sift(const Member *member, void *data)
{
    const Sieve *sieve = data;
    g_autofree char *path =
        member->is_folder ? g_build_filename(sieve->submissions, member->path, NULL) : NULL;
    return !names_is_litter(member->path) &&
           !(path && files_are_same(path, sieve->class->folder)) &&
           sieve->visit(member, sieve->data);
}

bool layout_walk(const Class *class, const char *submissions, MemberVisit *visit, void *data,
                 GError **error)
{
    return bundle_walk(submissions, &(Allowance){(int64_t)CLASS_GIB << 30, CLASS_MEMBERS}, sift,
                       &(Sieve){class, submissions, visit, data}, error);
}

static bool is_part_of_workspace(const Class *class, const char *name)
{
    g_autofree char *chapter = g_build_filename(class->course->folder, "exercises", name, NULL);
    return g_str_equal(name, "cufix-workspace") || g_file_test(chapter, G_FILE_TEST_IS_DIR);
}

static bool look(const Member *member, void *data)
{
    Survey *survey = data;
    if (!member->is_inside || !g_str_has_prefix(member->path, survey->level))
        return true;
    const char *rest = member->path + strlen(survey->level);
    g_autofree char *top = g_strndup(rest, strcspn(rest, "/"));
    g_autofree char *lower = g_ascii_strdown(rest, -1);
    g_autoptr(Sender) sender = sender_parse(rest, member->is_folder);
    survey->is_download |= sender && sender->platform;
    if (member->is_folder || strchr(rest, '/'))
        g_hash_table_add(survey->folders, g_strdup(top));
    if (sender && (g_str_has_suffix(lower, ".cu") || bundle_is_archive_name(rest)) &&
        !g_hash_table_contains(survey->workers, top) && !is_part_of_workspace(survey->class, top))
        g_hash_table_add(survey->workers, g_steal_pointer(&top));
    return true;
}

// A class that was zipped as a folder has one folder on top, and so has a class of one student.
// What tells them apart is several pieces of work side by side.
char *layout_find_wrapper(const Class *class, const char *submissions, GError **error)
{
    g_autoptr(GString) level = g_string_new(NULL);
    for (int depth = 0; depth <= MAX_WRAPPERS; depth++) {
        g_autoptr(GHashTable) folders =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GHashTable) workers =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        Survey survey = {class, level->str, folders, workers, false};
        if (!layout_walk(class, submissions, look, &survey, error))
            return NULL;
        if (survey.is_download || g_hash_table_size(workers) > 1)
            return g_strdup(level->str);
        g_autofree const char **names =
            (const char **)g_hash_table_get_keys_as_array(folders, NULL);
        if (g_hash_table_size(folders) != 1 || !g_hash_table_contains(workers, *names))
            break;
        g_string_append_printf(level, "%s/", *names);
    }
    return g_strdup("");
}
