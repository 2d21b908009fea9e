#include <occonfig/owned_apis.h>
#include <occonfig/rbac.h>

#include "base/number.h"
#include "base/text.h"
#include "codec/codec.h"
#include "helper/cursor.h"

#define ANNOTATION "operators.operatorframework.io/internal-objects"

typedef struct entry {
    occonfig_owned_api api; /* with borrowed strings */
    size_t position;
    int64_t rank[3]; /* of its version: the greater, the more stable */
} entry;

typedef struct entries {
    size_t len;
    entry *const *items;
} entries;

/* The owned APIs */

static int64_t take_number(const char **at)
{
    size_t len = strspn(*at, "0123456789");
    int64_t number;

    *at += len;
    return occ_parse_int(&number, *at - len, len) ? number : -1;
}

/* v2, v1, v2beta1, v1beta2, v1beta1, v1alpha1, and then any other. */
static void rank_version(int64_t rank[3], const char *at)
{
    if (!at || *at++ != 'v')
        return;
    int64_t major = take_number(&at), minor = 0;
    int level = !*at ? 3 : occ_starts_with(at, "beta") ? 2 : occ_starts_with(at, "alpha") ? 1 : 0;
    if (level == 1 || level == 2) {
        at += strlen(level == 2 ? "beta" : "alpha");
        minor = take_number(&at);
    }
    if (major >= 0 && minor >= 0 && !*at)
        memcpy(rank, (int64_t[]){level, major, minor}, 3 * sizeof *rank);
}

static int compare_stability(const void *a, const void *b)
{
    const entry *left = *(const entry *const *)a, *right = *(const entry *const *)b;

    for (size_t i = 0; i < OCC_COUNT(left->rank); i++) {
        if (left->rank[i] != right->rank[i])
            return left->rank[i] > right->rank[i] ? -1 : 1;
    }
    return (left->position > right->position) - (left->position < right->position);
}

static int compare_names(const void *a, const void *b)
{
    int order = strcmp((*(const entry *const *)a)->api.name, (*(const entry *const *)b)->api.name);

    return order ? order : compare_stability(a, b);
}

static void add_entries(entries *list, occ_cursor csv, const char *path)
{
    OCC_EACH_AT (at, csv, path) {
        const char *name = occ_text(at, "name");
        entry *added = name ? occ_task_alloc(at.task, 1, sizeof *added) : NULL;
        if (!added)
            continue;
        const char *dot = strchrnul(name, '.');
        added->api = (occonfig_owned_api){
            .name = name,
            .group = occ_text_or(at, "group", *dot ? dot + 1 : ""),
            .resource = occ_task_copy(at.task, name, (size_t)(dot - name)),
            .version = occ_text(at, "version"),
            .kind = occ_text(at, "kind"),
            .display_name = occ_text(at, "displayName"),
            .description = occ_text(at, "description"),
        };
        added->position = list->len;
        rank_version(added->rank, added->api.version);
        OCC_APPEND(at.task, list, added);
    }
}

/* One for each name, in order of name. */
static entries owned_entries(occ_cursor csv)
{
    entries all = {0}, distinct = {0};

    add_entries(&all, csv, "spec.customresourcedefinitions.owned");
    add_entries(&all, csv, "spec.apiservicedefinitions.owned");
    OCC_SORT(&all, compare_names);
    for (size_t i = 0; i < all.len; i++) {
        if (!i || !occ_streq(all.items[i]->api.name, all.items[i - 1]->api.name))
            OCC_APPEND(csv.task, &distinct, all.items[i]);
    }
    return distinct;
}

/* The marks */

/* Whether `text` is a JSON array of strings, which are then in `names`. */
static bool parse_names(occ_task *task, occonfig_strings *names, const char *text)
{
    const occonfig_value *list = NULL;

    if (occ_json_read(&list, task->json.arena, text, strlen(text), NULL, NULL) == OCCONFIG_ENOMEM)
        occ_task_nomem(task);
    OCC_EACH_ITEM (item, list) {
        if (item->type != OCCONFIG_TYPE_STRING)
            return false;
        if (occonfig_value_string(item))
            OCC_APPEND(task, names, item->string);
    }
    return occ_is(list, OCCONFIG_TYPE_LIST);
}

/* Whatever went wrong with its quotes and brackets, the names in a value can be told by their
 * characters. */
static occonfig_strings salvage_names(occ_task *task, const char *text)
{
    occonfig_strings names = {0};

    while (*text) {
        size_t len = 0;
        while (occ_is_letter(text[len]) || occ_is_digit(text[len]) ||
               (len && (text[len] == '.' || text[len] == '-')))
            len++;
        if (len)
            OCC_APPEND(task, &names, occ_task_copy(task, text, len));
        text += len ? len : 1;
    }
    return names;
}

static const char *as_json(occ_task *task, const occonfig_value *value)
{
    occ_buffer json = {0};

    occ_encode(&json, value, OCCONFIG_FORMAT_JSON);
    if (json.failed)
        occ_task_nomem(task);
    const char *text = occ_task_format(task, "%s", occ_buffer_text(&json));
    occ_buffer_free(&json);
    return text;
}

/* The sorted names that the annotation hides. `meant` gets those that it was meant to. */
static occonfig_strings read_marks(occ_cursor csv, occonfig_strings *meant,
                                   occonfig_strings *warnings)
{
    occ_task *task = csv.task;
    occ_cursor at = occ_at_key(occ_at(csv, "metadata.annotations"), ANNOTATION);
    bool is_text = !at.value || at.value->type == OCCONFIG_TYPE_STRING;
    const char *text = is_text ? occ_text_or(at, "", "[]") : as_json(task, at.value);

    if (is_text && parse_names(task, meant, text)) {
        occ_strings_sort(meant);
        return *meant;
    }
    *meant = salvage_names(task, text);
    const char *quote = meant->len ? "\"" : "";
    OCC_APPEND(task, warnings,
               occ_task_format(task,
                               ANNOTATION " is not %s, so nothing is hidden; write '[%s%s%s]'",
                               is_text ? "a JSON array of strings" : "a string", quote,
                               occ_task_join(task, meant, "\",\""), quote));
    occ_strings_sort(meant);
    return (occonfig_strings){0};
}

static void warn_of_unowned(occ_task *task, const occonfig_strings *marks, const entries *owned,
                            occonfig_strings *warnings)
{
    occonfig_strings names = {0};

    for (size_t i = 0; i < owned->len; i++)
        OCC_APPEND(task, &names, owned->items[i]->api.name);
    for (size_t i = 0; i < marks->len; i++) {
        if (!occ_strings_search(&names, marks->items[i]))
            OCC_APPEND(task, warnings,
                       occ_task_format(task, ANNOTATION " names \"%s\", which is not owned",
                                       marks->items[i]));
    }
}

/* Keys that were proposed and never shipped, and the real one where nothing reads it. */
static void warn_of_idle_keys(occ_cursor object, bool is_csv, occonfig_strings *warnings)
{
    const occonfig_value *annotations = occ_at(object, "metadata.annotations").value;

    OCC_EACH_MEMBER (member, annotations) {
        const char *key = member->key.string;
        if ((is_csv && occ_streq(key, ANNOTATION)) ||
            (!strstr(key, "internal-object") && !strstr(key, "data-object")))
            continue;
        OCC_APPEND(object.task, warnings,
                   occ_task_format(object.task,
                                   "nothing reads %s on %s; list CRD names in the "
                                   "ClusterServiceVersion's " ANNOTATION,
                                   key, occ_text_or(object, "metadata.name", "this object")));
    }
}

static void check_bundle(occ_task *task, const occonfig_objects *bundle, occonfig_strings *warnings)
{
    for (size_t i = 0; bundle && i < bundle->len; i++) {
        if (occ_streq(occonfig_object_kind(bundle->items[i]), "CustomResourceDefinition"))
            warn_of_idle_keys(occ_read_any(task, bundle->items[i]), false, warnings);
    }
}

/* The result */

static bool may_create(occ_task *task, const occonfig_owned_api *api,
                       const occonfig_owned_apis_options *options)
{
    occonfig_need need = {.verbs = "create", .resource = api->resource, .group = api->group};
    const occonfig_access *access = NULL;

    if (!options->reader || task->code != OCCONFIG_OK)
        return true;
    need.namespace_ =
        options->namespace_ ? options->namespace_ : occonfig_reader_namespace(options->reader);
    task->code = occonfig_rbac_review(&access, options->reader, &need, 1, task->error);
    bool allowed = access && access->allowed;
    occonfig_access_free(access);
    return allowed;
}

static const occonfig_strings *emit_names(occ_task *task, const char *key, const entries *owned,
                                          const char *state)
{
    occonfig_strings names = {0};

    for (size_t i = 0; i < owned->len; i++) {
        if (occ_streq(owned->items[i]->api.state, state))
            OCC_APPEND(task, &names, owned->items[i]->api.name);
    }
    return occ_emit_strings(task, key, &names);
}

static const occonfig_owned_api_list *emit_apis(occ_task *task, const entries *owned)
{
    occonfig_owned_api_list *list = occ_task_alloc(task, 1, sizeof *list);

    OCC_SORT(owned, compare_stability);
    occ_open_list(&task->json, "apis");
    for (size_t i = 0; list && i < owned->len; i++) {
        occonfig_owned_api *api = &owned->items[i]->api;
        occ_open_map(&task->json, NULL);
        api->name = occ_emit_string(task, "name", api->name);
        api->state = occ_emit_string(task, "state", api->state);
        api->group = occ_emit_string(task, "group", api->group);
        api->resource = occ_emit_string(task, "resource", api->resource);
        api->version = occ_emit_string(task, "version", api->version);
        api->kind = occ_emit_string(task, "kind", api->kind);
        api->display_name = occ_emit_string(task, "displayName", api->display_name);
        api->description = occ_emit_string(task, "description", api->description);
        occ_close(&task->json);
        OCC_APPEND(task, list, api);
    }
    occ_close(&task->json);
    return list;
}

occonfig_code occonfig_owned_apis_of(const occonfig_owned_apis **apis, const occonfig_object *csv,
                                     const occonfig_owned_apis_options *options,
                                     occonfig_error **error)
{
    occonfig_owned_apis_options settings;
    occonfig_strings meant = {0}, warnings = {0};
    occ_task task;

    OCC_RESULT(apis, error);
    OCC_REQUIRE(csv, error);
    OCC_TRY(occ_options_read(&settings, sizeof settings, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **apis, error));

    /* Published bundles spell the apiVersion in many ways, and OLM takes them all. */
    occ_cursor root = occ_read_any(&task, csv);
    if (!occ_streq(occonfig_object_kind(csv), "ClusterServiceVersion"))
        occ_reject(root, "", OCCONFIG_EKIND, "expected a ClusterServiceVersion");
    entries owned = owned_entries(root);
    occonfig_strings hidden = read_marks(root, &meant, &warnings);
    warn_of_unowned(&task, &meant, &owned, &warnings);
    warn_of_idle_keys(root, true, &warnings);
    check_bundle(&task, settings.bundle, &warnings);
    for (size_t i = 0; i < owned.len; i++) {
        occonfig_owned_api *api = &owned.items[i]->api;
        if (occ_strings_search(&hidden, api->name))
            api->state = "Internal";
        else
            api->state = may_create(&task, api, &settings) ? "Visible" : "Forbidden";
    }

    occonfig_owned_apis *result = task.result;
    result->name = occ_emit_string(&task, "name", occ_text(root, "metadata.name"));
    result->visible = emit_names(&task, "visible", &owned, "Visible");
    result->internal = emit_names(&task, "internal", &owned, "Internal");
    result->forbidden = emit_names(&task, "forbidden", &owned, "Forbidden");
    result->warnings = occ_emit_strings(&task, "warnings", &warnings);
    result->apis = emit_apis(&task, &owned);
    return occ_task_finish(apis, &task);
}

void occonfig_owned_apis_free(const occonfig_owned_apis *apis)
{
    occ_shared_unref(apis);
}
