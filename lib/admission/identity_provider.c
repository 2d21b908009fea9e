/* One of an OAuth's identity providers, and the block of settings for its type. */
#include "admission/kinds.h"
#include "base/suggest.h"
#include "formats/checks.h"
#include "formats/ip.h"
#include "formats/ldap.h"

static bool has(occ_span text, char byte)
{
    return memchr(text.text, byte, text.len);
}

/* Returns whether `url` is filled in: it is known, and has a scheme and a host. */
static bool check_url(occ_url *url, const occ_spot *spot, bool secure)
{
    occ_span text = occ_spot_text(spot);

    if (spot->open)
        return false;
    if (!occ_url_parse(url, text.text, text.len) || !occ_url_has_plain_host(url) ||
        !url->scheme.len || !url->host.len)
        return occ_deny_fault(spot, "must be a URL such as https://host.example.com/path");
    if (secure && !occ_url_scheme_is(url, "https"))
        occ_deny_fault(spot, "must start with https://");
    return true;
}

static void check_client(const occ_spot *block)
{
    occ_spot id = occ_spot_at(block, "clientID");

    occ_demand(&id);
    occ_demand_reference(block, "clientSecret");
}

/* With any other method, whoever has an account with the provider gets a user. */
static bool may_look_users_up(const occ_spot *provider)
{
    occ_spot method = occ_spot_at(provider, "mappingMethod");

    return method.open || occ_spot_is(&method, "lookup");
}

/* The types. Each is given its block, which is set, and the provider. */

static void check_htpasswd(const occ_spot *block, const occ_spot *provider)
{
    (void)provider;
    occ_demand_reference(block, "fileData");
}

static void check_basic_auth(const occ_spot *block, const occ_spot *provider)
{
    occ_spot address = occ_spot_at(block, "url");
    occ_url url;

    (void)provider;
    if (occ_demand(&address))
        check_url(&url, &address, true);
    occ_check_reference(block, "ca");
    occ_check_reference(block, "tlsClientCert");
    occ_check_reference(block, "tlsClientKey");
}

static void check_keystone(const occ_spot *block, const occ_spot *provider)
{
    occ_spot domain = occ_spot_at(block, "domainName");

    check_basic_auth(block, provider);
    domain.trail.parent = NULL;
    occ_demand(&domain);
}

static void check_gitlab(const occ_spot *block, const occ_spot *provider)
{
    occ_spot address = occ_spot_at(block, "url");
    occ_url url;

    (void)provider;
    check_client(block);
    check_url(&url, &address, true);
    occ_check_reference(block, "ca");
}

static void check_google(const occ_spot *block, const occ_spot *provider)
{
    occ_spot domain = occ_spot_at(block, "hostedDomain");

    check_client(block);
    if (occ_is_unset(&domain) && !may_look_users_up(provider))
        occ_deny(&domain, "is required, unless the mappingMethod is lookup");
}

static bool is_scope(occ_span scope)
{
    for (size_t i = 0; i < scope.len; i++) {
        unsigned char byte = (unsigned char)scope.text[i];
        if (byte < '!' || byte > '~' || byte == '"' || byte == '\\')
            return false;
    }
    return true;
}

static void check_open_id(const occ_spot *block, const occ_spot *provider)
{
    occ_spot issuer = occ_spot_at(block, "issuer");
    occ_span text = occ_spot_text(&issuer);
    occ_url url;

    (void)provider;
    check_client(block);
    if (check_url(&url, &issuer, true)) {
        if (url.query.len || url.fragment.len)
            occ_deny_fault(&issuer, "must have no query or fragment");
        else if (text.text[text.len - 1] == '/')
            occ_deny_fault(&issuer, "must not end with '/'");
    }
    occ_check_reference(block, "ca");
    OCC_EACH_SPOT (scope, block, "extraScopes") {
        if (!is_scope(occ_spot_text(&scope)))
            occ_deny_fault(&scope, "must be printable ASCII with no space, quote or backslash");
    }
}

static void check_github_members(const occ_spot *block)
{
    OCC_EACH_SPOT (organization, block, "organizations") {
        if (occ_demand(&organization) && has(occ_spot_text(&organization), '/'))
            occ_deny_fault(&organization, "may not have '/': a team belongs in \"teams\"");
    }
    OCC_EACH_SPOT (team, block, "teams") {
        occ_span owner = occ_spot_text(&team), name = occ_span_cut(&owner, '/');
        if (!team.open && (!owner.len || !name.len || has(name, '/')))
            occ_deny_fault(&team, "must be ORGANIZATION/TEAM");
    }
}

static void check_github_host(const occ_spot *host)
{
    occ_span name = occ_spot_text(host);
    occ_ip ip;

    if (occ_span_is(name, "github.com") || occ_ends_with(name.text, ".github.com"))
        occ_deny_fault(host, "must be left out: it is for GitHub Enterprise");
    else if (occ_check_dns1123_subdomain(name.text, name.len) &&
             !occ_ip_parse_sloppy(&ip, name.text, name.len))
        occ_deny_fault(host, "must be a lower-case host name or an IP address, and nothing more");
}

static void check_github(const occ_spot *block, const occ_spot *provider)
{
    occ_spot organizations = occ_spot_at(block, "organizations");
    occ_spot teams = occ_spot_at(block, "teams"), host = occ_spot_at(block, "hostname");
    occ_spot ca = occ_spot_at(block, "ca"), ca_name = occ_spot_at(&ca, "name"), odd = *block;

    odd.trail = (occ_trail){&block->trail, "provider", strlen("provider")};
    check_client(&odd);
    if (occ_is_set(&organizations) && occ_is_set(&teams)) {
        occ_deny(&organizations, "may not be set beside \"teams\"");
        occ_deny(&teams, "may not be set beside \"organizations\"");
    }
    if (occ_is_unset(&organizations) && occ_is_unset(&teams) && occ_is_unset(&host) &&
        !may_look_users_up(provider))
        occ_deny(block, "needs organizations, teams or a hostname, unless the mappingMethod is "
                        "lookup");
    check_github_members(block);
    if (occ_is_set(&host))
        check_github_host(&host);
    occ_check_reference(block, "ca");
    if (occ_is_set(&ca_name) && occ_is_unset(&host))
        occ_deny(&ca, "may be set only with a hostname");
}

static void check_ldap_url(const occ_spot *block, const occ_spot *address)
{
    occ_spot insecure = occ_spot_at(block, "insecure");
    occ_spot ca = occ_spot_at(block, "ca"), ca_name = occ_spot_at(&ca, "name");
    occ_span text = occ_spot_text(address);
    occ_buffer scratch = {0};
    occ_url url;

    const char *fault = occ_check_ldap_url(&url, &scratch, text.text, text.len);
    if (scratch.failed)
        occ_task_nomem(&block->inquiry->task);
    occ_buffer_free(&scratch);
    if (!occ_deny_fault(address, fault) || !occonfig_value_bool(insecure.value).value)
        return;
    if (occ_url_scheme_is(&url, "ldaps"))
        occ_deny(address, "may not be ldaps:// while \"insecure\" is true");
    if (occ_is_set(&ca_name))
        occ_deny(&ca, "may not be set while \"insecure\" is true");
}

static void check_ldap(const occ_spot *block, const occ_spot *provider)
{
    occ_spot user = occ_spot_at(block, "bindDN"), address = occ_spot_at(block, "url");
    occ_spot password = occ_spot_at(block, "bindPassword.name");
    occ_spot id = occ_spot_at(block, "attributes.id");

    (void)provider;
    if ((occ_is_set(&user) && occ_is_unset(&password)) ||
        (occ_is_unset(&user) && occ_is_set(&password))) {
        occ_deny(&user, "and bindPassword must both be set, or neither");
        occ_deny(&password, "and bindDN must both be set, or neither");
    }
    if (occ_demand(&address))
        check_ldap_url(block, &address);
    occ_check_reference(block, "bindPassword");
    occ_check_reference(block, "ca");
    if (occ_is_unset(&id))
        occ_deny(&id, "must name at least one attribute, such as dn");
}

static bool query_has(const occ_url *url, const char *text)
{
    return url->query.len && memmem(url->query.text, url->query.len, text, strlen(text));
}

static void check_keeps_request(const occ_spot *address, const occ_url *url)
{
    if (!query_has(url, "${url}") && !query_has(url, "${query}"))
        occ_deny_fault(address, "must have ${url} or ${query} in its query");
}

static void check_login_path(const occ_spot *address, const occ_url *url)
{
    occ_buffer path = {0};

    occ_url_unescape(&path, url->path, false);
    if (path.failed)
        occ_task_nomem(&address->inquiry->task);
    size_t tail = strlen("/authorize");
    if (path.len < tail || memcmp(path.data + path.len - tail, "/authorize", tail) != 0)
        occ_deny_fault(address, "must have a path that ends with /authorize");
    occ_buffer_free(&path);
}

static void check_request_header(const occ_spot *block, const occ_spot *provider)
{
    occ_spot headers = occ_spot_at(block, "headers"), login = occ_spot_at(block, "loginURL");
    occ_spot challenge = occ_spot_at(block, "challengeURL");
    occ_url url;

    (void)provider;
    occ_demand_reference(block, "ca");
    occ_demand(&headers);
    if (occ_is_unset(&challenge) && occ_is_unset(&login))
        occ_deny_as(block, "Required", "requestHeader needs a challengeURL or a loginURL");
    if (occ_is_set(&challenge) && check_url(&url, &challenge, false)) {
        challenge.trail.parent = NULL;
        check_keeps_request(&challenge, &url);
    }
    if (occ_is_set(&login) && check_url(&url, &login, false)) {
        check_keeps_request(&login, &url);
        check_login_path(&login, &url);
    }
}

static const struct provider_type {
    char name[14], block[14];
    bool challenges;
    void (*check)(const occ_spot *block, const occ_spot *provider);
} types[] = {
    {"BasicAuth", "basicAuth", true, check_basic_auth},
    {"GitHub", "github", false, check_github},
    {"GitLab", "gitlab", true, check_gitlab},
    {"Google", "google", false, check_google},
    {"HTPasswd", "htpasswd", true, check_htpasswd},
    {"Keystone", "keystone", true, check_keystone},
    {"LDAP", "ldap", true, check_ldap},
    {"OpenID", "openID", true, check_open_id},
    {"RequestHeader", "requestHeader", false, check_request_header},
};

static void check_block(const occ_spot *provider, const struct provider_type *type)
{
    occ_spot block = occ_spot_at(provider, type->block);

    /* The plugin leaves this one block out of its paths. */
    if (type->check == check_request_header)
        block.trail = provider->trail;
    if (occ_is_unset(&block))
        occ_deny_as(&block, "Required", "the type %s needs the block \"%s\"", type->name,
                    type->block);
    else if (occ_is_set(&block))
        type->check(&block, provider);
}

static void check_mapping_method(const occ_spot *provider)
{
    occ_spot method = occ_spot_at(provider, "mappingMethod");

    if (occ_is_set(&method) && !occ_spot_is(&method, "claim") && !occ_spot_is(&method, "lookup") &&
        !occ_spot_is(&method, "add"))
        occ_deny_as(&method, "NotSupported", "must be claim, lookup or add, not %s",
                    occ_spot_quote(&method));
}

static void deny_type(const occ_spot *type)
{
    occ_suggestion suggestion = {.word = occ_spot_text(type).text};
    occonfig_strings names = {0};

    for (size_t i = 0; i < OCC_COUNT(types); i++) {
        occ_suggest(&suggestion, types[i].name);
        OCC_APPEND(&type->inquiry->task, &names, types[i].name);
    }
    occ_deny_with_hint(type, occ_did_you_mean(type->inquiry, suggestion.best), "%s is none of %s",
                       occ_spot_quote(type), occ_task_join(&type->inquiry->task, &names, ", "));
}

bool occ_admit_identity_provider(const occ_spot *provider)
{
    occ_spot type = occ_spot_at(provider, "type");
    const struct provider_type *ours = NULL;

    check_mapping_method(provider);
    if (type.open)
        return false;
    for (size_t i = 0; i < OCC_COUNT(types); i++) {
        if (occ_spot_is(&type, types[i].name)) {
            ours = &types[i];
            continue;
        }
        occ_spot other = occ_spot_at(provider, types[i].block);
        other.trail = provider->trail;
        if (occ_is_set(&other))
            occ_deny(&other, "has the block \"%s\", which is only for the type %s", types[i].block,
                     types[i].name);
    }
    if (ours)
        check_block(provider, ours);
    else if (occ_demand(&type))
        deny_type(&type);
    return ours && ours->challenges;
}
