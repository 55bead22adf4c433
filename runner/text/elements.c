#include "runner/text/elements.h"

json_int_t element_column(const json_t *buffer, json_int_t index)
{
    json_int_t stride = json_long_member(buffer, "stride");
    return stride > 0 ? (index % stride + stride) % stride : index;
}

char *element_row_subscripts(const json_t *buffer, json_int_t index)
{
    const json_t *shape = json_object_get(buffer, "shape");
    json_int_t stride = json_long_member(buffer, "stride");
    if (stride <= 0)
        return g_strdup("");
    json_int_t row = (index - element_column(buffer, index)) / stride;
    json_int_t plane =
        json_array_size(shape) > 2 ? json_integer_value(json_array_get(shape, 1)) : 0;
    return plane > 0 ? g_strdup_printf("[%lld][%lld]", row / plane, row % plane)
                     : g_strdup_printf("[%lld]", row);
}

char *element_subscripts(const json_t *buffer, json_int_t index)
{
    g_autofree char *row = element_row_subscripts(buffer, index);
    return g_strdup_printf("%s[%lld]", row, element_column(buffer, index));
}

char *element_name(const json_t *buffer, json_int_t index)
{
    g_autofree char *subscripts = element_subscripts(buffer, index);
    const char *array = json_text_member(buffer, "array");
    return g_strconcat(*array ? array : "element ", subscripts, NULL);
}

json_int_t element_from_dense(const json_t *buffer, json_int_t number)
{
    const json_t *shape = json_object_get(buffer, "shape");
    json_int_t columns = json_integer_value(json_array_get(shape, json_array_size(shape) - 1));
    return columns > 0 ? number / columns * json_long_member(buffer, "stride") + number % columns
                       : number;
}

bool element_parse(const json_t *buffer, const char *text, json_int_t *index)
{
    const json_t *shape = json_object_get(buffer, "shape");
    json_int_t count = json_long_member(buffer, "elements");
    g_auto(GStrv) words = g_strsplit_set(text, "[], ", -1);
    json_int_t number = 0;
    size_t rank = 0;
    for (char **word = words; *word; word++) {
        json_int_t length = rank ? json_integer_value(json_array_get(shape, rank)) : count;
        gint64 subscript = 0;
        if (!**word)
            continue;
        if (length < 1 || !g_ascii_string_to_signed(*word, 10, 0, length - 1, &subscript, NULL) ||
            number > count / length)
            return false;
        number = number * length + subscript;
        rank++;
    }
    number = rank > 1 ? element_from_dense(buffer, number) : number;
    bool is_element = (rank == 1 || (rank > 1 && rank == json_array_size(shape))) && number < count;
    *index = is_element ? number : *index;
    return is_element;
}
