/* Owns all that a plan or a run makes, and remembers whether memory ran out.
 *
 * Text, lists and indexes come out short rather than fail, so that building them takes no checks.
 * Call occ_pool_check() before what was built is written anywhere or handed out.
 */
#ifndef OCC_OPERAND_POOL_H
#define OCC_OPERAND_POOL_H

#include "support.h"

/* Zeroed is empty. */
typedef struct occ_pool {
    struct occ_holding *newest;
    bool failed;
} occ_pool;

void occ_pool_free(occ_pool *pool);

/* Returns `code`, unless memory ran out: that is then the real cause of any other failure. */
occonfig_code occ_pool_check(const occ_pool *pool, occonfig_code code, occonfig_error **error);

/* Zeroed memory, and a copy; NULL if there is none. */
void *occ_pool_alloc(occ_pool *pool, size_t size);
void *occ_pool_copy(occ_pool *pool, const void *original, size_t size);

/* Formatted text; "" if there is no memory. */
const char *occ_pool_format(occ_pool *pool, const char *format, ...) OCCONFIG_PRINTF(2, 3);

/* Take over `thing`, or a reference. If that fails, it is released at once. */
occonfig_code occ_pool_adopt(occ_pool *pool, void *thing, void (*release)(void *),
                             occonfig_error **error);
occonfig_code occ_pool_adopt_object(occ_pool *pool, const occonfig_object *object,
                                    occonfig_error **error);

/* Appends a pointer, unless it is NULL, to any `{len, items}` that started zeroed. */
#define OCC_APPEND(pool, list, item)           \
    ((void)sizeof((list)->items[0] == (item)), \
     occ_pool_append(pool, &(list)->items, &(list)->len, item))
void occ_pool_append(occ_pool *pool, void *items, size_t *len, const void *item);

/* Pointers by keys that outlive it. Zeroed is empty. */
typedef struct occ_lookup {
    struct lh_table *table;
} occ_lookup;

void occ_lookup_put(occ_pool *pool, occ_lookup *lookup, const char *key, const void *value);
void *occ_lookup_get(const occ_lookup *lookup, const char *key); /* NULL if absent */

#endif
