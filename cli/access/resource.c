/* Resources and verbs as people type them, with no cluster to ask. */
#include <string.h>

#include <occonfig/kind.h>

#include "commands.h"

/* Resources that need no group after their name. Both lists are separated by spaces. */
static const struct {
    const char *group, *namespaced, *cluster_scoped;
} familiar[] = {
    {"",
     "configmaps endpoints events limitranges persistentvolumeclaims pods resourcequotas secrets "
     "serviceaccounts services",
     "namespaces nodes persistentvolumes"},
    {"apiextensions.k8s.io", "", "customresourcedefinitions"},
    {"apps", "daemonsets deployments replicasets statefulsets", ""},
    {"batch", "cronjobs jobs", ""},
    {"coordination.k8s.io", "leases", ""},
    {"rbac.authorization.k8s.io", "rolebindings roles", "clusterrolebindings clusterroles"},
};

static bool has_word(const char *words, const char *word, size_t len)
{
    while (*words) {
        size_t own = strcspn(words, " ");
        if (own == len && memcmp(words, word, len) == 0)
            return true;
        words += own + (words[own] == ' ');
    }
    return false;
}

bool cli_is_verb(const char *verb, size_t len)
{
    return has_word(
        "* get list watch create update patch delete deletecollection use bind escalate "
        "impersonate approve sign attest proxy post put head options",
        verb, len);
}

char *cli_cut(char *text, char separator)
{
    char *found = strchr(text, separator);

    if (found)
        *found++ = '\0';
    return found;
}

static void complete_familiar(occonfig_need *need)
{
    size_t len = strlen(need->resource);

    for (size_t i = 0; i < sizeof familiar / sizeof *familiar; i++) {
        bool cluster_scoped = has_word(familiar[i].cluster_scoped, need->resource, len);

        if (need->group && strcmp(need->group, familiar[i].group) != 0)
            continue;
        if (cluster_scoped || has_word(familiar[i].namespaced, need->resource, len))
            need->group = familiar[i].group;
        if (cluster_scoped)
            need->namespace_ = NULL;
    }
}

cli_exit cli_read_resource(occonfig_need *need, char *text, const cli_args *args)
{
    size_t len = strlen(text);
    bool core = len && text[len - 1] == '.';
    const occonfig_kind *kind = core ? NULL : occonfig_kind_find(text);

    need->resource = kind ? kind->plural : text;
    if (*text == '/')
        return CLI_YES;
    if (!kind || kind->namespaced)
        need->namespace_ = cli_value(args, "namespace");
    if (kind)
        return CLI_YES;

    need->group = cli_cut(text, '.');
    complete_familiar(need);
    if (!need->group && strcmp(text, "*") == 0)
        need->group = "*";
    if (!*text || !need->group)
        return cli_usage_error(args,
                               "no resource is known as \"%s\": see `occonfig api-resources`, or "
                               "write RESOURCE.GROUP",
                               text);
    if (strcmp(need->group, OCCONFIG_GROUP) == 0 && strcmp(text, "*") != 0)
        cli_warn("no release that this occonfig knows has a resource \"%s\"", text);
    return CLI_YES;
}
