#include "runner/text/diagnostics.h"

#include "checker/base/unicode.h"
#include "checker/compile/build.h"
#include "checker/course/attempt.h"
#include "checker/debuginfo/columns.h"
#include "runner/text/result.h"

typedef struct {
    const char *file;
    int line;
    int column; // Zero if only the message can tell.
} Place;

// NULL unless an editor could open it.
static char *find_path(Whereabouts files, const char *name)
{
    if (!name)
        return NULL;
    bool is_bare = files.name && !g_path_is_absolute(name);
    g_autofree char *path = !is_bare                        ? g_strdup(name)
                            : g_str_equal(name, files.name) ? g_strdup(files.first)
                                                            : path_beside(files.first, name);
    if (is_bare && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_free(path);
        path = path_beside(files.original, name);
    }
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_steal_pointer(&path) : NULL;
}

static int find_column(const char *path, int line, const char *message)
{
    g_autoptr(GBytes) bytes = files_read(path, MAX_SOURCE_BYTES, NULL);
    g_autoptr(GBytes) text = bytes ? unicode_decode_source(bytes) : NULL;
    const char *source = text && g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "";
    g_autoptr(Lexemes) code = lexemes_new(source, NULL);
    return column_of_message(source, code, line, message);
}

static void write_line(Page *page, Whereabouts files, Place place, const char *level,
                       const char *message)
{
    g_autofree char *found = place.line > 0 ? find_path(files, place.file) : NULL;
    const char *path = found ? found : files.first;
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : NULL;
    g_autofree char *shown = path && !files.is_absolute ? files_shorten(path) : g_strdup(absolute);
    g_autofree char *flat = g_strdelimit(g_strdup(message), "\n", ' ');
    page_start(page, 0);
    if (path)
        page_format(page, ROLE_PLAIN, "%s:%d:%d: ", shown, found ? place.line : 1,
                    !found         ? 1
                    : place.column ? place.column
                                   : find_column(path, place.line, message));
    page_format(page, ROLE_PLAIN, "%s%s: ", path ? "" : "cufix: ", level);
    if (!found && place.file && place.line > 0)
        page_format(page, ROLE_PLAIN, "At line %d of %s: ", place.line, place.file);
    page_put(page, ROLE_PLAIN, flat);
}

static void write_finding(Page *page, Whereabouts files, const Finding *finding)
{
    write_line(page, files, (Place){finding->file, finding->line, finding->column},
               finding->is_error ? "error" : "warning", finding->message);
    if (finding->case_name)
        page_format(page, ROLE_PLAIN, " (in the case \"%s\")", finding->case_name);
    page_format(page, ROLE_PLAIN, " [%s]", finding_kind_name(finding->kind));
    for (unsigned i = 0; i < finding->related->len; i++) {
        const Related *related = &g_array_index(finding->related, Related, i);
        write_line(page, files, (Place){related->file, related->line, 0}, "note", related->note);
    }
}

// An editor's list is never empty after a failure.
static void write_failure(Page *page, Whereabouts files, const Report *report)
{
    for (unsigned i = 0; report->cases && i < report->cases->len; i++) {
        const CaseResult *result = report->cases->pdata[i];
        if (result->verdict != VERDICT_FAIL || !result->reason)
            continue;
        write_line(page, files, (Place){0}, "error", result->reason);
        page_format(page, ROLE_PLAIN, " (in the case \"%s\")", result->name);
        return;
    }
    write_line(page, files, (Place){0}, "error", report->summary);
}

void diagnostics_print(FILE *stream, const Report *report, Whereabouts files)
{
    g_autoptr(Page) page = page_new_for(stream);
    page->width = G_MAXINT;
    if (report->verdict != VERDICT_PASS && !findings_have_error(report->findings))
        write_failure(page, files, report);
    for (unsigned i = 0; i < report->findings->len; i++)
        write_finding(page, files, report->findings->pdata[i]);
    if (report->backend_note)
        write_line(page, files, (Place){0}, "note", report->backend_note);
    page_start(page, 0);
    result_write_verdict(page, report);
    page_print(page, stream);
}
