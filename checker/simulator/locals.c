// PTX gives a function one block of local memory. The cubin's debug information says which
// variable lies where in it, so that an index which leaves one array for the next can be caught.
// It also has their scopes, and the shapes of shared arrays, which PTX makes flat.
#include "checker/simulator/locals.h"

#include "checker/debuginfo/dies.h"
#include "checker/debuginfo/types.h"

#include <dwarf.h>

static int index_subprogram(Dwarf_Die *die, void *table)
{
    Dwarf_Attribute attribute;
    const char *name =
        dwarf_formstring(dwarf_attr_integrate(die, DW_AT_MIPS_linkage_name, &attribute));
    if (!name)
        name = dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attribute));
    if (name && dwarf_hasattr(die, DW_AT_low_pc))
        g_hash_table_insert(table, (char *)name, g_memdup2(die, sizeof *die));
    return DWARF_CB_OK;
}

// ptxas writes the place as the start of the block, some padding, and an offset.
bool locals_find_offset(Dwarf_Die *die, uint32_t *offset)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    if (dwarf_getlocation(dwarf_attr(die, DW_AT_location, &attribute), &ops, &count) != 0 ||
        count < 2 || ops[0].atom != DW_OP_fbreg || ops[count - 1].atom != DW_OP_plus_uconst)
        return false;
    *offset = (uint32_t)ops[count - 1].number;
    return true;
}

static void add_variable(const ModuleUnit *unit, Dwarf_Die *die, InstructionRange scope,
                         GArray *locals)
{
    LocalVariable local = {.name = dwarf_diename(die), .scope = scope};
    Dwarf_Die type;
    if (!local.name || !locals_find_offset(die, &local.offset) || !type_of(die, &type) ||
        type_size(&type) == 0)
        return;
    local.size = (uint32_t)type_size(&type);
    while (type_peel(&type, &type) == DW_TAG_array_type && type_of(&type, &type)) {
    }
    local.element_size = (uint32_t)type_size(&type);
    local.file = user_file_name(&unit->files, dwarf_decl_file(die));
    dwarf_decl_line(die, &local.line);
    g_array_append_val(locals, local);
}

typedef struct {
    const ModuleUnit *unit;
    Marks marks;
    GArray *locals;
} Collector;

static uint32_t take_mark(Marks *marks, Dwarf_Die *die, unsigned attribute)
{
    if (!dwarf_hasattr(die, attribute))
        return 0;
    unsigned index = marks->taken++;
    return marks->marks && index < marks->marks->len ? g_array_index(marks->marks, uint32_t, index)
                                                     : 0;
}

InstructionRange marks_take(Marks *marks, Dwarf_Die *die)
{
    InstructionRange range = {.first = take_mark(marks, die, DW_AT_low_pc)};
    range.after = take_mark(marks, die, DW_AT_high_pc);
    return range;
}

static void collect(Collector *collector, Dwarf_Die *parent)
{
    InstructionRange scope = marks_take(&collector->marks, parent);
    Dwarf_Die die;
    EACH_CHILD (die, parent) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter)
            add_variable(collector->unit, &die, scope, collector->locals);
        else if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine ||
                 tag == DW_TAG_label)
            collect(collector, &die);
    }
}

// A scope is trusted only if the marks came out even, and no other variable has the same place, as
// the arrays of two inlined calls may.
static void forget_doubtful_scopes(const Collector *collector)
{
    bool is_even = marks_are_even(&collector->marks);
    LocalVariable *locals = (LocalVariable *)collector->locals->data;
    g_autoptr(GHashTable) by_offset = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < collector->locals->len; i++) {
        LocalVariable *other = g_hash_table_lookup(by_offset, GUINT_TO_POINTER(locals[i].offset));
        if (other)
            other->scope = (InstructionRange){0};
        if (other || !is_even)
            locals[i].scope = (InstructionRange){0};
        g_hash_table_insert(by_offset, GUINT_TO_POINTER(locals[i].offset), &locals[i]);
    }
}

static PtxLocation location_of(const PtxFunction *function, uint32_t index)
{
    return g_array_index(function->body, PtxInstruction, index).at[0];
}

// The compiler may not enter a scope until the line changes. So the code that shares a line with
// the declaration counts as inside, with all that is inlined there.
static void widen_scope(const PtxFunction *function, LocalVariable *local)
{
    InstructionRange *scope = &local->scope;
    if (scope->after <= scope->first)
        return;
    PtxLocation start = location_of(function, 0);
    for (; scope->first > 0; scope->first--) {
        PtxLocation at = location_of(function, scope->first - 1);
        if (at.file == start.file && at.line >= start.line && at.line < local->line)
            break;
    }
    while (scope->after < function->body->len &&
           location_of(function, scope->after).line == local->line)
        scope->after++;
}

Dwarf_Die *locals_find_subprogram(Module *module, const PtxFunction *function)
{
    ModuleUnit *unit = &module->units[function->unit];
    if (!unit->subprograms) {
        unit->subprograms = g_hash_table_new(g_str_hash, g_str_equal);
        Dwarf_CU *next = NULL;
        Dwarf_Die root;
        while (unit->dwarf &&
               dwarf_get_units(unit->dwarf, next, &next, NULL, NULL, &root, NULL) == 0)
            dwarf_getfuncs(&root, index_subprogram, unit->subprograms, 0);
    }
    return g_hash_table_lookup(unit->subprograms, function->symbol->name);
}

GArray *module_find_locals(Module *module, const PtxFunction *function)
{
    ModuleUnit *unit = &module->units[function->unit];
    Collector collector = {
        unit, {function->debug_marks, 0}, g_array_new(FALSE, FALSE, sizeof(LocalVariable))};
    Dwarf_Die *subprogram = locals_find_subprogram(module, function);
    if (subprogram)
        collect(&collector, subprogram);
    forget_doubtful_scopes(&collector);
    for (unsigned i = 0; i < collector.locals->len; i++)
        widen_scope(function, &g_array_index(collector.locals, LocalVariable, i));
    return collector.locals;
}

const PtxSymbol *locals_find_shared(const Module *module, const char *name)
{
    for (unsigned i = 0; i < module->ptx->variables->len; i++) {
        const PtxSymbol *symbol = module->ptx->variables->pdata[i];
        if (symbol->space == SPACE_SHARED && !symbol->is_extern && g_str_equal(symbol->name, name))
            return symbol;
    }
    return NULL;
}

static void note_rows(const Module *module, Dwarf_Die *die)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr(die, DW_AT_MIPS_linkage_name, &attribute));
    name = name ? name : dwarf_diename(die);
    const PtxSymbol *symbol = name ? locals_find_shared(module, name) : NULL;
    Dwarf_Die type;
    Dwarf_Die range;
    if (!symbol || !type_of(die, &type) || type_peel(&type, &type) != DW_TAG_array_type ||
        dwarf_child(&type, &range) != 0)
        return;
    Dwarf_Word counts[3] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        if (dwarf_formudata(dwarf_attr(&range, DW_AT_count, &attribute), &counts[i]) != 0 ||
            dwarf_siblingof(&range, &range) != 0)
            break;
    Allocation *array = module->variables[symbol->index];
    if (counts[0] && !counts[1] && array->size / counts[0] < sizeof(uint64_t[2]))
        array->element_size = (uint32_t)(array->size / counts[0]);
    if (counts[0] && counts[1] && !counts[2] && counts[1] <= array->size / counts[0]) {
        array->columns = (uint32_t)counts[1];
        array->row_size = (uint32_t)(array->size / counts[0]);
    }
}

static void collect_rows(const Module *module, Dwarf_Die *parent)
{
    Dwarf_Die die;
    EACH_CHILD (die, parent) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable)
            note_rows(module, &die);
        else if (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block)
            collect_rows(module, &die);
    }
}

void module_find_rows(const Module *module, unsigned unit)
{
    Dwarf *dwarf = module->units[unit].dwarf;
    Dwarf_CU *next = NULL;
    Dwarf_Die root;
    while (dwarf && dwarf_get_units(dwarf, next, &next, NULL, NULL, &root, NULL) == 0)
        collect_rows(module, &root);
}
