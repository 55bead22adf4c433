// Chooses a command, reads its options, and reports its failure.
#include "checker/base/spelling.h"
#include "checker/compile/options.h"
#include "runner/commands/table.h"

#include <locale.h>

#define VERSION "0.1.0"

static int choose(const char *word, const char *what, const char *const *choices, GError **error)
{
    for (int i = 0; choices[i]; i++)
        if (g_str_equal(word, choices[i]))
            return i;
    g_autofree char *advice = spelling_advise(word, choices);
    fail(error, "`%s` is not %s. %s", word, what, advice);
    return -1;
}

static char *list_commands(void)
{
    GString *text = g_string_new("Commands (each takes --help):\n");
    for (size_t i = 0; command_names[i]; i++)
        g_string_append_printf(text, "  %-10s%s\n", command_names[i], command_table[i]->summary);
    g_string_append(
        text,
        "\nThe exit status is 0 for a pass, 1 for a fail, and 2 if nothing could be judged.\n");
    return g_string_free(text, FALSE);
}

// A command's name may come after the common options.
static int find_name(int count, char **words)
{
    for (int i = 1; i < count; i++) {
        if (words[i][0] != '-')
            return i;
        i += g_str_equal(words[i], "--course") || g_str_equal(words[i], "--backend");
    }
    return 0;
}

static bool takes_value(const GOptionEntry *entries, const char *word)
{
    for (; entries && entries->long_name && g_str_has_prefix(word, "--"); entries++)
        if (g_str_equal(word + strlen("--"), entries->long_name))
            return entries->arg != G_OPTION_ARG_NONE;
    return false;
}

static bool takes_sources(const Command *command)
{
    return command == &command_explain || command == &command_debug;
}

// make takes -j2 as one word, and GLib wants two. Each of nvcc's options becomes a value of --nvcc.
static GStrv space_options(const Command *command, int count, char **words)
{
    g_autoptr(GStrvBuilder) spaced = g_strv_builder_new();
    for (int i = 0; i < count; i++) {
        const char *next = i + 1 < count ? words[i + 1] : NULL;
        Option option;
        if (next &&
            (takes_value(command->entries, words[i]) || takes_value(common_entries, words[i]))) {
            g_strv_builder_add_many(spaced, words[i++], next, NULL);
        } else if (takes_sources(command) && !g_str_has_prefix(words[i], "--include=") &&
                   option_read((const char *[]){words[i], next, NULL}, &option)) {
            g_autofree char *word = option_spell(&option);
            g_strv_builder_add_many(spaced, "--nvcc", word, NULL);
            i += (int)option.length - 1;
        } else if (g_str_has_prefix(words[i], "-j") && words[i][2]) {
            g_strv_builder_add_many(spaced, "-j", words[i] + 2, NULL);
        } else {
            g_strv_builder_add(spaced, words[i]);
        }
    }
    return g_strv_builder_end(spaced);
}

static int run_command(const Command *command, const char *name, int count, char **words,
                       Options *options, GError **error)
{
    g_auto(GStrv) operands = NULL;
    const GOptionEntry remaining[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL}, {0}};
    g_autofree char *program = g_strjoin(" ", "cufix", name, NULL);
    g_autofree char *others = name ? NULL : list_commands();
    g_set_prgname(program);
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, others);
    if (command->entries)
        g_option_context_add_main_entries(context, command->entries, NULL);
    g_option_context_add_main_entries(context, common_entries, NULL);
    g_option_context_add_main_entries(context, remaining, NULL);
    g_auto(GStrv) spaced = space_options(command, count, words);
    if (!g_option_context_parse_strv(context, &spaced, error))
        return VERDICT_ERROR;
    if (common_options.wants_version)
        return puts("cufix " VERSION) < 0;
    const char *backend = common_options.backend;
    int choice = choose(backend ? backend : "auto", "a back end", backend_names, error);
    if (choice < 0)
        return VERDICT_ERROR;
    static const char *const none[] = {NULL};
    // The first operand is the command's own name.
    options->operands = operands ? (const char *const *)operands + 1 : none;
    options->backend = (Backend)choice;
    options->course_folder = common_options.course;
    if (g_strv_length((GStrv)options->operands) > command->most_operands)
        return !fail(error, "`%s` is one argument too many. The usage is `%s %s`",
                     options->operands[command->most_operands], program, command->operands);
    return command->run(options, error);
}

static void print_failure(const Command *command, const Options *options, const GError *error)
{
    print_prose(stderr, ROLE_PLAIN, "cufix: %s", error->message);
    if (options->wants_json && command->gives_report) {
        g_autoptr(Report) report = report_new();
        report->is_on_gpu = options->backend == BACKEND_GPU;
        report_conclude(report, VERDICT_ERROR, "%s", error->message);
        json_t *object = report_to_json(report);
        if (command == &command_check)
            json_object_update_new(object,
                                   json_pack("{s:i, s:i, s:[]}", "score", 0, "max", 0, "cases"));
        print_json(object);
    } else if (options->wants_json) {
        print_json(json_pack("{s:o}", "error", json_text(error->message)));
    }
}

// Returns how many of the words are cufix's own. The rest are passed on.
static int split_words(int count, char **words, Options *options)
{
    int position = find_name(count, words);
    const Command *command = position ? command_find(words[position]) : NULL;
    bool takes_command = command && command->takes_command;
    g_autoptr(GStrvBuilder) typed = g_strv_builder_new();
    int own = 1;
    for (bool is_value = false; own < count && !options->passed_on; own++) {
        const char *word = words[own];
        bool is_end = !is_value && g_str_equal(word, "--");
        if (is_end || (takes_command && own > position && !is_value && *word != '-'))
            options->passed_on = (const char *const *)words + own-- + is_end;
        else if (own != position)
            g_strv_builder_add(typed, word);
        options->wants_json |= g_str_equal(word, "--json");
        is_value = !is_value && takes_command &&
                   (takes_value(command->entries, word) || takes_value(common_entries, word));
    }
    options->typed = g_strv_builder_end(typed);
    return own;
}

int main(int count, char **words)
{
    setlocale(LC_CTYPE, "");
    Options options = {0};
    count = split_words(count, words, &options);
    g_autoptr(GError) error = NULL;
    int position = find_name(count, words);
    if (position && g_str_equal(words[position], "help")) {
        words[position] = "--help";
        position = find_name(count, words);
    }
    const Command *command = position ? command_find(words[position]) : &command_tutorial;
    if (!command) {
        choose(words[position], "a command", command_names, &error);
        command = &command_tutorial;
    }
    if (!error && options.passed_on && !takes_sources(command) && command != &command_complete &&
        !command->takes_command)
        fail(&error, "only `cufix explain` and `cufix debug` take arguments after `--`");
    int status = error ? VERDICT_ERROR
                       : run_command(command, position ? words[position] : NULL, count, words,
                                     &options, &error);
    if (!error && fflush(stdout) != 0)
        fail_errno(&error, "cannot write the output");
    if (error)
        print_failure(command, &options, error);
    g_strfreev(options.typed);
    return error ? VERDICT_ERROR : status;
}
