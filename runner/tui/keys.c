#include "runner/tui/keys.h"

enum { MAX_KEYS = 3 };

static const struct {
    KeyMap map;
    const char *shown;
    const char *word;
    const char *help;
    unsigned keys[MAX_KEYS];
} actions[] = {{0},
#define X(name, map, shown, word, help, ...) {map, shown, word, help, {__VA_ARGS__}},
               ACTIONS(X)
#undef X
};

Action keys_find(KeyMap map, unsigned key)
{
    for (size_t action = 1; key && action < G_N_ELEMENTS(actions); action++)
        for (int i = 0; i < MAX_KEYS && actions[action].map & map; i++)
            if (actions[action].keys[i] == key)
                return (Action)action;
    return ACTION_NONE;
}

Action keys_find_word(const char *word)
{
    for (size_t action = 1; action < G_N_ELEMENTS(actions); action++)
        if (actions[action].map & KEYS_EXERCISE &&
            (g_str_equal(word, actions[action].shown) || g_str_equal(word, actions[action].word)))
            return (Action)action;
    return ACTION_NONE;
}

int keys_distance(Action action, int page)
{
    enum { FAR = G_MAXINT / 4 };
    int size = action == ACTION_UP || action == ACTION_DOWN             ? 1
               : action == ACTION_PAGE_UP || action == ACTION_PAGE_DOWN ? MAX(page, 1)
               : action == ACTION_TOP || action == ACTION_BOTTOM        ? FAR
                                                                        : 0;
    return action == ACTION_UP || action == ACTION_PAGE_UP || action == ACTION_TOP ? -size : size;
}

// A pair of keys is shown as one.
static void write_reminder(Page *page, Action action)
{
    g_autofree char *arrows = g_strconcat(glyph(GLYPH_LEFT), "/", glyph(GLYPH_RIGHT), NULL);
    bool is_step = action == ACTION_LATER || action == ACTION_DEBUG_NEXT;
    bool is_case = action == ACTION_NEXT_CASE;
    page_put(page, ROLE_STRONG, is_step ? arrows : is_case ? "< >" : actions[action].shown);
    page_format(page, ROLE_FAINT, " %s  ",
                is_step   ? "step"
                : is_case ? "others"
                          : actions[action].word);
}

void keys_write_line(Page *page, const Action *list)
{
    for (const Action *action = list; *action; action++)
        write_reminder(page, *action);
}

void keys_write_help(Page *page, KeyMap map)
{
    enum { KEY_COLUMNS = 14 };
    for (size_t action = 1; action < G_N_ELEMENTS(actions); action++) {
        if (actions[action].map != map)
            continue;
        page_start(page, 2);
        page_put(page, ROLE_STRONG, actions[action].shown);
        page_fill(page, ROLE_PLAIN, " ", KEY_COLUMNS);
        page_hang(page);
        page_words(page, ROLE_PLAIN, actions[action].help);
    }
}
