/* can-i with -f: the answer by the roles in the files, with a warning of roles that are missing. */
#include <stdlib.h>

#include <occonfig/archive.h>

#include "cluster/source.h"
#include "commands.h"

#define RBAC_V1 "rbac.authorization.k8s.io/v1"

static bool holds_none(occonfig_reader *reader, const char *resource)
{
    const occonfig_object *list;
    bool none = occonfig_reader_list(&list, reader, RBAC_V1, resource, NULL, NULL) == OCCONFIG_OK &&
                !occonfig_object_item_count(list);

    occonfig_object_unref(list);
    return none;
}

static const char *text_of(const occonfig_value *map, const char *key)
{
    const char *text = occonfig_value_string(occonfig_value_get(map, key));
    return text ? text : "";
}

static void warn_of_missing_roles(const occonfig_access *access, occonfig_reader *reader)
{
    const occonfig_value *missing = occonfig_value_get(access->raw, "missingRoles");

    if (!access->allowed && holds_none(reader, "clusterroles") && holds_none(reader, "roles"))
        cli_warn("the files hold no Role or ClusterRole");
    for (size_t i = 0; i < occonfig_value_len(missing); i++) {
        const occonfig_value *role = occonfig_value_at(missing, i);

        cli_warn("%s \"%s\" gives the user the %s \"%s\", which is not in the files",
                 text_of(role, "bindingKind"), text_of(role, "bindingName"), text_of(role, "kind"),
                 text_of(role, "name"));
    }
}

occonfig_code cli_review_manifests(const occonfig_access **access, occonfig_reader *reader,
                                   const occonfig_need *need, const cli_args *args,
                                   occonfig_error **error)
{
    occonfig_strings groups = cli_values(args, "as-group");
    const occonfig_policy *policy = NULL;
    occonfig_code code = groups.items ? occonfig_policy_read(&policy, reader, error)
                                      : occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");

    if (code == OCCONFIG_OK)
        code =
            occonfig_policy_review(access, policy, cli_value(args, "as"), &groups, need, 1, error);
    if (code == OCCONFIG_OK)
        warn_of_missing_roles(*access, reader);
    occonfig_policy_free(policy);
    free((void *)groups.items);
    return code;
}

bool cli_may_lack_manifests(const occonfig_reader *reader)
{
    return occonfig_archive_check(reader, RBAC_V1, "clusterroles", NULL) != OCCONFIG_OK;
}
