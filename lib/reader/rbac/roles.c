/* From rights to the least rules, and to roles and bindings that hold them. */
#include <stdlib.h>

#include "codec/codec.h"
#include "formats/checks.h"
#include "object/object.h"
#include "reader/rbac/rights.h"

/* All the verbs on one target: a run of rights. */
typedef struct grant {
    const occ_right *first;
    size_t len;
} grant;

typedef struct grants {
    size_t len;
    grant *items; /* those of one rule, and those of one namespace, lie together */
} grants;

/* Whether a wider right is in the set too. Each bit of `ways` is one way to widen. */
static bool is_implied(const occ_rights *rights, const occ_right *right)
{
    for (unsigned ways = 1; ways < 64; ways++) {
        occ_right wider = *right;

        wider.namespace_ = ways & 1 ? NULL : right->namespace_;
        wider.name = ways & 2 ? NULL : right->name;
        wider.verbs = ways & 4 ? "*" : right->verbs;
        if (!occ_right_is_path(right)) {
            wider.group = ways & 8 ? "*" : right->group;
            wider.resource = ways & 48 ? "*" : right->resource;
            wider.subresource = ways & 32 ? NULL : right->subresource;
        }
        if (occ_compare_rights(&wider, right) &&
            bsearch(&wider, rights->items, rights->len, sizeof wider, occ_compare_rights))
            return true;
    }
    return false;
}

static int compare_verbs(const grant *a, const grant *b)
{
    for (size_t i = 0; i < a->len && i < b->len; i++)
        if (!occ_streq(a->first[i].verbs, b->first[i].verbs))
            return strcmp(b->first[i].verbs, a->first[i].verbs);
    return (a->len > b->len) - (a->len < b->len);
}

/* Equal if one rule can hold both and grant no more: a rule is the product of its lists. */
static int compare_rules(const grant *a, const grant *b)
{
    const occ_right *x = a->first, *y = b->first;
    int order = occ_compare_text(x->namespace_, y->namespace_);

    order = order ? order : occ_right_is_path(x) - occ_right_is_path(y);
    order = order ? order : strcmp(x->group, y->group);
    order = order ? order : (x->name != NULL) - (y->name != NULL);
    if (x->name) {
        order = order ? order : strcmp(x->resource, y->resource);
        order = order ? order : occ_compare_text(x->subresource, y->subresource);
    }
    return order ? order : compare_verbs(a, b);
}

static int compare_grants(const void *left, const void *right)
{
    const grant *a = left, *b = right;
    int order = compare_rules(a, b);
    return order ? order : occ_compare_targets(a->first, b->first);
}

static occonfig_code least_grants(grants *least, occ_arena *arena, const occ_rights *rights,
                                  occonfig_error **error)
{
    occ_right *kept = occ_calloc(arena, rights->len, sizeof *kept);
    grant *items = occ_calloc(arena, rights->len, sizeof *items);
    size_t len = 0;

    if (!kept || !items)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < rights->len; i++) {
        if (is_implied(rights, &rights->items[i]))
            continue;
        *kept = rights->items[i];
        if (!len || occ_compare_targets(items[len - 1].first, kept))
            items[len++].first = kept;
        items[len - 1].len++;
        kept++;
    }
    qsort(items, len, sizeof *items, compare_grants);
    *least = (grants){len, items};
    return OCCONFIG_OK;
}

/* Takes the grants of the next namespace off the front. */
static grants take_namespace(grants *rest)
{
    grants taken = {0, rest->items};

    while (taken.len < rest->len && !occ_compare_text(taken.items[taken.len].first->namespace_,
                                                      taken.items[0].first->namespace_))
        taken.len++;
    *rest = (grants){rest->len - taken.len, rest->items + taken.len};
    return taken;
}

static void put_rule(occ_builder *builder, const grant *items, size_t len)
{
    const occ_right *first = items->first;

    occ_open_map(builder, NULL);
    if (!occ_right_is_path(first))
        occ_put_strings(builder, "apiGroups", &(occonfig_strings){1, &first->group});
    occ_open_list(builder, occ_right_is_path(first) ? "nonResourceURLs" : "resources");
    for (size_t i = 0; i < (first->name ? 1 : len); i++) {
        const char *subresource = items[i].first->subresource;
        occ_put_format(builder, NULL, "%s%s%s", items[i].first->resource, subresource ? "/" : "",
                       subresource ? subresource : "");
    }
    occ_close(builder);
    if (first->name) {
        occ_open_list(builder, "resourceNames");
        for (size_t i = 0; i < len; i++)
            occ_put_string(builder, NULL, items[i].first->name);
        occ_close(builder);
    }
    occ_open_list(builder, "verbs");
    for (size_t i = 0; i < items->len; i++)
        occ_put_string(builder, NULL, first[i].verbs);
    occ_close(builder);
    occ_close(builder);
}

static void put_rules(occ_builder *builder, const char *key, grants role)
{
    occ_open_list(builder, key);
    for (size_t start = 0, end = 0; start < role.len; start = end) {
        while (end < role.len && compare_rules(&role.items[start], &role.items[end]) == 0)
            end++;
        put_rule(builder, role.items + start, end - start);
    }
    occ_close(builder);
}

/* One line for each list, as the reader's own refusals give a rule. */
static void add_rule_lines(occ_buffer *out, const occonfig_value *rule)
{
    OCC_EACH_MEMBER (member, rule) {
        occ_buffer_printf(out, "\n%c %s: ", member == rule->members ? '-' : ' ',
                          member->key.string);
        occ_encode(out, &member->value, OCCONFIG_FORMAT_JSON);
    }
}

static occonfig_code add_rules(occ_buffer *out, occ_arena *arena, const occ_rights *rights,
                               occonfig_error **error)
{
    grants rest;

    OCC_TRY(least_grants(&rest, arena, rights, error));
    while (rest.len) {
        const char *namespace_ = rest.items->first->namespace_;
        occ_builder builder = {.arena = arena};
        const occonfig_value *rules;

        put_rules(&builder, NULL, take_namespace(&rest));
        OCC_TRY(occ_builder_finish(&rules, &builder, error));
        if (namespace_)
            occ_buffer_printf(out, "\nAdd to a Role bound in namespace \"%s\":", namespace_);
        else
            occ_buffer_puts(out, "\nAdd to a ClusterRole bound to the user:");
        OCC_EACH_ITEM (rule, rules)
            add_rule_lines(out, rule);
    }
    return OCCONFIG_OK;
}

occonfig_code occ_add_rules(occ_buffer *out, const occ_rights *rights, occonfig_error **error)
{
    occ_arena arena = {0};
    occonfig_code code = add_rules(out, &arena, rights, error);

    occ_arena_free(&arena);
    return code;
}

/* Roles and bindings */

typedef struct holder {
    const char *name; /* of the roles */
    const char *user, *account, *account_namespace;
} holder;

static occonfig_code read_account(holder *who, occ_arena *arena, const char *text,
                                  occonfig_error **error)
{
    size_t len = strcspn(text, "/");

    who->account = text + len + (text[len] == '/');
    if (!(who->account_namespace = occ_strndup(arena, text, len)))
        return occ_fail_nomem(error);
    if (occ_check_dns1123_label(text, len) ||
        occ_check_dns1123_subdomain(who->account, strlen(who->account)))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no service account: write NAMESPACE/NAME, in lower case", text);
    if (!who->name && !(who->name = occ_sprintf(arena, "%.*s-%s", (int)len, text, who->account)))
        return occ_fail_nomem(error);
    return OCCONFIG_OK;
}

/* Whether Kubernetes or OpenShift has a role or a binding of that name. */
static bool is_built_in(const char *name)
{
    static const char names[][28] = {
        "admin",
        "alert-routing-edit",
        "basic-user",
        "basic-users",
        "cluster-admin",
        "cluster-admins",
        "cluster-debugger",
        "cluster-monitoring-operator",
        "cluster-monitoring-view",
        "cluster-reader",
        "cluster-readers",
        "cluster-status",
        "cluster-status-binding",
        "edit",
        "monitoring-edit",
        "monitoring-rules-edit",
        "monitoring-rules-view",
        "registry-admin",
        "registry-editor",
        "registry-monitoring",
        "registry-viewer",
        "self-access-reviewer",
        "self-access-reviewers",
        "self-provisioner",
        "self-provisioners",
        "storage-admin",
        "sudoer",
        "view",
    };

    for (size_t i = 0; i < OCC_COUNT(names); i++)
        if (occ_streq(name, names[i]))
            return true;
    /* The prefix is reserved, but no role is named as a service account's user is. */
    return occ_starts_with(name, "system:") && !occ_starts_with(name, "system:serviceaccount:");
}

static occonfig_code read_holder(holder *who, occ_arena *arena, const occonfig_role_options *given,
                                 occonfig_error **error)
{
    occonfig_role_options options;

    OCC_TRY(occ_options_read(&options, sizeof options, given, error));
    *who = (holder){.name = options.name, .user = occ_is_empty(options.user) ? NULL : options.user};
    if (options.service_account)
        OCC_TRY(read_account(who, arena, options.service_account, error));
    if (!who->name)
        who->name = who->user ? who->user : "occonfig";
    if (!options.name && is_built_in(who->name))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "the default name \"%s\" could overwrite a built-in role or binding: give "
                        "the role a name",
                        who->name);
    if (!*who->name || strpbrk(who->name, "/%"))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" cannot name a role: it is empty, or holds / or %%", who->name);
    return OCCONFIG_OK;
}

static void open_object(occ_builder *builder, const char *kind, const holder *who,
                        const char *namespace_)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", OCC_RBAC_GROUP "/v1");
    occ_put_string(builder, "kind", kind);
    occ_open_map(builder, "metadata");
    occ_put_string(builder, "name", who->name);
    occ_put_string(builder, "namespace", namespace_);
    occ_close(builder);
}

static void put_reference(occ_builder *builder, const char *key, const char *kind, const char *name,
                          const char *namespace_)
{
    occ_open_map(builder, key);
    occ_put_string(builder, "apiGroup", namespace_ ? NULL : OCC_RBAC_GROUP);
    occ_put_string(builder, "kind", kind);
    occ_put_string(builder, "name", name);
    occ_put_string(builder, "namespace", namespace_);
    occ_close(builder);
}

static void put_role(occ_builder *builder, grants role, const holder *who)
{
    const char *namespace_ = role.items->first->namespace_;
    const char *kind = namespace_ ? "Role" : "ClusterRole";

    open_object(builder, kind, who, namespace_);
    put_rules(builder, "rules", role);
    occ_close(builder);
    if (!who->account && !who->user)
        return;

    open_object(builder, namespace_ ? "RoleBinding" : "ClusterRoleBinding", who, namespace_);
    put_reference(builder, "roleRef", kind, who->name, NULL);
    occ_open_list(builder, "subjects");
    if (who->account)
        put_reference(builder, NULL, "ServiceAccount", who->account, who->account_namespace);
    if (who->user)
        put_reference(builder, NULL, "User", who->user, NULL);
    occ_close(builder);
    occ_close(builder);
}

static occonfig_code make_roles(const occonfig_object **list, occ_arena *arena,
                                const occonfig_need *needs, size_t count,
                                const occonfig_role_options *options, occonfig_error **error)
{
    holder who;
    occ_rights rights;
    grants rest;
    occ_draft draft;

    OCC_TRY(read_holder(&who, arena, options, error));
    OCC_TRY(occ_rights_of(&rights, arena, needs, count, error));
    OCC_TRY(least_grants(&rest, arena, &rights, error));

    occ_builder *builder = occ_draft_begin(&draft);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "List");
    occ_open_list(builder, "items");
    while (rest.len)
        put_role(builder, take_namespace(&rest), &who);
    occ_close(builder);
    occ_close(builder);
    return occ_draft_finish(list, &draft, error);
}

occonfig_code occonfig_rbac_roles(const occonfig_object **list, const occonfig_need *needs,
                                  size_t count, const occonfig_role_options *options,
                                  occonfig_error **error)
{
    occ_arena arena = {0};

    OCC_RESULT(list, error);
    occonfig_code code = make_roles(list, &arena, needs, count, options, error);
    occ_arena_free(&arena);
    return code;
}
