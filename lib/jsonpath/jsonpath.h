/* JSONPath as client-go has it. A template is a chain of actions, each with a chain of steps. */
#ifndef OCC_JSONPATH_JSONPATH_H
#define OCC_JSONPATH_JSONPATH_H

#include "base/span.h"
#include "value/value.h"

typedef enum occ_path_step_type {
    OCC_PATH_LITERAL,
    OCC_PATH_KEY,
    OCC_PATH_CHILDREN,    /* .* */
    OCC_PATH_DESCENDANTS, /* .. */
    OCC_PATH_SLICE,
    OCC_PATH_UNION,
    OCC_PATH_FILTER,
} occ_path_step_type;

/* The orders of its two sides for which a filter holds. With none, it asks for any match. */
enum {
    OCC_PATH_LESS = 1,
    OCC_PATH_EQUAL = 2,
    OCC_PATH_GREATER = 4,
};

typedef struct occ_path_step occ_path_step;
struct occ_path_step {
    occ_path_step_type type;
    occonfig_value value; /* of a literal or a key */
    occonfig_int start, end, stride;
    bool is_index; /* a slice of the one item at `start` */
    unsigned orders;
    const occ_path_step *left, *right; /* of a filter; a union is `left`, then `right` */
    const occ_path_step *next;
};

typedef enum occ_path_action_type {
    OCC_PATH_PRINT,
    OCC_PATH_RANGE,
    OCC_PATH_END,
} occ_path_action_type;

typedef struct occ_path_action {
    occ_path_action_type type;
    const occ_path_step *steps;
    const struct occ_path_action *end; /* of a range; NULL if the template ends first */
    const struct occ_path_action *next;
} occ_path_action;

/* parse.c. The result is in `arena`, and points into the text. */

occonfig_code occ_jsonpath_parse(const occ_path_action **actions, occ_arena *arena,
                                 const char *template, occonfig_error **error);

/* For what stands between the braces of one action. */
occonfig_code occ_jsonpath_parse_steps(const occ_path_step **steps, occ_arena *arena,
                                       const char *path, occonfig_error **error);

/* find.c */

/* Zero all but `error`. Unions and ranges multiply the work, so it is counted. */
typedef struct occ_path_run {
    occonfig_error **error;
    size_t work;
} occ_path_run;

/* Replaces the content of `matches`, which holds pointers to values. */
occonfig_code occ_jsonpath_match(occ_buffer *matches, occ_path_run *run, const occ_path_step *steps,
                                 const occonfig_value *root);

static inline size_t occ_match_count(const occ_buffer *matches)
{
    return matches->len / sizeof(occonfig_value *);
}

static inline const occonfig_value *occ_match_at(const occ_buffer *matches, size_t index)
{
    return ((const occonfig_value *const *)(void *)matches->data)[index];
}

/* The first match of a column's path, such as ".status.conditions[?(@.type==\"Ready\")]", if it
 * lies in `root`; or NULL, as for a path that fails. False if out of memory. */
bool occ_jsonpath_first(const occonfig_value **match, const occonfig_value *root, const char *path);

#endif
