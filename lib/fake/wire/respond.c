/* The way of an HTTP request: read it, have the fake answer, and write that. */
#include "fake/wire/wire.h"

/* Subresources that a real server has. Any other is simply not found. */
static bool is_unmodelled(const occ_http *http)
{
    static const char others[] = "attach,binding,ephemeralcontainers,exec,finalize,log,portforward,"
                                 "proxy,resize";
    const char *name = http->request.subresource;

    if (occ_streq(name, "scale"))
        return occonfig_value_find(http->described.version, "/subresources/scale");
    return name && http->shelf && http->shelf->native && occ_words_have(others, name, strlen(name));
}

static occonfig_code find_resource(occ_http *http, occonfig_error **error)
{
    const occ_request *request = &http->request;
    occonfig_code code = OCCONFIG_OK;

    pthread_mutex_lock(&http->fake->lock);
    http->shelf = occ_store_route(&http->fake->store, request);
    if (http->shelf && (http->form == OCC_FORM_TABLE || request->subresource)) {
        code = occ_describe(&http->described, http->fake, http->shelf, error);
        occonfig_object_ref(http->described.holder);
    }
    pthread_mutex_unlock(&http->fake->lock);
    OCC_TRY(code);

    if (is_unmodelled(http))
        return occ_refuse(error, 405, "%s/%s is not modelled: it needs a real API server",
                          request->resource, request->subresource);
    if (http->given->read_only && !occ_http_is_get(http) &&
        !occ_shelf_is(http->shelf, OCC_KIND_VIRTUAL))
        return occ_refuse(error, 405, "cannot %s %s: this server is read-only",
                          occ_fake_verb(request), request->resource);
    return OCCONFIG_OK;
}

/* What the fake stores, but does not act on, would otherwise pass for working. */
static void warn_if_idle(const occ_request *request)
{
    if (occ_streq(request->group, "admissionregistration.k8s.io") && request->body &&
        request->verb != OCC_DELETE)
        occ_request_warn(request, "webhooks and admission policies are not modelled: this one is "
                                  "stored, and never run");
}

static occonfig_code write_reply(occ_http *http, const occ_reply *reply, occonfig_error **error)
{
    http->response.status = reply->status;
    if (reply->status >= 300)
        return occ_http_write_object(http, reply->object, error);
    warn_if_idle(&http->request);
    http->response.is_watch = http->request.verb == OCC_WATCH;
    if (http->response.is_watch)
        return OCCONFIG_OK;
    if (http->request.verb == OCC_LIST)
        return occ_http_write_list(http, reply->object, error);
    if (reply->object)
        return occ_http_write_object(http, reply->object, error);
    occ_buffer_puts(&http->out,
                    "{\"apiVersion\":\"v1\",\"kind\":\"Status\",\"status\":\"Success\"}");
    return OCCONFIG_OK;
}

static occonfig_code serve_resource(occ_http *http, occonfig_error **error)
{
    const occ_exchange exchange = {http->fake, &http->user, &http->request};
    occ_reply reply = {0};

    OCC_TRY(find_resource(http, error));
    if (!occ_http_is_get(http))
        OCC_TRY(occ_http_read_body(http, error));

    occonfig_code code = http->request.verb == OCC_WATCH
                             ? occ_http_open_watch(&reply, http, error)
                             : occ_fake_perform(&reply, &exchange, error);
    if (code == OCCONFIG_OK)
        code = write_reply(http, &reply, error);
    occonfig_object_unref(reply.object);
    return code;
}

static occonfig_code serve(occ_http *http, occonfig_error **error)
{
    if (http->given->body_len > OCCONFIG_HTTP_MAX_BODY)
        return occ_refuse(error, 413, OCC_BODY_TOO_LONG);
    OCC_TRY(occ_http_prepare(http->fake, http->given->read_only, error));
    OCC_TRY(occ_http_read_target(http, error));
    OCC_TRY(occ_http_read_user(http, error));
    OCC_TRY(occ_http_read_request(http, error));
    return http->request.path ? occ_http_serve_path(http, error) : serve_resource(http, error);
}

static occonfig_code respond(occ_http *http, occonfig_error **error)
{
    occonfig_http_response *response = &http->response;
    occonfig_error *refusal = NULL;

    if (serve(http, &refusal) != OCCONFIG_OK) {
        bool is_out_of_memory = occonfig_error_code(refusal) == OCCONFIG_ENOMEM;

        http->out.len = 0;
        http->content_type = OCC_JSON_TYPE;
        response->is_watch = false;
        response->status = occ_add_status(&http->out, refusal);
        occonfig_error_free(refusal);
        if (is_out_of_memory)
            return occ_fail_nomem(error);
    }
    OCC_TRY(occ_http_set_headers(http, error));
    response->body = response->is_watch ? "" : occ_buffer_text(&http->out);
    response->body_len = http->out.len;
    return http->out.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

occonfig_code occonfig_fake_respond(occonfig_http_response **response, occonfig_fake *fake,
                                    const occonfig_http_request *request, occonfig_error **error)
{
    occonfig_http_request given;

    OCC_RESULT(response, error);
    OCC_REQUIRE(fake, error);
    OCC_REQUIRE(request, error);
    OCC_TRY(occ_options_read(&given, sizeof given, request, error));
    OCC_REQUIRE(given.method, error);
    OCC_REQUIRE(given.target, error);
    if (given.body_len)
        OCC_REQUIRE(given.body, error);

    occ_http *http = occ_shared_new(sizeof *http);
    if (!http)
        return occ_fail_nomem(error);
    http->fake = occ_fake_ref(fake);
    http->given = &given;
    http->request.warnings = &http->warnings;
    http->content_type = OCC_JSON_TYPE;

    occonfig_code code = respond(http, error);
    http->given = NULL;
    if (code == OCCONFIG_OK)
        *response = &http->response;
    else
        occonfig_http_response_free(&http->response);
    return code;
}

void occonfig_http_response_free(occonfig_http_response *response)
{
    occ_http *http = (occ_http *)response;

    if (!http)
        return;
    if (http->stream)
        http->stream->close(http->stream);
    occonfig_object_unref(http->described.holder);
    occ_buffer_free(&http->warnings);
    occ_buffer_free(&http->out);
    occ_buffer_free(&http->query);
    occonfig_fake_free(http->fake);
    occ_shared_unref(http);
}
