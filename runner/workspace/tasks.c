#include "runner/workspace/tasks.h"

#include "checker/base/json.h"
#include "runner/workspace/workspace.h"

#include <unistd.h>

#define TASKS ".vscode/tasks.json"
#define OWN_PROJECT "cufix.code-workspace" // Its tasks are added to those of the folder.
#define PROGRAM ".cufix/cufix"
#define DONE_MARK ".cufix/has-tasks"

// cufix need not be on the PATH, and the workspace may move. So the tasks go through a link, which
// leads to the copy that last opened it.
static bool link_program(const char *folder)
{
    g_autofree char *link = g_build_filename(folder, PROGRAM, NULL);
    g_autofree char *program = files_resolve("/proc/self/exe");
    if (!program || files_are_same(link, program))
        return program != NULL;
    unlink(link);
    return symlink(program, link) == 0;
}

static json_t *describe_task(const char *label, const char *program, const char *command,
                             const char *file, bool is_default)
{
    json_t *pattern = json_pack("{s:s, s:i, s:i, s:i, s:i, s:i}", "regexp",
                                "^(.+?):(\\d+):(\\d+): (error|warning|note): (.*)$", "file", 1,
                                "line", 2, "column", 3, "severity", 4, "message", 5);
    json_t *matcher =
        json_pack("{s:s, s:s, s:[s, s], s:o}", "owner", "cufix", "source", "cufix", "fileLocation",
                  "autoDetect", "${workspaceFolder}", "pattern", pattern);
    return json_pack("{s:s, s:s, s:s, s:[s, s, s, s], s:{s:s, s:b}, s:{s:b}, s:o}", "label", label,
                     "type", "process", "command", program, "args", command, file, "--format",
                     "gcc", "group", "kind", "build", "isDefault", is_default, "presentation",
                     "clear", true, "problemMatcher", matcher);
}

static bool is_there(const char *path)
{
    return g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
}

void tasks_set_up(const char *folder)
{
    const char *program = link_program(folder) ? "${workspaceFolder}/" PROGRAM : "cufix";
    g_autofree char *mark = g_build_filename(folder, DONE_MARK, NULL);
    g_autofree char *usual = g_build_filename(folder, TASKS, NULL);
    g_autofree char *project = g_build_filename(folder, OWN_PROJECT, NULL);
    if (is_there(mark))
        return;
    g_autoptr(json_t) tasks = json_pack(
        "{s:s, s:[o, o]}", "version", "2.0.0", "tasks",
        describe_task("cufix: check this exercise", program, "check", "${fileBasename}", true),
        describe_task("cufix: explain this program", program, "explain", "${file}", false));
    g_autoptr(json_t) whole = json_pack("{s:[{s:s}], s:O}", "folders", "path", ".", "tasks", tasks);
    g_autoptr(GBytes) tasks_text = json_to_bytes(tasks);
    g_autoptr(GBytes) project_text = json_to_bytes(whole);
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    if (!is_there(usual) ? workspace_write(usual, tasks_text, CARE_COPY, NULL)
                         : files_has_content(usual, tasks_text) || is_there(project) ||
                               workspace_write(project, project_text, CARE_COPY, NULL))
        workspace_write(mark, nothing, CARE_COPY, NULL);
}
