#include "checker/course/lesson.h"

#include "checker/compile/build.h"
#include "checker/course/harness.h"
#include "checker/course/recording.h"

enum { LESSON_FORMAT = 1 };

const char *const lesson_keys[] = {
    "format",     "title", "text",   "hints",    "explanation", "provided",     "flags",
    "example",    "cases", "checks", "costs",    "starts_with", "alternatives", "wrong_fixes",
    "equivalent", "gpu",   "gpus",   "function", NULL};

const char *const reason_names[] = {
#define X(name, key, flags) key,
    FINDING_KINDS(X)
#undef X
        "wrong-output",
    "wrong-status", NULL};

int lesson_widen_reason(int reason)
{
    return reason == FINDING_WRONG_RESULT ? REASON_WRONG_OUTPUT : reason;
}

int lesson_read_reason(Reader *reader, Node *node)
{
    return node
               ? lesson_widen_reason(reader_choice(reader, node, "a kind of finding", reason_names))
               : REASON_ANY;
}

static void read_cards(Lesson *lesson, Reader *reader, Node *root)
{
    Node *name = reader_find(reader, root, "gpu");
    Node *count = reader_find(reader, root, "gpus");
    int choice =
        name ? reader_choice(reader, name, "a card that cufix can simulate", card_names) : -1;
    lesson->cards.name = choice >= 0 ? card_names[choice] : NULL;
    lesson->cards.count = (unsigned)reader_integer(reader, count, 1, MAX_CARDS, 0);
}

static void read_build(Lesson *lesson, Reader *reader, Node *root)
{
    Node *provided = reader_find(reader, root, "provided");
    Node *flags = reader_find(reader, root, "flags");
    lesson->provided = reader_texts(reader, provided);
    lesson->flags = reader_texts(reader, flags);
    for (unsigned i = 0; i < reader_length(reader, provided) && reader_is_sound(reader); i++) {
        const char *name = lesson->provided[i];
        g_autofree char *path = path_beside(lesson->exercise->exercise_path, name);
        if (!course_is_code(name) || !g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
            g_str_equal(name, lesson->exercise->names[0]))
            reader_fail(reader, reader_item(reader, provided, i),
                        "this should be another source or header in exercises/%s",
                        lesson->exercise->chapter);
    }
    for (unsigned i = 0; i < reader_length(reader, flags) && reader_is_sound(reader); i++)
        if (!build_suits_lessons(lesson->flags[i]))
            reader_fail(reader, reader_item(reader, flags, i), "cufix does not pass `%s` to nvcc",
                        lesson->flags[i]);
}

// What a learner gives nvcc, besides the harness.
static char *list_build_words(const Lesson *lesson)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)lesson->flags);
    for (char **name = lesson->exercise->names; *name; name++)
        if (build_is_source_name(*name) &&
            !g_strv_contains((const char *const *)lesson->provided, *name))
            g_strv_builder_add(builder, *name);
    for (char **name = lesson->provided; *name; name++)
        if (build_is_source_name(*name))
            g_strv_builder_add(builder, *name);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return g_strdelimit(g_strjoinv(" ", words), "\r\n", ' ');
}

static void add_harness(Lesson *lesson, Reader *reader, Node *root)
{
    g_autofree char *name = harness_name(lesson->exercise->id);
    if (g_strv_contains((const char *const *)lesson->provided, name))
        reader_fail(reader, reader_find(reader, root, "provided"),
                    "cufix writes %s itself, from the `function`", name);
    g_autoptr(GStrvBuilder) provided = g_strv_builder_new();
    g_strv_builder_add(provided, name);
    g_strv_builder_addv(provided, (const char **)lesson->provided);
    g_strfreev(lesson->provided);
    lesson->provided = g_strv_builder_end(provided);
    g_autofree char *words = list_build_words(lesson);
    lesson->harness = harness_write(lesson->signature, words);
}

// A name stands for a case, or for all the rounds of one that is repeated.
static bool is_named(const Case *test, const char *name)
{
    const char *rest = g_str_has_prefix(test->name, name) ? test->name + strlen(name) : NULL;
    return rest && (!*rest || (*rest == ' ' && strspn(rest, " " G_CSET_DIGITS) == strlen(rest)));
}

static void check_case_names(const Lesson *lesson, Reader *reader, Node *names)
{
    for (unsigned i = 0; i < reader_length(reader, names) && reader_is_sound(reader); i++) {
        Node *name = reader_item(reader, names, i);
        g_autofree const char **choices = g_new0(const char *, lesson->cases->len + 1);
        bool is_found = false;
        for (unsigned j = 0; j < lesson->cases->len; j++) {
            const Case *test = lesson->cases->pdata[j];
            choices[j] = test->name;
            is_found |= is_named(test, reader_text(reader, name));
            if (test->is_final && is_named(test, reader_text(reader, name)))
                reader_fail(reader, name,
                            "a budget cannot name a final case, since a student's pack lacks it");
        }
        if (!is_found)
            reader_fail_choice(reader, name, "a case of this lesson", choices);
    }
}

static void read_grading(Lesson *lesson, Reader *reader, Node *root, bool has_all_cases)
{
    Node *checks = reader_find(reader, root, "checks");
    lesson->checks = checks_read(reader, checks);
    for (unsigned i = 0; has_all_cases && i < reader_length(reader, checks); i++)
        check_case_names(lesson, reader,
                         reader_find(reader, reader_item(reader, checks, i), "cases"));
    for (unsigned i = 0; i < lesson->checks->len; i++) {
        const Check *check = &g_array_index(lesson->checks, Check, i);
        if (check->type == CHECK_OUTPUT)
            lesson->comparison = check->comparison;
        if (lesson->signature && check->comparison.mode != COMPARE_EXACT)
            reader_fail(reader, reader_item(reader, checks, i),
                        "a function's arrays are not compared as text. Give a `tolerance` to each "
                        "output that needs one");
        lesson->accepts_any_status |= check->type == CHECK_EXIT_STATUS && !check->is_on;
    }
    lesson->comparison.signature = lesson->signature;
    for (int kind = 0; kind < FINDING_KIND_COUNT; kind++)
        lesson->costs[kind] = COST_OF_CASES;
    Node *costs = reader_find(reader, root, "costs");
    for (unsigned i = 0; i < reader_entry_count(reader, costs); i++) {
        Entry entry = reader_entry(reader, costs, i);
        int kind = lesson_read_reason(reader, entry.key);
        if (kind < 0 || kind >= FINDING_KIND_COUNT ||
            !finding_kind_is((FindingKind)kind, FINDING_MAY_COST))
            reader_fail(reader, entry.key,
                        "only a finding about pointers, memory, calls or threads can have a cost");
        else
            lesson->costs[kind] = reader_real(reader, entry.value, 0);
    }
    lesson->starts_with = lesson_read_reason(reader, reader_find(reader, root, "starts_with"));
}

Lesson *lesson_load(const Course *course, const Exercise *exercise, LessonUse use, uint32_t seed,
                    GError **error)
{
    g_autoptr(Lesson) lesson = g_new(Lesson, 1);
    g_autofree char *folder = g_path_get_dirname(exercise->lesson_path);
    *lesson = (Lesson){.course = course,
                       .exercise = exercise,
                       .references = json_object(),
                       .small_cases = g_ptr_array_new_with_free_func(case_free)};
    Reader *reader = reader_open(exercise->lesson_path);
    Node *root = reader_root(reader);
    reader_expect_format(reader, root, LESSON_FORMAT);
    reader_expect_keys(reader, root, lesson_keys);
    lesson->title = g_strdup(reader_text(reader, reader_need(reader, root, "title")));
    lesson->text = g_strdup(reader_text(reader, reader_need(reader, root, "text")));
    lesson->hints = reader_texts(reader, reader_find(reader, root, "hints"));
    lesson->explanation = g_strdup(reader_text(reader, reader_find(reader, root, "explanation")));
    lesson->signature = signature_read(reader, reader_find(reader, root, "function"));
    lesson->cases = cases_read(reader, lesson->signature, reader_need(reader, root, "example"),
                               use != LESSON_TO_READ ? reader_find(reader, root, "cases") : NULL,
                               folder, g_str_hash(exercise->id) + seed * 2654435761U);
    if (use == LESSON_TO_VERIFY)
        cases_check_paths(reader, reader_find(reader, root, "example"),
                          reader_find(reader, root, "cases"), folder);
    read_build(lesson, reader, root);
    if (lesson->signature && reader_is_sound(reader))
        add_harness(lesson, reader, root);
    read_cards(lesson, reader, root);
    read_grading(lesson, reader, root, use != LESSON_TO_READ && !course->edition);
    lesson->alternatives = samples_read(
        reader, use == LESSON_TO_VERIFY ? reader_find(reader, root, "alternatives") : NULL,
        exercise);
    lesson->wrong_fixes = samples_read(
        reader, use == LESSON_TO_VERIFY ? reader_find(reader, root, "wrong_fixes") : NULL,
        exercise);
    lesson->equivalents = equivalents_read(
        reader, use == LESSON_TO_VERIFY ? reader_find(reader, root, "equivalent") : NULL);
    g_autofree char *recorded =
        course->edition && use != LESSON_TO_READ ? recording_path(exercise) : NULL;
    if (!reader_finish(reader, error) || (recorded && !recording_read(lesson, recorded, error)))
        return NULL;
    for (unsigned i = 0; i < lesson->cases->len; i++)
        ((Case *)lesson->cases->pdata[i])->number = i;
    return g_steal_pointer(&lesson);
}

bool lesson_is_harness(const Lesson *lesson, const char *name)
{
    return lesson->harness && g_strcmp0(name, lesson->provided[0]) == 0;
}

GBytes *lesson_read_provided(const Lesson *lesson, const char *name, GError **error)
{
    if (lesson_is_harness(lesson, name))
        return g_bytes_ref(lesson->harness);
    g_autofree char *path = path_beside(lesson->exercise->exercise_path, name);
    return files_read(path, MAX_SOURCE_BYTES, error);
}

GBytes *lesson_find_harness(const Course *course, const Exercise *exercise)
{
    g_autoptr(GBytes) yaml = files_read(exercise->lesson_path, MAX_SOURCE_BYTES, NULL);
    bool may_declare = yaml && g_regex_match_simple("parameters\\W*:", g_bytes_get_data(yaml, NULL),
                                                    G_REGEX_RAW, 0);
    g_autoptr(Lesson) lesson =
        may_declare ? lesson_load(course, exercise, LESSON_TO_READ, 0, NULL) : NULL;
    return lesson ? g_steal_pointer(&lesson->harness) : NULL;
}

double lesson_points(const Lesson *lesson)
{
    double points = 0;
    for (unsigned i = 0; i < lesson->cases->len; i++)
        points += ((const Case *)lesson->cases->pdata[i])->points;
    for (unsigned i = 0; i < lesson->checks->len; i++)
        points += g_array_index(lesson->checks, Check, i).points;
    return points;
}

bool lesson_has_check(const Lesson *lesson, CheckType type)
{
    for (unsigned i = 0; i < lesson->checks->len; i++)
        if (g_array_index(lesson->checks, Check, i).type == type)
            return true;
    return false;
}

bool lesson_needs_device(const Lesson *lesson)
{
    bool is_so = true;
    for (unsigned i = 0; i < lesson->checks->len; i++) {
        const Check *check = &g_array_index(lesson->checks, Check, i);
        is_so &= check->type != CHECK_COMPUTED_ON_DEVICE || check->is_on;
    }
    return is_so;
}

bool lesson_measures(const Lesson *lesson, const Check *budget, unsigned index)
{
    bool is_so = false;
    for (char **name = budget->cases; *name; name++)
        is_so |= is_named(lesson->cases->pdata[index], *name);
    unsigned last = lesson->cases->len - 1;
    while (last > 0 && ((const Case *)lesson->cases->pdata[last])->is_final)
        last--;
    return *budget->cases ? is_so : index == last;
}

void lesson_free(Lesson *lesson)
{
    json_decref(lesson->references);
    g_ptr_array_unref(lesson->small_cases);
    g_free(lesson->title);
    g_free(lesson->text);
    g_strfreev(lesson->hints);
    g_free(lesson->explanation);
    g_strfreev(lesson->provided);
    g_strfreev(lesson->flags);
    signature_free(lesson->signature);
    g_bytes_unref(lesson->harness);
    g_ptr_array_unref(lesson->cases);
    g_array_unref(lesson->checks);
    g_ptr_array_unref(lesson->alternatives);
    g_ptr_array_unref(lesson->wrong_fixes);
    g_ptr_array_unref(lesson->equivalents);
    g_free(lesson);
}
