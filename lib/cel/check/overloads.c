/* What Kubernetes declares of each function and operator, and the choice among overloads. */
#include "cel/check/checker.h"

/* Each line has one or more names, a colon, and their overloads in the server's order: a '.' for a
 * method, the arguments, '>' and the result. A type is its kind's letter and then its parts, so
 * "msls" is map(string, list(string)). A and B are type parameters. The letters z, p, g, r and D
 * are the authorizer's types, which only a dynamic value can have here. Names that start with '@'
 * are for macros. */
static const char declarations[] =
    "== !=: AA>b\n"
    "< <= > >=: bb>b ii>b if>b iu>b uu>b uf>b ui>b ff>b fi>b fu>b ss>b yy>b tt>b dd>b\n"
    "+: yy>y ff>f dd>d dt>t td>t ii>i lAlA>lA ss>s uu>u\n"
    "-: f>f i>i ff>f dd>d ii>i td>t tt>d uu>u\n"
    "* /: ff>f ii>i uu>u\n"
    "%: ii>i uu>u\n"
    "!: b>b\n"
    "in: AlA>b AmAB>b\n"
    "?: bAA>A\n"
    "[]: lAi>A mABA>B ?lAi>?A ?mABA>?B\n"
    "[?]: lAi>?A ?lAi>?A mABA>?B ?mABA>?B\n"
    "@insert: mABAB>mAB mABmAB>mAB\n"
    "@sort: lAli>lA lAlu>lA lAlf>lA lAlb>lA lAld>lA lAlt>lA lAls>lA lAly>lA\n"

    "size: y>i .y>i lA>i .lA>i mAB>i .mAB>i s>i .s>i\n"
    "type: A>TA\n"
    "dyn: A>*\n"
    "bool: b>b s>b\n"
    "bytes: y>y s>y\n"
    "double: f>f i>f s>f u>f\n"
    "int: i>i f>i d>i s>i t>i u>i\n"
    "uint: u>u f>u i>u s>u\n"
    "string: s>s b>s y>s f>s d>s i>s t>s u>s I>s C>s\n"
    "duration: d>d i>d s>d\n"
    "timestamp: t>t i>t s>t\n"
    "getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek: .t>i .ts>i\n"
    "getHours getMinutes getSeconds getMilliseconds: .t>i .ts>i .d>i\n"

    "contains startsWith endsWith: .ss>b\n"
    "matches: ss>b .ss>b\n"
    "find: .ss>s\n"
    "findAll split: .ss>ls .ssi>ls\n"
    "charAt: .si>s\n"
    "indexOf lastIndexOf: .lAA>i .ss>i .ssi>i\n"
    "lowerAscii upperAscii trim: .s>s\n"
    "replace: .sss>s .sssi>s\n"
    "substring: .si>s .sii>s\n"
    "join: .ls>s .lss>s\n"
    "format: .sl*>s\n"
    "strings.quote: s>s\n"

    "isSorted: .li>b .lu>b .lf>b .lb>b .ld>b .lt>b .ls>b .ly>b\n"
    "min max: .li>i .lu>u .lf>f .lb>b .ld>d .lt>t .ls>s .ly>y\n"
    "sum: .li>i .lu>u .lf>f .ld>d\n"
    "sort: .li>li .lu>lu .lf>lf .lb>lb .ld>ld .lt>lt .ls>ls .ly>ly\n"
    "slice: .lAii>lA\n"
    "flatten: .llA>lA .l*i>l*\n"
    "reverse distinct: .lA>lA\n"
    "lists.range: i>li\n"
    "sets.contains sets.equivalent sets.intersects: lAlA>b\n"

    "optional.of optional.ofNonZeroValue: A>?A\n"
    "optional.none: >?A\n"
    "optional.unwrap: l?A>lA\n"
    "unwrapOpt: .l?A>lA\n"
    "hasValue: .?A>b\n"
    "value: .?A>A\n"
    "or: .?A?A>?A\n"
    "orValue: .?AA>A\n"
    "first last: .lA>?A\n"

    "isURL isIP isCIDR isQuantity ip.isCanonical: s>b\n"
    "url: s>U\n"
    "getScheme getHost getHostname getPort getEscapedPath: .U>s\n"
    "getQuery: .U>msls\n"
    "ip: s>I .C>I\n"
    "family: .I>i\n"
    "isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast: .I>b\n"
    "cidr: s>C\n"
    "containsIP: .Cs>b .CI>b\n"
    "containsCIDR: .Cs>b .CC>b\n"
    "masked: .C>C\n"
    "prefixLength: .C>i\n"

    "quantity: s>Q\n"
    "sign: Q>i\n"
    "isInteger: .Q>b\n"
    "asInteger: .Q>i\n"
    "asApproximateFloat: .Q>f\n"
    "add sub: .QQ>Q .Qi>Q\n"
    "semver: s>V sb>V\n"
    "isSemver: s>b sb>b\n"
    "major minor patch: .V>i\n"
    "isLessThan isGreaterThan: .QQ>b .VV>b\n"
    "compareTo: .QQ>i .VV>i\n"

    "format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName: >F\n"
    "format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix: >F\n"
    "format.labelValue format.uri format.uuid format.byte format.date format.datetime: >F\n"
    "format.named: s>?F\n"
    "validate: .Fs>?ls\n"

    "path: .zs>p\n"
    "group: .zs>g\n"
    "serviceAccount: .zss>z\n"
    "resource: .gs>r\n"
    "subresource namespace name fieldSelector labelSelector: .rs>r\n"
    "check: .ps>D .rs>D\n"
    "allowed errored: .D>b\n"
    "reason error: .D>s\n";

/* Where the overloads of a name start, each after a space; or NULL. */
static const char *find_overloads(occ_span name)
{
    for (const char *at = declarations; *at;) {
        size_t len = strcspn(at, " :");
        if (len == name.len && memcmp(at, name.text, len) == 0)
            return strchr(at, ':') + 1;
        at = at[len] == ':' ? strchr(at, '\n') + 1 : at + len + 1;
    }
    return NULL;
}

typedef struct overload_reader {
    const char *at;
    const cel_static *parameters[2]; /* A and B: new variables for each use of the overload */
} overload_reader;

static const cel_static *read_type(cel_checker *c, overload_reader *from)
{
    char kind = *from->at++;
    if (kind == 'A' || kind == 'B') {
        const cel_static **parameter = &from->parameters[kind - 'A'];
        return *parameter ? *parameter : (*parameter = occ_cel_static(c, CEL_VARIABLE, NULL, NULL));
    }
    bool has_parts =
        kind == CEL_LIST || kind == CEL_MAP || kind == CEL_OPTIONAL || kind == CEL_TYPE;
    const cel_static *first = has_parts ? read_type(c, from) : NULL;
    return occ_cel_static(c, kind, first, kind == CEL_MAP ? read_type(c, from) : NULL);
}

/* Most overloads are told apart by their first argument, without making their types. */
static bool cannot_fit(char wanted, const cel_static *given)
{
    return wanted != given->kind && !strchr("AB*", wanted) && !cel_is_dynamic(given) &&
           given->kind != CEL_VARIABLE && given->kind != CEL_NULL;
}

/* The overload's result, or NULL if the arguments do not fit. */
static const cel_static *try_overload(cel_checker *c, const char *overload, bool is_method,
                                      const cel_static *const *arguments, size_t count)
{
    overload_reader from = {is_method ? overload + 1 : overload};
    const cel_static *wanted[CEL_MAX_ARGUMENTS];
    size_t taken = 0;

    if ((*overload == '.') != is_method || (count && cannot_fit(*from.at, arguments[0])))
        return NULL;
    while (*from.at != '>')
        wanted[taken++] = read_type(c, &from);
    from.at++;
    if (taken != count || !occ_cel_all_fit(c, arguments, wanted, count))
        return NULL;
    return occ_cel_resolve(c, read_type(c, &from), false);
}

static void refuse_arguments(cel_checker *c, occ_span name, const cel_static *const *arguments,
                             size_t count)
{
    const char *names[CEL_MAX_ARGUMENTS] = {"nothing", "", "", ""};
    for (size_t i = 0; i < count; i++)
        names[i] = occ_cel_type_name(c, arguments[i]);
    if (*name.text == '@')
        name = (occ_span){name.text + 1, name.len - 1};
    occ_cel_complain(c, "'%.*s' does not take %s%s%s%s%s%s%s", (int)name.len, name.text, names[0],
                     count > 1 ? ", " : "", names[1], count > 2 ? ", " : "", names[2],
                     count > 3 ? ", " : "", names[3]);
}

/* Where overloads that fit differ in their results, the result is dyn. */
const cel_static *occ_cel_call_type(cel_checker *c, occ_span name, bool is_method,
                                    const cel_static *const *arguments, size_t count)
{
    const char *at = find_overloads(name);
    const cel_static *result = NULL;
    if (!at || count > CEL_MAX_ARGUMENTS) {
        occ_cel_complain(c, "%s '%.*s'", at ? "too many arguments for" : "unknown function",
                         name.len < 40 ? (int)name.len : 40, name.text);
        return &occ_cel_dyn;
    }
    for (; *at++ == ' ' && !c->b.code; at += strcspn(at, " \n")) {
        const cel_static *found = try_overload(c, at, is_method, arguments, count);
        if (found && !result)
            result = found;
        else if (found && !cel_is_dynamic(result) && !occ_cel_same_type(c, found, result))
            result = &occ_cel_dyn;
    }
    if (!result)
        refuse_arguments(c, name, arguments, count);
    return result ? result : &occ_cel_dyn;
}
