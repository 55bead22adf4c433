#include "checker/report/report.h"

#include <math.h>

enum { FLOOD_EXCERPT_BYTES = 16 << 10 };

static const char *const verdict_names[] = {"pass", "fail", "error"};

static void case_result_free(void *data)
{
    CaseResult *result = data;
    g_free(result->name);
    g_free(result->reason);
    g_free(result->input);
    g_free(result->expected);
    g_free(result->actual);
    g_free(result->printed);
    json_decref(result->arguments);
    g_free(result);
}

Report *report_new(void)
{
    Report *report = g_new0(Report, 1);
    report->verdict = VERDICT_ERROR;
    report->findings = findings_new();
    report->unjudged = findings_new();
    return report;
}

void report_free(Report *report)
{
    g_free(report->summary);
    g_free(report->device);
    g_free(report->backend_note);
    g_ptr_array_unref(report->findings);
    g_clear_pointer(&report->cases, g_ptr_array_unref);
    g_clear_pointer(&report->shrunk, case_result_free);
    g_ptr_array_unref(report->unjudged);
    json_decref(report->sampled);
    g_free(report->shown_case);
    g_strfreev(report->showable_cases);
    json_decref(report->steps);
    json_decref(report->counts);
    json_decref(report->why);
    g_free(report->output);
    g_free(report->errors);
    g_free(report);
}

void report_conclude(Report *report, Verdict verdict, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *summary = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(report->summary);
    report->summary = g_utf8_make_valid(g_strchomp(summary), -1);
    report->verdict = verdict;
    for (unsigned i = 0; verdict == VERDICT_ERROR && report->cases && i < report->cases->len; i++)
        ((CaseResult *)report->cases->pdata[i])->verdict = VERDICT_ERROR;
}

char *report_excerpt(GBytes *bytes, size_t limit)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *text = g_utf8_make_valid(data ? data : "", (gssize)MIN(size, limit));
    return size <= limit ? g_steal_pointer(&text)
                         : g_strdup_printf("%s\n[%zu more bytes]\n", text, size - limit);
}

void report_set_program(Report *report, const ProgramRun *run)
{
    size_t limit = run->met_limit ? FLOOD_EXCERPT_BYTES : SIZE_MAX;
    report->has_run = true;
    report->exit = run->exit;
    report->signal = run->signal;
    report->output = report_excerpt(run->output, limit);
    report->errors = report_excerpt(run->errors, limit);
}

void report_shorten_output(Report *report, size_t limit)
{
    for (char **const *text = (char **[]){&report->output, &report->errors, NULL};
         report->has_run && *text; text++) {
        g_autoptr(GBytes) whole = g_bytes_new_take(**text, strlen(**text));
        **text = report_excerpt(whole, limit);
    }
}

// Errors come before warnings, and what is said of the back ends after what is said of the program.
static int rank(const Finding *finding)
{
    return finding->is_error ? 0 : finding->kind == FINDING_BACKENDS_DIFFER ? 2 : 1;
}

void report_add_findings(Report *report, const GPtrArray *findings, const char *case_name)
{
    g_autoptr(GPtrArray) before = g_ptr_array_new();
    g_ptr_array_extend(before, report->findings, NULL, NULL);
    for (unsigned i = 0; i < findings->len; i++) {
        if (findings_match(before, findings->pdata[i]))
            continue;
        Finding *finding = finding_copy(findings->pdata[i]);
        finding->case_name = g_strdup(case_name);
        unsigned position = report->findings->len;
        while (position > 0 && rank(report->findings->pdata[position - 1]) > rank(finding))
            position--;
        g_ptr_array_insert(report->findings, (int)position, finding);
    }
}

void report_add_compiler_findings(Report *report, const GPtrArray *findings)
{
    report_add_findings(report, findings, NULL);
    // A host that reads its stand-in for a device variable has, of course, not copied the result.
    for (unsigned i = report->findings->len; findings_have_error(findings) && i-- > 0;)
        if (((const Finding *)report->findings->pdata[i])->kind == FINDING_RESULT_NOT_COPIED)
            g_ptr_array_remove_index(report->findings, i);
}

CaseResult *report_add_case(Report *report, const char *name, double points)
{
    if (!report->cases)
        report->cases = g_ptr_array_new_with_free_func(case_result_free);
    CaseResult *result = g_new(CaseResult, 1);
    *result = (CaseResult){.name = g_strdup(name), .verdict = VERDICT_FAIL, .points = points};
    g_ptr_array_add(report->cases, result);
    return result;
}

bool report_shows(const Report *report, const Finding *finding)
{
    if (!report->shown_case)
        return !g_strcmp0(finding->case_name, ((Finding *)report->findings->pdata[0])->case_name);
    const CaseResult *first = report->cases->pdata[0];
    return g_str_equal(finding->case_name ? finding->case_name : first->name, report->shown_case);
}

const Finding *report_shown_error(const Report *report)
{
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (finding->is_error && report_shows(report, finding))
            return finding;
    }
    return NULL;
}

const CaseResult *report_telling_case(const Report *report)
{
    for (unsigned i = 0; report->cases && i < report->cases->len; i++)
        if (((const CaseResult *)report->cases->pdata[i])->is_telling)
            return report->cases->pdata[i];
    return report->shrunk;
}

unsigned report_count_passed(const Report *report)
{
    unsigned score = 0;
    for (unsigned i = 0; report->cases && i < report->cases->len; i++)
        score += ((const CaseResult *)report->cases->pdata[i])->verdict == VERDICT_PASS;
    return score;
}

static double sum_points(const Report *report, bool only_earned)
{
    double sum = 0;
    for (unsigned i = 0; report->cases && i < report->cases->len; i++) {
        const CaseResult *result = report->cases->pdata[i];
        sum += only_earned && result->verdict != VERDICT_PASS ? 0 : result->points;
    }
    return sum;
}

double report_score(const Report *report)
{
    return MAX(sum_points(report, true) - report->penalty, 0);
}

double report_max(const Report *report)
{
    return sum_points(report, false);
}

json_t *json_points(double points)
{
    enum { SCALE = 1000000 };
    double rounded = round(points * SCALE) / SCALE;
    return rounded == trunc(rounded) && rounded < G_MAXINT ? json_integer((json_int_t)rounded)
                                                           : json_real(rounded);
}

const char *verdict_name(Verdict verdict)
{
    return verdict_names[verdict];
}

static json_t *case_to_json(const CaseResult *result)
{
    return json_pack("{s:s, s:o, s:s, s:s*, s:s*, s:s*, s:s*, s:s*, s:O*, s:o*, s:o*, s:o*}",
                     "name", result->name, "points", json_points(result->points), "verdict",
                     verdict_name(result->verdict), "reason", result->reason, "input",
                     result->input, "expected", result->expected, "actual", result->actual,
                     "printed", result->printed, "arguments", result->arguments, "telling",
                     result->is_telling ? json_true() : NULL, "lucky",
                     result->is_lucky ? json_true() : NULL, "first_difference",
                     result->first_difference ? json_integer(result->first_difference) : NULL);
}

static json_t *cases_to_json(const GPtrArray *cases)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < cases->len; i++)
        json_array_append_new(array, case_to_json(cases->pdata[i]));
    return array;
}

static void add_shortfall(const Report *report, json_t *object)
{
    if (report->is_untrusted)
        json_object_set_new(json_object_get(object, "program"), "trusted", json_false());
    if (report->sampled)
        json_object_set(object, "sampled", report->sampled);
    json_t *unjudged = report->unjudged->len > 0 ? findings_to_json(report->unjudged) : NULL;
    for (size_t i = 0; i < json_array_size(unjudged); i++)
        json_object_del(json_array_get(unjudged, i), "severity");
    if (unjudged)
        json_object_set_new(object, "unjudged", unjudged);
}

static json_t *shown_to_json(const Report *report)
{
    json_t *names = json_array();
    for (char **name = report->showable_cases; *name; name++)
        json_array_append_new(names, json_string(*name));
    return json_pack("{s:s, s:o, s:b}", "case", report->shown_case, "choices", names, "alone",
                     report->is_tryout);
}

static void shown_from_json(Report *report, const json_t *shown)
{
    const json_t *names = json_object_get(shown, "choices");
    report->shown_case = g_strdup(json_text_member(shown, "case"));
    report->showable_cases = g_new0(char *, json_array_size(names) + 1);
    for (size_t i = 0; i < json_array_size(names) && json_is_string(json_array_get(names, i)); i++)
        report->showable_cases[i] = g_strdup(json_string_value(json_array_get(names, i)));
    report->is_tryout = json_is_true(json_object_get(shown, "alone"));
}

json_t *report_to_json(const Report *report)
{
    json_t *object =
        json_pack("{s:s, s:s?, s:s, s:s*, s:s*}", "verdict", verdict_name(report->verdict),
                  "summary", report->summary, "backend", report->is_on_gpu ? "gpu" : "sim",
                  "device", report->device, "backend_note", report->backend_note);
    if (report->cases)
        json_object_update_new(
            object, json_pack("{s:o, s:o, s:o*, s:o}", "score", json_points(report_score(report)),
                              "max", json_points(report_max(report)), "penalty",
                              report->penalty > 0 ? json_points(report->penalty) : NULL, "cases",
                              cases_to_json(report->cases)));
    json_object_update_new(
        object, json_pack("{s:{s:o?, s:o?, s:s, s:s}, s:o}", "program", "exit",
                          report->has_run && !report->signal ? json_integer(report->exit) : NULL,
                          "signal", report->signal ? json_integer(report->signal) : NULL, "stdout",
                          report->has_run ? report->output : "", "stderr",
                          report->has_run ? report->errors : "", "findings",
                          findings_to_json(report->findings)));
    json_object_update_new(
        object, json_pack("{s:O*, s:O*, s:o*, s:o*, s:o*}", "steps", report->steps, "counts",
                          report->counts, "inspected", report->is_inspected ? json_true() : NULL,
                          "provisional", report->is_provisional ? json_true() : NULL, "may_vary",
                          report->may_vary ? json_true() : NULL));
    if (report->shrunk)
        json_object_set_new(object, "shrunk", case_to_json(report->shrunk));
    if (report->shown_case)
        json_object_set_new(object, "shown", shown_to_json(report));
    if (report->why)
        json_object_set(object, "why", report->why);
    if (report->awaits_detail)
        json_object_set_new(object, "awaits_detail", json_true());
    add_shortfall(report, object);
    return object;
}

static Verdict verdict_member(const json_t *object)
{
    Verdict verdict = VERDICT_PASS;
    while (verdict < VERDICT_ERROR &&
           g_strcmp0(json_string_value(json_object_get(object, "verdict")),
                     verdict_name(verdict)) != 0)
        verdict++;
    return verdict;
}

static CaseResult case_from_json(const json_t *item)
{
    return (CaseResult){g_strdup(json_text_member(item, "name")),
                        verdict_member(item),
                        json_number_value(json_object_get(item, "points")),
                        json_dup_member(item, "reason"),
                        json_dup_member(item, "input"),
                        json_dup_member(item, "expected"),
                        json_dup_member(item, "actual"),
                        json_int_member(item, "first_difference"),
                        json_dup_member(item, "printed"),
                        json_is_true(json_object_get(item, "telling")),
                        json_incref(json_object_get(item, "arguments")),
                        json_is_true(json_object_get(item, "lucky"))};
}

Report *report_from_json(const json_t *object)
{
    const json_t *program = json_object_get(object, "program");
    Report *report = g_new(Report, 1);
    *report = (Report){
        .verdict = verdict_member(object),
        .summary = g_strdup(json_text_member(object, "summary")),
        .is_on_gpu = g_strcmp0(json_string_value(json_object_get(object, "backend")), "gpu") == 0,
        .device = json_dup_member(object, "device"),
        .backend_note = json_dup_member(object, "backend_note"),
        .is_provisional = json_is_true(json_object_get(object, "provisional")),
        .awaits_detail = json_is_true(json_object_get(object, "awaits_detail")),
        .may_vary = json_is_true(json_object_get(object, "may_vary")),
        .findings = findings_from_json(json_object_get(object, "findings")),
        .unjudged = findings_new(), // Only lessons' reports are stored.
        .penalty = json_number_value(json_object_get(object, "penalty")),
        .steps = json_incref(json_object_get(object, "steps")),
        .counts = json_incref(json_object_get(object, "counts")),
        .why = json_incref(json_object_get(object, "why")),
        .is_inspected = json_is_true(json_object_get(object, "inspected")),
        .has_run =
            json_is_integer(json_object_get(program, "exit")) || json_int_member(program, "signal"),
        .exit = json_int_member(program, "exit"),
        .signal = json_int_member(program, "signal"),
        .output = g_strdup(json_text_member(program, "stdout")),
        .errors = g_strdup(json_text_member(program, "stderr"))};
    const json_t *cases = json_object_get(object, "cases");
    for (size_t i = 0; i < json_array_size(cases); i++)
        *report_add_case(report, NULL, 0) = case_from_json(json_array_get(cases, i));
    const json_t *shrunk = json_object_get(object, "shrunk");
    if (shrunk)
        *(report->shrunk = g_new(CaseResult, 1)) = case_from_json(shrunk);
    if (report->cases && json_object_get(object, "shown"))
        shown_from_json(report, json_object_get(object, "shown"));
    return report;
}
