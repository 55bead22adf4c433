// The views of the tutorial. Each is one file, which puts the tutor's state on a page.
#pragma once

#include "runner/text/result.h"
#include "runner/tui/debugger.h"
#include "runner/tui/keys.h"
#include "runner/tui/question.h"
#include "runner/tui/tutor.h"

typedef struct {
    GString *text;
    GPtrArray *history;
    bool is_open;
    unsigned recalled; // Its place in the history.
    unsigned offered;  // How often Tab has been pressed.
} CommandLine;

// What the views remember between one drawing and the next.
struct ViewState {
    Tutor *tutor;         // NULL when a program is being browsed.
    Browser *browser;     // NULL in the tutorial.
    const Report *report; // Of the case that is shown. NULL while there is none.
    CheckedFile file;
    bool is_spoken; // Pictures are put into words.
    int rows;       // Of the part of the screen that a view has.
    int columns;
    bool follows_focus; // The next drawing is to scroll so that the page's focus is at the bottom.

    // Each counts from where its view starts, so a key takes effect even before the steps have
    // come.
    int step;
    int launch;
    int cell;

    int shown_step; // The index of the step that either view last showed, or -1.
    Question question;
    void (*on_answered)(void *face);

    // The Debug view.
    Debugger *debugger; // NULL until it is shown.
    DebuggerListener *on_debugged;
    void *face; // The listeners' own.
    CommandLine command_line;
    GStrv debug_setup; // That of the last session, which was on `debugged_file`.
    const char *debugged_file;

    // The list.
    unsigned selected;
    Action filter;
    GString *query;
    bool is_searching;
};

typedef struct {
    const char *name;
    void (*write)(ViewState *view_state, Page *page);
    // Says whether it has dealt with an action. It may be NULL.
    bool (*handle)(ViewState *view_state, Action action);
    Action reminded[6]; // On the bottom line, before the usual ones.
    // Whether a wide screen is to have the source beside it. It may be NULL.
    bool (*wants_source)(const ViewState *view_state);
    // A view with keys of its own gets each key first, and may have the bottom lines. Each of these
    // says whether it has taken them, and may be NULL.
    bool (*press)(ViewState *view_state, unsigned key);
    bool (*write_status)(const ViewState *view_state, Page *page);
} View;

#define TABS(X) X(lesson) X(result) X(memory) X(threads) X(source) X(debug)

#define X(name) extern const View view_##name;
TABS(X)
X(list)
X(help)
X(why)
#undef X

// Takes the latest report and file.
void view_state_refresh(ViewState *view_state);
// Starts the views of the run afresh.
void view_state_rewind(ViewState *view_state);
// The line of the first finding in the exercise's file, or zero.
int view_state_first_line(const ViewState *view_state);
// Says that a check is under way, if there is no report yet. Returns the report.
const Report *view_state_await_report(const ViewState *view_state, Page *page);

// The same for its steps. NULL if there are none to show, with the reason on the page.
const Report *view_state_await_steps(const ViewState *view_state, Page *page);

// Whether there are steps, or will be.
bool view_state_has_run(const ViewState *view_state);

// view_debug.c
void view_debug_send(ViewState *view_state, const char *command); // It needs a debugger.
void view_debug_close(ViewState *view_state);

// view_list.c. Takes a key while a search is being typed.
void list_type(ViewState *view_state, unsigned key);
bool list_has_selection(ViewState *view_state);
