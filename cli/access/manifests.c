/* can-i with -f: the answer of the files, and what they lack for a sure one. */
#include <stdlib.h>
#include <string.h>

#include <occonfig/archive.h>
#include <occonfig/edit.h>

#include "cluster/source.h"
#include "commands.h"

#define RBAC_V1 "rbac.authorization.k8s.io/v1"

typedef struct question {
    occonfig_reader *reader;
    const char *user;
    occonfig_strings groups;
    const occonfig_need *need;
} question;

static occonfig_code ask(bool *allowed, const question *asked, const occonfig_objects *objects,
                         occonfig_error **error)
{
    const occonfig_access *access = NULL;
    const occonfig_policy *policy;
    occonfig_code code = occonfig_policy_new(&policy, objects, error);

    if (code == OCCONFIG_OK)
        code = occonfig_policy_review(&access, policy, asked->user, &asked->groups, asked->need, 1,
                                      error);
    *allowed = access && access->allowed;
    occonfig_access_free(access);
    occonfig_policy_free(policy);
    return code;
}

/* A binding bears on the question if it would allow it with a role that allows everything. */
static occonfig_code bears_on(bool *bears, const question *asked, const occonfig_object *binding,
                              occonfig_error **error)
{
    static const char role[] = "{apiVersion: " RBAC_V1 ", kind: ClusterRole, metadata: {name: all},"
                               " rules: [{verbs: ['*'], apiGroups: ['*'], resources: ['*'],"
                               " nonResourceURLs: ['*']}]}";
    static const char rebind[] = "{\"roleRef\": {\"kind\": \"ClusterRole\", \"name\": \"all\"}}";
    const occonfig_object *pair[2] = {0};
    occonfig_code code = occonfig_parse(&pair[0], role, sizeof role - 1, NULL, error);

    *bears = false;
    if (code == OCCONFIG_OK)
        code = occonfig_object_patch_json(&pair[1], binding, rebind, NULL, error);
    if (code == OCCONFIG_OK)
        code = ask(bears, asked, &(occonfig_objects){2, pair}, error);
    occonfig_object_unref(pair[0]);
    occonfig_object_unref(pair[1]);
    return code;
}

static const char *text_at(const occonfig_object *object, const char *pointer)
{
    const char *text =
        occonfig_value_string(occonfig_value_find(occonfig_object_value(object), pointer));
    return text ? text : "";
}

static occonfig_code check_binding(const question *asked, const occonfig_object *binding,
                                   occonfig_error **error)
{
    const char *kind = text_at(binding, "/roleRef/kind"), *name = text_at(binding, "/roleRef/name");
    bool is_local = strcmp(kind, "Role") == 0, bears;
    occonfig_request_options options = {
        .size = sizeof options,
        .namespace_ = is_local ? occonfig_object_namespace(binding) : NULL,
    };
    const occonfig_object *role;

    occonfig_code code = occonfig_reader_get(
        &role, asked->reader, RBAC_V1, is_local ? "roles" : "clusterroles", name, &options, NULL);
    occonfig_object_unref(role);
    if (code != OCCONFIG_ENOTFOUND)
        return OCCONFIG_OK;

    code = bears_on(&bears, asked, binding, error);
    if (bears)
        cli_warn("%s \"%s\" gives the user the %s \"%s\", which is not in the files",
                 occonfig_object_kind(binding), occonfig_object_name(binding), kind, name);
    return code;
}

static occonfig_code check_bindings(const question *asked, const char *resource,
                                    occonfig_error **error)
{
    const occonfig_object *list;
    occonfig_code code = occonfig_reader_list(&list, asked->reader, RBAC_V1, resource, NULL, error);

    for (size_t i = 0; code == OCCONFIG_OK && i < occonfig_object_item_count(list); i++)
        code = check_binding(asked, occonfig_object_item(list, i), error);
    occonfig_object_unref(list);
    return code;
}

static bool holds_none(occonfig_reader *reader, const char *resource)
{
    const occonfig_object *list;
    bool none = occonfig_reader_list(&list, reader, RBAC_V1, resource, NULL, NULL) == OCCONFIG_OK &&
                !occonfig_object_item_count(list);

    occonfig_object_unref(list);
    return none;
}

static occonfig_code warn_of_missing_roles(const question *asked, occonfig_error **error)
{
    bool needs_no_role; /* as in system:masters */
    occonfig_code code = ask(&needs_no_role, asked, &(occonfig_objects){0}, error);

    if (code != OCCONFIG_OK || needs_no_role)
        return code;
    if (holds_none(asked->reader, "clusterroles") && holds_none(asked->reader, "roles"))
        cli_warn("the files hold no Role or ClusterRole");
    code = check_bindings(asked, "clusterrolebindings", error);
    return code == OCCONFIG_OK ? check_bindings(asked, "rolebindings", error) : code;
}

occonfig_code cli_review_manifests(const occonfig_access **access, occonfig_reader *reader,
                                   const occonfig_need *need, const cli_args *args,
                                   occonfig_error **error)
{
    question asked = {reader, cli_value(args, "as"), cli_values(args, "as-group"), need};
    const occonfig_policy *policy = NULL;
    occonfig_code code = asked.groups.items
                             ? occonfig_policy_read(&policy, reader, error)
                             : occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");

    if (code == OCCONFIG_OK)
        code = warn_of_missing_roles(&asked, error);
    if (code == OCCONFIG_OK)
        code = occonfig_policy_review(access, policy, asked.user, &asked.groups, need, 1, error);
    occonfig_policy_free(policy);
    free((void *)asked.groups.items);
    return code;
}

bool cli_may_lack_manifests(const occonfig_reader *reader)
{
    const occonfig_archive_faults *faults = occonfig_archive_describe(reader)->faults;

    /* OCCONFIG_EABSENT is a document with no metadata, which no cluster would take. */
    for (size_t i = 0; i < faults->len; i++) {
        if (occonfig_error_code(faults->items[i]) != OCCONFIG_EABSENT)
            return true;
    }
    return false;
}
