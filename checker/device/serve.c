// The loop that answers the shim, and the rules that hold for every call.
#include "checker/device/backend.h"
#include "checker/device/devices.h"

static const struct {
    CallHandler *handler;
    unsigned flags;
} calls[] = {
#define X(symbol, handler, flags, ...) {handle_##handler, flags},
    CALLS(X)
#undef X
};

static LastError *last_error(Device *device)
{
    Runtime *runtime = device->runtime;
    void *thread = GUINT_TO_POINTER(runtime->site->thread);
    if (!g_hash_table_contains(runtime->last_errors, thread))
        g_hash_table_insert(runtime->last_errors, thread, g_new0(LastError, 1));
    return g_hash_table_lookup(runtime->last_errors, thread);
}

HANDLER(last_error)
{
    LastError *last = last_error(device);
    Status status = last->status;
    if (last->problem)
        last->problem->was_noticed = true;
    if (device->runtime->site->call == CALL_cudaGetLastError)
        *last = (LastError){0};
    return status;
}

HANDLER(accept)
{
    return STATUS_SUCCESS;
}

HANDLER(reset)
{
    device->backend->wait(device);
    device->backend->reset(device);
    for (unsigned i = device->queue->captures->len; i-- > 0;) {
        Capture *capture = device->queue->captures->pdata[i];
        if (capture->began->device == device->number)
            capture_close(device->queue, capture);
    }
    handles_reset(device);
    device_free_all(device);
    device_reset_modules(device);
    // As NVIDIA documents, a process whose kernel has crashed cannot use the GPU again.
    device->sticky = device->sticky ? STATUS_DEVICES_UNAVAILABLE : STATUS_SUCCESS;
    return STATUS_SUCCESS;
}

// Each device has its own copy of the modules, and so of their kernels and variables.
uint64_t device_answer(Device *device)
{
    Call call = device->runtime->site->call;
    trace_use_call(device->trace, device->runtime->site);
    bool is_for_all = call_is(call, CALL_INTERNAL) && call_is(call, CALL_NO_STATUS);
    unsigned first = is_for_all ? 0 : device->number;
    unsigned after = is_for_all ? device->runtime->devices->len : first + 1;
    uint64_t result = 0;
    for (unsigned i = first; i < after; i++) {
        Device *each = devices_get(device, i);
        devices_enter(each);
        result = each->backend->answer(each, calls[call].handler, calls[call].flags);
    }
    return result;
}

static uint64_t answer_call(Device *device)
{
    Runtime *runtime = device->runtime;
    Call call = runtime->site->call;
    runtime->problem = NULL;
    uint64_t result = driver_begin_call(device);
    result = result ? result : device_answer(device);
    Status status = (Status)result;
    if (calls[call].flags & CALL_NO_STATUS || status == STATUS_SUCCESS ||
        status == STATUS_NOT_READY)
        return result;
    // A call may fail through no misuse, as when memory runs out. That is wrong only if ignored.
    if (!runtime->problem && status != device->sticky && status != STATUS_UNLOADING &&
        !device->trace->gpu_trouble && !device->trace->refusal)
        device_report(device, (Problem){.kind = PROBLEM_FAILED_CALL, .status = status});
    if (!call_is(call, CALL_DRIVER))
        *last_error(device) = (LastError){status, runtime->problem};
    return result;
}

static bool is_step(const Device *device)
{
    Call call = device->runtime->site->call;
    return call == CALL_NONE || call_is(call, CALL_STEP) || device->runtime->problem;
}

// A host function may wait for something that the program has yet to do.
static bool tell_stepper(Device *device, Status status)
{
    Runtime *runtime = device->runtime;
    if (!trace_has_called(device->trace, CALL_HOST_FUNCTION))
        queue_advance(device, device->queue->issued);
    Launch *launch = runtime->last_launch && runtime->last_launch->site == runtime->site
                         ? runtime->last_launch
                         : NULL;
    return runtime->stepper->after(runtime->stepper, runtime->site, launch, status);
}

// Returns whether the program may go on.
static bool answer_site(Device *device, const Message *message, void *payload)
{
    Runtime *runtime = device->runtime;
    g_autoptr(CallSite) site = site_new(message, payload);
    if (!site)
        return false;
    if (runtime->is_in_host_function) // A GPU runs it on a thread of the driver's.
        site->thread = 0;
    site_replace(&runtime->site, site);
    device = devices_current(device);
    site->device = device->number;
    runtime->gpu_result = message->word[1];
    bool is_call = message->kind == MESSAGE_CALL;
    uint64_t reports = device->trace->problems.all->len;
    if (runtime->stepper)
        runtime->stepper->before(runtime->stepper, site);
    uint64_t result = is_call ? answer_call(device) : device_fault(device, message);
    bool is_news = is_call || result == RESUME_NEVER || device->trace->problems.all->len > reports;
    if (runtime->stepper && is_news && is_step(device) &&
        !tell_stepper(device, is_call && !(calls[site->call].flags & CALL_NO_STATUS)
                                  ? (Status)result
                                  : STATUS_SUCCESS))
        return false;
    if (runtime->has_ended ||
        (is_call && (device->backend->is_stopped(device) || device->trace->refusal)))
        return false;
    host_return(device->host, result);
    return is_call || result != RESUME_NEVER;
}

static void add_object(Device *device, const char *path, uint64_t bias)
{
    GArray *objects = device->trace->objects;
    for (unsigned i = 0; i < objects->len; i++)
        if (g_array_index(objects, LoadedObject, i).bias == bias)
            return;
    // Only a build's own files can be read, wherever the program says that they are.
    const Build *build = device->runtime->build;
    g_autofree char *name = g_path_get_basename(*path ? path : BUILD_PROGRAM);
    LoadedObject object = {build->is_adopted && *path ? g_strdup(path) : build_path(build, name),
                           bias};
    g_array_append_val(objects, object);
}

static bool answer_leak(Device *device, const Message *message, void *payload)
{
    g_autoptr(CallSite) site = site_new(message, payload);
    if (site)
        trace_report(device->trace, (Problem){.kind = PROBLEM_HOST_LEAK, .actor = {.site = site}})
            ->leaked_bytes += message->word[0];
    host_return(device->host, 0);
    return site != NULL;
}

// The program cannot go on.
static bool note_refusal(Device *device, const Message *message, void *payload)
{
    g_autoptr(CallSite) site = site_new(message, payload);
    const char *letters = (const char *)message->word;
    g_autofree char *name =
        g_utf8_make_valid(letters, (gssize)strnlen(letters, sizeof message->word));
    trace_refuse_call(device->trace, site, symbol_source_name(name), NULL);
    return false;
}

static bool answer(Device *device, const Message *message, char *payload)
{
    Runtime *runtime = device->runtime;
    if (message->kind == MESSAGE_CALL || message->kind == MESSAGE_FAULT)
        return answer_site(device, message, payload);
    if (message->kind == MESSAGE_LEAK)
        return answer_leak(device, message, payload);
    if (message->kind == MESSAGE_REFUSED)
        return note_refusal(device, message, payload);
    g_autofree char *text = g_utf8_make_valid(payload, -1);
    g_free(payload);
    if (message->kind == MESSAGE_EXIT) {
        const uint64_t *word = message->word;
        device->trace->case_end = (CaseEnd){word[0], (int)word[1], word[2], word[3]};
        runtime->is_exiting = true;
        results_at_exit(device);
        if (runtime->stepper)
            runtime->stepper->after(runtime->stepper, NULL, NULL, STATUS_SUCCESS);
        host_return(device->host, 0);
    }
    if (message->kind == MESSAGE_OBJECT)
        add_object(device, text, message->word[0]);
    else if (message->kind == MESSAGE_IDLE && device->simulator)
        queue_advance(device, device->queue->issued);
    else if (message->kind == MESSAGE_RESUME && device->simulator)
        queue_resume_paused(device);
    else
        return false;
    // A host that spins may never make another call.
    if (message->kind == MESSAGE_RESUME && device->backend->is_stopped(device))
        return false;
    host_return(device->host, device->trace->settings.watches_host_heap);
    return true;
}

// Makes a request, and answers the exchanges that the program starts before it is done. A thread
// that has given way in an outer call has to go on doing so, since that call cannot return yet.
static void serve_during(Device *device, Message request)
{
    Runtime *runtime = device->runtime;
    g_autoptr(CallSite) site = site_ref(runtime->site);
    Problem *problem = runtime->problem;
    bool gives_way = request.kind == MESSAGE_GIVE_WAY;
    if (gives_way)
        request.word[0] = ++runtime->waiting_threads;
    host_request(device->host, request, NULL, 0);
    for (Message message; !runtime->has_ended;) {
        char *payload = host_receive(device->host, &message);
        if (payload && message.kind == MESSAGE_ANSWER) {
            g_free(payload);
            if (!gives_way || message.word[0] == request.word[0])
                break;
            host_request(device->host,
                         (Message){.kind = MESSAGE_GIVE_WAY, .word = {message.word[0]}}, NULL, 0);
        } else if (!payload || !answer(device, &message, payload)) {
            runtime->has_ended = true;
            host_hang_up(device->host);
        }
    }
    runtime->waiting_threads -= gives_way;
    runtime->problem = problem;
    site_replace(&runtime->site, site);
    devices_enter(device);
}

void device_invoke(Device *device, Message request)
{
    device->runtime->is_in_host_function = true;
    serve_during(device, request);
    device->runtime->is_in_host_function = false;
}

void device_let_threads_run(Device *device)
{
    serve_during(device, (Message){.kind = MESSAGE_GIVE_WAY});
}

void device_serve(Trace *trace, Host *host, const Build *build, Simulator *simulator,
                  Stepper *stepper)
{
    Runtime *runtime = g_new(Runtime, 1);
    *runtime = (Runtime){.build = build,
                         .stepper = stepper,
                         .driver = driver_new(),
                         .last_errors = g_hash_table_new(NULL, NULL),
                         .host_visible = g_ptr_array_new(),
                         .guarded = g_hash_table_new(NULL, NULL),
                         .idle_targets = g_hash_table_new(NULL, NULL)};
    Device *device = devices_new(runtime, trace, host, simulator);
    Message message;
    for (char *payload = NULL;
         (payload = host_receive(host, &message)) && answer(device, &message, payload);) {
    }
}
