// Chooses a describer for each problem, and folds echoes into their first cause.
#include "checker/compile/user_files.h"
#include "checker/diagnose/words.h"
#include "checker/trace/fill.h"

enum { MAX_FINDINGS = 20, MAX_SUSPECTS = 40, MAX_RELATED = 9 };

static Describer *const describers[] = {

#define X(name, describer, flags) describe_##describer,
    PROBLEM_KINDS(X)
#undef X
};

Diagnosis *diagnosis_new(const Trace *trace, const Build *build)
{
    Diagnosis *diagnosis =
        g_memdup2(&(Diagnosis){trace, build, debug_new(trace, build_user_files(build)), NULL,
                               ((const Source *)build->sources->pdata[0])->shown, NULL},
                  sizeof(Diagnosis));
    diagnosis->sources = sources_new(texts_user_files(diagnosis));
    return diagnosis;
}

static bool is_short_download(const Problem *problem)
{
    return problem->kind == PROBLEM_UNWRITTEN && !problem->allocation &&
           problem->source == SOURCE_HOST && !problem->other.launch;
}

// Memory that a race or a lost assignment left unwritten needs no finding of its own.
static bool is_explained(Diagnosis *diagnosis, const Problem *suspect)
{
    const GPtrArray *problems = diagnosis->trace->problems.all;
    // A download after a kernel has crashed fills nothing, however long it is.
    if (is_short_download(suspect))
        return diagnosis->trace->has_crashed_kernel;
    for (unsigned i = 0; suspect->allocation && i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        if (problem->pointer == POINTER_UNSET && suspect->size == sizeof(void *) &&
            problem->actor.launch && problem->actor.launch == suspect->actor.launch)
            return true;
        if (problem->allocation != suspect->allocation)
            continue;
        g_autoptr(Finding) cause = problem->kind == PROBLEM_IDLE_PARAMETER
                                       ? describe_idle_parameter(diagnosis, problem)
                                       : NULL;
        if (cause || problem->kind == PROBLEM_RACE)
            return true;
    }
    return false;
}

static void fold(Finding *first, const Finding *echo)
{
    if (first->related->len < MAX_RELATED)
        relate(first, (SourceLine){echo->file, echo->line}, "it goes wrong again here");
    for (unsigned i = 0; i < echo->related->len && first->kind == FINDING_DATA_RACE &&
                         first->related->len < MAX_RELATED;
         i++) {
        const Related *related = &g_array_index(echo->related, Related, i);
        relate(first, (SourceLine){related->file, related->line}, related->note);
    }
}

// Kernels run late, so their problems are found out of the program's order. What is found only at
// the end stays there.
static uint64_t position_of(const Problem *problem)
{
    return problem_is(problem, PROBLEM_IS_LATE) || !problem->actor.site
               ? UINT64_MAX
               : problem->actor.site->serial;
}

static int compare_problems(const void *left, const void *right)
{
    const Problem *a = *(const Problem *const *)left;
    const Problem *b = *(const Problem *const *)right;
    int order = problem_is(a, PROBLEM_IS_LAST_RESORT) - problem_is(b, PROBLEM_IS_LAST_RESORT);
    return order ? order : (position_of(a) > position_of(b)) - (position_of(a) < position_of(b));
}

// A copy that runs over a host variable, or goes the wrong way, leaves nonsense in a pointer.
static bool is_follow_on(const GPtrArray *findings, const Finding *finding)
{
    const Finding *first = findings->len > 0 ? findings->pdata[0] : NULL;
    return first &&
           (first->kind == FINDING_OUT_OF_BOUNDS || first->kind == FINDING_WRONG_DIRECTION) &&
           finding->kind == FINDING_WILD_POINTER;
}

// A read that is out of bounds gives zero, and the thread goes on with that.
static bool follows_failed_read(const GPtrArray *problems, const Problem *problem)
{
    bool is_so = false;
    for (unsigned i = 0;
         problem->pointer == POINTER_NULL && problem->actor.launch && i < problems->len; i++) {
        const Problem *read = problems->pdata[i];
        is_so |= read->pointer == POINTER_OUTSIDE && !read->actor.is_write &&
                 read->size >= sizeof(void *) && read->actor.launch == problem->actor.launch &&
                 read->actor.block == problem->actor.block &&
                 read->actor.thread == problem->actor.thread;
    }
    return is_so;
}

// Whether reruns must decide a problem. They need not if the same memory has a race for certain.
static bool find_suspect_kind(const GPtrArray *problems, const Problem *problem, SuspectKind *kind)
{
    *kind = problem->kind == PROBLEM_FLAG_RACE       ? SUSPECT_FLAG
            : problem->kind == PROBLEM_UNFENCED_READ ? SUSPECT_UNFENCED
                                                     : SUSPECT_UNWRITTEN;
    if (*kind == SUSPECT_UNWRITTEN)
        return problem->kind == PROBLEM_UNWRITTEN;
    for (unsigned i = 0; i < problems->len; i++) {
        const Problem *race = problems->pdata[i];
        if (race->kind == PROBLEM_RACE && race->allocation == problem->allocation)
            return false;
    }
    return true;
}

SourceLine diagnose_device_line(const Diagnosis *diagnosis, DeviceLine line)
{
    return place_line(diagnosis, line);
}

Finding *diagnose_problem(Diagnosis *diagnosis, const Problem *problem)
{
    diagnosis->subject = NULL;
    return describers[problem->kind](diagnosis, problem);
}

void diagnose_problems(Diagnosis *diagnosis, GPtrArray *findings, GArray *suspects)
{
    g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);
    GPtrArray *problems = diagnosis->trace->problems.all;
    g_ptr_array_sort(problems, compare_problems);
    for (unsigned i = 0; i < problems->len && findings->len < MAX_FINDINGS; i++) {
        const Problem *problem = problems->pdata[i];
        SuspectKind kind = SUSPECT_UNWRITTEN;
        bool is_suspect = find_suspect_kind(problems, problem, &kind);
        bool is_unwritten = problem->kind == PROBLEM_UNWRITTEN;
        if (is_unwritten && (suspects->len >= MAX_SUSPECTS || is_explained(diagnosis, problem)))
            continue;
        if (follows_failed_read(problems, problem) || is_echo(diagnosis, i) ||
            (problem_is(problem, PROBLEM_IS_LAST_RESORT) && findings->len > 0))
            continue;
        g_autoptr(Finding) finding = diagnose_problem(diagnosis, problem);
        if (!finding || is_follow_on(findings, finding))
            continue;
        // Where time ran out is a fact, whatever the cause.
        if (problem->is_doubtful && (finding->is_error || finding->kind != FINDING_TIME_LIMIT)) {
            is_suspect = true;
            kind = SUSPECT_DOUBTFUL;
        }
        relate_callers(diagnosis, finding, &problem->actor);
        texts_quote(diagnosis, finding);
        finding->moment = problem->kind == PROBLEM_IDLE_PARAMETER
                              ? problem->other.launch->site->serial
                              : MIN(position_of(problem), MOMENT_END);
        const char *key =
            diagnosis->subject && !is_unwritten
                ? say("%d %d %s", finding->kind, is_suspect ? (int)kind : -1, diagnosis->subject)
                : NULL;
        Finding *first = g_hash_table_lookup(firsts, key);
        if (first) {
            fold(first, finding);
        } else if (is_suspect || !findings_match(findings, finding)) {
            if (key)
                g_hash_table_insert(firsts, (char *)key, finding);
            Suspect suspect = {kind, is_unwritten ? problem->source : 0, g_steal_pointer(&finding),
                               is_short_download(problem)};
            if (is_suspect)
                g_array_append_val(suspects, suspect);
            else
                g_ptr_array_add(findings, suspect.finding);
        }
    }
}
