// students/NAME: the folder that goes back to a student. Nothing else in the results is for them.
#pragma once

#include "runner/classroom/sheet.h"

// Removes what an earlier run wrote for those who now get no folder.
void handback_sweep(const Class *class);
bool handback_write(const Sheet *sheet, GError **error);
