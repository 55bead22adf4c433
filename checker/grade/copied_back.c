#include "checker/grade/copied_back.h"

#include "checker/grade/compare.h"
#include "checker/grade/grading.h"
#include "checker/grade/shown.h"

enum { MAX_RECORDED_BYTES = 128 << 10, MAX_ROUNDS = 3, MAX_SUSPECTS = 3 };

// The solution's names are of its code, so only their digests are kept.
static char *digest_name(const char *name)
{
    return g_strdup_printf("%08x", g_str_hash(name));
}

// As diagnose/downloads.h describes it; or an empty object, if the solution's run cannot be used.
static json_t *watch_solution(const Lesson *lesson, const Case *test, const Build *solution,
                              GError **error)
{
    json_t *record = reference_recall(lesson, solution, test, DOWNLOADS_REFERENCE);
    if (record || !solution)
        return record ? record : json_object();
    RunSetup setup = answers_setup(solution, test);
    setup.inspect = INSPECT_DOWNLOADS;
    g_autoptr(Outcome) outcome = run_one(&setup, error);
    if (!outcome || outcome->refusal || outcome_met_limit(outcome))
        return outcome ? json_object() : NULL;
    const json_t *list = json_object_get(outcome->inspection, "downloads");
    for (size_t i = 0; i < json_array_size(list); i++) {
        json_t *array = json_object_get(json_array_get(list, i), "array");
        g_autofree char *digest = digest_name(json_text_member(array, "name"));
        json_object_set_new(array, "name", json_string(digest));
        json_object_del(json_array_get(list, i), "line");
    }
    reference_keep(solution, test, DOWNLOADS_REFERENCE, outcome->inspection);
    return json_incref(outcome->inspection);
}

bool copied_back_record(Lesson *lesson, const Build *solution, GError **error)
{
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        if (test->is_final)
            continue;
        g_autoptr(json_t) record = watch_solution(lesson, test, solution, error);
        if (!record)
            return false;
        if (json_dumpb(record, NULL, 0, JSON_COMPACT) <= MAX_RECORDED_BYTES)
            reference_store(lesson, test, DOWNLOADS_REFERENCE, record);
    }
    return true;
}

// One of the attempt's downloads, and the solution's that it stands for.
typedef struct {
    const Download *own;
    const Download *model;
    NamedArray *actual;   // In the better known of the two shapes.
    NamedArray *expected; // The same, and as `actual` where the solution sets nothing.
} Pairing;

static void pairing_clear(void *data)
{
    array_free(((Pairing *)data)->actual);
    array_free(((Pairing *)data)->expected);
}

static bool are_alike(const Download *own, const Download *model)
{
    return own->is_numeric == model->is_numeric && own->array->type == model->array->type &&
           array_length(own->array) == array_length(model->array);
}

static Pairing make_pairing(const Download *own, const Download *model)
{
    Pairing pairing = {own, model, array_copy(own->array), array_copy(model->array)};
    NamedArray *shaped = pairing.actual;
    NamedArray *other = pairing.expected;
    if (!shaped->pitch && other->rank > 1 && (other->rank >= shaped->rank)) {
        shaped->rank = other->rank;
        memcpy(shaped->shape, other->shape, sizeof other->shape);
    }
    size_t size = 0;
    uint8_t *bytes = g_bytes_unref_to_data(other->bytes, &size);
    const uint8_t *own_bytes = g_bytes_get_data(shaped->bytes, NULL);
    for (size_t at = 0; at < size; at++)
        if (download_origin(model, at / element_size(other->type)) & ORIGIN_IS_UNSET)
            bytes[at] = own_bytes[at];
    other->bytes = g_bytes_new_take(bytes, size);
    return pairing;
}

// Each goes with the next that is like it and has its name; or else, if none has, that is like it.
static GArray *pair_up(const GPtrArray *own, const GPtrArray *models)
{
    GArray *pairings = g_array_new(FALSE, FALSE, sizeof(Pairing));
    g_array_set_clear_func(pairings, pairing_clear);
    g_autoptr(GPtrArray) free_models = g_ptr_array_new();
    g_ptr_array_extend(free_models, (GPtrArray *)models, NULL, NULL);
    g_autofree const Download **chosen = g_new0(const Download *, own->len + 1);
    for (int needs_name = true; needs_name >= false; needs_name--) {
        for (unsigned i = 0; i < own->len; i++) {
            const Download *download = own->pdata[i];
            g_autofree char *digest = digest_name(download->array->name);
            for (unsigned j = 0; j < free_models->len && !chosen[i]; j++) {
                const Download *model = free_models->pdata[j];
                if (are_alike(download, model) &&
                    (!needs_name || g_str_equal(digest, model->array->name)))
                    chosen[i] = g_ptr_array_steal_index(free_models, j);
            }
        }
    }
    for (unsigned i = 0; i < own->len; i++)
        if (chosen[i])
            g_array_append_vals(pairings, (Pairing[]){make_pairing(own->pdata[i], chosen[i])}, 1);
    return pairings;
}

typedef struct {
    const Lesson *lesson;
    RunSetup setup;
    GBytes *right;
    const GPtrArray *models; // These two are of Download.
    const GPtrArray *own;
    GPtrArray *substitutes; // Those with which the output is right.
} Inquiry;

static bool is_right(const Inquiry *inquiry, const Outcome *outcome)
{
    return outcome && compare_agrees(inquiry->lesson->comparison, inquiry->right, outcome->output);
}

static GPtrArray *downloads_of(const json_t *record)
{
    return downloads_from_json(json_object_get(record, "downloads"));
}

static GPtrArray *list_substitutes(const GArray *pairings)
{
    GPtrArray *substitutes = arrays_new();
    for (unsigned i = 0; i < pairings->len; i++) {
        const Pairing *pairing = &g_array_index(pairings, Pairing, i);
        NamedArray substitute = *pairing->actual;
        substitute.bytes = pairing->expected->bytes;
        if (pairing->own->is_numeric)
            g_ptr_array_add(substitutes, array_copy(&substitute));
    }
    return substitutes;
}

// With a right count, say, the program goes on to fetch a list that can be paired in its turn.
static bool find_substitutes(Inquiry *inquiry, const GArray *pairings, GError **error)
{
    g_autoptr(GPtrArray) substitutes = list_substitutes(pairings);
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        RunSetup setup = inquiry->setup;
        setup.substitutes = substitutes;
        g_autoptr(Outcome) outcome = run_one(&setup, error);
        if (!outcome)
            return false;
        if (is_right(inquiry, outcome)) {
            inquiry->substitutes = g_steal_pointer(&substitutes);
            break;
        }
        g_autoptr(GPtrArray) own = downloads_of(outcome->inspection);
        g_autoptr(GArray) further = pair_up(own, inquiry->models);
        g_autoptr(GPtrArray) tried = substitutes;
        substitutes = list_substitutes(further);
        if (substitutes->len <= tried->len)
            break;
    }
    return true;
}

// The nearest other element that the solution computes, for choice with another value; or `index`.
static uint64_t find_partner(const Pairing *pairing, uint64_t index)
{
    const NamedArray *expected = pairing->expected;
    uint64_t length = array_length(expected);
    uint64_t partner = index;
    for (uint64_t step = 2; step < 2 * length; step++) {
        uint64_t other = step % 2 ? index - step / 2 : index + step / 2;
        if (other >= length || !(download_origin(pairing->model, other) & ORIGIN_IS_COMPUTED))
            continue;
        if (array_read(expected, other) != array_read(expected, index))
            return other;
        partner = partner == index ? other : partner;
    }
    return partner;
}

typedef struct {
    uint64_t index;
    long double value;
} Change;

// The substitutes that make the output right, but for two changes to one of them.
static GPtrArray *spoil(const Inquiry *inquiry, const Pairing *pairing, Change one, Change other)
{
    size_t size = 0;
    uint8_t *bytes = g_bytes_unref_to_data(g_bytes_ref(pairing->expected->bytes), &size);
    NamedArray spoilt = *pairing->actual;
    element_write(spoilt.type, bytes + one.index * element_size(spoilt.type), one.value);
    element_write(spoilt.type, bytes + other.index * element_size(spoilt.type), other.value);
    g_autoptr(GBytes) changed = spoilt.bytes = g_bytes_new_take(bytes, size);
    GPtrArray *substitutes =
        g_ptr_array_copy(inquiry->substitutes, (GCopyFunc)(void (*)(void))array_copy, NULL);
    g_ptr_array_add(substitutes, array_copy(&spoilt));
    return substitutes;
}

// Whether the right output leaves the wrong elements no other values than the solution's.
static bool is_determined(const Inquiry *inquiry, const Pairing *pairing, GBytes *mask, bool *is_so,
                          GError **error)
{
    size_t length = 0;
    const uint8_t *marks = g_bytes_get_data(mask, &length);
    uint64_t first = (uint64_t)((const uint8_t *)memchr(marks, ELEMENT_IS_WRONG, length) - marks);
    uint64_t last = (uint64_t)((const uint8_t *)memrchr(marks, ELEMENT_IS_WRONG, length) - marks);
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (uint64_t index = first; index <= last; index += MAX(last - first, 1)) {
        Change left = {index, array_read(pairing->actual, index)};
        g_ptr_array_add(trials, spoil(inquiry, pairing, left, left));
    }
    // Equal values cannot be swapped, but a host that adds them up would not see one moved either.
    uint64_t partner = find_partner(pairing, first);
    long double values[] = {array_read(pairing->expected, first),
                            array_read(pairing->expected, partner)};
    int moved = values[0] == values[1];
    if (partner != first)
        g_ptr_array_add(trials, spoil(inquiry, pairing, (Change){first, values[1] + moved},
                                      (Change){partner, values[0] - moved}));
    g_autofree RunSetup *setups = g_new(RunSetup, trials->len);
    for (unsigned i = 0; i < trials->len; i++) {
        setups[i] = inquiry->setup;
        setups[i].substitutes = trials->pdata[i];
    }
    g_autoptr(GPtrArray) outcomes = run_all(setups, trials->len, error);
    *is_so = outcomes != NULL;
    for (unsigned i = 0; outcomes && i < outcomes->len; i++)
        *is_so &= outcomes->pdata[i] && !is_right(inquiry, outcomes->pdata[i]);
    return outcomes != NULL;
}

// Sums in another order round otherwise, however exactly the output is compared.
static double choose_tolerance(const Lesson *lesson, ElementType type)
{
    double least = type == ELEMENT_HALF ? 1e-2 : type == ELEMENT_FLOAT ? 1e-5 : 1e-12;
    return element_is_real(type) ? MAX(lesson->comparison.tolerance, least) : 0;
}

// If the line that fetched a buffer fetches more than once, says which time this was.
static void note_turn(Finding *finding, const GPtrArray *downloads, const Download *blamed)
{
    int turn = 0;
    int count = 0;
    for (unsigned i = 0; i < downloads->len; i++) {
        count += ((const Download *)downloads->pdata[i])->line == blamed->line;
        turn = downloads->pdata[i] == blamed ? count : turn;
    }
    if (count > 1 && blamed->is_copied)
        json_object_set_new(finding->evidence, "copy", json_pack("[i, i]", turn, count));
}

static bool find_culprit(Inquiry *inquiry, const GArray *pairings, Mismatch mismatch, Blame *blame,
                         GError **error)
{
    for (unsigned i = 0, suspects = 0; i < pairings->len && suspects < MAX_SUSPECTS; i++) {
        const Pairing *pairing = &g_array_index(pairings, Pairing, i);
        mismatch.tolerance = choose_tolerance(inquiry->lesson, pairing->actual->type);
        g_autoptr(GBytes) mask =
            pairing->own->is_numeric
                ? arrays_differ(pairing->actual, pairing->expected, mismatch.tolerance)
                : NULL;
        bool is_culprit = false;
        if (!mask)
            continue;
        if (suspects++ == 0 && !find_substitutes(inquiry, pairings, error))
            return false;
        if (!inquiry->substitutes)
            return true;
        if (!is_determined(inquiry, pairing, mask, &is_culprit, error))
            return false;
        if (!is_culprit)
            continue;
        mismatch.actual = pairing->actual;
        mismatch.expected = pairing->expected;
        mismatch.mask = mask;
        mismatch.download = pairing->own;
        blame->finding = wrong_result_find(&mismatch, error);
        if (blame->finding)
            note_turn(blame->finding, inquiry->own, pairing->own);
        return blame->finding != NULL;
    }
    return true;
}

// Whether the two fetch the same in the same order, and some of it is a result.
static bool do_all_agree(const GArray *pairings, const GPtrArray *own, const GPtrArray *models)
{
    bool has_result = false;
    for (unsigned i = 0; i < pairings->len; i++) {
        const Pairing *pairing = &g_array_index(pairings, Pairing, i);
        if (pairing->model != models->pdata[i] ||
            !g_bytes_equal(pairing->actual->bytes, pairing->expected->bytes))
            return false;
        for (uint64_t j = 0; j < array_length(pairing->actual) && !has_result; j++)
            has_result = download_origin(pairing->own, j) & ORIGIN_IS_COMPUTED;
    }
    return has_result && pairings->len == own->len && pairings->len == models->len;
}

bool copied_back_blame(const Lesson *lesson, const Case *test, const RunSetup *setup,
                       const Build *solution, GBytes *right, Blame *blame, GError **error)
{
    *blame = (Blame){0};
    g_autoptr(json_t) record = watch_solution(lesson, test, solution, error);
    g_autoptr(GPtrArray) models = downloads_of(record);
    if (models->len == 0)
        return record != NULL;
    Inquiry inquiry = {.lesson = lesson, .setup = *setup, .right = right, .models = models};
    inquiry.setup.inspect = INSPECT_DOWNLOADS;
    g_autoptr(Outcome) outcome = run_one(&inquiry.setup, error);
    // The mistake may show only on a GPU, or only if work runs as late as it may.
    if (!outcome || outcome->refusal || outcome_met_limit(outcome) || is_right(&inquiry, outcome))
        return outcome != NULL;
    g_autoptr(GPtrArray) own = downloads_of(outcome->inspection);
    inquiry.own = own;
    g_autoptr(GArray) pairings = pair_up(own, models);
    // A line that was printed for debugging is explained as that.
    blame->is_host_at_fault =
        !compare_has_extra_lines(lesson->comparison, right, outcome->output) &&
        json_is_true(json_object_get(record, "whole")) &&
        json_is_true(json_object_get(outcome->inspection, "whole")) &&
        do_all_agree(pairings, own, models);
    blame->fetched_at = own->len > 0 ? ((const Download *)own->pdata[own->len - 1])->line : 0;
    bool is_done = find_culprit(
        &inquiry, pairings,
        (Mismatch){.lesson = lesson, .test = test, .setup = setup, .solution = solution}, blame,
        error);
    g_clear_pointer(&inquiry.substitutes, g_ptr_array_unref);
    return is_done;
}
