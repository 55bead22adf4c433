// The result of checking one program. Every interface shows this, and nothing else.
#pragma once

#include "checker/report/finding.h"

typedef enum { VERDICT_PASS, VERDICT_FAIL, VERDICT_ERROR } Verdict; // Also the exit statuses.

typedef struct {
    char *name;
    Verdict verdict;
    double points; // That a pass earns.
    char *reason;  // Why it failed.
    // The start of each text, if the output was wrong.
    char *input;
    char *expected;
    char *actual;
    int first_difference; // A line of `actual`, counting from one.
    char *printed;   // If it failed, the start of what it printed that is not graded, if anything.
    bool is_telling; // Further runs have shown where its wrong output comes from.
    json_t *arguments; // Those in `input` by name, if the lesson declares its function.
    bool is_lucky;     // A GPU gave the right output, which another order of threads does not.
} CaseResult;

typedef struct {
    Verdict verdict;
    char *summary; // A sentence. For VERDICT_ERROR, why there is no verdict.
    bool is_on_gpu;
    char *device;
    char *backend_note;  // Why a GPU that is there was not used, or what else limited the run.
    bool is_provisional; // The GPU has yet to run the program.
    bool awaits_detail;  // A check that is not early may have more to say.
    bool may_vary; // The program reads a clock, or the like, so another run may end otherwise.
    GPtrArray *findings;
    GPtrArray *cases; // CaseResult, for each case and then each check that has points. NULL unless
    // a lesson was graded.
    CaseResult *shrunk; // A smaller case than those, whose answer is wrong too. It may be NULL.
    double penalty;     // The points that findings cost.

    // What there was no time for. docs/large.md describes them.
    json_t *sampled;     // NULL if nothing was left out.
    GPtrArray *unjudged; // Finding
    bool is_untrusted;   // The output and the status are those of a run that left work out.

    // Of a lesson, if any detail was asked for. See grade/shown.h.
    char *shown_case;
    GStrv showable_cases;
    bool is_tryout; // Only that case was run, so the verdict is none on the exercise.

    // Of the run that is shown. docs/views.md describes them. Either may be NULL.
    json_t *steps;
    json_t *counts;
    json_t *why;       // The trail that was asked for, as docs/why.md describes it; or NULL.
    bool is_inspected; // There are as many of both as there can be.

    // The run on the visible example.
    bool has_run;
    int exit;
    int signal;
    char *output;
    char *errors;
} Report;

// How the run on the visible example went.
typedef struct {
    int exit;
    int signal;
    GBytes *output;
    GBytes *errors;
    bool met_limit; // Only the start of what it printed is then kept.
} ProgramRun;

Report *report_new(void);
void report_free(Report *report);

void report_conclude(Report *report, Verdict verdict, const char *format, ...) G_GNUC_PRINTF(3, 4);
void report_set_program(Report *report, const ProgramRun *run);
void report_shorten_output(Report *report, size_t limit);
// Adds copies of those findings that the report lacks. `case_name` is NULL for the example.
void report_add_findings(Report *report, const GPtrArray *findings, const char *case_name);
// These come after those of the runs.
void report_add_compiler_findings(Report *report, const GPtrArray *findings);
CaseResult *report_add_case(Report *report, const char *name, double points);
// Whether a finding comes from the run that is shown; and the first error that does, or NULL.
bool report_shows(const Report *report, const Finding *finding);
const Finding *report_shown_error(const Report *report);
const CaseResult *report_telling_case(const Report *report); // NULL if there is none.
unsigned report_count_passed(const Report *report);
double report_score(const Report *report);
double report_max(const Report *report);
// A whole number is given as one.
json_t *json_points(double points);

const char *verdict_name(Verdict verdict);
json_t *report_to_json(const Report *report);
Report *report_from_json(const json_t *object);

// At most `limit` bytes of a program's input or output, as valid UTF-8.
char *report_excerpt(GBytes *bytes, size_t limit);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)
