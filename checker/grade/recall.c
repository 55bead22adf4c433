// The report on a file that has been graded before.
#include "checker/compile/imports.h"
#include "checker/course/recording.h"
#include "checker/grade/grading.h"

// The simulator's clocks count steps, and a GPU's do not.
bool recall_may_vary(const Machine *machine, const Build *build)
{
    if (!build->is_built)
        return false;
    g_autoptr(GPtrArray) products = build_list_products(build);
    bool is_so =
        build_has_text(build, "rdtsc|rdrand|rdseed|rdpid|cntvct|\\bsyscall\\b|/dev/u?random|"
                              "/proc/|/sys/|__(?:TIME|DATE|TIMESTAMP)__") ||
        (machine->gpu &&
         build_has_text(build, "\\bclock(?:64)?\\b|globaltimer|smid|"
                               "cudaEvent(?:ElapsedTime|Query)|cudaStreamQuery|cudaMemGetInfo"));
    for (unsigned i = 0; i < products->len && !is_so; i++) {
        g_autofree char *path = build_path(build, products->pdata[i]);
        is_so = imports_vary(path);
    }
    return is_so;
}

// The builds' folders are named by all that went into them.
CacheKey *recall_key(const Machine *machine, const Lesson *lesson, const char *name,
                     const Build *build, const Build *solution)
{
    if (build->is_scratch || (solution && solution->is_scratch) || machine->note ||
        lesson->is_narrowed)
        return NULL;
    CacheKey *key = cache_key_new("report");
    cache_key_add_texts(key, (const char *[]){name, build->folder, solution ? solution->folder : "",
                                              machine->gpu ? machine->gpu->name : "", NULL});
    g_autofree char *recorded = recording_path(lesson->exercise);
    cache_key_add_file(key, lesson->exercise->lesson_path);
    cache_key_add_file(key, recorded);
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        g_autofree char *digest = case_digest(lesson->cases->pdata[i]);
        cache_key_add(key, digest, strlen(digest));
    }
    return key;
}

bool recall_report(CacheKey *key, Report *report)
{
    g_autoptr(GBytes) text = key ? cache_read(key) : NULL;
    g_autoptr(json_t) object = text ? json_loads(g_bytes_get_data(text, NULL), 0, NULL) : NULL;
    if (!object)
        return false;
    Report *known = report_from_json(object);
    Report fresh = *report;
    *report = *known;
    *known = fresh;
    report_free(known);
    return true;
}

// Whether a limit is met may depend on the machine, so such a report is not kept.
void recall_keep(CacheKey *key, const Report *report)
{
    if (report->is_provisional || report->may_vary)
        return;
    for (unsigned i = 0; i < report->findings->len; i++) {
        FindingKind kind = ((const Finding *)report->findings->pdata[i])->kind;
        if (kind == FINDING_TIME_LIMIT || kind == FINDING_MEMORY_LIMIT)
            return;
    }
    g_autoptr(json_t) object = report_to_json(report);
    char *text = json_dumps(object, JSON_COMPACT);
    g_autoptr(GBytes) bytes = g_bytes_new_take(text, strlen(text));
    if (key)
        cache_write(key, bytes);
}
