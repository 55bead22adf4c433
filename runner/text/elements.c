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
