/* A denial, the rule that fixes it, and the read, on a fake cluster that enforces RBAC. */
#include <stdio.h>
#include <stdlib.h>

#include <occonfig/occonfig.h>

#define ACCOUNT "system:serviceaccount:machines:ports"

static occonfig_error *error;

static void check(occonfig_code code)
{
    if (code != OCCONFIG_OK) {
        fprintf(stderr, "%s\n", occonfig_error_message(error));
        exit(1);
    }
}

static void read_vips(occonfig_reader *reader)
{
    const occonfig_v1_infrastructure *infra;
    occonfig_code code = occonfig_get_v1_infrastructure(&infra, reader, &error);

    if (code == OCCONFIG_EFORBIDDEN) {
        puts(occonfig_error_message(error));
        occonfig_error_free(error);
        return;
    }
    check(code);

    const occonfig_v1_platform_status *platform = OCCONFIG_GET(infra, status, platform_status);
    OCCONFIG_EACH (address, OCCONFIG_GET(platform, openstack, api_server_internal_ips))
        printf("API VIP      %s\n", address);
    OCCONFIG_EACH (address, OCCONFIG_GET(platform, openstack, ingress_ips))
        printf("ingress VIP  %s\n", address);
    occonfig_unref_v1_infrastructure(infra);
}

int main(int argc, char **argv)
{
    const occonfig_need need = {.verbs = "get", .resource = "infrastructures", .name = "cluster"};
    occonfig_fake *fake;
    occonfig_reader *reader;

    check(occonfig_fake_new(&fake, NULL, &error));
    check(occonfig_fake_load(fake, argc > 1 ? argv[1] : "examples/cluster", &error));
    check(occonfig_fake_open(&reader, fake, ACCOUNT, NULL, &error));

    puts("# A service account with no rights reads the Infrastructure:");
    read_vips(reader);

    puts("\n# It is granted that one rule, and reads again:");
    check(occonfig_fake_grant(fake, ACCOUNT, &need, 1, &error));
    read_vips(reader);

    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
    return 0;
}
