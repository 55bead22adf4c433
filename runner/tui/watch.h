// Notices when a file is saved, however the editor goes about it. File systems such as NFS send no
// events, so the file is also looked at once a second.
#pragma once

typedef struct Watch Watch;

// A path that is a folder stands for the files in it.
Watch *watch_new(const char *const *paths, void (*on_saved)(void *data), void *data);
// Forgets the saves so far. Call it just before reading the file.
void watch_catch_up(Watch *watch);
void watch_free(Watch *watch);
