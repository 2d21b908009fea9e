#include "schema/builtin/variant.h"

#include "base/text.h"

static unsigned bit_of(size_t feature_set, size_t profile)
{
    return 1U << (feature_set * occ_profiles.len + profile);
}

static unsigned whole_release(size_t release)
{
    return occ_variant_sets[release];
}

occ_variants occ_variants_at(size_t set)
{
    occ_variants variants = {{0}};
    memcpy(variants.masks, &occ_variant_sets[set * occ_releases.len],
           occ_releases.len * sizeof variants.masks[0]);
    return variants;
}

bool occ_set_has(size_t set, occ_variant variant)
{
    return occ_variant_sets[set * occ_releases.len + variant.release] &
           bit_of(variant.feature_set, variant.profile);
}

/* Names */

static bool names_release(const char *name, const char *release)
{
    name += *name == 'v';
    return occ_starts_with(name, release) && strchr(".", name[strlen(release)]);
}

/* Releases that have another's CRDs, and so no schema of their own. */
static const char *schema_release(const char *name)
{
    static const struct {
        char release[5], twin[5];
    } twins[] = {{"4.23", "5.0"}};
    for (size_t i = 0; i < OCC_COUNT(twins); i++) {
        if (names_release(name, twins[i].release))
            return twins[i].twin;
    }
    return name;
}

static occonfig_code find_name(size_t *index, const occonfig_strings *names, const char *what,
                               const char *name, occonfig_error **error)
{
    for (size_t i = 0; i < names->len; i++) {
        if (names == &occ_releases ? names_release(name, names->items[i])
                                   : occ_streq(name, names->items[i])) {
            *index = i;
            return OCCONFIG_OK;
        }
    }
    occ_buffer choices = {0};
    for (size_t i = 0; i < names->len; i++)
        occ_buffer_printf(&choices, "%s%s", i ? ", " : "", names->items[i]);
    occonfig_code code =
        choices.failed ? occ_fail_nomem(error)
                       : occ_fail(error, OCCONFIG_EARGUMENT, "unknown %s \"%s\": use one of %s",
                                  what, name, occ_buffer_text(&choices));
    occ_buffer_free(&choices);
    return code;
}

occonfig_code occ_variant_find(occ_variant *variant, const char *release, const char *feature_set,
                               const char *profile, occonfig_error **error)
{
    *variant = (occ_variant){.release = occ_releases.len - 1};
    if (!occ_is_empty(release))
        OCC_TRY(
            find_name(&variant->release, &occ_releases, "release", schema_release(release), error));
    if (!occ_is_empty(feature_set))
        OCC_TRY(
            find_name(&variant->feature_set, &occ_feature_sets, "feature set", feature_set, error));
    if (!occ_is_empty(profile))
        OCC_TRY(find_name(&variant->profile, &occ_profiles, "profile", profile, error));
    if (!occ_set_has(0, *variant))
        return occ_fail(error, OCCONFIG_EARGUMENT, "release %s has no feature set %s",
                        occ_releases.items[variant->release],
                        occ_feature_sets.items[variant->feature_set]);
    return OCCONFIG_OK;
}

occonfig_code occ_variants_select(occ_variants *variants, const char *release,
                                  const char *feature_set, const char *profile,
                                  occonfig_error **error)
{
    occ_variant named;
    OCC_TRY(occ_variant_find(&named, release, feature_set, profile, error));
    unsigned mask = 0;
    for (size_t f = 0; f < occ_feature_sets.len; f++)
        for (size_t p = 0; p < occ_profiles.len; p++)
            if ((occ_is_empty(feature_set) || f == named.feature_set) &&
                (occ_is_empty(profile) || p == named.profile))
                mask |= bit_of(f, p);
    *variants = (occ_variants){{0}};
    for (size_t r = 0; r < occ_releases.len; r++)
        if (occ_is_empty(release) || r == named.release)
            variants->masks[r] = (uint16_t)(mask & whole_release(r));
    return OCCONFIG_OK;
}

bool occ_variants_pick(occ_variant *variant, const occ_variants *a, const occ_variants *b)
{
    for (size_t release = occ_releases.len; release--;) {
        unsigned mask = a->masks[release] & b->masks[release];
        if (mask) {
            size_t bit = (size_t)__builtin_ctz(mask);
            *variant = (occ_variant){release, bit / occ_profiles.len, bit % occ_profiles.len};
            return true;
        }
    }
    return false;
}

/* Descriptions */

/* The feature sets that one profile has in `mask`, as the first profile's bits. */
static unsigned feature_sets_in(unsigned mask, size_t profile)
{
    unsigned found = 0;
    for (size_t f = 0; f < occ_feature_sets.len; f++)
        if (mask & bit_of(f, profile))
            found |= bit_of(f, 0);
    return found;
}

static void add_feature_sets(occ_buffer *out, unsigned feature_sets)
{
    const char *separator = "";
    for (size_t f = 0; f < occ_feature_sets.len; f++) {
        if (feature_sets & bit_of(f, 0)) {
            occ_buffer_printf(out, "%s%s", separator, occ_feature_sets.items[f]);
            separator = ", ";
        }
    }
}

static void add_restriction(occ_buffer *out, unsigned mask)
{
    bool profiles_agree = true;
    for (size_t p = 1; p < occ_profiles.len; p++)
        profiles_agree &= feature_sets_in(mask, p) == feature_sets_in(mask, 0);

    const char *separator = " (";
    for (size_t p = 0; p < (profiles_agree ? 1 : occ_profiles.len); p++) {
        if (!feature_sets_in(mask, p))
            continue;
        occ_buffer_puts(out, separator);
        if (!profiles_agree)
            occ_buffer_printf(out, "%s: ", occ_profiles.items[p]);
        add_feature_sets(out, feature_sets_in(mask, p));
        separator = "; ";
    }
    occ_buffer_putc(out, ')');
}

static bool is_whole(const occ_variants *variants, size_t release)
{
    return variants->masks[release] == whole_release(release);
}

static bool reads_alike(const occ_variants *variants, size_t a, size_t b)
{
    if (is_whole(variants, a) || is_whole(variants, b))
        return is_whole(variants, a) && is_whole(variants, b);
    return variants->masks[a] == variants->masks[b];
}

void occ_add_variants(occ_buffer *out, const occ_variants *variants)
{
    const char *separator = "";
    for (size_t first = 0, last = 0; first < occ_releases.len; first = ++last) {
        while (last + 1 < occ_releases.len && reads_alike(variants, first, last + 1))
            last++;
        if (!variants->masks[first])
            continue;
        occ_buffer_printf(out, "%s%s", separator, occ_releases.items[first]);
        if (last > first)
            occ_buffer_printf(out, " to %s", occ_releases.items[last]);
        if (!is_whole(variants, first))
            add_restriction(out, variants->masks[first]);
        separator = ", ";
    }
}

/* Hints */

/* Adds the least change of feature set and profile that takes `variant` into `mask`. */
static void add_change(occ_buffer *out, unsigned mask, occ_variant variant)
{
    unsigned in_profile = feature_sets_in(mask, variant.profile);
    size_t bit = (size_t)__builtin_ctz(in_profile ? in_profile : mask);
    size_t profile = in_profile ? variant.profile : bit % occ_profiles.len;
    bool keeps_feature_set = mask & bit_of(variant.feature_set, profile);
    if (!keeps_feature_set)
        occ_buffer_printf(out, "feature set %s", occ_feature_sets.items[bit / occ_profiles.len]);
    if (!in_profile)
        occ_buffer_printf(out, "%sprofile %s", keeps_feature_set ? "" : " and ",
                          occ_profiles.items[profile]);
}

/* The first release after `release` that has any of `mask`; 0 if there is none. */
static size_t later_release(const occ_variants *variants, size_t release, unsigned mask)
{
    while (++release < occ_releases.len)
        if (variants->masks[release] & mask)
            return release;
    return 0;
}

bool occ_add_variant_hint(occ_buffer *out, const occ_variants *variants, occ_variant variant)
{
    unsigned own = bit_of(variant.feature_set, variant.profile);
    unsigned here = variants->masks[variant.release];
    occ_variant last;
    if ((here & own) || !occ_variants_pick(&last, variants, variants))
        return false;

    size_t plain = later_release(variants, variant.release, own);
    size_t gated = later_release(variants, variant.release, ~0U);
    if (plain)
        occ_buffer_printf(out, "needs release %s", occ_releases.items[plain]);
    if (here) {
        occ_buffer_puts(out, plain ? ", or " : "needs ");
        add_change(out, here, variant);
    } else if (gated && !plain) {
        occ_buffer_printf(out, "needs release %s with ", occ_releases.items[gated]);
        add_change(out, variants->masks[gated], variant);
    } else if (!plain) {
        occ_buffer_printf(out, "was last in release %s", occ_releases.items[last.release]);
    }
    return true;
}
