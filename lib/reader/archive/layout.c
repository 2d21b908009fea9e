#include "reader/archive/layout.h"

#include <stdio.h>
#include <unistd.h>

#include "base/text.h"

#define CLUSTER_SCOPED "cluster-scoped-resources/"

/* One component of a path, cut short if it is longer than any name that means something. */
typedef struct component {
    char text[80];
} component;

/* The component that is `back` from the last; empty if there is none. */
static component component_from_end(const char *path, unsigned back)
{
    const char *end = path + strlen(path);
    component found = {""};

    for (;; back--) {
        const char *slash = memrchr(path, '/', (size_t)(end - path));
        const char *start = slash ? slash + 1 : path;
        if (!back)
            snprintf(found.text, sizeof found.text, "%.*s", (int)(end - start), start);
        if (!back || !slash)
            return found;
        end = slash;
    }
}

static const char *extension(const char *path)
{
    const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
    return dot ? dot : "";
}

static component stem(const char *path)
{
    component name = component_from_end(path, 0);
    char *dot = strrchr(name.text, '.');

    if (dot)
        *dot = '\0';
    return name;
}

const occonfig_kind *occ_insights_kind_by_name(const char *path)
{
    component name = stem(path);
    const occonfig_kind *kind = occonfig_kind_find(name.text);

    if (occ_streq(name.text, "version"))
        return occonfig_kind_find("clusterversion");
    return kind && occ_streq(kind->singular, name.text) ? kind : NULL;
}

const occonfig_kind *occ_insights_kind(const char *path)
{
    component name = stem(path), parent = component_from_end(path, 1);

    if (*extension(path) && !occ_streq(extension(path), ".json"))
        return NULL;
    if (occ_streq(parent.text, "config"))
        return occ_insights_kind_by_name(path);
    if (!occ_streq(component_from_end(path, 2).text, "config"))
        return NULL;

    /* config/node/ holds the machines, which are Nodes of the core group. */
    const occonfig_kind *kind = occonfig_kind_find(parent.text);
    if (occ_streq(parent.text, "clusteroperator"))
        return kind;
    return kind && occ_streq(kind->plural, parent.text) && occ_streq(kind->singleton, name.text)
               ? kind
               : NULL;
}

const occonfig_kind *occ_kind_named_by(const char *path)
{
    const occonfig_kind *kind = occ_insights_kind(path);
    component parent = component_from_end(path, 1);
    const occonfig_kind *of_parent = occonfig_kind_find(parent.text);

    if (!kind && of_parent && occ_streq(of_parent->plural, parent.text))
        kind = of_parent;
    return kind ? kind : occonfig_kind_find(stem(path).text);
}

bool occ_path_may_hold(const char *path, const occonfig_kind *kind, const char *name)
{
    component own = stem(path);
    return occonfig_kind_find(own.text) == kind ||
           strncmp(name, own.text, sizeof own.text - 1) == 0;
}

static bool is_group(const char *wanted, const char *group, size_t len)
{
    return wanted && strlen(wanted) == len && memcmp(wanted, group, len) == 0;
}

bool occ_layout_wants(const occ_layout *layout, const char *group, size_t len)
{
    for (size_t i = 0; layout->groups && i < layout->groups->len; i++)
        if (occ_streq(layout->groups->items[i], "*") ||
            is_group(layout->groups->items[i], group, len))
            return true;
    return is_group(OCCONFIG_GROUP, group, len);
}

/* Where the group's name starts in a path within a must-gather, or NULL. */
static const char *group_in(const char *rest)
{
    if (occ_starts_with(rest, CLUSTER_SCOPED))
        return rest + strlen(CLUSTER_SCOPED);

    const char *slash =
        occ_starts_with(rest, "namespaces/") ? strchr(rest + strlen("namespaces/"), '/') : NULL;
    return slash ? slash + 1 : NULL;
}

/* `name` ends at a slash, if there is one. */
static bool wants_directory(const occ_layout *layout, const char *name)
{
    size_t len = strcspn(name, "/");
    return occ_layout_wants(layout, name, is_group("core", name, len) ? 0 : len);
}

static occ_relevance judge_in_gather(const occ_layout *layout, const char *rest)
{
    const char *group = group_in(rest);

    if (occ_streq(rest, "namespaces/kube-system/core/configmaps.yaml") ||
        occ_streq(rest, "namespaces/kube-system/core/configmaps/cluster-config-v1.yaml"))
        return OCC_RELEVANT;
    if (!group || !strchr(group, '/'))
        return OCC_DOUBTFUL;
    return wants_directory(layout, group) ? OCC_RELEVANT : OCC_UNRELATED;
}

size_t occ_gather_len(const char *path)
{
    static const char name[] = "/cluster-scoped-resources";

    for (const char *at = path; (at = strstr(at, name)); at++)
        if (at[sizeof name - 1] == '/' || !at[sizeof name - 1])
            return (size_t)(at + 1 - path);
    return 0;
}

bool occ_is_gathered(const char *path)
{
    return occ_gather_len(path) || occ_insights_kind(path);
}

/* Whether the directory in `gather` has CLUSTER_SCOPED in it. */
static bool is_gather(occ_buffer *gather)
{
    size_t len = gather->len;

    occ_buffer_puts(gather, CLUSTER_SCOPED);
    bool exists = access(occ_buffer_text(gather), F_OK) == 0;
    gather->len = len;
    return exists;
}

/* The length of the innermost of the must-gathers that has `path`, or 0. */
static size_t known_gather_len(const occ_buffer *known, const char *path)
{
    size_t longest = 0;

    for (size_t at = 0, len; at < known->len; at += len + 1)
        if ((len = strlen(known->data + at)) > longest && occ_starts_with(path, known->data + at))
            longest = len;
    return longest;
}

static bool find_gather(occ_layout *layout, const char *path, size_t root_len)
{
    occ_buffer *gather = &layout->gather;
    size_t own = occ_gather_len(path);

    if (own || layout->gathers) {
        gather->len = 0;
        occ_buffer_add(gather, path, own ? own : known_gather_len(layout->gathers, path));
        return gather->len > 0;
    }
    if (gather->len && occ_starts_with(path, occ_buffer_text(gather)))
        return !gather->failed;

    for (const char *slash = path + root_len; (slash = strchr(slash, '/')); slash++) {
        gather->len = 0;
        occ_buffer_add(gather, path, (size_t)(slash + 1 - path));
        if (is_gather(gather))
            return true;
    }
    gather->len = 0;
    return false;
}

occ_relevance occ_layout_judge(occ_layout *layout, const char *path, size_t root_len)
{
    const char *type = extension(path);

    if (occ_insights_kind(path) || occ_ends_with(path, OCC_INSIGHTS_INSTALL_TEXT))
        return OCC_RELEVANT;
    if (occ_ends_with(path, "/config/metrics") || occ_ends_with(path, "/timestamp"))
        return find_gather(layout, path, root_len) && strchr(path + layout->gather.len, '/')
                   ? OCC_UNRELATED
                   : OCC_DATING;
    if (!occ_streq_nocase(type, ".yaml") && !occ_streq_nocase(type, ".yml") &&
        !occ_streq_nocase(type, ".json"))
        return OCC_UNRELATED;
    if (find_gather(layout, path, root_len))
        return judge_in_gather(layout, path + layout->gather.len);
    return OCC_RELEVANT;
}

/* The walk is in order of names, so it has met a must-gather before it comes to `namespaces`. */
bool occ_layout_enters(occ_layout *layout, const char *path)
{
    if (!find_gather(layout, path, strlen(path)))
        return true;

    const char *rest = path + layout->gather.len, *group = group_in(rest);
    return !group || occ_starts_with(rest, "namespaces/kube-system/core") ||
           wants_directory(layout, group);
}

bool occ_is_from_insights(const occonfig_object *object)
{
    const char *file = occonfig_object_file(object);
    return file && occ_insights_kind(file);
}

bool occ_is_packed_name(const char *path)
{
    static const char types[][5] = {".tar", ".tgz", ".gz", ".zip", ".xz", ".bz2", ".zst"};

    for (size_t i = 0; i < OCC_COUNT(types); i++)
        if (occ_streq_nocase(extension(path), types[i]))
            return true;
    return false;
}
