/* Prints the allowed address pairs for the Neutron ports of an OpenShift machine: the API VIPs,
 * then the ingress VIPs. Reads the default cluster, or the files at a path.
 *
 *     cc openstack-vips.c $(pkg-config --cflags --libs occonfig-kube)
 */
#include <stdio.h>

#include <occonfig/kube.h>
#include <occonfig/occonfig.h>

int main(int argc, char **argv)
{
    occonfig_reader *reader = NULL;
    const occonfig_v1_infrastructure *infra = NULL;
    const occonfig_vips *vips = NULL;
    occonfig_error *error = NULL;

    occonfig_code code = argc > 1 ? occonfig_archive_open(&reader, argv[1], NULL, &error)
                                  : occonfig_kube_open(&reader, NULL, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_get_v1_infrastructure(&infra, reader, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_vips_of(&vips, infra->object, &error);

    /* A load balancer that the cluster's owner manages holds the VIPs itself: no pairs then. */
    if (code == OCCONFIG_OK)
        OCCONFIG_EACH (address, vips->address_pairs)
            puts(address);
    else
        fprintf(stderr, "%s\n", occonfig_error_message(error));

    occonfig_error_free(error);
    occonfig_vips_free(vips);
    occonfig_unref_v1_infrastructure(infra);
    occonfig_reader_close(reader);
    return code == OCCONFIG_OK ? 0 : 1;
}
