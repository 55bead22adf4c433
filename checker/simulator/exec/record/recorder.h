// What the simulator tells the recorder besides an observer's events. It may be NULL.
#pragma once

#include "checker/simulator/simulator.h"

typedef struct Recorder Recorder;

void recorder_begin_work(Recorder *recorder, CallSite *site);
// That work, which is no kernel, is about to read or write some bytes.
void recorder_observe_work(Recorder *recorder, Region region, bool is_write);
