#include <occonfig/condition.h>

#include "objects.h"

#define OLD "lastTransitionTime: '2024-06-01T00:00:00Z'"
#define NEW "lastTransitionTime: '2025-01-01T00:00:00Z'"

static const occonfig_object *with_conditions(const char *conditions)
{
    return test_parse(test_format("{kind: Widget, status: {conditions: [%s]}}", conditions));
}

static const occonfig_value *after_set(const occonfig_object *object, const char *type,
                                       const char *status, const char *reason, const char *message)
{
    const occonfig_object *changed;

    ASSERT_OK(occonfig_condition_set(&changed, object, type, status, reason, message, NEW_YEAR,
                                     &test_error));
    return value_at(test_keep(changed), "/status/conditions");
}

TEST(the_time_moves_only_with_the_status)
{
    const occonfig_object *object = with_conditions(
        "{type: A, status: 'True', reason: R, message: M, future: 1, " OLD "}, {type: B}");

    ASSERT_VALUE(after_set(object, "A", "True", "", NULL),
                 "[{type: A, status: 'True', reason: '', future: 1, " OLD "}, {type: B}]");
    ASSERT_VALUE(after_set(object, "A", "False", NULL, "N"),
                 "[{type: A, status: 'False', message: 'N', future: 1, " NEW "}, {type: B}]");
}

TEST(a_new_condition_goes_last)
{
    ASSERT_VALUE(after_set(with_conditions("{type: B}"), "A", "Unknown", "R", NULL),
                 "[{type: B}, {type: A, status: Unknown, reason: R, " NEW "}]");
    ASSERT_VALUE(after_set(test_parse("status: null"), "A", "True", NULL, NULL),
                 "[{type: A, status: 'True', " NEW "}]");
}

TEST(bad_conditions_are_not_set)
{
    const occonfig_object *changed, *object = with_conditions("");

    ASSERT_FAILS(occonfig_condition_set(&changed, object, "A", "true", NULL, NULL, 0, &test_error),
                 OCCONFIG_EARGUMENT, "True, False or Unknown");
    ASSERT_FAILS(occonfig_condition_set(&changed, object, "", "True", NULL, NULL, 0, &test_error),
                 OCCONFIG_EARGUMENT, "type");
    ASSERT_FAILS(
        occonfig_condition_set(&changed, object, "A", "True", NULL, "\xff", 0, &test_error),
        OCCONFIG_EARGUMENT, "UTF-8");
    ASSERT_FAILS(occonfig_condition_set(&changed, test_parse("status: {conditions: {}}"), "A",
                                        "True", NULL, NULL, 0, &test_error),
                 OCCONFIG_ETYPE, "status.conditions");
}

TEST(get_finds_the_first_and_remove_drops_all)
{
    const occonfig_object *changed,
        *object = with_conditions("{type: A, status: 'True', reason: R, " NEW
                                  "}, {type: B}, {type: A, status: 'False'}");
    const occonfig_condition *condition;

    ASSERT_OK(occonfig_condition_get(&condition, object, "A", &test_error));
    ASSERT_VALUE(condition->raw, "{type: A, status: 'True', reason: R, message: null, " NEW "}");
    ck_assert_int_eq(condition->since.value, NEW_YEAR);
    occonfig_condition_free(condition);

    ASSERT_OK(occonfig_condition_remove(&changed, object, "A", &test_error));
    ASSERT_VALUE(value_at(test_keep(changed), "/status/conditions"), "[{type: B}]");
    ASSERT_FAILS(occonfig_condition_get(&condition, changed, "A", &test_error), OCCONFIG_EABSENT,
                 "none of type A");

    ASSERT_OK(occonfig_condition_remove(&changed, test_parse("kind: W"), "A", &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(changed)), "kind: W");
}

TEST(absent_and_unknown_are_neither_true_nor_false)
{
    const occonfig_object *object =
        with_conditions("{type: A, status: Unknown}, {type: C, status: True}");
    const char *const questions[][2] = {
        {"A", "True"}, {"A", "False"}, {"B", "True"}, {"B", "False"}};
    bool holds;

    for (size_t i = 0; i < 4; i++) {
        ASSERT_OK(
            occonfig_condition_is(&holds, object, questions[i][0], questions[i][1], &test_error));
        ck_assert(!holds);
    }
    ASSERT_OK(occonfig_condition_is(&holds, object, "A", "Unknown", &test_error));
    ck_assert(holds);
    ASSERT_FAILS(
        occonfig_condition_is(&holds, object, "C", "True", &test_error), OCCONFIG_ETYPE,
        "status.conditions[1].status: is a boolean, but must be a string: put it in quotes");
}

#define PARTS                                                                            \
    "{type: RouterDegraded, status: 'True', reason: Down, message: \"a\\nb\", " NEW "}," \
    "{type: CertsDegraded, status: Unknown, " NEW "},"                                   \
    "{type: DnsDegraded, status: 'False', " OLD "},"                                     \
    "{type: RouterAvailable, status: Unknown, reason: Starting, " NEW "}"

static const struct {
    const char *type;
    int64_t elapsed, inertia_ms;
    const char *status, *reason;
} roll_ups[] = {
    {"Degraded", 2 * MINUTE, 0, "False", "AsExpected"},
    {"Degraded", 2 * MINUTE + 1, 0, "True", "Certs::Router_Down"},
    {"Degraded", 0, -1, "True", "Certs::Router_Down"},
    {"Degraded", 5 * MINUTE, 600000, "False", "AsExpected"},
    {"Available", 0, 0, "Unknown", "Router_Starting"},
    {"Progressing", 0, 0, "Unknown", "NoData"},
};

TEST_EACH(conditions_roll_up_by_suffix, roll_ups)
{
    occonfig_roll_up_options options = {sizeof options, roll_ups[_i].inertia_ms};
    const occonfig_condition *sum;

    ASSERT_OK(occonfig_condition_roll_up(&sum, with_conditions(PARTS), roll_ups[_i].type,
                                         NEW_YEAR + roll_ups[_i].elapsed, &options, &test_error));
    ck_assert_str_eq(sum->status, roll_ups[_i].status);
    ck_assert_str_eq(sum->reason, roll_ups[_i].reason);
    if (strcmp(sum->type, "Degraded") == 0) {
        ck_assert_str_eq(sum->message, "RouterDegraded: a\nRouterDegraded: b");
        ck_assert_int_eq(sum->since.value, NEW_YEAR);
    }
    occonfig_condition_free(sum);
}

TEST(a_diff_has_a_line_for_each_change)
{
    const occonfig_object *before =
        with_conditions("{type: C, status: 'True'}, {type: B, status: 'True', reason: R}, {type: "
                        "D, status: 'True'}");
    const occonfig_object *after =
        with_conditions("{type: A, status: 'True'}, {type: D, status: 'True', " NEW "},"
                        "{type: B, status: 'False', reason: S, message: M}");
    char *text;

    ASSERT_OK(occonfig_condition_diff(&text, before, after, &test_error));
    ck_assert_str_eq(text, "A: absent -> True\nB: True (R) -> False (S: M)\nC: True -> absent\n");
    occonfig_text_free(text);
    ASSERT_OK(occonfig_condition_diff(&text, NULL, NULL, &test_error));
    ck_assert_str_eq(text, "");
    occonfig_text_free(text);
}
