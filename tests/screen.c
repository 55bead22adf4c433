// The tutorial, in a real terminal.
#include "tests/suites.h"
#include "tests/support/tmux.h"

#define FIRST "01-warm-up/out-parameter"

static const char *first_path(void)
{
    return scratch_path("cufix-workspace/" FIRST ".cu");
}

static const char *solution(void)
{
    return read_text("lessons/" FIRST ".solution.cu");
}

static void test_first_start_to_next_lesson(void)
{
    tmux_start("cufix --backend sim", 80, 24);
    const char *screen = tmux_await("✗ fail  6 of 6 cases fail.");
    assert_contains(screen, "cufix  Warm-up 1/");
    assert_contains(screen, "simulator\n [Lesson]");
    assert_contains(screen,
                    " How long is the playlist?\n Edit and save cufix-workspace/" FIRST ".cu\n");
    PRESS("n");
    tmux_await("This exercise does not pass yet.");
    PRESS("h");
    tmux_await("Hint 1/3  When main calls split_time");

    write_text(first_path(), replace_text(solution(), "total % 60;", "total % 60"));
    assert_contains(tmux_await("The program does not compile."), "[Result]");
    tmux_await("✗ line 8: expected a ;");
    write_text(first_path(), solution());
    screen = tmux_await("✓ pass  Every case passes. Press n for the next exercise.");
    assert_contains(screen, "How it works");
    assert_contains(screen, "█░");
    PRESS("n");
    assert_contains(tmux_await("The area of every tile"), "cufix  Warm-up 2/");
}

static void test_progress_survives_restart(void)
{
    tmux_start("cufix; echo ended with $?; read line; cufix", 80, 24);
    tmux_await("How long is the playlist?");
    PRESS("s", "h");
    tmux_await("Hint 1/3");
    PRESS("q");
    tmux_await("ended with 0");
    PRESS("Enter");
    tmux_await("The area of every tile");
    PRESS("G");
    tmux_await("Hint 1/3");
    PRESS("l");
    tmux_await("skipped  out-parameter");
}

static void test_live_during_check(void)
{
    tmux_start("cufix", 80, 24);
    tmux_await("✗ fail");
    write_text(first_path(), "int main() { for (;;) {} }\n");
    tmux_await("checking");
    PRESS("?");
    assert_contains(tmux_await("[Help]"), "checking");
    write_text(first_path(), solution());
    PRESS("?");
    tmux_await("✓ pass");
}

static void test_terminal_is_restored(const void *signal_name)
{
    tmux_start("before=$(stty -g); sh -c 'echo $$ >pid; exec cufix'; [ $before = $(stty -g) ] && "
               "echo restored; read line",
               80, 24);
    tmux_await("✗ fail");
    g_assert_cmpstr(tmux_ask("#{alternate_on} #{cursor_flag}"), ==, "1 0");
    result_free(
        COMMAND(scratch(), "sh", "-c", text_of("kill -%s $(cat pid)", (const char *)signal_name)));
    tmux_await("restored");
    g_assert_cmpstr(tmux_ask("#{alternate_on} #{cursor_flag} #{mouse_any_flag}"), ==, "0 1 0");
}

void add_screen_tests(void)
{
    static const char *const signals[] = {"INT", "TERM", "HUP", "SEGV"};
    g_test_add_func("/screen/first-start-to-next-lesson", test_first_start_to_next_lesson);
    g_test_add_func("/screen/progress-survives-restart", test_progress_survives_restart);
    g_test_add_func("/screen/live-during-check", test_live_during_check);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        g_test_add_data_func(text_of("/screen/terminal-is-restored-after-%s", signals[i]),
                             signals[i], test_terminal_is_restored);
}
