#include "schema/model/node.h"

#include "schema/model/compiled.h"

typedef enum keyword {
    TYPE,
    PROPERTIES,
    ITEMS,
    REQUIRED,
    ENUM,
    DEFAULT,
    PATTERN,
    FORMAT,
    NULLABLE,
    MIN_LENGTH,
    MAX_LENGTH,
    MIN_ITEMS,
    MAX_ITEMS,
    MIN_PROPERTIES,
    MAX_PROPERTIES,
    ADDITIONAL_PROPERTIES,
    RULES,
    LIST_TYPE,
    LIST_KEYS,
    MERGE_TYPE,
    INT_OR_STRING,
    KEEPS_UNKNOWN,
    EMBEDDED,
    MINIMUM,
    FIRST_EXTRA = MINIMUM,
    MAXIMUM,
    MULTIPLE_OF,
    EXCLUSIVE_MINIMUM,
    EXCLUSIVE_MAXIMUM,
    ALL_OF,
    ANY_OF,
    ONE_OF,
    NOT,
    KEYWORD_COUNT,
} keyword;

enum {
    A_BOOL = 1 << OCCONFIG_TYPE_BOOL,
    AN_INT = 1 << OCCONFIG_TYPE_INT,
    A_NUMBER = AN_INT | 1 << OCCONFIG_TYPE_FLOAT,
    A_STRING = 1 << OCCONFIG_TYPE_STRING,
    A_LIST = 1 << OCCONFIG_TYPE_LIST,
    A_MAP = 1 << OCCONFIG_TYPE_MAP,
    ANYTHING = 0xFF,
};

/* clang-format off */
#define KEYWORD(name, types) {name, sizeof(name) - 1, types}
/* clang-format on */

static const struct {
    char name[38];
    uint8_t len, types;
} keywords[KEYWORD_COUNT] = {
    [TYPE] = KEYWORD("type", A_STRING),
    [PROPERTIES] = KEYWORD("properties", A_MAP),
    [ITEMS] = KEYWORD("items", A_MAP),
    [REQUIRED] = KEYWORD("required", A_LIST),
    [ENUM] = KEYWORD("enum", A_LIST),
    [DEFAULT] = KEYWORD("default", ANYTHING),
    [PATTERN] = KEYWORD("pattern", A_STRING),
    [FORMAT] = KEYWORD("format", A_STRING),
    [NULLABLE] = KEYWORD("nullable", A_BOOL),
    [MIN_LENGTH] = KEYWORD("minLength", AN_INT),
    [MAX_LENGTH] = KEYWORD("maxLength", AN_INT),
    [MIN_ITEMS] = KEYWORD("minItems", AN_INT),
    [MAX_ITEMS] = KEYWORD("maxItems", AN_INT),
    [MIN_PROPERTIES] = KEYWORD("minProperties", AN_INT),
    [MAX_PROPERTIES] = KEYWORD("maxProperties", AN_INT),
    [ADDITIONAL_PROPERTIES] = KEYWORD("additionalProperties", A_MAP | A_BOOL),
    [RULES] = KEYWORD("x-kubernetes-validations", A_LIST),
    [LIST_TYPE] = KEYWORD("x-kubernetes-list-type", A_STRING),
    [LIST_KEYS] = KEYWORD("x-kubernetes-list-map-keys", A_LIST),
    [MERGE_TYPE] = KEYWORD("x-kubernetes-map-type", A_STRING),
    [INT_OR_STRING] = KEYWORD("x-kubernetes-int-or-string", A_BOOL),
    [KEEPS_UNKNOWN] = KEYWORD("x-kubernetes-preserve-unknown-fields", A_BOOL),
    [EMBEDDED] = KEYWORD("x-kubernetes-embedded-resource", A_BOOL),
    [MINIMUM] = KEYWORD("minimum", A_NUMBER),
    [MAXIMUM] = KEYWORD("maximum", A_NUMBER),
    [MULTIPLE_OF] = KEYWORD("multipleOf", A_NUMBER),
    [EXCLUSIVE_MINIMUM] = KEYWORD("exclusiveMinimum", A_BOOL),
    [EXCLUSIVE_MAXIMUM] = KEYWORD("exclusiveMaximum", A_BOOL),
    [ALL_OF] = KEYWORD("allOf", A_LIST),
    [ANY_OF] = KEYWORD("anyOf", A_LIST),
    [ONE_OF] = KEYWORD("oneOf", A_LIST),
    [NOT] = KEYWORD("not", A_MAP),
};

typedef struct loader {
    occ_arena *arena;
    const char *file;
    occonfig_error **error;
    bool replaced_whole; /* by an apply: the node being read is inside an atomic value */
} loader;

/* The value of each keyword of one node, or NULL. */
typedef const occonfig_value *keyword_values[KEYWORD_COUNT];

static occonfig_code read_node(occ_node *node, const loader *from, const occonfig_value *source);

static occonfig_code malformed(const loader *from, const occonfig_value *value, const char *name,
                               const char *fault)
{
    occ_place place = occ_place_of(from->file, value, name);
    return occ_fail_at(from->error, OCCONFIG_EINVALID, &place, "malformed schema: %s", fault);
}

static occonfig_code gather(keyword_values values, const loader *from, const occonfig_value *source)
{
    if (!occ_is(source, OCCONFIG_TYPE_MAP))
        return malformed(from, source, NULL, "a field's description must be a map");
    OCC_EACH_MEMBER (member, source) {
        size_t len = member->key.len, word = 0;
        while (word < KEYWORD_COUNT && (keywords[word].len != len ||
                                        memcmp(keywords[word].name, member->key.string, len) != 0))
            word++;
        if (word == KEYWORD_COUNT || occ_is_nothing(&member->value))
            continue;
        if (!(keywords[word].types >> member->value.type & 1))
            return malformed(from, &member->value, keywords[word].name, "it has the wrong type");
        values[word] = &member->value;
    }
    return OCCONFIG_OK;
}

static bool is_true(const occonfig_value *value)
{
    return value && value->boolean;
}

static const occonfig_value *unless_empty(const occonfig_value *value)
{
    return value && value->len ? value : NULL;
}

static uint32_t bound(const occonfig_value *value, uint32_t fallback)
{
    if (!value)
        return fallback;
    return value->integer < 0 ? 0 : value->integer > UINT32_MAX ? UINT32_MAX : value->integer;
}

static occ_range range(const occonfig_value *min, const occonfig_value *max)
{
    return (occ_range){bound(min, 0), bound(max, UINT32_MAX)};
}

static occonfig_code read_type(occ_node *node, const loader *from, keyword_values values)
{
    static const char names[][8] = {
        [OCC_NODE_BOOLEAN] = "boolean", [OCC_NODE_INTEGER] = "integer",
        [OCC_NODE_NUMBER] = "number",   [OCC_NODE_STRING] = "string",
        [OCC_NODE_ARRAY] = "array",     [OCC_NODE_OBJECT] = "object",
    };
    if (is_true(values[INT_OR_STRING])) {
        node->type = OCC_NODE_INT_OR_STRING;
        return OCCONFIG_OK;
    }
    for (size_t type = 0; type < OCC_COUNT(names); type++) {
        node->type = (occ_node_type)type;
        if (!values[TYPE] || strcmp(values[TYPE]->string, names[type]) == 0)
            return OCCONFIG_OK;
    }
    return malformed(from, values[TYPE], "type", "there is no such type");
}

static occonfig_code check_names(const loader *from, keyword_values values, keyword word)
{
    OCC_EACH_ITEM (name, values[word]) {
        if (!occonfig_value_string(name))
            return malformed(from, name, keywords[word].name, "it must list names");
    }
    return OCCONFIG_OK;
}

static occonfig_code read_list_keys(occ_node *node, const loader *from, const occonfig_value *keys)
{
    const char **names = occ_calloc(from->arena, keys->len, sizeof(*names));
    if (!names)
        return occ_fail_nomem(from->error);
    for (size_t i = 0; i < keys->len; i++)
        names[i] = keys->items[i].string;
    node->cel.keys = (occonfig_strings){keys->len, names};
    return OCCONFIG_OK;
}

static occ_cel_shape shape_of(const occ_node *node, keyword_values values)
{
    const char *list_type = occonfig_value_string(values[LIST_TYPE]);
    switch (node->type) {
    case OCC_NODE_BOOLEAN:
        return OCC_CEL_BOOLEAN;
    case OCC_NODE_INTEGER:
        return OCC_CEL_INTEGER;
    case OCC_NODE_NUMBER:
        return OCC_CEL_NUMBER;
    case OCC_NODE_INT_OR_STRING:
        return OCC_CEL_INT_OR_STRING;
    case OCC_NODE_STRING:
        return occ_string_shape(occonfig_value_string(values[FORMAT]));
    case OCC_NODE_ARRAY:
        if (occ_streq(list_type, "map") && node->cel.keys.len)
            return OCC_CEL_KEYED;
        return occ_streq(list_type, "set") ? OCC_CEL_SET : OCC_CEL_LIST;
    case OCC_NODE_OBJECT:
        if (occ_is(values[ADDITIONAL_PROPERTIES], OCCONFIG_TYPE_MAP))
            return OCC_CEL_MAP;
        return node->is_resource ? OCC_CEL_RESOURCE : OCC_CEL_OBJECT;
    case OCC_NODE_ANY:
        break;
    }
    return OCC_CEL_ANY;
}

static bool merges(const occ_node *node)
{
    if (node->type == OCC_NODE_ARRAY)
        return node->cel.shape != OCC_CEL_LIST;
    return (node->type == OCC_NODE_OBJECT || node->type == OCC_NODE_ANY) && !node->is_atomic;
}

static const occ_cel_type *cel_property(const occ_cel_type *object, const char *name, size_t len)
{
    return (const occ_cel_type *)occ_node_property((const occ_node *)object, name, len);
}

static occonfig_code read_child(occ_node *child, occ_node *parent, const loader *from,
                                const occonfig_value *source)
{
    loader inside = *from;
    inside.replaced_whole = !parent->cel.merges || parent->cel.shape == OCC_CEL_SET;
    OCC_TRY(read_node(child, &inside, source));
    parent->reaches_rules |= child->reaches_rules;
    parent->reaches_unique_lists |= child->reaches_unique_lists;
    parent->reaches_resources |= child->reaches_resources;
    return OCCONFIG_OK;
}

static occonfig_code read_properties(occ_node *node, const loader *from)
{
    occ_node *children = occ_calloc(from->arena, node->properties->len, sizeof(*children));
    if (!children)
        return occ_fail_nomem(from->error);
    node->children = children;
    OCC_EACH_MEMBER (property, node->properties) {
        OCC_TRY(read_child(children, node, from, &property->value));
        node->has_defaults |= children->default_value != NULL;
        children++;
    }
    return OCCONFIG_OK;
}

static occonfig_code read_element(occ_node *node, const loader *from, const occonfig_value *source)
{
    static const occonfig_value undescribed = {.type = OCCONFIG_TYPE_MAP};
    occ_node *element = occ_calloc(from->arena, 1, sizeof(*element));
    if (!element)
        return occ_fail_nomem(from->error);
    node->element = element;
    node->cel.element = &element->cel;
    if (source->type == OCCONFIG_TYPE_MAP)
        return read_child(element, node, from, source);

    /* additionalProperties is true or false. */
    node->is_closed = !source->boolean;
    OCC_TRY(read_node(element, from, &undescribed));
    element->nullable = true;
    return OCCONFIG_OK;
}

/* `source` is a list of schemas, or for `not` just one. */
static occonfig_code read_branches(occ_nodes *branches, const loader *from,
                                   const occonfig_value *source)
{
    bool single = occ_is(source, OCCONFIG_TYPE_MAP);
    size_t count = single ? 1 : occonfig_value_len(source);
    if (!count)
        return OCCONFIG_OK;
    occ_node *nodes = occ_calloc(from->arena, count, sizeof(*nodes));
    if (!nodes)
        return occ_fail_nomem(from->error);
    *branches = (occ_nodes){count, nodes};
    for (size_t i = 0; i < count; i++) {
        OCC_TRY(read_node(&nodes[i], from, single ? source : &source->items[i]));
        if (nodes[i].reaches_rules)
            return malformed(from, source, NULL, "allOf, anyOf, oneOf and not cannot hold rules");
    }
    return OCCONFIG_OK;
}

static occonfig_code read_extras(occ_node *node, const loader *from, keyword_values values)
{
    size_t word = FIRST_EXTRA;
    while (word < KEYWORD_COUNT && !values[word])
        word++;
    if (word == KEYWORD_COUNT)
        return OCCONFIG_OK;

    occ_node_extras *extras = occ_alloc(from->arena, sizeof(*extras));
    if (!extras)
        return occ_fail_nomem(from->error);
    node->extras = extras;
    *extras = (occ_node_extras){
        .minimum = values[MINIMUM],
        .maximum = values[MAXIMUM],
        .multiple_of = values[MULTIPLE_OF],
        .exclusive_minimum = is_true(values[EXCLUSIVE_MINIMUM]),
        .exclusive_maximum = is_true(values[EXCLUSIVE_MAXIMUM]),
    };
    OCC_TRY(read_branches(&extras->all_of, from, values[ALL_OF]));
    OCC_TRY(read_branches(&extras->any_of, from, values[ANY_OF]));
    OCC_TRY(read_branches(&extras->one_of, from, values[ONE_OF]));
    return read_branches(&extras->none_of, from, values[NOT]);
}

static occonfig_code read_own_keywords(occ_node *node, const loader *from, keyword_values values)
{
    *node = (occ_node){
        .cel.property = cel_property,
        .properties = unless_empty(values[PROPERTIES]),
        .required = unless_empty(values[REQUIRED]),
        .choices = unless_empty(values[ENUM]),
        .rules = unless_empty(values[RULES]),
        .default_value = values[DEFAULT],
        .pattern = unless_empty(values[PATTERN]),
        .format = occ_string_format_named(occonfig_value_string(values[FORMAT])),
        .characters = range(values[MIN_LENGTH], values[MAX_LENGTH]),
        .items = range(values[MIN_ITEMS], values[MAX_ITEMS]),
        .members = range(values[MIN_PROPERTIES], values[MAX_PROPERTIES]),
        .nullable = is_true(values[NULLABLE]),
        .keeps_unknown = is_true(values[KEEPS_UNKNOWN]),
        .is_resource = is_true(values[EMBEDDED]),
        .is_atomic = occ_streq(occonfig_value_string(values[MERGE_TYPE]), "atomic"),
        .has_format = unless_empty(values[FORMAT]),
    };
    OCC_TRY(read_type(node, from, values));
    OCC_TRY(check_names(from, values, REQUIRED));
    OCC_TRY(check_names(from, values, LIST_KEYS));
    if (unless_empty(values[LIST_KEYS]))
        OCC_TRY(read_list_keys(node, from, values[LIST_KEYS]));
    if ((node->pattern || node->format || node->rules) &&
        !(node->compiled = occ_calloc(from->arena, 1, sizeof(occ_compiled))))
        return occ_fail_nomem(from->error);

    node->cel.shape = shape_of(node, values);
    node->reaches_rules = node->rules != NULL;
    node->reaches_unique_lists = node->cel.shape == OCC_CEL_SET || node->cel.shape == OCC_CEL_KEYED;
    node->reaches_resources = node->is_resource;
    node->cel.merges = !from->replaced_whole && merges(node);
    return OCCONFIG_OK;
}

static occonfig_code read_node(occ_node *node, const loader *from, const occonfig_value *source)
{
    keyword_values values = {0};
    OCC_TRY(gather(values, from, source));
    OCC_TRY(read_own_keywords(node, from, values));
    if (node->properties)
        OCC_TRY(read_properties(node, from));
    const occonfig_value *element = values[ITEMS] ? values[ITEMS] : values[ADDITIONAL_PROPERTIES];
    if (element)
        OCC_TRY(read_element(node, from, element));
    return read_extras(node, from, values);
}

occonfig_code occ_node_read(const occ_node **root, occ_arena *arena, const occonfig_value *source,
                            bool is_resource, const char *file, occonfig_error **error)
{
    occ_node *node = occ_alloc(arena, sizeof(*node));
    if (!node)
        return occ_fail_nomem(error);
    OCC_TRY(read_node(node, &(loader){arena, file, error}, source));
    node->is_resource = is_resource;
    if (is_resource && node->cel.shape == OCC_CEL_OBJECT)
        node->cel.shape = OCC_CEL_RESOURCE;
    *root = node;
    return OCCONFIG_OK;
}
