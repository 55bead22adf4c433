// The wait after a save in the running tutorial, beside what a learner would run without it.
#include "bench/bench.h"
#include "checker/course/lesson.h"

#include <poll.h>
#include <pty.h>
#include <stdio.h>
#include <sys/wait.h>

enum { PATIENCE_MILLISECONDS = 60000 };

static void await_text(int terminal, const char *text)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    while (!strstr(seen->str, text)) {
        char buffer[4096];
        g_assert_cmpint(poll(&(struct pollfd){terminal, POLLIN, 0}, 1, PATIENCE_MILLISECONDS), ==,
                        1);
        ssize_t count = read(terminal, buffer, sizeof buffer);
        g_assert_cmpint(count, >, 0);
        g_string_append_len(seen, buffer, count);
    }
}

static pid_t start_tutorial(int *terminal, const char *backend)
{
    pid_t child = forkpty(terminal, NULL, NULL, &(struct winsize){.ws_row = 24, .ws_col = 80});
    if (child == 0 && chdir(scratch()) == 0) {
        g_setenv("TERM", "xterm-256color", TRUE);
        execl(cufix_path(), "cufix", "--backend", backend, NULL);
    }
    if (child == 0)
        _exit(1);
    return child;
}

static void press(int terminal, const char *key, const char *result, GArray *times)
{
    int64_t started = g_get_monotonic_time();
    g_assert_cmpint(write(terminal, key, 1), ==, 1);
    await_text(terminal, result);
    add_time(times, started);
}

// Makes a workspace whose tutorial opens at an exercise, and gives the path of its file.
static const char *choose_exercise(const Exercise *exercise)
{
    result_free(CUFIX(scratch(), "init"));
    const char *keys = write_text(scratch_path("keys"), text_of("%s\nq\n", exercise->id));
    result_free(cufix_run(scratch(), keys, (const char *[]){"--plain", NULL}));
    return scratch_path(text_of("cufix-workspace/%s/%s.cu", exercise->chapter, exercise->id));
}

// Saves an edited copy of a file over `path`, and waits for a verdict. Another copy goes to a.cu.
static void save(int terminal, const char *file, const char *path, const char *verdict,
                 GArray *times)
{
    const char *text = edited(read_text(file));
    write_text(scratch_path("a.cu"), text);
    int64_t started = g_get_monotonic_time();
    write_text(path, text);
    await_text(terminal, verdict);
    add_time(times, started);
}

static void bench_simulated(void)
{
    g_autoptr(Course) course = course_load(NULL, NULL);
    const Exercise *exercise = course_find(course, "pointer-to-pointer", NULL);
    const char *path = choose_exercise(exercise);
    g_autoptr(GArray) starts = NEW_TIMES();
    g_autoptr(GArray) keys = NEW_TIMES();
    g_autoptr(GArray) saves = NEW_TIMES();
    g_autoptr(GArray) plain = NEW_TIMES();
    for (int round = 0; round < QUICK_ROUNDS; round++) {
        int terminal = -1;
        write_text(path, read_text(exercise->exercise_path));
        int64_t started = g_get_monotonic_time();
        pid_t child = start_tutorial(&terminal, "sim");
        await_text(terminal, "Lesson");
        add_time(starts, started);
        await_text(terminal, "cases fail");
        press(terminal, "?", "In an exercise", keys);
        press(terminal, "?", "Edit and save", keys);
        save(terminal, exercise->solution_path, path, "Every case passes", saves);
        close(terminal);
        waitpid(child, NULL, 0);
        TIME(plain, 0, "nvcc", "a.cu");
    }
    double nvcc = median(plain);
    printf("\nplain nvcc                        %6.0f ms\n", nvcc);
    printf("tutorial, save to verdict         %6.0f ms  %.1fx faster\n", median(saves),
           nvcc / median(saves));
    printf("tutorial, start to first screen   %6.1f ms  %.1f%% of nvcc\n", median(starts),
           100 * median(starts) / nvcc);
    printf("tutorial, key to redraw           %6.1f ms  %.1f%% of nvcc\n", median(keys),
           100 * median(keys) / nvcc);
}

static void bench_gpu_lesson(const Course *course, const char *id)
{
    static const char everyday_tools[] =
        "nvcc a.cu && ./a.out <input && for tool in memcheck initcheck racecheck synccheck; do "
        "compute-sanitizer --tool $tool ./a.out <input || exit; done";
    const Exercise *exercise = course_find(course, id, NULL);
    g_autoptr(Lesson) lesson = lesson_load(course, exercise, LESSON_TO_GRADE, 0, NULL);
    size_t size = 0;
    const char *input = g_bytes_get_data(((const Case *)lesson->cases->pdata[0])->input, &size);
    write_text(scratch_path("input"), text_of("%.*s", (int)size, input));
    const char *path = choose_exercise(exercise);
    g_autoptr(GArray) saves = NEW_TIMES();
    g_autoptr(GArray) failures = NEW_TIMES();
    g_autoptr(GArray) everyday = NEW_TIMES();
    for (int round = 0; round < ROUNDS; round++) {
        int terminal = -1;
        write_text(path, read_text(exercise->exercise_path));
        pid_t child = start_tutorial(&terminal, "gpu");
        await_text(terminal, "cases fail");
        g_usleep(G_USEC_PER_SEC); // The GPU's report follows the simulator's.
        save(terminal, exercise->exercise_path, path, "cases fail", failures);
        g_usleep(G_USEC_PER_SEC);
        save(terminal, exercise->solution_path, path, "Every case passes", saves);
        close(terminal);
        waitpid(child, NULL, 0);
        TIME(everyday, 0, "sh", "-c", everyday_tools);
    }
    printf("%-22s%6u%9.0f ms%9.0f ms%8.1fx%9.0f ms\n", id, lesson->cases->len, median(everyday),
           median(saves), median(everyday) / median(saves), median(failures));
}

// The last two use streams and a budget, which each take longer.
static void bench_gpu(void)
{
    static const char *const ids[] = {"pointer-to-pointer", "deep-copy",    "halo",
                                      "managed-memory",     "stream-order", "coalescing"};
    g_autoptr(Result) card = CUFIX(NULL, "doctor", "--backend", "gpu");
    if (card->status != 0) {
        printf("\nThere is no usable GPU, so the wait on one is not measured.\n");
        return;
    }
    g_autoptr(Result) name =
        COMMAND(NULL, "nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader");
    printf("\n%s%-22s%6s%12s%12s%21s\n", name->out, "tutorial on a GPU", "cases", "the tools",
           "a pass", "a failure");
    g_autoptr(Course) course = course_load(NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(ids); i++)
        bench_gpu_lesson(course, ids[i]);
}

void bench_tutorial(void)
{
    bench_simulated();
    bench_gpu();
}
