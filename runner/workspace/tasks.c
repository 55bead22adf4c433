#include "runner/workspace/tasks.h"

#include "checker/base/json.h"
#include "runner/workspace/workspace.h"

#define TASKS ".vscode/tasks.json"
#define OWN_PROJECT "cufix.code-workspace" // Its tasks are added to those of the folder.
#define SCRIPT ".cufix/cufix.sh"
#define DONE_MARK ".cufix/has-tasks"

// cufix need not be on the PATH, and the workspace may move. So the tasks go through a script,
// which prefers the copy that last opened it.
static void write_script(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, SCRIPT, NULL);
    g_autofree char *program = files_resolve("/proc/self/exe");
    g_autofree char *quoted = g_shell_quote(program ? program : "cufix");
    char *text = g_strdup_printf("program=%s\n[ -x \"$program\" ] || program=cufix\n"
                                 "exec \"$program\" \"$@\"\n",
                                 quoted);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    if (!files_has_content(path, bytes))
        workspace_write(path, bytes, CARE_COPY, NULL);
}

static json_t *describe_task(const char *label, const char *command, const char *file,
                             bool is_default)
{
    json_t *pattern = json_pack("{s:s, s:i, s:i, s:i, s:i, s:i}", "regexp",
                                "^(.+?):(\\d+):(\\d+): (error|warning|note): (.*)$", "file", 1,
                                "line", 2, "column", 3, "severity", 4, "message", 5);
    json_t *matcher =
        json_pack("{s:s, s:s, s:[s, s], s:o}", "owner", "cufix", "source", "cufix", "fileLocation",
                  "autoDetect", "${workspaceFolder}", "pattern", pattern);
    return json_pack("{s:s, s:s, s:s, s:[s, s, s, s, s], s:{s:s, s:b}, s:{s:b}, s:o}", "label",
                     label, "type", "process", "command", "sh", "args",
                     "${workspaceFolder}/" SCRIPT, command, file, "--format", "gcc", "group",
                     "kind", "build", "isDefault", is_default, "presentation", "clear", true,
                     "problemMatcher", matcher);
}

static bool is_there(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

void tasks_set_up(const char *folder)
{
    write_script(folder);
    g_autofree char *mark = g_build_filename(folder, DONE_MARK, NULL);
    g_autofree char *usual = g_build_filename(folder, TASKS, NULL);
    g_autofree char *project = g_build_filename(folder, OWN_PROJECT, NULL);
    if (is_there(mark))
        return;
    g_autoptr(json_t) tasks =
        json_pack("{s:s, s:[o, o]}", "version", "2.0.0", "tasks",
                  describe_task("cufix: check this exercise", "check", "${fileBasename}", true),
                  describe_task("cufix: explain this program", "explain", "${file}", false));
    g_autoptr(json_t) whole = json_pack("{s:[{s:s}], s:O}", "folders", "path", ".", "tasks", tasks);
    g_autoptr(GBytes) tasks_text = json_to_bytes(tasks);
    g_autoptr(GBytes) project_text = json_to_bytes(whole);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    if (!is_there(usual) ? workspace_write(usual, tasks_text, CARE_COPY, NULL)
                         : files_has_content(usual, tasks_text) || is_there(project) ||
                               workspace_write(project, project_text, CARE_COPY, NULL))
        workspace_write(mark, nothing, CARE_COPY, NULL);
}
