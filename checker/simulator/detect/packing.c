#include "checker/simulator/detect/packing.h"

enum { CODE_BITS = 4, EMPTY = (1 << CODE_BITS) - 1 };

// The steps are followed by a code for each stamp: the number of its step, or EMPTY.
struct Packed {
    uint64_t step_count;
    uint64_t steps[];
};

Packed *packing_pack(const Stamp *stamps, unsigned count)
{
    uint64_t steps[EMPTY];
    uint8_t codes[GRANULE_BYTES / 2] = {0};
    unsigned step_count = 0;
    uint64_t last = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned code = EMPTY;
        if (stamps[i].bits) {
            for (code = 0; code < step_count && steps[code] != stamps[i].bits - last;)
                code++;
            if (code == EMPTY)
                return NULL;
            steps[code] = stamps[i].bits - last;
            step_count += code == step_count;
            last = stamps[i].bits;
        }
        codes[i / 2] |= code << i % 2 * CODE_BITS;
    }
    Packed *packed = g_malloc(sizeof *packed + step_count * sizeof *steps + count / 2);
    packed->step_count = step_count;
    memcpy(mempcpy(packed->steps, steps, step_count * sizeof *steps), codes, count / 2);
    return packed;
}

void packing_unpack(const Packed *packed, Stamp *stamps, unsigned count)
{
    const uint8_t *codes = (const uint8_t *)(packed->steps + packed->step_count);
    uint64_t last = 0;
    for (unsigned i = 0; i < count; i++) {
        unsigned code = codes[i / 2] >> i % 2 * CODE_BITS & EMPTY;
        stamps[i].bits = code == EMPTY ? 0 : (last += packed->steps[code]);
    }
}
