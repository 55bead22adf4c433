// Whatever a program says to the monitor, the monitor comes to an end and can describe the run.
//
// The linker puts this file's program in place of the socket. It has a page of memory and one
// kernel, and the input chooses its messages: a byte for each kind, and one for most words.
#include "checker/device/device.h"
#include "checker/diagnose/inspection.h"
#include "checker/simulator/state.h"
#include "checker/trace/calls.h"
#include "tests/fuzz/targets.h"

#include <sys/mman.h>
#include <unistd.h>

#define MEMORY UINT64_C(0x7f0000000000)
#define FATBIN "fatbin"

enum { SLOTS = 512, POINTERS = 8, ROOM_BYTES = 1 << 20, STEPS = 300000, RAW = 255 };
// What the page holds at first, after the slots that calls put their results in.
enum { SLOT_ARGUMENTS = 16, SLOT_WRAPPER = 20, SLOT_FATBIN, SLOT_TEXT, SLOT_KERNEL, SLOT_VARIABLE };
#define SLOT(number) (MEMORY + sizeof(uint64_t) * (number))

static const char kernel[] =
    ".global .u32 v;\n.entry k(.param .u64 p) {\n.reg .b64 %rd<3>;\n.reg .b32 %r<2>;\n"
    "ld.param.u64 %rd1, [p];\nmov.u32 %r1, %tid.x;\nmul.wide.u32 %rd2, %r1, 4;\n"
    "add.s64 %rd1, %rd1, %rd2;\nld.u32 %r1, [%rd1];\nadd.s32 %r1, %r1, 1;\nst.u32 [%rd1], %r1;\n"
    "ret;\n}\n";

static struct {
    const char *input;
    size_t left;
    unsigned sent;
    uint64_t memory[SLOTS];
    GString *unread;
} program;

static uint8_t take_byte(void)
{
    if (program.left == 0)
        return 0;
    program.left--;
    return (uint8_t)*program.input++;
}

static uint64_t take_word(void)
{
    static const uint64_t edges[] = {
        256,       4096,       ROOM_BYTES,        INT32_MAX,  UINT32_MAX, UINT64_C(0x100000001),
        INT64_MAX, UINT64_MAX, UINT64_C(1) << 63, ARENA_BASE, 1 << 16,    UNSET_POINTER};
    uint8_t choice = take_byte();
    uint64_t word = 0;
    for (size_t i = 0; choice == RAW && i < sizeof word; i++)
        word = word << 8 | take_byte();
    return choice == RAW  ? word
           : choice < 64  ? choice
           : choice < 128 ? SLOT(choice - 64)
           : choice < 192 ? program.memory[choice % POINTERS] + (choice - 128) / POINTERS * 4
                          : edges[choice % G_N_ELEMENTS(edges)];
}

static void say(Message message, const void *payload, size_t size)
{
    message.size = size;
    g_string_append_len(program.unread, (const char *)&message, sizeof message);
    g_string_append_len(program.unread, payload, (gssize)size);
}

static void say_with_stack(Message message, const char *cause)
{
    struct {
        StackHeader header;
        HostFrame frame;
    } stack = {{.frame_count = 1}, {.pc = ++program.sent}};
    g_strlcpy(stack.header.cause, cause, sizeof stack.header.cause);
    say(message, &stack, sizeof stack);
}

static void say_nonsense(void)
{
    Message message = {.kind = take_byte()};
    uint32_t payload[UINT8_MAX] = {take_byte()}; // A stack starts with two counts.
    payload[1] = take_byte();
    for (unsigned i = 0; i < 5; i++)
        message.word[i] = take_word();
    for (unsigned i = take_byte(); i < UINT8_MAX && program.left > 0 && i % 16 != 0; i++)
        payload[i] = (uint32_t)take_word();
    say(message, payload, take_byte() * sizeof *payload);
}

static void say_next(void)
{
    static const char *const causes[] = {"", "double-free", "use-after-scope", "overlap"};
    uint8_t choice = take_byte();
    Message message = {MESSAGE_CALL, choice >> 7, .word = {choice % 128}};
    if (choice == RAW) {
        say_nonsense();
    } else if (message.word[0] < CALL_COUNT) {
        uint8_t count = take_byte();
        message.word[1] = count >= 128 ? take_word() : 0;
        for (unsigned i = 0; i < count % (RUNTIME_WORDS + 1); i++)
            message.word[2 + i] = take_word();
        say_with_stack(message, "");
    } else if (choice % 2) { // The program fills in a struct.
        unsigned slot = take_byte() % 64;
        program.memory[slot] = take_word();
    } else {
        message.kind = take_byte() % MESSAGE_ANSWER;
        for (unsigned i = 0; i < 5; i++)
            message.word[i] = take_word();
        say_with_stack(message, causes[choice / 2 % G_N_ELEMENTS(causes)]);
    }
}

bool __wrap_wire_receive(int socket, void *buffer, size_t size);
bool __wrap_wire_receive(int socket G_GNUC_UNUSED, void *buffer, size_t size)
{
    while (program.unread->len < size && program.left > 0)
        say_next();
    if (program.unread->len < size)
        return false;
    memcpy(buffer, program.unread->str, size);
    g_string_erase(program.unread, 0, (gssize)size);
    return true;
}

static void say_registration(void)
{
    static const Message calls[] = {
        {MESSAGE_CALL, .word = {CALL___cudaRegisterFatBinary, 0, SLOT(SLOT_WRAPPER)}},
        {MESSAGE_CALL, .word = {CALL___cudaRegisterFunction, 0, 1, 1, 0, SLOT(SLOT_KERNEL)}},
        {MESSAGE_CALL, .word = {CALL___cudaRegisterVar, 0, 1, SLOT(32), 0, SLOT(SLOT_VARIABLE)}}};
    if (program.sent < G_N_ELEMENTS(calls))
        say_with_stack(calls[program.sent], "");
}

bool __wrap_wire_send(int socket, Message request, const void *payload, size_t size);
bool __wrap_wire_send(int socket G_GNUC_UNUSED, Message request, const void *payload, size_t size)
{
    uint64_t offset = request.word[0] - MEMORY;
    uint64_t room = offset < sizeof program.memory ? sizeof program.memory - offset : 0;
    char *bytes = (char *)program.memory + (room ? offset : 0);
    bool fits = request.word[1] <= room;
    if (request.kind == MESSAGE_RETURN)
        say_registration();
    else if (request.kind == MESSAGE_WRITE)
        memcpy(bytes, payload, MIN(size, room));
    else if (request.kind == MESSAGE_READ)
        say((Message){MESSAGE_ANSWER, .word = {fits}}, bytes, fits ? request.word[1] : 0);
    else if (request.kind == MESSAGE_CHECK)
        say(
            (Message){
                MESSAGE_ANSWER,
                .word = {room > 0 &&
                         request.word[1]<ROOM_BYTES, MIN(room, request.word[1]), offset> 256}},
            "", 0);
    else if (request.kind == MESSAGE_LOCATE || request.kind == MESSAGE_INVOKE)
        say((Message){MESSAGE_ANSWER, .word = {MEMORY, room}}, "", 0);
    return true;
}

static Build *make_build(const char *folder)
{
    static const Toolkit toolkit = {.version = 13000};
    Build *build = build_new(&toolkit, NULL, 0);
    g_autoptr(GBytes) text = g_bytes_new_static("", 0);
    build_add_text(build, "k.cu", text);
    build->folder = g_strdup(folder);
    const char *stem = ((const Source *)build->sources->pdata[0])->stem;
    g_autofree char *ptx = g_strconcat(stem, ".ptx", NULL);
    g_autofree char *fatbin = g_strconcat(stem, ".fatbin", NULL);
    fuzz_put(folder, ptx, kernel, -1);
    fuzz_put(folder, fatbin, FATBIN, -1);
    return build;
}

static void start_program(const char *data, size_t size)
{
    program = (typeof(program)){data, size,
                                .memory = {[SLOT_ARGUMENTS] = SLOT(0),
                                           [SLOT_FATBIN] = SLOT(SLOT_TEXT),
                                           [SLOT_KERNEL] = 'k',
                                           [SLOT_VARIABLE] = 'v'},
                                .unread = g_string_new(NULL)};
    memcpy(&program.memory[SLOT_TEXT], FATBIN, sizeof FATBIN);
    say_registration();
}

void fuzz_messages(const char *data, size_t size, const char *folder)
{
    enum { ON_GPU, WITH_STEPS, BACKWARDS, MODES = 8 };
    static Build *build;
    build = build ? build : make_build(folder);
    start_program(data, size);
    unsigned mode = take_byte() % MODES;
    int arena = memfd_create("arena", 0);
    g_assert_cmpint(ftruncate(arena, ARENA_SIZE), ==, 0);
    Trace *trace = trace_new();
    Host host = {0};
    SimulatorSettings settings = {.fill = {UNSET_BYTE, 0},
                                  .max_steps = STEPS,
                                  .cores = 1,
                                  .uses_alternative_schedule = mode == BACKWARDS};
    Simulator *simulator = mode == ON_GPU ? NULL : simulator_new(trace, settings, arena);
    if (simulator)
        simulator->used_bytes = MAX_SIMULATED_BYTES - ROOM_BYTES;
    Diagnosis *diagnosis = diagnosis_new(trace, build);
    g_autoptr(json_t) steps = json_array();
    device_serve(trace, &host, build, simulator,
                 mode == WITH_STEPS
                     ? inspection_new(diagnosis, &host, simulator, INSPECT_STEPS, 0, NULL, steps)
                     : NULL);
    g_assert_true(!simulator || simulator->functions->len > 0); // The kernel was loaded.

    g_autoptr(GPtrArray) findings = findings_new();
    g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
    diagnose_problems(diagnosis, findings, suspects);
    for (unsigned i = 0; i < findings->len; i++) {
        const char *message = ((const Finding *)findings->pdata[i])->message;
        g_assert_true(*message && !strstr(message, "(null)"));
    }
    g_autoptr(json_t) described = findings_to_json(findings);
    g_assert_cmpuint(json_array_size(described), ==, findings->len);
    close(arena);
    g_string_free(program.unread, TRUE);
}
