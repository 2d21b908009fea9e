#include "harness.h"

static const occonfig_object *owner(const char *api_version, const char *name, const char *more)
{
    return test_parse(test_format("{apiVersion: %s, kind: Shop, metadata: {name: %s, %s}}",
                                  api_version, name, more));
}

TEST(a_finalizer_is_added_once_and_removed_whole)
{
    const occonfig_object *bare = test_parse("{metadata: {name: a}}"), *one, *again;

    ASSERT_OK(occonfig_object_remove_finalizer(&again, bare, "a/b", &test_error));
    ck_assert_ptr_eq(test_keep(again), bare);
    ASSERT_OK(occonfig_object_add_finalizer(&one, bare, "a/b", &test_error));
    ck_assert(occonfig_object_has_finalizer(test_keep(one), "a/b") &&
              !occonfig_object_has_finalizer(bare, "a/b"));
    ASSERT_OK(occonfig_object_add_finalizer(&again, one, "a/b", &test_error));
    ck_assert_ptr_eq(test_keep(again), one);
    ASSERT_OK(occonfig_object_remove_finalizer(&again, one, "a/b", &test_error));
    ck_assert(occonfig_object_equal(test_keep(again), bare));

    const occonfig_object *deleted = test_parse(
        "{metadata: {finalizers: [a/b, c/d, a/b], deletionTimestamp: '2025-01-01T00:00:00Z'}}");
    ck_assert(occonfig_object_is_deleting(deleted) && !occonfig_object_is_deleting(bare));
    ASSERT_OK(occonfig_object_remove_finalizer(&again, deleted, "a/b", &test_error));
    ASSERT_VALUE(value_at(test_keep(again), "/metadata/finalizers"), "[c/d]");
    ASSERT_FAILS(occonfig_object_add_finalizer(&again, test_parse("{metadata: {finalizers: a/b}}"),
                                               "c/d", &test_error),
                 OCCONFIG_ETYPE, "metadata.finalizers");
}

TEST(an_object_has_many_owners_and_one_controller)
{
    const occonfig_object *first = owner("a.io/v1", "x", "uid: u1"),
                          *other = owner("b.io/v1", "x", "uid: u2");
    const occonfig_object *reborn = owner("a.io/v2", "x", "uid: u3"), *object = test_parse("{}"),
                          *none;

    ASSERT_OK(occonfig_object_add_owner(&object, object, first, true, &test_error));
    ASSERT_FAILS(occonfig_object_add_owner(&none, test_keep(object), other, true, &test_error),
                 OCCONFIG_ECONFLICT, "the Shop \"x\" controls");
    ASSERT_OK(occonfig_object_add_owner(&object, object, other, false, &test_error));
    ASSERT_OK(occonfig_object_add_owner(&object, test_keep(object), reborn, true, &test_error));
    ASSERT_VALUE(value_at(test_keep(object), "/metadata/ownerReferences"),
                 "[{apiVersion: a.io/v2, kind: Shop, name: x, uid: u3, controller: true, "
                 "blockOwnerDeletion: true},"
                 " {apiVersion: b.io/v1, kind: Shop, name: x, uid: u2}]");
    ck_assert(occonfig_object_has_owner(object, reborn) &&
              !occonfig_object_has_owner(object, first));

    ASSERT_OK(occonfig_object_remove_owner(&object, object, reborn, &test_error));
    ck_assert(occonfig_object_has_owner(test_keep(object), other) &&
              !occonfig_object_has_owner(object, reborn));
}

TEST(an_owner_that_the_collector_could_not_find_is_refused)
{
    const occonfig_object *object = test_parse("{metadata: {namespace: a}}"), *changed;

    ASSERT_FAILS(
        occonfig_object_add_owner(&changed, object, owner("v1", "x", ""), false, &test_error),
        OCCONFIG_EARGUMENT, "no uid");
    ASSERT_FAILS(occonfig_object_add_owner(&changed, object,
                                           owner("v1", "x", "uid: u, namespace: b"), false,
                                           &test_error),
                 OCCONFIG_EARGUMENT, "\"b\"");
    ASSERT_FAILS(occonfig_object_add_owner(&changed, test_parse("{}"),
                                           owner("v1", "x", "uid: u, namespace: b"), false,
                                           &test_error),
                 OCCONFIG_EARGUMENT, "\"b\"");
}
