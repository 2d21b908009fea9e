/* The answers in cases.yaml, which test_validate_live.py checks against a real server. */
#include "object/object.h"
#include "verdicts.h"

static const occonfig_object *widget(const occonfig_value *fields)
{
    const occonfig_object *object;
    const occonfig_value *metadata = occonfig_value_get(fields, "metadata");
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);
    occ_open_map(builder, NULL);
    OCC_EACH_MEMBER (member, fields)
        occ_put_value(builder, member->key.string, &member->value);
    occ_put_string(builder, "apiVersion", "example.com/v1");
    occ_put_string(builder, "kind", "Widget");
    occ_open_map(builder, "metadata");
    occ_put_string(builder, "name", "w");
    OCC_EACH_MEMBER (member, metadata)
        occ_put_value(builder, member->key.string, &member->value);
    occ_close(builder);
    occ_close(builder);
    ASSERT_OK(occ_draft_finish(&object, &draft, &test_error));
    return test_keep(object);
}

static void check_case(const occonfig_schema *schema, const occonfig_value *row)
{
    const occonfig_value *old = occonfig_value_get(row, "old");
    const occonfig_value *causes = occonfig_value_get(row, "causes");
    const occonfig_value *stored = occonfig_value_get(row, "stored");
    occonfig_validate_options options = {
        .old = old ? widget(old) : NULL,
        .request = occonfig_value_get(row, "request") ? OCCONFIG_REQUEST_STATUS
                   : old                              ? OCCONFIG_REQUEST_UPDATE
                                                      : OCCONFIG_REQUEST_CREATE,
        .allow_unknown_fields = true,
    };
    const occonfig_verdict *verdict =
        test_judge(schema, widget(occonfig_value_get(row, "new")), options);

    size_t line = occonfig_value_line(row);
    const char *found = test_format(", %s,", test_list(verdict->causes));
    ck_assert_msg(verdict->causes->len == occonfig_value_len(causes), "line %zu%s", line, found);
    OCC_EACH_ITEM (cause, causes)
        ck_assert_msg(strstr(found, test_format(", %s,", cause->string)), "line %zu%s", line,
                      found);
    if (stored)
        ck_assert_msg(occonfig_value_equal(verdict->object, occonfig_object_value(widget(stored))),
                      "line %zu: %s", line, test_serialize(verdict->object, OCCONFIG_FORMAT_JSON));
}

TEST(gives_the_servers_answers)
{
    const occonfig_schema *schema = test_widgets();
    const occonfig_object *file;
    ASSERT_OK(occonfig_load(&file, test_fixture("validate/cases.yaml"), NULL, &test_error));
    const occonfig_value *cases =
        occonfig_value_get(occonfig_object_value(test_keep(file)), "cases");
    ck_assert_uint_gt(occonfig_value_len(cases), 80);
    OCC_EACH_ITEM (row, cases)
        check_case(schema, row);
}
