// Compares the answers of a declared function, which are arrays and not text.
#include "checker/course/arguments.h"
#include "checker/grade/compare.h"
#include "checker/grade/wrong_result.h"

static bool have_one_shape(const GPtrArray *expected, const GPtrArray *actual)
{
    bool is_so = expected && actual;
    for (unsigned i = 0; is_so && i < expected->len; i++) {
        const NamedArray *one = expected->pdata[i];
        is_so = memcmp(one->shape, ((const NamedArray *)actual->pdata[i])->shape,
                       sizeof one->shape) == 0;
    }
    return is_so;
}

bool compare_find_wrong_array(const Signature *signature, GBytes *expected, GBytes *actual,
                              WrongArray *wrong)
{
    g_autoptr(GPtrArray) wanted = answer_split(signature, expected);
    g_autoptr(GPtrArray) got = answer_split(signature, actual);
    *wrong = (WrongArray){0};
    if (!have_one_shape(wanted, got))
        return true;
    for (unsigned i = 0; i < got->len && !wrong->mask; i++) {
        const NamedArray *array = got->pdata[i];
        double tolerance = signature_find(signature, array->name)->tolerance;
        GBytes *mask = arrays_differ(array, wanted->pdata[i], tolerance);
        if (mask)
            *wrong = (WrongArray){array_copy(array), array_copy(wanted->pdata[i]), mask, tolerance};
    }
    return wrong->mask != NULL;
}

void wrong_array_clear(WrongArray *wrong)
{
    g_clear_pointer(&wrong->actual, array_free);
    g_clear_pointer(&wrong->expected, array_free);
    g_clear_pointer(&wrong->mask, g_bytes_unref);
}

// The line of the answer's text that has an element.
static int find_line(const Signature *signature, GBytes *answer, const char *name, uint64_t index)
{
    g_autoptr(GPtrArray) outputs = answer_split(signature, answer);
    uint64_t line = 1;
    bool is_found = false;
    for (unsigned i = 0; !is_found; i++) {
        const NamedArray *array = outputs->pdata[i];
        is_found = g_str_equal(array->name, name);
        line += (is_found ? index : array_length(array)) / MAX(array->shape[array->rank - 1], 1);
    }
    return (int)line;
}

Difference compare_arrays(const Signature *signature, GBytes *expected, GBytes *actual)
{
    g_auto(WrongArray) wrong = {0};
    if (!compare_find_wrong_array(signature, expected, actual, &wrong))
        return (Difference){0};
    if (!wrong.mask)
        return (Difference){
            g_strdup_printf("The program ends before `main` has the results of `%s`.",
                            signature->name),
            1};
    size_t length = 0;
    const uint8_t *mask = g_bytes_get_data(wrong.mask, &length);
    size_t first = (size_t)((const uint8_t *)memchr(mask, ELEMENT_IS_WRONG, length) - mask);
    size_t count = 0;
    for (size_t i = first; i < length; i++)
        count += mask[i] == ELEMENT_IS_WRONG;
    g_autofree char *name = array_name_element(wrong.actual, first);
    g_autofree char *value = array_format(wrong.actual, first);
    g_autofree char *right = array_format(wrong.expected, first);
    g_autofree char *others =
        g_strdup_printf(" In all, %zu of the %zu elements are wrong.", count, length);
    return (Difference){g_strdup_printf("`%s` is %s and should be %s.%s", name, value, right,
                                        count > 1 ? others : ""),
                        find_line(signature, expected, wrong.actual->name, first)};
}

char *compare_mark_elements(const Signature *signature, GBytes *before, GBytes *after, char stays,
                            char moves)
{
    g_autoptr(GPtrArray) old = answer_split(signature, before);
    g_autoptr(GPtrArray) new = answer_split(signature, after);
    if (!have_one_shape(old, new))
        return NULL;
    GString *marks = g_string_new(NULL);
    for (unsigned i = 0; i < old->len; i++) {
        size_t size = 0;
        const NamedArray *array = old->pdata[i];
        const char *one = g_bytes_get_data(array->bytes, &size);
        const char *other = g_bytes_get_data(((const NamedArray *)new->pdata[i])->bytes, NULL);
        size_t step = element_size(array->type);
        for (size_t at = 0; at < size; at += step)
            g_string_append_c(marks, memcmp(one + at, other + at, step) == 0 ? stays : moves);
    }
    return g_string_free(marks, FALSE);
}
