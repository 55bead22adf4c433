// The inputs on which an exercise is tried.
#pragma once

#include "checker/base/files.h"
#include "checker/course/reader.h"

typedef struct {
    char *name;
    GBytes *input;
    GStrv arguments;
    GPtrArray *files; // NamedText, in the program's folder.
    GBytes *expected; // NULL if the solution's output is to be used.
    int status;       // With which the program must exit.
    double points;
    bool is_final;     // It is kept out of a student pack.
    char *message;     // The instructor's own words, if any.
    bool is_generated; // So it differs from seed to seed.
    bool is_own;       // A learner wrote it. See own_input.h.
    unsigned number;   // Its place among the lesson's cases, or that of the one it was made from.
} Case;

// A list of Case, which starts with the example. `hidden` may be NULL. A generator's command runs
// in `folder`.
GPtrArray *cases_read(Reader *reader, Node *example, Node *hidden, const char *folder,
                      uint32_t seed);
// Fails where the name of a file in `folder` stands, unquoted, in place of what is in it.
void cases_check_paths(Reader *reader, Node *example, Node *hidden, const char *folder);

Case *case_copy(const Case *test);
void case_free(void *data);

// A digest of all that the program is given.
char *case_digest(const Case *test);

extern const char *const example_keys[], *const case_keys[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)
