#include "reviews.h"

static const char *found(occ_operation operation, const char *kind, const char *metadata)
{
    static const char text[] = "{apiVersion: config.openshift.io/v1, kind: %s, metadata: {%s}}";
    occ_review review = {operation, test_value(test_format(text, kind, metadata)),
                         .operators = true};
    const char *brief;

    if (operation == OCC_OPERATION_UPDATE || operation == OCC_OPERATION_STATUS)
        review.old = review.object;
    const occ_objection *first = test_review(&brief, &review);
    return test_format("%s%s", brief, first->judge == OCC_JUDGE_OPERATOR ? " (operator)" : "");
}

static const char *const with_plugin[] = {"APIServer", "Authentication", "Console", "FeatureGate",
                                          "Image",     "Network",        "Node",    "OAuth",
                                          "Project",   "Scheduler"};

TEST_EACH(the_server_creates_only_the_name_cluster, with_plugin)
{
    const char *kind = with_plugin[_i];

    ck_assert_str_eq(found(OCC_OPERATION_CREATE, kind, "name: main"), "metadata.name");
    ck_assert_str_eq(found(OCC_OPERATION_STORED, kind, "name: main"), "metadata.name");
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, kind, "name: cluster, generateName: a-"),
                     "metadata.generateName");
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, kind, "generateName: cluster"), "metadata.name");
    ck_assert_str_eq(found(OCC_OPERATION_UPDATE, kind, "name: main"), "metadata.name (operator)");
    ck_assert_str_eq(found(OCC_OPERATION_STATUS, kind, "name: main"), "");
}

TEST(no_operator_reads_a_singleton_under_another_name)
{
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, "Proxy", "name: main"),
                     "metadata.name (operator)");
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, "ClusterVersion", "name: cluster"),
                     "metadata.name (operator)");
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, "ClusterVersion", "name: version"), "");
    ck_assert_str_eq(found(OCC_OPERATION_CREATE, "ImageTagMirrorSet", "name: main"), "");
}

TEST(operators_are_asked_only_on_request)
{
    occ_review review = {.object = test_value(OBJECT("Proxy", "main", "spec: {noProxy: '*.a'}"))};
    const char *brief;

    test_review(&brief, &review);
    ck_assert_str_eq(brief, "");
}

TEST(what_the_cluster_needs_is_not_deleted)
{
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "Proxy", "name: cluster"), " Forbidden");
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "ImageTagMirrorSet", "name: cluster"),
                     " Forbidden");
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "ClusterVersion", "name: version"), " Forbidden");
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "Proxy", "name: main"), "");
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "ClusterVersion", "name: cluster"), "");
    ck_assert_str_eq(found(OCC_OPERATION_DELETE, "ClusterOperator", "name: cluster"), "");
}

TEST(kinds_of_other_groups_are_left_alone)
{
    static const char text[] =
        "{apiVersion: operator.openshift.io/v1, kind: Network, metadata: {name: %s}}";
    const char *brief;

    test_review(&brief,
                &(occ_review){OCC_OPERATION_DELETE, test_value(test_format(text, "cluster"))});
    ck_assert_str_eq(brief, "");
    test_review(&brief, &(occ_review){OCC_OPERATION_CREATE, test_value(test_format(text, "main"))});
    ck_assert_str_eq(brief, "");
}

TEST(older_releases_forgive_less)
{
    static const struct {
        const char *release;
        bool update, status;
    } rows[] = {
        {"4.16", false, false}, {"4.17", true, false}, {"4.18", true, true}, {"5.0", true, true}};

    for (size_t i = 0; i < OCC_COUNT(rows); i++) {
        occ_variant variant;
        ASSERT_OK(occ_variant_find(&variant, rows[i].release, NULL, NULL, &test_error));
        ck_assert(occ_review_ratchets(&variant, OCC_OPERATION_UPDATE) == rows[i].update);
        ck_assert(occ_review_ratchets(&variant, OCC_OPERATION_STATUS) == rows[i].status);
    }
}

TEST(an_odd_field_points_at_the_real_line)
{
    occ_review review = {.object =
                             test_value("apiVersion: config.openshift.io/v1\n"
                                        "kind: OAuth\n"
                                        "metadata: {name: cluster}\n"
                                        "spec:\n"
                                        "  identityProviders:\n"
                                        "  - name: front\n"
                                        "    type: RequestHeader\n"
                                        "    requestHeader:\n"
                                        "      ca: {name: ca}\n"
                                        "      challengeURL: https://sso.example/challenge\n")};
    const char *brief;
    const occ_objection *all = test_review(&brief, &review);

    ck_assert_str_eq(brief, "spec.identityProviders[0].headers Required; challengeURL");
    ck_assert_uint_eq(all[0].line, 8);
    ck_assert_uint_eq(all[0].column, 5);
    ck_assert_uint_eq(all[1].line, 10);
    ck_assert_uint_eq(all[1].column, 21);
}
