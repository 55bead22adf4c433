#include "checker/monitor/run.h"

#include "checker/base/files.h"
#include "checker/monitor/excess.h"

#include <signal.h>

enum {
    GRACE_SECONDS = 2,
    MONITOR_GRACE_SECONDS = 10,        // It has yet to diagnose the run.
    SUSPENSION_MICROSECONDS = 2000000, // After so long between polls, Ctrl-Z is the likely cause.
    WEIGHING_MICROSECONDS = 20000, // A run is polled whenever any child ends, and most are brief.
    GPU_WIDTH = 2, // Contexts open one at a time, and each takes memory that others may need.
};

typedef struct {
    Pair pair;
    unsigned index;
    Finding *excess;
    int64_t weighed_at;
    int64_t polled_at;
    double excused_seconds;
    bool is_warned;
    bool has_lost_monitor;
} Run;

static void run_free(Run *run)
{
    pair_clear(&run->pair);
    g_clear_pointer(&run->excess, finding_free);
    g_free(run);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

static Run *run_start(const RunSetup *setup, unsigned index, GError **error)
{
    g_autoptr(Run) run = g_new0(Run, 1);
    run->index = index;
    run->weighed_at = run->polled_at = g_get_monotonic_time();
    return pair_start(&run->pair, setup, error) ? g_steal_pointer(&run) : NULL;
}

// A live program that sleeps may be waiting for the user, so the gauge stands still meanwhile.
static void excuse_waiting(Run *run, int64_t now)
{
    double idle = process_idle_seconds(run->pair.program, run->pair.monitor);
    int64_t gap = now - run->polled_at;
    run->pair.setup.gauge->origin +=
        gap > SUSPENSION_MICROSECONDS ? gap
                                      : (int64_t)((idle - run->excused_seconds) * G_USEC_PER_SEC);
    run->excused_seconds = idle;
    run->polled_at = now;
}

// Without a gauge, only sleep is timed from here, since other limits see to the rest.
static double count_overdue_seconds(Run *run)
{
    const Gauge *gauge = run->pair.setup.gauge;
    return gauge ? (double)-gauge_left(gauge) / G_USEC_PER_SEC
                 : process_idle_seconds(run->pair.program, run->pair.monitor) -
                       pair_allowed_seconds(&run->pair);
}

static bool run_poll(Run *run)
{
    bool has_monitor_ended = process_poll(run->pair.monitor);
    bool has_program_ended = process_poll(run->pair.program);
    int64_t now = g_get_monotonic_time();
    if (!run->excess && (has_program_ended || now - run->weighed_at >= WEIGHING_MICROSECONDS)) {
        run->excess = excess_find(&run->pair);
        run->weighed_at = now;
    }
    if (run->excess) {
        process_signal(run->pair.program, SIGKILL);
        process_signal(run->pair.monitor, SIGKILL);
    }
    if (run->pair.setup.is_live)
        excuse_waiting(run, now);
    double overdue = count_overdue_seconds(run);
    if (run->pair.setup.gauge && !has_monitor_ended && overdue > MONITOR_GRACE_SECONDS) {
        process_signal(run->pair.monitor, SIGKILL);
        run->has_lost_monitor = true;
    }
    if (has_program_ended)
        return has_monitor_ended;
    if (overdue > GRACE_SECONDS || (overdue > 0 && !run->is_warned))
        process_signal(run->pair.program, run->is_warned ? SIGKILL : SIGXCPU);
    run->is_warned |= overdue > 0;
    return false;
}

static Finding *warn_of_time(void)
{
    Finding *finding = finding_new(FINDING_TIME_LIMIT, NULL, 0,
                                   "The program is still running when its time runs out.");
    finding->is_error = false;
    return finding;
}

// A program can die without a word to the monitor, if it has replaced the shim's handlers.
static bool explain_silent_end(const Run *run, Outcome *outcome, GError **error)
{
    // A GPU's kernels can print past the limit, which is no fault where prints are set aside.
    bool is_excused = run->pair.setup.sets_prints_aside && !outcome->signal;
    uint64_t printed =
        is_excused ? 0 : MAX(g_bytes_get_size(outcome->output), g_bytes_get_size(outcome->errors));
    Finding *finding = NULL;
    if (printed >= run->pair.setup.limits.output_bytes && !outcome->omissions &&
        !outcome_has(outcome, FINDING_OUTPUT_LIMIT))
        finding =
            finding_new(FINDING_OUTPUT_LIMIT, NULL, 0, "The program passes the limit on output.");
    else if (!outcome->signal || findings_have_error(outcome->findings) || outcome->refusal ||
             outcome->gpu_trouble || outcome_is_slow(outcome))
        return true;
    else if (run->is_warned || outcome->signal == SIGXCPU ||
             process_cpu_seconds(run->pair.program) >= pair_allowed_seconds(&run->pair))
        finding = warn_of_time();
    // Unknown values may be the cause, or else its reader has had enough.
    else if (outcome->omissions || (run->pair.setup.is_live && outcome->signal == SIGPIPE))
        return true;
    else if ((outcome->signal == SIGKILL && !outcome->was_halted) || outcome->signal == SIGTERM)
        return fail(error,
                    "The program was killed from outside. The machine may be short of memory");
    else
        finding = finding_new(FINDING_CRASH, NULL, 0, "The program is ended by a signal: %s.",
                              g_strsignal(outcome->signal));
    g_ptr_array_add(outcome->findings, finding);
    return true;
}

// A program that gives up early is not expected to tidy up, unless that is being tested.
static void forgive_untidiness(const RunSetup *setup, Outcome *outcome)
{
    bool gave_up = outcome->exit != 0 && !outcome->injected;
    for (unsigned i = outcome->findings->len; i-- > 0;) {
        Finding *finding = outcome->findings->pdata[i];
        finding->is_error &= finding->kind != FINDING_LEAK || !setup->forgives_leaks;
        if (gave_up &&
            (finding->kind == FINDING_LEAK || finding->kind == FINDING_RESULT_NOT_COPIED))
            g_ptr_array_remove_index(outcome->findings, i);
    }
}

// The user's own files are links.
static char *find_written(const char *folder, const char *under)
{
    g_autofree char *whole = g_build_filename(folder, under, NULL);
    g_auto(GStrv) names = files_list(whole);
    char *found = NULL;
    for (char **name = names; *name && !found; name++) {
        g_autofree char *shown = g_build_filename(under, *name, NULL);
        g_autofree char *path = g_build_filename(folder, shown, NULL);
        if (**name != '.' && !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            found = g_file_test(path, G_FILE_TEST_IS_DIR) ? find_written(folder, shown)
                                                          : g_utf8_make_valid(shown, -1);
    }
    return found;
}

static Outcome *run_finish(const Run *run, GError **error)
{
    g_autoptr(Outcome) outcome = g_new(Outcome, 1);
    *outcome = (Outcome){.exit = process_exit_code(run->pair.program),
                         .signal = process_end_signal(run->pair.program),
                         .output = process_output(run->pair.program),
                         .errors = process_errors(run->pair.program),
                         .simulator_mib = process_peak_mib(run->pair.monitor)};
    g_autoptr(GBytes) printed = process_output(run->pair.monitor);
    bool has_started = outcome_read(outcome, printed);
    outcome->busy_seconds = MAX(outcome->busy_seconds, process_cpu_seconds(run->pair.program));
    const Gauge *gauge = run->pair.setup.gauge;
    outcome->duration = gauge ? gauge_now(gauge) - gauge->run_began : 0;
    if (run->excess && !outcome_met_limit(outcome)) {
        outcome->redo_from = 0;
        g_ptr_array_add(outcome->findings, finding_copy(run->excess));
    } else if (!has_started && gauge && (run->is_warned || run->has_lost_monitor)) {
        g_ptr_array_add(outcome->findings, warn_of_time());
    } else if (!has_started) {
        bool is_own = g_bytes_get_size(printed) == 0;
        g_autoptr(GBytes) why = process_errors(is_own ? run->pair.monitor : run->pair.program);
        int signal = process_end_signal(is_own ? run->pair.monitor : run->pair.program);
        fail(error, "%s: %.2000s",
             is_own ? "cufix's monitor failed" : "the program could not be started",
             g_bytes_get_size(why) || !signal ? (const char *)g_bytes_get_data(why, NULL)
                                              : g_strsignal(signal));
        return NULL;
    }
    if (!explain_silent_end(run, outcome, error) ||
        (!outcome_met_limit(outcome) && !files_had_room(run->pair.folder, error)))
        return NULL;
    forgive_untidiness(&run->pair.setup, outcome);
    if (run->pair.setup.folder && !run->pair.setup.has_environment)
        outcome->written = find_written(run->pair.folder, "");
    return g_steal_pointer(&outcome);
}

GPtrArray *run_all(const RunSetup *setups, unsigned count, GError **error)
{
    g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
    g_autoptr(GPtrArray) running = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    g_ptr_array_set_size(outcomes, (int)count);
    for (unsigned started = 0; started < count || running->len > 0;) {
        while (started < count &&
               running->len < MIN(processes_core_count(), setups->is_on_gpu ? GPU_WIDTH : count)) {
            Run *run = run_start(&setups[started], started, error);
            if (!run)
                return NULL;
            g_ptr_array_add(running, run);
            started++;
        }
        if (!processes_pause(error))
            return NULL;
        for (unsigned i = running->len; i-- > 0;) {
            Run *run = running->pdata[i];
            if (!run_poll(run))
                continue;
            Outcome *outcome = outcomes->pdata[run->index] = run_finish(run, error);
            if (outcome && outcome->redo_from) {
                run->pair.setup.cautions.from[outcome->redo_caution] = outcome->redo_from;
                g_clear_pointer((Outcome **)&outcomes->pdata[run->index], outcome_free);
                Run *again = run_start(&run->pair.setup, run->index, error);
                if (!again)
                    return NULL;
                g_ptr_array_add(running, again);
            } else if (outcome) {
                outcome->cautions = run->pair.setup.cautions;
                count = outcome_met_limit(outcome) ? started : count;
            } else {
                return NULL;
            }
            g_ptr_array_remove_index(running, i);
        }
    }
    // Which runs had begun by then depends on the machine, and the result must not.
    for (unsigned i = 1; i < outcomes->len; i++)
        if (!outcomes->pdata[i - 1] || outcome_met_limit(outcomes->pdata[i - 1]))
            g_clear_pointer((Outcome **)&outcomes->pdata[i], outcome_free);
    return g_steal_pointer(&outcomes);
}

Outcome *run_one(const RunSetup *setup, GError **error)
{
    g_autoptr(GPtrArray) outcomes = run_all(setup, 1, error);
    return outcomes ? g_ptr_array_steal_index(outcomes, 0) : NULL;
}
