/* An operand's upgrade that meets webhooks, another run or a Job of others, and its downloads. */
#include <arpa/inet.h>
#include <openssl/crypto.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include <occonfig/fake.h>
#include <occonfig/operand.h>

#include "base/error.h"
#include "trial.h"

#define KIOSK(spec) "{kind: Kiosk, metadata: {name: main}, spec: {" spec "}}"
#define SERVICE(port) \
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{" port "}]}}\n---\n"
#define WEBHOOK(name, policy)                                                             \
    "{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration," \
    " metadata: {name: " name "}, webhooks: [{name: a.b.example, failurePolicy: " policy  \
    "}]}\n---\n"
#define JOB(image)                                                                                \
    "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {template: {spec: {containers:" \
    " [{name: a, image: " image "}], restartPolicy: Never}}}}"

static occonfig_fake_options fake_options = {sizeof fake_options, .now = 1};
static occonfig_fake *fake;
static occonfig_reader *reader;
static const occonfig_object *installed[4];
static const occonfig_operand_plan *upgrade;

static const struct {
    const char *api_version, *resource;
} kept[] = {{"v1", "configmaps"},
            {"v1", "services"},
            {"batch/v1", "jobs"},
            {"admissionregistration.k8s.io/v1", "validatingwebhookconfigurations"}};

static void open_fake(void)
{
    ASSERT_OK(occonfig_fake_new(&fake, &fake_options, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    for (size_t i = 0; i < OCC_COUNT(installed); i++)
        if (occonfig_object_item_count(installed[i]))
            ASSERT_OK(occonfig_fake_put(fake, installed[i], &test_error));
}

static void close_fake(void)
{
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
    OPENSSL_thread_stop(); /* which keeps its last errors */
}

static void free_plan(void *plan)
{
    occonfig_operand_plan_free(plan);
}

static const occonfig_operand_plan *plan_for(const char *kiosk)
{
    const occonfig_operand_plan_options options = {sizeof options, .catalog = test_dir()};
    const occonfig_operand_plan *plan;

    ASSERT_OK(occonfig_operand_plan_new(&plan, reader, test_parse(kiosk), &options, &test_error));
    return test_defer(free_plan, (void *)plan);
}

/* Installs `old`, over `theirs` if given, keeps what that leaves, and plans the upgrade. */
static void prepare(const char *theirs, const char *old, const char *next)
{
    test_write("1.0.0/a.yaml", old);
    test_write("1.1.0/a.yaml", next);
    memset(installed, 0, sizeof installed);
    open_fake();
    if (theirs)
        ASSERT_OK(occonfig_reader_create(NULL, reader, test_parse(theirs), NULL, &test_error));
    ASSERT_OK(occonfig_operand_apply(reader, plan_for(KIOSK("version: 1.0.0")), NULL, &test_error));
    for (size_t i = 0; i < OCC_COUNT(kept); i++) {
        ASSERT_OK(occonfig_reader_list(&installed[i], reader, kept[i].api_version, kept[i].resource,
                                       NULL, &test_error));
        test_keep(installed[i]);
    }
    upgrade = plan_for(KIOSK("version: 1.1.0"));
    close_fake();
}

static struct setback {
    occonfig_code injected, outcome;
    occonfig_inject_options fault;
    occonfig_operand_apply_options options;
} setback;
static occonfig_code meddled;

static occonfig_code apply(void)
{
    meddled = OCCONFIG_OK;
    occonfig_code code = occonfig_operand_apply(reader, upgrade, &setback.options, &test_error);

    if (meddled != OCCONFIG_ENOMEM)
        return code;
    occonfig_error_free(test_error);
    test_error = NULL;
    return occ_fail_nomem(&test_error);
}

/* An attempt uses the setback up, so each has a cluster of its own. */
static void meet_setback(void)
{
    const occonfig_object *services;

    for (bool again = true; again; close_fake()) {
        open_fake();
        if (setback.injected)
            ASSERT_OK(occonfig_fake_inject(fake, setback.injected, &setback.fault, &test_error));
        trial_begin_step();
        if ((again = trial_end_step(apply(), setback.outcome, "the upgrade")))
            continue;
        ASSERT_OK(occonfig_reader_list(&services, reader, "v1", "services", NULL, &test_error));
        see_value(occonfig_value_find(occonfig_object_value(services), "/items/0/spec/ports"));
        occonfig_object_unref(services);
    }
}

static void exhaust(struct setback given, const char *name)
{
    setback = given;
    setback.fault.size = sizeof setback.fault;
    setback.options.size = sizeof setback.options;
    trial_exhaust_new_chains(meet_setback, name);
}

/* After it, what seems unchanged is not written. Only the field's owner shows this change. */
static void meet_a_dead_webhook(void)
{
    prepare(NULL, SERVICE("port: 1, appProtocol: a"), SERVICE("port: 1"));
    exhaust((struct setback){OCCONFIG_ESERVER, OCCONFIG_OK,
                             .fault = {.verb = "patch",
                                       .resource = "services",
                                       .message = "failed calling webhook \"a.b.example\""}},
            "a dead webhook");
}

static void meet_a_webhook_in_the_way(void)
{
    prepare(NULL, WEBHOOK("a", "Fail") WEBHOOK("b", "Fail"),
            SERVICE("port: 1") WEBHOOK("a", "Ignore"));
    exhaust((struct setback){OCCONFIG_EINVALID, OCCONFIG_EINVALID,
                             .fault = {.verb = "patch",
                                       .resource = "services",
                                       .times = SIZE_MAX,
                                       .message = "admission webhook \"a.b.example\" denied it"},
                             .options.timeout_ms = 1},
            "a webhook in the way");
}

static void delete_record(const occonfig_operand_progress *progress, void *data)
{
    const char *name = occonfig_object_name(occonfig_object_item(installed[0], 0));

    (void)data;
    if (progress->event == OCCONFIG_OPERAND_APPLIED)
        meddled = occonfig_reader_delete(reader, "v1", "configmaps", name, NULL, NULL);
}

static void meet_an_uninstall(void)
{
    prepare(NULL, SERVICE("port: 1"), SERVICE("port: 2"));
    exhaust((struct setback){.outcome = OCCONFIG_ECONFLICT, .options.progress = delete_record},
            "an uninstall meanwhile");
}

static void meet_an_adopted_job(void)
{
    prepare(JOB("a"), JOB("a"), JOB("b"));
    exhaust((struct setback){.outcome = OCCONFIG_EINVALID}, "an adopted Job");
}

#define DEPLOYMENT(strategy, more)                                                     \
    "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {strategy: "   \
    "{type: " strategy                                                                 \
    "}, selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec:" \
    " {containers: [{name: a, image: b" more "}]}}}}\n---\n"
#define CRD                                                                                  \
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name:" \
    " bs.a.example}, spec: {group: a.example, scope: Cluster, names: {kind: B, plural: bs}," \
    " versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type:"   \
    " object}}}]}}\n---\n"

static const occonfig_object *by_hand;

static void adopt(void)
{
    const occonfig_operand_apply_options options = {sizeof options, .no_wait = true};
    const occonfig_request_options user = {sizeof user, .field_manager = "kubectl"};
    const occonfig_object *adopted;

    open_fake();
    ASSERT_OK(occonfig_reader_apply(NULL, reader, by_hand, &user, &test_error));
    STEP(occonfig_operand_apply(reader, upgrade, &options, &test_error));
    ASSERT_OK(
        occonfig_reader_get(&adopted, reader, "apps/v1", "deployments", "a", NULL, &test_error));
    see_value(occonfig_value_get(occonfig_object_value(adopted), "spec"));
    occonfig_object_unref(adopted);
    close_fake();
}

static void meet_a_deployment_made_by_hand(void)
{
    prepare(NULL, SERVICE("port: 1"),
            DEPLOYMENT("Recreate", "") CRD
            "{apiVersion: a.example/v1, kind: B, metadata: {name: a}}");
    by_hand = test_parse(DEPLOYMENT("RollingUpdate", ", args: [c]"));
    EXHAUST_NEW_CHAINS(adopt);
}

/* Downloads */

#define MANIFEST "{apiVersion: v1, kind: Secret, metadata: {name: far}}"
#define MANIFEST_SUM "45d934d624cdd2728bdf75bff7b448cdfee3b97b8a95e406be886e5d29373a11"

static const occonfig_object *resource;

static void *serve_manifest(void *listener)
{
    static const char answer[] = "HTTP/1.0 200 OK\r\n\r\n" MANIFEST;
    char request[1000];

    for (int peer; (peer = accept(*(int *)listener, NULL, NULL)) >= 0; close(peer))
        if (recv(peer, request, sizeof request, 0) > 0)
            send(peer, answer, sizeof answer - 1, MSG_NOSIGNAL);
    return NULL;
}

static void plan_a_download(void)
{
    const occonfig_operand_plan *plan;

    open_fake();
    STEP(occonfig_operand_plan_new(&plan, reader, resource, NULL, &test_error));
    SEE(plan, occonfig_operand_plan_free);
    close_fake();
}

static void download(void)
{
    struct sockaddr_in address = {AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    socklen_t len = sizeof address;
    pthread_t server;

    ck_assert(!bind(listener, (struct sockaddr *)&address, len) && !listen(listener, 8) &&
              !getsockname(listener, (struct sockaddr *)&address, &len) &&
              !pthread_create(&server, NULL, serve_manifest, &listener));
    const char *kiosk =
        test_format(KIOSK("version: 1.0.0, manifests: [{url: 'http://u:p@127.0.0.1:%d/a.yaml',"
                          " checksum: sha256:" MANIFEST_SUM "}]"),
                    ntohs(address.sin_port));
    ASSERT_OK(occonfig_load(&resource, test_write("kiosk.yaml", kiosk), NULL, &test_error));
    test_keep(resource);
    setenv("SSL_CERT_FILE", "/dev/null", 1); /* the system's authorities take long to read */
    setenv("SSL_CERT_DIR", "/dev/null", 1);
    memset(installed, 0, sizeof installed);
    trial_spares_libraries = true;
    EXHAUST_NEW_CHAINS(plan_a_download);
    trial_spares_libraries = false;
    shutdown(listener, SHUT_RDWR);
    pthread_join(server, NULL);
    close(listener);
}

/* One test, so that the chains of callers that they share are failed once. */
TEST(setbacks)
{
    ASSERT_OK(occonfig_schema_load(&fake_options.schema, test_fixture("validate/widgets.yaml"),
                                   NULL, &test_error));
    meet_a_dead_webhook();
    meet_a_webhook_in_the_way();
    meet_an_uninstall();
    meet_an_adopted_job();
    meet_a_deployment_made_by_hand();
    download();
    occonfig_schema_unref(fake_options.schema);
}
