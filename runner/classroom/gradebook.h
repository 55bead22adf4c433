// Fills in one column of a gradebook from Canvas or Moodle, which can then be imported there.
#pragma once

#include "runner/classroom/register.h"
#include "runner/classroom/sheet.h"

// The column with that heading, or the only one that could be meant if that is NULL. -1 on failure.
int gradebook_find_column(const Roster *book, const char *heading, GError **error);
// Whether it is known what the assignment is worth. If not, points are entered as they are.
bool gradebook_is_scaled(const Register *list);
// Scales the score to what the assignment is worth. The cell stays as it is if there is no score,
// if nothing was handed in, if the student is excused, or if it has a mark by hand. Where it has
// another mark, the sheet's `clash` says what became of that.
void gradebook_enter(const Register *list, Sheet *sheet);
void gradebook_write(const Table *book, FILE *stream);
