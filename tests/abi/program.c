/* A user of the library, built against older or newer headers. */
#include <stdio.h>
#include <string.h>

#include <occonfig/v1/proxy.h>

int main(void)
{
    static const char text[] = "{apiVersion: config.openshift.io/v1, kind: Proxy,"
                               " spec: {aKnob: new, noProxy: old}}";
    const occonfig_v1_proxy *parsed, *built;
    if (occonfig_parse_v1_proxy(&parsed, text, strlen(text), NULL, NULL))
        return 1;

    /* A library that read past this program's struct would follow the wild pointers after it. */
    struct {
        occonfig_v1_proxy_spec spec;
        char after[64];
    } own;
    memset(&own, 0xA5, sizeof own);
    own.spec = *parsed->spec;
    own.spec.no_proxy = "changed";

    char *json;
    if (occonfig_build_v1_proxy(&built, &(occonfig_v1_proxy){.spec = &own.spec}, NULL) ||
        occonfig_value_serialize(&json, NULL, built->spec->raw, OCCONFIG_FORMAT_JSON, NULL))
        return 1;
    printf("%s %s\n", parsed->spec->no_proxy, json);
#ifdef USE_KNOB
    puts(parsed->spec->a_knob);
#endif
    occonfig_text_free(json);
    occonfig_unref_v1_proxy(built);
    occonfig_unref_v1_proxy(parsed);
    return 0;
}
