/* What a server sets itself in an object of a kind that has no schema, before it judges it. */
#include "fake/write.h"

static const occonfig_value *list_of(occ_graft *graft, const occonfig_value *item)
{
    size_t mark = occ_graft_mark(graft);

    occ_push_item(graft, item);
    return occ_pop_list(graft, mark, NULL);
}

static const char *qos_class_of(const occonfig_value *spec)
{
    static const char lists[][16] = {"containers", "initContainers"},
                      resources[][8] = {"cpu", "memory"};
    bool asks = false, is_guaranteed = true;

    for (size_t i = 0; i < OCC_COUNT(lists) * OCC_COUNT(resources); i++) {
        const occonfig_value *containers = occonfig_value_get(spec, lists[i / 2]);

        OCC_EACH_ITEM (container, containers) {
            const char *name = resources[i % 2];
            const occonfig_value *request =
                occonfig_value_get(occonfig_value_find(container, "/resources/requests"), name);
            const occonfig_value *limit =
                occonfig_value_get(occonfig_value_find(container, "/resources/limits"), name);

            asks |= request != NULL;
            is_guaranteed &= limit && occonfig_value_equal(request, limit);
        }
    }
    return !asks ? "BestEffort" : is_guaranteed ? "Guaranteed" : "Burstable";
}

static const occonfig_value *prepare_pod(occ_write *write, const occonfig_value *pod)
{
    occ_graft *graft = &write->graft;
    const occonfig_value *qos = occ_old_at(write, "/status/qosClass");

    if (!write->old) {
        qos = occ_graft_string(graft, qos_class_of(occonfig_value_get(pod, "spec")));
        pod = occ_graft_set_in(graft, pod, "status", "phase", occ_graft_string(graft, "Pending"));
    }
    return qos ? occ_graft_set_in(graft, pod, "status", "qosClass", qos) : pod;
}

/* An address comes from OpenShift's default service network, and stays. */
static const occonfig_value *prepare_service(occ_write *write, const occonfig_value *service)
{
    occ_graft *graft = &write->graft;
    const occonfig_value *spec = occonfig_value_get(service, "spec");
    const occonfig_value *address = occonfig_value_get(spec, "clusterIP");

    if (occ_streq(occ_string_at(spec, "/type"), "ExternalName"))
        return service;
    address = address ? address : occ_old_at(write, "/spec/clusterIP");
    if (!address) {
        unsigned host = 2 + write->fake->addresses++ % 65533;
        address = occ_graft_string(graft,
                                   occ_graft_format(graft, "172.30.%u.%u", host / 256, host % 256));
    }
    const struct {
        const char *key;
        const occonfig_value *value;
    } fields[] = {
        {"clusterIP", address},
        {"clusterIPs", list_of(graft, address)},
        {"ipFamilies", list_of(graft, occ_graft_string(graft, "IPv4"))},
        {"ipFamilyPolicy", occ_graft_string(graft, "SingleStack")},
    };
    for (size_t i = 0; i < OCC_COUNT(fields); i++)
        if (!occonfig_value_get(spec, fields[i].key))
            spec = occ_graft_set(graft, spec, fields[i].key, fields[i].value);
    return occ_graft_set(graft, service, "spec", spec);
}

static const occonfig_value *prepare_namespace(occ_write *write, const occonfig_value *object)
{
    occ_graft *graft = &write->graft;
    return occ_graft_set_in(graft, object, "spec", "finalizers",
                            write->old ? occ_old_at(write, "/spec/finalizers")
                                       : list_of(graft, occ_graft_string(graft, "kubernetes")));
}

static void push_condition(occ_write *write, const char *type, const char *reason)
{
    occ_graft *graft = &write->graft;
    size_t mark = occ_graft_mark(graft);

    occ_push_named(graft, "type", occ_graft_string(graft, type));
    occ_push_named(graft, "status", occ_graft_string(graft, "True"));
    occ_push_named(graft, "lastTransitionTime", occ_graft_string(graft, write->now));
    occ_push_named(graft, "reason", occ_graft_string(graft, reason));
    occ_push_item(graft, occ_pop_map(graft, mark, NULL));
}

/* The server itself establishes a CRD, and clients wait for that. */
static const occonfig_value *prepare_crd(occ_write *write, const occonfig_value *crd)
{
    occ_graft *graft = &write->graft;
    const occonfig_value *versions = occonfig_value_find(crd, "/spec/versions");
    size_t mark = occ_graft_mark(graft);

    if (write->old)
        return crd;
    push_condition(write, "NamesAccepted", "NoConflicts");
    push_condition(write, "Established", "InitialNamesAccepted");
    crd = occ_graft_set_in(graft, crd, "status", "conditions", occ_pop_list(graft, mark, NULL));
    OCC_EACH_ITEM (version, versions) {
        if (occonfig_value_bool(occonfig_value_get(version, "storage")).value)
            occ_push_item(graft, occonfig_value_get(version, "name"));
    }
    crd = occ_graft_set_in(graft, crd, "status", "storedVersions", occ_pop_list(graft, mark, NULL));
    return occ_graft_set_in(graft, crd, "status", "acceptedNames",
                            occonfig_value_find(crd, "/spec/names"));
}

/* Where status is a subresource, a request changes one side of the object. Kubernetes' own kinds
 * also take metadata with their status. */
static const occonfig_value *own_side(occ_write *write, const occonfig_value *sent)
{
    const occ_native_kind *native = write->shelf->native;
    occ_graft *graft = &write->graft;

    if (!write->shelf->has_status ||
        (!write->old && native && native->traits & OCC_KIND_KEEPS_STATUS))
        return sent;
    if (!occ_writes_status(write))
        return occ_graft_set(graft, sent, "status", occ_old_at(write, "/status"));
    if (!native)
        return occ_graft_set(graft, write->old->root, "status", occonfig_value_get(sent, "status"));
    if (native->type == OCC_TYPE_apps_v1_Deployment)
        sent = occ_graft_set_in(graft, sent, "metadata", "labels",
                                occ_old_at(write, "/metadata/labels"));
    return occ_graft_set(graft, sent, "spec", occ_old_at(write, "/spec"));
}

const occonfig_value *occ_prepare(occ_write *write, const occonfig_value *sent)
{
    const occonfig_value *root = own_side(write, sent);
    occ_native_type type = occ_type_of(write->shelf);
    occ_decoding decoding = {&write->graft, true};

    if (type == OCC_NATIVE_JSON)
        return write->shelf->native ? prepare_crd(write, root) : root;
    if (type == OCC_TYPE_core_v1_Namespace)
        root = prepare_namespace(write, root);
    else if (type == OCC_TYPE_core_v1_Pod)
        root = prepare_pod(write, root);
    else if (type == OCC_TYPE_core_v1_Service)
        root = prepare_service(write, root);

    /* What an unchecked seed has brought in stays as it is, if it cannot be decoded. */
    const occonfig_value *decoded =
        write->shelf->has_status ? occ_native_decode(&decoding, type, root) : root;
    return decoding.fault ? root : decoded;
}
