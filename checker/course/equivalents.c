#include "checker/course/equivalents.h"

const char *const equivalent_keys[] = {"code", "becomes", "reason", NULL};

static void equivalent_free(void *data)
{
    Equivalent *mark = data;
    g_free(mark->code);
    g_strfreev(mark->becomes);
    g_free(mark->reason);
    g_free(mark);
}

static char *read_words(Reader *reader, Node *mark, const char *key)
{
    Node *node = reader_need(reader, mark, key);
    char *text = g_strdup(reader_text(reader, node));
    if (text && !*g_strstrip(text))
        reader_fail(reader, node, "`%s` cannot be empty", key);
    return text;
}

GPtrArray *equivalents_read(Reader *reader, Node *list)
{
    GPtrArray *marks = g_ptr_array_new_with_free_func(equivalent_free);
    for (unsigned i = 0; i < reader_length(reader, list); i++) {
        Node *node = reader_item(reader, list, i);
        reader_expect_keys(reader, node, equivalent_keys);
        Node *becomes = reader_find(reader, node, "becomes");
        Equivalent *mark = g_new(Equivalent, 1);
        mark->code = read_words(reader, node, "code");
        mark->becomes = !becomes || node_is_list(becomes)
                            ? reader_texts(reader, becomes)
                            : g_strdupv((char *[]){(char *)reader_text(reader, becomes), NULL});
        mark->reason = read_words(reader, node, "reason");
        mark->line = node ? (int)node->start_mark.line + 1 : 0;
        g_ptr_array_add(marks, mark);
    }
    return marks;
}
