#include "checker/trace/audit.h"

#include "checker/trace/notices.h"

enum { MAX_NUMBERS = 256 };

Audit *audit_new(AuditSettings settings)
{
    if (settings.level == AUDIT_NOTHING)
        return NULL;
    Audit audit = {settings, g_array_new(FALSE, FALSE, sizeof(BufferUse)),
                   g_array_new(FALSE, FALSE, sizeof(OddNumber)),
                   g_array_new(FALSE, FALSE, sizeof(ClockReading)), NULL};
    return g_memdup2(&audit, sizeof audit);
}

void audit_note_queued(Audit *audit, Launch *launch)
{
    if (!audit)
        return;
    launch_unref(audit->queued);
    audit->queued = launch_ref(launch);
}

void audit_note_run(Audit *audit, const Launch *launch)
{
    if (audit && audit->queued == launch)
        g_clear_pointer(&audit->queued, launch_unref);
}

void audit_note_clock(Audit *audit, CallSite *site)
{
    if (audit && audit->readings->len < MAX_CLOCK_NOTICES)
        g_array_append_vals(audit->readings,
                            &(ClockReading){site_ref(site), launch_ref(audit->queued)}, 1);
}

void audit_note_number(Audit *audit, const OddNumber *number)
{
    for (unsigned i = 0; i < audit->numbers->len; i++) {
        const OddNumber *known = &g_array_index(audit->numbers, OddNumber, i);
        if (known->kind == number->kind && known->actor.device_line == number->actor.device_line &&
            known->operation == number->operation && known->bits == number->bits)
            return;
    }
    if (!number->actor.device_line || audit->numbers->len == MAX_NUMBERS)
        return;
    launch_ref(number->actor.launch);
    site_ref(number->actor.site);
    g_array_append_vals(audit->numbers, number, 1);
}
