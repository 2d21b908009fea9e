/* Runs a template's actions, and prints their matches as kubectl does. */
#include "jsonpath/jsonpath.h"

#include <stdlib.h>

#include <occonfig/jsonpath.h>

#include "codec/codec.h"
#include "object/object.h"

typedef struct output {
    occ_path_run run;
    occ_builder *list; /* takes copies of the matches; NULL if `text` takes them */
    occ_buffer text;
} output;

static int compare_keys(const void *left, const void *right)
{
    return strcmp(((const occ_member *)left)->key.string, ((const occ_member *)right)->key.string);
}

/* Go prints a map in the order of its keys. */
static void put_sorted(occ_builder *out, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_LIST) {
        occ_open_list(out, NULL);
        OCC_EACH_ITEM (item, value)
            put_sorted(out, item);
        occ_close(out);
    } else if (value->type == OCCONFIG_TYPE_MAP && value->len) {
        occ_member *members = malloc(value->len * sizeof *members);
        if (!members) {
            out->code = OCCONFIG_ENOMEM;
            return;
        }
        qsort(memcpy(members, value->members, value->len * sizeof *members), value->len,
              sizeof *members, compare_keys);
        occ_open_map(out, NULL);
        for (size_t i = 0; i < value->len; i++) {
            occ_put_key(out, &members[i]);
            put_sorted(out, &members[i].value);
        }
        occ_close(out);
        free(members);
    } else {
        occ_put_value(out, NULL, value);
    }
}

/* Go also escapes what HTML would take for markup. */
static occonfig_code add_json(occ_buffer *text, const occonfig_value *value, occonfig_error **error)
{
    occ_arena arena = {0};
    occ_builder copy = {.arena = &arena};
    occ_buffer json = {0};

    put_sorted(&copy, value);
    occonfig_code code = occ_builder_finish(&value, &copy, error);
    if (code == OCCONFIG_OK)
        occ_encode(&json, value, OCCONFIG_FORMAT_JSON);
    for (const char *at = occ_buffer_text(&json); *at;) {
        size_t len = strcspn(at, "<>&");
        occ_buffer_add(text, at, len);
        if (*(at += len))
            occ_buffer_printf(text, "\\u%04x", (unsigned)*at++);
    }
    text->failed |= json.failed;
    occ_buffer_free(&json);
    occ_arena_free(&arena);
    return code;
}

static occonfig_code print(output *out, const occonfig_value *match, bool is_first)
{
    if (out->list) {
        put_sorted(out->list, match);
    } else {
        occ_buffer_puts(&out->text, is_first ? "" : " ");
        if (match->type == OCCONFIG_TYPE_STRING)
            occ_buffer_add(&out->text, match->string, match->len);
        else
            OCC_TRY(add_json(&out->text, match, out->run.error));
    }
    if (out->list ? out->list->arena &&
                        out->list->arena->total + out->list->stack.len > 4U * OCC_MAX_BYTES
                  : out->text.len > 4U * OCC_MAX_BYTES)
        return occ_fail(out->run.error, OCCONFIG_ELIMIT,
                        "size limit: the JSONPath's result is larger than 256 MiB");
    return OCCONFIG_OK;
}

/* Runs the actions before `end`. Those after a range that has none also run once outside it. */
static occonfig_code run_actions(output *out, const occ_path_action *action,
                                 const occ_path_action *end, const occonfig_value *root)
{
    occonfig_code code = OCCONFIG_OK;
    occ_buffer matches = {0};

    for (; action != end && code == OCCONFIG_OK;
         action = (action->end ? action->end : action)->next) {
        code = occ_jsonpath_match(&matches, &out->run, action->steps, root);
        for (size_t i = 0; code == OCCONFIG_OK && i < occ_match_count(&matches); i++) {
            const occonfig_value *match = occ_match_at(&matches, i);
            code = action->type == OCC_PATH_RANGE
                       ? run_actions(out, action->next, action->end, match)
                       : print(out, match, i == 0);
        }
    }
    occ_buffer_free(&matches);
    return code;
}

static occonfig_code run_template(output *out, const occonfig_object *object, const char *template)
{
    const occ_path_action *actions;
    occ_arena arena = {0};
    occonfig_code code = occ_jsonpath_parse(&actions, &arena, template, out->run.error);

    if (code == OCCONFIG_OK)
        code = run_actions(out, actions, NULL, object->root);
    occ_arena_free(&arena);
    return code;
}

occonfig_code occonfig_jsonpath_format(char **text, size_t *len, const occonfig_object *object,
                                       const char *template_, occonfig_error **error)
{
    output out = {.run.error = error};

    OCC_RESULT(text, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(template_, error);
    occonfig_code code = run_template(&out, object, template_);
    if (len)
        *len = code == OCCONFIG_OK && !out.text.failed ? out.text.len : 0;
    if (code == OCCONFIG_OK && !(*text = occ_buffer_take(&out.text)))
        code = occ_fail_nomem(error);
    occ_buffer_free(&out.text);
    return code;
}

occonfig_code occonfig_jsonpath_values(const occonfig_object **matches,
                                       const occonfig_object *object, const char *template_,
                                       occonfig_error **error)
{
    occ_draft draft;

    OCC_RESULT(matches, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(template_, error);
    output out = {.run.error = error, .list = occ_draft_begin(&draft)};
    occ_open_list(out.list, NULL);
    occonfig_code code = run_template(&out, object, template_);
    occ_close(out.list);
    if (code == OCCONFIG_OK)
        return occ_draft_finish(matches, &draft, error);
    occ_draft_discard(&draft);
    return code;
}
