// Styled text, laid out for one width. Commands print a page, and the tutorial scrolls through one.
// Whatever is put on a page stays text: a control character is shown, and never obeyed.
#pragma once

#include "runner/text/theme.h"

#include <stdio.h>

typedef struct {
    gunichar letter;
    Role role;
} Cell;

// A line of source that a page speaks of.
typedef struct {
    const char *file; // Interned.
    int line;
    Role role; // ROLE_SELECTED if a view is at it; a finding's own; or else ROLE_FAINT.
    int row;   // Where on the page.
} Citation;

typedef struct {
    GPtrArray *lines; // Each is a GArray of Cell.
    int width;
    int margin; // Of the lines that are started from now on.
    int column;
    bool is_open;   // The last line can be added to.
    unsigned space; // The cell after the last line's last chance to wrap, or zero.
    int focus;      // A line that should be in sight, or -1.
    bool is_spoken; // Maps are put into words.
    GArray *citations;
} Page;

Page *page_new(int width);
// A page for a stream, which is not wrapped unless that is a terminal.
Page *page_new_for(FILE *stream);
void page_free(Page *page);

// Text that wraps only when a line is full.
void page_put(Page *page, Role role, const char *text);
void page_format(Page *page, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Text that wraps between words.
void page_words(Page *page, Role role, const char *text);
// The same, with names in `backquotes` picked out.
void page_prose(Page *page, Role role, const char *text);
// Text that is cut short, if need be, to a number of columns.
void page_clip(Page *page, Role role, const char *text, int columns);
// The same for another page's first line.
void page_clip_line(Page *page, const Page *whole, int columns);
// The same, but it wraps under its start, and is also cut short to fill about WRAPPED_ROWS.
enum { WRAPPED_ROWS = 3 };
void page_wrap_line(Page *page, const Page *whole, int columns);
// Repeats `filler` up to a column.
void page_fill(Page *page, Role role, const char *filler, int column);

// Makes the current column the margin.
void page_hang(Page *page);
// Ends the line, if one is open, and sets the margin.
void page_start(Page *page, int margin);
// The same, and makes sure that a blank line comes before whatever is next.
void page_paragraph(Page *page, int margin);
// Adds the lines of another page to the right of this one's, from line `first` on.
void page_paste(Page *page, const Page *other, unsigned first, int column);

// It passes over line zero.
void page_cite(Page *page, Role role, const char *file, int line);

int letter_width(gunichar letter);
int text_width(const char *text);
void page_print(const Page *page, FILE *stream);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Page, page_free)
