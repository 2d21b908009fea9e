/* The archive and the fake, with their watches and their rights. The live reader's allocations are
 * failed in tests/kube, where there is a server. */
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include <occonfig/occonfig.h>

#include "trial.h"

#define V1 "config.openshift.io/v1"
#define PROXY "apiVersion: " V1 ", kind: Proxy, metadata: {name: cluster, labels: {a: b}}"

static const occonfig_need needs[] = {
    {.verbs = "get,update", .resource = "proxies", .name = "cluster"},
    {.verbs = "list", .resource = "configmaps", .group = "", .namespace_ = "shop"},
};

static occonfig_fake_options fake_options = {sizeof fake_options, .now = 1};
static const occonfig_object *proxy, *change, *invalid;
static occonfig_fake *fake;
static occonfig_reader *reader;

static void release_schema(void *schema)
{
    occonfig_schema_unref(schema);
}

static void prepare(void)
{
    ASSERT_OK(occonfig_schema_builtin(&fake_options.schema, NULL, &test_error));
    test_defer(release_schema, (void *)fake_options.schema);
    proxy = test_parse("{" PROXY ", spec: {noProxy: a}}");
    change = test_parse("{" PROXY ", spec: {noProxy: b}}");
    invalid = test_parse("{" PROXY ", spec: {noProxy: 1}}");
}

static void open_fake(const char *user)
{
    STEP(occonfig_fake_new(&fake, &fake_options, &test_error));
    STEP(occonfig_fake_open(&reader, fake, user, NULL, &test_error));
    STEP(occonfig_fake_put(fake, proxy, &test_error));
}

static void close_fake(void)
{
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

/* Not the metadata, where a write that was stored before its call failed leaves its mark. */
static void see_spec(const occonfig_object *object)
{
    see_value(occonfig_value_get(occonfig_object_value(object), "spec"));
    occonfig_object_unref(object);
}

static void read_archive(void)
{
    occonfig_request_options options = {sizeof options, .label_selector = "a in (b)",
                                        .field_selector = "metadata.name=cluster"};
    const occonfig_object *object;

    STEP(occonfig_archive_open(&reader, test_dir(), NULL, &test_error));
    see_value(occonfig_archive_describe(reader)->raw);
    STEP(occonfig_reader_get(&object, reader, V1, "dnses", "cluster", NULL, &test_error));
    see_object(object);
    STEP(occonfig_reader_list(&object, reader, V1, "proxies", &options, &test_error));
    see_object(object);
    STEP_FAILS(occonfig_reader_get(&object, reader, V1, "networks", "cluster", NULL, &test_error),
               OCCONFIG_ESYNTAX);
    STEP_FAILS(occonfig_archive_check(reader, V1, "networks", &test_error), OCCONFIG_ESYNTAX);
    occonfig_reader_close(reader);
}

TEST(archives)
{
    test_write("a/cluster-scoped-resources/config.openshift.io/proxies.yaml", "{" PROXY "}");
    test_write("a/cluster-scoped-resources/config.openshift.io/networks.yaml", "{");
    test_write("b/mixed.yaml", "{apiVersion: " V1 ", kind: Ingress,");
    test_write("b/misspelt.yaml", "{apiVersion: " V1 ", kind: Prxy, metadata: {name: a}}");
    test_write("b/proxy.yaml", "{" PROXY ", spec: {}}\n---\n{apiVersion: v1, kind: Pod}");
    test_write("c/dns.json", "{\"apiVersion\": \"" V1 "\", \"kind\": \"DNS\","
                             " \"metadata\": {\"name\": \"cluster\"}}");
    test_write("config/configmaps/kube-system/cluster-config-v1/install-config", "apiVersion: v1");
    test_write("a/timestamp", "2024-02-01 10:00:00.1 +0000 UTC m=+0.3\n");
    EXHAUST(read_archive);
}

static void read_odd_archives(void)
{
    static const char *const places[] = {"", "/a/cluster-scoped-resources", "/bad.yaml", "/b.tar"};
    static const occonfig_code codes[] = {0, 0, OCCONFIG_ESYNTAX, OCCONFIG_EUNSUPPORTED};

    for (size_t i = 0; i < sizeof places / sizeof *places; i++) {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s%s", test_dir(), places[i]);
        STEP_FAILS(occonfig_archive_open(&reader, path, NULL, &test_error), codes[i]);
        see_value(reader ? occonfig_archive_describe(reader)->raw : NULL);
        occonfig_reader_close(reader);
    }
}

TEST(parts_of_archives_and_what_is_none)
{
    test_write("a/cluster-scoped-resources/config.openshift.io/proxies.yaml", "{" PROXY "}");
    test_write("a/timestamp", "2024-02-01 10:00:00.1 +0000 UTC m=+0.3\n");
    test_write("bad.yaml", "{");
    test_write("b.tar", "");
    ck_assert_int_eq(symlink("absent", test_format("%s/dangling.yaml", test_dir())), 0);
    EXHAUST_NEW_CHAINS(read_odd_archives);
}

static void read_pack_of(occonfig_pack *pack)
{
    static const char *const files[][2] = {
        {"b/proxy.yaml", "{" PROXY "}"},
        {"a/cluster-scoped-resources/config.openshift.io/networks.yaml", "{"},
        {"inner.tar", ""},
        {"a/namespaces/b/c.json", NULL},
    };
    occonfig_packs packs = {1, (const occonfig_pack *[]){pack}};
    occonfig_archive_options options = {sizeof options, .packs = &packs};
    size_t wanted;

    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        STEP(occonfig_pack_offer(&wanted, pack, files[i][0], 0, &test_error));
        if (wanted && files[i][1])
            STEP(occonfig_pack_add(pack, files[i][1], strlen(files[i][1]), &test_error));
        else if (wanted)
            STEP(occonfig_pack_fault(pack, "a link", &test_error));
    }
    STEP_FAILS(occonfig_pack_offer(&wanted, pack, "c.yaml", UINT64_MAX, &test_error),
               OCCONFIG_ELIMIT);
    STEP(occonfig_pack_fault(pack, "cut", &test_error));
    STEP(occonfig_archive_open(&reader, "packed", &options, &test_error));
    see_value(occonfig_archive_describe(reader)->raw);
    occonfig_reader_close(reader);
}

static void read_pack(void)
{
    occonfig_strings groups = {1, (const char *[]){"apps"}};
    occonfig_pack *pack;

    STEP(occonfig_pack_new(&pack, "packed", &groups, &test_error));
    read_pack_of(pack);
    occonfig_pack_free(pack);
}

TEST(packs)
{
    EXHAUST(read_pack);
}

static occonfig_code set_no_proxy(const occonfig_object **changed, const occonfig_object *current,
                                  void *data, occonfig_error **error)
{
    (void)data;
    return occonfig_object_set_string(changed, current, "/spec/noProxy", "c", NULL, error);
}

static void write_to_fake(void)
{
    const occonfig_request_options forced = {sizeof forced, .force = true};
    const occonfig_object *stored;

    open_fake(NULL);
    STEP(occonfig_reader_apply(&stored, reader, change, &forced, &test_error));
    see_spec(stored);
    STEP(occonfig_reader_modify(&stored, reader, V1, "proxies", "cluster", set_no_proxy, NULL, NULL,
                                &test_error));
    see_spec(stored);
    STEP(occonfig_reader_delete(reader, V1, "proxies", "cluster", NULL, &test_error));
    STEP(occonfig_reader_create(&stored, reader, proxy, NULL, &test_error));
    see_spec(stored);
    close_fake();
}

static void be_refused(void)
{
    const occonfig_object *object;

    open_fake("ann");
    STEP_FAILS(occonfig_fake_put(fake, invalid, &test_error), OCCONFIG_EINVALID);
    STEP_FAILS(occonfig_reader_get(&object, reader, V1, "proxies", "cluster", NULL, &test_error),
               OCCONFIG_EFORBIDDEN);
    STEP_FAILS(occonfig_rbac_preflight(reader, needs, 2, &test_error), OCCONFIG_EFORBIDDEN);
    close_fake();
}

static void be_granted(void)
{
    occonfig_inject_options always = {sizeof always, .verb = "get", .times = SIZE_MAX};
    const occonfig_object *object;
    const occonfig_calls *calls;

    open_fake("ann");
    STEP(occonfig_fake_grant(fake, "ann", needs, 1, &test_error));
    STEP(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &always, &test_error));
    STEP_FAILS(occonfig_reader_get(&object, reader, V1, "proxies", "cluster", NULL, &test_error),
               OCCONFIG_ESERVER);
    STEP(occonfig_fake_calls(&calls, fake, &test_error));
    see_value(occonfig_value_get(occonfig_value_at(calls->raw, calls->len - 1), "code"));
    occonfig_calls_free(calls);
    STEP(occonfig_fake_used_roles(&object, fake, "ann", NULL, &test_error));
    see_object(object);
    close_fake();
}

static void see_next_change(occonfig_watch *watch)
{
    const occonfig_object *before, *after;

    STEP(occonfig_watch_next(&before, &after, watch, 30000, &test_error));
    see_spec(before);
    see_spec(after);
}

static void watch_fake(void)
{
    const occonfig_object *object;
    occonfig_watch *watch;

    open_fake(NULL);
    STEP(occonfig_watch_open(&watch, reader, V1, "proxies", NULL, NULL, &test_error));
    see_next_change(watch);
    STEP(occonfig_fake_put(fake, change, &test_error));
    see_next_change(watch);
    STEP(occonfig_watch_list(&object, watch, &test_error));
    see_spec(occonfig_object_ref(occonfig_object_item(object, 0)));
    occonfig_object_unref(object);
    occonfig_watch_close(watch);
    close_fake();
}

static const struct {
    void (*calls)(void);
    const char *name;
} uses[] = {{write_to_fake, "write_to_fake"},
            {be_refused, "be_refused"},
            {be_granted, "be_granted"},
            {watch_fake, "watch_fake"}};

TEST_EACH(fakes, uses)
{
    prepare();
    trial_exhaust(uses[_i].calls, uses[_i].name);
}

static const occonfig_objects *roles;

static void decide_offline(void)
{
    occonfig_role_options options = {sizeof options, .service_account = "shop/till"};
    const occonfig_policy *policy;
    const occonfig_access *access;
    const occonfig_object *list;

    STEP(occonfig_rbac_roles(&list, needs, 2, &options, &test_error));
    see_object(list);
    STEP(occonfig_policy_new(&policy, roles, &test_error));
    STEP(occonfig_policy_review(&access, policy, "ann", NULL, needs, 2, &test_error));
    SEE(access, occonfig_access_free);
    occonfig_policy_free(policy);
}

TEST(rights)
{
    ASSERT_OK(occonfig_load_all(&roles, test_fixture("inputs/roles.yaml"), NULL, &test_error));
    EXHAUST(decide_offline);
    occonfig_objects_free(roles);
}
