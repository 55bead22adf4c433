#include "checker/base/files.h"
#include "checker/course/own_input.h"
#include "checker/grade/shown.h"
#include "runner/classroom/lab.h"
#include "runner/commands/format.h"
#include "runner/commands/launcher.h"
#include "runner/text/result.h"
#include "runner/text/why.h"
#include "runner/workspace/inputs.h"

static char *file;
static char *input_path;
static char *case_name;
static char *why;
static gboolean saves_input;
static gboolean wants_all;
static gboolean wants_steps;
static gboolean is_background;
static gboolean is_early;

static const GOptionEntry entries[] = {
    {"file", 0, 0, G_OPTION_ARG_FILENAME, &file, "Grade this file, which needs no workspace",
     "FILE.cu"},
    {"steps", 0, 0, G_OPTION_ARG_NONE, &wants_steps,
     "Show memory at each step, and what each launch wrote and cost", NULL},
    {"input", 0, 0, G_OPTION_ARG_FILENAME, &input_path,
     "Run only this input of your own, which changes no verdict", "FILE"},
    {"case", 0, 0, G_OPTION_ARG_FILENAME, &case_name, "Run and show only this case, likewise",
     "NAME"},
    {"save-input", 0, 0, G_OPTION_ARG_NONE, &saves_input,
     "Save the whole input of the case that is shown, in inputs/", NULL},
    {"why", 0, 0, G_OPTION_ARG_FILENAME, &why,
     "Show who wrote an element in the case that is shown, and what it was made from", "ELEMENT"},
    {"all", 0, 0, G_OPTION_ARG_NONE, &wants_all, "Grade every exercise that has been edited", NULL},
    FORMAT_ENTRY,
    // For the tutorial's own errands, which say nothing of where a student is. With `--why` or
    // `--save-input`, nothing else is done.
    {"background", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_background, NULL, NULL},
    // For its first look at a save. A provisional report leaves no record.
    {"early", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_early, NULL, NULL},
    {0}};

static Report *grade(const Options *options, const Study *study, const Lesson *lesson,
                     const char *name, const GPtrArray *attempt)
{
    const Exercise *exercise = lesson->exercise;
    g_autofree char *course = study->course->is_scratch ? files_resolve(options->course_folder)
                                                        : g_strdup(study->course->folder);
    Report *report = launcher_grade(options->backend, course, lesson, name, attempt,
                                    wants_all     ? DETAIL_NONE
                                    : wants_steps ? DETAIL_FULL
                                    : is_early    ? DETAIL_EARLY
                                                  : DETAIL_FINDING);
    if (report->is_provisional)
        return report;
    g_autoptr(GError) unsaved = NULL;
    if (!file && !(is_background && wants_steps) && report->verdict != VERDICT_ERROR &&
        !progress_set_verdict(study->workspace, exercise, attempt, report->verdict == VERDICT_PASS,
                              &unsaved))
        print_prose(stderr, ROLE_WARNING, "Your progress could not be saved: %s", unsaved->message);
    g_autoptr(GError) unshared = NULL;
    if (!file && !wants_all && !is_background &&
        !lab_share(study->workspace, study->course, exercise, attempt, report, &unshared))
        print_prose(stderr, ROLE_WARNING, "The lab's board could not be updated: %s",
                    unshared->message);
    return report;
}

// The one that the options name, or else that which a report shows.
static Case *open_case(const Lesson *lesson, const Report *report, GError **error)
{
    if (input_path)
        return own_input_read(lesson, input_path, error);
    if (case_name || report->shown_case)
        return shown_open(lesson, case_name ? case_name : report->shown_case, error);
    fail(error, "no case ran. %s", report->summary);
    return NULL;
}

static bool save_input(const Study *study, const Lesson *lesson, const Case *test, GError **error)
{
    g_autofree char *current = g_get_current_dir();
    const char *folder = study->workspace ? study->workspace->folder : current;
    g_autofree char *saved = inputs_save(folder, lesson, test, error);
    if (!saved)
        return false;
    g_autofree char *path = g_build_filename(folder, saved, NULL);
    g_autofree char *shown = files_shorten(path);
    print_prose(stderr, ROLE_PLAIN, "The input of \"%s\" is saved as `%s`.", test->name, shown);
    return true;
}

static Report *new_errand_report(void)
{
    Report *report = report_new();
    report_conclude(report, VERDICT_PASS, "Nothing was graded.");
    return report;
}

// Does all that the options ask of one exercise.
static Report *examine(const Options *options, const Study *study, const Lesson *lesson,
                       const char *name, const GPtrArray *attempt, GError **error)
{
    bool is_chosen = input_path || case_name;
    bool has_errand = why || saves_input;
    g_autoptr(Report) report = is_chosen ? NULL : grade(options, study, lesson, name, attempt);
    if (!is_chosen && !has_errand)
        return g_steal_pointer(&report);
    g_autoptr(Case) test = open_case(lesson, report, error);
    if (!test || (saves_input && !save_input(study, lesson, test, error)))
        return NULL;
    if (is_chosen)
        report = is_background && has_errand
                     ? new_errand_report()
                     : grade_tryout(options->backend, lesson, name, attempt, test,
                                    wants_steps ? DETAIL_FULL : DETAIL_FINDING);
    if (why && !(report->why = grade_ask_why(lesson, name, attempt, test, why, error)))
        return NULL;
    return g_steal_pointer(&report);
}

static void print_for_editor(const Exercise *exercise, const Report *report, const char *path)
{
    g_autofree char *name = g_filename_display_basename(path);
    diagnostics_print(stdout, report, (Whereabouts){path, name, exercise->exercise_path, false});
}

static int check_all(const Options *options, const Study *study, GError **error)
{
    Verdict worst = VERDICT_PASS;
    g_autoptr(json_t) results = json_array();
    for (unsigned i = 0; i < study->course->exercises->len; i++) {
        const Exercise *exercise = study->course->exercises->pdata[i];
        bool is_edited = workspace_is_edited(study->workspace, exercise);
        g_autoptr(GPtrArray) attempt =
            is_edited ? workspace_read(study->workspace, exercise, error) : NULL;
        g_autoptr(Lesson) lesson =
            attempt ? lesson_load(study->course, exercise, LESSON_TO_GRADE, 0, error) : NULL;
        g_autoptr(Report) report =
            lesson ? grade(options, study, lesson, exercise->names[0], attempt) : NULL;
        if (is_edited && !report)
            return VERDICT_ERROR;
        Verdict verdict = report ? report->verdict : VERDICT_FAIL;
        if (verdict == VERDICT_ERROR || worst == VERDICT_PASS)
            worst = verdict;
        json_array_append_new(results, json_pack("{s:s, s:s, s:b}", "id", exercise->id, "verdict",
                                                 verdict_name(verdict), "edited", is_edited));
        g_autofree char *path = workspace_path(study->workspace, exercise);
        if (format_is_for_editor() && report && report->verdict != VERDICT_PASS)
            print_for_editor(exercise, report, path);
        else if (!options->wants_json)
            print_prose(stdout, report ? verdict_role(verdict) : ROLE_FAINT, "%s %s: %s",
                        report ? verdict_glyph(verdict) : glyph(GLYPH_PENDING), exercise->id,
                        report ? report->summary : "Not started.");
    }
    if (options->wants_json)
        print_json(json_pack("{s:s, s:O}", "verdict", verdict_name(worst), "exercises", results));
    return (int)worst;
}

static void print_report(const Exercise *exercise, const Report *report, CheckedFile checked)
{
    g_autoptr(Page) page = page_new_for(stdout);
    page_put(page, ROLE_TITLE, exercise->id);
    page_format(page, ROLE_FAINT, "  on the %s\n", result_backend(report));
    result_write_shown(page, report->is_inspected || report->is_tryout ? report->shown_case : NULL);
    print_inspection(page, report, checked);
    result_write_findings(page, report, checked, !wants_steps);
    result_write_cases(page, report);
    page_paragraph(page, 0);
    if (report->why) {
        result_write_shown(page, report->shown_case);
        page_start(page, 0);
        why_write(page, report->why, checked);
        page_paragraph(page, 0);
    }
    result_write_verdict(page, report);
    page_print(page, stdout);
}

// Without an ID, a pass moves on to the next exercise, as `n` does in the tutorial.
static void move_on(const Options *options, const Study *study)
{
    const GPtrArray *exercises = study->course->exercises;
    unsigned next = progress_next(study->workspace, study->course,
                                  progress_current(study->workspace, study->course));
    if (next == exercises->len ||
        !progress_set_current(study->workspace, exercises->pdata[next], NULL) ||
        options->wants_json)
        return;
    g_autofree char *path = workspace_shown_path(study->workspace, exercises->pdata[next]);
    print_prose(stdout, ROLE_PLAIN, "Next is `%s`. `cufix lesson` shows its text.", path);
}

static int run(const Options *options, GError **error)
{
    const char *name = options->operands[0];
    if (!format_check(options, error))
        return VERDICT_ERROR;
    if (wants_all && (name || file))
        return !fail(error, "`--all` goes with neither an ID nor `--file`");
    bool is_tryout = input_path || case_name;
    if (wants_all && (is_tryout || saves_input || why))
        return !fail(error,
                     "`--all` goes with none of `--input`, `--case`, `--save-input` and `--why`");
    if (input_path && (case_name || saves_input))
        return !fail(error, "`--input` goes with neither `--case` nor `--save-input`");
    // A path that is given in place of an ID is the file to grade, unless it is the workspace's
    // own.
    g_autoptr(Study) study = study_open(options, error);
    if (study && wants_all)
        return study_need_workspace(study, error) ? check_all(options, study, error)
                                                  : VERDICT_ERROR;
    const Exercise *exercise = study ? study_find(study, name ? name : file, error) : NULL;
    if (!exercise)
        return VERDICT_ERROR;
    g_autofree char *own = study->workspace ? workspace_path(study->workspace, exercise) : NULL;
    if (!file && name && g_str_has_suffix(name, ".cu") && g_file_test(name, G_FILE_TEST_EXISTS) &&
        !(own && files_are_same(name, own)))
        file = g_strdup(name);
    if (!file && !study_need_workspace(study, error))
        return VERDICT_ERROR;

    g_autofree char *shown = g_filename_display_basename(file ? file : own);
    g_autoptr(GPtrArray) attempt = file ? attempt_read(exercise, file, error)
                                        : workspace_read(study->workspace, exercise, error);
    bool is_current = !name && !file && !is_tryout;
    if (attempt && is_current)
        progress_set_current(study->workspace, exercise, NULL);
    g_autoptr(Lesson) lesson =
        attempt ? lesson_load(study->course, exercise, LESSON_TO_GRADE, 0, error) : NULL;
    g_autoptr(Report) report =
        lesson ? examine(options, study, lesson, shown, attempt, error) : NULL;
    if (!report)
        return VERDICT_ERROR;
    if (options->wants_json)
        print_json(report_to_json(report));
    else if (format_is_for_editor())
        print_for_editor(exercise, report, file ? file : own);
    else
        print_report(exercise, report,
                     (CheckedFile){shown, attempt_first_text(attempt), attempt, lesson, false});
    if (report->verdict == VERDICT_PASS && is_current)
        move_on(options, study);
    return (int)report->verdict;
}

const Command command_check = {
    "[ID]", "Grade one exercise, by default the current one", 1, entries, true, .run = run};
