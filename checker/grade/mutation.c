#include "checker/grade/mutation.h"

#include "checker/process/batch.h"

#define INVALID "invalid"

typedef struct {
    Mutation *mutation;
    MutantTrial *trial;
} Job;

typedef struct {
    const MutationObserver *observer;
    GArray *jobs;
    unsigned done;
    unsigned total;
} Campaign;

static MutantTrial *trial_at(const Mutation *mutation, unsigned index)
{
    return &g_array_index(mutation->trials, MutantTrial, index);
}

static void trial_clear(void *data)
{
    MutantTrial *trial = data;
    g_free(trial->mutant.text);
    g_free(trial->detail);
}

static void add_trials(Mutation *mutation, const NamedText *file)
{
    g_autoptr(GArray) mutants = mutants_list(g_bytes_get_data(file->text, NULL));
    int first = (int)mutation->trials->len;
    for (unsigned i = 0; i < mutants->len; i++) {
        Mutant *mutant = &g_array_index(mutants, Mutant, i);
        MutantTrial trial = {*mutant, file,
                             .probe = mutant->probe < 0 ? -1 : first + mutant->probe};
        mutant->text = NULL;
        g_array_append_val(mutation->trials, trial);
    }
}

// The cache holds which case killed each mutant of a solution, so that an author who adds a case
// waits only for the survivors. A mutant stays dead for as long as the lesson has that case.
static void recall_kills(Mutation *mutation)
{
    const Baseline *baseline = mutation->baseline;
    g_autoptr(GBytes) text = baseline->key ? cache_read(baseline->key) : NULL;
    g_autoptr(json_t) kills = text ? json_loads(g_bytes_get_data(text, NULL), 0, NULL) : NULL;
    for (unsigned i = 0;
         json_array_size(kills) == mutation->trials->len && i < mutation->trials->len; i++) {
        const char *killer = json_string_value(json_array_get(kills, i));
        if (g_strcmp0(killer, INVALID) == 0) {
            trial_at(mutation, i)->fate = FATE_INVALID;
        } else if (killer && g_strv_contains((const char *const *)baseline->killers, killer)) {
            trial_at(mutation, i)->fate = FATE_KILLED;
            trial_at(mutation, i)->detail = g_strdup(killer);
        }
    }
}

static void keep_kills(const Mutation *mutation)
{
    g_autoptr(json_t) kills = json_array();
    for (unsigned i = 0; i < mutation->trials->len; i++) {
        const MutantTrial *trial = trial_at(mutation, i);
        json_array_append_new(kills, json_text(trial->fate == FATE_INVALID  ? INVALID
                                               : trial->fate == FATE_KILLED ? trial->detail
                                                                            : NULL));
    }
    g_autoptr(GBytes) text = json_to_bytes(kills);
    if (mutation->baseline->key)
        cache_write(mutation->baseline->key, text);
}

Mutation *mutation_new(Machine *machine, const Course *course, const Exercise *exercise,
                       GError **error)
{
    Baseline *baseline = baseline_new(machine, course, exercise, error);
    if (!baseline)
        return NULL;
    Mutation *mutation = g_new(Mutation, 1);
    *mutation = (Mutation){baseline, g_array_new(FALSE, FALSE, sizeof(MutantTrial)), 0};
    g_array_set_clear_func(mutation->trials, trial_clear);
    for (unsigned i = 0; i < baseline->solution->len; i++) {
        const NamedText *file = baseline->solution->pdata[i];
        if (course_is_code(file->name) &&
            !g_strv_contains((const char *const *)baseline->lesson->provided, file->name))
            add_trials(mutation, file);
    }
    recall_kills(mutation);
    return mutation;
}

void mutation_free(Mutation *mutation)
{
    g_array_unref(mutation->trials);
    baseline_free(mutation->baseline);
    g_free(mutation);
}

GPtrArray *mutant_attempt(const GPtrArray *files, const NamedText *changed, const Mutant *mutant)
{
    GPtrArray *attempt = named_texts_new();
    for (unsigned i = 0; i < files->len; i++) {
        const NamedText *file = files->pdata[i];
        char *text =
            file == changed ? mutant_apply(mutant, g_bytes_get_data(file->text, NULL)) : NULL;
        named_texts_add(attempt, file->name,
                        text ? g_bytes_new_take(text, strlen(text)) : g_bytes_ref(file->text));
    }
    return attempt;
}

static json_t *work(unsigned index, void *data)
{
    const Job *job = &g_array_index(((Campaign *)data)->jobs, Job, index);
    const Baseline *baseline = job->mutation->baseline;
    g_autoptr(GPtrArray) attempt =
        mutant_attempt(baseline->solution, job->trial->file, &job->trial->mutant);
    processes_limit_cores(1);
    g_autofree char *detail = NULL;
    Fate fate = fate_find(baseline, attempt, &detail);
    return json_pack("{s:i, s:o}", "fate", fate, "detail", json_text(detail));
}

static void finish(const Campaign *campaign, const Mutation *mutation)
{
    keep_kills(mutation);
    campaign->observer->finish(mutation, campaign->observer->data);
}

static void on_done(unsigned index, const json_t *result, void *data)
{
    Campaign *campaign = data;
    const Job *job = &g_array_index(campaign->jobs, Job, index);
    job->trial->fate = result ? (Fate)json_int_member(result, "fate") : FATE_UNJUDGED;
    job->trial->detail =
        result ? json_dup_member(result, "detail") : g_strdup("cufix itself stopped.");
    if (--job->mutation->waiting == 0 && !job->trial->mutant.is_probe)
        finish(campaign, job->mutation);
    campaign->observer->progress(++campaign->done, campaign->total);
}

static bool is_due(const Mutation *mutation, const MutantTrial *trial, bool are_probes)
{
    Fate probed = trial->probe < 0 ? FATE_KILLED : trial_at(mutation, (unsigned)trial->probe)->fate;
    return trial->fate == FATE_UNTRIED && trial->mutant.is_probe == are_probes &&
           probed != FATE_SURVIVED && probed != FATE_SAME_CODE;
}

static bool run_round(Campaign *campaign, const GPtrArray *mutations, bool are_probes,
                      GError **error)
{
    g_array_set_size(campaign->jobs, 0);
    for (unsigned i = 0; i < mutations->len; i++) {
        Mutation *mutation = mutations->pdata[i];
        for (unsigned j = 0; j < mutation->trials->len; j++) {
            Job job = {mutation, trial_at(mutation, j)};
            if (is_due(mutation, job.trial, are_probes)) {
                g_array_append_val(campaign->jobs, job);
                mutation->waiting++;
            }
        }
        if (!are_probes && mutation->waiting == 0)
            finish(campaign, mutation);
    }
    campaign->done = 0;
    campaign->total = campaign->jobs->len;
    return batch_run(&(Batch){campaign->jobs->len, work, on_done, campaign}, error);
}

bool mutations_run(const GPtrArray *mutations, const MutationObserver *observer, GError **error)
{
    g_autoptr(GArray) jobs = g_array_new(FALSE, FALSE, sizeof(Job));
    Campaign campaign = {observer, jobs, 0, 0};
    return run_round(&campaign, mutations, true, error) &&
           run_round(&campaign, mutations, false, error);
}
