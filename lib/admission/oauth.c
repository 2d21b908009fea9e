#include "admission/kinds.h"
#include "formats/time.h"
#include "helper/index.h"

#define TIMEOUT "spec.tokenConfig.accessTokenInactivityTimeout"
#define SHORTEST_TIMEOUT_NS (300 * INT64_C(1000000000))

static bool is_malformed(const occonfig_value *timeout)
{
    int64_t nanos;

    return occ_is(timeout, OCCONFIG_TYPE_STRING) &&
           !occ_duration_parse(&nanos, timeout->string, timeout->len);
}

/* With a timeout that Go cannot read, in either object, the plugin does not recognize an OAuth at
 * all, and blames its type. */
bool occ_can_read_oauth(const occ_spot *root)
{
    static const char *const blamed[] = {"kind", "apiVersion"};
    const occ_review *review = root->inquiry->review;
    occ_spot timeout = occ_spot_at(root, TIMEOUT);
    const occonfig_value *culprit = timeout.value;
    bool is_old = !is_malformed(culprit) || review->operation == OCC_OPERATION_STATUS;

    if (is_old) {
        culprit =
            occonfig_value_find(review->old, "/spec/tokenConfig/accessTokenInactivityTimeout");
        timeout.place = root->place;
    }
    if (!is_malformed(culprit))
        return true;
    for (size_t i = 0; i < OCC_COUNT(blamed); i++) {
        occ_object_to(&timeout,
                      (occ_objection){.field = blamed[i], .reason = "FieldValueNotSupported"},
                      "the server cannot read the OAuth, as %s" TIMEOUT
                      " is %s and no duration such as 10m or 24h",
                      is_old ? "the old " : "",
                      occ_quote(root->inquiry, (occ_span){culprit->string, culprit->len}));
    }
    return false;
}

static void check_tokens(const occ_spot *root)
{
    occ_spot timeout = occ_spot_at(root, TIMEOUT);
    occ_spot max_age = occ_spot_at(root, "spec.tokenConfig.accessTokenMaxAgeSeconds");
    occ_span text = occ_spot_text(&timeout);
    int64_t nanos;

    if (occ_duration_parse(&nanos, text.text, text.len) && nanos < SHORTEST_TIMEOUT_NS)
        occ_deny_fault(&timeout, "must be at least 5m");
    /* The plugin keeps only 32 bits. */
    if (occonfig_value_int(max_age.value).value & INT64_C(0x80000000))
        occ_deny(&max_age, "must be from 0 to 2147483647");
}

static void check_name(const occ_spot *provider, occ_index *names)
{
    occ_spot name = occ_spot_at(provider, "name");
    occ_span text = occ_spot_text(&name);

    if (!occ_demand(&name))
        return;
    if (occ_span_is(text, ".") || occ_span_is(text, ".."))
        occ_deny_fault(&name, "is not allowed as a name");
    else if (memchr(text.text, '/', text.len) || memchr(text.text, '%', text.len) ||
             memchr(text.text, ':', text.len))
        occ_deny_fault(&name, "may not have '/', '%' or ':'");

    const occonfig_value *first = occ_index_get(names, text.text);
    if (!first)
        occ_index_put(&name.inquiry->task, names, text.text, name.value);
    else if (occonfig_value_equal(first, name.value))
        occ_deny_fault(&name, "is the name of an earlier provider too");
}

static void check_providers(const occ_spot *root)
{
    occ_spot list = occ_spot_at(root, "spec.identityProviders");
    const occonfig_value *redirect = NULL;
    size_t redirects = 0, challengers = 0;
    occ_index names = {0};

    for (size_t i = 0; i < occ_spot_count(&list); i++) {
        occ_spot provider = occ_spot_item(&list, i), type = occ_spot_at(&provider, "type");
        occ_spot url = occ_spot_at(&provider, "requestHeader.challengeURL");
        check_name(&provider, &names);
        challengers += occ_admit_identity_provider(&provider);
        if (occ_spot_is(&type, "RequestHeader") && occ_is_set(&url)) {
            redirects++;
            redirect = url.place;
        }
    }
    list.place = redirect;
    if (redirects > 1)
        occ_deny(&list, "only one provider may have a challengeURL");
    if (redirects && challengers)
        occ_deny(&list, "a challengeURL may not stand beside a provider of the type BasicAuth, "
                        "GitLab, HTPasswd, Keystone, LDAP or OpenID");
}

void occ_admit_oauth(const occ_spot *root)
{
    check_providers(root);
    check_tokens(root);
    occ_check_reference(root, "spec.templates.login");
    occ_check_reference(root, "spec.templates.providerSelection");
    occ_check_reference(root, "spec.templates.error");
}
