// Runs a job, an item of its batch at a time: finds each operand's memory, tells the detectors of
// it, and computes.
#include "checker/device/libraries/job.h"

#include <math.h>

enum {
    ITEM_STEPS = 200,
    BYTES_PER_STEP = 16,
    OPERATIONS_PER_STEP = 512,
    // Digests are worth taking if each byte that they must read stands for so many operations.
    OPERATIONS_PER_DIGESTED_BYTE = 8,
    MIN_REMEMBERED_OPERATIONS = 1 << 22,
};

typedef struct {
    Device *device;
    Job *job;
    Status fault;
    bool is_sound;
    uint64_t offsets[MAX_OPERANDS]; // Within their allocations.
    unsigned uses[MAX_OPERANDS];    // In this item.
} Run;

static Problem describe(const Run *run, const Operand *operand, uint64_t address, uint64_t size)
{
    Problem problem = device_describe_pointer(run->device, operand->argument, address, size,
                                              operand->use & WRITES);
    problem.actor.site = run->job->call.site;
    return problem;
}

// As for a kernel, only an address far from any live memory is certain to fault.
static void report(Run *run, const Operand *operand, Problem problem)
{
    bool is_near = problem.pointer == POINTER_OUTSIDE || problem.pointer == POINTER_FREED;
    if (problem.kind == PROBLEM_POINTER && problem.pointer == POINTER_OUTSIDE) {
        problem.kind = PROBLEM_LIBRARY;
        problem.library = (LibraryFacts){
            LIBRARY_OVERRUN, .second = operand->step_argument, .value = operand->rows,
            .least = operand->axes->count * MAX(operand->axes[1].count, 1) *
                     MAX(operand->axes[2].count, 1)};
    } else if (operand->is_scalar && problem.pointer == POINTER_HOST) {
        problem.kind = PROBLEM_LIBRARY;
        problem.other.site = run->job->pointer_mode_site;
        problem.library = (LibraryFacts){.fault = LIBRARY_POINTER_MODE};
    }
    trace_report(run->device->trace, problem);
    run->device->trace->has_failed_call = true;
    run->is_sound = false;
    if (!is_near)
        run->fault =
            problem.kind == PROBLEM_MISALIGNED ? STATUS_MISALIGNED : STATUS_ILLEGAL_ADDRESS;
}

// NULL after a problem. `table` is where the address was stored, if it was.
static Allocation *locate(Run *run, const Operand *operand, uint64_t address, uint64_t size,
                          Allocation *table)
{
    Problem problem = describe(run, operand, address, size);
    uint64_t alignment = number_size(number_real_type(operand->type));
    if (table) {
        problem.argument = NO_ARGUMENT;
        problem.target = (PointerTarget){.holder = table, .held = address};
    }
    if (problem.pointer == POINTER_VALID && !problem.allocation->storage) {
        problem.pointer = POINTER_FREED;
    } else if (problem.pointer == POINTER_VALID && address % alignment) {
        problem.kind = PROBLEM_MISALIGNED;
        problem.size = alignment;
    } else if (problem.pointer == POINTER_VALID) {
        if (simulator_can_reach(run->device->simulator, run->device->number, problem.allocation))
            return problem.allocation;
        problem.kind = PROBLEM_FOREIGN_POINTER;
    }
    report(run, operand, problem);
    return NULL;
}

static void check_written(const Run *run, const Operand *operand, Region region)
{
    uint32_t source = 0;
    uint64_t sound = region_find_unset(region, number_size(operand->type), &source);
    if (sound == region.size)
        return;
    Problem problem = describe(run, operand, region.allocation->base + region.offset + sound,
                               number_size(operand->type));
    problem.actor.is_write = false;
    trace_suspect(run->device->trace, problem, source);
}

static bool is_needed(Job *job, const Operand *operand)
{
    return operand->use & READS && !(operand->use & BY_ALPHA && job_scalar(job, "alpha") == 0) &&
           !(operand->use & BY_BETA && job_scalar(job, "beta") == 0);
}

static void open_operand(Run *run, unsigned index, int64_t item)
{
    Operand *operand = &run->job->operands[index];
    uint64_t address =
        operand->address + (uint64_t)(item * operand->batch_step) * number_size(operand->type);
    Allocation *table = NULL;
    run->uses[index] = (is_needed(run->job, operand) ? READS : 0) | (operand->use & WRITES);
    operand->digest = 0;
    if (operand->is_on_host)
        return;
    operand->bytes = operand->allocation = NULL;
    if (!run->uses[index] || operand_is_empty(operand))
        return;
    if (operand->is_table) {
        Operand pointers = {.use = READS,
                            .type = NUMBER_INT64,
                            .rows = 1,
                            .axes = {{item + 1, 1}},
                            .argument = operand->argument,
                            .step_argument = NO_ARGUMENT};
        if (!(table = locate(run, &pointers, address, operand_span(&pointers), NULL)))
            return;
        Region entry = {table, address - table->base + (uint64_t)item * sizeof address,
                        sizeof address};
        check_written(run, &pointers, entry);
        simulator_observe(run->device->simulator, entry, false);
        memcpy(&address, region_peek(entry), sizeof address);
    }
    if (!(operand->allocation = locate(run, operand, address, operand_span(operand), table)))
        return;
    run->offsets[index] = address - operand->allocation->base;
    operand->bytes =
        region_peek((Region){operand->allocation, run->offsets[index], operand_span(operand)});
}

static Region find_region(const Run *run, const Operand *operand, uint64_t offset, uint64_t size)
{
    return (Region){operand->allocation, run->offsets[operand - run->job->operands] + offset, size};
}

static void check_stretch(Operand *operand, uint64_t offset, uint64_t size, void *data)
{
    check_written(data, operand, find_region(data, operand, offset, size));
}

static void observe_stretch(Operand *operand, uint64_t offset, uint64_t size, void *data)
{
    const Run *run = data;
    simulator_observe(run->device->simulator, find_region(run, operand, offset, size),
                      operand->use & WRITES);
}

static void mark_stretch(Operand *operand, uint64_t offset, uint64_t size, void *data)
{
    region_mark_computed(find_region(data, operand, offset, size));
}

// Visits the operands on the device that have one of some uses, and none of others.
static void visit_all(Run *run, unsigned use, unsigned other_use, StretchVisitor *visit)
{
    for (unsigned i = 0; i < run->job->count; i++)
        if (run->uses[i] & use && !(run->uses[i] & other_use) && run->job->operands[i].allocation)
            operand_visit(&run->job->operands[i], visit, run);
}

static uint64_t add_bytes(uint64_t digest, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        digest = digest_add(digest, ((const uint8_t *)bytes)[i] + 1);
    return digest;
}

// Of the job, and of what the operands that have a use hold now.
static void *digest_operands(const Run *run, unsigned use)
{
    Job *job = run->job;
    uint64_t whole = add_bytes(job->call.site->call, job->data, job->data_size);
    for (unsigned i = 0; i < job->count; i++) {
        Operand *operand = &job->operands[i];
        const uint64_t facts[] = {operand->type, (uint64_t)operand->rows, operand->is_reversed,
                                  run->offsets[i]};
        uint64_t digest =
            add_bytes(add_bytes(0, facts, sizeof facts), operand->axes, sizeof operand->axes);
        if (run->uses[i] & use && operand->allocation)
            operand->digest = digest = digest_add(digest, allocation_digest(operand->allocation));
        else if (run->uses[i] & use && operand->bytes)
            digest = add_bytes(digest, operand->bytes, operand_span(operand));
        whole = digest_add(whole, digest);
    }
    return GSIZE_TO_POINTER(whole | 1);
}

static bool is_worth_remembering(const Job *job)
{
    double bytes = 0;
    if (job->always_runs || job->operations < MIN_REMEMBERED_OPERATIONS)
        return false;
    for (unsigned i = 0; i < job->count; i++)
        if (job->operands[i].allocation)
            bytes += (double)allocation_digest_cost(job->operands[i].allocation);
    return job->operations >= bytes * OPERATIONS_PER_DIGESTED_BYTE;
}

static uint64_t count_bytes(const Job *job)
{
    double bytes = 0;
    for (unsigned i = 0; i < job->count; i++) {
        const Operand *operand = &job->operands[i];
        double count = operand->bytes ? (double)operand->rows : 0;
        for (int axis = 0; axis < OPERAND_AXES; axis++)
            count *= (double)MAX(operand->axes[axis].count, 1);
        bytes += count * number_size(operand->type);
    }
    return (uint64_t)fmin(bytes, 0x1p62);
}

// A function cannot be interrupted, so it must fit into the time that is left.
bool job_spend(const Job *job)
{
    return simulator_afford(job->call.device->simulator,
                            (uint64_t)fmin(job->operations / OPERATIONS_PER_STEP, 0x1p62));
}

// Benchmarks repeat a call. It need not be worked out again if its result is still there.
static bool compute(Run *run)
{
    Job *job = run->job;
    Runtime *runtime = run->device->runtime;
    if (!runtime->library_results)
        runtime->library_results = g_hash_table_new(NULL, NULL);
    void *inputs = is_worth_remembering(job) ? digest_operands(run, READS) : NULL;
    void *outputs = g_hash_table_lookup(runtime->library_results, inputs);
    if (outputs && outputs == digest_operands(run, WRITES))
        return true;
    if (!simulator_spend(run->device->simulator, count_bytes(job) / BYTES_PER_STEP) ||
        !(job->spends_itself || job_spend(job)))
        return false;
    visit_all(run, READS, 0, check_stretch);
    visit_all(run, WRITES, 0, mark_stretch);
    job->function(job);
    if (inputs && simulator_afford(run->device->simulator, 0))
        g_hash_table_insert(runtime->library_results, inputs, digest_operands(run, WRITES));
    return true;
}

// Whether no earlier operand is in the same allocation. If so, it says whether any writes there.
static bool is_first_in_allocation(const Run *run, unsigned index, bool *is_written)
{
    const Operand *operands = run->job->operands;
    *is_written = false;
    for (unsigned i = 0; i < run->job->count; i++) {
        if (operands[i].allocation == operands[index].allocation && i < index)
            return false;
        *is_written |=
            operands[i].allocation == operands[index].allocation && run->uses[i] & WRITES;
    }
    return operands[index].allocation != NULL;
}

// These two tell those who follow where data goes.
static void begin_use(Device *device, Allocation *allocation)
{
    exposure_before_work(device, allocation);
    migration_before_work(device, allocation);
    simulator_note_read(device->simulator, allocation);
    simulator_audit_library(device->simulator, allocation);
    registered_note_use(allocation);
}

static void end_use(Device *device, Allocation *allocation, bool is_written)
{
    exposure_after_work(device, allocation, is_written);
    migration_after_use(device, allocation, is_written);
    allocation->holds_results |= is_written;
}

static void run_item(Run *run, int64_t item)
{
    Job *job = run->job;
    bool is_written = false;
    for (unsigned i = 0; i < job->count; i++)
        open_operand(run, i, item);
    if (!run->is_sound)
        return;
    for (unsigned i = 0; i < job->count; i++)
        if (is_first_in_allocation(run, i, &is_written))
            begin_use(run->device, job->operands[i].allocation);
    if (compute(run)) {
        // The record of a read would hide another stream's from a write to the same bytes.
        visit_all(run, WRITES, 0, observe_stretch);
        visit_all(run, READS, WRITES, observe_stretch);
    }
    for (unsigned i = 0; i < job->count; i++)
        if (is_first_in_allocation(run, i, &is_written))
            end_use(run->device, job->operands[i].allocation, is_written);
}

static void run_items(void *data)
{
    Run *run = data;
    for (int64_t item = 0;
         item < run->job->batch && run->is_sound && !run->device->trace->refusal &&
         simulator_afford(run->device->simulator, ITEM_STEPS);
         item++)
        run_item(run, item);
}

Status job_run(Device *device, Job *job)
{
    Run run = {device, job, .is_sound = true};
    simulator_pace_work(device->simulator, job->call.site, run_items, &run);
    device->runtime->has_result = true; // A kernel's may have gone into it, and is not followed.
    if (device->trace->refusal)
        simulator_halt(device->simulator);
    return run.fault;
}
