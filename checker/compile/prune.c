#include "checker/compile/prune.h"

#include "checker/compile/markers.h"

// What the language, nvcc's front ends and the code that they write refer to unasked.
static const char implied_names[] =
    "main initializer_list type_info size_t ptrdiff_t "
    "dim3 uint3 threadIdx blockIdx blockDim gridDim warpSize cudaError_t cudaStream_t cudaKernel_t "
    "cudaLaunchKernel __cudaLaunchKernel __cudaLaunchKernel_helper __cudaGetKernel "
    "__cudaPushCallConfiguration atexit exit malloc free memcpy memset "
    // For a launch by a kernel.
    "cudaGetParameterBufferV2 cudaLaunchDeviceV2 __cudaCDP2GetParameterBufferV2 "
    "__cudaCDP2LaunchDeviceV2 "
    "__cudaCDP2LaunchDeviceV2_ptsz";

// With --extended-lambda, cudafe++ writes the lambdas' wrappers where this struct stands.
#define LAMBDA_MARK "__nv_lambda_preheader_injection"
static const char lambda_names[] = LAMBDA_MARK " move forward";

typedef struct {
    const Index *index;
    GHashTable *last_keys;  // For each name that is not yet needed, one more than its last key.
    uint32_t *earlier_keys; // The same for the key before each.
    bool *is_kept;
    GArray *unread; // Kept declarations whose own needs have not been looked at.
} Pruner;

static void keep(Pruner *pruner, uint32_t declaration)
{
    if (!pruner->is_kept[declaration])
        g_array_append_val(pruner->unread, declaration);
    pruner->is_kept[declaration] = true;
}

static void need(Pruner *pruner, uint32_t name)
{
    void *last = NULL;
    g_hash_table_steal_extended(pruner->last_keys, GUINT_TO_POINTER(name), NULL, &last);
    for (uint32_t key = GPOINTER_TO_UINT(last); key; key = pruner->earlier_keys[key - 1])
        keep(pruner, g_array_index(pruner->index->keys, Key, key - 1).declaration);
}

static void need_each(Pruner *pruner, const char *list)
{
    g_auto(GStrv) names = g_strsplit(list, " ", -1);
    for (char **name = names; *name; name++)
        need(pruner, scan_hash(*name));
}

static void find_needed(Pruner *pruner)
{
    const Index *index = pruner->index;
    for (uint32_t i = 0; i < index->keys->len; i++) {
        void *name = GUINT_TO_POINTER(g_array_index(index->keys, Key, i).name);
        pruner->earlier_keys[i] = GPOINTER_TO_UINT(g_hash_table_lookup(pruner->last_keys, name));
        g_hash_table_insert(pruner->last_keys, name, GUINT_TO_POINTER(i + 1));
    }
    if (g_hash_table_contains(pruner->last_keys, GUINT_TO_POINTER(scan_hash(LAMBDA_MARK))))
        need_each(pruner, lambda_names);
    need_each(pruner, implied_names);
    for (uint32_t i = 0; i < index->entries->len; i++)
        if (g_array_index(index->entries, Entry, i).is_essential)
            keep(pruner, i);
    for (uint32_t i = 0; i < pruner->unread->len; i++) {
        const Entry *entry =
            &g_array_index(index->entries, Entry, g_array_index(pruner->unread, uint32_t, i));
        for (uint32_t use = entry->first_use; use < entry->after_uses; use++)
            need(pruner, g_array_index(index->uses, uint32_t, use));
    }
}

// Other pragmas, such as `unroll`, apply only to what comes next, and go with it.
static bool is_lasting_directive(const char *line)
{
    static const char *const starts[] = {"# ", "#pragma GCC ", "#pragma nv_diag", "#pragma diag",
                                         "#pragma pack"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (strncmp(line, starts[i], strlen(starts[i])) == 0)
            return strncmp(line, "#pragma GCC unroll", strlen("#pragma GCC unroll")) != 0;
    return false;
}

static void append_blanked(GString *pruned, const char *at, const char *end)
{
    while ((at = memchr(at, '\n', (size_t)(end - at)))) {
        g_string_append_c(pruned, *at++);
        if (*at == '#' && is_lasting_directive(at))
            g_string_append_len(pruned, at, strchrnul(at, '\n') - at);
    }
}

static const char *text_at(const Index *index, unsigned number)
{
    return g_bytes_get_data(g_array_index(index->texts, IndexedText, number).bytes, NULL);
}

GString *prune_texts(const Index *index)
{
    g_autoptr(GHashTable) last_keys = g_hash_table_new(NULL, NULL);
    g_autofree uint32_t *earlier_keys = g_new(uint32_t, index->keys->len);
    g_autofree bool *is_kept = g_new0(bool, index->entries->len);
    g_autoptr(GArray) unread = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    find_needed(&(Pruner){index, last_keys, earlier_keys, is_kept, unread});

    g_autoptr(GString) pruned = g_string_new(NULL);
    for (unsigned number = 0, i = 0; number < index->texts->len; number++) {
        const char *text = text_at(index, number);
        const char *copied = text;
        for (; i < g_array_index(index->texts, IndexedText, number).after_entries; i++) {
            const Entry *entry = &g_array_index(index->entries, Entry, i);
            if (is_kept[i])
                continue;
            // The first line is a marker.
            const char *start = entry->start ? text + entry->start : strchrnul(text, '\n');
            g_string_append_len(pruned, copied, start - copied);
            copied = MAX(start, text + entry->end);
            append_blanked(pruned, start, copied);
        }
        g_string_append(pruned, copied);
    }
    return markers_squeeze(pruned->str);
}

bool prune_may_declare(const Index *index, const char *name)
{
    uint32_t hash = scan_hash(name);
    for (unsigned number = 0; number < index->texts->len; number++) {
        g_autoptr(GArray) tokens = scan_tokens(text_at(index, number), index->files);
        for (const CppToken *token = (CppToken *)tokens->data; token->kind != TOKEN_END; token++)
            if (token->name == hash && !token->is_users)
                return true;
    }
    return false;
}
