/* Seeded properties: what is written reads back, and json-c agrees on what it means. */
#include <math.h>

#include <json-c/json_c_version.h>
#include <json-c/json_tokener.h>

#include <occonfig/json-c.h>

#include "random_value.h"
#include "test.h"

static const occonfig_format formats[] = {OCCONFIG_FORMAT_JSON, OCCONFIG_FORMAT_JSON_INDENTED,
                                          OCCONFIG_FORMAT_YAML};

TEST_EACH(what_is_written_reads_back, formats)
{
    for (int run = 0; run < 400; run++) {
        const occonfig_value *value = occonfig_object_value(test_random_object());
        const char *text = test_serialize(value, formats[_i]);

        ASSERT_VALUE(value, text);
        ck_assert_str_eq(test_serialize(test_value(text), formats[_i]), text);
    }
}

static void put(void *json)
{
    json_object_put(json);
}

static const occonfig_object *from_json_c(json_object *json)
{
    const occonfig_object *object;
    ASSERT_OK(occonfig_object_from_json_c(&object, json, &test_error));
    return test_keep(object);
}

TEST(json_c_agrees_in_both_directions)
{
    for (int run = 0; run < 400; run++) {
        const occonfig_object *object = test_random_object();
        json_object *json;

        ASSERT_OK(occonfig_value_to_json_c(&json, occonfig_object_value(object), &test_error));
        test_defer(put, json);
        ck_assert(occonfig_object_equal(from_json_c(json), object));
        ASSERT_VALUE(occonfig_object_value(object), json_object_to_json_string(json));
    }
}

TEST(json_c_reads_our_text)
{
    const char *text = "{\"a\":[1,-2.5,\"\\u0000é\\n\",null,true],\"b\":{\"\":9007199254740993}}";
    json_object *json = json_tokener_parse(test_serialize(test_value(text), OCCONFIG_FORMAT_JSON));

    ASSERT_VALUE(occonfig_object_value(from_json_c(test_defer(put, json))), text);
}

TEST(what_one_side_cannot_hold_is_refused)
{
    const occonfig_object *object;
    json_object *json;

    ASSERT_FAILS(occonfig_value_to_json_c(&json, test_value("{\"a\\u0000b\": 1}"), &test_error),
                 OCCONFIG_EUNSUPPORTED, "U+0000");
    json = test_defer(put, json_object_new_double(NAN));
    ASSERT_FAILS(occonfig_object_from_json_c(&object, json, &test_error), OCCONFIG_EARGUMENT,
                 "NaN");
    json = test_defer(put, json_object_new_string("\xFF"));
    ASSERT_FAILS(occonfig_object_from_json_c(&object, json, &test_error), OCCONFIG_EARGUMENT,
                 "UTF-8");
#if JSON_C_VERSION_NUM >= 14 << 8
    json = test_defer(put, json_object_new_uint64(UINT64_MAX));
    ck_assert(occonfig_value_float(occonfig_object_value(from_json_c(json))) == 0x1p64);
#endif
}
