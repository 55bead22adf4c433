// The C library's clocks. They are the machine's, unless STEADY_VARIABLE says otherwise.
#include "checker/shim/shim.h"
#include "checker/trace/notices.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// A long tick soon ends a program that runs until some time has passed.
enum { BILLION = 1000000000, TICK_NANOSECONDS = 123456789, FIRST_SECOND = BILLION };

static int (*read_real_clock)(clockid_t, struct timespec *);
static bool is_steady;
static pid_t timed_program; // Zero unless the monitor wants to hear of its readings.
// Being in memory, this also shows sampler.c that a loop is waiting for the time.
static _Thread_local uint64_t read_count;

__attribute__((constructor)) static void choose_clocks(void)
{
    const char *choice = getenv(STEADY_VARIABLE);
    is_steady = choice && *choice == '1';
    choice = getenv(TIMERS_VARIABLE);
    timed_program = choice && *choice == '1' ? getpid() : 0;
    read_real_clock = dlsym(RTLD_NEXT, "clock_gettime");
}

// AddressSanitizer reads the clock while it holds locks, so this never waits for another thread.
static void tell_of_reading(void)
{
    static unsigned count;
    if (!timed_program || count >= MAX_CLOCK_NOTICES || !link_has_greeted() ||
        getpid() != timed_program || !link_try_floor())
        return;
    count++;
    stack_exchange((Message){.kind = MESSAGE_NOTICE, .word = {NOTICE_CLOCK}}, NULL);
    link_yield_floor();
}

static int read_clock(clockid_t clock, struct timespec *now)
{
    uint64_t elapsed = ++read_count * TICK_NANOSECONDS;
    if (!is_steady) // AddressSanitizer may ask before the constructor has run.
        return read_real_clock ? read_real_clock(clock, now)
                               : (int)syscall(SYS_clock_gettime, clock, now);
    *now = (struct timespec){(time_t)(elapsed / BILLION) +
                                 (clock == CLOCK_REALTIME ? FIRST_SECOND : 0),
                             (long)(elapsed % BILLION)};
    return 0;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    tell_of_reading();
    return read_clock(clock, now);
}

EXPORT int timespec_get(struct timespec *now, int base)
{
    tell_of_reading();
    return base == TIME_UTC && read_clock(CLOCK_REALTIME, now) == 0 ? base : 0;
}

EXPORT time_t time(time_t *result)
{
    struct timespec now = {0};
    read_clock(CLOCK_REALTIME, &now);
    if (result)
        *result = now.tv_sec;
    return now.tv_sec;
}

EXPORT clock_t clock(void)
{
    struct timespec now = {0};
    tell_of_reading();
    read_clock(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * CLOCKS_PER_SEC + now.tv_nsec / (BILLION / CLOCKS_PER_SEC);
}

// The header's own declaration says that `now` is never null, and Linux allows that.
EXPORT int read_time_of_day(struct timeval *now, void *zone) __asm__("gettimeofday");
int read_time_of_day(struct timeval *now, void *zone)
{
    struct timespec fine = {0};
    tell_of_reading();
    read_clock(CLOCK_REALTIME, &fine);
    if (now)
        *now = (struct timeval){fine.tv_sec, fine.tv_nsec / 1000};
    return zone ? (int)syscall(SYS_gettimeofday, NULL, zone) : 0;
}
