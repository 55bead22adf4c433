#include "checker/diagnose/audit.h"

#include "checker/diagnose/words.h"

enum { MAX_WARNINGS = 4 };

void audit_add(GPtrArray *warnings, Finding *finding, const CallSite *site)
{
    if (!finding || !finding->line || findings_match(warnings, finding)) {
        g_clear_pointer(&finding, finding_free);
        return;
    }
    finding->is_error = false;
    finding->moment = site ? site->serial : 0;
    g_ptr_array_add(warnings, finding);
}

static int compare_moments(const void *left, const void *right)
{
    uint64_t a = (*(Finding *const *)left)->moment, b = (*(Finding *const *)right)->moment;
    return (a > b) - (a < b);
}

GPtrArray *audit_warnings(Diagnosis *diagnosis)
{
    GPtrArray *warnings = findings_new();
    audit_buffers(diagnosis, warnings);
    audit_numbers(diagnosis, warnings);
    audit_timers(diagnosis, warnings);
    audit_calls(diagnosis, warnings);
    g_ptr_array_sort(warnings, compare_moments);
    g_ptr_array_set_size(warnings, (int)MIN(warnings->len, MAX_WARNINGS));
    return warnings;
}

bool audit_find_lead(Diagnosis *diagnosis, double *lead)
{
    const GArray *buffers = diagnosis->trace->audit->buffers;
    for (unsigned i = 0; i < buffers->len; i++) {
        const BufferUse *use = &g_array_index(buffers, BufferUse, i);
        uint64_t offset = use->not_finite < use->stalled &&
                                  !audit_expects_infinity(diagnosis, use->allocation->stored)
                              ? use->not_finite
                              : use->stalled;
        const char *element = offset < use->allocation->size
                                  ? name_allocation(diagnosis, NULL, use->allocation).element
                                  : NULL;
        if (element && (strstr(element, "float") || strstr(element, "double"))) {
            *lead = (double)offset / (double)use->allocation->size;
            return true;
        }
    }
    return false;
}
