#include "test.h"

#define NETWORK                                                                            \
    "{apiVersion: config.openshift.io/v1, kind: Network, metadata: {labels: {a.b/c: 1}}, " \
    "status: {clusterNetwork: [{cidr: a}, {cidr: 1}]}}"

static const struct {
    const char *path, *fault; /* NULL for none */
} paths[] = {
    {"status.clusterNetwork", "clusterNetwork[1].cidr"},
    {"/status/clusterNetwork", "clusterNetwork[1].cidr"},
    {"/status/clusterNetwork/1/cidr", "clusterNetwork[1].cidr"},
    {"status.clusterNetwork[1].cidr", "clusterNetwork[1].cidr"},
    {"/metadata/labels/a.b~1c", "labels.a.b/c"},
    {"metadata.labels.a.b/c", "labels.a.b/c"},
    {"/status/clusterNetwork/0", NULL},
    {"status.clusterNetwork[0].cidr", NULL},
    {"/metadata/labels/other", NULL},
    {"/spec", NULL},
    {"status.serviceNetwork[3]", NULL},

    /* The kind has none of these, so the first fault of the whole object is given. */
    {"status.cluster_network", "labels"},
    {"/status/clusterNetwork/first", "labels"},
    {"/spec/networkType/more", "labels"},
    {"/spec/~", "labels"},
    {"spec.", "labels"},
    {"/", "labels"},
};

static void check_path(const occonfig_object *object, const char *path, const char *fault)
{
    ASSERT_FAILS(occonfig_object_check_types(object, path, &test_error),
                 fault ? OCCONFIG_ETYPE : OCCONFIG_OK, fault ? fault : "");
}

TEST_EACH(a_wrong_type_is_found_however_its_path_is_written, paths)
{
    const char *path = paths[_i].path;

    check_path(test_parse(NETWORK), path, paths[_i].fault);
    check_path(test_parse("{apiVersion: v1, kind: List, items: [" NETWORK "]}"),
               test_format(*path == '/' ? "/items/0%s" : "items[0].%s", path), paths[_i].fault);
    check_path(test_parse("{apiVersion: config.openshift.io/v1, kind: Network}"), path, NULL);
}
