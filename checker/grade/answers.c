// The right output of each case: from the lesson, or from a run of its solution. That is kept in
// the cache, which no learner's program can read.
#include "checker/base/files.h"
#include "checker/course/harness.h"
#include "checker/grade/copied_back.h"
#include "checker/grade/gpu_runs.h"
#include "checker/grade/grading.h"
#include "checker/grade/shrink.h"

enum {
    LESSON_SECONDS = 2,
    LESSON_MEMORY_MIB = 512,
    LESSON_OUTPUT_BYTES = 8 << 20,
    LESSON_TOTAL_MIB = 640,
    LESSON_FILES_MIB = 32
};

RunSetup answers_setup(const Build *build, const Case *test)
{
    static const char *const binary[] = {HARNESS_BINARY, NULL};
    return (RunSetup){.build = build,
                      .input = test->input,
                      .arguments = test->signature ? binary : (const char *const *)test->arguments,
                      .signature = test->signature,
                      .sets_prints_aside = test->signature != NULL,
                      .files = test->files,
                      .limits = {LESSON_SECONDS, LESSON_MEMORY_MIB,
                                 LESSON_OUTPUT_BYTES + case_answer_size(test), LESSON_TOTAL_MIB,
                                 LESSON_FILES_MIB},
                      .fill = {UNSET_BYTE, 0}};
}

// A sign of a lambda for the device: a `]` and then `__device__`, or a macro or a comment that
// could hide it; or a test of whether such lambdas are allowed.
static const char lambda_pattern[] =
    "\\](?:[\\s\\\\]|/\\*.*?\\*/|//.*\\n)*(?:__|[A-Za-z]\\w*\\s*[({])|"
    "EXTENDED_LAMBDA|_extended_\\w*lambda|nvfunctional";

// --extended-lambda makes cuda_runtime.h include <functional>, which more than doubles the time to
// compile. So it is left out where it can make no difference.
static bool is_idle_flag(const Build *build, const Lesson *lesson, const char *flag)
{
    bool is_idle =
        g_str_has_suffix(flag, "-extended-lambda") && !build_has_text(build, lambda_pattern);
    for (char **other = lesson->flags; is_idle && *other; other++)
        is_idle = !g_regex_match_simple(lambda_pattern, *other, G_REGEX_RAW, 0);
    return is_idle;
}

// A GPU may start any block first, so some cases do.
bool answers_use_alternative_schedule(unsigned index)
{
    return index > 0 && index % 2 == 0;
}

Build *answers_new_build(const Machine *machine, const Lesson *lesson, const char *name,
                         const GPtrArray *attempt, GError **error)
{
    g_autoptr(Build) build = machine_new_build(machine, lesson->course->secrets);
    build_add_text(build, name, attempt_first_text(attempt));
    for (unsigned i = 1; i < attempt->len; i++) {
        const NamedText *file = attempt->pdata[i];
        if (!g_strv_contains((const char *const *)lesson->provided, file->name))
            build_add_named(build, file->name, file->text, false);
    }
    for (char **provided = lesson->provided; *provided; provided++) {
        g_autoptr(GBytes) text = lesson_read_provided(lesson, *provided, error);
        if (!text)
            return NULL;
        build_add_named(build, *provided, text, true);
    }
    for (char **flag = lesson->flags; *flag; flag++)
        if (!is_idle_flag(build, lesson, *flag) &&
            !(g_str_has_prefix(*flag, "-D") ? build_add_define(build, *flag + strlen("-D"), error)
                                            : build_add_option(build, *flag, error)))
            return NULL;
    return build_choose_cards(build, lesson->cards, error) ? g_steal_pointer(&build) : NULL;
}

// A lesson that states all its answers, and has no budget, can do without one that works.
static bool needs_solution(const Lesson *lesson)
{
    bool is_so = !lesson->is_recorded && lesson_has_check(lesson, CHECK_BUDGET);
    for (unsigned i = 0; i < lesson->cases->len; i++)
        is_so |= !((const Case *)lesson->cases->pdata[i])->expected;
    return is_so;
}

bool answers_start(Machine *machine, const Lesson *lesson, Build **solution, GError **error)
{
    bool is_needed = needs_solution(lesson) ||
                     (!lesson->is_recorded && lesson_needs_device(lesson) &&
                      g_file_test(lesson->exercise->solution_path, G_FILE_TEST_EXISTS));
    g_autoptr(GPtrArray) attempt =
        is_needed ? attempt_read_solution(lesson->exercise, error) : NULL;
    if (!attempt)
        return !is_needed;
    *solution = answers_new_build(machine, lesson, lesson->exercise->names[0], attempt, error);
    return *solution && machine_suit(machine, *solution, error) && build_start(*solution, error);
}

CacheKey *answers_key(const char *kind, const Build *solution, const Case *test)
{
    if (solution->is_scratch)
        return NULL;
    g_autofree char *digest = case_digest(test);
    CacheKey *key = cache_key_new(kind);
    cache_key_add_texts(key, (const char *[]){solution->folder, digest, NULL});
    cache_key_add(key, &solution->choices.cards.count, sizeof(unsigned));
    cache_key_add(key, &solution->choices.implies_card, sizeof(bool));
    return key;
}

static CacheKey *answer_key(const Machine *machine, const Build *solution, const Case *test)
{
    return answers_key(machine->gpu ? "GPU's answer" : "answer", solution, test);
}

static char *find_fault(const Lesson *lesson, const Case *test, const Outcome *outcome)
{
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        if (finding->is_error && lesson->costs[finding->kind] != 0)
            return g_strdup_printf("line %d: %s", finding->line, finding->message);
    }
    if (outcome_is_slow(outcome))
        return g_strdup("its time runs out");
    if (outcome->refusal)
        return g_strdup_printf("the simulator cannot run %s", outcome->refusal);
    if (outcome->exit != test->status && !lesson->accepts_any_status)
        return g_strdup_printf("it exits with status %d, not %d", outcome->exit, test->status);
    if (test->signature && g_bytes_get_size(outcome->output) != case_answer_size(test))
        return g_strdup("it ends before `main` has its results");
    return NULL;
}

GBytes *answers_accept(const Lesson *lesson, const Build *solution, const Case *test,
                       const Outcome *outcome)
{
    g_autofree char *fault = find_fault(lesson, test, outcome);
    g_autoptr(CacheKey) key = fault ? NULL : answers_key("answer", solution, test);
    if (key)
        cache_write(key, outcome->output);
    return fault ? NULL : g_bytes_ref(outcome->output);
}

static bool run_solution(Machine *machine, const Lesson *lesson, const Build *solution,
                         GPtrArray *answers, GError **error)
{
    g_autoptr(GArray) setups = g_array_new(FALSE, FALSE, sizeof(RunSetup));
    for (unsigned i = 0; i < answers->len; i++) {
        RunSetup setup = answers_setup(solution, lesson->cases->pdata[i]);
        if (!answers->pdata[i])
            g_array_append_val(setups, setup);
    }
    bool is_on_gpu = machine->gpu != NULL;
    g_autoptr(GPtrArray) outcomes = run_all((RunSetup *)setups->data, setups->len, error);
    if (outcomes && is_on_gpu) {
        g_autoptr(GPtrArray) simulated = outcomes;
        outcomes =
            gpu_runs_make(machine, (RunSetup *)setups->data, simulated, lesson->comparison, error);
    }
    for (unsigned i = 0, next = 0;
         outcomes && is_on_gpu == (machine->gpu != NULL) && i < answers->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        const Outcome *outcome = answers->pdata[i] ? NULL : outcomes->pdata[next++];
        g_autofree char *fault = outcome ? find_fault(lesson, test, outcome) : NULL;
        if (fault && is_on_gpu)
            return machine_give_up_gpu(machine, "The lesson's own solution fails on this GPU.",
                                       error);
        if (fault)
            return fail(error, "The lesson is at fault: %s fails the case `%s`: %s",
                        lesson->exercise->solution_path, test->name, fault);
        if (outcome) {
            g_autoptr(CacheKey) key = answer_key(machine, solution, test);
            if (key)
                cache_write(key, outcome->output);
            answers->pdata[i] = g_bytes_ref(outcome->output);
        }
    }
    return outcomes != NULL;
}

GPtrArray *answers_collect(Machine *machine, const Lesson *lesson, Build *solution, GError **error)
{
    if (solution && !build_finish(solution, error))
        return NULL;
    if (solution && !solution->is_built && needs_solution(lesson)) {
        const Finding *finding = solution->findings->pdata[0];
        fail(error, "The lesson is at fault: %s does not compile: line %d: %s",
             lesson->exercise->solution_path, finding->line, finding->message);
        return NULL;
    }
    g_autoptr(GPtrArray) answers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        g_autoptr(CacheKey) key =
            test->expected || !solution ? NULL : answer_key(machine, solution, test);
        g_ptr_array_add(answers, key              ? cache_read(key)
                                 : test->expected ? g_bytes_ref(test->expected)
                                                  : NULL);
    }
    const Gpu *gpu = machine->gpu;
    if (solution && solution->is_built && !run_solution(machine, lesson, solution, answers, error))
        return NULL;
    return gpu && !machine->gpu ? answers_collect(machine, lesson, solution, error)
                                : g_steal_pointer(&answers);
}

bool grade_record(Machine *machine, Lesson *lesson, GError **error)
{
    g_autoptr(Build) solution = NULL;
    g_autoptr(GPtrArray) answers = answers_start(machine, lesson, &solution, error)
                                       ? answers_collect(machine, lesson, solution, error)
                                       : NULL;
    if (!answers || (solution && !budgets_record(lesson, solution, error)) ||
        (solution && !shrink_record(lesson, solution, error)) ||
        (solution && lesson_needs_device(lesson) && !reference_record(lesson, solution, error)) ||
        (solution && solution->is_built && !lesson->signature &&
         !copied_back_record(lesson, solution, error)))
        return false;
    for (unsigned i = 0; i < answers->len; i++) {
        Case *test = lesson->cases->pdata[i];
        test->expected = test->expected ? test->expected : g_bytes_ref(answers->pdata[i]);
    }
    lesson->is_recorded = true;
    lesson->expects_simulator = !machine->gpu;
    return true;
}
