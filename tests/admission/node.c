#include "reviews.h"

#define LATENCY(profile) "workerLatencyProfile: " profile
#define SLOW LATENCY("LowUpdateSlowReaction")
#define MINIMUM(version) "minimumKubeletVersion: '" version "'"
#define FIELD "spec.minimumKubeletVersion"
#define NODE(name, version)                               \
    "{apiVersion: v1, kind: Node, metadata: {name: " name \
    "}, status: {nodeInfo: {kubeletVersion: " version "}}}"
#define NODES NODE("new", "v1.33.0") "," NODE("old", "v1.32.4-rc.1+abc")
#define GATES(enabled) \
    OBJECT("FeatureGate", "cluster", "status: {featureGates: [{enabled: [{name: " enabled "}]}]}")

static const review_case cases[] = {
    {SLOW, ""},
    {SLOW, "spec.workerLatencyProfile", "MediumUpdateAverageReaction", .old = ""},
    {LATENCY("Default"), "spec.workerLatencyProfile", .old = SLOW},
    {"", "spec.workerLatencyProfile", .old = SLOW},
    {SLOW, "", .old = LATENCY("MediumUpdateAverageReaction")},

    {MINIMUM(""), ""},
    {MINIMUM("1.32.4"), FIELD " unchecked"},
    {MINIMUM("1.32.4"), FIELD " unchecked", .siblings = "{apiVersion: v1, kind: Node}"},
    {MINIMUM("1.32.4"), "", .state = NODES},
    {MINIMUM("1.32.5"), FIELD " Forbidden", "node old", .state = NODES},
    {MINIMUM("1.32.5"), "", .state = NODES, .release = "4.18"},
    {MINIMUM("1.32.4"), FIELD, .state = NODE("odd", "unknown")},
    {MINIMUM("1.032.4"), FIELD},
    {MINIMUM("1.32"), FIELD},
    {MINIMUM("1.32"), FIELD " unchecked", .feature_set = "CustomNoUpgrade"},
    {MINIMUM("1.32"), "", .feature_set = "CustomNoUpgrade", .state = GATES("Other")},
    {MINIMUM("1.32"), FIELD, .feature_set = "CustomNoUpgrade",
     .state = GATES("MinimumKubeletVersion")},
};

TEST_EACH(latency_and_kubelets, cases)
{
    check_review("Node", &cases[_i]);
}
