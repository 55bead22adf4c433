// Records a run's steps for the Memory and Threads views. docs/views.md describes the JSON.
#pragma once

#include "checker/device/device.h"
#include "checker/diagnose/shapes.h"
#include "checker/simulator/sights.h"
#include "checker/trace/inspect.h"

// `focus` is a finding's moment, or zero. `declared` is as in Shapes. The steps go into the array
// `steps`.
Stepper *inspection_new(Diagnosis *diagnosis, Host *host, Simulator *simulator, Inspect what,
                        uint64_t focus, const GPtrArray *declared, json_t *steps);

// writers.c
json_t *writers_describe(const Shapes *shapes, const Launch *launch, const Coverage *coverage);

// tallies.c

// What one launch wrote, from its list of Coverage.
json_t *tallies_describe_launch(const Shapes *shapes, const Launch *launch,
                                const GPtrArray *coverage, const Sights *sights);
json_t *tallies_describe_counts(Diagnosis *diagnosis, GHashTable *counters);
