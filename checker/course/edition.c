#include "checker/course/edition.h"

#include "checker/course/reader.h"

static int append(void *text, unsigned char *data, size_t size)
{
    g_string_append_len(text, (const char *)data, (gssize)size);
    return 1;
}

// This deletes the document.
static GBytes *emit(yaml_document_t *document)
{
    GString *text = g_string_new(NULL);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_dump(&emitter, document);
    yaml_emitter_close(&emitter);
    yaml_emitter_delete(&emitter);
    return g_string_free_to_bytes(text);
}

static int add_text(yaml_document_t *document, const char *text)
{
    return yaml_document_add_scalar(document, NULL, (yaml_char_t *)text, -1, YAML_ANY_SCALAR_STYLE);
}

// With its tag, and whatever follows a NUL.
static int copy_scalar(yaml_document_t *document, const Node *node)
{
    yaml_char_t *text = node->data.scalar.value;
    return yaml_document_add_scalar(
        document, node_is_binary(node) ? node->tag : NULL, text, (int)node->data.scalar.length,
        strchr((const char *)text, '\n') ? YAML_LITERAL_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

static void add_entry(yaml_document_t *document, int mapping, const char *key, int value)
{
    yaml_document_append_mapping_pair(document, mapping, add_text(document, key), value);
}

static int add_mapping(yaml_document_t *document)
{
    return yaml_document_add_mapping(document, NULL, YAML_ANY_MAPPING_STYLE);
}

static int add_list(yaml_document_t *document)
{
    return yaml_document_add_sequence(document, NULL, YAML_ANY_SEQUENCE_STYLE);
}

// `copies` has the nodes that have been copied, so that an alias stays one.
static int copy_node(Reader *reader, Node *node, yaml_document_t *document, GHashTable *copies)
{
    int copy = GPOINTER_TO_INT(g_hash_table_lookup(copies, node));
    if (copy)
        return copy;
    copy = node_is_mapping(node) ? add_mapping(document)
           : node_is_list(node)  ? add_list(document)
                                 : copy_scalar(document, node);
    g_hash_table_insert(copies, node, GINT_TO_POINTER(copy));
    for (unsigned i = 0; node_is_list(node) && i < reader_length(reader, node); i++)
        yaml_document_append_sequence_item(
            document, copy, copy_node(reader, reader_item(reader, node, i), document, copies));
    for (unsigned i = 0; node_is_mapping(node) && i < reader_entry_count(reader, node); i++) {
        Entry entry = reader_entry(reader, node, i);
        add_entry(document, copy, reader_text(reader, entry.key),
                  copy_node(reader, entry.value, document, copies));
    }
    return copy;
}

GBytes *edition_write_lesson(const Exercise *exercise, bool keeps_explanation, GError **error)
{
    const char *const keys[] = {"format",
                                "title",
                                "text",
                                "hints",
                                "provided",
                                "flags",
                                "gpu",
                                "gpus",
                                "example",
                                "checks",
                                "costs",
                                "function",
                                keeps_explanation ? "explanation" : NULL,
                                NULL};
    Reader *reader = reader_open(exercise->lesson_path);
    g_autoptr(GHashTable) copies = g_hash_table_new(NULL, NULL);
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    int root = add_mapping(&document);
    for (const char *const *key = keys; *key; key++) {
        Node *value = reader_find(reader, reader_root(reader), *key);
        if (value)
            add_entry(&document, root, *key, copy_node(reader, value, &document, copies));
    }
    g_autoptr(GBytes) text = emit(&document);
    return reader_finish(reader, error) ? g_steal_pointer(&text) : NULL;
}

GBytes *edition_write_contents(const char *title, const GPtrArray *exercises)
{
    g_autoptr(GHashTable) lists = g_hash_table_new(g_str_hash, g_str_equal);
    yaml_document_t document;
    yaml_document_initialize(&document, NULL, NULL, NULL, 1, 1);
    int root = add_mapping(&document);
    int chapters = add_list(&document);
    add_entry(&document, root, "format", add_text(&document, "1"));
    add_entry(&document, root, "title", add_text(&document, title));
    add_entry(&document, root, "chapters", chapters);
    for (unsigned i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        int list = GPOINTER_TO_INT(g_hash_table_lookup(lists, exercise->chapter));
        if (!list) {
            int chapter = add_mapping(&document);
            list = add_list(&document);
            add_entry(&document, chapter, "id", add_text(&document, exercise->chapter));
            add_entry(&document, chapter, "title", add_text(&document, exercise->chapter_title));
            add_entry(&document, chapter, "lessons", list);
            yaml_document_append_sequence_item(&document, chapters, chapter);
            g_hash_table_insert(lists, exercise->chapter, GINT_TO_POINTER(list));
        }
        yaml_document_append_sequence_item(&document, list, add_text(&document, exercise->id));
    }
    return emit(&document);
}
