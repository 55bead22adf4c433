// The shim's end of the socket. One thread at a time has the floor.
#include "checker/shim/shim.h"
#include "checker/trace/calls.h"

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int link_socket = LINK_FD;

// It is recursive because a host function that the monitor invokes may fault, or make a call.
static pthread_mutex_t floor_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local volatile sig_atomic_t is_exchanging;
static _Thread_local volatile sig_atomic_t postponed_signal;

static uint32_t thread_number(void)
{
    static uint32_t count;
    static _Thread_local uint32_t number;
    if (number == 0)
        number = ++count;
    return number;
}

// The monitor hangs up when it wants the program stopped.
static _Noreturn void obey_hangup(void)
{
    signal(SIGXFSZ, SIG_IGN);
    fflush_unlocked(stdout);
    link_die(SIGKILL);
}

// The end of a process that the program has forked is not the end of the program.
static bool is_exit_of_child(const Message *message)
{
    static pid_t program;
    program = program ? program : getpid();
    return (message->kind == MESSAGE_EXIT || message->kind == MESSAGE_LEAK ||
            (message->kind == MESSAGE_CALL &&
             message->word[0] == CALL___cudaUnregisterFatBinary)) &&
           getpid() != program;
}

uint64_t link_exchange(struct iovec *parts, size_t count)
{
    if (is_exit_of_child(parts[0].iov_base))
        return 0;
    int saved_errno = errno;
    sig_atomic_t was_exchanging = is_exchanging;
    is_exchanging = 1;
    pthread_mutex_lock(&floor_lock);
    Message *message = parts[0].iov_base;
    message->thread = thread_number();
    // The monitor has gone by the time that the libraries' destructors run.
    static bool has_sent_exit;
    if (has_sent_exit && (message->kind == MESSAGE_NOTICE || message->kind == MESSAGE_IDLE ||
                          message->kind == MESSAGE_RESUME)) {
        pthread_mutex_unlock(&floor_lock);
        is_exchanging = was_exchanging;
        return 0;
    }
    has_sent_exit =
        message->kind == MESSAGE_EXIT || (has_sent_exit && message->kind != MESSAGE_OBJECT);

    if (!wire_send_parts(link_socket, parts, count))
        obey_hangup();
    Message request;
    for (;;) {
        if (!wire_receive(link_socket, &request, sizeof request))
            obey_hangup();
        if (request.kind == MESSAGE_RETURN)
            break;
        is_exchanging = request.kind != MESSAGE_INVOKE;
        request_serve(&request);
        is_exchanging = 1;
    }

    paused_note((PausedWork)request.word[1]);
    pthread_mutex_unlock(&floor_lock);
    is_exchanging = was_exchanging;
    int signal = postponed_signal;
    if (signal && !is_exchanging) {
        postponed_signal = 0;
        raise(signal);
    }
    errno = saved_errno;
    return request.word[0];
}

uint64_t link_tell(Message message, const char *text)
{
    struct iovec parts[] = {{&message, sizeof message}, {(void *)text, strlen(text)}};
    return link_exchange(parts, 2);
}

static bool has_greeted;

bool link_has_greeted(void)
{
    return has_greeted;
}

bool link_greet(void)
{
    has_greeted = true;
    return link_tell((Message){.kind = MESSAGE_OBJECT, .word = {_r_debug.r_map->l_addr}}, "");
}

bool link_is_exchanging(void)
{
    return is_exchanging;
}

bool link_try_floor(void)
{
    return !is_exchanging && pthread_mutex_trylock(&floor_lock) == 0;
}

void link_yield_floor(void)
{
    pthread_mutex_unlock(&floor_lock);
}

void link_take_floor(void)
{
    pthread_mutex_lock(&floor_lock);
}

bool link_postpone(int signal)
{
    if (is_exchanging)
        postponed_signal = signal;
    return is_exchanging;
}

void link_die(int number)
{
    sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    raise(number);
    _exit(128 + number);
}
