// Good pointers used badly: bounds, alignment and lifetime.
#include "checker/diagnose/words.h"
#include "checker/trace/calls.h"

#include <inttypes.h>

static const char *verb(const Problem *problem)
{
    return problem->actor.is_write ? "writes" : "reads";
}

// A call's whole range, where a kernel's access would be one element.
static const char *say_range(const Problem *problem, const char *what, int64_t offset,
                             uint64_t whole)
{
    return say("%s %s %s %s%s, which holds %s", verb(problem), say_count(problem->size, "byte"),
               problem->actor.is_write ? "to" : "from",
               offset ? say("offset %" PRId64 " of ", offset) : "", what, say_count(whole, "byte"));
}

Finding *describe_overrun(Diagnosis *diagnosis, const Problem *problem)
{
    const Allocation *allocation = problem->allocation;
    const CallSite *site = problem->actor.site;
    const char *what = say_allocation(diagnosis, site, allocation);
    int64_t offset = (int64_t)(problem->address - allocation->base);
    const char *act = problem->argument != NO_ARGUMENT
                          ? say_range(problem, what, offset, allocation->size)
                          : say("%s %s", verb(problem),
                                say_element(name_allocation(diagnosis, site, allocation), what,
                                            offset, problem->size, allocation->size));
    Finding *finding = blame(diagnosis, FINDING_OUT_OF_BOUNDS, &problem->actor,
                             say("%s %s.", say_actor(&problem->actor), act));
    if (allocation->kind == MEMORY_DYNAMIC_SHARED)
        relate_site(diagnosis, finding, site,
                    say("the launch asks for %s of dynamic shared memory",
                        say_count(allocation->size, "byte")));
    relate_allocation(diagnosis, finding, allocation, problem->actor.site);
    if (problem->argument == NO_ARGUMENT)
        relate_index(diagnosis, finding);
    else
        relate_size(diagnosis, finding, site);
    // No test of the index stands between a grid that is too large and the buffer's end.
    if (problem->actor.launch && problem->actor.block > 0 && offset >= 0 &&
        memory_is(allocation->kind, MEMORY_IS_GLOBAL) &&
        !sources_guard(diagnosis->sources, finding_line(finding)).line)
        relate(finding, find_grid_line(diagnosis, problem->actor.launch),
               say("the grid is sized here, at %s",
                   say_count(dim3_volume(problem->actor.launch->grid), "block")));
    if (allocation->kind == MEMORY_DYNAMIC_SHARED)
        relate_shape(diagnosis, finding, problem->actor.launch);
    else if (offset >= 0)
        relate_size(diagnosis, finding, allocation->allocated);
    diagnosis->subject =
        say("%" PRIx64 " %s", site_hash(allocation->allocated), allocation->allocated ? "" : what);
    return finding;
}

// Whether the access is that of a function which looks for the end of a string.
static bool seeks_nul(const Problem *problem, Name name)
{
    ActorKind actor = actor_kind(&problem->actor);
    // One byte at a time is the program's own loop. More is a library function without a name.
    bool is_seeker =
        actor == ACTOR_OTHER_FUNCTION || (actor == ACTOR_HOST_CODE && problem->size > 1);
    return is_seeker && name.element_size == 1 && !problem->actor.is_write &&
           problem->address == problem->target.host_base + problem->target.host_size;
}

static const char *say_host_overrun(const Problem *problem, Name name, const char *what)
{
    uint64_t whole = problem->target.host_size;
    int64_t offset = (int64_t)(problem->address - problem->target.host_base);
    if (whole == 0)
        return say("%s outside %s", verb(problem), what);
    if (seeks_nul(problem, name))
        return say("reads past the end of %s, whose %s hold no terminating NUL", what,
                   say_count(whole, "byte"));
    switch (actor_kind(&problem->actor)) {
    case ACTOR_RUNTIME_CALL:
        return say_range(problem, what, offset, whole);
    case ACTOR_HOST_CODE:
        return say("%s %s", verb(problem), say_element(name, what, offset, problem->size, whole));
    default:
        return say("%s outside %s, which holds %s", verb(problem), what, say_count(whole, "byte"));
    }
}

Finding *describe_host_bounds(Diagnosis *diagnosis, const Problem *problem)
{
    if (problem->pointer == POINTER_PLACEHOLDER)
        return describe_pointer(diagnosis, problem);
    const CallSite *site = problem->actor.site;
    const char *actor = say_actor(&problem->actor);
    Name name = name_address(
        diagnosis, site, problem->target.host_size ? problem->target.host_base : problem->address);
    if (!name.text)
        name = name_argument(diagnosis, site, problem->argument);
    const char *what = say_name(name, "a host buffer");
    FindingKind kind = problem->pointer == POINTER_FREED      ? FINDING_USE_AFTER_FREE
                       : problem->pointer == POINTER_DANGLING ? FINDING_DANGLING_POINTER
                                                              : FINDING_OUT_OF_BOUNDS;
    const char *act =
        kind == FINDING_OUT_OF_BOUNDS
            ? say_host_overrun(problem, name, what)
            : say("%s %s after %s", verb(problem), what,
                  kind == FINDING_USE_AFTER_FREE ? "it was freed" : "its scope has ended");
    Finding *finding = blame(diagnosis, kind, &problem->actor, say("%s %s.", actor, act));
    relate(finding, find_use(diagnosis, name, finding_line(finding), use_is_assignment),
           say("%s is set here", what));
    relate_declaration(finding, name);
    if (kind == FINDING_USE_AFTER_FREE)
        relate(finding, find_use(diagnosis, name, finding_line(finding), use_is_freed),
               say("%s is freed here", what));
    if (kind == FINDING_OUT_OF_BOUNDS && site->call == CALL_NONE)
        relate_index(diagnosis, finding);
    else if (kind == FINDING_OUT_OF_BOUNDS)
        relate_size(diagnosis, finding, site);
    diagnosis->subject = name.text;
    return finding;
}

Finding *describe_lost_registration(Diagnosis *diagnosis, const Problem *problem)
{
    const Launch *launch = problem->other.launch;
    Name name = name_allocation(diagnosis, problem->actor.site, problem->allocation);
    const char *what = say_name(name, "host memory");
    Finding *finding = blame(
        diagnosis, FINDING_USE_AFTER_FREE, &problem->actor,
        say("%s uses %s, which is still registered but has been freed.",
            launch ? say("`%s`", launch->kernel->name) : say_call(problem->actor.site), what));
    relate_site(diagnosis, finding, problem->allocation->allocated,
                say("%s is registered here", what));
    relate(finding, find_use(diagnosis, name, finding_line(finding), use_is_freed),
           say("%s is freed here", what));
    return finding;
}

Finding *describe_misaligned(Diagnosis *diagnosis, const Problem *problem)
{
    const char *what = say_allocation(diagnosis, problem->actor.site, problem->allocation);
    Finding *finding =
        blame(diagnosis, FINDING_MISALIGNED, &problem->actor,
              say("%s %s %s at offset %" PRIu64
                  " of %s. An access of that size must start at a multiple of %" PRIu64 ".",
                  say_actor(&problem->actor), verb(problem), say_count(problem->size, "byte"),
                  problem->address - problem->allocation->base, what, problem->size));
    relate_index(diagnosis, finding);
    return finding;
}

Finding *describe_pitch(Diagnosis *diagnosis, const Problem *problem)
{
    const Allocation *allocation = problem->allocation;
    const char *what = say_allocation(diagnosis, problem->actor.site, allocation);
    Finding *finding =
        blame(diagnosis, FINDING_OUT_OF_BOUNDS, &problem->actor,
              say("`%s` writes to %s as if its rows were %s apart, but its pitch is %" PRIu64
                  ". The writes land in the padding after a row.",
                  problem->actor.launch->kernel->name, what, say_count(allocation->width, "byte"),
                  allocation->pitch));
    relate_index(diagnosis, finding);
    relate_allocation(diagnosis, finding, allocation, problem->actor.site);
    return finding;
}

static const char *say_origin(const Allocation *allocation)
{
    if (!allocation)
        return "host memory that CUDA did not allocate";
    if (allocation->name)
        return "a variable, not an allocation";
    return allocation->kind == MEMORY_HEAP         ? "memory that a kernel allocated"
           : allocation->kind == MEMORY_REGISTERED ? "host memory that is only registered"
           : allocation->kind == MEMORY_PINNED
               ? "pinned host memory"
               : say("memory from %s",
                     allocation->allocated ? say_call(allocation->allocated) : "CUDA");
}

Finding *describe_free(Diagnosis *diagnosis, const Problem *problem)
{
    const Allocation *allocation = problem->allocation;
    const CallSite *site = problem->actor.site;
    if (problem->pointer == POINTER_UNSET || problem->pointer == POINTER_NULL ||
        problem->pointer == POINTER_WILD)
        return describe_pointer(diagnosis, problem);
    ActorKind actor = actor_kind(&problem->actor);
    bool is_runtime = actor == ACTOR_RUNTIME_CALL;
    uint64_t start = allocation ? allocation->base : problem->target.host_base;
    Name name = problem->actor.launch ? (Name){0}
                : is_runtime
                    ? name_role(diagnosis, site, ARGUMENT_TARGET)
                    : name_address(diagnosis, site, MAX(problem->address, allocation ? start : 0));
    const char *what = say_name(name, "a pointer");
    const char *why =
        problem->pointer == POINTER_FREED ? "has already been freed"
        : (allocation ? is_runtime || problem->actor.launch : problem->target.host_size > 0) &&
                problem->address != start && problem->pointer != POINTER_PLACEHOLDER
            ? say("points %s from the start of its allocation",
                  say_count((uint64_t)ABS((int64_t)(problem->address - start)), "byte"))
        : allocation || is_runtime ? say("points to %s", say_origin(allocation))
                                   : "did not come from the matching allocator. `free` goes with "
                                     "`malloc`, `delete` with `new`, and `delete[]` with `new[]`";
    Finding *finding = blame(
        diagnosis, problem->pointer == POINTER_FREED ? FINDING_DOUBLE_FREE : FINDING_INVALID_FREE,
        &problem->actor,
        say("%s %s %s, which %s.", say_actor(&problem->actor),
            actor == ACTOR_THREAD || actor == ACTOR_HOST_CODE ? "frees" : "is given", what, why));
    if (allocation && problem->pointer == POINTER_FREED)
        relate_free(diagnosis, finding, allocation, say_allocation(diagnosis, site, allocation));
    if (allocation)
        relate_allocation(diagnosis, finding, allocation, problem->actor.site);
    relate(finding, find_use(diagnosis, name, finding_line(finding), use_is_assignment),
           say("%s is set here", what));
    Name freed = name_role(diagnosis, allocation ? allocation->freed : NULL, ARGUMENT_TARGET);
    if (freed.text)
        relate(finding, find_use(diagnosis, freed, finding_line(finding), use_is_assignment),
               say("`%s` is set here", freed.text));
    if (!allocation)
        relate_declaration(finding, name);
    if (!allocation && problem->pointer == POINTER_FREED)
        relate(
            finding,
            find_use(diagnosis, name, (SourceLine){finding->file, finding->line - 1}, use_is_freed),
            say("%s is freed here", say_name(name, "it")));
    return finding;
}

// After a swap, the program may well free a pointer of that name.
static void relate_namesake(Diagnosis *diagnosis, Finding *finding, const Allocation *leaked)
{
    const char *name = name_allocation(diagnosis, NULL, leaked).text;
    enum { MAX_SEARCHED = 64 };
    const GList *link = diagnosis->trace->memory.freed.head;
    for (unsigned i = 0; name && link && i < MAX_SEARCHED; link = link->next, i++) {
        const Allocation *other = link->data;
        if (other->freed && other->allocated && other->freed->serial > leaked->allocated->serial &&
            g_strcmp0(name_role(diagnosis, other->freed, ARGUMENT_TARGET).text, name) == 0)
            relate_site(diagnosis, finding, other->freed,
                        say("by this line `%s` points to another allocation", name));
    }
}

Finding *describe_leak(Diagnosis *diagnosis, const Problem *problem)
{
    if (actor_line(diagnosis, &problem->actor).line == 0)
        return NULL; // A library's own.
    const char *what = problem->allocation->kind == MEMORY_HEAP
                           ? "a kernel's own buffer"
                           : say_allocation(diagnosis, NULL, problem->allocation);
    Finding *finding =
        blame(diagnosis, FINDING_LEAK, &problem->actor,
              problem->count > 1
                  ? say("%s is allocated here and never freed, %" PRIu64 " times over: %s in all.",
                        what, problem->count, say_count(problem->leaked_bytes, "byte"))
                  : say("%s is allocated here, with %s, and never freed.", what,
                        say_count(problem->leaked_bytes, "byte")));
    if (problem->allocation->allocated)
        relate_namesake(diagnosis, finding, problem->allocation);
    return finding;
}

Finding *describe_host_leak(Diagnosis *diagnosis, const Problem *problem)
{
    if (actor_line(diagnosis, &problem->actor).line == 0)
        return NULL; // A library's own, or a container's.
    return blame(diagnosis, FINDING_HOST_LEAK, &problem->actor,
                 say("host memory is allocated here and never freed: %s%s.",
                     say_count(problem->leaked_bytes, "byte"),
                     problem->count > 1 ? say(" in %s", say_count(problem->count, "block")) : ""));
}
