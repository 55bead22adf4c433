#include "checker/grade/fate.h"

#include "checker/compile/digest.h"
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"

enum { SLOWDOWN = 100, MAX_TIME_DIVISOR = 100 };

static Build *build_attempt(const Baseline *baseline, const GPtrArray *attempt, Variant variant,
                            GError **error)
{
    const Lesson *lesson = baseline->lesson;
    g_autoptr(Build) build =
        answers_new_build(baseline->machine, lesson, lesson->exercise->names[0], attempt, error);
    if (!build)
        return NULL;
    build->variant = variant;
    // Thousands of mutants would push everything else out of the cache.
    build->is_submission = attempt != baseline->solution;
    return build_start(build, error) && build_finish(build, error) ? g_steal_pointer(&build) : NULL;
}

static RunSetup setup_case(const Baseline *baseline, const Build *build, unsigned index)
{
    RunSetup setup = answers_setup(build, baseline->lesson->cases->pdata[index]);
    setup.uses_alternative_schedule = answers_use_alternative_schedule(index);
    setup.time_divisor = baseline->time_divisors[index];
    return setup;
}

static size_t measure_case(const Case *test)
{
    size_t size = g_bytes_get_size(test->input) + g_bytes_get_size(test->expected);
    for (unsigned i = 0; i < test->files->len; i++)
        size += g_bytes_get_size(((const NamedText *)test->files->pdata[i])->text);
    return size;
}

static int smallest_first(const void *left, const void *right, void *data)
{
    const GPtrArray *cases = data;
    size_t a = measure_case(cases->pdata[*(const unsigned *)left]);
    size_t b = measure_case(cases->pdata[*(const unsigned *)right]);
    return (a > b) - (a < b);
}

static char *digest_killer(const Baseline *baseline, unsigned index)
{
    const Lesson *lesson = baseline->lesson;
    const Case *test = lesson->cases->pdata[index];
    g_autofree char *given = case_digest(test);
    g_autofree char *rules =
        g_strdup_printf("%s %d %d %d %d %a", given, test->status, lesson->accepts_any_status,
                        answers_use_alternative_schedule(index), lesson->comparison.mode,
                        lesson->comparison.tolerance);
    g_autoptr(CacheKey) key = cache_key_new(rules);
    for (unsigned i = 0; lesson->signature && i < lesson->signature->count; i++)
        cache_key_add(key, &lesson->signature->parameters[i].tolerance, sizeof(double));
    cache_key_add(key, lesson->costs, sizeof lesson->costs);
    cache_key_add(key, g_bytes_get_data(test->expected, NULL), g_bytes_get_size(test->expected));
    return g_strdup(g_checksum_get_string(key));
}

// This is certain only if it says yes.
static bool fails_case(const Lesson *lesson, const Case *test, const Outcome *outcome)
{
    return !outcome->refusal &&
           (score_is_lost(lesson, outcome) || outcome->signal ||
            (outcome->exit != test->status && !lesson->accepts_any_status) ||
            !compare_agrees(lesson->comparison, test->expected, outcome->output));
}

// Steps, unlike seconds, are the same however busy the machine is.
static bool set_step_budgets(Baseline *baseline, const Build *build, GError **error)
{
    unsigned count = baseline->lesson->cases->len;
    g_autofree RunSetup *setups = g_new(RunSetup, count);
    baseline->time_divisors = g_new0(unsigned, count);
    for (unsigned i = 0; i < count; i++)
        setups[i] = setup_case(baseline, build, i);
    g_autoptr(GPtrArray) outcomes = run_all(setups, count, error);
    for (unsigned i = 0; outcomes && i < count && outcomes->pdata[i]; i++) {
        const Case *test = baseline->lesson->cases->pdata[i];
        if (fails_case(baseline->lesson, test, outcomes->pdata[i]))
            return fail(error, "The solution fails the case `%s` on the simulator.", test->name);
        double allowed = SLOWDOWN * ((const Outcome *)outcomes->pdata[i])->busy_seconds;
        double seconds = setups[i].limits.seconds;
        baseline->time_divisors[i] = (unsigned)(seconds / MAX(allowed, seconds / MAX_TIME_DIVISOR));
    }
    return outcomes != NULL;
}

Baseline *baseline_new(Machine *machine, const Course *course, const Exercise *exercise,
                       GError **error)
{
    g_autoptr(Baseline) baseline = g_new(Baseline, 1);
    *baseline = (Baseline){machine, lesson_load(course, exercise, LESSON_TO_VERIFY, 0, error),
                           .order = g_array_new(FALSE, FALSE, sizeof(unsigned))};
    if (!baseline->lesson || !(baseline->solution = attempt_read_solution(exercise, error)) ||
        !grade_record(machine, baseline->lesson, error))
        return NULL;
    g_autoptr(Build) build = build_attempt(baseline, baseline->solution, VARIANT_VERDICT, error);
    if (!build || !set_step_budgets(baseline, build, error))
        return NULL;
    GPtrArray *cases = baseline->lesson->cases;
    baseline->killers = g_new0(char *, cases->len + 1);
    for (unsigned i = 0; i < cases->len; i++) {
        g_array_append_val(baseline->order, i);
        baseline->killers[i] = digest_killer(baseline, i);
    }
    g_array_sort_with_data(baseline->order, smallest_first, cases);
    if (!build->is_scratch) {
        baseline->key = cache_key_new("mutants");
        cache_key_add_texts(baseline->key, (const char *[]){build->folder, NULL});
    }
    return g_steal_pointer(&baseline);
}

void baseline_free(Baseline *baseline)
{
    g_clear_pointer(&baseline->lesson, lesson_free);
    g_clear_pointer(&baseline->solution, g_ptr_array_unref);
    g_array_unref(baseline->order);
    g_strfreev(baseline->killers);
    g_free(baseline->time_divisors);
    g_clear_pointer(&baseline->key, g_checksum_free);
    g_free(baseline);
}

// Optimisation takes out of device code what makes no difference to it.
static bool is_same_code(const Baseline *baseline, const GPtrArray *attempt)
{
    g_autoptr(Build) own = build_attempt(baseline, attempt, VARIANT_OPTIMISED, NULL);
    g_autoptr(Build) solution =
        build_attempt(baseline, baseline->solution, VARIANT_OPTIMISED, NULL);
    if (!own || !own->is_built || !solution || !solution->is_built)
        return false;
    g_autofree char *first = digest_build_code(own);
    g_autofree char *second = digest_build_code(solution);
    return g_str_equal(first, second);
}

static Fate try_cases(const Baseline *baseline, const GPtrArray *attempt, char **killer,
                      GError **error)
{
    g_autoptr(Build) build = build_attempt(baseline, attempt, VARIANT_VERDICT, error);
    if (!build || !build->is_built)
        return build ? FATE_INVALID : FATE_UNJUDGED;
    if (findings_have_error(build->findings))
        return FATE_KILLED;
    for (unsigned i = 0; i < baseline->order->len; i++) {
        unsigned index = g_array_index(baseline->order, unsigned, i);
        RunSetup setup = setup_case(baseline, build, index);
        g_autoptr(Outcome) outcome = run_one(&setup, error);
        if (!outcome)
            return FATE_UNJUDGED;
        if (fails_case(baseline->lesson, baseline->lesson->cases->pdata[index], outcome)) {
            *killer = g_strdup(baseline->killers[index]);
            return FATE_KILLED;
        }
    }
    return FATE_SURVIVED;
}

Fate fate_find(const Baseline *baseline, const GPtrArray *attempt, char **detail)
{
    g_autoptr(GError) error = NULL;
    Fate fate = try_cases(baseline, attempt, detail, &error);
    if (error)
        *detail = g_strdup(error->message);
    if (fate != FATE_SURVIVED)
        return fate;
    // Only now is it worth the lesson's other checks, and the further runs that they make.
    g_autoptr(Report) report =
        grade_submission(baseline->machine, baseline->lesson, attempt, DETAIL_NONE);
    if (report->verdict == VERDICT_ERROR)
        *detail = g_strdup(report->summary);
    return report->verdict == VERDICT_ERROR  ? FATE_UNJUDGED
           : report->verdict == VERDICT_FAIL ? FATE_KILLED
           : is_same_code(baseline, attempt) ? FATE_SAME_CODE
                                             : FATE_SURVIVED;
}
