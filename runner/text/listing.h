// The source, in a pane beside a page of evidence, with the lines that the page cites marked.
#pragma once

#include "runner/text/result.h"

// It is of the file that the evidence is about from its line `scroll` on. To fit `rows`, it leaves
// out the lines that are furthest from a mark; if it is still taller, its focus is the chief mark.
void listing_write(Page *page, const Page *evidence, int scroll, CheckedFile file, int rows);
