// The inputs on which an exercise is tried.
#pragma once

#include "checker/base/files.h"
#include "checker/course/signature.h"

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
    // If the lesson declares its function, `input` and `expected` are not text, but as arguments.h
    // says. There are then no arguments and no files.
    const Signature *signature;
} Case;

// A list of Case, which starts with the example. `signature` and `hidden` may be NULL. A
// generator's command runs in `folder`.
GPtrArray *cases_read(Reader *reader, const Signature *signature, Node *example, Node *hidden,
                      const char *folder, uint32_t seed);
// Fails where the name of a file in `folder` stands, unquoted, in place of what is in it.
void cases_check_paths(Reader *reader, Node *example, Node *hidden, const char *folder);

Case *case_copy(const Case *test);
void case_free(void *data);

// Takes the text that is a case's input as the arguments of a function, unless that is NULL.
bool case_parse_input(Case *test, const Signature *signature, GError **error);
// NULL and zero, unless it has a signature.
GPtrArray *case_arguments(const Case *test);
size_t case_answer_size(const Case *test);
// Its input, or some program's output on it, as text. That may stop soon after `limit` bytes.
GBytes *case_input_text(const Case *test, size_t limit);
GBytes *case_output_text(const Case *test, GBytes *output, size_t limit);

// A digest of all that the program is given.
char *case_digest(const Case *test);

extern const char *const example_keys[], *const case_keys[];

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Case, case_free)
