// What kind of numbers a piece of memory holds, by the host's variables that lead to it.
#pragma once

#include "checker/diagnose/diagnose.h"
#include "checker/report/array.h"

#include <elfutils/libdw.h>

typedef struct {
    ElementType type;
    // The lengths that its declaration gives to every axis but the first, as in `int (*)[3][4]`.
    unsigned inner_rank;
    uint64_t inner_shape[MAX_RANK - 1];
} Elements;

bool elements_of_type(Dwarf_Die *type, Elements *elements);
// Each is false if the memory holds something else, or nothing at that site says what it holds.
bool elements_at(Diagnosis *diagnosis, const CallSite *site, uint64_t address, Elements *elements);
bool elements_of(Diagnosis *diagnosis, const CallSite *site, const Allocation *allocation,
                 Elements *elements);
