#include "checker/monitor/child/summary.h"

#include "checker/diagnose/audit.h"
#include "checker/diagnose/loops.h"
#include "checker/trace/uses.h"

#include <signal.h>

static json_t *describe_site(Diagnosis *diagnosis, const CallSite *site)
{
    SourceLine at = diagnose_line(diagnosis, site);
    return json_pack("{s:s?, s:i}", "file", at.file, "line", at.line);
}

static json_t *describe_uses(Diagnosis *diagnosis, const Trace *trace)
{
    json_t *uses = json_object();
    for (int use = 0; use < USE_COUNT; use++) {
        CallSite *first =
            use < CALL_COUNT ? trace->first_use[use] : trace->first_feature_use[use - CALL_COUNT];
        if (!first || (use < CALL_COUNT && call_is((Call)use, CALL_INTERNAL)))
            continue;
        json_object_set_new(uses, use_name(use), describe_site(diagnosis, first));
    }
    return uses;
}

static json_t *describe_provenance(Diagnosis *diagnosis, const Trace *trace)
{
    json_t *object = provenance_to_json(&trace->provenance);
    if (trace->first_exposure)
        json_object_set_new(object, "exposed_at", describe_site(diagnosis, trace->first_exposure));
    return object;
}

// docs/large.md describes the members.
static json_t *describe_omission(Diagnosis *diagnosis, const Omission *omission)
{
    json_t *entry = describe_site(diagnosis, omission->site);
    SourceLine stop = omission->stopped_at ? diagnose_device_line(diagnosis, omission->stopped_at)
                                           : (SourceLine){0};
    json_object_update_new(
        entry,
        omission->kernel
            ? json_pack(
                  "{s:o, s:I, s:I, s:I, s:I, s:o*}", "kernel", json_text(omission->kernel->name),
                  "first_launch", (json_int_t)omission->first_number, "launches",
                  (json_int_t)omission->count, "blocks", (json_int_t)omission->blocks, "blocks_run",
                  (json_int_t)omission->blocks_run, "stopped_at",
                  stop.line ? json_pack("{s:s?, s:i}", "file", stop.file, "line", stop.line) : NULL)
            : json_pack("{s:s, s:I}", "call", site_name(omission->site), "calls",
                        (json_int_t)omission->count));
    json_object_set_new(entry, "whole", json_integer((json_int_t)omission->whole_count));
    return entry;
}

static bool was_stopped_in_endless_loop(Diagnosis *diagnosis, const Trace *trace)
{
    bool is_so = false;
    for (unsigned i = 0; i < trace->problems.all->len; i++) {
        const Problem *problem = trace->problems.all->pdata[i];
        if (problem->kind == PROBLEM_MEMORY_LIMIT ||
            (problem->kind == PROBLEM_SIGNAL && problem->signal == SIGXFSZ))
            is_so |= loops_find_endless(diagnosis, problem->actor.site, true).line > 0;
    }
    return is_so;
}

static json_t *describe_refusal(Diagnosis *diagnosis, const Trace *trace)
{
    SourceLine at = diagnose_line(diagnosis, trace->refused);
    return at.line ? json_sprintf("%s at line %d of %s", trace->refusal, at.line, at.file)
                   : json_string(trace->refusal);
}

json_t *summary_of_findings(Diagnosis *diagnosis, const Trace *trace, GPtrArray *notices)
{
    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GPtrArray) suspected = findings_new();
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    diagnose_problems(diagnosis, findings, suspects);
    g_ptr_array_extend_and_steal(findings, notices);
    json_t *sources = json_array();
    for (unsigned i = 0; i < suspects->len; i++) {
        const Suspect *suspect = &g_array_index(suspects, Suspect, i);
        g_ptr_array_add(suspected, suspect->finding);
        json_array_append_new(sources, json_pack("[i, I, b]", suspect->kind,
                                                 (json_int_t)suspect->source, suspect->is_unread));
    }
    bool is_too_big =
        trace->omissions->len > 0 || problem_log_has(&trace->problems, PROBLEM_TOO_MUCH_WORK);
    return json_pack("{s:b, s:o, s:o, s:o, s:o, s:o?, s:b, s:i, s:I, s:o}", "started",
                     trace->objects->len > 0, "findings", findings_to_json(findings), "suspects",
                     findings_to_json(suspected), "sources", sources, "uses",
                     describe_uses(diagnosis, trace), "refusal", describe_refusal(diagnosis, trace),
                     "too_big", is_too_big, "gpu_trouble", trace->gpu_trouble, "decisions",
                     (json_int_t)trace->decisions, "provenance",
                     describe_provenance(diagnosis, trace));
}

static json_t *describe_audit(Diagnosis *diagnosis)
{
    g_autoptr(GPtrArray) warnings = audit_warnings(diagnosis);
    double lead = 0;
    json_t *found = audit_find_lead(diagnosis, &lead) ? json_real(lead) : NULL;
    return json_pack("{s:o, s:o*}", "warnings", findings_to_json(warnings), "lead", found);
}

void summary_add_facts(json_t *run, Diagnosis *diagnosis, const Trace *trace)
{
    if (trace->audit)
        json_object_set_new(run, "audit", describe_audit(diagnosis));
    json_object_set_new(run, "endless",
                        json_boolean(was_stopped_in_endless_loop(diagnosis, trace)));
    json_t *omissions = trace->omissions->len > 0 ? json_array() : NULL;
    for (unsigned i = 0; i < trace->omissions->len; i++)
        json_array_append_new(omissions, describe_omission(diagnosis, trace->omissions->pdata[i]));
    if (omissions)
        json_object_set_new(run, "omissions", omissions);
    json_object_set_new(run, "could_hide_wait", json_boolean(trace->could_hide_wait));
    const Questions *asked = &trace->questions;
    json_object_set_new(run, "questions",
                        json_pack("{s:b, s:b, s:b, s:i}", "count", asked->has_asked_count, "card",
                                  asked->has_asked_card, "launched", asked->has_launched, "devices",
                                  asked->named_devices));
    json_object_set_new(run, "crashed_kernel", json_boolean(trace->has_crashed_kernel));
    json_object_update_new(
        run, json_pack("{s:o*, s:o}", "injected",
                       trace->injected ? describe_site(diagnosis, trace->injected) : NULL, "totals",
                       counts_to_json(&trace->totals, false)));
}
