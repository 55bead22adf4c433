// The monitor's answers to the shim's notices.
#pragma once

#include "checker/device/host.h"
#include "checker/diagnose/diagnose.h"

// Has a host's notices answered from now on. Warnings of what the sandbox refuses go to `findings`.
void listener_attach(Host *host, Diagnosis *diagnosis, struct Audit *audit, GPtrArray *findings);
