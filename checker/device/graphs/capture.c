// Stream capture, which turns work into the nodes of a graph.
#include "checker/device/graphs/graph.h"

enum { MODE_RELAXED = 2, STATUS_OF_ACTIVE_CAPTURE = 1, SET_DEPENDENCIES = 1 };

Status capture_misuse(Device *device, Capture *capture, Misuse misuse, Status status)
{
    capture->is_invalid = true;
    return device_reject(
        device,
        (Problem){.kind = PROBLEM_MISUSE, .other = {.site = capture->began}, .misuse = misuse},
        status);
}

static void *thread_key(const Device *device)
{
    return GUINT_TO_POINTER(device->runtime->site->thread);
}

static uint32_t thread_mode(const Device *device)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(device->queue->capture_modes, thread_key(device)));
}

Status capture_check_call(Device *device, bool waits_for_all)
{
    Status status = STATUS_SUCCESS;
    for (unsigned i = 0; i < device->queue->captures->len; i++) {
        Capture *capture = device->queue->captures->pdata[i];
        if ((waits_for_all && capture->began->device == device->number) ||
            (!capture->is_relaxed && capture->began->thread == device->runtime->site->thread &&
             thread_mode(device) != MODE_RELAXED))
            status =
                capture_misuse(device, capture, MISUSE_DURING_CAPTURE, STATUS_CAPTURE_UNSUPPORTED);
    }
    return status;
}

Status capture_check_stream(Device *device, const Stream *stream)
{
    Status status = STATUS_SUCCESS;
    for (unsigned i = 0; stream_is_default(stream) && i < device->queue->captures->len; i++) {
        Capture *capture = device->queue->captures->pdata[i];
        for (unsigned j = 0; j < capture->members->len; j++) {
            const Stream *member = capture->members->pdata[j];
            if (member->is_blocking && member->device == stream->device)
                status = capture_misuse(device, capture, MISUSE_DEFAULT_STREAM_DURING_CAPTURE,
                                        STATUS_CAPTURE_IMPLICIT);
        }
    }
    return status;
}

Status capture_check_event(Device *device, const Event *event)
{
    return !event->capture ? STATUS_SUCCESS
           : event->capture->is_open
               ? capture_misuse(device, event->capture, MISUSE_CAPTURED_EVENT,
                                STATUS_CAPTURED_EVENT)
               : device_misuse(device, MISUSE_CAPTURED_EVENT, STATUS_INVALID_VALUE);
}

static void add_member(Capture *capture, Stream *stream)
{
    stream->capture = capture;
    stream->captured = g_ptr_array_new();
    g_ptr_array_add(capture->members, stream);
}

static void add_dependencies(Stream *stream, const GPtrArray *nodes)
{
    EACH_NODE (node, nodes)
        if (!g_ptr_array_find(stream->captured, node, NULL))
            g_ptr_array_add(stream->captured, node);
}

Status capture_add(Stream *stream, const Work *work)
{
    Capture *capture = stream->capture;
    if (capture->is_invalid)
        return STATUS_CAPTURE_INVALIDATED;
    Node *node = graph_add(stream->device, capture->graph, task_of_work(work), stream->captured);
    g_ptr_array_set_size(stream->captured, 0);
    g_ptr_array_add(stream->captured, node);
    return STATUS_SUCCESS;
}

Status capture_wait(Device *device, Stream *stream, const Event *event)
{
    Capture *capture = event->capture;
    if (!capture)
        return !event->after ? STATUS_SUCCESS
                             : capture_misuse(device, stream->capture, MISUSE_CAPTURE_ISOLATION,
                                              STATUS_CAPTURE_ISOLATION);
    if (stream_is_default(stream))
        return capture_misuse(device, capture, MISUSE_CAPTURE_DRAWS_DEFAULT,
                              STATUS_CAPTURE_IMPLICIT);
    if (stream->capture && stream->capture != capture) {
        stream->capture->is_invalid = true;
        return capture_misuse(device, capture, MISUSE_CAPTURE_MERGE, STATUS_CAPTURE_MERGE);
    }
    if (!stream->capture)
        add_member(capture, stream);
    add_dependencies(stream, event->captured);
    return capture->is_invalid ? STATUS_CAPTURE_INVALIDATED : STATUS_SUCCESS;
}

// The capture itself stays, since events may refer to it.
void capture_close(Queue *queue, Capture *capture)
{
    for (unsigned i = 0; i < capture->members->len; i++) {
        Stream *member = capture->members->pdata[i];
        member->capture = NULL;
        g_clear_pointer(&member->captured, g_ptr_array_unref);
    }
    g_clear_pointer(&capture->members, g_ptr_array_unref);
    g_clear_pointer(&capture->dropped, g_ptr_array_unref);
    site_replace(&capture->began, NULL);
    capture->graph->capture = NULL;
    capture->is_open = false;
    g_ptr_array_remove(queue->captures, capture);
}

// Without a graph, it makes one of its own.
static Status begin(Device *device, uint64_t handle, uint32_t mode, Graph *graph,
                    const GPtrArray *dependencies)
{
    Stream *stream = handle_find_stream(device, handle);
    if (!stream)
        return STATUS_INVALID_HANDLE;
    if (stream_is_default(stream))
        return device_misuse(device, MISUSE_CAPTURE_DEFAULT_STREAM, STATUS_CAPTURE_UNSUPPORTED);
    if (stream->capture)
        return device_misuse(device, MISUSE_CAPTURE_AGAIN, STATUS_ILLEGAL_STATE);
    if (mode > MODE_RELAXED)
        return device_misuse(device, MISUSE_CAPTURE_MODE, STATUS_INVALID_VALUE);
    if (graph && graph->capture)
        return device_misuse(device, MISUSE_GRAPH_IN_CAPTURE, STATUS_ILLEGAL_STATE);
    Capture *capture = g_new(Capture, 1);
    *capture = (Capture){.graph = graph ? graph : graph_create(device),
                         .number = ++device->queue->graph_count,
                         .members = g_ptr_array_new(),
                         .dropped = g_ptr_array_new(),
                         .began = site_ref(device->runtime->site),
                         .owns_graph = !graph,
                         .is_relaxed = mode == MODE_RELAXED,
                         .is_open = true};
    capture->graph->capture = capture;
    g_ptr_array_add(device->queue->captures, capture);
    add_member(capture, stream);
    if (dependencies)
        add_dependencies(stream, dependencies);
    return STATUS_SUCCESS;
}

HANDLER(begin_capture)
{
    return begin(device, argument[0], (uint32_t)argument[1], NULL, NULL);
}

HANDLER(begin_capture_to_graph)
{
    Graph *graph = handle_find(device, argument[1], OBJECT_GRAPH);
    g_autoptr(GPtrArray) dependencies =
        graph ? edges_fetch_dependencies(device, graph, argument[2], argument[4]) : NULL;
    if (!dependencies)
        return STATUS_INVALID_VALUE;
    edges_check_data(device, argument[3], dependencies->len);
    return begin(device, argument[0], (uint32_t)argument[5], graph, dependencies);
}

// A node that another stream ends with, and that the first does not follow; or NULL.
static const Node *find_unjoined(const Capture *capture)
{
    g_autofree bool *is_joined = g_new0(bool, capture->graph->nodes->len + 1);
    g_autoptr(GPtrArray) left = g_ptr_array_copy(capture->dropped, NULL, NULL);
    g_ptr_array_extend(left, ((const Stream *)capture->members->pdata[0])->captured, NULL, NULL);
    while (left->len > 0) {
        const Node *node = g_ptr_array_steal_index_fast(left, left->len - 1);
        if (!is_joined[node->index])
            g_ptr_array_extend(left, node->dependencies, NULL, NULL);
        is_joined[node->index] = true;
    }
    for (unsigned i = capture->members->len; i-- > 0;)
        EACH_NODE (node, ((const Stream *)capture->members->pdata[i])->captured)
            if (!is_joined[node->index])
                return node;
    return NULL;
}

static Status check_end(Device *device, Capture *capture)
{
    if (!capture->is_relaxed && capture->began->thread != device->runtime->site->thread)
        return capture_misuse(device, capture, MISUSE_CAPTURE_OTHER_THREAD,
                              STATUS_CAPTURE_WRONG_THREAD);
    if (capture->is_invalid)
        return STATUS_CAPTURE_INVALIDATED;
    const Node *loose = find_unjoined(capture);
    return loose ? node_misuse(device, loose, MISUSE_CAPTURE_UNJOINED, STATUS_CAPTURE_UNJOINED)
                 : STATUS_SUCCESS;
}

static Status find_capturing(Device *device, uint64_t handle, Stream **stream)
{
    *stream = handle_find_stream(device, handle);
    return !*stream ? STATUS_INVALID_HANDLE
           : !(*stream)->capture
               ? device_misuse(device, MISUSE_CAPTURE_NOT_BEGUN, STATUS_ILLEGAL_STATE)
               : STATUS_SUCCESS;
}

HANDLER(end_capture)
{
    Stream *stream = NULL;
    Status status = find_capturing(device, argument[0], &stream);
    if (status)
        return status;
    Capture *capture = stream->capture;
    if (!stream_began_capture(stream))
        return capture_misuse(device, capture, MISUSE_CAPTURE_OTHER_STREAM,
                              STATUS_CAPTURE_UNMATCHED);
    status = check_end(device, capture);
    capture_close(device->queue, capture);
    uint64_t handle = status ? 0 : graph_handle(device, capture->graph);
    if (status && capture->owns_graph)
        graph_destroy(device, capture->graph);
    device_offer(device, 1, &handle, sizeof handle);
    return status;
}

static int find_status(const Stream *stream)
{
    return stream->capture ? STATUS_OF_ACTIVE_CAPTURE + stream->capture->is_invalid : 0;
}

HANDLER(is_capturing)
{
    const Stream *stream = handle_find_stream(device, argument[0]);
    return stream ? device_give_int(device, 1, find_status(stream)) : STATUS_INVALID_HANDLE;
}

// Each dependency is of the ordinary kind, which is all zeros, as lent memory is at first.
HANDLER(capture_info)
{
    const Stream *stream = handle_find_stream(device, argument[0]);
    Status status =
        stream ? device_give_int(device, 1, find_status(stream)) : STATUS_INVALID_HANDLE;
    if (status || find_status(stream) != STATUS_OF_ACTIVE_CAPTURE)
        return status;
    Call call = device->runtime->site->call;
    bool has_data = call != CALL_cudaStreamGetCaptureInfo_v2;
    uint64_t count = stream->captured->len;
    uint64_t answers[] = {[2] = stream->capture->number,
                          graph_handle(device, stream->capture->graph),
                          argument[4] ? edges_lend_nodes(device, stream->captured) : 0,
                          has_data && argument[5] ? lent_allocate(device, count * sizeof count)
                                                  : count,
                          count};
    for (int i = 2; i < 6 + has_data; i++)
        device_offer(device, i, &answers[i], sizeof *answers);
    return STATUS_SUCCESS;
}

HANDLER(capture_dependencies)
{
    bool has_data = edges_have_data(device, CALL_cudaStreamUpdateCaptureDependencies_v2);
    uint32_t flags = (uint32_t)argument[3 + has_data];
    Stream *stream = NULL;
    Status status = find_capturing(device, argument[0], &stream);
    if (status)
        return status;
    Capture *capture = stream->capture;
    if (flags > SET_DEPENDENCIES)
        return device_misuse(device, MISUSE_UNKNOWN_FLAGS, STATUS_INVALID_VALUE);
    g_autoptr(GPtrArray) nodes =
        edges_fetch_nodes(device, capture->graph, argument[1], argument[2 + has_data]);
    if (!nodes)
        return STATUS_INVALID_VALUE;
    edges_check_data(device, has_data ? argument[2] : 0, nodes->len);
    if (flags == SET_DEPENDENCIES) {
        g_ptr_array_extend(capture->dropped, stream->captured, NULL, NULL);
        g_ptr_array_set_size(stream->captured, 0);
    }
    add_dependencies(stream, nodes);
    return capture->is_invalid ? STATUS_CAPTURE_INVALIDATED : STATUS_SUCCESS;
}

HANDLER(exchange_capture_mode)
{
    uint32_t mode = 0;
    if (!device_fetch(device, argument[0], &mode, sizeof mode) || mode > MODE_RELAXED)
        return device_misuse(device, MISUSE_CAPTURE_MODE, STATUS_INVALID_VALUE);
    uint32_t old = thread_mode(device);
    g_hash_table_insert(device->queue->capture_modes, thread_key(device), GUINT_TO_POINTER(mode));
    return device_give_int(device, 0, (int)old);
}
