#include "runner/tui/tutor.h"

#include "runner/text/result.h"
#include "runner/tui/editor.h"

#include <glib-unix.h>

typedef enum { JOB_CHECK, JOB_EARLY_CHECK, JOB_SWEEP, JOB_INSPECTION } JobKind;

const Exercise *tutor_exercise(const Tutor *tutor, unsigned index)
{
    return tutor->course->exercises->pdata[index];
}

static void reload_states(Tutor *tutor)
{
    progress_reload(tutor->workspace, NULL);
    for (unsigned i = 0; i < tutor->course->exercises->len; i++)
        tutor->states[i] = progress_state(tutor->workspace, tutor_exercise(tutor, i));
}

Tutor *tutor_new(const Course *course, Workspace *workspace, Backend backend)
{
    Tutor *tutor = g_new(Tutor, 1);
    *tutor = (Tutor){.course = course,
                     .workspace = workspace,
                     .backend = backend,
                     .loop = g_main_loop_new(NULL, FALSE),
                     .states = g_new0(State, course->exercises->len),
                     .titles = g_new0(char *, course->exercises->len)};
    reload_states(tutor);
    return tutor;
}

static void cancel_jobs(Tutor *tutor)
{
    g_clear_pointer(&tutor->job, job_cancel);
    g_clear_pointer(&tutor->confirmation, job_cancel);
    g_clear_pointer(&tutor->inspection, job_cancel);
    g_clear_pointer(&tutor->trying, job_cancel);
}

static void close_exercise(Tutor *tutor)
{
    cancel_jobs(tutor);
    choice_clear(tutor);
    g_clear_pointer(&tutor->saving, job_cancel);
    g_clear_pointer(&tutor->watch, watch_free);
    g_clear_pointer(&tutor->lesson, lesson_free);
    g_clear_pointer(&tutor->report, report_free);
    g_clear_pointer(&tutor->attempt, g_ptr_array_unref);
    g_clear_pointer(&tutor->checking, g_ptr_array_unref);
    g_clear_pointer(&tutor->notice, g_free);
    tutor->was_saved = false;
}

void tutor_free(Tutor *tutor)
{
    close_exercise(tutor);
    g_clear_pointer(&tutor->sweep, job_cancel);
    for (unsigned i = 0; i < tutor->course->exercises->len; i++)
        g_free(tutor->titles[i]);
    g_free(tutor->titles);
    g_free(tutor->states);
    g_main_loop_unref(tutor->loop);
    g_free(tutor);
}

const char *tutor_title(Tutor *tutor, unsigned index)
{
    if (!tutor->titles[index]) {
        g_autoptr(Lesson) lesson =
            lesson_load(tutor->course, tutor_exercise(tutor, index), LESSON_TO_READ, 0, NULL);
        tutor->titles[index] =
            g_strdup(lesson ? lesson->title : "(This lesson has a mistake in it.)");
    }
    return tutor->titles[index];
}

unsigned tutor_count_passed(const Tutor *tutor)
{
    unsigned count = 0;
    for (unsigned i = 0; i < tutor->course->exercises->len; i++)
        count += tutor->states[i] == STATE_PASSED;
    return count;
}

bool tutor_has_passed(const Tutor *tutor)
{
    return tutor->states[tutor->current] == STATE_PASSED ||
           (!tutor->job && tutor->report && tutor->report->verdict == VERDICT_PASS);
}

void tutor_notify(Tutor *tutor, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_free(tutor->notice);
    tutor->notice = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    tutor->listener(tutor, EVENT_NOTICE);
}

static Job *start_job(Tutor *tutor, unsigned index, JobKind kind, JobDone *done)
{
    static const char *const options[][3] = {[JOB_EARLY_CHECK] = {"--early"},
                                             [JOB_SWEEP] = {"--background"},
                                             [JOB_INSPECTION] = {"--background", "--steps"}};
    return job_check(tutor->workspace, tutor->course, tutor_exercise(tutor, index),
                     kind == JOB_INSPECTION ? BACKEND_SIM : tutor->backend, options[kind], done,
                     tutor);
}

static void show_report(Tutor *tutor, Report *report, const char *remark, Event event)
{
    g_clear_pointer(&tutor->report, report_free);
    tutor->report = report;
    tutor->backend_name = g_intern_string(result_backend(report));
    reload_states(tutor);
    tutor->listener(tutor, event);
    if (*remark && report->verdict != VERDICT_ERROR)
        tutor_notify(tutor, "%s", remark);
}

static void move_inspection(Report *from, Report *to)
{
    if (!from->is_inspected)
        return;
    json_decref(to->steps);
    to->steps = g_steal_pointer(&from->steps);
    to->counts = g_steal_pointer(&from->counts);
    to->is_inspected = true;
    if (!from->shown_case || !to->shown_case)
        return;
    // The steps go with the name of their case.
    g_free(to->shown_case);
    g_strfreev(to->showable_cases);
    to->shown_case = g_steal_pointer(&from->shown_case);
    to->showable_cases = g_steal_pointer(&from->showable_cases);
}

static void on_confirmed(Report *report, const char *remark, void *data)
{
    Tutor *tutor = data;
    tutor->confirmation = NULL;
    move_inspection(tutor->report, report);
    show_report(tutor, report, remark,
                report->verdict == VERDICT_FAIL ? EVENT_AMENDED : EVENT_CHECKED);
}

// A failure on the simulator is shown while the GPU works. Nothing passes before the GPU has run
// it.
static void on_checked(Report *report, const char *remark, void *data)
{
    Tutor *tutor = data;
    tutor->job = NULL;
    if (report->is_provisional && report->verdict != VERDICT_FAIL) {
        tutor->job = start_job(tutor, tutor->current, JOB_CHECK, on_checked);
        report_free(report);
        return;
    }
    if (report->is_provisional || report->awaits_detail)
        tutor->confirmation = start_job(tutor, tutor->current, JOB_CHECK, on_confirmed);
    g_clear_pointer(&tutor->attempt, g_ptr_array_unref);
    tutor->attempt = g_steal_pointer(&tutor->checking);
    tutor->was_inspected = !report->has_run;
    // A new pass is not to be hidden behind one case.
    if (report->verdict == VERDICT_PASS && tutor->report && tutor->report->verdict != VERDICT_PASS)
        choice_clear(tutor);
    choice_try(tutor);
    show_report(tutor, report, remark, EVENT_CHECKED);
}

// The verdict may be a GPU's, and stays.
static void on_inspected(Report *report, const char *remark G_GNUC_UNUSED, void *data)
{
    Tutor *tutor = data;
    tutor->inspection = NULL;
    tutor->was_inspected = true;
    move_inspection(report, tutor->report);
    report_free(report);
    tutor->listener(tutor, EVENT_AMENDED);
}

void tutor_check(Tutor *tutor)
{
    const Exercise *exercise = tutor_exercise(tutor, tutor->current);
    cancel_jobs(tutor);
    g_clear_pointer(&tutor->checking, g_ptr_array_unref);
    watch_catch_up(tutor->watch);
    tutor->checking = workspace_read(tutor->workspace, exercise, NULL);
    tutor->states[tutor->current] = progress_state(tutor->workspace, exercise);
    tutor->job = start_job(tutor, tutor->current, tutor->can_amend ? JOB_EARLY_CHECK : JOB_CHECK,
                           on_checked);
    tutor->listener(tutor, EVENT_STARTED);
}

bool tutor_inspect(Tutor *tutor)
{
    if (tutor->choice.name)
        return tutor->trying != NULL;
    if (tutor->report && !tutor->job && !tutor->inspection && !tutor->was_inspected)
        tutor->inspection = start_job(tutor, tutor->current, JOB_INSPECTION, on_inspected);
    return tutor->inspection != NULL;
}

bool tutor_is_busy(const Tutor *tutor)
{
    return tutor->job || tutor->sweep || tutor->inspection || tutor->trying || tutor->saving;
}

static void on_saved(void *data)
{
    Tutor *tutor = data;
    tutor->was_saved = true;
    g_clear_pointer(&tutor->notice, g_free);
    tutor_check(tutor);
}

static void watch_exercise(Tutor *tutor, const Exercise *exercise)
{
    g_autofree char *first = workspace_path(tutor->workspace, exercise);
    g_auto(GStrv) paths = g_new0(char *, g_strv_length(exercise->names) + 1);
    for (unsigned i = 0; exercise->names[i]; i++)
        paths[i] = path_beside(first, exercise->names[i]);
    tutor->watch = watch_new((const char *const *)paths, on_saved, tutor);
}

void tutor_open(Tutor *tutor, unsigned index)
{
    const Exercise *exercise = tutor_exercise(tutor, index);
    g_autoptr(GError) error = NULL;
    close_exercise(tutor);
    tutor->current = index;
    tutor->lesson = lesson_load(tutor->course, exercise, LESSON_TO_READ, 0, NULL);
    watch_exercise(tutor, exercise);
    tutor->listener(tutor, EVENT_OPENED);
    tutor_check(tutor);
    if (!progress_set_current(tutor->workspace, exercise, &error))
        tutor_notify(tutor, "Your progress could not be saved: %s", error->message);
}

static void on_swept(Report *report, const char *remark, void *data);

static void sweep_on(Tutor *tutor)
{
    unsigned count = tutor->course->exercises->len;
    while (tutor->swept < count &&
           !workspace_is_edited(tutor->workspace, tutor_exercise(tutor, tutor->swept)))
        tutor->swept++;
    tutor->sweep =
        tutor->swept < count ? start_job(tutor, tutor->swept, JOB_SWEEP, on_swept) : NULL;
    reload_states(tutor);
    if (tutor->sweep)
        tutor_notify(tutor, "Checking all: %u of %u, `%s`", tutor->swept + 1, count,
                     tutor_exercise(tutor, tutor->swept)->id);
    else
        tutor_notify(tutor, "Checked all: %u of %u pass.", tutor_count_passed(tutor), count);
}

static void on_swept(Report *report, const char *remark G_GNUC_UNUSED, void *data)
{
    report_free(report);
    ((Tutor *)data)->swept++;
    sweep_on(data);
}

static void check_all(Tutor *tutor)
{
    g_clear_pointer(&tutor->sweep, job_cancel);
    tutor->swept = 0;
    sweep_on(tutor);
}

static void go_on(Tutor *tutor)
{
    unsigned next = progress_next(tutor->workspace, tutor->course, tutor->current);
    if (!tutor_has_passed(tutor))
        tutor_notify(tutor, "This exercise does not pass yet. `s` skips it for now.");
    else if (next == tutor->course->exercises->len)
        tutor_notify(
            tutor,
            "Every exercise passes. Well done! `cufix explain` is there for your own programs.");
    else
        tutor_open(tutor, next);
}

static void skip(Tutor *tutor)
{
    if (!tutor_has_passed(tutor))
        progress_skip(tutor->workspace, tutor_exercise(tutor, tutor->current), NULL);
    reload_states(tutor);
    tutor_open(tutor, (tutor->current + 1) % tutor->course->exercises->len);
}

bool tutor_act(Tutor *tutor, Action action)
{
    void (*deed)(Tutor *) = action == ACTION_NEXT        ? go_on
                            : action == ACTION_SKIP      ? skip
                            : action == ACTION_RUN       ? tutor_check
                            : action == ACTION_CHECK_ALL ? check_all
                            : action == ACTION_SAVE_CASE ? choice_save
                                                         : NULL;
    int direction = (action == ACTION_NEXT_CASE) - (action == ACTION_LAST_CASE);
    if (deed)
        deed(tutor);
    else if (direction)
        choice_step(tutor, direction);
    return deed || direction;
}

void tutor_hint(Tutor *tutor)
{
    const Exercise *exercise = tutor_exercise(tutor, tutor->current);
    unsigned total = tutor->lesson ? g_strv_length(tutor->lesson->hints) : 0;
    unsigned seen = progress_hints(tutor->workspace, exercise);
    g_autoptr(GError) error = NULL;
    if (seen >= total && tutor->course->edition)
        tutor_notify(tutor, "There are no more hints.");
    else if (seen >= total)
        tutor_notify(tutor, "There are no more hints. `cufix solution %s` prints the fix.",
                     exercise->id);
    else if (!progress_set_hints(tutor->workspace, exercise, seen + 1, &error))
        tutor_notify(tutor, "Your progress could not be saved: %s", error->message);
}

void tutor_reset(Tutor *tutor, unsigned index)
{
    g_autofree char *backup = NULL;
    g_autoptr(GError) error = NULL;
    bool is_reset =
        workspace_reset(tutor->workspace, tutor_exercise(tutor, index), &backup, &error);
    reload_states(tutor);
    if (index == tutor->current)
        tutor_check(tutor);
    if (!is_reset)
        tutor_notify(tutor, "%s", error->message);
    else if (backup)
        tutor_notify(tutor, "Reset. Your version is kept as `%s`.", backup);
    else
        tutor_notify(tutor, "The file is as it was at the start.");
}

void tutor_edit(Tutor *tutor, int line)
{
    g_autofree char *path = workspace_path(tutor->workspace, tutor_exercise(tutor, tutor->current));
    g_autoptr(GError) error = NULL;
    if (editor_run(path, line, &error))
        on_saved(tutor);
    else
        tutor_notify(tutor, "%s", error->message);
}

void tutor_edit_input(Tutor *tutor)
{
    g_autoptr(GError) error = NULL;
    if (!tutor->choice.path)
        choice_open_input(tutor);
    else if (!editor_run(tutor->choice.path, 0, &error))
        tutor_notify(tutor, "%s", error->message);
}

static gboolean on_signal(void *loop)
{
    g_main_loop_quit(loop);
    return G_SOURCE_CONTINUE;
}

void loop_run(GMainLoop *loop)
{
    unsigned sources[] = {g_unix_signal_add(SIGINT, on_signal, loop),
                          g_unix_signal_add(SIGTERM, on_signal, loop),
                          g_unix_signal_add(SIGHUP, on_signal, loop)};
    g_main_loop_run(loop);
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        g_source_remove(sources[i]);
}

static gboolean on_start(void *data)
{
    Tutor *tutor = data;
    tutor_open(tutor, progress_current(tutor->workspace, tutor->course));
    return G_SOURCE_REMOVE;
}

void tutor_run(Tutor *tutor)
{
    g_idle_add_full(G_PRIORITY_HIGH, on_start, tutor, NULL);
    loop_run(tutor->loop);
}
