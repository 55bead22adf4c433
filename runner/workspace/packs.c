// The course that a workspace has from packs, in .cufix/course. Each pack is laid over the last,
// file by file, so one that is cut short is mended by taking it again.
#include "checker/compile/build.h"
#include "checker/course/edition.h"
#include "checker/course/harness.h"
#include "checker/course/recording.h"
#include "runner/workspace/workspace.h"

#include <glib/gstdio.h>

static char *packed_folder(const char *workspace)
{
    return g_build_filename(workspace, ".cufix", "course", NULL);
}

static bool has_packs(const char *folder)
{
    g_autofree char *contents = g_build_filename(folder, "lessons", "course.yaml", NULL);
    return g_file_test(contents, G_FILE_TEST_EXISTS);
}

char *workspace_course(const Workspace *workspace)
{
    g_autofree char *folder = packed_folder(workspace->folder);
    return progress_course(workspace) || !has_packs(folder) ? g_strdup(progress_course(workspace))
                                                            : g_steal_pointer(&folder);
}

static bool copy(const char *from, const char *folder, GError **error)
{
    g_autofree char *name = g_path_get_basename(from);
    g_autofree char *to = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) text = files_read(from, SIZE_MAX, error);
    return text && workspace_write(to, text, CARE_COPY, error);
}

// A student's copy is renewed only if they have not touched it.
static bool take_sources(const Lesson *lesson, GStrv names, const char *originals,
                         const char *copies, GError **error)
{
    for (char **name = names; *name; name++) {

        g_autofree char *old_path = g_build_filename(originals, *name, NULL);
        g_autofree char *own_path = g_build_filename(copies, *name, NULL);
        g_autoptr(GBytes) fresh = lesson_read_provided(lesson, *name, error);
        g_autoptr(GBytes) old = files_read(old_path, MAX_SOURCE_BYTES, NULL);

        if (fresh && old && g_bytes_equal(fresh, old))
            continue;
        if (!fresh ||
            (old && files_has_content(own_path, old) &&
             !workspace_write(own_path, fresh, CARE_COPY, error)) ||
            !workspace_write(old_path, fresh, CARE_COPY, error))
            return false;
    }
    return true;
}

static bool take_exercise(const Workspace *workspace, const Course *pack, const Exercise *exercise,
                          const char *chapter, GError **error)
{
    g_autofree char *folder = packed_folder(workspace->folder);
    g_autofree char *lessons = g_build_filename(folder, "lessons", chapter, NULL);
    g_autofree char *originals = g_build_filename(folder, "exercises", chapter, NULL);
    g_autofree char *copies = g_build_filename(workspace->folder, chapter, NULL);
    g_autofree char *recording = recording_path(exercise);
    g_autoptr(Lesson) lesson = lesson_load(pack, exercise, LESSON_TO_GRADE, 0, error);
    return lesson && take_sources(lesson, exercise->names, originals, copies, error) &&
           take_sources(lesson, lesson->provided, originals, copies, error) &&
           copy(recording, lessons, error) && copy(exercise->lesson_path, lessons, error);
}

static void clear_harness(const Workspace *workspace, const Course *course,
                          const Exercise *exercise)
{
    g_autofree char *name = harness_name(exercise->id);
    g_autofree char *own = g_build_filename(workspace->folder, exercise->chapter, name, NULL);
    g_autoptr(GBytes) text = lesson_find_harness(course, exercise);
    if (text && files_has_content(own, text))
        g_remove(own);
}

// The untouched files of the course that a pack replaces would only be in its way.
static void clear_old_course(const Workspace *workspace)
{
    g_autoptr(Course) course = course_load(progress_course(workspace), NULL);
    const char *chapter = NULL;
    for (unsigned i = 0; course && i < course->exercises->len; i++)
        clear_harness(workspace, course, course->exercises->pdata[i]);
    for (unsigned i = 0; course && i < course->exercises->len; i++) {
        const Exercise *exercise = course->exercises->pdata[i];
        if (g_strcmp0(chapter, exercise->chapter) == 0)
            continue;
        chapter = exercise->chapter;
        g_autofree char *originals = g_path_get_dirname(exercise->exercise_path);
        g_autofree char *copies = g_build_filename(workspace->folder, exercise->chapter, NULL);
        g_auto(GStrv) names = files_list(copies);
        for (char **name = names; *name && !files_are_same(originals, copies); name++) {
            g_autofree char *original = g_build_filename(originals, *name, NULL);
            g_autofree char *own = g_build_filename(copies, *name, NULL);
            g_autoptr(GBytes) text = files_read(original, MAX_SOURCE_BYTES, NULL);
            if (text && files_has_content(own, text))
                g_remove(own);
        }
        g_rmdir(copies);
    }
}

Course *workspace_take_pack(Workspace *workspace, const Course *pack, GError **error)
{
    g_autofree char *folder = packed_folder(workspace->folder);
    g_autofree char *lessons = g_build_filename(folder, "lessons", NULL);
    g_autofree char *contents = g_build_filename(lessons, "course.yaml", NULL);
    g_autofree char *mark = g_build_filename(pack->folder, EDITION_MARK, NULL);
    g_autoptr(Course) old = has_packs(folder) ? course_load(folder, NULL) : NULL;
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    if (old)
        g_ptr_array_extend(order, old->exercises, NULL, NULL);
    if (!old || progress_course(workspace))
        clear_old_course(workspace);
    if (!copy(mark, lessons, error))
        return NULL;
    for (unsigned i = 0; i < pack->exercises->len; i++) {
        const Exercise *exercise = pack->exercises->pdata[i];
        // An exercise stays in the chapter where the student's work on it is.
        const Exercise *known = old ? course_find_id(old, exercise->id) : NULL;
        if (!known)
            g_ptr_array_add(order, (Exercise *)exercise);
        if (!take_exercise(workspace, pack, exercise, (known ? known : exercise)->chapter, error))
            return NULL;
    }
    g_autoptr(GBytes) text = edition_write_contents(pack->title, order);
    return workspace_write(contents, text, CARE_COPY, error) &&
                   progress_set_course(workspace, NULL, error)
               ? course_load(folder, error)
               : NULL;
}
