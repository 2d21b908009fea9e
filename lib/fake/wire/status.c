/* An error as the Status that a server would send. */
#include "codec/json.h"
#include "fake/wire/wire.h"

static int status_of(const occonfig_error *cause)
{
    if (occonfig_error_http_status(cause))
        return occonfig_error_http_status(cause);
    switch (occonfig_error_code(cause)) {
    case OCCONFIG_EARGUMENT:
    case OCCONFIG_ESYNTAX:
    case OCCONFIG_EKIND:
    case OCCONFIG_ETYPE:
        return 400;
    case OCCONFIG_ELIMIT:
        return 413;
    case OCCONFIG_EUNSUPPORTED:
        return 415;
    case OCCONFIG_EINVALID:
        return 422;
    case OCCONFIG_ECONNECT:
        return 503;
    case OCCONFIG_ETIMEOUT:
        return 504;
    default:
        return 500;
    }
}

static const char *reason_for(int status)
{
    static const struct {
        short status;
        char reason[22];
    } reasons[] = {
        {401, "Unauthorized"},
        {403, "Forbidden"},
        {404, "NotFound"},
        {405, "MethodNotAllowed"},
        {409, "Conflict"},
        {410, "Expired"},
        {413, "RequestEntityTooLarge"},
        {415, "UnsupportedMediaType"},
        {422, "Invalid"},
        {429, "TooManyRequests"},
        {503, "ServiceUnavailable"},
        {504, "Timeout"},
    };

    for (size_t i = 0; i < OCC_COUNT(reasons); i++)
        if (reasons[i].status == status)
            return reasons[i].reason;
    return status < 500 ? "BadRequest" : "InternalError";
}

/* Clients tell an invalid field, and a version from the future, by the cause. */
static void put_details(occ_builder *builder, const occonfig_error *cause)
{
    const char *message = occonfig_error_message(cause), *field = occonfig_error_field(cause);

    if (!field && !occ_starts_with(message, OCC_FUTURE_VERSION))
        return;
    if (field && occ_starts_with(message, field) && occ_starts_with(message + strlen(field), ": "))
        message += strlen(field) + strlen(": ");
    occ_open_map(builder, "details");
    occ_open_list(builder, "causes");
    occ_open_map(builder, NULL);
    occ_put_string(builder, "reason", field ? "FieldValueInvalid" : "ResourceVersionTooLarge");
    occ_put_string(builder, "message", message);
    occ_put_string(builder, "field", field);
    occ_close(builder);
    occ_close(builder);
    occ_close(builder);
}

int occ_add_status(occ_buffer *out, const occonfig_error *cause)
{
    int status = status_of(cause);
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};
    const occonfig_value *root;

    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", "v1");
    occ_put_string(&builder, "kind", "Status");
    occ_put_string(&builder, "status", "Failure");
    occ_put_string(&builder, "message", occonfig_error_message(cause));
    occ_put_string(&builder, "reason", reason_for(status));
    put_details(&builder, cause);
    occ_put_int(&builder, "code", status);
    occ_close(&builder);
    if (occ_builder_finish(&root, &builder, NULL) == OCCONFIG_OK)
        occ_json_write(out, root, false);
    else
        out->failed = true;
    occ_arena_free(&arena);
    return status;
}
