#include "runner/commands/run.h"

#include "checker/base/files.h"
#include "checker/compile/adopt.h"
#include "checker/compile/wrap.h"
#include "runner/commands/programs.h"

#include <unistd.h>

enum { SIGNAL_STATUS = 128 }; // As a shell has it.

static char *attached_name;

static const GOptionEntry entries[] = {
    PROGRAM_ENTRIES,
    {"attached-as", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &attached_name, NULL, NULL},
    {0}};

static void prepend_to_variable(const char *name, const char *value)
{
    const char *old = g_getenv(name);
    g_autofree char *joined = g_strconcat(value, old && *old ? ":" : NULL, old, NULL);
    g_setenv(name, joined, TRUE);
}

static int check_program(const Options *options, Program *program)
{
    g_autoptr(Report) report = grade_program(options->backend, program);
    if (options->wants_json) {
        g_autoptr(json_t) object = report_to_json(report);
        json_dumpf(object, stderr, JSON_COMPACT);
        fputc('\n', stderr);
    } else if (format_is_for_editor()) {
        diagnostics_print(stderr, report, (Whereabouts){.is_absolute = true});
    } else {
        program_print_report(stderr, report, NULL, true);
    }
    if (findings_have_error(report->findings)) {
        if (g_getenv(RUN_FAULTS_VARIABLE))
            files_put(g_getenv(RUN_FAULTS_VARIABLE), "", 0, NULL);
        return VERDICT_FAIL;
    }
    return report->verdict == VERDICT_ERROR ? VERDICT_ERROR
           : report->signal                 ? SIGNAL_STATUS + report->signal
                                            : report->exit;
}

// The loader splits LD_PRELOAD at spaces and colons, so the hook is named by a plain path.
static bool prepare_environment(const Options *options, const char *scratch, GError **error)
{
    g_autoptr(Toolkit) toolkit = toolkit_find(error);
    if (!toolkit)
        return false;
    g_autofree char *hook = files_shipped(WRAP_HOOK);
    g_autofree char *link = g_build_filename(scratch, WRAP_HOOK, NULL);
    if (symlink(hook, link) != 0)
        return fail_errno(error, "cannot use %s", hook);
    prepend_to_variable("LD_PRELOAD", link);
    g_autofree char *on_path = g_find_program_in_path("nvcc");
    g_autofree char *compilers = g_path_get_dirname(toolkit->nvcc);
    if (!on_path || !files_are_same(on_path, toolkit->nvcc))
        prepend_to_variable("PATH", compilers);
    // A cache would mix objects that can be checked with ones that cannot.
    g_setenv("CCACHE_DISABLE", "1", TRUE);
    // These are for the programs that are no CUDA programs, and until the others are attached.
    prepend_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0:detect_leaks=0");
    g_autoptr(GString) typed = g_string_new(NULL);
    for (char **word = options->typed; *word; word++) {
        g_autofree char *quoted = g_shell_quote(*word);
        g_string_append_printf(typed, "%s ", quoted);
    }
    return g_setenv(RUN_OPTIONS_VARIABLE, typed->str, TRUE);
}

static int run_in(const Options *options, const char *path, const char *scratch, GError **error)
{
    g_autofree char *faults = g_build_filename(scratch, "faults", NULL);
    if (!prepare_environment(options, scratch, error))
        return VERDICT_ERROR;
    g_setenv(RUN_FAULTS_VARIABLE, faults, TRUE);
    g_auto(GStrv) environment = g_get_environ();
    g_autoptr(Process) process =
        process_start(&(ProcessSetup){.path = path,
                                      .arguments = options->passed_on,
                                      .environment = (const char *const *)environment,
                                      .is_attached = true},
                      error);
    if (!process)
        return VERDICT_ERROR;
    while (!process_poll(process))
        if (!processes_pause(NULL)) // It has tidying of its own to do.
            process_stop(process, G_MAXUINT);
    return g_file_test(faults, G_FILE_TEST_EXISTS) ? VERDICT_FAIL
           : process_end_signal(process)           ? SIGNAL_STATUS + process_end_signal(process)
                                                   : process_exit_code(process);
}

static int run_tool(const Options *options, const char *path, GError **error)
{
    processes_begin();
    g_autofree char *scratch = files_make_scratch(error);
    int status = scratch ? run_in(options, path, scratch, error) : VERDICT_ERROR;
    if (scratch)
        files_remove_tree(scratch);
    processes_end();
    return status;
}

static char *find_command(const char *name, GError **error)
{
    g_autoptr(Toolkit) toolkit = g_str_equal(name, "nvcc") ? toolkit_find(error) : NULL;
    char *path = toolkit ? g_strdup(toolkit->nvcc) : *error ? NULL : g_find_program_in_path(name);
    if (!path && g_str_has_suffix(name, ".cu"))
        fail(error, "`cufix run` takes a command. For a source, use `cufix explain %s`", name);
    else if (!path && !*error)
        fail(error, "there is no program `%s`%s", name,
             g_file_test(name, G_FILE_TEST_IS_EXECUTABLE) ? " on the PATH. Put `./` before its name"
                                                          : "");
    return path;
}

static int run(const Options *options, GError **error)
{
    const char *const *command = options->passed_on;
    if (!command || !*command)
        return !fail(error,
                     "`cufix run` needs a command, as in `cufix run make` or `cufix run ./app`");
    g_autofree char *path = find_command(*command, error);
    Program program = {.built = path,
                       .name = attached_name ? attached_name : *command,
                       .arguments = command + 1,
                       .is_live = true,
                       .detail = DETAIL_FINDING};
    if (!path || !program_take_options(options, &program, error))
        return VERDICT_ERROR;
    if (program.cards.name) {
        g_autofree char *capability = g_strdup_printf("%d", card_capability(program.cards.name));
        g_setenv(RUN_CARD_VARIABLE, capability, TRUE);
    }
    Origin origin = attached_name ? ORIGIN_WRAPPED : adopt_find_origin(path);
    if (origin == ORIGIN_PLAIN)
        return !fail(error,
                     "%s was not built to be checked. Remove what was built, as `make clean` does, "
                     "and build it again with `cufix run make` or `cufix run nvcc`",
                     *command);
    return origin == ORIGIN_WRAPPED ? check_program(options, &program)
                                    : run_tool(options, path, error);
}

const Command command_run = {
    "COMMAND...",
    "Build a project with make, cmake or nvcc, or check a program that they built",
    0,
    entries,
    .run = run,
    .takes_command = true};
