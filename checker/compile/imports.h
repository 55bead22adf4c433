// What a program takes from libraries.
#pragma once

#include <glib.h>
#include <stdbool.h>

// C source that defines, as a refusal by name, each CUDA function that the simulator lacks; or NULL
// if there are none. A program is then refused only if it really makes such a call.
char *imports_write_refusals(const GPtrArray *programs);

// Whether it has any means to read its standard input.
bool imports_read_input(const char *program);
// Whether it has a clock that is fine enough to time a kernel.
bool imports_read_clock(const char *program);
// Whether it has any means to learn something that differs from run to run: the time, its process's
// number, true randomness, or the order of its threads.
bool imports_vary(const char *program);
// Whether anything of its own can act beside its main thread: a thread, a handler, a child, a host
// function in a stream, or a library that it loads.
bool imports_act_beside(const char *program);
// Whether a function of its own could leave otherwise than by returning or by a crash.
bool imports_jump(const char *program);
// Whether it has any means to keep two pieces of work on a GPU at once: streams, graphs, host
// threads, or a library that may use them.
bool imports_overlap_work(const char *program);
