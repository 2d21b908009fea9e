/* Optional values. Those methods that do not always evaluate their argument are in eval.c. */
#include "cel/library.h"

static cel_value none(const cel_call *call)
{
    (void)call;
    return cel_none();
}

static cel_value of(const cel_call *call)
{
    return occ_cel_some(call->run, call->args[0]);
}

static bool is_zero(cel_value value)
{
    switch (value.kind) {
    case CEL_NULL:
        return true;
    case CEL_BOOL:
        return !value.boolean;
    case CEL_INT:
    case CEL_UINT:
    case CEL_DURATION:
        return value.integer == 0;
    case CEL_DOUBLE:
        return value.real == 0;
    case CEL_TIMESTAMP:
        return value.integer == CEL_FIRST_SECOND && value.nanos == 0;
    case CEL_STRING:
    case CEL_BYTES:
        return value.len == 0;
    case CEL_LIST:
    case CEL_MAP:
        return value.len == 0 && !value.in_tree; /* the server never takes an object's for zero */
    default:
        return false;
    }
}

static cel_value of_non_zero(const cel_call *call)
{
    return is_zero(call->args[0]) ? cel_none() : of(call);
}

static cel_value has_value(const cel_call *call)
{
    return cel_bool(call->args[0].items != NULL);
}

static cel_value value_of(const cel_call *call)
{
    const cel_value *value = call->args[0].items;
    return value ? *value : cel_error("optional.none() has no value");
}

static cel_value end_of_list(const cel_call *call)
{
    cel_value list = call->args[0];
    if (list.len == 0)
        return cel_none();
    return occ_cel_some(call->run, cel_item(call->run, list, call->variant ? list.len - 1 : 0));
}

static cel_value unwrap(const cel_call *call)
{
    cel_value list = call->args[0];
    cel_gathered values = {0};
    for (size_t i = 0; i < list.len && cel_toil(call->run, 1); i++) {
        cel_value item = cel_item(call->run, list, i);
        if (item.kind != CEL_OPTIONAL)
            return cel_no_overload();
        if (item.items)
            occ_cel_gather(call->run, &values, *item.items);
    }
    return cel_collection(CEL_LIST, values.items, values.len);
}

const cel_function occ_cel_optional_functions[] = {
    {"optional.none", "", 0, none},
    {"optional.of", "*", 0, of},
    {"optional.ofNonZeroValue", "*", 0, of_non_zero},
    {"hasValue", ".?", 0, has_value},
    {"value", ".?", 0, value_of},
    {"first", ".l", false, end_of_list},
    {"last", ".l", true, end_of_list},
    {"optional.unwrap", "l", 0, unwrap},
    {"unwrapOpt", ".l", 0, unwrap},
    {""},
};
