/* Typed views: what the structs in <occonfig/v1/...> have in common.
 *
 * A view is a const struct over an object's tree. A member that is absent, null or of a wrong type
 * is NULL, or not `present`. A list item or map entry of a wrong type is left out, so no item is
 * NULL. occonfig_object_mismatch() lists the wrong types, and each struct's `raw` has everything.
 * All that a view points to lives as long as its `object`.
 *
 * Each kind's header has these calls, where T is, say, v1_infrastructure:
 *
 *     occonfig_get_T     reads the object from a reader, as occonfig_reader_get() does
 *     occonfig_list_T    reads all of them as a T_list, as occonfig_reader_list() does
 *     occonfig_as_T      views an object that you have, and takes a reference to it
 *     occonfig_parse_T   occonfig_parse(), then occonfig_as_T()
 *     occonfig_load_T    occonfig_load(), then occonfig_as_T()
 *     occonfig_build_T   makes a new object of a struct that you filled
 *     occonfig_merge_T   makes a new object of `base` with the present members of such a struct
 *     occonfig_unref_T   releases the view that any of the others gave you
 *
 * All but the first two and the writers exist for T_list too. They fail with OCCONFIG_EKIND if the
 * object is of another group, version or kind.
 *
 * The writers copy what they are given, and fill in apiVersion and kind. A struct that you copied
 * from a view keeps, through its `raw`, what the view could not show. A merge goes into structs
 * and maps, and replaces lists. They fail with OCCONFIG_EARGUMENT for a NULL item or key, and for
 * text that is not UTF-8. They check no bounds or rules: see <occonfig/validate.h>.
 */
#ifndef OCCONFIG_TYPED_H
#define OCCONFIG_TYPED_H

#include <occonfig/parse.h>
#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

/* A quantity, or another field that holds an integer or a string. `text` is NULL if it is absent.
 */
typedef struct occonfig_int_or_string {
    const char *text;
    bool is_integer;
} occonfig_int_or_string;

/* Maps, with their entries in the order of the input. */

typedef struct occonfig_string_entry {
    const char *key;
    const char *value;
} occonfig_string_entry;

typedef struct occonfig_string_map {
    size_t len;
    const occonfig_string_entry *entries;
} occonfig_string_map;

typedef struct occonfig_int_or_string_entry {
    const char *key;
    occonfig_int_or_string value;
} occonfig_int_or_string_entry;

typedef struct occonfig_int_or_string_map {
    size_t len;
    const occonfig_int_or_string_entry *entries;
} occonfig_int_or_string_map;

/* The value for a key, borrowed from the map; absent if there is none. They search in order. */
OCCONFIG_API const char *occonfig_string_map_get(const occonfig_string_map *map, const char *key);
OCCONFIG_API occonfig_int_or_string
occonfig_int_or_string_map_get(const occonfig_int_or_string_map *map, const char *key);

/* Reading. Each of these evaluates its view or list once, and takes NULL. */

/* view->a->b->c, up to twelve deep; NULL or not `present` if anything on the way is NULL:
 *
 *     const char *type = OCCONFIG_GET(infra, status, platform_status, type);
 *     bool forced = OCCONFIG_GET(version, spec, desired_update, force).value;
 */
#define OCCONFIG_GET(view, ...)                                \
    OCCONFIG_GET_(OCCONFIG_JOIN_(occonfig_view_, __COUNTER__), \
                  OCCONFIG_JOIN_(occonfig_absent_, __COUNTER__), view, __VA_ARGS__)

/* The length of a list or a map. */
#define OCCONFIG_LEN(list) OCCONFIG_GET(list, len)

/* A loop that declares `item` as each of a list's items in turn:
 *
 *     OCCONFIG_EACH (entry, OCCONFIG_GET(version, status, history))
 *         puts(entry->version ? entry->version : "unknown");
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names and types */
/* clang-format off */
#define OCCONFIG_EACH(item, list)                                                         \
    for (__typeof__(&*(list)) item##_list_ = (list); item##_list_; item##_list_ = NULL)   \
        for (size_t item##_at_ = 0, item##_once_ = 1; item##_once_; item##_once_ = 0)     \
            for (__typeof__(&**item##_list_->items) item = NULL;                          \
                 item##_at_ < item##_list_->len &&                                        \
                 ((void)(item = item##_list_->items[item##_at_]), true);                  \
                 item##_at_++)

/* Initializers, for C. What they point to lives until the end of the enclosing block:
 *
 *     .ingress_ips = OCCONFIG_STRINGS("192.0.2.7", "2001:db8::7"),
 *     .labels = OCCONFIG_STRING_MAP({"tier", "web"}, {"env", "test"}),
 *     .cluster_network = OCCONFIG_LIST(occonfig_v1_cluster_network_entry,
 *                                      &(occonfig_v1_cluster_network_entry){.cidr = "10.0.0.0/14"}),
 *
 * An empty list is `&(occonfig_strings){0}`.
 */
#define OCCONFIG_STRINGS(...) OCCONFIG_ARRAY_(occonfig_strings, const char *const, __VA_ARGS__)
#define OCCONFIG_LIST(type, ...) OCCONFIG_ARRAY_(type##_list, const type *const, __VA_ARGS__)
#define OCCONFIG_STRING_MAP(...) \
    OCCONFIG_ARRAY_(occonfig_string_map, const occonfig_string_entry, __VA_ARGS__)
#define OCCONFIG_INT_OR_STRING_MAP(...) \
    OCCONFIG_ARRAY_(occonfig_int_or_string_map, const occonfig_int_or_string_entry, __VA_ARGS__)

/* The rest is what the macros above and the kinds' calls are made of. */

#define OCCONFIG_ARRAY_(list, item, ...) \
    (&(const list){sizeof((item[]){__VA_ARGS__}) / sizeof(item), (item[]){__VA_ARGS__}})

#ifdef __cplusplus
#define OCCONFIG_ZERO_ {}
#else
#define OCCONFIG_ZERO_ {0}
#endif

#define OCCONFIG_GET_(root, absent, view, ...)                                          \
    __extension__({                                                                     \
        __typeof__(&*(view)) root = (view);                                             \
        __typeof__(OCCONFIG_WALK_(OCCONFIG_PATH_, root, __VA_ARGS__)) absent =          \
            OCCONFIG_ZERO_;                                                             \
        OCCONFIG_WALK_(OCCONFIG_TEST_, root, __VA_ARGS__)                               \
            ? OCCONFIG_WALK_(OCCONFIG_PATH_, root, __VA_ARGS__) : absent;               \
    })

/* A walk is `p->a->b` with PATH, and `p && p->a` with TEST. */
#define OCCONFIG_PATH_STEP_(p)
#define OCCONFIG_PATH_LAST_(p, m) p->m
#define OCCONFIG_TEST_STEP_(p) p &&
#define OCCONFIG_TEST_LAST_(p, m) p
#define OCCONFIG_DEPTH_(a, b, c, d, e, f, g, h, i, j, k, l, depth, ...) depth
#define OCCONFIG_WALK_(how, p, ...)                                                     \
    OCCONFIG_JOIN_(OCCONFIG_WALK_,                                                      \
                   OCCONFIG_DEPTH_(__VA_ARGS__, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)) \
    (how##STEP_, how##LAST_, p, __VA_ARGS__)
#define OCCONFIG_WALK_1(s, l, p, m) l(p, m)
#define OCCONFIG_WALK_2(s, l, p, m, ...) s(p) OCCONFIG_WALK_1(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_3(s, l, p, m, ...) s(p) OCCONFIG_WALK_2(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_4(s, l, p, m, ...) s(p) OCCONFIG_WALK_3(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_5(s, l, p, m, ...) s(p) OCCONFIG_WALK_4(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_6(s, l, p, m, ...) s(p) OCCONFIG_WALK_5(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_7(s, l, p, m, ...) s(p) OCCONFIG_WALK_6(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_8(s, l, p, m, ...) s(p) OCCONFIG_WALK_7(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_9(s, l, p, m, ...) s(p) OCCONFIG_WALK_8(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_10(s, l, p, m, ...) s(p) OCCONFIG_WALK_9(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_11(s, l, p, m, ...) s(p) OCCONFIG_WALK_10(s, l, p->m, __VA_ARGS__)
#define OCCONFIG_WALK_12(s, l, p, m, ...) s(p) OCCONFIG_WALK_11(s, l, p->m, __VA_ARGS__)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* `view` is the address of a pointer to the struct of `kind`, which may be a list's kind. `level`
 * is the caller's OCCONFIG_ABI_LEVEL: OCCONFIG_EABI if the library's is lower. */
OCCONFIG_API occonfig_code occonfig_typed_as(void *view, const occonfig_object *object,
                                             const char *api_version, const char *kind, int level,
                                             occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_typed_parse(void *view, const char *text, size_t len,
                                                const occonfig_parse_options *options,
                                                const char *api_version, const char *kind,
                                                int level, occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_typed_load(void *view, const char *path,
                                               const occonfig_parse_options *options,
                                               const char *api_version, const char *kind, int level,
                                               occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_typed_build(void *view, const void *fields,
                                                const char *api_version, const char *kind,
                                                int level, occonfig_error **error);
OCCONFIG_API occonfig_code occonfig_typed_merge(void *view, const occonfig_object *base,
                                                const void *fields, const char *api_version,
                                                const char *kind, int level,
                                                occonfig_error **error);

/* Ends a call that gave `code` and `object`: the view takes over the reference. */
OCCONFIG_API occonfig_code occonfig_typed_adopt(void *view, occonfig_code code,
                                                const occonfig_object *object,
                                                const char *api_version, const char *kind,
                                                int level, occonfig_error **error);

static inline occonfig_code occonfig_typed_get(void *view, occonfig_reader *reader,
                                               const char *resource, const char *namespace_,
                                               const char *name, const char *api_version,
                                               const char *kind, occonfig_error **error)
{
    const occonfig_object *object = NULL;
    occonfig_request_options options = OCCONFIG_ZERO_;
    options.size = sizeof options;
    options.namespace_ = namespace_;
    occonfig_code code =
        occonfig_reader_get(&object, reader, api_version, resource, name, &options, error);
    return occonfig_typed_adopt(view, code, object, api_version, kind, OCCONFIG_ABI_LEVEL, error);
}

static inline occonfig_code occonfig_typed_list(void *view, occonfig_reader *reader,
                                                const char *resource,
                                                const occonfig_request_options *options,
                                                const char *api_version, const char *kind,
                                                occonfig_error **error)
{
    const occonfig_object *list = NULL;
    occonfig_code code = occonfig_reader_list(&list, reader, api_version, resource, options, error);
    return occonfig_typed_adopt(view, code, list, api_version, kind, OCCONFIG_ABI_LEVEL, error);
}

OCCONFIG_END_DECLS

#endif
