#include "checker/tape/memory.h"

static GArray *table_new(unsigned row_size)
{
    return g_array_set_size(g_array_new(TRUE, TRUE, row_size), 1);
}

static void add_basic_types(Tape *tape)
{
    for (ElementType element = 0; element < ELEMENT_TYPE_COUNT; element++)
        tape_add(tape->types, &(TapeType){.sort = SORT_NUMBER,
                                          .element = element,
                                          .name = tape_add_text(tape, element_type_name(element)),
                                          .size = element_size(element)});
    tape_add(tape->types, &(TapeType){.sort = SORT_BOOL,
                                      .element = ELEMENT_UINT8,
                                      .name = tape_add_text(tape, "bool"),
                                      .size = 1});
    tape_add(tape->types, &(TapeType){.sort = SORT_STRUCT,
                                      .name = tape_add_text(tape, "dim3"),
                                      .size = sizeof(Dim3),
                                      .first_member = tape->members->len,
                                      .member_count = 3});
    for (char axis = 0; axis < 3; axis++)
        tape_add(tape->members,
                 &(TapeMember){tape_add_text(tape, (char[]){(char)('x' + axis), 0}),
                               TAPE_NUMBER(ELEMENT_UINT32), axis * sizeof(uint32_t), false});
}

Tape *tape_new(const Tape *kin)
{
    Tape *tape = g_new0(Tape, 1);
#define X(name, type) tape->name = kin ? g_array_ref(kin->name) : table_new(sizeof(type));
    TAPE_SYMBOL_TABLES(X)
#undef X
#define X(name, type) tape->name = table_new(sizeof(type));
    TAPE_BLOCK_TABLES(X)
#undef X
    tape->text_starts = kin ? g_hash_table_ref(kin->text_starts)
                            : g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tape->pages = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
    if (!kin)
        add_basic_types(tape);
    return tape;
}

void tape_free(Tape *tape)
{
    if (!tape)
        return;
#define X(name, type) g_array_unref(tape->name);
    TAPE_TABLES(X)
#undef X
    g_hash_table_unref(tape->text_starts);
    g_hash_table_unref(tape->pages);
    g_free(tape);
}

TapeText tape_add_text(Tape *tape, const char *text)
{
    TapeText start = text ? GPOINTER_TO_UINT(g_hash_table_lookup(tape->text_starts, text)) : 0;
    if (start || !text || !*text)
        return start;
    start = tape->texts->len;
    g_array_append_vals(tape->texts, text, (unsigned)strlen(text) + 1);
    g_hash_table_insert(tape->text_starts, g_strdup(text), GUINT_TO_POINTER(start));
    return start;
}

uint32_t tape_derive_type(Tape *tape, TypeSort sort, uint32_t target, uint64_t length)
{
    uint64_t size = sort == SORT_ARRAY ? tape_types(tape, target)->size * length : sizeof(uint64_t);
    for (uint32_t i = tape->types->len; i-- > 1;) {
        const TapeType *known = tape_types(tape, i);
        if (known->sort == sort && known->target == target && known->size == size)
            return i;
    }
    return tape_add(
        tape->types,
        &(TapeType){.sort = sort, .element = ELEMENT_UINT64, .target = target, .size = size});
}

static void put(GByteArray *packed, const void *bytes, uint64_t size)
{
    g_byte_array_append(packed, (const uint8_t *)&size, sizeof size);
    g_byte_array_append(packed, bytes, (unsigned)size);
}

GBytes *tape_pack(Tape *tape)
{
    GByteArray *packed = g_byte_array_new();
    memory_seek(tape, tape->accesses->len);
    put(packed, &tape->head, sizeof tape->head);
#define X(name, type) put(packed, tape->name->data, tape->name->len * sizeof(type));
    TAPE_TABLES(X)
#undef X
    GHashTableIter pages;
    g_hash_table_iter_init(&pages, tape->pages);
    for (TapePage *page; g_hash_table_iter_next(&pages, NULL, (void **)&page);)
        put(packed, page, page_footprint(page->size));
    return g_byte_array_free_to_bytes(packed);
}

typedef struct {
    const uint8_t *next;
    size_t left;
} Reader;

// NULL unless there is a piece of at least one row.
static const void *take(Reader *reader, size_t row_size, uint64_t *size)
{
    if (reader->left < sizeof *size)
        return NULL;
    memcpy(size, reader->next, sizeof *size);
    if (*size > reader->left - sizeof *size || *size < row_size)
        return NULL;
    reader->next += sizeof *size + *size;
    reader->left -= sizeof *size + *size;
    return reader->next - *size;
}

static bool take_table(Reader *reader, GArray *table)
{
    uint64_t size = 0;
    unsigned row_size = g_array_get_element_size(table);
    const void *rows = take(reader, row_size, &size);
    if (rows)
        g_array_append_vals(g_array_set_size(table, 0), rows, (unsigned)(size / row_size));
    return rows != NULL;
}

Tape *tape_unpack(GBytes *bytes)
{
    Reader reader = {0};
    reader.next = g_bytes_get_data(bytes, &reader.left);
    g_autoptr(Tape) tape = tape_new(NULL);
    uint64_t size = 0;
    const void *piece = take(&reader, sizeof tape->head, &size);
#define X(name, type) || !take_table(&reader, tape->name)
    if (!piece TAPE_TABLES(X))
        return NULL;
#undef X
    memcpy(&tape->head, piece, sizeof tape->head);
    while ((piece = take(&reader, sizeof(TapePage), &size))) {
        TapePage *page = g_memdup2(piece, size);
        page->size = page_footprint(page->size) == size ? page->size : 0;
        g_hash_table_replace(tape->pages, &page->key, page);
    }
    return g_steal_pointer(&tape);
}
