/* The tokens of service accounts. They are random text, and the fake remembers whose each is. */
#include <errno.h>
#include <sys/random.h>
#include <time.h>

#include "fake/write.h"

enum {
    TOKEN_BYTES = 24,
    SHORTEST_LIFE = 600, /* seconds */
};

static occonfig_code remember(occ_write *write, const occonfig_value *token, int64_t expiry)
{
    occ_graft *graft = &write->graft;
    const char *namespace_ = write->request->namespace_;
    const occonfig_value *root = occ_graft_set_in(graft, NULL, "metadata", "name", token);
    const char *user =
        occ_graft_format(graft, "system:serviceaccount:%s:%s", namespace_, write->name);
    const occonfig_object *record;

    root = occ_graft_set(graft, root, "user", occ_graft_string(graft, user));
    root = occ_graft_set(graft, root, "account", occ_old_at(write, "/metadata"));
    root = occ_graft_set(graft, root, "expiry", occ_graft_int(graft, expiry));
    if (graft->failed)
        return occ_fail_nomem(write->error);
    OCC_TRY(occonfig_object_from_value(&record, root, write->error));

    occonfig_code code = occ_shelf_put(&write->fake->tokens, record, write->error);
    occonfig_object_unref(record);
    return code;
}

const char *occ_fake_token_user(const occonfig_fake *fake, const char *token)
{
    const occonfig_value *record = occonfig_object_value(occ_shelf_get(&fake->tokens, NULL, token));
    const occonfig_object *account = occ_shelf_get(
        occ_store_find_kind(&fake->store, "v1", "ServiceAccount"),
        occ_string_at(record, "/account/namespace"), occ_string_at(record, "/account/name"));
    int64_t now = fake->options.now ? fake->options.now : time(NULL);

    if (!account ||
        !occ_streq(occ_string_at(account->root, "/metadata/uid"),
                   occ_string_at(record, "/account/uid")) ||
        now >= occonfig_value_int(occonfig_value_get(record, "expiry")).value)
        return NULL;
    return occ_string_at(record, "/user");
}

occonfig_code occ_write_token(occ_write *write)
{
    const occonfig_value *root = write->request->body;
    occ_graft *graft = &write->graft;
    unsigned char bytes[TOKEN_BYTES];
    char expiry[OCC_TIME_SIZE];

    OCC_TRY(
        occ_decode_body(&root, write, occ_native_find("authentication.k8s.io/v1", "TokenRequest")));
    if (!write->old)
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
    if (!occ_is_nothing(occonfig_value_find(root, "/spec/boundObjectRef")))
        return occ_write_refuse(write, 400, "BadRequest",
                                "a token that is bound to an object is not modelled");

    int64_t life = occonfig_value_int(occonfig_value_find(root, "/spec/expirationSeconds")).value;
    if (life < SHORTEST_LIFE || life > (int64_t)1 << 32)
        occ_add_cause(write, "FieldValueInvalid", "spec.expirationSeconds",
                      "must be from 10 minutes to 2^32 seconds");
    OCC_TRY(occ_write_check_causes(write));
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return occ_fail_errno(write->error, NULL, "cannot make a token", errno);
    for (size_t i = 0; i < sizeof bytes; i++)
        occ_buffer_printf(&graft->text, "%02x", bytes[i]);

    const occonfig_value *token = occ_graft_text(graft);
    if (!write->request->dry_run)
        OCC_TRY(remember(write, token, write->seconds + life));
    root = occ_graft_set_in(graft, root, "metadata", "name", occ_old_at(write, "/metadata/name"));
    root = occ_graft_set_in(graft, root, "metadata", "namespace",
                            occ_old_at(write, "/metadata/namespace"));
    root = occ_graft_set_in(graft, root, "status", "token", token);
    root =
        occ_graft_set_in(graft, root, "status", "expirationTimestamp",
                         occ_graft_string(graft, occ_time_format(expiry, write->seconds + life)));
    return occ_write_answer(write, 201, root);
}
