#include "checker/grade/why.h"

#include "checker/course/arguments.h"
#include "checker/course/attempt.h"
#include "checker/diagnose/why/why.h"
#include "checker/grade/copied_back.h"
#include "checker/grade/grading.h"
#include "checker/monitor/timekeeper.h"

#include <inttypes.h>

#define REFERENCE "needs"

// A first run gives up following early, since a second can follow just the blocks that matter.
enum { FIRST_NODES = 1 << 20, LESSON_NODES = 1 << 22 };
// For one case of a pack.
enum {
    MAX_RECORDED_INPUT = 8 << 10,
    MAX_RECORDED_RESULTS = 3,
    MAX_RECORDED_ELEMENTS = 2048,
    MAX_RECORDED_BYTES = 64 << 10
};

static json_t *run_once(RunSetup setup, const WhyRequest *request, GError **error)
{
    g_autoptr(Gauge) gauge = setup.gauge ? gauge_new(setup.limits.seconds, error) : NULL;
    if (setup.gauge && !gauge)
        return NULL;
    setup.gauge = gauge;
    setup.is_on_gpu = false;
    setup.inspect = INSPECT_WHY;
    setup.why = request;
    g_autoptr(Outcome) outcome = run_one(&setup, error);
    if (outcome && outcome->refusal)
        fail(error, "the simulator cannot run %s, so it cannot follow a value", outcome->refusal);
    else if (outcome && json_object_get(outcome->inspection, "error"))
        fail(error, "%s", json_text_member(outcome->inspection, "error"));
    else if (outcome)
        return json_incref(outcome->inspection);
    return NULL;
}

static json_t *run_request(const RunSetup *setup, WhyRequest request, GError **error)
{
    bool is_for_all = request.lists_needs && request.index == EVERY_ELEMENT;
    request.max_nodes = is_for_all ? LESSON_NODES : FIRST_NODES;
    g_autoptr(json_t) first = run_once(*setup, &request, error);
    request.blocks = json_object_get(first, "blocks");
    request.max_nodes = setup->gauge ? MAX_TRAIL_NODES : LESSON_NODES;
    return request.blocks ? run_once(*setup, &request, error) : g_steal_pointer(&first);
}

json_t *why_ask(const RunSetup *setup, const char *element, const GPtrArray *shapes, GError **error)
{
    g_autoptr(json_t) answer = run_request(setup, (WhyRequest){element, .shapes = shapes}, error);
    return json_incref(json_object_get(answer, "why"));
}

// A declared array goes by its name, and any other by its place in the solution's run.
static char *name_result(const NamedArray *array)
{
    return array->moment ? g_strdup_printf("%u+%" PRIu64 "@%" PRIu64, array->allocation,
                                           array->offset, array->moment)
                         : g_strdup(array->name);
}

static json_t *ask_solution(const Case *test, const Build *solution, const NamedArray *result,
                            uint64_t index, GError **error)
{
    RunSetup setup = answers_setup(solution, test);
    g_autoptr(json_t) answer = run_request(
        &setup, (WhyRequest){.array = result, .index = index, .lists_needs = true}, error);
    return json_incref(json_object_get(answer, "needs"));
}

static json_t *find_needs(const Mismatch *mismatch, uint64_t index)
{
    g_autofree char *name = name_result(mismatch->expected);
    g_autofree char *kind = mismatch->solution
                                ? g_strdup_printf(REFERENCE " %s %" PRIu64, name, index)
                                : g_strdup(REFERENCE);
    g_autoptr(json_t) known =
        reference_recall(mismatch->lesson, mismatch->solution, mismatch->test, kind);
    if (!mismatch->solution)
        return json_incref(json_object_get(known, name));
    if (!known &&
        (known = ask_solution(mismatch->test, mismatch->solution, mismatch->expected, index, NULL)))
        reference_keep(mismatch->solution, mismatch->test, kind, known);
    return g_steal_pointer(&known);
}

static void blame_lines(Finding *finding, const json_t *suspects)
{
    for (size_t i = 0; i < json_array_size(suspects); i++) {
        const json_t *suspect = json_array_get(suspects, i);
        if (i == 0) {
            finding->file = json_dup_member(suspect, "file");
            finding->line = json_int_member(suspect, "line");
        } else {
            finding_relate(finding, json_text_member(suspect, "file"),
                           json_int_member(suspect, "line"), "%s",
                           json_text_member(suspect, "note"));
        }
    }
}

bool why_explain(const Mismatch *mismatch, Finding *finding, GError **error)
{
    uint64_t index = json_word_member(json_object_get(finding->evidence, "element"), "index");
    g_autoptr(json_t) needs = find_needs(mismatch, index);
    WhyRequest request = {.array = mismatch->actual,
                          .index = index,
                          .shapes = mismatch->inputs,
                          .expected = mismatch->expected,
                          .tolerance = mismatch->tolerance,
                          .needs = needs,
                          .provided = (const char *const *)mismatch->lesson->provided};
    g_autoptr(json_t) answer = run_request(mismatch->setup, request, NULL);
    if (!json_object_get(answer, "suspects"))
        return processes_may_go_on(error);
    json_object_set(finding->evidence, "why", json_object_get(answer, "why"));
    json_object_set(finding->evidence, "suspects", json_object_get(answer, "suspects"));
    blame_lines(finding, json_object_get(answer, "suspects"));
    return true;
}

// Those that a lesson declares, or else that its solution copies back.
static GPtrArray *list_results(const Lesson *lesson, const Case *test)
{
    if (lesson->signature)
        return test->expected ? answer_split(lesson->signature, test->expected) : NULL;
    g_autoptr(json_t) record = reference_recall(lesson, NULL, test, DOWNLOADS_REFERENCE);
    g_autoptr(GPtrArray) downloads = downloads_from_json(json_object_get(record, "downloads"));
    GPtrArray *results = arrays_new();
    for (unsigned i = downloads->len; i-- > 0 && results->len < MAX_RECORDED_RESULTS;)
        if (((const Download *)downloads->pdata[i])->is_numeric)
            g_ptr_array_add(results, array_copy(((const Download *)downloads->pdata[i])->array));
    return results;
}

static void record_case(Lesson *lesson, const Case *test, const Build *solution)
{
    bool is_small = !test->is_final && g_bytes_get_size(test->input) <= MAX_RECORDED_INPUT;
    g_autoptr(GPtrArray) results = is_small ? list_results(lesson, test) : NULL;
    g_autoptr(json_t) all = json_object();
    for (unsigned i = 0; results && i < results->len; i++) {
        const NamedArray *result = results->pdata[i];
        g_autofree char *name = name_result(result);
        json_t *needs = array_length(result) <= MAX_RECORDED_ELEMENTS
                            ? ask_solution(test, solution, result, EVERY_ELEMENT, NULL)
                            : NULL;
        if (needs)
            json_object_set_new(all, name, needs);
        if (json_dumpb(all, NULL, 0, JSON_COMPACT) > MAX_RECORDED_BYTES)
            json_object_del(all, name);
    }
    if (json_object_size(all) > 0)
        reference_store(lesson, test, REFERENCE, all);
}

bool why_record(Machine *machine, Lesson *lesson, GError **error)
{
    g_autoptr(GPtrArray) files = attempt_read_solution(lesson->exercise, NULL);
    if (!files)
        return true;
    g_autoptr(Build) solution =
        answers_new_build(machine, lesson, lesson->exercise->names[0], files, error);
    if (!solution || !machine_suit(machine, solution, error) || !build_start(solution, error) ||
        !build_finish(solution, error))
        return false;
    const GPtrArray *lists[] = {lesson->small_cases, lesson->cases};
    for (size_t i = 0; i < G_N_ELEMENTS(lists) && solution->is_built; i++)
        for (unsigned j = 0; j < lists[i]->len; j++)
            record_case(lesson, lists[i]->pdata[j], solution);
    return processes_may_go_on(error);
}
