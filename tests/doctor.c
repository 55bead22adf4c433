// Each thing that a machine can lack, and what `cufix doctor` tells its owner to do.
#include "checker/compile/toolkit.h"
#include "tests/suites.h"
#include "tests/support/class.h"
#include "tests/support/gpu.h"

#include <errno.h>
#include <seccomp.h>
#include <sys/stat.h>
#include <sys/syscall.h>

static const char *write_script(const char *name, const char *commands)
{
    const char *path = write_text(scratch_path(name), text_of("#!/bin/sh\n%s\n", commands));
    g_assert_cmpint(chmod(path, 0755), ==, 0);
    return path;
}

// An nvcc that answers one option in its own way.
static const char *write_nvcc(const char *name, const char *option, const char *answer)
{
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    return write_script(name, text_of("[ \"$1\" = %s ] && echo '%s' && exit\nexec %s \"$@\"",
                                      option, answer, toolkit->nvcc));
}

static void hide_nvcc(void)
{
    g_setenv("LD_PRELOAD",
             build_mock("machine", "machine.so", text_of("-DNO_NVCC=\"%s\"", scratch())), TRUE);
    g_unsetenv("CUFIX_NVCC");
}

// Returns what the doctor says of one thing.
static const char *expect(const char *name, const char *status)
{
    g_autoptr(Result) result = CUFIX(scratch(), "doctor", "--json");
    assert_status(result, g_str_equal(status, "problem") ? 2 : 0);
    size_t i = 0;
    while (json_at(result->json, text_of("checks.%zu", i)) &&
           !g_str_equal(text_at(result, text_of("checks.%zu.name", i)), name))
        i++;
    g_assert_cmpstr(text_at(result, text_of("checks.%zu.status", i)), ==, status);
    return text_of("%s", text_at(result, text_of("checks.%zu.detail", i)));
}

// The machine's fault is never held against the learner.
static void expect_no_verdict(const char *remedy)
{
    g_autoptr(Result) result = CUFIX(NULL, "check", "sum", "--json", "--file", SUM_PROGRAM,
                                     "--course", write_course(SUM_LESSON, read_text(SUM_PROGRAM)));
    assert_status(result, 2);
    assert_contains(text_at(result, "summary"), remedy);
}

static void test_healthy(void)
{
    g_autoptr(Result) result = CUFIX(scratch(), "doctor", "--backend", "sim");
    assert_status(result, 0);
    assert_contains(result->out, "runs on the simulator");
    g_autoptr(Result) setup = CUFIX(scratch(), "setup");
    assert_status(setup, 0);
    assert_lacks(setup->out, "download");
}

static void test_ulimits(void)
{
    static const char *const limits[] = {"-v 4000000", "-d 4000000", "-f 4000000", "-n 64"};
    hand_in("a.cu", "int main() { void *p; return cudaMallocManaged(&p, 8) || cudaFree(p); }\n");
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++) {
        must(text_of("ulimit -S %s; cufix explain a.cu --backend sim", limits[i]));
        for (int is_doctor = 0; is_doctor <= 1; is_doctor++) {
            g_autoptr(Result) result = shell(text_of("ulimit %s; cufix %s --json", limits[i],
                                                     is_doctor ? "doctor" : "explain a.cu"));
            assert_status(result, 2);
            assert_contains(text_at(result, is_doctor ? "checks.0.detail" : "summary"),
                            text_of("`ulimit %.2s`, is set to", limits[i]));
        }
    }
}

static void test_no_nvcc(void)
{
    hide_nvcc();
    assert_contains(expect("nvcc", "problem"), "was not found. Run `cufix setup`");
    expect_no_verdict("cufix setup");
    g_setenv("CUFIX_NVCC", scratch_path("nvcc"), TRUE);
    assert_contains(expect("nvcc", "problem"), "is not a program. Correct it, or unset it");
}

static void test_old_nvcc(void)
{
    write_nvcc("bin/nvcc", "--version", "Cuda compilation tools, release 11.5, V11.5.119");
    const char *private = write_nvcc("data/cufix/cuda/bin/nvcc", "--unused", "");
    hide_nvcc();
    g_setenv("PATH", text_of("%s:%s", scratch_path("bin"), g_getenv("PATH")), TRUE);
    assert_contains(expect("nvcc", "problem"), "needs CUDA 12 or later. Run `cufix setup`");
    g_setenv("XDG_DATA_DIRS", text_of("/nowhere:%s", scratch_path("data")), TRUE);
    assert_contains(expect("nvcc", "ok"), private);
    g_unsetenv("XDG_DATA_DIRS");
    g_setenv("XDG_DATA_HOME", scratch_path("data"), TRUE);
    assert_contains(expect("nvcc", "ok"), private);
}

// The real g++, which tells NVIDIA's headers and cufix that it is another version.
static void pose_as_gcc(int version, const char *options)
{
    g_setenv(
        "NVCC_CCBIN",
        write_script("bin/g++", text_of("[ \"$1\" = -dumpfullversion ] && echo %d.1.0 && exit\n"
                                        "exec /usr/bin/g++ %s \"$@\"",
                                        version, options)),
        TRUE);
}

static void test_rejected_compiler(void)
{
    pose_as_gcc(99, "-U__GNUC__ -D__GNUC__=99");
    const char *detail = expect("test run", "problem");
    assert_contains(detail, "bin/g++, which is GCC 99: it takes GCC 1");
    assert_contains(detail, "and set NVCC_CCBIN=g++-1");
    expect_no_verdict("NVCC_CCBIN=g++-1");
}

static void test_new_c_library(void)
{
    write_text(scratch_path("include/bits/math-vector.h"),
               "#include_next <bits/math-vector.h>\n#ifdef __cplusplus\n"
               "extern \"C\" double normcdf(double) noexcept(true);\n#endif\n");
    pose_as_gcc(12, text_of("-isystem %s", scratch_path("include")));
    assert_contains(expect("test run", "problem"), "disagree about `normcdf`. Install CUDA 13.2");
}

static void test_other_compilers(void)
{
    pose_as_gcc(7, "");
    assert_contains(expect("nvcc", "problem"), "or later. Install such a g++, and set NVCC_CCBIN");
    g_unsetenv("NVCC_CCBIN");
    g_setenv("NVCC_PREPEND_FLAGS", " -ccbin=no-such-g++", TRUE);
    assert_contains(expect("nvcc", "problem"), "no-such-g++, which was not found. Install it");
    g_setenv("NVCC_CCBIN", "gcc", TRUE);
    expect("test run", "ok");
}

#if defined(__x86_64__)
// Any later GCC also has the options that cufix gives to GCC 11.
static void test_gcc_11_marks_unset_variables(void)
{
    pose_as_gcc(11, "");
    write_text(scratch_path("unset.cu"),
               "#include <stdio.h>\n"
               "double last(int n, int, int, int, int, int, double x, int on_stack) {\n"
               "    alignas(64) char realigned[64] = {};\n"
               "    int sized[n];\n"
               "    return (sized[0] = realigned[0]) + x + on_stack;\n"
               "}\n"
               "int main() {\n"
               "    char word[4], *d_unset;\n"
               "    printf(\"%g\\n\", last(1, 2, 3, 4, 5, 6, 0.5, 7));\n"
               "    cudaMemcpy(word, d_unset, 4, cudaMemcpyDeviceToHost);\n"
               "}\n");
    g_autoptr(Result) pointer = CUFIX(scratch(), "explain", "unset.cu", "--json");
    g_assert_cmpstr(text_at(pointer, "program.stdout"), ==, "7.5\n");
    g_assert_cmpstr(text_at(pointer, "findings.0.kind"), ==, "uninitialised-pointer");
    write_text(scratch_path("sum.cu"),
               "#include <stdio.h>\nint main() { int sum; sum += 2; printf(\"%d\\n\", sum); }\n");
    g_autoptr(Result) value = CUFIX(scratch(), "explain", "sum.cu", "--json");
    g_assert_cmpstr(text_at(value, "findings.0.kind"), ==, "uninitialised-value");
}
#endif

static const char *examine_gpu(const char *definition)
{
    install_driver(definition);
    return expect("GPU", "note");
}

static void test_old_driver(void)
{
    const char *detail = examine_gpu("-DVERSION=11040");
    assert_contains(detail, "too old: it runs CUDA up to 11.4");
    assert_contains(detail, "Update the driver. Programs run on the simulator.");
}

static void test_old_gpu(void)
{
    g_setenv("CUFIX_NVCC", write_nvcc("bin/nvcc", "--list-gpu-code", "sm_75"), TRUE);
    const char *detail = examine_gpu("-DMAJOR=6");
    assert_contains(detail, "(compute capability 6.0) is too old");
    assert_contains(detail, "Install CUDA 12, and set CUFIX_NVCC");
    assert_contains(examine_gpu("-DMAJOR=3"), "CUDA 11 or earlier, which cufix cannot use");
    assert_contains(examine_gpu("-DMAJOR=30"), "Install a newer toolkit");
}

// The newest filter's answer is the one that counts.
static const char *examine_sandbox(int call, int answer)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    seccomp_rule_add(filter, SCMP_ACT_ERRNO(answer), call, 0);
    g_assert_cmpint(seccomp_load(filter), ==, 0);
    seccomp_release(filter);
    return expect("sandbox", "note");
}

static void test_no_landlock(void)
{
    assert_contains(examine_sandbox(SYS_landlock_create_ruleset, ENOSYS),
                    "use Linux 5.13 or later");
    assert_contains(examine_sandbox(SYS_landlock_create_ruleset, EOPNOTSUPP),
                    "the kernel's `lsm=`");
    assert_contains(examine_sandbox(SYS_landlock_create_ruleset, EPERM), "its seccomp profile");
}

static void test_no_seccomp(void)
{
    assert_contains(examine_sandbox(SYS_seccomp, ENOSYS), "CONFIG_SECCOMP_FILTER");
}

static void test_noexec(void)
{
    g_setenv("LD_PRELOAD", build_mock("machine", "machine.so", "-DNOEXEC"), TRUE);
    g_setenv("TMPDIR", scratch(), TRUE);
    g_setenv("XDG_CACHE_HOME", scratch_path("cache"), TRUE);
    const char *detail = expect("test run", "problem");
    assert_contains(detail, text_of("%s is mounted `noexec`", scratch()));
    assert_contains(detail, "Set TMPDIR");
    expect_no_verdict("Set TMPDIR");
}

void add_doctor_tests(void)
{
    g_test_add_func("/doctor/healthy", test_healthy);
    g_test_add_func("/doctor/ulimits", test_ulimits);
    g_test_add_func("/doctor/no-nvcc", test_no_nvcc);
    g_test_add_func("/doctor/old-nvcc", test_old_nvcc);
    g_test_add_func("/doctor/rejected-compiler", test_rejected_compiler);
    g_test_add_func("/doctor/new-c-library", test_new_c_library);
    g_test_add_func("/doctor/other-compilers", test_other_compilers);
#if defined(__x86_64__)
    g_test_add_func("/doctor/gcc-11-marks-unset-variables", test_gcc_11_marks_unset_variables);
#endif
    g_test_add_func("/doctor/old-driver", test_old_driver);
    g_test_add_func("/doctor/old-gpu", test_old_gpu);
    g_test_add_func("/doctor/no-landlock", test_no_landlock);
    g_test_add_func("/doctor/no-seccomp", test_no_seccomp);
    g_test_add_func("/doctor/noexec", test_noexec);
}
