#include "runner/classroom/intake.h"

#include "checker/course/harness.h"

#include "runner/classroom/layout.h"
#include "runner/classroom/names.h"
#include "runner/classroom/sink.h"

#include <glib/gstdio.h>

enum {
    MAX_DEPTH = 3, // Of archives within a student's archive.
    MAX_ARCHIVE_BYTES = 64 << 20,
    STUDENT_BYTES = 256 << 20,
    STUDENT_MEMBERS = 20000,

    SHOWN_LEFTOVERS = 10,
};

typedef struct {
    Class *class;
    const char *owner;
    const Roster *roster;
    const char *wrapper;
    GHashTable *lessons; // By the folded name of each file in the course. NULL if it is not graded.
    GHashTable *students; // By number and name together.
    Leftovers *leftovers;
    FILE *list;
    GError *error;
} Intake;

// Where a member lies.
typedef struct {
    Intake *intake;
    Student *student;
    const char *archive; // Its whole path, or NULL.
    uint64_t upload;
    unsigned copy;      // The numbers of resubmission along the way.
    const char *origin; // As in Pick.
    bool is_late;
    bool is_pack; // The student has handed the course back.
    int depth;
    Allowance *allowance;
} Spot;

static void leave_over(const Intake *intake, const Student *student, const char *path,
                       const char *why, bool is_notable)
{
    table_write_texts(intake->list, (const char *[]){student ? student->name : "", path, why,
                                                     is_notable ? "yes" : "", NULL});
    intake->leftovers->unused++;
    if (is_notable && intake->leftovers->notable++ < SHOWN_LEFTOVERS)
        g_ptr_array_add(intake->leftovers->lines, g_strdup_printf("`%s`: %s", path, why));
}

static const char *own_name(const Lesson *lesson, const char *name)
{
    g_autofree char *wanted = g_utf8_casefold(name, -1);
    for (char **own = lesson->exercise->names; *own; own++) {
        g_autofree char *folded = g_utf8_casefold(*own, -1);
        if (g_str_equal(folded, wanted))
            return *own;
    }
    return NULL;
}

static const Lesson *find_lesson(const Intake *intake, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_hash_table_lookup(intake->lessons, folded);
}

static bool is_known_to_course(const Intake *intake, const char *name)
{
    g_autofree char *folded = g_utf8_casefold(name, -1);
    return g_hash_table_contains(intake->lessons, folded);
}

static void leave_unknown(const Spot *spot, const char *path, const char *name)
{
    bool is_known = is_known_to_course(spot->intake, name);
    bool is_plain = g_regex_match_simple("\\.(md|txt|pdf|docx?|png|jpe?g|o|out)$|^makefile$", name,
                                         G_REGEX_CASELESS, 0) &&
                    !strstr(name, ".cu.");
    leave_over(
        spot->intake, spot->student, path,
        is_known
            ? "it is provided by the course, or belongs to an exercise that is not being graded"
            : "no exercise has a file of that name",
        !is_known && !is_plain);
}

// Work beats an untouched file. Otherwise only what came the same way can be told apart, by
// Canvas's number or by that of a resubmission.
static int compare_versions(const Pick *pick, const Pick *known)
{
    if (pick->is_untouched != known->is_untouched)
        return pick->is_untouched ? -1 : 1;
    if (g_strcmp0(pick->origin, known->origin) != 0)
        return 0;
    return pick->upload != known->upload ? (pick->upload > known->upload ? 1 : -1)
                                         : (int)pick->copy - (int)known->copy;
}

static void take_source(const Spot *spot, const char *path, const Lesson *lesson, const char *name,
                        GBytes *text)
{
    Intake *intake = spot->intake;
    Student *student = spot->student;
    g_autofree char *staged = class_student_path(intake->class, student->key, name);
    g_autofree char *original = path_beside(lesson->exercise->exercise_path, name);
    Pick *known = student_find_file(student, name);
    Pick pick = {name,         NULL,       (char *)spot->origin, NULL,
                 spot->upload, spot->copy, spot->is_late,        files_has_content(original, text)};
    int order = known ? compare_versions(&pick, known) : 1;
    if (known && files_has_content(staged, text)) {
        leave_over(intake, student, path, "it is the same as another file", false);
        known->upload = order > 0 ? pick.upload : known->upload;
        known->copy = order > 0 ? pick.copy : known->copy;
        known->is_late &= pick.is_late;
        return;
    }
    if (known)
        leave_over(intake, student, order > 0 ? known->path : path,
                   order ? "a later version is graded"
                         : "another, different file has the same name",
                   true);
    if (order == 0 && !known->rival)
        known->rival = g_strdup(path);
    if (order <= 0)
        return;
    pick.path = g_strdup(path);
    pick.origin = g_strdup(spot->origin);
    if (known) {
        pick.rival = g_steal_pointer(&known->rival);
        g_array_remove_index_fast(student->files, (unsigned)(known - (Pick *)student->files->data));
    }
    g_array_append_val(student->files, pick);
    if (!intake->error)
        files_write(staged, text, &intake->error);
}

static bool visit_own(const Member *member, void *data);

static void take_archive(const Spot *spot, const Member *member, const char *path, const char *name)
{
    g_autoptr(GError) error = NULL;
    Allowance allowance = {STUDENT_BYTES, STUDENT_MEMBERS};
    Spot inner = *spot;
    inner.archive = path;
    inner.origin = spot->origin ? spot->origin : name;
    inner.depth++;
    inner.allowance = spot->allowance ? spot->allowance : &allowance;
    g_autoptr(GBytes) bytes =
        inner.depth > MAX_DEPTH ? NULL : member_read(member, MAX_ARCHIVE_BYTES, &error);
    if (!bytes || !bundle_walk_bytes(bytes, inner.allowance, visit_own, &inner, &error))
        leave_over(spot->intake, spot->student, path,
                   error ? error->message : "it lies inside too many other archives", true);
}

// `own` is the path among the student's files.
static void take(Spot spot, const Member *member, const char *own)
{
    Intake *intake = spot.intake;
    g_autofree char *path =
        spot.archive ? g_strconcat(spot.archive, "/", member->path, NULL) : g_strdup(member->path);
    g_autofree char *given = g_path_get_basename(own);
    unsigned copy = 0;
    g_autofree char *name =
        is_known_to_course(intake, given) ? g_strdup(given) : names_strip_copy(given, &copy);
    const Lesson *lesson = find_lesson(intake, name);
    g_autoptr(GError) error = NULL;
    spot.copy += copy;
    if (!member->is_file) {
        leave_over(intake, spot.student, path, "it is a link, or its path leads out of the archive",
                   true);
    } else if (lesson) {
        g_autoptr(GBytes) text = member_read(member, MAX_SOURCE_BYTES, &error);
        if (text)
            take_source(&spot, path, lesson, own_name(lesson, name), text);
        else
            json_object_set_new(spot.student->troubles, lesson->exercise->id,
                                json_sprintf("`%s` cannot be read: %s", path, error->message));
    } else if (bundle_is_archive_name(name)) {
        take_archive(&spot, member, path, name);
    } else {
        leave_unknown(&spot, path, given);
    }
}

static bool visit_own(const Member *member, void *data)
{
    Spot *spot = data;
    if (g_str_equal(member->path, EDITION_MARK)) // A pack has this first.
        leave_over(spot->intake, spot->student, spot->archive, "it is a pack of the course", false);
    spot->is_pack |= g_str_equal(member->path, EDITION_MARK);
    if (!member->is_folder && !spot->is_pack && !names_is_litter(member->path))
        take(*spot, member, member->path);
    return true;
}

// What an earlier run copied may since have been withdrawn. Its reports stay.
static Student *meet(Intake *intake, const char *name, const char *id)
{
    g_autofree char *letters = id ? names_fold(name) : g_strdup(name);
    g_autofree char *key = g_strconcat(id ? id : "", "/", letters, NULL);
    Student *student = g_hash_table_lookup(intake->students, key);
    if (student)
        return student;
    student = class_add_student(intake->class, name, id);
    g_hash_table_insert(intake->students, g_steal_pointer(&key), student);
    g_autofree char *folder = class_student_path(intake->class, student->key, NULL);
    g_auto(GStrv) names = files_list(folder);
    for (char **old = names; *old; old++) {
        g_autofree char *path = g_build_filename(folder, *old, NULL);
        if (find_lesson(intake, *old))
            g_remove(path);
    }
    if (g_mkdir_with_parents(folder, 0777) != 0 && !intake->error)
        fail_errno(&intake->error, "cannot make the folder %s", folder);
    return student;
}

static Sender *find_sender(const Intake *intake, const char *path, bool is_folder)
{
    g_autoptr(Sender) numbered =
        intake->roster && !is_folder ? sender_parse_numbered_name(path) : NULL;
    g_autoptr(GPtrArray) groups =
        numbered ? roster_find_groups(intake->roster, numbered->name) : NULL;
    return groups && groups->len > 0 ? g_steal_pointer(&numbered) : sender_parse(path, is_folder);
}

static bool visit(const Member *member, void *data)
{
    Intake *intake = data;

    if (!g_str_has_prefix(member->path, intake->wrapper) && member->is_folder)
        return true;
    const char *path =
        member->path +
        (g_str_has_prefix(member->path, intake->wrapper) ? strlen(intake->wrapper) : 0);
    g_autoptr(Sender) sender =
        intake->owner || !member->is_inside ? NULL : find_sender(intake, path, member->is_folder);
    if (!sender && !intake->owner) {
        leave_over(intake, NULL, member->path,
                   member->is_file ? "its name does not say whose it is"
                                   : "it is a link, or its path leads out of the archive",
                   true);
        return false;
    }
    Spot spot = {
        .intake = intake,
        .student = meet(intake, sender ? sender->name : intake->owner, sender ? sender->id : NULL),
        .upload = sender ? sender->upload : 0,
        .is_late = sender && sender->is_late};
    spot.student->platform = sender ? sender->platform : PLATFORM_NONE;
    if (!member->is_folder)
        take(spot, member, sender ? sender->rest : path);
    return true;
}

// A student who changed only an exercise's other files may have left out its first.
static bool settle(const Class *class, Student *student, const Lesson *lesson, GError **error)
{
    const Exercise *exercise = lesson->exercise;
    for (char **name = exercise->names; *name; name++) {
        const Pick *file = student_find_file(student, *name);
        student->is_late |= file && file->is_late;
        if (file && file->rival)
            json_object_set_new(
                student->troubles, exercise->id,
                json_sprintf(
                    "`%s` and `%s` differ, and neither is known to be the later. Remove one.",
                    file->path, file->rival));
    }
    if (!student_handed_in(student, lesson) || student_find_file(student, exercise->names[0]))
        return true;
    g_autofree char *path = class_student_path(class, student->key, exercise->names[0]);
    g_autoptr(GBytes) text = files_read(exercise->exercise_path, MAX_SOURCE_BYTES, error);
    return text && files_write(path, text, error);
}

static bool note_course_file(const Member *member, void *lessons)
{
    g_autofree char *name = g_path_get_basename(member->path);
    if (!member->is_folder)
        g_hash_table_insert(lessons, g_utf8_casefold(name, -1), NULL);
    return true;
}

// Those whom an earlier run graded must not drop out of the results unseen.
static bool check_no_one_left(const Class *class, const char *submissions, GError **error)
{
    g_autofree char *folder = class_student_path(class, NULL, NULL);
    g_auto(GStrv) keys = files_list(folder);
    for (char **key = keys; *key; key++) {
        g_autofree char *reports = class_reports_path(class, *key);
        if (!g_hash_table_contains(class->keys, *key) && g_file_test(reports, G_FILE_TEST_IS_DIR))
            return fail(error,
                        "%s/%s was graded before, and is not in %s. Grade the whole class "
                        "together, or remove that folder, or start afresh with `--output`",
                        folder, *key, submissions);
    }
    return true;
}

bool intake_gather(Class *class, const char *submissions, const char *owner, const Roster *roster,
                   Leftovers *leftovers, GError **error)
{
    g_autoptr(GHashTable) lessons = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) students = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *exercises = g_build_filename(class->course->folder, "exercises", NULL);
    bundle_walk(exercises, &(Allowance){G_MAXINT, G_MAXINT}, note_course_file, lessons, NULL);
    for (unsigned i = 0; i < class->course->exercises->len; i++) {
        const Exercise *exercise = class->course->exercises->pdata[i];
        g_autoptr(GBytes) harness = lesson_find_harness(class->course, exercise);
        g_autofree char *name = harness_name(exercise->id);
        if (harness)
            g_hash_table_insert(lessons, g_utf8_casefold(name, -1), NULL);
    }
    for (unsigned i = 0; i < class->lessons->len; i++)
        for (char **name = class_lesson(class, i)->exercise->names; *name; name++)
            if (!g_strv_contains((const char *const *)class_lesson(class, i)->provided, *name))
                g_hash_table_insert(lessons, g_utf8_casefold(*name, -1), class->lessons->pdata[i]);
    g_autoptr(Sink) list = sink_open(class->folder, "unmatched.csv", error);
    if (!list)
        return false;
    fputs(BYTE_ORDER_MARK, list->stream);
    table_write_texts(list->stream, (const char *[]){"student", "file", "why it was not graded",
                                                     "worth a look", NULL});
    g_autofree char *wrapper =
        owner ? g_strdup("") : layout_find_wrapper(class, submissions, error);
    Intake intake = {class,    owner,     roster,       wrapper, lessons,
                     students, leftovers, list->stream, NULL};
    if (owner)
        meet(&intake, owner, NULL);
    bool is_gathered = wrapper && layout_walk(class, submissions, visit, &intake, error) &&
                       (!intake.error || fail(error, "%s", intake.error->message));

    g_clear_error(&intake.error);
    for (unsigned i = 0; is_gathered && i < class->students->len * class->lessons->len; i++)
        is_gathered = settle(class, class->students->pdata[i / class->lessons->len],
                             class_lesson(class, i % class->lessons->len), error);
    return is_gathered && check_no_one_left(class, submissions, error) && sink_close(list, error);
}
