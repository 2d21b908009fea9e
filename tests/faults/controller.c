/* A loop with all that it can hold, and the edits that controllers make. */
#include <occonfig/occonfig.h>

#include "trial.h"

#define CONFIG(kind) \
    "{apiVersion: config.openshift.io/v1, kind: " kind ", metadata: {name: cluster}"

static const occonfig_object *seeds, *owner, *wanted, *proxy, *infrastructure;
static bool has_read;

static void prepare(void)
{
    owner =
        test_parse("{apiVersion: v1, kind: Pod, metadata: {name: a, namespace: default, uid: u}}");
    wanted = test_parse(CONFIG("ClusterOperator") "}");
    proxy = test_parse(CONFIG("Proxy") ", spec: {trustedCA: {name: a}},"
                                       " status: {httpProxy: 'http://a', noProxy: b}}");
    infrastructure =
        test_parse(CONFIG("Infrastructure") ", spec: {cloudConfig: {name: a, key: k}}}");
    seeds = test_parse("{apiVersion: v1, kind: List, items: [" CONFIG(
        "FeatureGate") ", status: {featureGates: [{version: v}]}}, {apiVersion: v1, kind: Secret,"
                       " metadata: {name: a, namespace: default, ownerReferences: [{apiVersion: v1,"
                       " kind: Secret, name: a, uid: u, controller: true}]}, data: {k: eA==}}]}");
}

static void edit_objects(void)
{
    const occonfig_object *made, *changed, *restored;
    const occonfig_proxy *settings;
    const char *through;

    STEP(occonfig_object_format(&made, &test_error,
                                "{metadata: {name: a-%s, namespace: default}, n: %d}", "b", 1));
    STEP(occonfig_object_add_finalizer(&changed, made, "a/b", &test_error));
    STEP(occonfig_object_remove_finalizer(&restored, changed, "a/b", &test_error));
    see_object(restored);
    see_object(changed);
    STEP(occonfig_object_add_owner(&changed, made, owner, true, &test_error));
    STEP(occonfig_object_remove_owner(&restored, changed, owner, &test_error));
    see_object(restored);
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
    occonfig_loop_watch_options by_owner = {.size = sizeof by_owner, .owner_kind = "Secret"};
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
    STEP(occonfig_loop_watch(NULL, loop, "v1", "secrets", NULL, &by_owner, &test_error));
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

static void read_references_and_evict(void)
{
    occonfig_fake_options unchecked = {.size = sizeof unchecked, .unchecked_seeds = true, .now = 1};
    occonfig_fake *fake;
    occonfig_reader *reader;
    char *text;

    STEP(occonfig_fake_new(&fake, &unchecked, &test_error));
    STEP(occonfig_fake_load(fake, test_dir(), &test_error));
    STEP(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    STEP(occonfig_trusted_ca_read(&text, NULL, reader, proxy, NULL, &test_error));
    see_text(text);
    STEP(occonfig_cloud_config_read(&text, NULL, reader, infrastructure, NULL, &test_error));
    see_text(text);
    STEP_FAILS(occonfig_cloud_config_read(&text, NULL, reader, NULL, NULL, &test_error),
               OCCONFIG_ENOTFOUND);
    STEP_FAILS(occonfig_pod_evict(reader, owner, &test_error), OCCONFIG_EBLOCKED);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

TEST(references_and_evictions)
{
    prepare();
    test_write("a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace:"
                         " openshift-config}, data: {ca-bundle.crt: b}, binaryData: {k: eA==}}");
    test_write("b.yaml", "{apiVersion: v1, kind: Pod, metadata: {name: a, uid: u}, status: {phase:"
                         " Running, conditions: [{type: Ready, status: 'True'}]}}");
    test_write("c.yaml", "{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a},"
                         " spec: {selector: {}}}");
    trial_exhaust_new_chains(read_references_and_evict, "read_references_and_evict");
}

static occonfig_code stop(const occonfig_work *work, void *data, occonfig_error **error)
{
    (void)data, (void)error;
    occonfig_loop_stop(work->loop);
    return OCCONFIG_OK;
}

static void run_until_stopped(void)
{
    occonfig_loop_options options = {.size = sizeof options, .reconcile = stop};
    occonfig_archive_options nothing = {.size = sizeof nothing, .objects = &(occonfig_objects){0}};
    occonfig_reader *reader;
    occonfig_loop *loop;

    STEP(occonfig_archive_open(&reader, NULL, &nothing, &test_error));
    STEP(occonfig_loop_new(&loop, reader, &options, &test_error));
    STEP(occonfig_loop_enqueue(loop, "a/b", 0, &test_error));
    STEP(occonfig_loop_run(loop, &test_error));
    STEP_FAILS(occonfig_loop_check(loop, &test_error), OCCONFIG_ECANCELED);
    occonfig_loop_free(loop);
    occonfig_reader_close(reader);
}

TEST(a_run)
{
    /* A run tries a key again for as long as memory is short, so only one allocation may fail. */
    trial_exhaust_new_chains(run_until_stopped, "run_until_stopped");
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
