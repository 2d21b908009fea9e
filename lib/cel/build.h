/* Makes the nodes of a program for the parser. Private to this folder.
 *
 * A call that fails records why in the builder and returns NULL. After that every call returns
 * NULL, so the parser can pass results along without looking at them. */
#ifndef OCC_CEL_BUILD_H
#define OCC_CEL_BUILD_H

#include "cel/program.h"

typedef struct cel_builder {
    cel_run run; /* folds constants, into the program's arena */
    const char *source, *position;
    occonfig_code code;
    occonfig_error **error;
    bool as_written; /* for the type checker: nothing is folded, and no function is looked up */
} cel_builder;

enum {
    CEL_FOLDING_TICKS = 10 * 1000 * CEL_TICKS_PER_COST,
};

/* Of the variables in the slots CEL_SELF and CEL_OLD_SELF. The second may be NULL. */
typedef struct cel_names {
    const char *self, *old_self;
} cel_names;

/* Parses for the type checker (parse.c). Fails as occ_cel_compile() does. */
occonfig_code occ_cel_parse_as_written(cel_node **root, occ_arena *arena, occ_span source,
                                       const cel_names *names, occonfig_error **error);

typedef struct cel_operands {
    cel_node *first, *last;
    size_t count;
} cel_operands;

static inline void cel_append(cel_operands *operands, cel_node *node)
{
    if (!node)
        return;
    *(operands->last ? &operands->last->next : &operands->first) = node;
    operands->last = node;
    operands->count++;
}

/* `subject`, if not empty, is quoted after the cause. */
cel_node *occ_cel_refuse(cel_builder *b, occonfig_code code, const char *cause, occ_span subject);

cel_node *occ_cel_build(cel_builder *b, cel_op op, cel_operands operands);
cel_node *occ_cel_build_constant(cel_builder *b, cel_value value);
cel_node *occ_cel_build_collection(cel_builder *b, cel_op op, cel_operands elements);
cel_node *occ_cel_build_select(cel_builder *b, cel_node *subject, occ_span name, bool optional);

/* A function, a method whose receiver is the first argument, or an operator by its symbol. */
cel_node *occ_cel_build_call(cel_builder *b, occ_span name, bool method, cel_operands arguments);

#endif
