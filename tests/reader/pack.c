#include <stdlib.h>
#include <unistd.h>

#include <occonfig/archive.h>

#include "reading.h"

#define GATHERED "a/cluster-scoped-resources/config.openshift.io/"
#define PROXY(value) "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {noProxy: " value "}}"

enum {
    MIB = 1 << 20,
};

static void release(void *pack)
{
    occonfig_pack_free(pack);
}

static occonfig_pack *new_pack(void)
{
    occonfig_pack *pack;

    ASSERT_OK(occonfig_pack_new(&pack, "p.tgz", NULL, &test_error));
    return test_defer(release, pack);
}

static size_t offer(occonfig_pack *pack, const char *path, uint64_t size)
{
    size_t wanted;

    ASSERT_OK(occonfig_pack_offer(&wanted, pack, path, size, &test_error));
    return wanted;
}

static void add(occonfig_pack *pack, const char *path, const char *text)
{
    ck_assert(offer(pack, path, strlen(text)));
    ASSERT_OK(occonfig_pack_add(pack, text, strlen(text), &test_error));
}

static occonfig_code open_pack(occonfig_reader **reader, const occonfig_pack *pack)
{
    occonfig_archive_options options = {sizeof options, .packs = &(occonfig_packs){1, &pack}};
    return occonfig_archive_open(reader, "p.tgz", &options, &test_error);
}

static occonfig_reader *reader_of(const occonfig_pack *pack)
{
    occonfig_reader *reader;

    ASSERT_OK(open_pack(&reader, pack));
    return keep_reader(reader);
}

static const char *no_proxy(const occonfig_pack *pack)
{
    return text_at(get(reader_of(pack), "proxies", "cluster"), "/spec/noProxy");
}

static const char *const unwanted[] = {
    "a/namespaces/b/pods/c/logs/current.log",
    "a/namespaces/b/core/pods.yaml",
    "a/cluster-scoped-resources/core/nodes.yaml",
    "b/.git/proxy.yaml",
    "b/._proxy.yaml",
    "./",
};

TEST_EACH(what_cannot_matter_is_not_asked_for, unwanted)
{
    occonfig_pack *pack = new_pack();

    add(pack, GATHERED "proxies.yaml", PROXY("a"));
    ck_assert_uint_eq(offer(pack, unwanted[_i], (uint64_t)4096 * MIB), 0);
    ASSERT_FAILS(occonfig_pack_add(pack, "", 0, &test_error), OCCONFIG_EARGUMENT, "no file");
}

TEST(copies_are_taken_in_the_order_of_a_walk)
{
    occonfig_pack *pack = new_pack();

    add(pack, "a-b/x.yaml", PROXY("last"));
    add(pack, "./a\\x.yaml", PROXY("first"));
    ck_assert_str_eq(no_proxy(pack), "last");
    ASSERT_CONTAINS(occonfig_archive_describe(reader_of(pack))->warnings->items[0],
                    "p.tgz/a/x.yaml:1 and p.tgz/a-b/x.yaml:1");
}

TEST(a_later_entry_replaces_one_of_its_path)
{
    occonfig_pack *pack = new_pack();

    add(pack, "x.yaml", "{");
    add(pack, "/x.yaml", PROXY("b"));
    ck_assert(!occonfig_archive_describe(reader_of(pack))->partial);
}

TEST(a_must_gather_within_another_is_read_whichever_comes_first)
{
    const occonfig_strings apps = {1, (const char *[]){"apps"}};
    occonfig_pack *pack;
    occonfig_reader *reader;

    ASSERT_OK(occonfig_pack_new(&pack, "p.tgz", &apps, &test_error));
    test_defer(release, pack);
    add(pack, GATHERED "proxies.yaml", PROXY("a"));
    add(pack, "a/inspect/namespaces/b/apps/deployments.yaml",
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: c, namespace: b}}");
    offer(pack, "a/inspect/cluster-scoped-resources/core/nodes.yaml", 0);

    occonfig_packs packs = {1, (const occonfig_pack *[]){pack}};
    occonfig_archive_options options = {sizeof options, .groups = &apps, .packs = &packs};
    ASSERT_OK(occonfig_archive_open(&reader, "p.tgz", &options, &test_error));
    ck_assert_uint_eq(occonfig_archive_describe(keep_reader(reader))->objects, 2);
}

TEST(a_long_file_is_judged_once_the_layout_is_known)
{
    occonfig_pack *pack = new_pack();
    occonfig_reader *reader;

    ck_assert_uint_eq(offer(pack, "a/audit/all.json", 100 * MIB), 0);
    ASSERT_FAILS(open_pack(&reader, pack), OCCONFIG_ELIMIT, "a/audit/all.json is longer");
    add(pack, GATHERED "proxies.yaml", PROXY("a"));
    ck_assert_str_eq(no_proxy(pack), "a");
}

TEST(a_file_may_not_be_longer_than_it_said)
{
    occonfig_pack *pack = new_pack();
    size_t wanted = offer(pack, GATHERED "proxies.yaml", 1);

    ASSERT_FAILS(occonfig_pack_add(pack, test_defer(free, calloc(wanted, 1)), wanted, &test_error),
                 OCCONFIG_ELIMIT, "size limit");
}

TEST(much_foreign_text_before_ours_is_let_go)
{
    occonfig_pack *pack = new_pack();
    char *foreign = memset(test_defer(free, calloc(9 * MIB + 1, 1)), '{', 9 * MIB);

    add(pack, "b/1.yaml", foreign);
    add(pack, "b/2.yaml", foreign);
    add(pack, "b/3.yaml", PROXY("a"));
    ck_assert_str_eq(no_proxy(pack), "a");
    ck_assert_uint_eq(occonfig_archive_describe(reader_of(pack))->faults->len, 1);
}

TEST(must_gathers_are_counted)
{
    occonfig_pack *pack = new_pack();
    size_t wanted;

    for (int i = 0; i < 256; i++)
        offer(pack, test_format("%d/cluster-scoped-resources/a/b.log", i), 0);
    ASSERT_FAILS(occonfig_pack_offer(&wanted, pack, GATHERED "b.log", 0, &test_error),
                 OCCONFIG_ELIMIT, "256 must-gathers");
}

/* A loop of links would be a fault, if the walk came to it. */
TEST(a_walk_stays_out_of_what_cannot_hold_the_kind)
{
    occonfig_reader *reader;

    test_write(GATHERED "proxies.yaml", PROXY("a"));
    test_write("a/namespaces/b/pods/c.log", "");
    ck_assert_int_eq(symlink("..", test_format("%s/a/namespaces/b/pods/up", test_dir())), 0);
    ASSERT_OK(occonfig_archive_open(&reader, test_dir(), NULL, &test_error));
    ck_assert(!occonfig_archive_describe(keep_reader(reader))->partial);
}
