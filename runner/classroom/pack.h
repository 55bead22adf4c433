// A pack is a course in a zip, with recorded answers in place of solutions.
#pragma once

#include "checker/grade/grade.h"
#include "runner/classroom/bundle.h"

typedef struct {
    const Course *course;
    const GPtrArray *exercises;
    // Zero makes the edition for practice. Any other seed makes the one for final grading.
    uint32_t seed;
    bool keeps_explanations;
    Backend backend;    // For a solution that the simulator cannot run.
    const char *prefix; // Of each name in the zip.
    void (*progress)(unsigned done, unsigned total);
} PackPlan;

bool pack_write(const PackPlan *plan, Packer *packer, GError **error);
// Fails if a course lacks what final grading needs.
bool pack_allows_final(const Course *course, GError **error);
// A seed for final grading that no one can guess.
uint32_t pack_draw_seed(void);

// Loads a course from its folder or from a pack. NULL stands for the built-in one.
Course *pack_open_course(const char *path, GError **error);
