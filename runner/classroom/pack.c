#include "runner/classroom/pack.h"

#include "checker/course/edition.h"
#include "checker/course/recording.h"
#include "checker/grade/why.h"
#include "checker/process/batch.h"

enum { MAX_PACK_MEMBERS = 20000, MAX_PACK_BYTES = 1 << 30 };

typedef struct {
    const PackPlan *plan;
    Packer *packer;
    GHashTable *added; // Lessons may provide the same file.
    unsigned done;
    GError *error;
} Packing;

typedef struct {
    const char *folder;
    GError *error;
} Unpacking;

uint32_t pack_draw_seed(void)
{
    return (uint32_t)g_random_int_range(1, G_MAXINT32);
}

// The simulator's answers are the same on every machine, so it is asked first.
static bool record(Lesson *lesson, Backend backend, GError **error)
{
    g_autoptr(Machine) simulator = machine_open(BACKEND_SIM, error);
    g_autoptr(GError) refusal = NULL;
    if (!simulator || grade_record(simulator, lesson, &refusal))
        return simulator && why_record(simulator, lesson, error);
    g_autoptr(Machine) machine = machine_open(backend, NULL);
    return machine && machine->gpu ? grade_record(machine, lesson, error)
                                   : fail(error, "%s", refusal->message);
}

static json_t *work(unsigned index, void *data)
{
    const PackPlan *plan = ((const Packing *)data)->plan;
    g_autoptr(GError) error = NULL;
    g_autoptr(Lesson) lesson = lesson_load(plan->course, plan->exercises->pdata[index],
                                           LESSON_TO_GRADE, plan->seed, &error);
    for (unsigned i = lesson && !plan->seed ? lesson->cases->len : 0; i-- > 0;)
        if (((const Case *)lesson->cases->pdata[i])->is_final)
            g_ptr_array_remove_index(lesson->cases, i);
    if (!lesson || (!plan->course->edition && !record(lesson, plan->backend, &error)))
        return json_pack("{s:o}", "error", json_text(error->message));
    g_autoptr(GBytes) recording = recording_write(lesson);
    return json_pack("{s:s}", "recording", g_bytes_get_data(recording, NULL));
}

static char *name_in_pack(const Packing *packing, const char *path)
{
    return g_strconcat(packing->plan->prefix, path + strlen(packing->plan->course->folder) + 1,
                       NULL);
}

static void add_text(const Packing *packing, const char *path, GBytes *text)
{
    g_autofree char *name = name_in_pack(packing, path);
    packer_add(packing->packer, name, text, false);
    g_bytes_unref(text);
}

static bool add_sources(const Packing *packing, const Exercise *exercise, GStrv names,
                        GError **error)
{
    for (char **own = names; *own; own++) {
        g_autofree char *path = path_beside(exercise->exercise_path, *own);
        g_autofree char *name = name_in_pack(packing, path);
        if (g_hash_table_add(packing->added, g_strdup(name)) &&
            !packer_add_file(packing->packer, name, path, error))
            return false;
    }
    return true;
}

static bool add_exercise(const Packing *packing, const Exercise *exercise, const json_t *result,
                         GError **error)
{
    const char *recording = json_text_member(result, "recording");
    if (!*recording)
        return fail(error, "cannot record the answers of `%s`. %s", exercise->id,
                    json_text_member(result, "error"));
    g_autoptr(Lesson) lesson =
        lesson_load(packing->plan->course, exercise, LESSON_TO_READ, 0, error);
    GBytes *yaml =
        lesson ? edition_write_lesson(exercise, packing->plan->keeps_explanations, error) : NULL;
    if (!yaml)
        return false;
    g_autofree char *path = recording_path(exercise);
    add_text(packing, exercise->lesson_path, yaml);
    add_text(packing, path, g_bytes_new_static(recording, strlen(recording)));
    // Whoever opens the pack writes the harness again.
    return add_sources(packing, exercise, exercise->names, error) &&
           add_sources(packing, exercise, lesson->provided + (lesson->harness != NULL), error);
}

static void on_done(unsigned index, const json_t *result, void *data)
{
    Packing *packing = data;
    if (!packing->error)
        add_exercise(packing, packing->plan->exercises->pdata[index], result, &packing->error);
    packing->plan->progress(++packing->done, packing->plan->exercises->len);
}

bool pack_allows_final(const Course *course, GError **error)
{
    return course->edition != EDITION_PRACTICE ||
           fail(error, "this course is a student pack. Final grading needs the whole course, "
                       "with its solutions");
}

bool pack_write(const PackPlan *plan, Packer *packer, GError **error)
{
    if (plan->seed && !pack_allows_final(plan->course, error))
        return false;
    if (!plan->seed && plan->course->edition == EDITION_FINAL)
        return fail(error,
                    "this course has only the final cases, so it cannot be packed for students");
    g_autoptr(GHashTable) added = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *mark_path = g_build_filename(plan->course->folder, EDITION_MARK, NULL);
    g_autofree char *contents_path = path_beside(mark_path, "course.yaml");
    g_autoptr(json_t) mark =
        json_pack("{s:i, s:b}", "format", PACK_FORMAT, "final", plan->seed != 0);
    Packing packing = {.plan = plan, .packer = packer, .added = added};
    add_text(&packing, mark_path, json_to_bytes(mark));
    add_text(&packing, contents_path, edition_write_contents(plan->course->title, plan->exercises));
    bool has_ended = batch_run(&(Batch){plan->exercises->len, work, on_done, &packing}, error);
    g_autoptr(GError) first = packing.error;
    return has_ended && (!first || fail(error, "%s", first->message));
}

static bool unpack(const Member *member, void *data)
{
    Unpacking *unpacking = data;
    if (unpacking->error || member->is_folder)
        return true;
    if (!member->is_file)
        return fail(&unpacking->error, "`%s` is a link, or lies outside the pack", member->path);
    g_autofree char *path = g_build_filename(unpacking->folder, member->path, NULL);
    g_autoptr(GBytes) text = member_read(member, MAX_PACK_BYTES / 4, &unpacking->error);
    return text && files_write(path, text, &unpacking->error);
}

Course *pack_open_course(const char *path, GError **error)
{
    if (!path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return course_load(path, error);
    g_autofree char *folder = files_make_scratch(error);
    if (!folder)
        return NULL;
    g_autofree char *mark = g_build_filename(folder, EDITION_MARK, NULL);
    Unpacking unpacking = {folder, NULL};
    bool is_read = bundle_walk(path, &(Allowance){MAX_PACK_BYTES, MAX_PACK_MEMBERS}, unpack,
                               &unpacking, error);
    if (is_read && (unpacking.error || !g_file_test(mark, G_FILE_TEST_EXISTS)))
        is_read = fail(error, "%s is not a pack: %s", path,
                       unpacking.error ? unpacking.error->message : "`cufix pack` did not make it");
    g_clear_error(&unpacking.error);
    Course *course = is_read ? course_load(folder, error) : NULL;
    if (course)
        course->is_scratch = true;
    else
        files_remove_tree(folder);
    return course;
}
