#include "store.h"

#include "version.h"

#define FORMAT "1"
#define FORMAT_KEY "format"
#define RECORD_KEY "record.json"

enum {
    MAX_CONFIG_MAP_BYTES = 1 << 20,
    MAX_RECORD_BYTES = MAX_CONFIG_MAP_BYTES - sizeof FORMAT,
};

/* Reading. Whatever is not as it was written is refused: to guess could orphan a resource. */

static bool is_list(const occonfig_value *value)
{
    return occonfig_value_type(value) == OCCONFIG_TYPE_LIST;
}

static bool is_version(const char *text)
{
    return text && occ_release_is_valid(text);
}

static bool read_content(occ_content *content, occ_pool *pool, const occonfig_value *map)
{
    const occonfig_value *list = occonfig_value_get(map, "manifests");

    for (size_t i = 0; i < occonfig_value_len(list); i++) {
        const occonfig_value *entry = occonfig_value_at(list, i);
        occonfig_operand_manifest manifest = {occ_text_at(entry, "/url"),
                                              occ_text_at(entry, "/checksum")};
        if (!manifest.url || !manifest.checksum)
            return false;
        OCC_APPEND(pool, &content->manifests, occ_pool_copy(pool, &manifest, sizeof manifest));
    }
    content->version = occ_text_at(map, "/version");
    return is_version(content->version) && is_list(list);
}

static bool read_pending(occ_record *record, occ_pool *pool, const occonfig_value *map)
{
    const occonfig_value *started = occonfig_value_get(map, "started");

    for (size_t i = 0; i < occonfig_value_len(started); i++) {
        const char *version = occonfig_value_string(occonfig_value_at(started, i));
        if (!is_version(version))
            return false;
        OCC_APPEND(pool, &record->started, version);
    }
    record->disturbances = occonfig_value_int(occonfig_value_get(map, "disturbances")).value;
    return is_list(started) && read_content(&record->pending, pool, map);
}

static bool read_resources(occ_inventory *resources, occ_pool *pool, const occonfig_value *list)
{
    for (size_t i = 0; i < occonfig_value_len(list); i++) {
        const occonfig_value *entry = occonfig_value_at(list, i);
        occ_item item = {{occ_text_at(entry, "/apiVersion"), occ_text_at(entry, "/kind"),
                          occ_text_at(entry, "/namespace"), occ_text_at(entry, "/name")},
                         .plural = occ_text_at(entry, "/resource")};

        if (!item.ref.api_version || !item.ref.kind || !item.ref.name || !item.plural)
            return false;
        occ_item_identify(&item, pool);
        occ_inventory_put(resources, pool, &item);
    }
    return is_list(list);
}

/* Returns the member that is damaged, or NULL. */
static const char *read_members(occ_record *record, occ_pool *pool, const occonfig_value *root)
{
    const occonfig_value *installed = occonfig_value_get(root, "installed");
    const occonfig_value *pending = occonfig_value_get(root, "pending");

    if (pending && !read_pending(record, pool, pending))
        return "pending";
    if ((installed || !pending) && !read_content(&record->installed, pool, installed))
        return "installed";
    if (!read_resources(&record->resources, pool, occonfig_value_get(root, "resources")))
        return "resources";
    return NULL;
}

static bool is_of_owner(const occonfig_value *root, const occ_owner *owner)
{
    return occ_is(occonfig_value_string(occonfig_value_find(root, "/owner/group")), owner->group) &&
           occ_is(occ_text_at(root, "/owner/kind"), owner->kind) &&
           occ_is(occ_text_at(root, "/owner/name"), owner->name);
}

static occonfig_code decode(occ_record *record, const occ_store *store, const occonfig_value *map,
                            occonfig_error **error)
{
    const char *format = occ_text_at(map, "/data/" FORMAT_KEY);
    const char *text = occ_text_at(map, "/data/" RECORD_KEY), *damaged;
    const occonfig_object *parsed;

    if (format && !occ_is(format, FORMAT))
        return occ_fail(error, OCCONFIG_EUNSUPPORTED,
                        "it has format %s, and this release reads up to format " FORMAT
                        ": use a newer release",
                        format);
    if (!format || !text)
        return occ_fail(error, OCCONFIG_EINVALID, "it has no %s", format ? RECORD_KEY : FORMAT_KEY);

    occonfig_code code = occonfig_parse(&parsed, text, strlen(text), NULL, error);
    OCC_TRY(occ_forgive(error, code, OCCONFIG_ESYNTAX));
    if (!parsed)
        return occ_fail(error, OCCONFIG_EINVALID, RECORD_KEY " is damaged: it is not JSON");
    OCC_TRY(occ_pool_adopt_object(store->pool, parsed, error));
    if ((damaged = read_members(record, store->pool, occonfig_object_value(parsed))))
        return occ_fail(error, OCCONFIG_EINVALID, RECORD_KEY " is damaged in \"%s\"", damaged);
    if (!is_of_owner(occonfig_object_value(parsed), store->owner))
        return occ_fail(error, OCCONFIG_EINVALID, "it belongs to another resource of that name");
    return occ_pool_check(store->pool, OCCONFIG_OK, error);
}

static const char *revision_of(const occonfig_object *config_map)
{
    const char *text = occ_text_at(occonfig_object_value(config_map), "/metadata/resourceVersion");
    return text ? text : "";
}

occonfig_code occ_store_load(occ_record *record, const occ_store *store, occonfig_error **error)
{
    const occ_owner *owner = store->owner;
    occonfig_request_options options = {sizeof options, .namespace_ = owner->namespace_};
    const occonfig_object *map;

    occonfig_code code = occonfig_reader_get(&map, store->reader, "v1", "configmaps", owner->record,
                                             &options, error);
    OCC_TRY(occ_forgive(error, code, OCCONFIG_ENOTFOUND));
    if (map && occ_is(record->revision, revision_of(map))) {
        occonfig_object_unref(map);
        return OCCONFIG_OK;
    }

    *record = (occ_record){0};
    if (!map)
        return OCCONFIG_OK;
    OCC_TRY(occ_pool_adopt_object(store->pool, map, error));
    record->revision = revision_of(map);
    return occ_prefix_failure(error, decode(record, store, occonfig_object_value(map), error),
                              "cannot use the record in ConfigMap %s", owner->mark);
}

/* Writing */

static void write_pending(occ_pool *pool, json_object *map, const occ_record *record)
{
    occ_content_write(pool, map, &record->pending);

    json_object *started = occ_tree_list(pool, map, "started");
    for (size_t i = 0; i < record->started.len; i++)
        occ_tree_text(pool, started, NULL, record->started.items[i]);
    if (record->disturbances)
        occ_tree_int(pool, map, "disturbances", record->disturbances);
}

static json_object *write_record(occ_pool *pool, const occ_record *record, const occ_owner *owner)
{
    json_object *root = occ_tree_new(pool), *whose = occ_tree_map(pool, root, "owner");

    occ_tree_text(pool, whose, "group", owner->group);
    occ_tree_text(pool, whose, "kind", owner->kind);
    occ_tree_text(pool, whose, "name", owner->name);
    if (record->installed.version)
        occ_content_write(pool, occ_tree_map(pool, root, "installed"), &record->installed);
    if (record->pending.version)
        write_pending(pool, occ_tree_map(pool, root, "pending"), record);

    json_object *resources = occ_tree_list(pool, root, "resources");
    for (size_t i = 0; i < record->resources.len; i++) {
        const occ_item *item = record->resources.items[i];
        occ_tree_text(pool, occ_item_write(pool, resources, item), "resource", item->plural);
    }
    return root;
}

static void release_text(void *text)
{
    occonfig_text_free(text);
}

static occonfig_code encode(const occonfig_object **config_map, occ_pool *pool,
                            const occ_record *record, const occ_owner *owner,
                            occonfig_error **error)
{
    const occonfig_object *document;
    char *text;
    size_t len;

    OCC_TRY(occ_tree_finish(&document, pool, write_record(pool, record, owner), error));
    OCC_TRY(occonfig_object_serialize(&text, &len, document, OCCONFIG_FORMAT_JSON, error));
    OCC_TRY(occ_pool_adopt(pool, text, release_text, error));
    if (len > MAX_RECORD_BYTES)
        return occ_fail(error, OCCONFIG_ELIMIT,
                        "the record of %zu resources would take %zu bytes, which is past a "
                        "ConfigMap's size limit of 1 MiB: split the operand",
                        record->resources.len, len);

    json_object *root = occ_tree_new(pool);
    occ_tree_text(pool, root, "apiVersion", "v1");
    occ_tree_text(pool, root, "kind", "ConfigMap");

    json_object *metadata = occ_tree_map(pool, root, "metadata");
    occ_tree_text(pool, metadata, "namespace", owner->namespace_);
    occ_tree_text(pool, metadata, "name", owner->record);
    occ_tree_text(pool, metadata, "resourceVersion", record->revision);

    json_object *data = occ_tree_map(pool, root, "data");
    occ_tree_text(pool, data, FORMAT_KEY, FORMAT);
    occ_tree_text(pool, data, RECORD_KEY, text);
    return occ_tree_finish(config_map, pool, root, error);
}

occonfig_code occ_store_check_size(const occ_record *record, const occ_owner *owner,
                                   occonfig_error **error)
{
    occ_pool scratch = {0};
    const occonfig_object *config_map;
    occonfig_code code = encode(&config_map, &scratch, record, owner, error);

    occ_pool_free(&scratch);
    return code;
}

/* A merge patch keeps the labels that others add, and with a resourceVersion it is conditional. */
static occonfig_code save(occ_record *record, const occ_store *store, occ_pool *scratch,
                          occonfig_error **error)
{
    const occ_owner *owner = store->owner;
    occonfig_request_options options = {sizeof options, .namespace_ = owner->namespace_};
    const occonfig_object *map, *stored;

    OCC_TRY(encode(&map, scratch, record, owner, error));
    occonfig_code code = record->revision
                             ? occonfig_reader_patch(&stored, store->reader, "v1", "configmaps",
                                                     owner->record, map, &options, error)
                             : occonfig_reader_create(&stored, store->reader, map, &options, error);
    if (code == (record->revision ? OCCONFIG_ENOTFOUND : OCCONFIG_EEXISTS)) {
        occonfig_error_free(*error);
        return occ_fail(error, OCCONFIG_ECONFLICT, "it was created or deleted meanwhile");
    }
    OCC_TRY(code);
    record->revision = occ_pool_format(store->pool, "%s", revision_of(stored));
    occonfig_object_unref(stored);
    return occ_pool_check(store->pool, OCCONFIG_OK, error);
}

occonfig_code occ_store_save(occ_record *record, const occ_store *store, occonfig_error **error)
{
    occ_pool scratch = {.failed = store->pool->failed}; /* the record may have come out short */
    occonfig_code code = save(record, store, &scratch, error);

    occ_pool_free(&scratch);
    return occ_prefix_failure(error, code, "cannot write the record in ConfigMap %s",
                              store->owner->mark);
}
