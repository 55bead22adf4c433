#include "checker/base/files.h"
#include "checker/compile/options.h"
#include "runner/commands/programs.h"
#include "runner/tui/browser.h"

#include <unistd.h>

static GStrv includes;
static GStrv defines;
static GStrv nvcc_options;
static gboolean wants_steps;
static gboolean wants_browser;
static char *input_path;
static char *why;
static gboolean is_live;
static gboolean is_background;

static const GOptionEntry entries[] = {
    {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &includes, "Look for headers in this folder",
     "DIR"},
    {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &defines, "Define a macro", "NAME[=VALUE]"},
    {"nvcc", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &nvcc_options,
     "Pass nvcc an option, such as -arch=sm_80 or --extended-lambda. `--nvcc` itself may be left "
     "out",
     "OPTION"},
    {"steps", 0, 0, G_OPTION_ARG_NONE, &wants_steps,
     "Show memory at each step, and what each launch wrote and cost", NULL},
    {"why", 0, 0, G_OPTION_ARG_FILENAME, &why,
     "Show who wrote an element, such as 'd_c[17]', and what it was made from", "ELEMENT"},
    {"browse", 0, 0, G_OPTION_ARG_NONE, &wants_browser,
     "Step through the run in the tutorial's views, and run it again on each save", NULL},
    {"input", 0, 0, G_OPTION_ARG_FILENAME, &input_path, "Take standard input from this file",
     "FILE"},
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

static GStrv list_include_folders(void)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **folder = includes; folder && *folder; folder++)
        g_strv_builder_add(folders, *folder);
    for (char **word = nvcc_options; word && *word; word++) {
        Option option;
        bool is_include = option_read((const char *[]){*word, NULL}, &option) &&
                          option.role == OPTION_INCLUDE && option.value;
        g_auto(GStrv) listed = g_strsplit(is_include ? option.value : "", ",", -1);
        g_strv_builder_addv(folders, (const char **)listed);
    }
    return g_strv_builder_end(folders);
}

static GStrv repeat_command(const Options *options, const char *input)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "explain", "--json", "--background", NULL);
    g_strv_builder_addv(words, (const char **)options->typed);
    if (input)
        g_strv_builder_add_many(words, "--input", input, NULL);
    if (options->passed_on) {
        g_strv_builder_add(words, "--");
        g_strv_builder_addv(words, (const char **)options->passed_on);
    }
    return g_strv_builder_end(words);
}

// Replaces the report with the last one that was shown. Each run gets what was typed for the first.
static bool browse(const Options *options, GBytes *typed, Report **report, GError **error)
{
    g_autofree char *scratch = typed ? files_make_scratch(error) : NULL;
    g_autofree char *kept = scratch ? g_build_filename(scratch, "input", NULL) : NULL;
    g_auto(GStrv) command = repeat_command(options, kept);
    g_auto(GStrv) folders = list_include_folders();
    Browser browser = {(const char *const *)command, options->operands,
                       (const char *const *)folders, input_path, .report = *report};
    bool is_shown =
        (!typed || (kept && files_write(kept, typed, error))) && screen_browse(&browser, error);
    if (scratch)
        files_remove_tree(scratch);
    *report = browser.report;
    return is_shown;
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
    if (is_live && (input_path || options->wants_json))
        return !fail(error, "with `--live` the program has standard input and output to itself, so "
                            "it cannot go with `--input` or `--json`");
    if (why && (is_live || wants_browser))
        return !fail(error, "`--why` goes with neither `--live` nor `--browse`");
    if (wants_browser && (options->wants_json || !isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)))
        return !fail(error,
                     "`--browse` needs a terminal. Give the program's input with `--input FILE`");
    g_autoptr(GBytes) input =
        input_path ? files_read(input_path, MAX_PROGRAM_INPUT_BYTES, error) : NULL;
    if (input_path && !input)
        return VERDICT_ERROR;
    g_autoptr(GBytes) typed = NULL;
    Program program = {.files = options->operands,
                       .includes = (const char *const *)includes,
                       .defines = (const char *const *)defines,
                       .options = (const char *const *)nvcc_options,
                       .arguments = options->passed_on,
                       .input = input,
                       .announce_reading = announce_reading,
                       .kept_input = wants_browser && !input ? &typed : NULL,
                       .detail = wants_steps || wants_browser ? DETAIL_FULL : DETAIL_FINDING,
                       .why = why,
                       .is_live = is_live};
    if (!program_take_options(options, &program, error))
        return VERDICT_ERROR;
    g_autoptr(Report) report = grade_program(options->backend, &program);
    if (wants_browser && (report->has_run || report->verdict == VERDICT_FAIL) &&
        !browse(options, typed, &report, error))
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
