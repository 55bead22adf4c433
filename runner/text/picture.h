// Draws one step's snapshot: the host's memory on the left, the device's on the right, and pointers
// as arrows between them.
#pragma once

#include "runner/text/result.h"

// An element that stands out, as does the title of its box. The page's focus is then that box's
// end.
typedef struct {
    const json_t *buffer; // That of one of the boxes, or NULL.
    json_int_t element;
} Highlight;

void picture_draw(Page *page, const json_t *boxes, Highlight highlight);
// The same in sentences, for a screen reader.
void picture_tell(Page *page, const json_t *boxes);
