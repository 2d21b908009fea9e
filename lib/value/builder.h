/* Makes a tree from the top down:
 *
 *     occ_builder builder = {.arena = arena};
 *     occ_open_map(&builder, NULL);
 *     occ_put_string(&builder, "kind", "Proxy");
 *     occ_close(&builder);
 *     OCC_TRY(occ_builder_finish(&root, &builder, error));
 *
 * `key` is NULL at the root, in a list, and after occ_put_key(). Putting a key again replaces its
 * value. The first failure sticks and is reported by occ_builder_finish().
 */
#ifndef OCC_VALUE_BUILDER_H
#define OCC_VALUE_BUILDER_H

#include "base/buffer.h"
#include "value/value.h"

typedef struct occ_builder {
    occ_arena *arena;
    occ_buffer stack; /* values: each open container, then what it holds so far */
    size_t open;      /* the index after the innermost open container; 0 at the root */
    unsigned depth;
    occonfig_code code;
    const char *fault;
} occ_builder;

OCC_PRIVATE void occ_open_map(occ_builder *builder, const char *key);
OCC_PRIVATE void occ_open_list(occ_builder *builder, const char *key);
OCC_PRIVATE void occ_close(occ_builder *builder);

OCC_PRIVATE void occ_put_null(occ_builder *builder, const char *key);
OCC_PRIVATE void occ_put_bool(occ_builder *builder, const char *key, bool value);
OCC_PRIVATE void occ_put_int(occ_builder *builder, const char *key, int64_t value);
void occ_put_float(occ_builder *builder, const char *key, double value);

/* Text is copied, and must be UTF-8. A NULL text, list or value puts nothing, not even the key. */
OCC_PRIVATE void occ_put_string(occ_builder *builder, const char *key, const char *text);
void occ_put_bytes(occ_builder *builder, const char *key, const char *text, size_t len);
void occ_put_format(occ_builder *builder, const char *key, const char *format, ...)
    OCCONFIG_PRINTF(3, 4);
OCC_PRIVATE void occ_put_strings(occ_builder *builder, const char *key,
                                 const occonfig_strings *list);

/* A deep copy, with its positions. */
OCC_PRIVATE void occ_put_value(occ_builder *builder, const char *key, const occonfig_value *value);

/* No copy: `value` must outlive the tree, and must not take it past OCC_MAX_DEPTH. */
OCC_PRIVATE void occ_put_borrowed(occ_builder *builder, const char *key,
                                  const occonfig_value *value);

/* A copy of another map's key, with its position, as the key of the next value. */
static inline void occ_put_key(occ_builder *builder, const occ_member *member)
{
    occ_put_value(builder, NULL, &member->key);
}

/* Gives the position to the value that was last put, opened or closed. */
void occ_set_position(occ_builder *builder, uint32_t position);

/* Ends the build, with the root in the arena. To give up instead, call occ_builder_free(). */
OCC_PRIVATE occonfig_code occ_builder_finish(const occonfig_value **root, occ_builder *builder,
                                             occonfig_error **error);
void occ_builder_free(occ_builder *builder);

/* A deep copy of `value` in `arena`. */
OCC_PRIVATE occonfig_code occ_value_copy(const occonfig_value **copy, occ_arena *arena,
                                         const occonfig_value *value, occonfig_error **error);

#endif
