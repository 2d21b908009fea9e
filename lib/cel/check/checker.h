/* What the parts of the type checker share. It follows cel-go's, whose answers it must give.
 *
 * The first fault sticks in the builder. After it the calls go on with `dyn`, so that none needs
 * to look at another's result. Private to lib/cel. */
#ifndef OCC_CEL_CHECK_CHECKER_H
#define OCC_CEL_CHECK_CHECKER_H

#include "cel/build.h"

/* A type's kind is a cel_kind, or one of these. */
enum {
    CEL_DYN = '*',
    CEL_ANY = 'a',      /* fits everything as dyn does, but nothing loops over it */
    CEL_OBJECT = 'o',   /* has declared fields */
    CEL_VARIABLE = 'v', /* stands for a type that is still to be found */
};

typedef struct cel_static cel_static;
struct cel_static {
    char kind;
    const cel_static *parts[2]; /* of a list, a map, an optional or a type */
    union {
        const occ_cel_type *object;
        const cel_static *binding; /* of a variable, or NULL */
    };
};

extern const cel_static occ_cel_dyn, occ_cel_boolean;

typedef struct cel_checker {
    cel_builder b;
    const cel_static *variables[CEL_MAX_VARIABLES];
    occ_buffer undo;  /* the bindings that a failed match takes back */
    occ_buffer alike; /* pairs of types that must turn out to be the same */
    size_t steps;
    unsigned depth;        /* of a walk through a type */
    unsigned format_calls; /* around the node; inside one, a literal may mix types */
} cel_checker;

/* types.c */

void occ_cel_complain(cel_checker *c, const char *format, ...) OCCONFIG_PRINTF(2, 3);

const cel_static *occ_cel_static(cel_checker *c, char kind, const cel_static *first,
                                 const cel_static *second);

/* The type of a schema's node. */
const cel_static *occ_cel_static_of(cel_checker *c, const occ_cel_type *declared);

/* The type with its variables replaced. Those with no binding stay, or if `final` become dyn. */
const cel_static *occ_cel_resolve(cel_checker *c, const cel_static *type, bool final);

bool occ_cel_same_type(cel_checker *c, const cel_static *a, const cel_static *b);

/* Whether each of `given` fits its `wanted`. Variables are bound only if all do. */
bool occ_cel_all_fit(cel_checker *c, const cel_static *const *given,
                     const cel_static *const *wanted, size_t count);

static inline bool cel_fits(cel_checker *c, const cel_static *given, const cel_static *wanted)
{
    return occ_cel_all_fit(c, &given, &wanted, 1);
}

static inline bool cel_is_dynamic(const cel_static *type)
{
    return type->kind == CEL_DYN || type->kind == CEL_ANY;
}

/* Of two types that fit each other. */
const cel_static *occ_cel_more_general(cel_checker *c, const cel_static *a, const cel_static *b);

/* "list(string)", in the checker's arena. */
const char *occ_cel_type_name(cel_checker *c, const cel_static *type);

/* overloads.c */

/* The type of a call. A method's receiver is its first argument. */
const cel_static *occ_cel_call_type(cel_checker *c, occ_span name, bool is_method,
                                    const cel_static *const *arguments, size_t count);

/* literals.c */

/* Checks the literal arguments of a node whose types are right. */
void occ_cel_check_literals(cel_checker *c, cel_node *node);

#endif
