#include "lifecycle/update_list.h"

/* A graph names its risks once for any number of edges, and a result lists them for each. */
enum {
    MAX_RISK_BYTES = 32 << 20,
    BYTES_PER_RISK = 256, /* besides its text */
};

static size_t size_of(const char *text, size_t most)
{
    return text ? strnlen(text, most) : 0;
}

static const occonfig_risk *emit_risk(occ_task *task, const occonfig_risk *given)
{
    static const char exposures[][8] = {"Unknown", "Clear", "Exposed"};
    occonfig_risk risk = *given;

    occ_open_map(&task->json, NULL);
    risk.name = occ_emit_string(task, "name", given->name);
    risk.message = occ_emit_string(task, "message", given->message);
    risk.url = occ_emit_string(task, "url", given->url);
    occ_put_string(&task->json, "exposure", exposures[risk.exposure]);
    occ_close(&task->json);
    return occ_task_dup(task, &risk, sizeof risk);
}

static void emit_risks(occ_task *task, occonfig_update *update, const occonfig_risks *given,
                       size_t room)
{
    size_t count = given ? given->len : 0;
    occonfig_risks risks = {0};

    occ_open_list(&task->json, "risks");
    for (size_t i = 0; i < count; i++) {
        const occonfig_risk *risk = given->items[i];
        size_t size = BYTES_PER_RISK + size_of(risk->name, room) + size_of(risk->message, room) +
                      size_of(risk->url, room);
        if (size > room)
            break;
        room -= size;
        OCC_APPEND(task, &risks, emit_risk(task, risk));
    }
    occ_close(&task->json);
    update->risks = occ_task_dup(task, &risks, sizeof risks);
    update->unlisted_risks = count - risks.len;
    if (update->unlisted_risks)
        occ_put_int(&task->json, "unlistedRisks", (int64_t)update->unlisted_risks);
}

static const occonfig_update *emit_update(occ_task *task, const occonfig_update *given, size_t room)
{
    occonfig_update update;

    occ_open_map(&task->json, NULL);
    update.version = occ_emit_string(task, "version", given->version);
    update.image = occ_emit_string(task, "image", given->image);
    update.url = occ_emit_string(task, "url", given->url);
    update.architecture = occ_emit_string(task, "architecture", given->architecture);
    update.channels = occ_emit_strings(task, "channels", given->channels);
    update.recommended = occ_emit_string(task, "recommended", given->recommended);
    update.reason = occ_emit_string(task, "reason", given->reason);
    emit_risks(task, &update, given->risks, room);
    occ_close(&task->json);
    return occ_task_dup(task, &update, sizeof update);
}

void occ_updates_emit(occ_task *task, const occonfig_update_list *updates)
{
    occonfig_updates *result = task->result;
    occonfig_strings available = {0}, conditional = {0};
    occonfig_update_list copies = {0};

    if (task->code != OCCONFIG_OK)
        return;
    for (size_t i = 0; i < updates->len; i++) {
        if (occ_streq(updates->items[i]->recommended, "True"))
            OCC_APPEND(task, &available, updates->items[i]->version);
        if (updates->items[i]->risks)
            OCC_APPEND(task, &conditional, updates->items[i]->version);
    }
    result->available = occ_emit_strings(task, "available", &available);
    result->conditional = occ_emit_strings(task, "conditional", &conditional);

    size_t room = conditional.len ? MAX_RISK_BYTES / conditional.len : 0;
    occ_open_list(&task->json, "updates");
    for (size_t i = 0; i < updates->len; i++)
        OCC_APPEND(task, &copies, emit_update(task, updates->items[i], room));
    occ_close(&task->json);
    result->updates = occ_task_dup(task, &copies, sizeof copies);
}
