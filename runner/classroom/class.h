// One grading of a class, and the folder that holds it. docs/grading.md has its layout.
//
// Files are copied into that folder, each is graded into a report of its own there, and every
// output is then made from those reports, a student at a time. So work that is done survives a
// kill, other machines can do some of it, and only one student's reports are in memory at once.
#pragma once

#include "runner/classroom/names.h"
#include "runner/classroom/pack.h"
#include "runner/classroom/table.h"

#define FINAL_CASES "final-cases.zip"

enum { RESULTS_FORMAT = 1 };

// The file that stands for one of an exercise's, and how it came.
typedef struct {
    const char *name; // In the course.
    char *path;
    char
        *origin; // The outermost archive that it was in, without a number of resubmission; or NULL.
    char *rival; // The path of a different file that has as good a claim, or NULL.
    uint64_t upload;
    unsigned copy;
    bool is_late;
    bool is_untouched;
} Pick;

// Or a group of them, which hands in and is graded as one student would be.
typedef struct Student {
    char *key; // The name of their folder.
    char *name;
    char *id;                    // In Canvas or Moodle, or NULL.
    Platform platform;           // That named their files.
    const struct Student *group; // Whose files and reports stand for theirs, or NULL.
    bool is_late;
    char *late_by;    // In Moodle's words, or NULL.
    bool is_draft;    // They uploaded files, and did not hand them in.
    bool is_absent;   // The roster has them, and they uploaded nothing.
    bool is_stranger; // There is a roster, and they match no one row of it.
    char *mismatch;   // Why, if there is more to say; or NULL.
    unsigned row;     // In the roster, or zero.
    json_t *logins;   // Whatever else the roster calls them, as keys in lower case.
    GArray *files;    // Pick
    json_t *troubles; // Why an exercise cannot be graded, by its ID.
    json_t
        *overrides; // By ID, or by "" for the total. Each has `points`, `note`, and perhaps `of`.
} Student;

typedef struct {
    char *folder;
    char *course_path; // NULL for the built-in one.
    Course *course;
    Backend backend;
    uint32_t seed;
    bool is_disposable; // The machine is, so it may go without a sandbox.
    bool is_partial; // One student is being regraded, so the others' reports stand even if a lesson
                     // has changed.
    GPtrArray *lessons;
    GPtrArray *fingerprints; // For each lesson, a digest of all that grades it.
    GPtrArray *students;
    GPtrArray *groups;       // Student: those whose members are among the students.
    GHashTable *keys;        // Of both.
    bool are_cases_released; // Students may see the final cases.
    int lock;
} Class;

typedef struct {
    const char *folder;
    const char *course_path;
    const char *const *names; // Of exercises and chapters. None means all.
    uint32_t seed;            // Zero means that of the earlier run, or a fresh one.
    Backend backend;
    bool is_disposable;
    bool is_partial; // As in Class. Then no names means those of the earlier run.
} ClassPlan;

// Starts a folder, or goes on with one. Only one grader at a time can have it open.
Class *class_open(const ClassPlan *plan, GError **error);
// For a helper of the grader that has it open.
Class *class_visit(const char *folder, GError **error);
void class_free(Class *class);

Student *class_add_student(Class *class, const char *name, const char *id);
// By folder, ID or name. It fails unless exactly one student or group is meant.
Student *class_find_student(const Class *class, const char *name, GError **error);
char *class_student_path(const Class *class, const char *key, const char *name);
// The folder of their full reports, which is not for them to see.
char *class_reports_path(const Class *class, const char *key);
// The students, and then the groups. NULL after the last.
Student *class_student_or_group(const Class *class, unsigned index);
// Their group if they have one, or else themselves.
const Student *student_sender(const Student *student);
Pick *student_find_file(const Student *student, const char *name);
bool student_handed_in(const Student *student, const Lesson *lesson);
const Lesson *class_lesson(const Class *class, unsigned index);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Class, class_free)
