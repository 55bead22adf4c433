// Streams, and the work that waits in them.
//
// Nothing runs until the host needs it to: at a synchronisation, a poll, or a touch of memory that
// the work may use. What the host has waited for is tracked apart from what has run, so a missing
// synchronisation is found whichever came first.
#pragma once

#include "checker/device/runtime.h"
#include "checker/simulator/pause.h"
#include "checker/simulator/work.h"

// cudaMemcpyKind
typedef enum { HOST_TO_HOST, HOST_TO_DEVICE, DEVICE_TO_HOST, DEVICE_TO_DEVICE, INFERRED } Direction;

typedef struct {
    uint64_t address;
    uint64_t pitch;
    uint64_t slice;         // Bytes from one plane to the next.
    Allocation *allocation; // NULL for ordinary host memory.
    int argument;
    uint64_t valid; // Of ordinary host memory: how many bytes can be touched.
} Side;

typedef struct Copy {
    Side to;
    Side from;
    uint64_t width;
    uint64_t height;
    uint64_t depth;
    bool is_fill;    // Of `value`, with no source.
    uint32_t value;  // Four bytes, which repeat along each row.
    bool is_awaited; // The call returns only when it is done.
    bool is_eager;   // It is made at once, though the call could return before it is done.
    GBytes *staged;  // An ordinary host source, as it was at the call.
} Copy;

static inline bool side_is_on_host(const Side *side)
{
    return !side->allocation || allocation_is_pinned(side->allocation);
}

typedef struct Graph Graph; // See graphs/graph.h.

// The streams whose work becomes the nodes of a graph.
typedef struct {
    Graph *graph;
    uint64_t number;
    GPtrArray *members; // The first is the one where it began.
    GPtrArray *dropped; // Nodes that the program has taken out of a stream's dependencies.
    CallSite *began;
    bool owns_graph;
    bool is_relaxed;
    bool is_invalid;
    bool is_open; // Once it has ended, it has nothing else.
} Capture;

// cudaHostNodeParams
typedef struct {
    uint64_t function, data;
} Callback;

typedef struct {
    uint64_t handle;
    CallSite *created;
    Clock *after; // NULL until it is recorded.
    bool is_timed;
    uint64_t time;
    Capture *capture;             // If it was last recorded in one.
    GPtrArray *captured;          // The nodes of that graph that it follows.
    const struct Stream *follows; // The stream that it was recorded in, if it came after any work.
} Event;

typedef enum {
    WORK_LAUNCH,
    WORK_LIBRARY,
    WORK_COPY,
    WORK_FREE,
    WORK_HOST_FUNCTION,
    WORK_HOST_FREE, // It is in no stream, and is judged once all earlier work has run.
    // These only mark a place in their stream.
    WORK_EVENT,
    WORK_WAIT,
    WORK_ALLOCATE,
    WORK_HINT,
} WorkKind;

typedef struct Waiter Waiter;

typedef struct {
    WorkKind kind;
    CallSite *site;
    Launch *launch;
    struct Job *job; // See libraries/libraries.h.
    Copy copy;
    Event *event;
    Callback callback;
    Allocation *allocation;
    uint32_t stream;
    uint32_t serial;
    Clock *before;
    bool may_wait;  // It is a launch of a kernel that may spin.
    Waiter *waiter; // NULL until such a launch has begun, and unless it may pause.
} Work;

static inline bool work_is_covered(const Work *work, const Clock *clock)
{
    return work->kind != WORK_HOST_FREE && work->serial <= clock_get(clock, work->stream);
}

typedef struct Stream {
    uint32_t number;
    Device *device;
    CallSite *created; // NULL unless the program did.
    int priority;
    GHashTable *attributes; // Those that have been set, by cudaStreamAttrID. It may be NULL.
    bool is_blocking;       // It takes turns with the default stream.
    bool has_worked;        // It has been given something other than events.
    Clock *tail;
    Capture *capture;
    GPtrArray *captured; // The nodes that its next one follows.
    GPtrArray
        *branches; // The streams that run the branches of its graphs: itself, and then others.
} Stream;

static inline bool stream_is_default(const Stream *stream)
{
    return stream == stream->device->default_stream;
}

static inline bool stream_began_capture(const Stream *stream)
{
    return stream->capture && stream->capture->members->pdata[0] == stream;
}

typedef enum {
    OBJECT_NONE,
    OBJECT_STREAM,
    OBJECT_EVENT,
    OBJECT_EXECUTABLE,
    // These belong to no context.
    OBJECT_GRAPH,
    OBJECT_NODE,
    OBJECT_USER,
    OBJECT_POOL,
} ObjectKind;

struct Queue {
    GPtrArray *streams; // Of all devices.
    GArray *objects;
    GQueue pending;
    unsigned waiting_launches; // The pending ones that `may_wait`.
    uint64_t graph_count;      // Graphs, nodes and captures are numbered by it.
    GPtrArray *captures;       // Those that are open.
    GHashTable *capture_modes; // By thread.
    Stream *drafting;          // While a node is being made, this stands for every stream.
    Clock *issued;
    Clock *seen;           // What the host has waited for.
    Clock *uploads;        // The uploads from pageable memory since the last allocation, or NULL.
    bool is_host_touching; // Work is being run because the host has touched memory that it may use.
};

// queue.c
Queue *queue_new(void);
Stream *queue_add_stream(Device *device, bool is_blocking);
// Takes its own references to what `work` refers to. Only WORK_HOST_FREE has no stream.
Status queue_submit(Device *device, Stream *stream, const Work *work);
Work *work_copy(const Work *work);
void work_free(Work *work);
void queue_print_output(Device *device);
// The clock that the next work in a stream would follow.
void queue_join_predecessors(const Queue *queue, const Stream *stream, Clock *clock);
bool queue_is_busy(const Queue *queue, const Clock *clock);
// Whether all other pending work comes after some.
bool queue_is_alone(const Queue *queue, const Work *work);
// Runs one piece of pending work. If that pauses, it stays pending, and this returns false.
bool queue_run_link(Device *device, GList *link);
// Runs all the work on the device, and no more host functions than that takes.
void queue_run_for_touch(Device *device);
// Runs the work, and lets the host know that it is done, and of its faults.
Status queue_finish(Device *device, const Clock *clock);
// The same, and prints what kernels have printed.
Status queue_wait(Device *device, const Clock *clock);
// Adds to a clock all the work that a device has been given.
void queue_join_device(const Device *device, Clock *clock);
Status queue_wait_for_device(Device *device);

// progress.c
// Runs the work that a clock covers to its end, with whatever else that takes.
void queue_run(Device *device, const Clock *clock);
// The same for a host that goes on, so a kernel that waits is left paused.
void queue_advance(Device *device, const Clock *clock);
// Gives each paused kernel a slice.
void queue_resume_paused(Device *device);
Pause *work_pause(const Work *work); // NULL unless it may pause.

// handles.c. A lookup that fails has rejected the call: for a stream or an event with
// STATUS_INVALID_HANDLE, and otherwise with STATUS_INVALID_VALUE.
uint64_t handle_add(Device *device, ObjectKind kind, void *object);
Status handle_give(Device *device, int argument, ObjectKind kind, void *object);
void *handle_find(Device *device, uint64_t handle, ObjectKind kind);
// The same, but it rejects nothing.
void *handle_peek(const Device *device, uint64_t handle, ObjectKind kind);
Status handle_destroy(Device *device, uint64_t handle, ObjectKind kind);
Stream *handle_find_stream(Device *device, uint64_t handle);
// Destroys those that belong to the device's context.
void handles_reset(Device *device);

// graphs/capture.c. A misuse rejects the call, and spoils the capture.
Status capture_misuse(Device *device, Capture *capture, Misuse misuse, Status status);
// For a call that a capture of this thread rules out; or any capture, if it waits for the device.
Status capture_check_call(Device *device, bool waits_for_all);
// For work in a stream, which must not be the default one if that has to wait for a capture.
Status capture_check_stream(Device *device, const Stream *stream);
// For a call that needs an event which was really recorded.
Status capture_check_event(Device *device, const Event *event);
Status capture_add(Stream *stream, const Work *work);
// Where the stream or the event is in an open capture.
Status capture_wait(Device *device, Stream *stream, const Event *event);
void capture_close(Queue *queue, Capture *capture);

// graphs/memory.c. Whether a graph may be given a node that frees an address.
Status graph_check_free(Device *device, const Graph *graph, uint64_t address);

// callbacks.c
void callback_run(Device *device, const Work *work);

// allocations.c. Prepares an allocation for a launch of its graph.
void device_renew(Device *device, Allocation *allocation, CallSite *site);

// registered.c
// NULL if the program has freed the memory, which is reported.
Allocation *registered_pin(Device *device, uint64_t address, uint64_t size);
// Call this after any work that may have touched registered memory.
void registered_write_back(Device *device, const Work *work);
// The kernel that has just run has read or written an allocation, of any kind.
void registered_note_use(const Allocation *allocation);

// copies.c. The simulator's part of a copy or a fill whose device pointers are sound.
Status copies_submit(Device *device, Copy copy, Direction direction, uint64_t stream_handle);

// transfer.c
void transfer_stage(Device *device, Copy *copy);
void transfer_run(Device *device, const Work *work);
uint64_t copy_span(const Copy *copy, const Side *side);

// launches.c
// The simulator's part of a launch, to which the common rules have given `status`.
Status launch_submit(Device *device, Launch *launch, Status status, uint64_t stream_handle);
// With a `pause`, it runs one slice, and gives STATUS_NOT_READY unless the launch has ended.
Status launch_run(Device *device, Launch *launch, Pause *pause);
