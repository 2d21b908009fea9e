#include <sys/stat.h>
#include <unistd.h>

#include <occonfig/archive.h>

#include "reading.h"

#define GATHERED "cluster-scoped-resources/config.openshift.io/"
#define VERSION(channel, metadata)                                    \
    "{" H ", kind: ClusterVersion, metadata: {name: version" metadata \
    "}, spec: {channel: " channel "}}"
#define VERSIONS(item) "{" H ", kind: ClusterVersionList, items: [" item "]}"

static occonfig_reader *open_with(const char *path, occonfig_archive_options options)
{
    occonfig_reader *reader;

    options.size = sizeof options;
    ASSERT_OK(occonfig_archive_open(&reader, path, &options, &test_error));
    return keep_reader(reader);
}

static occonfig_reader *open_path(const char *path)
{
    return open_with(path, (occonfig_archive_options){0});
}

static const char *channel(occonfig_reader *reader)
{
    return text_at(get(reader, "clusterversions", "version"), "/spec/channel");
}

TEST(one_kind_name_in_two_groups_is_two_kinds)
{
    occonfig_reader *reader = open_path(test_write(
        "all.yaml",
        "{" H ", kind: Network, metadata: {name: cluster}, spec: {networkType: ours}}\n---\n"
        "{apiVersion: operator.openshift.io/v1, kind: Network, metadata: {name: cluster}}\n---\n"
        "{apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: cluster}}\n---\n"
        "{apiVersion: v1, kind: Node, metadata: {name: cluster}}"));
    const occonfig_object *object;

    ck_assert_str_eq(text_at(get(reader, "networks", "cluster"), "/spec/networkType"), "ours");
    ck_assert_str_eq(names(reader, "ingresses", NULL), "");
    ck_assert_str_eq(names(reader, "nodes", NULL), "");
    ASSERT_VALUE(occonfig_archive_describe(reader)->raw,
                 "{objects: 1, skipped: 3, partial: false, faults: [], warnings: []}");
    ASSERT_FAILS(occonfig_reader_list(&object, reader, "v1", "nodes", NULL, &test_error),
                 OCCONFIG_ENOTSERVED, "nodes");
}

TEST(bad_files_are_named_and_the_rest_is_read)
{
    test_write(GATHERED "infrastructures.yaml",
               "{" H ", kind: InfrastructureList, items: [{metadata: {name: cluster}}]}");
    test_write(GATHERED "dnses.yaml", H "\nitems:\n- metadata:\n    name: cluster\n");
    test_write(GATHERED "networks.yaml", H "\nitems:\n- spec:\n    networkType: \"OVNKub");
    test_write(GATHERED "oauths.yaml", H "\nkind: OAuth\nmetadata: {name: cluster}\nodd:\n- =\n");
    test_write(GATHERED "proxies.yaml", "");
    occonfig_reader *reader = open_path(test_dir());
    const occonfig_archive_summary *summary = occonfig_archive_describe(reader);
    const occonfig_object *object;

    ck_assert(summary->partial);
    ck_assert_uint_eq(summary->faults->len, 3);
    ASSERT_CONTAINS(occonfig_error_message(summary->faults->items[0]), "dnses.yaml:1:1: the doc");
    ASSERT_CONTAINS(occonfig_error_file(summary->faults->items[1]), "networks.yaml");
    ASSERT_CONTAINS(occonfig_error_message(summary->faults->items[2]), "proxies.yaml: the file is");
    ck_assert_str_eq(names(reader, "infrastructures", NULL), "cluster");
    ck_assert_str_eq(text_at(get(reader, "oauths", "cluster"), "/odd/0"), "=");
    ASSERT_FAILS(occonfig_reader_get(&object, reader, V1, "networks", "cluster", NULL, &test_error),
                 OCCONFIG_ESYNTAX, "networks.yaml");
    ASSERT_FAILS(occonfig_reader_get(&object, reader, V1, "images", "cluster", NULL, &test_error),
                 OCCONFIG_ENOTFOUND, "not found");
}

TEST(a_miss_that_a_bad_file_may_explain_is_its_fault)
{
    test_write("good.yaml", VERSION("fast", ""));
    test_write("02-config.yml", H "\nkind: Infrastructure\nstatus: {cloud: \"ImageStream");
    test_write("clusteroperators.yaml", "items: [");
    test_write("imagetagmirrorsets/one.yaml", H "\nkind: ImageTagMirrorSet\nspec: [");
    occonfig_reader *reader = open_path(test_dir());
    const occonfig_object *object;

#define GET(resource, name) \
    occonfig_reader_get(&object, reader, V1, resource, name, NULL, &test_error)
    ASSERT_FAILS(GET("infrastructures", "cluster"), OCCONFIG_ESYNTAX, "02-config.yml");
    ASSERT_FAILS(GET("clusteroperators", "dns"), OCCONFIG_ESYNTAX, "clusteroperators.yaml");
    ASSERT_FAILS(GET("imagetagmirrorsets", "one"), OCCONFIG_ESYNTAX, "one.yaml");
    ASSERT_FAILS(GET("imagetagmirrorsets", "on"), OCCONFIG_ENOTFOUND, "not found");
    ASSERT_FAILS(GET("images", "cluster"), OCCONFIG_ENOTFOUND, "not found");
#undef GET
    ASSERT_FAILS(occonfig_reader_list(&object, reader, V1, "clusteroperators", NULL, &test_error),
                 OCCONFIG_ESYNTAX, "clusteroperators.yaml");
    ck_assert_str_eq(names(reader, "images", NULL), "");
}

TEST(a_bad_file_that_was_asked_for_is_not_done_without)
{
    const char *good = test_write("good.yaml", VERSION("fast", ""));
    const char *bad = test_write("override.yaml", "spec: [");
    occonfig_archive_options options = {sizeof options, &(occonfig_strings){1, &bad}};
    occonfig_reader *reader;

    ASSERT_FAILS(occonfig_archive_open(&reader, good, &options, &test_error), OCCONFIG_ESYNTAX,
                 "override.yaml");
}

/* The bits of _i: a list file, an object file, a directory above, and namespaces. */
TEST_TIMES(every_must_gather_layout_gives_the_same_object, 16)
{
    const char *above = _i & 4 ? "registry-example-com-gather-sha256-0a1b/" : "";

    if (_i & 1)
        test_write(test_format("%s" GATHERED "clusterversions.yaml", above),
                   VERSIONS(VERSION("fast", "")));
    if (_i & 2)
        test_write(test_format("%s" GATHERED "clusterversions/version.yaml", above),
                   VERSION("fast", ""));
    if (_i & 8)
        test_write(test_format("%snamespaces/web/web.yaml", above),
                   "{apiVersion: v1, kind: Namespace}");
    occonfig_reader *reader = open_path(test_dir());

    ck_assert_str_eq(names(reader, "clusterversions", NULL), _i & 3 ? "version" : "");
    ck_assert_uint_eq(occonfig_archive_describe(reader)->warnings->len, 0);
    if (_i & 3)
        ASSERT_VALUE(occonfig_object_value(get(reader, "clusterversions", "version")),
                     VERSION("fast", ""));
}

TEST(the_higher_resource_version_wins_and_then_the_later_file)
{
    test_write("a/1.yaml", VERSION("newer", ", resourceVersion: '100'"));
    test_write("a/2.yaml", VERSION("older", ", resourceVersion: '99'"));
    test_write("b/1.yaml", VERSION("first", ""));
    test_write("b/2.yaml", VERSION("second", ""));
    test_write("b/3.yaml", "{" H ", kind: ClusterVersion, spec: {channel: pattern}}");
    const char *a = test_format("%s/a", test_dir()), *b = test_format("%s/b", test_dir());
    const occonfig_object *in_memory = test_parse(VERSION("memory", ""));

    ck_assert_str_eq(channel(open_path(a)), "newer");
    ck_assert_uint_eq(occonfig_archive_describe(open_path(a))->warnings->len, 0);
    ck_assert_str_eq(channel(open_path(b)), "second");
    ASSERT_CONTAINS(occonfig_archive_describe(open_path(b))->warnings->items[0], "b/2.yaml:1; the");

    occonfig_archive_options options = {.paths = &(occonfig_strings){1, &b}};
    ck_assert_str_eq(channel(open_with(a, options)), "second");
    options.objects = &(occonfig_objects){1, &in_memory};
    ck_assert_str_eq(channel(open_with(NULL, options)), "memory");
}

TEST(copies_from_two_clusters_get_a_warning)
{
    test_write("a.yaml", VERSION("east", ", uid: e, resourceVersion: '1'"));
    test_write("b.yaml", VERSION("west", ", uid: w, resourceVersion: '2'"));
    test_write("c.yaml", VERSION("later", ", uid: w, resourceVersion: '3'"));
    const occonfig_strings *warnings = occonfig_archive_describe(open_path(test_dir()))->warnings;

    ck_assert_uint_eq(warnings->len, 1);
    ASSERT_CONTAINS(warnings->items[0], "a.yaml:1 and ");
    ASSERT_CONTAINS(warnings->items[0], "c.yaml:1 in its uid, so they may be of two clusters");

    test_write("a.yaml", VERSION("manifest", ""));
    ck_assert_uint_eq(occonfig_archive_describe(open_path(test_dir()))->warnings->len, 0);
}

TEST(what_a_must_gather_holds_besides_is_left_unread)
{
    test_write(GATHERED "clusterversions.yaml", VERSIONS(VERSION("fast", "")));
    test_write("cluster-scoped-resources/core/nodes/a.yaml", "\"broken");
    test_write("namespaces/web/core/pods.yaml", "\"broken");
    test_write("namespaces/web/pods/a/logs/current.log", "\"broken");
    test_write("monitoring/rules.json", "{broken");
    test_write("extra/proxy.yaml", "{" H ", kind: Proxy, metadata: {name: cluster}}");
    test_write("namespaces/web/config.openshift.io/imagepolicies.yaml",
               "{" H ", kind: ImagePolicy, metadata: {name: signed, namespace: web}}");
    test_write("namespaces/kube-system/core/configmaps.yaml",
               "{apiVersion: v1, kind: ConfigMapList, items: ["
               "{metadata: {name: cluster-config-v1, namespace: kube-system}},"
               "{metadata: {name: other, namespace: kube-system}}]}");

    ASSERT_VALUE(occonfig_archive_describe(open_path(test_dir()))->raw,
                 "{objects: 4, skipped: 1, partial: false, faults: [], warnings: []}");
    occonfig_archive_options core = {.groups = &(occonfig_strings){1, (const char *[]){""}}};
    ck_assert_uint_eq(occonfig_archive_describe(open_with(test_dir(), core))->faults->len, 2);
}

TEST(a_directory_named_namespaces_is_no_must_gather)
{
    test_write("namespaces/openshift-config/base/version.yml", VERSION("fast", ""));
    ck_assert_str_eq(channel(open_path(test_dir())), "fast");
}

TEST(insights_paths_give_the_kind)
{
    test_write("config/version",
               "{\"metadata\": {\"name\": \"version\"}, \"spec\": {\"channel\": \"eus\"}}");
    test_write("config/proxy.json", "{\"metadata\": {\"name\": \"cluster\"}}");
    test_write("config/schedulers/cluster.json", "{\"metadata\": {\"name\": \"cluster\"}}");
    test_write("config/clusteroperator/dns.json", "{\"metadata\": {\"name\": \"dns\"}}");
    test_write("config/clusteroperator/operator.openshift.io/dns/default.json",
               "{\"metadata\": {\"name\": \"default\"}}");
    test_write("config/node/worker-0.json", "{\"metadata\": {\"name\": \"worker-0\"}}");
    test_write("config/network.json", "{\"port\": 8080}");
    test_write("config/id", "not: [a document");
    occonfig_reader *reader = open_path(test_dir());

    ck_assert_str_eq(channel(reader), "eus");
    ck_assert_str_eq(occonfig_object_kind(get(reader, "schedulers", "cluster")), "Scheduler");
    ck_assert_str_eq(names(reader, "clusteroperators", NULL), "dns");
    ASSERT_VALUE(occonfig_archive_describe(reader)->raw,
                 "{objects: 4, skipped: 3, partial: false, faults: [], warnings: []}");

    ck_assert_int_eq(chdir(test_format("%s/config", test_dir())), 0);
    ck_assert_str_eq(names(open_path("."), "proxies", NULL), "cluster");
    ck_assert_str_eq(names(open_path("proxy.json"), "proxies", NULL), "cluster");
}

TEST(a_file_taken_out_of_insights_is_known_by_its_name)
{
    const char *path = test_write("proxy.json", "{\"metadata\": {\"name\": \"cluster\"}}");

    ck_assert_str_eq(names(open_path(path), "proxies", NULL), "cluster");
    ck_assert_str_eq(names(open_path(test_dir()), "proxies", NULL), "");
}

TEST(a_misspelt_kind_hides_nothing)
{
    test_write("a.yaml", VERSION("fast", ""));
    test_write("b.yaml", "{" H ", kind: Clusterversion, metadata: {name: version}}");
    occonfig_reader *reader = open_path(test_dir());

    ck_assert_str_eq(channel(reader), "fast");
    ASSERT_CONTAINS(occonfig_error_message(occonfig_archive_describe(reader)->faults->items[0]),
                    "did you mean ClusterVersion?");
}

TEST(a_singleton_under_another_name_is_pointed_out)
{
    occonfig_reader *reader =
        open_path(test_write("a.yaml", "{" H ", kind: Proxy, metadata: {name: test}}"));
    const occonfig_object *object;

    ASSERT_FAILS(occonfig_reader_get(&object, reader, V1, "proxies", "cluster", NULL, &test_error),
                 OCCONFIG_ENOTFOUND, "the only Proxy is named \"test\"");
}

TEST(names_that_are_missing)
{
    occonfig_reader *reader = open_path(
        test_write("a.yaml", "{" H ", kind: Infrastructure, status: {platform: None}}\n---\n"
                             "{" H ", kind: ClusterOperator}\n---\n"
                             "{" H ", kind: ClusterOperator, metadata: {name: 5}}\n---\n"
                             "{" H ", kind: ImagePolicy, metadata: {name: signed}}"));
    const occonfig_archive_faults *faults = occonfig_archive_describe(reader)->faults;
    occonfig_request_options in_default = {.size = sizeof in_default, .namespace_ = "default"};

    ASSERT_CONTAINS(occonfig_object_file(get(reader, "infrastructures", "cluster")), "a.yaml");
    ck_assert_str_eq(names(reader, "imagepolicies", &in_default), "signed");
    ASSERT_CONTAINS(occonfig_error_message(faults->items[0]), ":3:1: the ClusterOperator has no");
    ASSERT_CONTAINS(occonfig_error_message(faults->items[1]), "quote it");
}

TEST(newer_kinds_and_older_versions_are_served_as_they_are)
{
    occonfig_reader *reader = open_path(
        test_write("a.yaml", "{" H ", kind: FuturePolicy, metadata: {name: a}}\n---\n"
                             "{" H "alpha1, kind: ClusterImagePolicy, metadata: {name: b}}"));
    const occonfig_object *list;

    ck_assert_str_eq(names(reader, "futurepolicies", NULL), "a");
    ASSERT_FAILS(occonfig_reader_list(&list, reader, V1, "clusterimagepolicies", NULL, &test_error),
                 OCCONFIG_ENOTSERVED, "not served");
    ASSERT_OK(occonfig_reader_list(&list, reader, V1 "alpha1", "clusterimagepolicies", NULL,
                                   &test_error));
    ASSERT_CONTAINS(occonfig_object_file(occonfig_object_item(test_keep(list), 0)), "a.yaml");
}

TEST(what_cannot_be_opened)
{
    const char *packed = test_write("download/must-gather.tar.gz", "\037\213\010");
    occonfig_reader *reader;

    ASSERT_FAILS(occonfig_archive_open(&reader, packed, NULL, &test_error), OCCONFIG_EUNSUPPORTED,
                 "unpack it");
    ASSERT_FAILS(occonfig_archive_open(&reader, test_dir(), NULL, &test_error),
                 OCCONFIG_EUNSUPPORTED, "must-gather.tar.gz: this archive is packed");
    ASSERT_FAILS(occonfig_archive_open(&reader, test_write("zip", "PK\003\004"), NULL, &test_error),
                 OCCONFIG_EUNSUPPORTED, "unpack it");
    ASSERT_FAILS(occonfig_archive_open(&reader, test_write("a.yaml", "a: [b"), NULL, &test_error),
                 OCCONFIG_ESYNTAX, "a.yaml:");
    ASSERT_FAILS(occonfig_archive_open(&reader, "/no/such/path", NULL, &test_error), OCCONFIG_EIO,
                 "/no/such/path");
    ASSERT_FAILS(occonfig_archive_open(&reader, NULL, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "path");
    ck_assert_ptr_null(reader);
}

TEST(a_link_loop_is_one_fault)
{
    test_write("version.yaml", VERSION("fast", ""));
    ck_assert_int_eq(symlink(".", test_format("%s/loop", test_dir())), 0);
    occonfig_reader *reader = open_path(test_dir());

    ck_assert_str_eq(channel(reader), "fast");
    ck_assert_uint_eq(occonfig_archive_describe(reader)->faults->len, 1);
}

TEST(an_archive_is_read_only)
{
    occonfig_reader *reader = open_path(test_write("version.yaml", VERSION("fast", "")));

    ASSERT_FAILS(
        occonfig_reader_delete(reader, V1, "clusterversions", "version", NULL, &test_error),
        OCCONFIG_EUNSUPPORTED, "read-only");
}
