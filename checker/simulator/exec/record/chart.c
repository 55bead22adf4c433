#include "checker/simulator/exec/record/chart.h"

#include "checker/debuginfo/demangle.h"
#include "checker/debuginfo/dies.h"
#include "checker/simulator/locals.h"

#include <dwarf.h>

void atlas_init(Atlas *atlas)
{
    *atlas = (Atlas){.symbols = tape_new(NULL),
                     .charts = g_ptr_array_new(),
                     .types = g_hash_table_new(NULL, NULL),
                     .units = g_hash_table_new(NULL, NULL)};
}

// Where a walk of the entries is. In a library's code, `at` is the user's line that called it.
typedef struct {
    TapeLine at;
    bool is_library;
} Context;

static uint32_t add_scope(Charting *charting, uint32_t parent, const char *name, TapeLine caller)
{
    Tape *tape = charting->atlas->symbols;
    const TapeScope *outer = tape_scopes(tape, parent);
    TapeScope scope = {.name = tape_add_text(tape, name),
                       .parent = parent,
                       .owner = name ? tape->scopes->len : outer->owner,
                       .level = outer->level + (name && parent),
                       .caller = caller};
    charting->chart->levels = MAX(charting->chart->levels, scope.level + 1);
    return tape_add(tape->scopes, &scope);
}

static void add_variables(Charting *charting, Dwarf_Die *parent, uint32_t scope)
{
    Tape *tape = charting->atlas->symbols;
    uint32_t first = tape->variables->len;
    Dwarf_Die die;
    EACH_CHILD (die, parent)
        if (dwarf_tag(&die) == DW_TAG_variable || dwarf_tag(&die) == DW_TAG_formal_parameter)
            variables_add(charting, &die, scope);
    tape_scopes(tape, scope)->first_variable = first;
    tape_scopes(tape, scope)->variable_count = tape->variables->len - first;
}

// Where a function was declared, if that is in a file of the user's.
static TapeText find_file(const Charting *charting, Dwarf_Die *die)
{
    const UserFiles *files = &charting->module->units[charting->function->unit].files;
    return tape_add_text(charting->atlas->symbols, user_file_name(files, dwarf_decl_file(die)));
}

// The compiler names a lambda's function by its mangled class.
static const char *name_function(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    return name && *name ? name : "operator()";
}

static Context enter(Charting *charting, Dwarf_Die *die, Context outer)
{
    if (dwarf_tag(die) == DW_TAG_lexical_block && !outer.is_library)
        outer.at.scope = add_scope(charting, outer.at.scope, NULL, (TapeLine){0});
    if (dwarf_tag(die) != DW_TAG_inlined_subroutine)
        return outer;
    Dwarf_Attribute attribute;
    Dwarf_Word line = 0;
    dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line);
    outer.at.line = outer.is_library ? outer.at.line : (int)line;
    TapeText file = find_file(charting, die);
    if (!file)
        return (Context){outer.at, true};
    return (Context){{file, 0, add_scope(charting, outer.at.scope, name_function(die), outer.at)},
                     false};
}

// Leaves in each spot its scope, and for a library's code the line that called it.
static void walk(Charting *charting, Marks *marks, Dwarf_Die *parent, Context context)
{
    InstructionRange range = marks_take(marks, parent);
    for (uint32_t i = range.first; i < MIN(range.after, charting->function->body->len); i++)
        charting->chart->spots[i].at = context.at;
    if (!context.is_library && dwarf_tag(parent) != DW_TAG_label)
        add_variables(charting, parent, context.at.scope);
    Dwarf_Die die;
    EACH_CHILD (die, parent) {
        int tag = dwarf_tag(&die);
        if (tag == DW_TAG_lexical_block || tag == DW_TAG_inlined_subroutine || tag == DW_TAG_label)
            walk(charting, marks, &die, enter(charting, &die, context));
    }
}

static void find_scopes(Charting *charting)
{
    const PtxFunction *function = charting->function;
    Dwarf_Die *die = locals_find_subprogram(charting->module, function);
    uint32_t root = add_scope(
        charting, 0, die ? name_function(die) : demangle(function->symbol->name), (TapeLine){0});
    Marks marks = {function->debug_marks, 0};
    TapeText file = die ? find_file(charting, die) : 0;
    if (die)
        walk(charting, &marks, die, (Context){{file, 0, root}, !file});
    for (uint32_t i = 0; i < function->body->len; i++) {
        Spot *spot = &charting->chart->spots[i];
        if (!marks_are_even(&marks) || !spot->at.scope)
            spot->at = (TapeLine){.scope = root};
    }
}

static const PtxInstruction *instruction_at(const Charting *charting, uint32_t index)
{
    return &g_array_index(charting->function->body, PtxInstruction, index);
}

// An instruction without a line prepares for the next, unless a branch lies between.
static void find_lines(Charting *charting)
{
    Tape *tape = charting->atlas->symbols;
    const LineTable *table = &charting->module->simulator->trace->lines;
    Spot *spots = charting->chart->spots;
    uint32_t count = charting->function->body->len;
    for (uint32_t i = count; i-- > 0;) {
        const PtxInstruction *instruction = instruction_at(charting, i);
        SourceLine own = line_table_get(table, module_device_line(charting->module, instruction));
        if (own.line)
            spots[i].at = (TapeLine){tape_add_text(tape, own.file), own.line, spots[i].at.scope};
        else if (!instruction->at[0].line && !ptx_is(instruction, OPCODE_bra) && i + 1 < count)
            spots[i].at = spots[i + 1].at;
    }
    bool is_users = count > 0 && spots[0].at.line;
    for (uint32_t i = 1; i < count; i++)
        if (!spots[i].at.line && (is_users || !instruction_at(charting, i)->at[0].line))
            spots[i].at = spots[i - 1].at;
}

static bool is_prologue(const PtxInstruction *instruction)
{
    const char *base = instruction->count > 0 ? instruction->operands[0].name : NULL;
    if (ptx_is(instruction, OPCODE_st))
        return base && g_str_has_prefix(base, "%SP");
    return ptx_is(instruction, OPCODE_ld)
               ? ptx_has(instruction, "param")
               : ptx_is_any(instruction, OPCODE_mov, OPCODE_cvta, OPCODE_cvt);
}

// A function's heading has only its prologue, unless the function is all on that line. Without
// parameters and local memory, there is none.
static void find_prologue(Charting *charting)
{
    Spot *spots = charting->chart->spots;
    uint32_t count = charting->function->body->len;
    const PtxInstruction *first = count > 0 ? instruction_at(charting, 0) : NULL;
    const PtxSymbol *fetched = first && first->count > 1 ? first->operands[1].symbol : NULL;
    if (!fetched || (fetched->space != SPACE_PARAMETER && fetched->space != SPACE_LOCAL))
        return;
    bool has_more_lines = spots[count - 1].at.line > spots[0].at.line;
    for (uint32_t i = 0; i < count && spots[i].at.line == spots[0].at.line; i++) {
        bool is_body = spots[i].at.scope != spots[0].at.scope || !has_more_lines;
        if (is_body && !is_prologue(instruction_at(charting, i)))
            break;
        spots[i].is_prologue = true;
    }
}

static bool is_on_one_line(const Charting *charting, uint32_t first, uint32_t last)
{
    const Tape *tape = charting->atlas->symbols;
    const Spot *spots = charting->chart->spots;
    uint32_t owner = tape_scopes(tape, spots[last].at.scope)->owner;
    for (uint32_t i = first; i < last; i++)
        if (tape_scopes(tape, spots[i].at.scope)->owner == owner &&
            spots[i].at.line != spots[last].at.line)
            return false;
    return true;
}

static void list_lines(Charting *charting)
{
    Tape *tape = charting->atlas->symbols;
    Chart *chart = charting->chart;
    chart->first_line = tape->lines->len;
    for (uint32_t i = 0; i < charting->function->body->len; i++) {
        Spot *spot = &chart->spots[i];
        const PtxSymbol *label = ptx_branch_label(instruction_at(charting, i));
        spot->repeats_line =
            label && label->index <= i && is_on_one_line(charting, label->index, i);
        if (spot->at.line && !spot->is_prologue &&
            memcmp(&spot->at, tape_lines(tape, tape->lines->len - 1), sizeof spot->at) != 0)
            tape_add(tape->lines, &spot->at);
    }
    for (uint32_t i = chart->first_scope; i < chart->after_scope; i++)
        if (tape_scopes(tape, i)->caller.line)
            tape_add(tape->lines, &tape_scopes(tape, i)->caller);
    chart->after_line = tape->lines->len;
}

static Chart *make_chart(Atlas *atlas, const DecodedFunction *decoded)
{
    Chart *chart = g_new(Chart, 1);
    *chart = (Chart){.spots = g_new0(Spot, decoded->function->body->len + 1),
                     .settings = g_array_new(FALSE, FALSE, sizeof(Setting)),
                     .first_scope = atlas->symbols->scopes->len};
    g_autoptr(GHashTable) holders =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Charting charting = {atlas, decoded->module, decoded->function, chart, holders, 0};
    variables_add_outer(&charting);
    find_scopes(&charting);
    chart->after_scope = atlas->symbols->scopes->len;
    variables_find_settings(&charting);
    find_lines(&charting);
    find_prologue(&charting);
    list_lines(&charting);
    return chart;
}

const Chart *atlas_chart(Atlas *atlas, const DecodedFunction *decoded)
{
    if (decoded->index >= atlas->charts->len)
        g_ptr_array_set_size(atlas->charts, (int)decoded->index + 1);
    void **chart = &atlas->charts->pdata[decoded->index];
    return *chart ? *chart : (*chart = make_chart(atlas, decoded));
}

static bool has_users_code(const DecodedFunction *decoded)
{
    const GArray *body = decoded->function->body;
    const PtxInstruction *code = (const PtxInstruction *)body->data;
    for (uint32_t i = 0; i < body->len; i++)
        if ((i == 0 || code[i].at[0].file != code[i - 1].at[0].file) &&
            module_device_line(decoded->module, &code[i]))
            return true;
    return false;
}

void atlas_survey(Atlas *atlas, const Simulator *simulator)
{
    for (; atlas->surveyed < simulator->functions->len; atlas->surveyed++) {
        const DecodedFunction *decoded = simulator->functions->pdata[atlas->surveyed];
        if (decoded->function->is_defined && has_users_code(decoded))
            atlas_chart(atlas, decoded);
    }
}
