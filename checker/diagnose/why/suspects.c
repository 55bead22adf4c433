// Chooses the lines at which a wrong element most likely went astray.
//
// The trail gives each line a lead: where an input came in that does not belong, what decided that
// one was left out, or what let other elements be written. A rehearsal then tries small changes,
// the likelier lines first. A line where one puts the whole result right outranks every other.
#include "checker/diagnose/why/state.h"
#include "checker/simulator/rehearsal.h"

enum { MAX_SUSPECTS = 4, REHEARSED_OPERATIONS = 12000000, MAX_DEFINITION_DEPTH = 3 };

#define FADE 0.85 // From one line to those that it takes its values from.

typedef struct {
    SourceLine at;
    double lead;
    const char *note;
    double cure;   // From zero, if no change mends the result, to one, if a slight one does.
    double relief; // The greatest share of the wrong elements that a change mends, at no cost.
} Suspicion;

typedef struct {
    Why *why;
    GArray *lines;      // Suspicion
    float *weights;     // For each node: how much the lines behind it are suspected.
    const char **notes; // And why.
    bool *is_wrong;
    uint64_t wrong_count;
    unsigned cured_count;
} Inquest;

// Not in a file that the lesson provides, nor a function's head, where arguments seem to be set.
static bool can_be_blamed(const Why *why, SourceLine at)
{
    LexemeSpan code = at.line ? sources_code(why->diagnosis->sources, at) : (LexemeSpan){0};
    const Statement *function =
        code.first ? sources_function(why->diagnosis->sources, at, NULL) : NULL;
    const Lexeme *body = function && function->head ? function->head->partner + 2 : NULL;
    bool has_code = false;
    EACH_LEXEME (token, code)
        has_code |=
            token->line == at.line && (!body || token >= body) && !lexeme_is(token, "{ } else ;");
    const char *const *provided = why->request->provided;
    return has_code && !(provided && g_strv_contains(provided, at.file));
}

// NULL if it cannot be blamed.
static Suspicion *find_line(Inquest *inquest, SourceLine at)
{
    Suspicion *line = (Suspicion *)inquest->lines->data, *end = line + inquest->lines->len;
    while (line < end && (line->at.line != at.line || g_strcmp0(line->at.file, at.file) != 0))
        line++;
    if (line == end) {
        g_array_append_vals(inquest->lines,
                            &(Suspicion){at, .lead = can_be_blamed(inquest->why, at) ? 0 : -1}, 1);
        line = &g_array_index(inquest->lines, Suspicion, inquest->lines->len - 1);
    }
    return line->lead < 0 ? NULL : line;
}

static void suspect(Inquest *inquest, SourceLine at, double lead, const char *note)
{
    Suspicion *line = find_line(inquest, at);
    if (line && lead > line->lead) {
        line->lead = lead;
        line->note = note;
    }
}

typedef void LineVisitor(Inquest *inquest, SourceLine at, double weight, const char *note);

// The host's lines that set the names in some code, and those behind them.
static void visit_definitions(Inquest *inquest, LexemeSpan code, unsigned depth, LineVisitor *visit,
                              double weight, const char *note)
{
    Diagnosis *diagnosis = inquest->why->diagnosis;
    EACH_LEXEME (name, code) {
        g_autoptr(Finding) leads = finding_new(FINDING_WRONG_RESULT, NULL, 0, "%s", "");
        relate_definitions(diagnosis, leads, (LexemeSpan){name, name + 1});
        const Related *lead =
            leads->related->len > 0 ? (const Related *)leads->related->data : NULL;
        SourceLine at =
            lead ? (SourceLine){g_intern_string(lead->file), lead->line} : (SourceLine){0};
        if (!lead || at.line == name->line)
            continue;
        bool is_macro = sources_macros(diagnosis->sources, name);
        visit(inquest, at, is_macro ? weight * FADE * FADE : weight, note);
        if (depth < MAX_DEFINITION_DEPTH && !is_macro)
            visit_definitions(inquest, sources_code(diagnosis->sources, at), depth + 1, visit,
                              weight * FADE, note);
    }
}

enum { WHOLE_SHAPE = -1 };

static void visit_launch(Inquest *inquest, const CallSite *site, bool is_shape, int part,
                         LineVisitor *visit, double weight)
{
    Diagnosis *diagnosis = inquest->why->diagnosis;
    SourceLine at = diagnose_line(diagnosis, site);
    const Lexeme *arguments = sources_call(diagnosis->sources, at, NULL);
    const Lexeme *open = arguments && is_shape ? arguments[-1].partner : arguments;
    const char *note =
        is_shape ? "it decides how many threads there are" : "it decides what the kernel is given";
    visit(inquest, at, weight * FADE, note);
    visit_definitions(inquest,
                      part == WHOLE_SHAPE ? lexeme_contents(open) : syntax_argument(open, part), 1,
                      visit, weight, note);
}

static void seed(Inquest *inquest, NodeId id, double weight, const char *note)
{
    if (id && weight > inquest->weights[id]) {
        inquest->weights[id] = (float)weight;
        inquest->notes[id] = note;
    }
}

// Suspicion of an index or a test spreads to all that it was worked out from, but for the data.
static void spread(Inquest *inquest)
{
    const Why *why = inquest->why;
    g_autoptr(GHashTable) best = g_hash_table_new(NULL, NULL); // A node for each line or launch.
    for (NodeId id = trail_length(why->trail); id-- > 1;) {
        double weight = inquest->weights[id];
        if (weight <= 0)
            continue;
        const Node *node = trail_node(why->trail, id);
        bool is_host = node->kind == NODE_LAUNCH || !node->line;
        void *key =
            is_host ? (void *)trail_author(why->trail, node)->site : GUINT_TO_POINTER(node->line);
        if (weight > inquest->weights[GPOINTER_TO_UINT(g_hash_table_lookup(best, key))])
            g_hash_table_insert(best, key, GUINT_TO_POINTER(id));
        bool is_branch = node->kind == NODE_BRANCH;
        const NodeId links[] = {is_branch ? 0 : node->from[0], is_branch ? 0 : node->from[1],
                                node->steer, node->control};
        for (unsigned i = 0; i < G_N_ELEMENTS(links); i++) {
            double fade = trail_node(why->trail, links[i])->line == node->line ? 1 : FADE;
            seed(inquest, links[i], weight * fade * (i == 3 && !is_branch ? FADE * FADE : 1),
                 inquest->notes[id]);
        }
    }
    g_autoptr(GList) chosen = g_hash_table_get_values(best);
    for (const GList *item = chosen; item; item = item->next) {
        NodeId id = GPOINTER_TO_UINT(item->data);
        const Node *node = trail_node(why->trail, id);
        if (node->kind == NODE_LAUNCH)
            visit_launch(inquest, trail_author(why->trail, node)->site, false, WHOLE_SHAPE, suspect,
                         inquest->weights[id] * FADE * FADE);
        else if (node->kind != NODE_SENT)
            suspect(inquest, story_line(why, node), inquest->weights[id], inquest->notes[id]);
    }
}

// No thread wrote it, so the lead is what let the others be written, or any store at all.
static void lead_from_absence(Inquest *inquest, const char *name)
{
    const Why *why = inquest->why;
    const char *guard = say("it decides which threads write to `%s`", name);
    const char *index = say("it decides which element of `%s` a thread writes", name);
    bool has_store = false;
    const CallSite *last = NULL;
    for (int is_any = false; is_any <= true && !has_store; is_any++)
        for (NodeId id = trail_length(why->trail); id-- > 1;) {
            const Node *node = trail_node(why->trail, id);
            bool is_store = node->kind == NODE_STORE || node->kind == NODE_ATOMIC;
            if (is_any ? !is_store && node->kind != NODE_BRANCH
                       : !is_store || trail_access(why->trail, node)->allocation !=
                                          why->taken.region.allocation)
                continue;
            has_store = true;
            seed(inquest, is_store ? node->control : id, 1, guard);
            seed(inquest, is_store ? node->steer : 0, 0.95, index);
            const CallSite *site = trail_author(why->trail, node)->site;
            if (site != last)
                visit_launch(inquest, last = site, true, WHOLE_SHAPE, suspect, 0.9);
        }
}

// For each node of the walk: the foreign input that it carries, if it carries no other.
static NodeId *find_carriers(Why *why, const GArray *foreign)
{
    NodeId *carried = g_new0(NodeId, trail_length(why->trail));
    g_autoptr(GArray) items = items_new();
    for (unsigned i = why->walked->len; foreign && foreign->len > 0 && i-- > 0;) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        g_array_set_size(items, 0);
        if (node->kind == NODE_INPUT)
            items_add(why, items, id);
        if (items->len > 0 && items_have(foreign, *(Item *)items->data))
            carried[id] = id;
        bool is_pure = node->kind != NODE_BRANCH && node->kind != NODE_INPUT;
        for (int j = 0; j < 2 && is_pure; j++)
            is_pure = carried[node->from[j]] || !trail_node(why->trail, node->from[j])->has_input;
        if (is_pure)
            carried[id] = MAX(carried[node->from[0]], carried[node->from[1]]);
    }
    return carried;
}

static const char *say_foreign(Why *why, NodeId input, bool is_read_here)
{
    g_autoptr(GArray) items = items_new();
    items_add(why, items, input);
    return say("it %s %s, which does not belong", is_read_here ? "reads" : "passes on",
               items_say(why, items, false));
}

static void lead_from_inputs(Inquest *inquest, const Difference *difference)
{
    Why *why = inquest->why;
    bool has_foreign = difference->foreign && difference->foreign->len > 0;
    bool lacks_some = difference->missing && difference->missing->len > 0;
    bool is_alike = !has_foreign && !lacks_some;
    g_autofree NodeId *carried = find_carriers(why, difference->foreign);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    for (unsigned i = why->walked->len; i-- > 0;) {
        NodeId id = g_array_index(why->walked, NodeId, i);
        const Node *node = trail_node(why->trail, id);
        if (why->reached[id] != REACH_FLOWS || node->kind == NODE_SENT)
            continue;
        bool is_astray = carried[id] && node->steer;
        seed(inquest, node->steer,
             is_astray  ? (lacks_some ? 0.95 : 0.8)
             : is_alike ? 0.5
                        : 0.65,
             "it decides which elements are used");
        seed(inquest, node->control,
             carried[id]                  ? (lacks_some ? 0.7 : 1)
             : lacks_some && !has_foreign ? 1
                                          : 0.6,
             lacks_some && !carried[id] ? "it decides whether an input is taken in"
                                        : "it decides which steps are made");
        const Author *author = trail_author(why->trail, node);
        uintptr_t key = (node->line ? node->line : (uintptr_t)author->site) * 4 + is_astray * 2UL +
                        (node->kind == NODE_LAUNCH);
        if (!g_hash_table_add(met, (void *)key))
            continue;
        if (node->kind == NODE_LAUNCH)
            seed(inquest, id, is_alike ? 0.8 : 0.4, NULL);
        else if (is_astray)
            suspect(inquest, story_line(why, node), 1,
                    say_foreign(why, carried[id], node->kind == NODE_INPUT));
        else
            suspect(inquest, story_line(why, node),
                    is_alike                     ? (node->kind == NODE_COMPUTE ? 1 : 0.8)
                    : lacks_some && !has_foreign ? 0.7
                                                 : 0.5,
                    "it works out the value");
        if (lacks_some && author->launch &&
            g_hash_table_add(met, (void *)((uintptr_t)author->site * 4 + 3)))
            visit_launch(inquest, author->site, true, WHOLE_SHAPE, suspect,
                         has_foreign ? 0.4 : 0.7);
    }
}

static void credit_cure(Inquest *inquest, SourceLine at, double cure, const char *note)
{
    Suspicion *line = find_line(inquest, at);
    if (!line)
        return;
    inquest->cured_count += line->cure == 0;
    line->cure = MAX(line->cure, cure);
    line->note = line->note ? line->note : note;
}

static void credit_relief(Inquest *inquest, SourceLine at, double relief, const char *note)
{
    Suspicion *line = find_line(inquest, at);
    if (!line)
        return;
    line->relief = MAX(line->relief, relief);
    line->note = line->note ? line->note : note;
}

static SourceLine line_of_change(const Why *why, const Change *change)
{
    return change->site ? diagnose_line(why->diagnosis, change->site)
                        : place_line(why->diagnosis, change->line);
}

static double find_likelihood(void *data, const Change *change)
{
    Inquest *inquest = data;
    const Suspicion *line = find_line(inquest, line_of_change(inquest->why, change));
    bool is_settled = !line || (line->cure > 0 && change->kind == CHANGE_CODE) ||
                      (inquest->cured_count >= MAX_SUSPECTS && change->boldness == MAX_BOLDNESS);
    return is_settled ? 0 : change->site ? 2 : 0.01 + line->lead;
}

static bool is_wrong(const Why *why, const uint8_t *bytes, uint64_t index)
{
    const WhyRequest *request = why->request;
    return !element_agrees(
        element_read(request->array->type, bytes + why_element_offset(why, index)),
        array_read(request->expected, index), request->tolerance);
}

static void judge(void *data, const Change *change, const uint8_t *bytes)
{
    Inquest *inquest = data;
    const Why *why = inquest->why;
    uint64_t length = array_length(why->request->array), mended = 0;
    size_t size = element_size(why->request->array->type);
    for (uint64_t i = 0; i < length; i++) {
        uint64_t at = why_element_offset(why, i);
        if (memcmp(bytes + at, why->taken.bytes + at, size) == 0)
            continue;
        if (!is_wrong(why, bytes, i))
            mended += inquest->is_wrong[i];
        else if (!inquest->is_wrong[i])
            return;
    }
    bool is_cure = mended == inquest->wrong_count;
    LineVisitor *visit = is_cure ? credit_cure : credit_relief;
    double weight =
        is_cure ? 1 - 0.2 * change->boldness : (double)mended / (double)inquest->wrong_count;
    if (change->kind == CHANGE_SHAPE || change->kind == CHANGE_ARGUMENT)
        visit_launch(inquest, change->site, change->kind == CHANGE_SHAPE, (int)change->argument,
                     visit, weight);
    else
        visit(inquest, line_of_change(why, change), weight, "it has a part in the result");
}

static void rehearse(Inquest *inquest)
{
    Why *why = inquest->why;
    uint64_t length = array_length(why->request->array);
    g_autofree bool *wrong = inquest->is_wrong = g_new(bool, length);
    for (uint64_t i = 0; i < length; i++)
        inquest->wrong_count += wrong[i] = is_wrong(why, why->taken.bytes, i);
    if (inquest->wrong_count > 0)
        rehearsal_run(why->trail,
                      &(Rehearsal){why->taken.region, why->taken.cue_count, why->taken.bytes,
                                   REHEARSED_OPERATIONS, find_likelihood, judge, inquest});
}

static double rank(const Suspicion *line)
{
    return line->lead < 0   ? -1
           : line->cure > 0 ? 2 + 2 * line->cure + line->lead
                            : line->lead + 0.5 * line->relief;
}

static int compare_lines(const void *a, const void *b)
{
    const Suspicion *one = a, *other = b;
    return rank(one) != rank(other) ? (rank(one) < rank(other) ? 1 : -1)
                                    : one->at.line - other->at.line;
}

json_t *suspects_find(Why *why, const Ancestors *ancestors, const Difference *difference)
{
    uint32_t length = trail_length(why->trail);
    Inquest inquest = {why, g_array_new(FALSE, FALSE, sizeof(Suspicion)), g_new0(float, length),
                       .notes = g_new0(const char *, length)};
    if (ancestors->authors->len == 0)
        lead_from_absence(&inquest,
                          why->request->array->name + (*why->request->array->name == '*'));
    lead_from_inputs(&inquest, difference);
    spread(&inquest);
    rehearse(&inquest);
    g_array_sort(inquest.lines, compare_lines);
    json_t *list = json_array();
    for (unsigned i = 0; i < MIN(inquest.lines->len, MAX_SUSPECTS); i++) {
        const Suspicion *line = &g_array_index(inquest.lines, Suspicion, i);
        if (rank(line) > 0)
            json_array_append_new(list,
                                  json_pack("{s:o, s:i, s:o, s:b}", "file",
                                            json_text(line->at.file), "line", line->at.line, "note",
                                            json_text(line->note), "mends", line->cure > 0));
    }
    return list;
}
