#include "object/redact.h"

#include "formats/url.h"
#include "object/object.h"

void occ_put_redacted(occ_builder *out, const char *key, const occonfig_value *value, bool is_proxy)
{
    if (occ_is(value, OCCONFIG_TYPE_STRING) && (is_proxy || strstr(value->string, "://"))) {
        occ_buffer text = {0};
        occ_add_redacted(&text, value->string, value->len);
        occ_put_bytes(out, key, occ_buffer_text(&text), text.failed ? 0 : text.len);
        out->code = text.failed ? OCCONFIG_ENOMEM : out->code;
        occ_buffer_free(&text);
    } else if (occ_is(value, OCCONFIG_TYPE_LIST)) {
        occ_open_list(out, key);
        OCC_EACH_ITEM (item, value)
            occ_put_redacted(out, NULL, item, is_proxy);
        occ_close(out);
    } else if (occ_is(value, OCCONFIG_TYPE_MAP)) {
        occ_open_map(out, key);
        OCC_EACH_MEMBER (member, value) {
            occ_put_key(out, member);
            occ_put_redacted(out, NULL, &member->value, is_proxy);
        }
        occ_close(out);
    } else {
        occ_put_value(out, key, value);
    }
}

occonfig_code occonfig_object_redact(const occonfig_object **copy, const occonfig_object *object,
                                     occonfig_error **error)
{
    occ_draft draft;

    OCC_RESULT(copy, error);
    OCC_REQUIRE(object, error);
    occ_put_redacted(occ_draft_begin(&draft), NULL, object->root, occ_streq(object->kind, "Proxy"));
    return occ_draft_finish(copy, &draft, error);
}
