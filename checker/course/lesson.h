// One lesson, read from its YAML file. docs/lessons.md describes the format.
#pragma once

#include "checker/base/json.h"
#include "checker/compile/cards.h"
#include "checker/course/cases.h"
#include "checker/course/checks.h"
#include "checker/course/equivalents.h"
#include "checker/course/samples.h"
#include "checker/report/finding.h"

// Why a program fails: a FindingKind, or one of these.
enum { REASON_ANY = -1, REASON_WRONG_OUTPUT = FINDING_KIND_COUNT, REASON_WRONG_STATUS };
extern const char *const reason_names[];

#define COST_OF_CASES (-1.0) // The finding fails each case that has it.

typedef struct {
    const Course *course;
    const Exercise *exercise;
    char *title;
    char *text; // Markdown, as are the hints and the explanation.
    GStrv hints;
    char *explanation;
    GStrv
        provided; // Files that are restored for grading. The harness is the first, if there is one.
    Signature *signature; // NULL unless it declares its function.
    GBytes *harness;
    GStrv flags;
    Cards cards;
    GPtrArray *cases; // Case. The first is the visible example.
    GArray *checks;   // Check
    Comparison comparison;
    bool accepts_any_status;
    double costs[FINDING_KIND_COUNT];

    // For grade_tryout().
    bool is_narrowed;   // To one case that the learner chose, which is run just as it is.
    bool is_unanswered; // That has no right answer, so only its findings count.

    // Once the solution's answers have been recorded in the cases.
    bool is_recorded;
    bool expects_simulator; // That is where they come from.
    GPtrArray *small_cases; // Case, with their answers. See small_cases.h.
    json_t *references;     // What else checks need to know of the solution, by case and by kind.

    int starts_with;         // The broken program's reason.
    GPtrArray *alternatives; // Sample
    GPtrArray *wrong_fixes;
    GPtrArray *equivalents; // Equivalent
} Lesson;

// Each takes in more of the file than the one before.
typedef enum { LESSON_TO_READ, LESSON_TO_GRADE, LESSON_TO_VERIFY } LessonUse;

// A learner's seed is zero. Any other gives other generated cases.
Lesson *lesson_load(const Course *course, const Exercise *exercise, LessonUse use, uint32_t seed,
                    GError **error);
void lesson_free(Lesson *lesson);

bool lesson_is_harness(const Lesson *lesson, const char *name); // `name` may be NULL.
// The text of a file that it provides, or of any other that lies beside its exercise.
GBytes *lesson_read_provided(const Lesson *lesson, const char *name, GError **error);
// The harness of an exercise, or NULL. This is quick if there is none.
GBytes *lesson_find_harness(const Course *course, const Exercise *exercise);

// Of its cases and its checks.
double lesson_points(const Lesson *lesson);
bool lesson_has_check(const Lesson *lesson, CheckType type);
// Unless it turns `computed_on_device` off.
bool lesson_needs_device(const Lesson *lesson);
// Whether a budget is measured on a case: one that it names, or else the last that is not final.
bool lesson_measures(const Lesson *lesson, const Check *budget, unsigned index);

// A wrong result is a wrong output that has been looked into, and the same reason.
int lesson_widen_reason(int reason);
int lesson_read_reason(Reader *reader, Node *node);

extern const char *const lesson_keys[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lesson, lesson_free)
