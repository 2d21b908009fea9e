#include "admission/kinds.h"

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
            occ_leave_unchecked(&provider, "its expressions are not type-checked");
    }
}

void occ_admit_authentication_status(const occ_spot *root)
{
    occ_check_reference(root, "status.integratedOAuthMetadata");
}
