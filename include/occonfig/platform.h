/* What a cluster runs on, and its virtual IPs, from the status of its Infrastructure.
 *
 * Like every helper, these take an object (`infrastructure->object` of a typed view) and fail with
 * OCCONFIG_EKIND if it is of another kind, and with OCCONFIG_ETYPE if a field that they need holds
 * a wrong type. Results own their content, and their lists are never NULL.
 */
#ifndef OCCONFIG_PLATFORM_H
#define OCCONFIG_PLATFORM_H

#include <occonfig/object.h>

OCCONFIG_BEGIN_DECLS

typedef struct occonfig_platform {
    const occonfig_value *raw; /* {"type", "field", "region", "externalCloudProvider"} */
    const char *type;          /* "OpenStack"; "None" is a platform too */
    const char *field;  /* "status.platformStatus.type", or on old clusters "status.platform" */
    const char *region; /* NULL if the status names none */
    bool external_cloud_provider; /* a cloud controller manager initializes the nodes */
} occonfig_platform;

/* OCCONFIG_EABSENT if neither field names a platform, OCCONFIG_EMISMATCH if they name different
 * ones. Release `*platform` with occonfig_platform_free(). */
OCCONFIG_API occonfig_code occonfig_platform_of(const occonfig_platform **platform,
                                                const occonfig_object *infrastructure,
                                                occonfig_error **error);
OCCONFIG_API void occonfig_platform_free(const occonfig_platform *platform);

typedef struct occonfig_vips {
    /* {"platform", "api", "ingress", "userManaged", "addressPairs", "warnings"} */
    const occonfig_value *raw;
    const char *platform;                  /* NULL if the status names none */
    const occonfig_strings *api, *ingress; /* in the cluster's order: the first is the primary */
    bool user_managed;                     /* the owner's load balancer holds the addresses */
    const occonfig_strings *address_pairs; /* to allow on a machine's ports: `api`, then `ingress`,
                                              or none if user managed */
    const occonfig_strings *warnings;      /* fields that disagree, text that is no address */
} occonfig_vips;

/* Each list is the plural field unless that is empty, and then the singular one of older clusters.
 * Having no VIPs is not a failure. Release `*vips` with occonfig_vips_free(). */
OCCONFIG_API occonfig_code occonfig_vips_of(const occonfig_vips **vips,
                                            const occonfig_object *infrastructure,
                                            occonfig_error **error);
OCCONFIG_API void occonfig_vips_free(const occonfig_vips *vips);

OCCONFIG_END_DECLS

#endif
