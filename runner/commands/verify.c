#include "checker/grade/verify.h"
#include "checker/course/strays.h"
#include "checker/grade/aim.h"
#include "checker/process/batch.h"
#include "runner/commands/command.h"

enum { DEFAULT_LINES = 10, NOT_GIVEN = G_MININT };

static gboolean wants_mutants;
static int lines = NOT_GIVEN;

static const GOptionEntry entries[] = {
    {"mutants", 0, 0, G_OPTION_ARG_NONE, &wants_mutants,
     "Also make small changes to each solution, and list those that still pass", NULL},
    {"lines", 0, 0, G_OPTION_ARG_INT, &lines,
     "Count how often a wrong result names the changed line, in this many mutants of each solution "
     "and alternative (10 with --mutants)",
     "N"},
    {0}};

typedef struct {
    const Options *options;
    const Course *course;
    GPtrArray *exercises;
    json_t *problems; // By exercise, in the course's order.
    json_t *mutants;  // The same, for those whose mutants are tried.
    json_t *aim;      // The same, once it has been measured.
    unsigned done;
} Audit;

static json_t *texts_to_json(GStrv texts)
{
    json_t *list = json_array();
    for (char **text = texts; *text; text++)
        json_array_append_new(list, json_text(*text));
    return list;
}

static json_t *work(unsigned index, void *data)
{
    const Audit *audit = data;
    g_auto(GStrv) problems =
        verify_lesson(audit->options->backend, audit->course, audit->exercises->pdata[index]);
    return texts_to_json(problems);
}

static void add_problems(Audit *audit, const char *id, json_t *problems)
{
    json_array_extend(json_object_get(audit->problems, id), problems);
    print_progress(1, 1);
    for (size_t i = 0; i < json_array_size(problems) && !audit->options->wants_json; i++)
        print_prose(stdout, ROLE_PLAIN, "%s %s: %s", glyph(GLYPH_FAIL), id,
                    json_string_value(json_array_get(problems, i)));
}

static void on_done(unsigned index, const json_t *result, void *data)
{
    Audit *audit = data;
    const char *id = ((const Exercise *)audit->exercises->pdata[index])->id;
    g_autoptr(json_t) problems = result
                                     ? json_deep_copy(result)
                                     : json_pack("[s]", "cufix itself stopped while verifying it.");
    add_problems(audit, id, problems);
    print_progress(++audit->done, audit->exercises->len);
}

static void print_survivor(const json_t *survivor)
{
    const char *to = json_text_member(survivor, "to");
    g_autofree char *change =
        *to ? g_strdup_printf("`%s` for `%s`", to, json_text_member(survivor, "from"))
            : g_strdup_printf("no `%s`", json_text_member(survivor, "from"));
    const char *becomes = json_text_member(survivor, "becomes");
    g_autofree char *line = g_strdup_printf(": `%s`", becomes);
    print_prose(stdout, ROLE_PLAIN, "%s %s:%d:%d: It still passes with %s%s", glyph(GLYPH_FAIL),
                json_text_member(survivor, "file"), json_int_member(survivor, "line"),
                json_int_member(survivor, "column"), change,
                g_str_equal(becomes, ";") ? "." : line);
}

static void on_mutated(const Mutation *mutation, void *data)
{
    Audit *audit = data;
    const char *id = mutation->baseline->lesson->exercise->id;
    g_autoptr(json_t) problems = json_array();
    json_t *result = survivors_describe(mutation, problems);
    const json_t *survivors = json_object_get(result, "survivors");
    json_object_set_new(audit->mutants, id, result);
    add_problems(audit, id, problems);
    for (size_t i = 0; i < json_array_size(survivors) && !audit->options->wants_json; i++)
        print_survivor(json_array_get(survivors, i));
    fflush(stdout);
}

static bool is_sound(const Audit *audit, const char *id)
{
    return json_array_size(json_object_get(audit->problems, id)) == 0 &&
           json_array_size(json_object_get(json_object_get(audit->mutants, id), "survivors")) == 0;
}

// A mutant may hang a GPU, so all are tried on the simulator.
static bool try_mutants(Audit *audit, GError **error)
{
    g_autoptr(Machine) machine = NULL;
    g_autoptr(GPtrArray) mutations = g_ptr_array_new_with_free_func((GDestroyNotify)mutation_free);
    processes_begin();
    bool is_ready = (machine = machine_open(BACKEND_SIM, error)) != NULL;
    for (unsigned i = 0; is_ready && i < audit->exercises->len; i++) {
        const Exercise *exercise = audit->exercises->pdata[i];
        g_autoptr(GError) trouble = NULL;
        Mutation *mutation = mutation_new(machine, audit->course, exercise, &trouble);
        is_ready = processes_may_go_on(error);
        if (mutation) {
            g_ptr_array_add(mutations, mutation);
            if (audit->mutants)
                json_object_set_new(audit->mutants, exercise->id, json_null());
        } else if (is_ready && is_sound(audit, exercise->id)) {
            g_autoptr(json_t) problems = json_pack("[o]", json_text(trouble->message));
            add_problems(audit, exercise->id, problems);
        }
    }
    processes_end();
    if (!is_ready ||
        (wants_mutants &&
         !mutations_run(mutations, &(MutationObserver){print_progress, on_mutated, audit}, error)))
        return false;
    unsigned limit = lines == NOT_GIVEN ? DEFAULT_LINES : (unsigned)lines;
    return (audit->aim = aim_measure(mutations, limit, print_progress, error)) != NULL;
}

static size_t count_mutants(json_t *mutants, const char *key)
{
    size_t count = 0;
    const char *id = NULL;
    const json_t *result = NULL;
    json_object_foreach(mutants, id, result) count +=
        json_array_size(json_object_get(result, key)) + (size_t)json_int_member(result, key);
    return count;
}

static void print_mutant_counts(json_t *mutants)
{
    size_t left = count_mutants(mutants, "survivors");
    print_prose(stdout, ROLE_PLAIN,
                "Mutants: %zu killed, %zu explained by a rule, %zu marked as equivalent, %zu "
                "unexplained.%s",
                count_mutants(mutants, "killed"), count_mutants(mutants, "excused"),
                count_mutants(mutants, "marked"), left,
                left ? " Add a case that each of those fails; or, if no input could, mark it under "
                       "`equivalent` in its lesson."
                     : "");
}

static unsigned count_outcomes(json_t *aim, const char *outcome)
{
    unsigned count = 0;
    const char *id = NULL;
    const json_t *shots = NULL;
    json_object_foreach(aim, id, shots) for (size_t i = 0; i < json_array_size(shots); i++) count +=
        g_str_equal(json_text_member(json_array_get(shots, i), "outcome"), outcome);
    return count;
}

static void print_aim(json_t *aim)
{
    unsigned named = count_outcomes(aim, "named");
    unsigned traced = named + count_outcomes(aim, "missed");
    print_prose(stdout, ROLE_PLAIN,
                "Lines: a wrong result names the changed line in %u of %u mutants. In %u more, "
                "that line is gone; and %u have only a wrong output.",
                named, traced, count_outcomes(aim, "gone"), count_outcomes(aim, "untraced"));
}

int verify_course(const Options *options, const Course *course, const char *const *ids,
                  GError **error)
{
    g_autoptr(GPtrArray) exercises = course_choose(course, ids, error);
    g_autoptr(json_t) problems = json_object();
    g_autoptr(json_t) mutants = wants_mutants ? json_object() : NULL;
    g_auto(GStrv) strays = *ids ? g_new0(char *, 1) : strays_find(course);
    Audit audit = {options, course, exercises, problems, mutants, NULL, 0};
    if (!exercises)
        return VERDICT_ERROR;
    for (unsigned i = 0; i < exercises->len; i++)
        json_object_set_new(problems, ((const Exercise *)exercises->pdata[i])->id, json_array());
    processes_begin();
    g_autoptr(Machine) machine = machine_open(options->backend, error);
    processes_end();
    if (!machine)
        return VERDICT_ERROR;
    print_progress(0, exercises->len);
    if (!batch_run(&(Batch){exercises->len, work, on_done, &audit}, error) ||
        ((mutants || lines > 0) && !try_mutants(&audit, error)))
        return VERDICT_ERROR;
    g_autoptr(json_t) aim = audit.aim;
    unsigned sound = 0;
    for (unsigned i = 0; i < exercises->len; i++)
        sound += is_sound(&audit, ((const Exercise *)exercises->pdata[i])->id);
    Verdict verdict = sound < exercises->len || *strays ? VERDICT_FAIL : VERDICT_PASS;
    if (options->wants_json) {
        print_json(json_pack("{s:s, s:s, s:O, s:o, s:O*, s:O*}", "verdict", verdict_name(verdict),
                             "backend", machine->gpu ? "gpu" : "sim", "problems", problems,
                             "strays", texts_to_json(strays), "mutants", mutants, "lines", aim));
        return (int)verdict;
    }
    for (char **stray = strays; *stray; stray++)
        print_prose(stdout, ROLE_PLAIN, "%s No lesson uses `%s`.", glyph(GLYPH_FAIL), *stray);
    if (mutants)
        print_mutant_counts(mutants);
    if (aim && lines)
        print_aim(aim);
    print_prose(stdout, verdict_role(verdict), "%s %u of %u lessons verified, on the %s.",
                verdict_glyph(verdict), sound, exercises->len,
                machine->gpu ? machine->gpu->name : "simulator");
    return (int)verdict;
}

static int run(const Options *options, GError **error)
{
    if (lines < 0 && lines != NOT_GIVEN)
        return !fail(error, "`--lines` takes a number of mutants");
    g_autoptr(Course) course = course_load(study_authors_folder(options), error);
    return course ? verify_course(options, course, options->operands, error) : VERDICT_ERROR;
}

const Command command_verify = {"[ID|CHAPTER]...",
                                "Prove that a course's lessons give the right verdicts", G_MAXUINT,
                                entries, .run = run};
