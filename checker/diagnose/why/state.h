// What the files that answer a WhyRequest share.
#pragma once

#include "checker/diagnose/elements.h"
#include "checker/diagnose/peek.h"
#include "checker/diagnose/why/why.h"
#include "checker/simulator/trail.h"

// Some memory that the program has a name for.
typedef struct {
    Allocation *allocation;
    uint64_t start; // In that.
    Name name;
    uint64_t element_size;
    uint64_t columns; // Zero unless it is known to have rows.
    bool is_typed;
    ElementType type;
    uint64_t sought_at; // The serial of the last site at which those were looked for.
    unsigned searches;
    bool is_input;   // The host has sent it something, or shares it.
    bool is_strange; // The solution sends nothing like it.
    bool is_altered; // It sends other bytes, under the same name.
    bool is_settled; // Its name is one that a launch knows.
    uint64_t digest; // Of what was sent.
} Buffer;

// The bytes that were asked about, as they were at the time.
typedef struct {
    Region region;
    const char *text; // Of an element.
    bool is_typed;
    ElementType type;
    uint8_t *bytes; // NULL until they have been taken.
    NodeId *marks;
    uint32_t cue_count;
    bool is_fetched;   // The host copied them back,
    CallSite *fetcher; // in this call, if a call did.
    bool is_unknown;   // There was no time to compute them all.
} Subject;

struct Why {
    Stepper stepper;
    Diagnosis *diagnosis;
    Host *host;
    Trail *trail;
    const WhyRequest *request;
    const char *element; // Without its moment.
    uint64_t moment;
    Subject sought; // Where the name last led.
    Subject taken;
    const char *complaint; // Why the name leads nowhere.
    GPtrArray *names;      // Those that would have led somewhere.
    GHashTable *buffers;   // A list for each allocation.
    GPtrArray *inputs;     // Buffer
    bool lacks_input;      // Nothing is like one of the solution's.
    GArray *launched;      // The SourceLine of each launch.
    GArray *uploads;       // Copies that have yet to be digested.
    uint8_t *reached;      // For each node: zero, or its Reach in the latest walk.
    GArray *walked;        // Those nodes.
};

// question.c

// What some text names at a site. If it names nothing, it may set the complaint.
bool question_resolve(Why *why, const Peek *peek, const char *text, Subject *subject,
                      uint64_t *host_address);

// buffers.c

Buffer *buffers_find(Why *why, const CallSite *site, Allocation *allocation, uint64_t offset);
// The same for the target of a copy from the host, which may start a buffer of its own.
Buffer *buffers_add_input(Why *why, const CallSite *site, Allocation *allocation, uint64_t offset);
uint64_t buffer_index(const Buffer *buffer, uint64_t offset);
const char *buffer_name(const Buffer *buffer);

// One element of a buffer.
typedef struct {
    Buffer *buffer;
    uint64_t index;
    NodeId node; // That loaded or stored it, or zero.
} Item;

// Sets of items are sorted, and have each once.
GArray *items_new(void);
void items_settle(GArray *items);
// The same, and gives those that it had more than once.
GArray *items_settle_repeats(GArray *items);
void items_add(Why *why, GArray *items, NodeId id);
bool items_have(const GArray *items, Item item);
// "`a[0][0..2]` and `b[1][0]`", or NULL if there are none. A few inputs get their values too.
const char *items_say(const Why *why, const GArray *items, bool gives_values);

// walk.c

typedef enum { REACH_NONE, REACH_STEERS, REACH_FLOWS } Reach;

// What lies behind some bytes.
typedef struct {
    NodeId writer;    // The latest of their marks.
    GArray *flowing;  // Item: the inputs that they were made from,
    GArray *steering; // and the others, which chose among values or paths.
    GArray *repeated; // Those of the first that came by more than one load.
    bool is_partial;
    bool has_unfollowed; // That is for want of some block.
    GPtrArray *authors;  // Of all the nodes.
} Ancestors;

// Also sets `reached`, and puts `walked` in descending order.
Ancestors walk_back(Why *why, const NodeId *marks, uint64_t count);
void ancestors_clear(Ancestors *ancestors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ancestors, ancestors_clear)

// needs.c

// How the inputs of a wrong element differ from those of the right one.
typedef struct {
    GArray *needed; // Item. These are all NULL if that is not known.
    GArray *foreign;
    GArray *missing;
    GArray *repeated;
} Difference;

json_t *needs_list(Why *why);
Difference needs_compare(Why *why, const Ancestors *ancestors);

// story.c. Both take the latest walk.
json_t *story_tell(Why *why, const Ancestors *ancestors, const uint8_t *value);
SourceLine story_line(const Why *why, const Node *node);

// suspects.c
json_t *suspects_find(Why *why, const Ancestors *ancestors, const Difference *difference);

// The marks and the bytes of an element of the request's array start here, in what was taken.
static inline uint64_t why_element_offset(const Why *why, uint64_t index)
{
    return array_offset(why->request->array, index) - why->request->array->offset;
}
