/* A C test that serves its fake, and goes on using it. */
#include <occonfig/kube.h>
#include <occonfig/serve.h>

#include "reading.h"

#define ACCOUNT "system:serviceaccount:shop:app"

static occonfig_fake *fake;
static occonfig_server *server;

static void stop(void *unused)
{
    (void)unused;
    occonfig_server_close(server);
    occonfig_fake_free(fake);
}

static void start(const occonfig_server_options *options)
{
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_server_open(&server, fake, options, &test_error));
    test_defer(stop, NULL);
    ASSERT_OK(occonfig_fake_put(
        fake, test_parse("{" H ", kind: Proxy, metadata: {name: cluster}, spec: {}}"),
        &test_error));
}

static occonfig_reader *log_in(const char *user, const occonfig_fake_open_options *options)
{
    const occonfig_kube_options kube = {sizeof kube,
                                        .kubeconfig = test_format("%s/config", test_dir())};
    occonfig_reader *reader;

    ASSERT_OK(
        occonfig_server_write_kubeconfig(server, kube.kubeconfig, user, options, &test_error));
    ASSERT_OK(occonfig_kube_open(&reader, &kube, &test_error));
    return keep_reader(reader);
}

static occonfig_code get_proxy(occonfig_reader *reader)
{
    const occonfig_object *proxy;
    occonfig_code code = occonfig_reader_get(&proxy, reader, V1, "proxies", "cluster", NULL, NULL);

    occonfig_object_unref(proxy);
    return code;
}

TEST(rights_faults_and_the_log_work_while_it_is_served)
{
    const occonfig_need need = {"get", "proxies"};
    const occonfig_calls *calls;

    start(NULL);
    occonfig_reader *reader = log_in(ACCOUNT, NULL);
    ck_assert_str_eq(occonfig_reader_namespace(reader), "shop");
    ck_assert_int_eq(get_proxy(reader), OCCONFIG_EFORBIDDEN);
    ASSERT_OK(occonfig_fake_grant(fake, ACCOUNT, &need, 1, &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ECONFLICT, NULL, &test_error));
    ck_assert_int_eq(get_proxy(reader), OCCONFIG_ECONFLICT);
    ck_assert_int_eq(get_proxy(reader), OCCONFIG_OK);

    ASSERT_OK(occonfig_fake_calls(&calls, fake, &test_error));
    ck_assert_uint_eq(calls->len, 3);
    ck_assert_str_eq(calls->items[2]->user, ACCOUNT);
    occonfig_calls_free(calls);
}

TEST(each_kubeconfig_keeps_its_own_user_and_groups)
{
    const occonfig_strings masters = {1, (const char *[]){"system:masters"}};

    start(NULL);
    occonfig_reader *member =
        log_in("ann", &(occonfig_fake_open_options){sizeof(occonfig_fake_open_options), &masters});
    occonfig_reader *stranger = log_in("ann", NULL);
    ck_assert_int_eq(get_proxy(member), OCCONFIG_OK);
    ck_assert_int_eq(get_proxy(stranger), OCCONFIG_EFORBIDDEN);
}

TEST(a_read_only_server_refuses_changes)
{
    start(&(occonfig_server_options){sizeof(occonfig_server_options), .read_only = true});
    occonfig_reader *reader = log_in(NULL, NULL);

    ASSERT_FAILS(occonfig_reader_delete(reader, V1, "proxies", "cluster", NULL, &test_error),
                 OCCONFIG_ESERVER, "read-only");
    ck_assert_int_eq(get_proxy(reader), OCCONFIG_OK);
}

TEST(a_port_must_be_one)
{
    const occonfig_server_options options = {sizeof options, .port = 65536};
    occonfig_server *other;

    start(NULL);
    ASSERT_FAILS(occonfig_server_open(&other, fake, &options, &test_error), OCCONFIG_EARGUMENT,
                 "65536 is not a port");
}
