#include "runner/workspace/workspace.h"

#include "checker/base/files.h"
#include "checker/compile/build.h"
#include "checker/course/harness.h"
#include "checker/course/lesson.h"
#include "runner/workspace/guide.h"
#include "runner/workspace/tasks.h"

// One that was killed before it knew its course does not count.
static bool is_workspace(const char *folder)
{
    g_autofree char *progress = g_build_filename(folder, PROGRESS_FILE, NULL);
    return g_file_test(progress, G_FILE_TEST_EXISTS) || guide_is_written(folder);
}

bool workspace_is_there(const Workspace *workspace, GError **error)
{
    g_autofree char *own = g_build_filename(workspace->folder, ".cufix", NULL);
    return g_file_test(own, G_FILE_TEST_IS_DIR) ||
           fail(error, "the workspace %s has been deleted or moved", workspace->folder);
}

char *workspace_locate(void)
{
    g_autofree char *current = g_get_current_dir();
    g_autofree char *below = g_build_filename(current, DEFAULT_WORKSPACE, NULL);
    g_autofree char *folder = g_strdup(current);
    while (!is_workspace(folder)) {
        if (is_workspace(below))
            return g_steal_pointer(&below);
        if (g_str_equal(folder, "/"))
            return NULL;
        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
    }
    return g_steal_pointer(&folder);
}

Workspace *workspace_open(const char *folder, GError **error)
{
    g_autofree char *current = files_resolve(".");
    if (!current && !g_path_is_absolute(folder)) { // GLib would take the root in its place.
        fail_errno(error, "cannot find the current folder");
        return NULL;
    }
    g_autoptr(Workspace) workspace = g_new0(Workspace, 1);
    workspace->folder = g_canonicalize_filename(folder, NULL);
    return progress_reload(workspace, error) ? g_steal_pointer(&workspace) : NULL;
}

static bool is_inside_course(const char *folder, const Course *course)
{
    g_autofree char *existing = g_canonicalize_filename(folder, NULL);
    g_autofree char *resolved = NULL;
    while (!(resolved = files_resolve(existing))) {
        g_autofree char *child = existing;
        existing = g_path_get_dirname(child);
    }
    g_autofree char *path = g_build_filename(course->folder, "exercises", NULL);
    g_autofree char *exercises = files_resolve(path);
    return (exercises && files_is_inside(resolved, exercises)) ||
           files_is_inside(resolved, course->secrets[0]);
}

static bool add_file(const char *from, const char *to, GError **error)
{
    if (g_file_test(to, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
        return true;
    g_autoptr(GBytes) text = files_read(from, MAX_SOURCE_BYTES, error);
    return text && workspace_write(to, text, CARE_COPY, error);
}

static bool add_harness(const Course *course, const Exercise *exercise, const char *own,
                        GError **error)
{
    g_autofree char *name = harness_name(exercise->id);
    g_autofree char *path = path_beside(own, name);
    g_autoptr(GBytes) text = g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)
                                 ? NULL
                                 : lesson_find_harness(course, exercise);
    return !text || workspace_write(path, text, CARE_COPY, error);
}

// Besides the exercises, a chapter may have sources and headers that they share.
static bool add_chapter(const char *original, const char *own, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(original);
    g_auto(GStrv) names = files_list(folder);
    for (char **name = names; *name; name++) {
        g_autofree char *from = path_beside(original, *name);
        g_autofree char *to = path_beside(own, *name);
        if (course_is_code(*name) && !add_file(from, to, error))
            return false;
    }
    return true;
}

static bool add_missing(const Workspace *workspace, const Course *course, GPtrArray *added,
                        GError **error)
{
    for (unsigned i = 0; i < course->exercises->len; i++) {
        const Exercise *exercise = course->exercises->pdata[i];

        g_autofree char *path = workspace_path(workspace, exercise);
        if (added && !g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK))
            g_ptr_array_add(added, (Exercise *)exercise);
        bool is_last = i + 1 == course->exercises->len ||
                       !g_str_equal(((const Exercise *)course->exercises->pdata[i + 1])->chapter,
                                    exercise->chapter);
        if (!add_file(exercise->exercise_path, path, error) ||
            !add_harness(course, exercise, path, error) ||
            (is_last && !add_chapter(exercise->exercise_path, path, error)))
            return false;
    }
    return true;
}

static bool adopt(Workspace *workspace, Course **course, GError **error)
{
    if (!(*course)->edition)
        return progress_set_course(workspace, (*course)->folder, error);
    Course *merged = workspace_take_pack(workspace, *course, error);
    if (merged) {
        course_free(*course);
        *course = merged;
    }
    return merged != NULL;
}

Workspace *workspace_prepare(const char *folder, Course **course, bool adopts, GPtrArray *added,
                             GError **error)
{
    if (is_inside_course(folder, *course)) {
        fail(error, "%s is part of the course itself. A workspace needs a folder of its own",
             folder);
        return NULL;
    }
    g_autoptr(Workspace) workspace = workspace_open(folder, error);
    if (!workspace)
        return NULL;
    g_autofree char *own = g_build_filename(workspace->folder, ".cufix", NULL);
    if (g_mkdir_with_parents(own, 0777) != 0) {
        fail_errno(error, "cannot make the folder %s", own);
        return NULL;
    }
    workspace_lock(workspace->folder);
    bool is_ready =
        (adopts ? adopt(workspace, course, error)
                : is_workspace(folder) || progress_set_course(workspace, NULL, error)) &&
        add_missing(workspace, *course, added, error) &&
        (guide_is_written(workspace->folder) || guide_write(workspace->folder, error));
    if (is_ready) {
        guide_link_headers(workspace->folder);
        tasks_set_up(workspace->folder);
    }
    workspace_unlock();
    return is_ready ? g_steal_pointer(&workspace) : NULL;
}

void workspace_free(Workspace *workspace)
{
    g_free(workspace->folder);
    g_free(workspace->notice);
    json_decref(workspace->progress);
    g_free(workspace);
}

char *workspace_path(const Workspace *workspace, const Exercise *exercise)
{
    return g_strdup_printf("%s/%s/%s.cu", workspace->folder, exercise->chapter, exercise->id);
}

char *workspace_shown_path(const Workspace *workspace, const Exercise *exercise)
{
    g_autofree char *path = workspace_path(workspace, exercise);
    return files_shorten(path);
}

GPtrArray *workspace_read(const Workspace *workspace, const Exercise *exercise, GError **error)
{
    g_autofree char *path = workspace_shown_path(workspace, exercise);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return attempt_read(exercise, path, error);
    fail(error, "%s is missing. `cufix reset %s` makes it afresh", path, exercise->id);
    return NULL;
}

bool workspace_is_edited(const Workspace *workspace, const Exercise *exercise)
{
    g_autoptr(GPtrArray) own = workspace_read(workspace, exercise, NULL);
    g_autoptr(GPtrArray) original = attempt_read(exercise, exercise->exercise_path, NULL);
    bool is_edited = own && !original;
    for (unsigned i = 0; own && original && i < own->len; i++)
        is_edited |= !g_bytes_equal(((NamedText *)own->pdata[i])->text,
                                    ((NamedText *)original->pdata[i])->text);
    return is_edited;
}

// ID.NAME is kept as ID.NUMBER.NAME.
static bool reset_file(const Workspace *workspace, const Exercise *exercise,
                       const NamedText *original, char **backup, GError **error)
{
    g_autofree char *path =
        g_build_filename(workspace->folder, exercise->chapter, original->name, NULL);
    bool is_there = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(GBytes) own = is_there ? files_read(path, SIZE_MAX, error) : NULL;
    if (is_there && !own)
        return false;
    for (unsigned number = 1; own && !g_bytes_equal(own, original->text); number++) {
        g_autofree char *candidate =
            g_strdup_printf("%s/.cufix/backups/%s.%u%s", workspace->folder, exercise->id, number,
                            original->name + strlen(exercise->id));
        if (g_file_test(candidate, G_FILE_TEST_EXISTS) && !files_has_content(candidate, own))
            continue;
        if (!workspace_write(candidate, own, CARE_ORIGINAL, error))
            return false;
        *backup = *backup ? *backup : files_shorten(candidate);
        break;
    }
    return workspace_write(path, original->text, CARE_COPY, error);
}

bool workspace_reset(Workspace *workspace, const Exercise *exercise, char **backup, GError **error)
{
    g_autoptr(GPtrArray) original = attempt_read(exercise, exercise->exercise_path, error);
    bool is_reset = original && workspace_is_there(workspace, error);
    workspace_lock(workspace->folder);
    for (unsigned i = 0; is_reset && i < original->len; i++)
        is_reset = reset_file(workspace, exercise, original->pdata[i], backup, error);
    workspace_unlock();
    return is_reset;
}
