#include "checker/compile/rewording.h"

#include "checker/base/files.h"
#include "checker/compile/user_files.h"
#include "checker/debuginfo/demangle.h"
#include "checker/debuginfo/source.h"
#include "checker/debuginfo/uses.h"
#include "checker/report/finding.h"

typedef enum { AT_OWN_LINE, AT_USE, AT_DEFINITIONS, NOWHERE } Place;

#define AT_LINE "^(?<file>[^ (][^(]*)\\((?<line>\\d+)\\): "
#define WAITS "(?<name>cuda(?:Device|Stream|Event|Thread)Synchronize)"

// In the words, NAME stands for the pattern's group `name`. The first row that matches counts.
static const struct {
    const char *pattern;
    Place place;
    const char *words; // NULL if the message only repeats another.
    FindingKind kind;
} messages[] = {
    {AT_LINE "error: kernel launch from __device__ or __global__ functions requires separate",
     AT_OWN_LINE, "A kernel can launch another only in a program that is built with `-rdc=true`.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: calling a __host__ function\\(\"" WAITS "\"\\) from a __(?:global|device)__",
     AT_OWN_LINE,
     "A kernel cannot wait for its children: since CUDA 12, `NAME` is only for the host. Move what "
     "follows to a kernel of its own, and launch that with `<<<blocks, threads, 0, "
     "cudaStreamTailLaunch>>>`, which runs once this grid and its children have ended.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: identifier \"" WAITS "\" is undefined in device code", NOWHERE, NULL,
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: texture is not a template", AT_OWN_LINE,
     "CUDA 12 removed texture references, such as `texture<float, 2>`. Make a "
     "`cudaTextureObject_t` with `cudaCreateTextureObject`, pass it to the kernel, and name the "
     "type in each fetch, as in `tex2D<float>(object, x, y)`.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: surface is not a template", AT_OWN_LINE,
     "CUDA 12 removed surface references, such as `surface<void, 2>`. Make a "
     "`cudaSurfaceObject_t` with `cudaCreateSurfaceObject`, and pass it to the kernel.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: identifier \"cuda(?:Bind|Unbind)Texture\\w*\" is undefined", AT_OWN_LINE,
     "CUDA 12 removed the calls that bind and unbind textures. Describe the memory in a "
     "`cudaResourceDesc` for `cudaCreateTextureObject`, and end with `cudaDestroyTextureObject`.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: identifier \"cudaBindSurfaceToArray\" is undefined", AT_OWN_LINE,
     "CUDA 12 removed `cudaBindSurfaceToArray`. Name the array in a `cudaResourceDesc` for "
     "`cudaCreateSurfaceObject`.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "error: no instance of overloaded function \"(?<name>tex[123C]\\w+)\" matches",
     AT_OWN_LINE,
     "`NAME` needs the type of its result, as in `NAME<float>`, and then a `cudaTextureObject_t` "
     "and the coordinates.",
     FINDING_COMPILE_ERROR},
    {AT_LINE "warning #20044-D: extern declaration of the entity (?<name>\\S+) is treated as",
     AT_OWN_LINE,
     "Without `-rdc=true`, `extern` gives this file a `NAME` of its own, and not the one that "
     "another file defines.",
     FINDING_COMPILER_WARNING},
    {"^ptxas fatal *: Unresolved extern function '(?<name>[^']+)'", AT_USE,
     "Device code calls `NAME`, but this file has no body for it with these parameters. Write one; "
     "or "
     "if another file has it, build the two together with `-rdc=true`.",
     FINDING_COMPILE_ERROR},
    {"^nvlink error *: Undefined reference to '__cudaCDP", NOWHERE,
     "This toolkit's `libcudadevrt.a`, which kernels need to launch kernels, is missing or has no "
     "code for that `-arch`.",
     FINDING_COMPILE_ERROR},
    {"^nvlink error *: Undefined reference to '(?<name>[^']+)'", AT_USE,
     "Device code uses `NAME`, which no file defines for the device. Add the file that has it, and "
     "see that its definition has `__device__` and the same types.",
     FINDING_COMPILE_ERROR},
    {"^nvlink error *: Multiple definition of '(?<name>[^']+)'", AT_DEFINITIONS,
     "More than one file defines `NAME` for the device. Define it in one and declare it `extern` "
     "in the others, or make it `inline` or `static`.",
     FINDING_COMPILE_ERROR},
    {"^nvlink error *: (?:Size|Prototype|Type) doesn't match for '(?<name>[^']+)'", AT_DEFINITIONS,
     "Another file declares `NAME` with a different type or size than it has here.",
     FINDING_COMPILE_ERROR},
    {"^nvlink fatal *: (?:merge_elf failed|elfLink)", NOWHERE, NULL, FINDING_COMPILE_ERROR},
    {"^nvlink (?:error|fatal) *: (?<name>.*)", NOWHERE, "Device code cannot be linked: NAME",
     FINDING_COMPILE_ERROR},
};

static GMatchInfo *match(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    return g_regex_match(regex, text, 0, &info) ? g_steal_pointer(&info) : NULL;
}

static const char *name_ptx_file(const Build *build, const char *ptx, int number)
{
    g_autofree char *pattern = g_strdup_printf("^\\s*\\.file\\s+%d\\s+\"([^\"]+)\"", number);
    g_autoptr(GMatchInfo) info = match(pattern, ptx);
    g_autofree char *path = info ? g_match_info_fetch(info, 1) : NULL;
    return path ? build_shown_name(build, path) : NULL;
}

// `directive` is a `.loc` in the PTX, or NULL.
static SourceLine read_location(const Build *build, const char *ptx, const char *directive)
{
    char *rest = NULL;
    const char *file =
        directive ? name_ptx_file(build, ptx, (int)strtol(directive + strlen(".loc"), &rest, 10))
                  : NULL;
    return file ? (SourceLine){file, (int)strtol(rest, NULL, 10)} : (SourceLine){0};
}

// Where some PTX first matches a pattern, in which SYMBOL stands for a name; or NULL.
static const char *find_in_ptx(const char *ptx, const char *pattern, const char *symbol)
{
    g_autofree char *escaped = g_regex_escape_string(symbol, -1);
    g_autoptr(GString) whole = g_string_new(pattern);
    g_string_replace(whole, "SYMBOL", escaped, 1);
    g_autoptr(GMatchInfo) info = match(whole->str, ptx);
    int end = 0;
    return info && g_match_info_fetch_pos(info, 0, NULL, &end) ? ptx + end : NULL;
}

// Only instructions are indented.
static SourceLine find_use(const Build *build, const char *ptx, const char *symbol)
{
    const char *use = find_in_ptx(ptx, "^\\t(?!\\.|//)[^\\n]*(?<![\\w$])SYMBOL(?![\\w$])", symbol);
    return read_location(build, ptx, use ? g_strrstr_len(ptx, use - ptx, ".loc\t") : NULL);
}

static bool defines_variable(LexemeSpan use)
{
    return syntax_is_declarator(use.first) && !use_has_specifier(use.first, "extern") &&
           use_has_specifier(use.first, "__device__ __constant__ __managed__");
}

// PTX has no line for a variable, which may be in the source or in any header that it names.
static SourceLine find_definition(const Build *build, const Source *source, const char *ptx,
                                  const char *symbol)
{
    enum { MAX_FILES = 64 };
    const char *body = find_in_ptx(ptx, "^\\.visible [^\\n]* SYMBOL\\([^{;]*\\{", symbol);
    if (body || !find_in_ptx(ptx, "^\\.visible [^\\n]* SYMBOL[[ ;]", symbol))
        return read_location(build, ptx, body ? strstr(body, ".loc\t") : NULL);
    g_autoptr(Sources) sources = sources_new(build_user_files(build));
    const Lexeme *name = NULL;
    for (int i = 0; i < MAX_FILES && !name; i++) {
        SourceLine end = {i ? name_ptx_file(build, ptx, i) : g_intern_string(source->shown),
                          INT_MAX};
        name = uses_find_last(sources_range(sources, (SourceLine){end.file, 1}, end.line),
                              demangle(symbol), defines_variable);
    }
    return name ? (SourceLine){g_intern_string(name->file), name->line} : (SourceLine){0};
}

// A mistake that is made in several places is one finding.
static void place_finding(Finding *finding, SourceLine at, const char *note)
{
    if (at.line && !finding->line) {
        finding->file = g_strdup(at.file);
        finding->line = at.line;
    } else if (at.line != finding->line || g_strcmp0(at.file, finding->file) != 0) {
        finding_relate(finding, at.file, at.line, "%s", note);
    }
}

static void place_by_symbol(const Build *build, Finding *finding, Place place, const char *symbol)
{
    for (unsigned i = 0; i < build->sources->len && build->folder; i++) {
        const Source *source = build->sources->pdata[i];
        g_autofree char *name = g_strconcat(source->stem, ".ptx", NULL);
        g_autofree char *path = build_path(build, name);
        g_autoptr(GBytes) bytes = files_read(path, SIZE_MAX, NULL);
        const char *ptx = bytes ? g_bytes_get_data(bytes, NULL) : "";
        if (place == AT_USE)
            place_finding(finding, find_use(build, ptx, symbol), "it is also used here");
        else
            place_finding(finding, find_definition(build, source, ptx, symbol),
                          "it is also defined here");
    }
}

static Finding *obtain_finding(GPtrArray *findings, FindingKind kind, const char *message)
{
    for (unsigned i = 0; i < findings->len; i++)
        if (g_str_equal(((Finding *)findings->pdata[i])->message, message))
            return findings->pdata[i];
    Finding *finding = finding_new(kind, NULL, 0, "%s", message);
    finding->is_error = kind == FINDING_COMPILE_ERROR;
    g_ptr_array_add(findings, finding);
    return finding;
}

static void add_finding(const Build *build, size_t row, const GMatchInfo *info, GPtrArray *findings)
{
    g_autofree char *name = g_match_info_fetch_named(info, "name");
    g_autoptr(GString) message = g_string_new(messages[row].words);
    g_string_replace(message, "NAME", name ? demangle(name) : "", 0);
    Finding *finding = obtain_finding(findings, messages[row].kind, message->str);
    if (messages[row].place == AT_OWN_LINE) {
        g_autofree char *path = g_match_info_fetch_named(info, "file");
        g_autofree char *line = g_match_info_fetch_named(info, "line");
        const char *file = build_shown_name(build, path);
        place_finding(finding, (SourceLine){file, file ? (int)strtol(line, NULL, 10) : 0},
                      "it happens again here");
    } else if (messages[row].place != NOWHERE) {
        place_by_symbol(build, finding, messages[row].place, name);
    }
}

bool rewording_read_message(const Build *build, const char *line, GPtrArray *findings)
{
    for (size_t row = 0; row < G_N_ELEMENTS(messages); row++) {
        g_autoptr(GMatchInfo) info = match(messages[row].pattern, line);
        if (info && messages[row].words)
            add_finding(build, row, info, findings);
        if (info)
            return true;
    }
    return false;
}
