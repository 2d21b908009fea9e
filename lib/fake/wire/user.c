/* Who a request is from: its caller, or whom that impersonates. */
#include "base/text.h"
#include "fake/wire/wire.h"

enum {
    MAX_GROUPS = 256,
};

static occonfig_code check_right(occ_http *http, const char *resource, const char *name,
                                 const char *namespace_, occonfig_error **error)
{
    const occ_exchange exchange = {http->fake, &http->user, &http->request};
    const occ_right right = {"impersonate", resource, name, NULL, "", namespace_};
    bool allowed;

    if (!*name || !occ_utf8_valid(name, strlen(name)))
        return occ_refuse(error, 400, "a name to impersonate is empty, or is not UTF-8");
    pthread_mutex_lock(&http->fake->lock);
    occonfig_code code = occ_fake_allows(&allowed, &exchange, &right, error);
    pthread_mutex_unlock(&http->fake->lock);
    if (code != OCCONFIG_OK || allowed)
        return code;
    return occ_refuse(error, 403,
                      "%s \"%s\" is forbidden: User \"%s\" cannot impersonate resource \"%s\" in "
                      "API group \"\" %s%s%s",
                      resource, name, http->user.name, resource,
                      namespace_ ? "in the namespace \"" : "at the cluster scope",
                      namespace_ ? namespace_ : "", namespace_ ? "\"" : "");
}

static occonfig_code check_user(occ_http *http, const char *user, occonfig_error **error)
{
    static const char prefix[] = "system:serviceaccount:";
    const char *home = occ_starts_with(user, prefix) ? user + strlen(prefix) : NULL;
    const char *colon = home && occ_utf8_valid(home, strlen(home)) ? strchr(home, ':') : NULL;

    if (!colon)
        return check_right(http, "users", user, NULL, error);
    if (!(home = occ_strndup(occ_http_arena(http), home, (size_t)(colon - home))))
        return occ_fail_nomem(error);
    return check_right(http, "serviceaccounts", colon + 1, home, error);
}

static occonfig_code impersonate(occ_http *http, const char *user, occonfig_error **error)
{
    const char **groups = occ_calloc(occ_http_arena(http), MAX_GROUPS + 1, sizeof *groups);
    size_t count = 0;

    if (!groups)
        return occ_fail_nomem(error);
    OCC_TRY(check_user(http, user, error));
    for (; (groups[count] = occ_http_header(http, "Impersonate-Group", count)); count++) {
        if (count == MAX_GROUPS)
            return occ_refuse(error, 431, "size limit: more than %d groups", MAX_GROUPS);
        OCC_TRY(check_right(http, "groups", groups[count], NULL, error));
    }
    http->groups = (occonfig_strings){count, groups};
    http->user = (occ_user){user, &http->groups};
    return OCCONFIG_OK;
}

occonfig_code occ_http_read_user(occ_http *http, occonfig_error **error)
{
    static const char *const masters[] = {"system:masters"};
    static const occonfig_strings administrators = {1, masters};
    const occonfig_http_request *given = http->given;
    const char *other = occ_http_header(http, "Impersonate-User", 0);

    http->user = given->user ? (occ_user){given->user, given->groups}
                             : (occ_user){OCC_ADMINISTRATOR, &administrators};
    if (!occ_is_empty(other))
        return impersonate(http, other, error);
    if (occ_http_header(http, "Impersonate-Group", 0) ||
        occ_http_header(http, "Impersonate-Uid", 0))
        return occ_refuse(error, 400, "a group or a uid cannot be impersonated without a user");
    return OCCONFIG_OK;
}

occonfig_code occ_http_token_user(const char **user, occ_arena *arena, occonfig_fake *fake,
                                  const char *token, occonfig_error **error)
{
    pthread_mutex_lock(&fake->lock);
    const char *found = occ_fake_token_user(fake, token);
    *user = found ? occ_strdup(arena, found) : NULL;
    pthread_mutex_unlock(&fake->lock);
    return found && !*user ? occ_fail_nomem(error) : OCCONFIG_OK;
}
