// What the shim tells the monitor besides calls and faults, as MESSAGE_NOTICE.
#pragma once

typedef enum {
    NOTICE_SAMPLE,  // The program has run for a while, and is here. The result is a Sampling.
    NOTICE_SANDBOX, // The sandbox has refused a call, as the next words say: SandboxedCall,
                    // SandboxRule.
    NOTICE_CLOCK,   // It reads a fine clock.
} Notice;

enum { MAX_CLOCK_NOTICES = 256 };

typedef enum { SAMPLING_OFF, SAMPLING_ON, SAMPLING_STUCK } Sampling;

// The cause of a SIGXCPU that the shim sends early, having seen the program's whole state repeat.
#define CAUSE_REPEATS "repeats"

// X(name, what a program may not do)
#define SANDBOX_RULES(X)                                                            \
    X(NETWORK, "cannot use the network, or a socket")                               \
    X(SHARING, "cannot share memory, semaphores or queues with other processes")    \
    X(PROCESSES, "cannot start another process in a lesson")                        \
    X(OTHERS, "cannot signal or trace other processes, or leave its process group") \
    X(WRITING, "can write only files of its own, in the folder that it starts in")  \
    X(READING, "can read only its own files and the system's libraries in a lesson")

typedef enum {
#define X(name, text) RULE_##name,
    SANDBOX_RULES(X)
#undef X
        RULE_COUNT,
} SandboxRule;

// The C library's ways to meet those rules.
// X(function, rule, how it fails, the argument that is a path or -1, the same for its mode or
// flags)
// clang-format off
#define SANDBOXED_CALLS(X) \
    X(socket, NETWORK, NEGATIVE, -1, -1) \
    X(socketpair, NETWORK, NEGATIVE, -1, -1) \
    X(connect, NETWORK, NEGATIVE, -1, -1) \
    X(getaddrinfo, NETWORK, NONZERO, -1, -1) \
    X(gethostbyname, NETWORK, NULL, -1, -1) \
    X(shm_open, SHARING, NEGATIVE, -1, -1) \
    X(sem_open, SHARING, NULL, -1, -1) \
    X(mq_open, SHARING, NEGATIVE, -1, -1) \
    X(shmget, SHARING, NEGATIVE, -1, -1) \
    X(semget, SHARING, NEGATIVE, -1, -1) \
    X(msgget, SHARING, NEGATIVE, -1, -1) \
    X(memfd_create, SHARING, NEGATIVE, -1, -1) \
    X(mmap, SHARING, NEGATIVE, -1, -1) \
    X(mmap64, SHARING, NEGATIVE, -1, -1) \
    X(fork, PROCESSES, NEGATIVE, -1, -1) \
    X(system, PROCESSES, NONZERO, -1, -1) \
    X(popen, PROCESSES, NULL, -1, -1) \
    X(posix_spawn, PROCESSES, NONZERO, -1, -1) \
    X(posix_spawnp, PROCESSES, NONZERO, -1, -1) \
    X(setsid, OTHERS, NEGATIVE, -1, -1) \
    X(setpgid, OTHERS, NEGATIVE, -1, -1) \
    X(kill, OTHERS, NEGATIVE, -1, -1) \
    X(ptrace, OTHERS, NEGATIVE, -1, -1) \
    X(open, WRITING, NEGATIVE, 0, 1) \
    X(open64, WRITING, NEGATIVE, 0, 1) \
    X(openat, WRITING, NEGATIVE, 1, 2) \
    X(openat64, WRITING, NEGATIVE, 1, 2) \
    X(fopen, WRITING, NULL, 0, 1) \
    X(fopen64, WRITING, NULL, 0, 1) \
    X(freopen, WRITING, NULL, 0, 1) \
    X(freopen64, WRITING, NULL, 0, 1) \
    X(creat, WRITING, NEGATIVE, 0, -1) \
    X(mkstemp, WRITING, NEGATIVE, 0, -1) \
    X(mkdtemp, WRITING, NULL, 0, -1) \
    X(mkdir, WRITING, NEGATIVE, 0, -1) \
    X(mkfifo, WRITING, NEGATIVE, 0, -1) \
    X(rename, WRITING, NEGATIVE, 1, -1) \
    X(remove, WRITING, NEGATIVE, 0, -1) \
    X(unlink, WRITING, NEGATIVE, 0, -1) \
    X(truncate, WRITING, NEGATIVE, 0, -1) \
    X(opendir, READING, NULL, 0, -1)
// clang-format on

typedef enum {
#define X(function, rule, failure, path, mode) SANDBOXED_##function,
    SANDBOXED_CALLS(X)
#undef X
        SANDBOXED_COUNT,
} SandboxedCall;
