// Runtime calls that are wrong in themselves, or that are missing.
#include "checker/diagnose/words.h"
#include "checker/trace/misuses.h"

#include <inttypes.h>

Finding *describe_direction(Diagnosis *diagnosis, const Problem *problem)
{
    const CallSite *site = problem->actor.site;
    const char *end = problem->actor.is_write ? "destination" : "source";
    const char *name = say_name(name_argument(diagnosis, site, problem->argument), "it");
    bool is_host = problem->pointer == POINTER_HOST;
    Finding *finding = blame(diagnosis, FINDING_WRONG_DIRECTION, &problem->actor,
                             say("%s is told that its %s is on the %s, but %s points to %s memory.",
                                 say_call(site), end, is_host ? "device" : "host", name,
                                 is_host ? "host" : "device"));
    if (is_host)
        relate_declaration(finding, name_argument(diagnosis, site, problem->argument));
    return finding;
}

Finding *describe_overlap(Diagnosis *diagnosis, const Problem *problem)
{
    const CallSite *site = problem->actor.site;
    uint64_t base = problem->allocation->base;
    return blame(diagnosis, FINDING_OVERLAPPING_COPY, &problem->actor,
                 say("%s copies from offset %" PRIu64 " of %s to offset %" PRIu64
                     ", and the two ranges overlap. A byte may be overwritten before it is read.",
                     say_call(site), problem->copy_source - base,
                     say_allocation(diagnosis, site, problem->allocation),
                     problem->address - base));
}

Finding *describe_symbol(Diagnosis *diagnosis, const Problem *problem)
{
    const CallSite *site = problem->actor.site;
    return blame(
        diagnosis, FINDING_SYMBOL_MISUSE, &problem->actor,
        say("%s needs a `__device__` or `__constant__` variable itself, and %s is not one.",
            say_call(site),
            say_name(name_argument(diagnosis, site, problem->argument), "what it is given")));
}

static const char *say_shape_fault(const Launch *launch, const ShapeFault *fault)
{
    Dim3 grid = launch->grid;
    Dim3 largest = fault->largest_grid;
    const char *limit = say("where the limit is %" PRIu64, fault->most);
    switch (fault->limit) {
    case SHAPE_EMPTY_GRID:
        return "a grid of zero blocks";
    case SHAPE_EMPTY_BLOCK:
        return "blocks of zero threads";
    case SHAPE_BLOCK_THREADS:
        return say("%" PRIu64 " threads in a block, %s", dim3_volume(launch->block), limit);
    case SHAPE_BLOCK_REGISTERS:
        return say("%" PRIu64
                   " threads of %u registers each, where a block has registers for %" PRIu64,
                   dim3_volume(launch->block), launch->kernel->resources.registers, fault->most);
    case SHAPE_BLOCK_DEPTH:
        return say("blocks that are %u threads deep, %s", launch->block.z, limit);
    case SHAPE_GRID_SIZE:
        return say("a grid of %u by %u by %u blocks, where the limit is %u by %u by %u", grid.x,
                   grid.y, grid.z, largest.x, largest.y, largest.z);
    case SHAPE_SHARED_BYTES:
        return say("%" PRIu64 " bytes of dynamic shared memory, %s", launch->shared, limit);
    case SHAPE_RESIDENT_BLOCKS:
        return say("%" PRIu64 " blocks that must all run at once, where %s has room for %" PRIu64,
                   dim3_volume(grid), fault->card ? say("an %s", fault->card) : "this GPU",
                   fault->most);
    case SHAPE_CLUSTER_MISSING:
        return "no size for the clusters that it needs";
    case SHAPE_CLUSTER_ON_OLD_CARD:
        return "clusters, which need compute capability 9.0, as `-arch=sm_90` gives";
    case SHAPE_CLUSTER_DIFFERS:
        return "clusters of another size than the one that it requires";
    case SHAPE_CLUSTER_REMAINDER:
        return say(
            "a grid of %u by %u by %u blocks, which clusters of %u by %u by %u do not divide",
            grid.x, grid.y, grid.z, launch->cluster.x, launch->cluster.y, launch->cluster.z);
    case SHAPE_CLUSTER_BLOCKS:
        return say("%" PRIu64 " blocks in a cluster, %s", dim3_volume(launch->cluster), limit);
    case SHAPE_FITS:
        break;
    }
    g_assert_not_reached();
}

Finding *describe_launch_shape(Diagnosis *diagnosis, const Problem *problem)
{
    Finding *finding =
        blame(diagnosis, FINDING_INVALID_LAUNCH, &problem->actor,
              say("`%s` is launched with %s. It does not run.", problem->other.launch->kernel->name,
                  say_shape_fault(problem->other.launch, &problem->shape)));
    relate_shape(diagnosis, finding, problem->other.launch);
    // A child for each row or vertex often has nothing to do.
    finding->is_error = !problem->actor.launch || problem->shape.limit != SHAPE_EMPTY_GRID;
    return finding;
}

Finding *describe_heap_in_call(Diagnosis *diagnosis, const Problem *problem)
{
    const CallSite *site = problem->actor.site;
    Finding *finding = blame(
        diagnosis, FINDING_FAILED_CALL, &problem->actor,
        say("%s is given %s, which a kernel allocated%s. Only kernels may use the device heap.",
            say_call(site), say_name(name_argument(diagnosis, site, problem->argument), "memory"),
            problem->status ? say(", and fails with `%s`",
                                  site_status_name(problem->actor.site, problem->status))
                            : ""));
    relate(finding, place_line(diagnosis, problem->allocation->declared),
           "the kernel allocates it here");
    return finding;
}

// What the other call of a misuse has to do with it.
static const char *say_lead(const Problem *problem)
{
    const CallSite *site = problem->other.site;
    return problem->misuse == MISUSE_CAPTURE_UNJOINED     ? "nothing waits for this work"
           : problem->misuse == MISUSE_CYCLE              ? "this node is on the cycle"
           : problem->misuse == MISUSE_BARRED_FROM_BODY   ? "that node is added here"
           : problem->misuse == MISUSE_GRAPH_MEMORY_GONE  ? "the graph frees it here"
           : call_is(site->call, CALL_ALLOCATES_IN_ORDER) ? "the graph allocates it here"
           : site->call == CALL_cudaStreamBeginCapture ||
                   site->call == CALL_cudaStreamBeginCaptureToGraph
               ? "the capture begins here"
               : "it is destroyed here";
}

Finding *describe_misuse(Diagnosis *diagnosis, const Problem *problem)
{
    static const char *const words_of[] = {
#define X(name, words) [MISUSE_##name] = (words),
        MISUSES(X)
#undef X
    };
    Finding *finding = blame(diagnosis, FINDING_FAILED_CALL, &problem->actor,
                             say("%s %s, and fails with `%s`.", say_call(problem->actor.site),
                                 words_of[problem->misuse],
                                 site_status_name(problem->actor.site, problem->status)));
    if (problem->other.site)
        relate_site(diagnosis, finding, problem->other.site, say_lead(problem));
    return finding;
}

// A call that fails through no misuse is a mistake only if the program pays no heed.
Finding *describe_failed_call(Diagnosis *diagnosis, const Problem *problem)
{
    const CallSite *site = problem->actor.site;
    const char *status = site_status_name(problem->actor.site, problem->status);

    // A program may test the pointer and not the status. Where an allocation was made to fail, what
    // the program does next is judged, and shows whether it looked.
    // A spoilt capture is an echo of the call that spoilt it.
    // An update also tells of its failure in a structure, so what is launched next is judged.
    if (problem->was_noticed || problem->status == STATUS_UPDATE_FAILURE ||
        (problem->status == STATUS_CAPTURE_INVALIDATED && diagnosis->trace->has_failed_call) ||
        (problem->status == STATUS_OUT_OF_MEMORY && site == diagnosis->trace->injected) ||
        !sources_drops_result(diagnosis->sources, diagnose_line(diagnosis, site), site_name(site)))
        return NULL;
    return blame(diagnosis, FINDING_FAILED_CALL, &problem->actor,
                 say("%s fails with `%s`, and the program carries on without looking.",
                     say_call(site), status));
}

// A copy's parameters may be a structure, one of whose sizes was set in another by mistake. That
// one then has it set twice.
static const Lexeme *find_misplaced_size(Diagnosis *diagnosis, const CallSite *copy)
{
    LexemeSpan earlier = sources_until(diagnosis->sources, diagnose_line(diagnosis, copy));
    for (const Lexeme *size = earlier.after;
         size > earlier.first && statement_function(size - 1);) {
        const Lexeme *first = (--size)->statement->span.first;
        if (lexeme_is(size, "width height depth WidthInBytes Height Depth") &&
            lexeme_is(size + 1, "=") && lexeme_is(size - 1, ".") &&
            uses_find_last((LexemeSpan){statement_function(size)->span.first, first},
                           span_text((LexemeSpan){first, size + 1}), use_is_assignment))
            return first;
    }
    return NULL;
}

static Finding *describe_empty_copy(Diagnosis *diagnosis, CallSite *copy, const char *what)
{
    const Lexeme *misplaced = call_argument(copy->call, ARGUMENT_BYTES) == NO_ARGUMENT
                                  ? find_misplaced_size(diagnosis, copy)
                                  : NULL;
    SourceLine at = misplaced ? lexeme_line(misplaced) : diagnose_line(diagnosis, copy);
    Finding *finding = finding_new(
        FINDING_RESULT_NOT_COPIED, at.file, at.line,
        "%s is given a size of zero, so the result in %s never reaches the host.%s", say_call(copy),
        what,
        misplaced ? say(" This line sets a size of `%s` for the second time.", misplaced->text)
                  : "");
    relate_size(diagnosis, finding, copy);
    return finding;
}

Finding *describe_result_unused(Diagnosis *diagnosis, const Problem *problem)
{
    const Launch *launch = problem->other.launch;
    // Pointers may have been swapped since the launch.
    const char *what = say_allocation(
        diagnosis, problem->other.site ? problem->other.site : launch->site, problem->allocation);
    CallSite *empty = diagnosis->trace->empty_copy;
    Finding *finding =
        empty && empty->serial > launch->site->serial && !problem->actor.site
            ? describe_empty_copy(diagnosis, empty, what)
        : problem->actor.site
            ? blame(diagnosis, FINDING_RESULT_NOT_COPIED, &problem->actor,
                    say("%s overwrites what the kernel left in %s. That result never reaches the "
                        "host.",
                        say_call(problem->actor.site), what))
            : blame(diagnosis, FINDING_RESULT_NOT_COPIED, &(Actor){.site = launch->site},
                    say("what `%s` writes to %s is never copied back to the host.",
                        launch->kernel->name, what));
    relate(finding, place_line(diagnosis, problem->allocation->stored),
           say("the kernel writes to %s here", what));
    relate_site(diagnosis, finding, launch->site,
                say("`%s` is launched here", launch->kernel->name));
    relate_site(diagnosis, finding, problem->other.site, "this copies something else");
    relate_site(diagnosis, finding, empty,
                "this copies nothing, since a size that it is given is zero");
    for (uint32_t i = 0; i < launch->kernel->parameter_count; i++)
        if (launch_pointer(launch, i))
            relate(finding, parameter_assignment(diagnosis, launch->kernel, (int)i),
                   "this changes only the kernel's own copy of the pointer");
    relate_site(diagnosis, finding, problem->allocation->freed, say("%s is freed here", what));
    return finding;
}

Finding *describe_output_lost(Diagnosis *diagnosis, const Problem *problem)
{
    const Launch *launch = problem->actor.launch;
    Finding *finding =
        blame(diagnosis, FINDING_OUTPUT_LOST, &(Actor){.site = launch->site},
              say("the program ends without waiting for `%s`, so what that kernel prints is lost.",
                  launch->kernel->name));
    relate(finding, place_line(diagnosis, problem->actor.device_line), "the kernel prints here");
    const GArray *lines = debug_lines(diagnosis->debug, launch->site);
    SourceLine outermost = g_array_index(lines, SourceLine, MAX(lines->len, 1) - 1);
    const Statement *function = sources_function(diagnosis->sources, outermost, NULL);
    if (function) {
        LexemeSpan rest = {sources_code(diagnosis->sources, outermost).first, function->span.after};
        const Lexeme *last = uses_find_last(rest, "return", NULL);
        relate(finding, lexeme_line(last ? last : rest.after - 1), "the program ends here");
    }
    return finding;
}
