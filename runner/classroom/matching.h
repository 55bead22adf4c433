// Decides whose work each submission is: one row of the roster, or each member of a group.
#pragma once

#include "runner/classroom/class.h"
#include "runner/classroom/roster.h"

// Gives students their rows, their proper names and what the roster says of their work. A group
// moves to the class's groups, and its members and those who handed in nothing are added.
void matching_apply(const Roster *roster, bool counts_drafts, Class *class);
