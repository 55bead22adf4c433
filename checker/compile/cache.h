// Finished work, kept under the user's cache folder and named by a digest of all that went into it.
// An entry appears whole, by a rename, and never changes, so running copies of cufix can share it.
// It carries a digest of itself, and one that has been damaged counts as missing.
//
// Which headers went into a build is known only afterwards. So a key first names a list of those
// inputs, and the entry's own name adds how they stood.
#pragma once

#include "checker/base/error.h"

// A key starts out covering cufix itself.
typedef GChecksum CacheKey;
CacheKey *cache_key_new(const char *kind);
// The same for what the compilers make. Several builds of one version of cufix share that, if
// CUFIX_COMPILES_LIKE names one of them, as it does in `make test`.
CacheKey *cache_key_new_compiled(const char *kind);
void cache_key_add(CacheKey *key, const void *data, size_t size);
void cache_key_add_texts(CacheKey *key, const char *const *texts);
// By its size and times, not its content.
void cache_key_add_file(CacheKey *key, const char *path);

// The folder that was stored under a key, if its inputs have not changed since.
char *cache_find(CacheKey *key);

// Adds a path to a list of inputs.
void cache_add_input(GString *inputs, const char *path);

// Copies a folder in and returns its new path, or NULL. Nothing is stored if one of its inputs has
// changed since about `started`, a time of day in microseconds.
char *cache_store(CacheKey *key, const char *folder, const char *inputs, int64_t started);

// The same for a single text that has no inputs.
GBytes *cache_read(CacheKey *key);
void cache_write(CacheKey *key, GBytes *text);

// Copies a file that will never change, by a hard link if it can.
bool cache_copy_file(const char *from, const char *to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(CacheKey, g_checksum_free)
