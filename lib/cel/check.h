/* The checks that a server makes when it compiles an expression: of types, and of literals.
 *
 * A fault is OCCONFIG_ESYNTAX. OCCONFIG_ELIMIT means that the expression is too deep or too large
 * to be checked here, though a server may take it. */
#ifndef OCC_CEL_CHECK_H
#define OCC_CEL_CHECK_H

#include "base/span.h"
#include "cel/cel.h"

/* The one variable of an OIDC expression. */
typedef enum occ_cel_subject {
    OCC_CEL_CLAIMS, /* `claims` maps strings to values of any type */
    OCC_CEL_USER,   /* `user` has username, uid, groups and extra */
} occ_cel_subject;

typedef struct occ_cel_facts {
    bool is_bool; /* the result is known to be one, which that of a claim is not */
    const struct cel_node *root;
} occ_cel_facts;

/* `*facts` lives in `arena`. */
occonfig_code occ_cel_check_claims(occ_cel_facts *facts, occ_arena *arena, occ_span source,
                                   occ_cel_subject subject, occonfig_error **error);

/* Whether the expression has VARIABLE.field, VARIABLE.?field or has(VARIABLE.field) in it. */
bool occ_cel_selects(const occ_cel_facts *facts, const char *field);

/* For a CRD's rule, whose result must be a boolean. */
occonfig_code occ_cel_check_rule(const char *source, const occ_cel_type *self,
                                 bool optional_old_self, occonfig_error **error);

#endif
