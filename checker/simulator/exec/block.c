// A block of threads, on one of the host's cores. One Block serves many in turn.
#include "checker/simulator/exec/async/blocks.h"
#include "checker/simulator/exec/async/cluster.h"
#include "checker/simulator/exec/lockstep.h"

enum { WARP_START_STEPS = 16 };

Core *core_obtain(Simulator *simulator, unsigned index)
{
    if (!simulator->cores[index]) {
        Core *core = simulator->cores[index] = g_aligned_alloc0(1, sizeof *core, VECTOR_ALIGNMENT);
        core->index = index;
        observers_init(&core->observers, simulator, index);
        core->spare_frames = g_ptr_array_new();
    }
    return simulator->cores[index];
}

static void warp_init(Warp *warp, Block *block, uint32_t index)
{
    warp->block = block;
    warp->index = index;
    Dim3 size = block->grid->launch->block;
    Dim3 at = dim3_position(size, (uint64_t)index * LANES);
    for (unsigned lane = 0; lane < LANES; lane++) {
        block->threads[index][0][lane] = at.x;
        block->threads[index][1][lane] = at.y;
        block->threads[index][2][lane] = at.z;
        at.x = at.x + 1 == size.x ? 0 : at.x + 1;
        at.y = at.x ? at.y : at.y + 1 == size.y ? 0 : at.y + 1;
        at.z += !at.x && !at.y;
    }
}

// Each warp keeps one frame for all of its blocks, and with it what depends only on the threads.
static void prepare_kernel(Block *block)
{
    DecodedFunction *decoded = (DecodedFunction *)block->grid->launch->kernel->code;
    if (block->steppers)
        decoded = decoded_stepped(decoded);
    decoded_prepare(decoded);
    g_aligned_free(block->frames);
    g_aligned_free(block->constants);
    block->constants = g_aligned_alloc(1, decoded->constant_size, VECTOR_ALIGNMENT);
    memcpy(block->constants, decoded->constants, decoded->constant_size);
    size_t frame_size = (decoded->frame_size + VECTOR_ALIGNMENT - 1) & -(size_t)VECTOR_ALIGNMENT;
    // An odd number of cache lines spreads the warps' registers over the cache.
    block->frame_stride = (sizeof(Frame) + frame_size + decoded->scratch_size) | VECTOR_ALIGNMENT;
    block->frames = g_aligned_alloc0(block->warp_count, block->frame_stride, VECTOR_ALIGNMENT);
    for (Warp *warp = block->warps; warp < block->warps + block->warp_count; warp++) {
        Frame *frame = (Frame *)(block->frames + warp->index * block->frame_stride);
        *frame = (Frame){
            .decoded = decoded, .constants = block->constants, .scratch = frame->data + frame_size};
        warp->kernel_frame = frame;
        if (warp == block->warps)
            warp_run_prologue(warp, STAGE_LAUNCH);
        warp_run_prologue(warp, STAGE_WARP);
    }
}

Block *block_new(Grid *grid, Core *core)
{
    Block *block = g_new0(Block, 1);
    core->block = NULL;
    block->grid = grid;
    block->core = core;
    block->warp_count = (uint32_t)(dim3_volume(grid->launch->block) + LANES - 1) / LANES;
    block->warps = g_new0(Warp, block->warp_count);
    block->threads = g_new(ThreadIndices, block->warp_count);
    block->shared = g_ptr_array_new_with_free_func((GDestroyNotify)storage_free);
    for (uint32_t i = 0; i < block->warp_count; i++)
        warp_init(&block->warps[i], block, i);
    prepare_kernel(block);
    lockstep_prepare(block);
    return block;
}

void block_free(void *data)
{
    Block *block = data;
    if (block->grid->status != STATUS_SUCCESS)
        NOTIFY(&block->core->observers, drop_block, block->index);
    async_clear(block);
    cluster_leave(block);
    g_ptr_array_unref(block->shared);
    g_aligned_free(block->frames);
    g_aligned_free(block->constants);
    g_free(block->warps);
    g_free(block->threads);
    g_free(block->forks);
    g_free(block);
}

static void start_warps(Block *block)
{
    for (uint32_t i = 0; i < block->warp_count; i++) {
        Warp *warp = &block->warps[i];
        warp->serial = 0;
        warp->has_named_grid = false;
        memset(warp->polled, 0, sizeof warp->polled);
        warp->alive = (uint32_t)low_bits(ALL_LANES, block->alive - i * LANES);
        frame_enter(warp, warp->kernel_frame, NULL, warp->alive);
    }
    const DecodedFunction *kernel = block->warps->kernel_frame->decoded;
    block->is_intact = block->uses_lockstep && kernel->areas->len == 0 && kernel->unset->len == 0;
}

uint64_t block_window(const Grid *grid, uint64_t index)
{
    return WINDOW_SHARED | (digest_add(grid->simulator->launch_count, index << 32) & 0xffffff)
                               << 32;
}

static void ask_steppers(Block *block, uint64_t index)
{
    const Observers *observers = &block->core->observers;
    bool was_stepped = block->steppers;
    block->steppers = 0;
    EACH_LANE (id, observers->hearing[EVENT_INDEX(steps_block)])
        block->steppers |=
            (ObserverMask)observer_table[id]->steps_block(observers->states[id], index) << id;
    if (was_stepped != (block->steppers != 0))
        prepare_kernel(block);
}

void block_start(Block *block, uint64_t index)
{
    const Launch *launch = block->grid->launch;
    ask_steppers(block, index);
    block->index = index;
    block->position = dim3_position(launch->grid, index);
    block->alive = (uint32_t)dim3_volume(launch->block);
    block->window = block_window(block->grid, index);
    if (G_UNLIKELY(block->async || block->cluster)) {
        async_clear(block);
        cluster_leave(block);
    }
    if (G_UNLIKELY(cluster_size(launch) > 1))
        cluster_join(block);
    block->core->ordered_at = 0;
    block->open_barriers = 0;
    NOTIFY(&block->core->observers, begin_block, index);
    for (unsigned slot = 0; slot < block->shared->len; slot++)
        if (block->shared->pdata[slot])
            storage_reset(block->shared->pdata[slot]);
    block->lacks_groups = block->is_intact;
    if (!block->is_intact)
        start_warps(block);
    warp_run_prologue(block->warps, STAGE_BLOCK);
    block->core->steps += (uint64_t)block->warp_count * WARP_START_STEPS;
}

// In a cluster, what a lane waits for may yet come from another block.
static bool unstick(Block *block, bool is_stuck)
{
    if (cluster_size(block->grid->launch) > 1 && is_stuck)
        return false;
    return block_give_up_waits(block, is_stuck);
}

bool block_give_up_waits(Block *block, bool is_stuck)
{
    bool has_woken = async_time_out(block, is_stuck);
    bool has_reason = is_stuck && !has_woken && async_explain_stall(block, &(Problem){0});
    for (uint32_t i = 0; i < block->warp_count && is_stuck && !has_woken && !has_reason; i++)
        has_woken =
            collective_settle(&block->warps[i], true) || exchange_settle(&block->warps[i], true);
    return has_woken;
}

bool block_run(Block *block)
{
    block->is_polling = false;
    block->core->epoch += block->core->block != block;
    block->core->block = block;
    bool has_run = lockstep_run(block) || dispatch_warps(block);
    if (!has_run || G_UNLIKELY(block->is_polling && block->async))
        has_run |= unstick(block, !has_run);
    if (has_run && block->alive == 0)
        NOTIFY(&block->core->observers, end_block);
    if (block->grid->simulator->screen.has_doubt)
        block->grid->status = STATUS_UNKNOWN;
    return has_run;
}
