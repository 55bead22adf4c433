#include "checker/monitor/child/listener.h"

#include "checker/diagnose/loops.h"
#include "checker/trace/audit.h"
#include "checker/trace/notices.h"

enum {
    MAX_WARNINGS = 5,
    // A loop that prints or allocates is given time to meet the limit on that, which says more.
    GROWTH_SAMPLES = 8,
};

typedef struct {
    Diagnosis *diagnosis;
    Audit *audit;
    GPtrArray *findings;
    unsigned sample_count;
} Listener;

static void warn_of_sandbox(const Listener *listener, const CallSite *site, uint64_t call,
                            uint64_t rule)
{
    static const char *const calls[] = {
#define X(function, rule, failure, path, mode) #function,
        SANDBOXED_CALLS(X)
#undef X
    };
    static const char *const rules[] = {
#define X(name, text) text,
        SANDBOX_RULES(X)
#undef X
    };
    // NVIDIA's libraries look for their helpers, and do without them.
    SourceLine at = diagnose_line(listener->diagnosis, site);
    if (call >= SANDBOXED_COUNT || rule >= RULE_COUNT || !at.line ||
        listener->findings->len >= MAX_WARNINGS ||
        g_regex_match_simple("^_*(?:cu|nv|nccl|dlopen)", site->header->callee, G_REGEX_RAW, 0))
        return;
    int length = (int)strlen(calls[call]) - (g_str_has_suffix(calls[call], "64") ? 2 : 0);
    g_autoptr(Finding) finding = finding_new(FINDING_SANDBOX, at.file, at.line,
                                             "cufix's sandbox refuses `%.*s`: a program %s.",
                                             length, calls[call], rules[rule]);
    finding->is_error = false;
    finding->moment = site->serial;
    if (!findings_match(listener->findings, finding))
        g_ptr_array_add(listener->findings, g_steal_pointer(&finding));
}

static uint64_t take_notice(void *data, const Message *message, void *payload)
{
    Listener *listener = data;
    g_autoptr(CallSite) site = site_new(message, payload);
    if (site && message->word[0] == NOTICE_SANDBOX)
        warn_of_sandbox(listener, site, message->word[1], message->word[2]);
    if (site && message->word[0] == NOTICE_CLOCK)
        audit_note_clock(listener->audit, site);
    if (!site || message->word[0] != NOTICE_SAMPLE || !loops_are_undisturbed(listener->diagnosis))
        return SAMPLING_OFF;
    bool may_grow = ++listener->sample_count > GROWTH_SAMPLES;
    return loops_find_endless(listener->diagnosis, site, may_grow).line ? SAMPLING_STUCK
                                                                        : SAMPLING_ON;
}

void listener_attach(Host *host, Diagnosis *diagnosis, Audit *audit, GPtrArray *findings)
{
    host->take_notice = take_notice;
    host->listener = g_memdup2(&(Listener){diagnosis, audit, findings, 0}, sizeof(Listener));
}
