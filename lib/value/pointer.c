#include "value/pointer.h"

#include "base/number.h"
#include "base/text.h"

bool occ_pointer_is_valid(const char *pointer)
{
    for (const char *tilde = pointer; (tilde = strchr(tilde, '~')); tilde++) {
        if (tilde[1] != '0' && tilde[1] != '1')
            return false;
    }
    return *pointer == '\0' || *pointer == '/';
}

occ_step occ_pointer_step(const char *pointer)
{
    return (occ_step){pointer + 1, (size_t)(strchrnul(pointer + 1, '/') - pointer - 1)};
}

size_t occ_step_index(occ_step step)
{
    int64_t index;
    bool canonical = occ_is_digit(step.text[0]) && (step.text[0] != '0' || step.len == 1);
    return canonical && occ_parse_int(&index, step.text, step.len) && index <= OCC_MAX_LEN
               ? (size_t)index
               : SIZE_MAX;
}

static char take_unescaped(const char **at)
{
    char byte = *(*at)++;
    if (byte != '~')
        return byte;
    return *(*at)++ == '0' ? '~' : '/';
}

void occ_step_add_key(occ_buffer *out, occ_step step)
{
    for (const char *at = step.text; at < step.text + step.len;)
        occ_buffer_putc(out, take_unescaped(&at));
}

static bool step_is_key(occ_step step, const occonfig_value *key)
{
    const char *at = step.text, *end = at + step.len;
    for (size_t i = 0; i < key->len; i++) {
        if (at == end || take_unescaped(&at) != key->string[i])
            return false;
    }
    return at == end;
}

const occonfig_value *occ_step_follow(occ_step step, const occonfig_value *parent)
{
    if (occ_is(parent, OCCONFIG_TYPE_LIST))
        return occonfig_value_at(parent, occ_step_index(step));

    if (!memchr(step.text, '~', step.len)) {
        const occ_member *member = occ_map_find(parent, step.text, step.len);
        return member ? &member->value : NULL;
    }
    OCC_EACH_MEMBER (member, parent) {
        if (step_is_key(step, &member->key))
            return &member->value;
    }
    return NULL;
}

const occonfig_value *occonfig_value_find(const occonfig_value *value, const char *pointer)
{
    if (!pointer || !occ_pointer_is_valid(pointer))
        return NULL;
    while (value && *pointer) {
        occ_step step = occ_pointer_step(pointer);
        value = occ_step_follow(step, value);
        pointer = step.text + step.len;
    }
    return value;
}
