#include "checker/tape/search.h"

#include "checker/tape/expression.h"

Place place_of_span(const Tape *tape, TapeSpan span)
{
    const TapeBuffer *buffer = tape_buffers(tape, span.buffer);
    return (Place){buffer->kind == BUFFER_GLOBAL ? 0 : tape->head.start.turn, buffer->id,
                   span.offset, span.size};
}

static bool is_buffer_of(const Tape *tape, uint32_t buffer, Place place)
{
    Place own = place_of_span(tape, (TapeSpan){.buffer = buffer});
    return own.id == place.id && own.turn == place.turn;
}

TapeSpan span_of_place(const Tape *tape, Place place)
{
    uint32_t buffer = tape->buffers->len - 1;
    while (buffer && !is_buffer_of(tape, buffer, place))
        buffer--;
    return (TapeSpan){buffer, place.offset, place.size};
}

bool stop_names_line(const Stop *stop, const Tape *tape, TapeLine at)
{
    return at.line == stop->line && g_strcmp0(tape_texts(tape, at.file), stop->name) == 0;
}

bool stop_names_function(const Stop *stop, const char *function)
{
    size_t length = strlen(stop->name);
    return strncmp(function, stop->name, length) == 0 &&
           (!function[length] || function[length] == '<');
}

static uint32_t meet_condition(const Stop *stop, Tape *tape, uint32_t step, uint32_t lanes)
{
    for (unsigned lane = 0; stop->condition && lane < TAPE_LANES; lane++) {
        if (!(lanes >> lane & 1))
            continue;
        Viewpoint view = viewpoint_at(tape, step, lane);
        lanes &= ~((uint32_t)!expression_holds(&view, stop->condition) << lane);
    }
    return lanes;
}

static uint32_t meet_access(const Stop *stop, const Tape *tape, uint32_t step)
{
    uint32_t lanes = 0;
    for (uint32_t i = tape_steps(tape, step)->first_access; i < tape_accesses_end(tape, step);
         i++) {
        const TapeAccess *access = tape_accesses(tape, i);
        if ((stop->kind == STOP_WRITE ? access->is_write : access->is_read) &&
            is_buffer_of(tape, access->buffer, stop->place))
            lanes |= access_lanes_at(tape, access, stop->place.offset, stop->place.size);
    }
    return lanes;
}

static uint32_t meet_finding(const Stop *stop, const Tape *tape, uint32_t step)
{
    uint32_t lanes = 0;
    for (uint32_t i = 1; i < tape->findings->len; i++) {
        const TapeFinding *finding = tape_findings(tape, i);
        if (finding->step == step && finding->kind == stop->finding_kind &&
            stop_names_line(stop, tape, finding->at))
            lanes |= 1U << finding->lane % TAPE_LANES;
    }
    return lanes;
}

// The lanes of a step that meet a stop.
static uint32_t meet(const Stop *stop, Tape *tape, uint32_t index)
{
    const TapeStep *step = tape_steps(tape, index);
    uint32_t allowed = !stop->lanes ? UINT32_MAX : stop->warp == step->warp ? stop->lanes : 0;
    uint32_t lanes = step->lanes & allowed;
    bool begins = step->flags & STEP_BEGINS_LINE;
    switch (stop->kind) {
    case STOP_RETURN:
        return step->depth < stop->outer_depth ? lanes : 0;
    case STOP_STEP:
        return (begins && step->depth <= stop->depth && step->at.line >= stop->line) ||
                       (step->depth < stop->outer_depth && !(step->flags & STEP_IS_PROLOGUE))
                   ? lanes
                   : 0;
    case STOP_LINE:
        return begins && step->visit >= stop->visit && stop_names_line(stop, tape, step->at)
                   ? meet_condition(stop, tape, index, lanes)
                   : 0;
    case STOP_FUNCTION:
        return step->flags & STEP_BEGINS_FUNCTION &&
                       stop_names_function(stop, frame_function(tape, (TapeFrame){0, step->at}))
                   ? meet_condition(stop, tape, index, lanes)
                   : 0;
    case STOP_BARRIER:
        return step->flags & STEP_MEETS_BARRIER ? lanes : 0;
    case STOP_WRITE:
    case STOP_READ:
        return allowed ? meet_access(stop, tape, index) & allowed : 0;
    case STOP_FINDING:
        return meet_finding(stop, tape, index) & allowed;
    }
    return 0;
}

Hit search_tape(const Search *search, Tape *tape)
{
    uint32_t count = tape->steps->len - 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t step = search->is_backwards ? count - i : i + 1;
        if (position_is_before(tape_position(tape, step), search->from) != search->is_backwards)
            continue;
        for (uint32_t stop = 0; stop < search->stop_count; stop++) {
            uint32_t lanes = meet(&search->stops[stop], tape, step);
            if (lanes)
                return (Hit){step, stop, lanes};
        }
    }
    return (Hit){0};
}
