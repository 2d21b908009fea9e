#include <occonfig/platform.h>

#include "base/text.h"
#include "config/platform_status.h"
#include "formats/ip.h"

#define TYPE_FIELD "status.platformStatus.type"
#define OLD_TYPE_FIELD "status.platform"
#define TYPES_DIFFER TYPE_FIELD " is %s, but " OLD_TYPE_FIELD " is %s"

const char *occ_platform_type(occ_cursor infrastructure)
{
    return occ_text_or(infrastructure, TYPE_FIELD, occ_text(infrastructure, OLD_TYPE_FIELD));
}

/* A member's key is its type in another case ("vsphere", "equinixMetal"), which will also hold for
 * platforms that are newer than this library. */
occ_cursor occ_platform_member(occ_cursor infrastructure, const char *type)
{
    occ_cursor status = occ_at(infrastructure, "status.platformStatus");

    OCC_EACH_MEMBER (member, status.value) {
        const char *key = occonfig_value_string(&member->key);
        /* Keys are case-sensitive, and none starts with a capital. */
        if (occ_streq_nocase(key, type) && occ_to_lower(*key) == *key)
            return occ_at_key(status, key);
    }
    status.value = NULL;
    return status;
}

/* The deprecated field, if it names another platform than `type`. */
static const char *dissenting_type(occ_cursor infrastructure, const char *type)
{
    const char *old = occ_text(infrastructure, OLD_TYPE_FIELD);

    return occ_streq(old, type) ? NULL : old;
}

static bool has_external_cloud_provider(occ_cursor member, const char *type)
{
    static const char *const clouds[] = {"AlibabaCloud", "AWS",      "Azure",   "GCP",
                                         "IBMCloud",     "KubeVirt", "Nutanix", "OpenStack",
                                         "PowerVS",      "VSphere"};

    if (occ_streq(type, "External"))
        return occ_text_is(member, "cloudControllerManager.state", "External");
    return occ_strings_contain(&(occonfig_strings){OCC_COUNT(clouds), clouds}, type);
}

occonfig_code occonfig_platform_of(const occonfig_platform **platform,
                                   const occonfig_object *infrastructure, occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(platform, error);
    OCC_REQUIRE(infrastructure, error);
    OCC_TRY(occ_task_begin(&task, sizeof **platform, error));

    occ_cursor root = occ_read(&task, infrastructure, "Infrastructure");
    const char *type = occ_platform_type(root), *other = dissenting_type(root, type);
    if (!type)
        occ_reject(root, TYPE_FIELD, OCCONFIG_EABSENT, "is not set, nor is " OLD_TYPE_FIELD);
    else if (other)
        occ_reject(root, "", OCCONFIG_EMISMATCH, TYPES_DIFFER, type, other);

    occonfig_platform *result = task.result;
    occ_cursor member = occ_platform_member(root, type);
    const char *field = occ_text(root, TYPE_FIELD) ? TYPE_FIELD : OLD_TYPE_FIELD;
    const char *region = occ_text(member, occ_streq(type, "IBMCloud") ? "location" : "region");
    result->type = occ_emit_string(&task, "type", type);
    result->field = occ_emit_string(&task, "field", field);
    result->region = occ_emit_string(&task, "region", region);
    result->external_cloud_provider =
        occ_emit_bool(&task, "externalCloudProvider", has_external_cloud_provider(member, type));
    return occ_task_finish(platform, &task);
}

void occonfig_platform_free(const occonfig_platform *platform)
{
    occ_shared_unref(platform);
}

/* A partial object may have a member and no type. Its VIPs are not "no VIPs". */
static const char *implied_type(occ_cursor root)
{
    static const char *const on_premises[] = {"BareMetal", "OpenStack", "VSphere",     "Nutanix",
                                              "oVirt",     "KubeVirt",  "EquinixMetal"};

    for (size_t i = 0; i < OCC_COUNT(on_premises); i++) {
        if (occ_platform_member(root, on_premises[i]).value)
            return on_premises[i];
    }
    return NULL;
}

static const char *vip_platform(occ_cursor root, occonfig_strings *warnings)
{
    const char *type = occ_platform_type(root), *other = dissenting_type(root, type);

    if (other)
        OCC_APPEND(root.task, warnings, occ_task_format(root.task, TYPES_DIFFER, type, other));
    if (type)
        return type;
    OCC_APPEND(root.task, warnings, TYPE_FIELD " is not set, nor is " OLD_TYPE_FIELD);
    return implied_type(root);
}

static occonfig_strings read_vips(occ_cursor member, const char *plural, const char *singular,
                                  occonfig_strings *warnings)
{
    occ_task *task = member.task;
    occonfig_strings vips = occ_texts(member, plural);
    const char *single = occ_text(member, singular);
    occ_ip ip;

    if (single && !vips.len)
        OCC_APPEND(task, &vips, single);
    else if (single && !occ_strings_contain(&vips, single))
        OCC_APPEND(task, warnings,
                   occ_task_format(task, "%s (%s) is not among %s, and is ignored", singular,
                                   single, plural));
    for (size_t i = 0; i < vips.len; i++) {
        if (!occ_ip_parse(&ip, vips.items[i], strlen(vips.items[i])))
            OCC_APPEND(task, warnings,
                       occ_task_format(task, "\"%s\" is not an IP address", vips.items[i]));
    }
    return vips;
}

static occonfig_strings address_pairs(occ_task *task, const occonfig_vips *vips)
{
    occonfig_strings pairs = {0};

    if (vips->user_managed)
        return pairs;
    for (size_t i = 0; i < vips->api->len; i++)
        OCC_APPEND(task, &pairs, vips->api->items[i]);
    for (size_t i = 0; i < vips->ingress->len; i++)
        OCC_APPEND(task, &pairs, vips->ingress->items[i]);
    return pairs;
}

occonfig_code occonfig_vips_of(const occonfig_vips **vips, const occonfig_object *infrastructure,
                               occonfig_error **error)
{
    occonfig_strings warnings = {0};
    occ_task task;

    OCC_RESULT(vips, error);
    OCC_REQUIRE(infrastructure, error);
    OCC_TRY(occ_task_begin(&task, sizeof **vips, error));

    occ_cursor root = occ_read(&task, infrastructure, "Infrastructure");
    const char *type = vip_platform(root, &warnings);
    occ_cursor member = occ_platform_member(root, type);
    occonfig_strings api =
        read_vips(member, "apiServerInternalIPs", "apiServerInternalIP", &warnings);
    occonfig_strings ingress = read_vips(member, "ingressIPs", "ingressIP", &warnings);

    occonfig_vips *result = task.result;
    result->platform = occ_emit_string(&task, "platform", type);
    result->api = occ_emit_strings(&task, "api", &api);
    result->ingress = occ_emit_strings(&task, "ingress", &ingress);
    result->user_managed = occ_emit_bool(&task, "userManaged",
                                         occ_text_is(member, "loadBalancer.type", "UserManaged"));
    occonfig_strings pairs = address_pairs(&task, result);
    result->address_pairs = occ_emit_strings(&task, "addressPairs", &pairs);
    result->warnings = occ_emit_strings(&task, "warnings", &warnings);
    return occ_task_finish(vips, &task);
}

void occonfig_vips_free(const occonfig_vips *vips)
{
    occ_shared_unref(vips);
}
