/* The TLS profiles and the capability sets of each release. */
#ifndef OCC_SCHEMA_TABLES_H
#define OCC_SCHEMA_TABLES_H

#include <occonfig/base.h>

typedef struct occ_tls_profile {
    const char *name;        /* "Intermediate" */
    const char *min_version; /* "VersionTLS12" */
    const occonfig_strings *ciphers;
    const occonfig_strings *groups; /* empty where the release names none */
} occ_tls_profile;

typedef struct occ_capability_set {
    const char *name; /* "None", "v4.11", "vCurrent" */
    const occonfig_strings *capabilities;
} occ_capability_set;

typedef struct occ_release_tables {
    size_t tls_profile_count;
    const occ_tls_profile *tls_profiles;
    size_t capability_set_count;
    const occ_capability_set *capability_sets;
} occ_release_tables;

/* In the order of occonfig_releases(), so an occ_variant's release is an index. */
extern const occ_release_tables occ_tables[];

#endif
