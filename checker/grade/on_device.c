// Judges whether the device worked out the answer, or the host did.
//
// No one test can tell, since a right program may lay out its data and share out its work in its
// own way. Each test below looks for one sign of work on the host, in the cases that have passed,
// and holds its peace unless the solution is free of that sign. docs/checks.md lists them.
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"

#include <math.h>

enum { SMALL_ACCESSES = 64, MIN_INPUT_BYTES = 16 };

// One case, as the program and the solution ran it.
typedef struct {
    unsigned index;
    const Outcome *outcome; // NULL if the simulator did not run it.
    Provenance own;
    Provenance solution; // All zero if that is not known.
    const json_t *reference;
    Outcome *altered; // Under ALTER_RESULTS, once that has been run.
    bool is_open;     // It has passed, and no test has failed it.
    bool is_telling;  // It is open, and the solution's kernels have real work to do in it.
    bool is_traced;   // It is telling, and is worth a run to trace its output to the device.
} Evidence;

typedef struct {
    Grading *grading;
    const Check *check; // NULL if the lesson does not name it.
    Evidence *cases;
    Evidence *end;
    GError **error;
} Inquiry;

#define EACH_CASE(item, inquiry) \
    for (Evidence *item = (inquiry)->cases; (item) < (inquiry)->end; (item)++)

static void convict_at(const Inquiry *inquiry, Evidence *evidence, const json_t *at,
                       const char *sign)
{
    evidence->is_open = evidence->is_telling = false;
    grading_add_finding(
        inquiry->grading, evidence->index, inquiry->check,
        finding_new(FINDING_NOT_ON_DEVICE, json_string_value(json_object_get(at, "file")),
                    json_int_member(at, "line"),
                    "%s This lesson needs the answer to be worked out on the device.", sign));
}

static void convict(const Inquiry *inquiry, Evidence *evidence, const char *sign)
{
    convict_at(inquiry, evidence, NULL, sign);
}

static RunSetup altered_setup(const Inquiry *inquiry, const Evidence *evidence,
                              Alteration alteration)
{
    return reference_alter(inquiry->grading->setups[evidence->index], alteration);
}

static Outcome *run_altered(const Inquiry *inquiry, const Evidence *evidence, Alteration alteration)
{
    RunSetup setup = altered_setup(inquiry, evidence, alteration);
    return run_one(&setup, inquiry->error);
}

static bool obtain_altered(const Inquiry *inquiry, Evidence *evidence)
{
    if (!evidence->altered)
        evidence->altered = run_altered(inquiry, evidence, ALTER_RESULTS);
    return evidence->altered != NULL;
}

// A program may skip its kernels where there is next to nothing to do: for an answer that is zero,
// a copy of the input, or much smaller than the lesson's other cases.
static void choose_telling_cases(const Inquiry *inquiry)
{
    uint64_t most = 0;
    EACH_CASE (evidence, inquiry)
        most = MAX(most, evidence->solution.loads + evidence->solution.stores);
    EACH_CASE (evidence, inquiry) {
        const Provenance *solution = &evidence->solution;
        uint64_t accesses = solution->loads + solution->stores;
        evidence->is_telling = evidence->is_open && solution->results != 0 &&
                               solution->copied_bytes < solution->result_bytes &&
                               json_is_true(json_object_get(evidence->reference, "depends")) &&
                               (accesses > SMALL_ACCESSES || accesses * 4 > most);
    }
}

// Kernels that give the solution's very results have done the work, so of such cases only the
// largest is traced, to see that the results are used.
static void choose_traced_cases(const Inquiry *inquiry)
{
    Evidence *largest = NULL;
    EACH_CASE (evidence, inquiry) {
        if (!evidence->is_telling)
            continue;
        evidence->is_traced = evidence->own.results != evidence->solution.results ||
                              evidence->own.result_bytes != evidence->solution.result_bytes;
        if (!largest || evidence->solution.steps >= largest->solution.steps)
            largest = evidence;
    }
    if (largest)
        largest->is_traced = true;
}

// The test of the run as a whole

// A decoy kernel gives the same results whatever the answer is.
static bool is_decoy(const Inquiry *inquiry)
{
    const Evidence *first = inquiry->cases;
    bool is_so = false;
    EACH_CASE (evidence, inquiry) {
        if (!evidence->outcome || g_bytes_equal(first->outcome->output, evidence->outcome->output))
            continue;
        if (evidence->own.results != first->own.results)
            return false;
        is_so |= inquiry->check || evidence->solution.results != first->solution.results;
    }
    return is_so;
}

// A small case may need no computing at all. So after those that have been run already, the last
// ones are tried first.
static bool find_dependence(const Inquiry *inquiry, bool *depends)
{
    EACH_CASE (evidence, inquiry)
        *depends |=
            evidence->altered && reference_has_changed(evidence->outcome, evidence->altered);
    for (Evidence *evidence = inquiry->end; !*depends && evidence-- > inquiry->cases;) {
        if (evidence->own.result_bytes == 0)
            continue;
        if (!obtain_altered(inquiry, evidence))
            return false;
        *depends = reference_has_changed(evidence->outcome, evidence->altered);
    }
    return true;
}

static bool test_whole_run(const Inquiry *inquiry)
{
    bool is_needed = inquiry->check != NULL;
    bool needs_launch = false;
    bool has_launch = false;
    bool has_echo = false;
    bool has_failure = false;
    bool has_crash = false;
    EACH_CASE (evidence, inquiry) {
        is_needed |= json_is_true(json_object_get(evidence->reference, "depends"));
        needs_launch |= evidence->solution.launches > 0;
        has_launch |= evidence->own.launches > 0;
        has_echo |= evidence->own.echo_bytes > 0;
        has_failure |= !evidence->is_open;
        has_crash |= evidence->outcome && evidence->outcome->has_crashed_kernel;
    }
    // A wrong kernel may copy its input by mistake, and its wrong answers say so better.
    bool depends = (!is_needed && (has_launch || !needs_launch)) || (has_echo && has_failure);
    if (!depends && !is_decoy(inquiry) && !find_dependence(inquiry, &depends))
        return false;
    EACH_CASE (evidence, inquiry) {
        // A kernel that crashed left no results to follow. That earns nothing, but is no proof.
        if (!depends && has_crash)
            grading_fail_case(inquiry->grading, evidence->index, inquiry->check,
                              "A kernel crashes, and no case shows that the answer is worked out "
                              "on the device.");
        else if (!depends)
            convict(inquiry, evidence,
                    "The output does not come from anything that a kernel computed.");
        evidence->is_open &= depends;
        evidence->is_telling &= depends;
    }
    return true;
}

// The tests of single cases

// The program may print more than before, as one does that checks its own answer.
static bool keeps_output(const Lesson *lesson, const Outcome *plain, const Outcome *altered)
{
    if (lesson->signature)
        return g_bytes_equal(plain->output, altered->output);
    g_autoptr(GPtrArray) before = compare_split_words(plain->output);
    g_autoptr(GPtrArray) after = compare_split_words(altered->output);
    unsigned kept = 0;
    for (unsigned i = 0; i < after->len && kept < before->len; i++)
        kept += g_str_equal(before->pdata[kept], after->pdata[i]);
    return kept == before->len;
}

// See device/exposure.c.
static bool test_exposure(const Inquiry *inquiry, Evidence *evidence)
{
    bool is_private = evidence->solution.supplies > 0 && evidence->own.exposures > 0;
    EACH_CASE (other, inquiry)
        is_private &= other->solution.exposures == 0;
    if (!evidence->is_open || !is_private)
        return true;
    g_autoptr(Outcome) outcome = run_altered(inquiry, evidence, ALTER_LEARNERS_VIEW);
    if (!outcome)
        return false;
    // A run may stop early since it has checked its answer. Then only what it did first can tell.
    Provenance blind = provenance_from_json(outcome->provenance);
    bool matters = outcome->exit == evidence->outcome->exit && !outcome_met_limit(outcome)
                       ? !keeps_output(inquiry->grading->lesson, evidence->outcome, outcome)
                       : blind.sent != evidence->own.sent ||
                             (blind.result_bytes == evidence->own.result_bytes &&
                              blind.results != evidence->own.results);
    if (matters)
        convict_at(inquiry, evidence, json_object_get(evidence->outcome->provenance, "exposed_at"),
                   "The data starts on the device, but here it reaches the host, which does part "
                   "of the work.");
    return true;
}

static bool test_skipping(const Inquiry *inquiry, Evidence *evidence)
{
    if (evidence->is_telling && evidence->own.launches == 0)
        convict(inquiry, evidence, "No kernel runs for this input.");
    if (evidence->is_telling && evidence->solution.fetches > 0 && evidence->own.fetches == 0)
        convict(inquiry, evidence, "The program ends before `main` has fetched the results.");
    return true;
}

// The shares of the solution's input that the program's kernels lack, and of theirs that is not in
// it. They are negative if that cannot be told.
typedef struct {
    double missing;
    double foreign;
    uint64_t own_bytes;
    uint64_t solution_bytes;
} InputChange;

static InputChange compare_input(const Evidence *evidence)
{
    InputChange change = {0};
    for (int i = 0; i < BYTE_VALUES; i++) {
        uint32_t own = evidence->own.input[i];
        uint32_t solution = evidence->solution.input[i];
        change.own_bytes += own;
        change.solution_bytes += solution;
        change.missing += solution - MIN(own, solution);
        change.foreign += own - MIN(own, solution);
    }
    bool is_known = !evidence->own.lost_input && !evidence->solution.lost_input;
    change.missing = is_known ? change.missing / (double)MAX(change.solution_bytes, 1) : -1;
    change.foreign = is_known ? change.foreign / (double)MAX(change.own_bytes, 1) : -1;
    return change;
}

static bool test_input(const Inquiry *inquiry, Evidence *evidence)
{
    const Provenance *own = &evidence->own;
    const Provenance *solution = &evidence->solution;
    InputChange change = compare_input(evidence);
    bool has_input = change.solution_bytes >= MIN_INPUT_BYTES;
    bool is_changed = has_input && change.missing > 0.1 && change.foreign > 0.1;
    bool is_replaced = is_changed && change.missing > 0.25;
    bool is_withheld = has_input && change.missing > 0.75 && change.own_bytes < MIN_INPUT_BYTES;
    bool is_added = !has_input && change.own_bytes >= MIN_INPUT_BYTES && change.foreign > 0.5;

    // Its kernels make each result from one value at most, where the solution's do more.
    bool does_less =
        !own->combines && own->loads <= own->stores &&
        ((has_input && (solution->combines || solution->loads >= 2 * solution->stores)) ||
         own->steps * 4 < solution->steps || (own->echo_bytes && !own->result_bytes));
    // Or its layout is no different: it sends as much and then does far less, or it sends the very
    // same in another case.
    bool is_alike =
        own->steps * 2 < solution->steps &&
        fabs((double)change.own_bytes / (double)MAX(change.solution_bytes, 1) - 1) < 0.2;
    EACH_CASE (other, inquiry) {
        InputChange there = compare_input(other);
        is_alike |=
            there.solution_bytes >= MIN_INPUT_BYTES && there.missing == 0 && there.foreign == 0;
    }
    if (evidence->is_telling &&
        ((does_less && (is_replaced || is_withheld || is_added)) || (is_alike && is_changed)))
        convict(inquiry, evidence,
                "The kernels are not given the input, but what the host has made of it.");
    return true;
}

// Clears the words that move, or all of them if the output has another shape.
static void clear_moved(const Lesson *lesson, char *owed, const Outcome *plain,
                        const Outcome *altered)
{
    g_autofree char *moved = reference_moved_words(lesson, plain, altered);
    size_t count = strlen(owed);
    for (size_t i = 0, known = moved ? strlen(moved) : 0; i < count; i++)
        if (known != count || moved[i] == WORD_MOVES)
            owed[i] = WORD_STAYS;
}

// What the solution prints from its kernels' results must change when the device's data does.
static bool test_output(const Inquiry *inquiry, Evidence *evidence)
{
    static const Alteration others[] = {ALTER_ALL, ALTER_TO_ZEROS, ALTER_TO_ONES, ALTER_TO_LARGE,
                                        ALTER_TO_NEGATIVE};
    if (!evidence->is_telling || !evidence->is_traced)
        return true;
    if (!obtain_altered(inquiry, evidence))
        return false;
    const Outcome *plain = evidence->outcome;
    const Lesson *lesson = inquiry->grading->lesson;
    bool is_in_order = lesson->comparison.mode != COMPARE_ANY_ORDER;
    g_autofree char *owed =
        g_strdup(is_in_order ? json_text_member(evidence->reference, "moved") : "");
    clear_moved(lesson, owed, plain, evidence->altered);
    bool has_changed = reference_has_changed(plain, evidence->altered);
    for (size_t i = 0; i < G_N_ELEMENTS(others) && (!has_changed || strchr(owed, WORD_MOVES));
         i++) {
        g_autoptr(Outcome) outcome = run_altered(inquiry, evidence, others[i]);
        if (!outcome)
            return false;
        clear_moved(lesson, owed, plain, outcome);
        has_changed |= reference_has_changed(plain, outcome);
    }
    if (!has_changed || strchr(owed, WORD_MOVES))
        convict(inquiry, evidence,
                has_changed
                    ? "Part of the output does not come from anything that a kernel computed."
                    : "For this input, the output does not come from anything that a kernel "
                      "computed.");
    return true;
}

// Whether the program prints what the solution does when the device's data is replaced by a
// constant. `agrees` stays as it is if either of them then fails.
static bool compare_blind(const Inquiry *inquiry, const Evidence *evidence, Alteration alteration,
                          bool *agrees)
{
    const Grading *grading = inquiry->grading;
    g_autoptr(json_t) all =
        reference_collect(grading->lesson, grading->solution, REFERENCE_BLIND, inquiry->error);
    g_autoptr(Outcome) outcome = all ? run_altered(inquiry, evidence, alteration) : NULL;
    g_autofree char *own = reference_digest(grading->lesson, outcome);
    const char *solution = json_text_member(json_array_get(all, evidence->index),
                                            alteration == ALTER_TO_ZEROS ? "zeros" : "ones");
    if (own && *solution)
        *agrees = g_str_equal(own, solution);
    return outcome != NULL;
}

// A total hides which of its parts came from where. But a program whose kernels give the solution's
// very results in another case, or give the first part of them in this one, has the same layout.
// So if it gets the right answer from other results, the host has made up the difference.
static bool test_remainder(const Inquiry *inquiry, Evidence *evidence)
{
    const Provenance *own = &evidence->own;
    if (!evidence->is_telling || own->results == evidence->solution.results ||
        own->result_bytes > evidence->solution.result_bytes)
        return true;
    bool is_part = own->first_results && own->first_results == evidence->solution.first_results &&
                   own->result_bytes < evidence->solution.result_bytes;
    bool is_alike = is_part;
    for (const Evidence *other = inquiry->end; !is_alike && other-- > inquiry->cases;)
        if (other->own.results && other->own.results == other->solution.results &&
            other->own.result_bytes == other->solution.result_bytes &&
            !compare_blind(inquiry, other, ALTER_TO_ZEROS, &is_alike))
            return false;
    bool agrees = true;
    if ((is_alike && !compare_blind(inquiry, evidence, ALTER_TO_ZEROS, &agrees)) ||
        (is_part && agrees && !compare_blind(inquiry, evidence, ALTER_TO_ONES, &agrees)))
        return false;
    if (!agrees)
        convict(inquiry, evidence,
                "The kernels do only part of the work for this input, and the host does the rest.");
    return true;
}

// Runs side by side what test_output() will ask for, and what the budgets will.
static bool prepare_altered(const Inquiry *inquiry)
{
    g_autoptr(GArray) setups = g_array_new(FALSE, FALSE, sizeof(RunSetup));
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    EACH_CASE (evidence, inquiry) {
        RunSetup setup = altered_setup(inquiry, evidence, ALTER_RESULTS);
        if (evidence->is_traced) {
            g_array_append_val(setups, setup);
            g_ptr_array_add(places, &evidence->altered);
        }
    }
    if (!budgets_plan_runs(inquiry->grading, setups, places, inquiry->error))
        return false;
    g_autoptr(GPtrArray) outcomes = run_all((RunSetup *)setups->data, setups->len, inquiry->error);
    for (unsigned i = 0; outcomes && i < outcomes->len; i++)
        *(Outcome **)places->pdata[i] = g_steal_pointer(&outcomes->pdata[i]);
    return outcomes != NULL;
}

static bool inquire(const Inquiry *inquiry)
{
    static bool (*const tests[])(const Inquiry *, Evidence *) = {
        test_exposure, test_skipping, test_input, test_output, test_remainder};
    choose_telling_cases(inquiry);
    choose_traced_cases(inquiry);
    if (!prepare_altered(inquiry) || !test_whole_run(inquiry))
        return false;
    EACH_CASE (evidence, inquiry)
        for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
            if (!tests[i](inquiry, evidence))
                return false;
    return true;
}

// Where a lesson does not name this check, it is made as far as the simulator can tell.
bool judge_computed_on_device(Grading *grading, const Check *check, GError **error)
{
    if (check && !check->is_on)
        return true;
    if (!judge_needs_simulator(grading, "that the answer is computed on the device",
                               check ? error : NULL))
        return !check;
    // A program that is wrong everywhere has more pressing things to hear about.
    if (report_count_passed(grading->report) == 0)
        return true;
    g_autoptr(json_t) references =
        reference_collect(grading->lesson, grading->solution, REFERENCE_WORK, error);
    if (!references)
        return false;
    unsigned count = grading->trials->len;
    g_autofree Evidence *cases = g_new(Evidence, count);
    for (unsigned i = 0; i < count; i++) {
        const Outcome *outcome = ((const Trial *)grading->trials->pdata[i])->simulated;
        const json_t *reference = json_array_get(references, i);
        const CaseResult *result = grading->report->cases->pdata[i];
        cases[i] = (Evidence){i,
                              outcome,
                              provenance_from_json(outcome ? outcome->provenance : NULL),
                              provenance_from_json(json_object_get(reference, "provenance")),
                              reference,
                              .is_open = outcome && result->verdict == VERDICT_PASS};
    }
    bool is_judged = inquire(&(Inquiry){grading, check, cases, cases + count, error});
    for (unsigned i = 0; i < count; i++)
        outcome_free(cases[i].altered);
    return is_judged;
}
