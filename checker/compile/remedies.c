#include "checker/compile/remedies.h"

#include "checker/base/spelling.h"
#include "checker/compile/user_files.h"
#include "checker/debuginfo/source.h"
#include "checker/report/finding.h"

enum {
    IF_DECLARED = 1 << 0, // The user's own code declares `name`, and that line is related.
    IF_AT_START = 1 << 1, // The message is at the start of its line, and the one before is related.
    IF_MISSPELT = 1 << 2, // `name` is nearly one of CUDA's. The remedy is to suggest that.
    ENDS_LINE = 1 << 3,   // The other messages about its line come of the same mistake.
    ENDS_ALL = 1 << 4,    // So do all that follow.
};

#define CODE ".*\\n.*"
#define NAME "(?<name>[A-Za-z_]\\w*)"
#define SCOPES "(?!std::)(?:\\w+(?:<[^`]*?>)? ?::)*"
#define VARIABLE "(?<variable>[A-Za-z_]\\w*)"
#define UNDEFINED(names) "identifier `(?<name>" names ")` is undefined\\n"
#define MISMATCH "(?:no instance of overloaded|argument of type|no suitable conversion)"
#define HOST_CALL "calling a __host__ function\\(`"
#define BUILT_IN "(?<name>threadIdx|blockIdx|blockDim|gridDim)"

// A pattern is matched against the message, a newline, and the tokens of the code at its line with
// a space after each. The first row that matches counts.
static const struct {
    const char *pattern;
    unsigned flags;
    const char *remedy; // It may refer to the pattern's groups.
} rows[] = {
    // Launches.
    {"(?:expression must have integral|expected a|no operator `<<`)" CODE "\\b" NAME
     " (?:<< [^;]* , [^;]* >>>?|<<< [^;]* >>) \\( ",
     IF_DECLARED | ENDS_ALL,
     "A launch has three brackets on each side, as in `\\g<name><<<blocks, threads>>>(...)`."},
    {"(?:expected a|too few arguments)" CODE "\\b" NAME " <<< [^,]*>>> ", ENDS_ALL,
     "A launch gives two sizes, as in `\\g<name><<<blocks, threads>>>(...)`."},
    {"expected a" CODE ">>> ; ", ENDS_ALL,
     "The kernel's arguments follow `>>>` in parentheses, which are there even if it has none."},
    {"a __global__ function call must be configured", 0,
     "A kernel is launched and not called: put `<<<blocks, threads>>>` after its name."},
    {"a (?:host|__device__) function call cannot be configured" CODE "\\b" NAME " <<< ",
     IF_DECLARED | ENDS_LINE,
     "Only a kernel can be launched, so mark `\\g<name>` as `__global__`."},
    {UNDEFINED("\\w+") ".*\\b\\k<name> <<< ", 0,
     "A kernel must be declared, with this very name, above the line that launches it."},
    {"expression has no effect" CODE
     "(?:<<< (?:[^>]* , )?|dim3 \\w+ = )\\( (?<x>\\w+) , (?<y>\\w+) \\) ",
     0, "`(\\g<x>, \\g<y>)` is just `\\g<y>` in C++, so write `dim3(\\g<x>, \\g<y>)`."},
    {"argument of type `(?<type>[^`]+)\\*` is incompatible with parameter of type `(?:const "
     ")?\\k<type>`" CODE ">>> \\( (?:[^&]* )?& " VARIABLE " [,)] [^&]*$",
     0, "A kernel takes `\\g<variable>` itself, with no `&`."},

    // The two sides.
    {HOST_CALL "std::basic_ostream", ENDS_LINE, "Device code prints with `printf`."},
    {HOST_CALL "std::(?:__cxx11::)?(?:vector|basic_string)<", ENDS_LINE,
     "The standard containers are only for the host, so give a kernel a pointer and a length."},
    {HOST_CALL SCOPES NAME "[(<`].* from a __(?:global|device)__", IF_DECLARED,
     "Put `__device__` before `\\g<name>`, or `__host__ __device__` if the host calls it too."},
    {HOST_CALL NAME "`\\) from a __(?:global|device)__", 0,
     "`\\g<name>` exists only on the host, so call it before or after the launch."},
    {"identifier `" NAME "` is undefined in device code", IF_DECLARED | ENDS_LINE,
     "`\\g<name>` is the host's, so pass it to the kernel, or declare it `__constant__` or "
     "`__device__`."},
    // nvcc sometimes leaves the name half mangled, as in `_Z5twice1?`.
    {"calling a __device__ function\\(`(?:_Z\\d+)?" SCOPES NAME
     "(?:[(<`]|1\\?).* from a __host__ function",
     IF_DECLARED, "Mark `\\g<name>` as `__host__ __device__` if both sides are to call it."},
    {"calling a __device__ function.* from a __host__ function\\(`main`", 0,
     "Only device code can call that, so move it into a kernel."},
    {"calling a __device__ function.* from a __host__ function\\(`" NAME "`", IF_DECLARED,
     "`\\g<name>` runs on the host unless it is marked `__global__` or `__device__`."},
    {"undefined reference to `__device_builtin_variable_" NAME "`", 0,
     "`\\g<name>` exists only in a function that is marked `__global__` or `__device__`."},
    {"undefined reference to `main`", 0,
     "A program starts in `int main()`, and this one has none."},
    {"undefined reference to `(?:\\w+::)*" NAME "[(`]", IF_DECLARED,
     "`\\g<name>` is declared, but no file that is built has a body for it with these parameters."},

    // Calls of the runtime.
    {"no instance of overloaded" CODE "\\b" VARIABLE
     " = (?:\\( [^)]*\\) )?(?<name>cudaMalloc\\w*) \\( ",
     0,
     "`\\g<name>` returns a status and not an address, so write `\\g<name>(&\\g<variable>, "
     "bytes);`."},
    {MISMATCH CODE
     "\\b(?<name>cuda(?:Malloc\\w*|HostAlloc|(?:Event|Stream)Create\\w*|EventElapsedTime|"
     "GetDevice(?:Count|Properties)?|DeviceGetAttribute)) \\( " VARIABLE " [,)] ",
     0, "`\\g<name>` stores into its first argument, so it needs an address: `&\\g<variable>`."},
    {MISMATCH CODE "\\bcudaMallocPitch \\( [^,]*, " VARIABLE " , ", 0,
     "`cudaMallocPitch` stores the pitch, so it needs an address: `&\\g<variable>`."},
    {"argument of type `[^`*]+` is incompatible with parameter of type `(?:const )?void \\*`" CODE
     "\\b(?<name>cudaMem(?:cpy|set)\\w*) \\( ",
     0, "`\\g<name>` takes addresses, so put `&` before a single variable."},
    {"too few arguments" CODE "\\bcudaMemcpy \\( ", 0,
     "`cudaMemcpy` takes the target, the source, the number of bytes, and a direction such as "
     "`cudaMemcpyHostToDevice`."},
    {"a value of type `void \\*` cannot be .* of type `(?<type>[^`]+)`" CODE
     "= (?<name>(?:m|c|re)alloc) \\( ",
     0, "A `.cu` file is C++, which needs a cast here: `(\\g<type>)\\g<name>(...)`."},

    // Within kernels.
    {"a __global__ function must have a void return type", ENDS_LINE,
     "A kernel is declared `__global__ void`, and stores its results through pointers."},
    {"this declaration has no storage class.*\\n_*(?<name>global|device|shared|constant|host)_* ",
     ENDS_LINE, "The word has two underscores on each side: `__\\g<name>__`."},
    {"(?:no suitable conversion function from `const (?:uint|dim)3`|no operator|class "
     "`(?:uint|dim)3` has no)" CODE "\\b" BUILT_IN " (?!\\. [xyz] )",
     0, "`\\g<name>` has three parts: `\\g<name>.x`, `\\g<name>.y` and `\\g<name>.z`."},
    {"expression must be a modifiable lvalue" CODE "\\b" BUILT_IN
     " \\. [xyz] (?:[-+*/]?=|\\+\\+|--) ",
     0, "`\\g<name>` cannot be changed, so copy it into a variable of your own."},
    {"(?:a variable length array|incomplete type|expression must have a constant)" CODE
     "(?<!extern )__shared__ (?<type>[\\w ]+) " NAME " \\[ ",
     0,
     "Give `\\g<name>` a constant size, or write `extern __shared__ \\g<type> \\g<name>[];` and "
     "pass "
     "its bytes as the third value of the launch."},
    {"expression must have a constant value.*\\n\\w[\\w ]* " NAME " \\[ ", 0,
     "The size of `\\g<name>` must be known when it is compiled, as that of a `#define` is."},
    {"initializer not allowed for __shared__", 0,
     "Have one thread store the first value, and then call `__syncthreads()`."},
    {"Entry function .* uses too much shared data", 0,
     "A kernel's `__shared__` arrays may take 48 KiB in all, so make them smaller."},
    {"expression has no effect.*\\n(?<name>__sync\\w+|__threadfence\\w*) ; ", 0,
     "Without parentheses nothing is called: write `\\g<name>();`."},
    {"no instance of overloaded function `(?<name>atomic\\w+)`" CODE
     "\\k<name> \\( \\w+ \\[ [^,]*\\] , ",
     0, "`\\g<name>` takes the address of what it changes, so put `&` before its first argument."},
    {"no instance of overloaded function `(?<name>atomic\\w+)`", 0,
     "`\\g<name>` takes a pointer and a value of one type, and exists for only some types."},
    {UNDEFINED("__(?:shfl(?:_up|_down|_xor)?|ballot|any|all)"), 0,
     "Today's GPUs have only `\\g<name>_sync`, whose first argument is a mask of lanes, such as "
     "`0xffffffff`."},
    {"no instance of overloaded function `(?<name>__shfl\\w*_sync)`" CODE
     "\\k<name> \\( [^,]*, [^,]*$",
     0, "`\\g<name>` takes a mask of lanes first, such as `0xffffffff`."},

    // Names and punctuation.
    {UNDEFINED("[fs]?printf|[fs]?scanf|puts|stderr|FILE"), 0, "Add `#include <stdio.h>`."},
    {UNDEFINED("assert"), 0, "Add `#include <assert.h>`."},
    {UNDEFINED("u?int(?:8|16|32|64)_t"), 0, "Add `#include <stdint.h>`."},
    {UNDEFINED("(?:__)?half2?"), 0, "Add `#include <cuda_fp16.h>`."},
    {"namespace `std` has no member `(?:cout|cin|cerr|endl)`", ENDS_LINE,
     "Add `#include <iostream>`."},
    {"namespace `std` has no member `(?<name>vector|string|array|map|set|chrono)`", ENDS_LINE,
     "Add `#include <\\g<name>>`."},
    {UNDEFINED("\\w{6,}"), IF_MISSPELT, ""},
    {"expected a `;`", IF_AT_START, "It is most likely missing from the end of the line before."},
};

// clang-format off
static const char *const cuda_names[] = {
    "threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "__syncthreads", "__syncwarp",
    "__shared__", "__constant__", "atomicAdd", "atomicMax", "atomicMin", "atomicCAS", "atomicExch",
    "cudaMalloc", "cudaMallocManaged", "cudaMemcpy", "cudaMemset", "cudaFree", "cudaMemcpyToSymbol",
    "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost", "cudaDeviceSynchronize", "cudaSuccess",
    "cudaGetLastError", "cudaGetErrorString", "cudaError_t", NULL};
// clang-format on

static char *write_subject(const Finding *finding, LexemeSpan code)
{
    GString *subject = g_string_new(finding->message);
    g_string_append_c(subject, '\n');
    EACH_LEXEME (token, code)
        g_string_append_printf(subject, "%s ", token->kind == LEXEME_TEXT ? "\"\"" : token->text);
    return g_string_free(subject, FALSE);
}

// The token before a finding's line, if the finding is at the first token of that; or NULL.
static const Lexeme *find_token_before(const Build *build, const Finding *finding, LexemeSpan code)
{
    g_autoptr(GBytes) bytes = finding->file ? build_source_text(build, finding->file) : NULL;
    EACH_LEXEME (token, code) {
        if (token->line != finding->line || !bytes)
            continue;
        const char *text = g_bytes_get_data(bytes, NULL);
        const char *newline = memrchr(text, '\n', MIN(token->start, g_bytes_get_size(bytes)));
        return newline && text + token->start - newline == finding->column &&
                       token[-1].kind != LEXEME_EDGE
                   ? token - 1
                   : NULL;
    }
    return NULL;
}

// A method, or a function in a namespace, is not in scope by its bare name.
static const Lexeme *find_declaration(Sources *sources, LexemeSpan code, const char *name)
{
    const GPtrArray *statements = sources_file(sources, code.first->file)->statements;
    for (unsigned i = 0; i < statements->len; i++) {
        const Statement *statement = statements->pdata[i];
        if (statement->kind == STATEMENT_FUNCTION && lexeme_is(statement->name, name))
            return statement->name;
    }
    return syntax_find_declarator(code.first, name);
}

// NULL unless the row's conditions hold.
static char *prescribe(const Build *build, Sources *sources, Finding *finding, LexemeSpan code,
                       size_t row, const GMatchInfo *info)
{
    unsigned flags = rows[row].flags;
    g_autofree char *name = g_match_info_fetch_named(info, "name");
    if (flags & IF_MISSPELT)
        return spelling_suggest(name, cuda_names);
    const Lexeme *related = flags & IF_AT_START ? find_token_before(build, finding, code)
                            : flags & IF_DECLARED && code.first
                                ? find_declaration(sources, code, name)
                                : NULL;
    if (!related)
        return flags & (IF_AT_START | IF_DECLARED)
                   ? NULL
                   : g_match_info_expand_references(info, rows[row].remedy, NULL);
    if (related->line != finding->line)
        finding_relate(finding, related->file, related->line,
                       flags & IF_AT_START ? "this ends with `%s`" : "`%s` is declared here",
                       related->text);
    return g_match_info_expand_references(info, rows[row].remedy, NULL);
}

// Gives the flags of the row that it applies, if any.
static unsigned amend(const Build *build, Sources *sources, Finding *finding)
{
    static GRegex *regexes[G_N_ELEMENTS(rows)];
    LexemeSpan code = sources_code(sources, (SourceLine){finding->file, finding->line});
    g_autofree char *subject = write_subject(finding, code);
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        if (!regexes[row])
            regexes[row] = g_regex_new(rows[row].pattern, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
        g_autoptr(GMatchInfo) info = NULL;
        g_autofree char *remedy = g_regex_match(regexes[row], subject, 0, &info)
                                      ? prescribe(build, sources, finding, code, row, info)
                                      : NULL;
        if (!remedy)
            continue;
        g_autofree char *own = g_strchomp(finding->message);
        finding->message = g_strdup_printf("%s. %s", own, remedy);
        return rows[row].flags;
    }
    return 0;
}

// nvcc follows each call of a host function with this, about the same name.
static bool is_echo(const Finding *finding, const Finding *call)
{
    return g_str_has_prefix(call->message, "calling a") &&
           g_str_has_suffix(finding->message, "is undefined in device code");
}

// The compilers end no message as a sentence.
static bool is_ours(const Finding *finding)
{
    return g_str_has_suffix(finding->message, ".") || g_str_has_suffix(finding->message, "?");
}

void remedies_add(const Build *build, GPtrArray *findings)
{
    g_autoptr(Sources) sources = sources_new(build_user_files(build));
    for (unsigned i = 0; i < findings->len; i++) {
        Finding *finding = findings->pdata[i];
        unsigned flags = is_ours(finding) ? 0 : amend(build, sources, finding);
        for (unsigned j = findings->len; j-- > 0;) {
            const Finding *other = findings->pdata[j];
            bool is_beside =
                other->line == finding->line && g_strcmp0(other->file, finding->file) == 0;
            bool follows = is_beside ? flags & (ENDS_LINE | ENDS_ALL) || is_echo(other, finding)
                                     : flags & ENDS_ALL && j > i;
            if (follows && !is_ours(other)) {
                g_ptr_array_remove_index(findings, j);
                i -= j < i;
            }
        }
    }
}
