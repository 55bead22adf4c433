#include "runner/text/print.h"

#include "runner/text/steps.h"
#include "runner/text/threads.h"

#include <unistd.h>

void print_json(json_t *value)
{
    // Escapes keep every control character, also those beyond ASCII, away from a terminal.
    g_autofree char *text = json_dumps(value, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(12));
    puts(text);
    json_decref(value);
}

void print_prose(FILE *stream, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(Page) page = page_new_for(stream);
    page_prose(page, role, text);
    page_print(page, stream);
}

void print_inspection(Page *page, const Report *report, CheckedFile file)
{
    for (unsigned i = 0; report->is_inspected && i < json_array_size(report->steps); i++) {
        page_paragraph(page, 0);
        if (json_object_get(json_array_get(report->steps, i), "launch")) {
            threads_write_launch(page, report, i, NO_CURSOR, G_MAXINT, file);
            page_paragraph(page, 0);
        } else {
            steps_write_heading(page, report, i, file);
        }
        steps_write_picture(page, report, i, (Highlight){0});
    }
}

void print_progress(unsigned done, unsigned total)
{
    enum { BAR_COLUMNS = 30 };
    if (!isatty(STDERR_FILENO))
        return;
    fputs("\r\033[K", stderr);
    for (unsigned i = 0; i < BAR_COLUMNS && done < total; i++)
        fputs(glyph(i < done * BAR_COLUMNS / total ? GLYPH_FULL : GLYPH_EMPTY), stderr);
    if (done < total)
        fprintf(stderr, " %u/%u", done, total);
}
