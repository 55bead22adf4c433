#include "checker/course/small_cases.h"

#include <inttypes.h>

#define READABLE "shrunk to"
#define CUT ", cut to"

enum { SHORT_ROW = 6, OVERHANG = 3, MAX_LISTED_ELEMENTS = 8192, MAX_LISTED = 20 };

// The highest rank among the arrays that have it as a length.
static unsigned find_rank(const Signature *signature, unsigned index)
{
    unsigned rank = 0;
    for (const Parameter *array = signature->parameters; array->name; array++)
        if (array->rank > rank &&
            g_strv_contains((const char *const *)array->shape, signature->parameters[index].name))
            rank = array->rank;
    return rank;
}

bool small_is_length(const Signature *signature, unsigned index)
{
    return find_rank(signature, index) > 0;
}

Sizes small_sizes(const Signature *signature)
{
    unsigned sides = 0;
    for (unsigned i = 0; i < signature->count; i++)
        sides += find_rank(signature, i) > 1;
    Sizes sizes = {0};
    g_autoptr(Names) names = names_new();
    int64_t last[2] = {SHORT_ROW - 1, sides > 2 ? 1 : 2}; // Of a row, and of a side.
    for (unsigned i = 0; i < signature->count; i++) {
        const Parameter *parameter = &signature->parameters[i];
        Interval allowed = {0};
        if (!parameter_is_size(parameter) ||
            !formula_evaluate(parameter->values, names, &allowed, NULL))
            continue;
        unsigned rank = find_rank(signature, i);
        int64_t wanted = rank ? MAX(last[rank > 1], MIN(allowed.low, allowed.high - 1)) + 1
                         : allowed.low < 0 ? 2
                                           : 1;
        sizes.of[i] = CLAMP(wanted, allowed.low, allowed.high);
        last[rank > 1] = rank ? wanted : last[0];
        names_set(names, parameter->name, sizes.of[i]);
    }
    return sizes;
}

int64_t small_next_size(int64_t size)
{
    if (size < OVERHANG)
        return MAX(size, 0) + 1;
    int64_t power = 2;
    while (power + OVERHANG <= size && power < INT64_MAX / 2)
        power *= 2;
    return power + OVERHANG > size ? power + OVERHANG : INT64_MAX;
}

Case *small_case_new(const Lesson *lesson, Sizes sizes, const Case *origin)
{
    const Signature *signature = lesson->signature;
    g_autoptr(GPtrArray) original = origin ? case_arguments(origin) : NULL;
    g_autoptr(GPtrArray) arguments = drawing_for_sizes(signature, sizes, original);
    if (!arguments)
        return NULL;
    sizes = sizes_of_arguments(signature, arguments);
    GString *name = g_string_new(origin ? origin->name : "");
    g_string_append(name, origin ? CUT : READABLE);
    bool has_size = false;
    for (unsigned i = 0; i < signature->count; i++) {
        if (parameter_is_size(&signature->parameters[i]))
            g_string_append_printf(name, " %s=%" PRId64, signature->parameters[i].name,
                                   sizes.of[i]);
        has_size |= parameter_is_size(&signature->parameters[i]);
    }
    g_string_append(name, has_size ? "" : " plain values");
    Case test = {.name = g_string_free(name, FALSE),
                 .input = arguments_to_input(signature, arguments),
                 .arguments = g_new0(char *, 1),
                 .files = named_texts_new(),
                 .points = 1,
                 .is_final = origin && origin->is_final,
                 .is_generated = origin != NULL,
                 .number = origin ? origin->number : 0,
                 .signature = signature};
    return g_memdup2(&test, sizeof test);
}

bool small_case_is_readable(const char *name)
{
    return g_str_has_prefix(name, READABLE " ") && !strstr(name, CUT);
}

static Case *find_case(const GPtrArray *cases, const char *name)
{
    for (unsigned i = 0; i < cases->len; i++)
        if (g_str_equal(((const Case *)cases->pdata[i])->name, name))
            return cases->pdata[i];
    return NULL;
}

Case *small_case_open(const Lesson *lesson, const char *name)
{
    const Case *recorded = find_case(lesson->small_cases, name);
    if (recorded || !lesson->signature || lesson->course->edition)
        return recorded ? case_copy(recorded) : NULL;
    const char *cut = g_strrstr(name, CUT);
    g_autofree char *origin_name = cut ? g_strndup(name, (size_t)(cut - name)) : NULL;
    Sizes sizes = {0};
    for (unsigned i = 0; i < lesson->signature->count; i++) {
        g_autofree char *label = g_strdup_printf(" %s=", lesson->signature->parameters[i].name);
        const char *at = g_strrstr(name, label);
        sizes.of[i] = at ? g_ascii_strtoll(at + strlen(label), NULL, 10) : 0;
    }
    g_autoptr(Case) test =
        small_case_new(lesson, sizes, cut ? find_case(lesson->cases, origin_name) : NULL);
    return test && g_str_equal(test->name, name) ? g_steal_pointer(&test) : NULL;
}

uint64_t small_count_elements(const Case *test)
{
    g_autoptr(GPtrArray) arguments = case_arguments(test);
    uint64_t count = 0;
    for (unsigned i = 0; i < arguments->len; i++)
        count +=
            ((const NamedArray *)arguments->pdata[i])->rank ? array_length(arguments->pdata[i]) : 0;
    return count;
}

static void add_listed(GPtrArray *cases, const Lesson *lesson, Sizes sizes)
{
    g_autoptr(Case) test = cases->len < MAX_LISTED ? small_case_new(lesson, sizes, NULL) : NULL;
    if (test && small_count_elements(test) <= MAX_LISTED_ELEMENTS && !find_case(cases, test->name))
        g_ptr_array_add(cases, g_steal_pointer(&test));
}

static int smallest_first(const void *left, const void *right)
{
    uint64_t one = small_count_elements(*(const Case *const *)left);
    uint64_t other = small_count_elements(*(const Case *const *)right);
    return (one > other) - (one < other);
}

// Each length alone just past a tile, a warp and the usual blocks; and all of them together.
GPtrArray *small_cases_list(const Lesson *lesson)
{
    static const int64_t full[] = {16, 32, 128, 256, 1024};
    const Signature *signature = lesson->signature;
    GPtrArray *cases = g_ptr_array_new_with_free_func(case_free);
    Sizes least = small_sizes(signature);
    add_listed(cases, lesson, least);
    for (size_t step = 0; step < G_N_ELEMENTS(full); step++) {
        Sizes together = least;
        int64_t unequal = 0;
        for (unsigned i = 0; i < signature->count; i++) {
            Sizes alone = least;
            bool is_length = small_is_length(signature, i);
            alone.of[i] = is_length ? full[step] + OVERHANG : least.of[i] + 1;
            together.of[i] = is_length ? alone.of[i] + unequal++ : least.of[i];
            add_listed(cases, lesson, alone);
        }
        add_listed(cases, lesson, together);
    }
    g_ptr_array_sort(cases, smallest_first);
    return cases;
}
