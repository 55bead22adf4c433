#include "checker/report/download.h"

void download_free(Download *download)
{
    g_clear_pointer(&download->array, array_free);
    g_bytes_unref(download->origins);
    g_free(download);
}

json_t *download_to_json(const Download *download)
{
    return json_pack("{s:o, s:b, s:o, s:i, s:b, s:I, s:I}", "array", array_to_json(download->array),
                     "numeric", download->is_numeric, "origins", json_base64(download->origins),
                     "line", download->line, "copied", download->is_copied, "block_threads",
                     (json_int_t)download->block_threads, "grid_threads",
                     (json_int_t)download->grid_threads);
}

GPtrArray *downloads_from_json(const json_t *list)
{
    GPtrArray *downloads = g_ptr_array_new_with_free_func((GDestroyNotify)download_free);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *object = json_array_get(list, i);
        Download *download = g_new(Download, 1);
        *download = (Download){array_from_json(json_object_get(object, "array")),
                               json_is_true(json_object_get(object, "numeric")),
                               json_base64_member(object, "origins"),
                               json_int_member(object, "line"),
                               json_is_true(json_object_get(object, "copied")),
                               json_word_member(object, "block_threads"),
                               json_word_member(object, "grid_threads")};
        if (!download->array ||
            g_bytes_get_size(download->origins) != array_length(download->array)) {
            download_free(download);
            break;
        }
        g_ptr_array_add(downloads, download);
    }
    return downloads;
}
