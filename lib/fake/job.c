/* What a write holds while it lasts. */
#include <time.h>

#include "fake/write.h"

occonfig_code occ_write_begin(occ_write *write)
{
    const occ_request *request = write->request;

    write->name = request->name;
    if (request->name)
        write->old =
            occonfig_object_ref(occ_shelf_get(write->shelf, request->namespace_, request->name));
    write->seconds = write->fake->options.now ? write->fake->options.now : time(NULL);
    occ_time_format(write->now, write->seconds);
    if (!(write->owner = occ_shared_new(1)))
        return occ_fail_nomem(write->error);
    write->graft.arena = occ_shared_arena(write->owner);
    return OCCONFIG_OK;
}

occonfig_code occ_write_end(occ_write *write, occonfig_code code)
{
    const occonfig_verdict **verdicts = (void *)write->verdicts.data;

    if (code == OCC_REFUSED && write->reply->status >= 400)
        code = OCCONFIG_OK;
    if (occ_graft_finish(&write->graft, NULL) != OCCONFIG_OK && code != OCCONFIG_ENOMEM) {
        if (code != OCCONFIG_OK && write->error) {
            occonfig_error_free(*write->error);
            *write->error = NULL;
        }
        code = occ_fail_nomem(write->error);
    }
    if (code != OCCONFIG_OK) {
        occonfig_object_unref(write->reply->object);
        *write->reply = (occ_reply){0};
    }
    for (size_t i = 0; i < write->verdicts.len / sizeof(void *); i++)
        occonfig_verdict_free(verdicts[i]);
    occ_buffer_free(&write->verdicts);
    occ_buffer_free(&write->causes);
    occonfig_object_unref(write->old);
    occonfig_object_unref(write->stored);
    occ_shared_unref(write->owner);
    return code;
}

occonfig_code occ_write_aside(occ_write *write, occ_shelf *shelf, const occonfig_value *root,
                              bool deleted)
{
    const occ_request request = {
        .namespace_ = occ_string_at(root, "/metadata/namespace"),
        .name = occ_string_at(root, "/metadata/name"),
        .dry_run = write->request->dry_run,
    };
    occ_write aside = {write->fake, shelf, &request, NULL, &(occ_reply){0}, write->error, true};

    if (write->graft.failed)
        return occ_fail_nomem(write->error);

    occonfig_code code = occ_write_begin(&aside);
    if (code == OCCONFIG_OK && (aside.old || !deleted))
        code = occ_write_commit(&aside, root, deleted);
    return occ_write_end(&aside, code);
}

occonfig_code occ_write_validate(const occonfig_verdict **verdict, occ_write *write,
                                 const occonfig_schema *schema, const occonfig_value *root,
                                 const occonfig_validate_options *options)
{
    const occonfig_object *object;

    if (write->graft.failed || !occ_buffer_reserve(&write->verdicts, sizeof(void *)))
        return occ_fail_nomem(write->error);
    OCC_TRY(occ_object_wrap(&object, write->owner, root, write->seed ? write->seed->file : NULL,
                            write->error));
    OCC_TRY(occonfig_validate(verdict, schema, object, options, write->error));
    occ_buffer_add(&write->verdicts, verdict, sizeof(void *));
    return OCCONFIG_OK;
}

occonfig_code occ_write_answer(occ_write *write, int status, const occonfig_value *root)
{
    const occonfig_object *object;

    OCC_TRY(occonfig_object_from_value(&object, root, write->error));
    occonfig_object_unref(write->reply->object);
    *write->reply = (occ_reply){.type = OCC_REPLY_ANSWER, .status = status, .object = object};
    return OCCONFIG_OK;
}
