// Where on its line something is. A column counts bytes from one, without a byte order mark.
#pragma once

#include "checker/debuginfo/tokens.h"

// Of the first name or expression in a message's `backquotes` that the line has; or else of the
// line's first token.
int column_of_message(const char *source, const Lexemes *code, int line, const char *message);

// Of the token under a compiler's caret, which is `caret` bytes into its own copy of the line. That
// has lost its comments and had its macros expanded. Zero if the line has no tokens.
int column_of_caret(const char *source, const Lexemes *code, int line, const char *quoted,
                    size_t caret);
