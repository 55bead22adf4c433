#include "checker/debuginfo/types.h"

#include "checker/debuginfo/dies.h"

#include <dwarf.h>

enum { MAX_NESTING = 8, MAX_VISITED = 256 };

bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) != NULL;
}

int type_peel(Dwarf_Die *type, Dwarf_Die *plain)
{
    return dwarf_peel_type(type, plain) == 0 ? dwarf_tag(plain) : DW_TAG_unspecified_type;
}

uint64_t type_size(Dwarf_Die *type)
{
    Dwarf_Word size = 0;
    return dwarf_aggregate_size(type, &size) == 0 ? size : 0;
}

Dwarf_Word type_encoding(Dwarf_Die *plain)
{
    Dwarf_Attribute attribute;
    Dwarf_Word encoding = DW_ATE_signed;
    dwarf_formudata(dwarf_attr(plain, DW_AT_encoding, &attribute), &encoding);
    return encoding;
}

uint64_t type_axis_length(Dwarf_Die *axis)
{
    Dwarf_Attribute attribute;
    Dwarf_Word last = 0;
    return dwarf_formudata(dwarf_attr(axis, DW_AT_upper_bound, &attribute), &last) == 0 ? last + 1
                                                                                        : 0;
}

static void append_bounds(GString *name, Dwarf_Die *array)
{
    Dwarf_Die die;
    EACH_CHILD (die, array) {
        if (type_axis_length(&die) > 0)
            g_string_append_printf(name, "[%" G_GUINT64_FORMAT "]", type_axis_length(&die));
        else
            g_string_append(name, "[]");
    }
}

// GCC says `long unsigned int` for what people call `unsigned long`.
static const char *everyday_name(const char *name)
{
    static const char *const names[][2] = {
        {"long int", "long"},
        {"short int", "short"},
        {"long long int", "long long"},
        {"long unsigned int", "unsigned long"},
        {"short unsigned int", "unsigned short"},
        {"long long unsigned int", "unsigned long long"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (g_str_equal(name, names[i][0]))
            return names[i][1];
    return name;
}

const char *type_name(Dwarf_Die *type)
{
    int tag = dwarf_tag(type);
    if (dwarf_diename(type))
        return everyday_name(dwarf_diename(type));
    if (tag == DW_TAG_subroutine_type)
        return "function";
    if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type)
        return "struct";
    Dwarf_Die inner;
    g_autoptr(GString) name = g_string_new(type_of(type, &inner) ? type_name(&inner) : "void");
    if (tag == DW_TAG_pointer_type)
        g_string_append(name, g_str_has_suffix(name->str, "*") ? "*" : " *");
    else if (tag == DW_TAG_reference_type)
        g_string_append(name, " &");
    else if (tag == DW_TAG_array_type)
        append_bounds(name, type);
    return g_intern_string(name->str);
}

typedef struct {
    PointerVisitor *visit;
    void *data;
    GString *path;
    unsigned budget;
} Walk;

static void walk(Walk *state, Dwarf_Die *type, uint64_t address, int depth, bool is_private);

static void walk_members(Walk *state, Dwarf_Die *structure, uint64_t address, int depth,
                         bool is_private)
{
    size_t length = state->path->len;
    Dwarf_Die die;
    EACH_CHILD (die, structure) {
        Dwarf_Attribute attribute;
        Dwarf_Word offset = 0;
        Dwarf_Die type;
        if (dwarf_formudata(dwarf_attr(&die, DW_AT_data_member_location, &attribute), &offset) !=
                0 ||
            !type_of(&die, &type))
            continue;
        const char *name = dwarf_diename(&die);
        bool is_hidden = is_private || (name && name[0] == '_');
        if (name && !is_hidden)
            g_string_append_printf(state->path, ".%s", name);
        walk(state, &type, address + offset, depth + 1, is_hidden);
        g_string_truncate(state->path, length);
    }
}

static void walk_elements(Walk *state, Dwarf_Die *array, uint64_t address, int depth,
                          bool is_private)
{
    size_t length = state->path->len;
    Dwarf_Die element;
    uint64_t stride = type_of(array, &element) ? type_size(&element) : 0;
    uint64_t count = stride >= sizeof(void *) ? type_size(array) / stride : 0;
    for (uint64_t i = 0; i < MIN(count, MAX_VISITED) && state->budget > 0; i++) {
        if (!is_private)
            g_string_append_printf(state->path, "[%" G_GUINT64_FORMAT "]", i);
        walk(state, &element, address + i * stride, depth + 1, is_private);
        g_string_truncate(state->path, length);
    }
}

static void walk(Walk *state, Dwarf_Die *type, uint64_t address, int depth, bool is_private)
{
    Dwarf_Die plain;
    int tag = type_peel(type, &plain);
    if (depth > MAX_NESTING || state->budget == 0)
        return;
    // The driver API keeps device addresses in integers.
    if (tag == DW_TAG_pointer_type ||
        (tag == DW_TAG_base_type && g_strcmp0(type_name(type), "CUdeviceptr") == 0)) {
        state->budget--;
        state->visit(state->path->str, address, &plain, state->data);
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type) {
        walk_members(state, &plain, address, depth, is_private);
    } else if (tag == DW_TAG_array_type) {
        walk_elements(state, &plain, address, depth, is_private);
    }
}

void type_visit_pointers(Dwarf_Die *type, const char *name, uint64_t address, PointerVisitor *visit,
                         void *data)
{
    g_autoptr(GString) path = g_string_new(name);
    walk(&(Walk){visit, data, path, MAX_VISITED}, type, address, 0, false);
}
