/* Making a policy: copying roles and bindings, and linking each to the roles that it draws on. */
#include "reader/rbac/policy.h"

#include <stdlib.h>

#include "object/object.h"

static bool is_rbac(const occonfig_object *object, const char *namespaced_kind)
{
    const char *kind = object->kind;

    if (occ_starts_with(kind, "Cluster"))
        kind += strlen("Cluster");
    return occ_starts_with(object->api_version, OCC_RBAC_GROUP "/") &&
           occ_streq(kind, namespaced_kind);
}

/* Types. `resourceNames: cluster`, taken for no names, would grant every object. */

/* A key, then for a list "[]", and for a map of any keys "*"; a string is at the end. */
static const char shapes[][68] = {
    "metadata.name",
    "metadata.namespace",
    "metadata.labels.*",
    "rules.[].verbs.[]",
    "rules.[].apiGroups.[]",
    "rules.[].resources.[]",
    "rules.[].resourceNames.[]",
    "rules.[].nonResourceURLs.[]",
    "aggregationRule.clusterRoleSelectors.[].matchLabels.*",
    "aggregationRule.clusterRoleSelectors.[].matchExpressions.[].key",
    "roleRef.kind",
    "roleRef.name",
    "subjects.[].kind",
    "subjects.[].name",
    "subjects.[].namespace",
};

static occonfig_code check_shape(const occonfig_object *object, const occonfig_value *value,
                                 const char *shape, const char *key, occonfig_error **error)
{
    size_t len = strcspn(shape, ".");
    const char *rest = shape + len + (shape[len] == '.');
    occonfig_type wanted = !len              ? OCCONFIG_TYPE_STRING
                           : shape[0] == '[' ? OCCONFIG_TYPE_LIST
                                             : OCCONFIG_TYPE_MAP;

    if (occ_is_nothing(value))
        return OCCONFIG_OK;
    if (value->type != wanted) {
        occ_place place = occ_place_of(object->file, value, key);
        return occ_fail_at(error, OCCONFIG_ETYPE, &place, "the %s has %s where %s belongs",
                           object->kind, occ_type_phrase(value->type), occ_type_phrase(wanted));
    }
    OCC_EACH_ITEM (item, value)
        OCC_TRY(check_shape(object, item, rest, key, error));
    OCC_EACH_MEMBER (member, value) {
        if (shape[0] == '*' || (member->key.len == len && !memcmp(member->key.string, shape, len)))
            OCC_TRY(check_shape(object, &member->value, rest, member->key.string, error));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_policy_check(const occonfig_object *object, occonfig_error **error)
{
    if (is_rbac(object, "Role") || is_rbac(object, "RoleBinding"))
        for (size_t i = 0; i < OCC_COUNT(shapes); i++)
            OCC_TRY(check_shape(object, object->root, shapes[i], NULL, error));
    return OCCONFIG_OK;
}

/* Collecting */

static occonfig_code collect(occ_buffer *found, occ_arena *arena, const occonfig_object *object,
                             const char *kind, occonfig_error **error)
{
    OCC_REQUIRE(object, error);
    for (size_t i = 0; i < object->item_count; i++)
        OCC_TRY(collect(found, arena, &object->items[i], kind, error));
    if (!is_rbac(object, kind))
        return OCCONFIG_OK;

    occ_policy_item item = {.sequence = found->len};
    OCC_TRY(occ_policy_check(object, error));
    OCC_TRY(occ_value_copy(&item.root, arena, object->root, error));
    item.name = occ_string_at(item.root, "/metadata/name");
    if (occ_streq(object->kind, kind)) {
        const char *own = occ_string_at(item.root, "/metadata/namespace");
        item.namespace_ = occ_is_empty(own) ? "default" : own;
    }
    occ_buffer_add(found, &item, sizeof item);
    return found->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static int compare_keys(const void *left, const void *right)
{
    const occ_policy_item *a = left, *b = right;
    int order = occ_compare_text(a->namespace_, b->namespace_);
    return order ? order : occ_compare_text(a->name, b->name);
}

static int latest_first(const void *left, const void *right)
{
    const occ_policy_item *a = left, *b = right;
    int order = compare_keys(a, b);
    return order ? order : (a->sequence < b->sequence) - (a->sequence > b->sequence);
}

static occonfig_code gather(occ_policy_items *distinct, occ_arena *arena,
                            const occonfig_objects *objects, const char *kind,
                            occonfig_error **error)
{
    occ_buffer found = {0};
    occonfig_code code = OCCONFIG_OK;

    for (size_t i = 0; i < objects->len && code == OCCONFIG_OK; i++)
        code = collect(&found, arena, objects->items[i], kind, error);
    size_t count = found.len / sizeof(occ_policy_item);
    occ_policy_item *all = occ_calloc(arena, count, sizeof *all);
    if (all && count)
        memcpy(all, found.data, found.len);
    occ_buffer_free(&found);
    OCC_TRY(code);
    if (!all)
        return occ_fail_nomem(error);

    qsort(all, count, sizeof *all, latest_first);
    distinct->items = all;
    for (size_t i = 0; i < count; i++)
        if (!distinct->len || !all[i].name || compare_keys(&all[distinct->len - 1], &all[i]))
            all[distinct->len++] = all[i];
    return OCCONFIG_OK;
}

/* Linking */

static bool meets_expression(const occonfig_value *labels, const occonfig_value *expression)
{
    const char *relation = occ_string_at(expression, "/operator");
    const occonfig_value *label = occonfig_value_get(labels, occ_string_at(expression, "/key"));
    bool listed =
        occ_list_has(occonfig_value_get(expression, "values"), occonfig_value_string(label));

    return occ_streq(relation, "In")       ? listed
           : occ_streq(relation, "NotIn")  ? !listed
           : occ_streq(relation, "Exists") ? label != NULL
                                           : occ_streq(relation, "DoesNotExist") && !label;
}

bool occ_labels_match(const occonfig_value *selector, const occonfig_value *labels)
{
    const occonfig_value *wanted = occonfig_value_get(selector, "matchLabels");
    const occonfig_value *expressions = occonfig_value_get(selector, "matchExpressions");

    OCC_EACH_MEMBER (label, wanted) {
        if (!occonfig_value_equal(&label->value, occonfig_value_get(labels, label->key.string)))
            return false;
    }
    OCC_EACH_ITEM (expression, expressions) {
        if (!meets_expression(labels, expression))
            return false;
    }
    return true;
}

static bool aggregates(const occonfig_value *selectors, const occ_policy_item *role)
{
    OCC_EACH_ITEM (selector, selectors) {
        if (!role->namespace_ &&
            occ_labels_match(selector, occonfig_value_find(role->root, "/metadata/labels")))
            return true;
    }
    return false;
}

/* These two are false if out of memory. */

static bool link_aggregate(occ_policy_item *role, occ_arena *arena, const occ_policy_items *roles)
{
    const occonfig_value *selectors =
        occonfig_value_find(role->root, "/aggregationRule/clusterRoleSelectors");
    occ_buffer parts = {0};

    if (role->namespace_ || !occonfig_value_len(selectors))
        return true;
    for (size_t i = 0; i < roles->len; i++)
        if (aggregates(selectors, &roles->items[i]))
            occ_buffer_add(&parts, &i, sizeof i);
    role->role_count = parts.len / sizeof(size_t);
    role->roles = parts.len ? occ_memdup(arena, parts.data, parts.len) : NULL;

    bool linked = !parts.failed && (role->roles || !parts.len);
    occ_buffer_free(&parts);
    return linked;
}

static bool link_binding(occ_policy_item *binding, occ_arena *arena, const occ_policy_items *roles)
{
    const char *kind = occ_string_at(binding->root, "/roleRef/kind");
    occ_policy_item key = {.name = occ_string_at(binding->root, "/roleRef/name")};

    if (occ_streq(kind, "Role"))
        key.namespace_ = binding->namespace_;
    if (!key.name || (!key.namespace_ && !occ_streq(kind, "ClusterRole")))
        return true;

    const occ_policy_item *role = bsearch(&key, roles->items, roles->len, sizeof key, compare_keys);
    if (!role)
        return true;
    size_t index = (size_t)(role - roles->items);
    binding->roles = occ_memdup(arena, &index, sizeof index);
    binding->role_count = 1;
    return binding->roles;
}

static occonfig_code fill(occonfig_policy *policy, const occonfig_objects *objects,
                          occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(policy);

    OCC_TRY(gather(&policy->roles, arena, objects, "Role", error));
    OCC_TRY(gather(&policy->bindings, arena, objects, "RoleBinding", error));
    for (size_t i = 0; i < policy->roles.len; i++)
        if (!link_aggregate(&policy->roles.items[i], arena, &policy->roles))
            return occ_fail_nomem(error);
    for (size_t i = 0; i < policy->bindings.len; i++)
        if (!link_binding(&policy->bindings.items[i], arena, &policy->roles))
            return occ_fail_nomem(error);
    return OCCONFIG_OK;
}

occonfig_code occonfig_policy_new(const occonfig_policy **policy, const occonfig_objects *objects,
                                  occonfig_error **error)
{
    OCC_RESULT(policy, error);
    OCC_REQUIRE(objects, error);

    occonfig_policy *made = occ_shared_new(sizeof *made);
    occonfig_code code = made ? fill(made, objects, error) : occ_fail_nomem(error);
    if (code == OCCONFIG_OK)
        *policy = made;
    else
        occ_shared_unref(made);
    return code;
}

occonfig_code occonfig_policy_read(const occonfig_policy **policy, occonfig_reader *reader,
                                   occonfig_error **error)
{
    static const char resources[][20] = {"clusterroles", "clusterrolebindings", "roles",
                                         "rolebindings"};
    const occonfig_object *lists[OCC_COUNT(resources)] = {0};
    occonfig_code code = OCCONFIG_OK;

    OCC_RESULT(policy, error);
    for (size_t i = 0; i < OCC_COUNT(lists) && code == OCCONFIG_OK; i++)
        code = occonfig_reader_list(&lists[i], reader, OCC_RBAC_GROUP "/v1", resources[i], NULL,
                                    error);
    if (code == OCCONFIG_OK)
        code = occonfig_policy_new(policy, &(occonfig_objects){OCC_COUNT(lists), lists}, error);
    for (size_t i = 0; i < OCC_COUNT(lists); i++)
        occonfig_object_unref(lists[i]);
    return code;
}

void occonfig_policy_free(const occonfig_policy *policy)
{
    occ_shared_unref(policy);
}
