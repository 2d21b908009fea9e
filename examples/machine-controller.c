/* The frame of a machine controller. It checks its rights, keeps its machines' ports in step with
 * the cluster's VIPs, and reports how that goes in a ClusterOperator.
 *
 *     machine-controller --roles | oc apply -f -
 *     machine-controller
 *
 * machine-controller-test.c runs the same code against a fake cluster.
 */
#include <stdio.h>
#include <string.h>
#include <time.h>

#include <occonfig/occonfig.h>

#define NAME "example-machines"

/* Declared once, for the preflight and for the role. */
static const occonfig_need needs[] = {
    {.verbs = "get,watch", .resource = "infrastructures", .name = "cluster"},
    {.verbs = "get,create", .resource = "clusteroperators", .name = NAME},
    {.verbs = "update", .resource = "clusteroperators", .name = NAME, .subresource = "status"},
};
static const size_t need_count = sizeof needs / sizeof needs[0];

static const char manifest[] = "apiVersion: config.openshift.io/v1\n"
                               "kind: ClusterOperator\n"
                               "metadata: {name: " NAME "}\n"
                               "status: {versions: [{name: operator, version: 1.0.0}]}\n";

typedef struct controller {
    occonfig_reader *reader;
    FILE *ports; /* stands in for the cloud's API */
    const occonfig_object *wanted;
    occonfig_watch *watch;
    const occonfig_object *infrastructure;
    bool settled; /* the last sync was reported */
} controller;

static occonfig_code update_ports(const controller *self, occonfig_error **error)
{
    const occonfig_vips *vips;

    if (!self->infrastructure)
        return occonfig_error_set(error, OCCONFIG_ENOTFOUND, "the cluster has no Infrastructure");
    occonfig_code code = occonfig_vips_of(&vips, self->infrastructure, error);
    if (code != OCCONFIG_OK)
        return code;

    fputs("allowed address pairs:", self->ports);
    OCCONFIG_EACH (address, vips->address_pairs)
        fprintf(self->ports, " %s", address);
    fputs("\n", self->ports);
    fflush(self->ports);
    occonfig_vips_free(vips);
    return OCCONFIG_OK;
}

/* A sync that fails is reported as Degraded. This fails only if it cannot report. */
static occonfig_code reconcile(const controller *self, occonfig_error **error)
{
    occonfig_error *cause = NULL;
    bool done = update_ports(self, &cause) == OCCONFIG_OK;
    occonfig_code code = occonfig_operator_report(
        NULL, self->reader, self->wanted, done ? OCCONFIG_SYNC_DONE : OCCONFIG_SYNC_FAILED,
        done ? NULL : occonfig_error_message(cause), time(NULL), error);

    occonfig_error_free(cause);
    return code;
}

static occonfig_code controller_start(controller *self, occonfig_error **error)
{
    occonfig_code code = occonfig_rbac_preflight(self->reader, needs, need_count, error);

    if (code == OCCONFIG_OK)
        code = occonfig_parse(&self->wanted, manifest, strlen(manifest), NULL, error);
    if (code == OCCONFIG_OK)
        code = occonfig_watch_open(&self->watch, self->reader, "config.openshift.io/v1",
                                   "infrastructures", "cluster", NULL, error);
    return code;
}

/* Takes in what has changed, without waiting, and acts on it. */
static occonfig_code controller_step(controller *self, occonfig_error **error)
{
    occonfig_code code = occonfig_watch_dispatch(self->watch, NULL, NULL, error);

    if (code != OCCONFIG_OK)
        return code;
    if (occonfig_watch_refresh(&self->infrastructure, self->watch) || !self->settled) {
        code = reconcile(self, error);
        self->settled = code == OCCONFIG_OK;
    }
    return code;
}

static void controller_stop(controller *self)
{
    occonfig_object_unref(self->infrastructure);
    occonfig_watch_close(self->watch);
    occonfig_object_unref(self->wanted);
    occonfig_reader_close(self->reader);
}

#ifndef UNDER_TEST

#include <poll.h>

#include <occonfig/kube.h>

enum {
    RETRY_MS = 5000,
};

static int complain(occonfig_error *error)
{
    fprintf(stderr, "%s\n", occonfig_error_message(error));
    occonfig_error_free(error);
    return 1;
}

static int print_roles(void)
{
    occonfig_role_options options = {.size = sizeof options, .service_account = "default/" NAME};
    const occonfig_object *roles;
    occonfig_error *error;
    char *text = NULL;

    occonfig_code code = occonfig_rbac_roles(&roles, needs, need_count, &options, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_serialize(&text, NULL, roles, OCCONFIG_FORMAT_YAML, &error);
    if (code == OCCONFIG_OK)
        fputs(text, stdout);
    occonfig_text_free(text);
    occonfig_object_unref(roles);
    return code == OCCONFIG_OK ? 0 : complain(error);
}

int main(int argc, char **argv)
{
    controller self = {.ports = stdout};
    occonfig_error *error;

    if (argc > 1 && strcmp(argv[1], "--roles") == 0)
        return print_roles();
    if (occonfig_kube_open(&self.reader, NULL, &error) != OCCONFIG_OK ||
        controller_start(&self, &error) != OCCONFIG_OK) {
        controller_stop(&self);
        return complain(error);
    }

    /* The watch is one descriptor in the program's own loop, and recovers from outages itself. */
    for (struct pollfd ready = {.fd = occonfig_watch_fd(self.watch), .events = POLLIN};;) {
        if (controller_step(&self, &error) != OCCONFIG_OK)
            complain(error);
        poll(&ready, 1, self.settled ? -1 : RETRY_MS);
    }
}

#endif
