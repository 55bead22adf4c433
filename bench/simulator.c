// The simulator beside Oclgrind, and how its time and memory grow.
#include "bench/bench.h"
#include "tests/support/simulate.h"

#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

enum { MAX_LAUNCHES = 2 };

// Each program is scaled down by changing one piece of its text. A launch for oclgrind-kernel is
// the kernel, the global and local sizes, and the arguments.
static const struct {
    const char *name, *size, *smaller;
    const char *launches[MAX_LAUNCHES];
} programs[] = {
    {"histogram",
     "1 << 24",
     "1 << 20",
     {"histShared\n262144 1 1\n256 1 1\n<size=1048576 fill=7>\n<size=4> 1048576\n<size=1024 "
      "fill=0>",
      "histGlobal\n1048576 1 1\n256 1 1\n<size=1048576 fill=7>\n<size=4> 1048576\n<size=1024 "
      "fill=0>"}},
    {"mandelbrot",
     "h = 640",
     "h = 128",
     {"mandel\n768 128 1\n16 16 1\n<size=393216 fill=0>\n<size=4> 768\n<size=4> 256"}},
    {"matmul",
     "n = 384",
     "n = 96",
     {"matmul\n96 96 1\n16 16 1\n<size=36864 fill=1>\n<size=36864 fill=2>\n<size=36864 "
      "fill=0>\n<size=4> 96",
      "matmul\n96 96 1\n16 16 1\n<size=36864 fill=2>\n<size=36864 fill=1>\n<size=36864 "
      "fill=0>\n<size=4> 96"}},
    {"reduction",
     "1 << 23",
     "1 << 18",
     {"reduce\n131072 1 1\n256 1 1\n<size=1048576 fill=1>\n<size=2048 fill=0>"}},
    {"saxpy",
     "1 << 24",
     "1 << 20",
     {"saxpy\n1048576 1 1\n256 1 1\n<size=4> 1048576\n<size=4> 2.5\n<size=4194304 "
      "fill=1>\n<size=4194304 fill=2>"}},
};

static double children_milliseconds(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return 1e3 * (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           1e-3 * (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

static double time_launch(const char *launch)
{
    write_text(scratch_path("kernels.cl"), read_text("bench/kernels.cl"));
    write_text(scratch_path("launch.sim"), text_of("kernels.cl\n%s\n", launch));
    double before = children_milliseconds();
    g_autoptr(Result) result =
        COMMAND(scratch(), "oclgrind-kernel", "--data-races", "--uninitialized", "launch.sim");
    assert_status(result, 0);
    g_assert_cmpstr(result->err, ==, "");
    return children_milliseconds() - before;
}

// A launch of one work-item stands for all that is not in kernels.
static double time_oclgrind(const char *const *launches)
{
    double total = 0;
    for (int i = 0; i < MAX_LAUNCHES && launches[i]; i++) {

        total += time_launch(launches[i]);
        total -= time_launch("saxpy\n1 1 1\n1 1 1\n<size=4> 1\n<size=4> 1\n<size=1048576 "
                             "fill=1>\n<size=1048576 fill=1>");
    }
    return total;
}

typedef struct {
    double kernel_milliseconds; // Of processor time.
    double milliseconds;
    unsigned mib;
} Cost;

// The first run also compiles, and the median passes over it.
static Cost simulate(const char *text)
{
    g_autoptr(GArray) kernels = NEW_TIMES();
    g_autoptr(GArray) runs = NEW_TIMES();
    unsigned mib = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t started = g_get_monotonic_time();
        g_autoptr(Outcome) outcome = simulate_text(text);
        add_time(runs, started);
        g_array_append_vals(kernels, &(double){(double)outcome->kernel_nanoseconds / 1e6}, 1);
        mib = MAX(mib, outcome->simulator_mib);
    }
    return (Cost){median(kernels), median(runs), mib};
}

#define CORPUS "tests/corpus/bench"

static const char *resize(const char *folder, const char *name, const char *size, const char *other)
{
    return replace_text(read_text(text_of("%s/%s.cu", folder, name)), size, other);
}

void bench_simulator(void)
{
    double logarithms = 0;
    size_t count = G_N_ELEMENTS(programs);
    printf("\n%-24s%12s%10s%8s\n", "processor time in kernels", "Oclgrind", "cufix", "ratio");
    for (size_t i = 0; i < count; i++) {
        double theirs = time_oclgrind(programs[i].launches);
        double ours =
            simulate(resize(CORPUS, programs[i].name, programs[i].size, programs[i].smaller))
                .kernel_milliseconds;
        printf("%-12s%-13s%9.0f ms%7.1f ms%7.0fx\n", programs[i].name, programs[i].smaller, theirs,
               ours, theirs / ours);
        logarithms += log(theirs / ours);
    }
    printf("geometric mean %39.0fx\n", exp(logarithms / (double)count));
}

void bench_growth(void)
{
    static const struct {
        const char *folder, *name, *size;
        double device_mib; // At the smaller size.
    } rows[] = {{CORPUS, "saxpy", "1 << 24", 32},
                {CORPUS, "histogram", "1 << 24", 4},
                {CORPUS, "reduction", "1 << 23", 16},
                {"bench/programs", "bytes-with-printf", "1 << 24", 4}};
    printf("\n%-22s%12s%12s%12s%12s%12s\n", "growth", "device", "kernels", "whole run", "peak",
           "allowed");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        for (int scale = 1; scale <= 10; scale *= 10) {
            Cost cost = simulate(
                resize(rows[i].folder, rows[i].name, rows[i].size, text_of("%d << 22", scale)));
            double device = rows[i].device_mib * scale;
            printf("%-18s%3dx%8.0f MiB%9.0f ms%9.0f ms%8u MiB%8.0f MiB\n", rows[i].name, scale,
                   device, cost.kernel_milliseconds, cost.milliseconds, cost.mib,
                   6 * device + 64e6 / (1 << 20));
        }
    }
}
