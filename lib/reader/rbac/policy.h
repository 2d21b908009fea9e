/* Roles and bindings, and what they allow. */
#ifndef OCC_READER_POLICY_H
#define OCC_READER_POLICY_H

#include "reader/rbac/rights.h"

/* A role or a binding. */
typedef struct occ_policy_item {
    const char *namespace_; /* NULL at the cluster scope */
    const char *name;
    size_t sequence;
    const occonfig_value *root;

    /* By index: the role that a binding refers to, or those that a role aggregates. */
    const size_t *roles;
    size_t role_count;
} occ_policy_item;

typedef struct occ_policy_items {
    size_t len;
    occ_policy_item *items; /* sorted and distinct */
} occ_policy_items;

struct occonfig_policy {
    occ_policy_items roles, bindings;
};

typedef struct occ_user {
    const char *name;
    const occonfig_strings *groups; /* besides those that authentication adds; may be NULL */
    bool has_no_other_groups;       /* as in a SubjectAccessReview */
} occ_user;

bool occ_user_is_in(const occ_user *user, const char *group);

/* OCCONFIG_ETYPE if the object is a role or a binding with a field of the wrong type. */
occonfig_code occ_policy_check(const occonfig_object *object, occonfig_error **error);

occonfig_code occ_policy_allows(bool *allowed, const occonfig_policy *policy, const occ_user *user,
                                const occ_right *right, occonfig_error **error);

/* Adds each rule that the user has in a namespace to `rules`, an array of occonfig_value. */
occonfig_code occ_policy_rules(occ_buffer *rules, const occonfig_policy *policy,
                               const occ_user *user, const char *namespace_,
                               occonfig_error **error);

/* Whether labels meet a LabelSelector. */
bool occ_labels_match(const occonfig_value *selector, const occonfig_value *labels);

/* Whether a list has that string. */
bool occ_list_has(const occonfig_value *list, const char *text);

#endif
