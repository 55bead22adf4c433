// Variables and their values, as one thread sees them at one step of a tape.
#pragma once

#include "checker/tape/memory.h"

// A function that a thread is in, inlined or not, and where in it.
typedef struct {
    uint32_t call;
    TapeLine at;
} TapeFrame;

// Values are read from the tape's memory wherever that has been moved to.
typedef struct {
    Tape *tape;
    uint32_t step;
    unsigned lane;
    TapeFrame frame;
} Viewpoint;

// It looks from the innermost frame, and moves memory to just before the step.
Viewpoint viewpoint_at(Tape *tape, uint32_t step, unsigned lane);
// Goes to the user's function that called a frame's, if there is one.
bool frame_leave_for_caller(const Tape *tape, TapeFrame *frame);
const char *frame_function(const Tape *tape, TapeFrame frame);
// The indices of the variables that have been declared in a frame, outermost first. Some may be
// hidden by later ones.
GArray *frame_list_variables(const Tape *tape, TapeFrame frame);

typedef struct {
    uint32_t type;
    TapeSpan span; // Its buffer is zero if it is stored nowhere. It is then in `bytes`.
    uint8_t bytes[sizeof(Dim3)];
} TapeValue;

TapeValue value_of_number(const Tape *tape, uint32_t type, long double number);
// These three follow references, and give a value of type zero if there is none.
TapeValue value_of_variable(const Viewpoint *view, uint32_t call, uint32_t variable);
// A name of the frame, a member of its `this`, a name of a caller or of the file, one of CUDA's
// such as `threadIdx`, or else the host's name for a buffer.
TapeValue value_of_name(const Viewpoint *view, const char *name);
TapeValue value_of_member(const Viewpoint *view, TapeValue whole, const char *name);
// What lies at an address, if all of it is in one buffer. An array of unknown length ends with
// that.
TapeValue value_at(const Viewpoint *view, uint32_t type, uint64_t address);
TapeValue value_part(const Tape *tape, TapeValue whole, uint32_t type, uint64_t offset);

bool type_is_scalar(const TapeType *type);
bool type_is_real(const TapeType *type);
// Of a scalar.
Presence value_get(Tape *tape, TapeValue value, long double *number);
// False if it lies where no pointer can lead.
bool value_address(const Viewpoint *view, TapeValue value, uint64_t *address);
