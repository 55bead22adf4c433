#include "checker/diagnose/taping.h"

#include "checker/diagnose/elements.h"
#include "checker/diagnose/words.h"

static Finding *describe(void *diagnosis, const Problem *problem)
{
    return diagnose_problem(diagnosis, problem);
}

static SourceLine locate(void *diagnosis, const CallSite *site)
{
    return diagnose_line(diagnosis, site);
}

static void name(void *diagnosis, const CallSite *site, const Allocation *allocation, Tape *tape,
                 TapeBuffer *buffer)
{
    Elements elements;
    buffer->name = tape_add_text(tape, name_allocation(diagnosis, site, allocation).text);
    if (allocation->allocated)
        buffer->first_name =
            tape_add_text(tape, name_allocation(diagnosis, allocation->allocated, allocation).text);
    if (buffer->name && elements_of(diagnosis, site, allocation, &elements))
        buffer->type = TAPE_NUMBER(elements.type);
}

void taping_start(Diagnosis *diagnosis, Simulator *simulator, const Search *search)
{
    simulator_start_recorder(simulator, search, (RecorderGuide){diagnosis, describe, locate, name});
}

json_t *taping_finish(Simulator *simulator)
{
    Answer answer;
    g_autoptr(GBytes) tape = simulator_finish_recorder(simulator, &answer);
    g_autoptr(GBytes) answered = g_bytes_new(&answer, sizeof answer);
    return json_pack("{s:o, s:o}", "answer", json_base64(answered), "tape", json_base64(tape));
}
