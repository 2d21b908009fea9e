/* What the fake knows of a shelf's kind: from its schema, a stored CRD, or Kubernetes' tables. */
#include <stdio.h>

#include <occonfig/kind.h>
#include <occonfig/parse.h>

#include "codec/codec.h"
#include "fake/write.h"
#include "formats/checks.h"

const occonfig_object *occ_fake_crd_of(const occonfig_fake *fake, const occ_shelf *shelf)
{
    const occ_shelf *crds = occ_store_find_kind(&fake->store, OCC_CRD_API_VERSION, OCC_CRD_KIND);
    char name[320];

    snprintf(name, sizeof name, "%s.%.*s", shelf->resource, (int)strcspn(shelf->api_version, "/"),
             shelf->api_version);
    return shelf->native ? NULL : occ_shelf_get(crds, NULL, name);
}

occonfig_code occ_fake_serves(bool *served, occonfig_fake *fake, const occ_shelf *shelf,
                              occonfig_error **error)
{
    const occ_model *model;

    *served = !shelf->hidden;
    if (!occ_in_group(shelf->api_version, OCCONFIG_GROUP) || occ_shelf_len(shelf) ||
        occ_fake_crd_of(fake, shelf))
        return OCCONFIG_OK;
    OCC_TRY(occ_schema_find(&model, fake->options.schema, shelf->api_version, shelf->kind, error));
    *served = *served && model;
    return OCCONFIG_OK;
}

occ_native_type occ_type_of(const occ_shelf *shelf)
{
    return shelf->native ? shelf->native->type : OCC_NATIVE_JSON;
}

/* A model for the field manager alone. A kind that nothing describes takes any field. */
static occonfig_code make_model(occ_shelf *shelf, occ_arena *arena, occonfig_error **error)
{
    const occ_native_kind kind = {.type = occ_type_of(shelf)};
    const char *slash = strchr(shelf->api_version, '/');
    const occonfig_value *source;
    occ_model model = {
        .group = occ_strndup(arena, shelf->api_version, slash ? slash - shelf->api_version : 0),
        .version = slash ? slash + 1 : shelf->api_version,
        .kind = shelf->kind,
        .has_status = shelf->has_status,
    };

    OCC_TRY(occ_native_openapi(&source, arena, &kind, error));
    OCC_TRY(occ_node_read(&model.root, arena, source, true, NULL, error));
    OCC_TRY(occ_node_of_metadata(&model.metadata, arena, error));
    shelf->model = model.group ? occ_memdup(arena, &model, sizeof model) : NULL;
    return shelf->model ? OCCONFIG_OK : occ_fail_nomem(error);
}

/* Keeps a reference to the schema if it has the shelf's kind. */
static occonfig_code try_schema(occ_shelf *shelf, const occonfig_schema *schema,
                                occonfig_error **error)
{
    OCC_TRY(occ_schema_find(&shelf->model, schema, shelf->api_version, shelf->kind, error));
    if (shelf->model)
        shelf->schema = occonfig_schema_ref(schema);
    return OCCONFIG_OK;
}

occonfig_code occ_write_learn_kind(occ_write *write)
{
    occ_shelf *shelf = write->shelf;
    const occonfig_schema *loaded;

    if (!shelf->model)
        OCC_TRY(try_schema(shelf, write->fake->options.schema, write->error));

    const occonfig_object *crd = shelf->model ? NULL : occ_fake_crd_of(write->fake, shelf);
    if (crd) {
        OCC_TRY(
            occonfig_schema_from_crds(&loaded, &(occonfig_objects){1, &crd}, NULL, write->error));
        occonfig_code code = try_schema(shelf, loaded, write->error);
        occonfig_schema_unref(loaded);
        OCC_TRY(code);
    }
    return shelf->model ? OCCONFIG_OK : make_model(shelf, &write->fake->store.arena, write->error);
}

/* Metadata. Its rules are the same for every kind but for the name, so the validator judges it as
 * that of a custom object which has nothing else. */

#define BARE_VERSION "bare.invalid/v1"

static occonfig_code load_bare_schema(occonfig_fake *fake, occonfig_error **error)
{
    static const char text[] =
        "{\"apiVersion\":\"" OCC_CRD_API_VERSION "\",\"kind\":\"" OCC_CRD_KIND "\",\"spec\":{"
        "\"group\":\"bare.invalid\",\"scope\":\"Namespaced\","
        "\"names\":{\"kind\":\"Bare\",\"plural\":\"bares\"},\"versions\":[{\"name\":\"v1\","
        "\"served\":true,\"schema\":{\"openAPIV3Schema\":{\"type\":\"object\"}}}]}}";
    const occonfig_object *crd;

    OCC_TRY(occonfig_parse(&crd, text, sizeof text - 1, NULL, error));
    occonfig_code code =
        occonfig_schema_from_crds(&fake->bare_schema, &(occonfig_objects){1, &crd}, NULL, error);
    occonfig_object_unref(crd);
    return code;
}

static const char *check_segment(const char *text, size_t len)
{
    if (len <= 2 && strspn(text, ".") == len)
        return "must not be . or ..";
    return strpbrk(text, "/%") || strlen(text) != len ? "must have no / or %" : NULL;
}

static void check_name(occ_write *write, const occonfig_value *name)
{
    unsigned traits = write->shelf->native ? write->shelf->native->traits : OCC_KIND_NAME_SEGMENT;
    occ_format_check *check = traits & OCC_KIND_NAME_SEGMENT ? check_segment
                              : traits & OCC_KIND_NAME_LABEL ? occ_check_dns1123_label
                              : traits & OCC_KIND_NAME_HOST  ? occ_check_dns1035_label
                                                             : occ_check_dns1123_subdomain;
    const char *fault = name ? check(name->string, name->len) : NULL;

    if (!name)
        occ_add_cause(write, "FieldValueRequired", "metadata.name", "the object needs a name");
    else if (fault)
        occ_add_cause_at(write, name, "FieldValueInvalid", "metadata.name",
                         occ_graft_format(&write->graft, "\"%.80s\" %s", name->string, fault));
}

static const occonfig_value *as_bare(occ_graft *graft, const occonfig_value *root)
{
    const occonfig_value *metadata = occonfig_value_get(root, "metadata");
    size_t mark = occ_graft_mark(graft);

    metadata = occ_graft_set(graft, metadata, "name", occ_graft_string(graft, "bare"));
    metadata = occ_graft_set(graft, metadata, "generateName", NULL);
    occ_push_named(graft, "apiVersion", occ_graft_string(graft, BARE_VERSION));
    occ_push_named(graft, "kind", occ_graft_string(graft, "Bare"));
    occ_push_named(graft, "metadata", occ_graft_set(graft, metadata, "managedFields", NULL));
    return occ_pop_map(graft, mark, root);
}

occonfig_code occ_check_object_meta(occ_write *write, const occonfig_value *root)
{
    occonfig_validate_options options = {.size = sizeof options};
    const occonfig_verdict *verdict;

    if (!write->fake->bare_schema)
        OCC_TRY(load_bare_schema(write->fake, write->error));
    if (write->old && !write->seed) {
        options.request = OCCONFIG_REQUEST_UPDATE;
        OCC_TRY(occ_object_wrap(&options.old, write->owner,
                                as_bare(&write->graft, write->old->root), NULL, write->error));
    } else {
        check_name(write, occonfig_value_find(root, "/metadata/name"));
    }
    OCC_TRY(occ_write_validate(&verdict, write, write->fake->bare_schema,
                               as_bare(&write->graft, root), &options));
    occ_add_causes(write, verdict->causes);
    return OCCONFIG_OK;
}
