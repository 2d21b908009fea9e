/* The table is never built: each question about a row is one pass over the entries. */
#include "formats/image.h"
#include "registries/registries.h"

bool occ_scope_is_inside(const char *inner, const char *outer)
{
    size_t len = strlen(outer);

    if (strncmp(inner, outer, len) == 0 && (!inner[len] || inner[len] == '/'))
        return true;
    if (!occ_scope_is_wildcard(outer))
        return false;
    /* The operator takes any colon for the port's, so a scope with a tag is in no wildcard. */
    size_t host = strcspn(inner, "/:"), domain = len - 1;
    if (inner[host] == '/' && strchr(inner + host, ':'))
        return false;
    return host >= domain && memcmp(inner + host - domain, outer + 1, domain) == 0;
}

size_t occ_scope_match(const char *scope, occ_span name)
{
    size_t len = strlen(scope);

    while (len && scope[len - 1] == '/')
        len--;
    if (occ_scope_is_wildcard(scope)) {
        const char *domain = memmem(name.text, name.len, scope + 1, len - 1);
        if (!domain || memchr(name.text, '/', (size_t)(domain - name.text)))
            return 0;
        len += (size_t)(domain - name.text) - 1;
    } else if (name.len < len || memcmp(name.text, scope, len) != 0) {
        return 0;
    }
    return len == name.len || name.text[len] == '/' || name.text[len] == ':' ? len : 0;
}

const occ_registry_entry *occ_registries_first(const occ_registries *entries, occ_entry_sort sort)
{
    for (size_t i = 0; i < entries->len; i++) {
        if (entries->items[i]->sort == sort)
            return entries->items[i];
    }
    return NULL;
}

const occ_registry_entry *occ_registries_around(const occ_registries *entries, occ_entry_sort sort,
                                                const char *scope)
{
    for (size_t i = 0; i < entries->len; i++) {
        const occ_registry_entry *entry = entries->items[i];
        if (entry->sort == sort && occ_scope_is_inside(scope, entry->scope))
            return entry;
    }
    return NULL;
}

static bool makes_row(const occ_registry_entry *entry)
{
    return entry->sort == OCC_BLOCKED_SCOPE || entry->sort == OCC_INSECURE_SCOPE ||
           occ_entry_has_mirror(entry);
}

/* The longer text wins, and then the smaller, which favours a wildcard. */
static bool is_better_row(const occ_registry_entry *entry, const occ_registry_entry *best)
{
    size_t len = strlen(entry->scope), best_len = strlen(best->scope);
    int order = strcmp(entry->scope, best->scope);

    if (len != best_len)
        return len > best_len;
    return order ? order < 0 : entry->sort < best->sort;
}

const occ_registry_entry *occ_registries_row(const occ_registries *entries, occ_span name)
{
    const occ_registry_entry *best = NULL;

    for (size_t i = 0; i < entries->len; i++) {
        const occ_registry_entry *entry = entries->items[i];
        if (occ_scope_match(entry->scope, name) && makes_row(entry) &&
            (!best || is_better_row(entry, best)))
            best = entry;
    }
    return best;
}

const occ_registry_entry *occ_registries_blocker(const occ_registries *entries, const char *scope)
{
    for (size_t i = 0; i < entries->len; i++) {
        const occ_registry_entry *entry = entries->items[i];
        if (entry->never_contact && occ_streq(entry->scope, scope) && makes_row(entry))
            return entry;
    }
    return occ_registries_around(entries, OCC_BLOCKED_SCOPE, scope);
}

const occ_registry_entry *occ_registries_mirrored(const occ_registries *entries, const char *scope)
{
    const occ_registry_entry *first = NULL;

    for (size_t i = 0; i < entries->len; i++) {
        const occ_registry_entry *entry = entries->items[i];
        if (!occ_scope_is_inside(scope, entry->scope) || !occ_entry_has_mirror(entry))
            continue;
        if (occ_streq(entry->scope, scope))
            return entry;
        /* The operator goes through the sorted digest sources, and then the tag sources. */
        if (!first || entry->sort < first->sort ||
            (entry->sort == first->sort && strcmp(entry->scope, first->scope) < 0))
            first = entry;
    }
    return first;
}

bool occ_registries_spare_release(const occ_registries *entries, const occ_registry_entry *blocked,
                                  const char *release_image, occ_task *task)
{
    occ_image release;

    if (blocked->sort != OCC_BLOCKED_SCOPE || !release_image ||
        occ_image_parse(&release, release_image, strlen(release_image)))
        return false;
    const char *name = occ_task_copy(task, release.name.text, release.name.len);
    if (!occ_scope_is_inside(name, blocked->scope))
        return false;

    const occ_registry_entry *row = occ_registries_row(entries, release.name);
    const occ_registry_entry *set = row ? occ_registries_mirrored(entries, row->scope) : NULL;
    if (!set || task->code != OCCONFIG_OK)
        return true;
    occonfig_strings mirrors = occ_registries_merge(entries, OCC_DIGEST_MIRRORS, set->scope, task);
    const char *rest = name + occ_scope_match(set->scope, release.name);
    for (size_t i = 0; i < mirrors.len; i++) {
        const char *copy = occ_task_format(task, "%s%s", mirrors.items[i], rest);
        if (!occ_registries_around(entries, OCC_BLOCKED_SCOPE, copy))
            return false;
    }
    return true;
}
