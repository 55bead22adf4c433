#include "checker/compile/keys.h"

#include "checker/base/files.h"
#include "checker/compile/command.h"

CacheKey *key_of_options(const Build *build, const char *kind)
{
    CacheKey *key = cache_key_new_compiled(kind);
    g_autoptr(GStrvBuilder) builder = command_start(build);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_auto(GStrv) environment = toolkit_environment(build->toolkit);
    cache_key_add_texts(key, (const char *const *)command);
    cache_key_add_texts(key, (const char *const *)environment);
    cache_key_add_file(key, build->toolkit->nvcc);
    cache_key_add_file(key, build->toolkit->real_nvcc);
    cache_key_add_file(key, build->toolkit->host_compiler);
    return key;
}

CacheKey *key_of_program(const Build *build, const char *kind, const char *shim)
{
    CacheKey *key = key_of_options(build, kind);
    cache_key_add_file(key, shim);
    cache_key_add(key, &build->capability, sizeof build->capability);
    cache_key_add(key, &build->is_part, sizeof build->is_part);
    for (unsigned i = 0; i < build->sources->len; i++)
        cache_key_add_texts(key,
                            (const char *[]){((Source *)build->sources->pdata[i])->compiled, NULL});
    for (unsigned i = 0; i < build->folders->len; i++) {
        g_autofree char *folder = files_resolve(build->folders->pdata[i]);
        cache_key_add_texts(key, (const char *[]){folder, NULL});
    }
    return key;
}

CacheKey *key_of_version(const Build *build, const char *shim)
{
    CacheKey *key = key_of_program(build, "build", shim);
    // These decide what resources.h measures.
    cache_key_add_texts(key, (const char *[]){build->choices.cards.name, NULL});
    cache_key_add(key, &build->choices.is_device_debug, sizeof(bool));
    for (unsigned i = 0; i < build->tuning_flags->len; i++)
        cache_key_add_texts(key, (const char *[]){build->tuning_flags->pdata[i], NULL});
    for (unsigned i = 0; i < build->sources->len; i++) {
        const Source *source = build->sources->pdata[i];
        cache_key_add_texts(key, (const char *[]){source->encoding, NULL});
        cache_key_add(key, g_bytes_get_data(source->text, NULL), g_bytes_get_size(source->text));
    }
    for (unsigned i = 0; i < build->headers->len; i++) {
        const NamedText *header = build->headers->pdata[i];
        cache_key_add(key, header->name, strlen(header->name));
        cache_key_add(key, g_bytes_get_data(header->text, NULL), g_bytes_get_size(header->text));
    }
    return key;
}
