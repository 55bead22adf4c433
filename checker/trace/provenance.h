// What one run shows of who worked out its answer, the host or the device. grade/on_device.c
// compares a program's with the solution's. Packs record the solution's, so a field keeps its
// meaning.
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

// X(name): the numbers, which keep these names in JSON.
#define PROVENANCE_FIELDS(X)                                                                     \
    X(results)       /* A digest of the computed bytes that reached the host, but for zeros. */  \
    X(first_results) /* The same for the first few of them, once there are that many. */         \
    X(result_bytes)  /* How many there were. */                                                  \
    X(copied_bytes)  /* How many of them came in long pieces that the host had sent before. */   \
    X(echo_bytes)    /* What kernels wrote that detect/origin.h takes for an echo. */            \
    X(sent)          /* A digest of all that the host sent. */                                   \
    X(loads)         /* From global memory, one for each thread. */                              \
    X(stores)        /* The same to global memory. */                                            \
    X(combines)      /* Whether threads shared values: in shared memory, shuffles or atomics. */ \
    X(launches)                                                                                  \
    X(printed_bytes) /* That kernels printed. */                                                 \
    X(steps)         /* That kernels took. */                                                    \
    X(supplies)      /* Copies to the device that provided code made. */                         \
    X(fetches)       /* The same from the device. */                                             \
    X(exposures)     /* Times that the learner's host code could see more than a number. */      \
    X(lost_input)    /* Pieces that the host sent and that `input` may lack. */

enum { BYTE_VALUES = 256 };

typedef struct {
#define X(name) uint64_t name;
    PROVENANCE_FIELDS(X)
#undef X
    // How often each byte occurs in the data that the host sent and kernels read, whatever its
    // order and the width of its integers. Pointers, 0 and 0xff are left out.
    uint32_t input[BYTE_VALUES];
    bool follows_input; // `input`, `sent` and `copied_bytes` cost time, so only lessons have them.
} Provenance;

json_t *provenance_to_json(const Provenance *provenance);
// What `object` lacks is zero.
Provenance provenance_from_json(const json_t *object);

// Ways to change what comes from the device, to learn what the output depends on.
typedef enum {
    ALTER_NOTHING,
    ALTER_RESULTS, // Flips a bit of each computed byte.
    ALTER_ALL,     // The same for every byte.
    ALTER_TO_ZEROS,
    ALTER_TO_ONES,
    ALTER_TO_LARGE, // A byte that makes a large number of any type, a float too.
    ALTER_TO_NEGATIVE,
    // Scrambles what the learner's host code sees, and unscrambles what it hands back untouched.
    ALTER_LEARNERS_VIEW,
} Alteration;
