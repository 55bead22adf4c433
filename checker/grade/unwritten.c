// Reading unwritten memory is legal, and common with padding. To learn whether it matters, the
// program is run again with other values there.
#include "checker/diagnose/diagnose.h"
#include "checker/grade/experiment.h"
#include "checker/grade/garbage.h"
#include "checker/monitor/timekeeper.h"
#include "checker/trace/special.h"

enum { MAX_BLAMED_SOURCES = 8 };

static Finding *remark_on(const Suspect *suspect, bool is_error, const char *remark)
{
    Finding *finding = finding_copy(suspect->finding);
    g_autofree char *message = finding->message;
    finding->is_error = is_error;
    finding->message = g_strconcat(message, remark, NULL);
    return finding;
}

static Finding *convict(const Suspect *suspect, Effect effect)
{
    return remark_on(
        suspect, effect == EFFECT_RESULT,
        effect == EFFECT_RESULT
            ? " The result depends on what happens to be there."
            : " A branch depends on what happens to be there, though this output does not.");
}

// Changes one source at a time. The first read of each that matters is its finding.
static bool find_culprits(Experiment *experiment, uint8_t byte, Effect effect, GPtrArray *culprits,
                          GError **error)
{
    const GArray *suspects = experiment->first->suspects;
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) firsts = g_ptr_array_new();
    for (unsigned i = 0; i < suspects->len && firsts->len < MAX_BLAMED_SOURCES; i++)
        if (g_hash_table_add(sources, GUINT_TO_POINTER(g_array_index(suspects, Suspect, i).source)))
            g_ptr_array_add(firsts, &g_array_index(suspects, Suspect, i));
    for (unsigned i = 0; firsts->len > 1 && i < firsts->len && !outcome_was_cut(experiment->first);
         i++) {
        const Suspect *suspect = firsts->pdata[i];
        Effect own = EFFECT_NONE;
        if (!experiment_measure(experiment, (Variation){.fill = {byte, suspect->source}}, &own,
                                error))
            return false;
        if (own == effect && !findings_match(culprits, suspect->finding))
            g_ptr_array_add(culprits, convict(suspect, effect));
    }
    if (culprits->len == 0)
        g_ptr_array_add(culprits, convict(firsts->pdata[0], effect));
    return true;
}

// Suspicions of the host cost a second build, so they are dropped if the output is known to be
// right.
static bool suspect_host(const RunSetup *setup, Outcome *outcome)
{
    bool is_right = setup->expected && g_bytes_equal(setup->expected, outcome->output);
    bool is_suspected = false;
    for (unsigned i = outcome->suspects->len; i-- > 0;) {
        const Suspect *suspect = &g_array_index(outcome->suspects, Suspect, i);
        is_suspected |= suspect->source == SOURCE_HOST;
        if (suspect->source == SOURCE_HOST && is_right)
            g_array_remove_index(outcome->suspects, i);
    }
    if (outcome->omissions ||
        (!outcome_met_limit(outcome) && !timekeeper_has_time_for(setup, outcome)))
        return false;
    if (!is_right && outcome->suspects->len == 0 && !findings_have_error(outcome->findings) &&
        special_rule(SPECIAL_FILL_IN_OUTPUT,
                     garbage_is_printed(setup->signature, outcome->output))) {
        g_array_append_vals(
            outcome->suspects,
            &(Suspect){SUSPECT_UNWRITTEN, SOURCE_HOST, diagnose_host_value(setup->build), false},
            1);
        is_suspected = true;
    }
    return is_suspected && !is_right;
}

// It is given up once there would be no time to run it, and so none for any further run.
static bool build_cleared(const RunSetup *setup, const Outcome *first, Build **cleared,
                          GError **error)
{
    *cleared = build_new_variant(setup->build, VARIANT_CLEARED);
    if (!build_start(*cleared, error))
        return false;
    while (setup->gauge && (*cleared)->process && !process_poll((*cleared)->process)) {
        if (!timekeeper_has_time_for(setup, first)) {
            g_clear_pointer(cleared, build_free);
            return true;
        }
        if (!processes_pause(error))
            return false;
    }
    return build_finish(*cleared, error) &&
           ((*cleared)->is_built ||
            fail(error, "The program compiled once, but not a second time"));
}

// A download into part of a buffer is common, and alone is too little to withhold a verdict for.
static bool is_faint(const Experiment *experiment)
{
    const Outcome *outcome = experiment->first;
    bool is_so = outcome->exit == 0 && !outcome_was_cut(outcome) &&
                 !garbage_is_printed(experiment->setup->signature, outcome->output);
    for (unsigned i = 0; i < outcome->suspects->len; i++)
        is_so &= g_array_index(outcome->suspects, Suspect, i).is_unread;
    return is_so;
}

// A program that checks its own result says the same of every wrong one.
static bool is_unexplained_failure(const Experiment *experiment)
{
    const Outcome *first = experiment->first;
    return experiment->setup->folder && first->exit > 0 && !findings_have_error(first->findings) &&
           !g_array_index(first->suspects, Suspect, 0).is_unread;
}

static void inquire(Experiment *experiment, GPtrArray *culprits, GError **error)
{
    static const uint8_t fills[] = {0x00, 0x7e, FILL_VARIED}; // The usual fill is negative.
    Effect worst = EFFECT_NONE;
    uint8_t worst_fill = 0;
    size_t count = outcome_was_cut(experiment->first) ? 1 : G_N_ELEMENTS(fills);
    size_t tried = 0;
    while (!*error && tried < count && worst != EFFECT_RESULT && !experiment->is_short) {
        Effect effect = EFFECT_NONE;
        experiment_measure(experiment, (Variation){.fill = {fills[tried], 0}}, &effect, error);
        if (effect == EFFECT_RESULT || worst == EFFECT_NONE) {
            worst = effect;
            worst_fill = fills[tried];
        }
        tried += !experiment->is_short;
    }
    if (*error || (tried == 0 && !is_faint(experiment)))
        return;
    if (worst != EFFECT_NONE)
        find_culprits(experiment, worst_fill, worst, culprits, error);
    else if (experiment->is_short)
        g_ptr_array_add(
            culprits,
            remark_on(
                &g_array_index(experiment->first->suspects, Suspect, 0), false,
                tried
                    ? " Zeros there change nothing, but there was no time to try every other value."
                    : " There was no time to learn whether anything reads that."));
    else if (is_unexplained_failure(experiment))
        g_ptr_array_add(
            culprits,
            remark_on(
                &g_array_index(experiment->first->suspects, Suspect, 0), false,
                " No other value there changes the output, but it may be why the program fails."));
    experiment->is_short = false;
}

static void adopt(Outcome *first, const Finding *culprit, unsigned index)
{
    g_ptr_array_insert(first->findings, (int)index, finding_copy(culprit));
}

bool unwritten_resolve(const RunSetup *setups, const GPtrArray *outcomes, GError **error)
{
    g_autoptr(GArray) experiments = g_array_new(FALSE, FALSE, sizeof(Experiment));
    g_autoptr(Build) cleared = NULL;
    for (unsigned i = 0; i < outcomes->len; i++) {
        Outcome *outcome = outcomes->pdata[i];
        bool is_host_suspected = outcome && suspect_host(&setups[i], outcome);
        if (is_host_suspected && !cleared && !setups[i].build->is_adopted &&
            !build_cleared(&setups[i], outcome, &cleared, error))
            return false;
        Experiment experiment = {
            .setup = &setups[i], .first = outcome, .cleared = is_host_suspected ? cleared : NULL};
        // A sampled run that has failed cannot show what else its result depends on.
        if (outcome && outcome->suspects->len > 0 &&
            !(outcome->omissions && outcome_has_failed(outcome)))
            g_array_append_val(experiments, experiment);
    }
    return experiments_conduct(experiments, inquire, adopt, error);
}
