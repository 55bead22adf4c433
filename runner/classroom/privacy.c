#include "runner/classroom/privacy.h"

#include <glib/gstdio.h>

void privacy_begin(const char *folder)
{
    GStatBuf status;
    bool is_shared = folder && g_stat(folder, &status) == 0 && !(status.st_mode & S_IRWXO);
    umask(S_IRWXO | (S_IRWXG & ~(is_shared ? status.st_mode : 0)));
}

bool privacy_close(const char *path, GError **error)
{
    GStatBuf status;
    return g_stat(path, &status) != 0 || !(status.st_mode & S_IRWXO) ||
           g_chmod(path, (int)(status.st_mode & S_IRWXU)) == 0 ||
           fail_errno(error, "other users can open %s, and its mode cannot be changed", path);
}
