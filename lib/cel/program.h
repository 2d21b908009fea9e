/* A compiled rule is a tree in which names are resolved and constant parts are folded.
 * Private to this folder. */
#ifndef OCC_CEL_PROGRAM_H
#define OCC_CEL_PROGRAM_H

#include "cel/library.h"

typedef enum cel_op {
    CEL_OP_CONSTANT,
    CEL_OP_VARIABLE,
    CEL_OP_SELECT, /* a.name */
    CEL_OP_HAS,    /* has(a.name) */
    CEL_OP_INDEX,  /* a[b] */
    CEL_OP_CALL,
    CEL_OP_AND, /* of any number of operands */
    CEL_OP_OR,
    CEL_OP_IF,
    CEL_OP_LIST,
    CEL_OP_MAP,
    CEL_OP_OR_OPTIONAL, /* a.or(b) */
    CEL_OP_OR_VALUE,    /* a.orValue(b) */

    /* These bind variables. The operands are the subject, an optional filter, and the body. */
    CEL_OP_OPT_MAP,
    CEL_OP_OPT_FLAT_MAP,
    CEL_OP_ALL,
    CEL_OP_EXISTS,
    CEL_OP_EXISTS_ONE,
    CEL_OP_FILTER,
    CEL_OP_TO_LIST,    /* map and transformList */
    CEL_OP_TO_MAP,     /* transformMap */
    CEL_OP_TO_ENTRIES, /* transformMapEntry */
    CEL_OP_SORT_BY,
} cel_op;

enum {
    CEL_SELF,
    CEL_OLD_SELF,
};

typedef struct cel_node cel_node;
struct cel_node {
    cel_op op;
    uint8_t height;
    bool optional;          /* a.?name or a[?b] */
    bool conditional;       /* an element written [?a] or {?key: a}: left out if it is none */
    cel_node *first, *next; /* its first operand, and the one after itself */
    union {
        const occ_cel_type *type; /* of the result, where that is known to come from the object */
        const struct cel_static *checked; /* what the type checker found */
    };
    union {
        cel_value constant;
        struct {
            unsigned slot, count;
        } variables;
        struct {
            occ_span name;     /* as a map's key */
            occ_span property; /* as an object's, with escapes undone */
        } field;
        struct {
            const cel_function *const *overloads; /* ends with NULL */
            const void *prepared;
        } call;
        struct {
            occ_span name;
            bool is_method;
        } written; /* a call in a tree for the type checker */
    };
};

struct occ_cel_program {
    const cel_node *root;
    const occ_cel_type *self;
    bool uses_old_self, optional_old_self;
};

cel_value occ_cel_eval(cel_run *run, const cel_node *node);
cel_value occ_cel_eval_loop(cel_run *run, const cel_node *node);

/* Evaluates a condition: the result is a boolean or an error. */
cel_value occ_cel_test(cel_run *run, const cel_node *node);

/* Adds an entry to a map's keys and values. The result is an error if it cannot be added. */
cel_value occ_cel_gather_entry(cel_run *run, cel_gathered *entries, cel_value key, cel_value value);

#endif
