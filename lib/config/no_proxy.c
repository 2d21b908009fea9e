#include "config/no_proxy.h"

#include "helper/task.h"

#define LINK_LOCAL_METADATA "169.254.169.254"

static void add(occ_task *task, occonfig_strings *hosts, const char *host)
{
    if (!occ_is_empty(host))
        OCC_APPEND(task, hosts, host);
}

static void add_platform(occ_task *task, occonfig_strings *hosts, const occ_no_proxy_inputs *inputs)
{
    if (occ_streq(inputs->platform, "AWS")) {
        add(task, hosts, LINK_LOCAL_METADATA);
        if (occ_streq(inputs->region, "us-east-1"))
            add(task, hosts, ".ec2.internal");
        else if (!occ_is_empty(inputs->region))
            add(task, hosts, occ_task_format(task, ".%s.compute.internal", inputs->region));
    } else if (occ_streq(inputs->platform, "GCP")) {
        add(task, hosts, LINK_LOCAL_METADATA);
        add(task, hosts, "metadata");
        add(task, hosts, "metadata.google.internal");
        add(task, hosts, "metadata.google.internal.");
    } else if (occ_streq(inputs->platform, "Azure")) {
        add(task, hosts, LINK_LOCAL_METADATA);
        if (!occ_streq(inputs->cloud_name, "AzurePublicCloud"))
            add(task, hosts, "168.63.129.16");
        if (occ_streq(inputs->cloud_name, "AzureStackCloud"))
            add(task, hosts, inputs->arm_endpoint);
    } else if (occ_streq(inputs->platform, "OpenStack")) {
        add(task, hosts, LINK_LOCAL_METADATA);
    }
}

static void add_user(occ_task *task, occonfig_strings *hosts, const occ_no_proxy_inputs *inputs)
{
    occonfig_strings entries = {0};

    occ_task_split(task, &entries, inputs->user, ',');
    for (size_t i = 0; i < entries.len; i++)
        add(task, hosts, inputs->trim ? occ_task_trim(task, entries.items[i]) : entries.items[i]);
}

const char *occ_no_proxy(occ_arena *arena, const occ_no_proxy_inputs *inputs)
{
    occ_task task = {.json.arena = arena};
    occonfig_strings hosts = {0};

    if (occ_streq(inputs->user, "*"))
        return "*";
    occ_task_split(&task, &hosts, "127.0.0.1,localhost,.svc,.cluster.local", ',');
    add(&task, &hosts, inputs->internal_host);
    if (inputs->hypershift)
        add(&task, &hosts, ".hypershift.local");
    for (size_t i = 0; inputs->networks && i < inputs->networks->len; i++)
        add(&task, &hosts, inputs->networks->items[i]);
    add_platform(&task, &hosts, inputs);
    add_user(&task, &hosts, inputs);

    occ_strings_sort(&hosts);
    const char *text = occ_task_join(&task, &hosts, ",");
    return task.code == OCCONFIG_OK ? text : NULL;
}
