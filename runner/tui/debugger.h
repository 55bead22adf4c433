// The Debug view's end of a debugging session. That runs in a child process, which lays the view
// out too, so the screen stays live during a long search.
#pragma once

#include "runner/debug/link.h"
#include "runner/tui/browser.h"
#include "runner/tui/tutor.h"

typedef struct Debugger Debugger;
typedef void DebuggerListener(void *data, bool has_new_reply);

struct Debugger {
    Reply reply;   // The latest. It has no page before the first.
    char *failure; // Why the session has ended, or NULL.
    unsigned pending;
    bool is_slow;  // The replies that are pending have taken long enough to mention.
    Request shape; // Of the latest request.

    char *case_name;            // NULL for the browser.
    DebuggerListener *listener; // NULL once it is closed.
    void *data;
    GPid child;
    int input;
    GString *streams[2];
    int open_count;
    unsigned timer;
};

// On the case that the tutor shows, or else on the browser's program.
Debugger *debugger_open(Tutor *tutor, const Browser *browser, DebuggerListener *listener,
                        void *data);
// It is not heard from again.
void debugger_close(Debugger *debugger);

void debugger_send(Debugger *debugger, Request request);
// Ends the command that is under way.
void debugger_interrupt(Debugger *debugger);
