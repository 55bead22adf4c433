#include "checker/diagnose/origins.h"

#include "checker/report/download.h"

static void origins_free(void *data)
{
    g_free(((Origins *)data)->flags);
    g_free(data);
}

GHashTable *origins_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, origins_free);
}

static uint8_t describe(const Element *element, const Launch *launch)
{
    if (!launch || element->cover != COVER_ONCE)
        return ORIGIN_IS_COMPUTED;
    Writer by = element->first;
    return ORIGIN_IS_COMPUTED | ORIGIN_HAS_WRITER | (by.block == 0 ? ORIGIN_FIRST_BLOCK : 0) |
           (by.block + 1 == dim3_volume(launch->grid) ? ORIGIN_LAST_BLOCK : 0) |
           (by.thread < WARP_THREADS ? ORIGIN_FIRST_WARP : 0) |
           (by.thread == 0 ? ORIGIN_FIRST_THREAD : 0) |
           (by.thread + 1U == dim3_volume(launch->block) ? ORIGIN_LAST_THREAD : 0);
}

void origins_note(GHashTable *table, const Coverage *coverage, const Launch *launch)
{
    const Allocation *allocation = coverage->allocation;
    Origins *old = g_hash_table_lookup(table, allocation);
    Origins *origins = old;
    if (!old || old->unit != coverage->unit) {
        origins = g_new(Origins, 1);
        *origins = (Origins){.unit = coverage->unit, .flags = g_malloc(coverage->count + 1)};
        for (uint64_t i = 0; i <= coverage->count; i++)
            origins->flags[i] = origins_at(old, MIN(i * coverage->unit, allocation->size - 1));
        g_hash_table_insert(table, coverage->allocation, origins);
    }
    for (uint64_t i = 0; i < coverage->count; i++)
        if (coverage->elements[i].cover != COVER_MISSED)
            origins->flags[i] = describe(&coverage->elements[i], launch);
    origins->block_threads = launch ? dim3_volume(launch->block) : 0;
    origins->grid_threads = launch ? origins->block_threads * dim3_volume(launch->grid) : 0;
    origins->strides = launch ? strides_infer(launch, coverage) : (Strides){0};
}

uint8_t origins_at(const Origins *origins, uint64_t offset)
{
    return origins ? origins->flags[offset / origins->unit] : 0;
}
