// Sends the registers and variables of each frame, from which the checker names things.
#include "checker/shim/shim.h"

#include <dlfcn.h>
#include <string.h>
#include <unwind.h>

// Of a large frame only the ends are copied: compilers put small variables there.
enum { FRAME_END = 4096 };

typedef struct {
    StackHeader header;
    HostFrame frames[MAX_FRAMES];
    StackPiece pieces[2 * MAX_FRAMES];
    uint64_t copied;
} Stack;

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *context, void *data)
{
    static const int numbers[SAVED_REGISTERS] = SAVED_REGISTER_NUMBERS;
    Stack *stack = data;
    // The call that happens to be running a host function is no part of that function's story.
    if (_Unwind_GetRegionStart(context) == (uintptr_t)request_serve)
        return _URC_END_OF_STACK;
    HostFrame *frame = &stack->frames[stack->header.frame_count];
    int is_exact = 0;
    frame->pc = _Unwind_GetIPInfo(context, &is_exact);
    frame->pc -= !is_exact; // A return address may already belong to the next line.
    frame->sp = _Unwind_GetCFA(context);
    for (int i = 0; i < SAVED_REGISTERS; i++)
        frame->saved[i] = _Unwind_GetGR(context, numbers[i]);
    return ++stack->header.frame_count < MAX_FRAMES ? _URC_NO_REASON : _URC_END_OF_STACK;
}

// The program may have wrecked its stack, so the walk may itself fault.
static void walk(Stack *stack)
{
    sigjmp_buf escape;
    probe_escape = &escape;
    if (!sigsetjmp(escape, 0))
        _Unwind_Backtrace(add_frame, stack);
    probe_escape = NULL;
}

static void add_piece(Stack *stack, uint64_t address, uint64_t size)
{
    if (stack->copied + size <= MAX_STACK_BYTES && probe_memory(address, size, false)) {
        stack->pieces[stack->header.piece_count++] = (StackPiece){address, size};
        stack->copied += size;
    }
}

static void choose_pieces(Stack *stack)
{
    uint64_t own_end = (uint64_t)(stack + 1);
    for (uint32_t i = 0; i + 1 < stack->header.frame_count; i++) {
        uint64_t low = stack->frames[i].sp;
        uint64_t high = stack->frames[i + 1].sp;
        if (high <= low || (low < own_end && own_end <= high))
            continue;
        if (high - low <= (uint64_t)2 * FRAME_END) {
            add_piece(stack, low, high - low);
        } else {
            add_piece(stack, low, FRAME_END);
            add_piece(stack, high - FRAME_END, FRAME_END);
        }
    }
}

// Names the last library function before the program's own code.
static void name_callee(Stack *stack)
{
    const char *callee = "";
    for (uint32_t i = 0; i < stack->header.frame_count; i++) {
        Dl_info info = {0};
        if (dladdr((void *)stack->frames[i].pc, &info) && loader_is_own(info.dli_fname)) {
            strncpy(stack->header.callee, callee, NOTE_SIZE - 1);
            return;
        }
        callee = info.dli_sname ? info.dli_sname : "";
    }
}

uint64_t stack_exchange(Message message, const char *cause)
{
    Stack stack;
    stack.header = (StackHeader){0};
    stack.copied = 0;
    walk(&stack);
    choose_pieces(&stack);
    if (cause && (message.kind == MESSAGE_FAULT || message.kind == MESSAGE_NOTICE)) {
        strncpy(stack.header.cause, cause, NOTE_SIZE - 1);
        name_callee(&stack);
    }

    struct iovec parts[4 + 2 * MAX_FRAMES];
    size_t count = 0;
    parts[count++] = (struct iovec){&message, sizeof message};
    parts[count++] = (struct iovec){&stack.header, sizeof stack.header};
    parts[count++] = (struct iovec){stack.frames, stack.header.frame_count * sizeof(HostFrame)};
    parts[count++] = (struct iovec){stack.pieces, stack.header.piece_count * sizeof(StackPiece)};
    for (uint32_t i = 0; i < stack.header.piece_count; i++)
        parts[count++] = (struct iovec){(void *)stack.pieces[i].address, stack.pieces[i].size};
    return link_exchange(parts, count);
}
