#include "checker/simulator/exec/printf.h"

#include "checker/simulator/contents.h"
#include "checker/simulator/detect/traffic.h"
#include "checker/simulator/exec/memory.h"

enum { MAX_TEXT = 1 << 20, MAX_FIELD = 4096, MAX_ARGUMENTS = 32 };

typedef struct {
    Warp *warp;
    const Op *op;
    uint32_t lane;
    uint64_t next; // The address of the next argument. Each is aligned to its size.
    int count;
    GString *computed; // The arguments that are not echoes.
} Arguments;

bool printf_read_string(Warp *warp, const Op *op, uint32_t lane, uint64_t address, size_t limit,
                        GString *text)
{
    for (size_t i = 0; i < MIN(limit, MAX_TEXT); i++) {
        char letter = 0;
        if (!memory_read(warp, op, lane, address + i, &letter, 1))
            return false;
        if (letter == '\0')
            break;
        g_string_append_c(text, letter);
    }
    return true;
}

static void note_printed(Arguments *arguments, const void *bytes, size_t size)
{
    const Block *block = arguments->warp->block;
    if (size > 0 && !traffic_is_echo(&block->core->observers, &block->core->totals,
                                     block->grid->launch, bytes, size))
        g_string_append_len(arguments->computed, bytes, (gssize)size);
}

static void complain(const Arguments *arguments, FormatFault fault, const char *conversion)
{
    warp_report(arguments->warp,
                (Problem){.kind = PROBLEM_FORMAT,
                          .actor = warp_actor(arguments->warp, arguments->op, arguments->lane),
                          .format = {fault, g_intern_string(conversion)}});
}

// A GPU prints such a format as it stands, and the arguments after it go astray.
static void print_unknown(const Arguments *arguments, const char *start, int length, GString *out)
{
    g_autofree char *format = g_strndup(start, (size_t)length);
    g_strcanon(format, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "#-+ .*'$", '?');

    if (length > 0)
        complain(arguments, strstr(format, ".*") ? FORMAT_STAR_PRECISION : FORMAT_UNKNOWN, format);
    g_string_append_c(out, '%');
    g_string_append_len(out, start, length);
}

static bool take(Arguments *arguments, uint32_t size, uint64_t *value)
{
    uint64_t address = arguments->next + -arguments->next % size;
    arguments->next = address + size;
    *value = 0;
    if (arguments->count++ >= MAX_ARGUMENTS) {
        complain(arguments, FORMAT_TOO_MANY_ARGUMENTS, NULL);
        return true;
    }
    return memory_read(arguments->warp, arguments->op, arguments->lane, address, value, size);
}

// A width is digits, or a star, or nothing.
static bool take_width(Arguments *arguments, const char **at, int *number)
{
    uint64_t value = 0;
    if (**at == '*') {
        (*at)++;
        if (!take(arguments, sizeof(int), &value))
            return false;
    } else {
        value = g_ascii_isdigit(**at) ? strtoul(*at, (char **)at, 10) : 0;
    }
    *number = CLAMP((int)value, -MAX_FIELD, MAX_FIELD);
    return true;
}

// The formats below are put together from pieces that have each been checked.
#pragma GCC diagnostic ignored "-Wformat-nonliteral"

static bool convert_string(Arguments *arguments, uint64_t address, const char *format, int width,
                           int precision, GString *out)
{
    g_autoptr(GString) text = g_string_new(address ? "" : "(null)");
    if (address && !printf_read_string(arguments->warp, arguments->op, arguments->lane, address,
                                       (size_t)precision, text))
        return false;
    note_printed(arguments, text->str, text->len);
    g_string_append_printf(out, format, width, precision, text->str);
    return true;
}

// Converts from just after a percent sign, and moves *at past the conversion.
static bool convert(Arguments *arguments, const char **at, GString *out)
{
    const char *start = *at;
    int flags = (int)strspn(start, "#0- +");
    int width = 0;
    int precision = -1;
    *at += flags;
    if (!take_width(arguments, at, &width))
        return false;
    if (**at == '.')
        precision = (int)MIN(strtoul(*at + 1, NULL, 10), MAX_FIELD);
    *at += **at == '.' ? 1 + strspn(*at + 1, G_CSET_DIGITS) : 0;
    size_t shorts = **at == 'h';
    size_t longs = shorts ? 0 : MIN(strspn(*at, "l"), 2);
    *at += shorts + longs;
    char type = **at;
    if (type == '%') {
        g_string_append_c(out, *(*at)++);
        return true;
    }
    if (type == '\0' || !strchr("cdiouxXpeEfFgGaAs", type)) {
        *at += strspn(*at, "*hzjtLq");
        *at += g_ascii_isalpha(**at);
        print_unknown(arguments, start, (int)(*at - start), out);
        return true;
    }
    (*at)++;

    bool is_integer = strchr("diouxX", type) != NULL;
    uint32_t size = (is_integer && !longs) || type == 'c' ? 4 : 8;
    uint64_t value = 0;
    if (!take(arguments, size, &value))
        return false;
    g_autofree char *format =
        g_strdup_printf("%%%.*s*.*%s%c", flags, start, is_integer ? "ll" : "", type);
    if (type == 's')
        return convert_string(arguments, value, format, width, precision, out);
    note_printed(arguments, &value, size);
    PtxType whole = {strchr("di", type) ? TYPE_SIGNED : TYPE_UNSIGNED,
                     (uint8_t)(size * 8 >> shorts), false};
    if (is_integer || type == 'p')
        g_string_append_printf(out, format, width, precision, extend(whole, value));
    else if (type == 'c')
        g_string_append_printf(out, format, width, precision, (int)value);
    else
        g_string_append_printf(out, format, width, precision, (Double){.bits = value}.real);
    return true;
}

int printf_run(Warp *warp, const Op *op, uint32_t lane, uint64_t format, uint64_t address)
{
    Simulator *simulator = warp_simulator(warp);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GString) computed = g_string_new(NULL);
    Arguments arguments = {warp, op, lane, address, 0, computed};
    // Reading a format is not reading data.
    uint64_t loaded = warp->block->core->totals.bytes[ACCESS_LOAD];
    if (!printf_read_string(warp, op, lane, format, SIZE_MAX, text))
        return -1;
    warp->block->core->totals.bytes[ACCESS_LOAD] = loaded;
    if (simulator->output->len == 0) {
        launch_unref(simulator->printer.launch);
        simulator->printer = warp_actor(warp, op, lane);
        launch_ref(simulator->printer.launch);
    }
    for (const char *at = text->str; *at;) {
        char letter = *at++;
        if (letter != '%')
            g_string_append_c(simulator->output, letter);
        else if (!convert(&arguments, &at, simulator->output))
            return -1;
    }
    if (simulator->trace->settings.sets_prints_aside)
        return arguments.count;
    if (arguments.count == 0 && loaded > 0) // Then the result is which message the kernel chose.
        g_string_append(computed, text->str);
    simulator_deliver(simulator, (Region){.size = computed->len}, (uint8_t *)computed->str);
    Alteration alteration = simulator->settings.alteration;
    if (alteration == ALTER_RESULTS ? computed->len > 0
                                    : alteration && alteration != ALTER_LEARNERS_VIEW)
        g_string_append(simulator->output, " and altered ");
    return arguments.count;
}
