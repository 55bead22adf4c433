#include "runner/classroom/class.h"

#include "checker/course/recording.h"
#include "runner/classroom/privacy.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

#define RECORD "run.json"

enum { RECORD_FORMAT = 2, MAX_RECORD_BYTES = 1 << 20, MAX_KEY_LETTERS = 40 };

static void pick_clear(void *data)
{
    Pick *pick = data;
    g_free(pick->path);
    g_free(pick->origin);
    g_free(pick->rival);
}

static void student_free(void *data)
{
    Student *student = data;
    g_free(student->key);
    g_free(student->name);
    g_free(student->id);
    g_free(student->late_by);
    g_free(student->mismatch);
    json_decref(student->logins);
    g_array_unref(student->files);
    json_decref(student->troubles);
    json_decref(student->overrides);
    g_free(student);
}

static void add_content(CacheKey *key, const char *path)
{
    g_autoptr(GBytes) text = files_read(path, SIZE_MAX, NULL);
    cache_key_add(key, text ? g_bytes_get_data(text, NULL) : "", text ? g_bytes_get_size(text) : 0);
}

// By content, since other machines and later runs must agree on it.
static char *make_fingerprint(const Lesson *lesson)
{
    const Exercise *exercise = lesson->exercise;
    g_autoptr(CacheKey) key = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *recording = recording_path(exercise);

    add_content(key, exercise->lesson_path);
    add_content(key, recording);
    for (int is_own = 0; is_own <= 1; is_own++) {
        for (char **name = is_own ? exercise->names : lesson->provided; *name; name++) {
            g_autofree char *original = path_beside(exercise->exercise_path, *name);
            g_autofree char *solution =
                is_own ? attempt_solution_path(exercise, *name) : g_strdup("");
            add_content(key, original);
            add_content(key, solution);
        }
    }
    for (unsigned i = 0; i < lesson->cases->len; i++) {
        g_autofree char *digest = case_digest(lesson->cases->pdata[i]);
        cache_key_add(key, digest, strlen(digest));
    }
    return g_strdup(g_checksum_get_string(key));
}

static bool load_lessons(Class *class, const char *const *names, GError **error)
{
    g_autoptr(GPtrArray) exercises = (class->course = pack_open_course(class->course_path, error))
                                         ? course_choose(class->course, names, error)
                                         : NULL;
    if (exercises && !pack_allows_final(class->course, error))
        return false;
    for (unsigned i = 0; exercises && i < exercises->len; i++) {
        Lesson *lesson =
            lesson_load(class->course, exercises->pdata[i], LESSON_TO_GRADE, class->seed, error);
        if (!lesson)
            return false;
        g_ptr_array_add(class->lessons, lesson);
        g_ptr_array_add(class->fingerprints, make_fingerprint(lesson));
    }
    return exercises != NULL;
}

static Class *class_new(const char *folder)
{
    Class class = {.folder = g_canonicalize_filename(folder, NULL),
                   .lessons = g_ptr_array_new_with_free_func((GDestroyNotify)lesson_free),
                   .fingerprints = g_ptr_array_new_with_free_func(g_free),
                   .students = g_ptr_array_new_with_free_func(student_free),
                   .groups = g_ptr_array_new_with_free_func(student_free),
                   .keys = g_hash_table_new(g_str_hash, g_str_equal),
                   .lock = -1};
    return g_memdup2(&class, sizeof class);
}

static GStrv recorded_ids(const json_t *record)
{
    const json_t *ids = json_object_get(record, "exercises");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (size_t i = 0; i < json_array_size(ids); i++)
        if (json_is_string(json_array_get(ids, i)))
            g_strv_builder_add(builder, json_string_value(json_array_get(ids, i)));
    return g_strv_builder_end(builder);
}

static bool take_folder(Class *class, GError **error)
{
    g_autofree char *path = g_build_filename(class->folder, ".lock", NULL);
    g_auto(GStrv) names = files_list(class->folder);
    if (*names && !g_strv_contains((const char *const *)names, ".lock") &&
        !g_strv_contains((const char *const *)names, RECORD))
        return fail(error, "%s holds other files. Choose a folder for the results with `--output`",
                    class->folder);
    if (!privacy_close(class->folder, error))
        return false;
    privacy_begin(class->folder);
    if (g_mkdir_with_parents(class->folder, 0700) != 0 ||
        (class->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
        return fail_errno(error, "cannot write in %s", class->folder);
    return flock(class->lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           fail(error, "another `cufix grade` is at work in %s", class->folder);
}

// Format 1 has the full reports in the students' own folders.
static bool migrate(const Class *class, const json_t *record, GError **error)
{
    g_autofree char *students = class_student_path(class, NULL, NULL);
    g_autofree char *reports = class_reports_path(class, NULL);
    g_auto(GStrv) keys = files_list(students);
    for (char **key = keys; *key && json_int_member(record, "format") == 1; key++) {
        g_autofree char *from = class_student_path(class, *key, "reports");
        g_autofree char *to = class_reports_path(class, *key);
        if (g_file_test(from, G_FILE_TEST_IS_DIR) &&
            (g_mkdir_with_parents(reports, 0777) != 0 || g_rename(from, to) != 0))
            return fail_errno(error, "cannot move %s to %s", from, to);
    }
    return true;
}

// Another assignment must not inherit this one's overrides, or a seed that students have seen.
static bool save_record(const Class *class, const char *path, const json_t *before, GError **error)
{
    g_autoptr(json_t) ids = json_array();
    for (unsigned i = 0; i < class->lessons->len; i++)
        json_array_append_new(ids, json_string(class_lesson(class, i)->exercise->id));
    if (before && !json_equal(ids, json_object_get(before, "exercises")))
        return fail(error,
                    "%s holds the results of other exercises. Name the same ones to go on with "
                    "those, or choose another folder with `--output`",
                    class->folder);
    return migrate(class, before, error) &&
           json_store(path,
                      json_pack("{s:i, s:I, s:o, s:O, s:s, s:b}", "format", RECORD_FORMAT, "seed",
                                (json_int_t) class->seed, "course", json_text(class->course_path),
                                "exercises", ids, "backend", backend_names[class->backend],
                                "disposable", class->is_disposable),
                      error);
}

Class *class_open(const ClassPlan *plan, GError **error)
{
    g_autoptr(Class) class = class_new(plan->folder);
    g_autofree char *path = g_build_filename(class->folder, RECORD, NULL);
    bool is_resumed = g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(json_t) before =
        is_resumed ? json_read_stored(path, RECORD_FORMAT, MAX_RECORD_BYTES, error) : NULL;
    g_auto(GStrv) ids = recorded_ids(before);
    class->course_path = plan->course_path ? g_canonicalize_filename(plan->course_path, NULL)
                                           : json_dup_member(before, "course");
    class->seed = plan->seed ? plan->seed
                  : before   ? (uint32_t)json_integer_value(json_object_get(before, "seed"))
                             : pack_draw_seed();
    class->backend = plan->backend;
    class->is_disposable = plan->is_disposable;
    class->is_partial = plan->is_partial;
    if (before && plan->is_partial &&
        class->seed != json_integer_value(json_object_get(before, "seed"))) {
        fail(error, "a class has one seed, so one student cannot be graded with another");
        return NULL;
    }
    if ((is_resumed && !before) ||
        !load_lessons(class,
                      *plan->names || !plan->is_partial ? plan->names : (const char *const *)ids,
                      error) ||
        !take_folder(class, error) || !save_record(class, path, before, error))
        return NULL;
    course_add_secret(class->course, class->folder);
    return g_steal_pointer(&class);
}

Class *class_visit(const char *folder, GError **error)
{
    g_autoptr(Class) class = class_new(folder);
    g_autofree char *path = g_build_filename(class->folder, RECORD, NULL);
    g_autoptr(json_t) record = json_read_stored(path, RECORD_FORMAT, MAX_RECORD_BYTES, error);
    g_auto(GStrv) ids = recorded_ids(record);
    class->course_path = json_dup_member(record, "course");
    class->seed = (uint32_t)json_integer_value(json_object_get(record, "seed"));
    for (Backend backend = 0; backend_names[backend]; backend++)
        class->backend = g_str_equal(json_text_member(record, "backend"), backend_names[backend])
                             ? backend
                             : class->backend;
    class->is_disposable = json_is_true(json_object_get(record, "disposable"));
    if (!record || !load_lessons(class, (const char *const *)ids, error))
        return NULL;
    privacy_begin(class->folder);
    course_add_secret(class->course, class->folder);
    return g_steal_pointer(&class);
}

void class_free(Class *class)
{
    g_hash_table_unref(class->keys);
    g_ptr_array_unref(class->groups);
    g_ptr_array_unref(class->students);
    g_ptr_array_unref(class->fingerprints);
    g_ptr_array_unref(class->lessons);
    g_clear_pointer(&class->course, course_free);
    close(class->lock);
    g_free(class->course_path);
    g_free(class->folder);
    g_free(class);
}

// A name that is too long or too odd for a folder gets a digest, so that no two share one.
static char *make_key(const char *name, const char *id)
{
    g_autofree char *whole = id ? g_strconcat(name, "_", id, NULL) : g_strdup(name);
    if (g_regex_match_simple("^[\\pL\\pN][\\pL\\pM\\pN ,._'@-]{0,59}\\z", whole, 0, 0))
        return g_steal_pointer(&whole);
    g_autofree char *folded = names_fold(whole);
    g_autofree char *start =
        g_utf8_substring(folded, 0, MIN(g_utf8_strlen(folded, -1), MAX_KEY_LETTERS));
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, whole, -1);
    return g_strdup_printf("%s+%.12s", start, digest);
}

Student *class_add_student(Class *class, const char *name, const char *id)
{
    g_autofree char *plain = make_key(name, id);
    char *key = g_strdup(plain);
    for (unsigned namesakes = 2; g_hash_table_contains(class->keys, key); namesakes++) {
        g_free(key);
        key = g_strdup_printf("%s+%u", plain, namesakes);
    }
    g_hash_table_add(class->keys, key);
    Student student = {.key = key,
                       .name = g_strdelimit(names_tame(name), "\n", ' '),
                       .id = g_strdup(id),
                       .logins = json_object(),
                       .files = g_array_new(FALSE, FALSE, sizeof(Pick)),
                       .troubles = json_object(),
                       .overrides = json_object()};
    g_array_set_clear_func(student.files, pick_clear);
    g_ptr_array_add(class->students, g_memdup2(&student, sizeof student));
    return class->students->pdata[class->students->len - 1];
}

Student *class_student_or_group(const Class *class, unsigned index)
{
    unsigned count = class->students->len;
    return index < count                        ? class->students->pdata[index]
           : index - count < class->groups->len ? class->groups->pdata[index - count]
                                                : NULL;
}

// The number in a group's folder may be any student's too, so it does not name the group.
Student *class_find_student(const Class *class, const char *name, GError **error)
{
    g_autofree char *wanted = names_fold(name);
    g_autofree char *lower = g_ascii_strdown(name, -1);
    Student *found = NULL;
    unsigned count = 0;
    for (int is_loose = 0; is_loose <= 1 && !found; is_loose++) {
        Student *student = NULL;
        for (unsigned i = 0; (student = class_student_or_group(class, i)); i++) {
            g_autofree char *folded = is_loose ? names_fold(student->name) : NULL;
            const char *id = i < class->students->len ? student->id : NULL;
            if (is_loose ? *wanted && g_str_equal(folded, wanted)
                         : g_str_equal(student->key, name) || g_strcmp0(id, name) == 0 ||
                               json_object_get(student->logins, lower)) {
                found = student;
                count++;
            }
        }
    }
    if (count != 1)
        fail(error,
             count ? "more than one student is called `%s`. Give the ID, or the name of their "
                     "folder in %s/students"
                   : "there is no student `%s`. %s/grades.csv lists them",
             name, class->folder);
    return count == 1 ? found : NULL;
}

char *class_student_path(const Class *class, const char *key, const char *name)
{
    return g_build_filename(class->folder, "students", key, name, NULL);
}

char *class_reports_path(const Class *class, const char *key)
{
    return g_build_filename(class->folder, "reports", key, NULL);
}

const Student *student_sender(const Student *student)
{
    return student->group ? student->group : student;
}

Pick *student_find_file(const Student *student, const char *name)
{
    for (unsigned i = 0; i < student->files->len; i++)
        if (g_str_equal(g_array_index(student->files, Pick, i).name, name))
            return &g_array_index(student->files, Pick, i);
    return NULL;
}

bool student_handed_in(const Student *student, const Lesson *lesson)
{
    const Student *sender = student_sender(student);
    bool has_file = json_object_get(sender->troubles, lesson->exercise->id) != NULL;
    for (char **name = lesson->exercise->names; *name; name++)
        has_file |= student_find_file(sender, *name) != NULL;
    return has_file && !student->is_draft;
}

const Lesson *class_lesson(const Class *class, unsigned index)
{
    return class->lessons->pdata[index];
}
