// Runs a program again to find what an element was made from. docs/why.md describes the answers.
#pragma once

#include "checker/grade/machine.h"
#include "checker/grade/wrong_result.h"

// `element` is as in a WhyRequest. `shapes` are a lesson's arrays, or NULL.
json_t *why_ask(const RunSetup *setup, const char *element, const GPtrArray *shapes,
                GError **error);

// Gives a `wrong-result` finding the trail of its element, and its lines. Where there is no trail
// to be had it stays as it is, so this fails only if it is interrupted.
bool why_explain(const Mismatch *mismatch, Finding *finding, GError **error);

// After grade_record(), for a pack or a class: adds to the lesson's references the inputs that the
// solution uses for each element of its results, on the cases that are small.
bool why_record(Machine *machine, Lesson *lesson, GError **error);
