/* Planning and applying an operand, and reading its record. */
#include <openssl/crypto.h>

#include <occonfig/fake.h>
#include <occonfig/operand.h>

#include "trial.h"

static occonfig_fake *fake;
static occonfig_reader *reader;
static const occonfig_object *kiosk;

/* OpenSSL 1.1 would load them at its first failure, which would look like a leak. */
__attribute__((constructor)) static void load_error_strings(void)
{
    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CRYPTO_STRINGS, NULL);
}

static const occonfig_operand_plan *make_plan(void)
{
    occonfig_operand_plan_options options = {sizeof options, .catalog = test_dir()};
    const occonfig_operand_plan *plan;

    STEP(occonfig_operand_plan_new(&plan, reader, kiosk, &options, &test_error));
    return plan;
}

static void plan_upgrade(void)
{
    const occonfig_operand_plan *plan = make_plan();
    const occonfig_operand_status *status;

    SEE(plan, occonfig_operand_plan_free);
    STEP(occonfig_operand_status_read(&status, reader, kiosk, &test_error));
    SEE(status, occonfig_operand_status_free);
    STEP(occonfig_operand_plan_uninstall(&plan, reader, kiosk, &test_error));
    SEE(plan, occonfig_operand_plan_free);
    occonfig_fake_reset(fake);
    OPENSSL_thread_stop(); /* which keeps its last errors */
}

TEST(planning)
{
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    test_write("1.0.0/a.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: old}}");
    kiosk = test_parse("{kind: Kiosk, metadata: {name: main}, spec: {version: latest}}");
    const occonfig_operand_plan *first = make_plan();
    ASSERT_OK(occonfig_operand_apply(reader, first, NULL, &test_error));
    occonfig_operand_plan_free(first);

    test_write("1.1.0/a.yaml", "{apiVersion: v1, kind: Secret, metadata: {name: new}}");
    test_write("1.1.0/SHA256SUMS",
               "b7974bdf1cdcdde732038fb7053039bc8941c43487edb9adad6f426c74336aad  a.yaml\n");
    EXHAUST(plan_upgrade);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static occonfig_fake_options fake_options = {sizeof fake_options, .now = 1};
static const occonfig_object *theirs;

/* A plan that failed halfway is carried out again, so this also shows that each run resumes. */
static void install_and_uninstall(void)
{
    const occonfig_operand_apply_options options = {sizeof options, .no_wait = true};
    const occonfig_request_options user = {sizeof user,
                                           .field_manager = "kubectl-client-side-apply"};
    const occonfig_operand_plan *plan;
    const occonfig_object *list;

    ASSERT_OK(occonfig_fake_new(&fake, &fake_options, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    ASSERT_OK(occonfig_reader_create(NULL, reader, theirs, &user, &test_error));
    plan = make_plan();
    STEP(occonfig_operand_apply(reader, plan, &options, &test_error));
    occonfig_operand_plan_free(plan);
    STEP(occonfig_operand_plan_uninstall(&plan, reader, kiosk, &test_error));
    STEP(occonfig_operand_apply(reader, plan, &options, &test_error));
    occonfig_operand_plan_free(plan);

    ASSERT_OK(occonfig_reader_list(&list, reader, "v1", "configmaps", NULL, &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(list), 1);
    see_value(occonfig_value_find(occonfig_object_value(list), "/items/0/data"));
    occonfig_object_unref(list);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
    OPENSSL_thread_stop();
}

TEST(applying)
{
    theirs =
        test_parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: a, b: b}}");
    kiosk = test_parse("{kind: Kiosk, metadata: {name: main}, spec: {version: latest}}");
    test_write("1.0.0/a.yaml",
               "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {a: a}}");
    test_write("1.0.0/b.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {name: b}}");
    ASSERT_OK(occonfig_schema_builtin(&fake_options.schema, NULL, &test_error));
    EXHAUST(install_and_uninstall);
    occonfig_schema_unref(fake_options.schema);
}

static const occonfig_object *records, *jobs;

static void apply_or_fail(const occonfig_operand_apply_options *options, occonfig_code code)
{
    const occonfig_operand_plan *plan = make_plan();

    STEP_FAILS(occonfig_operand_apply(reader, plan, options, &test_error), code);
    occonfig_operand_plan_free(plan);
}

static void be_refused(void)
{
    const occonfig_need record = {"get", "configmaps", .group = ""};

    ASSERT_OK(occonfig_fake_new(&fake, &fake_options, &test_error));
    ASSERT_OK(occonfig_fake_grant(fake, "ann", &record, 1, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, "ann", NULL, &test_error));
    apply_or_fail(NULL, OCCONFIG_EFORBIDDEN);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
    OPENSSL_thread_stop();
}

/* Keeps what a first install leaves in the cluster, for upgrades to start from. */
static void install(void)
{
    ASSERT_OK(occonfig_fake_new(&fake, &fake_options, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    apply_or_fail(NULL, OCCONFIG_OK);
    ASSERT_OK(occonfig_reader_list(&records, reader, "v1", "configmaps", NULL, &test_error));
    ASSERT_OK(occonfig_reader_list(&jobs, reader, "batch/v1", "jobs", NULL, &test_error));
    test_keep(records);
    test_keep(jobs);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

/* No Deployment of a fake becomes available. */
static void upgrade_and_wait(void)
{
    const occonfig_operand_apply_options brief = {sizeof brief, .timeout_ms = 1};

    ASSERT_OK(occonfig_fake_new(&fake, &fake_options, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    ASSERT_OK(occonfig_fake_put(fake, records, &test_error));
    ASSERT_OK(occonfig_fake_put(fake, jobs, &test_error));
    apply_or_fail(&brief, OCCONFIG_ETIMEOUT);
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
    OPENSSL_thread_stop();
}

#define RBAC "apiVersion: rbac.authorization.k8s.io/v1"
#define PODS(image)                                                                            \
    "template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: " image "}]," \
    " restartPolicy: "
#define JOB(image) \
    "{apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {" PODS(image) "Never}}}}\n"

TEST(rights_jobs_and_waits)
{
    static const char kiosk_at[] =
        "{kind: Kiosk, metadata: {name: main}, spec: {version: %s,"
        " additionalManifests: [{url: 'file://%s/${VERSION}%%2Eyaml'}]}}";

    kiosk = test_parse(test_format(kiosk_at, "1.0.0", test_dir()));
    test_write("1.0.0.yaml", JOB("a"));
    test_write("1.1.0.yaml", JOB("b"));
    test_write("1.0.0/a.yaml",
               "{" RBAC ", kind: Role, metadata: {name: a}, rules: [{apiGroups: [''], resources:"
               " [pods/log], verbs: [get]}]}\n---\n"
               "{" RBAC
               ", kind: RoleBinding, metadata: {name: a}, roleRef: {kind: Role, name: a}}");
    test_write("1.1.0/a.yaml", "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec:"
                               " {selector: {matchLabels: {a: b}}, " PODS("a") "Always}}}}");
    ASSERT_OK(occonfig_schema_load(&fake_options.schema, test_fixture("validate/widgets.yaml"),
                                   NULL, &test_error));
    trial_exhaust_new_chains(be_refused, "be_refused");
    install();
    kiosk = test_parse(test_format(kiosk_at, "1.1.0", test_dir()));
    trial_exhaust_new_chains(upgrade_and_wait, "upgrade_and_wait");
    occonfig_schema_unref(fake_options.schema);
}
