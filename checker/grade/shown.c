#include "checker/grade/shown.h"

#include "checker/base/spelling.h"
#include "checker/course/small_cases.h"
#include "checker/grade/grading.h"

// A pack has a final case only once that has been released.
bool shown_is_allowed(const Lesson *lesson, const Case *test)
{
    return !test->is_final || lesson->course->edition;
}

static GStrv list_showable(const Lesson *lesson)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        if (shown_is_allowed(lesson, test))
            g_strv_builder_add(names, test->name);
    }
    return g_strv_builder_end(names);
}

Case *shown_open(const Lesson *lesson, const char *name, GError **error)
{
    g_auto(GStrv) names = list_showable(lesson);
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const Case *test = lesson->cases->pdata[i];
        if (g_str_equal(test->name, name) && g_strv_contains((const char *const *)names, name))
            return case_copy(test);
    }
    g_autoptr(Case) small = small_case_open(lesson, name);
    if (small && shown_is_allowed(lesson, small))
        return g_steal_pointer(&small);
    g_autofree char *advice = spelling_advise(name, (const char *const *)names);
    fail(error, "`%s` has no case `%s` to show. %s", lesson->exercise->id, name, advice);
    return NULL;
}

static bool can_show(const Lesson *lesson, const char *name)
{
    g_autoptr(Case) test = shown_open(lesson, name, NULL);
    return test != NULL;
}

static const char *find_telling(const Lesson *lesson, const Report *report)
{
    const char *example = ((const Case *)lesson->cases->pdata[0])->name;
    if (report_telling_case(report))
        return report_telling_case(report)->name;
    for (unsigned i = 0; i < report->findings->len; i++) {
        const Finding *finding = report->findings->pdata[i];
        if (finding->is_error && (!finding->case_name || can_show(lesson, finding->case_name)))
            return finding->case_name ? finding->case_name : example;
    }
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        const CaseResult *result = report->cases->pdata[i];
        if (result->verdict == VERDICT_FAIL && can_show(lesson, result->name))
            return result->name;
    }
    return example;
}

void shown_choose(const Lesson *lesson, Report *report)
{
    g_free(report->shown_case);
    g_strfreev(report->showable_cases);
    report->shown_case = g_strdup(find_telling(lesson, report));
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) own = list_showable(lesson);
    if (report->shrunk)
        g_strv_builder_add(names, report->shrunk->name);
    g_strv_builder_addv(names, (const char **)own);
    report->showable_cases = g_strv_builder_end(names);
}

RunSetup shown_setup(const Lesson *lesson, const Build *build, const Case *test)
{
    RunSetup setup = answers_setup(build, test);
    setup.provided = (const char *const *)lesson->provided;
    setup.expects_simulator = lesson->expects_simulator;
    setup.uses_alternative_schedule = answers_use_alternative_schedule(test->number);
    return setup;
}
