#include "checker/base/files.h"
#include "checker/course/own_input.h"
#include "checker/grade/shown.h"
#include "runner/commands/sources.h"
#include "runner/debug/console.h"
#include "runner/tui/terminal.h"

#include <unistd.h>

static gboolean is_plain;
static char *case_name;

static const GOptionEntry entries[] = {
    SOURCE_ENTRIES,
    {"plain", 0, 0, G_OPTION_ARG_NONE, &is_plain, "Take commands line by line, as gdb does", NULL},
    {"case", 0, 0, G_OPTION_ARG_FILENAME, &case_name, "For an exercise, run the case of this name",
     "NAME"},
    CARDS_ENTRIES,
    TIME_LIMIT_ENTRY,
    {0}};

static ConsoleKind choose_console(void)
{
    return source_options.is_served ? CONSOLE_SERVED : CONSOLE_PLAIN;
}

// A program that did not run has a report that says why.
static int explain_failure(const Report *report, CheckedFile file, GError **error)
{
    if (report->verdict == VERDICT_ERROR || source_options.is_served)
        return !fail(error, "%s", report->summary);
    g_autoptr(Page) page = page_new_for(stdout);
    result_write_findings(page, report, file, false);
    page_paragraph(page, 0);
    result_write_verdict(page, report);
    page_print(page, stdout);
    return VERDICT_FAIL;
}

// By default, the case is the one that the tutorial would show.
static Case *choose_case(CheckedFile file, GError **error)
{
    if (source_options.input_path)
        return own_input_read(file.lesson, source_options.input_path, error);
    if (case_name)
        return shown_open(file.lesson, case_name, error);
    g_autoptr(Report) report =
        grade_exercise(BACKEND_SIM, file.lesson, file.name, file.others, DETAIL_FINDING);
    if (!report->shown_case)
        fail(error, "%s", report->summary);
    return report->shown_case ? shown_open(file.lesson, report->shown_case, error) : NULL;
}

static int debug_exercise(const Options *options, const Study *study, const Exercise *exercise,
                          GError **error)
{
    if (options->operands[1] || options->passed_on || source_options.includes ||
        source_options.defines || source_options.nvcc)
        return !fail(error, "an exercise is built and run as its lesson says. Only `--case` and "
                            "`--input` go with it");
    g_autoptr(GPtrArray) attempt = study_need_workspace(study, error)
                                       ? workspace_read(study->workspace, exercise, error)
                                       : NULL;
    g_autoptr(Lesson) lesson =
        attempt ? lesson_load(study->course, exercise, LESSON_TO_GRADE, 0, error) : NULL;
    if (!lesson)
        return VERDICT_ERROR;
    CheckedFile file = {exercise->names[0], attempt_first_text(attempt), attempt, lesson, false};
    g_autoptr(Case) test = choose_case(file, error);
    if (!test)
        return VERDICT_ERROR;
    g_autoptr(Report) report =
        grade_tryout(BACKEND_SIM, lesson, file.name, attempt, test, DETAIL_FINDING);
    if (!report->has_run)
        return explain_failure(report, file, error);
    return console_debug_case(choose_console(), file, test, report, error) ? VERDICT_PASS
                                                                           : VERDICT_ERROR;
}

// An operand means an exercise if it is no file, or if it is the workspace's file for one.
static const Exercise *find_exercise(const Study *study, const char *operand)
{
    const Exercise *exercise = study ? study_find(study, operand, NULL) : NULL;
    g_autofree char *own =
        exercise && study->workspace ? workspace_path(study->workspace, exercise) : NULL;
    bool is_file = operand && (g_file_test(operand, G_FILE_TEST_EXISTS) || strchr(operand, '.'));
    return (is_file || !operand ? own && (!operand || files_are_same(operand, own))
                                : exercise != NULL)
               ? exercise
               : NULL;
}

static void announce_reading(void)
{
    print_prose(stderr, ROLE_FAINT,
                "This program reads standard input. Type all of it, and then Ctrl-D; or use "
                "`--input FILE`.");
}

static int debug_program(const Options *options, GError **error)
{
    bool has_screen = !is_plain && terminal_is_there();
    g_autoptr(GBytes) input = NULL;
    g_autoptr(GBytes) typed = NULL;
    Program program = {.announce_reading = announce_reading, .kept_input = &typed};
    if (!sources_take_options(options, &program, &input, error))
        return VERDICT_ERROR;
    // Unless it is a terminal, standard input has the commands.
    if (!input && !isatty(STDIN_FILENO))
        program.input = input = g_bytes_new_static("", 0);
    g_autoptr(Report) report = grade_program(BACKEND_SIM, &program);
    program.input = typed;
    if (!report->has_run)
        return explain_failure(report, (CheckedFile){.name = options->operands[0]}, error);
    bool is_done = has_screen ? sources_browse(options, input ? NULL : typed, true, &report, error)
                              : console_debug_program(CONSOLE_PLAIN, &program, report, error);
    return is_done ? VERDICT_PASS : VERDICT_ERROR;
}

static int run(const Options *options, GError **error)
{
    if (options->wants_json || options->backend == BACKEND_GPU)
        return !fail(error, "`cufix debug` runs on the simulator and answers in text, so it goes "
                            "with neither `--json` nor `--backend gpu`");
    g_autoptr(Study) study = study_open(options, NULL);
    const Exercise *exercise = find_exercise(study, options->operands[0]);
    if (exercise)
        return debug_exercise(options, study, exercise, error);
    if (!options->operands[0])
        return !fail(
            error,
            "`cufix debug` needs a source file or an exercise, as in `cufix debug program.cu`");
    if (case_name)
        return !fail(error,
                     "only an exercise has cases. Give a program its input with `--input FILE`");
    return debug_program(options, error);
}

const Command command_debug = {"FILE.cu...|ID [-- ARGUMENTS]",
                               "Step through a program's kernels, forwards and backwards",
                               G_MAXUINT, entries, .run = run};
