#include "checker/compile/cache.h"

#include "checker/base/files.h"
#include "checker/trace/trace.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#define SEAL "cufix.seal"

enum {
    KEPT_ENTRIES = 2000,
    PRUNE_ODDS = 64,
    SAFE_SECONDS = 600, // Another copy of cufix may be using an entry that is younger than this.
    CLOCK_SLACK_SECONDS = 2,
    MAX_TEXT_BYTES = 64 << 20,
};

typedef struct {
    const char *name;
    time_t used;
} Entry;

static CacheKey *start_key(const char *kind, const char *program)
{
    CacheKey *key = g_checksum_new(G_CHECKSUM_SHA256);
    cache_key_add(key, kind, strlen(kind));
    cache_key_add_file(key, program ? program : "/proc/self/exe");
    return key;
}

CacheKey *cache_key_new(const char *kind)
{
    return start_key(kind, NULL);
}

CacheKey *cache_key_new_compiled(const char *kind)
{
    return start_key(kind, g_getenv("CUFIX_COMPILES_LIKE"));
}

void cache_key_add(CacheKey *key, const void *data, size_t size)
{
    g_checksum_update(key, (const guchar *)&size, sizeof size);
    g_checksum_update(key, data, (gssize)size);
}

void cache_key_add_texts(CacheKey *key, const char *const *texts)
{
    for (; texts && *texts; texts++)
        cache_key_add(key, *texts, strlen(*texts));
    cache_key_add(key, "", 1);
}

// Returns when the file last changed.
static time_t add_stamp(CacheKey *key, const char *path)
{
    GStatBuf status = {0};
    g_stat(path, &status);
    int64_t stamp[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    cache_key_add(key, stamp, sizeof stamp);
    return status.st_ctime;
}

void cache_key_add_file(CacheKey *key, const char *path)
{
    add_stamp(key, path);
}

// NULL if the cache's folder cannot be made.
static char *path_of(const CacheKey *key)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "cufix", "builds", NULL);
    g_autofree char *resolved =
        g_mkdir_with_parents(folder, 0700) == 0 ? files_resolve(folder) : NULL;
    g_autoptr(CacheKey) closed = g_checksum_copy(key);
    return resolved ? g_build_filename(resolved, g_checksum_get_string(closed), NULL) : NULL;
}

void cache_add_input(GString *inputs, const char *path)
{
    g_autofree char *escaped = g_strescape(path, NULL);
    g_string_append_printf(inputs, "%s\n", escaped);
}

static char *entry_path(const CacheKey *key, const char *inputs, time_t *last_change)
{
    g_autoptr(CacheKey) whole = g_checksum_copy(key);
    g_auto(GStrv) paths = g_strsplit(inputs, "\n", -1);
    cache_key_add(whole, inputs, strlen(inputs));
    for (char **path = paths; *path; path++) {
        g_autofree char *plain = g_strcompress(*path);
        time_t changed = add_stamp(whole, plain);
        *last_change = MAX(*last_change, changed);
    }
    return path_of(whole);
}

// What is asked for counts as new.
static bool claim(const char *path)
{
    return path && g_utime(path, NULL) == 0;
}

// This is against accidents, and is many times quicker than a checksum of GLib's.
static uint64_t digest_bytes(uint64_t digest, const char *data, size_t size)
{
    enum { LANES = 8 }; // The processor can work on them all at once.
    uint64_t words[LANES];
    uint64_t lanes[LANES] = {0};
    digest = digest_add(digest, size);
    for (; size >= sizeof words; size -= sizeof words, data += sizeof words) {
        memcpy(words, data, sizeof words);
        for (int i = 0; i < LANES; i++)
            lanes[i] = digest_add(lanes[i], words[i]);
    }
    for (int i = 0; i < LANES; i++)
        digest = digest_add(digest, lanes[i]);
    for (size_t i = 0; i < size; i++)
        digest = digest_add(digest, (uint8_t)data[i]);
    return digest;
}

static uint64_t digest_text(const char *path, const char *data, size_t size)
{
    return digest_bytes(g_str_hash(strrchr(path, '/')), data, size);
}

static uint64_t digest_folder(const char *folder)
{
    uint64_t digest = 0;
    g_auto(GStrv) names = files_list(folder);
    for (char **name = names; *name; name++) {
        if (g_str_equal(*name, SEAL))
            continue;
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autofree char *target = g_file_read_link(path, NULL);
        g_autoptr(GMappedFile) file = target ? NULL : g_mapped_file_new(path, FALSE, NULL);
        GStatBuf status = {0};
        g_lstat(path, &status);
        digest = digest_bytes(digest_add(digest, status.st_mode & S_IXUSR), *name, strlen(*name));
        if (target)
            digest = digest_bytes(digest, target, strlen(target));
        else if (file)
            digest = digest_bytes(digest, g_mapped_file_get_contents(file),
                                  g_mapped_file_get_length(file));
    }
    return digest;
}

// A text is stored after its digest.
static GBytes *read_text(const char *path)
{
    g_autoptr(GBytes) stored = files_read(path, MAX_TEXT_BYTES, NULL);
    uint64_t digest = 0;
    if (!stored || g_bytes_get_size(stored) < sizeof digest)
        return NULL;
    size_t size = g_bytes_get_size(stored) - sizeof digest;
    const char *data = g_bytes_get_data(stored, NULL);
    memcpy(&digest, data, sizeof digest);
    return digest == digest_text(path, data + sizeof digest, size)
               ? g_bytes_new_take(g_memdup2(data + sizeof digest, size + 1), size)
               : NULL;
}

static bool write_text(const char *path, const char *data, size_t size)
{
    uint64_t digest = digest_text(path, data, size);
    g_autoptr(GString) stored = g_string_new_len((const char *)&digest, sizeof digest);
    g_string_append_len(stored, data, (gssize)size);
    g_remove(path); // To replace a file, GLib would wait for the disk.
    return g_file_set_contents_full(
        path, stored->str, (gssize)stored->len,
        G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL);
}

static bool seal(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, SEAL, NULL);
    uint64_t digest = digest_folder(folder);
    return write_text(path, (const char *)&digest, sizeof digest);
}

// A folder that is damaged is removed, to make room for a sound one.
static bool claim_folder(const char *folder)
{
    if (!claim(folder))
        return false;
    g_autofree char *path = g_build_filename(folder, SEAL, NULL);
    uint64_t digest = digest_folder(folder);
    g_autoptr(GBytes) found = g_bytes_new(&digest, sizeof digest);
    g_autoptr(GBytes) sealed = read_text(path);
    if (sealed && g_bytes_equal(sealed, found))
        return true;
    files_remove_tree(folder);
    return false;
}

GBytes *cache_read(CacheKey *key)
{
    g_autofree char *path = path_of(key);
    return claim(path) ? read_text(path) : NULL;
}

char *cache_find(CacheKey *key)
{
    g_autoptr(GBytes) inputs = cache_read(key);
    g_autofree char *path =
        inputs ? entry_path(key, g_bytes_get_data(inputs, NULL), &(time_t){0}) : NULL;
    return claim_folder(path) ? g_steal_pointer(&path) : NULL;
}

static int newest_first(const void *left, const void *right)
{
    time_t a = ((const Entry *)left)->used;
    time_t b = ((const Entry *)right)->used;
    return (a < b) - (a > b);
}

static void drop_oldest(const char *cache)
{
    g_auto(GStrv) names = files_list(cache);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(cache, *name, NULL);
        GStatBuf status;
        if (g_lstat(path, &status) == 0)
            g_array_append_vals(entries, &(Entry){*name, status.st_mtime}, 1);
    }
    g_array_sort(entries, newest_first);
    for (unsigned i = KEPT_ENTRIES; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);
        g_autofree char *path = g_build_filename(cache, entry->name, NULL);
        if (time(NULL) - entry->used > SAFE_SECONDS)
            files_remove_tree(path);
    }
}

void cache_write(CacheKey *key, GBytes *text)
{
    g_autofree char *path = path_of(key);
    g_autofree char *cache = path ? g_path_get_dirname(path) : NULL;
    if (path)
        write_text(path, g_bytes_get_data(text, NULL), g_bytes_get_size(text));
    if (path && g_random_int_range(0, PRUNE_ODDS) == 0)
        drop_oldest(cache);
}

bool cache_copy_file(const char *from, const char *to)
{
    if (link(from, to) == 0)
        return true;
    g_autofree char *target = g_file_read_link(from, NULL);
    if (target)
        return symlink(target, to) == 0;
    g_autoptr(GBytes) bytes = files_read(from, SIZE_MAX, NULL);
    return bytes &&
           files_put(to, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes), NULL);
}

char *cache_store(CacheKey *key, const char *folder, const char *inputs, int64_t started)
{
    time_t last_change = 0;
    g_autofree char *path = entry_path(key, inputs, &last_change);
    g_autofree char *copy = path ? g_strconcat(path, "-XXXXXX", NULL) : NULL;
    if (!path || last_change > started / G_USEC_PER_SEC - CLOCK_SLACK_SECONDS || !g_mkdtemp(copy))
        return NULL;
    g_auto(GStrv) names = files_list(folder);
    bool is_stored = true;
    for (char **name = names; *name && is_stored; name++) {
        g_autofree char *from = g_build_filename(folder, *name, NULL);
        g_autofree char *to = g_build_filename(copy, *name, NULL);
        is_stored = cache_copy_file(from, to);
    }
    if (!is_stored || !seal(copy) || claim_folder(path) || g_rename(copy, path) != 0)
        files_remove_tree(copy);
    g_autoptr(GBytes) list = g_bytes_new_static(inputs, strlen(inputs));
    cache_write(key, list);
    return claim_folder(path) ? g_steal_pointer(&path) : NULL;
}
