/* Reading, writing, building and editing objects. */
#include <iconv.h>

#include <occonfig/json-c.h>
#include <occonfig/occonfig.h>

#include "trial.h"

#define NETWORK "apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}"

static const struct {
    const char *text;
    occonfig_code code;
} texts[] = {
    {"{\"apiVersion\":\"config.openshift.io/v1\",\"kind\":\"ProxyList\",\"items\":[{\"spec\":"
     "{\"noProxy\":\"\\u00e9\",\"noProxy\":1.5,\"readinessEndpoints\":[\"a\",2]}},{}]} [1]"},
    {"\xEF\xBB\xBF%YAML 1.1\n---\na: &a {b: !!binary YQ==, 1: \"\\u00e9\"}\nc:\n  <<: *a\n"
     "  d: |\n    text\n---\n\xEF\xBB\xBF{" NETWORK ", spec: {clusterNetwork: [{cidr: []}]}}"},
    {"{kind: List, items: [{" NETWORK "}, {kind: List, items: [{}]}]}"},
    {"{\"a\": \"\\n\xC3\xA9\"}"},
    {"a: 'it''s'\n"},
    {"{\"a\": [1, 2}", OCCONFIG_ESYNTAX},
    {"a:\n\tb: 1", OCCONFIG_ESYNTAX},
};

static const occonfig_object *subject;
static const char *path;
static int row;

static void parse(void)
{
    occonfig_parse_options options = {sizeof options, .kind = "Proxy", .unwrap_lists = true};
    const occonfig_objects *objects;

    STEP_FAILS(occonfig_load_all(&objects, path, &options, &test_error), texts[row].code);
    for (size_t i = 0; objects && i < objects->len; i++)
        see_object(occonfig_object_ref(objects->items[i]));
    occonfig_objects_free(objects);
}

TEST_EACH(parsing, texts)
{
    row = _i;
    path = test_write("input", texts[row].text);
    EXHAUST(parse);
}

/* Wider than the JSON reader's first stack, and than a map that needs no index. */
TEST(a_wide_map_with_repeated_keys)
{
    const char *members = "";

    for (int i = 0; i < 400; i++)
        members = test_format("%s\"k%d\":%d,", members, i % 390, i);
    row = 0;
    path = test_write("input", test_format("{\"a\":{%s\"z\":0}}", members));
    EXHAUST(parse);
}

static void parse_utf16(void)
{
    static const char text[] = "\xFF\xFE{\0a\0:\0 \0\xE9\0}\0";
    const occonfig_object *object;

    STEP(occonfig_parse(&object, text, sizeof text - 1, NULL, &test_error));
    see_object(object);
}

TEST(utf16)
{
    iconv_t loaded = iconv_open("UTF-8", "UTF-16"); /* so that libc's loader is not on trial */

    EXHAUST(parse_utf16);
    iconv_close(loaded);
}

static void serialize(void)
{
    const occonfig_object *copy;
    json_object *json;
    char *text;

    for (occonfig_format format = 0; format <= OCCONFIG_FORMAT_YAML; format++) {
        STEP(occonfig_object_serialize(&text, NULL, subject, format, &test_error));
        see_text(text);
    }
    STEP(occonfig_object_from_value(&copy, occonfig_object_value(subject), &test_error));
    see_object(copy);
    STEP(occonfig_value_to_json_c(&json, occonfig_object_value(subject), &test_error));
    STEP(occonfig_object_from_json_c(&copy, json, &test_error));
    json_object_put(json);
    see_object(copy);
}

static void save(void)
{
    const occonfig_object *saved;

    STEP(occonfig_object_save(subject, path, OCCONFIG_FORMAT_JSON, &test_error));
    STEP(occonfig_load(&saved, path, NULL, &test_error));
    see_object(saved);
}

TEST(writing)
{
    subject = test_parse("{a: [1, 2.5, null, true, '1', \"x\\ny\"], b: {}, c: {d: [[]]}, e: 1,"
                         " n: \"a\\u202E\","
                         " f: 1, g: 1, h: 1, i: 1, j: 1, k: 1, l: 1, m: 1}");
    path = test_write("saved", "old");
    EXHAUST(serialize);
    EXHAUST(save);
}

static void build(void)
{
    const occonfig_v1_network *old, *made;
    occonfig_v1_network fields = {
        .metadata = &(occonfig_meta_v1_object_meta){.labels = OCCONFIG_STRING_MAP({"c", "d"})},
        .spec = &(occonfig_v1_network_spec){.service_network = OCCONFIG_STRINGS("z")},
    };

    STEP(occonfig_as_v1_network(&old, subject, &test_error));
    STEP(occonfig_build_v1_network(&made, old, &test_error));
    see_object(made->object);
    STEP(occonfig_merge_v1_network(&made, old, &fields, &test_error));
    see_object(made->object);
    occonfig_object_unref(old->object);
}

static void edit(void)
{
    const occonfig_object *edited, *patch;

    STEP(occonfig_object_set_string(&edited, subject, "/status/networkType", "a", NULL,
                                    &test_error));
    see_object(edited);
    STEP(occonfig_object_set_json(&edited, subject, "/spec/clusterNetwork/-", "{\"cidr\": \"a\"}",
                                  NULL, &test_error));
    see_object(edited);
    STEP(occonfig_object_remove(&edited, subject, "/spec/clusterNetwork/0", &test_error));
    see_object(edited);
    STEP(occonfig_object_patch_json(&edited, subject, "{\"spec\": {\"later\": null}}", NULL,
                                    &test_error));
    STEP(occonfig_object_diff(&patch, subject, edited, &test_error));
    see_object(edited);
    see_object(patch);
}

static void refuse_edits(void)
{
    const occonfig_object *edited;

    STEP_FAILS(occonfig_object_set_int(&edited, subject, "/spec/networkType", 1, NULL, &test_error),
               OCCONFIG_ETYPE);
    STEP_FAILS(occonfig_object_set_bool(&edited, subject, "/spec/netwrkType", 1, NULL, &test_error),
               OCCONFIG_EINVALID);
    STEP_FAILS(occonfig_object_check_types(subject, "spec", &test_error), OCCONFIG_ETYPE);
    STEP(occonfig_object_check_types(subject, "spec.clusterNetwork[0].cidr", &test_error));
}

TEST(changing)
{
    subject = test_parse("{" NETWORK ", spec: {later: [1], serviceNodePortRange: 7,"
                         " clusterNetwork: [{cidr: 10.0.0.0/14}]}}");
    EXHAUST(build);
    EXHAUST(edit);
    EXHAUST(refuse_edits);
}

static void explain(void)
{
    occonfig_explain_options options = {sizeof options, .recursive = true};
    const occonfig_kind *kind = occonfig_kind_find("apiserver");
    const occonfig_field *field;

    STEP(occonfig_explain(&field, kind, "spec.audit", &options, &test_error));
    SEE(field, occonfig_field_free);
    STEP_FAILS(occonfig_explain(&field, kind, "spec.audt", NULL, &test_error), OCCONFIG_EABSENT);
}

TEST(explaining)
{
    EXHAUST(explain);
}
