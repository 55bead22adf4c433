// Something that went wrong, in the program's own words. Names in a message are in `backquotes`.
#pragma once

#include "checker/base/json.h"
#include "checker/report/kinds.h"

#define MOMENT_END UINT32_MAX

typedef struct {
    char *file;
    int line;
    char *note;
    bool is_party; // The other side of a race or a barrier acts here.
} Related;

typedef struct {
    FindingKind kind;
    bool is_error;
    char *file; // NULL, with line zero, if no line is to blame.
    int line;
    int column; // As in debuginfo/columns.h, if a compiler gave one. Otherwise zero.
    char *code; // The text of that line, if no file has it. Otherwise NULL.
    char *message;
    GArray *related;  // Related: the lines that led there.
    uint64_t moment;  // The serial of the site that shows it best, or MOMENT_END, or zero.
    char *case_name;  // The hidden case that showed it, if the example did not.
    json_t *evidence; // An object, of a wrong result: see docs/wrong-results.md. Otherwise NULL.
} Finding;

// An error. Text that is not UTF-8 is mended.
Finding *finding_new(FindingKind kind, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);
Finding *finding_copy(const Finding *finding);
void finding_free(Finding *finding);

// Adds a related line, unless `line` is zero or the finding already has it.
void finding_relate(Finding *finding, const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

const char *finding_kind_name(FindingKind kind);
// Whether a kind has a flag of kinds.h.
bool finding_kind_is(FindingKind kind, unsigned flag);
bool finding_kind_parse(const char *name, FindingKind *kind);

// Lists of findings own their members.
GPtrArray *findings_new(void);
bool findings_have_error(const GPtrArray *findings);
// The member with the same kind and line.
Finding *findings_match(const GPtrArray *findings, const Finding *finding);
json_t *findings_to_json(const GPtrArray *findings);
GPtrArray *findings_from_json(const json_t *array);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Finding, finding_free)
