#include "runner/commands/programs.h"

#include "runner/commands/progress.h"
#include "runner/text/omissions.h"
#include "runner/text/why.h"

enum { MAX_SECONDS = 24 * 60 * 60, NOT_GIVEN = G_MININT };

int program_seconds = NOT_GIVEN;

bool program_take_options(const Options *options, Program *program, GError **error)
{
    program->seconds = (unsigned)MAX(program_seconds, 0);
    program->show_progress = progress_show;
    if (!format_check(options, error) || !cards_read(&program->cards, error))
        return false;
    return program_seconds == NOT_GIVEN ||
           (program_seconds >= 1 && program_seconds <= MAX_SECONDS) ||
           fail(error, "`--time-limit` takes a number of seconds from 1 to %d", MAX_SECONDS);
}

void program_print_report(FILE *stream, const Report *report, const char *name, bool shows_picture)
{
    g_autoptr(Page) page = page_new_for(stream);
    if (report->has_run && (*report->output || *report->errors))
        page_put(page, ROLE_PLAIN, "\n");
    CheckedFile file = {.name = name};
    print_inspection(page, report, file);
    result_write_findings(page, report, file, shows_picture);
    omissions_write(page, report, file);
    page_paragraph(page, 0);
    if (report->why)
        why_write(page, report->why, file);
    page_paragraph(page, 0);
    result_write_verdict(page, report);
    page_words(page, ROLE_FAINT, " ");
    page_format(page, ROLE_FAINT, "(%s)", result_backend(report));
    page_print(page, stream);
}
