#include "checker/device/devices.h"
#include "checker/device/libraries/libraries.h"
#include "checker/device/pools.h"
#include "checker/trace/audit.h"

#include <unistd.h>

// A real queue is bounded too.
enum { MAX_PENDING = 1024 };

Queue *queue_new(void)
{
    Queue *queue = g_new(Queue, 1);
    *queue = (Queue){.streams = g_ptr_array_new(),
                     .captures = g_ptr_array_new(),
                     .capture_modes = g_hash_table_new(NULL, NULL),
                     .issued = clock_new(),
                     .seen = clock_new()};
    return queue;
}

Stream *queue_add_stream(Device *device, bool is_blocking)
{
    Queue *queue = device->queue;
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){.number = queue->streams->len,
                       .device = device,
                       .is_blocking = is_blocking,
                       .tail = clock_new()};
    g_ptr_array_add(queue->streams, stream);
    return stream;
}

Work *work_copy(const Work *work)
{
    Work *copy = g_memdup2(work, sizeof *work);
    site_ref(copy->site);
    launch_ref(copy->launch);
    job_ref(copy->job);
    if (copy->copy.staged)
        g_bytes_ref(copy->copy.staged);
    return copy;
}

void work_free(Work *work)
{
    site_unref(work->site);
    launch_unref(work->launch);
    job_unref(work->job);
    g_bytes_unref(work->copy.staged);
    g_clear_pointer(&work->before, g_array_unref);
    g_free(work->waiter);
    g_free(work);
}

static bool is_marker(const Work *work)
{
    return work->kind == WORK_EVENT || work->kind == WORK_WAIT || work->kind == WORK_ALLOCATE ||
           work->kind == WORK_HINT;
}

bool queue_is_alone(const Queue *queue, const Work *work)
{
    bool is_so = !queue->is_host_touching;
    for (const GList *link = queue->pending.head; link && is_so && queue->streams->len > 1;
         link = link->next)
        is_so = link->data == work ||
                clock_get(((const Work *)link->data)->before, work->stream) >= work->serial ||
                is_marker(link->data);
    return is_so;
}

static void begin_work(Device *device, const Work *work)
{
    // The allocation's Arrival stands for an upload that no pending work can overtake.
    bool is_forgotten = work->copy.is_eager && device->queue->pending.length == 0;
    simulator_begin_work(device->simulator, (Actor){.site = work->site, .launch = work->launch},
                         work->stream, is_forgotten ? 0 : work->serial, work->before,
                         !work->waiter && queue_is_alone(device->queue, work));
}

static void run_free(Device *device, const Work *work)
{
    Allocation *allocation = work->allocation;
    if (work->kind == WORK_HOST_FREE)
        allocation_await(allocation, NULL);
    simulator_check_free(device->simulator, allocation);
    device_free(device, allocation, work->site);
}

static bool run_code(Device *device, const Work *work)
{
    Status status =
        work->job ? job_run(device, work->job) : launch_run(device, work->launch, work_pause(work));
    audit_note_run(device->trace->audit, work->launch);
    device->fault = status == STATUS_NOT_READY ? STATUS_SUCCESS : status;
    device->trace->has_failed_call |= device->fault != STATUS_SUCCESS;
    device->trace->has_crashed_kernel |= device->fault != STATUS_SUCCESS;
    registered_write_back(device, work);
    return status != STATUS_NOT_READY;
}

typedef struct {
    Device *device;
    const Work *work;
} Job;

static void run_copy(void *data)
{
    const Job *job = data;
    transfer_run(job->device, job->work);
    registered_write_back(job->device, job->work);
}

// A small copy costs no more than its call.
static void pace_copy(Device *device, const Work *work)
{
    enum { SMALL_BYTES = 1 << 16 };
    if (work->copy.width * work->copy.height * work->copy.depth <= SMALL_BYTES)
        run_copy(&(Job){device, work});
    else
        simulator_pace_work(device->simulator, work->site, run_copy, &(Job){device, work});
}

// Says whether the work has ended.
static bool run_work(Device *device, const Work *work)
{
    if (simulator_status(device->simulator).is_halted ||
        (device->fault && work->kind != WORK_HOST_FUNCTION))
        return true;
    if (!is_marker(work) && work->kind != WORK_HOST_FUNCTION)
        begin_work(device, work);
    switch (work->kind) {
    case WORK_LAUNCH:
    case WORK_LIBRARY:
        return run_code(device, work);
    case WORK_COPY:
        pace_copy(device, work);
        break;
    case WORK_EVENT:
        work->event->time = simulator_read_time(device->simulator);
        break;
    case WORK_FREE:
    case WORK_HOST_FREE:
        run_free(device, work);
        break;
    case WORK_HOST_FUNCTION:
        callback_run(device, work);
        break;
    case WORK_WAIT:
    case WORK_ALLOCATE:
    case WORK_HINT:
        break;
    }
    return true;
}

bool queue_run_link(Device *device, GList *link)
{
    Queue *queue = device->queue;
    Work *work = link->data;
    GList *next = link->next;
    g_queue_unlink(&queue->pending, link);
    Device *worker = devices_get(device, work->site->device);
    devices_enter(worker);
    bool has_ended = run_work(worker, work);
    devices_enter(device);
    if (has_ended) {
        queue->waiting_launches -= work->may_wait;
        work_free(work);
        g_list_free_1(link);
    } else {
        g_queue_insert_before_link(&queue->pending, next, link);
    }
    return has_ended;
}

void queue_join_predecessors(const Queue *queue, const Stream *stream, Clock *clock)
{
    clock_join(clock, stream->tail);
    if (stream->is_blocking)
        clock_join(clock, stream->device->default_stream->tail);
    for (unsigned i = 0; stream_is_default(stream) && i < queue->streams->len; i++) {
        const Stream *other = queue->streams->pdata[i];
        if (other->is_blocking && other->device == stream->device)
            clock_join(clock, other->tail);
    }
}

static void note_arrival(const Work *work)
{
    const Copy *copy = &work->copy;
    Allocation *allocation = work->kind == WORK_ALLOCATE ? work->allocation : copy->to.allocation;
    Arrival arrival = {work->site, work->stream, work->serial, 0, allocation->size, 1, 1};
    if (work->kind == WORK_COPY) {
        arrival.offset = copy->to.address - allocation->base;
        arrival.span = copy_span(copy, &copy->to);
        arrival.pitch = MAX(copy->to.pitch, copy->width);
        arrival.width = copy->width;
    }
    allocation_await(allocation, &arrival);
}

static void take_place(Queue *queue, Stream *stream, Work *work)
{
    if (work->kind == WORK_WAIT && work->event->after)
        clock_join(stream->tail, work->event->after);
    queue_join_predecessors(queue, stream, work->before);
    work->stream = stream->number;
    work->serial = clock_get(queue->issued, stream->number) + 1;
    clock_raise(queue->issued, stream->number, work->serial);
    clock_join(stream->tail, work->before);
    clock_raise(stream->tail, stream->number, work->serial);
    stream->has_worked |= !is_marker(work);
    if (work->kind == WORK_EVENT) {
        Event *event = work->event;
        g_clear_pointer(&event->after, g_array_unref);
        event->after = g_array_copy(stream->tail);
        event->capture = NULL;
    }
}

static void run_oldest(Device *device)
{
    const Work *oldest = g_queue_peek_head(&device->queue->pending);
    g_autoptr(GArray) clock = g_array_copy(oldest->before);
    clock_raise(clock, oldest->stream, oldest->serial);
    queue_run(device, clock);
}

Status queue_submit(Device *device, Stream *stream, const Work *work)
{
    Queue *queue = device->queue;
    Status status = stream ? capture_check_stream(device, stream) : STATUS_SUCCESS;
    if (status || (stream && stream->capture))
        return status ? status : capture_add(stream, work);

    Work *queued = work_copy(work);
    queued->before = g_array_copy(queue->seen);
    if (stream)
        take_place(queue, stream, queued);
    if (stream && !stream_is_default(stream) && !is_marker(work))
        trace_use(device->trace, FEATURE_STREAMS, work->site);
    g_queue_push_tail(&queue->pending, queued);

    if (work->kind == WORK_LAUNCH) {
        limits_note_launch(device, work->launch->kernel);
        audit_note_queued(device->trace->audit, work->launch);
        queued->may_wait = simulator_may_wait(work->launch->kernel);
        queue->waiting_launches += queued->may_wait;
        guards_raise_all(device);
    } else if (work->kind == WORK_LIBRARY) {
        guards_raise_all(device);
    } else if (work->kind == WORK_COPY && !work->copy.is_awaited) {
        guards_raise(device, work->copy.to.allocation);
        guards_raise(device, work->copy.from.allocation);
    } else if (work->kind == WORK_ALLOCATE) {
        note_arrival(queued);
    } else if (work->kind == WORK_FREE || work->kind == WORK_HOST_FREE) {
        work->allocation->is_doomed = true;
        pools_note_free(device, work->allocation);
        site_replace(&work->allocation->freed, work->site);
    }
    if (stream && work->copy.is_eager) {
        Work upload = *queued;
        queue_run(device, stream->tail);
        if (!upload.copy.to.allocation->is_freed)
            note_arrival(&upload);
    } else if (queue->pending.length > MAX_PENDING) {
        run_oldest(device);
    } else if (work->kind == WORK_HOST_FREE) {
        queue_run(device, queue->seen);
    }
    return STATUS_SUCCESS;
}

bool queue_is_busy(const Queue *queue, const Clock *clock)
{
    for (const GList *link = queue->pending.head; link; link = link->next)
        if (work_is_covered(link->data, clock) && !is_marker(link->data))
            return true;
    return false;
}

// A function that has not run cannot have told the program that the work before it is done.
void queue_run_for_touch(Device *device)
{
    Queue *queue = device->queue;
    g_autoptr(GArray) needed = clock_new();
    for (const GList *link = queue->pending.head; link; link = link->next) {
        const Work *work = link->data;
        if (work->kind == WORK_LAUNCH || work->kind == WORK_LIBRARY || work->kind == WORK_COPY ||
            work->kind == WORK_FREE) {
            clock_join(needed, work->before);
            clock_raise(needed, work->stream, work->serial);
        }
    }
    queue->is_host_touching = true;
    queue_advance(device, needed);
    queue->is_host_touching = false;
}

static void print(Device *device, GString *text, int file)
{
    if (text->len > 0)
        host_request(device->host, (Message){.kind = MESSAGE_PRINT, .word = {(uint64_t)file}},
                     text->str, text->len);
    g_string_truncate(text, 0);
}

// As on a GPU, no flood of debugging prints can stop a program.
void queue_print_output(Device *device)
{
    enum { KEPT_ASIDE_BYTES = 1 << 20 };
    Trace *trace = device->trace;
    GString *output = simulator_printout(device->simulator).output;
    uint64_t room = KEPT_ASIDE_BYTES - MIN(trace->provenance.printed_bytes, KEPT_ASIDE_BYTES);
    trace->provenance.printed_bytes += output->len;
    if (trace->settings.sets_prints_aside) {
        print(device, g_string_truncate(output, room), STDERR_FILENO);
        return;
    }
    device->runtime->has_result |= output->len > 0;
    print(device, output, STDOUT_FILENO);
}

Status queue_finish(Device *device, const Clock *clock)
{
    Queue *queue = device->queue;
    Simulator *simulator = device->simulator;
    // Other threads may change the caller's clock while a kernel waits.
    g_autoptr(GArray) own = queue->waiting_launches > 0 ? g_array_copy((Clock *)clock) : NULL;
    clock = own ? own : clock;
    simulator_expect_wait(simulator, clock);
    queue_run(device, clock);
    simulator_expect_wait(simulator, NULL);
    clock_join(queue->seen, clock);
    bool is_settled = simulator_host_waited(simulator, queue->seen, queue->pending.length == 0);
    if (device->fault || is_settled)
        guards_lower(device);
    migration_watch(device);
    guards_watch_unknown(device);
    if (device->fault)
        queue_print_output(device);
    print(device, simulator_printout(simulator).errors, STDERR_FILENO);
    return device->sticky = device->fault;
}

Status queue_wait(Device *device, const Clock *clock)
{
    Status status = queue_finish(device, clock);
    pools_release(device);
    queue_print_output(device);
    return status;
}

void queue_join_device(const Device *device, Clock *clock)
{
    const Queue *queue = device->queue;
    if (device->runtime->devices->len == 1) {
        clock_join(clock, queue->issued);
        return;
    }
    for (unsigned i = 0; i < queue->streams->len; i++) {
        const Stream *stream = queue->streams->pdata[i];
        if (stream->device == device)
            clock_join(clock, stream->tail);
    }
}

Status queue_wait_for_device(Device *device)
{
    g_autoptr(GArray) clock = clock_new();
    queue_join_device(device, clock);
    return queue_wait(device, clock);
}
