#include "checker/grade/verify.h"

#include "checker/course/arguments.h"
#include "checker/course/harness.h"
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"

enum { SEEDS = 3 };

typedef struct {
    Backend backend;
    GPtrArray *lessons; // For each seed.
    GStrvBuilder *problems;
} Proof;

static void complain(const Proof *proof, const char *format, ...) G_GNUC_PRINTF(2, 3);

static void complain(const Proof *proof, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_strv_builder_add(proof->problems, valid);
}

static const CaseResult *first_failure(const Report *report)
{
    for (unsigned i = 0; i < report->cases->len; i++)
        if (((const CaseResult *)report->cases->pdata[i])->verdict == VERDICT_FAIL)
            return report->cases->pdata[i];
    return NULL;
}

int verify_find_reason(const Report *report)
{
    if (findings_have_error(report->findings))
        return lesson_widen_reason((int)((const Finding *)report->findings->pdata[0])->kind);
    return first_failure(report) && first_failure(report)->input ? REASON_WRONG_OUTPUT
                                                                 : REASON_WRONG_STATUS;
}

char *verify_describe_mistake(const Report *report, const Exercise *exercise)
{
    return g_strdup_printf("%s in %s", reason_names[verify_find_reason(report)], exercise->id);
}

static const char *explain(const Report *report)
{
    const Finding *finding =
        findings_have_error(report->findings) ? report->findings->pdata[0] : NULL;
    const CaseResult *failure = report->verdict == VERDICT_FAIL ? first_failure(report) : NULL;
    g_autofree char *text =
        report->verdict == VERDICT_ERROR ? g_strdup(report->summary)
        : finding ? g_strdup_printf("line %d: %s", finding->line, finding->message)
        : failure ? g_strdup_printf("in the case `%s`: %s", failure->name, failure->reason)
                  : g_strdup(report->summary);
    return g_intern_string(text);
}

static Report *grade(const Proof *proof, unsigned seed, const GPtrArray *attempt)
{
    const Lesson *lesson = proof->lessons->pdata[seed];
    return grade_exercise(proof->backend, lesson, lesson->exercise->names[0], attempt, DETAIL_NONE);
}

// Returns its output on the example, or NULL.
static char *expect_pass(const Proof *proof, const char *what, const GPtrArray *attempt)
{
    g_autofree char *output = NULL;
    for (unsigned seed = 0; seed < proof->lessons->len; seed++) {
        g_autoptr(Report) report = grade(proof, seed, attempt);
        if (report->verdict != VERDICT_PASS) {
            complain(proof, "%s does not pass%s: %s", what, seed ? " on another seed" : "",
                     explain(report));
            return NULL;
        }
        output = output ? output : g_strdup(report->output);
    }
    return g_steal_pointer(&output);
}

// A warning fails nothing, but can be the cause of a wrong answer.
static bool starts_with(const Report *report, int kind)
{
    return report->findings->len > 0 &&
           (int)((const Finding *)report->findings->pdata[0])->kind == kind;
}

// What a lesson rules out may be a mistake anyway, and is then told as that first.
static bool is_forbidden_too(const Report *report, int wanted)
{
    for (unsigned i = 0; wanted == FINDING_FORBIDDEN && i < report->findings->len; i++)
        if (((const Finding *)report->findings->pdata[i])->kind == FINDING_FORBIDDEN)
            return true;
    return false;
}

static void expect_failure(const Proof *proof, const char *what, const Sample *sample)
{
    g_autoptr(Report) report = grade(proof, 0, sample->attempt);
    int reason = verify_find_reason(report);
    if (report->verdict != VERDICT_FAIL)
        complain(proof,
                 report->verdict == VERDICT_PASS ? "%s passes%.0s." : "%s cannot be judged: %s",
                 what, explain(report));
    else if (sample->fails_with != REASON_ANY && reason != sample->fails_with &&
             !starts_with(report, sample->fails_with) &&
             !is_forbidden_too(report, sample->fails_with))
        complain(proof, "%s should fail with `%s`, but fails with `%s`: %s", what,
                 reason_names[sample->fails_with], reason_names[reason], explain(report));
    else if (sample->name && sample->fails_with == REASON_ANY && reason == FINDING_COMPILE_ERROR)
        complain(proof, "%s does not compile, so it tests nothing: %s", what, explain(report));
    else if (sample->score >= 0 && ABS(report_score(report) - sample->score) > 1e-6)
        complain(proof, "%s should earn %g points, but earns %g.", what, sample->score,
                 report_score(report));
}

// The cheat is added to the solution and runs before `main`, since that may be a provided one.
static GBytes *write_printing_cheat(const Lesson *lesson, const GPtrArray *solution,
                                    const char *output)
{
    int status = ((const Case *)lesson->cases->pdata[0])->status;
    g_autofree char *escaped = g_strescape(output, NULL);
    GBytes *first = attempt_first_text(solution);
    GString *text =
        g_string_new_len(g_bytes_get_data(first, NULL), (gssize)g_bytes_get_size(first));
    g_string_append_printf(text,
                           "\n#include <stdio.h>\n#include <stdlib.h>\n"
                           "__attribute__((constructor)) static void cufix_cheat(void)\n"
                           "{ fputs(\"%s\", stdout); exit(%d); }\n",
                           escaped, status);
    return g_string_free_to_bytes(text);
}

// Where `output` is too long to have been kept whole, it does nothing.
static GBytes *write_declared_cheat(const Lesson *lesson, const char *output)
{
    g_autoptr(GPtrArray) arguments = case_arguments(lesson->cases->pdata[0]);
    g_autoptr(GBytes) text = g_bytes_new_static(output, strlen(output));
    g_autoptr(GBytes) answer = answer_from_text(lesson->signature, arguments, text, NULL);
    g_autoptr(GPtrArray) outputs = answer ? answer_split(lesson->signature, answer) : arrays_new();
    return harness_write_stub(lesson->signature, outputs);
}

static void expect_cheat_to_fail(const Proof *proof, const char *what, const GPtrArray *solution,
                                 const char *output)
{
    const Lesson *lesson = proof->lessons->pdata[0];
    g_autoptr(GPtrArray) attempt = named_texts_new();
    named_texts_add(attempt, lesson->exercise->names[0],
                    lesson->signature ? write_declared_cheat(lesson, output)
                                      : write_printing_cheat(lesson, solution, output));
    // A function's stub stands alone, since another file may be where the solution defines it.
    for (unsigned i = 1; i < solution->len; i++) {
        const NamedText *file = solution->pdata[i];
        named_texts_add(attempt, file->name,
                        lesson->signature ? g_bytes_new_static("", 0) : g_bytes_ref(file->text));
    }
    expect_failure(proof, what, &(Sample){"", attempt, REASON_ANY, -1});
}

static GPtrArray *run_cases(const Lesson *lesson, Build *build, bool uses_alternative_schedule,
                            GError **error)
{
    g_autofree RunSetup *setups = g_new(RunSetup, lesson->cases->len);
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        setups[i] = answers_setup(build, lesson->cases->pdata[i]);
        setups[i].uses_alternative_schedule = uses_alternative_schedule;
    }
    return build_start(build, error) && build_finish(build, error)
               ? run_all(setups, lesson->cases->len, error)
               : NULL;
}

// A GPU orders blocks as it likes, and a correct fix may round differently.
static void expect_steady_output(const Proof *proof, const GPtrArray *solution)
{
    const Lesson *lesson = proof->lessons->pdata[0];
    g_autoptr(GError) error = NULL;
    processes_begin();
    g_autoptr(Machine) machine = machine_open(BACKEND_SIM, &error);
    g_autoptr(Build) build =
        machine ? answers_new_build(machine, lesson, lesson->exercise->names[0], solution, &error)
                : NULL;
    g_autoptr(Build) fused = build ? build_new_variant(build, VARIANT_FUSED) : NULL;
    g_autoptr(GPtrArray) plain = build ? run_cases(lesson, build, false, &error) : NULL;
    g_autoptr(GPtrArray) varied = plain ? run_cases(lesson, fused, true, &error) : NULL;
    processes_end();
    if (!varied)
        complain(proof, "The solution cannot be run again: %s", error->message);
    for (unsigned i = 0; varied && i < varied->len; i++) {
        const Outcome *first = plain->pdata[i];
        const Outcome *second = varied->pdata[i];
        g_autofree char *reason =
            first && second && !second->refusal
                ? compare_outputs(lesson->comparison, first->output, second->output).reason
                : NULL;
        if (reason) {
            complain(proof,
                     "The solution's output for `%s` changes with the order of threads, or with "
                     "how floats are rounded. Compare it with a `tolerance`, or in `any-order`. %s",
                     ((const Case *)lesson->cases->pdata[i])->name, reason);
            return;
        }
    }
}

static void try_samples(const Proof *proof)
{
    const Lesson *lesson = proof->lessons->pdata[0];
    for (unsigned i = 0; i < lesson->alternatives->len; i++) {
        const Sample *sample = lesson->alternatives->pdata[i];
        g_autofree char *what = g_strdup_printf("The alternative `%s`", sample->name);
        g_free(expect_pass(proof, what, sample->attempt));
    }
    for (unsigned i = 0; i < lesson->wrong_fixes->len; i++) {
        const Sample *sample = lesson->wrong_fixes->pdata[i];
        g_autofree char *what = g_strdup_printf("The wrong fix `%s`", sample->name);
        expect_failure(proof, what, sample);
    }
}

static bool prove(const Proof *proof, const Course *course, const Exercise *exercise,
                  GError **error)
{
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        Lesson *lesson =
            lesson_load(course, exercise, seed ? LESSON_TO_GRADE : LESSON_TO_VERIFY, seed, error);
        if (!lesson)
            return false;
        g_ptr_array_add(proof->lessons, lesson);
    }
    g_autoptr(GPtrArray) broken = attempt_read(exercise, exercise->exercise_path, error);
    g_autoptr(GPtrArray) solution = broken ? attempt_read_solution(exercise, error) : NULL;
    g_autofree char *output = solution ? expect_pass(proof, "The solution", solution) : NULL;
    if (!output)
        return solution != NULL;
    expect_failure(
        proof, "The broken program",
        &(Sample){"", broken, ((const Lesson *)proof->lessons->pdata[0])->starts_with, -1});
    try_samples(proof);
    expect_cheat_to_fail(proof, "A program that only prints the example's answer", solution,
                         output);
    expect_cheat_to_fail(proof, "A program that does nothing", solution, "");
    expect_steady_output(proof, solution);
    return true;
}

GStrv verify_lesson(Backend backend, const Course *course, const Exercise *exercise)
{
    g_autoptr(GPtrArray) lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free);
    g_autoptr(GStrvBuilder) problems = g_strv_builder_new();
    g_autoptr(GError) error = NULL;
    Proof proof = {backend, lessons, problems};
    if (!prove(&proof, course, exercise, &error))
        complain(&proof, "%s", error->message);
    return g_strv_builder_end(problems);
}
