/* The scale subresource of Kubernetes' workloads. */
#include "fake/write.h"

static void add_expression(occ_buffer *out, const occonfig_value *expression)
{
    const char *key = occ_string_at(expression, "/key"),
               *relation = occ_string_at(expression, "/operator");
    const occonfig_value *values = occonfig_value_get(expression, "values");

    occ_buffer_printf(out, "%s%s", occ_streq(relation, "DoesNotExist") ? "!" : "", key ? key : "");
    OCC_EACH_ITEM (value, values) {
        occ_buffer_puts(out, value > values->items       ? ","
                             : occ_streq(relation, "In") ? " in ("
                                                         : " notin (");
        occ_buffer_puts(out, occonfig_value_string(value) ? value->string : "");
    }
    occ_buffer_puts(out, occonfig_value_len(values) ? ")" : "");
}

static const occonfig_value *selector_text(occ_graft *graft, const occonfig_value *selector)
{
    const occonfig_value *labels = occonfig_value_get(selector, "matchLabels");
    const occonfig_value *expressions = occonfig_value_get(selector, "matchExpressions");

    OCC_EACH_MEMBER (label, labels)
        occ_buffer_printf(&graft->text, "%s%s=%s", graft->text.len ? "," : "", label->key.string,
                          occonfig_value_string(&label->value) ? label->value.string : "");
    OCC_EACH_ITEM (expression, expressions) {
        occ_buffer_puts(&graft->text, graft->text.len ? "," : "");
        add_expression(&graft->text, expression);
    }
    return occ_graft_text(graft);
}

static const occonfig_value *scale_of(occ_graft *graft, const occonfig_value *workload)
{
    static const char shared[][20] = {"name", "namespace", "uid", "resourceVersion",
                                      "creationTimestamp"};
    const occonfig_value *scale =
        occ_graft_set(graft, NULL, "apiVersion", occ_graft_string(graft, "autoscaling/v1"));
    occ_decoding decoding = {graft};

    scale = occ_graft_set(graft, scale, "kind", occ_graft_string(graft, "Scale"));
    for (size_t i = 0; i < OCC_COUNT(shared); i++)
        scale = occ_graft_set_in(
            graft, scale, "metadata", shared[i],
            occonfig_value_get(occonfig_value_get(workload, "metadata"), shared[i]));
    scale = occ_graft_set_in(graft, scale, "spec", "replicas",
                             occonfig_value_find(workload, "/spec/replicas"));
    scale = occ_graft_set_in(graft, scale, "status", "replicas",
                             occonfig_value_find(workload, "/status/replicas"));
    scale = occ_graft_set_in(graft, scale, "status", "selector",
                             selector_text(graft, occonfig_value_find(workload, "/spec/selector")));
    return occ_native_decode(&decoding, OCC_TYPE_autoscaling_v1_Scale, scale);
}

occonfig_code occ_write_scale(occ_write *write)
{
    const occ_request *request = write->request;
    occ_graft *graft = &write->graft;

    if (!write->old)
        return occ_write_refuse(write, 404, "NotFound", "%s not found", occ_write_subject(write));
    if (request->verb == OCC_APPLY)
        return occ_write_refuse(write, 415, "UnsupportedMediaType",
                                "the fake does not model an apply to a scale: patch or update it");

    const occonfig_value *root = write->old->root;
    const occonfig_value *scale =
        request->verb == OCC_UPDATE ? request->body : scale_of(graft, root);
    if (request->verb == OCC_GET)
        return occ_write_answer(write, 200, scale);
    if (request->verb == OCC_PATCH)
        OCC_TRY(occ_write_patch(&scale, write, OCC_TYPE_autoscaling_v1_Scale));
    OCC_TRY(occ_decode_body(&scale, write, occ_native_find("autoscaling/v1", "Scale")));

    int64_t replicas = occonfig_value_int(occonfig_value_find(scale, "/spec/replicas")).value;
    root = occ_graft_set_in(graft, root, "spec", "replicas", occ_graft_int(graft, replicas));
    root = occ_graft_set_in(graft, root, "metadata", "resourceVersion",
                            occonfig_value_find(scale, "/metadata/resourceVersion"));
    OCC_TRY(occ_write_learn_kind(write));
    OCC_TRY(occ_write_update(write, root));
    return occ_write_answer(write, 200, scale_of(graft, write->stored->root));
}
