#include "checker/grade/debuggee.h"

#include "checker/compile/imports.h"
#include "checker/grade/grading.h"
#include "checker/grade/shown.h"

// The recorder gives up by itself, so a run's own limit is only for what it cannot interrupt.
enum { LESSON_SEARCH_SECONDS = 10, SPARE_SECONDS = 2 };

static Debuggee *open_machine(GError **error)
{
    Machine *machine = machine_open(BACKEND_SIM, error);
    return machine ? g_memdup2(&(Debuggee){.machine = machine}, sizeof(Debuggee)) : NULL;
}

static bool is_built(const Debuggee *debuggee, GError **error)
{
    return debuggee->build->is_built || fail(error, "the program does not compile");
}

Debuggee *debuggee_open_program(const Program *program, GError **error)
{
    g_autoptr(Debuggee) debuggee = open_machine(error);
    if (!debuggee)
        return NULL;
    debuggee->build = machine_new_build(debuggee->machine, NULL);
    if (!program_build(debuggee->machine, debuggee->build, program, error) ||
        !is_built(debuggee, error))
        return NULL;
    debuggee->folder = g_get_current_dir();
    debuggee->seconds = program->seconds ? program->seconds : DEFAULT_PROGRAM_SECONDS;
    debuggee->setup = program_setup(program, debuggee->build, debuggee->folder,
                                    debuggee->seconds + SPARE_SECONDS);
    debuggee->setup.input = program->input;
    g_autofree char *path = build_path(debuggee->build, BUILD_PROGRAM);
    debuggee->lacks_input = g_bytes_get_size(program->input) == 0 && imports_read_input(path);
    return g_steal_pointer(&debuggee);
}

Debuggee *debuggee_open_case(const Lesson *lesson, const char *name, const GPtrArray *attempt,
                             const Case *test, GError **error)
{
    g_autoptr(Debuggee) debuggee = open_machine(error);
    Build *build = debuggee ? debuggee->build =
                                  answers_new_build(debuggee->machine, lesson, name, attempt, error)
                            : NULL;
    if (!build)
        return NULL;
    build->is_edited = true;
    if (!machine_suit(debuggee->machine, build, error) || !build_start(build, error) ||
        !build_finish(build, error) || !is_built(debuggee, error))
        return NULL;
    debuggee->seconds = LESSON_SEARCH_SECONDS;
    debuggee->setup = shown_setup(lesson, build, test);
    debuggee->test = test;
    debuggee->arguments = test->signature ? case_arguments(test) : NULL;
    return g_steal_pointer(&debuggee);
}

void debuggee_free(Debuggee *debuggee)
{
    g_clear_pointer(&debuggee->arguments, g_ptr_array_unref);
    g_clear_pointer(&debuggee->build, build_free);
    machine_free(debuggee->machine);
    g_free(debuggee->folder);
    g_free(debuggee);
}

// Clocks are steady, so that a program which seeds from the time does the same in every run.
static Tape *run_search(Debuggee *debuggee, const Search *search, Answer *answer, GError **error)
{
    RunSetup setup = debuggee->setup;
    setup.search = search;
    setup.has_steady_clocks = true;
    g_autoptr(Outcome) outcome = run_one(&setup, error);
    if (!outcome)
        return NULL;
    debuggee->setup.cautions = outcome->cautions;
    g_autoptr(GBytes) answered = json_base64_member(outcome->inspection, "answer");
    g_autoptr(GBytes) packed = json_base64_member(outcome->inspection, "tape");
    Tape *tape = g_bytes_get_size(answered) == sizeof *answer ? tape_unpack(packed) : NULL;
    if (!tape) {
        fail(error, "the run could not be recorded%s%s", outcome->findings->len ? ". " : "",
             outcome->findings->len
                 ? ((const Finding *)outcome->findings->pdata[outcome->findings->len - 1])->message
                 : "");
        return NULL;
    }
    memcpy(answer, g_bytes_get_data(answered, NULL), sizeof *answer);
    answer->call[sizeof answer->call - 1] = answer->file[sizeof answer->file - 1] = '\0';
    answer->hit.step *=
        answer->hit.step < tape->steps->len && answer->hit.stop < search->stop_count;
    return tape;
}

Tape *debuggee_search(Debuggee *debuggee, Search search, Answer *answer, GError **error)
{
    search.seconds = debuggee->seconds;
    for (;;) {
        Tape *tape = run_search(debuggee, &search, answer, error);
        if (!tape || answer->kind != ANSWER_BLOCK)
            return tape;
        tape_free(tape);
        uint64_t turn = answer->turn;
        Search narrow = search;
        narrow.launch = answer->launch;
        narrow.block = answer->block;
        narrow.finds_writer = false;
        narrow.write_count = answer->write_count;
        narrow.from = search.finds_writer ? (Position){turn, UINT64_MAX} : search.from;
        tape = run_search(debuggee, &narrow, answer, error);
        if (!tape || answer->kind == ANSWER_HIT || answer->kind == ANSWER_LATE)
            return tape;
        tape_free(tape);
        search.from = (Position){turn + !search.is_backwards, 0};
    }
}
