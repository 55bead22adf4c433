#include "checker/monitor/start.h"

#include "checker/base/files.h"
#include "checker/compile/imports.h"
#include "checker/compile/vendor.h"
#include "checker/monitor/child/monitor.h"
#include "checker/monitor/timekeeper.h"
#include "checker/trace/library.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    GPU_EXTRA_SECONDS = 10, // For opening a context on a crowded card.
    FAULTY_EXTRA_SECONDS = 1,
    GPU_FILE_BYTES = 256 << 20,
    MONITOR_SLOWNESS = 30, // Steps are its real limit. This only guards against a fault of its own.
    PATH_STRIDE = 512,
    OPEN_FILES = 64,
    GPU_OPEN_FILES = 1024,
};

unsigned pair_allowed_seconds(const Pair *pair)
{
    const RunSetup *setup = &pair->setup;
    return setup->limits.seconds + (!setup->is_on_gpu  ? 0
                                    : setup->is_faulty ? FAULTY_EXTRA_SECONDS
                                                       : GPU_EXTRA_SECONDS);
}

// On the clock, a process may keep every core busy.
static unsigned allow_cores(const RunSetup *setup)
{
    return setup->gauge ? processes_core_count() + 1 : 1;
}

static GStrv prepend_path(GStrv environment, const char *name, const char *path)
{
    const char *old = g_environ_getenv(environment, name);
    g_autofree char *joined = g_strconcat(path, old && *old ? ":" : NULL, old, NULL);
    return g_environ_setenv(environment, name, joined, TRUE);
}

static GStrv start_environment(const RunSetup *setup)
{
    if (!setup->has_environment)
        return g_strsplit("PATH=/usr/bin:/bin HOME=. TMPDIR=. CUDA_CACHE_DISABLE=1", " ", -1);
    GStrv environment = g_get_environ();
    g_autofree char *shipped = files_shipped("");
    // Another copy of cufix may have built the program, and its shim would not suit this monitor.
    if (setup->build->is_adopted)
        environment = prepend_path(environment, "LD_LIBRARY_PATH", shipped);
    return setup->is_live ? g_environ_setenv(environment, LIVE_VARIABLE, "1", TRUE)
                          : g_environ_setenv(environment, "TMPDIR", ".", TRUE);
}

static GStrv name_libraries(GStrv environment, const Toolkit *toolkit)
{
#define X(name, file, title) file,
    for (const char **name = (const char *[]){LIBRARIES(X) NULL}; *name; name++) {
#undef X
        g_autofree char *variable = g_strconcat(LIBRARY_VARIABLE, *name, NULL);
        g_autofree char *path = vendor_find(toolkit, *name);
        environment = path ? g_environ_setenv(environment, variable, path, TRUE) : environment;
    }
    return environment;
}

static GStrv make_environment(const RunSetup *setup)
{
    static const char *const inherited[] = {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES",
                                            "CUDA_DEVICE_ORDER"};
    // The shim reports what AddressSanitizer finds, and handles signals itself.
    g_autofree char *sanitizer = g_strdup_printf(
        "detect_leaks=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:symbolize=0:"
        "verify_asan_link_order=0:allocator_may_return_null=1:malloc_context_size=0:detect_odr_"
        "violation=0:"
        "halt_on_error=0:suppress_equal_pcs=0:print_legend=0:print_summary=0:"
        "max_malloc_fill_size=%d:malloc_fill_byte=%d:protect_shadow_gap=%d:hard_rss_limit_mb=%u",
        1 << 26, fill_byte(setup->fill, SOURCE_HOST), !setup->is_on_gpu,
        setup->limits.memory_mib + (setup->is_on_gpu ? GPU_EXTRA_MIB : 0));
    GStrv environment = start_environment(setup);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", sanitizer, TRUE);
    environment =
        g_environ_setenv(environment, BACKEND_VARIABLE, setup->is_on_gpu ? "gpu" : "sim", TRUE);
    environment =
        g_environ_setenv(environment, STEADY_VARIABLE, setup->has_steady_clocks ? "1" : "0", TRUE);
    bool has_timers = setup->audit.level == AUDIT_BUFFERS && !setup->is_on_gpu;
    environment = g_environ_setenv(environment, TIMERS_VARIABLE, has_timers ? "1" : "0", TRUE);
    for (size_t i = 0; setup->is_on_gpu && !setup->has_environment && i < G_N_ELEMENTS(inherited);
         i++)
        if (g_getenv(inherited[i]))
            environment = g_environ_setenv(environment, inherited[i], g_getenv(inherited[i]), TRUE);
    if (setup->is_on_gpu)
        environment = name_libraries(environment, setup->build->toolkit);
    if (setup->case_batch_length)
        environment = g_environ_setenv(environment, CASE_BATCH_VARIABLE, "1", TRUE);
    // Half the time to open and close a context goes on work queues that only streams would use.
    g_autofree char *program = build_path(setup->build, BUILD_PROGRAM);
    if (setup->is_on_gpu && !imports_overlap_work(program))
        environment = g_environ_setenv(environment, "CUDA_DEVICE_MAX_CONNECTIONS", "1", TRUE);
    g_autofree char *refusals = build_path(setup->build, BUILD_REFUSALS);
    if (!setup->is_on_gpu && g_file_test(refusals, G_FILE_TEST_EXISTS))
        environment = prepend_path(environment, "LD_PRELOAD",
                                   setup->has_environment ? refusals : BUILD_REFUSALS);
    return environment;
}

static void link_entries(const char *from, const char *to)
{
    g_auto(GStrv) names = files_list(from);
    for (char **name = names; *name; name++) {
        g_autofree char *target = g_build_filename(from, *name, NULL);
        g_autofree char *link = g_build_filename(to, *name, NULL);
        if (symlink(target, link) != 0)
            continue; // The name is taken.
    }
}

static Sandbox *make_sandbox(const RunSetup *setup, const char *home)
{
    Sandbox *sandbox = sandbox_new(setup->build->secrets);
    if (setup->limits.total_mib)
        sandbox_make_solitary(sandbox);
    if (setup->build->is_submission)
        sandbox_drop_root(sandbox, home);
    return sandbox;
}

static bool start_program(Pair *pair, int socket, GError **error)
{
    const RunSetup *setup = &pair->setup;
    g_autoptr(Sandbox) sandbox = make_sandbox(setup, pair->folder);
    toolkit_allow(setup->build->toolkit, sandbox);
    sandbox_allow_reading(sandbox, setup->build->folder);
    sandbox_allow_writing(sandbox, pair->folder);
    if (setup->is_on_gpu)
        sandbox_allow_gpu(sandbox);
    if (setup->folder) {
        sandbox_allow_reading(sandbox, "/"); // It is the user's own program, and may name any file.
        if (!setup->is_live)
            link_entries(setup->folder, pair->folder);
    }
    if (setup->files && !named_texts_put(setup->files, pair->folder, error))
        return false;
    g_autofree char *program = build_path(setup->build, BUILD_PROGRAM);
    g_autoptr(GPtrArray) arguments = g_ptr_array_new();
    // The path goes on the program's stack, where its length would move every address.
    g_autofree char *slashes = g_strnfill(-strlen(program) % PATH_STRIDE, '/');
    g_autofree char *padded = g_strconcat(slashes, program, NULL);
    g_ptr_array_add(arguments, setup->name ? (char *)setup->name : "./" BUILD_PROGRAM);
    for (const char *const *argument = setup->arguments; argument && *argument; argument++)
        g_ptr_array_add(arguments, (char *)*argument);
    g_ptr_array_add(arguments, NULL);
    g_auto(GStrv) environment = make_environment(setup);
    pair->program = process_start(
        &(ProcessSetup){.path = padded,
                        .arguments = (const char *const *)arguments->pdata,
                        .environment = (const char *const *)environment,
                        .folder = setup->is_live ? NULL : pair->folder,
                        .sandbox = setup->is_live ? NULL : sandbox,
                        .is_attached = setup->is_live,
                        .input_file = setup->live_input,
                        .input = setup->input,
                        .passed = {{socket, LINK_FD}, {pair->arena, ARENA_FD}},
                        .has_asan = true,
                        .is_expendable = setup->build->is_submission,
                        .cpu_seconds = pair_allowed_seconds(pair) * allow_cores(setup),
                        .open_files = !setup->limits.total_mib ? 0
                                      : setup->is_on_gpu       ? GPU_OPEN_FILES
                                                               : OPEN_FILES,
                        .file_size = setup->is_live ? 0
                                                    : MAX(setup->limits.output_bytes,
                                                          setup->is_on_gpu ? GPU_FILE_BYTES : 0)},
        error);
    return pair->program != NULL;
}

static bool start_monitor(Pair *pair, int socket, GError **error)
{
    const RunSetup *setup = &pair->setup;
    g_autoptr(Sandbox) sandbox = make_sandbox(setup, NULL);
    sandbox_allow_reading(sandbox, setup->build->folders->len > 0 ? "/" : setup->build->folder);
    // The libraries that it may load: cuRAND, and the BLAS of a copy from `make dist`.
    g_autofree char *shipped = files_shipped("lib");
    sandbox_allow_reading(sandbox, shipped);
    toolkit_allow(setup->build->toolkit, sandbox);
    pair->monitor =
        process_start(&(ProcessSetup){.function = monitor_main,
                                      .data = (void *)setup,
                                      .sandbox = sandbox,
                                      .passed = {{socket, LINK_FD}, {pair->arena, ARENA_FD}},
                                      .is_expendable = setup->build->is_submission,
                                      .cpu_seconds = setup->limits.seconds *
                                                     MAX(MONITOR_SLOWNESS, allow_cores(setup))},
                      error);
    return pair->monitor != NULL;
}

bool pair_start(Pair *pair, const RunSetup *setup, GError **error)
{
    *pair = (Pair){.setup = *setup, .folder = files_make_scratch(error)};
    timekeeper_begin_run(setup, pair_allowed_seconds(pair) - setup->limits.seconds);
    int ends[2] = {-1, -1};
    int arena = pair->arena = memfd_create("cufix-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool is_started = pair->folder &&
                      ((arena >= 0 && ftruncate(arena, ARENA_SIZE) == 0 &&
                        fcntl(arena, F_ADD_SEALS, F_SEAL_SHRINK) == 0 &&
                        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) ||
                       fail_errno(error, "cannot prepare a run")) &&
                      start_program(pair, ends[0], error) && start_monitor(pair, ends[1], error);
    close(ends[0]);
    close(ends[1]);
    return is_started;
}

void pair_clear(Pair *pair)
{
    g_clear_pointer(&pair->program, process_free);
    g_clear_pointer(&pair->monitor, process_free);
    if (pair->folder)
        files_remove_tree(pair->folder);
    close(pair->arena);
    g_free(pair->folder);
}
