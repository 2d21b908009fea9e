#include "harness.h"

static const struct {
    const char *api_version, *resource, *words;
} slips[] = {
    {V1, "Proxy", "did you mean \"proxies\"?"},
    {V1, "co", "did you mean \"clusteroperators\"?"},
    {"v1", "ConfigMap", "did you mean \"configmaps\"?"},
    {"v1", "configmap", "did you mean \"configmaps\"?"},
    {"v1", "configMaps", "did you mean \"configmaps\"?"},
    {"apps/v1", "deploy", "did you mean \"deployments\"?"},
    {"example.com/v1", "Widget", "plural, in lower case"},
    {"v1", "proxies", "is in config.openshift.io"},
    {"config.openshift.io", "proxies", "GROUP/VERSION"},
    {"core/v1", "pods", "v1 for the core group"},
};

TEST_EACH(what_no_cluster_serves_is_refused_at_once, slips)
{
    start();
    ASSERT_FAILS(occonfig_loop_watch(NULL, new_loop(NULL), slips[_i].api_version,
                                     slips[_i].resource, NULL, NULL, &test_error),
                 OCCONFIG_EARGUMENT, slips[_i].words);
}

static const char *const possible[][2] = {
    {"v1", "nodes"},
    {V1, "nodes"},
    {"v1", "endpoints"},
    {"v1", "limitranges"},
    {V1, "newerthings"},
    {"example.com/v1", "proxy"},
    {"config.openshift.io/v1alpha1", "clustermonitoring"},
};

TEST_EACH(what_a_cluster_may_serve_is_taken, possible)
{
    start();
    ASSERT_OK(occonfig_loop_watch(NULL, new_loop(NULL), possible[_i][0], possible[_i][1], NULL,
                                  NULL, &test_error));
}

TEST(a_cache_says_in_which_namespace_it_looked)
{
    const occonfig_object *map;
    occonfig_watch *watch;

    start();
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_watch(&watch, loop, "v1", "configmaps", "a", NULL, &test_error));
    after(0, loop);
    ASSERT_FAILS(occonfig_watch_get(&map, watch, NULL, "a", &test_error), OCCONFIG_ENOTFOUND,
                 "configmaps \"a\" not found in namespace \"default\"");
}
