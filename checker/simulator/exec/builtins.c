// The functions that PTX calls and the driver provides: printf, assert, malloc, free, and the one
// that steers a graph.
#include "checker/simulator/exec/builtins.h"

#include "checker/simulator/exec/children.h"
#include "checker/simulator/exec/memory.h"
#include "checker/simulator/exec/printf.h"
#include "checker/simulator/exec/speculation.h"

enum { MAX_ASSERT_MESSAGES = 64 << 10, HEAP_STEPS = 100 };

// The parameter slots of a call are its results and then its arguments.
static uint8_t *param_slot_at(const Warp *warp, const Op *op, unsigned index, uint32_t lane,
                              size_t *size)
{
    ParameterSlot param_slot = index < (unsigned)op->call.result_count + op->call.argument_count
                                   ? op->call.slots[index]
                                   : (ParameterSlot){0};
    *size = param_slot.size;
    return warp->frame->data + param_slot.offset + (size_t)lane * param_slot.size;
}

void builtin_read(const Warp *warp, const Op *op, unsigned index, uint32_t lane, void *buffer,
                  size_t size)
{
    size_t given = 0;
    const uint8_t *bytes = param_slot_at(warp, op, op->call.result_count + index, lane, &given);
    memcpy(memset(buffer, 0, size), bytes, MIN(size, given));
}

uint64_t builtin_argument(const Warp *warp, const Op *op, unsigned index, uint32_t lane)
{
    uint64_t value = 0;
    builtin_read(warp, op, index, lane, &value, sizeof value);
    return value;
}

void builtin_give(const Warp *warp, const Op *op, uint32_t lane, uint64_t value)
{
    size_t size = 0;
    uint8_t *bytes = param_slot_at(warp, op, 0, lane, &size);
    memcpy(bytes, &value, op->call.result_count ? MIN(size, sizeof value) : 0);
}

static Flow run_printf(Warp *warp, const Op *op, uint32_t lanes)
{
    Simulator *simulator = warp_simulator(warp);
    EACH_LANE (lane, simulator->output->len < MAX_BUFFERED_OUTPUT ? lanes : 0) {
        simulator->is_printing = true;
        int count = printf_run(warp, op, lane, builtin_argument(warp, op, 0, lane),
                               builtin_argument(warp, op, 1, lane));
        simulator->is_printing = false;
        if (count < 0)
            return FLOW_STOP;
        builtin_give(warp, op, lane, (uint64_t)count);
    }
    return FLOW_NEXT;
}

static Flow run_assert(Warp *warp, const Op *op, uint32_t lanes)
{
    enum { CONDITION, FILE_NAME, LINE, FUNCTION };
    const Launch *launch = warp->block->grid->launch;
    GString *errors = warp_simulator(warp)->errors;
    EACH_LANE (lane, lanes) {
        g_autoptr(GString) condition = g_string_new(NULL);
        g_autoptr(GString) file = g_string_new(NULL);
        g_autoptr(GString) function = g_string_new(NULL);
        if (!printf_read_string(warp, op, lane, builtin_argument(warp, op, CONDITION, lane),
                                SIZE_MAX, condition) ||
            !printf_read_string(warp, op, lane, builtin_argument(warp, op, FILE_NAME, lane),
                                SIZE_MAX, file) ||
            !printf_read_string(warp, op, lane, builtin_argument(warp, op, FUNCTION, lane),
                                SIZE_MAX, function))
            return FLOW_STOP;
        Actor actor = warp_actor(warp, op, lane);
        Dim3 block = dim3_position(launch->grid, actor.block);
        Dim3 thread = dim3_position(launch->block, actor.thread);
        if (errors->len < MAX_ASSERT_MESSAGES)
            g_string_append_printf(
                errors, "%s:%u: %s: block: [%u,%u,%u], thread: [%u,%u,%u] Assertion `%s` failed.\n",
                file->str, (unsigned)builtin_argument(warp, op, LINE, lane), function->str, block.x,
                block.y, block.z, thread.x, thread.y, thread.z, condition->str);

        warp_report(warp, (Problem){.kind = PROBLEM_ASSERTION,
                                    .actor = actor,
                                    .condition = g_intern_string(condition->str)});
    }
    return warp_fault(warp, STATUS_ASSERT);
}

// A GPU spends at least this much of its heap on a block.
static uint64_t heap_cost(uint64_t size)
{
    enum { SMALLEST_BLOCK = 80 };
    return MAX(size, SMALLEST_BLOCK);
}

uint64_t heap_allocate(Warp *warp, const Op *op, uint32_t lane, uint64_t size)
{
    Simulator *simulator = warp_simulator(warp);
    SimulatedDevice *device = simulator->device;
    if (simulator->allocation_count > MAX_RUN_ALLOCATIONS) {
        simulator->is_halted = true; // device/ says why.
        warp_fault(warp, STATUS_UNKNOWN);
        return 0;
    }
    bool fits = heap_cost(size) <= device->heap_limit - MIN(device->heap_bytes, device->heap_limit);
    Allocation *allocation = fits ? simulator_allocate(simulator, MEMORY_HEAP, size) : NULL;
    warp->steps += HEAP_STEPS;
    if (!allocation)
        return 0;
    device->heap_bytes += heap_cost(size);
    allocation->declared = warp_actor(warp, op, lane).device_line;
    return allocation->base;
}

static Flow run_malloc(Warp *warp, const Op *op, uint32_t lanes)
{
    EACH_LANE (lane, lanes) {
        uint64_t size = builtin_argument(warp, op, 0, lane);
        builtin_give(warp, op, lane, heap_allocate(warp, op, lane, MAX(size, 1)));
    }
    return warp->block->grid->status == STATUS_SUCCESS ? FLOW_NEXT : FLOW_STOP;
}

void heap_free(Warp *warp, const Op *op, uint32_t lane, uint64_t address)
{
    Simulator *simulator = warp_simulator(warp);
    Problem problem = {
        .kind = PROBLEM_FREE, .actor = warp_actor(warp, op, lane), .address = address};
    problem.pointer =
        memory_map_classify(&simulator->trace->memory, address, 1, &problem.allocation);
    Allocation *allocation = problem.allocation;
    if (problem.pointer == POINTER_VALID && allocation->kind == MEMORY_HEAP &&
        allocation->base == address) {
        simulator->device->heap_bytes -= heap_cost(allocation->size);
        allocation->released = problem.actor.device_line;
        simulator_release(simulator, allocation);
        warp->block->core->epoch++;
        memory_map_retire(&simulator->trace->memory, allocation, NULL);
    } else if (address != 0) {
        warp_report(warp, problem);
    }
}

static Flow run_free(Warp *warp, const Op *op, uint32_t lanes)
{
    EACH_LANE (lane, lanes)
        heap_free(warp, op, lane, builtin_argument(warp, op, 0, lane));
    return FLOW_NEXT;
}

// A conditional node's handle is the address of the word that the node tests.
static Flow run_set_conditional(Warp *warp, const Op *op, uint32_t lanes)
{
    EACH_LANE (lane, lanes) {
        uint32_t value = (uint32_t)builtin_argument(warp, op, 1, lane);
        if (!memory_write(warp, op, lane, builtin_argument(warp, op, 0, lane), &value,
                          sizeof value))
            return FLOW_STOP;
    }
    return FLOW_NEXT;
}

static const struct {
    const char *name;
    Handler *handler;
} builtins[] = {{"vprintf", run_printf},
                {"__assertfail", run_assert},
                {"malloc", run_malloc},
                {"free", run_free},
                {"cudaGraphSetConditional", run_set_conditional}};

// Its functions are numbered after the others.
static Flow run_device_runtime(Warp *warp, const Op *op, uint32_t lanes)
{
    return device_runtime_run(warp, op, lanes, op->call.builtin - (unsigned)G_N_ELEMENTS(builtins));
}

Flow builtin_run(Warp *warp, const Op *op, uint32_t lanes)
{
    Handler *handler = op->call.builtin < G_N_ELEMENTS(builtins)
                           ? builtins[op->call.builtin].handler
                           : run_device_runtime;
    bool may_go_on = handler == run_printf ? speculation_keep_order(warp->block)
                                           : speculation_forbid(warp->block);
    return may_go_on ? handler(warp, op, lanes) : FLOW_STOP;
}

int builtin_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(builtins); i++)
        if (g_str_equal(builtins[i].name, name))
            return (int)i;
    int number = device_runtime_find(name);
    return number < 0 ? -1 : number + (int)G_N_ELEMENTS(builtins);
}
