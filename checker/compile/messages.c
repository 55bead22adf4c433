#include "checker/compile/messages.h"

#include "checker/compile/characters.h"
#include "checker/compile/remedies.h"
#include "checker/compile/rewording.h"
#include "checker/debuginfo/columns.h"
#include "checker/report/finding.h"

typedef struct {
    const Build *build;
    GPtrArray *findings;
    Finding *last;         // A note belongs to it.
    const char *from_file; // The user's line that included a header or instantiated a template.
    int from_line;
} Reader;

// Each has the groups file, line, level and text, of which all but the last may be missing.
static const char *const patterns[] = {
    "^(?<file>.+?)\\((?<line>\\d+)\\): (?:catastrophic |internal )?(?<level>error|warning|note)"
    "(?: #(?<code>\\d+)(?:-D)?)?: (?<text>.*)",
    "^(?<file>[^:]+):(?<line>\\d+):(?:\\d+:)? (?:fatal )?(?<level>error|warning|note): (?<text>.*)",
    "^(?:\\S*ld\\S*: )?(?<file>[^:]+):(?<line>\\d+):(?:\\S+:)? "
    "(?<text>(?:undefined reference|multiple definition)[^;]*)",
    "(?<text>(?:undefined reference|multiple definition)[^;]*)",
    "^ptxas (?:.*; )?(?<level>error|fatal|warning) *: (?<text>(?!Ptx assembly aborted).*)",
    "^(?<file>[^:]+):(?<line>\\d+): Error: (?<text>.*)",
};

static const char origin_pattern[] =
    "(?:from (?<file>[^:]+):(?<line>\\d+)|at line (?<line>\\d+) of (?<file>\\S+)|"
    "^(?<file>[^:]+):(?<line>\\d+):\\d+: +required from)";

static GMatchInfo *match(const char *pattern, const char *line)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_DUPNAMES, 0, NULL);
    g_autoptr(GMatchInfo) info = NULL;
    return g_regex_match(regex, line, 0, &info) ? g_steal_pointer(&info) : NULL;
}

static int number_group(const GMatchInfo *info, const char *name)
{
    g_autofree char *digits = g_match_info_fetch_named(info, name);
    return digits ? (int)g_ascii_strtoll(digits, NULL, 10) : 0;
}

static const char *user_file(const Reader *reader, const GMatchInfo *info)
{
    g_autofree char *path = g_match_info_fetch_named(info, "file");
    return path ? build_shown_name(reader->build, path) : NULL;
}

static char *replace(char *text, const char *pattern, const char *replacement)
{
    g_autofree char *old = text;
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    return g_regex_replace(regex, old, -1, 0, replacement, 0, NULL);
}

// The compilers each quote names in their own way.
static char *tidy(char *text)
{
    text = replace(text, " \\[-[Wf][^]]*\\]$| \\{aka '[^']*'\\}", "");
    return replace(text, "(?<!\\w)(?|[`']([^']+)'|\"([^\"]+)\")", "`\\1`");
}

static bool is_repeat(const Reader *reader, const Finding *finding)
{
    for (unsigned i = 0; i < reader->findings->len; i++) {
        const Finding *known = reader->findings->pdata[i];
        if (known->line == finding->line && g_str_equal(known->message, finding->message))
            return true;
    }
    return false;
}

// An inlined function's variables outlive it, so a run cannot show that a pointer to them dangles.
static bool forces_inlining(const Build *build)
{
    bool is_so = false;
    for (unsigned i = 0; i < build->sources->len; i++) {
        const char *text = g_bytes_get_data(((const Source *)build->sources->pdata[i])->text, NULL);
        is_so |= text && strstr(text, "__forceinline__");
    }
    return is_so;
}

static void add_message(Reader *reader, const GMatchInfo *info)
{
    enum { RETURNS_LOCAL = 1056, HOST_READS_VARIABLE = 20091, HOST_WRITES_VARIABLE = 20092 };
    g_autofree char *level = g_match_info_fetch_named(info, "level");
    g_autofree char *text = tidy(g_match_info_fetch_named(info, "text"));
    const char *file = user_file(reader, info);
    int line = file ? number_group(info, "line") : reader->from_line;
    if (g_strcmp0(level, "note") == 0) {
        if (reader->last && file && line != reader->last->line)
            finding_relate(reader->last, file, line, "%s", text);
        return;
    }
    bool is_warning = g_strcmp0(level, "warning") == 0;
    reader->last = NULL;
    if (is_warning && !file)
        return;

    // The host really does use a stand-in for the variable here, so these are no mere warnings.
    int code = number_group(info, "code");
    bool is_misuse = code == HOST_READS_VARIABLE || code == HOST_WRITES_VARIABLE;
    FindingKind kind = is_misuse ? FINDING_SYMBOL_MISUSE
                       : code == RETURNS_LOCAL && forces_inlining(reader->build)
                           ? FINDING_DANGLING_POINTER
                       : is_warning ? FINDING_COMPILER_WARNING
                                    : FINDING_COMPILE_ERROR;
    g_autoptr(Finding) finding =
        finding_new(kind, file ? file : reader->from_file, line, "%s", text);
    finding->is_error = kind != FINDING_COMPILER_WARNING;
    if (!is_repeat(reader, finding)) {
        reader->last = finding;
        g_ptr_array_add(reader->findings, g_steal_pointer(&finding));
    }
}

static void note_origin(Reader *reader, const char *line)
{
    g_autoptr(GMatchInfo) info = match(origin_pattern, line);
    const char *file = info ? user_file(reader, info) : NULL;
    if (!file)
        return;
    reader->from_file = file;
    reader->from_line = number_group(info, "line");
    if (reader->last && reader->last->line == 0) { // nvcc gives the origin after the error.
        reader->last->file = g_strdup(file);
        reader->last->line = reader->from_line;
    }
}

// nvcc follows a message with its own copy of the line, and a caret under that.
static void read_caret(const Reader *reader, char *const *next)
{
    Finding *finding = reader->last;
    size_t caret = next[0] && next[1] ? strspn(next[1], " ") : 0;
    if (!finding || !finding->file || caret == 0 || !g_str_equal(next[1] + caret, "^"))
        return;
    g_autoptr(GBytes) text = build_source_text(reader->build, finding->file);
    const char *source = text && g_bytes_get_size(text) ? g_bytes_get_data(text, NULL) : "";
    g_autoptr(Lexemes) code = lexemes_new(source, NULL);
    finding->column = column_of_caret(source, code, finding->line, next[0], caret);
}

void messages_read(const Build *build, const char *log, GPtrArray *findings)
{
    enum { MAX_MESSAGES = 50 };
    Reader reader = {.build = build, .findings = findings};
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    g_auto(GStrv) lines = g_strsplit(valid, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (rewording_read_message(build, *line, findings)) {
            reader.last = NULL;
            continue;
        }
        g_autoptr(GMatchInfo) info = NULL;
        // An indented line quotes the source, which could look like anything.
        for (size_t i = 0; !info && **line != ' ' && i < G_N_ELEMENTS(patterns); i++)
            info = match(patterns[i], *line);
        unsigned count = findings->len;
        if (!info)
            note_origin(&reader, *line);
        else if (findings->len < MAX_MESSAGES || !findings_have_error(findings))
            add_message(&reader, info);
        if (findings->len > count && user_file(&reader, info))
            read_caret(&reader, line + 1);
    }
    characters_explain(build, findings);
    remedies_add(build, findings);
}

bool messages_find_libraries(const char *log, GError **error)
{
    g_autofree char *valid = g_utf8_make_valid(log, -1);
    g_autoptr(GMatchInfo) info =
        match("(?m)^\\S*ld\\S*: (?:error: )?cannot find -l([^\\s:]+)", valid);
    g_autofree char *name = info ? g_match_info_fetch(info, 1) : NULL;
    return !name ||
           fail(error,
                "the linker cannot find the library that `-l%s` names. Install it, or give "
                "its folder with `-L`",
                name);
}
