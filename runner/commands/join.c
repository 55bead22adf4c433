#include "runner/classroom/lab.h"
#include "runner/classroom/privacy.h"
#include "runner/commands/command.h"

static char *name;
static gboolean wants_leaving;

static const GOptionEntry entries[] = {
    {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, "The name to show beside your login", "NAME"},
    {"leave", 0, 0, G_OPTION_ARG_NONE, &wants_leaving, "Stop sharing, and remove what was shared",
     NULL},
    {0}};

static const char shared[] = "After each check, the instructor and assistants can see your name, "
                             "your exercise, how long you have been on it, how many "
                             "checks and hints it has taken, how many exercises you have passed, "
                             "today's kinds of mistake, and your last report "
                             "with its program. Other students cannot, and none of it is graded. "
                             "`cufix join --leave` removes it all.";

static int leave(const Options *options, const Study *study, GError **error)
{
    if (!study_need_workspace(study, error) || !lab_leave(study->workspace, error))
        return VERDICT_ERROR;
    if (options->wants_json)
        print_json(json_pack("{s:n}", "lab"));
    else
        print_prose(stdout, ROLE_PLAIN, "This workspace is in no lab, and shares nothing.");
    return 0;
}

static int run(const Options *options, GError **error)
{
    const char *folder = options->operands[0];
    if (!folder && !wants_leaving)
        return !fail(error, "`cufix join` needs the lab's folder, which your instructor gives you");
    privacy_begin(NULL); // Classmates have accounts on the same machine.
    g_autoptr(Study) study = study_open(options, error);
    if (study && wants_leaving)
        return leave(options, study, error);
    g_autoptr(json_t) added = study && lab_check_for_student(folder, error)
                                  ? update_from_lab(options, study, folder, error)
                                  : NULL;
    const char *own =
        g_str_equal(g_get_real_name(), "Unknown") ? g_get_user_name() : g_get_real_name();
    if (!added || !lab_join(study->workspace, study->course, folder, name ? name : own, error))
        return VERDICT_ERROR;
    if (options->wants_json) {
        print_json(json_pack("{s:s, s:o, s:O, s:s}", "lab", lab_folder(study->workspace),
                             "workspace", json_text(study->workspace->folder), "added", added,
                             "shared", shared));
        return 0;
    }
    print_prose(stdout, ROLE_PLAIN, "You have joined the lab. Run `cufix` to start.\n\n%s", shared);
    return 0;
}

const Command command_join = {"LAB", "Join a lab, whose staff can then see how you are getting on",
                              1, entries, .run = run};
