#include "runner/text/why.h"

enum { LABEL_COLUMNS = 12 };

static const char *text_of(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void write_row(Page *page, int margin, const char *label, Role role, const char *text)
{
    if (!text)
        return;
    page_start(page, margin);
    page_put(page, ROLE_FAINT, label);
    page_fill(page, ROLE_PLAIN, " ", margin + LABEL_COLUMNS);
    page_hang(page);
    page_prose(page, role, text);
}

static void write_writer(Page *page, const json_t *why, CheckedFile file)
{
    const char *path = text_of(why, "file");
    int line = json_int_member(why, "line");
    g_autofree char *place = !line ? g_strdup("")
                             : path && g_strcmp0(path, file.name) != 0
                                 ? g_strdup_printf(", at %s:%d", path, line)
                                 : g_strdup_printf(", at line %d", line);
    const char *writer = json_text_member(why, "writer");
    const char *rest = strstr(writer, ", and ");
    g_autofree char *text =
        g_strdup_printf(" was %.*s%s%s.", (int)(rest ? rest - writer : (long)strlen(writer)),
                        writer, place, rest ? rest : "");
    page_prose(page, ROLE_PLAIN, text);
    page_cite(page, ROLE_FAINT, path, line);
}

static void write_inputs(Page *page, int margin, const json_t *why)
{
    const char *made = text_of(why, "made_from");
    const char *chosen = text_of(why, "chosen_by");
    bool is_partial = json_is_true(json_object_get(why, "partial"));
    bool is_compared = text_of(why, "needs");
    bool is_by_thread = text_of(why, "kernel");
    write_row(page, margin, "made from", ROLE_PLAIN,
              made                                                      ? made
              : !chosen && !is_partial && (is_by_thread || is_compared) ? "none of the inputs"
                                                                        : NULL);
    write_row(page, margin, made ? "chosen by" : "decided by", ROLE_PLAIN, chosen);
    write_row(page, margin, "", ROLE_WARNING,
              is_partial ? made ? "and more, which the trail does not reach"
                                : "The trail does not reach its inputs."
                         : NULL);
    if (is_compared && !text_of(why, "foreign") && !text_of(why, "missing") &&
        !text_of(why, "repeated")) {
        write_row(page, margin, "needs", ROLE_PLAIN,
                  "just those, so the mistake is in what is done with them");
        return;
    }
    write_row(page, margin, "needs", ROLE_PLAIN, text_of(why, "needs"));
    if (g_strcmp0(text_of(why, "missing"), text_of(why, "needs")) != 0)
        write_row(page, margin, "lacks", ROLE_PLAIN, text_of(why, "missing"));
    write_row(page, margin, "not needed", ROLE_PLAIN, text_of(why, "foreign"));
    write_row(page, margin, "used twice", ROLE_PLAIN, text_of(why, "repeated"));
}

static void write_lines(Page *page, int margin, const json_t *lines, const char *key,
                        CheckedFile file)
{
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *entry = json_array_get(lines, i);
        const char *path = text_of(entry, "file");
        int line = json_int_member(entry, "line");
        page_start(page, margin);
        result_write_place(page, ROLE_STRONG, path, line, file);
        page->margin += 2;
        page_prose(page, ROLE_PLAIN, json_text_member(entry, key));
        if (json_is_true(json_object_get(entry, "mends")))
            page_prose(page, ROLE_GOOD, "; one small change here would mend this case");
        if (i + 1 < json_array_size(lines) &&
            json_int_member(json_array_get(lines, i + 1), "line") == line &&
            g_strcmp0(text_of(json_array_get(lines, i + 1), "file"), path) == 0)
            continue;
        page_start(page, margin);
        result_quote(page, path, line, file);
    }
}

void why_write(Page *page, const json_t *why, CheckedFile file)
{
    int margin = page->margin;
    const char *value = text_of(why, "text");
    g_autofree char *start = g_strdup_printf(value ? "`%s` is %s. It" : "`%s`%s",
                                             json_text_member(why, "element"), value ? value : "");
    page_prose(page, ROLE_PLAIN, start);
    write_writer(page, why, file);
    if (json_is_true(json_object_get(why, "sampled")))
        page_prose(
            page, ROLE_WARNING,
            " There was no time for all of the work behind it, so a GPU's value may differ.");
    write_inputs(page, margin + 2, why);
    const json_t *steps = json_object_get(why, "steps");
    if (json_array_size(steps) > 0) {
        page_paragraph(page, margin);
        page_prose(page, ROLE_FAINT, "Its way there, from the last step back:");
        write_lines(page, margin + 2, steps, "text", file);
    }
    page_start(page, margin);
}

void why_write_evidence(Page *page, const json_t *evidence, CheckedFile file)
{
    const json_t *why = json_object_get(evidence, "why");
    const json_t *suspects = json_object_get(evidence, "suspects");
    int margin = page->margin;
    page_paragraph(page, margin);
    g_autofree char *name = g_strdup_printf("`%s`", json_text_member(why, "element"));
    page_prose(page, ROLE_PLAIN, name);
    write_writer(page, why, file);
    write_inputs(page, margin + 2, why);
    if (json_array_size(suspects) > 0) {
        page_paragraph(page, margin);
        page_prose(page, ROLE_FAINT,
                   json_array_size(suspects) > 1
                       ? "Where it may have gone astray, the likeliest first:"
                       : "Where it may have gone astray:");
        write_lines(page, margin + 2, suspects, "note", file);
    }
    page_start(page, margin);
}
