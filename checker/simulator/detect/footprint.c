#include "checker/simulator/detect/footprint.h"

enum { READ, WRITTEN, ATOMIC, USES, WORD_BYTES = 1 << WORD_SHIFT };

// Of one granule: for each use, and each byte of a word, a bit for each word.
struct Footprint {
    uint64_t bits[USES][WORD_BYTES];
};

typedef struct {
    Storage *storage;
    uint32_t index;
    Footprint footprint;
} Mark;

GArray *footprint_marks_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Mark));
}

// The words whose stamps are recent, and have `wanted` in some of their bits.
INLINE uint64_t find_words(const Stamp *stamps, unsigned stride, uint64_t since, uint64_t bits,
                           uint64_t wanted)
{
    uint64_t words = 0;
    for (uint64_t i = 0; stamps && i < GRANULE_WORDS; i++) {
        uint64_t stamp = stamps[i * stride].bits;
        words |= (uint64_t)(((stamp & UINT32_MAX) >= since) & ((stamp & bits) == wanted)) << i;
    }
    return words;
}

INLINE void describe_byte(Footprint *footprint, const Granule *granule, uint32_t since,
                          unsigned byte, unsigned stride)
{
    uint64_t atomic = (Stamp){.other_lane = WRITE_ACROSS_BLOCKS}.bits;
    const Stamp *reads = granule->planes[READS] ? granule->planes[READS] + byte : NULL;
    const Stamp *writes = granule->planes[WRITES] ? granule->planes[WRITES] + byte : NULL;
    footprint->bits[READ][byte] = find_words(reads, stride, since, 0, 0);
    footprint->bits[WRITTEN][byte] = find_words(writes, stride, since, atomic, 0);
    footprint->bits[ATOMIC][byte] = find_words(writes, stride, since, atomic, atomic);
}

VECTORISED static void describe(Footprint *footprint, const Granule *granule, uint32_t since)
{
    for (unsigned byte = 0; byte < WORD_BYTES && granule->shift == 0; byte++)
        describe_byte(footprint, granule, since, byte, WORD_BYTES);
    if (granule->shift == 0)
        return;
    describe_byte(footprint, granule, since, 0, 1);
    for (int use = 0; use < USES; use++)
        for (unsigned byte = 1; byte < WORD_BYTES; byte++)
            footprint->bits[use][byte] = footprint->bits[use][0];
}

void footprint_gather(GArray *marks, ShadowPool *pool, uint32_t since)
{
    for (const GList *link = pool->shadows.head; link; link = link->next) {
        Shadow *shadow = link->data;
        for (const Granule *granule = shadow->first; granule; granule = granule->next) {
            Mark mark = {.storage = shadow->storage, .index = granule->index};
            describe(&mark.footprint, shadow_find(shadow, (uint64_t)granule->index * GRANULE_BYTES),
                     since);
            g_array_append_val(marks, mark);
        }
    }
    shadow_pool_clear(pool);
}

bool footprint_commit(GArray *marks, GPtrArray *marked)
{
    uint64_t clashes = 0;
    for (const Mark *mark = (Mark *)marks->data; mark < (Mark *)marks->data + marks->len; mark++) {
        Storage *storage = mark->storage;
        if (!storage->footprint) {
            storage->footprint = g_new0(Footprint, storage->size / GRANULE_BYTES + 1);
            g_ptr_array_add(marked, storage);
        }
        uint64_t(*old)[WORD_BYTES] = storage->footprint[mark->index].bits;
        const uint64_t(*own)[WORD_BYTES] = mark->footprint.bits;
        for (unsigned i = 0; i < WORD_BYTES; i++) {
            clashes |= (own[READ][i] & (old[WRITTEN][i] | old[ATOMIC][i])) |
                       (own[ATOMIC][i] & (old[WRITTEN][i] | old[READ][i])) |
                       (own[WRITTEN][i] & (old[WRITTEN][i] | old[READ][i] | old[ATOMIC][i]));
            for (int use = 0; use < USES; use++)
                old[use][i] |= own[use][i];
        }
    }
    g_array_set_size(marks, 0);
    return clashes == 0;
}

void footprint_forget(GPtrArray *marked)
{
    for (unsigned i = 0; i < marked->len; i++)
        g_clear_pointer(&((Storage *)marked->pdata[i])->footprint, g_free);
    g_ptr_array_set_size(marked, 0);
}
