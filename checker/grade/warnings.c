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

// Drops the findings that tell again of the first of some kind, which takes over their related
// lines.
static void fold(GPtrArray *findings, FindingKind kept_kind, FindingKind echo_kind)
{
    Finding *kept = NULL;
    for (unsigned i = findings->len; i-- > 0;)
        kept = ((Finding *)findings->pdata[i])->kind == kept_kind ? findings->pdata[i] : kept;
    for (unsigned i = findings->len; kept && i-- > 0;) {
        const Finding *echo = findings->pdata[i];
        if (echo->kind != echo_kind || (echo->is_error && !kept->is_error))
            continue;
        for (unsigned j = 0; j < echo->related->len; j++) {
            const Related *related = &g_array_index(echo->related, Related, j);
            if (related->line != kept->line)
                finding_relate(kept, related->file, related->line, "%s", related->note);
        }
        g_ptr_array_remove_index(findings, i);
    }
}

bool warnings_add(const RunSetup *setup, const Outcome *first, GPtrArray *findings, GError **error)
{
    fold(findings, FINDING_UNINITIALISED_VALUE, FINDING_RESULT_NOT_COPIED);
    if (findings_have_error(findings) || first->refusal || outcome_is_partial(first))
        return true;
    add_from(findings, first);
    fold(findings, FINDING_PARTLY_WRITTEN, FINDING_UNINITIALISED_VALUE);
    const json_t *lead = json_object_get(first->audit, "lead");
    if (!setup->input || !first->questions.has_launched || !timekeeper_has_time_for(setup, first) ||
        (!lead && first->busy_seconds > CHEAP_SECONDS))
        return true;
    RunSetup careful = *setup;
    careful.audit = (AuditSettings){lead ? AUDIT_LEAD : AUDIT_NUMBERS, json_number_value(lead)};
    careful.cautions = first->cautions;
    careful.limits.seconds =
        MIN(careful.limits.seconds,
            SPARE_SECONDS + (unsigned)(LEAD_FACTOR * first->duration / G_USEC_PER_SEC));
    g_autoptr(Outcome) second = run_one(&careful, error);
    if (second)
        add_from(findings, second);
    return second != NULL;
}

char *warnings_advise(const Outcome *first, const GPtrArray *findings)
{
    static const char why[] = "`--why 'NAME[INDEX]'` shows where an element's value came from.";
    unsigned count = 0;
    for (unsigned i = 0; i < findings->len; i++)
        count += finding_kind_is(((const Finding *)findings->pdata[i])->kind, FINDING_IS_GUESS);
    if (!first->questions.has_launched)
        return NULL;
    if (count > 0)
        return g_strdup_printf("If an answer is wrong, start with the %swarning; %s",
                               count > 1 ? "first " : "", why);
    if (first->exit > 0)
        return g_strdup_printf("If its own check has failed, %s", why);
    return first->busy_seconds > CHEAP_SECONDS
               ? g_strdup("If an answer is wrong, try a smaller input, on which arithmetic is "
                          "checked too.")
               : NULL;
}
