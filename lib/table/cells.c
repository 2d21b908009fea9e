/* Cells that are more than one field's value. */
#include "base/text.h"
#include "formats/time.h"
#include "jsonpath/jsonpath.h"
#include "table/columns.h"

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY,
};

/* Starts the next item of a cell that is a list. */
static void add_item(occ_buffer *out, const char *text)
{
    occ_buffer_printf(out, "%s%s", out->len ? "," : "", text);
}

void occ_cell_age(occ_buffer *out, const occonfig_value *timestamp, int64_t now)
{
    static const struct {
        long long below, unit, second_unit;
        char name, second_name;
    } steps[] = {
        {2LL * MINUTE, 1, 0, 's'},    {10LL * MINUTE, MINUTE, 1, 'm', 's'},
        {3LL * HOUR, MINUTE, 0, 'm'}, {8LL * HOUR, HOUR, MINUTE, 'h', 'm'},
        {2LL * DAY, HOUR, 0, 'h'},    {8LL * DAY, DAY, HOUR, 'd', 'h'},
        {2LL * YEAR, DAY, 0, 'd'},    {8LL * YEAR, YEAR, DAY, 'y', 'd'},
        {INT64_MAX, YEAR, 0, 'y'},
    };
    occ_time then;
    size_t i = 0;

    if (!occ_is(timestamp, OCCONFIG_TYPE_STRING))
        return;
    if (!occ_time_parse(&then, timestamp->string, timestamp->len) || then.seconds > now + 1) {
        occ_buffer_puts(out, "<invalid>");
        return;
    }
    long long seconds = then.seconds < now ? now - then.seconds : 0;
    while (seconds >= steps[i].below)
        i++;

    long long rest = steps[i].second_unit ? seconds % steps[i].unit / steps[i].second_unit : 0;
    occ_buffer_printf(out, "%lld%c", seconds / steps[i].unit, steps[i].name);
    if (rest)
        occ_buffer_printf(out, "%lld%c", rest, steps[i].second_name);
}

/* All cells have one signature, and few need the time. */
#pragma GCC diagnostic ignored "-Wunused-parameter"

void occ_cell_count(occ_buffer *out, const occonfig_value *container, int64_t now)
{
    occ_buffer_printf(out, "%zu", occonfig_value_len(container));
}

void occ_cell_data_count(occ_buffer *out, const occonfig_value *config_map, int64_t now)
{
    occ_buffer_printf(out, "%zu",
                      occonfig_value_len(occonfig_value_get(config_map, "data")) +
                          occonfig_value_len(occonfig_value_get(config_map, "binaryData")));
}

void occ_cell_labels(occ_buffer *out, const occonfig_value *labels, int64_t now)
{
    OCC_EACH_MEMBER (label, labels) {
        add_item(out, label->key.string);
        occ_buffer_printf(out, "=%s", occ_text_at(&label->value, ""));
    }
}

void occ_cell_names(occ_buffer *out, const occonfig_value *containers, int64_t now)
{
    OCC_EACH_ITEM (container, containers)
        add_item(out, occ_text_at(container, "/name"));
}

void occ_cell_images(occ_buffer *out, const occonfig_value *containers, int64_t now)
{
    OCC_EACH_ITEM (container, containers)
        add_item(out, occ_text_at(container, "/image"));
}

void occ_cell_replicas(occ_buffer *out, const occonfig_value *workload, int64_t now)
{
    occonfig_int wanted = occonfig_value_int(occonfig_value_find(workload, "/spec/replicas"));

    occ_buffer_printf(out, "%lld/%lld", occ_number_at(workload, "/status/readyReplicas"),
                      wanted.present ? (long long)wanted.value : 1);
}

void occ_cell_role(occ_buffer *out, const occonfig_value *reference, int64_t now)
{
    occ_buffer_printf(out, "%s/%s", occ_text_at(reference, "/kind"),
                      occ_text_at(reference, "/name"));
}

void occ_cell_node_status(occ_buffer *out, const occonfig_value *node, int64_t now)
{
    const occonfig_value *ready;

    out->failed |= !occ_jsonpath_first(&ready, node, ".status.conditions[?(@.type==\"Ready\")]");
    if (ready)
        add_item(out, occ_streq(occ_string_at(ready, "/status"), "True") ? "Ready" : "NotReady");
    else
        add_item(out, "Unknown");
    if (occonfig_value_bool(occonfig_value_find(node, "/spec/unschedulable")).value)
        add_item(out, "SchedulingDisabled");
}

void occ_cell_node_roles(occ_buffer *out, const occonfig_value *labels, int64_t now)
{
    static const char prefix[] = "node-role.kubernetes.io/";

    OCC_EACH_MEMBER (label, labels) {
        if (occ_starts_with(label->key.string, prefix))
            add_item(out, label->key.string + strlen(prefix));
    }
}

void occ_cell_external_ips(occ_buffer *out, const occonfig_value *service, int64_t now)
{
    const occonfig_value *balancers = occonfig_value_find(service, "/status/loadBalancer/ingress");
    const occonfig_value *addresses = occonfig_value_find(service, "/spec/externalIPs");

    occ_buffer_puts(out, occ_text_at(service, "/spec/externalName"));
    OCC_EACH_ITEM (balancer, balancers)
        add_item(out, occ_text_at(balancer, occ_string_at(balancer, "/ip") ? "/ip" : "/hostname"));
    OCC_EACH_ITEM (address, addresses)
        add_item(out, occ_text_at(address, ""));
    if (!out->len && occ_streq(occ_string_at(service, "/spec/type"), "LoadBalancer"))
        add_item(out, "<pending>");
}

void occ_cell_ports(occ_buffer *out, const occonfig_value *ports, int64_t now)
{
    OCC_EACH_ITEM (port, ports) {
        const char *protocol = occ_string_at(port, "/protocol");

        add_item(out, "");
        occ_buffer_printf(out, "%lld", occ_number_at(port, "/port"));
        if (occ_number_at(port, "/nodePort"))
            occ_buffer_printf(out, ":%lld", occ_number_at(port, "/nodePort"));
        occ_buffer_printf(out, "/%s", protocol ? protocol : "TCP");
    }
}

void occ_cell_last_seen(occ_buffer *out, const occonfig_value *event, int64_t now)
{
    static const char times[][28] = {"/series/lastObservedTime", "/lastTimestamp",
                                     "/deprecatedLastTimestamp", "/firstTimestamp", "/eventTime"};

    for (size_t i = 0; !out->len && i < OCC_COUNT(times); i++)
        occ_cell_age(out, occonfig_value_find(event, times[i]), now);
}

void occ_cell_event_object(occ_buffer *out, const occonfig_value *reference, int64_t now)
{
    for (const char *letter = occ_text_at(reference, "/kind"); *letter; letter++)
        occ_buffer_putc(out, (char)occ_to_lower(*letter));
    if (*occ_text_at(reference, "/name"))
        occ_buffer_printf(out, "/%s", occ_text_at(reference, "/name"));
}

/* The gravest condition, in its own words. */
void occ_cell_operator_message(occ_buffer *out, const occonfig_value *conditions, int64_t now)
{
    static const struct {
        char type[12], status[6];
    } troubles[] = {{"Available", "False"}, {"Degraded", "True"}, {"Progressing", "True"}};

    for (size_t i = 0; i < OCC_COUNT(troubles); i++) {
        OCC_EACH_ITEM (condition, conditions) {
            const char *message = occ_text_at(condition, "/message");

            if (occ_streq(occ_string_at(condition, "/type"), troubles[i].type) &&
                occ_streq(occ_string_at(condition, "/status"), troubles[i].status)) {
                occ_buffer_puts(out, *message ? message : occ_text_at(condition, "/reason"));
                return;
            }
        }
    }
}
