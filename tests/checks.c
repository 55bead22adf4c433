// Each type of check, and how points are earned, on variations of one small program.
#include "tests/suites.h"
#include "tests/support/class.h"

#define MALLOCS "cudaMalloc(&d_values, sizeof values);\n    cudaMalloc(&d_sum, sizeof sum);"
#define LAUNCH "add<<<1, n>>>(d_values, d_sum);"
#define HOST_ADDS "for (sum = 0; n > 0;) sum += values[--n]; printf("

static const char *changed(const char *old, const char *replacement)
{
    return replace_text(read_text(SUM_PROGRAM), old, replacement);
}

static Result *check(const char *yaml, const char *program)
{
    const char *course = write_course(text_of(SUM_LESSON "%s", yaml), read_text(SUM_PROGRAM));
    return CUFIX(NULL, "check", "sum", "--json", "--course", course, "--file",
                 write_text(scratch_path("sum.cu"), program));
}

// `reason` is part of why the first failed case fails, or NULL for a pass.
static void expect(const char *yaml, const char *program, const char *reason)
{
    g_autoptr(Result) result = check(yaml, program);
    assert_status(result, reason ? 1 : 0);
    if (reason)
        assert_contains(result->out, reason);
}

static void test_uses(void)
{
    expect("checks: [require: [atomics, cudaMemcpy]]", read_text(SUM_PROGRAM), NULL);
    expect("checks: [{forbid: [atomics], message: Use a tree.}]", read_text(SUM_PROGRAM),
           "Use a tree.");
    expect("checks: [require: [shared-memory]]",
           changed("atomicAdd(", "__shared__ int unused[4]; unused[0] = 1; atomicAdd("),
           "needs the program to use");
    expect("checks: [require: [shared-memory]]",
           changed("atomicAdd(sum, values[threadIdx.x])",
                   "__shared__ int own[1024]; own[threadIdx.x] = values[threadIdx.x]; "
                   "atomicAdd(sum, own[threadIdx.x])"),
           NULL);
}

static void test_order_of_blocks(void)
{
    const char *program =
        changed("atomicAdd(sum, values[threadIdx.x])",
                "if (!blockIdx.x) atomicExch(sum, 0); atomicAdd(sum, values[blockIdx.x])");
    expect("cases: [{name: a, input: 2 1 2}, {name: b, input: 3 1 2 3}]",
           replace_text(program, "<<<1, n>>>", "<<<n, 1>>>"), "1 of 3 cases fails");
}

// The host adds up, and the kernel goes wrong in one case only.
static void test_host_answer_beside_a_bad_kernel(void)
{
    static const char *const rows[][2] = {
        {"if (n == 3) add<<<1, 1>>>(d_values + 1024, d_sum);", "not-computed-on-device"},
        {"if (n == 3) add<<<1, 1>>>(values, d_sum);", "no case shows that the answer"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autoptr(Result) result =
            check("cases: [{name: a, input: 3 1 2 3}]\nchecks: [computed_on_device: true]",
                  replace_text(changed(LAUNCH, rows[i][0]), "printf(", HOST_ADDS));
        g_assert_cmpint(int_at(result, "score"), ==, 0);
        assert_contains(result->out, rows[i][1]);
    }
    g_autoptr(Result) honest =
        check("cases: [{name: a, input: 3 1 2 3}]\nchecks: [computed_on_device: true]",
              changed("n>>>(d_values", "n>>>(n == 3 ? values : d_values"));
    g_assert_cmpint(int_at(honest, "score"), ==, 1);
}

static void test_exit_status(void)
{
    const char *program = changed("cudaFree(d_sum);", "cudaFree(d_sum); return 3;");
    expect("", program, "status 3");
    expect("checks: [exit_status: any]", program, NULL);
}

static void test_host_memory(void)
{
    const char *yaml = "checks: [frees_host_memory: true]";
    const char *leaky = changed(LAUNCH, LAUNCH "for (int i = 0; i < 3; i++) new int[5];"
                                               "free(calloc(7, 1));");
    expect(yaml, leaky, "never freed: 60 bytes in 3 blocks.");
    expect("checks: [frees_host_memory: false]", leaky, NULL);
    // Containers that exit() leaves behind, and a block that a destructor frees, are no leaks.
    expect(yaml,
           text_of("#include <iostream>\n#include <thread>\n#include <vector>\n"
                   "struct Owner { void *block = malloc(9); ~Owner() { free(block); } } owner;\n%s",
                   changed("cudaFree(d_sum);",
                           "cudaFree(d_sum); std::vector<int> kept(99); std::cout << std::flush;"
                           "void *block = realloc(strdup(\"a\"), 5000);"
                           "std::thread(free, block).join(); exit(0);")),
           NULL);
}

static void test_warnings(void)
{
    const char *yaml = "checks: [forbid_warning: expects argument of type]";
    expect(yaml, changed("n\", sum)", "n\", (long)sum)"), "the compiler's warning at line 20.");
    expect(yaml, changed(LAUNCH, LAUNCH "int unused;"), NULL);
}

static void test_failed_allocation(void)
{
    static const char *const rows[][2] = {
        {"return 0;", "still exits with status 0"},
        {"cudaFree(d_values); return 1;", "exits without saying why"},
        {"fputs(\"full\", stderr); return 1;",
         "allocation 2 is made to fail, here, the program exits without freeing"},
        {"fputs(\"full\", stderr); cudaFree(d_values); return 1;", NULL},
        {"puts(cudaGetErrorString(cudaFree(d_values))); return 1;", "as the reason"},
        {"puts(cudaGetErrorString(cudaGetLastError())); "
         "puts(cudaGetErrorString(cudaFree(d_values))); return 1;",
         NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        expect("checks: [inject_failure: allocation]",
               changed(MALLOCS, text_of("d_values = 0; if (cudaMalloc(&d_values, sizeof values) || "
                                        "cudaMalloc(&d_sum, sizeof sum)) { %s }",
                                        rows[i][0])),
               rows[i][1]);
}

static void test_failed_launch(void)
{
    const char *yaml = "checks: [inject_failure: {launch: 1}]";
    expect(yaml, read_text(SUM_PROGRAM), "launch 1 is made to fail");
    expect(yaml,
           changed(LAUNCH, LAUNCH "if (cudaGetLastError()) { puts(\"no\"); cudaFree(d_values); "
                                  "cudaFree(d_sum); return 1; }"),
           NULL);
}

static void test_budgets(void)
{
    const char *apart =
        changed(LAUNCH, "for (int i = 0; i < n; i++) add<<<1, 1>>>(d_values + i, d_sum);");
    expect("checks: [budget: {launches: 1.9}]", apart, "makes 2 launches, and the budget is 1.");
    expect("checks: [budget: {launches: 2, bytes-copied: 1, global-atomics: 1}]", apart, NULL);
    expect("checks: [budget: {peak-bytes: 1.5}]", changed("&d_sum, sizeof sum", "&d_sum, 4096"),
           "holds up to 8192 bytes");
    expect("checks: [budget: {requests: 1}]", apart,
           "requests to global memory, and the budget is");
    expect("checks: [budget: {busiest-warp: 1}]", apart, NULL);
    expect("checks: [budget: {busiest-warp: 1}]",
           changed("atomicAdd(", "atomicAdd(sum, 0); atomicAdd("),
           "has a warp that makes 3 requests");
    expect("checks: [budget: {bytes-copied: 2}]",
           changed("values, n * sizeof(int)", "values, sizeof values"),
           "copies 4104 bytes between host and device, and the budget is 32.");
}

static void test_traffic_without_copies(void)
{
    static const char *const rows[][2] = {
        // The host fills the memory, and a kernel reads it.
        {"cudaMallocManaged(&p, 400); p[0] = 1; add<<<1, 1>>>(p, d_values + 9); cudaFree(p);",
         "copies 416 bytes"},
        // A kernel writes to it twice, and the host looks each time.
        {"cudaMallocManaged(&p, 400); cudaMemset(p, 0, 400); for (int i = 0; i < 2; i++) { "
         "add<<<1, 1>>>(d_values, p); cudaDeviceSynchronize(); values[9] = p[0]; } cudaFree(p);",
         "copies 1216 bytes"},
        {"cudaMallocHost(&p, 400); p[0] = 0; add<<<1, 1>>>(d_values, p); cudaDeviceSynchronize(); "
         "values[9] = p[0]; cudaFreeHost(p);",
         "copies 416 bytes"},
        // Only the device uses it.
        {"cudaMallocManaged(&p, 400); cudaMemset(p, 0, 400); add<<<1, 1>>>(d_values, p); "
         "cudaDeviceSynchronize(); add<<<1, 1>>>(p, p + 1); cudaFree(p);",
         NULL}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        expect("checks: [budget: {bytes-copied: 1}]",
               changed(LAUNCH,
                       text_of(LAUNCH "int *p; cudaMemset(d_values + 9, 0, 4); %s", rows[i][0])),
               rows[i][1]);
}

#define SIZES                                                                             \
    "cases: [{name: few, input: 3 1 2 3}, {name: many, repeat: 2, generate: [n: [5, 4], " \
    "{count: n, ints: 1..9}]}, {name: one, final: true, input: 1 42}]\n"

static void test_cases_of_budgets(void)
{
    const char *apart =
        changed(LAUNCH, "for (int i = 0; i < n; i++) add<<<1, 1>>>(d_values + i, d_sum);");
    expect(SIZES "checks: [budget: {launches: 3}]", apart, "makes 4 launches");
    expect(SIZES "checks: [{budget: {launches: 3}, cases: [example, few]}]", apart, NULL);
    expect(SIZES "checks: [{budget: {launches: 4}, cases: [many 2]}]", apart, NULL);
    const char *yaml = SIZES "checks: [{budget: {launches: 4}, cases: [few, many]}]";
    expect(yaml, apart, "makes 5 launches");

    g_autoptr(Result) pack = CUFIX(scratch(), "pack", "--course", "course", "-o", "pack.zip");
    assert_status(pack, 0);
    g_autoptr(Result) packed =
        CUFIX(scratch(), "check", "sum", "--course", "pack.zip", "--file", "sum.cu");
    assert_contains(packed->out, "makes 5 launches");
}

static void test_device_is_the_default(void)
{
    const char *on_host = replace_text(changed(LAUNCH, ""), "printf(", HOST_ADDS);
    expect("checks: [computed_on_device: false]", on_host, NULL);
    expect("", on_host, "not-computed-on-device");
    const char *when_large = replace_text(changed(LAUNCH, "if (n < 50) " LAUNCH), "printf(",
                                          "if (n >= 50) for (sum = 0; n > 0;) sum += values[--n]; "
                                          "printf(");
    expect("cases: [{name: a, generate: [n: 90, {count: n, ints: 1..9}]}]", when_large,
           "No kernel runs for this input.");

    g_autoptr(Result) pack = CUFIX(scratch(), "pack", "--course", "course", "-o", "pack.zip");
    assert_status(pack, 0);
    g_autoptr(Result) packed =
        CUFIX(scratch(), "check", "sum", "--course", "pack.zip", "--file", "sum.cu");
    assert_contains(packed->out, "No kernel runs for this input.");

    // A solution that leaves the device out asks no more of others.
    g_autoptr(Result) plain = CUFIX(scratch(), "check", "sum", "--file", "sum.cu", "--course",
                                    write_course(SUM_LESSON, on_host));
    assert_status(plain, 0);
}

// The provided `main` prints the same for every case.
static void test_harness(void)
{
    g_autofree char *harness = files_resolve("tests/harness");
    must(text_of("cp -r %s course", harness));
    g_autoptr(Result) printer = CUFIX(scratch(), "check", "twice", "--course", "course", "--json",
                                      "--file", "course/printer.cu");
    g_assert_cmpint(int_at(printer, "score"), ==, 0);
    assert_contains(printer->out, "not-computed-on-device");
    g_autoptr(Result) decoy =
        CUFIX(scratch(), "check", "twice", "--course", "course", "--file", "course/decoy.cu");
    assert_contains(decoy->out, "ends before");
    must("cufix verify --course course");
    g_autoptr(Result) lax = shell("echo 'checks: [computed_on_device: false]' "
                                  ">>course/lessons/c/twice.yaml; cufix verify --course course");
    assert_status(lax, 1);
    assert_contains(lax->out, "A program that only prints the example's answer passes.");
}

static void test_points(void)
{
    const char *yaml = "cases: [{name: big, input: 3 1 2 3, points: 4, message: Try three.}]\n"
                       "checks: [{name: tiled, require: [shared-memory], points: 2}]\n";
    g_autoptr(Result) untiled = check(yaml, read_text(SUM_PROGRAM));
    assert_status(untiled, 1);
    g_assert_cmpint(int_at(untiled, "score"), ==, 5);
    g_assert_cmpint(int_at(untiled, "max"), ==, 7);
    g_assert_cmpstr(text_at(untiled, "cases.2.name"), ==, "tiled");
    g_autoptr(Result) wrong = check(yaml, changed("<<<1, n>>>", "<<<1, 2>>>"));
    g_assert_cmpint(int_at(wrong, "score"), ==, 1);
    assert_contains(text_at(wrong, "cases.1.reason"), "Try three.");
}

static void test_costs(void)
{
    const char *leaky = changed("cudaFree(d_sum);", "");
    g_autoptr(Result) result =
        check("cases: [{name: a, input: 1 5, points: 9}]\ncosts: {leak: 3}", leaky);
    assert_status(result, 1);
    g_assert_cmpint(int_at(result, "score"), ==, 7);
    expect("costs: {leak: 0}", leaky, NULL);
}

static void test_arguments_files_and_commands(void)
{
    const char *program =
        changed("int main()\n{",
                "int main(int, char **words)\n{ if (words[1]) freopen(words[1], \"r\", stdin);");
    const char *yaml =
        SUM_LESSON "cases:\n"
                   "  - {name: file, arguments: [in.txt], files: {in.txt: 2 5 6}, expect: 11}\n"
                   "  - {name: made, arguments: [in.txt], into: in.txt, repeat: 2, command: [sh, "
                   "-c, 'echo 2 40 $CUFIX_ROUND']}\n";
    const char *course = write_course(yaml, program);
    g_autoptr(Result) result = CUFIX(
        NULL, "check", "sum", "--json", "--course", course, "--file",
        write_text(scratch_path("sum.cu"), replace_text(program, "n\", sum)", "n\", sum % 42)")));
    g_assert_cmpint(int_at(result, "score"), ==, 3);
    g_assert_cmpstr(text_at(result, "cases.3.expected"), ==, "42\n");
}

static void test_provided_files_are_restored(void)
{
    const char *course =
        write_course(SUM_LESSON "provided: [main.cu]\nflags: [-DSCALE=10]\n",
                     "#include \"sum.h\"\nint scale() { return SCALE + EXTRA; }\n");
    write_text(scratch_path("course/exercises/one/main.cu"),
               replace_text(changed("int main", "int scale();\nint main"), "n\", sum)",
                            "n\", sum * scale())"));
    write_text(scratch_path("course/exercises/one/sum.cu"),
               "#include \"sum.h\"\nint scale() { return SCALE + EXTRA; }\n");
    write_text(scratch_path("course/exercises/one/sum.h"), "#define EXTRA 0\n");
    write_text(scratch_path("course/lessons/one/sum.solution.h"), "#define EXTRA 1\n");
    g_autoptr(Result) made = CUFIX(scratch(), "init", "--course", course);
    assert_contains(read_text(scratch_path("cufix-workspace/one/main.cu")), "scale()");
    write_text(scratch_path("cufix-workspace/one/main.cu"),
               "#include <stdio.h>\nint main() { puts(\"77\"); }\n");
    g_autoptr(Result) cheated = CUFIX(scratch(), "check", "sum", "--json");
    assert_status(cheated, 1);
    g_assert_cmpstr(text_at(cheated, "program.stdout"), ==, "70\n");
    write_text(scratch_path("cufix-workspace/one/sum.h"), "#define EXTRA 1\n");
    g_autoptr(Result) solved = CUFIX(scratch(), "check", "sum", "--json");
    assert_status(solved, 0);
    g_autoptr(Result) shown = CUFIX(scratch(), "solution", "sum");
    assert_contains(shown->out, "// ---- sum.h ----\n#define EXTRA 1\n");
}

void add_checks_tests(void)
{
    g_test_add_func("/checks/uses", test_uses);
    g_test_add_func("/checks/order-of-blocks", test_order_of_blocks);
    g_test_add_func("/checks/host-answer-beside-a-bad-kernel",
                    test_host_answer_beside_a_bad_kernel);
    g_test_add_func("/checks/exit-status", test_exit_status);
    g_test_add_func("/checks/host-memory", test_host_memory);
    g_test_add_func("/checks/warnings", test_warnings);
    g_test_add_func("/checks/failed-allocation", test_failed_allocation);
    g_test_add_func("/checks/failed-launch", test_failed_launch);
    g_test_add_func("/checks/budgets", test_budgets);
    g_test_add_func("/checks/traffic-without-copies", test_traffic_without_copies);
    g_test_add_func("/checks/cases-of-budgets", test_cases_of_budgets);
    g_test_add_func("/checks/device-is-the-default", test_device_is_the_default);
    g_test_add_func("/checks/harness", test_harness);
    g_test_add_func("/checks/points", test_points);
    g_test_add_func("/checks/costs", test_costs);
    g_test_add_func("/checks/arguments-files-and-commands", test_arguments_files_and_commands);
    g_test_add_func("/checks/provided-files", test_provided_files_are_restored);
}
