/* An install-config that is being rendered. What several objects need is read, defaulted and
 * checked first; the rest is read by the code that puts it. */
#ifndef OCC_RENDER_INSTALL_H
#define OCC_RENDER_INSTALL_H

#include <occonfig/render.h>
#include <occonfig/schema.h>

#include "formats/ip.h"
#include "formats/semver.h"
#include "render/input.h"

#define OCC_INSTALL_NAMESPACE "kube-system"
#define OCC_INSTALL_CONFIG_MAP "cluster-config-v1"

typedef enum occ_purpose {
    OCC_FOR_INSTALL, /* say what the release's installer would */
    OCC_FOR_CLUSTER, /* say only what holds whichever installer made a running cluster */
} occ_purpose;

typedef enum occ_lookup {
    OCC_PUBLIC_ZONE,
    OCC_PRIVATE_ZONE,
    OCC_SUBSCRIPTION_ID,
    OCC_INSTANCE_CRN,
    OCC_VPC_REGION,
    OCC_COS_REGION,
    OCC_PRISM_ELEMENT_NAME,
    OCC_API_VIP,
    OCC_INGRESS_VIP,
    OCC_LOOKUP_COUNT,
} occ_lookup;

typedef struct occ_subnet {
    occ_input origin; /* absent for a default */
    occ_cidr cidr;
    const char *text; /* canonical */
    int64_t host_prefix;
} occ_subnet;

typedef struct occ_subnets {
    occ_input origin;
    occ_subnet *items;
    size_t len;
    bool flawed; /* an item is left out, so checks against the list would mislead */
} occ_subnets;

typedef struct occ_vip {
    occ_input origin;
    occ_ip ip;
    const char *text;
} occ_vip;

typedef struct occ_vip_list {
    occ_input origin;
    occ_vip items[2];
    size_t len;
    bool given; /* even if malformed */
} occ_vip_list;

typedef struct occ_install {
    occ_arena arena;
    occ_findings findings;
    bool out_of_memory;
    occ_purpose purpose;
    occonfig_render_options options;
    unsigned lookups_used, lookups_missing; /* a bit for each */

    occ_semver release;
    bool predates_schemas;                 /* so that it gets the oldest */
    size_t schema_release;                 /* the nearest of occonfig_releases() */
    const occonfig_schema *schema;         /* NULL for a cluster */
    const struct occ_node *infrastructure; /* in that schema */

    const char *file;
    bool recorded; /* it is from the ConfigMap, so an installer has accepted and defaulted it */
    occ_input root;

    const struct occ_install_platform *platform;
    occ_input section; /* platform.NAME */

    const char *name, *base_domain, *domain;
    const char *infra_id, *cluster_id; /* may be NULL for a cluster */
    const char *publish;
    int64_t control_planes, arbiters, workers;
    const char *network_type;
    occ_subnets machine_networks, cluster_networks, service_networks;
    occ_subnets join_networks; /* OVNKubernetes' own, if it is moved */
    bool dual_stack;
    int primary_family; /* 4 or 6 if a cloud's ipFamily asks for dual stack, and otherwise 0 */
    occ_vip_list api_vips, ingress_vips;
    const char *load_balancer; /* its type, or NULL */
} occ_install;

/* Puts members into the map that is open. */
typedef void occ_put_fn(occ_builder *out, occ_install *install);

/* install.c */

/* Faults of the install-config do not fail this, but occ_install_check(), which is for when all has
 * been put. `source` must outlive `install`, which must not move, and be closed even on failure. */
occonfig_code occ_install_open(occ_install *install, const occonfig_object *source,
                               occ_purpose purpose, const occonfig_render_options *options,
                               occonfig_error **error);
occonfig_code occ_install_check(occ_install *install, occonfig_error **error);
void occ_install_close(occ_install *install);

/* Memory that lasts until the close. Running out gives "" or NULL, and fails the check. */
const char *occ_install_format(occ_install *install, const char *format, ...) OCCONFIG_PRINTF(2, 3);
void *occ_install_array(occ_install *install, size_t count, size_t size);

/* Something to report on that is nowhere in the input. */
static inline occ_input occ_install_nowhere(occ_install *install, const char *subject)
{
    return (occ_input){.install = install, .path = subject};
}

/* given.c: what comes from the options, or from chance. */

occonfig_code occ_install_take_options(occ_install *install, const occonfig_render_options *options,
                                       occonfig_error **error);
occonfig_code occ_install_make_ids(occ_install *install, occonfig_error **error);
void occ_install_adopt_infra_id(occ_install *install, const occonfig_value *infrastructure);

/* The infra ID and a suffix; NULL if the ID is not known. */
const char *occ_install_named(occ_install *install, const char *suffix);

/* A look-up, or NULL. Then `field`, unless it is NULL, is noted as left out. */
const char *occ_install_lookup(occ_install *install, occ_lookup lookup, const char *field);
void occ_install_note_unused_lookups(occ_install *install);
const occonfig_strings *occ_install_emit_missing(occ_task *task, const occ_install *install);

/* release.c */

occonfig_code occ_install_choose_release(occ_install *install, occonfig_error **error);
occonfig_code occ_install_open_schema(occ_install *install, occonfig_error **error);

static inline bool occ_install_is_from(const occ_install *install, int major, int minor)
{
    return occ_release_at_least(&install->release, major, minor);
}

/* Whether the platform's status has that field in the release and the feature set. If not, the
 * second blames `origin` for needing it. */
bool occ_install_status_has(const occ_install *install, const char *field);
bool occ_install_status_needs(occ_install *install, const char *field, occ_input origin);

/* networks.c and network_rules.c */

void occ_install_read_networks(occ_install *install);
void occ_install_check_networks(occ_install *install, occ_input networking);
const occ_subnet *occ_subnets_find(const occ_subnets *subnets, const occ_ip *ip);
void occ_put_subnets(occ_builder *out, const char *key, const occ_subnets *subnets);

/* vips.c */

void occ_install_read_vips(occ_install *install);
void occ_put_vip_lists(occ_builder *out, const occ_install *install);
void occ_put_vip_status(occ_builder *out, occ_install *install);

/* proxy.c and features.c: all of an object but its type and metadata. */

occ_put_fn occ_put_proxy, occ_put_feature_gate, occ_put_cluster_version;

/* The name of the install-config's feature set, as occonfig_feature_sets() has it. */
const char *occ_install_feature_set(occ_install *install);

/* objects.c */

/* The list of all objects, in `arena`. */
occonfig_code occ_install_render(const occonfig_value **objects, occ_install *install,
                                 occ_arena *arena, occonfig_error **error);

#endif
