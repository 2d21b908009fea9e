/* What differs from one platform to the next. */
#ifndef OCC_RENDER_PLATFORM_H
#define OCC_RENDER_PLATFORM_H

#include "render/install.h"

/* A platform's traits. */
enum {
    OCC_HAS_VIPS = 1 << 0,
    OCC_VIPS_REQUIRED = 1 << 1,  /* and they must be in a machine network */
    OCC_VIPS_DEFAULTED = 1 << 2, /* from the first machine network */
    OCC_VIPS_IN_DNS = 1 << 3,    /* the installer looks up those that are not given */
    OCC_IPV6_FIRST = 1 << 4,     /* dual stack may put IPv6 first */
    OCC_UNDOTTED_NAME = 1 << 5,
    OCC_CLOUD_CONFIG = 1 << 6, /* there is a cloud-provider-config ConfigMap */
    OCC_PUBLISHES_INTERNAL = 1 << 7,
    OCC_PUBLISHES_MIXED = 1 << 8,
    OCC_RANDOM_MACHINE_NETWORK = 1 << 9, /* is the default */
    OCC_ALWAYS_HAS_STATUS = 1 << 10,     /* so one without its part is incomplete */
    OCC_IPV6_FIRST_LATER = 1 << 11,      /* as OCC_IPV6_FIRST, from 4.21 */
    OCC_HAS_IP_FAMILY = 1 << 12,         /* a cloud whose ipFamily turns dual stack on */
    OCC_TWO_NODES = 1 << 13,             /* with an arbiter, or with fencing */
};

typedef struct occ_install_platform {
    const char *key;    /* in an install-config: "baremetal" */
    const char *type;   /* "BareMetal" */
    const char *member; /* of platformSpec and platformStatus */
    unsigned traits;
    const char *const *keys; /* that are read from its section */

    /* For platformSpec.MEMBER, platformStatus.MEMBER and the DNS spec. Any may be NULL. */
    occ_put_fn *put_spec, *put_status, *put_zones;
} occ_install_platform;

extern const occ_install_platform occ_install_aws, occ_install_azure, occ_install_gcp,
    occ_install_ibmcloud, occ_install_nutanix, occ_install_powervs, occ_install_vsphere;

#define OCC_VIP_KEYS \
    "apiVIP", "apiVIPs", "ingressVIP", "ingressVIPs", "loadBalancer", "dnsRecordsType"

/* platform.c */

/* Sets `platform` and `section`. After a fault, the platform is one that allows anything. */
void occ_install_read_platform(occ_install *install);

/* The platform of that type, or NULL. */
const occ_install_platform *occ_install_platform_of(const char *type);

occ_put_fn occ_put_platform_spec, occ_put_platform_status;

/* cloud.c: what several clouds have. */

/* Whether the user, not the cloud, serves the cluster's names. */
bool occ_install_has_own_dns(occ_install *install);
occ_put_fn occ_put_dns_type;

/* 4 or 6 if ipFamily asks for dual stack, and otherwise 0. */
int occ_install_primary_family(occ_install *install);
occ_put_fn occ_put_ip_family;

/* Puts `key: {id: ID}`, unless `id` is NULL. */
void occ_put_zone(occ_builder *out, const char *key, const char *id);

/* Puts a map as a list of {key, value}, sorted by key. */
void occ_put_tags(occ_builder *out, const char *key, occ_input map);

/* Puts one {name, url} into the list that is open, and the section's whole list. */
void occ_put_endpoint(occ_builder *out, occ_input endpoint);
void occ_put_endpoints(occ_builder *out, occ_install *install, bool sorted);

#endif
