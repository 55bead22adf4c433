#include "checker/grade/aim.h"

#include "checker/grade/verify.h"
#include "checker/process/batch.h"

typedef struct {
    const Baseline *baseline;
    const char *program;
    const GPtrArray *attempt;
    const NamedText *file;
    Mutant mutant;
} Shot;

typedef struct {
    GArray *shots;
    json_t *lessons;
    void (*progress)(unsigned done, unsigned total);
    unsigned done;
} Range;

static void shot_clear(void *data)
{
    g_free(((Shot *)data)->mutant.text);
}

static void add_shots(GArray *shots, Shot shot, unsigned limit)
{
    unsigned first = shots->len;
    for (unsigned i = 0; i < shot.attempt->len; i++) {
        shot.file = shot.attempt->pdata[i];
        if (!course_is_code(shot.file->name) ||
            g_strv_contains((const char *const *)shot.baseline->lesson->provided, shot.file->name))
            continue;
        g_autoptr(GArray) mutants = mutants_list(g_bytes_get_data(shot.file->text, NULL));
        for (Mutant *mutant = (Mutant *)mutants->data;
             mutant < (Mutant *)mutants->data + mutants->len; mutant++) {
            if (mutant->is_probe)
                continue;
            shot.mutant = *mutant;
            mutant->text = NULL;
            g_array_append_val(shots, shot);
        }
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(shot.program));
    for (unsigned i = first; i < shots->len; i++) {
        Shot *all = (Shot *)shots->data,
             *other = all + g_rand_int_range(random, (int)i, (int)shots->len);
        shot = *other;
        *other = all[i];
        all[i] = shot;
    }
    if (shots->len - first > limit)
        g_array_set_size(shots, first + limit);
}

static int count_lines(const char *source, unsigned until)
{
    int line = 1;
    for (unsigned i = 0; i < until; i++)
        line += source[i] == '\n';
    return line;
}

// A mutant that takes a whole statement away leaves no line to name.
static bool leaves_code(const char *changed, int line)
{
    g_auto(GStrv) lines = g_strsplit(changed, "\n", line + 1);
    const char *rest = lines[line - 1] + strspn(lines[line - 1], " \t;{}");
    return *rest && !g_str_has_prefix(rest, "//");
}

static json_t *list_lines(const Finding *finding, const char *file)
{
    json_t *lines = json_array();
    if (g_strcmp0(finding->file, file) == 0)
        json_array_append_new(lines, json_integer(finding->line));
    for (unsigned i = 0; i < finding->related->len; i++) {
        const Related *related = &g_array_index(finding->related, Related, i);
        if (g_strcmp0(related->file, file) == 0)
            json_array_append_new(lines, json_integer(related->line));
    }
    return lines;
}

// Null unless all that is wrong with the mutant is its answer.
static json_t *fire(unsigned index, void *data)
{
    const Shot *shot = &g_array_index(((Range *)data)->shots, Shot, index);
    const char *source = g_bytes_get_data(shot->file->text, NULL);
    g_autofree char *changed = mutant_apply(&shot->mutant, source);
    g_autoptr(GPtrArray) attempt = mutant_attempt(shot->attempt, shot->file, &shot->mutant);
    processes_limit_cores(1);
    g_autoptr(Report) report =
        grade_submission(shot->baseline->machine, shot->baseline->lesson, attempt, DETAIL_FINDING);
    if (report->verdict != VERDICT_FAIL ||
        lesson_widen_reason(verify_find_reason(report)) != REASON_WRONG_OUTPUT)
        return json_null();
    const Finding *finding = report_shown_error(report);
    int line = count_lines(source, shot->mutant.start);
    int last = count_lines(source, shot->mutant.end);
    json_t *lines = finding ? list_lines(finding, shot->file->name) : json_array();
    bool is_named = false;
    for (size_t i = 0; i < json_array_size(lines); i++)
        is_named |= json_integer_value(json_array_get(lines, i)) >= line &&
                    json_integer_value(json_array_get(lines, i)) <= last;
    g_autofree char *from =
        g_strndup(source + shot->mutant.start, shot->mutant.end - shot->mutant.start);
    const char *outcome = !finding                     ? "untraced"
                          : is_named                   ? "named"
                          : leaves_code(changed, line) ? "missed"
                                                       : "gone";
    return json_pack("{s:o, s:o, s:i, s:o, s:o, s:s, s:o}", "program", json_text(shot->program),
                     "file", json_text(shot->file->name), "line", line, "from", json_text(from),
                     "to", json_text(shot->mutant.text), "outcome", outcome, "lines", lines);
}

static void on_done(unsigned index, const json_t *result, void *data)
{
    Range *range = data;
    const Shot *shot = &g_array_index(range->shots, Shot, index);
    if (json_is_object(result))
        json_array_append_new(json_object_get(range->lessons, shot->baseline->lesson->exercise->id),
                              json_deep_copy(result));
    range->progress(++range->done, range->shots->len);
}

json_t *aim_measure(const GPtrArray *mutations, unsigned limit,
                    void (*progress)(unsigned done, unsigned total), GError **error)
{
    g_autoptr(GArray) shots = g_array_new(FALSE, FALSE, sizeof(Shot));
    g_array_set_clear_func(shots, shot_clear);
    g_autoptr(json_t) lessons = json_object();
    for (unsigned i = 0; i < mutations->len; i++) {
        const Baseline *baseline = ((const Mutation *)mutations->pdata[i])->baseline;
        const Lesson *lesson = baseline->lesson;
        json_object_set_new(lessons, lesson->exercise->id, json_array());
        add_shots(shots, (Shot){baseline, "solution", .attempt = baseline->solution}, limit);
        for (unsigned j = 0; j < lesson->alternatives->len; j++) {
            const Sample *sample = lesson->alternatives->pdata[j];
            add_shots(shots, (Shot){baseline, sample->name, .attempt = sample->attempt}, limit);
        }
    }
    Range range = {shots, lessons, progress, 0};
    return batch_run(&(Batch){shots->len, fire, on_done, &range}, error) ? g_steal_pointer(&lessons)
                                                                         : NULL;
}
