/* A test of machine-controller.c on a fake cluster, with no framework and no server.
 *
 *     machine-controller-test examples/cluster
 */
#include <stdlib.h>

#define UNDER_TEST
#include "machine-controller.c" /* NOLINT(bugprone-suspicious-include): all of it is static */

#define ACCOUNT "system:serviceaccount:default:" NAME

static occonfig_error *error;

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == OCCONFIG_OK)

static void expect(bool holds, const char *text, int line)
{
    if (!holds) {
        fprintf(stderr, "line %d: %s\n%s\n", line, text, occonfig_error_message(error));
        exit(1);
    }
    occonfig_error_free(error);
    error = NULL;
}

static bool operator_is(occonfig_reader *reader, const char *type)
{
    const occonfig_v1_cluster_operator *reported;
    bool found = false;

    EXPECT_OK(occonfig_get_v1_cluster_operator(&reported, reader, NAME, &error));
    OCCONFIG_EACH (condition, OCCONFIG_GET(reported, status, conditions))
        found |= strcmp(condition->type, type) == 0 && strcmp(condition->status, "True") == 0;
    occonfig_unref_v1_cluster_operator(reported);
    return found;
}

static void move_the_vips(occonfig_fake *fake)
{
    const occonfig_v1_openstack_platform_status openstack = {
        .api_server_internal_ips = OCCONFIG_STRINGS("192.0.2.50"),
        .ingress_ips = OCCONFIG_STRINGS("192.0.2.70"),
    };
    const occonfig_v1_infrastructure fields = {
        .metadata = &(occonfig_meta_v1_object_meta){.name = "cluster"},
        .spec = &(occonfig_v1_infrastructure_spec){0},
        .status =
            &(occonfig_v1_infrastructure_status){
                .platform_status =
                    &(occonfig_v1_platform_status){.type = "OpenStack", .openstack = &openstack}},
    };
    const occonfig_v1_infrastructure *moved;

    EXPECT_OK(occonfig_build_v1_infrastructure(&moved, &fields, &error));
    EXPECT_OK(occonfig_fake_put(fake, moved->object, &error));
    occonfig_unref_v1_infrastructure(moved);
}

static void expect_least_rights(occonfig_fake *fake)
{
    const occonfig_object *used, *declared;

    EXPECT_OK(occonfig_fake_used_roles(&used, fake, ACCOUNT, NULL, &error));
    EXPECT_OK(occonfig_rbac_roles(&declared, needs, need_count, NULL, &error));
    EXPECT(occonfig_object_equal(used, declared));
    occonfig_object_unref(used);
    occonfig_object_unref(declared);
}

int main(int argc, char **argv)
{
    char pairs[512] = "";
    controller self = {.ports = fmemopen(pairs, sizeof pairs, "w")};
    occonfig_inject_options writes = {.size = sizeof writes, .verb = "update"};
    occonfig_fake *fake;
    occonfig_reader *admin;

    EXPECT(argc == 2 && self.ports);
    EXPECT_OK(occonfig_fake_new(&fake, NULL, &error));
    EXPECT_OK(occonfig_fake_load(fake, argv[1], &error));
    EXPECT_OK(occonfig_fake_open(&admin, fake, NULL, NULL, &error));
    EXPECT_OK(occonfig_fake_open(&self.reader, fake, ACCOUNT, NULL, &error));

    /* It does not start without its rights. */
    EXPECT(controller_start(&self, &error) == OCCONFIG_EFORBIDDEN);
    EXPECT_OK(occonfig_fake_grant(fake, ACCOUNT, needs, need_count, &error));
    EXPECT_OK(controller_start(&self, &error));

    /* A report that fails is made again. */
    EXPECT_OK(occonfig_fake_inject(fake, OCCONFIG_ESERVER, &writes, &error));
    EXPECT(controller_step(&self, &error) == OCCONFIG_ESERVER);
    EXPECT_OK(controller_step(&self, &error));
    EXPECT(strstr(pairs, ": 192.0.2.5 2001:db8::5 192.0.2.7 2001:db8::7\n"));
    EXPECT(operator_is(admin, "Available") && !operator_is(admin, "Degraded"));

    move_the_vips(fake);
    EXPECT_OK(controller_step(&self, &error));
    EXPECT(strstr(pairs, ": 192.0.2.50 192.0.2.70\n"));

    EXPECT_OK(occonfig_reader_delete(admin, "config.openshift.io/v1", "infrastructures", "cluster",
                                     NULL, &error));
    EXPECT_OK(controller_step(&self, &error));
    EXPECT(operator_is(admin, "Degraded"));

    expect_least_rights(fake);
    controller_stop(&self);
    fclose(self.ports);
    occonfig_reader_close(admin);
    occonfig_fake_free(fake);
    return 0;
}
