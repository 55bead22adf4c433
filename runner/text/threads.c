#include "runner/text/threads.h"

#include "runner/text/elements.h"
#include "runner/text/sights.h"
#include "runner/text/steps.h"

enum { COUNT_COLUMNS = 11 };

GArray *threads_list_launches(const Report *report)
{
    GArray *launches = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < json_array_size(report->steps); i++)
        if (json_object_get(json_array_get(report->steps, i), "launch"))
            g_array_append_val(launches, i);
    return launches;
}

static void write_race(Page *page, const Finding *finding, CheckedFile file)
{
    page_paragraph(page, 0);
    page_format(page, ROLE_BAD, "%s ", glyph(GLYPH_FAIL));
    page_hang(page);
    page_prose(page, ROLE_PLAIN, finding->message);
    page_start(page, 2);
    page_cite(page, ROLE_BAD, finding->file, finding->line);
    result_quote_finding(page, finding, file);
    for (unsigned i = 0; i < finding->related->len; i++) {
        const Related *other = &g_array_index(finding->related, Related, i);
        if (!other->is_party)
            continue;
        page_start(page, 2);
        result_quote(page, other->file, other->line, file);
    }
}

static void write_count(Page *page, json_int_t count, json_int_t chances, bool is_bad)
{
    g_autofree char *text =
        chances ? g_strdup_printf("%" JSON_INTEGER_FORMAT "/%" JSON_INTEGER_FORMAT, count, chances)
                : g_strdup("");
    page_format(page, is_bad ? ROLE_WARNING : ROLE_PLAIN, " %*s", COUNT_COLUMNS, text);
}

static void write_counts(Page *page, const Report *report, const char *kernel, CheckedFile file)
{
    enum { COALESCED_SECTORS = 4 };
    bool is_headed = false;
    for (size_t i = 0; i < json_array_size(report->counts); i++) {
        const json_t *line = json_array_get(report->counts, i);
        if (!g_str_equal(json_text_member(line, "kernel"), kernel) ||
            json_int_member(line, "line") == 0)
            continue;
        if (!is_headed) {
            page_paragraph(page, 0);
            page_format(page, ROLE_STRONG, " %*s %*s %*s", COUNT_COLUMNS, "sectors", COUNT_COLUMNS,
                        "conflicts", COUNT_COLUMNS, "divergent");
            page_put(page, ROLE_FAINT, "   in all its launches, once optimised\n");
            page_format(page, ROLE_FAINT, " %*s %*s %*s", COUNT_COLUMNS, "/requests", COUNT_COLUMNS,
                        "/requests", COUNT_COLUMNS, "/branches");
        }
        is_headed = true;
        page_start(page, 0);
        write_count(page, json_long_member(line, "sectors"), json_long_member(line, "requests"),
                    json_long_member(line, "sectors") >
                        json_long_member(line, "requests") * 2 * COALESCED_SECTORS);
        write_count(page, json_long_member(line, "bank-conflicts"),
                    json_long_member(line, "shared-requests"),
                    json_long_member(line, "bank-conflicts") > 0);
        write_count(page, json_long_member(line, "divergent-branches"),
                    json_long_member(line, "branches"),
                    json_long_member(line, "divergent-branches") > 0);
        result_quote_in_row(page, json_text_member(line, "file"), json_int_member(line, "line"),
                            file);
    }
}

void threads_write_launch(Page *page, const Report *report, unsigned step, int cursor, int rows,
                          CheckedFile file)
{
    const json_t *launch = json_object_get(json_array_get(report->steps, step), "launch");
    json_int_t blocks = json_long_member(launch, "blocks");
    json_int_t threads = json_long_member(launch, "threads");
    steps_write_heading(page, report, step, file);
    page_format(page, ROLE_FAINT,
                "%" JSON_INTEGER_FORMAT " block%s of %" JSON_INTEGER_FORMAT " thread%s", blocks,
                blocks == 1 ? "" : "s", threads, threads == 1 ? "" : "s");
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (finding_kind_is(finding->kind, FINDING_SHOWS_THREADS) &&
            finding->moment ==
                (uint64_t)json_long_member(json_array_get(report->steps, step), "moment"))
            write_race(page, finding, file);
    }
    writers_write(page, launch, cursor, rows, file);
    write_counts(page, report, json_text_member(launch, "kernel"), file);
    sights_write(page, launch, file);
}
