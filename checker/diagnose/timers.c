// A host's timer that is stopped before the kernel has run. The run shows when the clock was read,
// and the source which readings belong together.
#include "checker/debuginfo/expressions.h"
#include "checker/diagnose/audit.h"
#include "checker/diagnose/children.h"
#include "checker/trace/calls.h"

enum { MAX_NEIGHBOURS = 4 };

typedef struct {
    SourceLine at;
    LexemeSpan code;
    const Lexeme *variable; // That takes the time, or is the timer. It may be NULL.
} Reading;

static const Lexeme *find_variable(LexemeSpan code)
{
    const Lexeme *sign = span_find(code, "= +=");
    if (sign)
        return expression_target(sign).first;
    const Lexeme *address = span_find(code, "&");
    if (address)
        return address + 1;
    const Lexeme *member = span_find(code, ". ->");
    return member ? member - 1 : NULL;
}

// The clock may be read in a function of the program's own, which the launch is not in.
static Reading read_at(Diagnosis *diagnosis, const ClockReading *reading, const Launch *launch)
{
    const GArray *lines = debug_lines(diagnosis->debug, reading->site);
    const GArray *others = debug_lines(diagnosis->debug, launch->site);
    for (unsigned i = 0; i < lines->len; i++) {
        SourceLine at = g_array_index(lines, SourceLine, i);
        const Statement *function = sources_function(diagnosis->sources, at, NULL);
        for (unsigned j = 0; function && j < others->len; j++)
            if (function ==
                sources_function(diagnosis->sources, g_array_index(others, SourceLine, j), NULL)) {
                LexemeSpan code = sources_code(diagnosis->sources, at);
                return (Reading){at, code, find_variable(code)};
            }
    }
    return (Reading){0};
}

static bool has_word(const char *text, const char *pattern)
{
    return g_regex_match_simple(pattern, text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool is_subtraction(LexemeSpan code)
{
    return span_find(code, "- -= difftime timersub");
}

// Whether the program works out the time from one reading to another.
static bool is_interval(Reading start, Reading stop)
{
    if (!start.variable || !stop.code.first || start.code.first == stop.code.first)
        return false;
    const char *began = start.variable->text;
    if (span_find(stop.code, began))
        return !stop.variable || !g_str_equal(stop.variable->text, began) ||
               has_word(span_text(stop.code), "stop|end|toc|elapsed") || is_subtraction(stop.code);
    const Statement *function = statement_function(stop.code.first);
    for (const Lexeme *token = stop.code.after;
         stop.variable && function && token < function->span.after; token++) {
        LexemeSpan statement = token->statement->span;
        if (!g_str_equal(token->text, began) || token->statement->kind != STATEMENT_SIMPLE)
            continue;
        if (span_find(statement, stop.variable->text))
            return true;
        if (find_variable(statement) == token && !is_subtraction(statement)) // It is read anew.
            return false;
    }
    return false;
}

// A program that also takes the time once the kernel has run wants both.
static Finding *check_reading(Diagnosis *diagnosis, const GArray *readings, unsigned index)
{
    const ClockReading *all = (const ClockReading *)readings->data;
    const Launch *launch = all[index].queued;
    Reading stop = read_at(diagnosis, &all[index], launch), start = {0};
    for (unsigned i = index; !start.variable && i-- > 0 && i + MAX_NEIGHBOURS >= index;)
        if (all[i].site->serial < launch->site->serial &&
            is_interval(read_at(diagnosis, &all[i], launch), stop))
            start = read_at(diagnosis, &all[i], launch);
    for (unsigned i = index + 1; start.variable && i < MIN(readings->len, index + MAX_NEIGHBOURS);
         i++) {
        Reading later = read_at(diagnosis, &all[i], launch);
        if (later.variable && !g_strcmp0(later.variable->text, start.variable->text))
            break;
        if (!all[i].queued && (is_interval(start, later) || is_interval(stop, later)))
            return NULL;
    }
    if (!start.variable)
        return NULL;
    Finding *finding = finding_new(
        FINDING_EARLY_TIMER, stop.at.file, stop.at.line,
        "The timer is stopped while `%s` is still queued, so it measures only the launch. "
        "Call `cudaDeviceSynchronize()` before this line.",
        launch->kernel->name);
    relate(finding, start.at, "the timer is started here");
    relate(finding, launch_line(diagnosis, launch),
           "this launch returns before the kernel has run");
    return finding;
}

// AddressSanitizer reads the clock too, on any line that allocates.
static bool is_programs_own(Diagnosis *diagnosis, const ClockReading *reading)
{
    LexemeSpan code = sources_code(diagnosis->sources, diagnose_line(diagnosis, reading->site));
    EACH_LEXEME (name, code)
        if (syntax_call(name) && has_word(name->text, "clock|tim|now|start|stop|tic|toc|elapsed"))
            return true;
    return false;
}

// A program that has events time its kernels, or that polls them, knows that they run later.
void audit_timers(Diagnosis *diagnosis, GPtrArray *warnings)
{
    const Trace *trace = diagnosis->trace;
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(ClockReading));
    const GArray *all = trace->audit->readings;
    bool is_early = false;
    for (unsigned i = 0; i < all->len; i++)
        is_early |= g_array_index(all, ClockReading, i).queued != NULL;
    if (!is_early || trace->first_use[CALL_cudaEventElapsedTime] ||
        trace_has_called(trace, CALL_POLL))
        return;
    for (unsigned i = 0; i < all->len; i++)
        if (is_programs_own(diagnosis, &g_array_index(all, ClockReading, i)))
            g_array_append_vals(readings, &g_array_index(all, ClockReading, i), 1);
    for (unsigned i = 0; i < readings->len; i++) {
        const ClockReading *reading = &g_array_index(readings, ClockReading, i);
        if (reading->queued)
            audit_add(warnings, check_reading(diagnosis, readings, i), reading->site);
    }
}
