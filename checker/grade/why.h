// Runs a program again to find what an element was made from. docs/why.md describes the answers.
#pragma once

#include "checker/grade/wrong_result.h"

// `element` is as in a WhyRequest. `shapes` are a lesson's arrays, or NULL.
json_t *why_ask(const RunSetup *setup, const char *element, const GPtrArray *shapes,
                GError **error);

// Gives a `wrong-result` finding the trail of its element, and its lines. Where there is no trail
// to be had it stays as it is, so this fails only if it is interrupted.
bool why_explain(const Mismatch *mismatch, Finding *finding, GError **error);

// Adds to a lesson's references the inputs that the solution uses for each element of some of its
// results on a case, if there are not too many.
bool why_record(Lesson *lesson, const Case *test, const Build *solution, const GPtrArray *results,
                GError **error);
