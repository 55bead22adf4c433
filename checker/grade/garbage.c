#include "checker/grade/garbage.h"

#include "checker/course/arguments.h"
#include "checker/trace/protocol.h"

#include <math.h>

enum { SEARCHED_BYTES = 1 << 20, MAX_SUMMED = 4 };

// As an unsigned integer of `bits` bits, the fill lies just below the largest, and so do sums of
// it.
static bool is_wrapped_fill(double number, double fill, int bits)
{
    double as_signed = number - ldexp(1, bits);
    return as_signed <= fill / 2 && as_signed >= fill * (MAX_SUMMED + 0.5);
}

static bool could_be_fill(double number)
{
    union {
        uint64_t bits;
        int64_t as_long;
        int32_t as_int;
        float as_float;
    } fill = {UNSET_POINTER};
    // Every signed type takes it for a large negative number, and an `int` for the least of them.
    // A float's may also have been scaled, squared or subtracted.
    return !isfinite(number) || number <= fill.as_int / 2.0 ||
           number >= -(double)fill.as_float / INT32_MAX ||
           is_wrapped_fill(number, fill.as_int, 32) ||
           is_wrapped_fill(number, (double)fill.as_long, 64);
}

// Tests the number that starts a word, if one does. `nan` and `inf` must be the whole word.
static bool starts_with_fill(const char *word, bool is_negative)
{
    char *end = NULL;
    double number = g_ascii_strtod(word, &end);
    return end > word && (g_ascii_isdigit(*word) || !g_ascii_isalnum(*end)) &&
           could_be_fill(is_negative ? -number : number);
}

static bool is_in_answer(const Signature *signature, GBytes *answer)
{
    g_autoptr(GPtrArray) outputs = answer_split(signature, answer);
    for (unsigned i = 0; outputs && i < outputs->len; i++)
        for (uint64_t at = 0; at < MIN(array_length(outputs->pdata[i]), SEARCHED_BYTES); at++)
            if (could_be_fill((double)array_read(outputs->pdata[i], at)))
                return true;
    return false;
}

bool garbage_is_printed(const Signature *signature, GBytes *output)
{
    if (signature)
        return is_in_answer(signature, output);
    size_t size = MIN(g_bytes_get_size(output), SEARCHED_BYTES);
    g_autoptr(GString) copy = g_string_new_len(g_bytes_get_data(output, NULL), (gssize)size);
    const char *text = copy->str;
    g_autofree char *hex = g_strdup_printf("%02x%02x", UNSET_BYTE, UNSET_BYTE);
    if (memmem(text, size, (uint8_t[]){UNSET_BYTE, UNSET_BYTE}, 2) ||
        memmem(text, size, hex, strlen(hex)))
        return true;
    for (size_t i = 0; i < size; i++) {
        char before = i > 0 ? text[i - 1] : ' ';
        bool starts_word = g_ascii_isalnum(text[i]) && !g_ascii_isalnum(before) && before != '.';
        if (starts_word && starts_with_fill(text + i, before == '-'))
            return true;
    }
    return false;
}
