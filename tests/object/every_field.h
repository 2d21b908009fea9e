/* What the test that every_field.py writes is made of. */
#ifndef EVERY_FIELD_H
#define EVERY_FIELD_H

#include <occonfig/typed.h>

#include "test.h"

/* Check's own assertions each write to a pipe, which is slow for tens of thousands. */
#define CHECK(type, got, want) (same_##type(got, want) ? (void)0 : differs(#got, #want))

static inline void differs(const char *place, const char *want)
{
    ck_abort_msg("%s is not %s", place, want);
}

static inline bool same_string(const char *got, const char *want)
{
    return got && strcmp(got, want) == 0;
}

static inline bool same_bool(occonfig_bool got, bool want)
{
    return got.present && got.value == want;
}

static inline bool same_int(occonfig_int got, int64_t want)
{
    return got.present && got.value == want;
}

static inline bool same_len(size_t got, size_t want)
{
    return got == want;
}

/* Builds the object, then reads it from JSON and from YAML, then builds it again from each view. */
#define EVERY_FIELD(type, fields, expected)                                                 \
    const occonfig_##type *built, *parsed, *rebuilt;                                        \
    ASSERT_OK(occonfig_build_##type(&built, fields, &test_error));                          \
    ASSERT_VALUE(occonfig_object_value(test_keep(built->object)), expected);                \
    read_##type(built);                                                                     \
    for (int yaml = 0; yaml <= 1; yaml++) {                                                 \
        const char *text =                                                                  \
            test_serialize(built->raw, yaml ? OCCONFIG_FORMAT_YAML : OCCONFIG_FORMAT_JSON); \
        ASSERT_OK(occonfig_parse_##type(&parsed, text, strlen(text), NULL, &test_error));   \
        ck_assert_uint_eq(occonfig_object_mismatch_count(test_keep(parsed->object)), 0);    \
        read_##type(parsed);                                                                \
        ASSERT_OK(occonfig_build_##type(&rebuilt, parsed, &test_error));                    \
        ck_assert(occonfig_object_equal(test_keep(rebuilt->object), built->object));        \
    }

#endif
