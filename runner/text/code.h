// Puts CUDA source on a page, with its keywords, literals and comments picked out.
#pragma once

#include "runner/text/page.h"

// The lines of a file. There are none if `text` is NULL.
GStrv code_split(GBytes *text);

// `is_in_comment` carries a /* comment */ from one line to the next.
void code_write_line(Page *page, const char *line, bool *is_in_comment);
void code_skip_line(const char *line, bool *is_in_comment);
void code_write(Page *page, const char *text);
