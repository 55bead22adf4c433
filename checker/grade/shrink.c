// The search grows all the sizes together from the least, until the answer is wrong. Then it takes
// each back down as far as it will go. So a probe is seldom much larger than the case that is
// found.
#include "checker/grade/shrink.h"

#include "checker/course/small_cases.h"
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"
#include "checker/grade/shown.h"

// These bound the time that a search takes, without a clock.
enum { MAX_PROBES = 20, MAX_PROBED_ELEMENTS = 1 << 20, TIME_DIVISOR = 4 };
enum { FIRST_TILE = 16, NEARLY = 2 };

typedef struct {
    const Lesson *lesson;
    const Build *build;
    const Build *solution;
    const GPtrArray *findings;
    GHashTable *tried; // The names of cases.
    uint64_t elements; // In all of those.
    bool is_over;
    GError *error;

    Shrunk *best;
    Sizes sizes;        // Of that.
    const Case *source; // Of its values, as small_case_new() takes it.
} Search;

void shrunk_clear(Shrunk *shrunk)
{
    g_clear_pointer(&shrunk->test, case_free);
    g_clear_pointer(&shrunk->outcome, outcome_free);
}

static bool has_kind(const GPtrArray *findings, FindingKind kind)
{
    for (unsigned i = 0; i < findings->len; i++)
        if (((const Finding *)findings->pdata[i])->kind == kind)
            return true;
    return false;
}

// Gives a case the solution's answer, unless that fails on it. The attempt's run is made beside it.
static Outcome *run_both(Search *search, Case *test, const RunSetup *setup)
{
    g_autoptr(CacheKey) key = test->expected ? NULL : answers_key("answer", search->solution, test);
    test->expected = key ? cache_read(key) : test->expected;
    RunSetup setups[] = {*setup, answers_setup(search->solution, test)};
    g_autoptr(GPtrArray) outcomes = run_all(setups, test->expected ? 1 : 2, &search->error);
    if (outcomes && !test->expected && outcomes->pdata[1])
        test->expected = answers_accept(search->lesson, search->solution, test, outcomes->pdata[1]);
    return outcomes ? g_steal_pointer(&outcomes->pdata[0]) : NULL;
}

static bool has_new_mistake(Search *search, const RunSetup *setup, Outcome *outcome)
{
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new();
    g_ptr_array_add(outcomes, outcome);
    if (!races_resolve(setup, outcomes, &search->error) ||
        (!has_kind(search->findings, FINDING_UNINITIALISED_VALUE) &&
         !unwritten_resolve(setup, outcomes, &search->error)))
        return true;
    for (unsigned i = 0; i < outcome->findings->len; i++) {
        const Finding *finding = outcome->findings->pdata[i];
        if (finding->is_error && !has_kind(search->findings, finding->kind))
            return true;
    }
    return false;
}

// Whether the answer is wrong on a case, which then becomes the best. It takes over the case.
static bool probe(Search *search, Case *candidate)
{
    g_autoptr(Case) test = candidate;
    if (!test || search->is_over || search->error ||
        !g_hash_table_add(search->tried, g_strdup(test->name)))
        return false;
    search->elements += small_count_elements(test);
    search->is_over =
        g_hash_table_size(search->tried) > MAX_PROBES || search->elements > MAX_PROBED_ELEMENTS;
    if (search->is_over)
        return false;
    RunSetup setup = shown_setup(search->lesson, search->build, test);
    setup.time_divisor = TIME_DIVISOR;
    g_autoptr(Outcome) outcome = run_both(search, test, &setup);
    search->is_over = !outcome || outcome_met_limit(outcome);
    g_auto(WrongArray) wrong = {0};
    if (search->is_over || !test->expected || outcome->exit != 0 ||
        !compare_find_wrong_array(test->signature, test->expected, outcome->output, &wrong) ||
        !wrong.mask || has_new_mistake(search, &setup, outcome))
        return false;
    g_autoptr(GPtrArray) arguments = case_arguments(test);
    search->sizes = sizes_of_arguments(test->signature, arguments);
    shrunk_clear(search->best);
    *search->best = (Shrunk){g_steal_pointer(&test), g_steal_pointer(&outcome)};
    return true;
}

static bool probe_sizes(Search *search, Sizes sizes)
{
    return probe(search, small_case_new(search->lesson, sizes, search->source));
}

// With readable values, a length may be a little greater than the origin's, if that shows more.
static bool grow(Search *search, Sizes least, Sizes most)
{
    const Signature *signature = search->lesson->signature;
    bool is_whole = false;
    for (int64_t full = FIRST_TILE; !is_whole && !search->is_over; full *= 4) {
        Sizes sizes = most;
        int64_t length = small_next_size(full);
        is_whole = true;
        for (unsigned i = 0; i < signature->count; i++) {
            if (!small_is_length(signature, i))
                continue;
            is_whole &= most.of[i] <= length;
            int64_t next = small_next_size(most.of[i]);
            int64_t ample = MAX(next - most.of[i] <= NEARLY ? next : most.of[i], least.of[i]);
            sizes.of[i] = MIN(search->source ? most.of[i] : ample, length);
            length++;
        }
        if (probe_sizes(search, sizes))
            return true;
    }
    return false;
}

static bool probe_one_size(Search *search, unsigned index, int64_t size)
{
    Sizes sizes = search->sizes;
    sizes.of[index] = size;
    return probe_sizes(search, sizes);
}

// A search by halves, among the sizes that are worth trying.
static void bisect(Search *search, unsigned index, int64_t least)
{
    int64_t sizes[sizeof(int64_t) * CHAR_BIT + 1];
    int count = 0;
    for (int64_t size = small_next_size(least); size < search->sizes.of[index];
         size = small_next_size(size))
        sizes[count++] = size;
    for (int low = 0, high = count; low < high;) {
        int middle = (low + high) / 2;
        if (probe_one_size(search, index, sizes[middle]))
            high = middle;
        else
            low = middle + 1;
    }
}

static void search_sizes(Search *search, const Case *origin)
{
    const Signature *signature = origin->signature;
    g_autoptr(GPtrArray) arguments = case_arguments(origin);
    Sizes most = sizes_of_arguments(signature, arguments);
    Sizes least = small_sizes(signature);
    // A case that is hardly larger than the least stands as it is, if that one passes.
    g_autoptr(Case) first = small_case_new(search->lesson, least, NULL);
    bool is_small = first && small_count_elements(origin) <= 2 * small_count_elements(first);
    if (probe(search, g_steal_pointer(&first)) || is_small)
        return;
    search->source = origin;
    if (probe_sizes(search, least))
        return;
    search->source = NULL;
    if (!grow(search, least, most)) {
        search->source = origin;
        if (!grow(search, least, most))
            return;
    }
    for (unsigned i = 0; i < signature->count; i++)
        if (search->sizes.of[i] > least.of[i])
            probe_one_size(search, i, least.of[i]);
    for (unsigned i = 0; i < signature->count; i++)
        bisect(search, i, least.of[i]);
}

// As above, the least is always tried, and so is one that is hardly larger than the origin.
static void search_recorded(Search *search, const Case *origin)
{
    const GPtrArray *cases = search->lesson->small_cases;
    for (unsigned i = 0; i < cases->len; i++)
        if ((i > 0 &&
             small_count_elements(cases->pdata[i]) > small_count_elements(origin) * 9 / 8) ||
            probe(search, case_copy(cases->pdata[i])))
            return;
}

bool shrink_case(const Lesson *lesson, const Build *build, const Build *solution,
                 const Case *origin, const GPtrArray *findings, Shrunk *shrunk, GError **error)
{
    g_autoptr(GHashTable) tried = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Search search = {lesson, build, solution, findings, tried, .best = shrunk};
    if (solution)
        search_sizes(&search, origin);
    else
        search_recorded(&search, origin);
    if (search.error)
        g_propagate_error(error, search.error);
    return !search.error;
}

bool shrink_record(Lesson *lesson, const Build *solution, GError **error)
{
    if (!lesson->signature || !solution->is_built)
        return true;
    g_autoptr(GPtrArray) cases = small_cases_list(lesson);
    g_autofree RunSetup *setups = g_new(RunSetup, cases->len + 1);
    for (unsigned i = 0; i < cases->len; i++)
        setups[i] = answers_setup(solution, cases->pdata[i]);
    g_autoptr(GPtrArray) outcomes = run_all(setups, cases->len, error);
    for (unsigned i = 0; outcomes && i < cases->len && outcomes->pdata[i]; i++) {
        Case *test = cases->pdata[i];
        if ((test->expected = answers_accept(lesson, solution, test, outcomes->pdata[i])))
            g_ptr_array_add(lesson->small_cases, case_copy(test));
    }
    return outcomes != NULL;
}
