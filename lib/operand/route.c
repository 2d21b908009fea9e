#include "operand/route.h"

#include "base/walk.h"
#include "operand/manifest.h"
#include "operand/version.h"

enum {
    MAX_NAMED_GAPS = 8,
};

occonfig_code occ_catalog_read(occ_catalog *catalog, occ_task *task, const char *path,
                               occonfig_error **error)
{
    occonfig_strings names = {0};

    *catalog = (occ_catalog){.path = path};
    if (path)
        OCC_TRY(occ_directory_list(&names, task->json.arena, path, error));
    for (size_t i = 0; i < names.len; i++)
        if (occ_release_is_valid(names.items[i]) &&
            occ_is_directory(occ_path_join(task, path, names.items[i])))
            OCC_APPEND(task, &catalog->versions, names.items[i]);
    return OCCONFIG_OK;
}

/* A prerelease is picked only when there is nothing else. */
static bool is_better(const char *version, const char *best)
{
    if (occ_release_is_preview(version) != occ_release_is_preview(best))
        return occ_release_is_preview(best);
    return occ_release_compare(version, best) > 0;
}

/* The version to pick among the minors from `low` to `high`, or NULL. */
static const char *newest(const occ_catalog *catalog, occ_minor low, occ_minor high)
{
    const char *best = NULL;

    for (size_t i = 0; i < catalog->versions.len; i++) {
        const char *version = catalog->versions.items[i];
        occ_minor minor = occ_minor_of(version);
        if (minor >= low && minor <= high && (!best || is_better(version, best)))
            best = version;
    }
    return best;
}

static const char *look_up(const occ_catalog *catalog, const char *wanted)
{
    if (!wanted)
        return newest(catalog, 0, INT64_MAX);
    if (occ_release_is_minor_only(wanted))
        return newest(catalog, occ_minor_of(wanted), occ_minor_of(wanted));
    for (size_t i = 0; i < catalog->versions.len; i++) {
        const char *version = catalog->versions.items[i];
        if (occ_streq(version + (*version == 'v'), wanted + (*wanted == 'v')))
            return version;
    }
    return NULL;
}

occonfig_code occ_route_target(const char **target, const occ_spec *spec,
                               const occ_catalog *catalog, occonfig_error **error)
{
    const char *wanted = spec->version;

    *target = look_up(catalog, wanted);
    if (wanted && spec->manifests.len && (!*target || !occ_release_is_minor_only(wanted)))
        *target = wanted;
    if (*target)
        return OCCONFIG_OK;

    if (!catalog->path)
        return occ_fail(error, OCCONFIG_EABSENT, "%s, and no catalogue was given",
                        spec->manifests.len ? "spec.version names no version"
                                            : "spec.manifests is empty");
    if (!catalog->versions.len)
        return occ_fail(error, OCCONFIG_EABSENT,
                        "the catalogue %s has no directory that is named after a version",
                        catalog->path);
    return occ_fail(error, OCCONFIG_EABSENT, "the catalogue %s has no version %s: its latest is %s",
                    catalog->path, wanted, look_up(catalog, NULL));
}

/* The last minor of the major that `member` is in, as far as it and the catalogue tell. */
static occ_minor last_of_major(const occ_catalog *catalog, occ_minor member)
{
    for (size_t i = 0; i < catalog->versions.len; i++) {
        occ_minor minor = occ_minor_of(catalog->versions.items[i]);
        if (minor / OCC_MAJOR == member / OCC_MAJOR && minor > member)
            member = minor;
    }
    return member;
}

/* X.0 is next to the last minor of the major before it. */
static occ_minor toward(const occ_catalog *catalog, occ_minor at, occ_minor goal)
{
    occ_minor first = at - at % OCC_MAJOR, first_below = first - OCC_MAJOR;

    if (goal >= first + OCC_MAJOR && at == last_of_major(catalog, at))
        return first + OCC_MAJOR;
    if (goal < at && at == first)
        return last_of_major(catalog, goal > first_below ? goal : first_below);
    return goal > at ? at + 1 : at - 1;
}

/* An unfinished step leaves two minors side by side: the way starts at the farther one. */
static const char *starting_point(const occonfig_strings *present, const char *target)
{
    const char *low = target, *high = target;

    for (size_t i = 0; i < present->len; i++) {
        if (occ_minor_of(present->items[i]) < occ_minor_of(low))
            low = present->items[i];
        if (occ_minor_of(present->items[i]) > occ_minor_of(high))
            high = present->items[i];
    }
    return low != target ? low : high;
}

occonfig_code occ_route_find(occonfig_strings *route, occ_task *task, const occ_catalog *catalog,
                             const occonfig_strings *present, const char *target,
                             occonfig_error **error)
{
    const char *start = starting_point(present, target), *gaps = "";
    occ_minor at = occ_minor_of(start), goal = occ_minor_of(target);
    size_t gap_count = 0;

    while (at != goal && (at = toward(catalog, at, goal)) != goal) {
        const char *version = newest(catalog, at, at);
        if (version) {
            OCC_APPEND(task, route, version);
        } else if (gap_count++ < MAX_NAMED_GAPS) {
            gaps = occ_task_format(task, "%s%s%u.%u", gaps, *gaps ? ", " : "", OCC_MINOR_PARTS(at));
        } else {
            gaps = occ_task_format(task, "%s and more", gaps);
            break;
        }
    }
    OCC_APPEND(task, route, target);
    if (!gap_count)
        return OCCONFIG_OK;
    return occ_fail(error, OCCONFIG_EABSENT, "the move from %s to %s is missing the step%s %s: %s",
                    start, target, gap_count > 1 ? "s" : "", gaps,
                    catalog->path ? "each minor version on the way must be in the catalogue"
                                  : "give a catalogue, or move one minor version at a time");
}
