// Help for a word that was mistyped.
#pragma once

// A sentence that suggests the nearest of `choices`, or NULL if none is near.
char *spelling_suggest(const char *word, const char *const *choices);
// The same, but it then lists them if they are few.
char *spelling_advise(const char *word, const char *const *choices);
