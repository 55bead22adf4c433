// Puts a step of a run on a page.
#pragma once

#include "runner/text/picture.h"

// The index of the step at which the first finding shows, or else of the first launch.
unsigned steps_find_focus(const Report *report);

// Those of a step's boxes that have elements to ask about, as elements.h knows them. It may be
// NULL.
json_t *steps_list_buffers(const json_t *step);

// The step's number and its line of source.
void steps_write_heading(Page *page, const Report *report, unsigned index, CheckedFile file);
void steps_write_picture(Page *page, const Report *report, unsigned index, Highlight highlight);
// The findings that show at a step.
void steps_write_findings(Page *page, const Report *report, unsigned index, CheckedFile file);
