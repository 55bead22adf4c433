// Arguments and answers as people write them: numbers, with any blanks between them.
#include "checker/course/arguments.h"
#include "checker/report/report.h"

enum { QUOTED_BYTES = 40 };

#define BLANKS " \t\r\n\v\f"

typedef struct {
    GString *text;
    const char *at;
    bool has_numbers;
} Scanner;

static void scanner_clear(Scanner *scanner)
{
    g_string_free(scanner->text, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scanner, scanner_clear)

static Scanner scanner_start(GBytes *bytes)
{
    GString *text =
        g_string_new_len(g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
    return (Scanner){
        text, text->str + (g_str_has_prefix(text->str, "\ufeff") ? strlen("\ufeff") : 0), false};
}

static size_t count_left(const Scanner *scanner)
{
    return (size_t)(scanner->text->str + scanner->text->len - scanner->at);
}

// Says that the next word is not what `problem` says of it.
static bool fail_at_word(const Scanner *scanner, GError **error, const char *problem)
{
    unsigned line = 1;
    for (const char *at = scanner->text->str; at < scanner->at; at++)
        line += *at == '\n';
    g_autofree char *word = g_utf8_make_valid(
        scanner->at, (gssize)CLAMP(strcspn(scanner->at, BLANKS), 1, QUOTED_BYTES));
    return fail(error, "line %u has `%s` %s", line, word, problem);
}

static bool read_number(Scanner *scanner, const NamedArray *array, uint64_t index,
                        const Bounds *allowed, void *cell, GError **error)
{
    scanner->at += strspn(scanner->at, BLANKS);
    scanner->has_numbers = true;
    bool is_real = element_is_real(array->type);
    char *end = (char *)scanner->at;
    long double value = is_real ? g_ascii_strtod(scanner->at, &end)
                        : *scanner->at == '-'
                            ? (long double)g_ascii_strtoll(scanner->at, &end, 10)
                            : (long double)g_ascii_strtoull(scanner->at, &end, 10);
    element_write(array->type, cell, value);
    long double kept = element_read(array->type, cell);
    if (end > scanner->at && strchr(BLANKS, *end) && (is_real || kept == value) &&
        (!allowed || (kept >= allowed->low && kept <= allowed->high))) {
        scanner->at = end;
        return true;
    }
    g_autofree char *name = array_name_element(array, index);
    if (count_left(scanner) == 0)
        return fail(error, "the numbers end where `%s` should come next", name);
    g_autofree char *range =
        allowed ? bounds_describe(*allowed, array->type) : g_strdup("that its type can hold");
    g_autofree char *problem = g_strdup_printf("for `%s`, which must be a %s %s", name,
                                               is_real ? "number" : "whole number", range);
    return fail_at_word(scanner, error, problem);
}

// `allowed` may be NULL.
static GBytes *read_numbers(Scanner *scanner, const NamedArray *array, const Bounds *allowed,
                            GError **error)
{
    unsigned size = element_size(array->type);
    uint64_t length = array_length(array);
    g_autofree uint8_t *cells = g_malloc(length * size + 1);
    for (uint64_t i = 0; i < length; i++)
        if (!read_number(scanner, array, i, allowed, cells + i * size, error))
            return NULL;
    return g_bytes_new_take(g_steal_pointer(&cells), length * size);
}

static bool expect_end(Scanner *scanner, GError **error)
{
    scanner->at += strspn(scanner->at, BLANKS);
    return count_left(scanner) == 0 ||
           fail_at_word(scanner, error, "after the last of the numbers that the sizes call for");
}

static bool has_repeats(const NamedArray *array)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (uint64_t i = 0; i < array_length(array); i++) {
        size_t size = element_size(array->type);
        void *bits = NULL;
        memcpy(&bits, (const char *)g_bytes_get_data(array->bytes, NULL) + i * size, size);
        if (!g_hash_table_add(seen, bits))
            return true;
    }
    return false;
}

static bool check_pattern(const Parameter *parameter, const NamedArray *array, Bounds allowed,
                          GError **error)
{
    uint64_t last = array_length(array) - 1;
    if (parameter->pattern == PATTERN_DISTINCT)
        return !has_repeats(array) ||
               fail(error, "no two values of `%s` may be the same", array->name);
    for (uint64_t i = 1; parameter->pattern != PATTERN_RANDOM && i <= last; i++) {
        g_autofree char *name =
            array_read(array, i) < array_read(array, i - 1) ? array_name_element(array, i) : NULL;
        if (name)
            return fail(error, "`%s` must be no less than the value before it", name);
    }
    g_autofree char *range = bounds_describe(allowed, array->type);
    return parameter->pattern != PATTERN_OFFSETS ||
           (array_read(array, 0) == allowed.low && array_read(array, last) == allowed.high) ||
           fail(error, "`%s` must run all the way %s", array->name, range);
}

static GBytes *supply_text(void *data, const Parameter *parameter, const NamedArray *array,
                           Bounds allowed, Names *sizes G_GNUC_UNUSED, GError **error)
{
    Scanner *scanner = data;
    if (parameter->is_text_length) {
        const char *end = memchr(scanner->at, '\n', count_left(scanner));
        scanner->at = scanner->has_numbers && end ? end + 1 : scanner->at;
        return argument_of_value(parameter, count_left(scanner));
    }
    if (parameter->is_text) {
        scanner->at += array_length(array);
        return g_bytes_new(scanner->at - array_length(array), array_length(array));
    }
    NamedArray filled = *array;
    g_autoptr(GBytes) bytes = filled.bytes = read_numbers(scanner, array, &allowed, error);
    return bytes && check_pattern(parameter, &filled, allowed, error) ? g_steal_pointer(&bytes)
                                                                      : NULL;
}

GPtrArray *arguments_from_text(const Signature *signature, GBytes *text, GError **error)
{
    g_auto(Scanner) scanner = scanner_start(text);
    g_autoptr(GPtrArray) arguments = arguments_gather(signature, supply_text, &scanner, error);
    return arguments && expect_end(&scanner, error) ? g_steal_pointer(&arguments) : NULL;
}

GBytes *answer_from_text(const Signature *signature, const GPtrArray *arguments, GBytes *text,
                         GError **error)
{
    g_auto(Scanner) scanner = scanner_start(text);
    g_autoptr(GPtrArray) outputs = arrays_new();
    for (unsigned i = 0; i < signature->count; i++) {
        if (!signature->parameters[i].is_output)
            continue;
        NamedArray array = *(const NamedArray *)arguments->pdata[i];
        g_autoptr(GBytes) bytes = array.bytes = read_numbers(&scanner, &array, NULL, error);
        if (!bytes)
            return NULL;
        g_ptr_array_add(outputs, array_copy(&array));
    }
    return expect_end(&scanner, error) ? answer_join(outputs) : NULL;
}

// A row on each line.
static void write_array(GString *text, const NamedArray *array, int width, size_t limit)
{
    for (uint64_t i = 0; i < array_length(array); i++) {
        if (text->len > limit) {
            g_string_append_printf(text, "[%" G_GUINT64_FORMAT " more of %s]\n",
                                   array_length(array) - i, array->name);
            return;
        }
        g_autofree char *number = array_format(array, i);
        g_string_append_printf(text, "%*s", width, number);
        g_string_append_c(text,
                          array->rank && (i + 1) % array->shape[array->rank - 1] == 0 ? '\n' : ' ');
    }
}

GBytes *arguments_to_text(const Signature *signature, const GPtrArray *arguments, size_t limit)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < signature->count; i++)
        if (signature->parameters[i].rank == 0 && !signature->parameters[i].is_text_length)
            write_array(text, arguments->pdata[i], 0, SIZE_MAX);
    if (text->len > 0)
        text->str[text->len - 1] = '\n';
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const NamedArray *array = arguments->pdata[i];
        if (parameter->is_text)
            g_string_append_len(text, g_bytes_get_data(array->bytes, NULL),
                                (gssize)array_length(array));
        else if (parameter->rank > 0 && parameter->is_input)
            write_array(text, array, 0, limit);
    }
    return g_string_free_to_bytes(text);
}

static GBytes *write_table(const NamedArray *array, size_t limit)
{
    size_t width = 0;
    for (uint64_t i = 0; array->rank > 1 && i < MIN(array_length(array), limit / 2); i++) {
        g_autofree char *number = array_format(array, i);
        width = MAX(width, strlen(number));
    }
    GString *text = g_string_new(NULL);
    write_array(text, array, (int)width, limit);
    return g_string_free_to_bytes(text);
}

json_t *arguments_to_json(const Signature *signature, const GPtrArray *arguments, size_t limit)
{
    json_t *object = json_object();
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        const NamedArray *array = arguments->pdata[i];
        if (!parameter->is_input)
            continue;
        g_autoptr(GBytes) table =
            parameter->is_text ? g_bytes_ref(array->bytes) : write_table(array, limit);
        g_autofree char *text =
            array->rank ? report_excerpt(table, 2 * limit) : array_format(array, 0);
        json_object_set_new(object, array->name,
                            json_pack("{s:o}", array->rank ? "rows" : "value", json_text(text)));
    }
    return object;
}

GBytes *answer_to_text(const Signature *signature, GBytes *answer, size_t limit)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) outputs = answer_split(signature, answer);
    for (unsigned i = 0; outputs && i < outputs->len; i++)
        write_array(text, outputs->pdata[i], 0, limit);
    return g_string_free_to_bytes(text);
}
