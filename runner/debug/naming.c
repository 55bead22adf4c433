// Finds what a thread would call some bytes.
#include "runner/debug/words.h"

#include <inttypes.h>

enum { MAX_NESTING = 8, POINTER_NESTING = 2 };

// Dynamic shared memory is carved up by pointers, which know its types.
typedef enum {
    RANK_NONE,
    RANK_HOST,
    RANK_POINTER,
    RANK_ARGUMENT,
    RANK_VARIABLE,
    RANK_OWN,
    RANK_CARVING
} Rank;

typedef struct {
    const Viewpoint *view;
    TapeSpan span;
    const char *code;
    Named best;
    Rank rank;
    bool is_mentioned;
} Contest;

void named_clear(Named *named)
{
    g_clear_pointer(&named->name, g_free);
}

static bool is_name_letter(char letter)
{
    return g_ascii_isalnum(letter) || letter == '_';
}

static bool mentions(const char *code, const char *name)
{
    for (const char *at = code; at && *name && (at = strstr(at, name)); at++)
        if ((at == code || !is_name_letter(at[-1])) && !is_name_letter(at[strlen(name)]))
            return true;
    return false;
}

static void enter(Contest *contest, const char *name, TapeValue value, Rank rank)
{
    if (!value.type || value.span.buffer != contest->span.buffer ||
        contest->span.offset - value.span.offset >= value.span.size || rank < contest->rank)
        return;
    bool is_mentioned = mentions(contest->code, name);
    bool is_better = is_mentioned != contest->is_mentioned
                         ? is_mentioned
                         : value.span.offset > contest->best.value.span.offset;
    if (rank == contest->rank && !is_better)
        return;
    contest->is_mentioned = is_mentioned;
    g_free(contest->best.name);
    contest->best = (Named){g_strdup(name), value};
    contest->rank = rank;
}

static void enter_pointers(Contest *contest, const char *name, TapeValue value, Rank rank,
                           int depth)
{
    Tape *tape = contest->view->tape;
    TapeType type = *tape_types(tape, value.type);
    long double address = 0;
    if (type.sort == SORT_POINTER && tape_types(tape, type.target)->size &&
        value_get(tape, value, &address) == BYTES_KNOWN)
        enter(contest, name,
              value_at(contest->view, tape_derive_type(tape, SORT_ARRAY, type.target, 0),
                       (uint64_t)address),
              rank);
    for (uint32_t i = 0; type.sort == SORT_STRUCT && depth < POINTER_NESTING &&
                         i < MIN(type.member_count, tape->members->len);
         i++) {
        TapeMember member = *tape_members(tape, type.first_member + i);
        g_autofree char *path =
            g_strconcat(name, member.name ? "." : "", tape_texts(tape, member.name), NULL);
        enter_pointers(contest, path, value_part(tape, value, member.type, member.offset), rank,
                       depth + 1);
    }
}

// It is entered by its name, so one that is hidden does not count.
static void enter_variable(Contest *contest, uint32_t index, bool is_argument)
{
    const Tape *tape = contest->view->tape;
    const char *name = tape_texts(tape, tape_variables(tape, index)->name);
    const TapeBuffer *buffer = tape_buffers(tape, contest->span.buffer);
    TapeValue value = value_of_name(contest->view, name);
    enter(contest, name, value,
          g_str_equal(name, tape_texts(tape, buffer->name)) ? RANK_OWN : RANK_VARIABLE);
    enter_pointers(contest, name, value,
                   buffer->kind == BUFFER_DYNAMIC_SHARED ? RANK_CARVING
                   : is_argument                         ? RANK_ARGUMENT
                                                         : RANK_POINTER,
                   0);
}

static void enter_frame(Contest *contest, TapeFrame frame)
{
    const Tape *tape = contest->view->tape;
    g_autoptr(GArray) variables = frame_list_variables(tape, frame);
    bool has_caller = frame_leave_for_caller(tape, &frame);
    for (unsigned i = 0; i < variables->len; i++) {
        uint32_t index = g_array_index(variables, uint32_t, i);
        enter_variable(contest, index, !has_caller && tape_variables(tape, index)->is_parameter);
    }
}

Named naming_root(const Viewpoint *view, TapeSpan span, const char *code)
{
    enum { MOST_FRAMES = 16 };
    Tape *tape = view->tape;
    Contest contest = {.view = view, .span = span, .code = code};
    TapeFrame frame = view->frame;
    int count = 0;
    do
        enter_frame(&contest, frame);
    while (++count < MOST_FRAMES && frame_leave_for_caller(tape, &frame));
    for (uint32_t i = 1; i < tape->variables->len; i++)
        if (!tape_variables(tape, i)->scope)
            enter_variable(&contest, i, false);
    const char *own = tape_texts(tape, tape_buffers(tape, span.buffer)->name);
    if (*own)
        enter_pointers(&contest, own, value_of_name(view, own), RANK_HOST, 0);
    return contest.best;
}

// False if the bytes are in no one member.
static bool choose_member(const Tape *tape, TapeSpan span, TapeValue *value, GString *name)
{
    const TapeType *type = tape_types(tape, value->type);
    for (uint32_t i = 0;
         type->sort == SORT_STRUCT && i < MIN(type->member_count, tape->members->len); i++) {
        const TapeMember *member = tape_members(tape, type->first_member + i);
        TapeValue part = value_part(tape, *value, member->type, member->offset);
        if (span.offset >= part.span.offset &&
            span.offset + span.size <= part.span.offset + part.span.size) {
            g_string_append_printf(name, "%s%s", member->name ? "." : "",
                                   tape_texts(tape, member->name));
            *value = part;
            return true;
        }
    }
    return false;
}

Named naming_part(const Viewpoint *view, TapeSpan span, const char *code)
{
    Tape *tape = view->tape;
    Named part = naming_root(view, span, code);
    if (!part.name)
        return part;
    GString *name = g_string_new(part.name);
    for (int depth = 0; depth < MAX_NESTING; depth++) {
        TapeType type = *tape_types(tape, part.value.type);
        uint64_t stride = MAX(tape_types(tape, type.target)->size, 1);
        uint64_t index = (span.offset - part.value.span.offset) / stride;
        if (type.sort != SORT_ARRAY) {
            if (type.size == span.size || !choose_member(tape, span, &part.value, name))
                break;
            continue;
        }
        g_string_append_printf(name, "[%" PRIu64 "]", index);
        uint32_t element = span.size >= 2 * stride
                               ? tape_derive_type(tape, SORT_ARRAY, type.target, span.size / stride)
                               : type.target;
        part.value = value_part(tape, part.value, element, index * stride);
        if (element != type.target) {
            g_string_append_printf(name, "@%" PRIu64, span.size / stride);
            break;
        }
    }
    g_free(part.name);
    return (Named){g_string_free(name, FALSE), part.value};
}
