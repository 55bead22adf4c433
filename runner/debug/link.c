#include "runner/debug/link.h"

static char *encode(json_t *message)
{
    g_autoptr(json_t) owned = message;
    char *text = json_dumps(owned, JSON_COMPACT);
    char *line = g_strconcat(text, "\n", NULL);
    free(text);
    return line;
}

char *request_encode(Request request)
{
    return encode(json_pack("{s:o, s:i, s:i}", "command", json_text(request.command), "width",
                            request.width, "rows", request.rows));
}

Request request_decode(const json_t *object)
{
    return (Request){json_string_value(json_object_get(object, "command")),
                     MAX(json_int_member(object, "width"), 1),
                     MAX(json_int_member(object, "rows"), 0)};
}

// A line is its runs of one role: the role, and then the text.
static json_t *encode_line(const GArray *line)
{
    json_t *runs = json_array();
    g_autoptr(GString) text = g_string_new(NULL);
    const Cell *cells = (const Cell *)line->data;
    for (unsigned i = 0; i < line->len; i++) {
        g_string_append_unichar(text, cells[i].letter);
        if (i + 1 < line->len && cells[i + 1].role == cells[i].role)
            continue;
        json_array_append_new(runs, json_pack("[i, o]", cells[i].role, json_text(text->str)));
        g_string_truncate(text, 0);
    }
    return runs;
}

static json_t *encode_texts(GStrv texts)
{
    json_t *array = json_array();
    for (char **text = texts; *text; text++)
        json_array_append_new(array, json_text(*text));
    return array;
}

char *reply_encode(const Reply *reply)
{
    json_t *lines = json_array();
    for (unsigned i = 0; i < reply->page->lines->len; i++)
        json_array_append_new(lines, encode_line(reply->page->lines->pdata[i]));
    return encode(json_pack("{s:o, s:o, s:o, s:b}", "lines", lines, "values",
                            encode_texts(reply->values), "setup", encode_texts(reply->setup),
                            "over", reply->is_over));
}

static GStrv decode_texts(const json_t *array)
{
    g_autoptr(GStrvBuilder) texts = g_strv_builder_new();
    for (size_t i = 0; json_is_string(json_array_get(array, i)); i++)
        g_strv_builder_add(texts, json_string_value(json_array_get(array, i)));
    return g_strv_builder_end(texts);
}

Reply reply_decode(const char *line)
{
    g_autoptr(json_t) object = json_loads(line, 0, NULL);
    const json_t *lines = json_object_get(object, "lines");
    if (!lines)
        return (Reply){0};
    Page *page = page_new(G_MAXINT);
    for (size_t i = 0; i < json_array_size(lines); i++) {
        for (size_t j = 0; j < json_array_size(json_array_get(lines, i)); j++) {
            int role = ROLE_PLAIN;
            const char *text = "";
            json_unpack(json_array_get(json_array_get(lines, i), j), "[i, s]", &role, &text);
            page_put(page, (Role)((unsigned)role % ROLE_COUNT), text);
        }
        page_put(page, ROLE_PLAIN, "\n");
    }
    return (Reply){page, decode_texts(json_object_get(object, "values")),
                   decode_texts(json_object_get(object, "setup")),
                   json_is_true(json_object_get(object, "over"))};
}

void reply_clear(Reply *reply)
{
    g_clear_pointer(&reply->page, page_free);
    g_clear_pointer(&reply->values, g_strfreev);
    g_clear_pointer(&reply->setup, g_strfreev);
}
