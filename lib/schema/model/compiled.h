/* A node's patterns and rules, compiled when a value first reaches it. These calls are safe in any
 * thread, and are false only if out of memory. */
#ifndef OCC_SCHEMA_MODEL_COMPILED_H
#define OCC_SCHEMA_MODEL_COMPILED_H

#include <stdatomic.h>

#include <occonfig/schema.h>

#include "regex/regex.h"
#include "schema/model/formats.h"
#include "schema/model/node.h"

typedef struct occ_patterns {
    const occ_regex *own, *of_format;
    const char *fault; /* why one of them could not be compiled */
} occ_patterns;

typedef struct occ_rule {
    const occ_cel_program *program; /* NULL if it could not be compiled, for the reason `fault` */
    const occ_cel_program *message_program;
    const char *fault;
    const char *message; /* the rule's own, or else one that quotes it */
    const char *reason;
    const char *field; /* where below the node a failure is reported: "a.b"; or NULL */
    bool uses_old, old_is_optional;
} occ_rule;

typedef struct occ_compiled {
    _Atomic(const occ_patterns *) patterns;
    _Atomic(const occ_rule *) rules;
} occ_compiled;

bool occ_node_patterns(const occ_patterns **patterns, const occonfig_schema *schema,
                       const occ_node *node);

/* One for each item of `node->rules`. */
bool occ_node_rules(const occ_rule **rules, const occonfig_schema *schema, const occ_node *node);

#endif
