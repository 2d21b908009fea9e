/* Shorthands for tests that validate. What they return is released when the test ends. */
#ifndef TEST_VERDICTS_H
#define TEST_VERDICTS_H

#include <occonfig/validate.h>

#include "test.h"

#define CONFIG(kind) \
    "apiVersion: config.openshift.io/v1\nkind: " kind "\nmetadata: {name: cluster}\n"
#define WIDGET "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}\n"

const occonfig_schema *test_keep_schema(const occonfig_schema *schema);
const occonfig_schema *test_builtin(const char *release, const char *feature_set);
const occonfig_schema *test_widgets(void);

/* A CRD of Widget in one version, and the schema that it makes with `spec` as that of its spec. */
const char *test_crd(const char *annotations, const char *version, const char *spec);
const occonfig_schema *test_schema_of(const char *spec);

const occonfig_verdict *test_judge(const occonfig_schema *schema, const occonfig_object *object,
                                   occonfig_validate_options options);

/* The verdict on `text` as a stored object. */
const occonfig_verdict *test_verdict(const occonfig_schema *schema, const char *text);

/* "field Reason, field Reason", without each reason's "FieldValue". */
const char *test_list(const occonfig_causes *causes);

#endif
