/* The archive back end: a store that is filled once, and then only read. */
#include <occonfig/archive.h>

#include <stdlib.h>

#include "base/text.h"
#include "formats/time.h"
#include "reader/archive/files.h"

typedef struct archive {
    occ_store store;
    occ_scan scan; /* keeps the faults and the warnings */
    occonfig_archive_summary summary;
    occonfig_archive_faults faults;
    occonfig_strings warnings;
    occonfig_objects contents;
} archive;

/* Whether the file's path says that it was meant to hold what the request missed. */
static bool is_named_for(const char *file, const occ_request *request)
{
    const occonfig_kind *kind = file ? occ_kind_named_by(file) : NULL;

    if (!kind || !occ_streq(kind->plural, request->resource))
        return false;
    if (!request->name)
        return true;
    return kind->singleton ? occ_streq(kind->singleton, request->name)
                           : occ_path_may_hold(file, kind, request->name);
}

/* The fault of a file that may have held what the request missed, if there is one. */
static const occonfig_error *fault_behind(const archive *self, const occ_request *request)
{
    const occ_lost_kind *lost = (const void *)self->scan.lost.data;
    bool is_ours = occ_streq(request->group, OCCONFIG_GROUP);

    for (size_t i = 0; is_ours && i < self->faults.len; i++)
        if (is_named_for(occonfig_error_file(self->faults.items[i]), request))
            return self->faults.items[i];
    for (size_t i = 0; i < self->scan.lost.len / sizeof *lost; i++)
        if (!lost[i].plural || (is_ours && occ_streq(lost[i].plural, request->resource)))
            return lost[i].fault;
    return NULL;
}

/* The one object that stands where a singleton should, under another name; or NULL. */
static const occonfig_object *misnamed(const archive *self, const occ_request *request)
{
    const occ_shelf *shelf = occ_store_route(&self->store, request);
    const occonfig_kind *kind = shelf ? occonfig_kind_get(shelf->api_version, shelf->kind) : NULL;

    if (!kind || !occ_streq(kind->singleton, request->name) || occ_shelf_len(shelf) != 1 ||
        occ_streq(occ_shelf_at(shelf, 0)->name, request->name))
        return NULL;
    return occ_shelf_at(shelf, 0)->object;
}

/* Replaces a plain "not found", or an empty list, where the files tell why. */
static occonfig_code explain_miss(occ_reply *reply, const archive *self, const occ_request *request,
                                  occonfig_error **error)
{
    const occonfig_error *fault = fault_behind(self, request);
    const occonfig_object *other = request->verb == OCC_GET ? misnamed(self, request) : NULL;

    if (!fault && !other)
        return OCCONFIG_OK;
    occonfig_object_unref(reply->object);
    *reply = (occ_reply){0};
    if (fault)
        return occ_error_copy(error, fault);
    return occ_reply_refuse(
        reply, 404, "NotFound", error, "the only %s is named \"%s\": %s.%s \"%s\" not found",
        other->kind, occonfig_object_name(other), request->resource, request->group, request->name);
}

static occonfig_code perform(occ_reply *reply, void *data, const occ_request *request,
                             occonfig_error **error)
{
    const archive *self = data;

    if (request->verb != OCC_GET && request->verb != OCC_LIST)
        return occ_fail(error, OCCONFIG_EUNSUPPORTED, "cannot %s %s: an archive is read-only",
                        occ_verb_name(request->verb), request->resource);
    OCC_TRY(occ_store_serve(reply, &self->store, request, NULL, error));

    bool missed = request->verb == OCC_GET
                      ? reply->status == 404 && request->name
                      : reply->status == 200 && !occonfig_object_item_count(reply->object);
    return missed ? explain_miss(reply, self, request, error) : OCCONFIG_OK;
}

static void close_archive(void *data)
{
    archive *self = data;

    occ_scan_free(&self->scan);
    occ_store_free(&self->store);
    free(self);
}

static const occ_backend archive_backend = {.perform = perform, .close = close_archive};

static bool is_empty_beside_another_version(const occ_store *store, const occ_shelf *shelf)
{
    if (occ_shelf_len(shelf) || !occ_in_group(shelf->api_version, OCCONFIG_GROUP))
        return false;
    for (occ_shelf *other = store->shelves; other; other = other->next) {
        if (occ_shelf_len(other) && occ_streq(other->kind, shelf->kind) &&
            occ_in_group(other->api_version, OCCONFIG_GROUP))
            return true;
    }
    return false;
}

/* An empty list must mean that the files hold none, not that nobody looked. */
static void hide_shelves(archive *self)
{
    for (occ_shelf *shelf = self->store.shelves; shelf; shelf = shelf->next) {
        const char *slash = strchr(shelf->api_version, '/');
        size_t len = slash ? (size_t)(slash - shelf->api_version) : 0;
        bool wanted = occ_layout_wants(&self->scan.layout, shelf->api_version, len) ||
                      occ_streq(shelf->resource, "configmaps");

        shelf->hidden = !wanted || is_empty_beside_another_version(&self->store, shelf);
    }
}

/* Returns the end of what it has added. */
static const occonfig_object **add_objects(const occonfig_object **items, const occ_shelf *shelf)
{
    for (size_t i = 0; i < occ_shelf_len(shelf); i++)
        *items++ = occ_shelf_at(shelf, i)->object;
    return items;
}

static occonfig_code list_contents(archive *self, occonfig_error **error)
{
    const occ_shelf *first[] = {
        occ_store_find_kind(&self->store, OCC_CRD_API_VERSION, OCC_CRD_KIND),
        occ_store_find_kind(&self->store, "v1", "Namespace")};
    size_t count = 0;

    for (const occ_shelf *shelf = self->store.shelves; shelf; shelf = shelf->next)
        count += occ_shelf_len(shelf);
    const occonfig_object **items =
        occ_calloc(&self->store.arena, count, sizeof(occonfig_object *));
    if (!items)
        return occ_fail_nomem(error);

    self->contents = (occonfig_objects){count, items};
    items = add_objects(add_objects(items, first[0]), first[1]);
    for (const occ_shelf *shelf = self->store.shelves; shelf; shelf = shelf->next)
        if (shelf != first[0] && shelf != first[1])
            items = add_objects(items, shelf);
    return OCCONFIG_OK;
}

static occonfig_code summarize(archive *self, occonfig_error **error)
{
    const occ_scan *scan = &self->scan;
    occonfig_archive_summary *summary = &self->summary;
    occ_builder builder = {.arena = &self->store.arena};
    char time[OCC_TIME_SIZE];

    self->faults.len = occ_scan_fault_count(scan);
    self->faults.items = (const occonfig_error **)occ_scan_faults(scan);
    self->warnings =
        (occonfig_strings){scan->warnings.len / sizeof(char *), (void *)scan->warnings.data};
    *summary = (occonfig_archive_summary){
        .objects = scan->objects,
        .skipped = scan->skipped,
        .partial = occ_scan_fault_count(scan) > 0,
        .faults = &self->faults,
        .warnings = &self->warnings,
        .captured = occ_capture_time(&scan->capture),
        .contents = &self->contents,
    };
    occ_open_map(&builder, NULL);
    occ_put_int(&builder, "objects", (int64_t)summary->objects);
    occ_put_int(&builder, "skipped", (int64_t)summary->skipped);
    occ_put_bool(&builder, "partial", summary->partial);
    occ_open_list(&builder, "faults");
    for (size_t i = 0; i < self->faults.len; i++) {
        const char *file = occonfig_error_file(self->faults.items[i]);

        occ_open_map(&builder, NULL);
        occ_put_string(&builder, "file", file && occ_utf8_valid(file, strlen(file)) ? file : NULL);
        occ_put_string(&builder, "message", occonfig_error_message(self->faults.items[i]));
        occ_close(&builder);
    }
    occ_close(&builder);
    occ_put_strings(&builder, "warnings", &self->warnings);
    if (summary->captured)
        occ_put_string(&builder, "captured", occ_time_format(time, summary->captured));
    occ_close(&builder);
    return occ_builder_finish(&summary->raw, &builder, error);
}

static occonfig_code add_source(occ_scan *scan, const char *path, const occonfig_packs *packs,
                                occonfig_error **error)
{
    const occonfig_pack *pack = occ_pack_named(packs, path);
    return pack ? occ_scan_pack(scan, pack, error) : occ_scan_path(scan, path, error);
}

static occonfig_code fill(archive *self, const char *path, const occonfig_archive_options *options,
                          occonfig_error **error)
{
    occ_scan *scan = &self->scan;

    *scan = (occ_scan){&self->store, &self->store.arena, {options->groups}};
    OCC_TRY(occ_store_add_known(&self->store, error));
    if (path)
        OCC_TRY(add_source(scan, path, options->packs, error));
    for (size_t i = 0; options->paths && i < options->paths->len; i++)
        OCC_TRY(add_source(scan, options->paths->items[i], options->packs, error));
    OCC_TRY(occ_scan_objects(scan, options->objects, error));
    OCC_TRY(occ_scan_finish(scan, error));
    hide_shelves(self);
    OCC_TRY(list_contents(self, error));
    return summarize(self, error);
}

occonfig_code occonfig_archive_open(occonfig_reader **reader, const char *path,
                                    const occonfig_archive_options *given, occonfig_error **error)
{
    occonfig_archive_options options;

    OCC_RESULT(reader, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));
    if (!options.paths && !options.objects)
        OCC_REQUIRE(path, error);

    archive *self = calloc(1, sizeof *self);
    if (!self)
        return occ_fail_nomem(error);
    occonfig_code code = fill(self, path, &options, error);
    if (code == OCCONFIG_OK)
        return occ_reader_new(reader, &archive_backend, self, NULL, error);
    close_archive(self);
    return code;
}

const occonfig_archive_summary *occonfig_archive_describe(const occonfig_reader *reader)
{
    const archive *self = reader ? occ_reader_self(reader, &archive_backend) : NULL;
    return self ? &self->summary : NULL;
}

occonfig_code occonfig_archive_check(const occonfig_reader *reader, const char *api_version,
                                     const char *resource, occonfig_error **error)
{
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);

    const archive *self = occ_reader_self(reader, &archive_backend);
    bool is_ours = occ_in_group(api_version, OCCONFIG_GROUP);
    occ_request list = {.group = OCCONFIG_GROUP, .resource = resource};
    const occonfig_error *fault = self && is_ours ? fault_behind(self, &list) : NULL;

    /* Only our kinds are looked for in a bad file's text, and one that could not be opened has
     * none. OCCONFIG_EABSENT is a document with no metadata, which no cluster would take. */
    for (size_t i = 0; self && !fault && i < self->faults.len; i++) {
        occonfig_code code = occonfig_error_code(self->faults.items[i]);
        if (is_ours ? code == OCCONFIG_EIO : code != OCCONFIG_EABSENT)
            fault = self->faults.items[i];
    }
    return fault ? occ_error_copy(error, fault) : OCCONFIG_OK;
}
