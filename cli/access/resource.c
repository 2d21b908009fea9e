/* Resources and verbs as people type them, with no cluster to ask. */
#include <string.h>

#include <occonfig/kind.h>

#include "cluster/namesakes.h"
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
    {"networking.k8s.io", "ingresses", "ingress ing", true},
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

/* Those of Kubernetes, which a test holds to a real server, of the kubelet, and of OpenShift. */
bool cli_is_subresource(const char *name)
{
    return has_word(
        "approval attach binding clone configz custom-host details ephemeralcontainers "
        "eviction exec finalize finalizers healthz instantiate instantiatebinary layers "
        "log metrics portforward proxy resize rollback scale stats status token webhooks",
        name, strlen(name));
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

/* The length of the v1, v2alpha1 or v1beta3 that starts `text`, or 0. */
static size_t version_length(const char *text)
{
    static const char digits[] = "0123456789";

    if (*text != 'v' || !strspn(text + 1, digits))
        return 0;
    size_t len = 1 + strspn(text + 1, digits);
    size_t stage = strncmp(text + len, "alpha", 5) == 0  ? 5
                   : strncmp(text + len, "beta", 4) == 0 ? 4
                                                         : 0;
    size_t number = strspn(text + len + stage, digits);
    return number ? len + stage + number : len;
}

/* kubectl takes RESOURCE.VERSION.GROUP, and a right holds for every version. */
static void drop_version(char *text)
{
    char *dot = strchr(text, '.');
    size_t len = dot ? version_length(dot + 1) : 0;

    if (len && strchr(".", dot[1 + len]))
        memmove(dot, dot + 1 + len, strlen(dot + 1 + len) + 1);
}

cli_exit cli_read_resource(occonfig_need *need, char *text, const cli_args *args)
{
    need->resource = text;
    if (*text == '/') {
        need->namespace_ = NULL;
        return CLI_YES;
    }
    lower(text);
    drop_version(text);

    const char *dot = strchr(text, '.');
    const occonfig_kind *kind = dot && !dot[1] ? NULL : occonfig_kind_find(text);
    if (kind) {
        need->resource = kind->plural;
        need->namespace_ = kind->namespaced ? need->namespace_ : NULL;
        const cli_namesake *other = dot ? NULL : cli_namesake_of(kind, need->name);
        if (other)
            cli_warn("%s is taken as %s." OCCONFIG_GROUP "; for %s, write \"%s.%s\"", kind->plural,
                     kind->plural, other->what, other->plural, other->group);
        return CLI_YES;
    }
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
