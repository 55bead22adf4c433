// Makes a call fail on the example. The program must notice, say so, free what it has, and exit
// with a status other than 0.
#include "checker/grade/grading.h"

enum { MAX_INJECTIONS = 16 };

static bool says(const Outcome *outcome, const char *text)
{
    GBytes *const streams[] = {outcome->output, outcome->errors};
    bool is_so = false;
    for (size_t i = 0; i < G_N_ELEMENTS(streams); i++) {
        size_t size = 0;
        const char *printed = g_bytes_get_data(streams[i], &size);
        is_so |= size > 0 && memmem(printed, size, text, strlen(text));
    }
    return is_so;
}

// A function cannot free what its harness has allocated.
static bool has_error(const Lesson *lesson, const Outcome *outcome, bool is_leak)
{
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        bool is_harness = lesson_is_harness(lesson, finding->file);
        if (finding->kind == FINDING_LEAK ? is_leak && !is_harness : !is_leak && finding->is_error)
            return true;
    }
    return false;
}

static const char *find_fault(const Lesson *lesson, const Outcome *outcome, const Outcome *plain)
{
    // What it prints in the ordinary way, up to the failure, is no report.
    size_t size = g_bytes_get_size(outcome->output);
    bool is_silent = g_bytes_get_size(outcome->errors) == 0 &&
                     size <= g_bytes_get_size(plain->output) &&
                     (size == 0 || memcmp(g_bytes_get_data(outcome->output, NULL),
                                          g_bytes_get_data(plain->output, NULL), size) == 0);
    bool denies_it = says(outcome, "no error") && !says(plain, "no error") &&
                     !says(outcome, "out of memory") && !says(outcome, "too many resources");
    return outcome->signal                     ? "crashes"
           : outcome->exit == 0                ? "still exits with status 0"
           : is_silent                         ? "exits without saying why"
           : denies_it                         ? "gives \"no error\" as the reason"
           : has_error(lesson, outcome, true)  ? "exits without freeing its memory"
           : has_error(lesson, outcome, false) ? "goes on to make a mistake"
                                               : NULL;
}

static Finding *blame(const Outcome *outcome, Injection injection, const char *fault)
{
    Finding *finding = finding_new(
        FINDING_MISHANDLED_FAILURE, json_string_value(json_object_get(outcome->injected, "file")),
        json_int_member(outcome->injected, "line"),
        "When %s %u is made to fail, here, the program %s.",
        injection.kind == INJECT_LAUNCH ? "launch" : "allocation", injection.number, fault);
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *result = outcome->findings->pdata[i];
        if (result->line != finding->line)
            finding_relate(finding, result->file, result->line, "%s", result->message);
    }
    return finding;
}

bool judge_inject_failure(Grading *grading, const Check *check, GError **error)
{
    const Outcome *plain = ((const Trial *)grading->trials->pdata[0])->simulated;
    if (!judge_needs_simulator(grading, "what a program does when a call fails", error))
        return false;
    if (((const CaseResult *)grading->report->cases->pdata[0])->verdict != VERDICT_PASS)
        return true;
    unsigned made = (unsigned)json_int_member(
        plain->totals, measure_name(check->injection.kind == INJECT_LAUNCH ? MEASURE_launches
                                                                           : MEASURE_allocations));
    unsigned count = check->injection.number ? 1 : MIN(made, MAX_INJECTIONS);
    RunSetup setups[MAX_INJECTIONS];
    for (unsigned i = 0; i < count; i++) {
        setups[i] = grading->setups[0];
        setups[i].injection = (Injection){
            check->injection.kind, check->injection.number ? check->injection.number : i + 1};
    }
    g_autoptr(GPtrArray) outcomes = run_all(setups, count, error);
    const char *fault = NULL;
    for (unsigned i = 0; outcomes && i < count && !fault; i++) {
        const Outcome *outcome = outcomes->pdata[i];
        fault = outcome && outcome->injected ? find_fault(grading->lesson, outcome, plain) : NULL;
        if (fault)
            grading_add_finding(grading, 0, check, blame(outcome, setups[i].injection, fault));
    }
    return outcomes != NULL;
}
