/* Prints the VIPs in a file with libocconfig alone. */
#include <stdio.h>

#include <occonfig/occonfig.h>

int main(int argc, char **argv)
{
    const occonfig_v1_infrastructure *infra;

    if (argc != 2 || occonfig_load_v1_infrastructure(&infra, argv[1], NULL, NULL) != OCCONFIG_OK)
        return 1;
    OCCONFIG_EACH (ip,
                   OCCONFIG_GET(infra, status, platform_status, openstack, api_server_internal_ips))
        puts(ip);
    OCCONFIG_EACH (ip, OCCONFIG_GET(infra, status, platform_status, openstack, ingress_ips))
        puts(ip);
    occonfig_unref_v1_infrastructure(infra);
    return 0;
}
