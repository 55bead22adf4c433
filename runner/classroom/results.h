// Makes every output of a class from its reports.
#pragma once

#include "runner/classroom/history.h"
#include "runner/classroom/register.h"
#include "runner/classroom/summary.h"

bool results_write(const Class *class, const Register *list, History *history, Summary *summary,
                   GError **error);
// The pack with which each failure can be seen again.
bool results_write_final_cases(const Class *class, Progress *progress, GError **error);
