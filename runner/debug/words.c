#include "runner/debug/words.h"

#include <inttypes.h>
#include <math.h>

enum { MAX_SCALARS = 200, MAX_NESTING = 8 };

typedef struct {
    const Viewpoint *view;
    Digits digits;
    GString *text;
    int budget;
} Printer;

static void put_pointer(Printer *printer, const TapeType *type, uint64_t address)
{
    const Viewpoint *view = printer->view;
    TapeSpan span = {0};
    bool leads = memory_resolve(view->tape, view->frame.call, address, &span);
    span.size = CLAMP(tape_types(view->tape, type->target)->size, 1, MAX(span.size, 1));
    g_auto(Named) target = leads ? naming_part(view, span, NULL) : (Named){0};
    if (target.name)
        target.name[strcspn(target.name, "@")] = '\0';
    if (target.name && printer->digits == DIGITS_FEW)
        g_string_append_printf(printer->text, "&%s", target.name);
    else if (target.name)
        g_string_append_printf(printer->text, "0x%" PRIx64 " <&%s>", address, target.name);
    else
        g_string_append_printf(printer->text, "0x%" PRIx64, address);
}

static const char *name_enumerator(const Tape *tape, const TapeType *type, long double number)
{
    for (uint32_t i = 0; type->sort == SORT_ENUM && i < MIN(type->member_count, tape->members->len);
         i++) {
        const TapeMember *member = tape_members(tape, type->first_member + i);
        if (element_read(type->element, &member->offset) == number)
            return tape_texts(tape, member->name);
    }
    return NULL;
}

static void put_bits(Printer *printer, const TapeType *type, long double number)
{
    uint64_t bits = 0;
    element_write(type->element, &bits, number);
    if (printer->digits == DIGITS_HEX)
        g_string_append_printf(printer->text, "0x%" PRIx64, bits);
    for (int bit = bits ? 63 - __builtin_clzll(bits) : 0;
         printer->digits == DIGITS_BINARY && bit >= 0; bit--)
        g_string_append_c(printer->text, (char)('0' + (bits >> bit & 1)));
}

static void put_scalar(Printer *printer, TapeValue value, const TapeType *type)
{
    enum { SHORT_COLUMNS = 7 };
    Tape *tape = printer->view->tape;
    long double number = 0;
    Presence presence = value_get(tape, value, &number);
    const char *word = presence == BYTES_UNSET         ? "?"
                       : presence == BYTES_MISSING     ? glyph(GLYPH_MORE)
                       : printer->digits >= DIGITS_HEX ? NULL
                       : type->sort == SORT_BOOL       ? (number ? "true" : "false")
                                                       : name_enumerator(tape, type, number);
    g_autofree char *exact =
        element_format(type->sort == SORT_BFLOAT ? ELEMENT_FLOAT : type->element, number);
    if (word)
        g_string_append(printer->text, word);
    else if (printer->digits >= DIGITS_HEX)
        put_bits(printer, type, number);
    else if (type->sort == SORT_POINTER || type->sort == SORT_REFERENCE)
        put_pointer(printer, type, (uint64_t)number);
    else if (printer->digits == DIGITS_FEW && type_is_real(type) && strlen(exact) > SHORT_COLUMNS)
        g_string_append_printf(printer->text,
                               fabsl(number) < 1e4 && fabsl(number) >= 0.01 ? "%.4Lg" : "%.1Le",
                               number);
    else if (type->sort == SORT_CHAR && g_ascii_isprint((char)(int)number))
        g_string_append_printf(printer->text, "%s%s'%c'", printer->digits ? "" : exact,
                               printer->digits ? "" : " ", (int)number);
    else
        g_string_append(printer->text, exact);
}

static void put_value(Printer *printer, TapeValue value, int depth)
{
    const Tape *tape = printer->view->tape;
    TapeType type = *tape_types(tape, value.type);
    if (type_is_scalar(&type)) {
        printer->budget--;
        put_scalar(printer, value, &type);
        return;
    }
    uint64_t stride = tape_types(tape, type.target)->size;
    uint64_t count = type.sort == SORT_ARRAY ? type.size / MAX(stride, 1) : type.member_count;
    uint64_t i = 0;
    g_string_append_c(printer->text, '{');
    for (; i < count && printer->budget > 0 && depth < MAX_NESTING; i++) {
        TapeMember member = type.sort == SORT_ARRAY
                                ? (TapeMember){.type = type.target, .offset = i * stride}
                                : *tape_members(tape, type.first_member + i);
        g_string_append_printf(printer->text, "%s%s%s", i ? ", " : "",
                               tape_texts(tape, member.name), member.name ? " = " : "");
        printer->budget -= !type_is_scalar(tape_types(tape, member.type));
        put_value(printer, value_part(tape, value, member.type, member.offset), depth + 1);
    }
    g_string_append(printer->text, i < count ? "...}" : "}");
}

char *words_value(const Viewpoint *view, TapeValue value, Digits digits)
{
    enum { FEW_SCALARS = 8 };
    Printer printer = {view, digits, g_string_new(NULL),
                       digits == DIGITS_FEW ? FEW_SCALARS : MAX_SCALARS};
    put_value(&printer, value, 0);
    return g_string_free(printer.text, FALSE);
}

char *words_type(const Tape *tape, uint32_t type)
{
    g_autoptr(GString) suffix = g_string_new(NULL);
    const TapeType *row = tape_types(tape, type);
    for (int depth = 0; row->sort >= SORT_POINTER && row->sort <= SORT_ARRAY && depth < MAX_NESTING;
         depth++) {
        const TapeType *target = tape_types(tape, row->target);
        if (row->sort == SORT_ARRAY)
            g_string_append_printf(suffix, "[%" PRIu64 "]", row->size / MAX(target->size, 1));
        else if (target->sort == SORT_ARRAY)
            g_string_append(g_string_prepend(suffix, " (*"), ")");
        else
            g_string_prepend(suffix, row->sort == SORT_REFERENCE    ? " &"
                                     : target->sort == SORT_POINTER ? "*"
                                                                    : " *");
        row = target;
    }
    return g_strconcat(row->name ? tape_texts(tape, row->name) : "void", suffix->str, NULL);
}

char *words_position(Dim3 shape, uint64_t index)
{
    Dim3 at = dim3_volume(shape) ? dim3_position(shape, index) : shape;
    return shape.z > 1   ? g_strdup_printf("(%u,%u,%u)", at.x, at.y, at.z)
           : shape.y > 1 ? g_strdup_printf("(%u,%u)", at.x, at.y)
                         : g_strdup_printf("%u", at.x);
}

char *words_ranges(uint32_t mask)
{
    GString *text = g_string_new(NULL);
    for (int first = 0; first < TAPE_LANES; first++) {
        int last = first;
        if (!(mask >> first & 1))
            continue;
        while (last + 1 < TAPE_LANES && mask >> (last + 1) & 1)
            last++;
        g_string_append_printf(text, "%s%d", text->len ? ", " : "", first);
        if (last > first)
            g_string_append_printf(text, "-%d", last);
        first = last;
    }
    return g_string_free(text, FALSE);
}

char *words_line(const Session *session, const char *file, int line)
{
    return g_strcmp0(file, session->file.name) == 0 ? g_strdup_printf("line %d", line)
                                                    : g_strdup_printf("%s:%d", file, line);
}
