// The wait for a command's verdict, beside plain nvcc's compile of the same file.
#include "bench/bench.h"
#include "checker/course/lesson.h"

#include <stdio.h>

enum { SAMPLED_LESSONS = 12 };

// A lab has a provided main. One with a budget takes a second, optimised build.
static void bench_lab(const Course *course, const char *id)
{
    const Exercise *exercise = course_find(course, id, NULL);
    g_autoptr(Lesson) lesson = lesson_load(course, exercise, LESSON_TO_READ, 0, NULL);
    g_autofree char *folder = g_path_get_dirname(exercise->exercise_path);
    g_autoptr(GArray) plain = NEW_TIMES();
    g_autoptr(GArray) changed = NEW_TIMES();
    for (int round = 0; round < QUICK_ROUNDS; round++) {
        write_text(scratch_path("a.cu"), edited(read_text(exercise->solution_path)));
        TIME(changed, 0, cufix_path(), "check", id, "--backend", "sim", "--file", "a.cu");
        TIME(plain, 0, "nvcc", "-c", "-I", folder, "a.cu", plain_flag(lesson));
    }
    printf("check, the lab %-18s %6.0f ms  %.1fx faster than nvcc -c on the learner's file\n", id,
           median(changed), median(plain) / median(changed));
}

void bench_check(void)
{
    g_autoptr(Course) course = course_load(NULL, NULL);
    g_autoptr(GArray) plain = NEW_TIMES();
    g_autoptr(GArray) changed = NEW_TIMES();
    g_autoptr(GArray) unchanged = NEW_TIMES();
    g_autoptr(GArray) broken = NEW_TIMES();
    g_autoptr(GArray) ignored = NEW_TIMES();
    unsigned stride = course->exercises->len / SAMPLED_LESSONS + 1;
    for (unsigned i = 0; i < course->exercises->len; i += stride) {
        const Exercise *exercise = course->exercises->pdata[i];
        g_autoptr(Lesson) lesson = lesson_load(course, exercise, LESSON_TO_READ, 0, NULL);
        if (*lesson->provided || exercise->names[1])
            continue;
        const char *command[] = {cufix_path(), "check",  exercise->id, "--backend",
                                 "sim",        "--file", "a.cu",       NULL};
        for (int round = 0; round <= ROUNDS; round++) {
            write_text(scratch_path("a.cu"), edited(read_text(exercise->solution_path)));
            time_command(round ? changed : ignored, 0, command);
            time_command(unchanged, 0, command);
            TIME(plain, 0, "nvcc", "a.cu");
        }
        write_text(scratch_path("a.cu"), edited(read_text(exercise->exercise_path)));
        time_command(broken, 1, command);
    }
    double nvcc = median(plain);
    printf("\nplain nvcc                        %6.0f ms\n", nvcc);
    double typical = median(changed);
    printf("check, a just-edited solution     %6.0f ms  %.1fx faster; the slowest took %.0f ms\n",
           typical, nvcc / typical, g_array_index(changed, double, changed->len - 1));
    printf("check, a just-edited broken file  %6.0f ms  %.1fx faster\n", median(broken),
           nvcc / median(broken));
    printf("check, an unchanged file          %6.1f ms  %.1f%% of nvcc\n", median(unchanged),
           100 * median(unchanged) / nvcc);
    bench_lab(course, "stencil");
    bench_lab(course, "tiled-multiply");
}

void bench_explain(void)
{
    printf("\n%-22s%10s%10s%14s\n", "explain", "nvcc", "cufix", "run again");
    g_auto(GStrv) names = files_list("bench/programs");
    for (char **name = names; *name; name++) {
        g_autoptr(GArray) plain = NEW_TIMES();
        g_autoptr(GArray) first = NEW_TIMES();
        g_autoptr(GArray) again = NEW_TIMES();
        const char *path = scratch_path(text_of("explain/%s", *name));
        const char *command[] = {cufix_path(), "explain", path, "--backend", "sim", NULL};
        for (int round = 0; round < ROUNDS; round++) {
            write_text(path, edited(read_text(text_of("bench/programs/%s", *name))));
            TIME(plain, 0, "nvcc", path);
            g_usleep((gulong)3 *
                     G_USEC_PER_SEC); // A folder that has only just changed is not cached.
            time_command(first, 0, command);
            time_command(again, 0, command);
        }
        printf("%-22s%7.0f ms%7.0f ms%11.0f ms\n", *name, median(plain), median(first),
               median(again));
    }
}
