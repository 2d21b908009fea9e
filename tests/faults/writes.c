/* The fake's writes of Kubernetes' own kinds, and reading them from protobuf. */
#include <occonfig/occonfig.h>

#include "base/file.h"
#include "fake/wire/protobuf.h"
#include "trial.h"

#define BUDGET "apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: a}"
#define POD_WITH(containers) \
    "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [" containers "]}"

static const char *const texts[] = {
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 1, name: a}, "
    "{port: 2, name: b}]}}",
    "{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {ports: [{port: 2, name: c}]}}",
    "{spec: {ports: [{port: 3, name: d}], $setElementOrder/ports: [{port: 3}, {port: 2}]}}",
    "[{op: copy, from: /spec/ports/0/name, path: /spec/ports/1/appProtocol}]",
    "{apiVersion: v1, kind: Secret, metadata: {name: A}, stringData: {a/b: c}, other: 1}",
    "{apiVersion: v1, kind: Event, metadata: {generateName: a}, message: m}",
    POD_WITH("{name: a, image: b, resources: {limits: {cpu: 0.5}}}") ", status: {phase: Running}}",
    "{" BUDGET ", spec: {selector: {}}, status: {observedGeneration: 1, disruptionsAllowed: 9}}",
    "{apiVersion: policy/v1, kind: Eviction, metadata: {name: a}, deleteOptions: {dryRun: [All]}}",
    "{apiVersion: v1, kind: ServiceAccount, metadata: {name: a}}",
    "{apiVersion: authentication.k8s.io/v1, kind: TokenRequest}",
    "{apiVersion: v1, kind: Secret, metadata: {name: A}, data: {a/b: '', c/d: ''}}",
    "{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster},"
    " spec: {}, status: {apiServerInternalURI: 'https://a.example'}}",
    "{apiVersion: config.openshift.io/v1, kind: APIServer, metadata: {name: cluster}, spec:"
    " {servingCerts: {namedCertificates: [{names: ['https://a.example'], servingCertificate: "
    "{name: a}}]}}}",
};
enum {
    SERVICE,
    SMALLER,
    STRATEGIC,
    JSON,
    SECRET,
    EVENT,
    POD,
    GUARD,
    EVICTION,
    ACCOUNT,
    TOKEN,
    BAD_SEED,
    INFRASTRUCTURE,
    API_SERVER
};

static const occonfig_object *objects[sizeof texts / sizeof *texts];
static occonfig_fake *fake;
static occonfig_reader *reader;

#define OPTIONS(...) (&(occonfig_request_options){sizeof(occonfig_request_options), __VA_ARGS__})

static void open_fake(void)
{
    occonfig_fake_options options = {sizeof options, .now = 1, .admission = true};

    STEP(occonfig_fake_new(&fake, &options, &test_error));
    STEP(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
}

static void close_fake(void)
{
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void merge(void)
{
    const occonfig_object *stored;

    open_fake();
    STEP(occonfig_reader_apply(NULL, reader, objects[SERVICE], NULL, &test_error));
    STEP_FAILS(occonfig_reader_apply(NULL, reader, objects[SMALLER], OPTIONS(.field_manager = "b"),
                                     &test_error),
               OCCONFIG_ECONFLICT);
    STEP(occonfig_reader_apply(NULL, reader, objects[SMALLER], NULL, &test_error));
    STEP(occonfig_reader_patch(NULL, reader, "v1", "services", "a", objects[STRATEGIC],
                               OPTIONS(.patch_type = OCCONFIG_PATCH_STRATEGIC), &test_error));
    STEP(occonfig_reader_patch(&stored, reader, "v1", "services", "a", objects[JSON],
                               OPTIONS(.patch_type = OCCONFIG_PATCH_JSON), &test_error));
    see_value(occonfig_value_find(occonfig_object_value(stored), "/spec/ports"));
    see_value(occonfig_value_find(occonfig_object_value(stored), "/metadata/managedFields"));
    occonfig_object_unref(stored);
    close_fake();
}

static void use_subresources(void)
{
    open_fake();
    STEP_FAILS(occonfig_reader_create(NULL, reader, objects[SECRET], NULL, &test_error),
               OCCONFIG_EINVALID);
    STEP(occonfig_reader_create(NULL, reader, objects[EVENT], NULL, &test_error));
    STEP(occonfig_fake_put(fake, objects[POD], &test_error));
    STEP(occonfig_fake_put(fake, objects[GUARD], &test_error));
    STEP(occonfig_fake_put(fake, objects[ACCOUNT], &test_error));
    STEP(occonfig_reader_post(NULL, reader, "v1", "pods", "a", "eviction", objects[EVICTION], NULL,
                              &test_error));
    STEP(occonfig_reader_post(NULL, reader, "v1", "serviceaccounts", "a", "token", objects[TOKEN],
                              NULL, &test_error));
    close_fake();
}

static void be_admitted(void)
{
    open_fake();
    ASSERT_OK(occonfig_fake_put(fake, objects[INFRASTRUCTURE], &test_error));
    STEP_FAILS(occonfig_fake_put(fake, objects[BAD_SEED], &test_error), OCCONFIG_EINVALID);
    STEP_FAILS(occonfig_reader_create(NULL, reader, objects[API_SERVER], NULL, &test_error),
               OCCONFIG_EINVALID);
    close_fake();
}

static const struct {
    void (*calls)(void);
    const char *name;
} uses[] = {{merge, "merge"}, {use_subresources, "use_subresources"}, {be_admitted, "be_admitted"}};

TEST_EACH(native_writes, uses)
{
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        objects[i] = test_parse(texts[i]);
    trial_exhaust_new_chains(uses[_i].calls, uses[_i].name);
}

static void read_protobuf(void)
{
    static const char secret[] =
        "k8s\0\x0a\x0c\x0a\x02v1\x12\x06Secret\x12\x08\x12\x06\x0a\x01k\x12\x01v";
    const occonfig_value *object;
    occ_arena arena = {0};

    STEP(occ_protobuf_read(&object, &arena, secret, sizeof secret - 1, &test_error));
    see_value(object);
    occ_arena_free(&arena);
}

TEST(protobuf)
{
    EXHAUST(read_protobuf);
}

static occ_buffer encoded;

static void read_encoded(void)
{
    const occonfig_value *object;
    occ_arena arena = {0};

    STEP(occ_protobuf_read(&object, &arena, encoded.data, encoded.len, &test_error));
    see_value(object);
    occ_arena_free(&arena);
}

static const char *const protobuf_seeds[] = {"lease", "pod"};

TEST_EACH(protobuf_with_times_and_lists, protobuf_seeds)
{
    ASSERT_OK(occ_file_read(&encoded,
                            test_format(FUZZ_CORPUS "/protobuf/seed-%s", protobuf_seeds[_i]),
                            1 << 20, &test_error));
    EXHAUST(read_encoded);
    occ_buffer_free(&encoded);
}
