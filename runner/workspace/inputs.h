// A learner's own inputs to an exercise: `inputs/ID.txt` and `inputs/ID.ANYTHING.txt`, or folders
// named so without the suffix. course/own_input.h says what they hold.
#pragma once

#include "checker/course/lesson.h"

// Each name here is a path from `folder`, which is a workspace's if there is one.
GStrv inputs_list(const char *folder, const Exercise *exercise);
// The one that was saved last, or NULL.
char *inputs_find_latest(const char *folder, const Exercise *exercise);

// Keeps all of a case under a name that is free, unless an input has just that already.
char *inputs_save(const char *folder, const Lesson *lesson, const Case *test, GError **error);
