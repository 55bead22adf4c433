// Stamps in about a tenth of their room. Neighbouring bytes are mostly touched by neighbouring
// threads, so the steps from each stamp to the next are of only a few sizes.
#pragma once

#include "checker/simulator/detect/shadow.h"

// NULL if the stamps are too varied. `count` is even, and at most GRANULE_BYTES. Free with
// g_free().
Packed *packing_pack(const Stamp *stamps, unsigned count);
void packing_unpack(const Packed *packed, Stamp *stamps, unsigned count);
