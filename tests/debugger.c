// The debugger: from a pipe, in the tutorial, and in a real terminal.
#include "checker/tape/tape.h"
#include "runner/debug/commands.h"
#include "tests/suites.h"
#include "tests/support/tmux.h"

#define PROGRAMS "tests/debugger"

// A command, and a piece of its answer. With `!` before that, the answer must lack it.
typedef const char *const Exchange[2];

static void check_session(const char *folder, const char *const *arguments, Exchange *exchanges,
                          size_t count)
{
    g_autoptr(GString) script = g_string_new(NULL);
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(script, "%s\n", exchanges[i][0]);
    g_autoptr(Result) result =
        cufix_run(folder, write_text(scratch_path("commands"), script->str), arguments);
    assert_status(result, 0);
    g_auto(GStrv) answers = g_strsplit(result->out, "(cufix)", -1);
    g_assert_cmpuint(g_strv_length(answers), ==, count + 1);
    for (size_t i = 0; i < count; i++) {
        const char *wanted = exchanges[i][1];
        check_contains(answers[i + 1], wanted + (*wanted == '!'), *wanted != '!', __FILE__,
                       __LINE__);
    }
}

#define CHECK_SESSION(exchanges, ...)                                                \
    check_session(PROGRAMS, (const char *[]){"debug", __VA_ARGS__, NULL}, exchanges, \
                  G_N_ELEMENTS(exchanges))

static void test_stepping(void)
{
    static Exchange exchanges[] = {
        {"reverse-next", "This is the first line"},
        {"n", "\n41 "},
        {"", "\n42 "},
        {"step", "at (this=&in, row=0, column=0) at pipeline.cu:11"},
        {"p width + bias", "= 17\n"},
        {"up", "#1  transpose (in={{bias = 1}, width = 16"},
        {"info args", "height = 8\nmode = FAST"},
        {"down", "#0  at"},
        {"finish", "writes value = 1\n"},
        {"next 2", "Lanes 0xaaaaaaaa active"},
        {"lanes x * 2", "thread (0,0)   1,0 (2,0)   3,0"},
        {"lanes", "\nvalue      1     2     3     4     5     6     7     8    17    18"},
        {"s 2", "writes target = 4 (was 2)"},
        {"bt", "#0  scale (target=2, which=1) at pipeline.cu:27\n#1  transpose"},
        {"rs", "\n26 "},
        {"reverse-finish", "\n44 "},
        {"cuda thread 2", "thread (2,0)"},
        {"rn", "\n43 "},
        {"n", "\n45 "}, // This thread has no part in line 44.
        {"grid tile", "[3][?][?][?][?][?][?][?][?]\n[4] ?  ?"},
        {"s", "twice<float> (value=3)"},
        {"barrier", "\n46 "},
        {"cuda warp 1", "warp 1, thread (2,4)]\n46 "},
        {"info cuda warps", "warp 0: at the barrier on line 46\n* warp 1: here"},
        {"until 48", "reads tile[2][4] = 74; writes out[34] = 74"},
        {"grid tile", "[2]  66  136   70  144  (74)(152) (78)(160)"},
        {"grid out", "out float[128] as 16x8 [written]"},
        {"p &out[4][2] - out", "= 34\n"},
        {"p d_out[0][8]", "outside an array of 8"},
        {"p out[0][0][0]", "Count its elements from the first"},
        {"grid out, 16", "as 8x16"},
        {"p &out[x / x][2] - out", "= 18\n"},
        {"cuda block 1 thread (3,5)", "reads tile[3][5] = 248; writes out[107] = 248"},
        {"display row", "1: row = 13"},
        {"n", "1: row = 13"},
        {"n", "runs no further line"},
        {"info cuda kernels", "2   `add_up`<<<(1,1,1), (64,1,1)>>> at line 95"},
        {"cuda launch 2", "add_up (unused=0, data=&data[0], count=128)"},
        {"u 58", "writes k = 1, kept[0] = "},
        {"n", "k = 2 (was 1)"}, // Each turn of a loop on one line is a step.
        {"whatis kept", "int[3]"},
        {"list", "▶  58 │"},
    };
    g_setenv("LC_ALL", "C.UTF-8", TRUE);
    CHECK_SESSION(exchanges, "pipeline.cu");
}

static void test_running(void)
{
    static Exchange exchanges[] = {
        {"break 61 if offset == 4 && threadIdx.x == 33", "Breakpoint 1 at pipeline.cu:61"},
        {"tbreak factorial", "Temporary breakpoint 2 at pipeline.cu:32"},
        {"watch d_out[107]", "Watchpoint 3: `d_out[107]`"},
        {"run", "block 1, warp 1, thread (3,5)]"},
        {"c", "[launch 2 `add_up`, block 0, warp 1, thread 33]"},
        {"p other", "= 2176\n"},
        {"origin other", "\n60 "},
        {"o data[5]",
         "`cudaMemcpy` at line 94, which copies other memory of the device's.\nThat comes from "
         "this line.\n[launch 1 `transpose`, block 0, warp 0, thread (5,0)]"},
        {"o tile[5][0]", "warp 1, thread (0,5)]"},
        {"o value", "\n42 "},
        {"o in.cells[80]", "`cudaMemcpy` at line 90."},
        {"o height", "the host gives the launch at line 93"},
        {"o weights[1]", "the value that it was declared with"},
        {"o out[127]", "Nothing has written `out[127]` yet"},
        {"disable 1 3", "!There"},
        {"c", "factorial (n=3)"},
        {"s 4", "factorial (n=1)"},
        {"where", "#2  factorial (n=3) at pipeline.cu:34\n#3  finish"},
        {"o n", "is passed by this line"},
        {"b 74", "Breakpoint 4"},
        {"c", "operator() (this="},
        {"p seed + more", "= 106\n"},
        {"o result[1]", "the host's own code"},
        {"o total", "writes total = 24832 (was 0)"},
        {"o partial[1]", "warp 1, thread 32]"},
        {"p kept", "= {36, 37, ?}"},
        {"enable", "!There"},
        {"reverse-continue", "Breakpoint 1."},
        {"", "about to write"},
        {"", "no earlier stop"},
        {"i b",
         "1   pipeline.cu:61 if offset == 4 && threadIdx.x == 33, hit 2 times\n3   writes of"},
        {"delete", "!There"},
        {"c", "24938\nThe program runs to its end"},
    };
    CHECK_SESSION(exchanges, "pipeline.cu");
}

static void test_expressions(void)
{
    static Exchange exchanges[] = {
        {"p in.cells[3]@3", "= {3, 4, 5}"},
        {"p *(&in.cells[2] + 5) / 2", "= 3.5\n"},
        {"p &d_in[7] - in.cells", "= 7\n"},
        {"p -7 / 2 * 10 + -7 % 3", "= -31\n"},
        {"p -1 < threadIdx.x", "= false"},
        {"p (float)1 / 4", "= 0.25\n"},
        {"p/x ~0u >> 4 ^ 1", "= 0xffffffe\n"},
        {"p/t 1 << 2 | 1", "= 101\n"},
        {"p mode == FAST ? blockDim : 1 / 0", "= {x = 8, y = 8, z = 1}"},
        {"p 0 && out[999]", "= false"},
        {"p SIDE * 2", "= 12\n"}, // As the preprocessor has it.
        {"p CELLS / 128", "= 0.5\n"},
        {"p FOREVER", "No symbol `FOREVER`"},
        {"lanes threadIdx.x == HALF", "false false false false  true"},
        {"p x", "? (nothing has written it)"},
        {"p x + 1", "nothing has written"},
        {"p 1 / 0", "Division by zero"},
        {"p out[128]", "outside the 128 elements"},
        {"p tile[8]", "outside an array of 8"},
        {"p row", "No symbol `row`"},
        {"p in.depth", "no member `depth`"},
        {"p (1", "ends too soon"},
        {"p x = 1", "cannot be changed"},
        {"set var x = 1", "nothing can be changed"},
        {"x/4d out", "`print a[0]@4`"},
        {"p \033[31m", "!\033"},
        {"watch x + 1", "nothing has written"},
        {"watch height * 2", "stored nowhere"},
        {"b 45 if nothing > 1", "No symbol `nothing`"},
        {"b 90", "no device code"},
        {"b main", "no kernel or device function"},
        {"delete 9", "no breakpoint 9"},
        {"cuda block 2", "from 0 to 1"},
        {"cuda thread (8,0)", "from 0 to (7,7)"},
        {"cuda launch 4", "is not there"},
        {"next -1", "not a whole number"},
        {"reverse", "could be any of"},
        {"contine", "`continue`"},
        {"finding", "no finding"},
        {"help origin", "`origin VALUE`"},
        {"b 45 if y == HALF + 1", "Breakpoint 1"},
        {"c", "thread (0,5)"},
    };
    CHECK_SESSION(exchanges, "pipeline.cu", "-DHALF=4");
}

// The program prints its variables at each breakpoint, and so is its own oracle.
static void test_variables(void)
{
    enum { STOPS = 27 };
    g_autoptr(GString) script = g_string_new("b 16\nb 19\nb 22\nb 30\nb 34\n");
    for (int i = 0; i < STOPS; i++)
        g_string_append(script, "c\np a\np b\np c\np p - data\np wide\n");
    g_autoptr(Result) printed = CUFIX(PROGRAMS, "explain", "--backend", "sim", "assignments.cu");
    g_autoptr(Result) shown = cufix_run(PROGRAMS, write_text(scratch_path("commands"), script->str),
                                        (const char *[]){"debug", "assignments.cu", NULL});
    g_autoptr(GRegex) value = g_regex_new("^\\$\\d+ = (.*)$", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) values = g_string_new(NULL);
    int count = 0;
    for (g_regex_match(value, shown->out, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL), count++) {
        g_autofree char *number = g_match_info_fetch(match, 1);
        g_string_append_printf(values, "%s%s%s", count % 5 ? ", " : "= {", number,
                               count % 5 == 4 ? "}\n" : "");
    }
    g_assert_cmpint(count, ==, 5 * STOPS);
    assert_contains(printed->out, values->str);
}

static void test_trouble(void)
{
    static Exchange overrun[] = {
        {"c", "block 4096, warp 0, thread 0]\n8 "},
        {"n", "!✗"},
        {"finding", "writes element 1048576 of `d_data`"},
        {"p data[500000]", "= 500000\n"}, // It is far from what this block touches.
        {"o data[500000]", "block 1953, warp 1, thread 32]"},
        {"b 8 if i == 499000", "Breakpoint 1"},
        {"cuda block 1949 thread 0", "block 1949"},
        {"c", "block 1949, warp 1, thread 56]"},
    };
    static Exchange crash[] = {
        {"c", "through a pointer that is null"},
        {"rn", "writes target = 0x0\n"},
        {"n 2", "\n14 "},
        {"n", "This is the last line"},
        {"cuda block 1", "the launch stops before its turn"},
    };
    static Exchange hang[] = {{"c", "endless loop"},
                              {"lanes left", "thread (0)   1 (2)   3\nleft     0   1   0   1"}};
    // Its steps fill several tapes.
    static Exchange lengthy[] = {
        {"b 30 if turn == 4000", "Breakpoint"},
        {"c", "reads data[32]"},
        {"cuda warp 1", "warp 1"},
        {"p turn", "= 4000\n"},
        {"d", "!There"},
        {"until 31", "writes data[96] = -1667457911"},
        {"o first", "\n27 "},
    };
    CHECK_SESSION(overrun, "trouble.cu");
    CHECK_SESSION(crash, "trouble.cu", "--", "crash");
    CHECK_SESSION(hang, "trouble.cu", "--", "hang");
    CHECK_SESSION(lengthy, "trouble.cu", "--", "long");
}

static void test_together(void)
{
    static Exchange exchanges[] = {
        {"cuda block", "block 0"},
        {"u 20", "reads numbers[1] = 20;"},
        {"o numbers[1]", "block 1, warp 0, thread 0]\n18 "},
        {"p round", "= 0\n"},
        {"u 20", "reads numbers[0] = 10;"},
        {"u 20", "reads numbers[0] = 200;"},
        {"o numbers[0]", "writes numbers[0] = 200 (was 10)"},
    };
    CHECK_SESSION(exchanges, "together.cu");
}

static void test_refusals(void)
{
    g_autoptr(Result) bare = CUFIX(scratch(), "debug");
    assert_status(bare, 2);
    assert_contains(bare->err, "needs a source file or an exercise");
    g_autoptr(Result) missing = CUFIX(scratch(), "debug", "absent.cu");
    assert_status(missing, 2);
    assert_contains(missing->err, "absent.cu");
    g_autoptr(Tape) tape = tape_new(NULL);
    g_autoptr(GBytes) packed = tape_pack(tape);
    for (size_t size = 0; size <= g_bytes_get_size(packed); size++) {
        g_autoptr(GBytes) start = g_bytes_new_from_bytes(packed, 0, size);
        g_autoptr(Tape) unpacked = tape_unpack(start);
        g_assert_cmpint(unpacked != NULL, ==, size == g_bytes_get_size(packed));
    }
}

static void test_reference(void)
{
#define X(function, name, ...) assert_contains(read_text("docs/debugger.md"), "\n| `" name);
    DEBUG_COMMANDS(X)
#undef X
}

static void test_screen(void)
{
    const char *path = write_text(scratch_path("pipeline.cu"), read_text(PROGRAMS "/pipeline.cu"));
    tmux_start("cufix debug pipeline.cu", 80, 24);
    assert_contains(tmux_await("▶  40 │"), "[Debug]");
    PRESS("b", "48", "Enter", "c");
    const char *screen = tmux_await("Launch 1 `transpose`, block 0, warp 1, thread (0,4)");
    assert_contains(screen, " ●▶  48 │");
    assert_contains(screen, "tile[threadIdx.x][threadIdx.y];");
    assert_contains(screen, "This line reads tile[0][4] = 10; writes out[32] = 10");
    assert_contains(screen, "thread 0,4 1,4 2,4");
    assert_contains(screen, "[32][?][?][?][?][?][?][?][?]");
    assert_contains(screen, "(10) (24)");
    assert_lacks(screen, "more ─");
    PRESS("o", "Tab");
    tmux_await("(cufix) origin tile[0][4]_");
    PRESS("Enter");
    tmux_await("warp 0, thread (4,0)");
    PRESS("Left", "Left", "Left", ":", "print value * 2", "Enter");
    assert_contains(tmux_await("value * 2 = 10"), "▶  43 │");
    tmux_resize(160, 50);
    PRESS("B");
    assert_contains(tmux_await("▶  46 │"), "tile shared float[8][8]");
    write_text(path, replace_text(read_text(path), "twice(value)", "twice(-value)"));
    tmux_await("▶  40 │");
    PRESS("c");
    tmux_await("reads tile[0][4] = -10;");
}

static void test_lab(void)
{
    g_autoptr(Result) made = CUFIX(scratch(), "init", "w");
    const char *solution = read_text("lessons/13-labs/transpose.solution.cu");
    write_text(scratch_path("w/13-labs/transpose.cu"),
               replace_text(solution, "= tile[", "= 1 + tile["));
    const char *script = "transpose\ndebug\nc\nwatch d_out[0][0]\nfinding\nrn\n\nquit\nhint\n";
    g_autoptr(Result) result =
        cufix_run(scratch_path("w"), write_text(scratch_path("commands"), script),
                  (const char *[]){"--plain", "--backend", "sim", NULL});
    assert_contains(result->out, "[0][0]` comes from this line.");
    assert_contains(result->out, "= 1 + tile[");
    assert_contains(result->out, "`finding` goes to");
    assert_contains(result->out, "Watchpoint 1: `d_out[0][0]`");
    assert_contains(result->out, "the tutorial's commands are back.\nHint");
}

static void test_launches(void)
{
    g_autoptr(Result) made = CUFIX(scratch(), "init", "w");
    write_text(scratch_path("w/13-labs/scan.cu"), read_text(PROGRAMS "/scan.cu"));
    const char *script = "scan\nthreads\ndebug\nfinding\norigin totals[1]\nquit\n";
    g_autoptr(Result) result =
        cufix_run(scratch_path("w"), write_text(scratch_path("commands"), script),
                  (const char *[]){"--plain", "--backend", "sim", NULL});
    assert_contains(result->out, "element 256: written by thread 0 of block 1 at line 21");
    assert_contains(result->out, "; writes out[1] = ");
}

void add_debugger_tests(void)
{
    g_test_add_func("/debugger/stepping", test_stepping);
    g_test_add_func("/debugger/running", test_running);
    g_test_add_func("/debugger/expressions", test_expressions);
    g_test_add_func("/debugger/variables", test_variables);
    g_test_add_func("/debugger/trouble", test_trouble);
    g_test_add_func("/debugger/together", test_together);
    g_test_add_func("/debugger/refusals", test_refusals);
    g_test_add_func("/debugger/reference", test_reference);
    g_test_add_func("/debugger/screen", test_screen);
    g_test_add_func("/debugger/lab", test_lab);
    g_test_add_func("/debugger/launches", test_launches);
}
