// Registered memory shares its pages with the program's other data and its stack, so pages cannot
// guard it. AddressSanitizer does: its bytes are poisoned, and faults.c lets the program go on
// after the monitor has seen an access.
#include "checker/shim/shim.h"

static void ignore_allocation(const volatile void *block __attribute__((unused)),
                              size_t size __attribute__((unused)))
{
}

// The guard must come off before AddressSanitizer marks the block as freed.
static void on_free(const volatile void *block)
{
    size_t size = __sanitizer_get_ownership(block) ? __sanitizer_get_allocated_size(block) : 0;
    if (size > 0 && !link_is_exchanging() && __asan_region_is_poisoned((void *)block, size))
        stack_exchange((Message){.kind = MESSAGE_FAULT,
                                 .word = {FAULT_FREE, 0, (uint64_t)block, size, FAULT_WRITES}},
                       CAUSE_FREE);
}

void poison_set(void *start, size_t size, bool is_poisoned)
{
    static bool is_hooked;
    if (!__asan_poison_memory_region)
        return;
    if (!is_hooked)
        is_hooked = __sanitizer_install_malloc_and_free_hooks(ignore_allocation, on_free);
    (is_poisoned ? __asan_poison_memory_region : __asan_unpoison_memory_region)(start, size);
}
