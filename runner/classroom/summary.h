// How a class did, for its instructor.
#pragma once

#include "runner/classroom/intake.h"
#include "runner/classroom/register.h"
#include "runner/classroom/sheet.h"
#include "runner/text/page.h"

typedef struct Summary Summary;

Summary *summary_new(const Class *class, const Register *list, bool is_regrade);
void summary_free(Summary *summary);
// `change` says how their marks differ from the last run's, or is NULL.
void summary_add(Summary *summary, const Sheet *sheet, const char *change);
// How many students have no score, since something could not be graded.
unsigned summary_count_unknown(const Summary *summary);
void summary_write(const Summary *summary, const Leftovers *leftovers, Page *page);
// Only the lists of students.
void summary_write_notes(const Summary *summary, Page *page);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)
