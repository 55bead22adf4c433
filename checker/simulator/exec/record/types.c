// Copies types from debug information to a tape.
#include "checker/debuginfo/types.h"

#include "checker/debuginfo/dies.h"
#include "checker/simulator/exec/record/chart.h"

#include <dwarf.h>

static Dwarf_Word number_of(Dwarf_Die *die, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    return dwarf_formudata(dwarf_attr(die, name, &attribute), &number) == 0 ? number : 0;
}

// It may be written as an expression that adds to the address of the whole.
static Dwarf_Word offset_of(Dwarf_Die *member)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    dwarf_getlocation(dwarf_attr(member, DW_AT_data_member_location, &attribute), &ops, &count);
    return count == 1 ? ops->number : 0;
}

static TapeType describe_number(Dwarf_Die *die)
{
    Dwarf_Word encoding = number_of(die, DW_AT_encoding);
    bool is_signed = encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ||
                     dwarf_tag(die) == DW_TAG_enumeration_type;
    TapeType type = {.size = type_size(die)};
    if (element_type_find((unsigned)type.size, is_signed, encoding == DW_ATE_float, &type.element))
        type.sort = encoding == DW_ATE_boolean                   ? SORT_BOOL
                    : dwarf_tag(die) == DW_TAG_enumeration_type  ? SORT_ENUM
                    : g_strcmp0(dwarf_diename(die), "char") == 0 ? SORT_CHAR
                                                                 : SORT_NUMBER;
    return type;
}

// nvcc makes a base class a member with a name of its own making. A bit field is left out.
static void add_members(Atlas *atlas, Dwarf_Die *whole, uint32_t index)
{
    Tape *tape = atlas->symbols;
    g_autoptr(GArray) members = g_array_new(FALSE, FALSE, sizeof(TapeMember));
    Dwarf_Die die;
    EACH_CHILD (die, whole) {
        TapeMember member = {.is_enumerator = dwarf_tag(&die) == DW_TAG_enumerator};
        bool is_field =
            (dwarf_tag(&die) == DW_TAG_member || dwarf_tag(&die) == DW_TAG_inheritance) &&
            !dwarf_hasattr(&die, DW_AT_bit_size) && !dwarf_hasattr(&die, DW_AT_declaration);
        if (!is_field && !member.is_enumerator)
            continue;
        const char *name = dwarf_diename(&die);
        bool is_base =
            dwarf_tag(&die) == DW_TAG_inheritance || (name && g_str_has_prefix(name, "__b_"));
        member.name = is_base ? 0 : tape_add_text(tape, name);
        member.type = is_field ? atlas_type_of(atlas, &die) : index;
        member.offset = is_field ? offset_of(&die) : number_of(&die, DW_AT_const_value);
        g_array_append_val(members, member);
    }
    tape_types(tape, index)->first_member = tape->members->len;
    tape_types(tape, index)->member_count = members->len;
    g_array_append_vals(tape->members, members->data, members->len);
}

// `range` is the first of the dimensions that are left.
static uint32_t add_dimensions(Tape *tape, Dwarf_Die *range, uint32_t element)
{
    Dwarf_Die next;
    if (dwarf_siblingof(range, &next) == 0)
        element = add_dimensions(tape, &next, element);
    uint64_t length = dwarf_hasattr(range, DW_AT_upper_bound)
                          ? (uint32_t)(number_of(range, DW_AT_upper_bound) + 1)
                          : number_of(range, DW_AT_count);
    return tape_derive_type(tape, SORT_ARRAY, element, length);
}

static uint32_t add_type(Atlas *atlas, Dwarf_Die *die, const char *name)
{
    Tape *tape = atlas->symbols;
    int tag = dwarf_tag(die);
    Dwarf_Die range;
    if (tag == DW_TAG_array_type && dwarf_child(die, &range) == 0)
        return add_dimensions(tape, &range, atlas_type_of(atlas, die));
    if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type ||
        tag == DW_TAG_rvalue_reference_type)
        return tape_derive_type(tape, tag == DW_TAG_pointer_type ? SORT_POINTER : SORT_REFERENCE,
                                atlas_type_of(atlas, die), 0);
    if (g_strcmp0(name, "__half") == 0)
        return TAPE_NUMBER(ELEMENT_HALF);
    TapeType type = {.sort = SORT_STRUCT, .size = type_size(die)};
    if (g_strcmp0(name, "__nv_bfloat16") == 0)
        type = (TapeType){.sort = SORT_BFLOAT, .element = ELEMENT_HALF, .size = type.size};
    else if (tag == DW_TAG_base_type || tag == DW_TAG_enumeration_type)
        type = describe_number(die);
    else if (tag != DW_TAG_structure_type && tag != DW_TAG_class_type && tag != DW_TAG_union_type)
        return 0;
    type.name = tape_add_text(tape, name);
    uint32_t index = tape_add(tape->types, &type);
    g_hash_table_insert(atlas->types, die->addr,
                        GUINT_TO_POINTER(index)); // It may point to itself.
    add_members(atlas, die, index);
    return index;
}

uint32_t atlas_type_of(Atlas *atlas, Dwarf_Die *die)
{
    Dwarf_Die written;
    Dwarf_Die plain;
    if (!type_of(die, &written) || type_peel(&written, &plain) == DW_TAG_unspecified_type)
        return 0;
    uint32_t index = GPOINTER_TO_UINT(g_hash_table_lookup(atlas->types, plain.addr));
    if (!index) {
        index = add_type(atlas, &plain, type_name(dwarf_diename(&plain) ? &plain : &written));
        g_hash_table_insert(atlas->types, plain.addr, GUINT_TO_POINTER(index));
    }
    return index;
}
