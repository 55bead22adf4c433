#include "checker/course/signature.h"

#include <math.h>

const char *const function_keys[] = {"name", "parameters", "sizes", NULL};
const char *const parameter_keys[] = {"type",    "values", "shape",     "role", "memory",
                                      "pattern", "text",   "tolerance", NULL};
static const char *const scalar_keys[] = {"type", "values", NULL};

// Each has a name of its own to the linker, so a lesson's spelling is kept.
// clang-format off
#define OTHER_TYPES(X) \
    X(INT8, "char") X(UINT32, "unsigned int") X(INT64, "long") X(UINT64, "unsigned long") \
    X(UINT64, "size_t") X(INT8, "int8_t") X(UINT8, "uint8_t") X(INT16, "int16_t") \
    X(UINT16, "uint16_t") X(INT32, "int32_t") X(UINT32, "uint32_t") X(INT64, "int64_t") \
    X(UINT64, "uint64_t")
// clang-format on

#define X(name, spelling, ...) spelling,
const char *const parameter_types[] = {ELEMENT_TYPES(X) OTHER_TYPES(X) NULL};
#undef X
#define X(name, ...) ELEMENT_##name,
static const ElementType element_types[] = {ELEMENT_TYPES(X) OTHER_TYPES(X)};
#undef X

const Parameter *signature_find(const Signature *signature, const char *name)
{
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++)
        if (g_strcmp0(parameter->name, name) == 0)
            return parameter;
    return NULL;
}

bool parameter_is_size(const Parameter *parameter)
{
    return parameter->rank == 0 && !element_is_real(parameter->type);
}

static bool read_real(const char *text, long double *value)
{
    char *end = NULL;
    *value = g_ascii_strtod(text, &end);
    return end > text && !end[strspn(end, " ")];
}

// Rounds a bound as the parameter's values are. False if the type cannot hold it.
static bool fit(const Parameter *parameter, long double *bound)
{
    uint64_t cell = 0;
    long double exact = *bound;
    element_write(parameter->type, &cell, exact);
    *bound = element_read(parameter->type, &cell);
    return element_is_real(parameter->type) ? isfinite(*bound) : *bound == exact;
}

bool parameter_evaluate(const Parameter *parameter, const char *range, Names *sizes, Bounds *bounds,
                        GError **error)
{
    Interval interval = {0};
    g_auto(GStrv) ends = g_strsplit(range, "..", 2);
    if (!element_is_real(parameter->type)) {
        if (!formula_evaluate(range, sizes, &interval, error))
            return false;
        *bounds = (Bounds){interval.low, interval.high};
    } else if (!ends[0] || !read_real(ends[0], &bounds->low) ||
               !read_real(ends[ends[1] != NULL], &bounds->high) || bounds->low > bounds->high) {
        return fail(error, "this should be a number, or a range such as `-1..0.5`");
    }
    return (fit(parameter, &bounds->low) && fit(parameter, &bounds->high)) ||
           fail(error, "the type `%s` cannot hold all of `%s`", parameter->type_name, range);
}

char *bounds_describe(Bounds bounds, ElementType type)
{
    g_autofree char *low = element_format(type, bounds.low);
    g_autofree char *high = element_format(type, bounds.high);
    return g_strdup_printf("from %s to %s", low, high);
}

static char *read_identifier(Reader *reader, Node *node)
{
    const char *name = node ? reader_text(reader, node) : "";
    if (!g_regex_match_simple("^[A-Za-z_][A-Za-z0-9_]*\\z", name, 0, 0))
        reader_fail(reader, node, "this should be a name as C has them, such as `d_in`");
    else if (g_str_has_prefix(name, "harness_") || g_str_equal(name, "main"))
        reader_fail(reader, node, "the harness needs this name for itself");
    return g_strdup(name);
}

static void read_shape(Reader *reader, Node *node, Parameter *parameter)
{
    parameter->shape = node_is_list(node)
                           ? reader_texts(reader, node)
                           : g_strdupv((char *[]){(char *)reader_text(reader, node), NULL});
    parameter->rank = MIN(g_strv_length(parameter->shape), MAX_RANK);
    if (node && (parameter->rank == 0 || parameter->shape[parameter->rank]))
        reader_fail(reader, node,
                    "a shape has from 1 to %d lengths, such as `[rows, columns]`. A pointer to one "
                    "value has the shape `[1]`",
                    MAX_RANK);
}

static int read_option(Reader *reader, Node *node, const char *key, const char *what,
                       const char *const *choices)
{
    return reader_choice(reader, reader_find(reader, node, key), what, choices);
}

static void refuse_key(Reader *reader, Node *node, const char *key, const char *why)
{
    Node *value = reader_find(reader, node, key);
    if (value)
        reader_fail(reader, value, "`%s` is only for %s", key, why);
}

static void read_parameter(Reader *reader, Node *node, Parameter *parameter)
{
    enum { INPUT, OUTPUT };
    reader_expect_keys(reader, node, parameter_keys);
    int type = reader_choice(reader, reader_need(reader, node, "type"),
                             "a type that a parameter can have", parameter_types);
    parameter->type_name = g_strdup(parameter_types[type]);
    parameter->type = element_types[type];
    read_shape(reader, reader_find(reader, node, "shape"), parameter);
    for (const char *const *key = parameter_keys; *key && parameter->rank == 0; key++)
        if (!g_strv_contains(scalar_keys, *key))
            refuse_key(reader, node, *key, "an array, which has a `shape`");
    int role = read_option(reader, node, "role", "a role",
                           (const char *[]){"input", "output", "both", NULL});
    parameter->is_input = role != OUTPUT;
    parameter->is_output = role != INPUT;
    parameter->is_on_host = read_option(reader, node, "memory", "a kind of memory",
                                        (const char *[]){"device", "host", NULL});
    parameter->pattern = (ValuePattern)read_option(
        reader, node, "pattern", "a pattern of values",
        (const char *[]){"random", "distinct", "ascending", "offsets", NULL});
    parameter->is_text = reader_boolean(reader, reader_find(reader, node, "text"));
    parameter->tolerance = reader_real(reader, reader_find(reader, node, "tolerance"), 0);
    parameter->values = g_strdup(reader_text(reader, reader_find(reader, node, "values")));
    if (parameter->is_text) {
        refuse_key(reader, node, "values", "numbers; a text can have any byte");
        refuse_key(reader, node, "pattern", "numbers");
        g_free(parameter->values);
        parameter->values = g_strdup("-128..127");
    }
    if (parameter->is_input && !parameter->values)
        reader_fail(reader, node,
                    "an input needs its `values`, such as `1..100`. An array that the function "
                    "fills has `role: output`");
    for (const char **key = (const char *[]){"values", "pattern", "text", NULL};
         *key && !parameter->is_input; key++)
        refuse_key(reader, node, *key,
                   "an input. An array that is read and written has `role: both`");
    if (!parameter->is_output)
        refuse_key(reader, node, "tolerance", "an output");
}

static Parameter *add_parameter(Reader *reader, Signature *signature, Entry entry, Node **nodes)
{
    g_autofree char *name = read_identifier(reader, entry.key);
    if (signature_find(signature, name) || g_str_equal(name, signature->name))
        reader_fail(reader, entry.key, "`%s` is given twice", name);
    if (signature->count == MAX_PARAMETERS)
        reader_fail(reader, entry.key, "a function can have at most %d parameters and sizes",
                    MAX_PARAMETERS);
    if (!reader_is_sound(reader))
        return NULL;
    nodes[signature->count] = entry.value;
    Parameter *parameter = &signature->parameters[signature->count++];
    parameter->name = g_steal_pointer(&name);
    return parameter;
}

// With every size at its greatest.
static void try_formulas(Reader *reader, const Parameter *parameter, Node *node, Names *sizes)
{
    g_autoptr(GError) error = NULL;
    Bounds bounds = {0};
    if (parameter->values &&
        !parameter_evaluate(parameter, parameter->values, sizes, &bounds, &error))
        reader_fail(reader, node_is_mapping(node) ? reader_find(reader, node, "values") : node,
                    "%s", error->message);
    if (parameter_is_size(parameter))
        names_set(sizes, parameter->name, (int64_t)bounds.high);
    for (unsigned axis = 0; axis < parameter->rank && !error; axis++) {
        Node *shape = reader_find(reader, node, "shape");
        Node *length = node_is_list(shape) ? reader_item(reader, shape, axis) : shape;
        if (strstr(parameter->shape[axis], ".."))
            reader_fail(reader, length,
                        "a length is no range. Give the range to a scalar, and name that here");
        if (!formula_evaluate(parameter->shape[axis], sizes, &(Interval){0}, &error))
            reader_fail(reader, length, "%s", error->message);
    }
}

static void mark_text_length(Reader *reader, Signature *signature, const Parameter *text,
                             Node *node)
{
    Parameter *length = (Parameter *)signature_find(signature, text->shape[0]);
    bool is_sound = length && text->rank == 1 && g_str_equal(text->type_name, "char");
    for (const Parameter *other = signature->parameters; other->name; other++)
        is_sound &= other->rank ? other == text || !other->is_input : length && other <= length;
    if (is_sound)
        length->is_text_length = true;
    else
        reader_fail(reader, reader_find(reader, node, "text"),
                    "a text has the type `char`, is the only array among the inputs, and has the "
                    "last scalar as its shape");
}

Signature *signature_read(Reader *reader, Node *node)
{
    if (!node)
        return NULL;
    Signature *signature = g_new0(Signature, 1);
    Node *nodes[MAX_PARAMETERS];
    reader_expect_keys(reader, node, function_keys);
    signature->name = read_identifier(reader, reader_need(reader, node, "name"));
    Node *parameters = reader_need(reader, node, "parameters");
    bool has_output = false;
    for (unsigned i = 0; i < reader_entry_count(reader, parameters); i++) {
        Entry entry = reader_entry(reader, parameters, i);
        Parameter *parameter = add_parameter(reader, signature, entry, nodes);
        if (!parameter)
            break;
        parameter->is_passed = true;
        read_parameter(reader, entry.value, parameter);
        has_output |= parameter->is_output;
    }
    if (!has_output)
        reader_fail(reader, parameters, "some array needs `role: output` or `role: both`");
    Node *sizes = reader_find(reader, node, "sizes");
    for (unsigned i = 0; i < reader_entry_count(reader, sizes); i++) {
        Entry entry = reader_entry(reader, sizes, i);
        Parameter *size = add_parameter(reader, signature, entry, nodes);
        if (size)
            *size = (Parameter){size->name, g_strdup("int"), ELEMENT_INT32, .is_input = true,
                                .values = g_strdup(reader_text(reader, entry.value))};
    }
    g_autoptr(Names) greatest = names_new();
    for (int are_arrays = 0; are_arrays <= 1; are_arrays++)
        for (unsigned i = 0; i < signature->count && reader_is_sound(reader); i++)
            if ((signature->parameters[i].rank > 0) == are_arrays)
                try_formulas(reader, &signature->parameters[i], nodes[i], greatest);
    for (unsigned i = 0; i < signature->count && reader_is_sound(reader); i++)
        if (signature->parameters[i].is_text)
            mark_text_length(reader, signature, &signature->parameters[i], nodes[i]);
    return signature;
}

void signature_free(Signature *signature)
{
    if (!signature)
        return;
    for (const Parameter *parameter = signature->parameters; parameter->name; parameter++) {
        g_free(parameter->name);
        g_free(parameter->type_name);
        g_strfreev(parameter->shape);
        g_free(parameter->values);
    }
    g_free(signature->name);
    g_free(signature);
}

char *signature_describe_input(const Signature *signature)
{
    GString *text = g_string_new(NULL);
    for (int are_arrays = 0; are_arrays <= 1; are_arrays++)
        for (const Parameter *parameter = signature->parameters; parameter->name; parameter++) {
            if ((parameter->rank > 0) != are_arrays || !parameter->is_input ||
                parameter->is_text_length)
                continue;
            g_string_append_printf(text, "%s%s`%s`", text->len ? ", " : "",
                                   parameter->is_text ? "the text of " : "", parameter->name);
        }
    return g_string_free(text, FALSE);
}
