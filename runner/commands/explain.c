#include "runner/commands/sources.h"
#include "runner/debug/console.h"

#include <unistd.h>

static gboolean wants_steps;
static gboolean wants_browser;
static char *why;
static gboolean is_live;
static gboolean is_background;

static const GOptionEntry entries[] = {
    SOURCE_ENTRIES,
    {"steps", 0, 0, G_OPTION_ARG_NONE, &wants_steps,
     "Show memory at each step, and what each launch wrote and cost", NULL},
    {"why", 0, 0, G_OPTION_ARG_FILENAME, &why,
     "Show who wrote an element, such as 'd_c[17]', and what it was made from", "ELEMENT"},
    {"browse", 0, 0, G_OPTION_ARG_NONE, &wants_browser,
     "Step through the run in the tutorial's views, and run it again on each save", NULL},
    {"live", 0, 0, G_OPTION_ARG_NONE, &is_live,
     "Give the program this terminal, environment and folder, so that its files stay", NULL},
    // For the browser's own errands, which have the options that it was started with.
    {"background", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_NONE, &is_background, NULL, NULL},
    PROGRAM_ENTRIES,
    {0}};

static void announce_reading(void)
{
    if (isatty(STDIN_FILENO))
        print_prose(stderr, ROLE_FAINT,
                    "This program reads standard input. Type all of it, and then Ctrl-D. To answer "
                    "as it asks, add `--live`.");
}

static void print_stream(const char *text, FILE *stream)
{
    if (!text || !*text)
        return;
    if (!isatty(fileno(stream))) {
        fputs(text, stream);
        fputs(g_str_has_suffix(text, "\n") ? "" : "\n", stream);
        return;
    }
    g_autoptr(Page) page = page_new_for(stream);
    page->width = G_MAXINT;
    page_put(page, ROLE_PLAIN, text);
    page_print(page, stream);
}

static void print_report(const Report *report, const char *const *files)
{
    print_stream(report->output, stdout);
    fflush(stdout);
    print_stream(report->errors, stderr);
    if (format_is_for_editor())
        diagnostics_print(stdout, report, (Whereabouts){.first = files[0]});
    else
        program_print_report(stdout, report, files[1] ? NULL : files[0], !wants_steps);
}

// For the browser's Debug view. Standard input has its requests, and so nothing for the program.
static int serve(Program *program, GError **error)
{
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    program->input = program->input ? program->input : nothing;
    program->detail = DETAIL_NONE;
    g_autoptr(Report) report = grade_program(BACKEND_SIM, program);
    return console_debug_program(CONSOLE_SERVED, program, report, error) ? VERDICT_PASS
                                                                         : VERDICT_ERROR;
}

static int run(const Options *options, GError **error)
{
    wants_browser &= !is_background;
    is_live &= !is_background;
    if (is_background)
        g_clear_pointer(&format_name, g_free);
    if (!options->operands[0])
        return !fail(error,
                     "`cufix explain` needs a source file, as in `cufix explain program.cu`");
    if (is_live && (source_options.input_path || options->wants_json))
        return !fail(error, "with `--live` the program has standard input and output to itself, so "
                            "it cannot go with `--input` or `--json`");
    if (why && (is_live || wants_browser))
        return !fail(error, "`--why` goes with neither `--live` nor `--browse`");
    if (wants_browser && (options->wants_json || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        return !fail(error,
                     "`--browse` needs a terminal. Give the program's input with `--input FILE`");
    g_autoptr(GBytes) input = NULL;
    g_autoptr(GBytes) typed = NULL;
    Program program = {.announce_reading = announce_reading,
                       .kept_input = wants_browser ? &typed : NULL,
                       .detail = wants_steps || wants_browser ? DETAIL_FULL : DETAIL_FINDING,
                       .why = why,
                       .is_live = is_live};
    if (!sources_take_options(options, &program, &input, error))
        return VERDICT_ERROR;
    if (source_options.is_served)
        return serve(&program, error);
    g_autoptr(Report) report = grade_program(options->backend, &program);
    if (wants_browser && (report->has_run || report->verdict == VERDICT_FAIL) &&
        !sources_browse(options, input ? NULL : typed, false, &report, error))
        return VERDICT_ERROR;
    report->is_inspected &= !wants_browser;
    if (options->wants_json)
        print_json(report_to_json(report));
    else
        print_report(report, options->operands);
    return (int)report->verdict;
}

const Command command_explain = {"FILE.cu... [-- ARGUMENTS]",
                                 "Run any CUDA program, and say what is wrong with it",
                                 G_MAXUINT,
                                 entries,
                                 true,
                                 .run = run};
