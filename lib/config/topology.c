#include <occonfig/topology.h>

#include "formats/ip.h"
#include "helper/cursor.h"

occonfig_code occonfig_topology_of(const occonfig_topology **topology,
                                   const occonfig_object *infrastructure,
                                   const occonfig_object *ingress, occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(topology, error);
    OCC_TRY(occ_task_begin(&task, sizeof **topology, error));

    occ_cursor status = occ_at(occ_read(&task, infrastructure, "Infrastructure"), "status");
    const char *masters = occ_text_or(status, "controlPlaneTopology", "HighlyAvailable");
    const char *workers = occ_text_or(status, "infrastructureTopology", "HighlyAvailable");
    bool on_masters =
        occ_text_is(occ_read(&task, ingress, "Ingress"), "status.defaultPlacement", "ControlPlane");
    bool one_replica = occ_streq(on_masters ? masters : workers, "SingleReplica");
    /* A lease must outlast a restart of the API server, which takes longer if it is the only one.
     */
    bool one_master = occ_streq(masters, "SingleReplica");

    occonfig_topology *result = task.result;
    result->control_plane = occ_emit_string(&task, "controlPlane", masters);
    result->infrastructure = occ_emit_string(&task, "infrastructure", workers);
    result->lease_ms = occ_emit_int(&task, "leaseMs", one_master ? 270000 : 137000);
    result->renew_ms = occ_emit_int(&task, "renewMs", one_master ? 240000 : 107000);
    result->retry_ms = occ_emit_int(&task, "retryMs", one_master ? 60000 : 26000);
    result->replicas = occ_emit_int(&task, "replicas", one_replica ? 1 : 2);
    return occ_task_finish(topology, &task);
}

void occonfig_topology_free(const occonfig_topology *topology)
{
    occ_shared_unref(topology);
}

static bool is_ipv6(occ_cursor entry)
{
    const char *text = occ_text_or(entry, "", "");
    occ_cidr cidr;

    if (occ_cidr_parse(&cidr, text, strlen(text)))
        return cidr.ip.family == 6 && !occ_ip_is_mapped(&cidr.ip);
    occ_reject(entry, "", OCCONFIG_ESYNTAX, "\"%s\" is not a CIDR", text);
    return false;
}

occonfig_code occonfig_ip_families_of(occonfig_ip_families *families,
                                      const occonfig_object *network, occonfig_error **error)
{
    occ_task task = {.error = error};

    OCC_REQUIRE(families, error);
    *families = OCCONFIG_IP_UNKNOWN;
    OCC_REQUIRE(network, error);

    occ_cursor root = occ_read(&task, network, "Network");
    occ_cursor cidrs = occ_at(root, "status.serviceNetwork");
    if (!occ_count(cidrs))
        cidrs = occ_at(root, "spec.serviceNetwork");
    if (!occ_count(cidrs))
        occ_reject(root, "status.serviceNetwork", OCCONFIG_EABSENT, "is empty, as is the spec's");

    bool ipv6_first = is_ipv6(occ_item(cidrs, 0)), dual = false;
    OCC_EACH_AT (entry, cidrs, "")
        dual |= is_ipv6(entry) != ipv6_first;
    OCC_TRY(task.code);
    if (dual)
        *families = ipv6_first ? OCCONFIG_IP_V6_V4 : OCCONFIG_IP_V4_V6;
    else
        *families = ipv6_first ? OCCONFIG_IP_V6 : OCCONFIG_IP_V4;
    return OCCONFIG_OK;
}
