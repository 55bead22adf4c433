#include "runner/tui/watch.h"

#include "checker/base/files.h"

#include <fcntl.h>
#include <glib-unix.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    int64_t words[6];
} Stamp;

struct Watch {
    GPtrArray *paths;
    GPtrArray *files; // What they stood for when it last caught up.
    int events;
    unsigned sources[2];
    Stamp stamp;
    void (*on_saved)(void *data);
    void *data;
};

// Editors keep their own files beside the one that is open.
static GPtrArray *list_files(const Watch *watch)
{
    GPtrArray *files = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < watch->paths->len; i++) {
        const char *path = watch->paths->pdata[i];
        g_auto(GStrv) names = files_list(path);
        if (!g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(files, g_strdup(path));
        for (char **name = names; *name; name++)
            if (!strchr(".#", **name) && !g_str_has_suffix(*name, "~"))
                g_ptr_array_add(files, g_build_filename(path, *name, NULL));
    }
    return files;
}

// Opening the file makes NFS ask the server, where stat() alone would trust its cache.
static Stamp read_stamp(const GPtrArray *files)
{
    Stamp stamp = {{0}};
    for (unsigned at = 0; at < files->len; at++) {
        struct stat status = {0};
        int file = open(files->pdata[at], O_RDONLY | O_CLOEXEC | O_NONBLOCK);
        fstat(file, &status);
        close(file);
        int64_t words[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
        for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
            stamp.words[i] += words[i];
    }
    return stamp;
}

static gboolean has_name(const void *path, const void *name)
{
    g_autofree char *own = g_path_get_basename(path);
    return g_str_equal(own, name);
}

static bool drain_events(const Watch *watch)
{
    _Alignas(struct inotify_event) char buffer[4096];

    bool is_saved = false;
    for (ssize_t size = 0; (size = read(watch->events, buffer, sizeof buffer)) > 0;) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)at;
            is_saved |= event->len > 0 &&
                        g_ptr_array_find_with_equal_func(watch->files, event->name, has_name, NULL);
            at += sizeof *event + event->len;
        }
    }
    return is_saved;
}

void watch_catch_up(Watch *watch)
{
    g_clear_pointer(&watch->files, g_ptr_array_unref);
    watch->files = list_files(watch);
    // The folder is watched, and not the file, because many editors rename a new file over it.
    for (unsigned i = 0; i < watch->files->len; i++) {
        g_autofree char *folder = g_path_get_dirname(watch->files->pdata[i]);
        inotify_add_watch(watch->events, folder, IN_CLOSE_WRITE | IN_MOVED_TO);
    }
    drain_events(watch);
    watch->stamp = read_stamp(watch->files);
}

static gboolean on_event(int file G_GNUC_UNUSED, GIOCondition condition G_GNUC_UNUSED, void *data)
{
    Watch *watch = data;
    if (drain_events(watch))
        watch->on_saved(watch->data);
    return G_SOURCE_CONTINUE;
}

static gboolean on_tick(void *data)
{
    Watch *watch = data;
    g_autoptr(GPtrArray) files = list_files(watch);
    Stamp stamp = read_stamp(files);
    if (memcmp(&stamp, &watch->stamp, sizeof stamp) != 0)
        watch->on_saved(watch->data);
    return G_SOURCE_CONTINUE;
}

Watch *watch_new(const char *const *paths, void (*on_saved)(void *data), void *data)
{
    Watch *watch = g_new(Watch, 1);
    *watch = (Watch){.paths = g_ptr_array_new_with_free_func(g_free),
                     .events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC),
                     .on_saved = on_saved,
                     .data = data};
    for (; *paths; paths++)
        g_ptr_array_add(watch->paths, g_strdup(*paths));
    watch->sources[0] = g_timeout_add_seconds(1, on_tick, watch);
    watch->sources[1] = g_unix_fd_add(watch->events, G_IO_IN, on_event, watch);
    watch_catch_up(watch);
    return watch;
}

void watch_free(Watch *watch)
{
    g_source_remove(watch->sources[0]);
    g_source_remove(watch->sources[1]);
    close(watch->events);
    g_ptr_array_unref(watch->paths);
    g_ptr_array_unref(watch->files);
    g_free(watch);
}
