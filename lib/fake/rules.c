/* The rules of Kubernetes' own kinds that a controller is likely to break. A server has more. */
#include "fake/write.h"
#include "formats/checks.h"

typedef enum demand {
    REQUIRED,
    UNSET,
    IMMUTABLE,
    NOT_NEGATIVE,
    POSITIVE,
    PORT,
    LABEL,
    ONE_OF,
    POD_SPEC,
} demand;

typedef struct field_rule {
    occ_native_type type;
    uint8_t demand;
    char path[33]; /* "*" stands for each item of a list */
    char choices[44];
} field_rule;

/* clang-format off */
#define WORKLOAD(type)                       \
    {type, REQUIRED, "spec.selector"},       \
    {type, IMMUTABLE, "spec.selector"},      \
    {type, NOT_NEGATIVE, "spec.replicas"},   \
    {type, POD_SPEC, "spec.template.spec"},  \
    {type, ONE_OF, "spec.template.spec.restartPolicy", "Always"}
#define BINDING(type, role_kinds)                \
    {type, ONE_OF, "roleRef.kind", role_kinds},  \
    {type, REQUIRED, "roleRef.name"},            \
    {type, IMMUTABLE, "roleRef"},                \
    {type, REQUIRED, "subjects.*.name"},         \
    {type, ONE_OF, "subjects.*.kind", "ServiceAccount,User,Group"}

static const field_rule rules[] = {
    WORKLOAD(OCC_TYPE_apps_v1_DaemonSet),
    WORKLOAD(OCC_TYPE_apps_v1_Deployment),
    WORKLOAD(OCC_TYPE_apps_v1_ReplicaSet),
    WORKLOAD(OCC_TYPE_apps_v1_StatefulSet),
    {OCC_TYPE_apps_v1_Deployment, ONE_OF, "spec.strategy.type", "Recreate,RollingUpdate"},
    {OCC_TYPE_batch_v1_Job, POD_SPEC, "spec.template.spec"},
    {OCC_TYPE_batch_v1_Job, IMMUTABLE, "spec.template"},
    {OCC_TYPE_coordination_v1_Lease, POSITIVE, "spec.leaseDurationSeconds"},
    {OCC_TYPE_coordination_v1_Lease, NOT_NEGATIVE, "spec.leaseTransitions"},
    {OCC_TYPE_core_v1_Node, REQUIRED, "spec.taints.*.key"},
    {OCC_TYPE_core_v1_Node, REQUIRED, "spec.taints.*.effect"},
    {OCC_TYPE_core_v1_Node, ONE_OF, "spec.taints.*.effect", "NoSchedule,PreferNoSchedule,NoExecute"},
    {OCC_TYPE_core_v1_Pod, POD_SPEC, "spec"},
    {OCC_TYPE_core_v1_PodSpec, REQUIRED, "containers"},
    {OCC_TYPE_core_v1_PodSpec, REQUIRED, "containers.*.name"},
    {OCC_TYPE_core_v1_PodSpec, LABEL, "containers.*.name"},
    {OCC_TYPE_core_v1_PodSpec, REQUIRED, "containers.*.image"},
    {OCC_TYPE_core_v1_PodSpec, REQUIRED, "containers.*.env.*.name"},
    {OCC_TYPE_core_v1_PodSpec, LABEL, "volumes.*.name"},
    {OCC_TYPE_core_v1_PodSpec, ONE_OF, "restartPolicy", "Always,OnFailure,Never"},
    {OCC_TYPE_core_v1_Secret, IMMUTABLE, "type"},
    {OCC_TYPE_core_v1_Service, PORT, "spec.ports.*.port"},
    {OCC_TYPE_core_v1_Service, LABEL, "spec.ports.*.name"},
    {OCC_TYPE_core_v1_Service, ONE_OF, "spec.ports.*.protocol", "SCTP,TCP,UDP"},
    {OCC_TYPE_events_v1_Event, REQUIRED, "eventTime"},
    {OCC_TYPE_events_v1_Event, REQUIRED, "type"},
    {OCC_TYPE_events_v1_Event, ONE_OF, "type", "Normal,Warning"},
    {OCC_TYPE_events_v1_Event, UNSET, "deprecatedCount"},
    BINDING(OCC_TYPE_rbac_v1_ClusterRoleBinding, "ClusterRole"),
    BINDING(OCC_TYPE_rbac_v1_RoleBinding, "Role,ClusterRole"),
    {OCC_TYPE_rbac_v1_ClusterRole, REQUIRED, "rules.*.verbs"},
    {OCC_TYPE_rbac_v1_Role, REQUIRED, "rules.*.verbs"},
    {OCC_TYPE_rbac_v1_Role, REQUIRED, "rules.*.apiGroups"},
    {OCC_TYPE_rbac_v1_Role, REQUIRED, "rules.*.resources"},
};
/* clang-format on */

/* A place in the object, and what the old one has there. */
typedef struct place {
    const char *field;
    const occonfig_value *value, *old;
} place;

static void check_type(occ_write *write, occ_native_type type, place at);

static bool is_unset(const occonfig_value *value)
{
    return occ_is_nothing(value) || (value->type >= OCCONFIG_TYPE_STRING && !value->len);
}

static void check_value(occ_write *write, const field_rule *rule, place at)
{
    occonfig_int number = occonfig_value_int(at.value);
    const char *text = occonfig_value_string(at.value), *fault = NULL;

    if (rule->demand == POD_SPEC)
        check_type(write, OCC_TYPE_core_v1_PodSpec, at);
    else if (rule->demand == REQUIRED && is_unset(at.value))
        occ_add_cause(write, "FieldValueRequired", at.field, "is required");
    else if (rule->demand == ONE_OF && text && !occ_words_have(rule->choices, text, strlen(text)))
        occ_add_cause(
            write, "FieldValueNotSupported", at.field,
            occ_graft_format(&write->graft, "\"%.80s\" is not one of %s", text, rule->choices));
    else if (rule->demand == UNSET && !write->old && !is_unset(at.value))
        fault = "must not be set";
    else if (rule->demand == IMMUTABLE && at.old && !occonfig_value_equal(at.value, at.old))
        fault = "field is immutable";
    else if (rule->demand == NOT_NEGATIVE && number.value < 0)
        fault = "must not be negative";
    else if (rule->demand == POSITIVE && number.present && number.value < 1)
        fault = "must be greater than 0";
    else if (rule->demand == PORT && (number.value < 1 || number.value > 65535))
        fault = "must be from 1 to 65535";
    else if (rule->demand == LABEL && !occ_is_empty(text))
        fault = occ_check_dns1123_label(text, strlen(text));
    if (fault)
        occ_add_cause(write, "FieldValueInvalid", at.field, fault);
}

static void check_path(occ_write *write, const field_rule *rule, const char *path, place at)
{
    size_t len = strcspn(path, ".");
    const char *rest = path + len + (path[len] == '.');

    if (!len) {
        check_value(write, rule, at);
    } else if (*path == '*') {
        for (size_t i = 0; i < occonfig_value_len(at.value); i++)
            check_path(write, rule, rest,
                       (place){occ_graft_format(&write->graft, "%s[%zu]", at.field, i),
                               occonfig_value_at(at.value, i)});
    } else {
        const occonfig_value key = {.string = path, .len = len};

        check_path(write, rule, rest,
                   (place){occ_graft_format(&write->graft, "%s%s%.*s", at.field,
                                            *at.field ? "." : "", (int)len, path),
                           occ_map_at(at.value, &key), occ_map_at(at.old, &key)});
    }
}

static void check_type(occ_write *write, occ_native_type type, place at)
{
    for (size_t i = 0; i < OCC_COUNT(rules); i++)
        if (rules[i].type == type)
            check_path(write, &rules[i], rules[i].path, at);
}

void occ_check_native(occ_write *write, const occonfig_value *root)
{
    /* What an unchecked seed lacks does not keep its status from being written. */
    if (occ_writes_status(write))
        return;
    check_type(write, occ_type_of(write->shelf),
               (place){"", root, occonfig_object_value(write->old)});
    occ_check_relations(write, root);
}
