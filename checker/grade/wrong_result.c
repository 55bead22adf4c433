#include "checker/grade/wrong_result.h"

GBytes *arrays_differ(const NamedArray *actual, const NamedArray *expected, double tolerance)
{
    if (actual->type == expected->type && g_bytes_equal(actual->bytes, expected->bytes))
        return NULL;
    uint64_t length = array_length(actual);
    g_autofree uint8_t *mask = g_malloc(length + 1);
    bool differs = false;
    for (uint64_t i = 0; i < length; i++) {
        mask[i] = !element_agrees(array_read(actual, i), array_read(expected, i), tolerance);
        differs |= mask[i];
    }
    return differs ? g_bytes_new_take(g_steal_pointer(&mask), length) : NULL;
}

Finding *wrong_result_find(const Mismatch *mismatch, GError **error G_GNUC_UNUSED)
{
    const NamedArray *actual = mismatch->actual;
    const uint8_t *mask = g_bytes_get_data(mismatch->mask, NULL);
    uint64_t index = 0;
    while (!mask[index])
        index++;
    g_autofree char *name = array_name_element(actual, index);
    g_autofree char *value = array_format(actual, index);
    g_autofree char *expected = array_format(mismatch->expected, index);
    Finding *finding = finding_new(FINDING_WRONG_RESULT, NULL, 0, "`%s` is %s and should be %s.",
                                   name, value, expected);
    finding->evidence =
        json_pack("{s:s, s:{s:s, s:I, s:s, s:s}}", "array", actual->name, "element", "name", name,
                  "index", (json_int_t)index, "value", value, "expected", expected);
    return finding;
}
