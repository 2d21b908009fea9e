/* Filling a pack. A call that runs out of memory changes nothing, so it can be made again. */
#include "reader/archive/pack.h"

#include <stdlib.h>

#include "base/span.h"

enum {
    MAX_FILES = 4 * 1000 * 1000,
    MAX_GATHERS = 256,
    MAX_PATH_BYTES = 4096,
    MAX_HELD_BYTES = 512 << 20,
    HELD_ON_TRUST_BYTES = 16 << 20, /* past this, a file of unknown use must name a wanted group */
};
static const uint64_t max_unpacked_bytes = (uint64_t)256 << 30;

const char *occonfig_pack_detect(const char *head, size_t len)
{
    static const struct {
        unsigned short offset, len;
        char bytes[8], name[6];
    } marks[] = {
        {0, 2, "\037\213", "gzip"}, {0, 4, "PK\003\004", "zip"},  {0, 5, "\3757zXZ", "xz"},
        {4, 6, "1AY&SY", "bzip2"},  {0, 4, "(\265/\375", "zstd"}, {257, 6, "ustar", "tar"},
        {257, 8, "ustar  ", "tar"},
    };

    for (size_t i = 0; head && i < OCC_COUNT(marks); i++)
        if (len >= (size_t)marks[i].offset + marks[i].len &&
            memcmp(head + marks[i].offset, marks[i].bytes, marks[i].len) == 0)
            return marks[i].name;
    return NULL;
}

static bool copy_arguments(occonfig_pack *pack, const char *name, const occonfig_strings *groups)
{
    size_t count = groups ? groups->len : 0;
    const char **items = occ_alloc(&pack->arena, (count + 1) * sizeof *items);

    for (size_t i = 0; items && i < count; i++)
        if (groups->items[i] &&
            !(items[pack->groups.len++] = occ_strdup(&pack->arena, groups->items[i])))
            return false;
    pack->groups.items = items;
    return items && (pack->name = occ_strdup(&pack->arena, name));
}

occonfig_code occonfig_pack_new(occonfig_pack **pack, const char *name,
                                const occonfig_strings *groups, occonfig_error **error)
{
    OCC_RESULT(pack, error);
    OCC_REQUIRE(name, error);

    occonfig_pack *made = calloc(1, sizeof *made);
    if (!made || !copy_arguments(made, name, groups)) {
        occonfig_pack_free(made);
        return occ_fail_nomem(error);
    }
    made->layout = (occ_layout){.groups = &made->groups, .gathers = &made->gathers};
    *pack = made;
    return OCCONFIG_OK;
}

void occonfig_pack_free(occonfig_pack *pack)
{
    if (!pack)
        return;
    occ_buffer_free(&pack->layout.gather);
    occ_buffer_free(&pack->gathers);
    occ_buffer_free(&pack->entries);
    occ_buffer_free(&pack->path);
    occ_arena_free(&pack->arena);
    free(pack);
}

static occonfig_code fail_total(const occonfig_pack *pack, const char *what, occonfig_error **error)
{
    return occ_fail_at(error, OCCONFIG_ELIMIT, &(occ_place){.file = pack->name},
                       "size limit: the archive has %s", what);
}

occonfig_code occ_pack_refuse(const occonfig_pack *pack, const char *path, occonfig_error **error)
{
    return occ_fail_at(error, OCCONFIG_ELIMIT, &(occ_place){.file = pack->name},
                       "size limit: %s is longer than 64 MiB", *path ? path + 1 : "the input");
}

/* Writes the path as unpacking would have it. False if a walk would pass it over as hidden. */
static bool normalize(occ_buffer *out, const char *path)
{
    out->len = 0;
    while (*path) {
        occ_span name = {path, strcspn(path, "/\\")};

        path += name.len + (path[name.len] != '\0');
        if (!name.len || occ_span_is(name, ".") || occ_span_is(name, ".."))
            continue;
        if (name.text[0] == '.')
            return false;
        occ_buffer_putc(out, '/');
        occ_buffer_add(out, name.text, name.len);
    }
    return out->len > 0;
}

static occonfig_code note_gather(occonfig_pack *pack, const char *path, occonfig_error **error)
{
    size_t len = occ_gather_len(path);
    occ_buffer *known = &pack->gathers;

    for (size_t at = 0; len && at < known->len; at += strlen(known->data + at) + 1)
        if (occ_span_is((occ_span){path, len}, known->data + at))
            return OCCONFIG_OK;
    if (!len)
        return OCCONFIG_OK;
    if (pack->gather_count == MAX_GATHERS)
        return fail_total(pack, "more than 256 must-gathers", error);
    if (!occ_buffer_reserve(known, len + 1))
        return occ_fail_nomem(error);
    occ_buffer_add(known, path, len);
    occ_buffer_putc(known, '\0');
    pack->gather_count++;
    return OCCONFIG_OK;
}

static occonfig_code judge_offer(occonfig_pack *pack, const char *given, occonfig_error **error)
{
    pack->path.failed = pack->gathers.failed = pack->layout.gather.failed = false;

    bool is_visible = normalize(&pack->path, given);
    const char *path = occ_buffer_text(&pack->path);

    if (pack->path.failed)
        return occ_fail_nomem(error);
    pack->is_settled = true;
    if (!is_visible) {
        pack->relevance = *given ? OCC_UNRELATED : OCC_CHOSEN;
        return OCCONFIG_OK;
    }
    OCC_TRY(note_gather(pack, path, error));
    if (occ_is_packed_name(path) && !pack->inner_archive &&
        !(pack->inner_archive = occ_strdup(&pack->arena, path)))
        return occ_fail_nomem(error);
    pack->relevance = occ_layout_judge(&pack->layout, path, 0);
    pack->is_settled =
        pack->relevance != OCC_RELEVANT || pack->layout.gather.len || occ_insights_kind(path);

    /* It may turn out to be in a must-gather within this one. */
    if (pack->relevance == OCC_DOUBTFUL && strstr(path + pack->layout.gather.len, "/namespaces/")) {
        pack->relevance = OCC_RELEVANT;
        pack->is_settled = false;
    }
    return pack->layout.gather.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

/* Keeps what is known of the file that was offered last. */
static occonfig_code hold(occonfig_pack *pack, occ_pack_entry held, occonfig_error **error)
{
    size_t bytes = sizeof held + pack->path.len + held.len;

    if (pack->held_bytes + bytes > MAX_HELD_BYTES)
        return fail_total(pack, "more than 512 MiB of JSON and YAML to read", error);
    held.order = pack->entries.len;
    pack->entries.failed = false;
    if (!(held.path = occ_strdup(&pack->arena, occ_buffer_text(&pack->path))) ||
        !(held.data = occ_strndup(&pack->arena, held.len ? held.data : "", held.len)))
        return occ_fail_nomem(error);
    OCC_TRY(occ_append(&pack->entries, &held, sizeof held, error));
    pack->held_bytes += bytes;
    pack->relevance = OCC_UNRELATED;
    return OCCONFIG_OK;
}

static occonfig_code refuse_or_pass_over(occonfig_pack *pack, occonfig_error **error)
{
    const char *path = occ_buffer_text(&pack->path);

    if (pack->relevance >= OCC_RELEVANT && (pack->is_settled || occ_kind_named_by(path)))
        return occ_pack_refuse(pack, path, error);
    return hold(pack, (occ_pack_entry){.is_too_long = true}, error);
}

occonfig_code occonfig_pack_offer(size_t *wanted, occonfig_pack *pack, const char *path,
                                  uint64_t size, occonfig_error **error)
{
    OCC_REQUIRE(wanted, error);
    *wanted = 0;
    OCC_REQUIRE(pack, error);
    OCC_REQUIRE(path, error);

    pack->relevance = OCC_UNRELATED;
    if (pack->files == MAX_FILES)
        return fail_total(pack, "more than 4 million files", error);
    if (size > max_unpacked_bytes - pack->unpacked_bytes)
        return fail_total(pack, "more than 256 GiB when unpacked", error);
    if (strlen(path) > MAX_PATH_BYTES)
        return fail_total(pack, "a path of more than 4,096 bytes", error);

    OCC_TRY(judge_offer(pack, path, error));
    if (pack->relevance != OCC_UNRELATED && size > occ_size_limit(pack->relevance))
        OCC_TRY(refuse_or_pass_over(pack, error));
    pack->files++;
    pack->unpacked_bytes += size;
    *wanted = pack->relevance == OCC_UNRELATED ? 0 : occ_size_limit(pack->relevance) + 1;
    return OCCONFIG_OK;
}

static bool mentions(occ_span text, const char *word)
{
    return text.len && memmem(text.text, text.len, word, strlen(word));
}

static bool may_hold_wanted(const occonfig_pack *pack, occ_span text)
{
    for (size_t i = 0; i < pack->groups.len; i++)
        if (occ_streq(pack->groups.items[i], "*") || mentions(text, pack->groups.items[i]))
            return true;
    /* A NUL is a sign of UTF-16, in which the words look otherwise. */
    return mentions(text, OCCONFIG_GROUP) || mentions(text, "cluster-config-v1") ||
           (text.len && memchr(text.text, '\0', text.len));
}

static bool is_worth_holding(occonfig_pack *pack, occ_span text)
{
    if (pack->relevance == OCC_DOUBTFUL)
        return mentions(text, OCCONFIG_GROUP);
    return pack->is_settled || pack->held_bytes + text.len <= HELD_ON_TRUST_BYTES ||
           may_hold_wanted(pack, text);
}

occonfig_code occonfig_pack_add(occonfig_pack *pack, const char *data, size_t len,
                                occonfig_error **error)
{
    OCC_REQUIRE(pack, error);
    if (len)
        OCC_REQUIRE(data, error);
    if (pack->relevance == OCC_UNRELATED)
        return occ_fail(error, OCCONFIG_EARGUMENT, "%s: no file is wanted", __func__);
    if (len > occ_size_limit(pack->relevance))
        return refuse_or_pass_over(pack, error);
    if (is_worth_holding(pack, (occ_span){data, len}))
        return hold(pack, (occ_pack_entry){.data = data, .len = len}, error);
    pack->relevance = OCC_UNRELATED;
    return OCCONFIG_OK;
}

occonfig_code occonfig_pack_fault(occonfig_pack *pack, const char *cause, occonfig_error **error)
{
    OCC_REQUIRE(pack, error);
    OCC_REQUIRE(cause, error);

    const char *kept = occ_strdup(&pack->arena, cause);
    if (!kept)
        return occ_fail_nomem(error);
    if (pack->relevance != OCC_UNRELATED)
        return hold(pack, (occ_pack_entry){.cause = kept}, error);
    pack->end_cause = kept;
    return OCCONFIG_OK;
}
