// Every action that a key can ask for. The help screen and the bottom line come from this table.
#pragma once

#include "runner/text/page.h"

// Letters stand for themselves. The other keys are numbered past all of Unicode.
enum {
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_ESCAPE = 27,
    PRESS_BACKSPACE = 127,
    PRESS_REDRAW = 12
};

typedef enum {
    KEYS_EXERCISE = 1,
    KEYS_LIST = 2,
    KEYS_BROWSER = 4, // `cufix explain --browse`
    KEYS_BOARD = 8,
    KEYS_DEBUG = 16,
    KEYS_PICKER = 32, // While an element is being chosen.
    KEYS_VIEWS = KEYS_EXERCISE | KEYS_BROWSER,
    KEYS_ANY = KEYS_VIEWS | KEYS_LIST | KEYS_BOARD,
} KeyMap;

// X(action, where it applies, its keys as shown, a word for it, its help, its keys...)
#define ACTIONS(X)                                                                                 \
    X(NEXT, KEYS_EXERCISE, "n", "next", "Go on to the next exercise, after a pass", 'n')           \
    X(HINT, KEYS_EXERCISE, "h", "hint", "Show one more hint", 'h')                                 \
    X(EDIT, KEYS_EXERCISE, "e", "edit", "Open your editor at the first finding", 'e')              \
    X(LIST, KEYS_EXERCISE, "l", "list", "List all exercises", 'l')                                 \
    X(SKIP, KEYS_EXERCISE, "s", "skip", "Leave this exercise for later", 's')                      \
    X(RUN, KEYS_VIEWS, "r", "run", "Check the file again", 'r')                                    \
    X(CHECK_ALL, KEYS_EXERCISE, "c", "check all", "Check every exercise", 'c')                     \
    X(RESET, KEYS_EXERCISE, "x", "reset", "Start this exercise afresh, keeping a backup", 'x')     \
    X(NEXT_CASE, KEYS_EXERCISE, ">", "case", "Show the next case, or input of your own", '>')      \
    X(LAST_CASE, KEYS_EXERCISE, "<", "previous", "Show the case before", '<')                      \
    X(OWN_INPUT, KEYS_EXERCISE, "i", "input", "Run an input of your own; again, to edit it", 'i')  \
    X(SAVE_CASE, KEYS_EXERCISE, "S", "save", "Save this case's whole input as one of your own",    \
      'S')                                                                                         \
    X(NEXT_VIEW, KEYS_VIEWS, "Tab", "view", "Show the next view; digits choose one", '\t')         \
    X(LAST_VIEW, KEYS_VIEWS, "Shift-Tab", "view", "Show the view before", PRESS_BACK_TAB)          \
    X(EARLIER, KEYS_VIEWS, "Left", "back", "Memory: the step before. Threads: the element before", \
      PRESS_LEFT)                                                                                  \
    X(LATER, KEYS_VIEWS, "Right", "on", "Memory: the next step. Threads: the next element",        \
      PRESS_RIGHT)                                                                                 \
    X(FAULT, KEYS_VIEWS, "f", "fault", "Memory: the first finding. Threads: the next odd element", \
      'f')                                                                                         \
    X(LAST_LAUNCH, KEYS_VIEWS, "[", "earlier", "Threads: the launch before", '[')                  \
    X(NEXT_LAUNCH, KEYS_VIEWS, "]", "launch", "Threads: the next launch", ']')                     \
    X(WHY, KEYS_VIEWS, "w", "why", "Memory and Threads: what an element was made from", 'w')       \
    X(ASK, KEYS_PICKER, "Enter", "ask", "Ask about the one that the arrows or digits chose", '\n', \
      'w')                                                                                         \
    X(NEXT_BUFFER, KEYS_PICKER, "Tab", "buffer", "Go to the next buffer", '\t')                    \
    X(CANCEL, KEYS_PICKER, "Esc", "cancel", "Ask nothing", PRESS_ESCAPE, 'q')                      \
    X(DEBUG_NEXT, KEYS_DEBUG, "n Right", "line", "next: run one line", 'n', PRESS_RIGHT)           \
    X(DEBUG_LAST, KEYS_DEBUG, "N Left", "back", "reverse-next: go back one line", 'N', PRESS_LEFT) \
    X(DEBUG_STEP, KEYS_DEBUG, "s", "into", "step: run one line, going into calls", 's')            \
    X(DEBUG_STEP_BACK, KEYS_DEBUG, "S", "back", "reverse-step", 'S')                               \
    X(DEBUG_CONTINUE, KEYS_DEBUG, "c", "continue",                                                 \
      "continue: run to a breakpoint, a watchpoint or a faulty step", 'c')                         \
    X(DEBUG_RETURN, KEYS_DEBUG, "C", "back", "reverse-continue", 'C')                              \
    X(DEBUG_FINISH, KEYS_DEBUG, "F", "finish", "finish: run until this function returns", 'F')     \
    X(DEBUG_BARRIER, KEYS_DEBUG, "B", "barrier", "Run to the warp's next barrier", 'B')            \
    X(DEBUG_FINDING, KEYS_DEBUG, "f", "finding", "Go to where the next finding arises", 'f')       \
    X(DEBUG_NEXT_LANE, KEYS_DEBUG, ".", "lane", "The next lane", '.')                              \
    X(DEBUG_LAST_LANE, KEYS_DEBUG, ",", "lane", "The lane before", ',')                            \
    X(DEBUG_NEXT_WARP, KEYS_DEBUG, "]", "warp", "The next warp, on the same line", ']')            \
    X(DEBUG_LAST_WARP, KEYS_DEBUG, "[", "warp", "The warp before", '[')                            \
    X(DEBUG_NEXT_BLOCK, KEYS_DEBUG, "}", "block", "The next block, on the same line", '}')         \
    X(DEBUG_LAST_BLOCK, KEYS_DEBUG, "{", "block", "The block before", '{')                         \
    X(DEBUG_THREAD, KEYS_DEBUG, "t", "thread", "cuda thread: step one thread alone", 't')          \
    X(DEBUG_ORIGIN, KEYS_DEBUG, "o", "origin", "origin: go to the line that last wrote a value",   \
      'o')                                                                                         \
    X(DEBUG_PRINT, KEYS_DEBUG, "p", "print", "print a value", 'p')                                 \
    X(DEBUG_BREAK, KEYS_DEBUG, "b", "break", "break at a line", 'b')                               \
    X(DEBUG_WATCH, KEYS_DEBUG, "w", "watch", "watch a variable or an element", 'w')                \
    X(DEBUG_COMMAND, KEYS_DEBUG, ":", "command", "Type any command; help lists them", ':')         \
    X(DEBUG_REPEAT, KEYS_DEBUG, "Enter", "again", "Repeat the last move", '\n')                    \
    X(DEBUG_INTERRUPT, KEYS_DEBUG, "Esc", "stop", "Stop a long search", PRESS_ESCAPE)              \
    X(JUMP, KEYS_LIST, "Enter", "open", "Open the selected exercise", '\n', 'c')                   \
    X(SEARCH, KEYS_LIST, "/", "search", "Search IDs, titles and chapters", '/', 's')               \
    X(ONLY_DONE, KEYS_LIST, "d", "done", "Show only those that pass", 'd')                         \
    X(ONLY_PENDING, KEYS_LIST, "p", "pending", "Show only those that do not", 'p')                 \
    X(RESET_SELECTED, KEYS_LIST, "r", "reset", "Start the selected exercise afresh", 'r')          \
    X(BACK, KEYS_LIST, "q", "back", "Go back to the exercise", 'q', 'l', PRESS_ESCAPE)             \
    X(REPORT, KEYS_BOARD, "Enter", "report", "Open the student's last report", '\n')               \
    X(NAMES, KEYS_BOARD, "n", "names", "Hide or show names", 'n')                                  \
    X(CLOSE, KEYS_BOARD, "q", "close", "Close the report, or else the board", 'q', PRESS_ESCAPE)   \
    X(UP, KEYS_ANY, "Up k", "up", "Move up, in a map too; so does the mouse wheel", PRESS_UP, 'k') \
    X(DOWN, KEYS_ANY, "Down j", "down", "Move down", PRESS_DOWN, 'j')                              \
    X(PAGE_UP, KEYS_ANY, "PgUp b", "page", "Move up a page", PRESS_PAGE_UP, 'b')                   \
    X(PAGE_DOWN, KEYS_ANY, "PgDn Space", "page", "Move down a page", PRESS_PAGE_DOWN, ' ')         \
    X(TOP, KEYS_ANY, "Home g", "top", "Go to the top", PRESS_HOME, 'g')                            \
    X(BOTTOM, KEYS_ANY, "End G", "bottom", "Go to the bottom", PRESS_END, 'G')                     \
    X(HELP, KEYS_ANY, "?", "help", "Show or hide this help", '?')                                  \
    X(QUIT, KEYS_VIEWS, "q", "quit", "Leave", 'q')

typedef enum {
    ACTION_NONE,
#define X(name, ...) ACTION_##name,
    ACTIONS(X)
#undef X
} Action;

Action keys_find(KeyMap map, unsigned key);

// By its key or by its word.
Action keys_find_word(const char *word);

// How many lines an action moves by, when `page` of them make a page.
int keys_distance(Action action, int page);

// A short reminder of some actions. The list ends with ACTION_NONE.
void keys_write_line(Page *page, const Action *list);
void keys_write_help(Page *page, KeyMap map);
