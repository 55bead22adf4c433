#include "runner/classroom/handback.h"

#include "runner/classroom/exports.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define FEEDBACK "feedback.txt"
#define GRADESCOPE "gradescope.json"
#define REPORTS "reports"

void handback_sweep(const Class *class)
{
    g_autofree char *folder = class_student_path(class, NULL, NULL);
    g_auto(GStrv) keys = files_list(folder);
    for (char **key = keys; *key; key++) {
        g_autofree char *path = class_student_path(class, *key, NULL);
        if (!g_hash_table_contains(class->keys, *key))
            for (char **name = (char *[]){FEEDBACK, GRADESCOPE, REPORTS, FINAL_CASES, NULL}; *name;
                 name++) {
                g_autofree char *stale = g_build_filename(path, *name, NULL);
                files_remove_tree(stale);
            }
    }
}

// Takes the text. With none, the file is removed.
static bool put(const Sheet *sheet, const char *name, GBytes *text, GError **error)
{
    g_autofree char *path = class_student_path(sheet->class, sheet->student->key, name);
    g_autoptr(GBytes) own = text;
    if (!own)
        return g_remove(path) == 0 || errno == ENOENT ||
               fail_errno(error, "cannot remove %s", path);
    return files_has_content(path, own) || files_write(path, own, error);
}

// Takes the value, which may be NULL.
static bool put_json(const Sheet *sheet, const char *name, json_t *value, GError **error)
{
    g_autoptr(json_t) own = value;
    return put(sheet, name, own ? json_to_bytes(own) : NULL, error);
}

static bool put_exercise(const Sheet *sheet, const Mark *mark, GError **error)
{
    const Exercise *exercise = mark->lesson->exercise;
    const Student *group = sheet->student->group;
    for (char **name = exercise->names; *name && (group || sheet->student->is_absent); name++) {
        g_autofree char *path = group ? class_student_path(sheet->class, group->key, *name) : NULL;
        if (!put(sheet, *name, path ? files_read(path, SIZE_MAX, NULL) : NULL, error))
            return false;
    }
    g_autofree char *name = g_strconcat(REPORTS "/", exercise->id, ".json", NULL);
    return put_json(sheet, name,
                    mark->shown ? json_pack("{s:i, s:o}", "format", RESULTS_FORMAT, "report",
                                            report_to_json(mark->shown))
                                : NULL,
                    error);
}

// On a disk that has no links, the instructor hands out the one copy.
static bool link_final_cases(const Sheet *sheet, GError **error)
{
    g_autofree char *shared = g_build_filename(sheet->class->folder, FINAL_CASES, NULL);
    g_autofree char *own = class_student_path(sheet->class, sheet->student->key, FINAL_CASES);
    return link(shared, own) == 0 || errno == ENOENT || errno == EPERM || errno == EOPNOTSUPP ||
           fail_errno(error, "cannot make %s", own);
}

// Gradescope has no way to say that there is no score, other than having no results. A student who
// handed in nothing may yet do so, and so never gets the final cases.
bool handback_write(const Sheet *sheet, GError **error)
{
    bool is_absent = sheet->student->is_absent;
    bool has_work = false;
    for (const Mark *mark = sheet->marks; mark < sheet->marks + sheet->class->lessons->len;
         mark++) {
        has_work |= mark->report != NULL;
        if (!put_exercise(sheet, mark, error))
            return false;
    }
    char *feedback = is_absent ? NULL : feedback_of_sheet(sheet);
    return put(sheet, FEEDBACK, feedback ? g_bytes_new_take(feedback, strlen(feedback)) : NULL,
               error) &&
           put_json(sheet, GRADESCOPE,
                    is_absent || sheet->is_unknown ? NULL : export_to_gradescope(sheet), error) &&
           put(sheet, FINAL_CASES, NULL, error) &&
           (!has_work || !sheet->class->are_cases_released || link_final_cases(sheet, error));
}
