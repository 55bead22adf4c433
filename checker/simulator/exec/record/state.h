// What the recorder's files share. Blocks that wait for each other are under way together, and may
// end in any order.
#pragma once

#include "checker/simulator/exec/record/recorder.h"
#include "checker/simulator/exec/record/take.h"

// A launch that has begun. It may pause while others run.
typedef struct {
    uint32_t number;
    uint64_t next_turn;
} Outing;

struct Recorder {
    Simulator *simulator;
    Search search;
    RecorderGuide guide;
    Atlas atlas;

    // For recorder.c.
    uint64_t next_turn;
    uint32_t launch_count; // The simulator's, which a launch that resumes leaves as it is.
    GHashTable *outings;   // Those that are searched, by Launch.
    GPtrArray *takes;      // Of the blocks that have begun and not ended.
    Launch *launch;
    Outing *outing;
    bool reaches_stop; // The launch has code that a stop could be in.
    Take *take;        // The running block's, or NULL.

    // For answers.c.
    int64_t deadline;
    uint64_t horizon; // If not zero, no block of this turn or a later one can change the answer.
    bool is_done;
    Answer answer;
    GBytes *packed; // The tape of its hit.
    unsigned problems_seen;

    // For writer.c.
    CallSite *work;
    Region read;        // By that work, last.
    Region host_shared; // The place, if the host can write it too.
    GBytes *left_there; // By the latest work.
};

// recorder.c. The take of a block of the running launch, or NULL.
Take *recorder_find_take(const Recorder *recorder, uint64_t block);

// answers.c
void answers_halt(Recorder *recorder);
// Gives up, if the time has run out.
void answers_watch_clock(Recorder *recorder);
// Whether any of the turns from `first` to `last` lie on the side that is searched.
bool answers_need_turns(const Recorder *recorder, uint64_t first, uint64_t last);
bool answers_need_block(const Recorder *recorder, const Take *take);
// Whether the search is about that block in particular, so that it must be recorded.
bool answers_single_out(const Recorder *recorder, const Take *take);
void answers_review(Take *take);
// Call this once a block is no longer among the takes.
void answers_end_block(Recorder *recorder, const Take *take);
// These two are how a block that is not recorded can be the answer.
void answers_notice_problems(Recorder *recorder);
void answers_notice_access(Recorder *recorder, const Access *access);
Answer answers_name_block(const Take *take);

// writer.c
bool stop_is_touched(const Stop *stop, const Access *access);
// These do nothing unless the search finds a writer, or has a `write_count`.
void writer_notice_access(Recorder *recorder, const Access *access);
void writer_notice_progress(Recorder *recorder);
// The host may have run since the last launch, or may run now.
void writer_notice_host(Recorder *recorder, bool has_run);
