/* Building JSON with json-c, any of whose allocations can fail. A failure marks the pool, and
 * later calls take the NULL that it gave, so only occ_tree_finish() needs a check.
 *
 * Each call adds to `parent`: under `key`, which must outlive the tree, or for NULL to a list.
 */
#ifndef OCC_OPERAND_TREE_H
#define OCC_OPERAND_TREE_H

#include <occonfig/json-c.h>

#include "pool.h"

json_object *occ_tree_new(occ_pool *pool);
json_object *occ_tree_map(occ_pool *pool, json_object *parent, const char *key);
json_object *occ_tree_list(occ_pool *pool, json_object *parent, const char *key);
void occ_tree_int(occ_pool *pool, json_object *parent, const char *key, int64_t number);

/* For a NULL text, the first adds nothing and the second a null. */
void occ_tree_text(occ_pool *pool, json_object *parent, const char *key, const char *text);
void occ_tree_text_or_null(occ_pool *pool, json_object *parent, const char *key, const char *text);

/* The map that `parent` has under `key`, or else a new one. */
json_object *occ_tree_enter(occ_pool *pool, json_object *parent, const char *key);

/* Releases `root`, and makes of it an object that the pool owns. */
occonfig_code occ_tree_finish(const occonfig_object **object, occ_pool *pool, json_object *root,
                              occonfig_error **error);

#endif
