/* Asking a cluster what its user may do. */
#include <stdlib.h>

#include <occonfig/kind.h>

#include "object/object.h"
#include "reader/base/backend.h"
#include "reader/rbac/rights.h"

static void put_attributes(occ_builder *builder, const occ_right *right)
{
    if (occ_right_is_path(right)) {
        occ_open_map(builder, "nonResourceAttributes");
        occ_put_string(builder, "path", right->resource);
    } else {
        occ_open_map(builder, "resourceAttributes");
        occ_put_string(builder, "group", right->group);
        occ_put_string(builder, "resource", right->resource);
        occ_put_string(builder, "subresource", right->subresource);
        occ_put_string(builder, "name", right->name);
        occ_put_string(builder, "namespace", right->namespace_);
    }
    occ_put_string(builder, "verb", right->verbs);
    occ_close(builder);
}

/* Sends a review of `right`, or with NULL of who the user is. */
static occonfig_code ask(const occonfig_object **answer, occonfig_reader *reader,
                         const occ_right *right, occonfig_error **error)
{
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};
    occ_request request = {
        .verb = OCC_CREATE,
        .api_version = right ? "authorization.k8s.io/v1" : "authentication.k8s.io/v1",
        .resource = right ? "selfsubjectaccessreviews" : "selfsubjectreviews",
    };

    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", request.api_version);
    occ_put_string(&builder, "kind", right ? "SelfSubjectAccessReview" : "SelfSubjectReview");
    if (right) {
        occ_open_map(&builder, "spec");
        put_attributes(&builder, right);
        occ_close(&builder);
    }
    occ_close(&builder);

    *answer = NULL;
    occonfig_code code = occ_builder_finish(&request.body, &builder, error);
    if (code == OCCONFIG_OK)
        code = occ_reader_call(answer, reader, &request, error);
    occ_arena_free(&arena);
    return code;
}

static bool only_reads(const char *verb)
{
    return occ_streq(verb, "get") || occ_streq(verb, "list") || occ_streq(verb, "watch");
}

static occonfig_code allows(bool *allowed, const occ_right *right, void *reader,
                            occonfig_error **error)
{
    const occonfig_object *answer;
    occonfig_error *failure = NULL;
    occonfig_code code = ask(&answer, reader, right, &failure);
    occonfig_bool verdict =
        occonfig_value_bool(occonfig_value_find(occonfig_object_value(answer), "/status/allowed"));

    *allowed = verdict.value;
    if (code == OCCONFIG_EUNSUPPORTED) {
        *allowed = only_reads(right->verbs);
        code = OCCONFIG_OK;
    } else if (code != OCCONFIG_OK) {
        code = occ_error_copy(error, failure);
    } else if (!verdict.present) {
        code = occ_fail(error, OCCONFIG_ESERVER, "the answer to an access review has no verdict");
    }
    occonfig_error_free(failure);
    occonfig_object_unref(answer);
    return code;
}

/* Servers before Kubernetes 1.28 cannot say, and the missing rights matter more than the name. */
static occonfig_code identify(occ_buffer *user, void *reader, occonfig_error **error)
{
    const occonfig_object *answer;

    if (ask(&answer, reader, NULL, NULL) == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);
    const char *name = occ_string_at(occonfig_object_value(answer), "/status/userInfo/username");
    occ_buffer_puts(user, name ? name : "");
    occonfig_object_unref(answer);
    return OCCONFIG_OK;
}

occonfig_code occonfig_rbac_review(const occonfig_access **access, occonfig_reader *reader,
                                   const occonfig_need *needs, size_t count, occonfig_error **error)
{
    OCC_RESULT(access, error);
    OCC_REQUIRE(reader, error);
    if (count)
        OCC_REQUIRE(needs, error);

    occonfig_need *served = calloc(count + 1, sizeof *served);
    occonfig_code code = served ? OCCONFIG_OK : occ_fail_nomem(error);
    for (size_t i = 0; i < count && code == OCCONFIG_OK; i++) {
        served[i] = needs[i];
        code = occ_reader_served_name(&served[i].resource, reader,
                                      needs[i].group ? needs[i].group : OCCONFIG_GROUP, error);
    }
    if (code == OCCONFIG_OK)
        code = occ_ask_authority(access, &(occ_authority){allows, identify, reader}, served, count,
                                 error);
    free(served);
    return code;
}

occonfig_code occonfig_rbac_preflight(occonfig_reader *reader, const occonfig_need *needs,
                                      size_t count, occonfig_error **error)
{
    const occonfig_access *access;

    OCC_TRY(occonfig_rbac_review(&access, reader, needs, count, error));
    occonfig_code code =
        access->allowed ? OCCONFIG_OK : occ_fail(error, OCCONFIG_EFORBIDDEN, "%s", access->message);
    occonfig_access_free(access);
    return code;
}
