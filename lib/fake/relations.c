/* The rules of Kubernetes' own kinds that relate one field to another, and so fit no table. */
#include "base/text.h"
#include "fake/write.h"

enum {
    MAX_KEY = 253,
    MAX_DATA = 1 << 20,
};

static void require(occ_write *write, const occonfig_value *value, const char *field)
{
    if (occ_is_nothing(value))
        occ_add_cause(write, "FieldValueRequired", field, "is required");
}

static bool is_file_name(const occonfig_value *key)
{
    for (size_t i = 0; i < key->len; i++)
        if (!occ_is_letter(key->string[i]) && !occ_is_digit(key->string[i]) &&
            !memchr("-_.", key->string[i], 3))
            return false;
    return key->len && key->len <= MAX_KEY && !occ_streq(key->string, ".") &&
           !occ_starts_with(key->string, "..");
}

/* Returns the bytes that one map of a ConfigMap or a Secret holds. */
static size_t check_keys(occ_write *write, const occonfig_value *root, const char *name,
                         bool is_base64)
{
    const occonfig_value *data = occonfig_value_get(root, name);
    size_t size = 0;

    OCC_EACH_MEMBER (member, data) {
        const occonfig_value *key = &member->key, *text = &member->value;
        const char *fault = NULL;

        if (!is_file_name(key))
            fault = "a key must be at most 253 letters, digits, -, _ and ., and no . or ..";
        else if (*name == 'd' && occ_map_at(occonfig_value_get(root, "binaryData"), key))
            fault = "the key is in binaryData too";
        if (fault)
            occ_add_cause(write, "FieldValueInvalid",
                          occ_graft_format(&write->graft, "%s[%s]", name, key->string), fault);
        size += is_base64 ? strcspn(text->string, "=") * 3 / 4 : text->len;
    }
    return size;
}

static void check_data(occ_write *write, const occonfig_value *root, bool is_secret)
{
    static const char frozen[][12] = {"immutable", "data", "binaryData"};
    size_t size =
        check_keys(write, root, "data", is_secret) + check_keys(write, root, "binaryData", true);

    if (size > MAX_DATA)
        occ_add_cause(write, "FieldValueTooLong", is_secret ? "data" : "[]",
                      "must hold at most 1 MiB");
    for (size_t i = 0;
         occonfig_value_bool(occ_old_at(write, "/immutable")).value && i < OCC_COUNT(frozen); i++)
        if (!occonfig_value_equal(occonfig_value_get(root, frozen[i]),
                                  occonfig_value_get(write->old->root, frozen[i])))
            occ_add_cause(write, "FieldValueForbidden", frozen[i],
                          "field is immutable when `immutable` is set");
}

static void check_secret(occ_write *write, const occonfig_value *root)
{
    static const struct {
        char type[32], key[20];
    } needs[] = {
        {"kubernetes.io/dockercfg", ".dockercfg"},
        {"kubernetes.io/dockerconfigjson", ".dockerconfigjson"},
        {"kubernetes.io/ssh-auth", "ssh-privatekey"},
        {"kubernetes.io/tls", "tls.crt"},
        {"kubernetes.io/tls", "tls.key"},
    };

    check_data(write, root, true);
    for (size_t i = 0; i < OCC_COUNT(needs); i++)
        if (occ_streq(occ_string_at(root, "/type"), needs[i].type))
            require(write, occonfig_value_get(occonfig_value_get(root, "data"), needs[i].key),
                    occ_graft_format(&write->graft, "data[%s]", needs[i].key));
}

static void check_service(occ_write *write, const occonfig_value *spec)
{
    const occonfig_value *ports = occonfig_value_get(spec, "ports");
    const char *type = occ_string_at(spec, "/type"), *address = occ_string_at(spec, "/clusterIP");
    const char *former = occonfig_value_string(occ_old_at(write, "/spec/clusterIP"));

    if (!type ||
        !occ_words_have("ClusterIP,ExternalName,LoadBalancer,NodePort", type, strlen(type)))
        occ_add_cause(write, "FieldValueNotSupported", "spec.type",
                      "must be ClusterIP, ExternalName, LoadBalancer or NodePort");
    if (!occ_streq(type, "ExternalName") && !occ_streq(address, "None"))
        require(write, ports, "spec.ports");
    if (former && address && !occ_streq(former, address))
        occ_add_cause(write, "FieldValueInvalid", "spec.clusterIPs[0]", "may not change once set");
    for (size_t i = 0; occonfig_value_len(ports) > 1 && i < ports->len; i++)
        require(write, occonfig_value_get(&ports->items[i], "name"),
                occ_graft_format(&write->graft, "spec.ports[%zu].name", i));
}

/* A pod's spec without what an update may change. */
static const occonfig_value *fixed_part(occ_graft *graft, const occonfig_value *spec)
{
    static const char free_fields[][32] = {"activeDeadlineSeconds", "schedulingGates",
                                           "terminationGracePeriodSeconds", "tolerations"};
    static const char lists[][16] = {"containers", "initContainers"};

    for (size_t i = 0; i < OCC_COUNT(free_fields); i++)
        spec = occ_graft_set(graft, spec, free_fields[i], NULL);
    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        const occonfig_value *containers = occonfig_value_get(spec, lists[i]);
        size_t mark = occ_graft_mark(graft);

        OCC_EACH_ITEM (container, containers)
            occ_push_item(graft, occ_graft_set(graft, container, "image", NULL));
        spec = occ_graft_set(graft, spec, lists[i], occ_pop_list(graft, mark, NULL));
    }
    return spec;
}

static void check_pod(occ_write *write, const occonfig_value *spec)
{
    occ_decoding decoding = {&write->graft, true};

    if (!write->old)
        return;
    const occonfig_value *old =
        occ_native_decode(&decoding, OCC_TYPE_core_v1_Pod, write->old->root);
    if (!occonfig_value_equal(fixed_part(&write->graft, spec),
                              fixed_part(&write->graft, occonfig_value_get(old, "spec"))))
        occ_add_cause(write, "FieldValueForbidden", "spec",
                      "an update of a pod may change only its images, tolerations, deadline, grace "
                      "period and scheduling gates");
}

static void check_workload(occ_write *write, const occonfig_value *spec)
{
    const occonfig_value *selector = occonfig_value_get(spec, "selector");

    if (occ_is_nothing(selector) ||
        !occ_labels_match(selector, occonfig_value_find(spec, "/template/metadata/labels")))
        occ_add_cause(write, "FieldValueInvalid", "spec.template.metadata.labels",
                      "`selector` does not match template `labels`");
}

static void check_event(occ_write *write, const occonfig_value *event, bool is_core)
{
    const char *about =
        occ_string_at(event, is_core ? "/involvedObject/namespace" : "/regarding/namespace");
    const char *own = write->request->namespace_;
    const char *const needed[] = {is_core ? "reportingComponent" : "reportingController",
                                  "reportingInstance", "action", "reason"};
    bool is_timed = occ_string_at(event, "/eventTime");

    if (about ? !is_timed && !occ_streq(about, own)
              : !occ_streq(own, "default") && !(is_timed && occ_streq(own, "kube-system")))
        occ_add_cause(write, "FieldValueInvalid", "involvedObject.namespace",
                      "does not match event.namespace");
    for (size_t i = 0; is_timed && i < OCC_COUNT(needed); i++)
        if (occ_is_empty(occonfig_value_string(occonfig_value_get(event, needed[i]))))
            require(write, NULL, needed[i]);
}

static void check_cluster_binding(occ_write *write, const occonfig_value *subjects)
{
    OCC_EACH_ITEM (subject, subjects) {
        if (occ_streq(occ_string_at(subject, "/kind"), "ServiceAccount"))
            require(write, occonfig_value_get(subject, "namespace"),
                    occ_graft_format(&write->graft, "subjects[%td].namespace",
                                     subject - subjects->items));
    }
}

static void check_crd(occ_write *write, const occonfig_value *spec)
{
    const char *plural = occ_string_at(spec, "/names/plural"),
               *group = occ_string_at(spec, "/group");

    if (!plural || !group ||
        !occ_streq(write->name, occ_graft_format(&write->graft, "%s.%s", plural, group)))
        occ_add_cause(write, "FieldValueInvalid", "metadata.name",
                      "must be spec.names.plural, a dot and spec.group");
}

void occ_check_relations(occ_write *write, const occonfig_value *root)
{
    const occonfig_value *spec = occonfig_value_get(root, "spec");
    occ_native_type type = occ_type_of(write->shelf);

    if (type == OCC_TYPE_core_v1_ConfigMap)
        check_data(write, root, false);
    else if (type == OCC_TYPE_core_v1_Secret)
        check_secret(write, root);
    else if (type == OCC_TYPE_core_v1_Service)
        check_service(write, spec);
    else if (type == OCC_TYPE_core_v1_Pod)
        check_pod(write, spec);
    else if (type == OCC_TYPE_core_v1_Event || type == OCC_TYPE_events_v1_Event)
        check_event(write, root, type == OCC_TYPE_core_v1_Event);
    else if (type == OCC_TYPE_rbac_v1_ClusterRoleBinding)
        check_cluster_binding(write, occonfig_value_get(root, "subjects"));
    else if (type == OCC_NATIVE_JSON)
        check_crd(write, spec);
    else if (occ_streq(write->shelf->api_version, "apps/v1"))
        check_workload(write, spec);
}
