// Records the arrays that reach the host: each copy from the device, and memory that the host
// shares as the last launch to write it leaves it.
#pragma once

#include "checker/device/device.h"
#include "checker/diagnose/diagnose.h"

// Fills the object `record` with `downloads`, a list as in report/download.h, and with `whole`,
// which says that the host can have learned of no other result.
//
// `substitutes` may be NULL. Each is a NamedArray that an earlier run of the same program recorded,
// with other bytes, which take the place of the device's once those have been recorded.
Stepper *downloads_new(Diagnosis *diagnosis, Simulator *simulator, const GPtrArray *substitutes,
                       json_t *record);
