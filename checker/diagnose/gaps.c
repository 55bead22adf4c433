// Buffers that kernels use only in part. Correct programs do that too, with borders, padding and
// spare room, so most of this is about telling those from a wrong grid, guard, loop or index.
#include "checker/diagnose/gaps.h"

enum { WARP_THREADS = 32 };

uint64_t gaps_count_threads(const Launch *launch, unsigned axis)
{
    return axis == 0   ? (uint64_t)launch->grid.x * launch->block.x
           : axis == 1 ? (uint64_t)launch->grid.y * launch->block.y
                       : (uint64_t)launch->grid.z * launch->block.z;
}

uint64_t audit_read_argument(const Launch *launch, uint32_t index)
{
    const KernelParameter *parameter = &launch->kernel->parameters[index];
    uint64_t value = 0;
    memcpy(&value, launch->arguments + parameter->offset,
           parameter->size <= sizeof value ? parameter->size : 0);
    return value;
}

// Whether a launch is given a count, or else two that it is the product of.
static bool is_given(const Launch *launch, uint64_t count, bool may_be_product)
{
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++)
        for (uint32_t j = 0; j <= i; j++)
            if (audit_read_argument(launch, i) *
                    (j < i && may_be_product ? audit_read_argument(launch, j) : 1) ==
                count)
                return true;
    return false;
}

// What was touched ends just where the grid does.
static bool ends_with_grid(const Shortfall *shortfall)
{
    const Launch *launch = shortfall->launch;
    bool is_slowest = true;
    for (unsigned axis = AXES; shortfall->run > 0 && axis-- > 0;) {
        uint64_t extent = gaps_count_threads(launch, axis);
        if (extent == 1 && (axis > 0 || !is_slowest))
            continue;
        if (shortfall->accesses->exhausted_axes >> axis & 1 && shortfall->run % extent == 0 &&
            (shortfall->is_prefix ? is_slowest || !is_given(launch, extent, false)
                                  : shortfall->gaps->period && extent > 1))
            return true;
        is_slowest = false;
    }
    return false;
}

// The kernel is written for rows and columns, and is launched with one row.
bool gaps_lack_rows(const Shortfall *shortfall)
{
    const Statement *function =
        sources_function(shortfall->diagnosis->sources, shortfall->subscript.at, NULL);
    return function && shortfall->is_prefix && gaps_count_threads(shortfall->launch, 1) == 1 &&
           uses_find_last(function->span, "threadIdx.y", NULL);
}

// The grid is made for the whole buffer, and the kernel is told of far less.
static bool is_told_too_little(const Shortfall *shortfall)
{
    const Launch *launch = shortfall->launch;
    uint64_t whole = shortfall->gaps->total / shortfall->unit;
    return shortfall->is_prefix && gaps_count_threads(launch, 0) - whole < launch->block.x &&
           whole - shortfall->run >= launch->block.x && is_given(launch, shortfall->run, false);
}

static Cause find_cause(const Shortfall *shortfall)
{
    const BufferAccesses *accesses = shortfall->accesses;
    bool is_store = accesses->actor.is_write;
    bool has_idle_threads =
        accesses->exhausted_axes != (1 << AXES) - 1 || !accesses->has_first_thread;
    if (is_store && shortfall->use->overwriter)
        return CAUSE_LAUNCHES;
    if (shortfall->is_uneven ||
        (shortfall->gaps->period && shortfall->gaps->period <= 4 * shortfall->unit))
        return CAUSE_INDEX;
    if (is_told_too_little(shortfall) && !gaps_lack_rows(shortfall))
        return CAUSE_ARGUMENT;
    const Statement *loop = subscript_loop(shortfall->diagnosis, shortfall->subscript);
    bool is_stride_loop = loop && span_find(lexeme_contents(loop->head), "gridDim blockDim");
    if ((ends_with_grid(shortfall) || gaps_lack_rows(shortfall)) &&
        (!loop || (is_store && !is_stride_loop)))
        return CAUSE_GRID;
    if (has_idle_threads && (!loop || is_store) &&
        subscript_guard(shortfall->diagnosis, shortfall->subscript))
        return CAUSE_GUARD;
    return loop ? CAUSE_LOOP : CAUSE_INDEX;
}

// Says whether there are gaps that could be a mistake, going by their shape alone.
static bool measure(Shortfall *shortfall, Diagnosis *diagnosis, const BufferUse *use,
                    const Gaps *gaps)
{
    const BufferAccesses *accesses = gaps == &use->unread ? &use->loads : &use->stores;
    const Launch *launch = accesses->actor.launch;
    if (!gaps->count || gaps->is_padding || accesses->is_irregular || gaps->missed == gaps->total)
        return false;
    Name name = name_allocation(diagnosis, launch->site, use->allocation);
    uint64_t unit = name.element_size > 1 ? name.element_size : accesses->size;
    *shortfall = (Shortfall){diagnosis,
                             use,
                             accesses,
                             gaps,
                             launch,
                             name,
                             unit,
                             subscript_find(diagnosis, &accesses->actor, use->allocation),
                             .is_prefix = gaps->count == 1 && gaps->last_end == gaps->high,
                             .run = (gaps->first - gaps->low) / unit,
                             .is_uneven = accesses->bytes > accesses->covered &&
                                          accesses->bytes % accesses->covered != 0};
    shortfall->cause = find_cause(shortfall);
    bool is_border = gaps->count > 1 && gaps->first == gaps->low && gaps->last_end == gaps->high &&
                     gaps->first_end - gaps->first == gaps->last_end - gaps->last;
    bool is_of_members = (gaps->first_end - gaps->first) % unit != 0 || gaps->first % unit != 0;
    bool is_product = shortfall->is_prefix && shortfall->cause != CAUSE_GRID;
    uint64_t whole = (shortfall->is_prefix || !gaps->period ? gaps->total : gaps->period) / unit;
    bool is_asked_for = shortfall->cause != CAUSE_LAUNCHES && shortfall->cause != CAUSE_ARGUMENT &&
                        !gaps_lack_rows(shortfall) && shortfall->run > 0 &&
                        is_given(launch, shortfall->run, is_product) &&
                        !is_given(launch, whole, shortfall->is_prefix);
    // Data is unlikely to stop just where the grid does.
    bool is_by_data =
        accesses->is_steered &&
        !(shortfall->cause == CAUSE_GRID && shortfall->is_prefix && shortfall->run >= WARP_THREADS);
    bool is_pivot = gaps->missed == unit &&
                    (shortfall->is_uneven || (gaps->first > gaps->low && !shortfall->is_prefix));
    return !is_by_data && !is_pivot && !is_border && !is_of_members && !is_asked_for;
}

static bool is_by_kernel(const BufferAccesses *accesses, const Launch *launch)
{
    return accesses->actor.launch && accesses->actor.launch->kernel == launch->kernel;
}

// A kernel that uses all of its input, and does not run out of threads, has written all that it
// meant to: it has a border, a triangle or spare room.
static bool is_result_short(const Shortfall *shortfall)
{
    const GArray *buffers = shortfall->diagnosis->trace->audit->buffers;
    bool has_input = false, is_input_short = false;
    for (unsigned i = 0; i < buffers->len; i++) {
        const BufferUse *use = &g_array_index(buffers, BufferUse, i);
        if (!is_by_kernel(&use->loads, shortfall->launch))
            continue;
        Shortfall input;
        has_input = true;
        is_input_short |= measure(&input, shortfall->diagnosis, use, &use->unread);
    }
    bool is_one_per_block = shortfall->run == dim3_volume(shortfall->launch->grid) &&
                            dim3_volume(shortfall->launch->block) > 1;
    bool is_grid_short =
        shortfall->cause == CAUSE_GRID &&
        (!has_input || is_given(shortfall->launch, shortfall->gaps->total / shortfall->unit, true));
    return !is_one_per_block &&
           (is_input_short || is_grid_short || shortfall->cause == CAUSE_LAUNCHES ||
            (!has_input && shortfall->gaps == &shortfall->use->unfetched &&
             (shortfall->gaps->count == 1 || shortfall->gaps->period)));
}

// Whether the kernel has filled a result with as many elements as it read, or more.
static bool has_whole_result(const Shortfall *shortfall)
{
    const GArray *buffers = shortfall->diagnosis->trace->audit->buffers;
    for (unsigned i = 0; i < buffers->len; i++) {
        const BufferAccesses *stores = &g_array_index(buffers, BufferUse, i).stores;
        if (stores != &shortfall->use->stores && is_by_kernel(stores, shortfall->launch) &&
            stores->covered / stores->size >=
                shortfall->accesses->covered / shortfall->accesses->size)
            return true;
    }
    return false;
}

// A kernel may pick a row, a column, a window or every nth element, and a scan has no use for the
// last.
static bool is_input_short(const Shortfall *shortfall)
{
    const Gaps *gaps = shortfall->gaps;
    const Launch *launch = shortfall->launch;
    bool is_one = gaps->missed == shortfall->unit;
    if (gaps->total - gaps->missed <= shortfall->unit ||
        (is_one && !shortfall->use->is_uploaded &&
         !allocation_is_host_visible(shortfall->use->allocation)))
        return false;
    if (shortfall->is_uneven)
        return true;
    bool is_at_end = gaps->count == 1 && (gaps->first == gaps->low || shortfall->is_prefix);
    bool is_by_blocks = gaps->period && shortfall->run >= WARP_THREADS &&
                        shortfall->run % launch->block.x == 0 && gaps_count_threads(launch, 1) == 1;
    bool is_short_of_rows = gaps->period && gaps->first_end - gaps->first == shortfall->unit &&
                            gaps->period > 4 * shortfall->unit;
    if (shortfall->cause == CAUSE_LOOP && !is_one)
        return is_at_end || is_by_blocks || is_short_of_rows;
    return (is_at_end || is_by_blocks) && !has_whole_result(shortfall);
}

// Each launch of a kernel has a piece of some input to itself, so each has a result of its own.
static bool reads_in_pieces(Diagnosis *diagnosis, const Launch *launch)
{
    const GArray *buffers = diagnosis->trace->audit->buffers;
    for (unsigned i = 0; i < buffers->len; i++) {
        const BufferAccesses *loads = &g_array_index(buffers, BufferUse, i).loads;
        if (is_by_kernel(loads, launch) && loads->launches > 1 && loads->bytes == loads->covered)
            return true;
    }
    return false;
}

static Finding *describe_overwrite(Diagnosis *diagnosis, const BufferUse *use)
{
    const BufferAccesses *stores = &use->stores;
    if (!stores->launches || stores->is_irregular || stores->is_steered ||
        stores->bytes < 2 * stores->covered ||
        !(use->fetched || use->loads.launches || allocation_is_host_visible(use->allocation)))
        return NULL;
    const Launch *launch = stores->actor.launch;
    Subscript subscript = subscript_find(diagnosis, &stores->actor, use->allocation);
    const Statement *loop = subscript_overwriting_loop(diagnosis, subscript);
    const char *what = say_allocation(diagnosis, launch->site, use->allocation);
    Finding *finding = NULL;
    if (loop && !is_by_kernel(&use->loads, launch)) {
        finding = blame(
            diagnosis, FINDING_WRITTEN_TWICE, &stores->actor,
            say("`%s` writes the same element of %s in each round of a loop, so only the last "
                "round counts. A sum needs `+=`, and separate results an index that changes.",
                launch->kernel->name, what));
        relate(finding, lexeme_line(loop->head), "this is the loop");
    } else if (use->overwriter && reads_in_pieces(diagnosis, launch) &&
               !allocation_is_host_visible(use->allocation)) {
        finding = blame(
            diagnosis, FINDING_WRITTEN_TWICE, &(Actor){.site = launch->site},
            say("`%s` is launched again with other arguments, and overwrites its result in %s "
                "before anything has read that.",
                launch->kernel->name, what));
        relate(finding, subscript.at, say("%s is written here", what));
    } else {
        return NULL;
    }
    relate_callers(diagnosis, finding, &stores->actor);
    relate_site(diagnosis, finding, use->fetched, "what is left is copied here");
    return finding;
}

static Finding *check_result(Diagnosis *diagnosis, const BufferUse *use)
{
    Shortfall shortfall;
    return (measure(&shortfall, diagnosis, use, &use->unfetched) && is_result_short(&shortfall)) ||
                   (measure(&shortfall, diagnosis, use, &use->unwritten) &&
                    is_result_short(&shortfall))
               ? gaps_describe(&shortfall)
               : describe_overwrite(diagnosis, use);
}

static Finding *check_input(Diagnosis *diagnosis, const BufferUse *use)
{
    Shortfall shortfall;
    return measure(&shortfall, diagnosis, use, &use->unread) && is_input_short(&shortfall)
               ? gaps_describe(&shortfall)
               : NULL;
}

// One kernel gets one warning, and its result tells more than its input does.
void audit_buffers(Diagnosis *diagnosis, GPtrArray *warnings)
{
    const GArray *buffers = diagnosis->trace->audit->buffers;
    g_autoptr(GHashTable) warned = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; !diagnosis->trace->is_sampled && i < 2 * buffers->len; i++) {
        bool is_result = i < buffers->len;
        const BufferUse *use = &g_array_index(buffers, BufferUse, is_result ? i : i - buffers->len);
        const Launch *launch = (is_result ? use->stores : use->loads).actor.launch;
        if (!launch || g_hash_table_contains(warned, launch->kernel))
            continue;
        Finding *finding = (is_result ? check_result : check_input)(diagnosis, use);
        if (finding)
            g_hash_table_add(warned, (void *)launch->kernel);
        audit_add(warnings, finding, launch->site);
    }
}
