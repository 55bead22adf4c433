// What the debugger shows of where it stands. The commands print these, and the view has them all.
#pragma once

#include "runner/debug/words.h"

// effects.c. The indices of the accesses that the warp makes in this visit to its line.
GArray *effects_list(const Session *session);
// What the thread reads and writes there, with values. Nothing if there is nothing.
void effects_write(Session *session, Page *page);
// The names of what it reads there.
void effects_add_names(Session *session, GStrvBuilder *names);
// The findings that arise there.
void effects_write_findings(Session *session, Page *page);

// table.c. With no limit on `rows` it has every lane; otherwise those around the thread's.
enum { ALL_ROWS = G_MAXINT };
void table_write_variables(Session *session, Page *page, int rows, bool has_uniform);
void table_write_expression(Session *session, Page *page, const char *expression);

// grid.c. An array in its shape, around the element at `offset` of its buffer.
void grid_write(Session *session, Page *page, const Named *array, uint64_t offset, int rows);
// The arrays that the line uses, or that the warp used last, side by side.
void grids_write(Session *session, Page *page, int rows);

// shapes.c. The length of the rows of a flat array, or zero if it does not seem to have any.
uint64_t shapes_find_columns(const Session *session, const Named *array);
// An expression for a flat array that takes `rank` subscripts; or NULL if it has no such shape.
char *shapes_fold(const Session *session, const char *name, unsigned rank);

// place.c
char *place_heading(const Session *session);
// The lanes of the warp that the block has threads for.
uint32_t place_existing_lanes(const Session *session);
void place_write_lanes(const Session *session, Page *page);
void place_write_warps(const Session *session, Page *page, bool is_one_line);
void place_write_source(Session *session, Page *page, const char *file, int first, int last);
void place_write_frame(Session *session, Page *page, unsigned number);
// Says where the session has come to, unless it has a screen.
void place_announce(Session *session);

// dashboard.c. The whole view, with what the last command said.
void dashboard_write(Session *session, const Page *said, Page *page, int rows);
// The width that a command has for what it says there.
int dashboard_data_columns(int width);
