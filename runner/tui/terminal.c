#include "runner/tui/terminal.h"

#include "runner/tui/keys.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <glib-unix.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { ESCAPE_MILLISECONDS = 25, WHEEL_LINES = 3 };

static SCREEN *screen;
static TerminalUser user;
static unsigned input_source;
static unsigned resize_source;

static void on_fatal_signal(int number)
{
    endwin(); // NOLINT(bugprone-signal-handler): the process is lost, and the terminal need not be.
    raise(number);
}

static void prepare_colours(void)
{
    theme_set_coloured(has_colors());
    if (!theme_is_coloured())
        return;
    start_color();
    use_default_colors();
    for (Role role = 0; role < ROLE_COUNT; role++)
        init_pair((short)(role + 1),
                  COLORS >= 256 ? theme_look(role).extended : theme_look(role).basic, NO_COLOUR);
}

static void resize(void)
{
    struct winsize size;
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0)
        resize_term(size.ws_row, size.ws_col);
    clearok(curscr, TRUE);
}

static unsigned read_wheel(void)
{
    MEVENT event;
    if (getmouse(&event) != OK || !(event.bstate & (BUTTON4_PRESSED | BUTTON5_PRESSED)))
        return 0;
    bool is_up = event.bstate & BUTTON4_PRESSED;
    for (int i = 1; i < WHEEL_LINES; i++)
        ungetch(is_up ? KEY_UP : KEY_DOWN);
    return is_up ? PRESS_UP : PRESS_DOWN;
}

static unsigned read_key(void)
{
    static const unsigned named[][2] = {
        {KEY_UP, PRESS_UP},
        {KEY_DOWN, PRESS_DOWN},
        {KEY_LEFT, PRESS_LEFT},
        {KEY_RIGHT, PRESS_RIGHT},
        {KEY_PPAGE, PRESS_PAGE_UP},
        {KEY_NPAGE, PRESS_PAGE_DOWN},
        {KEY_HOME, PRESS_HOME},
        {KEY_END, PRESS_END},
        {KEY_BTAB, PRESS_BACK_TAB},
        {KEY_ENTER, '\n'},
        {KEY_BACKSPACE, PRESS_BACKSPACE},
    };
    wint_t key = 0;
    for (int kind = 0; (kind = get_wch(&key)) != ERR;) {
        if (kind != KEY_CODE_YES && key != 0)
            return key == '\b' ? PRESS_BACKSPACE : key;
        unsigned turn = key == KEY_MOUSE ? read_wheel() : 0;
        if (turn)
            return turn;
        for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
            if (named[i][0] == key)
                return named[i][1];
    }
    return 0;
}

static gboolean on_input(int file G_GNUC_UNUSED, GIOCondition condition, void *unused G_GNUC_UNUSED)
{
    if (condition & (G_IO_HUP | G_IO_ERR))
        g_main_loop_quit(user.loop);
    // Each key is drawn, since where the next one leads depends on the layout.
    for (unsigned key = 0; g_main_loop_is_running(user.loop) && (key = read_key());) {
        if (key == PRESS_REDRAW)
            resize();
        user.press(user.data, key);
        user.draw(user.data);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_resize(void *unused G_GNUC_UNUSED)
{
    resize();
    user.draw(user.data);
    return G_SOURCE_CONTINUE;
}

bool terminal_is_there(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) &&
           g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

bool terminal_open(TerminalUser chosen, GError **error)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT};
    // Over ssh, the far machine often does not know a new terminal by name.
    screen = newterm(NULL, stdout, stdin);
    screen = screen ? screen : newterm("xterm-256color", stdout, stdin);
    if (!screen)
        return fail(error, "this terminal is not known to ncurses. `cufix --plain` works in any");
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++)
        sigaction(fatal[i],
                  &(struct sigaction){.sa_handler = on_fatal_signal, .sa_flags = SA_RESETHAND},
                  NULL);
    cbreak();
    noecho();
    curs_set(0);
    keypad(stdscr, TRUE);
    nodelay(stdscr, TRUE);
    set_escdelay(ESCAPE_MILLISECONDS);
    mouseinterval(0);
    mousemask(BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
    prepare_colours();
    user = chosen;
    input_source = g_unix_fd_add(STDIN_FILENO, G_IO_IN | G_IO_HUP | G_IO_ERR, on_input, NULL);
    resize_source = g_unix_signal_add(SIGWINCH, on_resize, NULL);
    return true;
}

void terminal_close(void)
{
    g_source_remove(input_source);
    g_source_remove(resize_source);
    endwin();
    delscreen(screen);
}

void terminal_lend(void)
{
    endwin();
}

void terminal_size(int *rows, int *columns)
{
    getmaxyx(stdscr, *rows, *columns);
}

void terminal_clear(void)
{
    erase();
}

static void draw_cell(Cell cell)
{
    unsigned style = theme_look(cell.role).style;
    attr_t attributes = (style & STYLE_BOLD ? A_BOLD : 0) |
                        (style & STYLE_REVERSE ? A_REVERSE : 0) |
                        (style & STYLE_UNDERLINE ? A_UNDERLINE : 0);
    attr_set(attributes, theme_is_coloured() ? (short)(cell.role + 1) : 0, NULL);
    if (cell.letter < 0x80 || (theme_is_unicode() && wcwidth((wchar_t)cell.letter) >= 0))
        addnwstr(&(wchar_t){(wchar_t)cell.letter}, 1);
    else
        addnstr("??", letter_width(cell.letter));
}

void terminal_draw(const Page *page, int first, int count, int row, int column)
{
    for (int i = 0; i < count && first + i < (int)page->lines->len; i++) {
        const GArray *line = page->lines->pdata[first + i];
        int at = column;
        if (move(row + i, column) == ERR)
            return;
        for (unsigned j = 0;
             j < line->len && (at += letter_width(g_array_index(line, Cell, j).letter)) <= COLS;
             j++)
            draw_cell(g_array_index(line, Cell, j));
    }
}

void terminal_show(void)
{
    refresh();
}
