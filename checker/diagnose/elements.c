#include "checker/diagnose/elements.h"

#include "checker/debuginfo/dies.h"
#include "checker/debuginfo/types.h"
#include "checker/diagnose/words.h"

#include <dwarf.h>

// `is_outermost` says whether the first length that is met is that of the first axis.
static bool read_type(Dwarf_Die *type, bool is_outermost, Elements *elements)
{
    Dwarf_Die plain;
    Dwarf_Die inner;
    int tag = type_peel(type, &plain);
    if (tag == DW_TAG_structure_type && g_strcmp0(dwarf_diename(&plain), "__half") == 0) {
        elements->type = ELEMENT_HALF;
        return true;
    }
    if (tag == DW_TAG_base_type) {
        Dwarf_Word encoding = type_encoding(&plain);
        return encoding != DW_ATE_complex_float &&
               element_type_find((unsigned)type_size(&plain),
                                 encoding == DW_ATE_signed || encoding == DW_ATE_signed_char,
                                 encoding == DW_ATE_float, &elements->type);
    }
    if (tag != DW_TAG_array_type)
        return false;
    EACH_CHILD (inner, &plain) {
        if (!is_outermost && elements->inner_rank < G_N_ELEMENTS(elements->inner_shape))
            elements->inner_shape[elements->inner_rank++] = type_axis_length(&inner);
        is_outermost = false;
    }
    return type_of(&plain, &inner) && read_type(&inner, false, elements);
}

bool elements_of_type(Dwarf_Die *type, Elements *elements)
{
    return read_type(type, false, elements);
}

typedef struct {
    const CallSite *site;
    uint64_t address;
    Elements best;
    unsigned merit; // Zero until there is one.
} Search;

// Any memory may be seen as bytes, so a wider type says more; and so does one that has rows.
static void consider(Search *search, Dwarf_Die *type, bool is_outermost)
{
    Elements found = {0};
    unsigned merit = read_type(type, is_outermost, &found)
                         ? 1 + found.inner_rank + (element_size(found.type) > 1 ? MAX_RANK : 0)
                         : 0;
    if (merit > search->merit) {
        search->merit = merit;
        search->best = found;
    }
}

static void consider_pointer(const char *path G_GNUC_UNUSED, uint64_t location, Dwarf_Die *pointer,
                             void *data)
{
    Search *search = data;
    uint64_t value = 0;
    Dwarf_Die target;
    if (dwarf_tag(pointer) == DW_TAG_pointer_type &&
        site_read(search->site, location, &value, sizeof value) && value == search->address &&
        type_of(pointer, &target))
        consider(search, &target, false);
}

bool elements_at(Diagnosis *diagnosis, const CallSite *site, uint64_t address, Elements *elements)
{
    Search search = {.site = site, .address = address};
    g_autoptr(GArray) variables = debug_variables(diagnosis->debug, site);
    for (unsigned i = 0; i < variables->len; i++) {
        Variable *variable = &g_array_index(variables, Variable, i);
        if (address - variable->address < type_size(&variable->type))
            consider(&search, &variable->type, true);
        type_visit_pointers(&variable->type, "", variable->address, consider_pointer, &search);
    }
    *elements = search.best;
    return search.merit > 0;
}

bool elements_of(Diagnosis *diagnosis, const CallSite *site, const Allocation *allocation,
                 Elements *elements)
{
    return elements_at(diagnosis, site,
                       allocation->placeholder ? allocation->placeholder : allocation->base,
                       elements);
}
