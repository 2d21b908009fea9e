#include "namesakes.h"

#include <string.h>

static const cli_namesake namesakes[] = {
    {"builds", "build.openshift.io", "the builds of a project"},
    {"images", "image.openshift.io", "container images"},
    {"ingresses", "networking.k8s.io", "the ingresses of a namespace"},
    {"nodes", "", "the cluster's machines"},
    {"projects", "project.openshift.io", "users' projects"},
};

const cli_namesake *cli_namesake_of(const occonfig_kind *kind, const char *name)
{
    if (name && kind->singleton && strcmp(name, kind->singleton) == 0)
        return NULL;
    for (size_t i = 0; i < sizeof namesakes / sizeof *namesakes; i++) {
        if (strcmp(kind->plural, namesakes[i].plural) == 0)
            return &namesakes[i];
    }
    return NULL;
}
