#include <occonfig/eviction.h>

#include <occonfig/format.h>

#include "helper/cursor.h"

bool occonfig_pod_belongs_to_node(const occonfig_object *pod)
{
    const occonfig_value *owners =
        occonfig_value_find(occonfig_object_value(pod), "/metadata/ownerReferences");

    if (occonfig_object_has(pod, "/metadata/annotations/kubernetes.io~1config.mirror", NULL))
        return true;
    OCC_EACH_ITEM (owner, owners)
        if (occonfig_value_bool(occonfig_value_get(owner, "controller")).value &&
            occ_streq(occ_string_at(owner, "/kind"), "DaemonSet"))
            return !occonfig_object_has(pod, "/status/phase", "Succeeded") &&
                   !occonfig_object_has(pod, "/status/phase", "Failed");
    return false;
}

occonfig_code occonfig_pod_evict(occonfig_reader *reader, const occonfig_object *pod,
                                 occonfig_error **error)
{
    occ_task task = {.error = error};
    const occonfig_object *eviction;
    occonfig_error *failure = NULL;

    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(pod, error);
    occ_cursor root = occ_read_foreign(&task, pod, "v1", "Pod");
    occonfig_request_options options = {.size = sizeof options,
                                        .namespace_ = occ_text(root, "metadata.namespace")};
    const char *name = occ_text(root, "metadata.name"), *uid = occ_text(root, "metadata.uid");
    if (!name)
        occ_reject(root, "metadata.name", OCCONFIG_EARGUMENT, "is not set");
    OCC_TRY(task.code);

    OCC_TRY(occonfig_object_format(&eviction, error,
                                   "{apiVersion: policy/v1, kind: Eviction, metadata: {name: %s},"
                                   " deleteOptions: {preconditions: {uid: %s}}}",
                                   name, uid));
    occonfig_code code = occonfig_reader_post(NULL, reader, "v1", "pods", name, "eviction",
                                              eviction, &options, &failure);
    occonfig_object_unref(eviction);
    return occ_error_hand_over(error, code == OCCONFIG_ENOTFOUND ? OCCONFIG_OK : code, failure);
}
