#include "checker/trace/site.h"

#include "checker/trace/calls.h"
#include "checker/trace/driver_results.h"
#include "checker/trace/library.h"
#include "checker/trace/notices.h"
#include "checker/trace/per_thread.h"

static uint64_t held_bytes;

uint64_t sites_held_bytes(void)
{
    return held_bytes;
}

static void site_clear(void *data)
{
    held_bytes -= ((CallSite *)data)->size;
    g_free((void *)((CallSite *)data)->header);
}

static bool attach_stack(CallSite *site, StackHeader *header, size_t size)
{
    if (size < sizeof *header || header->frame_count > MAX_FRAMES ||
        header->piece_count > 2 * MAX_FRAMES)
        return false;
    size_t used = sizeof *header + header->frame_count * sizeof(HostFrame) +
                  header->piece_count * sizeof(StackPiece);
    if (used > size)
        return false;
    header->cause[NOTE_SIZE - 1] = header->callee[NOTE_SIZE - 1] = '\0';
    site->frames = (const HostFrame *)(header + 1);
    site->pieces = (const StackPiece *)(site->frames + header->frame_count);
    site->bytes = (const uint8_t *)header + used;
    for (uint32_t i = 0; i < header->piece_count; i++) {
        if (site->pieces[i].size > size - used)
            return false;
        used += site->pieces[i].size;
    }
    return true;
}

CallSite *site_new(const Message *message, void *payload)
{
    g_autoptr(CallSite) site = g_rc_box_new0(CallSite);
    static uint64_t count;
    // Serials must be the same in a run that hears of no clocks.
    count += message->kind != MESSAGE_NOTICE || message->word[0] != NOTICE_CLOCK;
    site->serial = count;
    site->header = payload;
    site->size = sizeof *site + message->size;
    held_bytes += site->size;
    site->thread = message->thread;
    site->call = site->written = CALL_NONE;
    if (message->kind == MESSAGE_CALL) {
        uint64_t call = message->word[0] & ~PER_THREAD_BIT;
        if (call >= CALL_COUNT)
            return NULL;
        site->call = site->written = (Call)call;
        site->is_per_thread = message->word[0] & PER_THREAD_BIT;
        memcpy(site->argument, message->word + 2, sizeof site->argument);
    }
    return attach_stack(site, payload, message->size) ? g_steal_pointer(&site) : NULL;
}

CallSite *site_copy(const CallSite *site)
{
    CallSite *copy = (CallSite *)g_rc_box_dup(sizeof *site, site);
    size_t size = site->size - sizeof *site;
    StackHeader *header = g_memdup2(site->header, size);
    copy->header = header;
    held_bytes += copy->size;
    attach_stack(copy, header, size);
    return copy;
}

CallSite *site_ref(CallSite *site)
{
    return site ? g_rc_box_acquire(site) : NULL;
}

void site_unref(CallSite *site)
{
    if (site)
        g_rc_box_release_full(site, site_clear);
}

void site_replace(CallSite **holder, CallSite *site)
{
    CallSite *old = *holder;
    *holder = site_ref(site);
    site_unref(old);
}

// No program has memory there.
#define REGISTER_ADDRESSES UINT64_C(0xffff800000000000)

uint64_t site_register_address(const CallSite *site, const uint64_t *saved)
{
    return REGISTER_ADDRESSES + (uint64_t)((const uint8_t *)saved - (const uint8_t *)site->frames);
}

bool site_read(const CallSite *site, uint64_t address, void *buffer, size_t size)
{
    uint64_t in_frames = address - REGISTER_ADDRESSES;
    if (size <= sizeof(uint64_t) && in_frames % sizeof(uint64_t) == 0 &&
        in_frames < site->header->frame_count * sizeof(HostFrame)) {
        memcpy(buffer, (const uint8_t *)site->frames + in_frames, size);
        return true;
    }
    const uint8_t *bytes = site->bytes;
    for (uint32_t i = 0; i < site->header->piece_count; i++) {
        const StackPiece *piece = &site->pieces[i];
        uint64_t offset = address - piece->address;
        if (offset < piece->size && size <= piece->size - offset) {
            memcpy(buffer, bytes + offset, size);
            return true;
        }
        bytes += piece->size;
    }
    return false;
}

const char *symbol_source_name(const char *symbol)
{
    const char *version = g_strrstr(symbol, "_v");
    g_autofree char *name =
        g_strndup(symbol, version && g_ascii_isdigit(version[2]) ? (size_t)(version - symbol)
                                                                 : strlen(symbol));
    return g_intern_string(name);
}

const char *site_name(const CallSite *site)
{
    return symbol_source_name(call_name(site->written));
}

const char *site_status_name(const CallSite *site, Status status)
{
    if (site && call_is(site->call, CALL_LIBRARY))
        return library_status_name(library_of(site->call), library_runtime_failure(site->call));
    return site && call_is(site->written, CALL_DRIVER)
               ? driver_result_name(driver_result_of(status))
               : status_name(status);
}

uint64_t site_hash(const CallSite *site)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; site && i < site->header->frame_count; i++)
        hash = hash * 1000003 + site->frames[i].pc;
    return hash;
}
