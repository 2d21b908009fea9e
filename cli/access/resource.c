/* Resources and verbs as people type them, with no cluster to ask. */
#include <string.h>

#include <occonfig/kind.h>

#include "commands.h"

/* Resources that need no group after their name. The other names are separated by spaces. */
static const struct familiar {
    const char *group, *plural, *other_names;
    bool namespaced;
} familiar[] = {
    {"", "configmaps", "configmap cm", true},
    {"", "endpoints", "ep", true},
    {"", "events", "event ev", true},
    {"", "limitranges", "limitrange limits", true},
    {"", "namespaces", "namespace ns", false},
    {"", "nodes", "node no", false},
    {"", "persistentvolumeclaims", "persistentvolumeclaim pvc", true},
    {"", "persistentvolumes", "persistentvolume pv", false},
    {"", "pods", "pod po", true},
    {"", "resourcequotas", "resourcequota quota", true},
    {"", "secrets", "secret", true},
    {"", "serviceaccounts", "serviceaccount sa", true},
    {"", "services", "service svc", true},
    {"apiextensions.k8s.io", "customresourcedefinitions", "customresourcedefinition crd crds",
     false},
    {"apps", "daemonsets", "daemonset ds", true},
    {"apps", "deployments", "deployment deploy", true},
    {"apps", "replicasets", "replicaset rs", true},
    {"apps", "statefulsets", "statefulset sts", true},
    {"batch", "cronjobs", "cronjob cj", true},
    {"batch", "jobs", "job", true},
    {"coordination.k8s.io", "leases", "lease", true},
    {"rbac.authorization.k8s.io", "clusterrolebindings", "clusterrolebinding", false},
    {"rbac.authorization.k8s.io", "clusterroles", "clusterrole", false},
    {"rbac.authorization.k8s.io", "rolebindings", "rolebinding", true},
    {"rbac.authorization.k8s.io", "roles", "role", true},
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
    for (size_t i = 0; i < sizeof familiar / sizeof *familiar; i++) {
        const struct familiar *known = &familiar[i];

        if (need->group && strcmp(need->group, known->group) != 0)
            continue;
        if (strcmp(need->resource, known->plural) != 0 &&
            !has_word(known->other_names, need->resource, strlen(need->resource)))
            continue;
        need->group = known->group;
        need->resource = known->plural;
        need->namespace_ = known->namespaced ? need->namespace_ : NULL;
        return;
    }
}

/* A resource is in lower case, and RBAC would match no other spelling. */
static void lower(char *text)
{
    for (; *text; text++)
        if (*text >= 'A' && *text <= 'Z')
            *text = (char)(*text - 'A' + 'a');
}

cli_exit cli_read_resource(occonfig_need *need, char *text, const cli_args *args)
{
    size_t len = strlen(text);
    bool core = len && text[len - 1] == '.';
    const occonfig_kind *kind = core ? NULL : occonfig_kind_find(text);

    need->resource = kind ? kind->plural : text;
    if (*text == '/' || (kind && !kind->namespaced))
        need->namespace_ = NULL;
    if (*text == '/' || kind)
        return CLI_YES;

    lower(text);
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
