// Tells the monitor where the program was when it crashed or met a limit.
#include "checker/shim/shim.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// What the program printed before it stopped helps to explain the stop.
static _Noreturn void stop(int signal)
{
    if (signal != SIGXFSZ)
        fflush_unlocked(stdout);
    link_die(signal);
}

// A page may hold both bytes that pending work uses and bytes that it does not, so the monitor
// can ask to see every access to it. One instruction touches only a few pages.
enum { MAX_OPEN_PAGES = 8 };
static _Thread_local void *open_pages[MAX_OPEN_PAGES];
static _Thread_local unsigned open_count;

static void allow_one_access(uint64_t address, ucontext_t *context)
{
    void *page = (void *)(address - address % (uint64_t)getpagesize());
    mprotect(page, 1, PROT_READ | PROT_WRITE);
    if (open_count < MAX_OPEN_PAGES)
        open_pages[open_count++] = page;
    processor_start_step(context);
}

static void close_pages(ucontext_t *context)
{
    while (open_count > 0)
        mprotect(open_pages[--open_count], 1, PROT_NONE);
    processor_end_step(context);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
    bool is_access = signal == SIGSEGV || signal == SIGBUS;
    if (is_access && probe_escape)
        siglongjmp(*probe_escape, 1);
    if (signal == SIGTRAP && open_count > 0) {
        close_pages(context);
        return;
    }
    if ((signal == SIGXCPU || signal == SIGXFSZ) && link_postpone(signal))
        return;
    Message message = {.kind = MESSAGE_FAULT, .word = {FAULT_SIGNAL, (uint64_t)signal}};
    if (is_access)
        processor_describe_access(&message, info, context);
    uint64_t resumption = stack_exchange(message, "");
    if (resumption == RESUME_NEVER)
        stop(signal);
    if (resumption == RESUME_FOR_ONE_ACCESS)
        allow_one_access(message.word[2], context);
}

// AddressSanitizer carries on after a report, unless this ends the program.
static void on_sanitizer_error(const char *report __attribute__((unused)))
{
    if (link_is_exchanging()) // The shim's own frames may lie where registered memory once did.
        return;
    char *address = __asan_get_report_address();
    size_t size = __asan_get_report_access_size();
    uint64_t flags = __asan_get_report_access_type() ? FAULT_WRITES : 0;
    if (size > 1 && !__asan_region_is_poisoned(address - 1, 1))
        flags |= FAULT_MAY_START_EARLIER;
    Message message = {.kind = MESSAGE_FAULT,
                       .word = {FAULT_SANITIZER, 0, (uint64_t)address, size, flags}};
    if (stack_exchange(message, __asan_get_report_description()) == RESUME_NEVER)
        stop(SIGABRT);
}

// Other than an error, only its limit on memory makes AddressSanitizer end the program.
static void on_sanitizer_death(void)
{
    stack_exchange((Message){.kind = MESSAGE_FAULT, .word = {FAULT_MEMORY}}, "");
    link_die(SIGKILL);
}

void faults_install(void)
{
    // AddressSanitizer gives each thread the spare stack that a stack overflow needs.
    static const int signals[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL,
                                  SIGTRAP, SIGABRT, SIGXCPU, SIGXFSZ};
    struct sigaction action = {.sa_sigaction = on_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
    if (__sanitizer_set_report_fd) // The monitor tells the story instead.
        __sanitizer_set_report_fd((void *)(long)open("/dev/null", O_WRONLY | O_CLOEXEC));
    if (__asan_set_error_report_callback)
        __asan_set_error_report_callback(on_sanitizer_error);
    if (__sanitizer_set_death_callback)
        __sanitizer_set_death_callback(on_sanitizer_death);
}
