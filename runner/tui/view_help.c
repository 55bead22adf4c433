#include "runner/tui/view.h"

static void write_view(ViewState *view_state, Page *page)
{
    static const struct {
        const char *title;
        KeyMap map;
    } sections[] = {{"In an exercise", KEYS_EXERCISE},
                    {"In the views", KEYS_VIEWS},
                    {"While choosing an element", KEYS_PICKER},
                    {"In the Debug view, where these come first", KEYS_DEBUG},
                    {"In the list", KEYS_LIST},
                    {"Anywhere", KEYS_ANY}};
    if (view_state->tutor)
        page_words(page, ROLE_PLAIN,
                   "Fix the file in any editor. Each time you save it, it is checked.");
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (!view_state->tutor && !(sections[i].map & (KEYS_BROWSER | KEYS_PICKER | KEYS_DEBUG)))
            continue;
        page_paragraph(page, 0);
        page_put(page, ROLE_TITLE, sections[i].title);
        keys_write_help(page, sections[i].map);
    }
}

const View view_help = {"Help", write_view, NULL, .reminded = {ACTION_BACK}};
