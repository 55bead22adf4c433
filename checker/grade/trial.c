#include "checker/grade/trial.h"

#include "checker/course/arguments.h"
#include "checker/grade/compare.h"
#include "checker/grade/gpu_runs.h"

enum { REPORTED_ANSWER_BYTES = 1 << 20 };

static void trial_free(void *data)
{
    Trial *trial = data;
    outcome_free(trial->simulated);
    outcome_free(trial->real);
    g_ptr_array_unref(trial->findings);
    g_free(trial);
}

const Outcome *trial_outcome(const Trial *trial)
{
    return trial->real ? trial->real : trial->simulated;
}

void trial_report_program(const Trial *trial, Report *report)
{
    const Outcome *outcome = trial_outcome(trial);
    bool is_flood = outcome_met_limit(outcome) && !(trial->may_be_long && outcome_is_slow(outcome));
    g_autoptr(GBytes) output =
        trial->signature ? answer_to_text(trial->signature, outcome->output, REPORTED_ANSWER_BYTES)
                         : g_bytes_ref(outcome->output);
    report_set_program(
        report, &(ProgramRun){outcome->exit, outcome->signal, output, outcome->errors, is_flood});
}

static bool is_unsimulated(const Trial *trial)
{
    return trial->simulated->refusal ||
           (trial->may_be_long && outcome_is_partial(trial->simulated));
}

// A kernel that never ends is kept off a card that others may be using. And the GPU cannot save a
// hidden case that is already lost.
static bool is_worth_running(const Trial *trial, const RunSetup *setup, unsigned index)
{
    const Outcome *outcome = trial->simulated;
    // A sample shows no less of a hang than a whole run does.
    if (outcome && outcome->omissions && outcome_met_limit(outcome) && !outcome_is_slow(outcome))
        return false;
    return outcome && (is_unsimulated(trial) ||
                       (!outcome_met_limit(outcome) && (index == 0 || !setup->is_faulty)));
}

static bool add_real_runs(Machine *machine, const RunSetup *setups, GPtrArray *trials,
                          Comparison comparison, GError **error)
{
    g_autoptr(GArray) chosen = g_array_new(FALSE, FALSE, sizeof(RunSetup));
    g_autoptr(GPtrArray) simulated = g_ptr_array_new();
    for (unsigned i = 0; i < trials->len; i++) {
        const Trial *trial = trials->pdata[i];
        if (!is_worth_running(trial, &setups[i], i))
            continue;
        RunSetup setup = setups[i];
        setup.is_faulty &= !is_unsimulated(trial);
        g_array_append_val(chosen, setup);
        g_ptr_array_add(simulated, trial->simulated);
    }
    g_autoptr(GPtrArray) outcomes =
        gpu_runs_make(machine, (RunSetup *)chosen->data, simulated, comparison, error);
    for (unsigned i = 0, next = 0; outcomes && machine->gpu && i < trials->len; i++) {
        Trial *trial = trials->pdata[i];
        if (!is_worth_running(trial, &setups[i], i))
            continue;
        bool is_faulty = g_array_index(chosen, RunSetup, next).is_faulty;
        trial->real = g_steal_pointer(&outcomes->pdata[next++]);
        if (!trial->real)
            g_clear_pointer(&trial->simulated, outcome_free);
        else if (is_faulty && outcome_met_limit(trial->real)) // It has no output worth showing.
            g_clear_pointer(&trial->real, outcome_free);
    }
    return outcomes != NULL;
}

static void add_copies(GPtrArray *findings, const GPtrArray *from, FindingKind except)
{
    for (unsigned i = 0; i < from->len; i++)
        if (((Finding *)from->pdata[i])->kind != except &&
            !findings_match(findings, from->pdata[i]))
            g_ptr_array_add(findings, finding_copy(from->pdata[i]));
}

// The limit on output or memory that a program met, if that is all there is against it.
static const Finding *find_blameless_excess(const Outcome *outcome)
{
    const Finding *excess = NULL;
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        if (finding->kind == FINDING_OUTPUT_LIMIT || finding->kind == FINDING_MEMORY_LIMIT)
            excess = finding;
        else if (finding->is_error)
            return NULL;
    }
    return outcome->is_endless ? NULL : excess;
}

// The refusal that a program ended badly after, unless it also made a mistake of its own. To follow
// the pointer that a refused call returned is none.
static const Finding *find_fatal_refusal(const Outcome *outcome, const RunSetup *setup)
{
    const Finding *refusal = NULL;
    for (unsigned i = outcome->findings->len; i-- > 0;)
        if (((const Finding *)outcome->findings->pdata[i])->kind == FINDING_SANDBOX)
            refusal = outcome->findings->pdata[i];
    bool is_fatal = refusal && outcome->exit != 0 && !outcome->has_crashed_kernel &&
                    !outcome->omissions &&
                    !(setup->expected && g_bytes_equal(setup->expected, outcome->output));
    for (unsigned i = 0; is_fatal && i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        bool is_crash = finding->kind == FINDING_CRASH || finding->kind == FINDING_NULL_POINTER ||
                        finding->kind == FINDING_WILD_POINTER;
        is_fatal = !finding->is_error || (is_crash && finding->moment > refusal->moment);
    }
    return is_fatal ? refusal : NULL;
}

static bool gather_findings(Trial *trial, const RunSetup *setup, GError **error)
{
    const Outcome *simulated = trial->simulated;
    bool is_whole = !is_unsimulated(trial);
    add_copies(trial->findings, simulated->findings,
               trial->real && outcome_is_slow(simulated) ? FINDING_TIME_LIMIT : FINDING_KIND_COUNT);
    if (trial->real && trial->real->refusal)
        return fail(error, "NVIDIA's runtime has no %s", trial->real->refusal);
    const Outcome *longest = trial->real && !is_whole ? trial->real : simulated;
    const Finding *excess = trial->may_be_long ? find_blameless_excess(longest) : NULL;
    bool is_output = excess && excess->kind == FINDING_OUTPUT_LIMIT;
    if (excess)
        return fail(error,
                    "The program passes cufix's limit on %s, of %u MiB, and was stopped with no "
                    "mistake found. Give it a smaller input",
                    is_output ? "output" : "host memory",
                    is_output ? (unsigned)(setup->limits.output_bytes >> 20)
                              : setup->limits.memory_mib);
    // A class knows the rules, and a submission must not be able to put off its mark by breaking
    // one.
    const Finding *refusal = find_fatal_refusal(longest, setup);
    if (refusal && !setup->build->is_submission)
        return fail(error, "The program cannot go on at line %d of %s, since %s%s", refusal->line,
                    refusal->file, refusal->message,
                    setup->folder ? " With `--live` it has no sandbox" : "");
    // The simulator tells the same story better, unless the lesson forgives what it found.
    if (setup->is_faulty && findings_have_error(trial->findings))
        return true;
    if (!trial->real && simulated->refusal)
        return fail(error, "The simulator cannot run %s, so this program needs a real GPU",
                    simulated->refusal);
    if (trial->real)
        add_copies(trial->findings, trial->real->findings, FINDING_KIND_COUNT);
    if (!trial->real || setup->is_live || (trial->may_be_long && outcome_is_slow(trial->real)))
        return true;

    Difference difference = compare_outputs((Comparison){COMPARE_ANY_ORDER, 0, setup->signature},
                                            trial->real->output, simulated->output);
    bool is_particular = json_object_get(simulated->uses, "cudaEventElapsedTime") ||
                         json_object_get(simulated->uses, "cudaGetDeviceProperties");
    // Where the order was another, the judge of output decides what a difference means.
    bool has_prints = setup->sets_prints_aside && !setup->signature;
    if (is_whole && difference.reason && !is_particular && !has_prints &&
        !setup->uses_alternative_schedule && !findings_have_error(trial->findings)) {
        Finding *finding =
            finding_new(FINDING_BACKENDS_DIFFER, NULL, 0,
                        "The simulator's output differs from the GPU's, first at "
                        "its line %d. The %s is the one that counts.",
                        difference.line, setup->expects_simulator ? "simulator's" : "GPU's");
        finding->is_error = false;
        g_ptr_array_add(trial->findings, finding);
    }
    g_free(difference.reason);
    if (is_whole && setup->expects_simulator)
        g_clear_pointer(&trial->real, outcome_free);
    return true;
}

GPtrArray *trials_of_outcome(Outcome *outcome)
{
    GPtrArray *trials = g_ptr_array_new_with_free_func(trial_free);
    Trial trial = {outcome, NULL, findings_new(), true, NULL};
    g_ptr_array_add(trials, g_memdup2(&trial, sizeof trial));
    return trials;
}

GPtrArray *trials_simulate(const RunSetup *setups, unsigned count, bool may_be_long, GError **error)
{
    g_autoptr(GPtrArray) outcomes = run_all(setups, count, error);
    if (!outcomes)
        return NULL;
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func(trial_free);
    g_autoptr(GPtrArray) whole = g_ptr_array_new();
    for (unsigned i = 0; i < count; i++) {
        Trial trial = {g_steal_pointer(&outcomes->pdata[i]), NULL, findings_new(), may_be_long,
                       setups[i].signature};
        g_ptr_array_add(trials, g_memdup2(&trial, sizeof trial));
        g_ptr_array_add(whole,
                        trial.simulated && !trial.simulated->refusal ? trial.simulated : NULL);
    }
    return races_resolve(setups, whole, error) && unwritten_resolve(setups, whole, error) &&
                   waits_expose(setups, whole, error)
               ? g_steal_pointer(&trials)
               : NULL;
}

bool trials_finish(Machine *machine, const RunSetup *setups, GPtrArray *trials,
                   Comparison comparison, GError **error)
{
    if (machine->gpu && !add_real_runs(machine, setups, trials, comparison, error))
        return false;
    for (unsigned i = 0; i < trials->len; i++)
        if (((Trial *)trials->pdata[i])->simulated &&
            !gather_findings(trials->pdata[i], &setups[i], error))
            return false;
    return true;
}
