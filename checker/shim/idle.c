// Work waits in its stream until a call needs it. But a program may wait for a host function by
// other means, such as a condition variable. So once it has given one to a stream, a thread watches
// for it to fall silent.
#include "checker/shim/shim.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SILENT_MICROSECONDS = 100000 };

static atomic_uint call_count;
static atomic_bool is_watching;

static void *watch(void *unused)
{
    for (unsigned seen = call_count - 1; seen != call_count; usleep(SILENT_MICROSECONDS))
        seen = call_count;
    is_watching = false;
    link_tell((Message){.kind = MESSAGE_IDLE}, "");
    return unused;
}

void idle_note_call(bool adds_function)
{
    pthread_t thread;
    call_count++;
    sampler_note_call();
    if (adds_function && !atomic_exchange(&is_watching, true) &&
        pthread_create(&thread, NULL, watch, NULL) == 0)
        pthread_detach(thread);
}
