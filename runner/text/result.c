#include "runner/text/result.h"

#include "checker/compile/build.h"
#include "checker/course/attempt.h"
#include "runner/text/code.h"
#include "runner/text/map.h"
#include "runner/text/steps.h"
#include "runner/text/why.h"

enum { SHOWN_LINES = 6, TRYOUT_LINES = 40, SHOWN_ERROR_LINES = 12, MAX_SHOWN_COLUMNS = 300 };

Role verdict_role(Verdict verdict)
{
    return verdict == VERDICT_PASS ? ROLE_GOOD : verdict == VERDICT_FAIL ? ROLE_BAD : ROLE_WARNING;
}

const char *verdict_glyph(Verdict verdict)
{
    return glyph(verdict == VERDICT_PASS   ? GLYPH_PASS
                 : verdict == VERDICT_FAIL ? GLYPH_FAIL
                                           : GLYPH_WARNING);
}

const char *result_backend(const Report *report)
{
    return !report->is_on_gpu ? "simulator" : report->device ? report->device : "GPU";
}

void result_write_shown(Page *page, const char *name)
{
    if (!name)
        return;
    page_put(page, ROLE_FAINT, "case: ");
    page_clip(page, ROLE_STRONG, name, page->width - page->column);
}

void result_write_verdict(Page *page, const Report *report)
{
    page_format(page, verdict_role(report->verdict), "%s %s  ", verdict_glyph(report->verdict),
                verdict_name(report->verdict));
    page_hang(page);
    page_prose(page, ROLE_PLAIN, report->summary);
}

void result_write_place(Page *page, Role role, const char *file, int line, CheckedFile checked)
{
    page_cite(page, role, file ? file : checked.name, line);
    if (line > 0 && file && g_strcmp0(file, checked.name) != 0)
        page_format(page, role, "%s:%d: ", file, line);
    else if (line > 0)
        page_format(page, role, "line %d: ", line);
}

static void write_line(Page *page, const char *text, bool wraps)
{
    g_autoptr(Page) code = page_new(G_MAXINT);
    g_autofree char *bare = g_strchug(g_strdup(text));
    code_write_line(code, bare, &(bool){false});
    if (wraps)
        page_wrap_line(page, code, MAX_SHOWN_COLUMNS);
    else
        page_clip_line(page, code, MIN(page->width - page->column, MAX_SHOWN_COLUMNS));
}

GStrv result_read_lines(const char *path, CheckedFile file)
{
    bool is_own = file.text && g_strcmp0(path, file.name) == 0;
    const NamedText *other = path && file.others ? named_texts_find(file.others, path) : NULL;

    g_autoptr(GBytes) text = is_own || other ? g_bytes_ref(is_own ? file.text : other->text)
                             : !path || file.is_foreign ? NULL
                             : file.lesson ? lesson_read_provided(file.lesson, path, NULL)
                                           : files_read(path, MAX_SOURCE_BYTES, NULL);
    return code_split(text);
}

static void write_code(Page *page, const char *path, int line, CheckedFile file, bool wraps)
{
    g_auto(GStrv) lines = result_read_lines(line ? path : NULL, file);
    if (line >= 1 && line <= (int)g_strv_length(lines))
        write_line(page, lines[line - 1], wraps);
}

void result_write_code(Page *page, const char *path, int line, CheckedFile file)
{
    write_code(page, path, line, file, false);
}

static void quote(Page *page, const char *path, int line, CheckedFile file, bool wraps)
{
    page_cite(page, ROLE_FAINT, path, line);
    if (line > 0)
        page_format(page, ROLE_FAINT, "%5d %s ", line, glyph(GLYPH_BAR));
    write_code(page, path, line, file, wraps);
}

void result_quote(Page *page, const char *path, int line, CheckedFile file)
{
    quote(page, path, line, file, true);
}

void result_quote_in_row(Page *page, const char *path, int line, CheckedFile file)
{
    quote(page, path, line, file, false);
}

void result_quote_finding(Page *page, const Finding *finding, CheckedFile file)
{
    result_quote(page, finding->code ? NULL : finding->file, finding->line, file);
    if (finding->code)
        write_line(page, finding->code, true);
}

void result_write_finding(Page *page, const Finding *finding, CheckedFile file, bool quotes_source)
{
    int margin = page->margin;
    Role role = finding->is_error ? ROLE_BAD : ROLE_WARNING;
    page_format(page, role, "%s ", glyph(finding->is_error ? GLYPH_FAIL : GLYPH_WARNING));
    page_hang(page);
    // A trail's lines are only suspects, and come with their evidence.
    bool has_trail = quotes_source && json_object_get(finding->evidence, "why");
    if (has_trail)
        page_cite(page, role, finding->file, finding->line);
    else
        result_write_place(page, role, finding->file, finding->line, file);
    page_prose(page, ROLE_PLAIN, finding->message);
    if (quotes_source) {
        page_words(page, ROLE_FAINT, " ");
        page_format(page, ROLE_FAINT, "[%s]", finding_kind_name(finding->kind));
        g_autofree char *seen = finding->case_name && (finding->line || finding->evidence)
                                    ? g_strdup_printf(" (in the case \"%s\")", finding->case_name)
                                    : NULL;
        page_words(page, ROLE_FAINT, seen);
        page_start(page, margin + 2);
        if (!has_trail)
            result_quote_finding(page, finding, file);
    }
    for (unsigned i = 0; i < finding->related->len && !has_trail; i++) {
        const Related *related = &g_array_index(finding->related, Related, i);
        page_start(page, margin + 2);
        result_write_place(page, ROLE_FAINT, related->file, related->line, file);
        page->margin += 2;
        page_prose(page, ROLE_PLAIN, related->note);
    }
    page_start(page, margin + 2);
    map_write(page, quotes_source ? finding->evidence : NULL);
    page_start(page, margin + 2);
    if (has_trail)
        why_write_evidence(page, finding->evidence, file);
    page_start(page, margin);
}

void result_write_findings(Page *page, const Report *report, CheckedFile file, bool draws)
{
    if (report->backend_note) {
        page_paragraph(page, 0);
        page_prose(page, ROLE_WARNING, report->backend_note);
    }
    for (unsigned i = 0; i < report->findings->len; i++) {
        page_paragraph(page, 0);
        result_write_finding(page, report->findings->pdata[i], file, true);
        if (report->findings->pdata[i] == report_shown_error(report) && draws &&
            json_array_size(report->steps) > 0) {
            page_paragraph(page, 0);
            steps_write_picture(page, report, steps_find_focus(report), (Highlight){0});
        }
    }
}

// Two lines that are compared scroll alike, to their first difference.
static void write_marked_line(Page *page, const char *line, const char *other, bool has_caret)
{
    int room = MIN(page->width - page->column, MAX_SHOWN_COLUMNS);
    bool is_long = MAX(text_width(line), text_width(other)) > room;
    const char *at = line;
    for (; *at && g_utf8_get_char(at) == g_utf8_get_char(other); other = g_utf8_next_char(other))
        at = g_utf8_next_char(at);
    long skipped = g_utf8_pointer_to_offset(line, at) - room / 2;
    const char *from = skipped > 0 && is_long ? g_utf8_offset_to_pointer(line, skipped) : line;
    g_autofree char *same = g_strndup(from, (size_t)(at - from));
    page_format(page, ROLE_PLAIN, "%s%s", from > line ? glyph(GLYPH_MORE) : "", same);
    int column = page->column;
    page_clip(page, has_caret ? ROLE_MARKED : ROLE_PLAIN, at,
              MIN(page->width - column, MAX_SHOWN_COLUMNS));
    if (!has_caret)
        return;
    page_start(page, page->margin);
    page_fill(page, ROLE_PLAIN, " ", column);
    page_put(page, ROLE_BAD, "^");
}

// A line of a text that differs from the same line of another.
typedef struct {
    int line; // Zero if there is none.
    const char *other;
    bool has_caret;
} Difference;

static void write_text(Page *page, const char *title, const char *text, unsigned limit,
                       Difference difference)
{
    int marked = difference.line;
    const char *other = difference.other;
    enum { TITLE_COLUMNS = 10 };
    int margin = page->margin;
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_autoptr(GBytes) other_bytes = other ? g_bytes_new_static(other, strlen(other)) : NULL;
    g_auto(GStrv) lines = code_split(bytes);
    g_auto(GStrv) others = code_split(other_bytes);
    unsigned count = g_strv_length(lines);
    unsigned first =
        (unsigned)marked > limit ? MIN((unsigned)marked, count) - MIN(count, limit / 2) : 0;
    page_put(page, ROLE_FAINT, title);
    if (text_width(title) >= TITLE_COLUMNS)
        page_start(page, margin);
    for (unsigned i = first; i < MAX(MIN(count, first + limit), 1); i++) {
        page_fill(page, ROLE_PLAIN, " ", margin + TITLE_COLUMNS);
        page_format(page, ROLE_FAINT, "%s ", glyph(GLYPH_BAR));
        if (count == 0)
            page_put(page, ROLE_FAINT, "(nothing)");
        else if (other && (int)i + 1 == marked &&
                 (i >= g_strv_length(others) || !g_str_equal(lines[i], others[i])))
            write_marked_line(page, lines[i], i < g_strv_length(others) ? others[i] : "",
                              difference.has_caret);
        else
            page_clip(page, ROLE_PLAIN, lines[i],
                      MIN(page->width - page->column, MAX_SHOWN_COLUMNS));
        page_start(page, margin);
    }
    if (count > limit) {
        page_fill(page, ROLE_PLAIN, " ", margin + TITLE_COLUMNS);
        page_format(page, ROLE_FAINT, "(lines %u to %u of %u)", first + 1,
                    MIN(count, first + limit), count);
    }
    page_start(page, margin);
}

void result_write_text(Page *page, const char *title, const char *text, unsigned limit)
{
    write_text(page, title, text, limit, (Difference){0});
}

// What a case's reason adds to the findings above, such as the instructor's own words.
static const char *find_untold(const Report *report, const char *reason)
{
    for (unsigned i = 0; reason && i < report->findings->len; i++) {
        const char *message = ((const Finding *)report->findings->pdata[i])->message;
        if (g_str_has_prefix(reason, message))
            return reason + strlen(message) + strspn(reason + strlen(message), " ");
    }
    return reason;
}

// The name of a shrunk case has its sizes already.
static void write_arguments(Page *page, const CaseResult *result, unsigned limit)
{
    g_autoptr(GString) scalars = g_string_new(NULL);
    g_autofree char *title = g_strconcat(result->name, " ", NULL);
    const char *name = NULL;
    json_t *argument = NULL;
    json_object_foreach(result->arguments, name, argument)
    {
        g_autofree char *scalar =
            g_strdup_printf(" %s=%s ", name, json_text_member(argument, "value"));
        if (json_object_get(argument, "value") && !strstr(title, scalar))
            g_string_append(scalars, scalar + 1);
    }
    if (scalars->len > 0)
        result_write_text(page, "input", g_strchomp(scalars->str), limit);
    json_object_foreach(result->arguments, name, argument)
    {
        if (json_object_get(argument, "rows"))
            result_write_text(page, name, json_text_member(argument, "rows"), limit);
    }
}

// Whether a finding's map has all the values that a case's function gave, and should have given.
static bool has_values_above(const Report *report, const CaseResult *result)
{
    for (unsigned i = 0; result->arguments && i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (json_object_get(json_object_get(finding->evidence, "map"), "values") ||
            json_word_member(finding->evidence, "elements") == 1)
            return result == report_telling_case(report);
    }
    return false;
}

static void write_difference(Page *page, const Report *report, const CaseResult *result,
                             unsigned limit)
{
    if (result->arguments)
        write_arguments(page, result, limit);
    else
        result_write_text(page, "input", result->input, limit);
    if (has_values_above(report, result))
        return;
    write_text(page, "expected", result->expected, limit,
               (Difference){result->first_difference, result->actual, false});
    write_text(page, result->arguments ? "yours" : "printed", result->actual, limit,
               (Difference){result->first_difference, result->expected, true});
}

// One case is shown in full, the telling one or else the first that fails, and the others by name.
void result_write_cases(Page *page, const Report *report)
{
    if (!report->has_run || !report->cases || report->verdict == VERDICT_ERROR)
        return;
    const CaseResult *shown =
        report->is_tryout ? report->cases->pdata[0] : report_telling_case(report);
    unsigned limit = report->is_tryout ? TRYOUT_LINES : SHOWN_LINES;
    page_paragraph(page, 0);
    for (unsigned i = 0; i < report->cases->len && !report->is_tryout; i++) {
        const CaseResult *result = report->cases->pdata[i];
        shown = shown || result->verdict == VERDICT_PASS ? shown : result;
        page_format(page, verdict_role(result->verdict), "%s ", verdict_glyph(result->verdict));
        page_put(page, ROLE_PLAIN, result->name);
        if (result->points != 1)
            page_format(page, ROLE_FAINT, " (%g)", result->points);
        page_words(page, ROLE_PLAIN,
                   i + 1 < report->cases->len && page->column + 3 < page->width ? "   " : "\n");
    }
    const char *untold = shown ? find_untold(report, shown->reason) : NULL;
    if (shown && (shown->input || !untold || *untold)) {
        page_paragraph(page, 0);
        page_put(page, ROLE_STRONG, report->is_tryout ? NULL : shown->name);
        page_start(page, 2);
        page_prose(page, ROLE_PLAIN, untold);
        page_start(page, 2);
    }
    if (shown && shown->input && shown->expected && shown->actual) {
        write_difference(page, report, shown, limit);
    } else if (shown && report->is_tryout) {
        result_write_text(page, "input", shown->input, limit);
        result_write_text(page, "printed", report->output, limit);
    }
    bool is_hidden = shown && shown->printed && shown != report->cases->pdata[0];
    if (is_hidden || *report->errors) {
        page_paragraph(page, 0);
        page_format(page, ROLE_STRONG, "%s program also printed",
                    report->is_tryout ? "The"
                    : is_hidden       ? "On that case, the"
                                      : "On the example, the");
        page_start(page, 2);
        result_write_text(page, "", is_hidden ? shown->printed : report->errors, SHOWN_ERROR_LINES);
    }
}
