/* The options, the result and the failures of the calls. */
#include <pthread.h>

#include "verdicts.h"

static const char mixed[] = WIDGET "spec: {count: 0, flag: null, other: 1, tuning: {mode: M}}\n"
                                   "status: {phase: Lost}\n";

TEST(a_verdict_has_its_json_form_and_outlives_its_arguments)
{
    static const char text[] = WIDGET "spec: {count: 0, fixed: a, tuning: {}, flga: true}";
    const occonfig_schema *schema;
    const occonfig_object *object;
    const occonfig_verdict *verdict;
    occonfig_parse_options named = {.size = sizeof(named), .file = "w\xFF.yaml"};
    occonfig_validate_options options = {
        .size = sizeof(options), .item = "items[1]", .allow_unknown_fields = true};
    ASSERT_OK(occonfig_schema_load(&schema, test_fixture("validate"), NULL, &test_error));
    ASSERT_OK(occonfig_parse(&object, text, sizeof(text) - 1, &named, &test_error));
    ASSERT_OK(occonfig_validate(&verdict, schema, object, &options, &test_error));
    occonfig_object_unref(object);
    occonfig_schema_unref(occonfig_schema_ref(schema));
    occonfig_schema_unref(schema);

    ASSERT_VALUE(verdict->raw,
                 "file: 'w\\xff.yaml'\nitem: items[1]\nkind: Widget\nname: w\nvalid: false\n"
                 "causes: [{field: spec.count, reason: FieldValueInvalid, line: 4, column: 15,"
                 "  depth: schema, message: 'must be at least 1, not 0'}]\n"
                 "warnings: [{field: spec.flga, reason: UnknownField, line: 4, column: 40,"
                 "  message: 'unknown field \"flga\"; did you mean \"flag\"?',"
                 "  depth: schema, hint: 'did you mean \"flag\"?'}]\n"
                 "notChecked: [{field: spec.fixed, reason: NeedsOldObject, line: 4, column: 25,"
                 "  depth: schema, message: 'needs the old object: cannot change'}]\n"
                 "object: {apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec:"
                 "  {count: 0, fixed: a, tuning: {mode: Auto, inner: {steps: [1], depth: 3}}}}");
    occonfig_verdict_free(verdict);
    occonfig_verdict_free(NULL);
}

TEST(prunes_alone_and_defaults_alone)
{
    const occonfig_object *result;
    ASSERT_OK(occonfig_prune(&result, test_widgets(), test_parse(mixed), &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(result)),
                 WIDGET "spec: {count: 0, tuning: {mode: M}}\nstatus: {phase: Lost}");

    ASSERT_OK(occonfig_apply_defaults(&result, test_widgets(), test_parse(mixed), &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(result)),
                 WIDGET "spec: {count: 0, flag: null, other: 1,"
                        "  tuning: {mode: M, inner: {steps: [1], depth: 3}}}\n"
                        "status: {phase: Lost, since: never}");

    ASSERT_FAILS(occonfig_prune(&result, test_widgets(), test_parse(CONFIG("Proxy")), &test_error),
                 OCCONFIG_ENOTSERVED, "no kind \"Proxy\"");
    ck_assert_ptr_null(result);
}

static const occonfig_verdict *judge_part(const char *text, occonfig_part part)
{
    return test_judge(test_widgets(), test_parse(text), (occonfig_validate_options){.part = part});
}

TEST(checks_spec_or_status_alone)
{
    const occonfig_verdict *spec = judge_part(mixed, OCCONFIG_PART_SPEC);
    ck_assert_str_eq(test_list(spec->causes), "spec.count Invalid, spec.other UnknownField");
    ck_assert_str_eq(test_list(spec->not_checked), " OutsidePart");
    ck_assert_str_eq(test_list(judge_part(mixed, OCCONFIG_PART_STATUS)->causes),
                     "status.phase NotSupported");

    static const char bare[] = "{apiVersion: example.com/v1, kind: Widget, spec: {count: 1}}";
    ck_assert(judge_part(bare, OCCONFIG_PART_SPEC)->valid);
    ck_assert_str_eq(test_list(judge_part(bare, OCCONFIG_PART_STATUS)->causes), "status Required");
}

static const char *causes_of_update(const char *old_metadata, const char *metadata)
{
    static const char form[] = "{apiVersion: example.com/v1, kind: Widget, metadata: {%s}}";
    occonfig_validate_options options = {.request = OCCONFIG_REQUEST_UPDATE,
                                         .old = test_parse(test_format(form, old_metadata))};
    return test_list(
        test_judge(test_widgets(), test_parse(test_format(form, metadata)), options)->causes);
}

TEST(an_update_keeps_the_objects_identity)
{
    static const char old[] = "name: w, uid: a, resourceVersion: '2'";
    ck_assert_str_eq(causes_of_update(old, "name: w"), "");
    ck_assert_str_eq(causes_of_update(old, ""), "metadata.name Required");
    ck_assert_str_eq(causes_of_update(old, "name: v, uid: b, resourceVersion: '1'"),
                     "metadata.name Invalid, metadata.uid Invalid, "
                     "metadata.resourceVersion Invalid");

    static const char dying[] = "name: w, finalizers: [a, b], "
                                "deletionTimestamp: '2024-01-01T00:00:00Z'";
    ck_assert_str_eq(causes_of_update(dying, "name: w, finalizers: [b]"), "");
    ck_assert_str_eq(causes_of_update(dying, "name: w, finalizers: [c]"),
                     "metadata.finalizers Forbidden");
    ck_assert_str_eq(causes_of_update(old, test_format("name: w, annotations: {a: b%0262144d}", 0)),
                     "metadata.annotations TooLong");
}

static occonfig_code attempt(const char *text, occonfig_request request, const char *old)
{
    const occonfig_verdict *verdict;
    occonfig_validate_options options = {
        .size = sizeof(options), .request = request, .old = old ? test_parse(old) : NULL};
    return occonfig_validate(&verdict, test_schema_of("{type: object}"), test_parse(text), &options,
                             &test_error);
}

TEST(refuses_what_it_cannot_judge)
{
    ASSERT_FAILS(attempt(WIDGET, OCCONFIG_REQUEST_UPDATE, NULL), OCCONFIG_EARGUMENT, "old object");
    ASSERT_FAILS(attempt(WIDGET, OCCONFIG_REQUEST_CREATE, WIDGET), OCCONFIG_EARGUMENT, "old");
    ASSERT_FAILS(attempt(WIDGET, (occonfig_request)9, NULL), OCCONFIG_EARGUMENT, "no such request");
    ASSERT_FAILS(attempt(WIDGET, OCCONFIG_REQUEST_UPDATE, CONFIG("Proxy")), OCCONFIG_EKIND,
                 "is no Widget");
    ASSERT_FAILS(attempt(WIDGET, OCCONFIG_REQUEST_STATUS, WIDGET), OCCONFIG_ENOTSERVED,
                 "no status subresource");
    ASSERT_FAILS(attempt("{apiVersion: v1, kind: List, items: []}", OCCONFIG_REQUEST_STORED, NULL),
                 OCCONFIG_EKIND, "each of its items");
}

typedef struct shared_work {
    const occonfig_schema *schema;
    const occonfig_object *object;
} shared_work;

static void *count_causes(void *data)
{
    const shared_work *work = data;
    const occonfig_verdict *verdict;
    if (occonfig_validate(&verdict, work->schema, work->object, NULL, NULL) != OCCONFIG_OK)
        return NULL;
    bool right = verdict->causes->len == 3;
    occonfig_verdict_free(verdict);
    return right ? data : NULL;
}

TEST_TIMES(threads_share_a_schema_that_is_not_compiled_yet, 4)
{
    shared_work work = {test_widgets(), test_parse(WIDGET "spec: {word: a1, odds: [2], x: 1}")};
    pthread_t threads[8];
    for (size_t i = 0; i < 8; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, count_causes, &work), 0);
    for (size_t i = 0; i < 8; i++) {
        void *result;
        pthread_join(threads[i], &result);
        ck_assert_ptr_nonnull(result);
    }
}
