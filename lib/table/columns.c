/* The columns of Kubernetes' common kinds. */
#include "table/columns.h"

#define NONE "<none>"
#define UNKNOWN "<unknown>"

/* clang-format off */
#define NAME {"Name", "string", ".metadata.name"}
#define AGE {"Age", "string", ".metadata.creationTimestamp", occ_cell_age, UNKNOWN}
#define TEMPLATE                                                                               \
    {"Containers", "string", ".spec.template.spec.containers", occ_cell_names, .priority = 1}, \
    {"Images", "string", ".spec.template.spec.containers", occ_cell_images, .priority = 1}
#define SELECTOR(path) {"Selector", "string", path, occ_cell_labels, NONE, 1}
/* clang-format on */

static const occ_column config_map[] = {
    NAME, {"Data", "string", "", occ_cell_data_count}, AGE, {0}};

static const occ_column secret[] = {
    NAME, {"Type", "string", ".type"}, {"Data", "string", ".data", occ_cell_count}, AGE, {0},
};

static const occ_column namespace_[] = {NAME, {"Status", "string", ".status.phase"}, AGE, {0}};

static const occ_column service_account[] = {
    NAME,
    {"Secrets", "string", ".secrets", occ_cell_count},
    AGE,
    {0},
};

static const occ_column service[] = {
    NAME,
    {"Type", "string", ".spec.type"},
    {"Cluster-IP", "string", ".spec.clusterIP", .otherwise = NONE},
    {"External-IP", "string", "", occ_cell_external_ips, NONE},
    {"Port(s)", "string", ".spec.ports", occ_cell_ports, NONE},
    AGE,
    SELECTOR(".spec.selector"),
    {0},
};

static const occ_column pod[] = {
    NAME,
    {"Ready", "string", "", occ_cell_pod_ready},
    {"Status", "string", "", occ_cell_pod_status},
    {"Restarts", "string", "", occ_cell_pod_restarts},
    AGE,
    {"IP", "string", ".status.podIP", NULL, NONE, 1},
    {"Node", "string", ".spec.nodeName", NULL, NONE, 1},
    {0},
};

static const occ_column node[] = {
    NAME,
    {"Status", "string", "", occ_cell_node_status},
    {"Roles", "string", ".metadata.labels", occ_cell_node_roles, NONE},
    AGE,
    {"Version", "string", ".status.nodeInfo.kubeletVersion"},
    {"Internal-IP", "string", ".status.addresses[?(@.type==\"InternalIP\")].address", NULL, NONE,
     1},
    {"External-IP", "string", ".status.addresses[?(@.type==\"ExternalIP\")].address", NULL, NONE,
     1},
    {"OS-Image", "string", ".status.nodeInfo.osImage", NULL, UNKNOWN, 1},
    {"Kernel-Version", "string", ".status.nodeInfo.kernelVersion", NULL, UNKNOWN, 1},
    {"Container-Runtime", "string", ".status.nodeInfo.containerRuntimeVersion", NULL, UNKNOWN, 1},
    {0},
};

static const occ_column event[] = {
    {"Last Seen", "string", "", occ_cell_last_seen, UNKNOWN},
    {"Type", "string", ".type"},
    {"Reason", "string", ".reason"},
    {"Object", "string", ".involvedObject", occ_cell_event_object},
    {"Message", "string", ".message"},
    {"Name", "string", ".metadata.name", .priority = 1},
    {0},
};

static const occ_column newer_event[] = {
    {"Last Seen", "string", "", occ_cell_last_seen, UNKNOWN},
    {"Type", "string", ".type"},
    {"Reason", "string", ".reason"},
    {"Object", "string", ".regarding", occ_cell_event_object},
    {"Message", "string", ".note"},
    {"Name", "string", ".metadata.name", .priority = 1},
    {0},
};

static const occ_column deployment[] = {
    NAME,
    {"Ready", "string", "", occ_cell_replicas},
    {"Up-to-date", "integer", ".status.updatedReplicas", .otherwise = "0"},
    {"Available", "integer", ".status.availableReplicas", .otherwise = "0"},
    AGE,
    TEMPLATE,
    SELECTOR(".spec.selector.matchLabels"),
    {0},
};

static const occ_column stateful_set[] = {
    NAME, {"Ready", "string", "", occ_cell_replicas}, AGE, TEMPLATE, {0},
};

static const occ_column lease[] = {NAME, {"Holder", "string", ".spec.holderIdentity"}, AGE, {0}};

static const occ_column binding[] = {NAME, {"Role", "string", ".roleRef", occ_cell_role}, AGE, {0}};

static const occ_column dated[] = {
    NAME,
    {"Created At", "string", ".metadata.creationTimestamp"},
    {0},
};

const occ_column *occ_native_columns(const char *api_version, const char *kind)
{
    static const struct {
        char api_version[31], kind[25];
        const occ_column *columns;
    } kinds[] = {
        {"v1", "ConfigMap", config_map},
        {"v1", "Event", event},
        {"v1", "Namespace", namespace_},
        {"v1", "Node", node},
        {"v1", "Pod", pod},
        {"v1", "Secret", secret},
        {"v1", "Service", service},
        {"v1", "ServiceAccount", service_account},
        {"apiextensions.k8s.io/v1", "CustomResourceDefinition", dated},
        {"apps/v1", "Deployment", deployment},
        {"apps/v1", "StatefulSet", stateful_set},
        {"coordination.k8s.io/v1", "Lease", lease},
        {"events.k8s.io/v1", "Event", newer_event},
        {"rbac.authorization.k8s.io/v1", "ClusterRole", dated},
        {"rbac.authorization.k8s.io/v1", "ClusterRoleBinding", binding},
        {"rbac.authorization.k8s.io/v1", "Role", dated},
        {"rbac.authorization.k8s.io/v1", "RoleBinding", binding},
    };

    for (size_t i = 0; i < OCC_COUNT(kinds); i++)
        if (occ_streq(kinds[i].kind, kind) && occ_streq(kinds[i].api_version, api_version))
            return kinds[i].columns;
    return NULL;
}
