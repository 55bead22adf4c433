#include "runner/tui/job.h"

#include <glib-unix.h>
#include <sys/prctl.h>
#include <unistd.h>

typedef struct {
    Job *job;
    GString *text;
} Stream;

struct Job {
    GPid child;
    Stream streams[2];
    int open_count;
    JobDone *done; // NULL once cancelled.
    void *data;
};

static gboolean finish(void *data)
{
    Job *job = data;
    g_autoptr(GString) output = job->streams[0].text;
    g_autoptr(GString) errors = job->streams[1].text;
    g_autoptr(json_t) object = job->done ? json_loads(output->str, 0, NULL) : NULL;
    if (job->done) {
        Report *report = object ? report_from_json(object) : report_new();
        if (!object)
            report_conclude(report, VERDICT_ERROR, "The check %s%s",
                            job->open_count ? "could not start: " : "ended without a report. ",
                            errors->str);
        job->done(report, g_strstrip(errors->str), job->data);
    }
    g_free(job);
    return G_SOURCE_REMOVE;
}

bool job_read(int file, GString *text)
{
    char buffer[1 << 16];
    ssize_t count = read(file, buffer, sizeof buffer);
    bool is_open = count > 0 || (count < 0 && errno == EINTR);
    g_string_append_len(text, buffer, MAX(count, 0));
    if (!is_open)
        close(file);
    return is_open;
}

static gboolean on_readable(int file, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Stream *stream = data;
    if (job_read(file, stream->text))
        return G_SOURCE_CONTINUE;
    return --stream->job->open_count == 0 ? finish(stream->job) : G_SOURCE_REMOVE;
}

static void on_ended(GPid child G_GNUC_UNUSED, int status G_GNUC_UNUSED, void *data)
{
    Job *job = data;
    job->child = 0;
    if (--job->open_count == 0)
        finish(job);
}

// The child tidies up and leaves when the tutorial dies, and is deaf to the terminal's own signals.
static void bind_to_parent(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    setpgid(0, 0);
    signal(SIGTSTP, SIG_IGN);
}

bool job_spawn(const Workspace *workspace, const char *const *arguments, int input, GPid *child,
               int files[2], GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "/proc/self/exe", "cufix", NULL);
    g_strv_builder_addv(builder, (const char **)arguments);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    // Until it has left this group, Ctrl-Z could stop it where `fg` would not reach it.
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTSTP);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    bool is_started =
        (!workspace || workspace_is_there(workspace, error)) &&
        g_spawn_async_with_pipes_and_fds(
            workspace ? workspace->folder : NULL, (const char *const *)command, NULL,
            G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO | G_SPAWN_CLOEXEC_PIPES,
            bind_to_parent, NULL, input, -1, -1, NULL, NULL, 0, child, NULL, &files[0], &files[1],
            error);
    sigprocmask(SIG_UNBLOCK, &stop, NULL);
    return is_started;
}

Job *job_start(const Workspace *workspace, const char *const *arguments, JobDone *done, void *data)
{
    Job *job = g_new(Job, 1);
    *job = (Job){.streams = {{job, g_string_new(NULL)}, {job, g_string_new(NULL)}},
                 .open_count = 3,
                 .done = done,
                 .data = data};
    int files[2];
    g_autoptr(GError) error = NULL;
    if (!job_spawn(workspace, arguments, -1, &job->child, files, &error)) {
        g_string_append(job->streams[1].text, error->message);
        g_idle_add(finish, job);
        return job;
    }
    for (int i = 0; i < 2; i++)
        g_unix_fd_add(files[i], G_IO_IN | G_IO_HUP | G_IO_ERR, on_readable, &job->streams[i]);
    g_child_watch_add(job->child, on_ended, job);
    return job;
}

Job *job_check(const Workspace *workspace, const Course *course, const Exercise *exercise,
               Backend backend, const char *const *options, JobDone *done, void *data)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "check", exercise->id, "--json", "--backend",
                            backend_names[backend], "--course", course->folder, NULL);
    g_strv_builder_addv(builder, (const char **)options);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return job_start(workspace, (const char *const *)arguments, done, data);
}

void job_cancel(Job *job)
{
    job->done = NULL;
    if (job->child > 0)
        kill(job->child, SIGTERM);
}
