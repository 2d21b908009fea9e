/* Readers and caches on their own, over a back end that refuses everything. */
#include <occonfig/watch.h>

#include <stdlib.h>

#include "reader/base/backend.h"
#include "reader/base/cache.h"
#include "test.h"

#define VERSION "config.openshift.io/v1"

static occonfig_code refuse(occ_reply *reply, void *self, const occ_request *request,
                            occonfig_error **error)
{
    (void)self;
    if (occ_streq(request->resource, "unknowns"))
        return occ_reply_not_served(reply, error);
    if (occ_streq(request->name, "absent"))
        return occ_reply_not_found(reply, request, error);
    return occ_reply_forbidden(reply, request, "nobody", error);
}

static void count_close(void *closes)
{
    ++*(int *)closes;
}

static void close_reader(void *reader)
{
    occonfig_reader_close(reader);
}

static const occ_backend refusing = {.perform = refuse, .close = count_close};

static occonfig_reader *open_reader(void)
{
    static int closes;
    occonfig_reader *reader;

    ASSERT_OK(occ_reader_new(&reader, &refusing, &closes, NULL, &test_error));
    return test_defer(close_reader, reader);
}

static occonfig_reader *derive(occonfig_reader *reader, int64_t timeout_ms)
{
    occonfig_reader *derived;

    ASSERT_OK(occonfig_reader_derive(&derived, reader, timeout_ms, &test_error));
    return test_defer(close_reader, derived);
}

static occonfig_code get(occonfig_reader *reader, const char *version, const char *resource,
                         const char *name)
{
    const occonfig_object *object;
    return occonfig_reader_get(&object, reader, version, resource, name, NULL, &test_error);
}

TEST(refusals_are_told_apart)
{
    occonfig_reader *reader = open_reader();

    ASSERT_FAILS(get(reader, VERSION, "unknowns", "a"), OCCONFIG_ENOTSERVED, "is not served");
    ASSERT_FAILS(get(reader, VERSION, "proxies", "absent"), OCCONFIG_ENOTFOUND,
                 "\"absent\" not found");
    ASSERT_FAILS(get(reader, "v1", "nodes", "a\"b"), OCCONFIG_EFORBIDDEN,
                 "- apiGroups: [\"\"]\n  resources: [\"nodes\"]\n"
                 "  resourceNames: [\"a\\\"b\"]\n  verbs: [\"get\"]");
    ASSERT_FAILS(get(reader, "v1", "nodes", "\x1b\xff"), OCCONFIG_EFORBIDDEN, "\\x1");
}

TEST(a_forbidden_path_gets_a_rule_of_its_own)
{
    const occonfig_object *object;

    ASSERT_FAILS(occonfig_reader_get_path(&object, open_reader(), "/metrics", &test_error),
                 OCCONFIG_EFORBIDDEN, "- nonResourceURLs: [\"/metrics\"]\n  verbs: [\"get\"]");
}

static const struct {
    const char *version, *resource, *name;
} misplaced[] = {
    {VERSION, "proxies", ""},    {VERSION, "proxies", ".."}, {VERSION, "proxies", "a/status"},
    {VERSION, "proxies", "%2e"}, {VERSION, "", "a"},         {VERSION, "../secrets", "a"},
    {"", "proxies", "a"},        {"a/b/c", "proxies", "a"},  {"/v1", "proxies", "a"},
    {"../v1", "proxies", "a"},   {VERSION, "proxies", NULL}, {NULL, "proxies", "a"},
};

TEST_EACH(no_argument_can_reach_another_path, misplaced)
{
    ASSERT_FAILS(
        get(open_reader(), misplaced[_i].version, misplaced[_i].resource, misplaced[_i].name),
        OCCONFIG_EARGUMENT, "");
}

static const char *const bad_paths[] = {"", "version", "@other.test/", "/a b", "/a\r\nX: y", "/é"};

TEST_EACH(a_path_must_be_escaped, bad_paths)
{
    const occonfig_object *object;

    ASSERT_FAILS(occonfig_reader_get_path(&object, open_reader(), bad_paths[_i], &test_error),
                 OCCONFIG_EARGUMENT, "is no path");
}

TEST(a_write_needs_a_kind_and_a_name)
{
    occonfig_reader *reader = open_reader();
    const occonfig_object *nameless = test_parse("{apiVersion: " VERSION ", kind: Proxy}");

    ASSERT_FAILS(occonfig_reader_create(NULL, reader, test_parse("a: 1"), NULL, &test_error),
                 OCCONFIG_EARGUMENT, "no kind");
    ASSERT_FAILS(occonfig_reader_update(NULL, reader, nameless, NULL, &test_error),
                 OCCONFIG_EARGUMENT, "metadata.name");
}

TEST(canceling_reaches_down_and_never_up)
{
    occonfig_reader *root = open_reader(), *child = derive(root, 0), *sibling = derive(root, 0);
    occonfig_reader *grandchild = derive(child, 0);

    occonfig_reader_cancel(child);
    ASSERT_FAILS(occonfig_reader_sleep(grandchild, INT64_MAX, &test_error), OCCONFIG_ECANCELED, "");
    ASSERT_FAILS(get(child, VERSION, "proxies", "a"), OCCONFIG_ECANCELED, "");
    ASSERT_OK(occonfig_reader_sleep(root, 1, &test_error));
    ASSERT_OK(occonfig_reader_sleep(sibling, 0, &test_error));
}

TEST(the_earliest_deadline_holds)
{
    occonfig_reader *late = derive(derive(open_reader(), 5), INT64_MAX);

    ASSERT_FAILS(occonfig_reader_sleep(late, INT64_MAX, &test_error), OCCONFIG_ETIMEOUT, "");
}

TEST(deriving_has_a_depth_limit)
{
    occonfig_reader *reader = open_reader(), *deepest;

    for (int depth = 0; depth < 7; depth++)
        reader = derive(reader, 0);
    ASSERT_FAILS(occonfig_reader_derive(&deepest, reader, 0, &test_error), OCCONFIG_ELIMIT,
                 "depth limit");
}

TEST(the_back_end_lasts_as_long_as_any_user)
{
    occonfig_reader *root, *child;
    occonfig_watch *watch;
    int closes = 0;

    ASSERT_OK(occ_reader_new(&root, &refusing, &closes, "shop", &test_error));
    ASSERT_OK(occonfig_reader_derive(&child, root, 0, &test_error));
    ASSERT_OK(occonfig_watch_open(&watch, child, VERSION, "proxies", "absent", NULL, &test_error));
    occonfig_reader_close(root);
    ck_assert_str_eq(occonfig_reader_namespace(child), "shop");
    occonfig_reader_close(child);

    ASSERT_OK(occonfig_watch_dispatch(watch, NULL, NULL, &test_error));
    ck_assert(occonfig_watch_is_polling(watch));
    ck_assert_int_eq(closes, 0);
    occonfig_watch_close(watch);
    ck_assert_int_eq(closes, 1);
}

/* The cache */

enum {
    NAMES = 12,
};

static const char *item_text(uint32_t name, int version)
{
    return test_format(
        "{\"metadata\":{\"name\":\"%u\",\"uid\":\"u\",\"resourceVersion\":\"%d\"},\"v\":%d}", name,
        version, version);
}

static int version_of(const occonfig_object *object)
{
    return (int)occonfig_value_int(occonfig_value_get(occonfig_object_value(object), "v")).value;
}

static void relist(occ_cache *cache, int truth[NAMES], int version)
{
    const char *items = "";

    for (uint32_t name = 0; name < NAMES; name++) {
        if (test_random(3) == 0)
            truth[name] = test_random(2) ? version : 0;
        if (truth[name])
            items = test_format("%s%s%s", item_text(name, truth[name]), *items ? "," : "", items);
    }
    const occonfig_object *list =
        test_parse(test_format("{\"kind\":\"List\",\"items\":[%s]}", items));
    ASSERT_OK(occ_cache_replace(cache, occonfig_object_item(list, 0),
                                occonfig_object_item_count(list), &test_error));
}

/* Each change must start from where the last one for that name ended. */
static void replay(occ_cache *cache, int seen[NAMES])
{
    for (occ_change change; occ_cache_take(&change, cache);) {
        long name =
            strtol(occonfig_object_name(change.after ? change.after : change.before), NULL, 10);
        ck_assert_int_eq(version_of(change.before), seen[name]);
        ck_assert_int_ne(version_of(change.after), seen[name]);
        seen[name] = version_of(change.after);
        occonfig_object_unref(change.before);
        occonfig_object_unref(change.after);
    }
}

TEST(the_changes_of_a_cache_add_up_to_its_content)
{
    int truth[NAMES] = {0}, seen[NAMES] = {0};
    occ_cache cache;

    occ_cache_init(&cache, NULL);
    for (int version = 1; version < 400; version++) {
        uint32_t name = test_random(NAMES), action = test_random(8);
        if (action == 0) {
            relist(&cache, truth, version);
        } else {
            truth[name] = action < 3 ? 0 : version;
            ASSERT_OK(occ_cache_update(&cache, test_parse(item_text(name, version)), action < 3,
                                       &test_error));
        }
        if (test_random(2))
            replay(&cache, seen);
        ck_assert_int_eq(
            version_of(test_keep(occ_cache_get(&cache, NULL, test_format("%u", name)))),
            truth[name]);
    }
    replay(&cache, seen);
    ck_assert_mem_eq(seen, truth, sizeof truth);
    occ_cache_free(&cache);
}

TEST(a_held_object_is_refreshed_only_when_it_changed)
{
    const occonfig_object *held = NULL;
    occ_cache cache;

    occ_cache_init(&cache, "1");
    ASSERT_OK(occ_cache_update(&cache, test_parse(item_text(2, 1)), false, &test_error));
    ck_assert(!occ_cache_refresh(&held, &cache));

    ASSERT_OK(occ_cache_update(&cache, test_parse(item_text(1, 2)), false, &test_error));
    ck_assert(occ_cache_refresh(&held, &cache));
    ck_assert_int_eq(version_of(held), 2);

    ASSERT_OK(occ_cache_replace(&cache, test_parse(item_text(1, 2)), 1, &test_error));
    ck_assert(!occ_cache_refresh(&held, &cache));

    ASSERT_OK(occ_cache_replace(&cache, NULL, 0, &test_error));
    ck_assert(occ_cache_refresh(&held, &cache));
    ck_assert_ptr_null(held);
    occ_cache_free(&cache);
}
