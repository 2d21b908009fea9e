/* A test of machine-controller.c with two replicas, which have only the role that it generates.
 *
 *     machine-controller-test examples/cluster    on a fake cluster, with no server
 *     machine-controller-test --live              on the default cluster, which must hold those
 *                                                 objects and be one that you can throw away
 */
#include <poll.h>
#include <time.h>

#define UNDER_TEST
#include "machine-controller.c" /* NOLINT(bugprone-suspicious-include): all of it is static */

#define ACCOUNT "system:serviceaccount:default:" NAME
#define POD(name, more)                                                                            \
    "{apiVersion: v1, kind: Pod, metadata: {name: " name ", namespace: default, " more "}, spec: " \
    "{nodeName: worker-0, terminationGracePeriodSeconds: 0, containers: [{name: a, image: a}]},"   \
    " status: {phase: Running, conditions: [{type: Ready, status: 'True'}]}}"

static occonfig_error *error;
static occonfig_fake *fake; /* NULL on a real server */
static occonfig_reader *admin;
static int64_t now_ms = 1800000000000;

static struct replica {
    controller self;
    occonfig_loop *loop;
    char sent[8192];
} replicas[2];

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == OCCONFIG_OK)
#define EVENTUALLY(condition)                             \
    for (time_t start = time(NULL); !(condition); turn()) \
    expect(time(NULL) - start < 120, #condition, __LINE__)

static void expect(bool holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n%s\n", line, text, occonfig_error_message(error));
        exit(1);
    }
}

static int64_t test_clock(void *data)
{
    (void)data;
    return now_ms;
}

/* A second passes for the replicas, with no need to wait for it. */
static void turn(void)
{
    now_ms += 1000;
    for (size_t i = 0; i < 2; i++)
        if (replicas[i].loop)
            EXPECT_OK(occonfig_loop_dispatch(replicas[i].loop, &error));
    poll(NULL, 0, fake ? 0 : 20);
}

static void put(const char *yaml)
{
    occonfig_request_options options = {.size = sizeof options, .force = true};
    OCCONFIG_AUTO(object) object = NULL;

    EXPECT_OK(occonfig_parse(&object, yaml, strlen(yaml), NULL, &error));
    EXPECT_OK(occonfig_reader_apply(NULL, admin, object, &options, &error));
    options.subresource = "status";
    if (occonfig_object_has(object, "/status", NULL))
        EXPECT_OK(occonfig_reader_apply(NULL, admin, object, &options, &error));
}

static bool has(const char *version, const char *resource, const char *name, const char *pointer,
                const char *text)
{
    OCCONFIG_AUTO(object) object = NULL;

    occonfig_reader_get(&object, admin, version, resource, name, NULL, NULL);
    return occonfig_object_has(object, pointer, text);
}

static bool operator_is(const char *type)
{
    OCCONFIG_AUTO(object) reported = NULL;
    bool holds = false;

    if (occonfig_reader_get(&reported, admin, V1, "clusteroperators", NAME, NULL, NULL) ==
        OCCONFIG_OK)
        EXPECT_OK(occonfig_condition_is(&holds, reported, type, "True", &error));
    return holds;
}

static bool has_event(const char *reason)
{
    OCCONFIG_AUTO(object) events = NULL;

    EXPECT_OK(occonfig_reader_list(&events, admin, "v1", "events", NULL, &error));
    for (size_t i = 0; i < occonfig_object_item_count(events); i++)
        if (occonfig_object_has(occonfig_object_item(events, i), "/reason", reason))
            return true;
    return false;
}

static void start_replica(struct replica *replica)
{
    occonfig_kube_options live = {.size = sizeof live, .as_user = ACCOUNT};
    occonfig_role_options account = {.size = sizeof account, .service_account = "default/" NAME};
    OCCONFIG_AUTO(reader) reader = NULL;
    OCCONFIG_AUTO(object) roles = NULL;
    size_t count;

    replica->self = (controller){fmemopen(replica->sent, sizeof replica->sent, "w"), test_clock};
    EXPECT_OK(fake ? occonfig_fake_open(&reader, fake, ACCOUNT, NULL, &error)
                   : occonfig_kube_open(&reader, &live, &error));
    EXPECT_OK(controller_new(&replica->loop, &replica->self, reader, &error));

    const occonfig_need *all = occonfig_loop_needs(&count, replica->loop);
    EXPECT_OK(occonfig_rbac_roles(&roles, all, count, &account, &error));
    for (size_t i = 0; i < occonfig_object_item_count(roles); i++)
        EXPECT_OK(occonfig_reader_apply(NULL, admin, occonfig_object_item(roles, i), NULL, &error));
    for (int tries = 0; occonfig_rbac_preflight(reader, all, count, NULL) != OCCONFIG_OK; tries++) {
        EXPECT(!fake && tries < 1000); /* a server takes a moment to act on a role */
        poll(NULL, 0, 100);
    }
    EVENTUALLY(occonfig_loop_is_filled(replica->loop));
}

static void it_follows_the_config(void)
{
    EVENTUALLY(operator_is("Available"));
    EXPECT(strstr(replicas[0].sent, "direct: 192.0.2.5 2001:db8::5 192.0.2.7 2001:db8::7\n"));

    put("{apiVersion: " V1 ", kind: Proxy, metadata: {name: cluster}, status: {noProxy: .svc}}");
    EVENTUALLY(strstr(replicas[0].sent, "by proxy: 192.0.2.5 "));

    EXPECT_OK(occonfig_reader_delete(admin, V1, "clusteroperators", NAME, NULL, &error));
    EVENTUALLY(operator_is("Available"));
}

static void it_drains_a_node_within_the_budget(void)
{
    put("{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}");
    put(POD("web", "labels: {app: web}"));
    put(POD("db", "labels: {app: db}"));
    put(POD("agent", "ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent,"
                     " uid: u, controller: true}]"));
    put("{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: db},"
        " spec: {minAvailable: 1, selector: {matchLabels: {app: db}}}, status: {observedGeneration:"
        " 1, disruptionsAllowed: 0, currentHealthy: 1, desiredHealthy: 1, expectedPods: 1}}");
    put("{apiVersion: v1, kind: Node,"
        " metadata: {name: worker-0, annotations: {example.com/drain: wanted}}}");

    EVENTUALLY(has_event("DrainBlocked") && !has("v1", "pods", "web", "/spec", NULL));
    EXPECT(has("v1", "nodes", "worker-0", "/spec/unschedulable", "true"));
    EXPECT(has("v1", "pods", "db", "/spec", NULL) && !has_event("Drained"));

    EXPECT_OK(
        occonfig_reader_delete(admin, "policy/v1", "poddisruptionbudgets", "db", NULL, &error));
    EVENTUALLY(has_event("Drained"));
    EXPECT(has("v1", "nodes", "worker-0", "/metadata/annotations/example.com~1drain", "done"));
    EXPECT(!has("v1", "pods", "db", "/spec", NULL) && has("v1", "pods", "agent", "/spec", NULL));
}

static void the_other_replica_takes_over(void)
{
    EXPECT(!occonfig_loop_is_leader(replicas[1].loop) && !*replicas[1].sent);
    occonfig_loop_stop(replicas[0].loop);
    EXPECT_OK(occonfig_loop_run(replicas[0].loop, &error));
    occonfig_loop_free(OCCONFIG_TAKE(replicas[0].loop));

    int64_t released = now_ms;
    EVENTUALLY(*replicas[1].sent);
    EXPECT(now_ms - released < 30000);
}

static void it_is_degraded_after_a_while(void)
{
    EXPECT_OK(occonfig_reader_delete(admin, V1, "infrastructures", "cluster", NULL, &error));
    int64_t broken = now_ms;
    EVENTUALLY(operator_is("Degraded"));
    EXPECT(now_ms - broken >= 120000);
}

static void it_stops_for_a_new_tls_profile(void)
{
    put("{apiVersion: " V1 ", kind: APIServer, metadata: {name: cluster},"
        " spec: {tlsSecurityProfile: {type: Modern, modern: {}}}}");
    EXPECT_OK(occonfig_loop_run(replicas[1].loop, &error));
    EXPECT(has("coordination.k8s.io/v1", "leases", NAME, "/spec/holderIdentity", ""));
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    if (strcmp(argv[1], "--live") == 0) {
        EXPECT_OK(occonfig_kube_open(&admin, NULL, &error));
    } else {
        EXPECT_OK(occonfig_fake_new(&fake, NULL, &error));
        EXPECT_OK(occonfig_fake_load(fake, argv[1], &error));
        EXPECT_OK(occonfig_fake_open(&admin, fake, NULL, NULL, &error));
    }
    start_replica(&replicas[0]);
    EVENTUALLY(occonfig_loop_is_leader(replicas[0].loop));
    start_replica(&replicas[1]);

    it_follows_the_config();
    it_drains_a_node_within_the_budget();
    the_other_replica_takes_over();
    it_is_degraded_after_a_while();
    it_stops_for_a_new_tls_profile();

    occonfig_loop_free(replicas[1].loop);
    fclose(replicas[0].self.cloud);
    fclose(replicas[1].self.cloud);
    occonfig_reader_close(admin);
    occonfig_fake_free(fake);
    return 0;
}
