// What the files that describe problems share. Every text here lasts for ever.
#pragma once

#include "checker/debuginfo/debug.h"
#include "checker/debuginfo/source.h"
#include "checker/debuginfo/uses.h"
#include "checker/diagnose/diagnose.h"

struct Diagnosis {
    const Trace *trace;
    const Build *build;
    Debug *debug;
    Sources *sources;
    const char *first_file; // Its lines go without its name.
    const char *subject;    // Set by a describer: later findings of this kind about it are echoes.
};

// names.c: finding the program's name for a piece of memory.

typedef struct {
    const char *text; // NULL if it has no name.
    SourceLine declared;
    uint64_t value;
    const char *element; // The type of what it points to or holds, if that is known.
    uint64_t element_size;
} Name;

// The host variable that holds an address, or the pointer that it was most likely made from.
Name name_address(Diagnosis *diagnosis, const CallSite *site, uint64_t address);
// What the program calls an allocation at a site, or else called it when it was made.
Name name_allocation(Diagnosis *diagnosis, const CallSite *site, const Allocation *allocation);
// One of a runtime call's arguments, as it was written.
Name name_argument(Diagnosis *diagnosis, const CallSite *site, int argument);
// The same, by what it is for. It has no name if `site` is NULL, or if the call has no such one.
Name name_role(Diagnosis *diagnosis, const CallSite *site, ArgumentRole role);
// The text of an argument that is no pointer, or NULL.
const char *argument_text(Diagnosis *diagnosis, const CallSite *site, int argument);
// One of a launch's arguments, as it was written.
Name name_launch_argument(Diagnosis *diagnosis, const Launch *launch, int parameter);
// A kernel's parameter as it is declared, and its name alone. Either may be NULL.
const char *parameter_declaration(Diagnosis *diagnosis, const Kernel *kernel, int parameter);
const char *parameter_name(Diagnosis *diagnosis, const Kernel *kernel, int parameter);
// The line at which a kernel sets its own copy of a parameter, or line zero.
SourceLine parameter_assignment(Diagnosis *diagnosis, const Kernel *kernel, int parameter);
// The parameter that holds the pointer from which an address was made, or NO_ARGUMENT.
int find_parameter(Diagnosis *diagnosis, const Launch *launch, uint64_t address, uint64_t *value);

// words.c: pieces of sentences.

const char *say(const char *format, ...) G_GNUC_PRINTF(1, 2);
// The name in backquotes, or `otherwise`.
const char *say_name(Name name, const char *otherwise);
const char *say_count(uint64_t count, const char *noun);
// "thread 3 of block 1 in `scale`", "`cudaMemcpy`", "`printf`" or "the host".
const char *say_actor(const Actor *actor);
const char *say_thread(const Actor *actor);
const char *say_block(const Actor *actor); // Its position alone.
// The runtime function, as the program called it.
const char *say_call(const CallSite *site);
const char *say_allocation(Diagnosis *diagnosis, const CallSite *site,
                           const Allocation *allocation);
// "`tile[0][1]`", or NULL unless the address is in a shared array of two dimensions.
const char *say_cell(const Allocation *allocation, uint64_t address);
// "element 8 of `x`, which holds 8 ints", in bytes where elements do not fit.
const char *say_element(Name name, const char *what, int64_t offset, uint64_t size, uint64_t whole);

SourceLine place_line(const Diagnosis *diagnosis, DeviceLine device_line);
SourceLine finding_line(const Finding *finding);
SourceLine actor_line(Diagnosis *diagnosis, const Actor *actor);

// A finding at the actor's line. Its first letter is made a capital.
Finding *blame(Diagnosis *diagnosis, FindingKind kind, const Actor *actor, const char *message);
void relate(Finding *finding, SourceLine at, const char *note);
// The line of the other party to a race or a barrier.
void relate_party(Finding *finding, SourceLine at, const char *note);
void relate_site(Diagnosis *diagnosis, Finding *finding, const CallSite *site, const char *note);
void relate_declaration(Finding *finding, Name name);
// Where an allocation was freed.
void relate_free(Diagnosis *diagnosis, Finding *finding, const Allocation *allocation,
                 const char *name);
// Where it was made. It goes by the name that it has at `site`.
void relate_allocation(Diagnosis *diagnosis, Finding *finding, const Allocation *allocation,
                       const CallSite *site);
// The calls and the launch that led to an actor.
void relate_callers(Diagnosis *diagnosis, Finding *finding, const Actor *actor);

// texts.c. The build's files, and the sources that the program has supplied while it runs.
UserFiles texts_user_files(const Diagnosis *diagnosis);
// Gives a finding in such a source its line's text, and the call that supplied it.
void texts_quote(Diagnosis *diagnosis, Finding *finding);

// leads.c
void relate_definitions(Diagnosis *diagnosis, Finding *finding, LexemeSpan code);
// The last use of a host variable, from its declaration to a line of that file, that passes a test.
SourceLine find_use(Diagnosis *diagnosis, Name name, SourceLine until, UseTest *test);
// For the mask that a line passes to a warp's function.
void relate_mask(Diagnosis *diagnosis, Finding *finding, SourceLine at);
void relate_subscripts(Diagnosis *diagnosis, Finding *finding, SourceLine at);
// For the subscripts on the finding's own line, and the test around it.
void relate_index(Diagnosis *diagnosis, Finding *finding);
// For the size that a call was given. `site` may be NULL.
void relate_size(Diagnosis *diagnosis, Finding *finding, const CallSite *site);
// Where the variable that holds a launch's grid is set, or line zero.
SourceLine find_grid_line(Diagnosis *diagnosis, const Launch *launch);
void relate_shape(Diagnosis *diagnosis, Finding *finding, const Launch *launch);

// echoes.c. Whether the problem at an index of the sorted log only follows from another.
bool is_echo(const Diagnosis *diagnosis, unsigned index);

// threads.c. The element that a problem's parties meet at.
const char *say_target(Diagnosis *diagnosis, const Problem *problem);

// flights.c. Where some asynchronous work began, and the calls that led there.
void relate_start(Diagnosis *diagnosis, Finding *finding, const Actor *actor, const char *note);

// textures.c. "texel (3, 4) of `image`", for a problem whose allocation is an array.
const char *say_texel(Diagnosis *diagnosis, const Problem *problem);

// graphs.c. Why nothing orders the work of two sites, which are nodes of one graph.
const char *say_missing_dependency(Diagnosis *diagnosis, const CallSite *one,
                                   const CallSite *other);

// skips.c. The branch by which threads went round the barrier at a line of a kernel; or line zero,
// if they may have returned before it.
SourceLine find_skipping_branch(Diagnosis *diagnosis, SourceLine barrier);

// A describer returns NULL if the problem turns out to be none.
typedef Finding *Describer(Diagnosis *diagnosis, const Problem *problem);

#define X(name, describer, flags) Describer describe_##describer;
PROBLEM_KINDS(X)
#undef X
// Cases of PROBLEM_POINTER and of PROBLEM_UNWRITTEN.
Describer describe_overrun, describe_unmapped, describe_zero_divisor;

// pointers.c. Whether a fault in an allocation is the host's `free` or `delete` at work on it.
bool faults_in_free(Diagnosis *diagnosis, const Problem *problem);
