#include "apply/kubectl.h"

#include "codec/codec.h"

#define LAST_APPLIED "kubectl.kubernetes.io/last-applied-configuration"

static const char *last_applied(const occ_merger *merger, const occonfig_value *object)
{
    const occonfig_value *annotations = occonfig_value_find(object, "/metadata/annotations");
    const char *text = occonfig_value_string(occonfig_value_get(annotations, LAST_APPLIED));

    return occ_streq(merger->writer->manager, "kubectl") && !occ_is_empty(text) ? text : NULL;
}

const occ_fields *occ_kubectl_fields(occ_merger *merger, const occonfig_value *live)
{
    occ_graft *graft = &merger->graft;
    const occ_node *root = merger->writer->model->root;
    const char *text = last_applied(merger, live);
    const occonfig_value *last;

    if (!text)
        return NULL;
    occonfig_code code = occ_json_read(&last, graft->arena, text, strlen(text), NULL, NULL);
    graft->failed |= code == OCCONFIG_ENOMEM;
    if (code != OCCONFIG_OK ||
        !occ_streq(occ_string_at(last, "/apiVersion"), occ_string_at(live, "/apiVersion")))
        return NULL;
    return occ_fields_minus(graft, occ_fields_of(merger, root, last),
                            occ_fields_gained(merger, root, live, last, true));
}

static const occonfig_value *annotate(occ_graft *graft, const occonfig_value *object,
                                      const occonfig_value *text)
{
    const occonfig_value *annotations = occonfig_value_find(object, "/metadata/annotations");
    return occ_graft_set_in(graft, object, "metadata", "annotations",
                            occ_graft_set(graft, annotations, LAST_APPLIED, text));
}

static const occonfig_value *sorted(occ_graft *graft, const occonfig_value *value)
{
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_ITEM (item, value)
        occ_push_item(graft, sorted(graft, item));
    if (value->type != OCCONFIG_TYPE_MAP)
        return value->type == OCCONFIG_TYPE_LIST ? occ_pop_list(graft, mark, NULL) : value;
    OCC_EACH_MEMBER (member, value)
        occ_push_member(graft, &member->key, sorted(graft, &member->value));
    occ_graft_sort(graft, mark);
    return occ_pop_map(graft, mark, NULL);
}

const occonfig_value *occ_kubectl_annotate(occ_merger *merger, const occonfig_value *object,
                                           const occonfig_value *config)
{
    occ_graft *graft = &merger->graft;

    if (!last_applied(merger, object))
        return object;
    occ_encode(&graft->text, sorted(graft, annotate(graft, config, NULL)), OCCONFIG_FORMAT_JSON);
    occ_buffer_putc(&graft->text, '\n');
    return annotate(graft, object, occ_graft_text(graft));
}
