#include "reader/rbac/rights.h"

#include <stdlib.h>

#include <occonfig/kind.h>

#include "base/text.h"
#include "schema/builtin/builtin.h"

int occ_compare_text(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) : (a != NULL) - (b != NULL);
}

int occ_compare_targets(const occ_right *a, const occ_right *b)
{
    int order = occ_compare_text(a->namespace_, b->namespace_);

    order = order ? order : occ_compare_text(a->group, b->group);
    order = order ? order : occ_compare_text(a->resource, b->resource);
    order = order ? order : occ_compare_text(a->subresource, b->subresource);
    return order ? order : occ_compare_text(a->name, b->name);
}

/* Verbs go in the order that people write them in. */
static int rank(const char *verb)
{
    static const char usual[][7] = {"get", "list", "watch", "create", "update", "patch", "delete"};
    int index = 0;

    while (index < (int)OCC_COUNT(usual) && !occ_streq(verb, usual[index]))
        index++;
    return index;
}

int occ_compare_rights(const void *left, const void *right)
{
    const occ_right *a = left, *b = right;
    int order = occ_compare_targets(a, b);

    order = order ? order : rank(a->verbs) - rank(b->verbs);
    return order ? order : strcmp(a->verbs, b->verbs);
}

static occonfig_code check_resource(const occonfig_need *need, occonfig_error **error)
{
    bool ours = !need->group || occ_streq(need->group, OCCONFIG_GROUP);
    const occonfig_kind *kind = ours ? occonfig_kind_find(need->resource) : NULL;
    const occ_rename *rename = kind ? occ_rename_of(kind->plural) : NULL;

    if (strchr(need->resource, '/'))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no resource: a name and a subresource are given apart",
                        need->resource);
    if (kind && !occ_streq(kind->plural, need->resource) &&
        !(rename && occ_streq(rename->former_plural, need->resource)))
        return occ_fail(error, OCCONFIG_EARGUMENT, "\"%s\" is no resource: did you mean \"%s\"?",
                        need->resource, kind->plural);
    /* A right to "configmaps" of our group could be granted, and would pass a preflight. */
    if (!kind && !need->group && !occ_streq(need->resource, "*"))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is no known resource of " OCCONFIG_GROUP
                        ", so its need must name a group, even the core group",
                        need->resource);
    return OCCONFIG_OK;
}

static occonfig_code check_need(const occonfig_need *need, occonfig_error **error)
{
    const char *texts[] = {need->verbs, need->resource,    need->name,
                           need->group, need->subresource, need->namespace_};

    for (size_t i = 0; i < OCC_COUNT(texts); i++)
        if (texts[i] && !occ_utf8_valid(texts[i], strlen(texts[i])))
            return occ_fail(error, OCCONFIG_EARGUMENT, "\"%s\" is not valid UTF-8", texts[i]);
    if (occ_is_empty(need->verbs) || occ_is_empty(need->resource))
        return occ_fail(error, OCCONFIG_EARGUMENT, "a need has no verbs or no resource");
    if (!occ_right_is_path(need))
        return check_resource(need, error);
    if (!occ_is_empty(need->name) || !occ_is_empty(need->subresource) ||
        !occ_is_empty(need->namespace_))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "the path %s takes no name, subresource or namespace", need->resource);
    return OCCONFIG_OK;
}

/* False if out of memory. */
static bool copy_text(const char **copy, occ_arena *arena, const char *text)
{
    *copy = occ_is_empty(text) ? NULL : occ_strdup(arena, text);
    return *copy || occ_is_empty(text);
}

static bool copy_target(occ_right *right, occ_arena *arena, const occonfig_need *need)
{
    right->group = occ_strdup(arena, occ_right_is_path(need) ? ""
                                     : need->group           ? need->group
                                                             : OCCONFIG_GROUP);
    return right->group && copy_text(&right->resource, arena, need->resource) &&
           copy_text(&right->subresource, arena, need->subresource) &&
           copy_text(&right->name, arena, need->name) &&
           copy_text(&right->namespace_, arena, need->namespace_);
}

/* A review that carried the name would say yes to a request that is then refused. */
static bool is_nameless(const occ_right *right)
{
    return (occ_streq(right->verbs, "create") && !right->subresource) ||
           occ_streq(right->verbs, "deletecollection");
}

static occonfig_code expand(occ_rights *rights, occ_arena *arena, const occonfig_need *need,
                            occonfig_error **error)
{
    occ_right target;

    if (!copy_target(&target, arena, need))
        return occ_fail_nomem(error);
    for (const char *next = need->verbs;; next++) {
        const char *verb = next + strspn(next, " ");
        size_t len = strspn(verb, "abcdefghijklmnopqrstuvwxyz-:*");

        next = verb + len + strspn(verb + len, " ");
        if (!len || (*next && *next != ','))
            return occ_fail(error, OCCONFIG_EARGUMENT,
                            "\"%s\" is no list of verbs such as \"get,watch\"", need->verbs);

        occ_right *right = &rights->items[rights->len++];
        *right = target;
        if (!(right->verbs = occ_strndup(arena, verb, len)))
            return occ_fail_nomem(error);
        if (is_nameless(right))
            right->name = NULL;
        if (!*next)
            return OCCONFIG_OK;
    }
}

occonfig_code occ_rights_of(occ_rights *rights, occ_arena *arena, const occonfig_need *needs,
                            size_t count, occonfig_error **error)
{
    size_t most = count, distinct = 0;

    if (count)
        OCC_REQUIRE(needs, error);
    for (size_t i = 0; i < count; i++) {
        OCC_TRY(check_need(&needs[i], error));
        for (const char *byte = needs[i].verbs; *byte; byte++)
            most += *byte == ',';
    }
    *rights = (occ_rights){0, occ_calloc(arena, most, sizeof(occ_right))};
    if (!rights->items)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < count; i++)
        OCC_TRY(expand(rights, arena, &needs[i], error));

    occ_right *all = rights->items;
    qsort(all, rights->len, sizeof *all, occ_compare_rights);
    for (size_t i = 0; i < rights->len; i++)
        if (!distinct || occ_compare_rights(&all[distinct - 1], &all[i]))
            all[distinct++] = all[i];
    rights->len = distinct;
    return OCCONFIG_OK;
}
