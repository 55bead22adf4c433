// The small CUDA runtime that a learner's program links to. It holds no rules: it tells the
// monitor of each call and fault, and does what the monitor asks. On a GPU it first passes the
// call on to NVIDIA's runtime.
#pragma once

#include "checker/trace/call.h"
#include "checker/trace/protocol.h"

#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

#define EXPORT __attribute__((visibility("default")))

// AddressSanitizer's interface. The shim is not instrumented itself, and finds these in the
// program.
#define SANITIZER __attribute__((weak, visibility("default")))
SANITIZER void *__asan_region_is_poisoned(void *start, size_t size);
SANITIZER void __asan_poison_memory_region(const void *start, size_t size);
SANITIZER void __asan_unpoison_memory_region(const void *start, size_t size);
SANITIZER void __asan_set_error_report_callback(void (*callback)(const char *));
SANITIZER int __sanitizer_get_ownership(const volatile void *block);
SANITIZER size_t __sanitizer_get_allocated_size(const volatile void *block);
SANITIZER const char *__asan_locate_address(void *address, char *name, size_t name_size,
                                            void **start, size_t *size);
SANITIZER void *__asan_get_report_address(void);
SANITIZER size_t __asan_get_report_access_size(void);
SANITIZER int __asan_get_report_access_type(void);
SANITIZER const char *__asan_get_report_description(void);
SANITIZER void __sanitizer_set_report_fd(void *file);
SANITIZER void __sanitizer_set_death_callback(void (*callback)(void));
SANITIZER int __sanitizer_install_malloc_and_free_hooks(void (*allocate)(const volatile void *,
                                                                         size_t),
                                                        void (*free)(const volatile void *));

// runtime.c. The stand-ins for functions that the simulator lacks call the first.
EXPORT void cufix_refuse(const char *name);
bool runtime_is_forwarding(void);
// Has the simulator answer a MESSAGE_CALL.
uint64_t runtime_ask(Message message);

// driver.c. The first is for a GPU, and the second for the simulator.
#define DRIVER_LIBRARY "libcuda.so.1"
void *driver_find_real(const char *name);
void driver_supply(Call call, Message *message);

// nvrtc.c: these make the calls, and return what NVIDIA's library does.
uint64_t nvrtc_create(const uint64_t *word);
uint64_t nvrtc_compile(uint64_t *word);

// processor.c. An access is described in words 2 and 4 of the message. After a step has been
// started, SIGTRAP follows the next instruction.
void processor_describe_access(Message *message, const siginfo_t *info, ucontext_t *context);
void processor_start_step(ucontext_t *context);
void processor_end_step(ucontext_t *context);

// link.c: one exchange with the monitor. Returns the value of its MESSAGE_RETURN.
extern int link_socket;
uint64_t link_exchange(struct iovec *parts, size_t count);
uint64_t link_tell(Message message, const char *text);
// Begins a run, and says whether the monitor wants the host's heap watched.
bool link_greet(void);
bool link_has_greeted(void);
// Whether this thread is in the middle of an exchange, and not in a host function that it invoked.
bool link_is_exchanging(void);
// Keeps other threads from starting an exchange. It fails at once if any thread is in one.
bool link_try_floor(void);
void link_yield_floor(void);
void link_take_floor(void);
// Holds a signal back if this thread is in the middle of an exchange, and says whether it did.
bool link_postpone(int signal);
_Noreturn void link_die(int number);

// own_files.c: replaces the first link in a path that can be, and says whether there was one.
bool own_files_take(const char *path, bool keeps_content);

// requests.c: carries out one request of the monitor.
void request_serve(const Message *request);

// probe.c: while this is set, a memory fault jumps to it.
extern _Thread_local sigjmp_buf *probe_escape;
bool probe_memory(uint64_t address, uint64_t size, bool will_write);

// stack.c: an exchange whose payload is this thread's stack.
uint64_t stack_exchange(Message message, const char *cause);

// faults.c
void faults_install(void);

// poison.c: guards registered memory, or stops guarding it.
void poison_set(void *start, size_t size, bool is_poisoned);

// heap.c: the report is of the blocks that were allocated since the watch began, and never freed.
void heap_watch(void);
void heap_report(void);

// idle.c: notes a call, and whether the program may now wait for work without another.
void idle_begin_call(void);
void idle_end_call(bool may_be_awaited);

// paused.c. The first is told what each MESSAGE_RETURN says.
void paused_note(PausedWork latest);
// Lets paused kernels go on, and says whether they have done anything, or still could.
bool paused_can_move(void);
// Starts a thread that does not count as the program's.
void paused_start_helper(void (*function)(void));
bool paused_has_threads(void);
// Lets other threads have the floor for a moment.
void paused_give_way(void);

// sampler.c
void sampler_start(void);
void sampler_note_call(void);

// fingerprint.c: the second is of all writable memory but a range and the signal stack. It is zero
// if there is too much.
uint64_t fingerprint_add(uint64_t hash, const void *data, size_t size);
uint64_t fingerprint_memory(const void *skipped, size_t size);

// loader.c: whether a loaded file is the program or one of its own libraries.
bool loader_is_own(const char *path);
// The C library's own dlopen(), and its handle for the shim.
void *loader_open(const char *path, int flags);
void *loader_open_shim(void);

// case_batch.c: takes the place of the program's own start. CASE_BATCH_VARIABLE describes the
// arguments.
_Noreturn void case_batch_run(char **arguments);
