// Asking why an element has its value: choosing one at a step, and running the program again for
// its trail. view_why.c shows the answer.
#pragma once

#include "runner/text/page.h"
#include "runner/tui/job.h"

typedef struct {
    // While an element is being chosen. `buffers` is otherwise NULL.
    json_t *buffers; // As text/elements.h knows them.
    unsigned buffer;
    json_int_t element;
    char typed[40]; // Subscripts, with commas between them.

    // Once it has been asked. `subject` is otherwise NULL.
    char *subject;
    int step_number; // Zero if it is about the value that the run ends with.
    Job *job;
    Report *answer;
} Question;

typedef struct ViewState ViewState;

void question_drop(Question *question);

// These are about the step that the view was last at.

// Starts choosing among some buffers, if there are any. It takes over the list.
void question_offer(ViewState *view_state, json_t *buffers, unsigned buffer, json_int_t element);
// These take the keys and the bottom lines meanwhile, as view.h says.
bool question_press(ViewState *view_state, unsigned key);
bool question_write_status(const ViewState *view_state, Page *page);
void question_ask(ViewState *view_state, const json_t *buffer, json_int_t element);
// By a name that a view gives, or any that `--why` takes.
void question_ask_by_name(ViewState *view_state, const char *name);
