/* A schema's lifetime, and the search for a kind in it. */
#include <stdlib.h>

#include "base/text.h"
#include "schema/model/catalog.h"

static occonfig_schema *new_schema(void)
{
    occonfig_schema *schema = calloc(1, sizeof(*schema));
    if (schema && pthread_mutex_init(&schema->lock, NULL) != 0) {
        free(schema);
        return NULL;
    }
    if (schema)
        atomic_init(&schema->references, 1);
    return schema;
}

/* What is built under the lock is a cache, so a schema is const to its users. */
static occonfig_schema *writable(const occonfig_schema *schema)
{
    return (occonfig_schema *)schema;
}

const occonfig_schema *occonfig_schema_ref(const occonfig_schema *schema)
{
    if (schema)
        atomic_fetch_add(&writable(schema)->references, 1);
    return schema;
}

void occonfig_schema_unref(const occonfig_schema *schema)
{
    occonfig_schema *owned = writable(schema);
    if (!owned || atomic_fetch_sub(&owned->references, 1) != 1)
        return;
    for (size_t i = 0; i < occ_definition_count(owned); i++)
        occonfig_error_free(occ_definition_at(owned, i)->fault);
    pthread_mutex_destroy(&owned->lock);
    occ_buffer_free(&owned->definitions);
    occ_arena_free(&owned->arena);
    free(owned);
}

occ_arena *occ_schema_lock(const occonfig_schema *schema)
{
    pthread_mutex_lock(&writable(schema)->lock);
    return &writable(schema)->arena;
}

void occ_schema_unlock(const occonfig_schema *schema)
{
    pthread_mutex_unlock(&writable(schema)->lock);
}

occonfig_code occ_schema_begin(occonfig_schema **schema, const occonfig_schema_options *options,
                               occonfig_error **error)
{
    occonfig_schema_options chosen;
    occ_variant variant;
    OCC_TRY(occ_options_read(&chosen, sizeof(chosen), options, error));
    if (chosen.release)
        return occ_fail(error, OCCONFIG_EARGUMENT, "CRDs are of one release, so none can be named");
    OCC_TRY(occ_variant_find(&variant, NULL, chosen.feature_set, chosen.profile, error));
    if (!(*schema = new_schema()))
        return occ_fail_nomem(error);
    (*schema)->variant = variant;
    (*schema)->feature_set = occonfig_feature_sets()->items[variant.feature_set];
    (*schema)->profile = occonfig_profiles()->items[variant.profile];
    return OCCONFIG_OK;
}

occonfig_code occ_schema_finish(const occonfig_schema **schema, occonfig_schema *draft,
                                occonfig_code code, const char *origin, occonfig_error **error)
{
    if (code == OCCONFIG_OK && draft->definitions.failed)
        code = occ_fail_nomem(error);
    if (code == OCCONFIG_OK && !draft->definitions.len)
        code = occ_fail(error, OCCONFIG_EABSENT,
                        "%s: no custom resource is defined for feature set %s and profile %s",
                        origin, draft->feature_set, draft->profile);
    if (code == OCCONFIG_OK)
        *schema = draft;
    else
        occonfig_schema_unref(draft);
    return code;
}

occonfig_code occonfig_schema_builtin(const occonfig_schema **schema,
                                      const occonfig_schema_options *options,
                                      occonfig_error **error)
{
    OCC_RESULT(schema, error);
    occonfig_schema_options chosen;
    occ_variant variant;
    OCC_TRY(occ_options_read(&chosen, sizeof(chosen), options, error));
    OCC_TRY(occ_variant_find(&variant, chosen.release, chosen.feature_set, chosen.profile, error));
    occonfig_schema *draft = new_schema();
    if (!draft)
        return occ_fail_nomem(error);
    draft->is_builtin = true;
    draft->variant = variant;

    const occonfig_kind *kind;
    for (size_t i = 0; (kind = occonfig_kind_at(i)); i++) {
        occ_definition definition = {OCCONFIG_GROUP, kind->kind, kind->plural, .builtin = kind};
        if (occ_builtin_serves(kind, variant))
            occ_buffer_add(&draft->definitions, &definition, sizeof(definition));
    }
    return occ_schema_finish(schema, draft, OCCONFIG_OK, "the library", error);
}

const occ_variant *occ_schema_variant(const occonfig_schema *schema)
{
    return schema->is_builtin ? &schema->variant : NULL;
}

const occ_variant *occ_schema_nearest_variant(const occonfig_schema *schema)
{
    return &schema->variant;
}

const occonfig_value *occ_schema_facts(const occonfig_schema *schema, const occonfig_kind *kind)
{
    occonfig_schema *owned = writable(schema);
    const occonfig_value *facts = NULL;
    size_t index = 0;
    while (occonfig_kind_at(index) != kind)
        index++;

    occ_arena *arena = occ_schema_lock(schema);
    if (!owned->facts)
        owned->facts = occ_calloc(arena, occonfig_kind_count(), sizeof(*owned->facts));
    if (owned->facts && !(facts = owned->facts[index]))
        facts = owned->facts[index] = occ_builtin_facts(arena, kind);
    occ_schema_unlock(schema);
    return facts;
}

const char *occ_schema_kind_at(const occonfig_schema *schema, size_t index)
{
    return index < occ_definition_count(schema) ? occ_definition_at(schema, index)->kind : NULL;
}

const char *occ_schema_group_at(const occonfig_schema *schema, size_t index)
{
    return index < occ_definition_count(schema) ? occ_definition_at(schema, index)->group : NULL;
}

bool occ_schema_has_kind(const occonfig_schema *schema, const char *kind)
{
    for (size_t i = 0; i < occ_definition_count(schema); i++) {
        if (occ_streq(occ_definition_at(schema, i)->kind, kind))
            return true;
    }
    return false;
}

/* A fault is remembered, or each object of the kind would read its CRD into the arena again. */
static occonfig_code read_once(occ_definition *definition, const occonfig_schema *schema,
                               occonfig_error **error)
{
    if (OCC_LIKELY(atomic_load(&definition->is_read)))
        return OCCONFIG_OK;
    occonfig_code code = OCCONFIG_OK;
    occ_schema_lock(schema);
    if (!definition->fault && !atomic_load(&definition->is_read)) {
        code = occ_definition_read(definition, writable(schema), &definition->fault);
        atomic_store(&definition->is_read, code == OCCONFIG_OK);
    }
    if (definition->fault)
        code = occ_error_copy(error, definition->fault);
    if (occonfig_error_code(definition->fault) == OCCONFIG_ENOMEM) {
        occonfig_error_free(definition->fault);
        definition->fault = NULL;
    }
    occ_schema_unlock(schema);
    return code;
}

uint64_t occ_version_stability(const char *version)
{
    char *rest;
    if (version[0] != 'v' || !occ_is_digit(version[1]))
        return 0;
    uint64_t major = strtoul(version + 1, &rest, 10) & 0xFFFFFF;
    uint64_t stage = !*rest                          ? 3
                     : occ_starts_with(rest, "beta") ? 2
                                                     : occ_starts_with(rest, "alpha");
    uint64_t minor = strtoul(rest + strcspn(rest, "0123456789"), NULL, 10) & 0xFFFFFF;
    return stage ? stage << 48 | major << 24 | minor : 0;
}

typedef struct kind_query {
    const char *group;
    size_t group_len;
    const char *version; /* NULL for the most stable */
    const char *kind;
} kind_query;

static bool may_answer(const occ_definition *definition, const kind_query *query)
{
    const char *builtin_version = definition->builtin ? definition->builtin->version : NULL;
    return occ_streq(definition->kind, query->kind) &&
           strncmp(definition->group, query->group, query->group_len) == 0 &&
           !definition->group[query->group_len] &&
           (!builtin_version || !query->version || occ_streq(builtin_version, query->version));
}

/* Keeps the better of `*best` and `model`. The same version twice must be the same schema. */
static occonfig_code consider(const occ_model **best, const occ_model *model,
                              const kind_query *query, occonfig_error **error)
{
    if (query->version && !occ_streq(model->version, query->version))
        return OCCONFIG_OK;
    if (*best && occ_streq((*best)->version, model->version) &&
        !occonfig_value_equal((*best)->entry, model->entry))
        return occ_fail(error, OCCONFIG_EMISMATCH, "%s and %s define %s %s differently",
                        (*best)->origin, model->origin, model->kind, model->version);
    if (!*best || occ_version_stability(model->version) > occ_version_stability((*best)->version))
        *best = model;
    return OCCONFIG_OK;
}

static occonfig_code find(const occ_model **found, const occonfig_schema *schema,
                          const kind_query *query, occonfig_error **error)
{
    const occ_model *best = NULL;
    *found = NULL;
    for (size_t i = 0; i < occ_definition_count(schema); i++) {
        occ_definition *definition = occ_definition_at(schema, i);
        if (!may_answer(definition, query))
            continue;
        OCC_TRY(read_once(definition, schema, error));
        for (const occ_model *model = definition->models; model; model = model->next)
            OCC_TRY(consider(&best, model, query, error));
    }
    *found = best;
    return OCCONFIG_OK;
}

static kind_query query_in(const char *api_version, const char *kind)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    if (!slash)
        return (kind_query){0};
    return (kind_query){api_version, (size_t)(slash - api_version), slash + 1, kind};
}

occonfig_code occ_schema_find(const occ_model **model, const occonfig_schema *schema,
                              const char *api_version, const char *kind, occonfig_error **error)
{
    kind_query query = query_in(api_version, kind);
    return find(model, schema, &query, error);
}

occonfig_code occ_schema_find_stable(const occ_model **model, const occonfig_schema *schema,
                                     const char *group, const char *kind, occonfig_error **error)
{
    return find(model, schema, &(kind_query){group, strlen(group), .kind = kind}, error);
}
