/* The fake's HTTP face, and tables. */
#include <occonfig/occonfig.h>

#include "trial.h"

#define MAPS "/api/v1/namespaces/default/configmaps"

static occonfig_fake_options options = {sizeof options, .now = 1};
static const occonfig_object *seeds;

static const struct {
    const char *method, *target, *header, *body;
} requests[] = {
    {"GET", "/apis/apps/v1"},
    {"GET", "/openapi/v3/apis/coordination.k8s.io/v1"},
    {"GET", MAPS "?limit=1", "Accept: application/json;as=Table"},
    {"GET", MAPS "/a", "Accept: application/json;as=PartialObjectMetadata"},
    {"GET", MAPS, "Impersonate-User: system:serviceaccount:a:b"},
    {"GET", MAPS "?limit=x"},
    {"POST", MAPS "?dryRun=All", "Content-Type: application/yaml", "{metadata: {name: c}, d: 1}"},
    {"DELETE", MAPS "/a?dryRun=All"},
};

static void release_schema(void *schema)
{
    occonfig_schema_unref(schema);
}

static void respond(void)
{
    const occonfig_table_options then = {sizeof then, 1};
    const occonfig_object *table;
    occonfig_http_response *response;
    occonfig_fake *fake;

    ASSERT_OK(occonfig_fake_new(&fake, &options, &test_error));
    ASSERT_OK(occonfig_fake_put(fake, seeds, &test_error));
    for (size_t i = 0; i < sizeof requests / sizeof *requests; i++) {
        const char *body = requests[i].body;
        const occonfig_strings headers = {requests[i].header != NULL, &requests[i].header};
        const occonfig_http_request request = {
            sizeof request, requests[i].method,     requests[i].target, &headers,
            body,           body ? strlen(body) : 0};

        STEP(occonfig_fake_respond(&response, fake, &request, &test_error));
        see_text(strndup(response->body, 80));
        see_text(strdup(response->headers->items[response->headers->len - 1]));
        occonfig_http_response_free(response);
    }
    STEP(occonfig_table_of(&table, seeds, &then, &test_error));
    see_object(table);
    occonfig_fake_free(fake);
}

TEST(answering_http)
{
    const occonfig_schema_options oldest = {sizeof oldest, "4.16"};

    ASSERT_OK(occonfig_schema_builtin(&options.schema, &oldest, &test_error));
    test_defer(release_schema, (void *)options.schema);
    seeds = test_parse("{apiVersion: v1, kind: ConfigMapList, items: ["
                       "{metadata: {name: a}}, {metadata: {name: b}}]}");
    EXHAUST(respond);
}

static void tabulate(void)
{
    const occonfig_table_options then = {sizeof then, 1800000000};
    const occonfig_object *table;

    STEP(occonfig_table_of(&table, seeds, &then, &test_error));
    see_object(table);
}

static const char *const listed[] = {
    "{apiVersion: v1, kind: PodList, items: [{metadata: {name: a, creationTimestamp: never},"
    " status: {initContainerStatuses: [{state: {waiting: {reason: Stuck}}}]}},"
    " {metadata: {name: b}, status: {initContainerStatuses: [{}], containerStatuses:"
    " [{restartCount: 1, lastState: {terminated: {finishedAt: '2027-01-15T07:57:30Z'}}}]}}]}",
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 1, nodePort: 2}]}}",
    "{apiVersion: config.openshift.io/v1, kind: ClusterOperator, metadata: {name: a},"
    " status: {conditions: [{type: Degraded, status: 'True', message: m}]}}",
};

TEST(cells)
{
    for (size_t i = 0; i < sizeof listed / sizeof *listed; i++) {
        seeds = test_parse(listed[i]);
        EXHAUST(tabulate);
    }
}
