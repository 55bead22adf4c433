#include "checker/monitor/outcome.h"

#include "checker/base/json.h"

enum { MAX_UNJUDGED = 10 };

static void suspect_clear(void *data)
{
    finding_free(((Suspect *)data)->finding);
}

static void leave_unjudged(Outcome *outcome, const Finding *finding)
{
    if (outcome->unjudged->len < MAX_UNJUDGED && !findings_match(outcome->unjudged, finding))
        g_ptr_array_add(outcome->unjudged, finding_copy(finding));
}

static void read_run(const json_t *run, Outcome *outcome)
{
    outcome->suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    g_array_set_clear_func(outcome->suspects, suspect_clear);
    outcome->case_batch = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    outcome->findings = findings_from_json(json_object_get(run, "findings"));
    outcome->unjudged = findings_new();
    g_autoptr(GPtrArray) suspected = findings_from_json(json_object_get(run, "suspects"));
    for (unsigned i = 0; i < suspected->len; i++) {
        const json_t *source = json_array_get(json_object_get(run, "sources"), i);
        Suspect suspect = {(SuspectKind)json_integer_value(json_array_get(source, 0)),
                           (uint32_t)json_integer_value(json_array_get(source, 1)),
                           suspected->pdata[i], json_is_true(json_array_get(source, 2))};
        if (suspect.kind == SUSPECT_DOUBTFUL) {
            leave_unjudged(outcome, suspect.finding);
        } else {
            suspect.finding = finding_copy(suspect.finding);
            g_array_append_val(outcome->suspects, suspect);
        }
    }
    outcome->uses = json_incref(json_object_get(run, "uses"));
    outcome->omissions = json_incref(json_object_get(run, "omissions"));
    outcome->steps = json_word_member(run, "steps");
    outcome->inspection = json_incref(json_object_get(run, "inspection"));
    outcome->audit = json_incref(json_object_get(run, "audit"));
    outcome->totals = json_incref(json_object_get(run, "totals"));
    outcome->injected = json_incref(json_object_get(run, "injected"));
    outcome->refusal = json_dup_member(run, "refusal");
    outcome->is_too_big = json_is_true(json_object_get(run, "too_big"));
    outcome->busy_seconds = json_number_value(json_object_get(run, "busy_seconds"));
    outcome->is_endless = json_is_true(json_object_get(run, "endless"));
    outcome->was_halted = json_is_true(json_object_get(run, "halted"));
    outcome->could_hide_wait = json_is_true(json_object_get(run, "could_hide_wait"));
    outcome->has_crashed_kernel = json_is_true(json_object_get(run, "crashed_kernel"));
    const json_t *asked = json_object_get(run, "questions");
    outcome->questions =
        (Questions){.has_asked_count = json_is_true(json_object_get(asked, "count")),
                    .has_asked_card = json_is_true(json_object_get(asked, "card")),
                    .has_launched = json_is_true(json_object_get(asked, "launched")),
                    .named_devices = (unsigned)json_word_member(asked, "devices")};
    outcome->gpu_trouble = (Status)json_int_member(run, "gpu_trouble");
    outcome->redo_from = (uint32_t)json_word_member(run, "redo_from");
    outcome->redo_caution = (Caution)(json_word_member(run, "caution") % CAUTION_COUNT);
    outcome->kernel_nanoseconds = json_word_member(run, "kernel_nanoseconds");
    outcome->decisions = json_word_member(run, "decisions");
    outcome->provenance = json_incref(json_object_get(run, "provenance"));
}

// What one case wrote to a stream that the whole case batch shares.
static GBytes *cut_stream(GBytes *stream, const char *name, const json_t *start, const json_t *end)
{
    size_t size = 0;
    const char *text = g_bytes_get_data(stream, &size);
    size_t to = MIN(json_word_member(end, name), size);
    size_t from = MIN(json_word_member(start, name), to);
    return g_string_free_to_bytes(g_string_new_len(text + from, (gssize)(to - from)));
}

bool outcome_read(Outcome *outcome, GBytes *printed)
{
    g_autoptr(json_t) run = json_loads(g_bytes_get_data(printed, NULL), 0, NULL);
    read_run(run, outcome);
    const json_t *case_batch = json_object_get(run, "case_batch");
    const json_t *start = NULL;
    for (size_t i = 0; i < json_array_size(case_batch); i++) {
        const json_t *end = json_object_get(json_array_get(case_batch, i), "end");
        Outcome member = {.exit = json_int_member(end, "exit"),
                          .output = cut_stream(outcome->output, "output", start, end),
                          .errors = cut_stream(outcome->errors, "errors", start, end)};
        read_run(json_array_get(case_batch, i), &member);
        g_ptr_array_add(outcome->case_batch, g_memdup2(&member, sizeof member));
        start = end;
    }
    return json_is_true(json_object_get(run, "started"));
}

bool outcome_has(const Outcome *outcome, FindingKind kind)
{
    for (unsigned i = 0; i < outcome->findings->len; i++)
        if (((const Finding *)outcome->findings->pdata[i])->kind == kind)
            return true;
    return false;
}

bool outcome_is_slow(const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        if (finding->kind == FINDING_TIME_LIMIT && !finding->is_error)
            return true;
    }
    return false;
}

bool outcome_is_partial(const Outcome *outcome)
{
    return outcome->omissions || outcome_is_slow(outcome);
}

void outcome_leave_suspects(Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->suspects->len; i++)
        leave_unjudged(outcome, g_array_index(outcome->suspects, Suspect, i).finding);
}

bool outcome_met_limit(const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->findings->len; i++)
        if (finding_kind_is(((const Finding *)outcome->findings->pdata[i])->kind, FINDING_IS_LIMIT))
            return true;
    return false;
}

void outcome_free(Outcome *outcome)
{
    if (!outcome)
        return;
    g_bytes_unref(outcome->output);
    g_bytes_unref(outcome->errors);
    g_ptr_array_unref(outcome->findings);
    g_array_unref(outcome->suspects);
    g_ptr_array_unref(outcome->case_batch);
    g_ptr_array_unref(outcome->unjudged);
    json_decref(outcome->omissions);
    json_decref(outcome->uses);
    json_decref(outcome->audit);
    json_decref(outcome->totals);
    json_decref(outcome->provenance);
    json_decref(outcome->injected);
    json_decref(outcome->inspection);
    g_free(outcome->refusal);
    g_free(outcome->written);
    g_free(outcome);
}
