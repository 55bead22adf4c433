// Conveniences over Jansson.
#pragma once

#include "checker/base/error.h"

#include <jansson.h>

// A copy of an object's string member, or NULL.
char *json_dup_member(const json_t *object, const char *key);
const char *json_text_member(const json_t *object, const char *key); // "" if there is none.
int json_int_member(const json_t *object, const char *key);
uint64_t json_word_member(const json_t *object, const char *key);
GBytes *json_base64_member(const json_t *object, const char *key); // Followed by a NUL.
json_t *json_base64(GBytes *bytes);
json_t *json_text(const char *text); // Mends what is not UTF-8. NULL becomes null.

// Laid out for a person to read.
GBytes *json_to_bytes(const json_t *value);
// Replaces a file atomically. Takes the reference.
bool json_store(const char *path, json_t *value, GError **error);
// Reads an object that cufix stored, whose `format` must be at most `newest`.
json_t *json_read_stored(const char *path, int newest, size_t limit, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)
