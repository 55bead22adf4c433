// The rules of the CUDA runtime. On the simulator they answer the program's calls; on a GPU they
// follow along, and explain the calls that fail.
#pragma once

#include "checker/compile/build.h"
#include "checker/device/host.h"
#include "checker/simulator/simulator.h"

struct Copy; // See queue.h.

// Follows a run on the simulator from step to step. A step is a call that allocates, copies,
// launches or frees; or a fault; or, with no site, the end. Work then runs as soon as it is queued.
typedef struct Stepper {
    void (*before)(struct Stepper *stepper, CallSite *site);
    // Returns whether the run is to go on.
    bool (*after)(struct Stepper *stepper, CallSite *site, Launch *launch, Status status);
    // A copy or a fill is about to be made. This may be NULL.
    void (*before_copy)(struct Stepper *stepper, CallSite *site, const struct Copy *copy);
} Stepper;

// Serves a program until it ends or must be stopped, and records the run in `trace`.
// `simulator` is NULL on a GPU. Closing the socket afterwards stops a program that is still there.
void device_serve(Trace *trace, Host *host, const Build *build, Simulator *simulator,
                  Stepper *stepper);
