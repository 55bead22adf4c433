#include "checker/report/finding.h"

static const struct {
    const char *name;
    unsigned flags;
} kinds[] = {
#define X(name, key, flags) {key, flags},
    FINDING_KINDS(X)
#undef X
};

static char *valid_copy(const char *text)
{
    return text ? g_utf8_make_valid(text, -1) : NULL;
}

static void related_clear(void *data)
{
    Related *related = data;
    g_free(related->file);
    g_free(related->note);
}

Finding *finding_new(FindingKind kind, const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.kind = kind,
                         .is_error = true,
                         .file = valid_copy(file),
                         .line = line,
                         .message = valid_copy(message),
                         .related = g_array_new(FALSE, FALSE, sizeof(Related))};
    g_array_set_clear_func(finding->related, related_clear);
    return finding;
}

void finding_free(Finding *finding)
{
    g_free(finding->file);
    g_free(finding->code);
    g_free(finding->message);
    g_free(finding->case_name);
    json_decref(finding->evidence);
    g_array_unref(finding->related);
    g_free(finding);
}

void finding_relate(Finding *finding, const char *file, int line, const char *format, ...)
{
    if (line == 0)
        return;
    for (unsigned i = 0; i < finding->related->len; i++) {
        const Related *known = &g_array_index(finding->related, Related, i);
        if (known->line == line && g_strcmp0(known->file, file) == 0)
            return;
    }
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Related related = {valid_copy(file), line, valid_copy(note), false};
    g_array_append_val(finding->related, related);
}

Finding *finding_copy(const Finding *finding)
{
    Finding *copy =
        finding_new(finding->kind, finding->file, finding->line, "%s", finding->message);
    copy->column = finding->column;
    copy->moment = finding->moment;
    copy->is_error = finding->is_error;
    copy->evidence = json_incref(finding->evidence);
    copy->code = g_strdup(finding->code);
    copy->case_name = g_strdup(finding->case_name);
    for (unsigned i = 0; i < finding->related->len; i++) {
        const Related *related = &g_array_index(finding->related, Related, i);
        Related own = {g_strdup(related->file), related->line, g_strdup(related->note),
                       related->is_party};
        g_array_append_val(copy->related, own);
    }
    return copy;
}

const char *finding_kind_name(FindingKind kind)
{
    return kinds[kind].name;
}

bool finding_kind_is(FindingKind kind, unsigned flag)
{
    return kinds[kind].flags & flag;
}

bool finding_kind_parse(const char *name, FindingKind *kind)
{
    for (int i = 0; i < FINDING_KIND_COUNT; i++) {
        if (g_strcmp0(name, kinds[i].name) == 0) {
            *kind = (FindingKind)i;
            return true;
        }
    }
    return false;
}

GPtrArray *findings_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)finding_free);
}

bool findings_have_error(const GPtrArray *findings)
{
    for (unsigned i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->is_error)
            return true;
    return false;
}

Finding *findings_match(const GPtrArray *findings, const Finding *finding)
{
    for (unsigned i = 0; i < findings->len; i++) {
        Finding *other = findings->pdata[i];
        if (other->kind == finding->kind && other->line == finding->line &&
            g_strcmp0(other->file, finding->file) == 0)
            return other;
    }
    return NULL;
}

json_t *findings_to_json(const GPtrArray *findings)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < findings->len; i++) {
        const Finding *finding = findings->pdata[i];
        json_t *lines = json_array();
        for (unsigned j = 0; j < finding->related->len; j++) {
            const Related *related = &g_array_index(finding->related, Related, j);
            json_array_append_new(lines,
                                  json_pack("{s:s?, s:i, s:s, s:o*}", "file", related->file, "line",
                                            related->line, "note", related->note, "party",
                                            related->is_party ? json_true() : NULL));
        }
        json_array_append_new(
            array, json_pack("{s:s, s:s, s:s?, s:i, s:s, s:o, s:s*, s:s*, s:O*, s:o*}", "kind",
                             kinds[finding->kind].name, "severity",
                             finding->is_error ? "error" : "warning", "file", finding->file, "line",
                             finding->line, "message", finding->message, "related", lines, "code",
                             finding->code, "case", finding->case_name, "evidence",
                             finding->evidence, "moment",
                             finding->moment ? json_integer((json_int_t)finding->moment) : NULL));
        if (finding->column)
            json_object_set_new(json_array_get(array, i), "column", json_integer(finding->column));
    }
    return array;
}

static const char *member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

GPtrArray *findings_from_json(const json_t *array)
{
    GPtrArray *findings = findings_new();
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        FindingKind kind = FINDING_CRASH;
        finding_kind_parse(json_text_member(item, "kind"), &kind);
        Finding *finding = finding_new(kind, member(item, "file"), json_int_member(item, "line"),
                                       "%s", json_text_member(item, "message"));
        finding->is_error = g_strcmp0(member(item, "severity"), "warning") != 0;
        finding->moment = json_word_member(item, "moment");
        finding->evidence = json_incref(json_object_get(item, "evidence"));
        finding->column = json_int_member(item, "column");
        finding->code = json_dup_member(item, "code");
        finding->case_name = json_dup_member(item, "case");
        const json_t *lines = json_object_get(item, "related");
        for (size_t j = 0; j < json_array_size(lines); j++) {
            const json_t *line = json_array_get(lines, j);
            Related related = {json_dup_member(line, "file"), json_int_member(line, "line"),
                               g_strdup(json_text_member(line, "note")),
                               json_is_true(json_object_get(line, "party"))};
            g_array_append_val(finding->related, related);
        }
        g_ptr_array_add(findings, finding);
    }
    return findings;
}
