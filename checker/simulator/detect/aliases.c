#include "checker/simulator/detect/aliases.h"

enum { ON_PURPOSE = 1 }; // Among the writers, in the place of alias zero.

typedef struct {
    uint8_t last;    // The alias of the latest write.
    uint8_t writers; // A bit for each alias that has written.
    Place place;     // Of the latest write.
} Cell;

struct Aliases {
    const char *names[MAX_ALIASES + 1];
    Cell cells[];
};

static void report(Trace *trace, const Access *access, uint32_t lane, unsigned alias,
                   const Cell *cell)
{
    const Aliases *aliases = access->storage->aliases;
    g_autofree char *detail = g_strdup_printf("reads `%s`, but gets what was stored in `%s`",
                                              aliases->names[alias], aliases->names[cell->last]);
    trace_report(trace, (Problem){.kind = PROBLEM_ALIASED_ARRAYS,
                                  .actor = access_actor(access, lane),
                                  .other = {.place = cell->place},
                                  .detail = g_intern_string(detail)});
}

void aliases_observe(Trace *trace, const Access *access, unsigned alias, const char *name)
{
    Storage *storage = access->storage;
    if (!storage->aliases)
        storage->aliases = g_malloc0(sizeof(Aliases) + storage->size * sizeof(Cell));
    storage->aliases->names[alias] = name;
    bool is_reported = false;
    EACH_LANE (lane, access->lanes) {
        Cell *first = &storage->aliases->cells[access->offset[lane]];
        for (Cell *cell = first; cell < first + access->size; cell++) {
            bool is_foreign =
                access->flags & ACCESS_READS && alias && cell->last && cell->last != alias;
            if (is_foreign && !(cell->writers >> alias & 1))
                cell->writers |= ON_PURPOSE;
            if (is_foreign && !(cell->writers & ON_PURPOSE) && !is_reported) {
                report(trace, access, lane, alias, cell);
                is_reported = true;
            }
            if (access->flags & ACCESS_WRITES)
                *cell = (Cell){(uint8_t)alias, cell->writers | (alias ? 1 << alias : 0),
                               access->actor.place};
        }
    }
}
