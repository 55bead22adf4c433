#include "checker/course/own_input.h"

#include "checker/base/unicode.h"
#include "checker/course/generate.h"

// No case's file has a name that starts like these.
#define INPUT_NAME "_input"
#define ARGUMENTS_NAME "_arguments"

// Text loses the byte order mark and the carriage returns that an editor gave it. Other data stays.
static GBytes *clean_text(GBytes *bytes)
{
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    bool is_wide = size >= 2 && (!memcmp(data, "\xff\xfe", 2) || !memcmp(data, "\xfe\xff", 2));
    if (size == 0 || (!is_wide && memchr(data, '\0', size)))
        return g_bytes_ref(bytes);
    g_autoptr(GBytes) decoded = unicode_decode_source(bytes);
    data = g_bytes_get_data(decoded, &size);
    GString *text = g_string_sized_new(size);
    for (size_t i = g_str_has_prefix(data, "\ufeff") ? strlen("\ufeff") : 0; i < size; i++)
        if (data[i] != '\r' || data[i + 1] != '\n')
            g_string_append_c(text, data[i]);
    return g_string_free_to_bytes(text);
}

static bool take_arguments(Case *test, GBytes *bytes, const char *path, GError **error)
{
    g_autoptr(GBytes) text = clean_text(bytes);
    g_autoptr(GError) trouble = NULL;
    GStrv words = NULL;
    if (g_bytes_get_size(text) == 0 ||
        !g_shell_parse_argv(g_bytes_get_data(text, NULL), NULL, &words, &trouble))
        return !trouble || trouble->code == G_SHELL_ERROR_EMPTY_STRING ||
               fail(error, "%s has a quote that is not closed", path);
    g_strfreev(test->arguments);
    test->arguments = words;
    return true;
}

static bool read_folder(Case *test, const char *folder, GError **error)
{
    g_auto(GStrv) names = files_list(folder);
    size_t total = 0;
    for (char **name = names; *name; name++) {
        bool is_input = g_str_equal(*name, INPUT_NAME);
        bool is_arguments = g_str_equal(*name, ARGUMENTS_NAME);
        if (!is_input && !is_arguments && !files_is_plain_name(*name))
            continue; // Such as an editor's backup.
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        g_autoptr(GBytes) bytes = files_read(path, MAX_INPUT_BYTES, error);
        if (!bytes || (is_arguments && !take_arguments(test, bytes, path, error)))
            return false;
        if ((total += g_bytes_get_size(bytes)) > MAX_INPUT_BYTES)
            return fail(error, "the files in %s together pass the limit of %d MiB", folder,
                        MAX_INPUT_BYTES >> 20);
        if (is_input) {
            g_bytes_unref(test->input);
            test->input = g_steal_pointer(&bytes);
        } else if (!is_arguments) {
            named_texts_add(test->files, *name, g_steal_pointer(&bytes));
        }
    }
    return true;
}

// A case that gives the program a text, and otherwise what the example does.
static Case *vary_example(const Lesson *lesson, char *name, GBytes *text)
{
    const Case *example = lesson->cases->pdata[0];
    Case test = {.name = name,
                 .input = clean_text(text),
                 .arguments = g_strdupv(example->arguments),
                 .files = g_ptr_array_ref(example->files),
                 .points = 1,
                 .is_own = true};
    return g_memdup2(&test, sizeof test);
}

Case *own_input_read(const Lesson *lesson, const char *path, GError **error)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GBytes) text =
        is_folder ? g_bytes_new_static("", 0) : files_read(path, MAX_INPUT_BYTES, error);
    if (!text)
        return NULL;
    g_autoptr(Case) test = vary_example(lesson, g_filename_display_name(path), text);
    if (is_folder) {
        g_strfreev(test->arguments);
        g_ptr_array_unref(test->files);
        test->arguments = g_new0(char *, 1);
        test->files = named_texts_new();
    }
    if (is_folder && !read_folder(test, path, error))
        return NULL;
    g_autoptr(GError) cause = NULL;
    if (case_parse_input(test, lesson->signature, &cause))
        return g_steal_pointer(&test);
    g_autofree char *order = signature_describe_input(lesson->signature);

    fail(error, "in %s, %s. The input is %s", test->name, cause->message, order);
    return NULL;
}

static bool give_the_same(const Case *one, const Case *other)
{
    bool is_so =
        g_bytes_equal(one->input, other->input) && one->files->len == other->files->len &&
        g_strv_equal((const char *const *)one->arguments, (const char *const *)other->arguments);
    for (unsigned i = 0; is_so && i < one->files->len; i++) {
        const NamedText *file = one->files->pdata[i];
        const NamedText *twin = named_texts_find(other->files, file->name);
        is_so = twin && g_bytes_equal(file->text, twin->text);
    }
    return is_so;
}

// Where the example has arguments or files, a learner needs a folder to change them in.
GBytes *own_input_as_file(const Lesson *lesson, const Case *test)
{
    g_autoptr(GBytes) text = case_input_text(test, SIZE_MAX);
    g_autoptr(Case) read_back = vary_example(lesson, NULL, text);
    bool fits = !test->arguments[0] && test->files->len == 0 &&
                case_parse_input(read_back, lesson->signature, NULL) &&
                give_the_same(test, read_back);
    return fits ? g_steal_pointer(&text) : NULL;
}

GPtrArray *own_input_list_files(const Case *test)
{
    GPtrArray *files = named_texts_new();
    GString *arguments = g_string_new(NULL);
    for (char **argument = test->arguments; *argument; argument++) {
        g_autofree char *quoted = g_shell_quote(*argument);
        g_string_append_printf(arguments, "%s%c",
                               files_is_plain_name(*argument) ? *argument : quoted,
                               argument[1] ? ' ' : '\n');
    }
    named_texts_add(files, INPUT_NAME, case_input_text(test, SIZE_MAX));
    named_texts_add(files, ARGUMENTS_NAME, g_string_free_to_bytes(arguments));
    for (unsigned i = 0; i < test->files->len; i++) {
        const NamedText *file = test->files->pdata[i];
        named_texts_add(files, file->name, g_bytes_ref(file->text));
    }
    return files;
}

bool own_input_is(const Lesson *lesson, const char *path, const Case *test)
{
    g_autoptr(Case) kept = own_input_read(lesson, path, NULL);
    return kept && give_the_same(test, kept);
}
