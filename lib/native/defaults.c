/* The defaults that no table can hold, because they come from other values. */
#include "formats/base64.h"
#include "native/native.h"

static const occonfig_value *with_default(occ_graft *graft, const occonfig_value *map,
                                          const char *key, const occonfig_value *value)
{
    return occonfig_value_get(map, key) ? map : occ_graft_set(graft, map, key, value);
}

/* `map` with the members of `others` that it lacks. */
static const occonfig_value *with_missing(occ_graft *graft, const occonfig_value *map,
                                          const occonfig_value *others)
{
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_MEMBER (member, map)
        occ_push_member(graft, &member->key, &member->value);
    OCC_EACH_MEMBER (member, others) {
        if (!occ_map_at(map, &member->key))
            occ_push_member(graft, &member->key, &member->value);
    }
    return occ_pop_map(graft, mark, map);
}

static const occonfig_value *complete_container(occ_graft *graft, const occonfig_value *container)
{
    const char *image = occ_string_at(container, "/image");
    const char *last = image && strchr(image, '/') ? strrchr(image, '/') : image;
    const char *tag = last ? last + strcspn(last, ":@") : NULL;
    bool is_latest =
        tag && (!*tag || occ_streq(tag, ":latest") || occ_starts_with(tag, ":latest@"));

    return with_default(graft, container, "imagePullPolicy",
                        occ_graft_string(graft, is_latest ? "Always" : "IfNotPresent"));
}

/* In a pod, but not in a template, a container requests what it is limited to. */
static const occonfig_value *with_requests(occ_graft *graft, const occonfig_value *containers)
{
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_ITEM (container, containers) {
        const occonfig_value *limits = occonfig_value_find(container, "/resources/limits");
        const occonfig_value *requests = occonfig_value_find(container, "/resources/requests");

        occ_push_item(graft, limits ? occ_graft_set_in(graft, container, "resources", "requests",
                                                       with_missing(graft, requests, limits))
                                    : container);
    }
    return occ_graft_mark(graft) == mark ? containers : occ_pop_list(graft, mark, containers);
}

static const occonfig_value *complete_pod(occ_graft *graft, const occonfig_value *pod)
{
    static const char lists[][16] = {"containers", "initContainers"};
    const occonfig_value *spec = occonfig_value_get(pod, "spec");

    for (size_t i = 0; i < OCC_COUNT(lists); i++)
        spec = occ_graft_set(graft, spec, lists[i],
                             with_requests(graft, occonfig_value_get(spec, lists[i])));
    return occ_graft_set(
        graft, pod, "spec",
        with_default(graft, spec, "enableServiceLinks", occ_graft_bool(graft, true)));
}

static const occonfig_value *complete_pod_spec(occ_graft *graft, const occonfig_value *spec)
{
    spec =
        with_default(graft, spec, "serviceAccountName", occonfig_value_get(spec, "serviceAccount"));
    return occ_graft_set(graft, spec, "serviceAccount",
                         occonfig_value_get(spec, "serviceAccountName"));
}

static const occonfig_value *complete_secret(occ_graft *graft, const occonfig_value *secret)
{
    const occonfig_value *texts = occonfig_value_get(secret, "stringData");
    size_t mark = occ_graft_mark(graft);

    if (!texts)
        return secret;
    OCC_EACH_MEMBER (text, texts) {
        occ_base64_encode(&graft->text, text->value.string, text->value.len);
        occ_push_member(graft, &text->key, occ_graft_text(graft));
    }
    const occonfig_value *data =
        with_missing(graft, occ_pop_map(graft, mark, texts), occonfig_value_get(secret, "data"));
    return occ_graft_set(graft, occ_graft_set(graft, secret, "data", data), "stringData", NULL);
}

static const occonfig_value *complete_namespace(occ_graft *graft, const occonfig_value *object)
{
    const occonfig_value *name = occonfig_value_find(object, "/metadata/name");
    const occonfig_value *labels = occonfig_value_find(object, "/metadata/labels");

    if (!name)
        return object;
    return occ_graft_set_in(graft, object, "metadata", "labels",
                            occ_graft_set(graft, labels, "kubernetes.io/metadata.name", name));
}

static const occonfig_value *complete_service_port(occ_graft *graft, const occonfig_value *port)
{
    const occonfig_value *target = occonfig_value_get(port, "targetPort");

    if (occonfig_value_int(target).value || !occ_is_empty(occonfig_value_string(target)))
        return port;
    return occ_graft_set(graft, port, "targetPort", occonfig_value_get(port, "port"));
}

const occonfig_value *occ_native_complete(occ_graft *graft, occ_native_type type,
                                          const occonfig_value *value)
{
    switch (type) {
    case OCC_TYPE_core_v1_Container:
        return complete_container(graft, value);
    case OCC_TYPE_core_v1_Namespace:
        return complete_namespace(graft, value);
    case OCC_TYPE_core_v1_NodeStatus:
        return with_default(graft, value, "allocatable", occonfig_value_get(value, "capacity"));
    case OCC_TYPE_core_v1_Pod:
        return complete_pod(graft, value);
    case OCC_TYPE_core_v1_PodSpec:
        return complete_pod_spec(graft, value);
    case OCC_TYPE_core_v1_Secret:
        return complete_secret(graft, value);
    case OCC_TYPE_core_v1_ServicePort:
        return complete_service_port(graft, value);
    case OCC_TYPE_core_v1_Volume:
        return value->len == 1 ? occ_graft_set(graft, value, "emptyDir", &occ_empty_map) : value;
    default:
        return value;
    }
}
