/* A pod's cells, which sum up its containers. */
#include "table/columns.h"

/* All cells have one signature, and few need the time. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

static bool is_ready(const occonfig_value *container)
{
    return occonfig_value_bool(occonfig_value_get(container, "ready")).value &&
           occonfig_value_find(container, "/state/running");
}

static size_t count_ready(const occonfig_value *pod, const char *pointer)
{
    const occonfig_value *containers = occonfig_value_find(pod, pointer);
    size_t count = 0;

    OCC_EACH_ITEM (container, containers)
        count += is_ready(container);
    return count;
}

/* An init container that always restarts is a sidecar, and counts as a container. */
void occ_cell_pod_ready(occ_buffer *out, const occonfig_value *pod, int64_t now)
{
    const occonfig_value *initial = occonfig_value_find(pod, "/spec/initContainers");
    size_t total = occonfig_value_len(occonfig_value_find(pod, "/spec/containers"));

    OCC_EACH_ITEM (container, initial)
        total += occ_streq(occ_string_at(container, "/restartPolicy"), "Always");
    occ_buffer_printf(out, "%zu/%zu",
                      count_ready(pod, "/status/containerStatuses") +
                          count_ready(pod, "/status/initContainerStatuses"),
                      total);
}

/* Why a container is not running, or "". */
static const char *reason_of(const occonfig_value *container)
{
    const char *waiting = occ_text_at(container, "/state/waiting/reason");
    return *waiting ? waiting : occ_text_at(container, "/state/terminated/reason");
}

/* False if all init containers are done. */
static bool add_initializing(occ_buffer *out, const occonfig_value *pod)
{
    const occonfig_value *containers = occonfig_value_find(pod, "/status/initContainerStatuses");
    size_t done = 0;

    OCC_EACH_ITEM (container, containers) {
        const occonfig_value *ended = occonfig_value_find(container, "/state/terminated");
        const char *reason = reason_of(container);

        if (is_ready(container) || (ended && !occ_number_at(ended, "/exitCode"))) {
            done++;
            continue;
        }
        if (*reason && !occ_streq(reason, "PodInitializing"))
            occ_buffer_printf(out, "Init:%s", reason);
        else
            occ_buffer_printf(out, "Init:%zu/%zu", done, occonfig_value_len(containers));
        return true;
    }
    return false;
}

void occ_cell_pod_status(occ_buffer *out, const occonfig_value *pod, int64_t now)
{
    const occonfig_value *containers = occonfig_value_find(pod, "/status/containerStatuses");
    const char *phase = occ_text_at(pod, "/status/phase"), *reason = "";

    if (occ_string_at(pod, "/metadata/deletionTimestamp") && !occ_streq(phase, "Succeeded") &&
        !occ_streq(phase, "Failed"))
        reason = "Terminating";
    else if (add_initializing(out, pod))
        return;
    OCC_EACH_ITEM (container, containers)
        reason = *reason ? reason : reason_of(container);
    if (occ_streq(reason, "Completed") && count_ready(pod, "/status/containerStatuses"))
        reason = "NotReady";
    if (!*reason)
        reason = occ_text_at(pod, "/status/reason");
    occ_buffer_puts(out, *reason ? reason : phase);
}

void occ_cell_pod_restarts(occ_buffer *out, const occonfig_value *pod, int64_t now)
{
    const occonfig_value *containers = occonfig_value_find(pod, "/status/containerStatuses");
    const occonfig_value *last = NULL;
    unsigned long long restarts = 0;

    OCC_EACH_ITEM (container, containers) {
        const occonfig_value *ended =
            occonfig_value_find(container, "/lastState/terminated/finishedAt");

        restarts += (unsigned long long)occ_number_at(container, "/restartCount");
        if (strcmp(occ_text_at(ended, ""), occ_text_at(last, "")) > 0)
            last = ended;
    }
    occ_buffer_printf(out, "%llu", restarts);
    if (restarts && last) {
        occ_buffer_puts(out, " (");
        occ_cell_age(out, last, now);
        occ_buffer_puts(out, " ago)");
    }
}
