// Finds the bytes that an expression such as `d_c[17]`, `m.rows[2][3]` or `*d_sum` stands for.
#include "checker/debuginfo/dies.h"
#include "checker/debuginfo/types.h"
#include "checker/diagnose/why/state.h"

#include <dwarf.h>
#include <inttypes.h>

// What the start of the text has been found to name.
typedef struct {
    Why *why;
    const Peek *peek;
    const char *text;
    size_t length; // Of that start. It is zero until there is one.
    uint64_t address;
    Dwarf_Die type; // Of what lies there.
    bool is_pointed_to;
    bool is_untyped;
} Start;

static Allocation *find_allocation(const Trace *trace, uint64_t *address)
{
    for (unsigned i = 0; i < trace->memory.variables->len; i++) {
        Allocation *variable = trace->memory.variables->pdata[i];
        if (variable->placeholder && *address - variable->placeholder < variable->size)
            *address += variable->base - variable->placeholder;
    }
    Allocation *allocation = memory_map_find(&trace->memory, *address);
    return allocation && allocation->storage ? allocation : NULL;
}

static void consider(Start *start, const char *path, uint64_t address, Dwarf_Die *type,
                     bool is_pointed_to)
{
    const char *name = g_intern_string(path);
    if (find_allocation(start->peek->trace, &(uint64_t){address}) &&
        !g_ptr_array_find(start->why->names, name, NULL))
        g_ptr_array_add(start->why->names, (void *)name);
    size_t length = strlen(path);
    if (length <= start->length || strncmp(start->text, path, length) != 0 ||
        !strchr("[.-", start->text[length]))
        return;
    start->length = length;
    start->address = address;
    start->is_pointed_to = is_pointed_to;
    start->is_untyped = !type;
    if (type)
        start->type = *type;
}

// A pointer hides the variable that it is, and an outer variable of its name.
static void consider_pointer(const char *path, uint64_t location, Dwarf_Die *pointer, void *data)
{
    Start *start = data;
    uint64_t value = 0;
    Dwarf_Die target;
    if (peek_bytes(start->peek, location, &value, sizeof value) == PEEK_DONE)
        consider(start, path, value, type_of(pointer, &target) ? &target : NULL, true);
}

static void find_start(Start *start)
{
    Diagnosis *diagnosis = start->why->diagnosis;
    g_autoptr(GArray) variables = debug_variables(diagnosis->debug, start->peek->site);
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = &g_array_index(variables, Variable, i);
        type_visit_pointers(&variable->type, variable->name, variable->address, consider_pointer,
                            start);
        consider(start, variable->name, variable->address, &variable->type, false);
    }
    const Launch *launch = start->peek->launch;
    if (!launch ||
        (start->length && find_allocation(start->peek->trace, &(uint64_t){start->address})))
        return;
    // A kernel's own name for it serves too, unless the host has given that to other device memory.
    g_autoptr(GArray) types = debug_argument_types(diagnosis->debug, start->peek->site);
    for (unsigned i = 0; i < MIN(types->len, launch->kernel->parameter_count); i++) {
        const char *name = parameter_name(diagnosis, launch->kernel, (int)i);
        Dwarf_Die plain, target;
        if (!name || type_peel(&g_array_index(types, Dwarf_Die, i), &plain) != DW_TAG_pointer_type)
            continue;
        Start own = {start->why, start->peek, .text = start->text};
        consider(&own, name, launch_pointer(launch, i), type_of(&plain, &target) ? &target : NULL,
                 true);
        *start = own.length ? own : *start;
    }
}

typedef struct {
    const char *name;
    size_t length;
    Start *start;
    bool is_found;
} Member;

static void visit_member(const char *name, Dwarf_Die *type, uint64_t address, void *data)
{
    Member *member = data;
    if (!member->is_found && name && strlen(name) == member->length &&
        strncmp(name, member->name, member->length) == 0) {
        member->start->address = address;
        member->start->type = *type;
        member->is_found = true;
    }
}

static unsigned read_subscripts(const char **rest, uint64_t *subscripts)
{
    unsigned count = 0;
    for (char *end = NULL; **rest == '[' && g_ascii_isdigit((*rest)[1]) && count < MAX_RANK + 1;
         *rest = end + 1) {
        subscripts[count] = g_ascii_strtoull(*rest + 1, &end, 10);
        if (*end != ']' || subscripts[count] > UINT32_MAX * UINT64_C(16))
            break;
        count++;
    }
    return count;
}

// The bytes from one value of each subscript to the next. False if there are too many or too few.
static bool find_strides(Start *start, unsigned count, uint64_t *strides)
{
    unsigned rank = 0;
    Dwarf_Die plain, axis;
    if (start->is_pointed_to)
        strides[rank++] = type_size(&start->type);
    while (rank < count && type_peel(&start->type, &plain) == DW_TAG_array_type) {
        uint64_t size = type_size(&plain);
        EACH_CHILD (axis, &plain)
            if (rank <= MAX_RANK)
                strides[rank++] = size /= MAX(type_axis_length(&axis), 1);
        type_of(&plain, &start->type);
    }
    uint64_t address = start->address;
    Allocation *allocation = find_allocation(start->peek->trace, &address);
    if (rank != 1 || count != 2 || !allocation)
        return rank == count;
    const Buffer *buffer =
        buffers_find(start->why, start->peek->site, allocation, address - allocation->base);
    strides[1] = strides[0];
    strides[0] = allocation->pitch ? allocation->pitch : strides[1] * buffer->columns;
    return strides[0] > 0;
}

// Returns what is wrong with the rest of the text, or NULL.
static const char *follow_rest(Start *start)
{
    const char *rest = start->text + start->length;
    while (*rest) {
        uint64_t subscripts[MAX_RANK + 1], strides[MAX_RANK + 1];
        const char *before = say("%.*s", (int)(rest - start->text), start->text);
        unsigned count = read_subscripts(&rest, subscripts);
        if (count > 0 && !find_strides(start, count, strides))
            return say("`%s` does not take %s. If its rows lie end to end, count its elements from "
                       "the first",
                       before, say_count(count, "subscript"));
        for (unsigned i = 0; i < count; i++)
            start->address += subscripts[i] * strides[i];
        start->is_pointed_to = false;
        if (count > 0)
            continue;
        if (*rest != '.' && !g_str_has_prefix(rest, "->"))
            return "a subscript must be a plain number, as in `d_c[17]`";
        rest += *rest == '.' ? 1 : 2;
        Member member = {rest, strcspn(rest, "[.-"), start, false};
        Dwarf_Die plain;
        type_peel(&start->type, &plain);
        peek_visit_members(&plain, start->address, visit_member, &member);
        if (!member.is_found)
            return say("`%s` has no member `%.*s`", before, (int)member.length, rest);
        rest += member.length;
    }
    return NULL;
}

bool question_resolve(Why *why, const Peek *peek, const char *text, Subject *subject,
                      uint64_t *host_address)
{
    g_auto(GStrv) words = g_strsplit_set(text + strspn(text, "* "), " \t", -1);
    g_autofree char *bare = g_strjoinv("", words);
    Start start = {why, peek, .text = bare};
    find_start(&start);
    if (!start.length)
        return false;
    uint64_t first = start.address;
    Allocation *allocation = find_allocation(peek->trace, &first);
    uint64_t shift = first - start.address;
    const char *complaint =
        start.is_untyped ? say("`%.*s` points to `void`, so ask by a pointer that has a type",
                               (int)start.length, bare)
                         : follow_rest(&start);
    Elements elements = {0};
    Dwarf_Die plain;
    if (!complaint && type_peel(&start.type, &plain) == DW_TAG_array_type && !why->request->array)
        complaint = say("`%s` is an array, so ask about one of its elements", bare);
    uint64_t size = complaint ? 0 : MAX(type_size(&start.type), 1);
    if (!complaint && allocation && !allocation_holds(allocation, start.address + shift, size))
        complaint = say("`%s` lies outside its buffer, which has %s", bare,
                        say_count((allocation->base + allocation->size - first) / size, "element"));
    why->complaint = complaint ? complaint : why->complaint;
    if (complaint)
        return false;
    *subject =
        (Subject){{allocation, allocation ? start.address + shift - allocation->base : 0, size},
                  say("%s%s", start.is_pointed_to ? "*" : "", bare),
                  elements_of_type(&start.type, &elements),
                  .type = elements.type};
    subject->type = elements.type;
    if (host_address && (!allocation || allocation_is_pinned(allocation)))
        *host_address = start.address;
    return allocation != NULL;
}
