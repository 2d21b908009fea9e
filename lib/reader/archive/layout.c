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

/* `rest` is GROUP/RESOURCE.yaml or GROUP/RESOURCE/NAME.yaml. */
static occ_relevance judge_resource(const occ_layout *layout, const char *rest)
{
    size_t len = strcspn(rest, "/");

    if (!rest[len])
        return OCC_DOUBTFUL;
    if (occ_starts_with(rest, "core/"))
        len = 0;
    return occ_layout_wants(layout, rest, len) ? OCC_RELEVANT : OCC_UNRELATED;
}

static occ_relevance judge_in_gather(const occ_layout *layout, const char *rest)
{
    if (occ_starts_with(rest, CLUSTER_SCOPED))
        return judge_resource(layout, rest + strlen(CLUSTER_SCOPED));
    if (occ_streq(rest, "namespaces/kube-system/core/configmaps.yaml") ||
        occ_streq(rest, "namespaces/kube-system/core/configmaps/cluster-config-v1.yaml"))
        return OCC_RELEVANT;

    const char *slash =
        occ_starts_with(rest, "namespaces/") ? strchr(rest + strlen("namespaces/"), '/') : NULL;
    return slash ? judge_resource(layout, slash + 1) : OCC_DOUBTFUL;
}

/* Whether the file lies in a must-gather, which is any directory that has CLUSTER_SCOPED in it. */
static bool find_gather(occ_buffer *gather, const char *path, size_t root_len)
{
    const char *own = strstr(path, "/" CLUSTER_SCOPED);

    if (own) {
        gather->len = 0;
        occ_buffer_add(gather, path, (size_t)(own + 1 - path));
    }
    if (gather->len && occ_starts_with(path, occ_buffer_text(gather)))
        return !gather->failed;

    for (const char *slash = path + root_len; (slash = strchr(slash, '/')); slash++) {
        gather->len = 0;
        occ_buffer_printf(gather, "%.*s/" CLUSTER_SCOPED, (int)(slash - path), path);
        if (access(occ_buffer_text(gather), F_OK) == 0) {
            gather->len -= strlen(CLUSTER_SCOPED);
            return true;
        }
    }
    gather->len = 0;
    return false;
}

occ_relevance occ_layout_judge(occ_layout *layout, const char *path, size_t root_len)
{
    const char *type = extension(path);

    if (occ_insights_kind(path))
        return OCC_RELEVANT;
    if (!occ_streq_nocase(type, ".yaml") && !occ_streq_nocase(type, ".yml") &&
        !occ_streq_nocase(type, ".json"))
        return OCC_UNRELATED;
    if (find_gather(&layout->gather, path, root_len))
        return judge_in_gather(layout, path + layout->gather.len);
    return OCC_RELEVANT;
}

bool occ_is_packed_name(const char *path)
{
    static const char types[][5] = {".tar", ".tgz", ".gz", ".zip", ".xz", ".bz2", ".zst"};

    for (size_t i = 0; i < OCC_COUNT(types); i++)
        if (occ_streq_nocase(extension(path), types[i]))
            return true;
    return false;
}

bool occ_is_packed(const char *data, size_t len)
{
    static const struct {
        unsigned short offset, len;
        char bytes[8];
    } marks[] = {
        {0, 2, "\037\213"},   {0, 4, "PK\003\004"}, {0, 5, "\3757zXZ"},  {4, 6, "1AY&SY"},
        {0, 4, "(\265/\375"}, {257, 6, "ustar"},    {257, 8, "ustar  "},
    };

    for (size_t i = 0; i < OCC_COUNT(marks); i++)
        if (len >= (size_t)marks[i].offset + marks[i].len &&
            memcmp(data + marks[i].offset, marks[i].bytes, marks[i].len) == 0)
            return true;
    return false;
}
