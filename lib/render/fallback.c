/* A back end that wraps a reader, and completes the Infrastructure of a cluster that was installed
 * before it had a platformStatus. */
#include "helper/cursor.h"
#include "object/object.h"
#include "reader/base/backend.h"
#include "render/platform.h"
#include "value/patch.h"

#define MARK "/metadata/annotations/occonfig~1platform-status-from"

static bool is_blank(const occonfig_value *value)
{
    return occ_is_nothing(value) || (value->type == OCCONFIG_TYPE_STRING && !value->len);
}

static const char *platform_type(const occonfig_value *infrastructure)
{
    const char *type = occ_string_at(infrastructure, "/status/platformStatus/type");
    return occ_is_empty(type) ? occ_string_at(infrastructure, "/status/platform") : type;
}

/* A wrong type is left for the caller to find. */
static bool is_incomplete(const occonfig_value *infrastructure)
{
    const occonfig_value *status = occonfig_value_get(infrastructure, "status");
    const occonfig_value *whole = occonfig_value_get(status, "platformStatus");
    const occ_install_platform *platform = occ_install_platform_of(platform_type(infrastructure));

    if (!occ_is(whole, OCCONFIG_TYPE_MAP))
        return occ_is_nothing(whole) &&
               (occ_is_nothing(status) || occ_is(status, OCCONFIG_TYPE_MAP));
    if (is_blank(occonfig_value_get(whole, "type")))
        return true;
    if (!platform || !(platform->traits & OCC_ALWAYS_HAS_STATUS))
        return false;

    const occonfig_value *part = occonfig_value_get(whole, platform->member);
    if (!occ_is(part, OCCONFIG_TYPE_MAP))
        return occ_is_nothing(part);
    return !part->len ||
           (platform == &occ_install_aws && is_blank(occonfig_value_get(part, "region")));
}

/* A merge patch of what `own` lacks. */
static void put_lacking(occ_builder *out, const occonfig_value *rendered, const occonfig_value *own)
{
    OCC_EACH_MEMBER (member, rendered) {
        const occonfig_value *found = occonfig_value_get(own, member->key.string);
        if (is_blank(found)) {
            occ_put_value(out, member->key.string, &member->value);
        } else if (occ_is(found, OCCONFIG_TYPE_MAP)) {
            occ_open_map(out, member->key.string);
            put_lacking(out, &member->value, found);
            occ_close(out);
        }
    }
}

static occonfig_code render_status(const occonfig_value **status, occ_install *install,
                                   const occonfig_value *infrastructure, occonfig_error **error)
{
    const char *type = platform_type(infrastructure);
    occ_builder out = {.arena = &install->arena};

    occ_install_adopt_infra_id(install, infrastructure);
    occ_open_map(&out, NULL);
    occ_put_platform_status(&out, install);
    occ_close(&out);
    OCC_TRY(occ_builder_finish(status, &out, error));
    OCC_TRY(occ_install_check(install, error));
    if (!occ_is_empty(type) && !occ_streq(type, install->platform->type))
        return occ_fail(error, OCCONFIG_EMISMATCH,
                        "the cluster's platform is %s, and the install-config's is %s", type,
                        install->platform->type);
    return OCCONFIG_OK;
}

static occonfig_code put_completed(occ_builder *out, occ_install *install,
                                   const occonfig_value *infrastructure, occonfig_error **error)
{
    const occonfig_value *status, *patch, *completed;
    occ_builder lacking = {.arena = &install->arena};

    OCC_TRY(render_status(&status, install, infrastructure, error));
    occ_open_map(&lacking, NULL);
    occ_open_map(&lacking, "metadata");
    occ_open_map(&lacking, "annotations");
    occ_put_string(&lacking, OCCONFIG_FALLBACK_ANNOTATION,
                   OCC_INSTALL_NAMESPACE "/" OCC_INSTALL_CONFIG_MAP);
    occ_close(&lacking);
    occ_close(&lacking);
    occ_open_map(&lacking, "status");
    occ_open_map(&lacking, "platformStatus");
    put_lacking(&lacking, status, occonfig_value_find(infrastructure, "/status/platformStatus"));
    occ_close(&lacking);
    occ_close(&lacking);
    occ_close(&lacking);
    OCC_TRY(occ_builder_finish(&patch, &lacking, error));
    OCC_TRY(occ_value_patch(&completed, &install->arena, infrastructure, patch, error));
    occ_put_value(out, NULL, completed);
    return OCCONFIG_OK;
}

static occonfig_code put_infrastructure(occ_builder *out, const occonfig_value *infrastructure,
                                        const occonfig_object *config_map, occonfig_error **error)
{
    occ_install install;

    if (!is_incomplete(infrastructure)) {
        occ_put_value(out, NULL, infrastructure);
        return OCCONFIG_OK;
    }
    occonfig_code code = occ_install_open(&install, config_map, OCC_FOR_CLUSTER, NULL, error);
    if (code == OCCONFIG_OK)
        code = put_completed(out, &install, infrastructure, error);
    occ_install_close(&install);
    return code;
}

static occonfig_code put_list(occ_builder *out, const occonfig_object *list,
                              const occonfig_object *config_map, occonfig_error **error)
{
    occ_open_map(out, NULL);
    OCC_EACH_MEMBER (member, list->root) {
        occ_put_key(out, member);
        if (!occ_streq(member->key.string, "items")) {
            occ_put_value(out, NULL, &member->value);
            continue;
        }
        occ_open_list(out, NULL);
        OCC_EACH_ITEM (item, &member->value)
            OCC_TRY(put_infrastructure(out, item, config_map, error));
        occ_close(out);
    }
    occ_close(out);
    return OCCONFIG_OK;
}

static occonfig_code complete(occ_reply *reply, const occonfig_object *config_map,
                              occonfig_error **error)
{
    const occonfig_object *completed;
    occ_draft draft;
    occ_builder *out = occ_draft_begin(&draft);
    occonfig_code code = occonfig_object_is_list(reply->object)
                             ? put_list(out, reply->object, config_map, error)
                             : put_infrastructure(out, reply->object->root, config_map, error);

    if (code != OCCONFIG_OK) {
        occ_draft_discard(&draft);
        return code;
    }
    OCC_TRY(occ_draft_finish(&completed, &draft, error));
    occonfig_object_unref(reply->object);
    reply->object = completed;
    return OCCONFIG_OK;
}

static bool needs_completing(const occonfig_object *answer)
{
    for (size_t i = 0; i < answer->item_count; i++) {
        if (is_incomplete(answer->items[i].root))
            return true;
    }
    return !occonfig_object_is_list(answer) && is_incomplete(answer->root);
}

/* A missing ConfigMap is no failure, but leaves an error to release. */
static occonfig_code fall_back(occ_reply *reply, occonfig_reader *reader, const occ_scope *scope,
                               occonfig_error **error)
{
    const occ_request request = {
        .verb = OCC_GET,
        .api_version = "v1",
        .resource = "configmaps",
        .namespace_ = OCC_INSTALL_NAMESPACE,
        .name = OCC_INSTALL_CONFIG_MAP,
        .scope = scope,
    };
    const occonfig_object *config_map = NULL;
    occonfig_code code = occ_reader_call(&config_map, reader, &request, error);

    if (code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED)
        return OCCONFIG_OK;
    if (code == OCCONFIG_OK)
        code = complete(reply, config_map, error);
    occonfig_object_unref(config_map);
    return occ_error_wrap(error, code, code,
                          "cannot fill status.platformStatus from " OCC_INSTALL_CONFIG_MAP);
}

static bool is_for_infrastructure(const occ_request *request)
{
    return occ_streq(request->group, OCCONFIG_GROUP) &&
           occ_streq(request->resource, "infrastructures");
}

static occonfig_code perform_unmarked(occ_reply *reply, occonfig_reader *reader,
                                      const occ_request *request, occonfig_error **error)
{
    occ_request unmarked = *request;
    occ_arena arena = {0};
    occonfig_code code = occ_value_remove(&unmarked.body, &arena, request->body, MARK, error);

    if (code == OCCONFIG_OK)
        code = occ_reader_perform(reply, reader, &unmarked, error);
    occ_arena_free(&arena);
    return code;
}

static occonfig_code perform(occ_reply *reply, void *self, const occ_request *request,
                             occonfig_error **error)
{
    if (is_for_infrastructure(request) && occ_string_at(request->body, MARK))
        return perform_unmarked(reply, self, request, error);
    OCC_TRY(occ_reader_perform(reply, self, request, error));
    if (!is_for_infrastructure(request) ||
        (request->verb != OCC_GET && request->verb != OCC_LIST) || reply->status != 200 ||
        !reply->object || !needs_completing(reply->object))
        return OCCONFIG_OK;

    occonfig_error *failure = NULL;
    occonfig_code code = fall_back(reply, self, request->scope, &failure);
    if (code != OCCONFIG_OK) {
        occ_error_copy(error, failure);
        occonfig_object_unref(reply->object);
        *reply = (occ_reply){0};
    }
    occonfig_error_free(failure);
    return code;
}

/* Completing an event would block whoever reads the stream. */
static occonfig_code open_stream(occ_stream **stream, void *self, const occ_request *request,
                                 occonfig_error **error)
{
    if (is_for_infrastructure(request))
        return occ_fail(error, OCCONFIG_EUNSUPPORTED, "this reader polls for Infrastructure");
    return occ_reader_open(stream, self, request, error);
}

static void close_wrapped(void *self)
{
    occonfig_reader_close(self);
}

static occonfig_code open_channel(occ_channel **channel, void *self, occonfig_error **error)
{
    return occ_reader_open_channel(channel, self, error);
}

static const char *server_of_wrapped(void *self)
{
    return occonfig_reader_server(self);
}

occonfig_code occonfig_fallback_open(occonfig_reader **wrapper, occonfig_reader *reader,
                                     occonfig_error **error)
{
    static const occ_backend backend = {
        .perform = perform,
        .open = open_stream,
        .close = close_wrapped,
        .open_channel = open_channel,
        .server = server_of_wrapped,
    };

    OCC_RESULT(wrapper, error);
    OCC_REQUIRE(reader, error);
    OCC_TRY(occ_reader_new(wrapper, &backend, occ_reader_ref(reader),
                           occonfig_reader_namespace(reader), error));

    const occ_logger *logger = &occ_reader_scope(reader)->logger;
    occonfig_reader_set_log(*wrapper, logger->level, logger->callback, logger->data);
    return OCCONFIG_OK;
}

bool occonfig_fallback_used(const occonfig_object *infrastructure)
{
    return occ_string_at(occonfig_object_value(infrastructure), MARK) != NULL;
}
