// A case as a learner keeps it on disk. A file is the program's standard input, and goes with the
// example's arguments and files. A folder has all of a case, byte for byte: `_input`, `_arguments`
// as a shell would split them, and the files that the program finds in its folder.
#pragma once

#include "checker/course/lesson.h"

// The case is named after the path.
Case *own_input_read(const Lesson *lesson, const char *path, GError **error);

// The file that holds all of a case, or NULL if that takes a folder; and that folder's NamedText.
GBytes *own_input_as_file(const Lesson *lesson, const Case *test);
GPtrArray *own_input_list_files(const Case *test);

// Whether a file or a folder gives the program just what a case does.
bool own_input_is(const Lesson *lesson, const char *path, const Case *test);
