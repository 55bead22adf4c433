// Draws which elements of a wrong result are wrong.
#pragma once

#include "checker/base/json.h"
#include "runner/text/page.h"

// `evidence` is a finding's, and may be NULL. On a page that is spoken, it is put into words.
void map_write(Page *page, const json_t *evidence);
