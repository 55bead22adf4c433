// Warnings of what is legal but seldom meant, from the facts of trace/audit.h.
#pragma once

#include "checker/diagnose/diagnose.h"
#include "checker/trace/audit.h"

// They are in the order in which they happened, and none is an error.
GPtrArray *audit_warnings(Diagnosis *diagnosis);

// Whether a result looks as if its arithmetic went wrong. It sets `lead` as AuditSettings wants it.
bool audit_find_lead(Diagnosis *diagnosis, double *lead);

// What that is made from. Each adds to a list.
void audit_buffers(Diagnosis *diagnosis, GPtrArray *warnings); // gaps.c
void audit_numbers(Diagnosis *diagnosis, GPtrArray *warnings); // arithmetic.c
void audit_timers(Diagnosis *diagnosis, GPtrArray *warnings);  // timers.c
void audit_calls(Diagnosis *diagnosis, GPtrArray *warnings);   // library_habits.c

// gaps.c. A launch's argument as an integer, or zero if it is too large for one.
uint64_t audit_read_argument(const Launch *launch, uint32_t index);
// arithmetic.c. Whether a line's file spells infinity, and so expects to meet it.
bool audit_expects_infinity(Diagnosis *diagnosis, DeviceLine line);

// Takes over a finding, which may be NULL, and which the work of a site has caused.
// That is NULL if only the source shows it.
void audit_add(GPtrArray *warnings, Finding *finding, const CallSite *site);
