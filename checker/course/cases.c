#include "checker/course/cases.h"

#include "checker/course/drawing.h"
#include "checker/course/generate.h"
#include "checker/process/process.h"

enum { MAX_CASES = 200, MAX_CASE_FILES = 100, COMMAND_SECONDS = 10 };

const char *const example_keys[] = {"input",  "arguments", "files", "expect", "status",
                                    "points", "message",   "with",  NULL};
const char *const case_keys[] = {"name",   "input",  "arguments", "files",    "expect",
                                 "status", "points", "message",   "generate", "command",
                                 "into",   "repeat", "final",     "with",     NULL};

Case *case_copy(const Case *test)
{
    Case *copy = g_memdup2(test, sizeof *test);
    copy->name = g_strdup(test->name);
    g_bytes_ref(copy->input);
    copy->arguments = g_strdupv(test->arguments);
    g_ptr_array_ref(copy->files);
    copy->expected = test->expected ? g_bytes_ref(test->expected) : NULL;
    copy->message = g_strdup(test->message);
    return copy;
}

void case_free(void *data)
{
    Case *test = data;
    g_free(test->name);
    g_bytes_unref(test->input);
    g_strfreev(test->arguments);
    g_ptr_array_unref(test->files);
    g_bytes_unref(test->expected);
    g_free(test->message);
    g_free(test);
}

static void add_file(Reader *reader, Case *test, Node *name, GBytes *text)
{
    const char *plain = reader_text(reader, name);
    if (!files_is_plain_name(plain) || named_texts_find(test->files, plain))
        reader_fail(reader, name, "each file needs a plain name of its own, without a slash");
    named_texts_add(test->files, plain, text ? text : g_bytes_new_static("", 0));
}

static Case *add_case(GPtrArray *cases, Reader *reader, Node *node, char *name)
{
    GBytes *input = reader_bytes(reader, reader_find(reader, node, "input"));
    Case test = {name,
                 input ? input : g_bytes_new_static("", 0),
                 reader_texts(reader, reader_find(reader, node, "arguments")),
                 named_texts_new(),
                 reader_bytes(reader, reader_find(reader, node, "expect")),
                 (int)reader_integer(reader, reader_find(reader, node, "status"), 0, UINT8_MAX, 0),
                 reader_real(reader, reader_find(reader, node, "points"), 1),
                 reader_boolean(reader, reader_find(reader, node, "final")),
                 g_strdup(reader_text(reader, reader_find(reader, node, "message"))),
                 .is_generated = false};
    Node *files = reader_find(reader, node, "files");
    if (reader_entry_count(reader, files) > MAX_CASE_FILES)
        reader_fail(reader, files, "a case can have at most %d files", MAX_CASE_FILES);
    for (unsigned i = 0; reader_is_sound(reader) && i < reader_entry_count(reader, files); i++)
        add_file(reader, &test, reader_entry(reader, files, i).key,
                 reader_bytes(reader, reader_entry(reader, files, i).value));
    for (unsigned i = 0; i < cases->len; i++)
        if (g_strcmp0(((const Case *)cases->pdata[i])->name, name) == 0)
            reader_fail(reader, node, "there is already a case called `%s`", name);
    g_ptr_array_add(cases, g_memdup2(&test, sizeof test));
    if (cases->len > MAX_CASES)
        reader_fail(reader, node, "a lesson can have at most %d cases", MAX_CASES);
    return cases->pdata[cases->len - 1];
}

// The command can read files, but neither write them nor use the network.
static GBytes *run_command(Reader *reader, Node *node, const char *folder, uint32_t seed,
                           unsigned round)
{
    g_auto(GStrv) words = reader_texts(reader, node);
    g_autofree char *path = !words[0]               ? NULL
                            : strchr(words[0], '/') ? g_strdup(words[0])
                                                    : g_find_program_in_path(words[0]);
    g_autofree char *seed_text = g_strdup_printf("%u", seed + round);
    g_autofree char *round_text = g_strdup_printf("%u", round + 1);
    g_auto(GStrv) environment =
        g_environ_setenv(g_environ_setenv(g_get_environ(), "CUFIX_SEED", seed_text, TRUE),
                         "CUFIX_ROUND", round_text, TRUE);
    g_autoptr(Sandbox) sandbox = sandbox_new(NULL);
    g_autoptr(GError) error = NULL;
    sandbox_allow_reading(sandbox, "/");
    ProcessSetup setup = {.path = path,
                          .arguments = (const char *const *)words,
                          .environment = (const char *const *)environment,
                          .folder = folder,
                          .sandbox = sandbox,
                          .cpu_seconds = COMMAND_SECONDS,
                          .file_size = MAX_INPUT_BYTES};
    processes_begin();
    g_autoptr(Process) process = path ? process_start(&setup, &error) : NULL;
    bool has_ended = process && process_wait(process, COMMAND_SECONDS, &error);
    processes_end();
    if (has_ended && process_exit_code(process) == 0)
        return process_output(process);
    g_autoptr(GBytes) errors = has_ended ? process_errors(process) : NULL;
    reader_fail(reader, node, "this command failed: %.500s",
                !path                      ? "its program was not found"
                : error                    ? error->message
                : g_bytes_get_size(errors) ? (const char *)g_bytes_get_data(errors, NULL)
                                           : "it met a limit, or ended with a status other than 0");
    return g_bytes_new_static("", 0);
}

static size_t count_bytes(const GPtrArray *cases)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        bytes += g_bytes_get_size(test->input);
        for (unsigned j = 0; j < test->files->len; j++)
            bytes += g_bytes_get_size(((const NamedText *)test->files->pdata[j])->text);
        for (char **argument = test->arguments; *argument; argument++)
            bytes += strlen(*argument) + sizeof *argument;
    }
    return bytes;
}

static size_t count_answer_bytes(const GPtrArray *cases)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < cases->len; i++)
        bytes += case_answer_size(cases->pdata[i]);
    return bytes;
}

static void set_arguments(Case *test, const Signature *signature, const GPtrArray *arguments)
{
    g_bytes_unref(test->input);
    test->input = arguments_to_input(signature, arguments);
    test->signature = signature;
}

bool case_parse_input(Case *test, const Signature *signature, GError **error)
{
    g_autoptr(GPtrArray) arguments =
        signature ? arguments_from_text(signature, test->input, error) : NULL;
    if (arguments)
        set_arguments(test, signature, arguments);
    return arguments || !signature;
}

GPtrArray *case_arguments(const Case *test)
{
    return test->signature ? arguments_from_input(test->signature, test->input, NULL) : NULL;
}

size_t case_answer_size(const Case *test)
{
    g_autoptr(GPtrArray) arguments = case_arguments(test);
    return arguments ? arguments_answer_size(test->signature, arguments) : 0;
}

GBytes *case_input_text(const Case *test, size_t limit)
{
    g_autoptr(GPtrArray) arguments = case_arguments(test);
    return arguments ? arguments_to_text(test->signature, arguments, limit)
                     : g_bytes_ref(test->input);
}

GBytes *case_output_text(const Case *test, GBytes *output, size_t limit)
{
    return test->signature ? answer_to_text(test->signature, output, limit) : g_bytes_ref(output);
}

// The key that gives a case its input as text, if one does.
static Node *find_text(Reader *reader, Node *node)
{
    Node *text = NULL;
    for (const char **key = (const char *[]){"input", "generate", "command", NULL}; *key && !text;
         key++)
        text = reader_find(reader, node, *key);
    return text;
}

static void check_keys_suit(Reader *reader, Node *node, const Signature *signature)
{
    Node *with = reader_find(reader, node, "with");
    if (with && (!signature || find_text(reader, node) || reader_find(reader, node, "expect")))
        reader_fail(reader, with,
                    signature ? "a case that has `with` cannot also have `input`, `expect`, "
                                "`generate` or `command`"
                              : "`with` is for a lesson that declares its `function`");
    if (signature && reader_find(reader, node, "expect") && !find_text(reader, node))
        reader_fail(reader, node, "a case that has `expect` needs its `input`");
    for (const char **key = (const char *[]){"arguments", "files", "into", "status", NULL};
         *key && signature; key++)
        if (reader_find(reader, node, *key))
            reader_fail(reader, reader_find(reader, node, *key),
                        "a lesson that declares its `function` has no use for `%s`", *key);
}

// Turns a case's texts into a call of the function and its answer. Without any, values are drawn.
static void declare_case(Reader *reader, Node *node, const Signature *signature, Case *test,
                         uint32_t seed, unsigned round)
{
    if (!signature || !reader_is_sound(reader))
        return;
    g_autoptr(GError) error = NULL;
    Node *text = find_text(reader, node);
    g_autoptr(GPtrArray) arguments = text ? arguments_from_text(signature, test->input, &error)
                                          : drawing_for_case(reader, signature, node, seed, round);
    if (error)
        reader_fail(reader, text, "in this input, %s", error->message);
    if (!arguments)
        return;
    set_arguments(test, signature, arguments);
    g_autoptr(GBytes) expected = test->expected;
    test->expected = expected ? answer_from_text(signature, arguments, expected, &error) : NULL;
    if (error)
        reader_fail(reader, reader_find(reader, node, "expect"), "in this answer, %s",
                    error->message);
}

static void read_case(GPtrArray *cases, Reader *reader, const Signature *signature, Node *node,
                      const char *folder, uint32_t seed)
{
    reader_expect_keys(reader, node, case_keys);
    const char *name = reader_text(reader, reader_need(reader, node, "name"));
    Node *steps = reader_find(reader, node, "generate");
    Node *command = reader_find(reader, node, "command");
    Node *repeat = reader_find(reader, node, "repeat");
    Node *into = reader_find(reader, node, "into");
    check_keys_suit(reader, node, signature);
    bool is_drawn = signature && !find_text(reader, node);
    if (!steps && !command && !is_drawn && (repeat || into))
        reader_fail(reader, repeat ? repeat : into, "`%s` needs `generate` or `command`",
                    repeat ? "repeat" : "into");
    if ((steps || command) && ((!into && reader_find(reader, node, "input")) ||
                               reader_find(reader, node, "expect") || (steps && command)))
        reader_fail(reader, node, "a case with `%s` cannot also have `input`, `expect` or `%s`",
                    steps ? "generate" : "command", steps ? "command" : "generate");
    unsigned count = (unsigned)reader_integer(reader, repeat, 1, MAX_CASES, 1);
    for (unsigned round = 0; round < count && reader_is_sound(reader); round++) {
        uint32_t own_seed = seed * 31 + g_str_hash(name);
        Case *test =
            add_case(cases, reader, node,
                     count > 1 ? g_strdup_printf("%s %u", name, round + 1) : g_strdup(name));
        GBytes *made = steps     ? generate_input(reader, steps, own_seed, round)
                       : command ? run_command(reader, command, folder, own_seed, round)
                                 : NULL;
        test->is_generated = made || is_drawn;
        if (made && into) {
            add_file(reader, test, into, made);
        } else if (made) {
            g_bytes_unref(test->input);
            test->input = made;
        }
        declare_case(reader, node, signature, test, own_seed, round);
        if (count_answer_bytes(cases) > MAX_CALL_BYTES)
            reader_fail(reader, node, "the cases' answers together pass the limit of %d MiB",
                        MAX_CALL_BYTES >> 20);
        if (count_bytes(cases) > MAX_INPUT_BYTES)
            reader_fail(reader, node, "the cases' inputs together pass the limit of %d MiB",
                        MAX_INPUT_BYTES >> 20);
    }
}

GPtrArray *cases_read(Reader *reader, const Signature *signature, Node *example, Node *hidden,
                      const char *folder, uint32_t seed)
{
    GPtrArray *cases = g_ptr_array_new_with_free_func(case_free);
    reader_expect_keys(reader, example, example_keys);
    check_keys_suit(reader, example, signature);
    declare_case(reader, example, signature, add_case(cases, reader, example, g_strdup("example")),
                 0, 0);
    for (unsigned i = 0; i < reader_length(reader, hidden); i++)
        read_case(cases, reader, signature, reader_item(reader, hidden, i), folder, seed);
    return cases;
}

static void check_not_path(Reader *reader, Node *node, const char *folder)
{
    if (!node || node->type != YAML_SCALAR_NODE || node_is_binary(node) ||
        node->data.scalar.style != YAML_PLAIN_SCALAR_STYLE)
        return;
    const char *text = reader_text(reader, node);
    g_autofree char *path = g_canonicalize_filename(text, folder);
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        reader_fail(reader, node,
                    "the program gets the text `%s`, and not the file of that name. For the file, "
                    "use `command: [cat, %s]` with `into`, or `!!binary`; for the text, use quotes",
                    text, text);
}

void cases_check_paths(Reader *reader, Node *example, Node *hidden, const char *folder)
{
    for (unsigned i = 0; i <= reader_length(reader, hidden); i++) {
        Node *node = i == 0 ? example : reader_item(reader, hidden, i - 1);
        Node *files = reader_find(reader, node, "files");
        check_not_path(reader, reader_find(reader, node, "input"), folder);
        check_not_path(reader, reader_find(reader, node, "expect"), folder);
        for (unsigned j = 0; j < reader_entry_count(reader, files); j++)
            check_not_path(reader, reader_entry(reader, files, j).value, folder);
    }
}

static void add_part(GChecksum *checksum, const void *data, size_t size)
{
    g_checksum_update(checksum, (const guchar *)&size, sizeof size);
    g_checksum_update(checksum, data, (gssize)size);
}

char *case_digest(const Case *test)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    add_part(checksum, &test->status, sizeof test->status);
    add_part(checksum, &test->files->len, sizeof test->files->len);
    add_part(checksum, g_bytes_get_data(test->input, NULL), g_bytes_get_size(test->input));
    for (unsigned i = 0; i < test->files->len; i++) {
        const NamedText *file = test->files->pdata[i];
        add_part(checksum, file->name, strlen(file->name));
        add_part(checksum, g_bytes_get_data(file->text, NULL), g_bytes_get_size(file->text));
    }
    for (char **argument = test->arguments; *argument; argument++)
        add_part(checksum, *argument, strlen(*argument));
    return g_strdup(g_checksum_get_string(checksum));
}
