// Chooses the lines at which a wrong element most likely went astray.
//
// The trail gives the first clues. A rehearsal then tries small changes, the likelier lines first,
// and a line where one puts the whole result right outranks every other. If there is none, what a
// rehearsal cannot change becomes likelier.
#include "checker/diagnose/why/inquest.h"
#include "checker/simulator/rehearsal.h"

enum { MAX_SUSPECTS = 4, MAX_FROM_SOURCE = 2, REHEARSED_OPERATIONS = 20000000 };

typedef struct {
    Inquest *inquest;
    bool *is_wrong;
    uint64_t wrong_count;
} Jury;

// Not in a file that the lesson provides, nor a function's head, where arguments seem to be set.
static bool can_be_blamed(const Why *why, SourceLine at)
{
    LexemeSpan code = at.line ? sources_code(why->diagnosis->sources, at) : (LexemeSpan){0};
    const Statement *function =
        code.first ? sources_function(why->diagnosis->sources, at, NULL) : NULL;
    const Lexeme *body = function && function->head ? function->head->partner + 2 : NULL;
    bool has_code = at.line && !code.first; // As a directive has.
    EACH_LEXEME (token, code)
        has_code |=
            token->line == at.line && (!body || token >= body) && !lexeme_is(token, "{ } else ;");
    const char *const *provided = why->request->provided;
    return has_code && !(provided && g_strv_contains(provided, at.file));
}

static Suspicion *find_line(Inquest *inquest, SourceLine at)
{
    Suspicion *line = (Suspicion *)inquest->lines->data, *end = line + inquest->lines->len;
    while (line < end && (line->at.line != at.line || g_strcmp0(line->at.file, at.file) != 0))
        line++;
    if (line < end)
        return line;
    g_array_append_vals(inquest->lines,
                        &(Suspicion){at, .is_exempt = !can_be_blamed(inquest->why, at)}, 1);
    return &g_array_index(inquest->lines, Suspicion, inquest->lines->len - 1);
}

void inquest_add(Inquest *inquest, SourceLine at, Clue clue)
{
    Suspicion *line = find_line(inquest, at);
    if (!line->is_exempt && clue.weight > line->clues[clue.kind].weight)
        line->clues[clue.kind] = clue;
}

static unsigned count_cures(const Inquest *inquest)
{
    unsigned count = 0;
    for (unsigned i = 0; i < inquest->lines->len; i++)
        count += g_array_index(inquest->lines, Suspicion, i).clues[CLUE_CURE].weight > 0;
    return count;
}

static SourceLine line_of_change(const Why *why, const Change *change)
{
    return change->site ? diagnose_line(why->diagnosis, change->site)
                        : place_line(why->diagnosis, change->line);
}

static double find_likelihood(void *data, const Change *change)
{
    Inquest *inquest = ((Jury *)data)->inquest;
    const Suspicion *line = find_line(inquest, line_of_change(inquest->why, change));
    bool is_settled = line->is_exempt ||
                      (line->clues[CLUE_CURE].weight > 0 && change->kind == CHANGE_CODE) ||
                      (change->boldness == MAX_BOLDNESS && count_cures(inquest) >= MAX_SUSPECTS);
    return is_settled     ? 0
           : change->site ? 2
                          : 0.5 - 0.15 * change->boldness + line->clues[CLUE_TRAIL].weight;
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
    const Jury *jury = data;
    const Why *why = jury->inquest->why;
    uint64_t length = array_length(why->request->array), mended = 0;
    size_t size = element_size(why->request->array->type);
    for (uint64_t i = 0; i < length; i++) {
        uint64_t at = why_element_offset(why, i);
        if (memcmp(bytes + at, why->taken.bytes + at, size) == 0)
            continue;
        if (!is_wrong(why, bytes, i))
            mended += jury->is_wrong[i];
        else if (!jury->is_wrong[i])
            return;
    }
    Clue clue = {CLUE_RELIEF, (double)mended / (double)jury->wrong_count,
                 "it has a part in the result"};
    // One change of the host's can stand for several in the kernel, and is then the likelier.
    if (mended == jury->wrong_count)
        clue = (Clue){CLUE_CURE, change->site ? 1.2 : 1 - 0.2 * change->boldness, clue.note};
    if (change->launch)
        clues_from_launch(jury->inquest, change->site, change->kind == CHANGE_SHAPE,
                          (int)change->argument, clue);
    else
        inquest_add(jury->inquest, line_of_change(why, change), clue);
}

// Gives the share of the changes that were tried.
static double rehearse(Inquest *inquest)
{
    Why *why = inquest->why;
    uint64_t length = array_length(why->request->array);
    g_autofree bool *wrong = g_new(bool, length);
    Jury jury = {inquest, wrong, 0};
    for (uint64_t i = 0; i < length; i++)
        jury.wrong_count += wrong[i] = is_wrong(why, why->taken.bytes, i);
    return rehearsal_run(why->trail,
                         &(Rehearsal){why->taken.region, why->taken.cue_count, why->taken.bytes,
                                      REHEARSED_OPERATIONS, find_likelihood, judge, &jury});
}

static double rank_by_run(const Suspicion *line)
{
    const Clue *clues = line->clues;
    return clues[CLUE_TRAIL].weight + (clues[CLUE_CURE].weight > 0
                                           ? 2 + 2 * clues[CLUE_CURE].weight
                                           : 0.5 * clues[CLUE_RELIEF].weight);
}

static double rank(const Suspicion *line, bool heeds_source)
{
    return MAX(rank_by_run(line), heeds_source ? line->clues[CLUE_SOURCE].weight : 0);
}

static Suspicion *find_likeliest(const Inquest *inquest, bool heeds_source)
{
    Suspicion *best = NULL;
    for (Suspicion *line = (Suspicion *)inquest->lines->data;
         line < (Suspicion *)inquest->lines->data + inquest->lines->len; line++)
        if (!line->is_exempt && rank(line, heeds_source) > (best ? rank(best, heeds_source) : 0))
            best = line;
    return best;
}

static json_t *describe(const Suspicion *line, bool is_from_source)
{
    const Clue *clue = &line->clues[is_from_source ? CLUE_SOURCE : CLUE_TRAIL];
    while (!clue->note)
        clue++;
    return json_pack("{s:o, s:i, s:o, s:b}", "file", json_text(line->at.file), "line",
                     line->at.line, "note", json_text(clue->note), "mends",
                     line->clues[CLUE_CURE].weight > 0);
}

// The source's clues are guesses, so they leave room for the run's.
static json_t *choose(Inquest *inquest)
{
    json_t *list = json_array();
    for (unsigned guesses = 0; json_array_size(list) < MAX_SUSPECTS;) {
        Suspicion *line = guesses < MAX_FROM_SOURCE ? NULL : find_likeliest(inquest, false);
        if (!line && !(line = find_likeliest(inquest, true)))
            break;
        bool is_from_source = rank(line, true) > rank_by_run(line);
        guesses += is_from_source;
        json_array_append_new(list, describe(line, is_from_source));
        line->is_exempt = true;
    }
    return list;
}

json_t *suspects_find(Why *why, const Ancestors *ancestors, const Difference *difference)
{
    const GArray *extra = difference->foreign && difference->foreign->len == 0
                              ? difference->repeated
                              : difference->foreign;
    Inquest inquest = {why,
                       difference,
                       extra,
                       extra && extra->len > 0,
                       difference->missing && difference->missing->len > 0,
                       g_array_new(FALSE, FALSE, sizeof(Suspicion))};
    if (!is_wrong(why, why->taken.bytes, why->request->index)) {
        clues_from_call(&inquest, why->taken.fetcher,
                        (Clue){CLUE_SOURCE, 1,
                               "the device has the right value, and this should bring it back"});
        return choose(&inquest);
    }
    clues_from_trail(&inquest, ancestors->authors->len > 0);
    double tried = rehearse(&inquest);
    clues_from_source(&inquest, count_cures(&inquest) > 0 ? 0 : 0.4 * tried);
    return choose(&inquest);
}
