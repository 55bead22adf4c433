// The changes that a rehearsal tries to the host's launches and fills.
#include "checker/simulator/exec/trail/patch.h"

enum { ONE_MORE, ONE_LESS, DOUBLED, HALVED, AS_NEXT_AXIS, SWAPPED_WITH_NEXT, SHAPE_CHANGES };

// The first three axes are the grid's, and the rest the block's.
static Launch *alter_shape(const Launch *launch, unsigned axis, unsigned how)
{
    Launch *altered = launch_copy(launch);
    Dim3 *shape = axis < AXES ? &altered->grid : &altered->block;
    uint32_t *sizes[] = {&shape->x, &shape->y, &shape->z};
    uint32_t *size = sizes[axis % AXES], *next = sizes[axis % AXES ? axis % AXES - 1 : 1];
    uint32_t old = *size;
    const uint32_t changed[] = {old + 1, old - 1, 2 * old, old / 2, *next, *next};
    *size = changed[how];
    if (how == SWAPPED_WITH_NEXT)
        *next = old;
    if (*size > 0 && dim3_volume(altered->block) <= MAX_BLOCK_THREADS)
        return altered;
    launch_unref(altered);
    return NULL;
}

static uint8_t *argument_of(Launch *launch, unsigned index)
{
    return launch->arguments + launch->kernel->parameters[index].offset;
}

static Launch *alter_number(const Launch *launch, unsigned index, unsigned how)
{
    Launch *altered = launch_copy(launch);
    uint32_t size = launch->kernel->parameters[index].size;
    uint64_t number = 0;
    memcpy(&number, argument_of(altered, index), size);
    const uint64_t changed[] = {number + 1, number - 1, 2 * number, number / 2};
    memcpy(argument_of(altered, index), &changed[how], size);
    return altered;
}

static Launch *replace_argument(const Launch *launch, unsigned index, unsigned other)
{
    Launch *altered = launch_copy(launch);
    memcpy(argument_of(altered, index), argument_of(altered, other),
           launch->kernel->parameters[index].size);
    return altered;
}

static Launch *swap_arguments(const Launch *launch, unsigned index, unsigned other)
{
    Launch *altered = replace_argument(launch, index, other);
    const KernelParameter *first = &launch->kernel->parameters[index];
    memcpy(argument_of(altered, other), launch->arguments + first->offset, first->size);
    return altered;
}

static void add(GArray *patches, Change change,
                Launch *(*alter)(const Launch *, unsigned, unsigned), unsigned a, unsigned b)
{
    g_array_append_vals(patches, &(Patch){change, .alter = alter, .a = a, .b = b}, 1);
}

void patches_add_for_cue(GArray *patches, const Cue *cue)
{
    if (cue->kind == CUE_FILL)
        add(patches, (Change){CHANGE_FILL, .site = cue->site}, NULL, 0, 0);
    if (cue->kind != CUE_LAUNCH)
        return;
    Change change = {CHANGE_SHAPE, .site = cue->site, .launch = cue->launch};
    for (unsigned axis = 0; axis < 2 * AXES; axis++) {
        change.argument = axis / AXES;
        for (unsigned how = 0; how < SHAPE_CHANGES; how++)
            add(patches, change, alter_shape, axis, how);
    }
    change.kind = CHANGE_ARGUMENT;
    const Kernel *kernel = cue->launch->kernel;
    for (unsigned i = 0; i < kernel->parameter_count; i++) {
        uint32_t size = kernel->parameters[i].size;
        change.argument = i;
        change.boldness = 1;
        for (unsigned how = ONE_MORE; how <= HALVED && size <= sizeof(uint64_t); how++)
            add(patches, change, alter_number, i, how);
        for (unsigned other = 0; other < kernel->parameter_count; other++) {
            if (other != i && kernel->parameters[other].size == size)
                add(patches, change, replace_argument, i, other);
            if (other > i && kernel->parameters[other].size == size)
                add(patches, change, swap_arguments, i, other);
        }
    }
}
