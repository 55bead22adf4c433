#include "checker/base/json.h"

#include "checker/base/files.h"

char *json_dup_member(const json_t *object, const char *key)
{
    return g_strdup(json_string_value(json_object_get(object, key)));
}

const char *json_text_member(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

int json_int_member(const json_t *object, const char *key)
{
    return (int)json_integer_value(json_object_get(object, key));
}

uint64_t json_word_member(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

GBytes *json_base64_member(const json_t *object, const char *key)
{
    char *text = g_strdup(json_text_member(object, key));
    size_t size = 0;
    if (strlen(text) > 1)
        g_base64_decode_inplace(text, &size);
    text[size] = '\0';
    return g_bytes_new_take(text, size);
}

json_t *json_base64(GBytes *bytes)
{
    g_autofree char *text = g_base64_encode(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    return json_string(text);
}

json_t *json_text(const char *text)
{
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

GBytes *json_to_bytes(const json_t *value)
{
    g_autofree char *dump = json_dumps(value, JSON_INDENT(1) | JSON_REAL_PRECISION(15));
    char *text = g_strconcat(dump, "\n", NULL);
    return g_bytes_new_take(text, strlen(text));
}

bool json_store(const char *path, json_t *value, GError **error)
{
    g_autoptr(GBytes) text = json_to_bytes(value);
    json_decref(value);
    return files_write(path, text, error);
}

json_t *json_read_stored(const char *path, int newest, size_t limit, GError **error)
{
    g_autoptr(GBytes) text = files_read(path, limit, error);
    json_error_t problem;
    if (!text)
        return NULL;
    g_autoptr(json_t) object =
        json_loadb(g_bytes_get_data(text, NULL), g_bytes_get_size(text), 0, &problem);
    int format = json_int_member(object, "format");
    if (format > newest)
        fail(error, "%s was written by a newer cufix", path);
    else if (format < 1)
        fail(error, "%s is damaged: %s", path, object ? "it has no `format`" : problem.text);
    else
        return g_steal_pointer(&object);
    return NULL;
}
