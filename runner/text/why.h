// Puts the trail of a value on a page. docs/why.md describes its JSON.
#pragma once

#include "runner/text/result.h"

// All of it, as `--why` shows it: the value, its writer, its inputs, and each line on the way.
void why_write(Page *page, const json_t *why, CheckedFile file);

// From a `wrong-result` finding's evidence: the writer, the inputs beside those that are needed,
// and the lines to look at.
void why_write_evidence(Page *page, const json_t *evidence, CheckedFile file);
