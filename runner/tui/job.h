// One check in the background. It is `cufix check --json` in a child process, so the tutorial shows
// the very report that the command does, and stays live whatever the check is doing.
#pragma once

#include "checker/grade/grade.h"
#include "runner/workspace/workspace.h"

typedef struct Job Job;
typedef enum { JOB_CHECK, JOB_EARLY_CHECK, JOB_SWEEP, JOB_INSPECTION } JobKind;

// Takes over the report. `remark` is whatever the child said on standard error.
typedef void JobDone(Report *report, const char *remark, void *data);

// `done` is called from the main loop, once, and the job is then gone.
Job *job_start(const Workspace *workspace, const Course *course, const Exercise *exercise,
               Backend backend, JobKind kind, JobDone *done, void *data);
// Stops a job that is not done. It is not heard from again.
void job_cancel(Job *job);
