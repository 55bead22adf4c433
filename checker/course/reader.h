// Typed access to a YAML file, with every mistake reported as FILE:LINE:COLUMN: cause.
//
// The first mistake is kept, and from then on each function returns a harmless default. A loader
// can therefore read straight through, and ask reader_finish() at the end.
#pragma once

#include "checker/base/error.h"

#include <yaml.h>

typedef struct Reader Reader;
typedef yaml_node_t Node; // Every function accepts NULL, which stands for a key that is absent.

Reader *reader_open(const char *path);
Node *reader_root(Reader *reader);
bool reader_is_sound(const Reader *reader);
// Frees the reader, and passes on its first mistake.
bool reader_finish(Reader *reader, GError **error);

void reader_fail(Reader *reader, const Node *node, const char *format, ...) G_GNUC_PRINTF(3, 4);
// Says that a word is not one of `choices`, and suggests the nearest.
void reader_fail_choice(Reader *reader, const Node *node, const char *what,
                        const char *const *choices);

bool node_is_mapping(const Node *node);
bool node_is_list(const Node *node);
bool node_is_binary(const Node *node); // It is tagged `!!binary`.

// Checks that a node is a mapping with no key twice, and none that is not among `keys`.
void reader_expect_keys(Reader *reader, Node *node, const char *const *keys);
Node *reader_find(Reader *reader, Node *mapping, const char *key);
Node *reader_need(Reader *reader, Node *mapping, const char *key);
// The key of a mapping that has exactly one entry, or NULL.
Node *reader_only_key(Reader *reader, Node *mapping);

typedef struct {
    Node *key;
    Node *value;
} Entry;

// For a mapping whose keys are the author's own.
unsigned reader_entry_count(Reader *reader, Node *mapping);
Entry reader_entry(Reader *reader, Node *mapping, unsigned index);

unsigned reader_length(Reader *reader, Node *list);
Node *reader_item(Reader *reader, Node *list, unsigned index);
// Of a list, the item whose turn it is in some round. Any other node stands for itself.
Node *reader_take_turn(Reader *reader, Node *node, unsigned round);

const char *reader_text(Reader *reader, Node *node); // NULL for an absent node.
// Text, or what `!!binary` stands for, with a NUL after it. NULL for an absent node.
GBytes *reader_bytes(Reader *reader, Node *node);
GStrv reader_texts(Reader *reader, Node *list);
int64_t reader_integer(Reader *reader, Node *node, int64_t least, int64_t most, int64_t otherwise);
double reader_real(Reader *reader, Node *node, double otherwise);
bool reader_boolean(Reader *reader, Node *node);
// The position of a node's text among `choices`.
int reader_choice(Reader *reader, Node *node, const char *what, const char *const *choices);
// Checks the `format` key.
void reader_expect_format(Reader *reader, Node *mapping, int newest);
