/* Strict JSON in one pass, with no recursion. Finished values wait on one stack, above the node of
 * their container, until it closes and takes them into the arena in a single copy.
 */
#include "codec/json_reader.h"

enum {
    BLOCK = 64, /* bytes that the quick way with a string may read */
    USUAL_STACK = 4000,
};

static inline size_t column_at(const occ_json_reader *reader, const char *at)
{
    return (size_t)(at - reader->line_start) + 1;
}

static void start_stretch(occ_json_reader *reader, const char *at)
{
    size_t column = column_at(reader, at), left = (size_t)(reader->end - at);
    uint32_t position = occ_position(reader->line, column);
    size_t columns = occ_position_run(position, column), roomy = left > BLOCK ? left - BLOCK : 0;

    reader->stretch_end = at + (columns < roomy ? columns : roomy);
    reader->to_position = position - (uint32_t)(uintptr_t)at;
}

__attribute__((noinline)) static const char *skip_space(occ_json_reader *reader, const char *at)
{
    for (; at < reader->end; at++) {
        if (*at == '\n') {
            reader->line++;
            reader->line_start = reader->stretch_end = at + 1;
            /* Indentation is a third of the bytes that kubectl prints. */
            while (reader->end - at > 4 && memcmp(at + 1, "    ", 4) == 0)
                at += 4;
        } else if (*at != ' ' && *at != '\t' && *at != '\r') {
            break;
        }
    }
    if (at >= reader->stretch_end)
        start_stretch(reader, at);
    return at;
}

/* Moves to the next token, and returns its first byte, or zero at the end. */
static inline char peek(occ_json_reader *reader, const char **at)
{
    const char *next = *at;

    if (OCC_LIKELY((next < reader->stretch_end) && *next > ' '))
        return *next;
    *at = next = skip_space(reader, next);
    if (next < reader->end)
        return *next;
    return '\0';
}

/* Of the token that was peeked at. */
static inline uint32_t position_at(const occ_json_reader *reader, const char *at)
{
    return (uint32_t)(uintptr_t)at + reader->to_position;
}

/* Most strings are short and plain. Copying a fixed block and keeping what is needed of it saves
 * them a call to memcpy(). NULL, with no fault, for any other. */
static OCC_ALWAYS_INLINE const char *read_short_string(occonfig_value *node,
                                                       occ_json_reader *reader, const char *at)
{
    uint64_t marks = occ_marks_after(&reader->marks, at);
    uint32_t position = position_at(reader, at);
    occ_arena *arena = reader->arena;
    char *copy = arena->bottom;

    if (OCC_UNLIKELY(at >= reader->stretch_end || !marks || arena->top - copy < BLOCK))
        return NULL;
    size_t len = (size_t)__builtin_ctzll(marks);
    if (OCC_UNLIKELY(at[1 + len] != '"'))
        return NULL;

    arena->bottom = copy + len + 1;
    OCC_MARK_USED(copy, BLOCK);
    memcpy(copy, at + 1, BLOCK / 2);
    if (len > BLOCK / 2)
        memcpy(copy + BLOCK / 2, at + 1 + BLOCK / 2, BLOCK / 2);
    copy[len] = '\0';
    *node = (occonfig_value){.string = copy,
                             .type = OCCONFIG_TYPE_STRING,
                             .flag = true,
                             .len = len,
                             .position = position};
    return at + len + 2;
}

static OCC_ALWAYS_INLINE const char *read_string(occonfig_value *node, occ_json_reader *reader,
                                                 const char *at)
{
    const char *next = read_short_string(node, reader, at);

    if (OCC_LIKELY(next))
        return next;
    *node = (occonfig_value){.position = position_at(reader, at)};
    return occ_json_read_string(node, reader, at);
}

/* Reads the colon too. */
static OCC_ALWAYS_INLINE const char *read_key(occonfig_value *node, occ_json_reader *reader,
                                              const char *at)
{
    if (peek(reader, &at) != '"')
        return occ_json_fail_syntax(reader, at, "expected a key in double quotes");
    if (!(at = read_string(node, reader, at)))
        return NULL;
    return peek(reader, &at) == ':' ? at + 1
                                    : occ_json_fail_syntax(reader, at, "expected : after the key");
}

/* The stack while one document is read. It is apart from the reader so that it can stay in
 * registers. The node of an open container holds the distance down to that of its parent. */
typedef struct nesting {
    occonfig_value *open, *top, *limit;
    unsigned depth;
} nesting;

/* Makes room for a key and its value. */
static OCC_ALWAYS_INLINE bool make_room(nesting *nest, occ_json_reader *reader)
{
    occ_buffer *stack = &reader->stack;

    if (OCC_LIKELY(nest->top < nest->limit))
        return true;

    ptrdiff_t held = nest->top - nest->open;
    stack->len = (size_t)((char *)nest->top - stack->data);
    if (!occ_buffer_grow(stack, reader->stack_step))
        return false;
    nest->top = (occonfig_value *)(stack->data + stack->len);
    nest->open = nest->top - held;
    nest->limit = (occonfig_value *)stack->data + stack->capacity / sizeof *nest->top - 1;
    return true;
}

/* Makes the top node an open container, and peeks into it. */
static OCC_ALWAYS_INLINE char open_container(nesting *nest, occ_json_reader *reader,
                                             const char **at, occonfig_type type)
{
    occonfig_value *node = nest->top - 1;

    *node = (occonfig_value){
        .integer = node - nest->open, .type = type, .position = position_at(reader, (*at)++)};
    nest->open = node;
    return peek(reader, at);
}

/* Gives a container the values that follow its node. Nearly all are simple enough to be copied
 * here. */
static OCC_ALWAYS_INLINE occonfig_code fill_container(occonfig_value *node, occ_arena *arena,
                                                      const occonfig_value *end)
{
    const occonfig_value *first = node + 1;
    size_t count = (size_t)(end - first);
    bool is_map = node->type == OCCONFIG_TYPE_MAP;

    if (OCC_UNLIKELY(is_map ? !occ_map_looks_simple((const occ_member *)first, count / 2)
                            : count > OCC_MAX_LEN))
        return occ_container_make(node, arena, first, count);

    occonfig_value *copy = occ_alloc(arena, count * sizeof *copy);
    if (!copy)
        return OCCONFIG_ENOMEM;
    *node = (occonfig_value){.items = copy,
                             .type = is_map ? OCCONFIG_TYPE_MAP : OCCONFIG_TYPE_LIST,
                             .len = is_map ? count / 2 : count,
                             .position = node->position};
    while (first < end)
        *copy++ = *first++;
    return OCCONFIG_OK;
}

/* After a value: closes each container that ends here, and passes the comma that must follow. */
static OCC_ALWAYS_INLINE const char *close_containers(nesting *nest, occ_json_reader *reader,
                                                      const char *at)
{
    for (; nest->depth; nest->depth--) {
        char byte = peek(reader, &at);
        if (byte == ',')
            return at + 1;

        occonfig_value *node = nest->open;
        bool is_map = node->type == OCCONFIG_TYPE_MAP;
        if (byte != (is_map ? '}' : ']'))
            return occ_json_fail_syntax(reader, at,
                                        is_map ? "expected , or } after the value"
                                               : "expected , or ] after the value");
        at++;
        nest->open -= node->integer;
        occonfig_code code = fill_container(node, reader->arena, nest->top);
        if (code != OCCONFIG_OK)
            return occ_json_fail(reader, at, code, OCC_TOO_LONG);
        nest->top = node + 1;
    }
    return at;
}

/* Adds one document to the stack, whose first node is the list of them. */
static const char *read_document(occ_json_reader *reader, const char *at)
{
    occonfig_value *documents = (occonfig_value *)reader->stack.data;
    nesting nest = {documents, documents + reader->stack.len / sizeof *documents,
                    documents + reader->stack.capacity / sizeof *documents - 1};

    do {
        if (!make_room(&nest, reader))
            return occ_json_fail(reader, at, OCCONFIG_ENOMEM, NULL);
        if (nest.open->type == OCCONFIG_TYPE_MAP && !(at = read_key(nest.top++, reader, at)))
            return NULL;

        char byte = peek(reader, &at);
        occonfig_value *node = nest.top++;
        if (byte == '"') {
            at = read_string(node, reader, at);
        } else if (byte == '{' || byte == '[') {
            if (nest.depth++ == OCC_MAX_DEPTH)
                return occ_json_fail(reader, at, OCCONFIG_ELIMIT, OCC_TOO_DEEP);
            if (byte == '{' ? open_container(&nest, reader, &at, OCCONFIG_TYPE_MAP) != '}'
                            : open_container(&nest, reader, &at, OCCONFIG_TYPE_LIST) != ']')
                continue;
        } else {
            *node = (occonfig_value){.position = position_at(reader, at)};
            at = occ_json_read_scalar(node, reader, at);
        }
        if (!at || !(at = close_containers(&nest, reader, at)))
            return NULL;
    } while (nest.depth);
    reader->stack.len = (size_t)((char *)nest.top - reader->stack.data);
    return at;
}

/* These two return the node on the stack that is their result. */

static const occonfig_value *read_one(occ_json_reader *reader, const char *at)
{
    if (!(at = read_document(reader, at)))
        return NULL;
    if ((at = skip_space(reader, at)) == reader->end)
        return (const occonfig_value *)reader->stack.data + 1;
    occ_json_fail_syntax(reader, at, "more text follows the JSON value");
    return NULL;
}

static const occonfig_value *read_stream(occ_json_reader *reader, const char *at)
{
    occ_buffer *stack = &reader->stack;

    while ((at = skip_space(reader, at)) < reader->end) {
        bool is_null = *at == 'n';
        if (!(at = read_document(reader, at)))
            return NULL;
        stack->len -= is_null ? sizeof(occonfig_value) : 0;
    }
    occonfig_value *list = (occonfig_value *)stack->data;
    occonfig_code code =
        occ_container_make(list, reader->arena, list + 1, stack->len / sizeof *list - 1);
    if (code == OCCONFIG_OK)
        return list;
    occ_json_fail(reader, at, code, OCC_TOO_LONG);
    return NULL;
}

/* One chunk for the whole object saves more than calls: malloc() hands several back to the kernel
 * when they are freed, and the next parse faults them in again. Most marks are the quotes of a
 * string, which needs a node, a share of its container's, and a member in the typed view. */
static size_t likely_size(const occ_marks *marks, size_t len)
{
    const size_t fixed = 768; /* the object and its top structs; fitted to Infrastructures */
    size_t growing = len / 4 * 3 + marks->count * 13, most = len * 4;

    return fixed + (growing < most ? growing : most);
}

/* False if out of memory. */
static bool prepare(occ_json_reader *reader, const char *text, size_t len)
{
    const occonfig_value documents = {.type = OCCONFIG_TYPE_LIST};

    if (!occ_marks_make(&reader->marks, text, len) ||
        !occ_buffer_reserve(&reader->stack, USUAL_STACK))
        return false;
    occ_buffer_add(&reader->stack, &documents, sizeof documents);

    /* One wide container can hold most of a text, and doubling up to that would overshoot. */
    size_t size = likely_size(&reader->marks, len);
    reader->stack_step = size / 2;
    return occ_arena_expect(reader->arena, size);
}

static occonfig_code run(const occonfig_value *read(occ_json_reader *, const char *),
                         const occonfig_value **value, const char **stop, occ_arena *arena,
                         const char *text, size_t len, const char *file, occonfig_error **error)
{
    text = len ? text : "";
    occ_json_reader reader = {.end = text + len,
                              .line_start = text,
                              .line = 1,
                              .stretch_end = text,
                              .arena = arena,
                              .code = OCCONFIG_ENOMEM};
    const occonfig_value *result = prepare(&reader, text, len) ? read(&reader, text) : NULL;

    *value = result ? occ_memdup(arena, result, sizeof *result) : NULL;
    *stop = reader.fault_at;
    free(reader.marks.bits);
    occ_buffer_free(&reader.stack);
    occ_buffer_free(&reader.unescaped);

    if (*value)
        return OCCONFIG_OK;
    if (reader.code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);
    occ_place place = {file, reader.line, column_at(&reader, reader.fault_at)};
    return occ_fail_at(error, reader.code, &place, "%s", reader.fault);
}

occonfig_code occ_json_read(const occonfig_value **value, occ_arena *arena, const char *text,
                            size_t len, const char *file, occonfig_error **error)
{
    return run(read_one, value, &(const char *){NULL}, arena, text, len, file, error);
}

occonfig_code occ_json_read_stream(const occonfig_value **documents, const char **stop,
                                   occ_arena *arena, const char *text, size_t len, const char *file,
                                   occonfig_error **error)
{
    return run(read_stream, documents, stop, arena, text, len, file, error);
}
