/* What only a fake can do. What it shares with a server is in contract/. */
#include <poll.h>
#include <pthread.h>
#include <stdio.h>

#include <occonfig/edit.h>
#include <occonfig/fake.h>

#include "reading.h"

#define PROXY(text) "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {noProxy: '" text "'}}"
#define FAULT(...) \
    (&(occonfig_inject_options){.size = sizeof(occonfig_inject_options), __VA_ARGS__})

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

static occonfig_fake *put(occonfig_fake *fake, const char *text)
{
    ASSERT_OK(occonfig_fake_put(fake, test_parse(text), &test_error));
    return fake;
}

static occonfig_fake *fake_with_proxy(void)
{
    return put(fake_with((occonfig_fake_options){0}), PROXY("a"));
}

static occonfig_reader *open_as(occonfig_fake *fake, const char *user)
{
    occonfig_reader *reader;

    ASSERT_OK(occonfig_fake_open(&reader, fake, user, NULL, &test_error));
    return keep_reader(reader);
}

static occonfig_code read_proxy(occonfig_reader *reader)
{
    occonfig_code code = occonfig_reader_get(&result, reader, V1, "proxies", "cluster", NULL, NULL);

    occonfig_object_unref(result);
    return code;
}

TEST(a_seed_is_stamped_and_keeps_its_status)
{
    occonfig_fake *fake = fake_with((occonfig_fake_options){.now = 86400});

    put(fake, "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {}, status: {noProxy: a}}");
    ASSERT_VALUE(occonfig_object_value(get(open_as(fake, NULL), "proxies", "cluster")),
                 "{" H ", kind: Proxy, spec: {}, status: {noProxy: a}, metadata: {name: cluster,"
                 " uid: 00000000-0000-4000-8000-000000000002, resourceVersion: '2', generation: 1,"
                 " creationTimestamp: '1970-01-02T00:00:00Z'}}");
}

TEST(seeds_are_checked_unless_told_otherwise)
{
    const char *invalid = test_write(
        "a.yaml", H "\nkind: Scheduler\nmetadata: {name: cluster}\nspec:\n  profile: x\n");
    const char *gated = test_write("b.yaml", "{" H "alpha1, kind: Backup, metadata: {name: a}}");
    occonfig_fake *checked = fake_with((occonfig_fake_options){0});
    occonfig_fake *unchecked = fake_with((occonfig_fake_options){.unchecked_seeds = true});

    ASSERT_FAILS(occonfig_fake_load(checked, invalid, &test_error), OCCONFIG_EINVALID, "a.yaml:5:");
    ASSERT_FAILS(occonfig_fake_put(checked,
                                   test_parse("{" H ", kind: Proxy, metadata: {name: cluster}}"),
                                   &test_error),
                 OCCONFIG_EINVALID, "spec: is required (Proxy \"cluster\" is invalid)");
    ASSERT_FAILS(occonfig_fake_load(checked, gated, &test_error), OCCONFIG_ENOTSERVED, "Backup");
    ASSERT_FAILS(occonfig_fake_put(checked, test_parse("{a: b}"), &test_error), OCCONFIG_EARGUMENT,
                 "no kind");
    ASSERT_FAILS(occonfig_fake_put(
                     checked, test_parse("{" RBAC ", kind: Role, metadata: {name: a}, rules: x}"),
                     &test_error),
                 OCCONFIG_EINVALID, "rules");
    ASSERT_OK(occonfig_fake_load(unchecked, test_dir(), &test_error));
    ck_assert_str_eq(
        text_at(get(open_as(unchecked, NULL), "schedulers", "cluster"), "/spec/profile"), "x");

    test_write("c.yaml", "a: [b");
    ASSERT_FAILS(occonfig_fake_load(unchecked, test_dir(), &test_error), OCCONFIG_ESYNTAX,
                 "c.yaml");
}

TEST(the_schema_decides_what_is_served)
{
    occonfig_schema_options release = {.size = sizeof release, .release = "4.16"};
    const occonfig_schema *schema;

    ASSERT_OK(occonfig_schema_builtin(&schema, &release, &test_error));
    occonfig_reader *old = open_as(fake_with((occonfig_fake_options){.schema = schema}), NULL);
    occonfig_schema_unref(schema);

    ASSERT_FAILS(occonfig_reader_list(&result, old, V1, "clusterimagepolicies", NULL, &test_error),
                 OCCONFIG_ENOTSERVED, "");
    ck_assert_str_eq(names(open_as(fake_with_proxy(), NULL), "clusterimagepolicies", NULL), "");
}

TEST(a_kind_with_no_schema_has_a_status_subresource)
{
    occonfig_reader *reader =
        open_as(put(fake_with_proxy(),
                    "{apiVersion: machine.openshift.io/v1beta1, kind: Machine,"
                    " metadata: {name: a, namespace: web}, spec: {n: 1}, status: {n: 1}}"),
                NULL);
    const occonfig_object *both = test_parse("{spec: {m: 2}, status: {m: 2}}");

    ASSERT_OK(occonfig_reader_patch(
        &result, reader, "machine.openshift.io/v1beta1", "machines", "a", both,
        OPTIONS(.namespace_ = "web", .subresource = "status"), &test_error));
    ASSERT_VALUE(value_at(test_keep(result), "/status"), "{n: 1, m: 2}");
    ASSERT_VALUE(value_at(result, "/spec"), "{n: 1}");
}

TEST(a_crd_takes_its_kind_away)
{
    occonfig_fake *fake = put(
        fake_with_proxy(),
        "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: "
        "geese.example.com}, spec: {group: example.com, names: {kind: Goose, plural: geese}, "
        "versions: "
        "[{name: v1, served: true, schema: {openAPIV3Schema: {type: object}}}]}}");
    occonfig_reader *reader =
        open_as(put(fake, "{apiVersion: example.com/v1, kind: Goose, metadata: {name: a}}"), NULL);

    ASSERT_OK(occonfig_reader_delete(reader, "apiextensions.k8s.io/v1", "customresourcedefinitions",
                                     "geese.example.com", NULL, &test_error));
    ASSERT_FAILS(
        occonfig_reader_get(&result, reader, "example.com/v1", "geese", "a", NULL, &test_error),
        OCCONFIG_ENOTSERVED, "");
}

TEST(a_grant_replaces_the_one_before)
{
    static const char user[] = "https://id.example.com/#7";
    occonfig_fake *fake = fake_with_proxy();
    occonfig_reader *reader = open_as(fake, user);

    ASSERT_OK(occonfig_fake_grant(fake, user, &(occonfig_need){"get", "proxies"}, 1, &test_error));
    ck_assert_int_eq(read_proxy(reader), OCCONFIG_OK);
    ck_assert_int_eq(read_proxy(open_as(fake, "another")), OCCONFIG_EFORBIDDEN);
    ASSERT_OK(occonfig_fake_grant(fake, user, NULL, 0, &test_error));
    ck_assert_int_eq(read_proxy(reader), OCCONFIG_EFORBIDDEN);
}

TEST(a_reader_has_groups_and_a_namespace_and_outlives_the_fake)
{
    occonfig_fake_open_options options = {
        sizeof options, &(occonfig_strings){1, (const char *[]){"system:masters"}}};
    occonfig_fake *fake;
    occonfig_reader *reader;

    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(
        occonfig_fake_open(&reader, fake, "system:serviceaccount:web:app", &options, &test_error));
    occonfig_fake_free(fake);
    ck_assert_str_eq(occonfig_reader_namespace(keep_reader(reader)), "web");
    ck_assert_int_eq(read_proxy(reader), OCCONFIG_ENOTFOUND);
}

static const occonfig_code codes[] = {
    OCCONFIG_EFORBIDDEN, OCCONFIG_ENOTFOUND, OCCONFIG_ENOTSERVED, OCCONFIG_EUNAUTHORIZED,
    OCCONFIG_EEXISTS,    OCCONFIG_ECONFLICT, OCCONFIG_EINVALID,   OCCONFIG_ESERVER,
    OCCONFIG_ECONNECT,   OCCONFIG_ETIMEOUT,
};

TEST_EACH(an_injected_fault_strikes_when_it_is_due, codes)
{
    occonfig_fake *fake = fake_with_proxy();
    occonfig_reader *reader = open_as(fake, NULL);

    ASSERT_OK(occonfig_fake_inject(fake, codes[_i], FAULT(.resource = "dnses"), &test_error));
    ASSERT_OK(occonfig_fake_inject(fake, codes[_i],
                                   FAULT(.verb = "get", .name = "cluster", .skip = 1, .times = 2),
                                   &test_error));
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(read_proxy(reader), i == 1 || i == 2 ? codes[_i] : OCCONFIG_OK);
}

TEST(the_log_has_each_call_and_the_role_only_those_allowed)
{
    occonfig_fake *fake = fake_with_proxy();
    occonfig_reader *reader = open_as(fake, "app");
    const occonfig_need all = {"*", "proxies"};
    const occonfig_calls *calls;

    ASSERT_OK(occonfig_fake_grant(fake, "app", &all, 1, &test_error));
    ASSERT_OK(occonfig_rbac_preflight(reader, &all, 1, &test_error));
    read_proxy(reader);
    occonfig_reader_list(&result, reader, V1, "dnses", NULL, NULL);
    names(open_as(fake, NULL), "proxies", NULL);

    ASSERT_OK(occonfig_fake_calls(&calls, fake, &test_error));
    ck_assert_uint_eq(calls->len, 4);
    ck_assert_str_eq(calls->items[3]->user, "system:admin");
    ASSERT_VALUE(
        occonfig_value_at(calls->raw, 2),
        "{user: app, verb: list, group: config.openshift.io, resource: dnses, code: EFORBIDDEN}");
    occonfig_calls_free(calls);

    ASSERT_OK(occonfig_fake_used_roles(&result, fake, "app", NULL, &test_error));
    ASSERT_VALUE(value_at(test_keep(result), "/items/0/rules"),
                 "[{apiGroups: [config.openshift.io], resources: [proxies], resourceNames: "
                 "[cluster], verbs: [get]}]");
    occonfig_fake_reset(fake);
    ASSERT_OK(occonfig_fake_used_roles(&result, fake, "app", NULL, &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(test_keep(result)), 0);
}

static occonfig_watch *settled_watch(occonfig_fake *fake, const char *name)
{
    occonfig_watch *proxies =
        watch(open_as(fake, NULL), "proxies", name, (occonfig_watch_options){0});

    ASSERT_OK(occonfig_watch_dispatch(proxies, NULL, NULL, &test_error));
    return proxies;
}

TEST(a_change_makes_the_descriptor_readable_at_once)
{
    occonfig_fake *fake = fake_with_proxy();
    struct pollfd ready = {occonfig_watch_fd(settled_watch(fake, "cluster")), POLLIN};

    put(fake, PROXY("a"));
    ck_assert_int_eq(poll(&ready, 1, 0), 0);
    put(fake, PROXY("b"));
    ck_assert_int_eq(poll(&ready, 1, 0), 1);
}

TEST_TIMES(a_watch_catches_up_after_a_restart, 2)
{
    occonfig_fake *fake = fake_with_proxy();
    occonfig_watch *proxies = settled_watch(fake, _i ? "cluster" : NULL);

    put(put(fake, PROXY("b")), PROXY("c"));
    occonfig_fake_restart(fake);
    ASSERT_OK(occonfig_fake_inject(fake, OCCONFIG_ECONNECT, NULL, &test_error));
    ck_assert_str_eq(next_change(proxies, "/spec/noProxy"), "a>c");
}

TEST(a_watch_that_lags_behind_the_history_lists_again)
{
    occonfig_fake *fake = fake_with_proxy();
    occonfig_watch *proxies = settled_watch(fake, NULL);
    const occonfig_object *values[] = {test_parse(PROXY("b")), test_parse(PROXY("c"))};

    for (int i = 0; i < 5000; i++)
        ASSERT_OK(occonfig_fake_put(fake, values[i % 2], &test_error));
    ck_assert_str_eq(next_change(proxies, "/spec/noProxy"), "a>c");
}

static occonfig_code lengthen(const occonfig_object **changed, const occonfig_object *current,
                              void *data, occonfig_error **error)
{
    char text[256];

    (void)data;
    snprintf(text, sizeof text, "%sa", text_at(current, "/spec/noProxy"));
    return occonfig_object_set_string(changed, current, "/spec/noProxy", text, NULL, error);
}

static void *lengthen_ten_times(void *reader)
{
    for (int done = 0; done < 10;)
        done += occonfig_reader_modify(NULL, reader, V1, "proxies", "cluster", lengthen, NULL, NULL,
                                       NULL) == OCCONFIG_OK;
    return NULL;
}

TEST(threads_lose_no_update)
{
    occonfig_fake *fake = fake_with_proxy();
    occonfig_reader *reader = open_as(fake, NULL);
    occonfig_watch *proxies = settled_watch(fake, "cluster");
    pthread_t threads[8];

    for (size_t i = 0; i < COUNT(threads); i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, lengthen_ten_times, reader), 0);
    for (size_t length = 1; length <= 80; length++)
        ck_assert_uint_eq(strlen(next_change(proxies, "/spec/noProxy")), 2 * length + 2);
    for (size_t i = 0; i < COUNT(threads); i++)
        pthread_join(threads[i], NULL);
}
