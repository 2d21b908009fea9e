/* From the text of one file to objects, or to a fault that says which kinds may be lost. */
#include "reader/archive/files.h"

#include "base/text.h"
#include "codec/codec.h"
#include "object/object.h"

/* Other programs keep files in a directory named config too; theirs have no metadata. */
static bool all_have_metadata(const occonfig_objects *objects)
{
    for (size_t i = 0; i < objects->len; i++)
        if (!occonfig_value_get(objects->items[i]->root, "metadata"))
            return false;
    return true;
}

/* The ConfigMap that the text was taken from. */
static occonfig_code wrap_install_config(const occonfig_objects **objects, const occ_buffer *text,
                                         const occonfig_parse_options *options,
                                         occonfig_error **error)
{
    const occonfig_object *map;
    occ_buffer json = {0};
    occ_draft draft;

    if (!text->len || !occ_utf8_valid(text->data, text->len))
        return occ_fail_at(error, OCCONFIG_ESYNTAX, &(occ_place){.file = options->file}, "%s",
                           text->len ? OCC_NOT_UTF8 : "the file is empty");

    occ_builder *out = occ_draft_begin(&draft);
    occ_open_map(out, NULL);
    occ_open_map(out, "metadata");
    occ_put_string(out, "name", "cluster-config-v1");
    occ_put_string(out, "namespace", "kube-system");
    occ_close(out);
    occ_open_map(out, "data");
    occ_put_bytes(out, "install-config", text->data, text->len);
    occ_close(out);
    occ_close(out);
    OCC_TRY(occ_draft_finish(&map, &draft, error));
    occ_encode(&json, map->root, OCCONFIG_FORMAT_JSON);
    occonfig_object_unref(map);

    occonfig_code code = json.failed
                             ? occ_fail_nomem(error)
                             : occonfig_parse_all(objects, json.data, json.len, options, error);
    occ_buffer_free(&json);
    return code;
}

static occonfig_code parse(const occonfig_objects **objects, const occ_buffer *text,
                           const occ_scanned_file *file, occonfig_error **error)
{
    occonfig_parse_options plain = {.size = sizeof plain, .file = file->path}, options = plain;
    const occonfig_kind *kind = occ_insights_kind(file->real_path);
    const occonfig_parse_options config_map = {
        .size = sizeof config_map, .file = file->path, .api_version = "v1", .kind = "ConfigMap"};

    if (occ_ends_with(file->real_path, OCC_INSIGHTS_INSTALL_TEXT))
        return wrap_install_config(objects, text, &config_map, error);
    if (occ_ends_with(file->real_path, OCC_INSIGHTS_INSTALL_MAP))
        return occonfig_parse_all(objects, text->data, text->len, &config_map, error);
    if (!kind && file->relevance == OCC_CHOSEN)
        kind = occ_insights_kind_by_name(file->real_path);
    options.api_version = kind ? kind->api_version : NULL;
    options.kind = kind ? kind->kind : NULL;
    OCC_TRY(occonfig_parse_all(objects, text->data, text->len, &options, error));
    if (kind && !all_have_metadata(*objects)) {
        occonfig_objects_free(*objects);
        OCC_TRY(occonfig_parse_all(objects, text->data, text->len, &plain, error));
    }
    if (!(*objects)->len && (file->relevance == OCC_CHOSEN || occ_kind_named_by(file->real_path)))
        return occ_fail_at(error, OCCONFIG_ESYNTAX, &(occ_place){.file = file->path},
                           "the file is empty");
    return OCCONFIG_OK;
}

static bool mentions_our_group(const occ_buffer *text)
{
    return text->len &&
           memmem(text->data, text->len, OCCONFIG_GROUP "/v", sizeof OCCONFIG_GROUP + 1);
}

/* Whether the text before `at` ends in the key `kind`, in YAML or JSON. */
static bool follows_kind_key(const char *start, const char *at)
{
    while (at > start && at[-1] && strchr(" :\"'", at[-1]))
        at--;
    return at - start >= 4 && memcmp(at - 4, "kind", 4) == 0;
}

/* Whether the kind's name stands in the text as a whole word, or as that of its list. */
static bool mentions_kind(const occ_buffer *text, const char *kind, bool as_kind)
{
    const char *end = text->data + text->len;
    size_t len = strlen(kind);

    for (const char *at = text->data; (at = memmem(at, (size_t)(end - at), kind, len)); at += len) {
        const char *rest = at + len;

        rest += end - rest >= 4 && memcmp(rest, "List", 4) == 0 ? 4 : 0;
        if ((at == text->data || !occ_is_letter(at[-1])) &&
            (rest == end || !occ_is_letter(*rest)) &&
            (!as_kind || follows_kind_key(text->data, at)))
            return true;
    }
    return false;
}

/* A file is taken for what its name says if its text agrees: dns.yaml may hold an operator. */
static occonfig_code note_lost_kinds(occ_scan *scan, const occonfig_error *fault,
                                     const occ_buffer *text, occonfig_error **error)
{
    const char *file = occonfig_error_file(fault);
    const occonfig_kind *named = file ? occ_kind_named_by(file) : NULL;

    if (!mentions_our_group(text) || (named && mentions_kind(text, named->kind, true)))
        return OCCONFIG_OK;
    for (size_t i = 0; i < occonfig_kind_count(); i++)
        if (mentions_kind(text, occonfig_kind_at(i)->kind, named != NULL))
            OCC_TRY(occ_scan_note_lost(scan, fault, occonfig_kind_at(i), error));
    return OCCONFIG_OK;
}

/* Takes over `fault`. A file that the caller named must be readable. */
static occonfig_code note_bad_file(occ_scan *scan, occonfig_error *fault, const occ_buffer *text,
                                   bool is_needed, occonfig_error **error)
{
    if (is_needed) {
        occonfig_code code = occ_error_copy(error, fault);
        occonfig_error_free(fault);
        return code;
    }
    OCC_TRY(occ_scan_note(scan, fault, error));
    return note_lost_kinds(scan, fault, text, error);
}

occonfig_code occ_scan_text(occ_scan *scan, const occ_scanned_file *file, const occ_buffer *text,
                            occonfig_error *fault, occonfig_error **error)
{
    bool sure = file->relevance >= OCC_RELEVANT;
    const occonfig_objects *objects = NULL;

    if (!fault && file->relevance == OCC_DATING) {
        occ_capture_read(&scan->capture, file->real_path, (occ_span){text->data, text->len});
        return OCCONFIG_OK;
    }
    scan->capture.is_due |= occ_is_gathered(file->real_path);
    if (!fault && occonfig_pack_detect(text->data, text->len))
        occ_fail_packed(file->path, &fault);
    if (!fault && (sure || mentions_our_group(text))) {
        parse(&objects, text, file, &fault);
    } else if (!sure && occonfig_error_code(fault) != OCCONFIG_ENOMEM) {
        occonfig_error_free(fault);
        fault = NULL;
    }

    /* An empty file is not a fault, unless its name says what it should hold. */
    bool is_needed =
        file->relevance == OCC_CHOSEN && (!objects || occ_kind_named_by(file->real_path));
    occonfig_code code = fault ? note_bad_file(scan, fault, text, is_needed, error)
                               : occ_scan_add(scan, objects, error);
    occonfig_objects_free(objects);
    return code;
}
