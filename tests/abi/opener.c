/* Opens the library that its argument names, and prints how a typed call ends. */
#define OCCONFIG_NO_ABI_GUARD

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include <occonfig/v1/proxy.h>

int main(int argc, char **argv)
{
    void *library = argc > 1 ? dlopen(argv[1], RTLD_LAZY) : NULL;
    if (!library) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    __typeof__(&occonfig_typed_parse) parse = dlsym(library, "occonfig_typed_parse");
    __typeof__(&occonfig_code_name) code_name = dlsym(library, "occonfig_code_name");

    static const char text[] = "{apiVersion: config.openshift.io/v1, kind: Proxy}";
    const occonfig_v1_proxy *proxy;
    puts(code_name(parse(&proxy, text, strlen(text), NULL, "config.openshift.io/v1", "Proxy",
                         OCCONFIG_ABI_LEVEL, NULL)));
    return 0;
}
