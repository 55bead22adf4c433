// What the files that grade an exercise share.
#pragma once

#include "checker/grade/grade.h"
#include "checker/grade/trial.h"

typedef struct {
    Machine *machine;
    const Lesson *lesson;
    Report *report;
    bool may_be_provisional;
    const Build *solution; // NULL if nothing needs it.
    Build *optimised; // The attempt as budgets count it, if they do. It may not have been started.
    RunSetup *setups; // For each case.
    GPtrArray *trials;
    GPtrArray *answers; // GBytes
    GPtrArray *counted; // For each case, the Outcome that budgets judge, once one has asked for it.
} Grading;

// score.c

// Gives a report an entry for each case, and for each check that has points.
void score_prepare(Report *report, const Lesson *lesson);
// Whether the findings of a run, which may be NULL, are enough to fail its case.
bool score_is_lost(const Lesson *lesson, const Outcome *outcome);
// Judges a case by its findings and its exit status.
void score_run(Grading *grading, unsigned index);
void score_conclude(Grading *grading);
// Reports a finding of a check's, and fails the case with it.
void grading_add_finding(Grading *grading, unsigned index, const Check *check, Finding *finding);
// Fails a case, unless it has already failed; or the check instead, if that has points. The
// instructor's own message is added. `check` may be NULL.
void grading_fail_case(Grading *grading, unsigned index, const Check *check, const char *reason);

// answers.c

// With the lesson's flags and provided files. `name` is what findings call the first file.
Build *answers_new_build(const Machine *machine, const Lesson *lesson, const char *name,
                         const GPtrArray *attempt, GError **error);
// The solution is built only if some case or check needs it, and NULL otherwise.
bool answers_start(Machine *machine, const Lesson *lesson, Build **solution, GError **error);
// The right output of each case, on the back end that the machine then has.
GPtrArray *answers_collect(Machine *machine, const Lesson *lesson, Build *solution, GError **error);
RunSetup answers_setup(const Build *build, const Case *test);
// The answer that the solution's run on the simulator gives, which the cache keeps. NULL if the run
// went wrong.
GBytes *answers_accept(const Lesson *lesson, const Build *solution, const Case *test,
                       const Outcome *outcome);
// Whether the case with that index gets RunSetup.uses_alternative_schedule.
bool answers_use_alternative_schedule(unsigned index);

// For something that the solution gave on a case. NULL if the solution's build is not in the cache,
// whose name for it covers all that went into it.
CacheKey *answers_key(const char *kind, const Build *solution, const Case *test);

// budgets.c

// NULL if the lesson needs no optimised build.
Build *budgets_new_build(const Lesson *lesson, const Build *build);
// Adds the runs that judge_budget() will need, and for each the place for its Outcome, so that they
// can be made beside another judge's. It makes for itself any that are still missing.
bool budgets_plan_runs(Grading *grading, GArray *setups, GPtrArray *outcomes, GError **error);
// Adds the solution's costs to the lesson's references.
bool budgets_record(Lesson *lesson, const Build *solution, GError **error);

// reference.c. Without a solution, what is known of it comes from the lesson's references.

typedef enum {
    REFERENCE_WORK,  // `provenance`; and under ALTER_RESULTS, `depends` and the `moved` words.
    REFERENCE_BLIND, // Digests of the output under ALTER_TO_ZEROS and ALTER_TO_ONES.
} ReferenceKind;

enum { WORD_STAYS = '0', WORD_MOVES = '1' };

// An object for each case, which is empty where nothing is known.
json_t *reference_collect(const Lesson *lesson, const Build *solution, ReferenceKind kind,
                          GError **error);
// Adds every kind to the lesson's references.
bool reference_record(Lesson *lesson, const Build *solution, GError **error);

// For one fact about one case: what is known, or NULL; keeping it in the cache; and in the lesson.
json_t *reference_recall(const Lesson *lesson, const Build *solution, const Case *test,
                         const char *kind);
void reference_keep(const Build *solution, const Case *test, const char *kind, const json_t *value);
void reference_store(Lesson *lesson, const Case *test, const char *kind, json_t *value);

// These treat a program's runs as the solution's were.
RunSetup reference_alter(RunSetup setup, Alteration alteration);
bool reference_has_changed(const Outcome *plain, const Outcome *altered);
// A letter for each word of the output, or each element of a function's answer; or NULL if the two
// runs differ in more than those.
char *reference_moved_words(const Lesson *lesson, const Outcome *plain, const Outcome *altered);
char *reference_digest(const Lesson *lesson, const Outcome *outcome); // NULL if the run failed.

// wrong_output.c. Adds what further runs can say of a wrong output that no error accounts for. It
// fails only if cufix is to stop.
bool wrong_output_explain(Grading *grading, Build *solution, Detail detail, GError **error);

// wrong_arrays.c, its part for a lesson that declares its function.

// Whether no error in the report accounts for a wrong answer.
bool wrong_arrays_are_unexplained(const Grading *grading);
// Reports a case that it has shrunk from a failing one; or else gives that one's finding, if any.
bool wrong_arrays_blame(Grading *grading, unsigned index, const Build *solution, GBytes *answer,
                        Detail detail, Finding **finding, GError **error);

// recall.c

// Whether two runs of the program on one input may differ.
bool recall_may_vary(const Machine *machine, const Build *build);
// The key is NULL if the report cannot be kept, and the other two accept that.
CacheKey *recall_key(const Machine *machine, const Lesson *lesson, const char *name,
                     const Build *build, const Build *solution);
bool recall_report(CacheKey *key, Report *report);
void recall_keep(CacheKey *key, const Report *report);

// judges.c, on_device.c, failures.c and budgets.c. A judge fails the cases that break its check. It
// returns false if it cannot tell.
typedef bool Judge(Grading *grading, const Check *check, GError **error);
#define X(name, key, suffix, flags) Judge judge_##suffix;
CHECK_TYPES(X)
#undef X

// The start of all that a case gives the program.
char *judge_describe_input(const Case *test);
char *judge_describe_prints(const Outcome *outcome); // Those that are not graded; or NULL.
// Sets `input`, `arguments`, `expected` and `actual`.
void judge_describe_outputs(CaseResult *result, const Case *test, GBytes *expected, GBytes *actual);
// It follows the reason of a case that `is_lucky`.
#define LUCKY_GPU \
    " That is on the simulator, with threads in another order; the GPU was right by luck."

// Fails if the simulator could not run some case. `what` is what the lesson checks.
bool judge_needs_simulator(const Grading *grading, const char *what, GError **error);

// program.c. The build of a program of the user's own, and its run, which has no input yet.
bool program_build(Machine *machine, Build *build, const Program *program, GError **error);
RunSetup program_setup(const Program *program, const Build *build, const char *folder,
                       unsigned seconds);
