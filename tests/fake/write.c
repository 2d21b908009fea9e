/* Writes through a reader. What a server answers to each is in test_native_live.py. */
#include <stdio.h>

#include <occonfig/fake.h>

#include "reading.h"

#define MAP(rest) "{apiVersion: v1, kind: ConfigMap, " rest "}"
#define OAUTH(type)                                                                         \
    "{" H ", kind: OAuth, metadata: {name: cluster}, spec: {identityProviders: [{name: a, " \
    "type: " type ", htpasswd: {fileData: {name: b}}}]}}"

static const occonfig_object *result;

static void free_fake(void *fake)
{
    occonfig_fake_free(fake);
}

static occonfig_fake *fake_with(occonfig_fake_options options)
{
    occonfig_fake *fake;

    options.size = sizeof options;
    ASSERT_OK(occonfig_fake_new(&fake, &options, &test_error));
    return test_defer(free_fake, fake);
}

static occonfig_reader *open_in(occonfig_fake *fake, const char *user, const char *group)
{
    occonfig_fake_open_options options = {sizeof options, &(occonfig_strings){1, &group}};
    occonfig_reader *reader;

    ASSERT_OK(occonfig_fake_open(&reader, fake, user, &options, &test_error));
    return keep_reader(reader);
}

static occonfig_reader *administer(occonfig_fake *fake)
{
    return open_in(fake, NULL, "system:masters");
}

static occonfig_code apply(occonfig_reader *reader, const char *text,
                           const occonfig_request_options *options)
{
    occonfig_code code =
        occonfig_reader_apply(&result, reader, test_parse(text), options, &test_error);

    if (result)
        test_keep(result);
    return code;
}

TEST(an_apply_removes_what_its_manager_drops_and_refuses_what_is_unknown)
{
    occonfig_reader *reader = administer(fake_with((occonfig_fake_options){0}));

    ASSERT_OK(apply(reader, MAP("metadata: {name: a}, data: {a: x, b: x}"), NULL));
    ASSERT_OK(
        apply(reader, MAP("metadata: {name: a}, data: {c: x}"), OPTIONS(.field_manager = "other")));
    ASSERT_OK(apply(reader, MAP("metadata: {name: a}, data: {a: x}"), NULL));
    ASSERT_VALUE(value_at(result, "/data"), "{a: x, c: x}");
    ASSERT_FAILS(apply(reader, MAP("metadata: {name: a}, data: {c: z}"), NULL), OCCONFIG_ECONFLICT,
                 "conflict with \"other\": .data.c");
    ASSERT_FAILS(apply(reader, MAP("metadata: {name: a}, date: {}"), OPTIONS(.strict = true)),
                 OCCONFIG_EINVALID, ".date");
    ASSERT_FAILS(
        apply(reader,
              "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {readinessEndpoints: null}}",
              NULL),
        OCCONFIG_EINVALID, "spec.readinessEndpoints");
}

TEST(two_managers_keep_their_own_conditions)
{
#define CONDITION(type)                                                                          \
    "{" H                                                                                        \
    ", kind: ClusterOperator, metadata: {name: a}, spec: {}, status: {conditions: [{type: " type \
    ", status: 'True', lastTransitionTime: '2024-01-01T00:00:00Z'}]}}"
    occonfig_reader *reader = administer(fake_with((occonfig_fake_options){0}));

    ASSERT_OK(apply(reader, CONDITION("Ignored"), NULL));
    ASSERT_OK(
        apply(reader, CONDITION("A"), OPTIONS(.subresource = "status", .field_manager = "a")));
    ASSERT_OK(
        apply(reader, CONDITION("B"), OPTIONS(.subresource = "status", .field_manager = "b")));
    ck_assert_uint_eq(occonfig_value_len(value_at(result, "/status/conditions")), 2);
    ck_assert_str_eq(text_at(result, "/status/conditions/0/type"), "A");
}

TEST(admission_runs_on_request_and_never_on_a_seed)
{
    occonfig_fake *strict = fake_with((occonfig_fake_options){.admission = true});

    ASSERT_OK(apply(administer(fake_with((occonfig_fake_options){0})), OAUTH("Htpasswd"), NULL));
    ASSERT_FAILS(apply(administer(strict), OAUTH("Htpasswd"), NULL), OCCONFIG_EINVALID,
                 "identityProviders[0]");
    ASSERT_OK(apply(administer(strict), OAUTH("HTPasswd"), NULL));
    ASSERT_OK(occonfig_fake_put(strict, test_parse(OAUTH("Htpasswd")), &test_error));
    ASSERT_FAILS(
        occonfig_reader_delete(administer(strict), V1, "oauths", "cluster", NULL, &test_error),
        OCCONFIG_EFORBIDDEN, "is forbidden");
}

TEST(admission_looks_at_the_other_objects)
{
    static const char server[] =
        "{" H ", kind: APIServer, metadata: {name: cluster}, spec: {servingCerts: {"
        "namedCertificates: [{names: ['https://api-int.a.test'], servingCertificate: {name: "
        "a}}]}}}";
    occonfig_fake *fake = fake_with((occonfig_fake_options){.admission = true});

    ASSERT_OK(occonfig_fake_put(
        fake,
        test_parse("{" H ", kind: Infrastructure, metadata: {name: cluster}, spec: {},"
                   " status: {apiServerInternalURI: 'https://api-int.a.test'}}"),
        &test_error));
    ASSERT_FAILS(apply(administer(fake), server, NULL), OCCONFIG_EINVALID, "servingCerts[0]");
}

TEST(a_seed_of_kubernetes_own_kinds_has_its_types_and_name_checked)
{
    occonfig_fake *fake = fake_with((occonfig_fake_options){0});
    const char *path = test_write(
        "a.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  port: 80\n");

    ASSERT_FAILS(occonfig_fake_load(fake, path, &test_error), OCCONFIG_EINVALID,
                 "a.yaml:5:9: data.port: must be a string");
    ASSERT_FAILS(occonfig_fake_put(fake, test_parse(MAP("metadata: {name: A}")), &test_error),
                 OCCONFIG_EINVALID, "metadata.name");
    ASSERT_OK(occonfig_fake_put(
        fake, test_parse("{apiVersion: v1, kind: Pod, metadata: {name: partial}}"), &test_error));
    ASSERT_OK(occonfig_fake_load(fake_with((occonfig_fake_options){.unchecked_seeds = true}), path,
                                 &test_error));
}

static const occonfig_inject_options aims[] = {
    {.user = "ann"},
    {.user_group = "system:masters", .user = "ann"},
    {.group = "", .namespace_ = "web", .user_group = "system:authenticated"},
};

TEST_EACH(a_fault_is_aimed_by_user_group_and_namespace, aims)
{
    occonfig_fake *fake = fake_with((occonfig_fake_options){0});
    occonfig_inject_options aim = aims[_i];

    aim.size = sizeof aim;
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ETIMEOUT,
                                   &(occonfig_inject_options){sizeof aim, .user_group = "others"},
                                   &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ETIMEOUT,
                                   &(occonfig_inject_options){sizeof aim, .group = "apps"},
                                   &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &aim, &test_error));
    ASSERT_OK(apply(administer(fake), MAP("metadata: {name: a}"), NULL));
    ASSERT_FAILS(apply(open_in(fake, "ann", "system:masters"),
                       MAP("metadata: {name: a, namespace: web}"), NULL),
                 OCCONFIG_ESERVER, "injected fault");
}

TEST(objects_stay_in_order_however_they_come_and_go)
{
    enum {
        TOTAL = 997,
        STRIDE = 389
    };
    occonfig_fake *fake = fake_with((occonfig_fake_options){.unchecked_seeds = true});
    occonfig_reader *reader = administer(fake);
    char text[128];

    for (int i = 0; i < TOTAL; i++) {
        snprintf(text, sizeof text, MAP("metadata: {name: n%03d}"), i * STRIDE % TOTAL);
        ASSERT_OK(occonfig_fake_put(fake, test_parse(text), &test_error));
    }
    for (int i = TOTAL - 2; i > 0; i -= 2) {
        snprintf(text, sizeof text, "n%03d", i);
        ASSERT_OK(occonfig_reader_delete(reader, "v1", "configmaps", text, NULL, &test_error));
    }
    ASSERT_OK(occonfig_reader_list(&result, reader, "v1", "configmaps", NULL, &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(test_keep(result)), TOTAL / 2 + 1);
    for (int i = 0; i <= TOTAL / 2; i++) {
        snprintf(text, sizeof text, "n%03d", 2 * i);
        ck_assert_str_eq(occonfig_object_name(occonfig_object_item(result, (size_t)i)), text);
    }
}
