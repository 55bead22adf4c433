#include "runner/classroom/lab.h"
#include "runner/classroom/privacy.h"
#include "runner/commands/command.h"

#include <sys/stat.h>

static char *output;
static gboolean wants_explanations;
static gboolean wants_autograder;
static gboolean releases_cases;

static const GOptionEntry entries[] = {
    {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
     "Write this zip (pack.zip, or autograder.zip)", "FILE"},
    {"explanations", 0, 0, G_OPTION_ARG_NONE, &wants_explanations,
     "Include each lesson's explanation, which gives its fix away", NULL},
    {"gradescope", 0, 0, G_OPTION_ARG_NONE, &wants_autograder,
     "Make an autograder for Gradescope, which is not for students", NULL},
    {"release-cases", 0, 0, G_OPTION_ARG_NONE, &releases_cases,
     "With --gradescope: show students the final cases once grades are published", NULL},
    {0}};

static bool add_autograder(Packer *packer, GError **error)
{
    static const char *const names[] = {"setup.sh", "run_autograder", "source.tar.gz"};
    g_autofree char *folder = files_shipped("gradescope");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        if (!packer_add_file(packer, names[i], path, error))
            return false;
    }
    g_autoptr(GBytes) nothing = g_bytes_new_static("", 0);
    if (releases_cases)
        packer_add(packer, "release-cases", nothing, false);
    return true;
}

static int run(const Options *options, GError **error)
{
    const char *path = output ? output : wants_autograder ? "autograder.zip" : "pack.zip";
    g_autofree char *folder = g_path_get_dirname(path);
    bool is_in_lab = lab_check(folder, NULL);
    if (wants_autograder && is_in_lab)
        return !fail(error, "an autograder has the final answers, and students can read %s",
                     folder);
    if (releases_cases && !wants_autograder)
        return !fail(error, "`--release-cases` goes with `--gradescope`");
    if (is_in_lab)
        umask(S_IWGRP | S_IWOTH);
    if (wants_autograder)
        privacy_begin(NULL);
    g_autoptr(Course) course = pack_open_course(study_authors_folder(options), error);
    g_autoptr(GPtrArray) exercises =
        course ? course_choose(course, options->operands, error) : NULL;
    g_autoptr(Packer) packer = packer_new();
    PackPlan plan = {course,
                     exercises,
                     wants_autograder ? pack_draw_seed() : 0,
                     wants_explanations,
                     options->backend,
                     wants_autograder ? "course/" : "",
                     print_progress};
    if (!exercises || (wants_autograder && !add_autograder(packer, error)) ||
        !pack_write(&plan, packer, error) || !packer_save(packer, path, error) ||
        (wants_autograder && !privacy_close(path, error)))
        return VERDICT_ERROR;
    if (options->wants_json) {
        print_json(json_pack("{s:o, s:i, s:I}", "pack", json_text(path), "exercises",
                             exercises->len, "seed", (json_int_t)plan.seed));
        return 0;
    }
    const char *noun = exercises->len == 1 ? "exercise" : "exercises";
    if (wants_autograder)
        print_prose(stdout, ROLE_PLAIN,
                    "`%s` grades %u %s on Gradescope, with the seed %u. It holds the final cases "
                    "and their answers, so keep it from students.",
                    path, exercises->len, noun, plan.seed);
    else
        print_prose(stdout, ROLE_PLAIN,
                    "`%s` has %u %s, without solutions or final cases. Students take it with "
                    "`cufix update FILE`.",
                    path, exercises->len, noun);
    if (!study_authors_folder(options))
        print_prose(stdout, ROLE_WARNING,
                    "This is the built-in course, which is for practice: every copy of cufix has "
                    "its solutions.");
    return 0;
}

const Command command_pack = {"[ID|CHAPTER]...", "Make a student edition of a course", G_MAXUINT,
                              entries, .run = run};
