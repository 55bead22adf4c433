// The Memory and Threads views, in a real terminal.
#include "tests/suites.h"
#include "tests/support/tmux.h"

#define PROGRAMS "tests/views/"

static void open_lesson(const char *id, const char *prefix, int columns, int rows)
{
    tmux_start(text_of("%s cufix --backend sim", prefix), columns, rows);
    tmux_await("fail");
    PRESS("l", "/", id, "Enter", "Enter");
    tmux_await(text_of("/%s.cu", id));
    tmux_await("Tab shows why");
}

static void browse(const char *name, int columns, int rows)
{
    write_text(scratch_path(name), read_text(text_of(PROGRAMS "%s", name)));
    tmux_start(text_of("cufix explain --backend sim --browse %s", name), columns, rows);
    tmux_await("[Memory]");
}

// What each pointer lesson's views must show, at any size.
static const struct {
    const char *id, *step, *picture, *threads;
} lessons[] = {
    {"uninitialized-pointer", "cudaMemcpy(d_prices,", "? never set", "1 block of"},
    {"output-pointer", "find_deepest<<<1, 1>>>(", "┼─● deepest int *", "1 missed (.)"},
    {"pointer-to-pointer", "cudaMemcpy(word,", "●─┼─────▶│   \"Hello World\"",
     "1 block of 1 thread"},
    {"host-dereference", "d_account->balance", "✗ on device ●─┼─────▶│   {11025, 5, 1025}",
     "written (digit: its block)"},
    {"pointer-array", "add_up<<<1, players>>>(", "┼─● rows   int ** ✗ on host", "3 missed (.)"},
    {"linked-list", "node->runner", "[2] {2, 295, &} → [4]", "1 block of 5 threads"},
};

static void test_lesson(const void *data)
{
    size_t index = GPOINTER_TO_SIZE(data) / 2;
    bool is_wide = GPOINTER_TO_SIZE(data) % 2;
    open_lesson(lessons[index].id, "", is_wide ? 160 : 80, is_wide ? 50 : 24);
    PRESS("Tab");
    assert_contains(tmux_await("[Result]"), "HOST");
    PRESS("Tab");
    g_autoptr(GRegex) spaces = g_regex_new(" +●", 0, 0, NULL);
    g_autofree char *screen =
        g_regex_replace(spaces, tmux_await(lessons[index].step), -1, 0, " ●", 0, NULL);
    assert_contains(screen, "[Memory]");
    assert_contains(screen, lessons[index].picture);
    PRESS("Tab");
    assert_contains(tmux_await(lessons[index].threads), "[Threads]");
    PRESS("Tab");
    assert_contains(tmux_await("[Source]"), "│ ↑ ");
}

// With CUFIX_RENEW_SCREEN set, this writes the screen into the README.
static void test_readme(void)
{
    open_lesson("pointer-to-pointer", "", 80, 20);
    PRESS("3");
    const char *screen = tmux_await("step 4/6");
    g_auto(GStrv) halves = g_strsplit(read_text("README.md"), "```text\n", 2);
    g_auto(GStrv) parts = g_strsplit(halves[1], "```\n", 2);
    if (g_getenv("CUFIX_RENEW_SCREEN"))
        write_text("README.md", text_of("%s```text\n%s```\n%s", halves[0], screen, parts[1]));
    else
        g_assert_cmpstr(parts[0], ==, screen);
}

static void test_stepping(void)
{
    open_lesson("pointer-to-pointer", "", 80, 24);
    PRESS("3", "Left"); // Before the other steps have come.
    assert_contains(tmux_await("step 3/6  line 34"), "│   out  char * ? never set");
    PRESS("Left", "Left", "Left", "Left");
    assert_contains(tmux_await("step 1/6"), "▶│   ?????????????  ");
    PRESS("Right", "f", "Right");
    assert_contains(tmux_await("step 5/6"), "✗ freed");
}

static void test_ascii_without_colour(void)
{
    open_lesson("pointer-array", "LC_ALL=C NO_COLOR=1", 80, 24);
    PRESS("3");
    const char *screen = tmux_await("+-o rows   int ** x on host");
    g_assert_true(g_str_is_ascii(screen));
    assert_lacks(tmux_styled_screen(), "[38;");
    tmux_resize(120, 40);
    assert_contains(tmux_await("int[3], line 32"), "q quit\n");
}

static void test_many_allocations(void)
{
    browse("rows.cu", 80, 40);
    const char *screen = tmux_await("99 x int[8], line 14");
    assert_contains(screen, "... 97 more");
    assert_contains(screen, "✗ written 4 bytes past its end");
    assert_contains(screen, "__device__ table");
    assert_contains(screen, "vector<int*>");
}

static void test_threads(void)
{
    browse("scatter.cu", 100, 40);
    PRESS("3");
    const char *screen = tmux_await("[Threads]");
    assert_contains(screen,
                    "      0  !.0.0.0.0.0.0.0. 0.0.0.0.0.0.0.0. 0.0.0.0.0.0.0.0. 0.0.0.0.0.0.0.0.\n"
                    "      64  1.1.1.1.1.1.1.1. 1.1.1.1.1.1.1.1. 1.1.1.1.1.1.1.1. 1.1.1.1.1.1.X\n");
    assert_contains(screen, "element 0: written by thread 0 of block 0 at line 8, and by thread 31 "
                            "of block 1 at line 10");
    assert_contains(screen, "  10 │ out[0] = -1;\n       8 │ out[2 * i] = tile[threadIdx.x * 2];");
    PRESS("Right");
    tmux_await("element 1: no thread writes it");
    PRESS("Left", "Left");
    tmux_await("element 0: written");
}

static void test_rows(void)
{
    g_autoptr(Result) result =
        CUFIX(PROGRAMS, "explain", "shapes.cu", "--steps", "--backend", "sim");
    static const char *const parts[] = {
        "`d_table`  [11][20] x 4 bytes:  209 written",
        "     [7] 0000000011111111222.\n     [8] 3333333344444444555.\n",
        " d_table[0][19], at index 19: no thread writes it",
        "`d_flipped`  [20][11] x",
        "`d_squares`  [8][24] x",
        "`d_strided`  [4][32] x",
        "`d_fields`  [3][12] x",
        "`d_cube`  [2][3][5] x",
        "`d_pitched`  [3][6] x 4 bytes, pitch 512:  12 written",
        "6 missed (.)  2 written in the padding",
        "     [1] 000000P\n     [2] ......\n",
        "`d_typed`  [3][4] x",
        "`d_fours`  16 x 4 bytes:  16 written",
        "`d_forgotten`  8 x 4 bytes:  8 missed"};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_contains(result->out, parts[i]);
    // The last launch could only read these.
    assert_lacks(result->out, "220 missed");
    assert_lacks(result->out, "16 missed");
    assert_lacks(result->out, "192 missed");
}

// What was typed for the first run serves the others too.
static void test_rerun(void)
{
    write_text(scratch_path("include/height.h"), "#define HEIGHT 40\n");
    const char *source = write_text(scratch_path("tall.cu"), read_text(PROGRAMS "tall.cu"));
    tmux_start("cufix explain --backend sim --browse tall.cu -I include", 80, 24);
    tmux_await("Ctrl-D");
    PRESS("6", "Enter", "C-d");
    tmux_await("[Memory]");
    PRESS("3", "Down", "Down", "Right");
    assert_contains(tmux_await("d_out[2][1], at index 13: written by"), "d_out  [40][6] x");
    for (int i = 0; i < 30; i++)
        PRESS("Down");
    assert_contains(tmux_await("d_out[32][1], at index 193"), "    [32] 444444\n");
    PRESS("w");
    assert_contains(tmux_await("made from   d_in[1] (11)"), "d_out[32][1]  after step 4");
    PRESS("q", "2", "w", "3", ",", "9");
    tmux_await("3,9_ is no element");
    PRESS("Enter", "BSpace", "4", "Right", "Down");
    tmux_await("Why d_out[4][5]?");
    PRESS("Enter");
    assert_contains(tmux_await("made from   d_in[5] (15)"), " is 30.");
    PRESS("q", "Left", "w", "Tab", "Enter"); // Before the launch.
    tmux_await("written by no thread");
    PRESS("q", "3");
    write_text(scratch_path("include/height.h"), "#define HEIGHT 8\n");
    tmux_await("d_out  [8][6] x");
    tmux_resize(160, 50);
    tmux_await("▶    7     out[");
    write_text(source, "int main() { return lost; }\n");
    assert_contains(tmux_await("The program does not compile."), "[Result]");
}

// Worked out by hand, for two warps: words two apart make 8 sectors, and use each even bank twice.
static void test_counts(void)
{
    g_autoptr(Result) result =
        CUFIX(PROGRAMS, "explain", "costs.cu", "--steps", "--json", "--backend", "sim");
    assert_status(result, 0);
    g_autoptr(GString) table = g_string_new(NULL);
    for (size_t i = 0; i < json_array_size(json_at(result->json, "counts")); i++) {
        const json_t *line = json_array_get(json_at(result->json, "counts"), i);
        g_string_append_printf(
            table, "%d: %d/%d %d/%d %d/%d\n", json_int_member(line, "line"),
            json_int_member(line, "sectors"), json_int_member(line, "requests"),
            json_int_member(line, "bank-conflicts"), json_int_member(line, "shared-requests"),
            json_int_member(line, "divergent-branches"), json_int_member(line, "branches"));
    }
    g_assert_cmpstr(table->str, ==,
                    "5: 16/2 2/2 0/0\n6: 0/0 62/2 0/0\n8: 0/0 0/0 1/2\n9: 5/2 0/2 0/0\n");
}

// Worked out by hand: eight rows 128 bytes apart share four banks, and a swizzle parts them.
static void test_tiles(void)
{
    g_autoptr(Result) result = CUFIX("tests/programs", "explain", "tile-views.cu", "-arch=sm_80",
                                     "--steps", "--backend", "sim");
    assert_status(result, 0);
    assert_contains(result->out, "32/2         0/2               14 │ __pipeline_memcpy_async");
    assert_contains(result->out, "7/1               20 │ LOAD(a");
    assert_contains(result->out, "0/1               21 │ LOAD(b");
    assert_contains(result->out, " 12.\n          fills `tile`, 512 bytes at a time; at most 2 in "
                                 "flight; line 17 waits\n");
    assert_contains(result->out, "A  16 x 8 f16 at line 23");
    assert_contains(result->out, "Lane 0 has, in order: [0][0] [0][1] [8][0] [8][1]\n");
    assert_contains(result->out, "   2    1  5  9 13 17 21 25 29\n");

    g_autoptr(Result) wmma = CUFIX("tests/programs", "explain", "fragment-mistakes.cu", "--steps",
                                   "-arch=sm_90a", "--backend", "sim", "--", "start");
    assert_contains(wmma->out, "256 missed");
    assert_lacks(wmma->out, "512 missed"); // It only reads that one.
}

static void test_pasted_picture(void)
{
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    g_autoptr(Result) result = CUFIX(PROGRAMS, "explain", "dangling.cu", "--backend", "sim");
    assert_contains(result->out,
                    "│ image    Image                      │\n"
                    "│  .width  int      3                 │      ┌── float[3], line 12 ──┐\n"
                    "│  .pixels float *  ✗ freed         ●─┼─────▶│   ✗ freed             │\n"
                    "│  .name   char *   \"moon\\033[2J\"     │      └───────────────────────┘\n"
                    "│ row      float[3] 0.5 1 2           │\n"
                    "│ count    int *    42 ✗ no address   │\n");
}

static void test_plain(void)
{
    const char *input =
        write_text(scratch_path("input"), "pointer-array\nmemory\nback\nthreads\nq\n");
    g_autoptr(Result) result =
        cufix_run(scratch(), input, (const char *[]){"--plain", "--backend", "sim", NULL});
    assert_contains(result->out, "On the device, add_up<<<1, 3>>>:\n  int ** rows ");
    assert_contains(result->out, "step 7/14");
    assert_contains(result->out, "3 missed");
    assert_lacks(result->out, "\033");
}

// The editor is a script, which records its arguments and fixes the file.
static void test_editor(void)
{
    const char *fix =
        write_text(scratch_path("fix.cu"),
                   read_text("lessons/02-two-memories/pointer-to-pointer.solution.cu"));
    write_text(
        scratch_path("vi"),
        text_of("#!/bin/sh\necho \"$1\" >line\ncp '%s' \"$2.new\" && mv \"$2.new\" \"$2\"\n", fix));
    result_free(COMMAND(scratch(), "chmod", "+x", "vi"));
    open_lesson("pointer-to-pointer", "VISUAL=./vi", 160, 60);
    PRESS("e");
    const char *screen = tmux_await("✓ pass");
    g_assert_cmpstr(read_text(scratch_path("line")), ==, "+38\n");
    assert_contains(screen, "How it works");
    PRESS("x", "y");
    tmux_await("Your version is kept as");
}

// A change through a second name raises no event in the watched folder.
static void test_save_without_event(void)
{
    open_lesson("pointer-to-pointer", "", 80, 24);
    result_free(
        COMMAND(scratch(), "ln", "cufix-workspace/02-two-memories/pointer-to-pointer.cu", "twin"));
    result_free(COMMAND(NULL, "cp", "lessons/02-two-memories/pointer-to-pointer.solution.cu",
                        scratch_path("twin")));
    tmux_await("✓ pass");
}

static void test_wheel(void)
{
    open_lesson("pointer-to-pointer", "TERM=xterm-256color", 80, 24);
    PRESS("\033[<65;10;10M");
    tmux_await("↑ 3 more");
}

static void test_clangd(void)
{
    result_free(CUFIX(scratch(), "init"));
    const char *path = scratch_path("cufix-workspace/02-two-memories/pointer-array.cu");
    g_autoptr(Result) sound =
        COMMAND(NULL, "clangd", text_of("--check=%s", path), "--check-lines=1");
    assert_status(sound, 0);
    write_text(path, replace_text(read_text(path), "threadIdx.x", "threadIdx.w"));
    g_autoptr(Result) broken =
        COMMAND(NULL, "clangd", text_of("--check=%s", path), "--check-lines=1");
    assert_contains(broken->err, "no member named 'w'");
}

void add_views_tests(void)
{
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(lessons); i++)
        g_test_add_data_func(text_of("/views/%s/%s", lessons[i / 2].id, i % 2 ? "wide" : "narrow"),
                             GSIZE_TO_POINTER(i), test_lesson);
    g_test_add_func("/views/readme", test_readme);
    g_test_add_func("/views/stepping", test_stepping);
    g_test_add_func("/views/ascii-without-colour", test_ascii_without_colour);
    g_test_add_func("/views/many-allocations", test_many_allocations);
    g_test_add_func("/views/threads", test_threads);
    g_test_add_func("/views/rows", test_rows);
    g_test_add_func("/views/rerun", test_rerun);
    g_test_add_func("/views/counts", test_counts);
    g_test_add_func("/views/tiles", test_tiles);
    g_test_add_func("/views/pasted-picture", test_pasted_picture);
    g_test_add_func("/views/plain", test_plain);
    g_test_add_func("/views/editor", test_editor);
    g_test_add_func("/views/save-without-event", test_save_without_event);
    g_test_add_func("/views/wheel", test_wheel);
    g_test_add_func("/views/clangd", test_clangd);
}
