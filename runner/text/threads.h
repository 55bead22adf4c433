// Puts a launch on a page: who wrote each element, who raced, and what each line cost.
#pragma once

#include "runner/text/writers.h"

// The indices of the steps that have a launch, as unsigned.
GArray *threads_list_launches(const Report *report);

// `cursor` and `rows` are as for writers_write().
void threads_write_launch(Page *page, const Report *report, unsigned step, int cursor, int rows,
                          CheckedFile file);
