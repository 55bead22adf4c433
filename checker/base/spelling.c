#include "checker/base/spelling.h"

#include <glib.h>

enum { MAX_LETTERS = 64, MAX_LISTED = 20 };

static size_t count_edits(const char *from, const char *to)
{
    size_t length = MIN(strlen(to), MAX_LETTERS);
    size_t row[MAX_LETTERS + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *from; from++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t changed = diagonal + (g_ascii_tolower(*from) != g_ascii_tolower(to[j - 1]));
            diagonal = row[j];
            row[j] = MIN(changed, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *spelling_suggest(const char *word, const char *const *choices)
{
    const char *nearest = NULL;
    size_t least = MAX(strlen(word) / 3, 2) + 1;
    for (const char *const *choice = choices; *choice; choice++) {
        size_t edits = count_edits(word, *choice);
        if (edits < least) {
            least = edits;
            nearest = *choice;
        }
    }
    return nearest ? g_strdup_printf("Did you mean `%s`?", nearest) : NULL;
}

char *spelling_advise(const char *word, const char *const *choices)
{
    char *suggestion = spelling_suggest(word, choices);
    if (suggestion)
        return suggestion;
    g_autofree char *list = g_strjoinv(", ", (GStrv)choices);
    return g_strv_length((GStrv)choices) <= MAX_LISTED
               ? g_strdup_printf("The choices are: %s.", list)
               : g_strdup("");
}
