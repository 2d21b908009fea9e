/* No type holds itself, so the tables bound the depth. A message is scanned once for each field of
 * its type, which needs no memory and puts the fields in their usual order. */
#include "fake/wire/protobuf.h"

#include "base/span.h"
#include "codec/codec.h"
#include "formats/base64.h"
#include "native/scalars.h"
#include "value/builder.h"

#define MAGIC "k8s\0"

enum wire_type {
    VARINT = 0,
    FIXED64 = 1,
    BYTES = 2,
    FIXED32 = 5,
};

typedef struct entry {
    uint64_t number; /* of its field; 0 for one that is absent */
    unsigned type;
    uint64_t integer;
    occ_span bytes;
} entry;

typedef struct reading {
    occ_builder builder;
    occ_buffer text;
    const char *fault;
} reading;

static bool refuse(reading *job, const char *fault)
{
    job->fault = job->fault ? job->fault : fault;
    return false;
}

static bool take_bytes(occ_span *taken, reading *job, occ_span *input, uint64_t len)
{
    if (len > input->len)
        return refuse(job, "a field runs past the end of its message");
    *taken = (occ_span){input->text, (size_t)len};
    *input = (occ_span){input->text + len, input->len - (size_t)len};
    return true;
}

static bool take_varint(uint64_t *value, reading *job, occ_span *input)
{
    occ_span byte;

    *value = 0;
    for (unsigned shift = 0; shift < 64 && take_bytes(&byte, job, input, 1); shift += 7) {
        *value |= (uint64_t)(*byte.text & 0x7F) << shift;
        if (!(*byte.text & 0x80))
            return true;
    }
    return refuse(job, "a number is too long");
}

static bool take_entry(entry *next, reading *job, occ_span *input)
{
    uint64_t tag, len;

    if (!input->len || job->fault || !take_varint(&tag, job, input))
        return false;
    *next = (entry){.number = tag >> 3, .type = tag & 7};
    if (!next->number)
        return refuse(job, "a field has the number 0");
    if (next->type == VARINT)
        return take_varint(&next->integer, job, input);
    if (next->type == BYTES)
        return take_varint(&len, job, input) && take_bytes(&next->bytes, job, input, len);
    if (next->type == FIXED64 || next->type == FIXED32)
        return take_bytes(&next->bytes, job, input, next->type == FIXED64 ? 8 : 4);
    return refuse(job, "a field has an unknown wire type");
}

static bool has_type(reading *job, const entry *found, unsigned type)
{
    return found->type == type || refuse(job, "a field has the wrong wire type");
}

/* The last entry with that number, or else an empty one. */
static entry find(reading *job, occ_span message, unsigned number, unsigned type)
{
    entry found = {.type = type, .bytes.text = ""};

    for (entry next; take_entry(&next, job, &message);)
        if (next.number == number && has_type(job, &next, type))
            found = next;
    return found;
}

static unsigned wire_type_of(occ_native_type type)
{
    return type <= OCC_NATIVE_INT64 ? VARINT : BYTES;
}

static void put_span(reading *job, const char *key, occ_span text)
{
    if (occ_utf8_valid(text.text, text.len))
        occ_put_bytes(&job->builder, key, text.text, text.len);
    else
        refuse(job, "a string is not valid UTF-8");
}

static void put_text(reading *job, const char *key)
{
    occ_put_string(&job->builder, key, occ_buffer_text(&job->text));
    job->text.len = 0;
}

static void put_time(reading *job, const char *key, occ_native_type type, occ_span message)
{
    static const int64_t year_1 = -62135596800, year_10000 = 253402300800;
    int64_t seconds = (int64_t)find(job, message, 1, VARINT).integer;
    uint64_t nanoseconds = find(job, message, 2, VARINT).integer;

    if (seconds < year_1 || seconds >= year_10000 || nanoseconds > 999999999) {
        refuse(job, "a time is out of range");
    } else if (!message.len) {
        occ_put_null(&job->builder, key);
    } else {
        occ_add_native_time(&job->text, type, (occ_time){seconds, (int32_t)nanoseconds});
        put_text(job, key);
    }
}

static void put_json(reading *job, const char *key, occ_span text)
{
    const occonfig_value *value = &occ_null;
    occonfig_code code = OCCONFIG_OK;

    if (text.len)
        code = occ_json_read(&value, job->builder.arena, text.text, text.len, NULL, NULL);
    if (code == OCCONFIG_OK)
        occ_put_value(&job->builder, key, value);
    else if (code == OCCONFIG_ENOMEM)
        job->builder.code = code;
    else
        refuse(job, "fieldsV1 does not hold JSON");
}

static void put_fields(reading *job, occ_native_type type, occ_span message);

static void put_entry(reading *job, const char *key, occ_native_type type, entry found)
{
    switch (type) {
    case OCC_NATIVE_BOOL:
        occ_put_bool(&job->builder, key, found.integer);
        break;
    case OCC_NATIVE_INT32:
        occ_put_int(&job->builder, key, (int32_t)found.integer);
        break;
    case OCC_NATIVE_INT64:
        occ_put_int(&job->builder, key, (int64_t)found.integer);
        break;
    case OCC_NATIVE_STRING:
        put_span(job, key, found.bytes);
        break;
    case OCC_NATIVE_BYTES:
        occ_base64_encode(&job->text, found.bytes.text, found.bytes.len);
        put_text(job, key);
        break;
    case OCC_NATIVE_TIME:
    case OCC_NATIVE_MICROTIME:
        put_time(job, key, type, found.bytes);
        break;
    case OCC_NATIVE_QUANTITY:
        found = find(job, found.bytes, 1, BYTES);
        put_span(job, key, found.number ? found.bytes : (occ_span){"0", 1});
        break;
    case OCC_NATIVE_INT_OR_STRING:
        if (find(job, found.bytes, 1, VARINT).integer)
            put_span(job, key, find(job, found.bytes, 3, BYTES).bytes);
        else
            put_entry(job, key, OCC_NATIVE_INT32, find(job, found.bytes, 2, VARINT));
        break;
    case OCC_NATIVE_JSON:
        put_json(job, key, find(job, found.bytes, 1, BYTES).bytes);
        break;
    default:
        occ_open_map(&job->builder, key);
        put_fields(job, type, found.bytes);
        occ_close(&job->builder);
    }
}

/* Numbers may come one to an entry, or packed. */
static void put_items(reading *job, occ_native_type type, occ_span message, unsigned number)
{
    for (entry next; take_entry(&next, job, &message);) {
        if (next.number != number)
            continue;
        if (next.type == BYTES && wire_type_of(type) == VARINT) {
            while (next.bytes.len && take_varint(&next.integer, job, &next.bytes))
                put_entry(job, NULL, type, next);
        } else if (has_type(job, &next, wire_type_of(type))) {
            put_entry(job, NULL, type, next);
        }
    }
}

/* Each entry of a map is a message of a key and a value. A list there is a message of items. */
static void put_members(reading *job, const occ_native_field *field, occ_span message)
{
    for (entry next; take_entry(&next, job, &message);) {
        if (next.number != field->number || !has_type(job, &next, BYTES))
            continue;
        put_span(job, NULL, find(job, next.bytes, 1, BYTES).bytes);
        if (field->flags & OCC_FIELD_LIST) {
            occ_open_list(&job->builder, NULL);
            put_items(job, field->type, find(job, next.bytes, 2, BYTES).bytes, 1);
            occ_close(&job->builder);
        } else {
            put_entry(job, NULL, field->type, find(job, next.bytes, 2, wire_type_of(field->type)));
        }
    }
}

static bool has_field(reading *job, occ_span message, unsigned number)
{
    for (entry next; take_entry(&next, job, &message);)
        if (next.number == number)
            return true;
    return false;
}

static void put_field(reading *job, const occ_native_field *field, occ_span message)
{
    const char *name = occ_native_text(field->name);

    if (field->flags & OCC_FIELD_MAP) {
        occ_open_map(&job->builder, name);
        put_members(job, field, message);
        occ_close(&job->builder);
    } else if (field->flags & OCC_FIELD_LIST) {
        occ_open_list(&job->builder, name);
        put_items(job, field->type, message, field->number);
        occ_close(&job->builder);
    } else {
        /* Go sends every field that is not a pointer, set or not. */
        entry found = find(job, message, field->number, wire_type_of(field->type));

        if (field->flags & OCC_FIELD_INLINE)
            put_fields(job, field->type, found.bytes);
        else if (found.integer || found.bytes.len || field->flags & OCC_FIELD_POINTER)
            put_entry(job, name, field->type, found);
    }
}

static void put_fields(reading *job, occ_native_type type, occ_span message)
{
    OCC_EACH_FIELD (field, type) {
        if (has_field(job, message, field->number))
            put_field(job, field, message);
    }
}

static occonfig_code read_envelope(reading *job, occ_span envelope, occonfig_error **error)
{
    occ_span type = find(job, envelope, 1, BYTES).bytes;
    occ_span version = find(job, type, 1, BYTES).bytes, name = find(job, type, 2, BYTES).bytes;
    const char *api_version = occ_strndup(job->builder.arena, version.text, version.len);
    const char *kind = occ_strndup(job->builder.arena, name.text, name.len);
    const occ_native_kind *native = occ_native_find(api_version, kind);

    if (!api_version || !kind)
        return occ_fail_nomem(error);
    if (!job->fault && (!native || native->traits & OCC_KIND_UNTYPED))
        return occ_fail(error, OCCONFIG_EUNSUPPORTED,
                        "the kind \"%.64s\" of \"%.64s\" is not read as protobuf: send it as JSON",
                        kind, api_version);
    if (find(job, envelope, 3, BYTES).bytes.len)
        refuse(job, "the content has an encoding");
    if (!job->fault) {
        occ_open_map(&job->builder, NULL);
        put_span(job, "apiVersion", version);
        put_span(job, "kind", name);
        put_fields(job, native->type, find(job, envelope, 2, BYTES).bytes);
        occ_close(&job->builder);
    }
    if (job->text.failed)
        return occ_fail_nomem(error);
    return job->fault ? occ_fail(error, OCCONFIG_ESYNTAX, "malformed protobuf: %s", job->fault)
                      : OCCONFIG_OK;
}

occonfig_code occ_protobuf_read(const occonfig_value **object, occ_arena *arena, const char *body,
                                size_t len, occonfig_error **error)
{
    const size_t magic = sizeof MAGIC - 1;
    reading job = {.builder.arena = arena};

    *object = NULL;
    if (len < magic || memcmp(body, MAGIC, magic) != 0)
        return occ_fail(error, OCCONFIG_ESYNTAX, "malformed protobuf: it does not start with k8s");

    occonfig_code code = read_envelope(&job, (occ_span){body + magic, len - magic}, error);
    if (code == OCCONFIG_OK)
        code = occ_builder_finish(object, &job.builder, error);
    occ_builder_free(&job.builder);
    occ_buffer_free(&job.text);
    return code;
}
