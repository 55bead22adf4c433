#include "runner/commands/format.h"

char *format_name;

bool format_is_for_editor(void)
{
    return g_strcmp0(format_name, "gcc") == 0;
}

bool format_check(const Options *options, GError **error)
{
    if (format_name && !format_is_for_editor() && !g_str_equal(format_name, "text"))
        return fail(error, "`%s` is not a format. `--format` takes text or gcc", format_name);
    return !format_name || !options->wants_json ||
           fail(error, "`--format` cannot go with `--json`");
}
