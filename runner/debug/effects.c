// What a warp does in one visit to a line. A call or a wait cuts that into several steps.
#include "runner/debug/panes.h"

static unsigned count_shown(const Session *session)
{
    return session->has_screen ? 4 : 12;
}

static bool is_same_line(const TapeStep *one, const TapeStep *other)
{
    return one->warp == other->warp && one->call == other->call && one->depth == other->depth &&
           one->visit == other->visit && one->at.line == other->at.line &&
           one->at.file == other->at.file;
}

static GArray *list_steps(const Session *session)
{
    const Tape *tape = session->tape;
    GArray *steps = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (uint32_t i = 1; i < tape->steps->len; i++)
        if (is_same_line(tape_steps(tape, i), session_step(session)))
            g_array_append_val(steps, i);
    return steps;
}

GArray *effects_list(const Session *session)
{
    g_autoptr(GArray) steps = list_steps(session);
    GArray *accesses = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    for (unsigned i = 0; i < steps->len; i++) {
        uint32_t step = g_array_index(steps, uint32_t, i);
        for (uint32_t access = tape_steps(session->tape, step)->first_access;
             access < tape_accesses_end(session->tape, step); access++)
            g_array_append_val(accesses, access);
    }
    return accesses;
}

typedef struct {
    Named named;
    uint32_t first; // Accesses.
    uint32_t last;
} Effect;

static void effect_clear(void *effect)
{
    named_clear(&((Effect *)effect)->named);
}

static void add_effect(GArray *effects, Named named, uint32_t access)
{
    for (Effect *known = (Effect *)effects->data;
         named.name && known < (Effect *)effects->data + effects->len; known++) {
        if (g_str_equal(known->named.name, named.name)) {
            known->last = access;
            named_clear(&named);
        }
    }
    if (named.name)
        g_array_append_vals(effects, &(Effect){named, access, access}, 1);
}

// Reads of the thread's own plain variables are left to the table, and a library's private members
// are left out.
static GArray *gather(Session *session, bool is_write)
{
    Tape *tape = session->tape;
    g_autoptr(GArray) accesses = effects_list(session);
    GArray *effects = g_array_new(FALSE, FALSE, sizeof(Effect));
    g_array_set_clear_func(effects, effect_clear);
    Viewpoint view = viewpoint_at(tape, session->step, session->lane);
    g_autofree char *code = g_strdup(session_code(session));
    char *assignment = code && is_write ? g_strrstr(code, " = ") : NULL;
    if (assignment) // What is written is named on its left.
        *assignment = '\0';
    for (unsigned i = 0; i < accesses->len && effects->len <= count_shown(session); i++) {
        uint32_t index = g_array_index(accesses, uint32_t, i);
        const TapeAccess *access = tape_accesses(tape, index);
        if (!(access->lanes >> session->lane & 1) || access->is_write != is_write)
            continue;
        Named named = naming_part(&view, access_span(tape, access, session->lane), code);
        bool is_plain = tape_buffers(tape, access->buffer)->kind == BUFFER_LANES && named.name &&
                        !strchr(named.name, '[');
        if (named.name && ((is_plain && !is_write) || strstr(named.name, "._")))
            named_clear(&named);
        add_effect(effects, named, index);
    }
    return effects;
}

static void put_value(const Session *session, Page *page, TapeValue value, uint32_t access)
{
    Viewpoint view = viewpoint_at(session->tape, session->step, session->lane);
    memory_seek(session->tape, access);
    g_autofree char *text = words_value(&view, value, DIGITS_ALL);
    bool is_pointer = tape_types(session->tape, value.type)->sort == SORT_POINTER;
    g_autofree char *brief = is_pointer ? words_value(&view, value, DIGITS_FEW) : NULL;
    page_words(page, ROLE_PLAIN, brief ? brief : text);
}

static void write_list(Session *session, Page *page, const GArray *effects, bool is_write)
{
    for (unsigned i = 0; i < MIN(effects->len, count_shown(session)); i++) {
        const Effect *effect = &g_array_index(effects, Effect, i);
        page_words(page, ROLE_FAINT, i > 0 ? ", " : is_write ? " writes " : " reads ");
        page_words(page, is_write ? ROLE_WARNING : ROLE_CODE, effect->named.name);
        page_words(page, ROLE_FAINT, " = ");
        put_value(session, page, effect->named.value, is_write ? effect->last + 1 : effect->first);
        long double before = 0;
        memory_seek(session->tape, effect->first);
        if (is_write && value_get(session->tape, effect->named.value, &before) == BYTES_KNOWN) {
            page_words(page, ROLE_FAINT, " (was ");
            put_value(session, page, effect->named.value, effect->first);
            page_words(page, ROLE_FAINT, ")");
        }
    }
    if (effects->len > count_shown(session))
        page_words(page, ROLE_FAINT, ", and more");
}

void effects_write(Session *session, Page *page)
{
    g_autoptr(GArray) reads = gather(session, false);
    g_autoptr(GArray) writes = gather(session, true);
    if (reads->len + writes->len == 0)
        return;
    page_start(page, 0);
    page_put(page, ROLE_FAINT, "This line");
    page->margin = 2;
    write_list(session, page, reads, false);
    page_words(page, ROLE_FAINT, reads->len && writes->len ? ";" : "");
    write_list(session, page, writes, true);
    page_start(page, 0);
}

void effects_add_names(Session *session, GStrvBuilder *names)
{
    g_autoptr(GArray) reads = gather(session, false);
    for (unsigned i = 0; i < reads->len; i++)
        g_strv_builder_add(names, g_array_index(reads, Effect, i).named.name);
}

void effects_write_findings(Session *session, Page *page)
{
    const Tape *tape = session->tape;
    const Finding *last = NULL;
    for (uint32_t i = 1; i < tape->findings->len; i++) {
        const TapeFinding *row = tape_findings(tape, i);
        const Finding *finding = session_finding(session, row);
        if (!finding || finding == last ||
            !is_same_line(tape_steps(tape, row->step), session_step(session)))
            continue;
        last = finding;
        page_start(page, 0);
        page_format(page, finding->is_error ? ROLE_BAD : ROLE_WARNING, "%s ",
                    glyph(finding->is_error ? GLYPH_FAIL : GLYPH_WARNING));
        page_hang(page);
        page_prose(page, ROLE_PLAIN, finding->message);
        page_start(page, 0);
    }
}
