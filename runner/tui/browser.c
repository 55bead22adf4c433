#include "runner/tui/browser.h"

#include "checker/compile/build.h"
#include "checker/debuginfo/tokens.h"

static bool add_file(GPtrArray *paths, const char *folder, const char *name)
{
    g_autofree char *parent = g_canonicalize_filename(folder, NULL);
    g_autofree char *path = g_canonicalize_filename(name, parent);
    bool is_there = g_file_test(path, G_FILE_TEST_IS_REGULAR);
    if (is_there && !g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_steal_pointer(&path));
    return is_there;
}

static void add_headers(const Browser *browser, GPtrArray *paths, const char *includer)
{
    g_autoptr(GBytes) text = files_read(includer, MAX_SOURCE_BYTES, NULL);
    g_autoptr(Lexemes) code =
        lexemes_new(text && g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "", NULL);
    g_autofree char *beside = g_path_get_dirname(includer);
    for (unsigned i = 0; i < code->includes->len; i++) {
        bool is_found = add_file(paths, beside, code->includes->pdata[i]);
        for (const char *const *folder = browser->folders; *folder && !is_found; folder++)
            is_found = add_file(paths, *folder, code->includes->pdata[i]);
    }
}

static void on_saved(void *browser)
{
    browser_rerun(browser);
}

// A save may have changed what is included, so each run gets a new watch.
static void watch_files(Browser *browser)
{
    enum { MAX_WATCHED = 200 };
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *file = browser->files; *file; file++)
        g_ptr_array_add(paths, g_canonicalize_filename(*file, NULL));
    for (unsigned i = 0; i < paths->len && paths->len < MAX_WATCHED; i++)
        add_headers(browser, paths, paths->pdata[i]);
    if (browser->input)
        g_ptr_array_add(paths, g_strdup(browser->input));
    g_ptr_array_add(paths, NULL);
    g_clear_pointer(&browser->watch, watch_free);
    browser->watch = watch_new((const char *const *)paths->pdata, on_saved, browser);
}

void browser_open(Browser *browser)
{
    watch_files(browser);
    browser->text = files_read(browser->files[0], MAX_SOURCE_BYTES, NULL);
}

void browser_close(Browser *browser)
{
    g_clear_pointer(&browser->job, job_cancel);
    g_clear_pointer(&browser->watch, watch_free);
    g_clear_pointer(&browser->text, g_bytes_unref);
    g_clear_pointer(&browser->checking, g_bytes_unref);
}

Job *browser_start(const Browser *browser, const char *option, const char *value, JobDone *done,
                   void *data)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, option, value, NULL);
    g_auto(GStrv) added = g_strv_builder_end(builder);
    g_strv_builder_add(builder, browser->command[0]);
    g_strv_builder_addv(builder, (const char **)added);
    g_strv_builder_addv(builder, (const char **)browser->command + 1);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    return job_start(NULL, (const char *const *)arguments, done, data);
}

static void on_checked(Report *report, const char *remark G_GNUC_UNUSED, void *data)
{
    Browser *browser = data;
    browser->job = NULL;
    report_free(browser->report);
    browser->report = report;
    g_bytes_unref(browser->text);
    browser->text = g_steal_pointer(&browser->checking);
    browser->listener(browser, true);
}

void browser_rerun(Browser *browser)
{
    g_clear_pointer(&browser->job, job_cancel);
    watch_files(browser);
    g_bytes_unref(browser->checking);
    browser->checking = files_read(browser->files[0], MAX_SOURCE_BYTES, NULL);
    browser->job = browser_start(browser, "--steps", NULL, on_checked, browser);
    browser->listener(browser, false);
}
