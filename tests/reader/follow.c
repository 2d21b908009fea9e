/* Follows the default cluster's Infrastructure, and prints its first ingress VIP and how it came.
 */
#include <stdio.h>

#include <occonfig/kube.h>
#include <occonfig/occonfig.h>

int main(void)
{
    occonfig_watch_options options = {.size = sizeof options, .poll_interval_ms = 50};
    occonfig_reader *reader;
    occonfig_watch *watch = NULL;
    occonfig_error *error;
    const occonfig_object *before, *after;

    occonfig_code code = occonfig_kube_open(&reader, NULL, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_watch_open(&watch, reader, "config.openshift.io/v1", "infrastructures",
                                   "cluster", &options, &error);
    for (int i = 0; i < 3 && code == OCCONFIG_OK; i++) {
        code = occonfig_watch_next(&before, &after, watch, 60000, &error);
        const char *vip = occonfig_value_string(occonfig_value_find(
            occonfig_object_value(after), "/status/platformStatus/openstack/ingressIPs/0"));

        printf("%s %s\n", vip ? vip : "none",
               occonfig_watch_is_polling(watch) ? "polled" : "watched");
        fflush(stdout);
        occonfig_object_unref(before);
        occonfig_object_unref(after);
    }
    if (code != OCCONFIG_OK) {
        fprintf(stderr, "%s\n", occonfig_error_message(error));
        occonfig_error_free(error);
    }
    occonfig_watch_close(watch);
    occonfig_reader_close(reader);
    return code != OCCONFIG_OK;
}
