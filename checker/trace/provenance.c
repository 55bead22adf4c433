#include "checker/trace/provenance.h"

json_t *provenance_to_json(const Provenance *provenance)
{
    json_t *input = json_array();
    int end = BYTE_VALUES;
    while (end > 0 && provenance->input[end - 1] == 0)
        end--;
    for (int i = 0; i < end; i++)
        json_array_append_new(input, json_integer(provenance->input[i]));
    json_t *object = json_pack("{s:o}", "input", input);
#define X(name) json_object_set_new(object, #name, json_integer((json_int_t)provenance->name));
    PROVENANCE_FIELDS(X)
#undef X
    return object;
}

Provenance provenance_from_json(const json_t *object)
{
    Provenance provenance = {0};
#define X(name) provenance.name = (uint64_t)json_integer_value(json_object_get(object, #name));
    PROVENANCE_FIELDS(X)
#undef X
    for (int i = 0; i < BYTE_VALUES; i++)
        provenance.input[i] =
            (uint32_t)json_integer_value(json_array_get(json_object_get(object, "input"), i));
    return provenance;
}
