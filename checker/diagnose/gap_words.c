#include "checker/diagnose/children.h"
#include "checker/diagnose/gaps.h"

#include <inttypes.h>

static const char *say_range(const Shortfall *shortfall, uint64_t start, uint64_t end)
{
    uint64_t first = start / shortfall->unit, last = (end - 1) / shortfall->unit;
    return first == last ? say("%" PRIu64, first) : say("%" PRIu64 " to %" PRIu64, first, last);
}

// "24 of the 1024 elements of `x`".
static const char *say_share(const Shortfall *shortfall)
{
    return say("%" PRIu64 " of the %" PRIu64 " elements of %s",
               shortfall->gaps->missed / shortfall->unit, shortfall->gaps->total / shortfall->unit,
               say_name(shortfall->name, "a buffer"));
}

static const char *say_gaps(const Shortfall *shortfall)
{
    const Gaps *gaps = shortfall->gaps;
    const char *first = say_range(shortfall, gaps->first, gaps->first_end);
    const char *last = say_range(shortfall, gaps->last, gaps->last_end);
    const char *noun = gaps->first_end - gaps->first > shortfall->unit || gaps->count == 2
                           ? "elements"
                           : "element";
    return gaps->count == 1   ? say("%s %s", noun, first)
           : gaps->count == 2 ? say("%s %s and %s", noun, first, last)
           : gaps->period     ? say("%s %s, and the same every %" PRIu64 " on", noun, first,
                                    gaps->period / shortfall->unit)
                          : say("%s %s, and %" PRIu64 " more ranges up to %" PRIu64, noun, first,
                                gaps->count - 1, (gaps->last_end - 1) / shortfall->unit);
}

static const char *say_threads(const Launch *launch)
{
    uint64_t x = gaps_count_threads(launch, 0), y = gaps_count_threads(launch, 1),
             z = gaps_count_threads(launch, 2);
    return z > 1   ? say("%" PRIu64 " x %" PRIu64 " x %" PRIu64 " threads", x, y, z)
           : y > 1 ? say("%" PRIu64 " x %" PRIu64 " threads", x, y)
                   : say_count(x, "thread");
}

// The line of the cause, and a sentence about it.
static const char *say_cause(const Shortfall *shortfall, SourceLine *at)
{
    Diagnosis *diagnosis = shortfall->diagnosis;
    Subscript subscript = shortfall->subscript;
    const Statement *statement = shortfall->cause == CAUSE_LOOP
                                     ? subscript_loop(diagnosis, subscript)
                                     : subscript_guard(diagnosis, subscript);
    switch (shortfall->cause) {
    case CAUSE_GRID:
        *at = find_grid_line(diagnosis, shortfall->launch);
        *at = at->line ? *at : launch_line(diagnosis, shortfall->launch);
        if (gaps_lack_rows(shortfall))
            return "The kernel uses `threadIdx.y`, but the launch has only one row of threads.";
        return say("The grid ends there: it has %s in all.", say_threads(shortfall->launch));
    case CAUSE_ARGUMENT:
        *at = launch_line(diagnosis, shortfall->launch);
        return say("The launch tells it of only %" PRIu64 ", though it has threads for all.",
                   shortfall->run);
    case CAUSE_LAUNCHES:
        *at = launch_line(diagnosis, shortfall->launch);
        return "This launch is made more than once, and writes the same elements again.";
    case CAUSE_GUARD:
    case CAUSE_LOOP:
        *at = lexeme_line(statement->head);
        return shortfall->cause == CAUSE_LOOP ? "This loop does not reach them."
                                              : say("The test `%s` keeps threads from them.",
                                                    span_text(statement_condition(statement)));
    case CAUSE_INDEX:
        break;
    }
    const Lexeme *definition = subscript_definition(subscript);
    const char *index =
        subscript.index.first ? say("The index `%s`", span_text(subscript.index)) : "This index";
    bool is_repeated = shortfall->is_uneven ||
                       (shortfall->accesses->launches == 1 && shortfall->accesses->actor.is_write &&
                        shortfall->accesses->bytes > shortfall->accesses->covered);
    *at = definition ? lexeme_line(definition) : subscript.at;
    return say("%s misses them%s.", index,
               is_repeated ? ", and comes to others more than once" : "");
}

Finding *gaps_describe(const Shortfall *shortfall)
{
    Diagnosis *diagnosis = shortfall->diagnosis;
    const BufferUse *use = shortfall->use;
    bool is_result = shortfall->accesses->actor.is_write;
    const char *what = say_name(shortfall->name, "the buffer");
    SourceLine at = {0};
    const char *cause = say_cause(shortfall, &at);
    Finding *finding = finding_new(is_result ? FINDING_PARTLY_WRITTEN : FINDING_PARTLY_READ,
                                   at.file, at.line, "`%s` never %s %s: %s. %s",
                                   shortfall->launch->kernel->name, is_result ? "writes" : "reads",
                                   say_share(shortfall), say_gaps(shortfall), cause);
    relate(finding, shortfall->subscript.at,
           say("%s is %s here", what, is_result ? "written" : "read"));
    if (shortfall->cause != CAUSE_GRID) {
        const Statement *guard = subscript_guard(diagnosis, shortfall->subscript);
        relate_definitions(diagnosis, finding, shortfall->subscript.index);
        relate(finding, lexeme_line(guard ? guard->head : NULL),
               "this decides which threads do so");
    }
    relate_callers(diagnosis, finding, &shortfall->accesses->actor);
    relate_shape(diagnosis, finding, shortfall->launch);
    if (shortfall->gaps == &use->unwritten && use->loads.actor.launch)
        relate(finding, launch_line(diagnosis, use->loads.actor.launch),
               "this launch reads the missing elements");
    else if (is_result)
        relate_site(diagnosis, finding, use->fetched, "this copies the missing elements too");
    relate_site(diagnosis, finding, use->filled,
                is_result ? "the missing elements keep what they get here"
                          : say("%s is filled here", what));
    return finding;
}
