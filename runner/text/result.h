// Puts a report on a page.
#pragma once

#include "checker/course/lesson.h"
#include "checker/report/report.h"
#include "runner/text/page.h"

// The file that was checked, as findings name it. Any other file's lines are read from the disk.
typedef struct {
    const char *name;
    GBytes *text;
    const GPtrArray *others; // NamedText. It may be NULL.
    const Lesson *lesson;    // Which has the files that it provides; or NULL.
    bool is_foreign;         // The report is someone else's, so no file that it names is read.
} CheckedFile;

Role verdict_role(Verdict verdict);
const char *verdict_glyph(Verdict verdict);
const char *result_backend(const Report *report);

// Names the case that is shown, unless `name` is NULL.
void result_write_shown(Page *page, const char *name);
// One line: the verdict and its summary.
void result_write_verdict(Page *page, const Report *report);
void result_write_finding(Page *page, const Finding *finding, CheckedFile file, bool quotes_source);
// With `draws`, the error that is shown is followed by the picture of its step, if the report has
// one.
void result_write_findings(Page *page, const Report *report, CheckedFile file, bool draws);
// "line 7: ", with the path if that is not the checked file's.
void result_write_place(Page *page, Role role, const char *path, int line, CheckedFile file);
// There are none if the file cannot be read.
GStrv result_read_lines(const char *path, CheckedFile file);
// A line of source, cut to fit; and the same after its number.
void result_write_code(Page *page, const char *path, int line, CheckedFile file);
void result_quote(Page *page, const char *path, int line, CheckedFile file);
// The same for a table, where it is cut short rather than wrapped.
void result_quote_in_row(Page *page, const char *path, int line, CheckedFile file);
void result_quote_finding(Page *page, const Finding *finding, CheckedFile file);
void result_write_cases(Page *page, const Report *report);

// A titled block of a program's input or output, cut to `limit` lines.
void result_write_text(Page *page, const char *title, const char *text, unsigned limit);
