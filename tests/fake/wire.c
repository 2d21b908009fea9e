/* The HTTP face, as a function. Real clients try it in tests/serve. */
#include <unistd.h>

#include <occonfig/http.h>

#include "objects.h"

#define MAPS "/api/v1/namespaces/default/configmaps"
#define CONFIG "/apis/config.openshift.io/v1"
#define AS_TABLE "Accept: application/json;as=Table;v=v1;g=meta.k8s.io,application/json"
#define APPLY "Content-Type: application/apply-patch+yaml"
#define MERGE "Content-Type: application/merge-patch+json"
#define MAP_A "{\"apiVersion\": \"v1\", \"kind\": \"ConfigMap\", \"metadata\": {\"name\": \"a\"}}"

static occonfig_fake *fake;
static const char *user;
static occonfig_http_response *last;

static void free_fake(void *made)
{
    occonfig_fake_free(made);
    fake = NULL;
    user = NULL;
}

static void free_response(void *response)
{
    occonfig_http_response_free(response);
}

static occonfig_fake *the_fake(void)
{
    if (!fake) {
        ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
        test_defer(free_fake, fake);
    }
    return fake;
}

static void put(const char *text)
{
    ASSERT_OK(occonfig_fake_put(the_fake(), test_parse(text), &test_error));
}

static void put_map(const char *name)
{
    put(test_format("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}}", name));
}

/* Sets `last`, and returns its body unless that is a watch's. `header` and `body` may be NULL. */
static const occonfig_object *ask(const char *method, const char *target, const char *header,
                                  const char *body)
{
    const occonfig_strings headers = {header != NULL, &header};
    const occonfig_http_request request = {sizeof request,          method, target, &headers, body,
                                           body ? strlen(body) : 0, user};

    ASSERT_OK(occonfig_fake_respond(&last, the_fake(), &request, &test_error));
    test_defer(free_response, last);
    return last->is_watch ? NULL : test_parse(last->body);
}

static const occonfig_object *get(const char *target)
{
    return ask("GET", target, NULL, NULL);
}

static const char *string_at(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_string(value_at(object, pointer));
}

static const char *version_now(void)
{
    return string_at(get(MAPS), "/metadata/resourceVersion");
}

/* The events that are ready, as a list. */
static const occonfig_object *events_of(occonfig_http_response *watch)
{
    const char *lines;
    size_t len;

    ASSERT_OK(occonfig_http_response_next(&lines, &len, watch, -1, &test_error));
    char *list = test_format("{events: [%s]}", lines);
    for (char *end; (end = strchr(list, '\n'));)
        *end = ',';
    return test_parse(list);
}

static const struct {
    const char *method, *target, *header, *body;
    int status;
    const char *words;
} refused[] = {
    {"GET", "api", .status = 400, "does not start with /"},
    {"GET", MAPS "/%ff", .status = 400, "path is not UTF-8"},
    {"GET", MAPS "?a=%0", .status = 400, "query is not UTF-8"},
    {"GET", MAPS "/a%00b", .status = 400, "path is not UTF-8"},
    {"GET", "/metrics", .status = 404, "could not find"},
    {"GET", "/apis/absent.test", .status = 404, "could not find"},
    {"GET", "/apis//v1/configmaps", .status = 404, "could not find"},
    {"GET", MAPS "/a/status/more", .status = 404, "could not find"},
    {"GET", "/api/v1/watch/configmaps", .status = 404, "not modelled"},
    {"GET", "/openapi/v2", .status = 404, "not modelled"},
    {"GET", "/api/v1/namespaces/default/pods/a/log", .status = 405, "pods/log is not modelled"},
    {"GET", "/api/v1/nodes/a/proxy/stats/summary", .status = 405, "nodes/proxy is not modelled"},
    {"GET", "/apis/authentication.k8s.io/v1/selfsubjectreviews", .status = 405, ""},
    {"POST", "/version", .status = 405, "can only be read"},
    {"PUT", MAPS, NULL, MAP_A, 405, "does not allow this method"},
    {"TRACE", MAPS, .status = 405, "does not allow this method"},
    {"GET", MAPS "?limit=many", .status = 400, "limit must be a number"},
    {"GET", MAPS "?continue=x", .status = 400, "continue token"},
    {"GET", MAPS "?continue=1-1", .status = 410, "start the list again"},
    {"GET", MAPS "?resourceVersion=999", .status = 504, "Too large resource version"},
    {"GET", MAPS "?resourceVersion=1&resourceVersionMatch=Exact", .status = 410, "not modelled"},
    {"GET", MAPS "?watch=1&sendInitialEvents=true", .status = 422, "NotOlderThan"},
    {"GET", MAPS "?watch=1&labelSelector=%3D", .status = 400, ""},
    {"GET", MAPS, "Impersonate-Group: a", .status = 400, "without a user"},
    {"GET", MAPS, "impersonate-user: ann", .status = 403, "User \"ann\" cannot list"},
    {"POST", MAPS, .status = 400, "no body"},
    {"POST", MAPS, NULL, "{", 400, "the body:1:"},
    {"POST", MAPS, NULL, "[]", 400, "must be an object"},
    {"POST", MAPS, "Content-Type: text/plain", MAP_A, 415, "text/plain"},
    {"POST", MAPS, "Content-Type: application/yaml", "a: 1\n---\nb: 2", 400, "2 documents"},
    {"POST", MAPS "?dryRun=true", NULL, MAP_A, 422, "must be All"},
    {"POST", MAPS "?fieldValidation=strict", NULL, MAP_A, 422, "Strict"},
    {"POST", MAPS, NULL, "{\"metadata\": {\"namespace\": \"b\"}}", 400, "namespace (b) does not"},
    {"POST", "/api/v1/namespaces/default/secrets", NULL, MAP_A, 400, "kind (ConfigMap) does not"},
    {"POST", "/api/v1/namespaces/absent/configmaps", NULL, MAP_A, 404, "\"absent\" not found"},
    {"POST", CONFIG "/proxies", NULL, "{}", 400, "needs an apiVersion and a kind"},
    {"PUT", MAPS "/b", NULL, MAP_A, 400, "name (a) does not match"},
    {"PATCH", MAPS "/a", NULL, "{}", 415, "merge-patch"},
    {"PATCH", MAPS "/a", APPLY, MAP_A, 422, "fieldManager"},
    {"PATCH", MAPS "/a?force=true", MERGE, "{}", 422, "only an apply"},
};

TEST_EACH(a_refusal_is_a_status_that_names_the_cause, refused)
{
    const occonfig_object *status =
        ask(refused[_i].method, refused[_i].target, refused[_i].header, refused[_i].body);

    ck_assert_msg(last->status == refused[_i].status, "%s", last->body);
    ck_assert_str_eq(occonfig_object_kind(status), "Status");
    ck_assert_int_eq(occonfig_value_int(value_at(status, "/code")).value, last->status);
    ASSERT_CONTAINS(string_at(status, "/message"), refused[_i].words);
}

TEST(injected_faults_and_the_log_work_over_http)
{
    const occonfig_calls *calls;

    ASSERT_OK(occonfig_fake_inject(the_fake(), OCCONFIG_ETIMEOUT, NULL, &test_error));
    ck_assert_str_eq(string_at(get(MAPS), "/reason"), "Timeout");
    get(MAPS "?fieldSelector=metadata.name%3Da");
    ASSERT_OK(occonfig_fake_calls(&calls, fake, &test_error));
    ck_assert_int_eq(calls->items[0]->code, OCCONFIG_ETIMEOUT);
    ck_assert_str_eq(calls->items[1]->name, "a");
    occonfig_calls_free(calls);
}

TEST(pages_show_the_moment_of_the_first)
{
    put_map("a");
    put_map("b");
    put_map("c");
    const occonfig_object *first = get(MAPS "?limit=2");
    const char *rest = test_format("?limit=2&continue=%s", string_at(first, "/metadata/continue"));

    ASSERT_VALUE(value_at(first, "/metadata/remainingItemCount"), "1");
    ask("DELETE", MAPS "/c", NULL, NULL);
    put_map("d");
    const occonfig_object *second = get(test_format(MAPS "%s", rest));
    ck_assert_uint_eq(occonfig_object_item_count(second), 1);
    ck_assert_str_eq(string_at(second, "/items/0/metadata/name"), "c");
    ck_assert_str_eq(string_at(second, "/metadata/resourceVersion"),
                     string_at(first, "/metadata/resourceVersion"));
    ck_assert_ptr_null(string_at(second, "/metadata/continue"));

    /* A token is no way around RBAC. */
    get(test_format("/api/v1/namespaces/default/secrets%s", rest));
    ck_assert_int_eq(last->status, 410);
    user = "ann";
    get(test_format(MAPS "%s", rest));
    ck_assert_int_eq(last->status, 403);
}

TEST(a_table_has_a_stored_crd_s_columns)
{
    put("{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,"
        "metadata: {name: cats.pets.test}, spec: {group: pets.test, scope: Cluster,"
        "names: {kind: Cat, plural: cats, shortNames: [c]}, versions: [{name: v1, served: true,"
        "storage: true, additionalPrinterColumns: [{name: Lives, type: integer, jsonPath: .lives}],"
        "schema: {openAPIV3Schema: {type: object, properties: {lives: {type: integer}}}}}]}}");
    put("{apiVersion: pets.test/v1, kind: Cat, metadata: {name: tom}, lives: 9}");

    const occonfig_object *table = ask("GET", "/apis/pets.test/v1/cats", AS_TABLE, NULL);
    ASSERT_VALUE(value_at(table, "/rows/0/cells"), "[tom, 9]");
    ck_assert_str_eq(string_at(table, "/rows/0/object/kind"), "PartialObjectMetadata");
    table = ask("GET", "/apis/pets.test/v1/cats/tom?includeObject=Object", AS_TABLE, NULL);
    ASSERT_VALUE(value_at(table, "/rows/0/object/lives"), "9");
    ASSERT_VALUE(value_at(get("/apis/pets.test/v1"), "/resources/0/shortNames"), "[c]");
}

TEST(a_group_prefers_its_most_stable_version)
{
    put("{apiVersion: pets.test/v1beta1, kind: Cat, metadata: {name: a}}");
    put("{apiVersion: pets.test/v1, kind: Dog, metadata: {name: a}}");
    put("{apiVersion: pets.test/v2alpha1, kind: Cat, metadata: {name: a}}");
    const occonfig_object *group = get("/apis/pets.test/");

    ck_assert_str_eq(string_at(group, "/preferredVersion/version"), "v1");
    ck_assert_str_eq(string_at(group, "/versions/2/groupVersion"), "pets.test/v2alpha1");
}

TEST(initial_events_end_with_a_bookmark)
{
    put_map("a");
    const char *version = version_now();
    get(MAPS "?watch=True&sendInitialEvents=true&resourceVersionMatch=NotOlderThan"
             "&allowWatchBookmarks=true");
    put_map("b");
    const occonfig_object *got = events_of(last);

    ck_assert_str_eq(string_at(got, "/events/0/object/metadata/name"), "a");
    ASSERT_VALUE(
        value_at(got, "/events/1"),
        test_format("{type: BOOKMARK, object: {apiVersion: v1, kind: ConfigMap, metadata: {"
                    "resourceVersion: '%s',"
                    "annotations: {k8s.io/initial-events-end: 'true'}}}}",
                    version));
    ck_assert_str_eq(string_at(got, "/events/2/object/metadata/name"), "b");
}

TEST(a_quiet_watch_outlasts_other_changes_and_ends_with_a_bookmark)
{
    get(CONFIG "/proxies?watch=1&allowWatchBookmarks=true&timeoutSeconds=1");
    occonfig_http_response *watch = last;

    for (int i = 0; i < 4200; i++)
        put(test_format("{apiVersion: pets.test/v1, kind: Cat, metadata: {name: a}, age: %d}", i));
    ck_assert_str_eq(string_at(events_of(watch), "/events/0/object/metadata/resourceVersion"),
                     version_now());
    ASSERT_VALUE(value_at(events_of(watch), "/events"), "[]");
}

TEST(a_watch_from_before_a_restart_has_expired)
{
    const char *version = version_now();

    put_map("a");
    occonfig_fake_restart(fake);
    get(test_format(MAPS "?watch=1&resourceVersion=%s", version));
    const occonfig_object *got = events_of(last);
    ck_assert_str_eq(string_at(got, "/events/0/type"), "ERROR");
    ASSERT_VALUE(value_at(got, "/events/0/object/code"), "410");
}

TEST(a_descriptor_ends_the_wait_for_events)
{
    const char *lines;
    size_t len;
    int ends[2];

    get(MAPS "?watch=1");
    ck_assert_int_eq(pipe(ends), 0);
    close(ends[1]);
    ASSERT_FAILS(occonfig_http_response_next(&lines, &len, last, ends[0], &test_error),
                 OCCONFIG_ECANCELED, "canceled");
    close(ends[0]);
    put_map("a");
    ck_assert_str_eq(string_at(events_of(last), "/events/0/type"), "ADDED");
}

TEST(impersonation_takes_a_right)
{
    const occonfig_need need = {"impersonate", "serviceaccounts", "app", NULL, "", "shop"};
    const char *header = "Impersonate-User: system:serviceaccount:shop:app";

    user = "ann";
    ASSERT_CONTAINS(string_at(ask("GET", MAPS, header, NULL), "/message"),
                    "\"ann\" cannot impersonate resource \"serviceaccounts\"");
    ASSERT_OK(occonfig_fake_grant(fake, "ann", &need, 1, &test_error));
    ASSERT_CONTAINS(string_at(ask("GET", MAPS, header, NULL), "/message"),
                    "shop:app\" cannot list");
}

TEST(warnings_are_headers)
{
    ask("POST", MAPS, "User-Agent: tool/1.0", "{\"metadata\": {\"name\": \"a\"}, \"b\\n\": 1}");
    ck_assert_int_eq(last->status, 201);
    ck_assert_str_eq(string_at(test_parse(last->body), "/metadata/name"), "a");
    ASSERT_CONTAINS(last->headers->items[1], "Warning: 299 - \"unknown field \\\"b");
    ck_assert_ptr_null(strchr(last->headers->items[1], '\n'));

    ask("POST", "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations", NULL,
        "{\"metadata\": {\"name\": \"a\"}}");
    ASSERT_CONTAINS(last->headers->items[1], "never run");
}

TEST(a_dry_run_in_a_delete_s_body_deletes_nothing)
{
    put_map("a");
    ask("DELETE", MAPS "/a", NULL, "{\"dryRun\": [\"All\"]}");
    ck_assert_int_eq(last->status, 200);
    ck_assert_str_eq(occonfig_object_name(get(MAPS "/a")), "a");
}

TEST(a_namespace_takes_its_own_objects_with_it)
{
    static const char *const namespaces[] = {"a", "b", "c"};

    for (size_t i = 0; i < 3; i++)
        put(test_format("{apiVersion: v1, kind: ConfigMap, metadata: {name: m, namespace: %s}}",
                        namespaces[i]));
    ask("DELETE", "/api/v1/namespaces/b", NULL, NULL);
    for (size_t i = 0; i < 3; i++) {
        get(test_format("/api/v1/namespaces/%s/configmaps/m", namespaces[i]));
        ck_assert_int_eq(last->status, i == 1 ? 404 : 200);
    }
}

TEST(a_scale_has_its_workload_s_selector_as_text)
{
    static const char scale[] = "/apis/apps/v1/namespaces/default/deployments/d/scale";

    get(scale);
    ck_assert_int_eq(last->status, 404);
    put("{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {selector: {"
        "matchLabels: {a: v}, matchExpressions: [{key: b, operator: In, values: [v, w]},"
        " {key: c, operator: NotIn, values: [v]}, {key: d, operator: DoesNotExist},"
        " {key: e, operator: Exists}]}, template: {metadata: {labels: {a: v, b: v, e: v}},"
        " spec: {containers: [{name: c, image: i}]}}}}");
    ck_assert_str_eq(string_at(get(scale), "/status/selector"), "a=v,b in (v,w),c notin (v),!d,e");
}

TEST(past_ten_updaters_the_oldest_become_one)
{
    const occonfig_object *map = NULL;
    size_t ancient_keys = 0;

    ask("POST", MAPS "?fieldManager=m10", NULL,
        "{\"metadata\": {\"name\": \"a\"}, \"data\": {\"k10\": \"v\"}}");
    for (int i = 11; i < 22; i++)
        map = ask("PATCH", test_format(MAPS "/a?fieldManager=m%d", i), MERGE,
                  test_format("{\"data\": {\"k%d\": \"v\"}}", i));

    const occonfig_value *entries = value_at(map, "/metadata/managedFields");
    ck_assert_uint_eq(occonfig_value_len(entries), 10);
    for (size_t i = 0; i < 10; i++) {
        const char *entry = test_format("/metadata/managedFields/%zu", i);
        if (occonfig_object_has(map, test_format("%s/manager", entry), "ancient-changes"))
            for (int key = 10; key < 22; key++)
                ancient_keys += occonfig_object_has(
                    map, test_format("%s/fieldsV1/f:data/f:k%d", entry, key), NULL);
    }
    ck_assert_uint_eq(ancient_keys, 3);
}

#define PROTOBUF(rest, cause)                         \
    {                                                 \
        "k8s\0" rest, sizeof("k8s\0" rest) - 1, cause \
    }
#define OF_A_MAP "\n\017\n\002v1\022\011ConfigMap"

static const struct {
    const char *body;
    size_t len;
    const char *cause;
} bad_protobuf[] = {
    PROTOBUF("\n\005a", "runs past the end"),
    PROTOBUF("\010\377\377\377\377\377\377\377\377\377\377\001", "a number is too long"),
    PROTOBUF("\002\000", "the number 0"),
    PROTOBUF("\013", "unknown wire type"),
    PROTOBUF("\010\001", "wrong wire type"),
    PROTOBUF(OF_A_MAP "\022\005\n\003\n\001\377", "not valid UTF-8"),
    PROTOBUF(OF_A_MAP "\032\004gzip", "has an encoding"),
};

TEST_EACH(malformed_protobuf_is_refused_with_its_cause, bad_protobuf)
{
    const char *type = "Content-Type: application/vnd.kubernetes.protobuf";
    const occonfig_strings headers = {1, &type};
    const occonfig_http_request request = {
        sizeof request, "POST", MAPS, &headers, bad_protobuf[_i].body, bad_protobuf[_i].len};

    ASSERT_OK(occonfig_fake_respond(&last, the_fake(), &request, &test_error));
    test_defer(free_response, last);
    ck_assert_int_eq(last->status, 400);
    ASSERT_CONTAINS(last->body, bad_protobuf[_i].cause);
}
