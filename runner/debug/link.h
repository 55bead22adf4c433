// The messages between the Debug view and the child process that has its session. Each is a line
// of JSON, and each request gets one reply.
#pragma once

#include "checker/base/json.h"
#include "runner/text/page.h"

#define DEBUG_PROMPT "(cufix) "

typedef struct {
    const char *command; // NULL only asks for the view anew.
    int width;
    int rows; // Zero asks for no view, but for the answer as the console would print it.
} Request;

typedef struct {
    Page *page;
    GStrv values; // Expressions that are worth asking about, the most likely first.
    GStrv setup;  // The commands that give a new session the same breakpoints and displays.
    bool is_over;
} Reply;

char *request_encode(Request request);
// The command belongs to the object.
Request request_decode(const json_t *object);

char *reply_encode(const Reply *reply);
Reply reply_decode(const char *line); // It has no page if the line is no reply.
void reply_clear(Reply *reply);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reply, reply_clear)
