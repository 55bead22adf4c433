// The checker's two jobs. Neither fails: what goes wrong becomes a report with the verdict `error`.
#pragma once

#include "checker/course/lesson.h"
#include "checker/grade/machine.h"
#include "checker/trace/gauge.h"

// How much a report is to show of the run itself.
typedef enum {
    DETAIL_NONE,
    DETAIL_FEEDBACK, // Why an output is wrong, for a student of a class, but no pictures of memory.
    DETAIL_FINDING,
    // The same, for a first look. A GPU's run of what the simulator finds fault with is left for
    // later, and so is why an output is wrong.
    DETAIL_EARLY,
    DETAIL_FULL
} Detail;

// Grades an attempt, whose first file findings call `name`.
Report *grade_exercise(Backend backend, const Lesson *lesson, const char *name,
                       const GPtrArray *attempt, Detail detail);

// Runs an attempt on one case alone. The report's verdict is about that run, and is none on the
// exercise.
Report *grade_tryout(Backend backend, const Lesson *lesson, const char *name,
                     const GPtrArray *attempt, const Case *chosen, Detail detail);

// The trail of an element in an attempt's run on a case, for Report.why. See grade/why.h.
json_t *grade_ask_why(const Lesson *lesson, const char *name, const GPtrArray *attempt,
                      const Case *test, const char *element, GError **error);

// The same as grade_exercise() for a student's attempt, between processes_begin() and
// processes_end(). Nothing of it is taken from the cache or left there.
Report *grade_submission(Machine *machine, const Lesson *lesson, const GPtrArray *attempt,
                         Detail detail);

// Runs a lesson's solution, and writes its answers and its counts into the lesson.
bool grade_record(Machine *machine, Lesson *lesson, GError **error);

// It is called often while a program runs, and at the end with NULL.
typedef void ShowProgress(const Gauge *gauge, bool shares_terminal);

typedef struct {
    const char *const *files;
    const char *const *includes;
    const char *const *defines;
    const char *const *options; // For nvcc.
    const char *const *arguments;
    GBytes *input; // If NULL, it is the standard input, which is read only if the program could
                   // want it.
    void (*announce_reading)(void);
    GBytes **kept_input; // If not NULL, it gets the input that the program had, if that is known.
    ShowProgress *show_progress; // It may be NULL.
    unsigned seconds;            // For all its runs together. Zero is the default.
    Detail detail;
    const char *why; // An element whose trail is wanted, or NULL.
    Cards cards;
    bool is_live;      // See live.h.
    const char *built; // In place of sources, a program that `cufix run` has built.
    const char *name;  // By which that was called.
} Program;

enum { DEFAULT_PROGRAM_SECONDS = 30, MAX_PROGRAM_INPUT_BYTES = 1 << 30 };

// Runs any program of the user's own, and says what is wrong with it.
Report *grade_program(Backend backend, const Program *program);

// Whether a picture of memory helps with a finding. It says little about threads, or about a
// program that never ends.
bool inspect_is_telling(const Finding *finding);
