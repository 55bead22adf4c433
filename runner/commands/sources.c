#include "runner/commands/sources.h"

#include "checker/base/files.h"
#include "checker/compile/options.h"
#include "runner/tui/browser.h"

SourceOptions source_options;

bool sources_take_options(const Options *options, Program *program, GBytes **input, GError **error)
{
    const char *path = source_options.input_path;
    *input = path ? files_read(path, MAX_PROGRAM_INPUT_BYTES, error) : NULL;
    program->files = options->operands;
    program->includes = (const char *const *)source_options.includes;
    program->defines = (const char *const *)source_options.defines;
    program->options = (const char *const *)source_options.nvcc;
    program->arguments = options->passed_on;
    program->input = *input;
    return (!path || *input) && program_take_options(options, program, error);
}

static GStrv list_include_folders(void)
{
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (char **folder = source_options.includes; folder && *folder; folder++)
        g_strv_builder_add(folders, *folder);
    for (char **word = source_options.nvcc; word && *word; word++) {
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

bool sources_browse(const Options *options, GBytes *typed, bool starts_debugging, Report **report,
                    GError **error)
{
    g_autofree char *scratch = typed ? files_make_scratch(error) : NULL;
    g_autofree char *kept = scratch ? g_build_filename(scratch, "input", NULL) : NULL;
    g_auto(GStrv) command = repeat_command(options, kept);
    g_auto(GStrv) folders = list_include_folders();
    Browser browser = {(const char *const *)command, options->operands,
                       (const char *const *)folders, source_options.input_path, .report = *report};
    bool is_shown = (!typed || (kept && files_write(kept, typed, error))) &&
                    screen_browse(&browser, starts_debugging, error);
    if (scratch)
        files_remove_tree(scratch);
    *report = browser.report;
    return is_shown;
}
