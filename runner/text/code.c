#include "runner/text/code.h"

#include "checker/base/unicode.h"

static const char *const keywords[] = {
    "auto",      "bool",    "break",    "case",    "char",    "class",    "const",    "constexpr",
    "continue",  "default", "delete",   "dim3",    "do",      "double",   "else",     "enum",
    "extern",    "false",   "float",    "for",     "if",      "inline",   "int",      "long",
    "namespace", "new",     "nullptr",  "private", "public",  "return",   "short",    "signed",
    "size_t",    "sizeof",  "static",   "struct",  "switch",  "template", "true",     "typedef",
    "typename",  "union",   "unsigned", "using",   "virtual", "void",     "volatile", "while",
    "NULL",      NULL};

static const char *const built_ins[] = {"threadIdx", "blockIdx", "blockDim",
                                        "gridDim",   "warpSize", NULL};

GStrv code_split(GBytes *text)
{
    size_t size = 0;
    g_autoptr(GBytes) decoded = text ? unicode_decode_source(text) : NULL;
    const char *data = text ? g_bytes_get_data(decoded, &size) : NULL;
    size -= size > 0 && data[size - 1] == '\n';
    g_autofree char *valid = g_utf8_make_valid(data ? data : "", (gssize)size);
    GStrv lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++)
        g_strchomp(*line);
    return lines;
}

static Role word_role(const char *start, size_t length)
{
    g_autofree char *word = g_strndup(start, length);
    if (g_ascii_isdigit(*word))
        return ROLE_LITERAL;
    if (*word == '#' || g_strv_contains(keywords, word))
        return ROLE_KEYWORD;
    bool is_cuda = g_str_has_prefix(word, "__") || g_str_has_prefix(word, "cuda") ||
                   g_str_has_prefix(word, "atomic");
    return is_cuda || g_strv_contains(built_ins, word) ? ROLE_CODE : ROLE_PLAIN;
}

// Gives the length and the role of the token at the start of a text.
static size_t scan(const char *at, bool *is_in_comment, Role *role)
{
    *role = ROLE_FAINT;
    if (*is_in_comment || g_str_has_prefix(at, "/*")) {
        const char *end = strstr(at + (*is_in_comment ? 0 : 2), "*/");
        *is_in_comment = !end;
        return end ? (size_t)(end + 2 - at) : strlen(at);
    }
    if (g_str_has_prefix(at, "//"))
        return strlen(at);
    size_t length = 1;
    if (*at == '"' || *at == '\'') {
        *role = ROLE_LITERAL;
        while (at[length] && at[length] != *at)
            length += at[length] == '\\' && at[length + 1] ? 2 : 1;
        return length + (at[length] != '\0');
    }
    if (!g_ascii_isalnum(*at) && *at != '_' && *at != '#') {
        *role = ROLE_PLAIN;
        return (size_t)(g_utf8_next_char(at) - at);
    }
    while (g_ascii_isalnum(at[length]) || at[length] == '_' ||
           (at[length] == '.' && g_ascii_isdigit(*at)))
        length++;
    *role = word_role(at, length);
    return length;
}

void code_write_line(Page *page, const char *line, bool *is_in_comment)
{
    page_fill(page, ROLE_PLAIN, " ", 0);
    for (const char *at = line; *at;) {
        Role role = ROLE_PLAIN;
        g_autofree char *token = g_strndup(at, scan(at, is_in_comment, &role));
        page_words(page, role, token);
        at += strlen(token);
    }
}

void code_skip_line(const char *line, bool *is_in_comment)
{
    for (Role role = ROLE_PLAIN; *line;)
        line += scan(line, is_in_comment, &role);
}

void code_write(Page *page, const char *text)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    g_auto(GStrv) lines = code_split(bytes);
    bool is_in_comment = false;
    for (char **line = lines; *line; line++) {
        code_write_line(page, *line, &is_in_comment);
        page_start(page, page->margin);
    }
}
