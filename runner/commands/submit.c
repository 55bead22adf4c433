#include "runner/classroom/privacy.h"
#include "runner/commands/command.h"
#include "runner/text/contents.h"

static char *output;

static const GOptionEntry entries[] = {{"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
                                        "Write this zip, in place of one named after your login",
                                        "FILE"},
                                       {0}};

static bool add_exercise(Packer *packer, const Workspace *workspace, const Exercise *exercise,
                         GError **error)
{
    g_autoptr(GPtrArray) attempt = workspace_read(workspace, exercise, error);
    for (unsigned i = 0; attempt && i < attempt->len; i++) {
        const NamedText *file = attempt->pdata[i];
        g_autofree char *name = g_build_filename(exercise->chapter, file->name, NULL);
        packer_add(packer, name, file->text, false);
    }
    return attempt != NULL;
}

static int run(const Options *options, GError **error)
{
    g_autoptr(Study) study = study_open(options, error);
    g_autoptr(GPtrArray) exercises = study && study_need_workspace(study, error)
                                         ? course_choose(study->course, options->operands, error)
                                         : NULL;
    if (!exercises)
        return VERDICT_ERROR;
    g_autofree char *path =
        output ? g_strdup(output) : g_strconcat(g_get_user_name(), ".zip", NULL);
    g_autoptr(Packer) packer = packer_new();
    g_autoptr(json_t) states = json_array();
    g_autoptr(Page) page = page_new_for(stdout);
    unsigned untouched = 0;
    for (unsigned i = 0; i < exercises->len; i++) {
        const Exercise *exercise = exercises->pdata[i];
        if (!add_exercise(packer, study->workspace, exercise, error))
            return VERDICT_ERROR;
        State state = progress_state(study->workspace, exercise);
        bool is_edited = workspace_is_edited(study->workspace, exercise);
        json_array_append_new(states, json_pack("{s:s, s:s, s:b}", "id", exercise->id, "state",
                                                state_name(state), "edited", is_edited));
        untouched += !is_edited;
        if (!is_edited)
            continue;
        Verdict verdict = state == STATE_PASSED ? VERDICT_PASS : VERDICT_FAIL;
        page_format(page, verdict_role(verdict), "%s ", verdict_glyph(verdict));
        page_format(page, ROLE_PLAIN, "%s%s\n", exercise->id,
                    verdict == VERDICT_PASS ? "" : ", which has not passed as it now stands");
    }
    if (untouched == exercises->len)
        return !fail(
            error, "none of these exercises has been edited in %s, so there is nothing to hand in",
            study->workspace->folder);
    privacy_begin(NULL);
    if (!packer_save(packer, path, error) || !privacy_close(path, error))
        return VERDICT_ERROR;
    if (options->wants_json) {
        print_json(json_pack("{s:o, s:O}", "file", json_text(path), "exercises", states));
        return 0;
    }
    if (untouched)
        page_format(page, ROLE_FAINT, "%s %u not started\n", glyph(GLYPH_PENDING), untouched);
    page_print(page, stdout);
    print_prose(stdout, ROLE_PLAIN, "Upload `%s`. Nothing has been sent yet.", path);
    return 0;
}

const Command command_submit = {"[ID|CHAPTER]...", "Put your work into one file to upload",
                                G_MAXUINT, entries, .run = run};
