// `make corpus`: explains every program in tests/corpus, and prints a table of the bugs beside what
// compute-sanitizer was recorded to find. It fails if the corpus's targets are not met.
#include "checker/compile/toolkit.h"
#include "tests/support/support.h"

#include <stdio.h>

#define CORPUS "tests/corpus"

enum {
    NAME,
    KIND,
    CAUSE_LINES,
    SYMPTOM_LINE,
    DETECTABLE,
    ON_GPU,
    SANITIZER,
    COLUMNS,
};

// Of the bugs, those whose cause must be shown, and those where it must be the finding's own line.
enum { CAUSE_PERCENT = 80, OWN_LINE_PERCENT = 30 };

// Of the reports, those whose cause must be the own line of one of the first findings. And one
// correct program in so many may be warned of something that is legal but seldom meant.
enum { LEAST_REPORTS = 15, FIRST_FINDINGS = 2, PROGRAMS_PER_GUESS = 20 };

static unsigned correct_count;
static unsigned guessed_count;
static GHashTable *results; // By path.
static GMutex lock;
static bool is_cuda_12;

static void explain(void *path, void *unused G_GNUC_UNUSED)
{
    Result *result = explain_with_flags(path, text_of("--backend %s", test_backend()));
    g_mutex_lock(&lock);
    g_hash_table_insert(results, path, result);
    g_mutex_unlock(&lock);
}

static GPtrArray *list_programs(const char *folder, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new();
    g_auto(GStrv) names = files_list(text_of(CORPUS "/%s", folder));
    for (char **name = names; *name; name++)
        if (g_str_has_suffix(*name, suffix))
            g_ptr_array_add(paths, (char *)text_of(CORPUS "/%s/%s", folder, *name));
    return paths;
}

static void explain_all(void)
{
    static const char *const folders[] = {"correct",        "bench",       "api",         "bugs",
                                          "modern/correct", "modern/bugs", "reports/bugs"};
    results = g_hash_table_new(NULL, NULL);
    GThreadPool *pool = g_thread_pool_new(explain, NULL, (int)g_get_num_processors(), TRUE, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        g_autoptr(GPtrArray) paths = list_programs(folders[i], ".cu");
        for (unsigned j = 0; j < paths->len; j++)
            g_thread_pool_push(pool, paths->pdata[j], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
}

// How near the findings come to a bug.
typedef enum { AT_CAUSE, RELATES_CAUSE, AT_SYMPTOM, MISSED, NEARNESS_COUNT } Nearness;

// The kind of finding that a class of bug must get.
static const char *expected_kind(const char *class)
{
    const char *key = text_of("\n%s\t", class);
    const char *row = strstr(read_text(CORPUS "/kinds.tsv"), key);
    if (!row)
        g_error("kinds.tsv lacks the class %s", class);
    return text_of("%.*s", (int)strcspn(row + strlen(key), "\n"), row + strlen(key));
}

// Whether an error of a kind has one of some lines as its own, or else among its related lines.
// A leak is only a warning under `explain`.
static bool has_error_at(const Result *result, const char *kind, const char *lines, bool is_own)
{
    const json_t *findings = json_at(result->json, "findings");
    g_auto(GStrv) numbers = g_strsplit(lines, ",", -1);
    bool is_found = false;
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *finding = json_array_get(findings, i);
        bool counts = g_str_equal(json_text_member(finding, "kind"), kind) &&
                      (g_str_equal(json_text_member(finding, "severity"), "error") ||
                       g_str_equal(kind, finding_kind_name(FINDING_LEAK)));
        for (char **number = numbers; counts && *number; number++) {
            int line = (int)g_ascii_strtoll(*number, NULL, 10);
            is_found |=
                is_own ? json_int_member(finding, "line") == line : finding_relates(finding, line);
        }
    }
    return is_found;
}

static Nearness judge_bug(const Result *result, char *const *cells)
{
    const char *kind = expected_kind(cells[KIND]);
    if (has_error_at(result, kind, cells[CAUSE_LINES], true))
        return AT_CAUSE;
    if (has_error_at(result, kind, cells[CAUSE_LINES], false))
        return RELATES_CAUSE;
    return has_error_at(result, kind, cells[SYMPTOM_LINE], true) ? AT_SYMPTOM : MISSED;
}

static const char *const nearness_words[] = {[AT_CAUSE] = "cause",
                                             [RELATES_CAUSE] = "related",
                                             [AT_SYMPTOM] = "symptom",
                                             [MISSED] = "MISSED"};

static bool judge_bugs(const char *set)
{
    unsigned total = 0, sanitized = 0;
    unsigned counts[NEARNESS_COUNT] = {0};
    g_auto(GStrv) rows = g_strsplit(read_text(text_of(CORPUS "/%sbugs.tsv", set)), "\n", -1);
    printf("%-32s%-26s%-9s%s\n", "bug", "cufix finds", "at", "compute-sanitizer");
    for (char **row = rows + 1; *row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, "\t", -1);
        if (g_strv_length(cells) < COLUMNS || !g_str_equal(cells[DETECTABLE], "yes"))
            continue;
        const Result *result =
            g_hash_table_lookup(results, text_of(CORPUS "/%sbugs/%s.cu", set, cells[NAME]));
        Nearness nearness = judge_bug(result, cells);
        printf("%-32s%-26s%-9s%s\n", cells[NAME], text_at(result, "findings.0.kind"),
               nearness_words[nearness], cells[SANITIZER]);
        total++;
        counts[nearness]++;
        sanitized += !g_str_equal(cells[SANITIZER], "-");
    }
    printf("\nbugs      cufix finds %u of %u; compute-sanitizer reports %u\n"
           "causes    %u are the finding's own line, and %u more are among its related lines\n",
           total - counts[MISSED], total, sanitized, counts[AT_CAUSE], counts[RELATES_CAUSE]);
    return total > 0 && counts[MISSED] == 0 && counts[AT_CAUSE] * 100 >= total * OWN_LINE_PERCENT &&
           (counts[AT_CAUSE] + counts[RELATES_CAUSE]) * 100 >= total * CAUSE_PERCENT;
}

// Any kind of finding counts here, and so does a warning.
static Nearness judge_report(const Result *result, const char *lines)
{
    const json_t *findings = json_at(result->json, "findings");
    g_auto(GStrv) numbers = g_strsplit(lines, ",", -1);
    Nearness nearness = MISSED;
    for (size_t i = 0; i < MIN(json_array_size(findings), FIRST_FINDINGS); i++)
        for (char **number = numbers; *number; number++) {
            const json_t *finding = json_array_get(findings, i);
            int line = (int)g_ascii_strtoll(*number, NULL, 10);
            if (json_int_member(finding, "line") == line)
                return AT_CAUSE;
            nearness = finding_relates(finding, line) ? RELATES_CAUSE : nearness;
        }
    return nearness;
}

// Their table has no classes, so its second column is the lines.
static bool judge_reports(void)
{
    unsigned counts[NEARNESS_COUNT] = {0};
    g_auto(GStrv) rows = g_strsplit(read_text(CORPUS "/reports/bugs.tsv"), "\n", -1);
    for (char **row = rows + 1; *row && **row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, "\t", -1);
        const Result *result =
            g_hash_table_lookup(results, text_of(CORPUS "/reports/bugs/%s.cu", cells[NAME]));
        Nearness nearness = judge_report(result, cells[NAME + 1]);
        const json_t *first = json_array_get(json_at(result->json, "findings"), 0);
        printf("%-32s%-26s%s\n", cells[NAME], first ? json_text_member(first, "kind") : "-",
               nearness_words[nearness]);
        counts[nearness]++;
    }
    printf(
        "\ncauses    %u of %u are a finding's own line, and %u more are among its related lines\n",
        counts[AT_CAUSE], counts[AT_CAUSE] + counts[RELATES_CAUSE] + counts[MISSED],
        counts[RELATES_CAUSE]);
    return counts[AT_CAUSE] >= LEAST_REPORTS;
}

// Whether a correct program passes with no finding but guesses, which are counted.
static bool judge_findings(const char *path, const Result *result)
{
    g_autoptr(GPtrArray) findings = findings_from_json(json_at(result->json, "findings"));
    unsigned guesses = 0;
    for (unsigned i = 0; i < findings->len; i++)
        guesses += finding_kind_is(((const Finding *)findings->pdata[i])->kind, FINDING_IS_GUESS);
    if (guesses > 0)
        printf("warned    %s: %s\n", path, text_at(result, "findings.0.message"));
    correct_count++;
    guessed_count += guesses > 0;
    return result->status == 0 && guesses == findings->len;
}

// What follows a reset after a crash depends on the machine. The outputs were recorded with CUDA
// 13, and CUDA 12 has another error for a launch of a bad shape.
static const char *steady_part(const char *output)
{
    const char *end = strstr(output, "malloc after reset");
    g_autoptr(GString) part = g_string_new_len(output, end ? end - output : -1);
    if (is_cuda_12)
        g_string_replace(part, "cudaErrorInvalidConfiguration", "cudaErrorInvalidValue", 0);
    return g_intern_string(part->str);
}

static bool judge_outputs(const char *folder, const char *suffix, bool may_have_findings)
{
    g_autoptr(GPtrArray) paths = list_programs(folder, suffix);
    unsigned good = 0;
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const Result *result = g_hash_table_lookup(results, path);
        const char *expected =
            read_text(text_of("%.*s.out", (int)(strlen(path) - strlen(".cu")), path));
        bool is_clean = may_have_findings || judge_findings(path, result);
        bool is_good =
            steady_part(expected) == steady_part(text_at(result, "program.stdout")) && is_clean;
        if (!is_good)
            printf("WRONG     %s: %.2000s\n", path, result->out);
        good += is_good;
    }
    printf("%-10s%u of %u print what the GPU printed%s\n",
           *suffix == '.' && suffix[1] == 'f' ? "fixes" : strrchr(text_of("/%s", folder), '/') + 1,
           good, paths->len, may_have_findings ? "" : ", with no mistake found");
    return good > 0 && good == paths->len;
}

int main(void)
{
    g_autoptr(Toolkit) toolkit = toolkit_find(NULL);
    is_cuda_12 = toolkit && toolkit->version / 1000 == 12;
    explain_all();
    bool is_met = judge_bugs("");
    is_met &= judge_outputs("bugs", ".fixed.cu", false);
    is_met &= judge_outputs("correct", ".cu", false);
    is_met &= judge_outputs("bench", ".cu", false);
    is_met &= judge_outputs("api", ".cu", true);
    puts("\nmodern/");
    is_met &= judge_bugs("modern/");
    is_met &= judge_outputs("modern/bugs", ".fixed.cu", false);
    is_met &= judge_outputs("modern/correct", ".cu", false);
    puts("\nreports/");
    is_met &= judge_reports();
    is_met &= judge_outputs("reports/bugs", ".fixed.cu", false);
    printf("\nwarnings  %u of %u correct programs get one\n", guessed_count, correct_count);
    return !is_met || guessed_count * PROGRAMS_PER_GUESS > correct_count;
}
