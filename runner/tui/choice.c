// Which case the tutorial shows: the one that its report speaks of, another of the lesson's, or an
// input of the learner's own. Either of the last two is tried alone, and leaves the verdict be.
#include "runner/tui/tutor.h"
#include "runner/workspace/inputs.h"

ShownCase tutor_shown(const Tutor *tutor)
{
    return tutor->choice.name ? tutor->choice
                              : (ShownCase){tutor->report ? tutor->report->shown_case : NULL, NULL};
}

static GStrv list_inputs(const Tutor *tutor)
{
    return inputs_list(tutor->workspace->folder, tutor_exercise(tutor, tutor->current));
}

GStrv tutor_list_cases(const Tutor *tutor)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) inputs = list_inputs(tutor);
    const Report *report = tutor->report;
    if (report && report->shown_case)
        g_strv_builder_addv(names, (const char **)report->showable_cases);
    g_strv_builder_addv(names, (const char **)inputs);
    return g_strv_builder_end(names);
}

Job *tutor_start_on_shown(Tutor *tutor, const char *option, const char *value, JobDone *done,
                          void *data)
{
    ShownCase shown = tutor_shown(tutor);
    return job_check(tutor->workspace, tutor->course, tutor_exercise(tutor, tutor->current),
                     BACKEND_SIM,
                     (const char *[]){"--background", shown.path ? "--input" : "--case", shown.name,
                                      option, value, NULL},
                     done, data);
}

static void on_tried(Report *report, const char *remark G_GNUC_UNUSED, void *data)
{
    Tutor *tutor = data;
    tutor->trying = NULL;
    tutor->tryout = report;
    tutor->listener(tutor, EVENT_TRIED);
}

static void drop_tryout(Tutor *tutor)
{
    g_clear_pointer(&tutor->trying, job_cancel);
    g_clear_pointer(&tutor->tryout, report_free);
}

void choice_clear(Tutor *tutor)
{
    drop_tryout(tutor);
    g_clear_pointer(&tutor->input_watch, watch_free);
    g_clear_pointer(&tutor->choice.name, g_free);
    g_clear_pointer(&tutor->choice.path, g_free);
}

void choice_try(Tutor *tutor)
{
    drop_tryout(tutor);
    if (tutor->input_watch)
        watch_catch_up(tutor->input_watch);
    if (tutor->choice.name && !tutor->job)
        tutor->trying = tutor_start_on_shown(tutor, "--steps", NULL, on_tried, tutor);
}

static void on_input_saved(void *data)
{
    Tutor *tutor = data;
    g_clear_pointer(&tutor->notice, g_free);
    choice_try(tutor);
    tutor->listener(tutor, EVENT_SHOWN);
}

bool tutor_choose(Tutor *tutor, const char *name)
{
    g_auto(GStrv) names = tutor_list_cases(tutor);
    g_auto(GStrv) inputs = list_inputs(tutor);
    if (!g_strv_contains((const char *const *)names, name))
        return false;
    choice_clear(tutor);
    if (g_strcmp0(name, tutor_shown(tutor).name) != 0)
        tutor->choice.name = g_strdup(name);
    if (g_strv_contains((const char *const *)inputs, name)) {
        tutor->choice.path = g_build_filename(tutor->workspace->folder, name, NULL);
        tutor->input_watch =
            watch_new((const char *[]){tutor->choice.path, NULL}, on_input_saved, tutor);
    }
    on_input_saved(tutor);
    return true;
}

void choice_step(Tutor *tutor, int direction)
{
    g_auto(GStrv) names = tutor_list_cases(tutor);
    int count = (int)g_strv_length(names);
    int at = 0;
    while (at < count && g_strcmp0(names[at], tutor_shown(tutor).name) != 0)
        at++;
    if (count > 0)
        tutor_choose(tutor, names[at == count ? 0 : (at + direction + count) % count]);
}

void choice_open_input(Tutor *tutor)
{
    const char *folder = tutor->workspace->folder;
    g_autofree char *name = inputs_find_latest(folder, tutor_exercise(tutor, tutor->current));
    g_autoptr(GError) error = NULL;
    if (!name && tutor->lesson)
        name = inputs_save(folder, tutor->lesson, tutor->lesson->cases->pdata[0], &error);
    if (!name || !tutor_choose(tutor, name)) {
        tutor_notify(tutor, "%s", error ? error->message : "This lesson has no example to vary.");
        return;
    }
    g_autofree char *shown = files_shorten(tutor->choice.path);
    tutor_notify(tutor, "`i` edits `%s`; each save runs it.", shown);
}

static void on_case_saved(Report *report, const char *remark, void *data)
{
    Tutor *tutor = data;
    tutor->saving = NULL;
    if (report->verdict == VERDICT_ERROR)
        tutor_notify(tutor, "%s", report->summary);
    else
        tutor_notify(tutor, "%s `i` runs it.", remark);
    report_free(report);
}

void choice_save(Tutor *tutor)
{
    ShownCase shown = tutor_shown(tutor);
    if (!shown.name || shown.path)
        tutor_notify(tutor, shown.path ? "This input is yours already." : "No case has run yet.");
    else if (!tutor->saving)
        tutor->saving = tutor_start_on_shown(tutor, "--save-input", NULL, on_case_saved, tutor);
}
