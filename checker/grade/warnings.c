#include "checker/grade/warnings.h"

#include "checker/monitor/timekeeper.h"

#define CHEAP_SECONDS 0.5

// A search for what made a strange result may take so many times as long as the first run, and some
// seconds more.
enum { LEAD_FACTOR = 3, SPARE_SECONDS = 3 };

static void add_from(GPtrArray *findings, const Outcome *outcome)
{
    g_autoptr(GPtrArray) warnings = findings_from_json(json_object_get(outcome->audit, "warnings"));
    for (unsigned i = 0; i < warnings->len; i++)
        if (!findings_match(findings, warnings->pdata[i]))
            g_ptr_array_add(findings, finding_copy(warnings->pdata[i]));
}

// What a kernel left unwritten is then read or copied, which needs no warning of its own.
static void drop_echoes(GPtrArray *findings)
{
    bool has_gap = false;
    for (unsigned i = findings->len; i-- > 0;) {
        FindingKind kind = ((const Finding *)findings->pdata[i])->kind;
        has_gap |= kind == FINDING_PARTLY_WRITTEN;
        if (has_gap && kind == FINDING_UNINITIALISED_VALUE)
            g_ptr_array_remove_index(findings, i);
    }
}

bool warnings_add(const RunSetup *setup, const Outcome *first, GPtrArray *findings, GError **error)
{
    if (findings_have_error(findings) || first->refusal || outcome_is_partial(first))
        return true;
    add_from(findings, first);
    drop_echoes(findings);
    const json_t *lead = json_object_get(first->audit, "lead");
    if (!setup->input || !first->questions.has_launched || !timekeeper_has_time_for(setup, first) ||
        (!lead && first->busy_seconds > CHEAP_SECONDS))
        return true;
    RunSetup careful = *setup;
    careful.audit =
        (AuditSettings){lead && first->busy_seconds > CHEAP_SECONDS ? AUDIT_LEAD : AUDIT_NUMBERS,
                        json_number_value(lead)};
    careful.cautions = first->cautions;
    careful.limits.seconds =
        MIN(careful.limits.seconds,
            SPARE_SECONDS + (unsigned)(LEAD_FACTOR * first->duration / G_USEC_PER_SEC));
    g_autoptr(Outcome) second = run_one(&careful, error);
    if (second)
        add_from(findings, second);
    return second != NULL;
}
