/* Advice on a cause: the spelling that was meant, or the cluster that would take it. */
#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"
#include "validate/run.h"

static const char *did_you_mean(occ_run *run, const char *word)
{
    return word ? occ_run_format(run, "did you mean \"%s\"?", word) : NULL;
}

/* What the built-in schemas say of a field that this one lacks, or of one of its choices. */
static const char *where_else(occ_run *run, const occonfig_kind *kind, const char *path,
                              const occonfig_value *choice)
{
    const occ_variant *variant = occ_schema_variant(run->schema);
    if (!variant || !kind)
        return NULL;
    const occonfig_value *facts = occ_schema_facts(run->schema, kind);
    if (!facts) {
        run->code = OCCONFIG_ENOMEM;
        return NULL;
    }
    bool exists = choice ? occ_builtin_enum_hint(&run->text, facts, path, choice, *variant)
                         : occ_builtin_hint(&run->text, facts, path, *variant);
    return exists ? occ_run_take_text(run) : NULL;
}

const char *occ_hint_for_key(occ_run *run, const occ_step *step)
{
    const char *elsewhere = where_else(run, run->model->builtin, occ_path(run, step), NULL);
    if (elsewhere)
        return elsewhere;

    const occ_node *holder = step->parent->node;
    occ_suggestion suggestion = {.word = step->key->string};
    OCC_EACH_MEMBER (property, holder->properties)
        occ_suggest(&suggestion, property->key.string);
    if (suggestion.best)
        return did_you_mean(run, suggestion.best);

    /* A field that is spelt right may be indented wrong. */
    const occ_node *outer = step->parent->parent ? step->parent->parent->node : NULL;
    if (outer && occ_node_property(outer, step->key->string, step->key->len))
        return "it belongs one level further out";
    OCC_EACH_MEMBER (property, holder->properties) {
        const occ_node *inner = &holder->children[property - holder->properties->members];
        if (occ_node_property(inner, step->key->string, step->key->len))
            return occ_run_format(run, "did you mean to put it under \"%s\"?",
                                  property->key.string);
    }
    return NULL;
}

const char *occ_hint_for_choice(occ_run *run, const occ_step *step)
{
    const char *word = occonfig_value_string(step->value);
    if (!word)
        return NULL;
    const char *elsewhere = where_else(run, run->model->builtin, occ_path(run, step), step->value);
    if (elsewhere)
        return elsewhere;

    occ_suggestion suggestion = {.word = word};
    OCC_EACH_ITEM (choice, step->node->choices) {
        if (!occ_is_empty(occonfig_value_string(choice)))
            occ_suggest(&suggestion, choice->string);
    }
    return did_you_mean(run, suggestion.best);
}

const char *occ_hint_for_type(const occ_step *step)
{
    const occonfig_value *value = step->value;
    const char *text = occonfig_value_string(value);
    occ_node_type wanted = step->node->type;
    int64_t integer;
    if (occ_is_nothing(value))
        return NULL;
    if (wanted == OCC_NODE_ARRAY)
        return "for one item, start it with \"- \" or put it in brackets";
    if (value->type >= OCCONFIG_TYPE_LIST)
        return NULL;
    if (wanted == OCC_NODE_STRING || wanted == OCC_NODE_INT_OR_STRING)
        return "quote it";
    if (wanted == OCC_NODE_BOOLEAN)
        return occ_streq_nocase(text, "true") || occ_streq_nocase(text, "false")
                   ? "remove the quotes"
                   : NULL;
    return wanted != OCC_NODE_OBJECT && text && occ_parse_int(&integer, text, value->len)
               ? "remove the quotes"
               : NULL;
}

const char *occ_hint_for_kind(occ_run *run, const char *api_version, const char *kind)
{
    const char *elsewhere = where_else(run, occonfig_kind_get(api_version, kind), "", NULL);
    if (elsewhere)
        return elsewhere;

    const occ_model *model;
    if (occ_schema_find_stable(&model, run->schema, OCCONFIG_GROUP, kind, NULL) == OCCONFIG_ENOMEM)
        run->code = OCCONFIG_ENOMEM;
    if (model)
        return did_you_mean(run, occ_run_format(run, "%s/%s", model->group, model->version));

    occ_suggestion suggestion = {.word = kind};
    for (size_t i = 0; occ_schema_kind_at(run->schema, i); i++)
        occ_suggest(&suggestion, occ_schema_kind_at(run->schema, i));
    return did_you_mean(run, suggestion.best);
}

const char *occ_hint_for_group(occ_run *run, const char *api_version, const char *kind)
{
    const char *slash = strchr(api_version, '/');
    if (!slash || !occ_schema_has_kind(run->schema, kind))
        return NULL;

    /* Real groups differ from ours in more than two letters, as "operator.openshift.io" does. */
    occ_suggestion suggestion = {.word = api_version};
    occ_suggest(&suggestion, occ_run_format(run, "%s%.32s", OCCONFIG_GROUP, slash));
    return suggestion.distance <= 2 ? did_you_mean(run, suggestion.best) : NULL;
}
