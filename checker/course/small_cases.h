// The cases that shrinking tries on a declared function. Each can be made again from its name:
//   shrunk to rows=3 columns=19             with values that are easy to read, and no case's
//   long rows 2, cut to rows=3 columns=19   with a corner of that case's own values
#pragma once

#include "checker/course/drawing.h"
#include "checker/course/lesson.h"

// The least sizes at which a pattern still shows: a few a side, and no two alike.
Sizes small_sizes(const Signature *signature);
// Whether a size is the length of some array's axis.
bool small_is_length(const Signature *signature, unsigned index);
// The next size worth trying after one. Most lie just past a power of two, where a warp, a tile or
// a block is full, and the next has a few elements.
int64_t small_next_size(int64_t size);

// The first kind if `origin` is NULL. The result is NULL if the lesson allows no such sizes.
Case *small_case_new(const Lesson *lesson, Sizes sizes, const Case *origin);
// NULL if the name is of neither kind. A lesson without its solution has only its `small_cases`.
Case *small_case_open(const Lesson *lesson, const char *name);
// Whether a name is of the first kind, so that the case gives away no other.
bool small_case_is_readable(const char *name);

// A few of the first kind for a pack to record, the smallest first.
GPtrArray *small_cases_list(const Lesson *lesson);

// How many elements its arrays have.
uint64_t small_count_elements(const Case *test);
