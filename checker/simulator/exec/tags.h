// Small numbers that travel with values while a block is stepped: through registers, calls and
// memory. Few values have one, so they are kept by the address of whatever holds the value.
#pragma once

#include "checker/simulator/exec/stepping.h"

typedef uint16_t Tag; // Zero is none.

typedef struct {
    uint32_t lanes; // Those that have one.
    Tag of[LANES];
} LaneTags;

typedef GHashTable Tags;

Tags *tags_new(void);

// It is never NULL, and lasts until that register's are next set.
const LaneTags *tags_get(Tags *tags, const Warp *warp, Value value);
void tags_set(Tags *tags, const Warp *warp, Value value, uint32_t lanes, const LaneTags *given);

// Moves those of a parameter's load or store, or of a return, which must not have run yet.
void tags_follow_op(Tags *tags, const Warp *warp, const Op *op, uint32_t lanes);
// The same for a call that has just been made.
void tags_follow_call(Tags *tags, const Warp *warp, const Op *op, uint32_t lanes);
// The same for a plain load or store.
void tags_follow_access(Tags *tags, const Warp *warp, const Op *op, const Access *access);
// Gives the result that a function is about to return these tags.
void tags_set_result(Tags *tags, const Frame *frame, uint32_t lanes, const LaneTags *given);

static inline void lane_tags_put(LaneTags *tags, uint32_t lane, Tag tag)
{
    tags->of[lane] = tag;
    tags->lanes = (tags->lanes & ~(1U << lane)) | (uint32_t)(tag != 0) << lane;
}
