// Finds where each variable of the debug information is kept, and which instructions set it.
#include "checker/debuginfo/dies.h"
#include "checker/simulator/exec/record/chart.h"
#include "checker/simulator/locals.h"

#include <dwarf.h>

enum { ADDRESS_CLASS_PARAMETER = 7 };

static bool find_static(const Module *module, unsigned unit, Dwarf_Die *die, TapeVariable *variable)
{
    Dwarf_Attribute attribute;
    const char *name = dwarf_formstring(dwarf_attr(die, DW_AT_MIPS_linkage_name, &attribute));
    name = name ? name : dwarf_diename(die);
    const PtxSymbol *symbol = g_hash_table_lookup(module->ptx->units->pdata[unit], name);
    symbol = symbol ? symbol : locals_find_shared(module, name);
    if (!symbol || symbol->space == SPACE_FUNCTION || !module->variables[symbol->index])
        return false;
    variable->home = symbol->space == SPACE_SHARED ? HOME_SHARED : HOME_GLOBAL;
    variable->where = module->variables[symbol->index]->base;
    return true;
}

static bool find_argument(Charting *charting, TapeVariable *variable)
{
    const PtxFunction *kernel = charting->function;
    const GPtrArray *named = kernel->debug_parameters;
    if (!kernel->is_kernel || !named || charting->arguments >= named->len)
        return false;
    variable->home = HOME_ARGUMENT;
    variable->where = decoded_parameter_offset(kernel, named->pdata[charting->arguments++]);
    return true;
}

// A register's number is its name, read as a big-endian integer.
static void add_holder(Charting *charting, uint64_t number, uint32_t variable)
{
    char name[sizeof number + 1] = {0};
    size_t first = sizeof number;
    for (; number; number >>= CHAR_BIT)
        name[--first] = (char)number;
    GArray *held = g_hash_table_lookup(charting->holders, name + first);
    if (!held)
        g_hash_table_insert(charting->holders, g_strdup(name + first),
                            held = g_array_new(FALSE, FALSE, sizeof(uint32_t)));
    if (held->len == 0 || g_array_index(held, uint32_t, held->len - 1) != variable)
        g_array_append_val(held, variable);
}

static bool find_registers(Charting *charting, Dwarf_Attribute *location, TapeVariable *variable)
{
    const Tape *tape = charting->atlas->symbols;
    uint64_t size = tape_types(tape, variable->type)->size;
    bool has_any = false;
    Dwarf_Addr base = 0, start = 0, end = 0;
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    for (ptrdiff_t at = 0;
         size <= sizeof(uint64_t) &&
         (at = dwarf_getlocations(location, at, &base, &start, &end, &ops, &count)) > 0;) {
        if (count != 1 || ops->atom != DW_OP_regx)
            continue;
        add_holder(charting, ops->number, tape->variables->len);
        has_any = true;
    }
    variable->home = HOME_REGISTER;
    variable->where = charting->chart->register_bytes;
    charting->chart->register_bytes += has_any ? (uint32_t)size : 0;
    return has_any;
}

static bool find_constant(Dwarf_Attribute *attribute, TapeVariable *variable)
{
    Dwarf_Block block;
    variable->home = HOME_CONSTANT;
    if (dwarf_formblock(attribute, &block) != 0)
        return dwarf_formudata(attribute, &variable->where) == 0;
    memcpy(&variable->where, block.data, MIN(block.length, sizeof variable->where));
    return true;
}

static bool find_home(Charting *charting, Dwarf_Die *die, TapeVariable *variable)
{
    Dwarf_Attribute attribute;
    Dwarf_Attribute address_class;
    Dwarf_Word space = 0;
    Dwarf_Op *ops = NULL;
    size_t count = 0;
    uint32_t offset = 0;
    if (dwarf_attr(die, DW_AT_const_value, &attribute))
        return find_constant(&attribute, variable);
    if (!dwarf_attr(die, DW_AT_location, &attribute))
        return false;
    dwarf_formudata(dwarf_attr(die, DW_AT_address_class, &address_class), &space);
    if (dwarf_getlocation(&attribute, &ops, &count) == 0 && count == 1 && ops->atom == DW_OP_addr)
        return space == ADDRESS_CLASS_PARAMETER
                   ? find_argument(charting, variable)
                   : find_static(charting->module, charting->function->unit, die, variable);
    if (!variable->scope || !locals_find_offset(die, &offset))
        return variable->scope && find_registers(charting, &attribute, variable);
    variable->home = HOME_LOCAL;
    variable->where = offset;
    return true;
}

void variables_add(Charting *charting, Dwarf_Die *die, uint32_t scope)
{
    Tape *tape = charting->atlas->symbols;
    TapeVariable variable = {.name = tape_add_text(tape, dwarf_diename(die)),
                             .type = atlas_type_of(charting->atlas, die),
                             .scope = scope,
                             .is_parameter = dwarf_tag(die) == DW_TAG_formal_parameter};
    dwarf_decl_line(die, &variable.line);
    if (variable.name && find_home(charting, die, &variable))
        tape_add(tape->variables, &variable);
}

// The static variables of a function that is always inlined are with its abstract entry.
static void add_outer(Charting *charting, Dwarf_Die *parent)
{
    const UserFiles *files = &charting->module->units[charting->function->unit].files;
    Dwarf_Die die;
    EACH_CHILD (die, parent) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_variable && user_file_name(files, dwarf_decl_file(&die)))
            variables_add(charting, &die, 0);
        else if (tag == DW_TAG_namespace || tag == DW_TAG_lexical_block ||
                 (tag == DW_TAG_subprogram && !dwarf_hasattr(&die, DW_AT_low_pc)))
            add_outer(charting, &die);
    }
}

void variables_add_outer(Charting *charting)
{
    ModuleUnit *unit = &charting->module->units[charting->function->unit];
    if (!unit->dwarf || !g_hash_table_add(charting->atlas->units, unit))
        return;
    Dwarf_CU *next = NULL;
    Dwarf_Die root;
    while (dwarf_get_units(unit->dwarf, next, &next, NULL, NULL, &root, NULL) == 0)
        add_outer(charting, &root);
}

typedef struct {
    Charting *charting;
    bool is_move;
    const PtxSymbol *copied; // What that moves, or NULL.
    GHashTable *setters;     // For each register, how many instructions set it.
} Finder;

static bool holds(const Charting *charting, const PtxSymbol *symbol, uint32_t variable)
{
    const GArray *held = g_hash_table_lookup(charting->holders, symbol->name);
    for (unsigned i = 0; held && i < held->len; i++)
        if (g_array_index(held, uint32_t, i) == variable)
            return true;
    return false;
}

// A register that several moves set only carries a value to where paths join. It is said to hold
// a variable if it does so on any one path, and a single move then takes the value out of it.
static void add_settings(PtxSymbol *target, void *data)
{
    const Finder *finder = data;
    const Charting *charting = finder->charting;
    const GArray *held = g_hash_table_lookup(charting->holders, target->name);
    if (target->space != SPACE_REGISTER ||
        (finder->is_move && GPOINTER_TO_UINT(g_hash_table_lookup(finder->setters, target)) > 1))
        return;
    for (unsigned i = 0; held && i < held->len; i++) {
        Setting setting = {g_array_index(held, uint32_t, i), target, false};
        setting.may_be_idle = finder->copied && holds(charting, finder->copied, setting.variable);
        g_array_append_val(charting->chart->settings, setting);
    }
}

static void count_setter(PtxSymbol *symbol, void *setters)
{
    g_hash_table_insert(
        setters, symbol,
        GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(setters, symbol)) + 1));
}

void variables_find_settings(Charting *charting)
{
    const GArray *body = charting->function->body;
    const PtxInstruction *instructions = (const PtxInstruction *)body->data;
    Chart *chart = charting->chart;
    g_autoptr(GHashTable) setters = g_hash_table_new(NULL, NULL);
    for (uint32_t i = 0; i < body->len; i++)
        if (ptx_has_destination(&instructions[i]))
            ptx_visit_symbols(instructions[i].operands, count_setter, setters);
    for (uint32_t i = 0; i < body->len; i++) {
        const PtxInstruction *instruction = &instructions[i];
        bool is_move = ptx_is(instruction, OPCODE_mov) && instruction->count == 2;
        Finder finder = {charting, is_move, is_move ? instruction->operands[1].symbol : NULL,
                         setters};
        chart->spots[i].first_setting = chart->settings->len;
        if (ptx_has_destination(instruction))
            ptx_visit_symbols(instruction->operands, add_settings, &finder);
        chart->spots[i].setting_count = chart->settings->len - chart->spots[i].first_setting;
    }
}
