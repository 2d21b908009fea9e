#include "harness.h"

static void put_in(const char *kind, const char *namespace_, const char *name, const char *members)
{
    put("{apiVersion: v1, kind: %s, metadata: {namespace: %s, name: %s}, %s}", kind, namespace_,
        name, members);
}

static const char *taken(char **data)
{
    const char *copy = test_format("%s", *data);

    occonfig_text_free(*data);
    return copy;
}

TEST(what_openshift_makes_for_clients_needs_get_on_one_name)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_TRUSTED_CA("get"),
                                          OCCONFIG_NEEDS_CLOUD_CONFIG("get")};
    OCCONFIG_AUTO(reader) reader = NULL;
    char *data;

    start();
    ASSERT_OK(occonfig_fake_grant(fake, USER, needs, COUNT(needs), &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, USER, NULL, &test_error));
    ASSERT_FAILS(occonfig_trusted_ca_read(&data, NULL, reader, NULL, NULL, &test_error),
                 OCCONFIG_ENOTFOUND, "trusted-ca-bundle");
    put_in("ConfigMap", "openshift-config-managed", "trusted-ca-bundle",
           "data: {ca-bundle.crt: all}");
    put_in("ConfigMap", "openshift-config-managed", "kube-cloud-config",
           "binaryData: {cloud.conf: aW5p}");
    ASSERT_OK(occonfig_trusted_ca_read(&data, NULL, reader, NULL, NULL, &test_error));
    ck_assert_str_eq(taken(&data), "all");
    ASSERT_OK(occonfig_cloud_config_read(&data, NULL, reader, NULL, NULL, &test_error));
    ck_assert_str_eq(taken(&data), "ini");
}

TEST(an_object_names_the_administrators_own)
{
    char *data;

    start();
    put_in("ConfigMap", "openshift-config", "own", "data: {ca-bundle.crt: pem, a.conf: ''}");
    ASSERT_OK(occonfig_trusted_ca_read(&data, NULL, admin,
                                       config_object("Proxy", "spec: {trustedCA: {name: own}}"),
                                       NULL, &test_error));
    ck_assert_str_eq(taken(&data), "pem");
    ASSERT_OK(occonfig_cloud_config_read(
        &data, NULL, admin,
        config_object("Infrastructure", "spec: {cloudConfig: {name: own, key: a.conf}}"), NULL,
        &test_error));
    ck_assert_str_eq(taken(&data), "");

    ASSERT_FAILS(occonfig_trusted_ca_read(&data, NULL, admin,
                                          config_object("Proxy", "spec: {trustedCA: {name: ''}}"),
                                          NULL, &test_error),
                 OCCONFIG_EABSENT, "spec.trustedCA.name");
    ASSERT_FAILS(occonfig_cloud_config_read(
                     &data, NULL, admin,
                     config_object("Infrastructure", "spec: {cloudConfig: {name: own, key: b}}"),
                     NULL, &test_error),
                 OCCONFIG_EABSENT, "\"b\" of the ConfigMap openshift-config/own");
    ASSERT_FAILS(occonfig_cloud_config_read(&data, NULL, admin, config_object("Proxy", ""), NULL,
                                            &test_error),
                 OCCONFIG_EKIND, "");
    ck_assert_ptr_null(data);
}

TEST(a_secret_is_decoded_and_never_quoted)
{
    OCCONFIG_AUTO(error) error = NULL;
    char *data;
    size_t len;

    start();
    put_in("Secret", "default", "login", "data: {raw: YQD/, bad: 'hunter2!'}");
    ASSERT_OK(occonfig_secret_read(&data, &len, admin, NULL, "login", "raw", NULL, &test_error));
    ck_assert(len == 3 && memcmp(data, "a\0\xff", 4) == 0);
    occonfig_text_free(data);
    ck_assert(occonfig_secret_read(&data, &len, admin, "default", "login", "bad", NULL, &error) ==
              OCCONFIG_ESYNTAX);
    ck_assert(len == 0 && !strstr(occonfig_error_message(error), "hunter"));
}

static const char *secret_name, *last_read;

static occonfig_code read_secret(const occonfig_work *work, void *unused, occonfig_error **error)
{
    char *data;

    (void)unused, (void)error;
    occonfig_code code = occonfig_secret_read(&data, NULL, work->reader, NULL, secret_name, "k",
                                              WITH(reference, .follow = work), NULL);
    last_read = code == OCCONFIG_OK ? taken(&data) : occonfig_code_name(code);
    return OCCONFIG_OK;
}

TEST(a_key_follows_what_it_last_read)
{
    static const occonfig_need needs[] = {OCCONFIG_NEEDS_SECRET("get,watch", "default", "one"),
                                          OCCONFIG_NEEDS_SECRET("get,watch", "default", "two")};

    start();
    on_key = read_secret;
    secret_name = "one";
    occonfig_loop *loop = new_loop_of_user(WITH(loop, .needs = needs, .need_count = 2));
    grant_needs(loop);
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
    ASSERT_OK(occonfig_loop_enqueue(loop, "b", 0, &test_error));
    ck_assert_str_eq(after(0, loop), "a b");
    ck_assert_str_eq(last_read, "ENOTFOUND");
    ck_assert_uint_eq(requests("watch", "secrets"), 1);

    size_t gets = requests("get", "secrets");
    put_in("Secret", "default", "one", "data: {k: eA==}");
    ck_assert_str_eq(after(0, loop), "a b");
    ck_assert_str_eq(last_read, "x");
    ck_assert_uint_eq(requests("get", "secrets"), gets);

    secret_name = "two";
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
    ck_assert_str_eq(after(0, loop), "a");
    put_in("Secret", "default", "one", "data: {k: eQ==}");
    ck_assert_str_eq(after(0, loop), "b");
    put_in("Secret", "default", "one", "data: {k: eg==}");
    ck_assert_str_eq(after(0, loop), "");
    put_in("Secret", "default", "two", "data: {k: eg==}");
    ck_assert_uint_eq(strlen(after(0, loop)), strlen("a b"));
    ck_assert_str_eq(last_read, "z");
}

static occonfig_code read_and_be_overtaken(const occonfig_work *work, void *data,
                                           occonfig_error **error)
{
    read_secret(work, data, error);
    put_in("Secret", "default", "one", "data: {k: eA==}");
    on_key = read_secret;
    return OCCONFIG_OK;
}

TEST(a_change_before_the_watch_has_started_is_not_missed)
{
    start();
    on_key = read_and_be_overtaken;
    secret_name = "one";
    occonfig_loop *loop = new_loop(NULL);
    ASSERT_OK(occonfig_loop_enqueue(loop, "a", 0, &test_error));
    ck_assert_str_eq(after(0, loop), "a a");
    ck_assert_str_eq(last_read, "x");
}
