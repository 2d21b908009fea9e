/* What a verdict tells a person: where, what, and how to mend it. */
#include "verdicts.h"

static const struct {
    const char *release, *text;
    size_t line, column;
    const char *field, *message;
} faults[] = {
    {NULL, CONFIG("Proxy") "spec:\n  httpsproxy: a\n", 5, 3, "spec.httpsproxy",
     "unknown field \"httpsproxy\"; did you mean \"httpsProxy\"?"},
    {NULL, CONFIG("Proxy") "spec:\n  noProxy: a\n  noProxy: b\n", 6, 3, "spec.noProxy",
     "duplicate key \"noProxy\"; only the last one counts"},
    {NULL, CONFIG("Proxy") "spec: {}\nnoProxy: a\n", 5, 1, "noProxy", "put it under \"spec\"?"},
    {NULL, CONFIG("Proxy") "spec:\n  trustedCA:\n    noProxy: a\n    name: a", 6, 5,
     "spec.trustedCA.noProxy", "one level further out"},
    {NULL, CONFIG("Proxy") "spec:\n  noProxy: True\n", 5, 12, "spec.noProxy",
     "must be a string, but true is a boolean; quote it"},
    {NULL, CONFIG("Proxy") "spec:\n  readinessEndpoints: a\n", 5, 23, "spec.readinessEndpoints",
     "must be a list"},
    {NULL, CONFIG("Proxy") "spec:\n  noProxy:\n  - a\n", 5, 3, "spec.noProxy",
     "must be a string, not a list"},
    {NULL, CONFIG("Proxy"), 1, 1, "spec", "is required"},
    {NULL, CONFIG("Scheduler") "spec: {mastersSchedulable: 'true'}", 4, 28,
     "spec.mastersSchedulable", "remove the quotes"},
    {NULL, CONFIG("Scheduler") "spec: {profile: NoScorng}", 4, 17, "spec.profile",
     "did you mean \"NoScoring\"?"},
    {NULL, CONFIG("Proxi"), 2, 7, "kind", "did you mean \"Proxy\"?"},
    {NULL, "apiVersion: config.openshift.io/v2\nkind: Proxy", 1, 13, "apiVersion",
     "did you mean \"config.openshift.io/v1\"?"},
    {NULL, "kind: Proxy", 1, 1, "apiVersion", "is required"},
    {NULL, "apiVersion: config.openshift.io/v1\nkind: 3", 2, 7, "kind", "must be a name, not 3"},
    {NULL,
     "apiVersion: config.openshift.io/v1\nkind: Proxy\nspec: {}\nmetadata:\n  name: a\n"
     "  labels: {a: 4.10}",
     6, 15, "metadata.labels.a", "quote it"},
    {"4.16", CONFIG("ClusterImagePolicy"), 2, 7, "kind", "needs release 4."},
    {"4.16", CONFIG("Scheduler") "spec: {profileCustomizations: {}}", 4, 8,
     "spec.profileCustomizations", "TechPreviewNoUpgrade"},
    {"4.16",
     CONFIG("Infrastructure") "spec: {}\nstatus: {platformStatus: {aws: "
                              "{cloudLoadBalancerConfig: {}}}}",
     5, 33, "status.platformStatus.aws.cloudLoadBalancerConfig", "needs release "},
    {"4.16",
     CONFIG("ClusterVersion") "spec: {clusterID: a, capabilities: {baselineCapabilitySet: "
                              "v4.18}}",
     4, 60, "spec.capabilities.baselineCapabilitySet", "needs release 4.18"},
};

TEST_EACH(names_the_place_and_the_fix, faults)
{
    const occonfig_verdict *verdict =
        test_verdict(test_builtin(faults[_i].release, NULL), faults[_i].text);
    ck_assert_msg(verdict->causes->len == 1, "%s", test_list(verdict->causes));
    const occonfig_cause *cause = verdict->causes->items[0];
    ck_assert_str_eq(cause->field, faults[_i].field);
    ASSERT_CONTAINS(cause->message, faults[_i].message);
    ck_assert_uint_eq(cause->line, faults[_i].line);
    ck_assert_uint_eq(cause->column, faults[_i].column);
}

TEST(gives_every_cause_at_once_in_the_order_of_the_input)
{
    const occonfig_verdict *verdict = test_verdict(
        test_widgets(), WIDGET "spec: {odds: [2], range: {low: a}, tags: [a, a], x: 1, count: 0}");
    ck_assert_str_eq(test_list(verdict->causes),
                     "spec.odds[0] Invalid, spec.range.low TypeInvalid, spec.tags[1] Duplicate, "
                     "spec.x UnknownField, spec.count Invalid");
    ck_assert_str_eq(test_list(verdict->not_checked),
                     " OtherCauses, spec.range OtherCauses, spec.range OtherCauses");
}

TEST(words_a_failed_rule)
{
    static const char *const rows[][2] = {
        {"odds: [2]", "must be odd (found 2)"},
        {"limits: {a: 7}", "must meet self != 7 (found 7)"},
        {"range: {low: 2, high: 1}", "high is too low"},
        {"range: {low: 100, high: 1}", "must be in order"},
        {"range: {low: 1}", "must be in order (the rule failed: no such key: high)"},
    };
    for (size_t i = 0; i < sizeof(rows) / sizeof(rows[0]); i++) {
        const char *text = test_format(WIDGET "spec: {%s}", rows[i][0]);
        ck_assert_str_eq(test_verdict(test_widgets(), text)->causes->items[0]->message, rows[i][1]);
    }
}

TEST(shows_no_password_and_no_long_text)
{
    const occonfig_schema *schema = test_schema_of("{type: string, pattern: ^a$}");
    const occonfig_verdict *verdict = test_verdict(schema, WIDGET "spec: http://u:p@w@example.com");
    ck_assert_str_eq(verdict->causes->items[0]->message,
                     "\"http://***@example.com\" does not match ^a$");

    verdict = test_verdict(schema, test_format(WIDGET "spec: b%078dé%09d", 0, 0));
    ASSERT_CONTAINS(verdict->causes->items[0]->message, "000\"... does not match");
}

TEST(places_a_fault_of_a_default_in_the_object)
{
    const occonfig_schema *schema =
        test_schema_of("{type: object, properties: {a: {type: string, default: b, enum: [c]}}}");
    ck_assert_uint_eq(test_verdict(schema, WIDGET "spec: {}")->causes->items[0]->line, 4);
}

TEST(lists_what_it_cannot_compile_as_not_checked)
{
    const occonfig_schema *schema = test_schema_of(
        "{type: string, pattern: '(?=a)', x-kubernetes-validations: [{rule: self.isFuture()}]}");
    const occonfig_verdict *verdict = test_verdict(schema, WIDGET "spec: a");
    ck_assert(verdict->valid);
    ck_assert_str_eq(test_list(verdict->not_checked), "spec NotCompiled, spec NotCompiled");
    ASSERT_CONTAINS(verdict->not_checked->items[1]->message, "isFuture");
}

TEST(warns_of_what_an_update_leaves_wrong)
{
    occonfig_validate_options options = {
        .request = OCCONFIG_REQUEST_UPDATE,
        .old = test_parse(WIDGET "\n\nspec: {count: 0, odds: [2]}\nstatus: {phase: Lost}"),
    };
    const occonfig_verdict *verdict =
        test_judge(test_widgets(), test_parse(WIDGET "spec: {count: 0, odds: [2]}"), options);
    ck_assert(verdict->valid);
    ck_assert_str_eq(test_list(verdict->warnings),
                     "status.phase NotSupported, spec.count Invalid, spec.odds[0] Invalid");
    ck_assert_uint_eq(verdict->warnings->items[0]->line, 0);
    ck_assert_uint_eq(verdict->warnings->items[1]->line, 4);
}

TEST(skips_other_groups_and_warns_of_a_misspelt_one)
{
    const occonfig_schema *schema = test_builtin(NULL, NULL);
    const occonfig_verdict *verdict =
        test_verdict(schema, "{apiVersion: operator.openshift.io/v1, kind: Network}");
    ck_assert(verdict->skipped && verdict->valid && !verdict->warnings->len);

    verdict = test_verdict(schema, "{apiVersion: config.opneshift.io/v1, kind: Network}");
    ck_assert(verdict->skipped);
    ck_assert_str_eq(verdict->warnings->items[0]->hint, "did you mean \"config.openshift.io/v1\"?");
}
