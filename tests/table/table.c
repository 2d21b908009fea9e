#include <occonfig/table.h>

#include "objects.h"

#define MADE "metadata: {name: a, creationTimestamp: '2024-12-31T23:55:30Z'"
#define OBJECT(api_version, kind, rest) \
    "{apiVersion: " api_version ", kind: " kind ", " MADE "}, " rest "}"
#define POD(status) OBJECT("v1", "Pod", "spec: {containers: [{}, {}]}, status: {" status "}")

static const occonfig_object *table_of(const char *text)
{
    const occonfig_table_options options = {sizeof options, NEW_YEAR};
    const occonfig_object *table;

    ASSERT_OK(occonfig_table_of(&table, test_parse(text), &options, &test_error));
    return test_keep(table);
}

static const struct {
    const char *object, *cells;
} rows[] = {
    {OBJECT("config.openshift.io/v1", "Proxy", "spec: {}"), "[a, 4m30s]"},
    {OBJECT("example.com/v1", "Widget", "spec: {}"), "[a, 4m30s]"},
    {OBJECT("config.openshift.io/v1", "ClusterOperator",
            "status: {conditions: [{type: Progressing, status: 'True', message: moving},"
            "{type: Degraded, status: 'True', reason: Broken},"
            "{type: Available, status: true, lastTransitionTime: masked}]}"),
     "[a, null, 'true', 'True', 'True', <invalid>, Broken]"},
    {OBJECT("v1", "ConfigMap", "data: {a: b}, binaryData: {c: ZA==}"), "[a, '2', 4m30s]"},
    {"{apiVersion: v1, kind: Namespace, metadata: {name: a}}", "[a, null, <unknown>]"},
    {OBJECT("v1", "Service",
            "spec: {type: LoadBalancer, selector: {app: web},"
            "ports: [{port: 80, nodePort: 30080}, {port: 53, protocol: UDP}]}"),
     "[a, LoadBalancer, <none>, <pending>, '80:30080/TCP,53/UDP', 4m30s, app=web]"},
    {POD("phase: Pending"), "[a, 0/2, Pending, '0', 4m30s, <none>, <none>]"},
    {POD("phase: Pending, initContainerStatuses: [{state: {terminated: {exitCode: 0}}}, {}]"),
     "[a, 0/2, 'Init:1/2', '0', 4m30s, <none>, <none>]"},
    {POD("phase: Running, containerStatuses: [{ready: true, state: {running: {}}},"
         "{restartCount: 3, state: {waiting: {reason: CrashLoopBackOff}},"
         "lastState: {terminated: {finishedAt: '2024-12-31T23:59:00Z'}}}]"),
     "[a, 1/2, CrashLoopBackOff, 3 (60s ago), 4m30s, <none>, <none>]"},
    {"{apiVersion: v1, kind: Node, " MADE ", labels: {node-role.kubernetes.io/worker: ''}},"
     "spec: {unschedulable: true}, status: {conditions: [{type: Ready, status: Unknown}]}}",
     "[a, 'NotReady,SchedulingDisabled', worker, 4m30s, null, <none>, <none>, <unknown>, <unknown>,"
     "<unknown>]"},
    {OBJECT("v1", "Event",
            "involvedObject: {kind: Pod, name: web}, reason: Started, type: Normal, message: up,"
            "lastTimestamp: '2024-12-29T21:00:00Z'"),
     "[2d3h, Normal, Started, pod/web, up, a]"},
};

TEST_EACH(a_row_has_the_cells_that_a_server_gives, rows)
{
    const occonfig_object *table = table_of(rows[_i].object);

    ASSERT_VALUE(value_at(table, "/rows/0/cells"), rows[_i].cells);
    ck_assert_uint_eq(occonfig_value_len(value_at(table, "/columnDefinitions")),
                      occonfig_value_len(value_at(table, "/rows/0/cells")));
}

TEST(a_list_has_a_row_for_each_item)
{
    const occonfig_object *table = table_of("{apiVersion: v1, kind: SecretList, items: ["
                                            "{metadata: {name: a}}, {metadata: {name: b}}]}");

    ASSERT_VALUE(value_at(table, "/columnDefinitions/1/name"), "Type");
    ASSERT_VALUE(value_at(table, "/rows/1/cells/0"), "b");
}
