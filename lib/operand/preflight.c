#include "operand/preflight.h"

#include <occonfig/rbac.h>

#include "operand/ready.h"
#include "operand/store.h"

typedef struct survey {
    occ_task *task;
    occonfig_reader *reader;
    const occ_plan *plan;
    occ_index answers; /* a bool for each key_of() */
    occ_index listed;  /* the keys of `missing` */
    occonfig_rights missing;
} survey;

static const char *or_empty(const char *text)
{
    return text ? text : "";
}

static const char *key_of(occ_task *task, const occonfig_need *need)
{
    return occ_task_format(task, "%s\n%s\n%s\n%s\n%s\n%s", need->verbs, or_empty(need->group),
                           need->resource, or_empty(need->subresource), or_empty(need->namespace_),
                           or_empty(need->name));
}

static occonfig_code ask(bool *allowed, survey *job, occonfig_need need, occonfig_error **error)
{
    const char *key = key_of(job->task, &need);
    const bool *known = occ_index_get(&job->answers, key);
    const occonfig_access *access;

    if (known) {
        *allowed = *known;
        return OCCONFIG_OK;
    }
    OCC_TRY(occonfig_rbac_review(&access, job->reader, &need, 1, error));
    *allowed = access->allowed;
    occonfig_access_free(access);
    occ_index_put(job->task, &job->answers, key, occ_task_dup(job->task, allowed, sizeof *allowed));
    return OCCONFIG_OK;
}

/* Most roles name no objects, so one answer settles all of a kind. */
static occonfig_code may(bool *allowed, survey *job, occonfig_need need, occonfig_error **error)
{
    occonfig_need any_name = need;

    any_name.name = NULL;
    OCC_TRY(ask(allowed, job, any_name, error));
    return *allowed ? OCCONFIG_OK : ask(allowed, job, need, error);
}

static occonfig_code require(survey *job, occonfig_need need, occonfig_error **error)
{
    const char *key = key_of(job->task, &need);
    bool allowed;

    OCC_TRY(may(&allowed, job, need, error));
    if (!allowed && !occ_index_get(&job->listed, key)) {
        occ_index_put(job->task, &job->listed, key, key);
        OCC_APPEND(job->task, &job->missing, occ_task_dup(job->task, &need, sizeof need));
    }
    return OCCONFIG_OK;
}

static occonfig_need right_to(const char *verb, const occ_asset *asset)
{
    return (occonfig_need){.verbs = verb,
                           .group = asset->group,
                           .resource = asset->plural,
                           .namespace_ = asset->ref.namespace_,
                           .name = occ_streq(verb, "create") ? NULL : asset->ref.name};
}

/* `*found` is NULL if the asset is not there, or if the user may not see whether it is. */
static occonfig_code peek(const occonfig_value **found, survey *job, const occ_asset *asset,
                          occonfig_error **error)
{
    const occonfig_object *object;
    occonfig_code code = occ_asset_get(&object, job->reader, asset, error);

    *found = object ? occ_keep(job->task, object) : NULL;
    if (code == OCCONFIG_ENOTFOUND || code == OCCONFIG_ENOTSERVED || code == OCCONFIG_EFORBIDDEN)
        return occ_forgive(error, code, code);
    return code;
}

static occonfig_code require_apply(survey *job, const occ_asset *asset, occonfig_error **error)
{
    const occonfig_value *existing;
    bool may_create;

    OCC_TRY(require(job, right_to("patch", asset), error));
    OCC_TRY(may(&may_create, job, right_to("create", asset), error));
    if (may_create)
        return OCCONFIG_OK;
    OCC_TRY(peek(&existing, job, asset, error));
    return existing ? OCCONFIG_OK : require(job, right_to("create", asset), error);
}

/* The server lets nobody grant what they do not hold, unless they may `escalate` or `bind`. */

static const char *word(const occonfig_value *rule, const char *key, size_t index)
{
    return occonfig_value_string(occonfig_value_at(occonfig_value_get(rule, key), index));
}

static occonfig_code require_verbs(survey *job, occonfig_need need, const occonfig_value *rule,
                                   occonfig_error **error)
{
    for (size_t i = 0; (need.verbs = word(rule, "verbs", i)); i++) {
        need.name = NULL;
        if (!word(rule, "resourceNames", 0))
            OCC_TRY(require(job, need, error));
        for (size_t j = 0; (need.name = word(rule, "resourceNames", j)); j++)
            OCC_TRY(require(job, need, error));
    }
    return OCCONFIG_OK;
}

static occonfig_code require_rule(survey *job, const occonfig_value *rule, const char *namespace_,
                                  occonfig_error **error)
{
    const char *group, *resource;

    for (size_t i = 0; (group = word(rule, "apiGroups", i)); i++) {
        for (size_t j = 0; (resource = word(rule, "resources", j)); j++) {
            int len = (int)strcspn(resource, "/");
            occonfig_need need = {.group = group,
                                  .resource = occ_task_format(job->task, "%.*s", len, resource),
                                  .subresource = resource[len] ? resource + len + 1 : NULL,
                                  .namespace_ = namespace_};
            OCC_TRY(require_verbs(job, need, rule, error));
        }
    }
    for (size_t i = 0; (resource = word(rule, "nonResourceURLs", i)); i++)
        if (*resource == '/')
            OCC_TRY(require_verbs(job, (occonfig_need){.resource = resource}, rule, error));
    return OCCONFIG_OK;
}

static occonfig_code require_rules(survey *job, const occonfig_value *role, const char *namespace_,
                                   occonfig_error **error)
{
    const occonfig_value *rules = occonfig_value_get(role, "rules");

    /* A rule that cannot be put as a question is left for the server to judge. */
    for (size_t i = 0; i < occonfig_value_len(rules); i++) {
        occonfig_code code = require_rule(job, occonfig_value_at(rules, i), namespace_, error);
        OCC_TRY(occ_forgive(error, code, OCCONFIG_EARGUMENT));
    }
    return OCCONFIG_OK;
}

static occonfig_code require_role(survey *job, const occ_asset *role, occonfig_error **error)
{
    bool may_escalate;

    if (occonfig_value_get(occonfig_object_value(role->object), "aggregationRule"))
        return require(job, right_to("escalate", role), error);
    OCC_TRY(may(&may_escalate, job, right_to("escalate", role), error));
    return may_escalate ? OCCONFIG_OK
                        : require_rules(job, occonfig_object_value(role->object),
                                        role->ref.namespace_, error);
}

static occonfig_code require_binding(survey *job, const occ_plan_step *step,
                                     const occ_asset *binding, occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(binding->object);
    bool is_local = occ_streq(occ_text_at(root, "/roleRef/kind"), "Role"), may_bind;
    occ_asset role = {{OCC_RBAC_GROUP "/v1", is_local ? "Role" : "ClusterRole",
                       is_local ? binding->ref.namespace_ : NULL,
                       occ_text_at(root, "/roleRef/name")},
                      .plural = is_local ? "roles" : "clusterroles"};

    if (!role.ref.name)
        return OCCONFIG_OK;
    occ_asset_identify(&role, job->task);

    occonfig_need bind = right_to("bind", &role);
    bind.namespace_ = binding->ref.namespace_;
    OCC_TRY(may(&may_bind, job, bind, error));
    if (may_bind)
        return OCCONFIG_OK;

    const occ_asset *own = occ_inventory_find(&step->apply, &role);
    const occonfig_value *granted = own ? occonfig_object_value(own->object) : NULL;
    if (!own)
        OCC_TRY(peek(&granted, job, &role, error));
    return require_rules(job, granted, binding->ref.namespace_, error);
}

static occonfig_code require_removal(survey *job, const occ_asset *asset, occonfig_error **error)
{
    OCC_TRY(require(job, right_to("get", asset), error));
    return require(job, right_to("delete", asset), error);
}

static occonfig_code require_asset(survey *job, size_t index, const occ_asset *asset, bool waits,
                                   occonfig_error **error)
{
    const occ_plan *plan = job->plan;
    const occ_plan_step *step = plan->steps.items[index];
    const occ_inventory *before =
        index ? &plan->steps.items[index - 1]->apply : &plan->record.resources;
    bool changes = index || !occ_content_equal(&plan->record.installed, &step->content);

    OCC_TRY(require_apply(job, asset, error));
    if (occ_asset_is_awaited(asset, waits))
        OCC_TRY(require(job, right_to("get", asset), error));
    if (occ_asset_is_job(asset) && changes && occ_inventory_find(before, asset))
        OCC_TRY(require_removal(job, asset, error));
    if (asset->phase == OCC_PHASE_ROLES && occ_streq(asset->group, OCC_RBAC_GROUP))
        return require_role(job, asset, error);
    return asset->phase == OCC_PHASE_BINDINGS ? require_binding(job, step, asset, error)
                                              : OCCONFIG_OK;
}

static occonfig_code refuse(survey *job, occonfig_error **error)
{
    occonfig_need *needs = occ_task_alloc(job->task, job->missing.len, sizeof *needs);

    if (job->task->code != OCCONFIG_OK)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < job->missing.len; i++)
        needs[i] = *job->missing.items[i];
    return occonfig_rbac_preflight(job->reader, needs, job->missing.len, error);
}

static occonfig_code check(survey *job, bool waits, occonfig_error **error)
{
    const occ_plan *plan = job->plan;
    const occ_asset record = occ_record_asset(&plan->owner);
    bool may_do_all;

    OCC_TRY(ask(&may_do_all, job, (occonfig_need){"*", "*", .group = "*"}, error));
    if (may_do_all)
        return OCCONFIG_OK;

    OCC_TRY(require_apply(job, &record, error));
    for (size_t i = 0; i < plan->steps.len; i++)
        for (size_t j = 0; j < plan->steps.items[i]->apply.len; j++)
            OCC_TRY(require_asset(job, i, plan->steps.items[i]->apply.items[j], waits, error));
    for (size_t i = 0; i < plan->deletions.len; i++)
        OCC_TRY(require_removal(job, plan->deletions.items[i], error));
    for (size_t i = 0; i < plan->releases.len; i++) {
        OCC_TRY(require(job, right_to("get", plan->releases.items[i]), error));
        OCC_TRY(require(job, right_to("patch", plan->releases.items[i]), error));
    }
    if (occ_content_is_uninstall(&plan->steps.items[0]->content))
        OCC_TRY(require_removal(job, &record, error));
    return job->missing.len ? refuse(job, error) : OCCONFIG_OK;
}

occonfig_code occ_preflight(occonfig_reader *reader, const occ_plan *plan, bool waits,
                            occonfig_error **error)
{
    occ_arena arena = {0};
    survey job = {&(occ_task){.json.arena = &arena}, .reader = reader, .plan = plan};
    occonfig_code code = check(&job, waits, error);

    code = occ_check_memory(job.task, code, error);
    occ_arena_free(&arena);
    return code;
}
