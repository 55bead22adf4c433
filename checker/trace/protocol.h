// The messages between the shim, inside the learner's program, and the monitor that answers it.
//
// The shim speaks first, with a call, a fault or its exit. The monitor then makes any number of
// requests, of which some get MESSAGE_ANSWER, and ends the exchange with MESSAGE_RETURN. Threads
// take turns on the one socket. The shim is untrusted, so every size that it sends is checked.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

enum {
    LINK_FD = 100,      // The socket to the monitor.
    ARENA_FD = 101,     // The file behind managed and pinned memory.
    RUNTIME_WORDS = 13, // The most arguments that a call of the runtime has.
    // A library's call has more. Its first two real numbers come after room for all its integers.
    FIRST_REAL_WORD = 23,
    CALL_WORDS = FIRST_REAL_WORD + 2,
    MAX_FRAMES = 64,
    MAX_STACK_BYTES = 64 << 10,
    SAVED_REGISTERS = 11,
    NOTE_SIZE = 48,
};

#define SHIM_LIBRARY "libcufix-shim.so"
// Set to "gpu" when the shim is to forward each call to NVIDIA's runtime.
#define BACKEND_VARIABLE "CUFIX_SHIM_BACKEND"
// Set when the program is to run once for each of a batch of cases. Case N, from 0, has the folder
// N, and the input N.input. Its arguments follow those of the one before, after their count.
#define CASE_BATCH_VARIABLE "CUFIX_SHIM_CASE_BATCH"
// Set when the program has no sandbox. One that it starts then finds a monitor of its own.
#define LIVE_VARIABLE "CUFIX_SHIM_LIVE"
// Set to "1" when the clocks are to show only how often they have been read.
#define STEADY_VARIABLE "CUFIX_SHIM_STEADY"
// Set to "1" when the monitor wants to hear of readings of the clocks.
#define TIMERS_VARIABLE "CUFIX_SHIM_TIMERS"

// Simulated device addresses. The program reserves this range and can touch only what the monitor
// maps into it. AddressSanitizer leaves the range to the application on x86-64 and on AArch64.
#define ARENA_BASE UINT64_C(0x300000000000)
#define ARENA_SIZE UINT64_C(0x100000000000)

// What GCC's -ftrivial-auto-var-init=pattern leaves in a variable. Fresh memory holds it too, so a
// pointer that nothing set has the same value wherever it lives.
#define UNSET_BYTE 0xfe
#define UNSET_POINTER UINT64_C(0xfefefefefefefefe)

typedef enum {
    // From the shim.
    MESSAGE_OBJECT,  // A loaded file: its bias. The payload is its path, or empty for the program.
                     // The result says whether to watch the host's heap.
    MESSAGE_CALL,    // Call, the GPU's result, CALL_WORDS arguments. The payload is a stack.
    MESSAGE_FAULT,   // Fault, signal, address, size, FaultFlags. The payload is a stack.
    MESSAGE_REFUSED, // The words spell a function that the simulator lacks. The payload is a stack.
    MESSAGE_IDLE,    // The program makes no calls, and may be waiting for a host function to run.
    MESSAGE_LEAK,   // A host block's size. The payload is a stack with only the allocator's caller.
    MESSAGE_EXIT,   // Another case may follow, the exit status, and bytes so far on each output.
    MESSAGE_NOTICE, // A Notice, and what notices.h says. The payload is a stack.
    MESSAGE_ANSWER,
    // From the monitor.
    MESSAGE_RETURN,  // The call's result, or after a fault a Resumption; and then PausedWork.
    MESSAGE_CHECK,   // Address, size, will write. Answers: is mapped, bytes within bounds, and
                     // whether the object goes on with bytes that nothing wrote.
    MESSAGE_READ,    // Address, size. Answers: is mapped. The payload is the bytes.
    MESSAGE_WRITE,   // Address. The payload is the bytes.
    MESSAGE_LOCATE,  // Address. Answers: start and size of the nearest object.
    MESSAGE_MAP,     // Address, size.
    MESSAGE_UNMAP,   // Address, size.
    MESSAGE_PROTECT, // Address, size, PROT_ flags.
    MESSAGE_PRINT,   // File descriptor. The payload is the text.
    MESSAGE_SAVE,    // The address of a path. The payload is for that file. Answers: is written.
    MESSAGE_INVOKE,  // Function, three arguments. It is answered when that returns; until then the
                     // shim may start exchanges of its own.
    MESSAGE_CRASH,   // The real runtime would have crashed here.
    MESSAGE_PATCH,   // Address. Each byte of the payload holds the bits to flip.
    MESSAGE_POISON,  // Address, size, whether AddressSanitizer is to report accesses there.
    // For paused kernels. The first is from the shim.
    MESSAGE_RESUME,   // They may go on.
    MESSAGE_THREADS,  // Answers: whether the program has threads besides this one.
    MESSAGE_GIVE_WAY, // A number, with which it is answered once other threads have had a moment.
} MessageKind;

// The kernels that have been set aside while they spin. Stuck ones cannot end by themselves.
typedef enum { PAUSED_NOTHING, PAUSED_AND_MOVING, PAUSED_AND_STUCK } PausedWork;

typedef enum {
    FAULT_SIGNAL,
    FAULT_SANITIZER, // AddressSanitizer stopped an access; StackHeader.cause says why.
    FAULT_MEMORY,    // The program passed its memory limit.
    FAULT_FREE,      // The program is about to free a block with poisoned bytes.
} Fault;

typedef enum {
    FAULT_WRITES = 1 << 0,
    FAULT_IS_ATOMIC = 1 << 1, // The instruction reads, changes and writes as one.
    // The address is the first poisoned one of an access that may have begun before it.
    FAULT_MAY_START_EARLIER = 1 << 2,
} FaultFlags;

typedef struct {
    uint32_t kind;
    uint32_t thread;
    uint64_t size; // Of the payload that follows.
    uint64_t word[2 + CALL_WORDS];
} Message;

typedef enum {
    RESUME_NEVER,
    RESUME_NOW,
    RESUME_FOR_ONE_ACCESS, // Open the page for that instruction alone, where the processor can.
} Resumption;

#define CAUSE_FREE "free" // That of FAULT_FREE.

// A stack travels as a header, its frames, its pieces, and then the bytes of each piece.
typedef struct {
    uint32_t frame_count;
    uint32_t piece_count;
    char cause[NOTE_SIZE];
    char callee[NOTE_SIZE]; // The library function that the program had called, if any.
} StackHeader;

typedef struct {
    uint64_t pc; // Within the instruction that was running.
    uint64_t sp;
    uint64_t saved[SAVED_REGISTERS];
} HostFrame;

typedef struct {
    uint64_t address;
    uint64_t size;
} StackPiece;

// The DWARF numbers of HostFrame.saved, and of the stack pointer.
#if defined(__x86_64__)
#define SAVED_REGISTER_NUMBERS                   \
    {                                            \
        3, 6, 12, 13, 14, 15, 15, 15, 15, 15, 15 \
    }
#define STACK_POINTER_NUMBER 7
#else
#define SAVED_REGISTER_NUMBERS                     \
    {                                              \
        19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29 \
    }
#define STACK_POINTER_NUMBER 31
#endif

static inline bool is_unset_pointer(uint64_t address)
{
    return address >> 40 == UNSET_POINTER >> 40; // An index may have been added to it.
}

static inline bool is_in_arena(uint64_t address)
{
    return address - ARENA_BASE < ARENA_SIZE;
}

// Sends parts[0], a Message, with the other parts as its payload. Changes `parts`.
bool wire_send_parts(int socket, struct iovec *parts, size_t count);
bool wire_send(int socket, Message message, const void *payload, size_t size);
bool wire_receive(int socket, void *buffer, size_t size);
