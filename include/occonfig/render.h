/* From the installer's input to config objects, and from the legacy ConfigMap to those objects.
 *
 * An `install_config` is a parsed install-config.yaml, or the kube-system/cluster-config-v1
 * ConfigMap that holds one; any other object is OCCONFIG_EKIND. Its faults are one
 * OCCONFIG_EINVALID whose message has a line "file:line:column: field: cause" for each, and whose
 * place is the first. In a ConfigMap, lines are counted from the start of the text that it holds,
 * and that text can be an OCCONFIG_ESYNTAX.
 *
 * Pull secrets, passwords and SSH keys are never read. The credentials in a proxy's URL go to the
 * Proxy object, which needs them, and nowhere else.
 */
#ifndef OCCONFIG_RENDER_H
#define OCCONFIG_RENDER_H

#include <occonfig/parse.h>
#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

/* What an install-config does not say. A malformed member is OCCONFIG_EARGUMENT. */
typedef struct occonfig_render_options {
    size_t size;
    const char *infra_id;   /* by default the cluster's name and five random characters */
    const char *cluster_id; /* by default a random UUID */
    const char *channel;    /* of updates, "stable-4.20"; none by default */

    /* Look-ups: what the installer asks a cloud. They are never guessed. */
    const char *public_zone;        /* AWS, IBM Cloud, Power VS: the zone's ID. GCP: its name */
    const char *private_zone;       /* likewise, for a shared VPC on GCP or a private IBM cluster */
    const char *subscription_id;    /* Azure */
    const char *instance_crn;       /* IBM Cloud, Power VS: of the service that holds the zone */
    const char *vpc_region;         /* Power VS, private and with mirrors */
    const char *cos_region;         /* likewise */
    const char *prism_element_name; /* Nutanix, where the first Prism Element has none */
    const char *api_vip;            /* bare metal without VIPs: the address of api.DOMAIN */
    const char *ingress_vip;        /* likewise, of a name under apps.DOMAIN */
#if OCCONFIG_ABI_LEVEL >= 2

    const char *release; /* whose installer to follow: "4.18" or "4.18.2"; the newest by default */
#endif
} occonfig_render_options;

typedef struct occonfig_rendering {
    const occonfig_value *raw; /* {"infraID", "clusterID", "objects", "missing", "notes"} */
    const char *infra_id;
    const char *cluster_id;

    /* Infrastructure, Network, Proxy, DNS, Ingress, Scheduler, FeatureGate, ClusterVersion and,
     * if there are mirrors, ImageDigestMirrorSet. Take a reference to keep one longer. */
    const occonfig_objects *objects;
    const occonfig_strings *missing; /* look-ups that a field was left out for: "public-zone" */
    const occonfig_strings *notes;   /* for people: those fields, deprecated ones, likely slips */
} occonfig_rendering;

/* Makes the objects that the installer would write, valid for the options' release in the
 * install-config's feature set. OCCONFIG_EIO if an ID is needed and the system has no randomness.
 * Release `*rendering` with occonfig_rendering_free(). */
OCCONFIG_API occonfig_code occonfig_render(const occonfig_rendering **rendering,
                                           const occonfig_object *install_config,
                                           const occonfig_render_options *options,
                                           occonfig_error **error);

/* Releases a rendering, and its hold on the objects. */
OCCONFIG_API void occonfig_rendering_free(const occonfig_rendering *rendering);

/* One place where a cluster is not as its install-config says. URLs have lost their credentials,
 * so the two values are equal if only those differ. */
typedef struct occonfig_difference {
    const char *kind;
    const char *name;
    const char *field;              /* "spec.httpProxy"; "" if the whole object is gone */
    const occonfig_value *expected; /* NULL if the install-config does not set it */
    const occonfig_value *actual;   /* NULL if the cluster does not */
} occonfig_difference;

typedef struct occonfig_differences {
    size_t len;
    const occonfig_difference *const *items;
} occonfig_differences;

typedef struct occonfig_drift {
    /* {"differences": [{"kind", "name", "field", "expected", "actual"}], "notes"} */
    const occonfig_value *raw;
    const occonfig_differences *differences;
    const occonfig_strings *notes; /* for people: what was not compared, and broken rules */
} occonfig_drift;

/* Compares a cluster's objects with `install_config`, or if that is NULL with the cluster's own
 * ConfigMap. The IDs are the cluster's unless the options give them. What depends on the release,
 * on a missing look-up or on an operator is not compared, and only malformed values are faults.
 * Needs `get` on each object, and fails as the reader does. Release `*drift` with
 * occonfig_drift_free(). */
OCCONFIG_API occonfig_code occonfig_render_diff(const occonfig_drift **drift,
                                                occonfig_reader *reader,
                                                const occonfig_object *install_config,
                                                const occonfig_render_options *options,
                                                occonfig_error **error);

/* Releases a drift, and all that was read from it. */
OCCONFIG_API void occonfig_drift_free(const occonfig_drift *drift);

/* Makes a reader that answers as `reader` does, but completes an old cluster's Infrastructure:
 * where status.platformStatus, or its part for the platform, is missing, it is filled from the
 * ConfigMap. What the cluster has is never replaced, and a complete object costs no request.
 *
 * With no ConfigMap the object comes as it is. With one that cannot be read or used the read fails:
 * OCCONFIG_EFORBIDDEN, OCCONFIG_EINVALID, or OCCONFIG_EMISMATCH if it is for another platform.
 * Watches of Infrastructure poll. `reader` may be closed at once; close `*wrapper` as any other. */
OCCONFIG_API occonfig_code occonfig_fallback_open(occonfig_reader **wrapper,
                                                  occonfig_reader *reader, occonfig_error **error);

/* Marks an object that was filled. The wrapper takes it off again when the object is written. */
#define OCCONFIG_FALLBACK_ANNOTATION "occonfig/platform-status-from"

/* Whether the object has that mark. */
OCCONFIG_API bool occonfig_fallback_used(const occonfig_object *infrastructure);

OCCONFIG_END_DECLS

#endif
