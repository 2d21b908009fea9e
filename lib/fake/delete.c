/* Deleting: at once, or after an object's finalizers and a pod's grace period. */
#include "fake/write.h"
#include "reader/store/selector.h"

enum {
    MAX_GRACE_SECONDS = INT32_MAX,
};

static occonfig_code check_options(occ_write *write, const occonfig_value *options)
{
    static const char keys[][16] = {"uid", "resourceVersion"};
    const char *policy = occ_string_at(options, "/propagationPolicy");

    if (policy && !occ_words_have("Background,Foreground,Orphan", policy, strlen(policy)))
        occ_add_cause(write, "FieldValueNotSupported", "propagationPolicy",
                      "must be Background, Foreground or Orphan");
    OCC_TRY(occ_write_check_causes(write));
    for (size_t i = 0; i < OCC_COUNT(keys); i++) {
        const occonfig_value *wanted =
            occonfig_value_get(occonfig_value_get(options, "preconditions"), keys[i]);
        const occonfig_value *actual = occonfig_value_get(occ_old_at(write, "/metadata"), keys[i]);

        if (wanted && !occonfig_value_equal(wanted, actual))
            return occ_write_refuse(write, 409, "Conflict",
                                    "Operation cannot be fulfilled on %s: the %s in the "
                                    "precondition (%s) does not match the one in record (%s)",
                                    occ_write_subject(write), keys[i], wanted->string,
                                    occonfig_value_string(actual));
    }
    return OCCONFIG_OK;
}

/* A policy other than Background leaves a finalizer for a garbage collector, as on a server. */
static const occonfig_value *finalizers_for(occ_write *write, const occonfig_value *options)
{
    const occonfig_value *present = occ_old_at(write, "/metadata/finalizers");
    const char *policy = occ_string_at(options, "/propagationPolicy");
    occ_graft *graft = &write->graft;
    size_t mark = occ_graft_mark(graft);

    if (occonfig_value_bool(occonfig_value_get(options, "orphanDependents")).value)
        policy = "Orphan";
    if (!policy || occ_streq(write->shelf->resource, "events"))
        return present;
    OCC_EACH_ITEM (finalizer, present) {
        const char *name = occonfig_value_string(finalizer);
        if (!occ_streq(name, "orphan") && !occ_streq(name, "foregroundDeletion"))
            occ_push_item(graft, finalizer);
    }
    if (!occ_streq(policy, "Background"))
        occ_push_item(graft,
                      occ_graft_string(graft, *policy == 'O' ? "orphan" : "foregroundDeletion"));
    return occ_graft_mark(graft) == mark ? NULL : occ_pop_list(graft, mark, present);
}

/* A pod that runs on a node waits for its kubelet. In a fake that is not served, none does. */
static int64_t grace_for(const occ_write *write, const occonfig_value *options)
{
    const char *phase = occonfig_value_string(occ_old_at(write, "/status/phase"));
    occonfig_int asked = occonfig_value_int(occonfig_value_get(options, "gracePeriodSeconds"));
    occonfig_int begun =
        occonfig_value_int(occ_old_at(write, "/metadata/deletionGracePeriodSeconds"));

    if (occ_type_of(write->shelf) != OCC_TYPE_core_v1_Pod || !write->fake->is_served ||
        write->is_own)
        return 0;
    if (begun.present)
        return asked.present && asked.value < begun.value ? (asked.value < 0 ? 1 : asked.value)
                                                          : begun.value;
    if (!occ_old_at(write, "/spec/nodeName") || occ_streq(phase, "Succeeded") ||
        occ_streq(phase, "Failed"))
        return 0;
    if (!asked.present)
        asked = occonfig_value_int(occ_old_at(write, "/spec/terminationGracePeriodSeconds"));
    return asked.value < 0 ? 1 : asked.value > MAX_GRACE_SECONDS ? MAX_GRACE_SECONDS : asked.value;
}

static const occonfig_value *marked(occ_write *write, const occonfig_value *metadata, int64_t grace)
{
    occ_graft *graft = &write->graft;
    int64_t generation = occonfig_value_int(occonfig_value_get(metadata, "generation")).value;
    bool has_begun = occ_string_at(metadata, "/deletionTimestamp");
    char *due = occ_graft_alloc(graft, OCC_TIME_SIZE, 1);

    if (!due ||
        (has_begun &&
         grace ==
             occonfig_value_int(occonfig_value_get(metadata, "deletionGracePeriodSeconds")).value))
        return metadata;
    if (!has_begun && generation > 0 && generation < INT64_MAX)
        metadata =
            occ_graft_set(graft, metadata, "generation", occ_graft_int(graft, generation + 1));
    metadata = occ_graft_set(graft, metadata, "deletionTimestamp",
                             occ_graft_string(graft, occ_time_format(due, write->seconds + grace)));
    return occ_graft_set(graft, metadata, "deletionGracePeriodSeconds",
                         occ_graft_int(graft, grace));
}

static occonfig_code remove_old(bool *is_gone, occ_write *write, const occonfig_value *options)
{
    const occonfig_value *finalizers = finalizers_for(write, options), *old = write->old->root;
    const occonfig_value *metadata =
        occ_graft_set(&write->graft, occ_old_at(write, "/metadata"), "finalizers", finalizers);
    int64_t grace = grace_for(write, options);

    *is_gone = !grace && !occonfig_value_len(finalizers);
    if (!*is_gone || occ_type_of(write->shelf) == OCC_TYPE_core_v1_Pod)
        metadata = marked(write, metadata, grace);

    const occonfig_value *root = occ_graft_set(&write->graft, old, "metadata", metadata);
    if (*is_gone || !occonfig_value_equal(root, old))
        return occ_write_commit(write, root, *is_gone);
    write->stored = occonfig_object_ref(write->old);
    return OCCONFIG_OK;
}

occonfig_code occ_write_remove(bool *is_gone, occ_write *write, const occonfig_value *options)
{
    OCC_TRY(check_options(write, options));
    OCC_TRY(occ_judge_deletion(write));
    return remove_old(is_gone, write, options);
}

occonfig_code occ_fake_delete(occonfig_fake *fake, occ_shelf *shelf, const occonfig_object *object,
                              occonfig_error **error)
{
    const occ_request request = {.namespace_ = occonfig_object_namespace(object),
                                 .name = occonfig_object_name(object)};
    occ_write write = {fake, shelf, &request, NULL, &(occ_reply){0}, error, true};
    bool is_gone;

    occonfig_code code = occ_write_begin(&write);
    if (code == OCCONFIG_OK)
        code = remove_old(&is_gone, &write, NULL);
    return occ_write_end(&write, code);
}

/* Answers with the list of what was there. */
static occonfig_code delete_all(occ_write *write, const occonfig_value *options)
{
    occ_request one = *write->request, all = *write->request;
    occ_reply listed = {0};
    bool is_gone;

    all.verb = OCC_LIST;
    OCC_TRY(occ_store_serve(&listed, &write->fake->store, &all, NULL, write->error));

    occonfig_code code = OCCONFIG_OK;
    for (size_t i = 0; i < occonfig_object_item_count(listed.object) && code == OCCONFIG_OK &&
                       !occ_is_answered(write->reply);
         i++) {
        occ_write each = {write->fake, write->shelf, &one, NULL, write->reply, write->error};

        one.name = occonfig_object_name(occonfig_object_item(listed.object, i));
        if ((code = occ_write_begin(&each)) == OCCONFIG_OK && each.old)
            code = occ_write_remove(&is_gone, &each, options);
        code = occ_write_end(&each, code);
    }
    if (code == OCCONFIG_OK && !occ_is_answered(write->reply))
        *write->reply = listed;
    else
        occonfig_object_unref(listed.object);
    return code;
}

static occonfig_code protect_namespaces(occ_write *write)
{
    if (!write->fake->is_served || occ_type_of(write->shelf) != OCC_TYPE_core_v1_Namespace)
        return OCCONFIG_OK;
    if (!write->name)
        return occ_write_refuse(write, 405, "MethodNotAllowed",
                                "namespaces are deleted one at a time");
    if (occ_words_have("default,kube-system,kube-public", write->name, strlen(write->name)))
        return occ_write_refuse(write, 403, "Forbidden",
                                "%s is forbidden: this namespace may not be deleted",
                                occ_write_subject(write));
    return OCCONFIG_OK;
}

occonfig_code occ_write_delete(occ_write *write)
{
    const occ_native_kind *native = write->shelf->native;
    const occonfig_value *options = write->request->body;
    bool is_gone;

    if (options)
        OCC_TRY(occ_decode_body(&options, write, occ_native_find("v1", "DeleteOptions")));
    OCC_TRY(protect_namespaces(write));
    if (!write->name)
        return delete_all(write, options);
    if (!write->old)
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
    OCC_TRY(occ_write_succeed(write, 200));
    OCC_TRY(occ_write_remove(&is_gone, write, options));
    if (is_gone && !(native && native->traits & OCC_KIND_RETURNS_DELETED))
        return OCCONFIG_OK;
    occonfig_object_unref(write->reply->object);
    return occ_reply_object(write->reply, occonfig_object_ref(write->stored));
}
