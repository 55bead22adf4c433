// The marks that the last run gave, and how this one's differ.
#pragma once

#include "runner/classroom/sheet.h"

typedef struct History History;

// Reads grades.json, which a first run does not have.
History *history_open(const Class *class, GError **error);
void history_free(History *history);

bool history_is_regrade(const History *history);
// A student's entry in that grades.json, or NULL.
const json_t *history_find(const History *history, const Student *student);
// The part of an entry for an exercise's ID. For "", which stands for the total, all of it.
const json_t *history_part(const json_t *entry, const char *id);
// Such as "4 of 10, now 6 of 10 (`sum`)", or NULL if no mark has changed.
char *history_compare(History *history, const Sheet *sheet);
// Adds what was compared to changes.csv.
bool history_save(const History *history, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(History, history_free)
