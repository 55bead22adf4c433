#include "checker/grade/experiment.h"

#include "checker/grade/compare.h"
#include "checker/monitor/timekeeper.h"
#include "checker/process/batch.h"

// A run that is too slow is put down to a variation only if another is this much quicker.
// On the clock, a busy machine may have stopped the slow one early, so what that did counts too.
enum { SPEED_RATIO = 16, WORK_RATIO = 4 };

typedef struct {
    GArray *experiments;
    Inquire *inquire;
    Adopt *adopt;
    GError *error;
} Inquiry;

bool outcome_was_cut(const Outcome *outcome)
{
    return outcome->omissions || outcome_met_limit(outcome);
}

// NULL after an error, or if there is no time.
static Outcome *run_with(Experiment *experiment, Variation variation, GError **error)
{
    RunSetup setup = *experiment->setup;
    if (!outcome_was_cut(experiment->first) &&
        !timekeeper_has_time_for(&setup, experiment->first)) {
        experiment->is_short = true;
        return NULL;
    }
    setup.fill = variation.fill;
    setup.reordering = variation.reordering;
    if (reordering_parts_lanes(variation.reordering))
        setup.uses_alternative_schedule = variation.reordering == REORDER_LAST_THREAD_FIRST;
    // A program that runs until a given time would otherwise seem to have been cured.
    setup.has_steady_clocks = !outcome_was_cut(experiment->first);
    setup.cautions = experiment->first->cautions;
    if (!setup.gauge && outcome_is_slow(experiment->first) && experiment->first->is_too_big)
        setup.time_divisor = SPEED_RATIO;
    else if (outcome_is_partial(experiment->first))
        setup.limits.seconds = setup.limits.seconds / SPEED_RATIO + 1;
    if (experiment->cleared && fill_byte(variation.fill, SOURCE_HOST) != UNSET_BYTE)
        setup.build = experiment->cleared;
    return run_one(&setup, error);
}

static bool ends_alike(const Outcome *a, const Outcome *b)
{
    bool is_alike =
        a->exit == b->exit && a->signal == b->signal && a->findings->len == b->findings->len;
    for (unsigned i = 0; is_alike && i < a->findings->len; i++)
        is_alike = findings_match(b->findings, a->findings->pdata[i]) != NULL;
    return is_alike;
}

// Whether some line is the same in each pair of runs, and differs between the pairs.
static bool has_steady_difference(const RunSetup *setup, const Outcome *const runs[4])
{
    Comparison arrays = {.signature = setup->signature};
    if (arrays.signature)
        return compare_agrees(arrays, runs[0]->output, runs[1]->output) &&
               compare_agrees(arrays, runs[2]->output, runs[3]->output) &&
               !compare_agrees(arrays, runs[0]->output, runs[2]->output);
    GPtrArray *lines[4];
    unsigned longest = 0;
    for (int i = 0; i < 4; i++) {
        lines[i] = compare_split_lines(runs[i]->output);
        longest = MAX(longest, lines[i]->len);
    }
    bool is_found = false;
    for (unsigned at = 0; at < longest && !is_found; at++) {
        const char *line[4];
        for (int i = 0; i < 4; i++)
            line[i] = at < lines[i]->len ? lines[i]->pdata[at] : NULL;
        is_found = g_strcmp0(line[0], line[1]) == 0 && g_strcmp0(line[2], line[3]) == 0 &&
                   g_strcmp0(line[0], line[2]) != 0;
    }
    for (int i = 0; i < 4; i++)
        g_ptr_array_unref(lines[i]);
    return is_found;
}

static bool runs_alike(const Outcome *a, const Outcome *b)
{
    return ends_alike(a, b) && g_bytes_equal(a->output, b->output) && a->decisions == b->decisions;
}

bool outcome_has_failed(const Outcome *outcome)
{
    return findings_have_error(outcome->findings) && !outcome_has(outcome, FINDING_LEAK) &&
           !outcome_has(outcome, FINDING_RESULT_NOT_COPIED);
}

// Once something else has gone wrong, a suspect is blamed only if it was the cause.
static bool shows_no_effect(const Outcome *usual, const Outcome *changed, Variation variation)
{
    if (outcome_has_failed(usual))
        return ends_alike(usual, changed);
    return variation.reordering == REORDER_NONE
               ? runs_alike(usual, changed)
               : ends_alike(usual, changed) && g_bytes_equal(usual->output, changed->output);
}

static bool did_far_less(const Outcome *ended, const Outcome *slow)
{
    return slow->is_too_big ? ended->steps * WORK_RATIO < slow->steps
                            : ended->busy_seconds * WORK_RATIO < slow->busy_seconds;
}

// At least one of the runs has been cut.
static Effect compare_stops(Experiment *experiment, const Outcome *usual, const Outcome *changed)
{
    const Outcome *ended = outcome_was_cut(usual) ? changed : usual;
    const Outcome *stopped = ended == usual ? changed : usual;
    bool is_slow = outcome_is_partial(usual) || outcome_is_partial(changed);
    bool is_near_limit =
        is_slow && (ended->busy_seconds * SPEED_RATIO >= experiment->setup->limits.seconds ||
                    (experiment->setup->gauge && !did_far_less(ended, stopped)));
    if (!outcome_was_cut(ended) && !is_near_limit)
        return EFFECT_RESULT;
    experiment->is_short |= is_slow && experiment->setup->gauge;
    return EFFECT_NONE;
}

// The first run had the real clocks, so it is the second of the two only if that made no
// difference.
static const Outcome *obtain_control(Experiment *experiment, unsigned index, GError **error)
{
    Outcome **controls = experiment->controls;
    if (!controls[index])
        controls[index] =
            index > 0 && runs_alike(experiment->first, controls[0])
                ? experiment->first
                : run_with(experiment, (Variation){.fill = experiment->setup->fill}, error);
    return controls[index];
}

// Tells a difference that the variation makes from one that comes and goes.
static Effect confirm(Experiment *experiment, Variation variation, const Outcome *usual,
                      const Outcome *changed, GError **error)
{
    const Outcome *control = obtain_control(experiment, 1, error);
    g_autoptr(Outcome) again = control ? run_with(experiment, variation, error) : NULL;
    if (!again)
        return EFFECT_NONE;
    if (experiment->setup->gauge && (outcome_is_partial(control) || outcome_is_partial(again))) {
        experiment->is_short = true;
        return EFFECT_NONE;
    }
    if ((ends_alike(usual, control) && ends_alike(changed, again) && !ends_alike(usual, changed)) ||
        has_steady_difference(experiment->setup,
                              (const Outcome *[]){usual, control, changed, again}))
        return EFFECT_RESULT;
    return usual->decisions == control->decisions && changed->decisions == again->decisions &&
                   usual->decisions != changed->decisions
               ? EFFECT_BRANCH
               : EFFECT_NONE;
}

static Effect measure(Experiment *experiment, Variation variation, GError **error)
{
    const Outcome *first = experiment->first;
    g_autoptr(Outcome) changed = run_with(experiment, variation, error);
    if (!changed)
        return EFFECT_NONE;
    if (experiment->setup->gauge && (outcome_is_partial(first) || outcome_is_partial(changed)))
        return compare_stops(experiment, first, changed);
    if (shows_no_effect(first, changed, variation))
        return EFFECT_NONE;
    const Outcome *usual = outcome_was_cut(first) ? first : obtain_control(experiment, 0, error);
    if (usual && (outcome_was_cut(usual) || outcome_was_cut(changed)))
        return compare_stops(experiment, usual, changed);
    return !usual || shows_no_effect(usual, changed, variation)
               ? EFFECT_NONE
               : confirm(experiment, variation, usual, changed, error);
}

bool experiment_measure(Experiment *experiment, Variation variation, Effect *effect, GError **error)
{
    g_autoptr(GError) trouble = NULL;
    *effect = measure(experiment, variation, &trouble);
    return !trouble || fail(error, "%s", trouble->message);
}

// Gives the culprits of one experiment, or else an object that says why there are none.
static json_t *conduct(unsigned index, void *data)
{
    const Inquiry *inquiry = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) culprits = findings_new();
    Experiment *experiment = &g_array_index(inquiry->experiments, Experiment, index);
    inquiry->inquire(experiment, culprits, &error);
    if (error)
        return json_pack("{s:o}", "error", json_text(error->message));
    return experiment->is_short && !findings_have_error(culprits)
               ? json_pack("{s:b}", "short", true)
               : findings_to_json(culprits);
}

static void take_culprits(unsigned index, const json_t *result, void *data)
{
    Inquiry *inquiry = data;
    Outcome *outcome = g_array_index(inquiry->experiments, Experiment, index).first;
    g_autoptr(GPtrArray) culprits = findings_from_json(result);
    for (unsigned i = 0; i < culprits->len; i++)
        inquiry->adopt(outcome, culprits->pdata[i], i);
    if (json_object_get(result, "short"))
        outcome_leave_suspects(outcome);
    else if (!json_is_array(result) && !inquiry->error)
        fail(&inquiry->error, "%s",
             result ? json_text_member(result, "error")
                    : "cufix was stopped while it ran the program again");
}

bool experiments_conduct(GArray *experiments, Inquire *inquire, Adopt *adopt, GError **error)
{
    Inquiry inquiry = {experiments, inquire, adopt, NULL};
    bool is_done = batch_run(&(Batch){experiments->len, conduct, take_culprits, &inquiry}, error);
    g_autoptr(GError) trouble = inquiry.error;
    return is_done && (!trouble || fail(error, "%s", trouble->message));
}
