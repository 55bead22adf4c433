// What the solution does on a case besides giving its answer. That comes from a pack's recording,
// or from the cache, or else from runs on the simulator.
#include "checker/grade/compare.h"
#include "checker/grade/grading.h"

enum { ALTERED_SECONDS = 1 };

RunSetup reference_alter(RunSetup setup, Alteration alteration)
{
    setup.alteration = alteration;
    // Altered results may send a program into a loop. The learner's view should change nothing.
    if (alteration != ALTER_LEARNERS_VIEW)
        setup.limits.seconds = MAX(ALTERED_SECONDS, setup.limits.seconds / 2);
    return setup;
}

char *reference_moved_words(const Lesson *lesson, const Outcome *plain, const Outcome *altered)
{
    if (!altered || altered->exit != plain->exit || outcome_met_limit(altered))
        return NULL;
    if (lesson->signature)
        return compare_mark_elements(lesson->signature, plain->output, altered->output, WORD_STAYS,
                                     WORD_MOVES);
    g_autoptr(GPtrArray) before = compare_split_words(plain->output);
    g_autoptr(GPtrArray) after = compare_split_words(altered->output);
    char *moved = before->len == after->len ? g_malloc0(before->len + 1) : NULL;
    for (unsigned i = 0; moved && i < before->len; i++)
        moved[i] = g_str_equal(before->pdata[i], after->pdata[i]) ? WORD_STAYS : WORD_MOVES;
    return moved;
}

bool reference_has_changed(const Outcome *plain, const Outcome *altered)
{
    return altered->exit != plain->exit || !g_bytes_equal(altered->output, plain->output);
}

char *reference_digest(const Lesson *lesson, const Outcome *outcome)
{
    if (!outcome || outcome->exit != 0 || outcome_met_limit(outcome))
        return NULL;
    if (lesson->signature)
        return g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, outcome->output);
    g_autoptr(GPtrArray) words = compare_split_words(outcome->output);
    g_ptr_array_add(words, NULL);
    g_autofree char *text = g_strjoinv(" ", (GStrv)words->pdata);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}

static json_t *describe_work(const Lesson *lesson, const Outcome *plain, const Outcome *altered)
{
    if (!plain || plain->refusal || outcome_met_limit(plain))
        return json_object();
    g_autofree char *moved = reference_moved_words(lesson, plain, altered);
    return json_pack("{s:O, s:b, s:s*}", "provenance", plain->provenance, "depends",
                     altered && reference_has_changed(plain, altered), "moved", moved);
}

static json_t *describe_blind(const Lesson *lesson, const Outcome *zeros, const Outcome *ones)
{
    g_autofree char *first = reference_digest(lesson, zeros);
    g_autofree char *second = reference_digest(lesson, ones);
    return json_pack("{s:s*, s:s*}", "zeros", first, "ones", second);
}

// Each takes two runs of a case.
static const struct {
    const char *name;
    Alteration alterations[2];
    json_t *(*describe)(const Lesson *, const Outcome *, const Outcome *);
} kinds[] = {[REFERENCE_WORK] = {"work", {ALTER_NOTHING, ALTER_RESULTS}, describe_work},
             [REFERENCE_BLIND] = {"blind", {ALTER_TO_ZEROS, ALTER_TO_ONES}, describe_blind}};

json_t *reference_recall(const Lesson *lesson, const Build *solution, const Case *test,
                         const char *kind)
{
    if (!solution)
        return json_incref(json_object_get(json_object_get(lesson->references, test->name), kind));
    g_autoptr(CacheKey) key = answers_key(kind, solution, test);
    g_autoptr(GBytes) known = key ? cache_read(key) : NULL;
    return known ? json_loads(g_bytes_get_data(known, NULL), 0, NULL) : NULL;
}

void reference_keep(const Build *solution, const Case *test, const char *kind, const json_t *value)
{
    g_autoptr(CacheKey) key = answers_key(kind, solution, test);
    g_autoptr(GBytes) text = json_to_bytes(value);
    if (key)
        cache_write(key, text);
}

json_t *reference_collect(const Lesson *lesson, const Build *solution, ReferenceKind kind,
                          GError **error)
{
    solution = solution && solution->is_built ? solution : NULL;
    g_autoptr(json_t) all = json_array();
    g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(unsigned));
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        json_t *known =
            reference_recall(lesson, solution, lesson->cases->pdata[i], kinds[kind].name);
        if (!known && solution)
            g_array_append_val(missing, i);
        json_array_append_new(all, known ? known : json_object());
    }
    const unsigned *indices = (const unsigned *)missing->data;
    g_autofree RunSetup *setups = g_new(RunSetup, 2 * missing->len + 1);
    for (unsigned i = 0; i < 2 * missing->len; i++) {
        // The plain runs come first, since no more are made once one has met a limit.
        setups[i] = answers_setup(solution, lesson->cases->pdata[indices[i % missing->len]]);
        setups[i].provided = (const char *const *)lesson->provided;
        Alteration alteration = kinds[kind].alterations[i / missing->len];
        setups[i] = alteration ? reference_alter(setups[i], alteration) : setups[i];
    }
    g_autoptr(GPtrArray) outcomes = run_all(setups, 2 * missing->len, error);
    for (unsigned i = 0; outcomes && i < missing->len; i++) {
        json_t *found =
            kinds[kind].describe(lesson, outcomes->pdata[i], outcomes->pdata[missing->len + i]);
        reference_keep(solution, lesson->cases->pdata[indices[i]], kinds[kind].name, found);
        json_array_set_new(all, indices[i], found);
    }
    return outcomes ? g_steal_pointer(&all) : NULL;
}

void reference_store(Lesson *lesson, const Case *test, const char *kind, json_t *value)
{
    if (!json_object_get(lesson->references, test->name))
        json_object_set_new(lesson->references, test->name, json_object());
    json_object_set(json_object_get(lesson->references, test->name), kind, value);
}

bool reference_record(Lesson *lesson, const Build *solution, GError **error)
{
    for (ReferenceKind kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
        g_autoptr(json_t) all = reference_collect(lesson, solution, kind, error);
        if (!all)
            return false;
        for (unsigned i = 0; i < lesson->cases->len; i++)
            reference_store(lesson, lesson->cases->pdata[i], kinds[kind].name,
                            json_array_get(all, i));
    }
    return true;
}
