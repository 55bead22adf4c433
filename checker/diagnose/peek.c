#include "checker/diagnose/peek.h"

#include "checker/base/halves.h"
#include "checker/debuginfo/dies.h"
#include "checker/debuginfo/types.h"
#include "checker/simulator/contents.h"

#include <dwarf.h>
#include <inttypes.h>

enum { PREVIEW_LETTERS = 44 };

static bool is_all(const uint8_t *bytes, uint64_t size, uint8_t value)
{
    while (size > 0 && bytes[size - 1] == value)
        size--;
    return size == 0;
}

Peeked peek_bytes(const Peek *peek, uint64_t address, void *buffer, uint64_t size)
{
    Allocation *allocation = memory_map_find(&peek->trace->memory, address);
    if (allocation && allocation->kind != MEMORY_REGISTERED) {
        uint64_t offset = address - allocation->base;
        if (!allocation->storage || !allocation_holds(allocation, address, size))
            return PEEK_FAILED;
        memcpy(buffer, region_bytes((Region){allocation, offset, size}), size);
        if (!allocation_is_host_visible(allocation))
            return region_count_unset((Region){allocation, offset, 1}) ? PEEK_UNWRITTEN : PEEK_DONE;
    } else if (peek->launch && address >= PEEK_ARGUMENTS &&
               address - PEEK_ARGUMENTS + size <= peek->launch->kernel->argument_size) {
        memcpy(buffer, peek->launch->arguments + (address - PEEK_ARGUMENTS), size);
    } else if (!host_read(peek->host, address, buffer, size) &&
               !(peek->site && site_read(peek->site, address, buffer, size))) {
        return PEEK_FAILED;
    }
    return is_all(buffer, size, UNSET_BYTE) ? PEEK_UNWRITTEN : PEEK_DONE;
}

static bool is_letter(Dwarf_Die *type)
{
    Dwarf_Die plain;
    return type && type_peel(type, &plain) == DW_TAG_base_type &&
           g_strcmp0(dwarf_diename(&plain), "char") == 0;
}

static void append_letter(GString *text, char letter)
{
    g_autofree char *escaped = g_strescape((char[]){letter, '\0'}, NULL);
    g_string_append(text, letter ? escaped : "\\0");
}

static void append_number(GString *text, Dwarf_Die *plain, uint64_t bits, uint64_t size)
{
    union {
        uint64_t bits;
        float single;
        double real;
    } value = {bits};
    Dwarf_Word encoding = plain ? type_encoding(plain) : DW_ATE_address;
    unsigned unused = 64 - 8 * (unsigned)size;
    if (!plain) {
        g_string_append_printf(text, "%02" PRIx64, bits);
    } else if (is_letter(plain)) {
        g_string_append_c(text, '\'');
        append_letter(text, (char)bits);
        g_string_append_c(text, '\'');
    } else if (encoding == DW_ATE_float) {
        g_string_append_printf(text, "%g", size == sizeof value.single ? value.single : value.real);
    } else if (encoding == DW_ATE_boolean) {
        g_string_append(text, bits ? "true" : "false");
    } else if (encoding == DW_ATE_signed || encoding == DW_ATE_signed_char) {
        g_string_append_printf(text, "%" PRId64, (int64_t)(bits << unused) >> unused);
    } else {
        g_string_append_printf(text, "%" PRIu64, bits);
    }
}

void peek_visit_members(Dwarf_Die *structure, uint64_t address, MemberVisitor *visit, void *data)
{
    Dwarf_Die die;
    EACH_CHILD (die, structure) {
        Dwarf_Attribute attribute;
        Dwarf_Word offset = 0;
        Dwarf_Die type;
        Dwarf_Die plain;
        if (dwarf_formudata(dwarf_attr(&die, DW_AT_data_member_location, &attribute), &offset) !=
                0 ||
            !type_of(&die, &type))
            continue;
        if (dwarf_diename(&die))
            visit(dwarf_diename(&die), &type, address + offset, data);
        else if (type_peel(&type, &plain) != DW_TAG_unspecified_type) // A base class.
            peek_visit_members(&plain, address + offset, visit, data);
    }
}

typedef struct {
    const Peek *peek;
    GString *text;
} Listing;

static void append_member(const char *name G_GNUC_UNUSED, Dwarf_Die *type, uint64_t address,
                          void *data)
{
    const Listing *listing = data;
    if (listing->text->len > PREVIEW_LETTERS)
        return;
    g_string_append(listing->text, g_str_has_suffix(listing->text->str, "{") ? "" : ", ");
    peek_append_value(listing->peek, listing->text, type, address);
}

// CUDA's short reals are structures around their bits. Negative for any other.
static int find_half_format(Dwarf_Die *structure)
{
    static const char *const names[] = {[HALF_F16] = "__half",
                                        [HALF_BF16] = "__nv_bfloat16",
                                        [HALF_E4M3] = "__nv_fp8_e4m3",
                                        [HALF_E5M2] = "__nv_fp8_e5m2"};
    int format = G_N_ELEMENTS(names) - 1;
    while (format >= 0 && g_strcmp0(dwarf_diename(structure), names[format]) != 0)
        format--;
    return format;
}

void peek_append_value(const Peek *peek, GString *text, Dwarf_Die *type, uint64_t address)
{
    Dwarf_Die plain;
    Dwarf_Die element;
    int tag = type ? type_peel(type, &plain) : DW_TAG_base_type;
    uint64_t size = type ? type_size(type) : 1;
    uint64_t bits = 0;
    int half =
        tag == DW_TAG_structure_type && size <= sizeof(uint16_t) ? find_half_format(&plain) : -1;
    tag = half < 0 ? tag : DW_TAG_base_type;
    if (tag == DW_TAG_array_type && type_of(&plain, &element)) {
        peek_append_buffer(peek, text, &element, address, size);
    } else if (tag == DW_TAG_structure_type || tag == DW_TAG_class_type ||
               tag == DW_TAG_union_type) {
        g_string_append_c(text, '{');
        peek_visit_members(&plain, address, append_member, &(Listing){peek, text});
        g_string_append_c(text, '}');
    } else if (size == 0 || size > sizeof bits ||
               peek_bytes(peek, address, &bits, size) != PEEK_DONE) {
        g_string_append_c(text, '?');
    } else if (tag == DW_TAG_pointer_type || tag == DW_TAG_reference_type) {
        g_string_append(text, bits ? "&" : "null");
    } else if (half >= 0) {
        g_string_append_printf(text, "%.4g", half_to_real((HalfFormat)half, (uint16_t)bits));
    } else {
        append_number(text, type ? &plain : NULL, bits, size);
    }
}

// What follows the NUL does not count, but what nothing wrote before it does.
static void append_string(const Peek *peek, GString *text, uint64_t address, uint64_t size)
{
    bool is_quoted = false;
    char letter = 1;
    for (uint64_t i = 0; i < size && letter && text->len <= PREVIEW_LETTERS; i++) {
        bool is_known = peek_bytes(peek, address + i, &letter, 1) == PEEK_DONE;
        g_string_append(text, is_known != is_quoted ? "\"" : "");
        is_quoted = is_known;
        if (!is_known)
            g_string_append_c(text, letter = '?');
        else if (letter)
            append_letter(text, letter);
    }
    g_string_append(text, is_quoted ? "\"" : "");
    g_string_append(text, is_quoted && letter && size <= PREVIEW_LETTERS ? " (no NUL)" : "");
}

void peek_append_buffer(const Peek *peek, GString *text, Dwarf_Die *type, uint64_t address,
                        uint64_t size)
{
    uint64_t stride = type ? MAX(type_size(type), 1) : 1;
    uint64_t at = 0;
    if (is_letter(type)) {
        append_string(peek, text, address, size);
        return;
    }
    for (; at + stride <= size && text->len <= PREVIEW_LETTERS; at += stride) {
        g_string_append(text, at ? " " : "");
        peek_append_value(peek, text, type, address + at);
    }
    g_string_append(text, at == 0 ? "(too small for one)" : at + stride <= size ? " ..." : "");
}
