/* What differs between the config objects of two clusters, archives or folders. */
#ifndef OCCONFIG_COMPARE_H
#define OCCONFIG_COMPARE_H

#include <occonfig/reader.h>
#include <occonfig/schema.h>

OCCONFIG_BEGIN_DECLS

#if OCCONFIG_ABI_LEVEL >= 2

/* URLs have lost their credentials, so the two values are equal if only those differ. */
typedef struct occonfig_comparison_difference {
    const occonfig_value *raw; /* {"kind", "name", "namespace", "field", "from", "to"} */
    const char *kind, *name;
    const char *namespace_; /* NULL at the cluster scope */

    /* "spec.identityProviders[name=ldap].type"; "" if only one side has the object. */
    const char *field;
    const occonfig_value *from, *to; /* NULL on the side that lacks it */
} occonfig_comparison_difference;

typedef struct occonfig_comparison_differences {
    size_t len;
    const occonfig_comparison_difference *const *items;
} occonfig_comparison_differences;

typedef struct occonfig_comparison {
    const occonfig_value *raw; /* {"differences", "notCompared"} */
    const occonfig_comparison_differences *differences;
    const occonfig_strings *not_compared; /* for people: each kind that a side may hide, and why */
} occonfig_comparison;

typedef struct occonfig_compare_options {
    size_t size;
    const occonfig_schema *schema; /* for defaults and lists' keys; the newest by default */
    bool status;                   /* compare the status too */
} occonfig_compare_options;

/* Matches objects by kind and name, and the items of a list by their keys. An absent field equals
 * its default and its empty value. Of the metadata, only labels and annotations count. A value
 * that Insights has masked differs only by what it still shows.
 *
 * Needs `list` on every kind, and fails as the readers do, except that a kind which is forbidden,
 * lies in a bad file or is missing from an Insights archive goes to `not_compared`. Release
 * `*comparison`, and all that was read from it, with occonfig_comparison_free(). */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_compare(const occonfig_comparison **comparison, occonfig_reader *from,
                               occonfig_reader *to, const occonfig_compare_options *options,
                               occonfig_error **error);
OCCONFIG_API_SINCE(2) void occonfig_comparison_free(const occonfig_comparison *comparison);

#endif

OCCONFIG_END_DECLS

#endif
