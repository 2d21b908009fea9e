#include "native/native.h"

const occ_native_kind *occ_native_find(const char *api_version, const char *kind)
{
    for (size_t i = 0; i < occ_native_kind_count; i++) {
        const occ_native_kind *known = &occ_native_kinds[i];

        if (occ_streq(known->kind, kind) && (occ_streq(known->api_version, api_version) ||
                                             known->type == OCC_TYPE_meta_v1_DeleteOptions))
            return known;
    }
    return NULL;
}

const occ_native_field *occ_native_field_named(occ_native_type type, const occonfig_value *name)
{
    OCC_EACH_FIELD (field, type) {
        const char *own = occ_native_text(field->name);
        const occ_native_field *found = field;

        if (field->flags & OCC_FIELD_INLINE)
            found = occ_native_field_named(field->type, name);
        else if (*own != *name->string || !occ_string_is(name, own, strlen(own)))
            found = NULL;
        if (found)
            return found;
    }
    return NULL;
}

bool occ_words_have(const char *words, const char *word, size_t len)
{
    while (words && *words) {
        size_t own = strcspn(words, ",");

        if (own == len && memcmp(words, word, len) == 0)
            return true;
        words += own + (words[own] == ',');
    }
    return false;
}
