// Questions about the types in debug information.
#pragma once

#include <elfutils/libdw.h>
#include <glib.h>
#include <stdbool.h>

// The type of a variable or a member, or what a pointer or an array is of. False for `void`.
bool type_of(Dwarf_Die *die, Dwarf_Die *type);

// The DW_TAG_ of a type once its typedefs and qualifiers are gone, which `plain` is set to.
int type_peel(Dwarf_Die *type, Dwarf_Die *plain);

uint64_t type_size(Dwarf_Die *type);
// The DW_ATE_ of a base type.
Dwarf_Word type_encoding(Dwarf_Die *plain);
// Of one child of an array's type. Zero if it is not given.
uint64_t type_axis_length(Dwarf_Die *axis);

// As C would write it. The result lasts for ever.
const char *type_name(Dwarf_Die *type);

// Calls `visit` for each pointer within a value, with the path to it, such as `m.rows[2]`. Long
// arrays are cut short. A library's private members go by the name of the object that has them.
typedef void PointerVisitor(const char *path, uint64_t address, Dwarf_Die *pointer, void *data);
void type_visit_pointers(Dwarf_Die *type, const char *name, uint64_t address, PointerVisitor *visit,
                         void *data);
