/* A machine controller. It keeps its machines' ports in step with the cluster's VIPs, drains the
 * nodes that are marked for it, and reports in a ClusterOperator. Run two: one leads at a time.
 *
 *     machine-controller --roles | oc apply -f -
 *     machine-controller
 *     oc annotate node worker-0 example.com/drain=wanted
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <occonfig/cleanup.h>
#include <occonfig/kube.h>

#define NAME "example-machines"
#define CONFIG ":config" /* the key of the cluster's config; every other key is a node's name */
#define V1 "config.openshift.io/v1"
#define OPERATOR                                                        \
    "{apiVersion: " V1 ", kind: ClusterOperator, metadata: {name: %s}," \
    " status: {versions: [{name: operator, version: %s}]}}"
#define MARKED "{metadata: {annotations: {example.com/drain: %s}}, spec: {unschedulable: true}}"

static const occonfig_need needs[] = {
    OCCONFIG_NEEDS_OPERATOR_REPORT(NAME),
    OCCONFIG_NEEDS_EVENTS("default"),
    OCCONFIG_NEEDS_EVICTION(NULL),
    {.verbs = "list", .resource = "pods", .group = ""},
    {.verbs = "patch", .resource = "nodes", .group = ""},
};

typedef struct controller {
    FILE *cloud; /* stands in for the cloud's API */
    occonfig_clock_fn clock;
    occonfig_watch *infra, *proxy, *nodes;
} controller;

static occonfig_code update_ports(const controller *self, occonfig_error **error)
{
    OCCONFIG_AUTO(object) infrastructure = NULL;
    OCCONFIG_AUTO(object) proxy = NULL;
    OCCONFIG_AUTO(vips) vips = NULL;
    OCCONFIG_AUTO(proxy) settings = NULL;
    const char *through;

    occonfig_watch_refresh(&proxy, self->proxy);
    OCCONFIG_TRY(occonfig_proxy_of(&settings, proxy, error));
    OCCONFIG_TRY(occonfig_proxy_for(&through, settings, "https://cloud.example.com", error));
    OCCONFIG_TRY(occonfig_watch_get(&infrastructure, self->infra, NULL, "cluster", error));
    OCCONFIG_TRY(occonfig_vips_of(&vips, infrastructure, error));

    fprintf(self->cloud, "allowed address pairs, sent %s:", through ? "by proxy" : "direct");
    OCCONFIG_EACH (address, vips->address_pairs)
        fprintf(self->cloud, " %s", address);
    fputs("\n", self->cloud);
    fflush(self->cloud);
    return OCCONFIG_OK;
}

static occonfig_code sync_config(const controller *self, const occonfig_work *work,
                                 occonfig_error **error)
{
    occonfig_report_options options = {.size = sizeof options, .inertia_ms = 120000};
    OCCONFIG_AUTO(object) wanted = NULL;
    OCCONFIG_AUTO(error) cause = NULL;
    occonfig_code code = update_ports(self, &cause);
    occonfig_sync sync = code == OCCONFIG_OK ? OCCONFIG_SYNC_DONE : OCCONFIG_SYNC_FAILED;

    OCCONFIG_TRY(occonfig_object_format(&wanted, error, OPERATOR, NAME, "1.0.0"));
    OCCONFIG_TRY(occonfig_operator_report_with(NULL, work->reader, wanted, sync,
                                               occonfig_error_message(cause), work->now, &options,
                                               error));
    *error = OCCONFIG_TAKE(cause);
    return code;
}

static occonfig_code drain(const occonfig_work *work, const occonfig_object *node,
                           occonfig_error **error)
{
    char selector[300];
    occonfig_request_options on_node = {.size = sizeof on_node, .field_selector = selector};
    OCCONFIG_AUTO(object) pods = NULL;
    OCCONFIG_AUTO(object) patch = NULL;
    bool cordoned = occonfig_object_has(node, "/spec/unschedulable", "true"), done = cordoned;

    snprintf(selector, sizeof selector, "spec.nodeName=%s", work->name);
    if (cordoned)
        OCCONFIG_TRY(occonfig_reader_list(&pods, work->reader, "v1", "pods", &on_node, error));
    for (size_t i = 0; i < occonfig_object_item_count(pods); i++) {
        const occonfig_object *pod = occonfig_object_item(pods, i);
        OCCONFIG_AUTO(error) refusal = NULL;

        if (occonfig_pod_belongs_to_node(pod))
            continue;
        done = false;
        if (occonfig_pod_evict(work->reader, pod, &refusal) != OCCONFIG_OK)
            occonfig_loop_event(work->loop, node, OCCONFIG_EVENT_WARNING, "DrainBlocked", "%s",
                                occonfig_error_message(refusal));
    }
    if (cordoned && !done)
        return occonfig_loop_enqueue(work->loop, work->key, 5000, error);
    if (done)
        occonfig_loop_event(work->loop, node, OCCONFIG_EVENT_NORMAL, "Drained", "No pods are left");
    OCCONFIG_TRY(occonfig_object_format(&patch, error, MARKED, done ? "done" : "wanted"));
    return occonfig_reader_patch(NULL, work->reader, "v1", "nodes", work->name, patch, NULL, error);
}

static occonfig_code reconcile(const occonfig_work *work, void *data, occonfig_error **error)
{
    const controller *self = data;
    OCCONFIG_AUTO(object) node = NULL;

    if (strcmp(work->key, CONFIG) == 0)
        return sync_config(self, work, error);
    occonfig_watch_get(&node, self->nodes, NULL, work->name, NULL);
    bool wanted = occonfig_object_has(node, "/metadata/annotations/example.com~1drain", "wanted");
    return wanted ? drain(work, node, error) : OCCONFIG_OK;
}

static occonfig_code controller_new(occonfig_loop **loop, controller *self, occonfig_reader *reader,
                                    occonfig_error **error)
{
    occonfig_loop_options options = {.size = sizeof options,
                                     .name = NAME,
                                     .reconcile = reconcile,
                                     .data = self,
                                     .clock = self->clock,
                                     .needs = needs,
                                     .need_count = sizeof needs / sizeof needs[0]};
    occonfig_loop_watch_options config = {.size = sizeof config, .key = CONFIG};

    OCCONFIG_TRY(occonfig_loop_new(loop, reader, &options, error));
    OCCONFIG_TRY(
        occonfig_loop_watch(&self->infra, *loop, V1, "infrastructures", "cluster", &config, error));
    OCCONFIG_TRY(
        occonfig_loop_watch(&self->proxy, *loop, V1, "proxies", "cluster", &config, error));
    OCCONFIG_TRY(occonfig_loop_watch(NULL, *loop, V1, "clusteroperators", NAME, &config, error));
    OCCONFIG_TRY(occonfig_loop_watch(&self->nodes, *loop, "v1", "nodes", NULL, NULL, error));
    /* A change of either stops the loop, and the pod starts again with the new settings. */
    OCCONFIG_TRY(occonfig_loop_watch_feature_gates(*loop, getenv("RELEASE_VERSION"), NULL, error));
    OCCONFIG_TRY(occonfig_loop_watch_tls(*loop, NULL, NULL, error));
    return occonfig_loop_elect(*loop, NAME, NULL, error);
}

#ifndef UNDER_TEST

static occonfig_loop *running;

static void on_signal(int number __attribute__((unused)))
{
    occonfig_loop_stop(running);
}

/* A leader that is killed keeps its Lease for minutes. One that is stopped gives it up. */
static void handle_signals(void (*handler)(int))
{
    sigaction(SIGTERM, &(struct sigaction){.sa_handler = handler}, NULL);
    sigaction(SIGINT, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void print_line(occonfig_log_level level, const char *message, void *stream)
{
    fprintf(stream, "%s: %s\n", level == OCCONFIG_LOG_WARNING ? "warning" : "info", message);
}

static occonfig_code run(controller *self, bool print_roles, occonfig_error **error)
{
    occonfig_role_options account = {.size = sizeof account, .service_account = "default/" NAME};
    OCCONFIG_AUTO(reader) reader = NULL;
    OCCONFIG_AUTO(object) roles = NULL;
    OCCONFIG_AUTO(text) yaml = NULL;
    size_t count;

    if (!print_roles)
        OCCONFIG_TRY(occonfig_kube_open(&reader, NULL, error));
    occonfig_reader_set_log(reader, OCCONFIG_LOG_INFO, print_line, stderr);
    OCCONFIG_TRY(controller_new(&running, self, reader, error));
    const occonfig_need *all = occonfig_loop_needs(&count, running);
    if (print_roles) {
        OCCONFIG_TRY(occonfig_rbac_roles(&roles, all, count, &account, error));
        OCCONFIG_TRY(occonfig_object_serialize(&yaml, NULL, roles, OCCONFIG_FORMAT_YAML, error));
        fputs(yaml, stdout);
        return OCCONFIG_OK;
    }
    OCCONFIG_TRY(occonfig_rbac_preflight(reader, all, count, error));
    handle_signals(on_signal);
    return occonfig_loop_run(running, error);
}

int main(int argc, char **argv)
{
    OCCONFIG_AUTO(error) error = NULL;
    controller self = {.cloud = stdout};

    if (run(&self, argc > 1 && strcmp(argv[1], "--roles") == 0, &error) != OCCONFIG_OK)
        fprintf(stderr, "%s\n", occonfig_error_message(error));
    handle_signals(SIG_IGN);
    occonfig_loop_free(running);
    return error != NULL;
}

#endif
