// What allocations hold, as copies, fills and the host see it. Beside each byte the simulator keeps
// where its value came from, and these functions keep the two in step.
#pragma once

#include "checker/simulator/simulator.h"

// Copies and fills are the current work: see simulator_begin_work(). One that `may_be_overtaken`,
// by the host or by another stream, is remembered, so that a later access can race with it.

// The four bytes of `pattern` repeat.
void simulator_fill(Simulator *simulator, Region to, uint32_t pattern, bool may_be_overtaken);

// The source of a copy.
const uint8_t *simulator_copy_out(Simulator *simulator, Region from, bool may_be_overtaken);

// The target of a copy. The caller overwrites all of it, and then says where the bytes came from.
// A `from` with no allocation is the program's ordinary memory.
uint8_t *simulator_begin_copy_in(Simulator *simulator, Region to, bool may_be_overtaken);
void simulator_end_copy_in(Simulator *simulator, Region to, Region from);

// Work that is neither a kernel nor a copy reads or writes some bytes. It cannot race with itself.
void simulator_observe(Simulator *simulator, Region region, bool is_write);

// Notes that `bytes`, a copy of `from`, are on their way to the host, and alters them if the
// settings say so. A `from` with no allocation stands for what a kernel has computed and prints.
void simulator_deliver(Simulator *simulator, Region from, uint8_t *bytes);

// For memory that the host shares: a kernel is about to read what the host has left there; or has
// ended, and what it computed is now the host's.
void simulator_take_from_host(Simulator *simulator, Allocation *allocation);
void simulator_give_to_host(Simulator *simulator, Allocation *allocation);

// The device reads an allocation other than by a kernel, so what the host sent there is input.
void simulator_note_read(Simulator *simulator, Allocation *allocation);

// These tell trace/audit.h of a copy or a fill; of a library's use of a buffer, which it does not
// follow; and, at the end of a run, of the buffers that were never freed.
void simulator_audit_copy(Simulator *simulator, CallSite *site, Region to, Region from,
                          bool is_fill);
void simulator_audit_library(Simulator *simulator, Allocation *allocation);
void simulator_audit_rest(Simulator *simulator);

// The rest are unseen by the detectors.

// The bytes themselves, which may be changed in place.
uint8_t *region_bytes(Region region);
// The same, but only those that region_mark_computed() has been given may be changed.
uint8_t *region_peek(Region region);
void region_mark_computed(Region region);
// Overwrites a region as if the host had sent it. Without `bytes`, it is made zero.
void region_send(Region region, const void *bytes);
// Copies bytes along with where they came from.
void region_move(Region to, Region from);
// The offset, within the region, of the first byte that nothing wrote; or else its size.
uint64_t region_find_unwritten(Region region);
// The same for an element that a kernel would suspect. It also gives the `source`, as in a Fill.
uint64_t region_find_unset(Region region, uint64_t element_size, uint32_t *source);
// How many bytes nothing wrote, on the device or before they left the host.
uint64_t region_count_unset(Region region);
// Whether a kernel wrote the first byte.
bool region_is_computed(Region region);
// Whether every byte is zero, or as it was when it was allocated.
bool region_is_blank(Region region);
// What stands for an allocation's unwritten bytes in a Fill.
uint32_t allocation_fill_source(const Allocation *allocation);
// A digest of all that it holds, and the bytes that it would take reading.
uint64_t allocation_digest(const Allocation *allocation);
uint64_t allocation_digest_cost(const Allocation *allocation);

// A mirror is an allocation whose bytes stay in the program. Work fetches the pieces it touches.
typedef void MirrorFetch(void *data, uint64_t offset, uint8_t *bytes, uint64_t size);
typedef void MirrorStore(void *data, uint64_t offset, const uint8_t *bytes, uint64_t size);

// Gives an allocation such storage, with room for the `data` of those two functions. That starts as
// zeros, and simulator_release() frees it.
void simulator_mirror(Simulator *simulator, Allocation *allocation, MirrorFetch *fetch,
                      size_t data_size);
void *mirror_data(const Allocation *allocation);
// Hands over each piece that has been fetched, as it is now. It will be fetched anew.
void mirror_flush(const Allocation *allocation, MirrorStore *store);
