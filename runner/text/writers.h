// The maps of who wrote each element of a launch's buffers, and a cursor on them. That counts
// cells, through one buffer after another.
#pragma once

#include "runner/text/result.h"

enum { NO_CURSOR = -1 };

int writers_count_cells(const json_t *launch);
// The first cell that is amiss after `from`, going round; or else `from`, or the first.
int writers_find_odd_cell(const json_t *launch, int from);
// The cell that holds the element of a `wrong-result` finding's evidence, or NO_CURSOR.
int writers_find_wrong_cell(const json_t *launch, const json_t *evidence);
// Whether the launch wrote any of the array of that name, which may be NULL.
bool writers_has_written(const json_t *launch, const char *array);
// The cell above or below another on a page of that width, or the same if there is none.
int writers_move(const json_t *launch, int cursor, int direction, int width);
// The cell at a cursor and its buffer, or NULL.
const json_t *writers_cell(const json_t *launch, int cursor, const json_t **buffer);

// Of the map that has the cursor, only as much is shown as fits `rows` with what is said of it. The
// page's focus is then the last of those lines.
void writers_write(Page *page, const json_t *launch, int cursor, int rows, CheckedFile file);
