/* The needs that no other test here uses: each is enough for its call, and no more than it. */
#include "harness.h"

static occonfig_reader *reader;

static void grant(const occonfig_need *needs, size_t count)
{
    ASSERT_OK(occonfig_fake_grant(fake, USER, needs, count, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, USER, NULL, &test_error));
}

static void assert_all_were_used(const occonfig_need *needs, size_t count)
{
    OCCONFIG_AUTO(object) used = NULL;
    OCCONFIG_AUTO(object) declared = NULL;

    occonfig_reader_close(reader);
    ASSERT_OK(occonfig_fake_used_roles(&used, fake, USER, NULL, &test_error));
    ASSERT_OK(occonfig_rbac_roles(&declared, needs, count, NULL, &test_error));
    ASSERT_VALUE(occonfig_object_value(used),
                 test_serialize(occonfig_object_value(declared), OCCONFIG_FORMAT_JSON));
}

TEST(of_mirrors)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_MIRRORS()};
    OCCONFIG_AUTO(mirrors) mirrors = NULL;

    start();
    grant(needs, COUNT(needs));
    ASSERT_OK(occonfig_mirrors_read(&mirrors, reader, "example.com/a:b", &test_error));
    assert_all_were_used(needs, COUNT(needs));
}

TEST(of_a_token)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_TOKEN("default", "shop")};
    const occonfig_object *request =
        test_parse("{apiVersion: authentication.k8s.io/v1, kind: TokenRequest, spec: {}}");

    start();
    put("{apiVersion: v1, kind: ServiceAccount, metadata: {name: shop, namespace: default}}");
    grant(needs, COUNT(needs));
    ASSERT_OK(occonfig_reader_post(NULL, reader, "v1", "serviceaccounts", "shop", "token", request,
                                   NULL, &test_error));
    assert_all_were_used(needs, COUNT(needs));
}
