// What a student is told of their marks.
#include "runner/classroom/sheet.h"
#include "runner/text/result.h"

enum { FEEDBACK_COLUMNS = 100 };

static char *page_to_text(const Page *page)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    theme_set_coloured(false);
    page_print(page, stream);
    fclose(stream);
    return text;
}

static void write_score(Page *page, const char *title, double score, double max, bool is_unknown,
                        const json_t *override)
{
    if (is_unknown)
        page_format(page, ROLE_PLAIN, "%s: no score yet, since grading could not finish", title);
    else
        page_format(page, ROLE_PLAIN, "%s: %s of %s points", title, points_text(score),
                    points_text(max));
    if (override) {
        page_start(page, 0);
        page_words(page, ROLE_PLAIN, "Your instructor set these points. ");
        page_words(page, ROLE_PLAIN, json_text_member(override, "note"));
    }
    page_paragraph(page, 0);
}

// The command is added after the page is laid out, so that it stays on one line.
static char *describe_command(const Mark *mark)
{
    const Exercise *exercise = mark->lesson->exercise;
    g_autofree char *file = files_is_plain_name(exercise->names[0])
                                ? g_strdup(exercise->names[0])
                                : g_shell_quote(exercise->names[0]);
    return g_strdup_printf(
        "\nTo see it again, run this in the folder that the feedback came in:\n\n "
        "   cufix check --course " FINAL_CASES " --file %s\n",
        file);
}

char *feedback_of_mark(const Sheet *sheet, unsigned index)
{
    const Mark *mark = &sheet->marks[index];
    const Exercise *exercise = mark->lesson->exercise;
    g_autoptr(Page) page = page_new(FEEDBACK_COLUMNS);
    write_score(page, exercise->id, mark->score, mark->max, mark->is_unknown, mark->override);
    g_autoptr(GPtrArray) attempt =
        mark->shown
            ? submission_read(sheet->class,
                              (Submission){student_sender(sheet->student)->key, index}, NULL)
            : NULL;
    if (mark->shown)
        result_write_verdict(page, mark->shown);
    else
        page_format(page, ROLE_PLAIN, "No %s was handed in.", exercise->names[0]);
    if (attempt) {
        result_write_findings(page, mark->shown,
                              (CheckedFile){exercise->names[0], attempt_first_text(attempt),
                                            attempt, mark->lesson, false},
                              false);
        result_write_cases(page, mark->shown);
    }
    g_autofree char *text = page_to_text(page);
    bool has_failed = mark->shown && mark->shown->verdict == VERDICT_FAIL;
    g_autofree char *command =
        has_failed && sheet->class->are_cases_released && !sheet->class->course->edition
            ? describe_command(mark)
            : NULL;
    return g_strconcat(g_strchomp(text), "\n", command, NULL);
}

char *feedback_of_sheet(const Sheet *sheet)
{
    const Student *student = sheet->student;
    const char *by = student->late_by ? student->late_by : "";
    g_autoptr(Page) page = page_new(FEEDBACK_COLUMNS);
    write_score(page, student->name, sheet->score, sheet->max, sheet->is_unknown, sheet->override);
    g_autofree char *heading = page_to_text(page);
    GString *text = g_string_new(g_strchomp(heading));
    g_string_append_c(text, '\n');
    if (student->group)
        g_string_append_printf(text, "This is the work of your group, %s.\n", student->group->name);
    if (student->is_draft)
        g_string_append(text, "This is still a draft, so it was not graded.\n");
    if (student->is_late)
        g_string_append_printf(text, "This was handed in %s%slate.\n", by, *by ? " " : "");
    for (unsigned i = 0; i < sheet->class->lessons->len; i++) {
        g_autofree char *part = feedback_of_mark(sheet, i);
        g_string_append_printf(text, "\n---- %s", part);
    }
    return g_string_free(text, FALSE);
}
