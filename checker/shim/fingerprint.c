// A hash of the program's memory. It is taken in a signal handler, so it allocates nothing.
#include "checker/shim/shim.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_HASHED_BYTES = 256 << 20, PAGES_AT_ONCE = 1024, LINE_START = 64 };
// Only AddressSanitizer's shadow is larger.
#define MAX_MAPPING_BYTES (UINT64_C(1) << 38)

typedef struct {
    uint64_t start;
    uint64_t end;
} Range;

typedef struct {
    Range skipped[2];
    uint64_t hash;
    uint64_t hashed_bytes;
} Survey;

uint64_t fingerprint_add(uint64_t hash, const void *data, size_t size)
{
    typedef uint64_t __attribute__((aligned(1), may_alias)) Word;
    for (size_t i = 0; i < size / sizeof(Word); i++) {
        hash = (hash ^ ((const volatile Word *)data)[i]) * UINT64_C(0x9e3779b97f4a7c15);
        hash ^= hash >> 29;
    }
    return hash;
}

static void add_range(Survey *survey, Range range)
{
    for (size_t i = 0; i < sizeof survey->skipped / sizeof(Range); i++) {
        Range skipped = survey->skipped[i];
        if (range.start < range.end && skipped.start < range.end && range.start < skipped.end) {
            add_range(survey, (Range){range.start, skipped.start});
            add_range(survey, (Range){skipped.end, range.end});
            return;
        }
    }
    if (range.start < range.end) {
        survey->hash = fingerprint_add(survey->hash, (void *)range.start, range.end - range.start);
        survey->hashed_bytes += range.end - range.start;
    }
}

// A page that is not in memory has not been in use.
static void add_mapping(Survey *survey, Range range)
{
    uint64_t page = (uint64_t)getpagesize();
    unsigned char is_resident[PAGES_AT_ONCE];
    for (uint64_t at = range.start; at < range.end && survey->hashed_bytes <= MAX_HASHED_BYTES;
         at += PAGES_AT_ONCE * page) {
        uint64_t size =
            range.end - at < PAGES_AT_ONCE * page ? range.end - at : PAGES_AT_ONCE * page;
        if (mincore((void *)at, size, is_resident) != 0)
            return;
        for (uint64_t i = 0; i < size / page; i++)
            if (is_resident[i] & 1)
                add_range(survey, (Range){at + i * page, at + (i + 1) * page});
    }
}

// A line of /proc/self/maps starts as "START-END rw-p".
static void add_line(Survey *survey, const char *line)
{
    char *rest = NULL;
    Range range = {strtoull(line, &rest, 16), 0};
    range.end = strtoull(rest + 1, &rest, 16);
    if (rest[1] == 'r' && rest[2] == 'w' && range.end - range.start <= MAX_MAPPING_BYTES)
        add_mapping(survey, range);
}

static void add_mappings(Survey *survey, int maps)
{
    char buffer[1024];
    char line[LINE_START] = {0};
    size_t length = 0;
    for (long count = 0; (count = syscall(SYS_read, maps, buffer, sizeof buffer)) > 0;) {
        for (long i = 0; i < count; i++) {
            if (buffer[i] == '\n') {
                add_line(survey, line);
                length = 0;
            } else if (length + 1 < sizeof line) {
                line[length++] = buffer[i];
            }
        }
    }
}

uint64_t fingerprint_memory(const void *skipped, size_t size)
{
    stack_t own = {0};
    sigaltstack(NULL, &own);
    Survey survey = {{{(uint64_t)skipped, (uint64_t)skipped + size},
                      {(uint64_t)own.ss_sp, (uint64_t)own.ss_sp + own.ss_size}},
                     1,
                     0};
    int maps = (int)syscall(SYS_openat, AT_FDCWD, "/proc/self/maps", O_RDONLY | O_CLOEXEC);
    if (maps < 0)
        return 0;
    sigjmp_buf escape; // Another thread may unmap something meanwhile.
    if (sigsetjmp(escape, 0)) {
        probe_escape = NULL;
        close(maps);
        return 0;
    }
    probe_escape = &escape;
    add_mappings(&survey, maps);
    probe_escape = NULL;
    close(maps);
    return survey.hashed_bytes <= MAX_HASHED_BYTES ? survey.hash : 0;
}
