/* What every write goes through: validation, the metadata that a server owns, and the commit. */
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include <occonfig/kind.h>
#include <occonfig/validate.h>

#include "fake/fake.h"
#include "formats/time.h"
#include "schema/model/schema.h"

enum {
    MAX_CAUSES = 10, /* in one message */
};

typedef struct crd_name {
    char text[320];
} crd_name;

static crd_name crd_name_of(const occ_shelf *shelf)
{
    crd_name name;

    snprintf(name.text, sizeof name.text, "%s.%.*s", shelf->resource,
             (int)strcspn(shelf->api_version, "/"), shelf->api_version);
    return name;
}

/* The stored CRD that defines a shelf, or NULL. */
static const occonfig_object *crd_of(const occonfig_fake *fake, const occ_shelf *shelf)
{
    const occ_shelf *crds = occ_store_find_kind(&fake->store, OCC_CRD_API_VERSION, OCC_CRD_KIND);
    return occ_shelf_get(crds, NULL, crd_name_of(shelf).text);
}

occonfig_code occ_fake_serves(bool *served, occonfig_fake *fake, const occ_shelf *shelf,
                              occonfig_error **error)
{
    const occ_model *model;

    *served = !shelf->hidden;
    if (!occ_in_group(shelf->api_version, OCCONFIG_GROUP) || occ_shelf_len(shelf) ||
        crd_of(fake, shelf))
        return OCCONFIG_OK;
    OCC_TRY(occ_schema_find(&model, fake->options.schema, shelf->api_version, shelf->kind, error));
    *served = *served && model;
    return OCCONFIG_OK;
}

/* A new reference to the schema that has the shelf's kind, or NULL. */
static occonfig_code schema_of(const occonfig_schema **schema, const occ_write *write,
                               occonfig_error **error)
{
    const occonfig_object *crd = crd_of(write->fake, write->shelf);
    const occ_model *model;

    *schema = NULL;
    if (write->part == OCC_WRITE_DELETION ||
        (write->part == OCC_WRITE_SEED && write->fake->options.unchecked_seeds))
        return OCCONFIG_OK;
    OCC_TRY(occ_schema_find(&model, write->fake->options.schema, write->shelf->api_version,
                            write->shelf->kind, error));
    if (model)
        *schema = occonfig_schema_ref(write->fake->options.schema);
    else if (crd)
        OCC_TRY(occonfig_schema_from_crds(schema, &(occonfig_objects){1, &crd}, NULL, error));
    return OCCONFIG_OK;
}

static occonfig_code fail_invalid(const occ_write *write, const occonfig_object *sent,
                                  const occonfig_causes *causes, occonfig_error **error)
{
    const occonfig_cause *first = causes->items[0];
    const char *name = occonfig_object_name(sent);
    occ_place place = {.field = *first->field ? first->field : NULL, .http_status = 422};
    occ_buffer others = {0};

    if (write->part == OCC_WRITE_SEED)
        place = (occ_place){sent->file, first->line, first->column, place.field};
    for (size_t i = 1; i < causes->len && i < MAX_CAUSES; i++)
        occ_buffer_printf(&others, "\n%s: %s", causes->items[i]->field, causes->items[i]->message);
    occ_error_store(error, OCCONFIG_EINVALID, &place, "%s (%s \"%s\" is invalid)%s", first->message,
                    write->shelf->kind, name ? name : "", occ_buffer_text(&others));
    occ_buffer_free(&others);
    return OCCONFIG_EINVALID;
}

static occonfig_code validate(const occonfig_verdict **verdict, const occ_write *write,
                              const occonfig_schema *schema, const occonfig_object *sent,
                              occonfig_error **error)
{
    occonfig_validate_options options = {.size = sizeof options, .allow_unknown_fields = true};

    if (write->part != OCC_WRITE_SEED) {
        options.old = write->old;
        options.request = write->part == OCC_WRITE_STATUS ? OCCONFIG_REQUEST_STATUS
                          : write->old                    ? OCCONFIG_REQUEST_UPDATE
                                                          : OCCONFIG_REQUEST_CREATE;
    }
    OCC_TRY(occonfig_validate(verdict, schema, sent, &options, error));
    return (*verdict)->valid ? OCCONFIG_OK : fail_invalid(write, sent, (*verdict)->causes, error);
}

/* For a kind with no schema: only what the fake itself relies on. */
static occonfig_code check_unknown(const occ_write *write, const occonfig_object *sent,
                                   occonfig_error **error)
{
    const char *name = occonfig_object_name(sent);

    if (occ_is_empty(name) || strpbrk(name, "/%"))
        return occ_fail_at(error, OCCONFIG_EINVALID,
                           (&(occ_place){.field = "metadata.name", .http_status = 422}),
                           "a %s needs a name, with no / or %%", write->shelf->kind);
    occonfig_code code = occ_policy_check(sent, error);
    return code == OCCONFIG_OK
               ? code
               : occ_error_wrap(error, code, OCCONFIG_EINVALID, "\"%s\" is invalid", name);
}

/* Assembling the stored object */

/* The two trees that it is made of. Where status is a subresource, a request changes one. */
typedef struct parts {
    const occonfig_value *root, *status;
} parts;

static parts split(const occ_write *write, const occonfig_value *sent, bool validated)
{
    const occonfig_value *old = occonfig_object_value(write->old);
    bool keeps_status = !validated && write->shelf->has_status && write->part == OCC_WRITE_OBJECT;

    return (parts){
        .root = !validated && write->part == OCC_WRITE_STATUS ? old : sent,
        .status = occonfig_value_get(keeps_status ? old : sent, "status"),
    };
}

static bool is_one_of(const occ_member *member, const char keys[][28], size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (occ_streq(member->key.string, keys[i]))
            return true;
    return false;
}

static bool is_content(const occ_member *member)
{
    static const char others[][28] = {"apiVersion", "kind", "metadata", "status"};
    return !is_one_of(member, others, OCC_COUNT(others));
}

static bool content_is_in(const occonfig_value *a, const occonfig_value *b)
{
    OCC_EACH_MEMBER (member, a) {
        if (is_content(member) &&
            !occonfig_value_equal(&member->value, occonfig_value_get(b, member->key.string)))
            return false;
    }
    return true;
}

static int64_t next_generation(const occ_write *write, const occonfig_value *origin, parts made)
{
    const occonfig_value *old = occonfig_object_value(write->old);
    int64_t generation = occonfig_value_int(occonfig_value_get(origin, "generation")).value;

    if (!old || generation == INT64_MAX)
        return generation > 0 ? generation : 1;
    bool changed = !content_is_in(old, made.root) || !content_is_in(made.root, old) ||
                   (!write->shelf->has_status &&
                    !occonfig_value_equal(made.status, occonfig_value_get(old, "status")));
    return generation + (changed || write->part == OCC_WRITE_DELETION);
}

static void put_metadata(occ_builder *builder, const occ_write *write, parts made, uint64_t version)
{
    static const char owned[][28] = {"namespace",         "uid",
                                     "generation",        "resourceVersion",
                                     "creationTimestamp", "deletionTimestamp"};
    const occonfig_value *sent = occonfig_value_get(made.root, "metadata");
    /* What a server would have set: a seed may bring its own. */
    const occonfig_value *origin = write->old ? occonfig_value_get(write->old->root, "metadata")
                                   : write->part == OCC_WRITE_SEED ? sent
                                                                   : NULL;
    const char *uid = occ_string_at(origin, "/uid");
    const char *created = occ_string_at(origin, "/creationTimestamp");
    const char *deleted = occ_string_at(origin, "/deletionTimestamp");
    char now[OCC_TIME_SIZE];

    occ_time_format(now, write->fake->options.now ? write->fake->options.now : time(NULL));
    occ_open_map(builder, "metadata");
    OCC_EACH_MEMBER (member, sent) {
        if (!is_one_of(member, owned, OCC_COUNT(owned))) {
            occ_put_key(builder, member);
            occ_put_value(builder, NULL, &member->value);
        }
    }
    occ_put_string(builder, "namespace", write->namespace_);
    if (uid)
        occ_put_string(builder, "uid", uid);
    else
        occ_put_format(builder, "uid", "00000000-0000-4000-8000-%012" PRIx64, version);
    occ_put_format(builder, "resourceVersion", "%" PRIu64, version);
    occ_put_int(builder, "generation", next_generation(write, origin, made));
    occ_put_string(builder, "creationTimestamp", created ? created : now);
    occ_put_string(builder, "deletionTimestamp",
                   !deleted && write->part == OCC_WRITE_DELETION ? now : deleted);
    occ_close(builder);
}

static occonfig_code assemble(const occonfig_object **object, const occ_write *write, parts made,
                              uint64_t version, occonfig_error **error)
{
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", write->shelf->api_version);
    occ_put_string(builder, "kind", write->shelf->kind);
    put_metadata(builder, write, made, version);
    OCC_EACH_MEMBER (member, made.root) {
        if (is_content(member)) {
            occ_put_key(builder, member);
            occ_put_value(builder, NULL, &member->value);
        }
    }
    occ_put_value(builder, "status", made.status);
    occ_close(builder);
    return occ_draft_finish(object, &draft, error);
}

/* Committing */

static bool is_gone(const occonfig_object *object)
{
    return occ_string_at(object->root, "/metadata/deletionTimestamp") &&
           !occonfig_value_len(occonfig_value_find(object->root, "/metadata/finalizers"));
}

/* A CRD brings its resources, and takes them away with their objects. */
static occonfig_code follow_crd(occonfig_fake *fake, const occ_change *change,
                                occonfig_error **error)
{
    if (!change->deleted)
        return occ_store_add_crd(&fake->store, change->after->root, error);

    for (occ_shelf *shelf = fake->store.shelves; shelf; shelf = shelf->next) {
        if (shelf->is_native ||
            !occ_streq(crd_name_of(shelf).text, occonfig_object_name(change->after)))
            continue;
        for (size_t i = occ_shelf_len(shelf); i-- > 0;)
            OCC_TRY(occ_fake_delete(fake, shelf, occ_shelf_at(shelf, i)->object, error));
        shelf->hidden = true;
    }
    return OCCONFIG_OK;
}

static occonfig_code commit(const occonfig_object **stored, const occ_write *write, parts made,
                            occonfig_error **error)
{
    if (write->old) {
        OCC_TRY(assemble(stored, write, made, occ_resource_version(write->old), error));
        if (write->dry_run || occonfig_object_equal(*stored, write->old))
            return OCCONFIG_OK;
        occonfig_object_unref(*stored);
    }
    OCC_TRY(assemble(stored, write, made, write->fake->version + 1, error));
    if (write->dry_run)
        return OCCONFIG_OK;

    occ_change change = {write->shelf, write->old, *stored, write->old && is_gone(*stored)};
    OCC_TRY(occ_fake_commit(write->fake, write->shelf, change, error));
    return occ_is_crd(*stored) ? follow_crd(write->fake, &change, error) : OCCONFIG_OK;
}

occonfig_code occ_fake_store(const occonfig_object **stored, const occ_write *write,
                             const occonfig_object *sent, occonfig_error **error)
{
    const occonfig_schema *schema;
    const occonfig_verdict *verdict = NULL;

    *stored = NULL;
    OCC_TRY(schema_of(&schema, write, error));
    occonfig_code code =
        schema ? validate(&verdict, write, schema, sent, error) : check_unknown(write, sent, error);
    if (code == OCCONFIG_OK)
        code = commit(stored, write, split(write, verdict ? verdict->object : sent->root, verdict),
                      error);
    if (code != OCCONFIG_OK) {
        occonfig_object_unref(*stored);
        *stored = NULL;
    }
    occonfig_verdict_free(verdict);
    occonfig_schema_unref(schema);
    return code;
}
