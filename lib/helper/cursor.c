#include "helper/cursor.h"

#include "formats/time.h"

/* Adds the path from `root` down to `target`, if it is there. Cursors do not track their paths,
 * because only a failure needs one. */
static bool add_path(occ_buffer *path, const occonfig_value *root, const occonfig_value *target)
{
    size_t start = path->len;

    if (root == target)
        return true;
    for (size_t i = 0; i < occonfig_value_len(root); i++) {
        if (root->type == OCCONFIG_TYPE_LIST)
            occ_buffer_printf(path, "[%zu]", i);
        else
            occ_buffer_printf(path, "%s%s", start ? "." : "", root->members[i].key.string);
        if (add_path(path, occonfig_value_at(root, i), target))
            return true;
        path->len = start;
    }
    return false;
}

void occ_reject(occ_cursor from, const char *path, occonfig_code code, const char *format, ...)
{
    const occonfig_value *value = occ_at(from, path).value;
    occ_buffer field = {0};
    va_list arguments;

    if (from.task->code != OCCONFIG_OK)
        return;
    if (from.value)
        add_path(&field, occonfig_object_value(from.object), from.value);
    occ_buffer_printf(&field, "%s%s", field.len && *path ? "." : "", path);
    if (field.failed)
        occ_task_nomem(from.task);

    occ_place place = occ_place_of(occonfig_object_file(from.object), value,
                                   field.len ? occ_buffer_text(&field) : NULL);
    va_start(arguments, format);
    occ_task_vfail(from.task, code, &place, format, arguments);
    va_end(arguments);
    occ_buffer_free(&field);
}

/* Whether there is a value of that type. Another type fails the task. */
static bool holds(occ_cursor at, occonfig_type type)
{
    if (!at.value || at.value->type == type)
        return at.value != NULL;

    bool quote = type == OCCONFIG_TYPE_STRING && at.value->type < OCCONFIG_TYPE_STRING;
    occ_reject(at, "", OCCONFIG_ETYPE, "is %s, but must be %s%s", occ_type_phrase(at.value->type),
               occ_type_phrase(type), quote ? ": put it in quotes" : "");
    return false;
}

occ_cursor occ_read_any(occ_task *task, const occonfig_object *object)
{
    return (occ_cursor){task, object, occonfig_object_value(object)};
}

occ_cursor occ_read_foreign(occ_task *task, const occonfig_object *object, const char *api_version,
                            const char *kind)
{
    const char *its_version = occonfig_object_api_version(object);
    const char *its_kind = occonfig_object_kind(object);
    occ_cursor root = occ_read_any(task, object);

    if (object && !(occ_streq(its_version, api_version) && occ_streq(its_kind, kind))) {
        occ_reject(root, "", OCCONFIG_EKIND, "expected %s of %s, found %s of %s", kind, api_version,
                   its_kind ? its_kind : "no kind", its_version ? its_version : "no apiVersion");
        root.value = NULL;
    }
    return root;
}

occ_cursor occ_read(occ_task *task, const occonfig_object *object, const char *kind)
{
    return occ_read_foreign(task, object, OCC_CONFIG_V1, kind);
}

static occ_cursor step(occ_cursor from, const char *key, size_t len)
{
    const occ_member *member =
        holds(from, OCCONFIG_TYPE_MAP) ? occ_map_find(from.value, key, len) : NULL;

    from.value = member && !occ_is_nothing(&member->value) ? &member->value : NULL;
    return from;
}

occ_cursor occ_at(occ_cursor from, const char *path)
{
    while (*path && from.value) {
        const char *end = strchrnul(path, '.');
        from = step(from, path, (size_t)(end - path));
        path = *end ? end + 1 : end;
    }
    return from;
}

occ_cursor occ_at_key(occ_cursor from, const char *key)
{
    return step(from, key, strlen(key));
}

const char *occ_text_or(occ_cursor from, const char *path, const char *fallback)
{
    occ_cursor at = occ_at(from, path);

    if (!holds(at, OCCONFIG_TYPE_STRING))
        return fallback;
    const char *text = occonfig_value_string(at.value);
    if (!text)
        occ_reject(at, "", OCCONFIG_ETYPE, "has U+0000 inside");
    return occ_is_empty(text) ? fallback : text;
}

const char *occ_text(occ_cursor from, const char *path)
{
    return occ_text_or(from, path, NULL);
}

bool occ_text_is(occ_cursor from, const char *path, const char *text)
{
    return occ_streq(occ_text(from, path), text);
}

occonfig_strings occ_texts(occ_cursor from, const char *path)
{
    occonfig_strings list = {0};

    OCC_EACH_AT (item, from, path)
        OCC_APPEND(from.task, &list, occ_text_or(item, "", ""));
    return list;
}

bool occ_flag(occ_cursor from, const char *path)
{
    occ_cursor at = occ_at(from, path);

    return holds(at, OCCONFIG_TYPE_BOOL) && at.value->boolean;
}

occonfig_int occ_integer(occ_cursor from, const char *path)
{
    occ_cursor at = occ_at(from, path);
    occonfig_int integer = occonfig_value_int(at.value);

    if (!integer.present)
        holds(at, OCCONFIG_TYPE_INT);
    return integer;
}

occonfig_int occ_seconds(occ_cursor from, const char *path)
{
    const char *text = occ_text(from, path);
    occ_time time;

    if (text && occ_time_parse(&time, text, strlen(text)))
        return (occonfig_int)OCCONFIG_INT(time.seconds);
    if (text)
        occ_reject(from, path, OCCONFIG_ESYNTAX, "\"%s\" is not an RFC 3339 time", text);
    return (occonfig_int){0};
}

size_t occ_count(occ_cursor list)
{
    return holds(list, OCCONFIG_TYPE_LIST) ? list.value->len : 0;
}

occ_cursor occ_item(occ_cursor list, size_t index)
{
    list.value = index < occ_count(list) ? &list.value->items[index] : NULL;
    return list;
}

occ_cursor occ_item_with(occ_cursor list, const char *key, const char *text)
{
    OCC_EACH_AT (item, list, "") {
        if (occ_text_is(item, key, text))
            return item;
    }
    list.value = NULL;
    return list;
}
