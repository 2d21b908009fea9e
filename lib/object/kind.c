/* Finding the kinds that are built in. */
#include "base/text.h"
#include "object/layout.h"

size_t occonfig_kind_count(void)
{
    return occ_kind_count;
}

const occonfig_kind *occonfig_kind_at(size_t index)
{
    return index < occ_kind_count ? &occ_kinds[index] : NULL;
}

/* Every parsed object comes through here, so most kinds are passed over by their first letter. */
static const occonfig_kind *find_exactly(const char *api_version, const char *name, size_t len)
{
    if (!occ_starts_with(api_version, OCCONFIG_GROUP "/"))
        return NULL;
    for (const occonfig_kind *kind = occ_kinds; kind < occ_kinds + occ_kind_count; kind++)
        if (kind->kind[0] == name[0] && strncmp(kind->kind, name, len) == 0 && !kind->kind[len] &&
            strcmp(kind->api_version, api_version) == 0)
            return kind;
    return NULL;
}

const occonfig_kind *occonfig_kind_get(const char *api_version, const char *kind)
{
    return kind ? find_exactly(api_version, kind, strlen(kind)) : NULL;
}

const occonfig_kind *occ_listed_kind(const char *api_version, const char *list_kind)
{
    if (!occ_ends_with(list_kind, "List"))
        return NULL;
    return find_exactly(api_version, list_kind, strlen(list_kind) - strlen("List"));
}

/* What follows `word` at the start of `text`, in any case, and a dot; NULL if it is not there. */
static const char *after_word(const char *text, const char *word)
{
    for (; *word; text++, word++)
        if (occ_to_lower(*text) != occ_to_lower(*word))
            return NULL;
    return *text == '.' ? text + 1 : *text ? NULL : text;
}

/* kubectl takes the start of a group, such as "config", for all of it. */
static bool names_group(const char *text)
{
    for (const char *group = OCCONFIG_GROUP; *text; text++, group++)
        if (occ_to_lower(*text) != *group)
            return false;
    return true;
}

static bool answers_to(const occonfig_kind *kind, const char *name)
{
    const char *rest = after_word(name, kind->plural);
    rest = rest ? rest : after_word(name, kind->singular);
    rest = rest ? rest : after_word(name, kind->kind);
    for (size_t i = 0; !rest && i < kind->short_names->len; i++)
        rest = after_word(name, kind->short_names->items[i]);
    if (!rest)
        return false;
    return names_group(rest) || occ_streq_nocase(after_word(rest, kind->version), OCCONFIG_GROUP);
}

const occonfig_kind *occonfig_kind_find(const char *name)
{
    for (size_t i = 0; name && i < occ_kind_count; i++)
        if (answers_to(&occ_kinds[i], name))
            return &occ_kinds[i];
    return NULL;
}

const occ_rename *occ_rename_of(const char *plural)
{
    for (const occ_rename *rename = occ_renames; rename->kind; rename++)
        if (occ_streq(rename->kind->plural, plural))
            return rename;
    return NULL;
}

const occonfig_strings *occonfig_releases(void)
{
    return &occ_releases;
}

const occonfig_strings *occonfig_feature_sets(void)
{
    return &occ_feature_sets;
}

const occonfig_strings *occonfig_profiles(void)
{
    return &occ_profiles;
}
