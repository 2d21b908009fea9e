/* The result of a review, whoever judges it. */
#include "base/text.h"
#include "reader/rbac/rights.h"

static void add_right(occ_buffer *out, const occ_right *right)
{
    occ_buffer_printf(out, "\n  %s %s%s%s", right->verbs, right->resource, *right->group ? "." : "",
                      right->group);
    if (right->subresource)
        occ_buffer_printf(out, "/%s", right->subresource);
    if (right->name)
        occ_buffer_printf(out, " \"%s\"", right->name);
    if (right->namespace_)
        occ_buffer_printf(out, " in namespace \"%s\"", right->namespace_);
}

static occonfig_code word_denial(const char **message, occ_arena *arena,
                                 const occ_authority *authority, const occ_rights *missing,
                                 occonfig_error **error)
{
    occ_buffer user = {0}, text = {0}, printable = {0};
    occonfig_code code = authority->identify(&user, authority->data, error);

    if (user.len)
        occ_buffer_printf(&text, "User \"%s\"", occ_buffer_text(&user));
    else
        occ_buffer_puts(&text, "The user");
    occ_buffer_printf(&text, " lacks %zu right%s:", missing->len, missing->len > 1 ? "s" : "");
    for (size_t i = 0; i < missing->len; i++)
        add_right(&text, &missing->items[i]);
    if (code == OCCONFIG_OK)
        code = occ_add_rules(&text, missing, error);

    occ_add_printable(&printable, text.data, text.len);
    *message = occ_strdup(arena, occ_buffer_text(&printable));
    if (code == OCCONFIG_OK && (user.failed || text.failed || printable.failed || !*message))
        code = occ_fail_nomem(error);
    occ_buffer_free(&user);
    occ_buffer_free(&text);
    occ_buffer_free(&printable);
    return code;
}

static occonfig_code make_raw(occonfig_access *access, const occ_authority *authority,
                              const occ_rights *rights, occonfig_error **error)
{
    occ_builder builder = {.arena = occ_shared_arena(access)};

    occ_open_map(&builder, NULL);
    occ_put_bool(&builder, "allowed", access->allowed);
    occ_open_list(&builder, "missing");
    for (size_t i = 0; i < access->missing->len; i++) {
        const occ_right *right = access->missing->items[i];

        occ_open_map(&builder, NULL);
        occ_put_string(&builder, "verb", right->verbs);
        occ_put_string(&builder, "group", right->group);
        occ_put_string(&builder, "resource", right->resource);
        occ_put_string(&builder, "subresource", right->subresource);
        occ_put_string(&builder, "name", right->name);
        occ_put_string(&builder, "namespace", right->namespace_);
        occ_close(&builder);
    }
    occ_close(&builder);
    occ_put_string(&builder, "message", access->message);
    if (authority->annotate)
        authority->annotate(&builder, rights, authority->data);
    occ_close(&builder);
    return occ_builder_finish(&access->raw, &builder, error);
}

static occonfig_code fill(occonfig_access *access, const occ_authority *authority,
                          const occonfig_need *needs, size_t count, occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(access);
    occ_rights rights;

    OCC_TRY(occ_rights_of(&rights, arena, needs, count, error));
    occ_rights missing = {0, occ_calloc(arena, rights.len, sizeof *rights.items)};
    if (!missing.items)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < rights.len; i++) {
        bool allowed;
        OCC_TRY(authority->allows(&allowed, &rights.items[i], authority->data, error));
        if (!allowed)
            missing.items[missing.len++] = rights.items[i];
    }

    const occ_right **items = occ_calloc(arena, missing.len, sizeof(occ_right *));
    access->missing =
        occ_memdup(arena, &(occonfig_rights){missing.len, items}, sizeof(occonfig_rights));
    if (!items || !access->missing)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < missing.len; i++)
        items[i] = &missing.items[i];
    access->allowed = !missing.len;
    if (missing.len)
        OCC_TRY(word_denial(&access->message, arena, authority, &missing, error));
    return make_raw(access, authority, &rights, error);
}

occonfig_code occ_ask_authority(const occonfig_access **access, const occ_authority *authority,
                                const occonfig_need *needs, size_t count, occonfig_error **error)
{
    occonfig_access *made = occ_shared_new(sizeof *made);
    occonfig_code code = made ? fill(made, authority, needs, count, error) : occ_fail_nomem(error);

    if (code == OCCONFIG_OK)
        *access = made;
    else
        occ_shared_unref(made);
    return code;
}

void occonfig_access_free(const occonfig_access *access)
{
    occ_shared_unref(access);
}
