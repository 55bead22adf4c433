// One debugging session: where in the run it stands, and which thread it looks through. Both the
// console and the Debug view give it commands as text.
#pragma once

#include "checker/debuginfo/source.h"
#include "checker/grade/debuggee.h"
#include "checker/tape/values.h"
#include "runner/text/result.h"

typedef struct {
    unsigned number;
    Stop stop;           // Its texts are interned.
    const char *subject; // What a watchpoint was set on, or a condition as it was typed.
    bool is_temporary;
    bool is_disabled;
    unsigned hits;
    Position last_hit;
} Breakpoint;

typedef struct {
    Debuggee *debuggee;
    const Report *report;
    CheckedFile file;
    bool has_screen; // Which shows where it stands, so commands need not say.
    Page *out;       // What the current command says.

    Position beginning; // Of the first line that a kernel runs.
    GPtrArray *tapes;   // The most recently used comes first.
    Tape *tape;         // It stands just before `step` of this one.
    uint32_t step;
    unsigned lane;
    unsigned chosen_lane; // It goes back to this one whenever that is active.
    bool steps_thread;    // It passes over the lines that its lane has no part in.
    unsigned frame;       // Counting from the innermost.

    GArray *breakpoints;
    unsigned breakpoint_count; // Deleted ones too.
    unsigned finding;          // The number of the last that it went to.
    GPtrArray *displays;       // Expressions.
    GHashTable *columns;       // That the user has given to arrays, by name.
    GHashTable *sources;       // The lines of each file.
    Sources *model;            // For constants.h. It is NULL until then.
    char *repeated;            // What an empty line does.
    char *announced;           // The latest heading that was printed.
    int listed;                // The last line that `list` showed, or zero.
    const char *listed_file;
    unsigned print_count;
    bool is_over;
} Session;

// It stands at the first line that a kernel runs. It fails if there is none.
Session *session_new(Debuggee *debuggee, const Report *report, CheckedFile file, GError **error);
void session_free(Session *session);

// Goes to the hit of a search, if there is one. If its time runs out, it says so.
bool session_seek(Session *session, Search search, Answer *answer, GError **error);
// A search of the whole run, or of the current block, from where it stands.
Search session_search(const Session *session, bool is_backwards, const Stop *stops, unsigned count);
Search session_search_block(const Session *session, bool is_backwards, const Stop *stops,
                            unsigned count);
// The stop for any line, of any thread.
extern const Stop any_line;

const TapeStep *session_step(const Session *session);
const TapeLaunch *session_launch(const Session *session);
unsigned session_thread(const Session *session);
// From its lane and its frame.
Viewpoint session_view(const Session *session);
// Fetches memory that is not on the tape, if the value needs it.
bool session_evaluate(Session *session, const char *text, TapeValue *value, GError **error);
// NULL if there is no such line.
const char *session_source(Session *session, const char *file, int line);
// The text of the line that it stands before, or NULL.
const char *session_code(Session *session);
void session_say(Session *session, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

// The report's finding that a row of the tape stands for, or NULL.
const Finding *session_finding(const Session *session, const TapeFinding *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_free)
