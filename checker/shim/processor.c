// What differs between processors in a fault: how it is described, and how to run one instruction.
#include "checker/shim/shim.h"

#include <sys/mman.h>

#define OUTSIDE_ADDRESS_SPACE (UINT64_C(1) << 63)

#if defined(__x86_64__)
enum { TRAP_FLAG = 0x100 };

// It has a lock prefix, or is an exchange, which needs none.
static bool is_atomic(const uint8_t *code)
{
    enum { LOCK = 0xf0, OPERAND_SIZE = 0x66, REX = 0x40, EXCHANGE = 0x86 };
    if (!probe_memory((uint64_t)code, 3, false))
        return false;
    code += *code == OPERAND_SIZE;
    code += (*code & 0xf0) == REX;
    return *code == LOCK || (*code & ~1) == EXCHANGE;
}

void processor_describe_access(Message *message, const siginfo_t *info, ucontext_t *context)
{
    const greg_t *registers = context->uc_mcontext.gregs;
    message->word[2] = (uint64_t)info->si_addr;
    message->word[4] = (registers[REG_ERR] & 2 ? FAULT_WRITES : 0) |
                       (is_atomic((const uint8_t *)registers[REG_RIP]) ? FAULT_IS_ATOMIC : 0);
    if (info->si_code != SI_KERNEL)
        return;
    // The processor does not report an address outside the address space.
    message->word[2] = OUTSIDE_ADDRESS_SPACE;
    for (int i = REG_R8; i <= REG_RCX; i++)
        if (is_unset_pointer((uint64_t)registers[i]))
            message->word[2] = (uint64_t)registers[i];
}

void processor_start_step(ucontext_t *context)
{
    context->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
}

void processor_end_step(ucontext_t *context)
{
    context->uc_mcontext.gregs[REG_EFL] &= ~TRAP_FLAG;
}

#elif defined(__aarch64__)
#define BREAKPOINT UINT32_C(0xd4200000)

enum { STACK_POINTER = 31, ADDRESS_BITS = 52, SYNDROME_WRITE = 1 << 6 };

// A program cannot step itself here. It runs a copy of the instruction, followed by a breakpoint.
static _Thread_local uint32_t *copy;
static _Thread_local uint64_t original;

static bool is_write(const mcontext_t *machine)
{
    for (const struct _aarch64_ctx *record = (const void *)machine->__reserved; record->magic;
         record = (const void *)((const char *)record + record->size))
        if (record->magic == ESR_MAGIC)
            return ((const struct esr_context *)record)->esr & SYNDROME_WRITE;
    return false;
}

void processor_describe_access(Message *message, const siginfo_t *info, ucontext_t *context)
{
    mcontext_t *machine = &context->uc_mcontext;
    if (copy && machine->pc == (uint64_t)copy) // The instruction has reached a second page.
        machine->pc = original;
    message->word[2] = (uint64_t)info->si_addr;
    message->word[4] = is_write(machine) ? FAULT_WRITES : 0;
    // The processor drops an address's top byte, so look at the register that it came from.
    unsigned base =
        machine->pc != message->word[2] && probe_memory(machine->pc, sizeof *copy, false)
            ? *(const uint32_t *)machine->pc >> 5 & STACK_POINTER
            : STACK_POINTER;
    if (base == STACK_POINTER || machine->regs[base] >> ADDRESS_BITS == 0)
        return;
    message->word[2] = OUTSIDE_ADDRESS_SPACE;
    for (int i = 0; i < STACK_POINTER; i++)
        if (is_unset_pointer(machine->regs[i]))
            message->word[2] = machine->regs[i];
}

void processor_start_step(ucontext_t *context)
{
    if (!copy)
        copy = mmap(NULL, 2 * sizeof *copy, PROT_READ | PROT_WRITE | PROT_EXEC,
                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED)
        link_die(SIGKILL);
    original = context->uc_mcontext.pc;
    copy[0] = *(const uint32_t *)original;
    copy[1] = BREAKPOINT;
    __builtin___clear_cache((char *)copy, (char *)(copy + 2));
    context->uc_mcontext.pc = (uint64_t)copy;
}

void processor_end_step(ucontext_t *context)
{
    context->uc_mcontext.pc = original + sizeof *copy;
}

#else
#error cufix runs on x86-64 and aarch64.
#endif
