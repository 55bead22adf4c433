// Small questions about the syntax tree.
#include "checker/simulator/ptx/ptx.h"

bool ptx_has(const PtxInstruction *instruction, const char *modifier)
{
    return g_strv_contains(instruction->mnemonic->modifiers, modifier);
}

void ptx_visit_symbols(const PtxOperand *operand, void (*visit)(PtxSymbol *, void *), void *data)
{
    if (operand->symbol)
        visit(operand->symbol, data);
    for (unsigned i = 0; i < operand->count; i++)
        ptx_visit_symbols(&operand->items[i], visit, data);
}

bool ptx_has_destination(const PtxInstruction *instruction)
{
    static const char *const sourced[] = {"bra", "call", "nanosleep", NULL};
    const char *opcode = instruction->mnemonic->opcode;
    if (g_str_has_prefix(opcode, "bar"))
        return ptx_has(instruction, "red");
    return instruction->count > 0 && !instruction->operands->is_address &&
           !g_strv_contains(sourced, opcode);
}

// Keeps the last of the length-prefixed names: that of a variable, or of a plain function.
const char *ptx_source_name(const char *mangled)
{
    if (!g_str_has_prefix(mangled, "_Z"))
        return g_intern_string(mangled);
    // A function's static variable is _ZZ, the function, E, the name, and perhaps a serial number.
    bool is_static = mangled[2] == 'Z';
    // Only in a namespace or a class is one name followed by another; else that is a parameter's
    // type.
    bool is_nested = mangled[2] == 'N';
    g_autofree char *name = g_strdup(mangled);
    for (const char *at = mangled + 2; *at; at++) {
        char *start = NULL;
        size_t length = g_ascii_isdigit(*at) ? strtoul(at, &start, 10) : 0;
        if (length == 0 || length > strlen(start))
            continue;
        bool is_last = !start[length] || (start[length] == '_' && strlen(start + length) <= 3);
        if (is_static && (at[-1] != 'E' || !is_last))
            continue;
        g_strlcpy(name, start, length + 1);
        at = start + length - 1;
        if (!is_nested || (!g_ascii_isdigit(at[1]) && at[1] != 'L'))
            break;
    }
    return g_intern_string(name);
}

const PtxSymbol *ptx_branch_label(const PtxInstruction *instruction)
{
    const PtxSymbol *label = instruction->count == 1 ? instruction->operands->symbol : NULL;
    return label && label->space == SPACE_LABEL ? label : NULL;
}

bool ptx_is_local(const PtxSymbol *symbol)
{
    return symbol->space == SPACE_REGISTER || symbol->space == SPACE_PARAMETER;
}
