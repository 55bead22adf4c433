// The debugger's commands. They have gdb's and cuda-gdb's words wherever those have one.
#pragma once

#include "runner/debug/panes.h"

// X(function, name, other names, what follows it, whether an empty line repeats it, its help)
// clang-format off
#define DEBUG_COMMANDS(X) \
    X(next, "next", "n", "[COUNT]", true, "Run one line, passing over calls") \
    X(step, "step", "s", "[COUNT]", true, "Run one line, going into calls") \
    X(finish, "finish", "fin", "", true, "Run until this function returns") \
    X(until, "until", "u advance", "[LINE]", true, "Run this warp to a line, or out of a loop") \
    X(barrier, "barrier", "", "", true, "Run this warp to its next barrier") \
    X(continue, "continue", "c cont", "[COUNT]", true, "Run to a breakpoint, a watchpoint or a faulty step") \
    X(reverse_next, "reverse-next", "rn", "[COUNT]", true, "Go back one line, passing over calls") \
    X(reverse_step, "reverse-step", "rs", "[COUNT]", true, "Go back one line, going into calls") \
    X(reverse_finish, "reverse-finish", "", "", true, "Go back to where this function was called") \
    X(reverse_continue, "reverse-continue", "rc", "[COUNT]", true, "Go back to the last of those stops") \
    X(run, "run", "r", "", false, "Start again, and continue") \
    X(start, "start", "", "", false, "Start again, at the first line of the first kernel") \
    X(finding, "finding", "", "[NUMBER]", true, "Go to where the next finding arises") \
    X(origin, "origin", "o why", "VALUE", false, "Go back to the line that last wrote a value") \
    X(cuda, "cuda", "", "launch|block|warp|thread|lane N...", false, "Look at another thread, on the same line") \
    X(break, "break", "b br", "[[FILE:]LINE|FUNCTION] [if CONDITION]", false, "Stop each warp there") \
    X(tbreak, "tbreak", "tb", "...", false, "The same, once") \
    X(watch, "watch", "", "VALUE", false, "Stop at each line that writes a variable or an element") \
    X(rwatch, "rwatch", "", "VALUE", false, "Stop at each line that reads an element") \
    X(delete, "delete", "d", "[NUMBER...]", false, "Remove breakpoints and watchpoints") \
    X(disable, "disable", "dis", "[NUMBER...]", false, "Turn them off") \
    X(enable, "enable", "", "[NUMBER...]", false, "Turn them on") \
    X(print, "print", "p", "[/x|/t] EXPRESSION", true, "Show a value, as in a[i + 1] or a[0]@8") \
    X(whatis, "whatis", "ptype", "EXPRESSION", false, "Show its type") \
    X(display, "display", "", "EXPRESSION", false, "Show it after every move") \
    X(undisplay, "undisplay", "", "[NUMBER]", false, "Stop showing it") \
    X(lanes, "lanes", "", "[EXPRESSION]", false, "Show the variables, or an expression, in every lane") \
    X(grid, "grid", "", "[ARRAY[, COLUMNS]]", false, "Show an array in its shape") \
    X(info, "info", "i", "SUBJECT", false, "Show locals, args, breakpoints or findings; or cuda warps, lanes or kernels") \
    X(backtrace, "backtrace", "bt where", "", false, "Show the calls that led here") \
    X(frame, "frame", "f", "[NUMBER]", false, "Look from one of those calls") \
    X(up, "up", "", "", true, "Look from the caller") \
    X(down, "down", "", "", true, "Look from the function that it called") \
    X(list, "list", "l", "[[FILE:]LINE|FUNCTION]", true, "Show the source") \
    X(help, "help", "h ?", "[COMMAND]", false, "List the commands") \
    X(quit, "quit", "q exit", "", false, "Leave")
// clang-format on

// `rest` is what follows its name, without spaces around it.
typedef bool DebugCommand(Session *session, const char *rest, GError **error);

#define X(function, ...) DebugCommand debug_##function;
DEBUG_COMMANDS(X)
#undef X

// Runs one line of input. What it says, an error too, goes to `out`.
void commands_run(Session *session, const char *line, Page *out);

// Reads a whole number from `least` up. Without any text it is `otherwise`.
bool commands_read_number(const char *text, uint64_t least, uint64_t otherwise, uint64_t *number,
                          GError **error);
// Finds a word, or the only one that it begins, among choices that end with NULL; or gives -1.
int commands_match(const char *word, const char *const *choices, const char *what, GError **error);
// Cuts off the first word. The caller frees it.
char *commands_take_word(const char **text);

// breakpoints.c. Makes a stop of `LINE`, `FILE:LINE` or `FUNCTION`. A function's has its line too,
// and `file` is set for both.
bool breakpoints_locate(const Session *session, const char *text, Stop *stop, const char **file,
                        GError **error);
// Adds to `stops` one for each breakpoint, in their order. One that is off is never met.
void breakpoints_add_stops(const Session *session, GArray *stops, unsigned warp, uint32_t lanes);
// Says that the session has come to the breakpoint at an index.
void breakpoints_note_hit(Session *session, unsigned index);
// Notes the hit of a watchpoint that the line ahead meets, if it has not been noted.
bool breakpoints_catch_up(Session *session);
// What an expression stands for, which must be stored somewhere.
bool breakpoints_find_place(Session *session, const char *text, TapeValue *value, GError **error);
DebugCommand breakpoints_list;
// Those that would set the breakpoints in another session.
void breakpoints_add_commands(const Session *session, GStrvBuilder *commands);

// moves.c. Announces where the session has come to, with its displays.
void moves_arrive(Session *session);
Stop moves_stop_at_finding(const Finding *finding);
// The stop for any line of the thread, or of its warp, whichever is being stepped.
Stop moves_own_line(const Session *session);

// focus.c
DebugCommand focus_list_launches;
