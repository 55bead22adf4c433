// The whole numbers of a lesson's generators and shapes: `8`, `2*n+1`, `(n+255)/256`, `1..n`.
#pragma once

#include "checker/base/error.h"

typedef struct {
    int64_t low;
    int64_t high;
} Interval;

// The numbers that formulas can use by name.
typedef GHashTable Names;
Names *names_new(void);
// `name` must last as long.
void names_set(Names *names, const char *name, int64_t value);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, g_hash_table_unref)

// A formula, which stands for one number, or LOW..HIGH.
bool formula_evaluate(const char *text, Names *names, Interval *interval, GError **error);

// The same state always gives the same number.
int64_t interval_draw(Interval interval, uint64_t *state);
