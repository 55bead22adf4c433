// Makes a course or a lesson: a copy of the shipped sample, or one built around a real bug.
#include "checker/grade/verify.h"
#include "runner/classroom/privacy.h"
#include "runner/commands/command.h"

#define FIRST_CHAPTER "basics"

static gboolean is_from_files;
static char *input_path;

static const GOptionEntry entries[] = {{"from", 0, 0, G_OPTION_ARG_NONE, &is_from_files,
                                        "Make the lesson from BROKEN.cu and FIXED.cu, which follow",
                                        NULL},
                                       {"input", 0, 0, G_OPTION_ARG_FILENAME, &input_path,
                                        "With --from: the example's standard input", "FILE"},
                                       {0}};

enum { LESSON, BROKEN, SOLUTION, PARTS };

typedef struct {
    const char *folder;
    char *id;
    char *paths[PARTS];
} Draft;

static void draft_clear(Draft *draft)
{
    g_free(draft->id);
    for (int i = 0; i < PARTS; i++)
        g_free(draft->paths[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Draft, draft_clear)

static bool name_draft(Draft *draft, const char *name, GError **error)
{
    g_autoptr(Course) course = course_load(draft->folder, NULL);
    const Exercise *last = course ? course->exercises->pdata[course->exercises->len - 1] : NULL;
    g_autofree char *chapter = strchr(name, '/') ? g_path_get_dirname(name)
                                                 : g_strdup(last ? last->chapter : FIRST_CHAPTER);
    draft->id = g_path_get_basename(name);
    if (!files_is_plain_name(draft->id) || strchr(draft->id, '.') || !files_is_plain_name(chapter))
        return fail(
            error,
            "`%s` cannot name a lesson. Use ID or CHAPTER/ID, made of letters, digits and dashes",
            name);
    draft->paths[LESSON] =
        g_strdup_printf("%s/lessons/%s/%s.yaml", draft->folder, chapter, draft->id);
    draft->paths[BROKEN] =
        g_strdup_printf("%s/exercises/%s/%s.cu", draft->folder, chapter, draft->id);
    draft->paths[SOLUTION] =
        g_strdup_printf("%s/lessons/%s/%s.solution.cu", draft->folder, chapter, draft->id);
    for (int i = 0; i < PARTS; i++)
        if (g_file_test(draft->paths[i], G_FILE_TEST_EXISTS) ||
            (course && course_find(course, draft->id, NULL)))
            return fail(error, "the course already has a lesson or a file called `%s`", draft->id);
    return true;
}

static bool put_text(const char *path, const char *text, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(text, strlen(text));
    return files_write(path, bytes, error);
}

static GBytes *read_shipped(const char *name, GError **error)
{
    g_autofree char *path = files_shipped(name);
    return files_read(path, MAX_SOURCE_BYTES, error);
}

// A JSON string is also a YAML one.
static char *quote(const char *text)
{
    g_autoptr(json_t) string = json_text(text);
    return json_dumps(string, JSON_ENCODE_ANY);
}

static char *quote_bytes(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || (g_utf8_validate_len(data, size, NULL) &&
                      !g_regex_match_simple("[^\\P{C}\t\r\n]", data, 0, 0)))
        return quote(size ? data : "");
    g_autofree char *digits = g_base64_encode((const guchar *)data, size);
    return g_strconcat("!!binary ", digits, NULL);
}

static bool start_course(const char *folder, GError **error)
{
    g_autofree char *schema_path = g_build_filename(folder, "lessons/lesson.schema.json", NULL);
    g_autofree char *path = g_build_filename(folder, "lessons/course.yaml", NULL);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    g_autofree char *title = quote(name);
    g_autofree char *contents = g_strdup_printf(
        "format: 1\ntitle: %s\n# Lessons go in the order of their names, unless they are listed "
        "like this:\n"
        "# chapters:\n#   - {id: " FIRST_CHAPTER ", title: The basics, lessons: [first, second]}\n",
        title);
    g_autoptr(GBytes) schema = read_shipped("course/lessons/lesson.schema.json", error);
    return schema &&
           (g_file_test(schema_path, G_FILE_TEST_EXISTS) ||
            files_write(schema_path, schema, error)) &&
           (g_file_test(path, G_FILE_TEST_EXISTS) || put_text(path, contents, error));
}

static bool copy_sample(const Draft *draft, GError **error)
{
    static const char *const names[PARTS] = {"sample/lesson.yaml", "sample/broken.cu",
                                             "sample/solution.cu"};
    for (int i = PARTS - 1; i >= 0; i--) {
        g_autoptr(GBytes) text = read_shipped(names[i], error);
        if (!text || !files_write(draft->paths[i], text, error))
            return false;
    }
    return true;
}

static Report *grade_draft(const Options *options, const Draft *draft, const char *lesson_text,
                           int part, GError **error)
{
    g_autoptr(Course) course = put_text(draft->paths[LESSON], lesson_text, error)
                                   ? course_load(draft->folder, error)
                                   : NULL;
    const Exercise *exercise = course ? course_find(course, draft->id, error) : NULL;
    g_autoptr(Lesson) lesson =
        exercise ? lesson_load(course, exercise, LESSON_TO_GRADE, 0, error) : NULL;
    g_autoptr(GPtrArray) attempt =
        lesson ? attempt_read(exercise, draft->paths[part], error) : NULL;
    return attempt
               ? grade_exercise(options->backend, lesson, exercise->names[0], attempt, DETAIL_NONE)
               : NULL;
}

// The checker's own account of the bug makes the first draft of the hints.
static void append_teaching(GString *text, const Report *broken)
{
    const Finding *finding =
        findings_have_error(broken->findings) ? broken->findings->pdata[0] : NULL;
    g_autofree char *place = finding && finding->line
                                 ? g_strdup_printf("Look at what line %d does.", finding->line)
                                 : NULL;
    g_autofree char *hint =
        quote(place ? place : "Compare what the program prints with the example.");
    g_autofree char *story =
        quote(finding ? finding->message : "The program was legal, and its answer wrong.");
    g_string_append_printf(text, "hints:\n  - %s\nexplanation: %s\nstarts_with: %s\n", hint, story,
                           reason_names[verify_find_reason(broken)]);
}

static bool build_around_bug(const Options *options, const Draft *draft, GError **error)
{
    static const char on_device[] = "  - computed_on_device: true\n";
    g_autoptr(GBytes) broken = files_read(options->operands[0], MAX_SOURCE_BYTES, error);
    g_autoptr(GBytes) fixed =
        broken ? files_read(options->operands[1], MAX_SOURCE_BYTES, error) : NULL;
    g_autoptr(GBytes) input = !fixed       ? NULL
                              : input_path ? files_read(input_path, MAX_SOURCE_BYTES, error)
                                           : g_bytes_new_static("", 0);
    if (!input || !files_write(draft->paths[BROKEN], broken, error) ||
        !files_write(draft->paths[SOLUTION], fixed, error))
        return false;
    g_autofree char *given = quote_bytes(input);
    g_autofree char *title = quote(draft->id);
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text,
                    "# yaml-language-server: $schema=../lesson.schema.json\nformat: 1\ntitle: %s\n"
                    "text: |\n  This program has a bug.\n\n  **Your task:** find it and fix "
                    "it.\nexample:\n  input: %s\nchecks:\n  - output: exact\n%s",
                    title, given, on_device);
    g_autoptr(Report) solved = grade_draft(options, draft, text->str, SOLUTION, error);
    if (solved && solved->verdict == VERDICT_FAIL &&
        verify_find_reason(solved) == FINDING_NOT_ON_DEVICE)
        g_string_replace(text, on_device, "", 1);
    // A report has U+FFFD for each byte that is not text. Then the solution's output is the answer.
    g_autofree char *expected = solved && solved->has_run && !strstr(solved->output, "\ufffd")
                                    ? quote(solved->output)
                                    : NULL;
    g_autofree char *example_end =
        expected ? g_strdup_printf("\n  expect: %s\nchecks:\n", expected) : NULL;
    if (example_end)
        g_string_replace(text, "\nchecks:\n", example_end, 1);
    g_autoptr(Report) report =
        solved ? grade_draft(options, draft, text->str, BROKEN, error) : NULL;
    if (report && report->verdict == VERDICT_FAIL)
        append_teaching(text, report);
    return report && put_text(draft->paths[LESSON], text->str, error);
}

static int run(const Options *options, GError **error)
{
    const char *const *operands = options->operands;
    unsigned count = g_strv_length((GStrv)operands);
    if (is_from_files ? count < 2 : count != 1 || input_path)
        return !fail(error,
                     "the usage is `cufix new COURSE`; or, in a course, `cufix new [CHAPTER/]ID` "
                     "or `cufix new --from BROKEN.cu FIXED.cu [[CHAPTER/]ID]`");
    const char *folder = study_authors_folder(options);
    bool is_course = !folder && !is_from_files;
    g_autofree char *stem = g_path_get_basename(operands[0]);
    stem[strcspn(stem, ".")] = '\0';
    g_auto(Draft) draft = {.folder = is_course ? operands[0] : folder ? folder : "."};
    g_autofree char *lessons = g_build_filename(draft.folder, "lessons", NULL);
    privacy_begin(lessons);
    if (!name_draft(&draft,
                    is_course        ? "first"
                    : !is_from_files ? operands[0]
                    : count > 2
                        ? operands[2]
                        : g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_", '-'),
                    error) ||
        !(is_from_files ? build_around_bug(options, &draft, error) : copy_sample(&draft, error)) ||
        !start_course(draft.folder, error))
        return VERDICT_ERROR;
    for (int i = 0; i < PARTS && !options->wants_json; i++)
        print_prose(stdout, ROLE_PLAIN, "Made `%s`.",
                    draft.paths[i] + (g_str_has_prefix(draft.paths[i], "./") ? 2 : 0));
    g_autoptr(Course) course = course_load(draft.folder, error);
    return course ? verify_course(options, course, (const char *[]){draft.id, NULL}, error)
                  : VERDICT_ERROR;
}

const Command command_new = {"COURSE | [CHAPTER/]ID | --from BROKEN.cu FIXED.cu [[CHAPTER/]ID]",
                             "Start a course, or add a lesson to the one in this folder", 3,
                             entries, .run = run};
