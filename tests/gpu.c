// The choice of back end, against stand-ins for NVIDIA's libraries. `make test-gpu` uses a real
// one.
#include "tests/support/gpu.h"
#include "tests/suites.h"
#include "tests/support/class.h"
#include "tests/support/tmux.h"

#include <fcntl.h>
#include <sys/file.h>

static Result *check_sum(const char *backend, const char *program)
{
    const char *course = write_course(
        SUM_LESSON "cases: [{name: more, input: 3 1 2 3}]\nchecks: [computed_on_device: true]\n",
        read_text(SUM_PROGRAM));
    return CUFIX(NULL, "check", "sum", "--json", "--course", course, "--backend", backend, "--file",
                 write_text(scratch_path("sum.cu"), program));
}

static void expect_takeover(const char *why)
{
    g_autoptr(Result) automatic = check_sum("auto", read_text(SUM_PROGRAM));
    assert_status(automatic, 0);
    g_assert_cmpstr(text_at(automatic, "backend"), ==, "sim");
    assert_contains(text_at(automatic, "backend_note"), why);
    g_autoptr(Result) insisted = check_sum("gpu", read_text(SUM_PROGRAM));
    assert_status(insisted, 2);
    assert_contains(text_at(insisted, "summary"), why);
}

static void test_old_driver(void)
{
    install_driver("-DVERSION=11040");
    expect_takeover("driver is too old");
}

static void test_old_card(void)
{
    install_driver("-DMAJOR=3");
    expect_takeover("Mock GPU (compute capability 3.0) is too old");
}

static void test_full_card(void)
{
    install_driver("-DCONTEXT_STATUS=2");
    expect_takeover("out of memory");
}

static void test_card_fills_up_later(void)
{
    install_gpu("-DMALLOC_STATUS=2");
    expect_takeover("out of memory");
}

// NVIDIA's own runtime cannot work with the stand-in driver, and says so.
static void test_real_runtime_fails(void)
{
    install_driver("-DUNUSED");
    expect_takeover("through no fault of the program's");
}

static void test_gpu_output_is_graded(void)
{
    install_gpu("-DBIAS=100");
    g_autoptr(Result) result = check_sum("auto", read_text(SUM_PROGRAM));
    assert_status(result, 0);
    g_assert_cmpstr(text_at(result, "backend"), ==, "gpu");
    g_assert_cmpstr(text_at(result, "device"), ==, "Mock GPU");
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, "107\n");
    g_assert_cmpstr(text_at(result, "findings.0.kind"), ==, "backends-differ");
}

static void test_first_finding_is_the_programs(void)
{
    install_gpu("-DBIAS=100");
    g_autoptr(Result) result =
        check_sum("gpu", replace_text(read_text(SUM_PROGRAM), "\", sum)", "\", (long)sum)"));
    g_assert_cmpstr(text_at(result, "findings.0.kind"), ==, "compiler-warning");
    g_assert_cmpstr(text_at(result, "findings.1.kind"), ==, "backends-differ");
}

// A card that the program itself hangs is not a busy one.
static void test_mistake_hangs_gpu(void)
{
    install_gpu("-DHANGS_WITH=2");
    const char *sum = read_text(SUM_PROGRAM);
    const char *course =
        write_course("format: 1\ntitle: Sum\ntext: Add.\nexample: {input: 2 3 4, expect: 7}\n"
                     "cases: [{name: one, input: 1 5, expect: 5}]\n",
                     sum);
    const char *path = write_text(
        scratch_path("sum.cu"),
        replace_text(sum, "atomicAdd(",
                     "if (threadIdx.x) __syncthreads(); else __syncthreads(); atomicAdd("));
    g_autoptr(Result) result = CUFIX(NULL, "check", "sum", "--json", "--course", course,
                                     "--backend", "gpu", "--file", path);
    assert_status(result, 1);
    g_assert_cmpuint(json_array_size(json_at(result->json, "findings")), ==, 1);
    g_assert_cmpstr(text_at(result, "findings.0.kind"), ==, "divergent-barrier");
    g_assert_cmpstr(text_at(result, "cases.1.verdict"), ==, "pass");
    // A mistake that the lesson forgives does not excuse the program from ending.
    write_course(
        "format: 1\ntitle: Sum\ntext: Add.\nexample: {input: 2 3 4, expect: 7}\ncosts: {leak: 0}\n",
        sum);
    write_text(path, replace_text(sum, "cudaFree(d_sum);", ""));
    g_autoptr(Result) forgiven = CUFIX(NULL, "check", "sum", "--json", "--course", course,
                                       "--backend", "gpu", "--file", path);
    assert_status(forgiven, 2);
    assert_contains(text_at(forgiven, "summary"), "does not end in time on the GPU");
}

// The stand-in adds one to each sum, so its part in a case shows.
static void test_forgiven_case_runs_on_gpu(void)
{
    install_gpu("-DBIAS=1");
    const char *sum = read_text(SUM_PROGRAM);
    write_course("format: 1\ntitle: Sum\ntext: Add.\nexample: {input: 2 3 4, expect: 8}\n"
                 "cases: [{name: one, input: 1 5, expect: 6}]\ncosts: {leak: 0}\n",
                 sum);
    hand_in("sum.cu", replace_text(sum, "cudaFree(d_sum);", ""));
    g_autoptr(Result) result =
        shell("cufix check sum --course course --file sum.cu --backend gpu --json");
    assert_status(result, 0);
}

static void test_slow_on_gpu_is_not_judged(void)
{
    install_gpu("-DHANGS_WITH=2");
    hand_in("sum.cu", read_text(SUM_PROGRAM));
    g_autoptr(Result) result =
        shell("echo 2 3 4 | cufix explain sum.cu --backend gpu --time-limit 1 --json");
    assert_status(result, 2);
    assert_contains(text_at(result, "summary"), "does not finish in 1 second");
}

static void test_luck_on_gpu_fails(void)
{
    install_gpu("-DUNUSED");
    g_autoptr(Result) result = check_sum(
        "gpu", replace_text(read_text(SUM_PROGRAM),
                            "cudaMemcpy(d_sum, &sum, sizeof sum, cudaMemcpyHostToDevice);", ""));
    assert_status(result, 1);
    g_assert_cmpstr(text_at(result, "program.stdout"), ==, "7\n");
    g_assert_cmpstr(text_at(result, "findings.0.kind"), ==, "uninitialised-value");
}

// The stand-in gives the right sum, as a GPU would that started the first block first.
static void test_lucky_order_on_gpu_fails(void)
{
    install_gpu("-DUNUSED");
    const char *course =
        write_course(SUM_LESSON "cases: [{name: a, input: 2 1 2}, {name: b, input: 3 1 2 3}]\n",
                     read_text(SUM_PROGRAM));
    const char *program =
        replace_text(replace_text(read_text(SUM_PROGRAM), "<<<1, n>>>", "<<<n, 1>>>"),
                     "atomicAdd(sum, values[threadIdx.x])",
                     "if (!blockIdx.x) atomicExch(sum, 0); atomicAdd(sum, values[blockIdx.x])");
    g_autoptr(Result) result =
        CUFIX(NULL, "check", "sum", "--json", "--course", course, "--backend", "gpu", "--file",
              write_text(scratch_path("sum.cu"), program));
    g_assert_cmpint(int_at(result, "score"), ==, 2);
    assert_contains(text_at(result, "cases.2.reason"), "right by luck");
    // A GPU that differs from the simulator in every order still has the last word.
    install_gpu("-DBIAS=100");
    g_autoptr(Result) biased = CUFIX(
        NULL, "check", "sum", "--json", "--course",
        write_course(SUM_LESSON
                     "cases: [{name: a, input: 1 5}, {name: b, input: 1 6, expect: 106}]\n",
                     read_text(SUM_PROGRAM)),
        "--backend", "gpu", "--file", write_text(scratch_path("sum.cu"), read_text(SUM_PROGRAM)));
    g_assert_cmpstr(text_at(biased, "cases.2.verdict"), ==, "pass");
}

static void test_thirty_share_a_card(void)
{
    g_setenv("CUFIX_GPU_WAIT", "300", TRUE);
    install_gpu(text_of("-DCARD=\"%s\"", scratch_path("libcuda.so.1")));
    write_course(SUM_LESSON "cases: [{name: more, input: 3 1 2 3}]\n", read_text(SUM_PROGRAM));
    for (int i = 0; i < 30; i++)
        hand_in(text_of("%s-%d.cu", i % 10 ? "right" : "wrong", i),
                text_of("// %d\n%s", i, work(i % 10 ? SUM_RIGHT : SUM_RACY)));
    // The test holds the card at first, so that everyone has to wait.
    const char *verdicts = must("flock libcuda.so.1 sleep 5 & for file in *.cu; do "
                                "(echo ${file%-*} $(cufix check sum --course course --file $file | "
                                "grep -Eo 'Mock GPU|simulator|pass |fail |error ')) & "
                                "done | sort | uniq -c");
    g_assert_cmpstr(verdicts, ==, "     27 right Mock GPU pass\n      3 wrong Mock GPU fail\n");
}

// While the test holds the card, the simulator's failures appear, and its pass does not.
static void test_tutorial_does_not_wait_to_fail(void)
{
    g_setenv("CUFIX_GPU_WAIT", "300", TRUE);
    // A faulty program that runs out of time does not wait for the card, so that way is left out.
    install_gpu(text_of("-Wp,-DCARD_WAYS=2,-DCARD=\"%s\"", scratch_path("libcuda.so.1")));
    const char *sum = read_text(SUM_PROGRAM);
    write_course("format: 1\ntitle: Sum\ntext: Add.\nexample: {input: 2 3 4, expect: 7}\n", sum);
    const char *path = scratch_path("cufix-workspace/one/sum.cu");
    int card = open(scratch_path("libcuda.so.1"), O_RDONLY | O_CLOEXEC);
    tmux_start("cufix --course course", 80, 24);
    tmux_await("Mock GPU");
    flock(card, LOCK_EX);
    write_text(path, replace_text(
                         sum, "cudaMemcpy(d_sum, &sum, sizeof sum, cudaMemcpyHostToDevice);", ""));
    assert_contains(tmux_await("nothing has written"), "simulator");
    flock(card, LOCK_UN);
    assert_contains(tmux_await("Mock GPU"), "nothing has written");
    flock(card, LOCK_EX);
    write_text(path, replace_text(sum, "\"%d\\n\", sum", "\"%d\\n\", sum * 111"));
    assert_contains(tmux_await("777"), "simulator");
    write_text(path, sum);
    tmux_await("checking");
    g_usleep(G_USEC_PER_SEC);
    assert_contains(tmux_screen(), "checking");
    close(card);
    assert_contains(tmux_await("Every case passes"), "Mock GPU");
}

static void test_visible_devices(void)
{
    install_gpu("-DON_CLUSTER");
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    g_autoptr(Result) none = check_sum("auto", read_text(SUM_PROGRAM));
    g_assert_cmpstr(text_at(none, "backend"), ==, "sim");
    g_setenv("CUDA_VISIBLE_DEVICES", "30", TRUE);
    g_autoptr(Result) chosen = check_sum("auto", read_text(SUM_PROGRAM));
    g_assert_cmpstr(text_at(chosen, "program.stdout"), ==, "37\n");
}

static void test_recorded_answers(void)
{
    must("cufix pack --course $COURSE one");
    install_gpu("-DBIAS=1");
    hand_in("sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) result =
        shell("cufix check --file sum.cu --course pack.zip --backend gpu --json");
    assert_status(result, 0);
    assert_contains(text_at(result, "findings.0.message"),
                    "The simulator's is the one that counts");
}

static void test_launcher(void)
{
    install_gpu("-DON_CLUSTER");
    g_unsetenv("CUDA_VISIBLE_DEVICES");
    g_setenv("CUFIX_GPU_LAUNCHER", "sh -c 'echo queue is closed >&2; exit 1'", TRUE);
    expect_takeover("queue is closed");
    g_autoptr(Result) wrong = check_sum("gpu", work(SUM_RACY));
    assert_status(wrong, 1);
    if (!needs_root())
        return;
    g_autofree char *slurm = files_resolve("tests/support/slurm");
    g_setenv("CUFIX_GPU_LAUNCHER", "srun --gres=gpu:1", TRUE);
    hand_in("sum.cu", work(SUM_RIGHT));
    g_autoptr(Result) right =
        shell(text_of("%s cufix check --course course --file sum.cu --json", slurm));
    assert_status(right, 0);
    g_assert_cmpstr(text_at(right, "device"), ==, "Mock GPU");
}

void add_gpu_tests(void)
{
    g_test_add_func("/gpu/thirty-share-a-card", test_thirty_share_a_card);
    g_test_add_func("/gpu/tutorial-does-not-wait-to-fail", test_tutorial_does_not_wait_to_fail);
    g_test_add_func("/gpu/visible-devices", test_visible_devices);
    g_test_add_func("/gpu/recorded-answers", test_recorded_answers);
    g_test_add_func("/gpu/launcher", test_launcher);
    g_test_add_func("/gpu/old-driver", test_old_driver);
    g_test_add_func("/gpu/old-card", test_old_card);
    g_test_add_func("/gpu/full-card", test_full_card);
    g_test_add_func("/gpu/card-fills-up-later", test_card_fills_up_later);
    g_test_add_func("/gpu/real-runtime-fails", test_real_runtime_fails);
    g_test_add_func("/gpu/gpu-output-is-graded", test_gpu_output_is_graded);
    g_test_add_func("/gpu/forgiven-case-runs", test_forgiven_case_runs_on_gpu);
    g_test_add_func("/gpu/slow-is-not-judged", test_slow_on_gpu_is_not_judged);
    g_test_add_func("/gpu/luck-on-gpu-fails", test_luck_on_gpu_fails);
    g_test_add_func("/gpu/first-finding-is-the-programs", test_first_finding_is_the_programs);
    g_test_add_func("/gpu/mistake-hangs-gpu", test_mistake_hangs_gpu);
    g_test_add_func("/gpu/lucky-order", test_lucky_order_on_gpu_fails);
}
