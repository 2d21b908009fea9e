#include "codec/json.h"
#include "codec/yaml_codec.h"

enum {
    USUAL_SIZE = 2000,
};

void occ_encode(occ_buffer *out, const occonfig_value *value, occonfig_format format)
{
    if (format == OCCONFIG_FORMAT_YAML)
        occ_yaml_write(out, value);
    else
        occ_json_write(out, value, format == OCCONFIG_FORMAT_JSON_INDENTED);
}

occonfig_code occonfig_value_serialize(char **text, size_t *len, const occonfig_value *value,
                                       occonfig_format format, occonfig_error **error)
{
    if (len)
        *len = 0;
    OCC_RESULT(text, error);
    OCC_REQUIRE(value, error);
    if ((unsigned)format > OCCONFIG_FORMAT_YAML)
        return occ_fail(error, OCCONFIG_EARGUMENT, "unknown format %d", (int)format);

    occ_buffer out = {0};
    occ_buffer_reserve(&out, USUAL_SIZE); /* most objects then need no second allocation */
    occ_encode(&out, value, format);
    size_t written = out.len;
    if (!(*text = occ_buffer_take(&out)))
        return occ_fail_nomem(error);
    if (len)
        *len = written;
    return OCCONFIG_OK;
}
