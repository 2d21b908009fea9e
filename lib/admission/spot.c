#include "admission/spot.h"

#include "codec/show.h"
#include "formats/checks.h"

occ_spot occ_spot_root(occ_inquiry *inquiry)
{
    const occ_review *review = inquiry->review;

    return (occ_spot){inquiry, review->object, review->object, .open = review->partial};
}

/* A scalar is found by its value and anything else by its key. */
static void enter(occ_spot *spot, const occonfig_value *key, const occonfig_value *value)
{
    bool is_scalar = !occ_is_nothing(value) && value->type < OCCONFIG_TYPE_LIST;

    if (value->position && (is_scalar || !key))
        spot->place = value;
    else if (key && key->position)
        spot->place = key;
    spot->value = value;
    if (occ_is_placeholder(spot->inquiry->review, value)) {
        spot->value = NULL;
        spot->open = true;
    }
}

static occ_spot below(const occ_spot *from, const char *key, size_t number)
{
    occ_spot spot = *from;
    bool from_root = !from->trail.parent && !from->trail.key;

    spot.trail = (occ_trail){from_root ? NULL : &from->trail, key, number};
    return spot;
}

occ_spot occ_spot_at(const occ_spot *from, const char *path)
{
    occ_span key = {path, strlen(path)};
    occ_spot spot = below(from, path, key.len);

    while (key.text && spot.value) {
        occ_span rest = occ_span_cut(&key, '.');
        const occ_member *member = spot.value->type == OCCONFIG_TYPE_MAP
                                       ? occ_map_find(spot.value, key.text, key.len)
                                       : NULL;
        if (member)
            enter(&spot, &member->key, &member->value);
        else
            spot.value = NULL;
        key = rest;
    }
    return spot;
}

/* The lists that are checked are replaced whole, so nothing can complete their items. */
occ_spot occ_spot_item(const occ_spot *list, size_t index)
{
    occ_spot spot = below(list, NULL, index);

    spot.value = NULL;
    spot.open = false;
    if (index < occ_spot_count(list))
        enter(&spot, NULL, &list->value->items[index]);
    return spot;
}

bool occ_is_set(const occ_spot *spot)
{
    if (occ_is(spot->value, OCCONFIG_TYPE_STRING) || occ_is(spot->value, OCCONFIG_TYPE_LIST))
        return spot->value->len > 0;
    return !occ_is_nothing(spot->value);
}

bool occ_is_unset(const occ_spot *spot)
{
    return spot->value ? !occ_is_set(spot) : !spot->open;
}

occ_span occ_spot_text(const occ_spot *spot)
{
    if (!occ_is(spot->value, OCCONFIG_TYPE_STRING))
        return (occ_span){"", 0};
    return (occ_span){spot->value->string, spot->value->len};
}

const char *occ_quote(occ_inquiry *inquiry, occ_span text)
{
    occ_buffer shown = {0};

    occ_add_shown(&shown, text.text, text.len);
    return occ_task_take(&inquiry->task, &shown);
}

void occ_object_to(const occ_spot *spot, occ_objection objection, const char *format, ...)
{
    occ_inquiry *inquiry = spot->inquiry;
    bool refuses = objection.outcome == OCC_OUTCOME_REFUSED;
    occ_buffer text = {0};
    va_list arguments;

    if (inquiry->counts[objection.outcome]++ >= OCC_MAX_OBJECTIONS)
        return;
    va_start(arguments, format);
    occ_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (refuses && inquiry->consequence)
        occ_buffer_printf(&text, ", so %s", inquiry->consequence);
    objection.message = occ_task_take(&inquiry->task, &text);

    if (!objection.field) {
        occ_buffer path = {0};
        occ_add_trail(&path, &spot->trail);
        objection.field = occ_task_take(&inquiry->task, &path);
    }
    objection.judge = inquiry->judge;
    objection.line = occonfig_value_line(spot->place);
    objection.column = occonfig_value_column(spot->place);
    occ_buffer_add(inquiry->objections, &objection, sizeof objection);
    inquiry->refused |= refuses;
}

bool occ_deny_fault(const occ_spot *spot, const char *fault)
{
    if (fault)
        occ_deny(spot, "%s %s", occ_spot_quote(spot), fault);
    return !fault;
}

bool occ_demand(const occ_spot *spot)
{
    if (occ_is_unset(spot))
        occ_deny_as(spot, "Required", spot->value ? "is empty" : "is required");
    return occ_is_set(spot);
}

static void check_name(const occ_spot *from, const char *path, bool needed)
{
    occ_spot reference = occ_spot_at(from, path), name = occ_spot_at(&reference, "name");
    occ_span text = occ_spot_text(&name);

    if (needed ? occ_demand(&name) : occ_is_set(&name))
        occ_deny_fault(&name, occ_check_dns1123_subdomain(text.text, text.len));
}

void occ_check_reference(const occ_spot *from, const char *path)
{
    check_name(from, path, false);
}

void occ_demand_reference(const occ_spot *from, const char *path)
{
    check_name(from, path, true);
}

const char *occ_did_you_mean(occ_inquiry *inquiry, const char *word)
{
    return word ? occ_task_format(&inquiry->task, "did you mean \"%s\"?", word) : NULL;
}
