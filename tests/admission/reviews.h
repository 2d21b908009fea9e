/* A request, and what OpenShift objects to in it. All text is YAML in flow style. */
#ifndef TEST_REVIEWS_H
#define TEST_REVIEWS_H

#include "admission/admission.h"
#include "test.h"

typedef struct review_case {
    const char *spec; /* its members */

    /* Each objection's field, then "warning", "unchecked", or its reason if that is not Invalid;
     * joined by "; ". */
    const char *found;
    const char *says; /* is in the first objection's message or hint */

    const char *release, *feature_set;
    const char *old;              /* the members of its spec, which make the request an update */
    const char *state, *siblings; /* objects, joined by commas */
    bool partial;                 /* and what has "{{" in it is a placeholder */
} review_case;

#define OBJECT(kind, name, members) \
    "{apiVersion: config.openshift.io/v1, kind: " kind ", metadata: {name: " name "}, " members "}"

/* Reviews an object named "cluster", with the operators too. */
void check_review(const char *kind, const review_case *wanted);

/* The objections, of which `*brief` is the text for `found`. They end with a zeroed one. */
const occ_objection *test_review(const char **brief, const occ_review *review);

#endif
