#include "runner/text/teaching.h"

#include "runner/text/markdown.h"
#include "runner/text/result.h"

enum { EXAMPLE_LINES = 12, EXAMPLE_BYTES = 1 << 16, READABLE_COLUMNS = 88 };

// Long lines are hard to read, so prose stays narrow on a wide screen.
static void write_prose(Page *page, const char *text)
{
    int width = page->width;
    page->width = width < G_MAXINT16 ? MIN(width, READABLE_COLUMNS) : width;
    markdown_write(page, text);
    page->width = width;
}

void teaching_write_lesson(Page *page, const Lesson *lesson, const char *path)
{
    page_paragraph(page, 0);
    page_words(page, ROLE_TITLE, lesson->title);
    if (path) {
        page_put(page, ROLE_FAINT, "\nEdit and save ");
        page_put(page, ROLE_CODE, path);
        for (char **name = lesson->exercise->names + 1; *name; name++)
            if (!g_strv_contains((const char *const *)lesson->provided, *name))
                page_format(page, ROLE_CODE, ", %s", *name);
        g_autofree char *provided = g_strjoinv(", ", lesson->provided);
        if (*provided)
            page_format(page, ROLE_FAINT, "\nProvided, and restored for grading: %s", provided);
    }
    page_paragraph(page, 0);
    write_prose(page, lesson->text);
    const Case *example = lesson->cases->pdata[0];
    g_autoptr(GBytes) given = case_input_text(example, EXAMPLE_BYTES);
    g_autoptr(GBytes) answer =
        example->expected ? case_output_text(example, example->expected, EXAMPLE_BYTES) : NULL;
    g_autofree char *input = report_excerpt(given, SIZE_MAX);
    g_autofree char *expected = answer ? report_excerpt(answer, SIZE_MAX) : NULL;
    page_paragraph(page, 0);
    page_put(page, ROLE_STRONG, *input || expected ? "Example" : "");
    if (lesson->signature) {
        g_autofree char *order = signature_describe_input(lesson->signature);
        g_autofree char *note = g_strdup_printf("The input is %s.", order);
        page_start(page, 2);
        page_prose(page, ROLE_FAINT, note);
    }
    page_start(page, 2);
    g_autofree char *arguments = g_strjoinv(" ", example->arguments);
    if (*arguments)
        result_write_text(page, "arguments", arguments, EXAMPLE_LINES);
    for (unsigned i = 0; i < example->files->len; i++) {
        const NamedText *file = example->files->pdata[i];
        g_autofree char *text = report_excerpt(file->text, SIZE_MAX);
        result_write_text(page, file->name, text, EXAMPLE_LINES);
    }
    if (*input)
        result_write_text(page, "input", input, EXAMPLE_LINES);
    if (expected)
        result_write_text(page, "output", expected, EXAMPLE_LINES);
}

void teaching_write_hints(Page *page, const Lesson *lesson, unsigned count)
{
    unsigned total = g_strv_length(lesson->hints);
    for (unsigned i = 0; i < MIN(count, total); i++) {
        page_paragraph(page, 0);
        page_format(page, ROLE_WARNING, "Hint %u/%u  ", i + 1, total);
        page_hang(page);
        write_prose(page, lesson->hints[i]);
    }
}

void teaching_write_explanation(Page *page, const Lesson *lesson)
{
    if (!lesson->explanation)
        return;
    page_paragraph(page, 0);
    page_put(page, ROLE_TITLE, "How it works");
    page_paragraph(page, 0);
    write_prose(page, lesson->explanation);
}
