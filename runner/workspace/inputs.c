#include "runner/workspace/inputs.h"

#include "checker/course/own_input.h"
#include "runner/workspace/workspace.h"

#include <sys/stat.h>

#define INPUTS "inputs"
#define SUFFIX ".txt"

GStrv inputs_list(const char *folder, const Exercise *exercise)
{
    g_autofree char *parent = g_build_filename(folder, INPUTS, NULL);
    g_autofree char *prefix = g_strconcat(exercise->id, ".", NULL);
    g_auto(GStrv) names = files_list(parent);
    g_autoptr(GStrvBuilder) found = g_strv_builder_new();
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(parent, *name, NULL);
        g_autofree char *shown = g_build_filename(INPUTS, *name, NULL);
        if ((g_str_equal(*name, exercise->id) || g_str_has_prefix(*name, prefix)) &&
            (g_str_has_suffix(*name, SUFFIX) || g_file_test(path, G_FILE_TEST_IS_DIR)))
            g_strv_builder_add(found, shown);
    }
    return g_strv_builder_end(found);
}

char *inputs_find_latest(const char *folder, const Exercise *exercise)
{
    g_auto(GStrv) names = inputs_list(folder, exercise);
    const char *latest = NULL;
    int64_t latest_time = INT64_MIN;
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        struct stat status = {0};
        stat(path, &status);
        int64_t time = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000;
        latest = time >= latest_time ? *name : latest;
        latest_time = MAX(time, latest_time);
    }
    return g_strdup(latest);
}

static char *find_twin(const char *folder, const Lesson *lesson, const Case *test)
{
    g_auto(GStrv) names = inputs_list(folder, lesson->exercise);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (own_input_is(lesson, path, test))
            return g_strdup(*name);
    }
    return NULL;
}

static char *find_free_name(const char *folder, const char *id, const char *suffix)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *name = number == 1
                                    ? g_strconcat(INPUTS "/", id, suffix, NULL)
                                    : g_strdup_printf(INPUTS "/%s.%u%s", id, number, suffix);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            return g_steal_pointer(&name);
    }
}

// Half of a case would pass for another, so none is left.
static bool write_folder(const char *folder, const Case *test, GError **error)
{
    g_autoptr(GPtrArray) files = own_input_list_files(test);
    for (unsigned i = 0; i < files->len; i++) {
        const NamedText *file = files->pdata[i];
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if (!workspace_write(path, file->text, CARE_COPY, error)) {
            files_remove_tree(folder);
            return false;
        }
    }
    return true;
}

static char *save_anew(const char *folder, const Lesson *lesson, const Case *test, GError **error)
{
    g_autoptr(GBytes) text = own_input_as_file(lesson, test);
    g_autofree char *name = find_free_name(folder, lesson->exercise->id, text ? SUFFIX : "");
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool is_saved =
        text ? workspace_write(path, text, CARE_COPY, error) : write_folder(path, test, error);
    return is_saved ? g_steal_pointer(&name) : NULL;
}

char *inputs_save(const char *folder, const Lesson *lesson, const Case *test, GError **error)
{
    workspace_lock(folder);
    char *name = find_twin(folder, lesson, test);
    name = name ? name : save_anew(folder, lesson, test, error);
    workspace_unlock();
    return name;
}
