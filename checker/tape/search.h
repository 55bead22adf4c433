// Every move of the debugger is a search for the nearest step that is one of some stops. It is made
// on a tape at hand if it can be, and otherwise by the recorder, on each tape of a new run.
#pragma once

#include "checker/tape/memory.h"

// Some bytes, by names that hold in every run.
typedef struct {
    uint64_t turn; // Of the block that has them, or zero if they are global.
    uint64_t id;
    uint64_t offset;
    uint64_t size;
} Place;

Place place_of_span(const Tape *tape, TapeSpan span);
// The buffer is zero if the tape does not have it.
TapeSpan span_of_place(const Tape *tape, Place place);

typedef enum {
    STOP_RETURN,   // Any step at less than `outer_depth`.
    STOP_STEP,     // That, or one that begins `line` or a later one, at no more than `depth`.
    STOP_LINE,     // On the warp's `visit` or a later one, if `condition` holds in some lane.
    STOP_FUNCTION, // The first line of `name`, on the same condition.
    STOP_BARRIER,
    STOP_WRITE,
    STOP_READ,
    STOP_FINDING, // Of `finding_kind`, at the line.
} StopKind;

typedef struct {
    StopKind kind;
    unsigned warp;
    uint32_t lanes; // Of that warp. With none, any thread will do.
    unsigned depth;
    unsigned outer_depth;
    const char *name; // The line's file, or the function.
    int line;
    uint32_t visit;
    const char *condition; // It may be NULL.
    Place place;
    unsigned finding_kind;
} Stop;

#define ANY_BLOCK UINT64_MAX

typedef struct Search {
    Position from;
    bool is_backwards;
    uint32_t launch; // If not zero, it looks in no other, and there only in `block`.
    uint64_t block;
    const Stop *stops;
    unsigned stop_count;

    // For the recorder.
    // Its one stop is a STOP_WRITE of global memory, and it wants the last to happen before `from`,
    // by any block or by the host.
    bool finds_writer;
    uint64_t moment;      // If not zero, only the copies of earlier calls count.
    uint64_t write_count; // If not zero, it starts just after that many writes by its block.
    uint64_t wanted;      // An address whose surroundings the tape is to have, or zero.
    unsigned seconds;     // After which it gives up.
} Search;

typedef struct {
    uint32_t step; // Zero if there is no hit.
    uint32_t stop;
    uint32_t lanes; // Those that meet the stop.
} Hit;

Hit search_tape(const Search *search, Tape *tape);

// Whether a line is the one that a stop names.
bool stop_names_line(const Stop *stop, const Tape *tape, TapeLine at);
// A template goes by its name with or without the arguments.
bool stop_names_function(const Stop *stop, const char *function);

typedef enum {
    ANSWER_NONE,  // The run has no such step.
    ANSWER_HIT,   // The tape has it.
    ANSWER_BLOCK, // It seems to be in a block that was not recorded.
    ANSWER_COPY,  // The host, and not a step, wrote the place.
    ANSWER_LATE,  // The time was up. If there is a hit, it is how far the search had come.
} AnswerKind;

// What the recorder has found. It goes with a tape, which has no steps if there is no hit.
typedef struct {
    AnswerKind kind;
    Hit hit;
    uint32_t launch;
    uint64_t block;
    uint64_t turn;        // Of that block; or of the first that comes after the copy.
    uint64_t write_count; // How many the block had made, if it is a writer that had not ended.
    uint64_t moment;      // The copy's, as are the rest.
    char call[64];        // It is empty if the host's own code wrote.
    char file[256];
    int line;
    Place source; // Its size is zero unless the bytes came from other memory of the device's.
} Answer;
