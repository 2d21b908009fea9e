#include "operand/route.h"

#include "test.h"

static occ_arena arena;
static occ_task task = {.json.arena = &arena};

static occonfig_strings words(const char *text)
{
    occonfig_strings list = {0};

    for (char *word, *rest = test_format("%s", text); (word = strtok_r(rest, " ", &rest));)
        OCC_APPEND(&task, &list, word);
    return list;
}

static const struct {
    const char *catalog, *wanted;
    bool has_manifests;
    const char *target; /* NULL for none */
} targets[] = {
    {"1.9.0 1.10.2 1.10.10 2.0.0-rc.1", NULL, false, "1.10.10"},
    {"1.9.0 1.10.2 1.10.10", "1.9", false, "1.9.0"},
    {"1.1.0 1.10.2", "1.1", false, "1.1.0"},
    {"2.0.0-rc.2 2.0.0-rc.10", "2.0", false, "2.0.0-rc.10"},
    {"1.0.0+build-1 0.9.0", NULL, false, "1.0.0+build-1"},
    {"v1.2.3", "1.2.3", false, "v1.2.3"},
    {"1.2.3", "v1.2", false, "1.2.3"},
    {"1.2 1.1", NULL, false, "1.2"},
    {"1.2.3", "1.2.4", false, NULL},
    {"", NULL, false, NULL},
    {"1.2.3", "1.2", true, "1.2.3"},
    {"1.2.3", "1.3", true, "1.3"},
    {"1.2.3", "v1.2.3", true, "v1.2.3"},
};

TEST_EACH(versions_resolve_against_the_catalogue, targets)
{
    occ_catalog catalog = {"releases", words(targets[_i].catalog)};
    occ_spec spec = {targets[_i].wanted, .manifests.len = targets[_i].has_manifests};
    const char *target;
    occonfig_code code = occ_route_target(&target, &spec, &catalog, &test_error);

    ASSERT_FAILS(code, targets[_i].target ? OCCONFIG_OK : OCCONFIG_EABSENT, "");
    ck_assert_pstr_eq(target, targets[_i].target);
    occ_arena_free(&arena);
}

#define CATALOG "0.25.0 0.26.0 0.26.1 1.0.0 1.1.0 1.1.4 1.2.0 1.3.0 1.6.0"

static const struct {
    const char *present, *target;
    const char *route, *failure;
} routes[] = {
    {"", "1.3.0", "1.3.0"},
    {"1.1.4", "1.1.0", "1.1.0"},
    {"1.0.0", "1.3.0", "1.1.4 1.2.0 1.3.0"},
    {"1.3.0", "1.0.0", "1.2.0 1.1.4 1.0.0"},
    {"1.6.0", "1.7.5", "1.7.5"},
    {"0.25.0", "1.1.0", "0.26.1 1.0.0 1.1.0"},
    {"1.1.0", "0.25.0", "1.0.0 0.26.1 0.25.0"},
    {"1.0.0", "0.27.0", "0.27.0"},
    {"1.1.0 1.2.0", "1.2.0", "1.2.0"},
    {"1.1.0 1.2.0", "1.1.0", "1.1.0"},
    {"1.1.0 1.2.0", "1.3.0", "1.2.0 1.3.0"},
    {"1.1.0 1.2.0", "1.0.0", "1.1.4 1.0.0"},
    {"1.3.0", "1.6.0", .failure = "from 1.3.0 to 1.6.0 is missing the steps 1.4, 1.5:"},
    {"1.6.0", "3.0.0", .failure = "missing the step 2.0:"},
    {"1.6.0", "1.999999999.0", .failure = "1.13, 1.14 and more:"},
};

TEST_EACH(a_route_has_a_step_for_each_minor, routes)
{
    occ_catalog catalog = {"releases", words(CATALOG)};
    occonfig_strings present = words(routes[_i].present), route = {0};
    occonfig_code code =
        occ_route_find(&route, &task, &catalog, &present, routes[_i].target, &test_error);

    if (routes[_i].failure) {
        ASSERT_FAILS(code, OCCONFIG_EABSENT, routes[_i].failure);
    } else {
        const char *joined = route.items[0];
        ASSERT_OK(code);
        for (size_t i = 1; i < route.len; i++)
            joined = test_format("%s %s", joined, route.items[i]);
        ck_assert_str_eq(joined, routes[_i].route);
    }
    occ_arena_free(&arena);
}
