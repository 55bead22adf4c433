#include "runner/classroom/marking.h"

#include "checker/grade/why.h"
#include "checker/process/batch.h"

enum { MAX_REPORT_BYTES = 64 << 20, KEPT_OUTPUT_BYTES = 4096 };

typedef struct {
    const Class *class;
    Machine *machine;
    const GArray *submissions;
    Progress *progress;
    unsigned done;
} Marking;

static char *report_path(const Class *class, Submission submission)
{
    g_autofree char *folder = class_reports_path(class, submission.key);
    return g_strdup_printf("%s/%s.json", folder,
                           class_lesson(class, submission.lesson)->exercise->id);
}

GPtrArray *submission_read(const Class *class, Submission submission, GError **error)
{
    const Exercise *exercise = class_lesson(class, submission.lesson)->exercise;
    g_autofree char *path = class_student_path(class, submission.key, exercise->names[0]);
    return attempt_read(exercise, path, error);
}

static char *make_digest(const Class *class, Submission submission, const GPtrArray *attempt)
{
    g_autofree char *own = attempt ? attempt_digest(attempt) : g_strdup("");
    return g_strconcat(own, "-", class->fingerprints->pdata[submission.lesson], NULL);
}

static bool store(const Class *class, Submission submission, const GPtrArray *attempt,
                  Report *report, GError **error)
{
    g_autofree char *path = report_path(class, submission);
    g_autofree char *digest = make_digest(class, submission, attempt);
    report_shorten_output(report, KEPT_OUTPUT_BYTES);
    return json_store(path,
                      json_pack("{s:i, s:s, s:o}", "format", RESULTS_FORMAT, "digest", digest,
                                "report", report_to_json(report)),
                      error);
}

Report *submission_recall(const Class *class, Submission submission)
{
    g_autofree char *path = report_path(class, submission);
    g_autoptr(json_t) stored = json_read_stored(path, RESULTS_FORMAT, MAX_REPORT_BYTES, NULL);
    g_autoptr(GPtrArray) attempt = stored ? submission_read(class, submission, NULL) : NULL;
    g_autofree char *digest = make_digest(class, submission, attempt);
    if (class->is_partial)
        strchr(digest, '-')[1] = '\0';
    return g_str_has_prefix(json_text_member(stored, "digest"), digest)
               ? report_from_json(json_object_get(stored, "report"))
               : NULL;
}

bool submission_is_done(const Class *class, Submission submission)
{
    g_autoptr(Report) report = submission_recall(class, submission);
    return report && report->verdict != VERDICT_ERROR;
}

bool submission_give_up(const Class *class, Submission submission, const char *why, GError **error)
{
    g_autoptr(GPtrArray) attempt = submission_read(class, submission, NULL);
    g_autoptr(Report) report = report_new();
    report_conclude(report, VERDICT_ERROR, "%s", why);
    return store(class, submission, attempt, report, error);
}

// A member's work is their group's.
static bool is_wanted(const Student *student, const Student *only)
{
    return !student->group && (!only || student == student_sender(only));
}

// The report on a program that reads a clock holds only for the run that made it.
static bool is_settled(const Class *class, Submission submission)
{
    g_autoptr(Report) report = submission_recall(class, submission);
    g_autofree char *path = report_path(class, submission);
    if (report && report->may_vary)
        files_remove_tree(path);
    return report && report->verdict != VERDICT_ERROR && !report->may_vary;
}

GArray *marking_list_pending(const Class *class, const Student *only)
{
    GArray *submissions = g_array_new(FALSE, FALSE, sizeof(Submission));
    const Student *student = NULL;
    for (unsigned i = 0; (student = class_student_or_group(class, i)); i++) {
        for (Submission submission = {student->key, 0};
             submission.lesson < class->lessons->len && is_wanted(student, only);
             submission.lesson++) {
            const Lesson *lesson = class_lesson(class, submission.lesson);
            if (student_handed_in(student, lesson) &&
                !json_object_get(student->troubles, lesson->exercise->id) &&
                !is_settled(class, submission))
                g_array_append_val(submissions, submission);
        }
    }
    return submissions;
}

void marking_forget(const Class *class, const Student *only)
{
    const Student *student = NULL;
    for (unsigned i = 0; (student = class_student_or_group(class, i)); i++) {
        g_autofree char *folder = class_reports_path(class, student->key);
        if (is_wanted(student, only))
            files_remove_tree(folder);
    }
}

bool marking_check_machine(bool is_disposable, GError **error)
{
    return is_disposable || sandbox_is_complete() ||
           fail(error, "this kernel cannot confine students' programs, which takes Landlock (Linux "
                       "5.13) and seccomp. Grade on another "
                       "machine, or say `--disposable` if this one is a container that holds "
                       "nothing of value and will be thrown away");
}

// A job that is being stopped has nothing to say of its submission.
static json_t *work(unsigned index, void *data)
{
    const Marking *marking = data;
    Submission submission = g_array_index(marking->submissions, Submission, index);
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) attempt = submission_read(marking->class, submission, &error);
    processes_limit_cores(MAX(processes_core_count() / marking->submissions->len, 1));
    g_autoptr(Report) report =
        attempt
            ? grade_submission(marking->machine, class_lesson(marking->class, submission.lesson),
                               attempt, DETAIL_FEEDBACK)
            : NULL;
    if (report && processes_may_go_on(&error))
        store(marking->class, submission, attempt, report, &error);
    return json_pack("{s:o}", "error", json_text(error ? error->message : ""));
}

static void on_done(unsigned index, const json_t *result, void *data)
{
    Marking *marking = data;
    const char *why =
        result ? json_text_member(result, "error") : "cufix itself stopped while grading this.";
    if (*why)
        submission_give_up(marking->class, g_array_index(marking->submissions, Submission, index),
                           why, NULL);
    marking->progress(++marking->done, marking->submissions->len);
}

// A GPU may be given up halfway, so its answers are looked up for each submission.
static bool record_answers(const Class *class, Machine *machine, const GArray *submissions,
                           GError **error)
{
    g_autofree bool *is_recorded = g_new0(bool, class->lessons->len);
    for (unsigned i = 0; i < submissions->len && !machine->gpu && !class->course->edition; i++) {
        unsigned lesson = g_array_index(submissions, Submission, i).lesson;
        if (!is_recorded[lesson] && (!grade_record(machine, class->lessons->pdata[lesson], error) ||
                                     !why_record(machine, class->lessons->pdata[lesson], error)))
            return false;
        is_recorded[lesson] = true;
    }
    return true;
}

bool marking_run(Class *class, const GArray *submissions, Progress *progress, GError **error)
{
    if (submissions->len == 0)
        return true;
    processes_begin();
    g_autoptr(Machine) machine = marking_check_machine(class->is_disposable, error)
                                     ? machine_open(class->backend, error)
                                     : NULL;
    bool is_ready = machine && record_answers(class, machine, submissions, error);
    processes_end();
    if (is_ready)
        progress(0, submissions->len);
    return is_ready && batch_run(&(Batch){submissions->len, work, on_done,
                                          &(Marking){class, machine, submissions, progress, 0}},
                                 error);
}
