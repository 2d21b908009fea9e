#include "admission/kinds.h"
#include "cel/check.h"

typedef enum expression_sort {
    MAPPING,
    CLAIM_RULE,
    USER_RULE,
} expression_sort;

/* What an expression selects of its claims. One that does not compile selects nothing, and one
 * that cannot be read gets the benefit of the doubt. */
typedef struct selections {
    bool email, email_verified;
} selections;

static selections check_expression(const occ_spot *expression, expression_sort sort)
{
    selections found = {.email_verified = expression->open && !expression->value};
    occ_arena scratch = {0};
    occonfig_error *error = NULL;
    occ_cel_facts facts;

    if (!occ_is_set(expression))
        return found;
    occonfig_code code =
        occ_cel_check_claims(&facts, &scratch, occ_spot_text(expression),
                             sort == USER_RULE ? OCC_CEL_USER : OCC_CEL_CLAIMS, &error);
    if (occonfig_error_code(error) == OCCONFIG_ENOMEM)
        occ_task_nomem(&expression->inquiry->task);
    else if (code == OCCONFIG_ELIMIT)
        occ_leave_unchecked_as(expression, "NotCompiled", "%s", occonfig_error_message(error));
    else if (code != OCCONFIG_OK)
        occ_deny(expression, "does not compile: %s", occonfig_error_message(error));
    else if (sort != MAPPING && !facts.is_bool)
        occ_deny_with_hint(expression,
                           sort == CLAIM_RULE ? "a claim has no type, so write claims.x == true"
                                              : NULL,
                           "must be of the type bool");
    else
        found = (selections){occ_cel_selects(&facts, "email"),
                             occ_cel_selects(&facts, "email_verified")};
    found.email_verified |= code == OCCONFIG_ELIMIT;
    occonfig_error_free(error);
    occ_arena_free(&scratch);
    return found;
}

static selections check_expression_at(const occ_spot *from, const char *path, expression_sort sort)
{
    occ_spot expression = occ_spot_at(from, path);

    if (sort != MAPPING && occ_is_unset(&expression))
        occ_deny(&expression, "must be an expression of the type bool");
    return check_expression(&expression, sort);
}

static void check_oidc_provider(const occ_spot *provider)
{
    occ_spot mappings = occ_spot_at(provider, "claimMappings");
    bool verifies = false;

    check_expression_at(&mappings, "uid.expression", MAPPING);
    OCC_EACH_SPOT (extra, &mappings, "extra")
        verifies |= check_expression_at(&extra, "valueExpression", MAPPING).email_verified;
    if (!occ_since(provider, 5, 0))
        return;

    check_expression_at(&mappings, "groups.expression", MAPPING);
    OCC_EACH_SPOT (rule, provider, "claimValidationRules") {
        occ_spot type = occ_spot_at(&rule, "type");
        if (occ_spot_is(&type, "CEL"))
            verifies |= check_expression_at(&rule, "cel.expression", CLAIM_RULE).email_verified;
    }
    OCC_EACH_SPOT (rule, provider, "userValidationRules")
        check_expression_at(&rule, "expression", USER_RULE);

    occ_spot username = occ_spot_at(&mappings, "username.expression");
    selections used = check_expression(&username, MAPPING);
    if (used.email && !used.email_verified && !verifies)
        occ_deny(&username, "uses claims.email, so it, an extra mapping or a claim rule must use "
                            "claims.email_verified");
}

static void check_webhook(const occ_spot *spec)
{
    occ_spot webhook = occ_spot_at(spec, "webhookTokenAuthenticator");
    occ_spot type = occ_spot_at(spec, "type");

    if (!occ_is_set(&type) || occ_spot_is(&type, "None") || occ_spot_is(&type, "IntegratedOAuth"))
        occ_check_reference(&webhook, "kubeConfig");
    else if (occ_is_set(&webhook))
        occ_deny(&webhook, "may not be set with the type %s", occ_spot_quote(&type));
}

void occ_admit_authentication(const occ_spot *root)
{
    occ_spot spec = occ_spot_at(root, "spec");

    check_webhook(&spec);
    occ_check_reference(&spec, "oauthMetadata");
    OCC_EACH_SPOT (provider, &spec, "oidcProviders") {
        if (occ_since(root, 4, 20))
            check_oidc_provider(&provider);
    }
}

void occ_admit_authentication_status(const occ_spot *root)
{
    occ_check_reference(root, "status.integratedOAuthMetadata");
}
