// One check in the background. It is `cufix check --json`, or `explain`, in a child process, so the
// views show the very report that the command does, and stay live whatever the check is doing.
#pragma once

#include "checker/grade/grade.h"
#include "runner/workspace/workspace.h"

typedef struct Job Job;

// Takes over the report. `remark` is whatever the child said on standard error.
typedef void JobDone(Report *report, const char *remark, void *data);

// Runs cufix in a workspace, or in the current folder if that is NULL. `done` is called from the
// main loop, once, and the job is then gone.
Job *job_start(const Workspace *workspace, const char *const *arguments, JobDone *done, void *data);
// The same for `cufix check`, with some more options.
Job *job_check(const Workspace *workspace, const Course *course, const Exercise *exercise,
               Backend backend, const char *const *options, JobDone *done, void *data);
// Starts such a child. `input` is its standard input, or -1, and `files` get its two outputs.
bool job_spawn(const Workspace *workspace, const char *const *arguments, int input, GPid *child,
               int files[2], GError **error);
// Adds to a text what one of those files has. At its end, it closes the file and gives false.
bool job_read(int file, GString *text);
// Stops a job that is not done. It is not heard from again.
void job_cancel(Job *job);
