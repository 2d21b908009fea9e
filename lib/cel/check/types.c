/* Static types, and how one fits another. */
#include "cel/check/checker.h"

/* Macros can double a type at each step, so walks through types are counted. */
enum {
    MAX_STEPS = 1000 * 1000,
    MAX_TYPE_DEPTH = 256,
    MAX_NAME_LEN = 120,
};

typedef struct binding {
    cel_static *variable;
    const cel_static *before;
} binding;

const cel_static occ_cel_dyn = {CEL_DYN}, occ_cel_boolean = {CEL_BOOL};

void occ_cel_complain(cel_checker *c, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *cause = c->b.code ? NULL : occ_vsprintf(c->b.run.arena, format, arguments);
    va_end(arguments);
    if (!c->b.code)
        c->b.code = cause ? occ_fail(c->b.error, OCCONFIG_ESYNTAX, "%s", cause)
                          : occ_fail_nomem(c->b.error);
}

/* False once the check has failed. After true, call leave(). */
static bool enter(cel_checker *c)
{
    if (!c->b.code && (++c->steps > MAX_STEPS || c->depth == MAX_TYPE_DEPTH))
        c->b.code = occ_fail(c->b.error, OCCONFIG_ELIMIT, "its types are past the size limit");
    c->depth += !c->b.code;
    return !c->b.code;
}

static bool leave(cel_checker *c, bool result)
{
    c->depth--;
    return result;
}

static const cel_static *keep(cel_checker *c, cel_static type)
{
    const cel_static *kept = occ_memdup(c->b.run.arena, &type, sizeof type);
    if (!kept && !c->b.code)
        c->b.code = occ_fail_nomem(c->b.error);
    return kept ? kept : &occ_cel_dyn;
}

const cel_static *occ_cel_static(cel_checker *c, char kind, const cel_static *first,
                                 const cel_static *second)
{
    return keep(c, (cel_static){kind, {first, second}});
}

const cel_static *occ_cel_static_of(cel_checker *c, const occ_cel_type *declared)
{
    static const char scalars[] = {
        [OCC_CEL_ANY] = CEL_DYN,
        [OCC_CEL_BOOLEAN] = CEL_BOOL,
        [OCC_CEL_INTEGER] = CEL_INT,
        [OCC_CEL_NUMBER] = CEL_DOUBLE,
        [OCC_CEL_INT_OR_STRING] = CEL_DYN,
        [OCC_CEL_STRING] = CEL_STRING,
        [OCC_CEL_BYTES] = CEL_BYTES,
        [OCC_CEL_DATE] = CEL_TIMESTAMP,
        [OCC_CEL_DATE_TIME] = CEL_TIMESTAMP,
        [OCC_CEL_DURATION] = CEL_DURATION,
    };
    if (!declared)
        return &occ_cel_dyn;
    if (declared->shape < sizeof scalars)
        return keep(c, (cel_static){scalars[declared->shape]});
    if (cel_is_object(declared))
        return keep(c, (cel_static){CEL_OBJECT, .object = declared});

    const cel_static *element = occ_cel_static_of(c, declared->element);
    if (declared->shape != OCC_CEL_MAP)
        return occ_cel_static(c, CEL_LIST, element, NULL);
    return occ_cel_static(c, CEL_MAP, keep(c, (cel_static){CEL_STRING}), element);
}

const cel_static *occ_cel_resolve(cel_checker *c, const cel_static *type, bool final)
{
    if (!type || !enter(c))
        return type ? &occ_cel_dyn : NULL;
    if (type->kind == CEL_VARIABLE && type->binding) {
        type = occ_cel_resolve(c, type->binding, final);
    } else if (type->kind == CEL_VARIABLE && final) {
        type = &occ_cel_dyn;
    } else if (type->parts[0]) {
        const cel_static *first = occ_cel_resolve(c, type->parts[0], final);
        const cel_static *second = occ_cel_resolve(c, type->parts[1], final);
        if (first != type->parts[0] || second != type->parts[1])
            type = occ_cel_static(c, type->kind, first, second);
    }
    c->depth--;
    return type;
}

bool occ_cel_same_type(cel_checker *c, const cel_static *a, const cel_static *b)
{
    if (a == b || !a || !b || a->kind != b->kind || a->kind == CEL_VARIABLE || !enter(c))
        return a == b;
    return leave(c, (a->kind != CEL_OBJECT || a->object == b->object) &&
                        occ_cel_same_type(c, a->parts[0], b->parts[0]) &&
                        occ_cel_same_type(c, a->parts[1], b->parts[1]));
}

static bool is_as_general(cel_checker *c, const cel_static *a, const cel_static *b)
{
    if (!a || cel_is_dynamic(a) || a->kind == CEL_VARIABLE)
        return true;
    if (a->kind != b->kind || !enter(c))
        return false;
    return leave(c, a->kind == CEL_TYPE || ((a->kind != CEL_OBJECT || a->object == b->object) &&
                                            is_as_general(c, a->parts[0], b->parts[0]) &&
                                            is_as_general(c, a->parts[1], b->parts[1])));
}

const cel_static *occ_cel_more_general(cel_checker *c, const cel_static *a, const cel_static *b)
{
    return is_as_general(c, a, b) ? a : b;
}

/* Fitting */

static bool mentions(cel_checker *c, const cel_static *type, const cel_static *variable)
{
    if (!type || type == variable || !enter(c))
        return type != NULL;
    return leave(c, type->kind == CEL_VARIABLE ? mentions(c, type->binding, variable)
                                               : mentions(c, type->parts[0], variable) ||
                                                     mentions(c, type->parts[1], variable));
}

/* False, with nothing done, if the variable would contain itself. */
static bool bind_variable(cel_checker *c, const cel_static *variable, const cel_static *type)
{
    binding old = {(cel_static *)variable, variable->binding};
    if (mentions(c, type, variable))
        return false;
    occ_buffer_add(&c->undo, &old, sizeof old);
    old.variable->binding = type;
    return true;
}

static bool fits(cel_checker *c, const cel_static *a, const cel_static *b);

/* A variable that is bound already moves to the more general of the two. */
static bool fits_variable(cel_checker *c, const cel_static *type, const cel_static *variable)
{
    const cel_static *bound = variable->binding;
    if (type == variable || (bound && occ_cel_same_type(c, type, bound)))
        return true;
    if (!bound)
        return bind_variable(c, variable, type);
    if (!fits(c, type, bound))
        return false;
    bind_variable(c, variable, occ_cel_more_general(c, type, bound));
    return true;
}

static bool takes_null(const cel_static *type)
{
    static const char never[] = {CEL_BOOL,  CEL_INT,  CEL_UINT, CEL_DOUBLE, CEL_STRING,
                                 CEL_BYTES, CEL_LIST, CEL_MAP,  CEL_TYPE};
    return !memchr(never, type->kind, sizeof never);
}

static bool fits_here(cel_checker *c, const cel_static *a, const cel_static *b)
{
    if (b->kind == CEL_VARIABLE) {
        bool was_bound = b->binding != NULL;
        if (fits_variable(c, a, b))
            return true;
        if (was_bound)
            return false;
    }
    if (a->kind == CEL_VARIABLE)
        return fits_variable(c, b, a);
    if (cel_is_dynamic(a) || cel_is_dynamic(b))
        return true;
    if (a->kind == CEL_NULL || b->kind == CEL_NULL)
        return takes_null(a) && takes_null(b);
    if (a->kind != b->kind || a->kind == CEL_TYPE)
        return a->kind == b->kind;
    if (a->kind == CEL_OBJECT)
        return a->object == b->object;
    return !a->parts[0] || (fits(c, a->parts[0], b->parts[0]) &&
                            (!a->parts[1] || fits(c, a->parts[1], b->parts[1])));
}

static bool fits(cel_checker *c, const cel_static *a, const cel_static *b)
{
    return enter(c) && leave(c, fits_here(c, a, b));
}

bool occ_cel_all_fit(cel_checker *c, const cel_static *const *given,
                     const cel_static *const *wanted, size_t count)
{
    bool all = true;
    for (size_t i = 0; all && i < count; i++)
        all = fits(c, given[i], wanted[i]);
    if (c->undo.failed && !c->b.code)
        c->b.code = occ_fail_nomem(c->b.error);

    const binding *made = (const binding *)(void *)c->undo.data;
    for (size_t i = c->undo.len / sizeof *made; !all && i-- > 0;)
        made[i].variable->binding = made[i].before;
    c->undo.len = 0;
    return all;
}

/* Names */

static void add_name(occ_buffer *out, const cel_static *type)
{
    const char *name = occ_cel_kind_name(type->kind);
    if (type->kind == CEL_ANY || type->kind == CEL_OBJECT)
        name = type->kind == CEL_ANY ? "any" : "object";
    occ_buffer_puts(out, name ? name : type->kind == CEL_DYN ? "dyn" : "authorizer");
    for (size_t i = 0; i < 2 && type->parts[i] && out->len < MAX_NAME_LEN && !out->failed; i++) {
        occ_buffer_puts(out, i ? ", " : "(");
        add_name(out, type->parts[i]);
        occ_buffer_puts(out, i || !type->parts[1] ? ")" : "");
    }
}

const char *occ_cel_type_name(cel_checker *c, const cel_static *type)
{
    occ_buffer name = {0};
    add_name(&name, occ_cel_resolve(c, type, true));
    const char *kept = occ_strdup(c->b.run.arena, occ_buffer_text(&name));
    if ((name.failed || !kept) && !c->b.code)
        c->b.code = occ_fail_nomem(c->b.error);
    occ_buffer_free(&name);
    return kept ? kept : "";
}
