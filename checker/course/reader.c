#include "checker/course/reader.h"

#include "checker/base/files.h"
#include "checker/base/spelling.h"

#include <inttypes.h>
#include <math.h>

enum {
    MAX_YAML_BYTES = 4 << 20,
    MAX_NESTING = 32,
    MAX_MERGES = 64,
    MAX_ANCHORS = 1000,
    // With every alias written out.
    MAX_VALUES = 100000,
    MAX_EXPANDED_BYTES = 16 << 20,
};

#define STANDARD_TAG "tag:yaml.org,2002:"
#define TOO_DEEP "this is nested too deeply; the limit is %d levels"

struct Reader {
    char *path;
    yaml_document_t document;
    bool is_loaded;
    GError *error;
};

static void fail_at(Reader *reader, yaml_mark_t mark, const char *cause)
{
    if (!reader->error)
        fail(&reader->error, "%s:%zu:%zu: %s", reader->path, mark.line + 1, mark.column + 1, cause);
}

void reader_fail(Reader *reader, const Node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    fail_at(reader, node ? node->start_mark : (yaml_mark_t){0}, cause);
}

static void fail_to_parse(Reader *reader, const yaml_parser_t *parser, const char *text)
{
    yaml_mark_t mark = parser->problem_mark;
    // A mistake in the encoding has only an offset.
    for (size_t i = 0; parser->error == YAML_READER_ERROR && i < parser->problem_offset; i++) {
        mark.line += text[i] == '\n';
        mark.column = text[i] == '\n' ? 0 : mark.column + 1;
    }
    g_autofree char *cause =
        parser->context
            ? g_strdup_printf("%s, %s that starts on line %zu", parser->problem, parser->context,
                              parser->context_mark.line + 1)
            : g_strconcat(parser->problem,
                          parser->error == YAML_READER_ERROR ? "; save the file as UTF-8" : "",
                          NULL);
    fail_at(reader, mark, cause);
}

static bool has_anchor(const yaml_event_t *event)
{
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.anchor) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.anchor) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.anchor);
}

// libyaml takes time that grows with the square of the depth, and of the number of anchors, so
// those are looked at first.
static void check_shape(Reader *reader, const char *text, size_t size)
{
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    int depth = 0;
    int documents = 0;
    int anchors = 0;
    int values = 0;
    for (bool has_ended = false; !has_ended && !reader->error;) {
        yaml_event_t event;
        if (!yaml_parser_parse(&parser, &event)) {
            fail_to_parse(reader, &parser, text);
            break;
        }
        depth += event.type == YAML_MAPPING_START_EVENT || event.type == YAML_SEQUENCE_START_EVENT;
        depth -= event.type == YAML_MAPPING_END_EVENT || event.type == YAML_SEQUENCE_END_EVENT;
        documents += depth == 1 && event.type == YAML_MAPPING_START_EVENT;
        values += event.type == YAML_SCALAR_EVENT || event.type == YAML_ALIAS_EVENT ||
                  event.type == YAML_SEQUENCE_START_EVENT || event.type == YAML_MAPPING_START_EVENT;
        anchors += has_anchor(&event);
        const Node *here = &(Node){.start_mark = event.start_mark};
        if (depth > MAX_NESTING)
            reader_fail(reader, here, TOO_DEEP, MAX_NESTING);
        if (anchors > MAX_ANCHORS)
            reader_fail(reader, here, "a file can have at most %d anchors", MAX_ANCHORS);
        if (values > MAX_VALUES)
            reader_fail(reader, here, "a file can have at most %d values", MAX_VALUES);
        if (documents > 1)
            fail_at(reader, event.start_mark,
                    "a second YAML document starts here, and a file holds only one");
        has_ended = event.type == YAML_STREAM_END_EVENT;
        yaml_event_delete(&event);
    }
    yaml_parser_delete(&parser);
}

typedef struct {
    size_t values;
    size_t bytes;
} Expansion;

// An alias can stand for a great deal, or for something that holds it.
static void check_expansion(Reader *reader, Node *node, int depth, Expansion *total)
{
    total->values++;
    total->bytes += node->type == YAML_SCALAR_NODE ? node->data.scalar.length : 0;
    if (!g_str_has_prefix((const char *)node->tag, STANDARD_TAG) && !node_is_binary(node))
        reader_fail(reader, node,
                    "cufix does not know the tag `%s`. Text that starts with `!` needs quotes",
                    node->tag);
    if (node->type != YAML_SCALAR_NODE && depth > MAX_NESTING)
        reader_fail(reader, node, TOO_DEEP, MAX_NESTING);
    if (total->values > MAX_VALUES || total->bytes > MAX_EXPANDED_BYTES)
        reader_fail(reader, node, "aliases take the file past the limit of %d values, or of %d MiB",
                    MAX_VALUES, MAX_EXPANDED_BYTES >> 20);
    for (unsigned i = 0; node_is_list(node) && i < reader_length(reader, node); i++)
        check_expansion(reader, reader_item(reader, node, i), depth + 1, total);
    for (unsigned i = 0;
         node_is_mapping(node) && !reader->error && i < reader_entry_count(reader, node); i++) {
        check_expansion(reader, reader_entry(reader, node, i).key, depth + 1, total);
        check_expansion(reader, reader_entry(reader, node, i).value, depth + 1, total);
    }
}

Reader *reader_open(const char *path)
{
    Reader *reader = g_new0(Reader, 1);
    reader->path = g_strdup(path);
    g_autoptr(GBytes) bytes = files_read(path, MAX_YAML_BYTES, &reader->error);
    size_t size = 0;
    const char *text = bytes ? g_bytes_get_data(bytes, &size) : NULL;
    if (text)
        check_shape(reader, text, size);
    if (!text || reader->error)
        return reader;
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    reader->is_loaded = yaml_parser_load(&parser, &reader->document);
    if (!reader->is_loaded)
        fail_to_parse(reader, &parser, text);
    else if (!reader_root(reader))
        reader_fail(reader, NULL, "the file is empty");
    else
        check_expansion(reader, reader_root(reader), 1, &(Expansion){0});
    yaml_parser_delete(&parser);
    return reader;
}

Node *reader_root(Reader *reader)
{
    return reader->is_loaded ? yaml_document_get_root_node(&reader->document) : NULL;
}

bool reader_is_sound(const Reader *reader)
{
    return !reader->error;
}

bool reader_finish(Reader *reader, GError **error)
{
    bool is_sound = !reader->error;
    if (reader->error)
        g_propagate_error(error, reader->error);
    if (reader->is_loaded)
        yaml_document_delete(&reader->document);
    g_free(reader->path);
    g_free(reader);
    return is_sound;
}

void reader_fail_choice(Reader *reader, const Node *node, const char *what,
                        const char *const *choices)
{
    const char *word = reader_text(reader, (Node *)node);
    g_autofree char *advice = spelling_advise(word, choices);
    reader_fail(reader, node, "`%s` is not %s. %s", word, what, advice);
}

bool node_is_mapping(const Node *node)
{
    return node && node->type == YAML_MAPPING_NODE;
}

bool node_is_list(const Node *node)
{
    return node && node->type == YAML_SEQUENCE_NODE;
}

// Ruby writes the tag with one `!`.
bool node_is_binary(const Node *node)
{
    return node && node->type == YAML_SCALAR_NODE &&
           g_strv_contains((const char *[]){STANDARD_TAG "binary", "!binary", NULL},
                           (const char *)node->tag);
}

static Node *node_at(Reader *reader, int index)
{
    return yaml_document_get_node(&reader->document, index);
}

// Lists a mapping's keys and values in turn, followed by those that `<<` merges into it.
static void gather(Reader *reader, Node *mapping, GPtrArray *entries, int *merges)
{
    if (!node_is_mapping(mapping) || ++*merges > MAX_MERGES) {
        reader_fail(reader, mapping,
                    *merges > MAX_MERGES ? "too many mappings are merged here"
                                         : "this should be a mapping of `key: value` entries");
        return;
    }
    Node *merged = NULL;
    for (yaml_node_pair_t *pair = mapping->data.mapping.pairs.start;
         pair < mapping->data.mapping.pairs.top; pair++) {
        if (g_str_equal(reader_text(reader, node_at(reader, pair->key)), "<<")) {
            merged = node_at(reader, pair->value);
            continue;
        }
        g_ptr_array_add(entries, node_at(reader, pair->key));
        g_ptr_array_add(entries, node_at(reader, pair->value));
    }
    for (unsigned i = 0;
         merged && !reader->error && i < (node_is_list(merged) ? reader_length(reader, merged) : 1);
         i++)
        gather(reader, node_is_list(merged) ? reader_item(reader, merged, i) : merged, entries,
               merges);
}

static GPtrArray *list_entries(Reader *reader, Node *mapping)
{
    GPtrArray *entries = g_ptr_array_new();
    if (mapping && !reader->error)
        gather(reader, mapping, entries, &(int){0});
    return entries;
}

void reader_expect_keys(Reader *reader, Node *node, const char *const *keys)
{
    g_autoptr(GPtrArray) entries = list_entries(reader, node);
    for (unsigned i = 0; i < entries->len && !reader->error; i += 2)
        if (!g_strv_contains(keys, reader_text(reader, entries->pdata[i])))
            reader_fail_choice(reader, entries->pdata[i], "a key that belongs here", keys);
    if (!node || reader->error)
        return;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start;
         pair < node->data.mapping.pairs.top; pair++) {
        const char *key = reader_text(reader, node_at(reader, pair->key));
        if (!g_hash_table_add(seen, (char *)key))
            reader_fail(reader, node_at(reader, pair->key), "`%s` is given twice", key);
    }
}

Node *reader_find(Reader *reader, Node *mapping, const char *key)
{
    g_autoptr(GPtrArray) entries = list_entries(reader, mapping);
    for (unsigned i = 0; i < entries->len; i += 2)
        if (g_str_equal(reader_text(reader, entries->pdata[i]), key))
            return entries->pdata[i + 1];
    return NULL;
}

Node *reader_need(Reader *reader, Node *mapping, const char *key)
{
    Node *value = reader_find(reader, mapping, key);
    if (!value)
        reader_fail(reader, mapping, "`%s` is missing", key);
    return value;
}

Node *reader_only_key(Reader *reader, Node *mapping)
{
    g_autoptr(GPtrArray) entries = list_entries(reader, mapping);
    return entries->len == 2 ? entries->pdata[0] : NULL;
}

unsigned reader_length(Reader *reader, Node *list)
{
    if (list && !node_is_list(list))
        reader_fail(reader, list, "this should be a list");
    return list && !reader->error
               ? (unsigned)(list->data.sequence.items.top - list->data.sequence.items.start)
               : 0;
}

Node *reader_item(Reader *reader, Node *list, unsigned index)
{
    return index < reader_length(reader, list)
               ? node_at(reader, list->data.sequence.items.start[index])
               : NULL;
}

Node *reader_take_turn(Reader *reader, Node *node, unsigned round)
{
    if (!node_is_list(node))
        return node;
    if (reader_length(reader, node) == 0)
        reader_fail(reader, node, "a number or a name is missing here");
    return reader_item(reader, node, round % MAX(reader_length(reader, node), 1));
}

const char *reader_text(Reader *reader, Node *node)
{
    if (node_is_binary(node) || (node && node->type == YAML_SCALAR_NODE &&
                                 memchr(node->data.scalar.value, 0, node->data.scalar.length)))
        reader_fail(
            reader, node,
            "this should be text. Only `input`, `expect` and `files` take `!!binary` or `\\0`");
    if (!node || node->type == YAML_SCALAR_NODE)
        return node ? (const char *)node->data.scalar.value : NULL;
    reader_fail(reader, node, "this should be text, not a %s",
                node_is_list(node) ? "list" : "mapping. Text that holds `: ` needs quotes");
    return "";
}

// GLib's decoder passes over what it does not know, so the text is checked first.
static GBytes *decode_base64(Reader *reader, const Node *node)
{
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < node->data.scalar.length; i++)
        if (!g_ascii_isspace(node->data.scalar.value[i]))
            g_string_append_c(text, (char)node->data.scalar.value[i]);
    size_t digits = strspn(text->str, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "+/");
    size_t padding = strspn(text->str + digits, "=");
    size_t size = 0;
    if (digits + padding != text->len || padding > 2 || text->len % 4 != 0)
        reader_fail(reader, node, "`!!binary` takes base64, as `base64 FILE` prints it");
    else if (text->len > 0)
        g_base64_decode_inplace(text->str, &size);
    return g_string_free_to_bytes(g_string_truncate(text, size));
}

GBytes *reader_bytes(Reader *reader, Node *node)
{
    if (!node)
        return NULL;
    if (node_is_binary(node))
        return decode_base64(reader, node);
    return g_string_free_to_bytes(node->type == YAML_SCALAR_NODE
                                      ? g_string_new_len((const char *)node->data.scalar.value,
                                                         (gssize)node->data.scalar.length)
                                      : g_string_new(reader_text(reader, node)));
}

GStrv reader_texts(Reader *reader, Node *list)
{
    unsigned count = reader_length(reader, list);
    GStrv texts = g_new0(char *, count + 1);
    for (unsigned i = 0; i < count; i++)
        texts[i] = g_strdup(reader_text(reader, reader_item(reader, list, i)));
    return texts;
}

int64_t reader_integer(Reader *reader, Node *node, int64_t least, int64_t most, int64_t otherwise)
{
    gint64 value = otherwise;
    if (node && !g_ascii_string_to_signed(reader_text(reader, node), 10, least, most, &value, NULL))
        reader_fail(reader, node, "this should be a whole number from %" PRId64 " to %" PRId64,
                    least, most);
    return value;
}

double reader_real(Reader *reader, Node *node, double otherwise)
{
    const char *text = reader_text(reader, node);
    char *end = NULL;
    double value = text ? g_ascii_strtod(text, &end) : otherwise;
    if (text && (end == text || *end || !isfinite(value) || value < 0))
        reader_fail(reader, node, "this should be a number that is not negative");
    return value;
}

bool reader_boolean(Reader *reader, Node *node)
{
    g_autofree char *word = g_ascii_strdown(node ? reader_text(reader, node) : "false", -1);
    bool is_true = g_strv_contains((const char *[]){"true", "yes", "on", NULL}, word);
    if (!is_true && !g_strv_contains((const char *[]){"false", "no", "off", NULL}, word))
        reader_fail(reader, node, "this should be `true` or `false`");
    return is_true;
}

int reader_choice(Reader *reader, Node *node, const char *what, const char *const *choices)
{
    for (int i = 0; node && choices[i]; i++)
        if (g_str_equal(choices[i], reader_text(reader, node)))
            return i;
    if (node)
        reader_fail_choice(reader, node, what, choices);
    return 0;
}

void reader_expect_format(Reader *reader, Node *mapping, int newest)
{
    Node *format = reader_need(reader, mapping, "format");
    if (reader_integer(reader, format, 1, INT32_MAX, 1) > newest)
        reader_fail(reader, format,
                    "this format needs a newer cufix; this one reads up to format %d", newest);
}

unsigned reader_entry_count(Reader *reader, Node *mapping)
{
    if (mapping && !node_is_mapping(mapping))
        reader_fail(reader, mapping, "this should be a mapping, such as `{name: value}`");
    return node_is_mapping(mapping)
               ? (unsigned)(mapping->data.mapping.pairs.top - mapping->data.mapping.pairs.start)
               : 0;
}

Entry reader_entry(Reader *reader, Node *mapping, unsigned index)
{
    const yaml_node_pair_t *pair = &mapping->data.mapping.pairs.start[index];
    return (Entry){yaml_document_get_node(&reader->document, pair->key),
                   yaml_document_get_node(&reader->document, pair->value)};
}
