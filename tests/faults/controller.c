/* A loop with all that it can hold, and the edits that controllers make. */
#include <occonfig/occonfig.h>

#include "trial.h"

#define CONFIG(kind) \
    "{apiVersion: config.openshift.io/v1, kind: " kind ", metadata: {name: cluster}"

static const occonfig_object *seeds, *owner, *wanted, *proxy;
static bool has_read;

static void prepare(void)
{
    owner = test_parse("{apiVersion: v1, kind: Pod, metadata: {name: a, uid: u}}");
    wanted = test_parse(CONFIG("ClusterOperator") "}");
    proxy = test_parse(CONFIG("Proxy") ", status: {httpProxy: 'http://a', noProxy: b}}");
    seeds = test_parse("{apiVersion: v1, kind: List, items: [" CONFIG(
        "FeatureGate") ", status: {featureGates: [{version: v}]}}, {apiVersion: v1, kind: Secret,"
                       " metadata: {name: a, namespace: default}, data: {k: eA==}}]}");
}

static void edit_objects(void)
{
    const occonfig_object *made, *changed;
    const occonfig_proxy *settings;
    const char *through;

    STEP(occonfig_object_format(&made, &test_error, "{metadata: {name: a-%s}, n: %d}", "b", 1));
    STEP(occonfig_object_add_finalizer(&changed, made, "a/b", &test_error));
    see_object(changed);
    STEP(occonfig_object_add_owner(&changed, made, owner, true, &test_error));
    see_object(changed);
    see_object(made);
    STEP(occonfig_proxy_of(&settings, proxy, &test_error));
    STEP(occonfig_proxy_for(&through, settings, "http://c:1", &test_error));
    ck_assert_ptr_eq(through, settings->http_proxy);
    occonfig_proxy_free(settings);
}

static int64_t read_clock(void *now)
{
    return *(int64_t *)now;
}

static occonfig_code reconcile(const occonfig_work *work, void *data, occonfig_error **error)
{
    occonfig_reference_options follow = {.size = sizeof follow, .follow = work};
    char *text;

    (void)data;
    occonfig_loop_event(work->loop, owner, OCCONFIG_EVENT_NORMAL, "Seen", "%s", work->key);
    occonfig_code code = occonfig_secret_read(&text, NULL, work->reader, work->namespace_,
                                              work->name, "k", &follow, error);
    has_read |= code == OCCONFIG_OK && strcmp(text, "x") == 0;
    occonfig_text_free(text);
    return code;
}

static void run_a_loop(void)
{
    int64_t now = 1800000000000;
    occonfig_fake_options unchecked = {.size = sizeof unchecked, .unchecked_seeds = true, .now = 1};
    occonfig_loop_options options = {
        .size = sizeof options, .reconcile = reconcile, .data = &now, .clock = read_clock};
    occonfig_report_options inertia = {.size = sizeof inertia, .inertia_ms = 1000};
    occonfig_fake *fake;
    occonfig_reader *reader;
    occonfig_loop *loop;

    ASSERT_OK(occonfig_fake_new(&fake, &unchecked, &test_error));
    ASSERT_OK(occonfig_fake_put(fake, seeds, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    STEP(occonfig_loop_new(&loop, reader, &options, &test_error));
    STEP(occonfig_loop_watch(NULL, loop, "v1", "secrets", NULL, NULL, &test_error));
    STEP(occonfig_loop_watch_feature_gates(loop, "v", NULL, &test_error));
    STEP(occonfig_loop_watch_tls(loop, NULL, NULL, &test_error));
    STEP(occonfig_loop_elect(loop, "lock", NULL, &test_error));

    /* Whatever fails is tried again: a key by the loop's clock, and a watch by the system's. */
    has_read = false;
    for (int turns = 0; !has_read; turns++, now += 10) {
        ck_assert_int_lt(turns, 5000);
        ASSERT_OK(occonfig_reader_sleep(reader, turns > 2, &test_error));
        STEP(occonfig_loop_dispatch(loop, &test_error));
    }
    STEP(occonfig_operator_report_with(NULL, reader, wanted, OCCONFIG_SYNC_FAILED, "caf\xc3", 1,
                                       &inertia, &test_error));
    occonfig_loop_free(loop);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

TEST(a_controllers_edits)
{
    prepare();
    EXHAUST(edit_objects);
}

TEST(a_loop)
{
    prepare();
    trial_exhaust_new_chains(run_a_loop, "run_a_loop");
}
