#include "runner/classroom/overrides.h"

#include <math.h>

#define OVERRIDES "overrides.csv"

// A spreadsheet may give an ID a capital.
static const Lesson *find_lesson(const Class *class, const char *id)
{
    const Lesson *found = NULL;
    for (unsigned i = 0; i < class->lessons->len; i++)
        if (g_ascii_strcasecmp(class_lesson(class, i)->exercise->id, id) == 0 &&
            (!found || g_str_equal(class_lesson(class, i)->exercise->id, id)))
            found = class_lesson(class, i);
    return found;
}

// `7.5`, or `7.5 of 10`. Without the second number, `of` is zero.
static bool parse_points(const char *text, double *points, double *of)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("\\s*(?:(?:out )?of|/)\\s*", text, G_REGEX_CASELESS, 0);
    return parts[0] && table_parse_number(parts[0], points) &&
           (!parts[1] || (!parts[2] && table_parse_number(parts[1], of) && *of > 0));
}

static bool apply_row(const Class *class, const Table *table, unsigned row, GError **error)
{
    const char *name = table_cell(table, row, TABLE_COLUMN(table, "student"));
    const char *id = table_cell(table, row, TABLE_COLUMN(table, "exercise"));
    const char *text = table_cell(table, row, TABLE_COLUMN(table, "points"));
    double points = 0;
    double of = 0;
    if (!*name && !*id && !*text)
        return true;
    const Student *student = class_find_student(class, name, error);
    if (!student)
        return false;
    const Lesson *lesson = find_lesson(class, id);
    if (*id && !lesson)
        return fail(error,
                    "`%s` is not one of the exercises that are being graded. An empty cell stands "
                    "for the total",
                    id);
    id = lesson ? lesson->exercise->id : "";
    if (!parse_points(text, &points, &of))
        return fail(error, "`%s` is not a number of points, such as `7.5` or `7.5 of 10`", text);
    if (json_object_get(student->overrides, id))
        return fail(error, "an earlier row sets the same points");
    json_object_set_new(student->overrides, id,
                        json_pack("{s:f, s:o*, s:s}", "points", points, "of",
                                  of > 0 ? json_real(of) : NULL, "note",
                                  table_cell(table, row, TABLE_COLUMN(table, "note"))));
    return true;
}

bool overrides_apply(Class *class, GError **error)
{
    static const char header[] = "student,exercise,points,note\r\n";
    g_autofree char *path = g_build_filename(class->folder, OVERRIDES, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_file_set_contents(path, header, -1, error);
    g_autoptr(Table) table = table_read(path, (const char *[]){"student", NULL}, error);
    if (table && TABLE_COLUMN(table, "exercise") < 0)
        return fail(error, "%s has no column `exercise`", path);
    for (unsigned row = table ? table->header + 1 : 0; table && row < table->rows->len; row++) {
        if (!apply_row(class, table, row, error)) {
            g_prefix_error(error, "%s, row %u: ", path, row + 1);
            return false;
        }
    }
    return table != NULL;
}

// Plain points are out of the maximum that their author could see, which is that of the last run.
// Points that have been changed since are taken to be an answer to this complaint.
static bool check_one(const Sheet *sheet, const json_t *entry, const char *id, double max,
                      GError **error)
{
    const double least = 0.001;
    const json_t *override = sheet_find_override(sheet->student, id);
    const json_t *before = json_object_get(history_part(entry, id), "max");
    const json_t *earlier = json_object_get(history_part(entry, id), "override");
    double points = json_number_value(json_object_get(override, "points"));
    if (!override || json_object_get(override, "of") || points == 0 || !before ||
        fabs(json_number_value(before) - max) < least ||
        (earlier && fabs(json_number_value(json_object_get(earlier, "points")) - points) > least))
        return true;
    const char *given = points_text(points);
    const char *was = points_text(json_number_value(before));
    return fail(error,
                "%s/" OVERRIDES
                " gives %s %s for %s%s%s, which was out of %s and is now out of %s. "
                "Write `%s of %s` to keep the share, or `%s of %s` to keep the points",
                sheet->class->folder, sheet->student->name, given, *id ? "`" : "the total", id,
                *id ? "`" : "", was, points_text(max), given, was, given, points_text(max));
}

bool overrides_check(const Class *class, const History *history, GError **error)
{
    bool is_sound = true;
    for (unsigned i = 0; i < class->students->len && is_sound; i++) {
        const Student *student = class->students->pdata[i];
        const json_t *entry = history_find(history, student);
        if (!json_object_size(student->overrides) &&
            !json_object_size(student_sender(student)->overrides))
            continue;
        g_autoptr(Sheet) sheet = sheet_new(class, student);
        is_sound = check_one(sheet, entry, "", sheet->max, error);
        for (unsigned j = 0; j < class->lessons->len && is_sound; j++)
            is_sound = check_one(sheet, entry, class_lesson(class, j)->exercise->id,
                                 sheet->marks[j].max, error);
    }
    return is_sound;
}
