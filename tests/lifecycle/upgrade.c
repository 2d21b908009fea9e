#include <occonfig/upgrade.h>

#include "objects.h"

#define OFFERS                                                                                    \
    "availableUpdates: [{version: 4.18.6, image: 'r@sha256:6'}, {version: 4.19.1}, "              \
    "{version: 4.20.0}, {version: 5.0.0}, {version: 4.18.4}, {version: 4.18.3}, {version: "       \
    "4.17.9}], "                                                                                  \
    "conditionalUpdates: [{release: {version: 4.18.7}, conditions: [{type: Recommended, status: " \
    "Unknown}]}, {release: {version: 5.1.0}}]"
#define HELD "conditions: [{type: Upgradeable, status: 'False', reason: Pinned}]"
#define FAILING "conditions: [{type: Failing, status: 'True'}, {type: Progressing, status: 'True'}]"
#define OVERRIDDEN "channel: c, overrides: [{unmanaged: true}]"

static const struct {
    const char *target, *blockers, *warnings;
    occonfig_upgrade_options options;
    const char *status, *spec, *current, *previous;
} moves[] = {
    {"4.18.6", "", ""},
    {"4.19.1", "", ""},
    {"mirror@sha256:6", "", ""},
    {"4.18.7", "NotRecommended", ""},
    {"4.18.7", "", "NotRecommended", {.allow_not_recommended = true}},
    {"4.18.8", "UnknownUpdate", "", {.allow_explicit = true, .force = true}},
    {"4.18.8", "NoChannel", "", .spec = ""},
    {"r@sha256:0", "UnknownUpdate", "UnknownVersion"},
    {"r@sha256:0", "", "UnknownUpdate UnknownVersion Pinned", {.allow_explicit = true}, HELD},
    {"r@sha256:old",
     "LowDesiredVersion",
     "UnknownUpdate",
     {.allow_explicit = true},
     .previous = "4.17.9"},
    {"4.18.6", "", "", .status = HELD},
    {"4.19.1", "Pinned", "", .status = HELD},
    {"4.19.1", "", "Pinned", {.force = true}, HELD},
    {"4.20.0", "MultipleMinorVersionsUpdate Pinned", "", .status = HELD},
    {"5.0.0", "MajorVersionUpdate", ""},
    {"5.0.0", "", "", .current = "4.22.1"},
    {"4.18.4", "", ""},
    {"4.18.3", "LowDesiredVersion", ""},
    {"4.17.9", "LowDesiredVersion", "", .status = HELD, .previous = "4.17.9"},
    {"4.13.1", "UnknownUpdate LowDesiredVersion", "", .current = "4.13.2", .previous = "4.13.1"},
    {"4.18.6", "Failing Progressing", "", {.force = true}, FAILING},
    {"4.18.6", "", "Failing Progressing", {.allow_warnings = true}, FAILING},
    {"4.18.6", "ClusterVersionOverridesSet", "", .spec = OVERRIDDEN},
    {"4.22.2", "UnknownUpdate", "ClusterVersionOverridesSet", .spec = OVERRIDDEN,
     .current = "4.22.1"},
    {"4.18.6", "", "InvalidCurrentVersion", .current = "custom"},
    {"4.18.5", "", "", .status = FAILING},
    {"4.18.5", "", "PendingUpdate", .spec = "desiredUpdate: {version: 4.19.1}"},
};

static const char *or_else(const char *text, const char *fallback)
{
    return text ? text : fallback;
}

static const char *reasons(const occonfig_strings *findings)
{
    const char *text = "";

    for (size_t i = 0; i < findings->len; i++)
        text = test_format("%s%s%.*s", text, i ? " " : "", (int)strcspn(findings->items[i], ":"),
                           findings->items[i]);
    return text;
}

TEST_EACH(every_check_runs, moves)
{
    const char *current = or_else(moves[_i].current, "4.18.5");
    const occonfig_object *version = config_object(
        "ClusterVersion",
        test_format("spec: {%s}, status: {desired: {version: %s}, history: [{version: %s}, "
                    "{version: %s, image: 'r@sha256:old'}], " OFFERS ", %s}",
                    or_else(moves[_i].spec, "channel: c"), current, current,
                    or_else(moves[_i].previous, "4.18.4"), or_else(moves[_i].status, "")));
    occonfig_upgrade_options options = moves[_i].options;
    const occonfig_upgrade *upgrade;

    options.size = sizeof options;
    ASSERT_OK(occonfig_upgrade_check(&upgrade, version, moves[_i].target, &options, &test_error));
    ck_assert_str_eq(reasons(upgrade->blockers), moves[_i].blockers);
    ck_assert_str_eq(reasons(upgrade->warnings), moves[_i].warnings);
    ck_assert_int_eq(upgrade->allowed, !*moves[_i].blockers);
    ck_assert_int_eq(upgrade->needed, strcmp(moves[_i].target, current) != 0);
    occonfig_upgrade_free(upgrade);
}

static const struct {
    const char *status, *target, *version, *image;
    bool allow_not_recommended, allowed;
} targets[] = {
    {OFFERS, "4.18.6", "4.18.6", "r@sha256:6", false, true},
    {OFFERS, "mirror@sha256:6", "4.18.6", "mirror@sha256:6", false, true},
    {OFFERS, "latest", "5.0.0", NULL, false, true},
    {OFFERS, "latest", "5.1.0", NULL, true, true},
    {"", "latest", NULL, NULL, false, true},
    {"conditions: [{type: RetrievedUpdates, status: 'False'}]", "latest", NULL, NULL, false, false},
};

TEST_EACH(the_target_is_found_among_the_offers, targets)
{
    occonfig_upgrade_options options = {sizeof options, targets[_i].allow_not_recommended};
    const occonfig_object *version =
        config_object("ClusterVersion", test_format("status: {%s}", targets[_i].status));
    const occonfig_upgrade *upgrade;

    ASSERT_OK(occonfig_upgrade_check(&upgrade, version, targets[_i].target, &options, &test_error));
    ck_assert_pstr_eq(upgrade->version, targets[_i].version);
    ck_assert_pstr_eq(upgrade->image, targets[_i].image);
    ck_assert_int_eq(upgrade->allowed, targets[_i].allowed);
    occonfig_upgrade_free(upgrade);
}

static const struct {
    const char *history, *target, *blockers;
    bool needed;
} pasts[] = {
    {"{version: 4.18.4}, {version: 4.18.3}", "4.18.4", "", true},
    {"{version: 4.18.4}, {version: 4.18.3}", "4.18.3", "LowDesiredVersion", true},
    {"{version: 4.18.5, image: 'r@sha256:5'}, {version: 4.18.5, image: 'r@sha256:5'}, {version: "
     "4.18.4}",
     "4.18.4", "", true},
    {"{version: 4.18.5, image: 'mirror@sha256:5'}, {version: 4.18.4}", "4.18.4",
     "LowDesiredVersion", true},
    {"{version: 4.18.5, image: 'r@sha256:5'}", "r@sha256:5", "", false},
    {"{version: 4.18.5, image: 'r@sha256:5'}", "mirror@sha256:5", "", true},
};

TEST_EACH(a_move_is_measured_from_the_desired_release_and_its_image, pasts)
{
    const occonfig_object *version = config_object(
        "ClusterVersion",
        test_format(
            "status: {desired: {version: 4.18.5, image: 'r@sha256:5'}, history: [%s], " OFFERS "}",
            pasts[_i].history));
    occonfig_upgrade_options options = {sizeof options, .allow_explicit = true};
    const occonfig_upgrade *upgrade;

    ASSERT_OK(occonfig_upgrade_check(&upgrade, version, pasts[_i].target, &options, &test_error));
    ck_assert_str_eq(reasons(upgrade->blockers), pasts[_i].blockers);
    ck_assert_int_eq(upgrade->needed, pasts[_i].needed);
    occonfig_upgrade_free(upgrade);
}

static const char *const bad_targets[] = {"", "4.18", "v4.18.6", "registry.example/release:4.18",
                                          "r@"};

TEST_EACH(a_target_is_a_version_or_a_digest, bad_targets)
{
    const occonfig_upgrade *upgrade;

    ASSERT_FAILS(occonfig_upgrade_check(&upgrade, config_object("ClusterVersion", ""),
                                        bad_targets[_i], NULL, &test_error),
                 OCCONFIG_EARGUMENT, bad_targets[_i]);
}
