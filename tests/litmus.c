// Small kernels in PTX, each with one way of ordering two accesses, or of failing to.
#include "checker/trace/uses.h"
#include "tests/suites.h"
#include "tests/support/rig.h"

typedef struct {
    const char *name;
    // The code of the first two warps, or of the first two blocks. A third sits beside the warps.
    const char *sender;
    const char *receiver;
    const char *third;
    bool is_across_blocks;
    int reason; // A RaceReason, or CLEAN.
} Litmus;

enum { CLEAN = -1 };

// Each lane has a word of data, and all share a flag.
#define WRITE "st.u32 [%data], %value;\n"
#define READ "ld.u32 %value, [%data];\nst.u32 [%own], %value;\n"
#define RAISE(how) "bar.warp.sync -1;\n@%leads " how ".u32 [%flag], 1;\n"
#define AWAIT(how) "WAIT: " how ".u32 %seen, [%flag];\nsetp.eq.u32 %p, %seen, 0;\n@%p bra WAIT;\n"
#define IN_BLOCK(name, sender, receiver, third, reason) \
    {                                                   \
        name, sender, receiver, third, false, reason    \
    }
#define ACROSS(name, sender, receiver, reason)              \
    {                                                       \
        name, WRITE sender, receiver READ, "", true, reason \
    }

static const Litmus litmuses[] = {
    IN_BLOCK("counted-barrier", WRITE "bar.sync 1, 64;", "bar.sync 1, 64;" READ, "", CLEAN),
    IN_BLOCK("outside-the-barrier", WRITE "bar.sync 1, 64;", "bar.sync 2, 32;" READ,
             "bar.sync 1, 64;", RACE_PARTIAL_BARRIER),
    IN_BLOCK("arrive-and-exit", WRITE "bar.arrive 1, 64;", "bar.sync 1, 64;" READ, "", CLEAN),
    IN_BLOCK("write-after-arriving", "bar.arrive 1, 64;" WRITE, "bar.sync 1, 64;" READ, "",
             RACE_PARTIAL_BARRIER),
    IN_BLOCK("arriving-is-no-wait", WRITE "bar.sync 1, 64;", "bar.arrive 1, 64;" READ, "",
             RACE_PARTIAL_BARRIER),
    IN_BLOCK("through-a-third-warp", WRITE "bar.sync 1, 64;", "bar.sync 2, 32;bar.sync 3, 64;" READ,
             "bar.sync 1, 64;bar.arrive 3, 64;", CLEAN),
    // The count is of warps, however few lanes are left in them.
    IN_BLOCK("exited-lanes-count", WRITE "@!%leads exit;bar.sync 1, 64;bar.sync 2, 96;",
             "bar.sync 1, 64;bar.sync 2, 96;" READ, "bar.sync 2, 96;", CLEAN),
    IN_BLOCK("block-scope-in-block", WRITE RAISE("st.release.cta"), AWAIT("ld.acquire.cta") READ,
             "", CLEAN),
    ACROSS("release-acquire", RAISE("st.release.gpu"), AWAIT("ld.acquire.gpu"), CLEAN),
    ACROSS("fences", "fence.acq_rel.gpu;" RAISE("st.relaxed.gpu"),
           AWAIT("ld.relaxed.gpu") "fence.sc.sys;", CLEAN),
    ACROSS("membar", "membar.gl;" RAISE("red.add"), AWAIT("ld.volatile") "membar.gl;", CLEAN),
    ACROSS("relaxed", RAISE("st.relaxed.gpu"), AWAIT("ld.acquire.gpu"), RACE_NO_RELEASE),
    ACROSS("no-acquire", RAISE("st.release.gpu"), AWAIT("ld.relaxed.gpu"), RACE_NO_ACQUIRE),
    ACROSS("narrow-acquire", RAISE("st.release.gpu"), AWAIT("ld.relaxed.gpu") "membar.cta;",
           RACE_NO_ACQUIRE),
    ACROSS("narrow-release", "fence.acq_rel.cluster;" RAISE("st.relaxed.gpu"),
           AWAIT("ld.acquire.gpu"), RACE_BLOCK_FENCE),
    ACROSS("narrow-flag", RAISE("st.release.cta"), AWAIT("ld.acquire.gpu"), RACE_BLOCK_ATOMIC),
    ACROSS("fence-after-the-flag", RAISE("st.volatile") "membar.gl;",
           AWAIT("ld.volatile") "membar.gl;", RACE_NO_RELEASE),
};

static const Rig *run_in(const Litmus *litmus, const char *location, Dim3 cluster)
{
    const char *ptx = text_of(
        ".file 1 \"litmus.cu\"\n.entry k(.param .u64 memory) {\n"
        ".reg .b64 %%data, %%flag, %%own;\n.reg .b32 %%role, %%lane, %%value, %%seen;\n"
        ".reg .pred %%p, %%leads;\n%s\n"
        "mov.u32 %%role, %%ctaid.x;\nmov.u32 %%seen, %%tid.x;\nshr.u32 %%seen, %%seen, 5;\n"
        "add.u32 %%role, %%role, %%seen;\nmov.u32 %%lane, %%laneid;\nadd.u32 %%value, %%lane, 1;\n"
        "setp.eq.u32 %%leads, %%lane, 0;\nld.param.u64 %%flag, [memory];\n"
        "mad.wide.u32 %%data, %%value, 4, %%flag;\nadd.u64 %%own, %%data, 128;\n"
        "setp.eq.u32 %%p, %%role, 1;\n@%%p bra RECEIVER;\n"
        "setp.eq.u32 %%p, %%role, 2;\n@%%p bra THIRD;\n"
        "%s\nret;\nRECEIVER: %s\nret;\nTHIRD: %s\nret;\n}\n",
        location, litmus->sender, litmus->receiver, litmus->third);
    Rig *rig = rig_new(ptx, (SimulatorSettings){.cores = 1});
    static const int zeros[65];
    RigLaunch launch = {"k", .grid = {litmus->is_across_blocks ? 2 : 1},
                        .block = {litmus->is_across_blocks ? 32 : 96},
                        .arguments = {rig_buffer(rig, zeros, sizeof zeros)->base},
                        .cluster = cluster};
    g_assert_cmpint(rig_launch(rig, &launch), ==, STATUS_SUCCESS);
    g_assert_true(rig_find_problem(rig, PROBLEM_RACE) || rig->trace->problems.all->len == 0);
    return rig;
}

static const Rig *run(const Litmus *litmus, const char *location)
{
    return run_in(litmus, location, (Dim3){0});
}

// Without clusters, each block is a cluster by itself.
static void test_cluster_scope(void)
{
    static const Litmus scoped[] = {
        ACROSS("", RAISE("st.release.cluster"), AWAIT("ld.acquire.cluster"), RACE_BLOCK_ATOMIC),
        {"", RAISE("red.relaxed.cluster.add"), RAISE("red.relaxed.cluster.add"), "", true,
         RACE_BLOCK_ATOMIC},
    };
    for (const Litmus *litmus = scoped; litmus < scoped + G_N_ELEMENTS(scoped); litmus++) {
        const Problem *race = rig_find_problem(run(litmus, ".loc 1 1 1"), PROBLEM_RACE);
        g_assert_cmpint(race ? (int)race->race.reason : CLEAN, ==, litmus->reason);
        g_assert_null(
            rig_find_problem(run_in(litmus, ".loc 1 1 1", (Dim3){2, 1, 1}), PROBLEM_RACE));
    }
}

static void test_litmus(const void *data)
{
    const Litmus *litmus = data;
    const Problem *race = rig_find_problem(run(litmus, ".loc 1 1 1"), PROBLEM_RACE);
    g_assert_cmpint(race ? (int)race->race.reason : CLEAN, ==, litmus->reason);
}

static void test_library(void)
{
    const Litmus bare = ACROSS("", "", "", RACE_UNORDERED);
    g_assert_null(rig_find_problem(run(&bare, ""), PROBLEM_RACE)); // rule: LIBRARY_RACE
    const Litmus mixed = ACROSS("", "", "\n.loc 1 1 1\n", RACE_UNORDERED);
    g_assert_nonnull(rig_find_problem(run(&mixed, ""), PROBLEM_RACE)); // near miss: LIBRARY_RACE
}

// Lessons can forbid this, though it is no race.
static void test_unfenced_reads(void)
{
    Litmus litmus = {"", RAISE("red.add"), "ld.volatile.u32 %seen, [%flag];", "", true, CLEAN};
    g_assert_nonnull(run(&litmus, ".loc 1 1 1")->trace->first_feature_use[FEATURE_UNFENCED_READS]);
    litmus.receiver = "membar.gl;ld.volatile.u32 %seen, [%flag];";
    g_assert_null(run(&litmus, ".loc 1 1 1")->trace->first_feature_use[FEATURE_UNFENCED_READS]);
}

void add_litmus_tests(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(litmuses); i++)
        g_test_add_data_func(text_of("/litmus/%s", litmuses[i].name), &litmuses[i], test_litmus);
    g_test_add_func("/litmus/cluster-scope", test_cluster_scope);
    g_test_add_func("/litmus/library", test_library);
    g_test_add_func("/litmus/unfenced-reads", test_unfenced_reads);
}
