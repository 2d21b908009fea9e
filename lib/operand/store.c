#include "operand/store.h"

#include "codec/codec.h"
#include "object/object.h"
#include "operand/version.h"

#define FORMAT "1"
#define FORMAT_KEY "format"
#define RECORD_KEY "record.json"

enum {
    MAX_CONFIG_MAP_BYTES = 1 << 20,
    MAX_RECORD_BYTES = MAX_CONFIG_MAP_BYTES - sizeof FORMAT,
};

/* Reading. Whatever is not as it was written is refused: to guess could orphan a resource. */

static bool is_version(const char *text)
{
    return text && occ_release_is_valid(text);
}

static bool read_content(occ_content *content, occ_task *task, const occonfig_value *map)
{
    const occonfig_value *list = occonfig_value_get(map, "manifests");

    for (size_t i = 0; i < occonfig_value_len(list); i++) {
        const occonfig_value *entry = occonfig_value_at(list, i);
        occonfig_operand_manifest manifest = {occ_text_at(entry, "/url"),
                                              occ_text_at(entry, "/checksum")};
        if (!manifest.url || !manifest.checksum)
            return false;
        OCC_APPEND(task, &content->manifests, occ_task_dup(task, &manifest, sizeof manifest));
    }
    content->version = occ_text_at(map, "/version");
    return is_version(content->version) && occ_is(list, OCCONFIG_TYPE_LIST);
}

static bool read_pending(occ_record *record, occ_task *task, const occonfig_value *map)
{
    const occonfig_value *started = occonfig_value_get(map, "started");

    for (size_t i = 0; i < occonfig_value_len(started); i++) {
        const char *version = occonfig_value_string(occonfig_value_at(started, i));
        if (!is_version(version))
            return false;
        OCC_APPEND(task, &record->started, version);
    }
    record->disturbances = occonfig_value_int(occonfig_value_get(map, "disturbances")).value;
    return occ_is(started, OCCONFIG_TYPE_LIST) && read_content(&record->pending, task, map);
}

static bool read_resources(occ_inventory *resources, occ_task *task, const occonfig_value *list)
{
    for (size_t i = 0; i < occonfig_value_len(list); i++) {
        const occonfig_value *entry = occonfig_value_at(list, i);
        occ_asset asset = {{occ_text_at(entry, "/apiVersion"), occ_text_at(entry, "/kind"),
                            occ_text_at(entry, "/namespace"), occ_text_at(entry, "/name")},
                           .plural = occ_text_at(entry, "/resource")};

        if (!asset.ref.api_version || !asset.ref.kind || !asset.ref.name || !asset.plural)
            return false;
        occ_asset_identify(&asset, task);
        occ_inventory_put(resources, task, &asset);
    }
    return occ_is(list, OCCONFIG_TYPE_LIST);
}

/* Returns the member that is damaged, or NULL. */
static const char *read_members(occ_record *record, occ_task *task, const occonfig_value *root)
{
    const occonfig_value *installed = occonfig_value_get(root, "installed");
    const occonfig_value *pending = occonfig_value_get(root, "pending");

    if (pending && !read_pending(record, task, pending))
        return "pending";
    if ((installed || !pending) && !read_content(&record->installed, task, installed))
        return "installed";
    if (!read_resources(&record->resources, task, occonfig_value_get(root, "resources")))
        return "resources";
    return NULL;
}

static bool is_of_owner(const occonfig_value *root, const occ_owner *owner)
{
    return occ_streq(occonfig_value_string(occonfig_value_find(root, "/owner/group")),
                     owner->group) &&
           occ_streq(occ_text_at(root, "/owner/kind"), owner->kind) &&
           occ_streq(occ_text_at(root, "/owner/name"), owner->name);
}

static occonfig_code decode(occ_record *record, const occ_record_store *store,
                            const occonfig_value *map, occonfig_error **error)
{
    const char *format = occ_text_at(map, "/data/" FORMAT_KEY);
    const char *text = occ_text_at(map, "/data/" RECORD_KEY), *damaged;
    const occonfig_value *root;

    if (format && !occ_streq(format, FORMAT))
        return occ_fail(error, OCCONFIG_EUNSUPPORTED,
                        "it has format %s, and this release reads up to format " FORMAT
                        ": use a newer release",
                        format);
    if (!format || !text)
        return occ_fail(error, OCCONFIG_EINVALID, "it has no %s", format ? RECORD_KEY : FORMAT_KEY);

    occonfig_code code =
        occ_json_read(&root, store->task->json.arena, text, strlen(text), NULL, error);
    OCC_TRY(occ_forgive(error, code, OCCONFIG_ESYNTAX));
    if (code != OCCONFIG_OK)
        return occ_fail(error, OCCONFIG_EINVALID, RECORD_KEY " is damaged: it is not JSON");
    if ((damaged = read_members(record, store->task, root)))
        return occ_fail(error, OCCONFIG_EINVALID, RECORD_KEY " is damaged in \"%s\"", damaged);
    if (!is_of_owner(root, store->owner))
        return occ_fail(error, OCCONFIG_EINVALID, "it belongs to another resource of that name");
    return occ_check_memory(store->task, OCCONFIG_OK, error);
}

occonfig_code occ_record_load(occ_record *record, const occ_record_store *store,
                              occonfig_error **error)
{
    const occ_owner *owner = store->owner;
    occonfig_request_options options = {sizeof options, .namespace_ = owner->namespace_};
    const occonfig_object *map;

    occonfig_code code = occonfig_reader_get(&map, store->reader, "v1", "configmaps", owner->record,
                                             &options, error);
    OCC_TRY(occ_forgive(error, code, OCCONFIG_ENOTFOUND));
    if (map && occ_streq(record->revision, occ_revision_of(occonfig_object_value(map)))) {
        occonfig_object_unref(map);
        return OCCONFIG_OK;
    }

    *record = (occ_record){0};
    if (!map)
        return OCCONFIG_OK;
    record->revision =
        occ_task_format(store->task, "%s", occ_revision_of(occonfig_object_value(map)));
    code = decode(record, store, occonfig_object_value(map), error);
    occonfig_object_unref(map);
    return occ_error_wrap(error, code, code, "cannot use the record in ConfigMap %s", owner->mark);
}

/* Writing */

static void write_progress(occ_builder *out, const occ_record *record)
{
    if (record->installed.version) {
        occ_open_map(out, "installed");
        occ_content_write(out, &record->installed);
        occ_close(out);
    }
    if (record->pending.version) {
        occ_open_map(out, "pending");
        occ_content_write(out, &record->pending);
        occ_put_strings(out, "started", &record->started);
        if (record->disturbances)
            occ_put_int(out, "disturbances", record->disturbances);
        occ_close(out);
    }
}

static void write_record(occ_builder *out, const occ_record *record, const occ_owner *owner)
{
    occ_open_map(out, NULL);
    occ_open_map(out, "owner");
    occ_put_string(out, "group", owner->group);
    occ_put_string(out, "kind", owner->kind);
    occ_put_string(out, "name", owner->name);
    occ_close(out);
    write_progress(out, record);

    occ_open_list(out, "resources");
    for (size_t i = 0; i < record->resources.len; i++) {
        occ_open_map(out, NULL);
        occ_asset_write(out, record->resources.items[i]);
        occ_put_string(out, "resource", record->resources.items[i]->plural);
        occ_close(out);
    }
    occ_close(out);
    occ_close(out);
}

static occonfig_code encode(occ_buffer *text, const occ_record *record, const occ_owner *owner,
                            occonfig_error **error)
{
    const occonfig_object *document;
    occ_draft draft;

    write_record(occ_draft_begin(&draft), record, owner);
    OCC_TRY(occ_draft_finish(&document, &draft, error));
    occ_encode(text, occonfig_object_value(document), OCCONFIG_FORMAT_JSON);
    occonfig_object_unref(document);
    if (text->len > MAX_RECORD_BYTES)
        return occ_fail(error, OCCONFIG_ELIMIT,
                        "the record of %zu resources would take %zu bytes, which is past a "
                        "ConfigMap's size limit of 1 MiB: split the operand",
                        record->resources.len, text->len);
    return text->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

occonfig_code occ_record_check_size(const occ_record *record, const occ_owner *owner,
                                    occonfig_error **error)
{
    occ_buffer text = {0};
    occonfig_code code = encode(&text, record, owner, error);

    occ_buffer_free(&text);
    return code;
}

static occonfig_code make_config_map(const occonfig_object **config_map, const char *text,
                                     const char *revision, const occ_owner *owner,
                                     occonfig_error **error)
{
    occ_draft draft;
    occ_builder *out = occ_draft_begin(&draft);

    occ_open_map(out, NULL);
    occ_put_string(out, "apiVersion", "v1");
    occ_put_string(out, "kind", "ConfigMap");
    occ_open_map(out, "metadata");
    occ_put_string(out, "namespace", owner->namespace_);
    occ_put_string(out, "name", owner->record);
    occ_put_string(out, "resourceVersion", revision);
    occ_close(out);
    occ_open_map(out, "data");
    occ_put_string(out, FORMAT_KEY, FORMAT);
    occ_put_string(out, RECORD_KEY, text);
    occ_close(out);
    occ_close(out);
    return occ_draft_finish(config_map, &draft, error);
}

/* A merge patch keeps the labels that others add, and with a resourceVersion it is conditional. */
static occonfig_code save(occ_record *record, const occ_record_store *store, occ_buffer *text,
                          occonfig_error **error)
{
    const occ_owner *owner = store->owner;
    occonfig_request_options options = {sizeof options, .namespace_ = owner->namespace_};
    const occonfig_object *map, *stored;

    OCC_TRY(occ_check_memory(store->task, OCCONFIG_OK, error)); /* it may have come out short */
    OCC_TRY(encode(text, record, owner, error));
    OCC_TRY(make_config_map(&map, occ_buffer_text(text), record->revision, owner, error));
    occonfig_code code = record->revision
                             ? occonfig_reader_patch(&stored, store->reader, "v1", "configmaps",
                                                     owner->record, map, &options, error)
                             : occonfig_reader_create(&stored, store->reader, map, &options, error);
    occonfig_object_unref(map);
    if (code == (record->revision ? OCCONFIG_ENOTFOUND : OCCONFIG_EEXISTS))
        return occ_error_wrap(error, code, OCCONFIG_ECONFLICT,
                              "it was created or deleted meanwhile");
    OCC_TRY(code);
    record->revision =
        occ_task_format(store->task, "%s", occ_revision_of(occonfig_object_value(stored)));
    occonfig_object_unref(stored);
    return occ_check_memory(store->task, OCCONFIG_OK, error);
}

occonfig_code occ_record_save(occ_record *record, const occ_record_store *store,
                              occonfig_error **error)
{
    occ_buffer text = {0};
    occonfig_code code = save(record, store, &text, error);

    occ_buffer_free(&text);
    return occ_error_wrap(error, code, code, "cannot write the record in ConfigMap %s",
                          store->owner->mark);
}

occonfig_code occ_record_delete(const occ_record *record, const occ_record_store *store,
                                occonfig_error **error)
{
    const occ_owner *owner = store->owner;
    occonfig_request_options options = {sizeof options, .namespace_ = owner->namespace_,
                                        .if_resource_version = record->revision};
    occonfig_code code =
        occonfig_reader_delete(store->reader, "v1", "configmaps", owner->record, &options, error);

    code = occ_forgive(error, code, OCCONFIG_ENOTFOUND);
    return occ_error_wrap(error, code, code, "cannot delete the record in ConfigMap %s",
                          owner->mark);
}
