#include "runner/classroom/results.h"

#include "runner/classroom/exports.h"
#include "runner/classroom/gradebook.h"
#include "runner/classroom/handback.h"
#include "runner/classroom/sink.h"

static const Export *const exports[] = {&export_csv, &export_json, &export_junit};

static bool write_gradebook(const Class *class, const Register *list, GError **error)
{
    g_autoptr(Sink) sink = sink_open(class->folder, "gradebook.csv", error);
    if (sink)
        gradebook_write(list->roster->table, sink->stream);
    return sink && register_save(list, class, error) && sink_close(sink, error);
}

// The changes are saved before the marks are, so that a kill cannot lose them.
bool results_write(const Class *class, const Register *list, History *history, Summary *summary,
                   GError **error)
{
    bool has_book = list->column >= 0;
    g_autoptr(GPtrArray) sinks = g_ptr_array_new_with_free_func((GDestroyNotify)sink_free);
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++) {
        Sink *sink = sink_open(class->folder, exports[i]->name, error);
        if (!sink)
            return false;
        g_ptr_array_add(sinks, sink);
        exports[i]->start(sink->stream, class);
    }
    handback_sweep(class);
    const Student *student = NULL;
    for (unsigned number = 0; (student = class_student_or_group(class, number)); number++) {
        g_autoptr(Sheet) sheet = sheet_new(class, student);
        if (!handback_write(sheet, error))
            return false;
        if (number >= class->students->len)
            continue;
        if (has_book)
            gradebook_enter(list, sheet);
        for (size_t i = 0; i < G_N_ELEMENTS(exports); i++)
            exports[i]->add(((Sink *)sinks->pdata[i])->stream, sheet, number == 0);
        g_autofree char *change = history_compare(history, sheet);
        summary_add(summary, sheet, change);
    }
    if (!history_save(history, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(exports); i++) {
        fputs(exports[i]->ending, ((Sink *)sinks->pdata[i])->stream);
        if (!sink_close(sinks->pdata[i], error))
            return false;
    }
    return !has_book || write_gradebook(class, list, error);
}

// It has only the exercises that someone handed in, so that no later one's cases get out.
bool results_write_final_cases(const Class *class, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) exercises = g_ptr_array_new();
    for (unsigned i = 0; i < class->lessons->len && !class->course->edition; i++) {
        bool is_wanted = false;
        for (unsigned j = 0; j < class->students->len && !is_wanted; j++)
            is_wanted = student_handed_in(class->students->pdata[j], class_lesson(class, i));
        if (is_wanted)
            g_ptr_array_add(exercises, (Exercise *)class_lesson(class, i)->exercise);
    }
    g_autoptr(Packer) packer = packer_new();
    g_autofree char *path = g_build_filename(class->folder, FINAL_CASES, NULL);
    return exercises->len == 0 || (pack_write(&(PackPlan){class->course, exercises, class->seed,
                                                          false, class->backend, "", progress},
                                              packer, error) &&
                                   packer_save(packer, path, error));
}
