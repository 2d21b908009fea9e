/* A right is a need with one verb, with its group spelled out, and with NULL for empty text. */
#ifndef OCC_READER_RIGHTS_H
#define OCC_READER_RIGHTS_H

#include <occonfig/rbac.h>

#include "value/builder.h"

#define OCC_RBAC_GROUP "rbac.authorization.k8s.io"

typedef occonfig_need occ_right;

typedef struct occ_rights {
    size_t len;
    occ_right *items; /* sorted and distinct */
} occ_rights;

static inline bool occ_right_is_path(const occ_right *right)
{
    return right->resource[0] == '/';
}

/* rights.c */

/* Checks needs, and copies what they stand for into the arena. */
occonfig_code occ_rights_of(occ_rights *rights, occ_arena *arena, const occonfig_need *needs,
                            size_t count, occonfig_error **error);

/* As strcmp(), with NULL first. */
int occ_compare_text(const char *a, const char *b);

/* By namespace, group, resource, subresource and name; and by those, then verb. */
int occ_compare_targets(const occ_right *a, const occ_right *b);
int occ_compare_rights(const void *left, const void *right);

/* roles.c */

/* Appends the rules that grant the rights, as YAML under a heading for each role. */
occonfig_code occ_add_rules(occ_buffer *out, const occ_rights *rights, occonfig_error **error);

/* access.c */

/* Whoever answers for a user's rights. */
typedef struct occ_authority {
    occonfig_code (*allows)(bool *allowed, const occ_right *right, void *data,
                            occonfig_error **error);

    /* Appends the user's name, if it is known. */
    occonfig_code (*identify)(occ_buffer *user, void *data, occonfig_error **error);
    void *data;

    /* Puts more members in the result's `raw`. May be NULL. */
    void (*annotate)(occ_builder *raw, const occ_rights *rights, void *data);
} occ_authority;

occonfig_code occ_ask_authority(const occonfig_access **access, const occ_authority *authority,
                                const occonfig_need *needs, size_t count, occonfig_error **error);

#endif
