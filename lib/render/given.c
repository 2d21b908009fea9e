/* What an install-config does not say: the IDs, and the answers of a cloud. */
#include <errno.h>
#include <sys/random.h>

#include "base/text.h"
#include "formats/checks.h"
#include "render/install.h"

enum {
    MAX_ID_STEM = 21,
    ID_SUFFIX = 5,
    UUID_BYTES = 16,
};

static const struct {
    char name[20];
    size_t offset;
} lookups[OCC_LOOKUP_COUNT] = {
#define LOOKUP(name, member)                            \
    {                                                   \
        name, offsetof(occonfig_render_options, member) \
    }
    [OCC_PUBLIC_ZONE] = LOOKUP("public-zone", public_zone),
    [OCC_PRIVATE_ZONE] = LOOKUP("private-zone", private_zone),
    [OCC_SUBSCRIPTION_ID] = LOOKUP("subscription-id", subscription_id),
    [OCC_INSTANCE_CRN] = LOOKUP("instance-crn", instance_crn),
    [OCC_VPC_REGION] = LOOKUP("vpc-region", vpc_region),
    [OCC_COS_REGION] = LOOKUP("cos-region", cos_region),
    [OCC_PRISM_ELEMENT_NAME] = LOOKUP("prism-element-name", prism_element_name),
    [OCC_API_VIP] = LOOKUP("api-vip", api_vip),
    [OCC_INGRESS_VIP] = LOOKUP("ingress-vip", ingress_vip),
#undef LOOKUP
};

static const char *given(const occ_install *install, occ_lookup lookup)
{
    const char *text;

    memcpy(&text, (const char *)&install->options + lookups[lookup].offset, sizeof text);
    return text;
}

static occonfig_code check_text(const char *name, const char *text, occonfig_error **error)
{
    if (text && (!*text || !occ_utf8_valid(text, strlen(text))))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the %s must be UTF-8 and not empty", name);
    return OCCONFIG_OK;
}

static bool is_id_character(char character)
{
    return occ_is_letter(character) || occ_is_digit(character);
}

static bool is_infra_id(const char *text)
{
    const char *end = text;

    while (is_id_character(*end) || (*end == '-' && end > text))
        end++;
    return !*end && end > text && end[-1] != '-';
}

occonfig_code occ_install_take_options(occ_install *install, const occonfig_render_options *options,
                                       occonfig_error **error)
{
    OCC_TRY(occ_options_read(&install->options, sizeof install->options, options, error));
    install->infra_id = install->options.infra_id;
    install->cluster_id = install->options.cluster_id;

    if (install->infra_id && !is_infra_id(install->infra_id))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "the infra ID must be letters and digits, with hyphens between them");
    if (install->cluster_id && occ_check_uuid(install->cluster_id, strlen(install->cluster_id)))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the cluster ID must be a UUID");
    for (occ_lookup lookup = 0; lookup < OCC_LOOKUP_COUNT; lookup++)
        OCC_TRY(check_text(lookups[lookup].name, given(install, lookup), error));
    return check_text("channel", install->options.channel, error);
}

static const char *make_infra_id(occ_install *install, const uint16_t random[ID_SUFFIX])
{
    /* Kubernetes' alphabet for generated names, which cannot spell a word. */
    static const char alphabet[] = "bcdfghjklmnpqrstvwxz2456789";
    char stem[MAX_ID_STEM] = "", suffix[ID_SUFFIX + 1] = "";
    int len = 0;

    for (const char *next = install->name; *next && len < MAX_ID_STEM; next++) {
        if (is_id_character(*next))
            stem[len++] = *next;
        else if (len && stem[len - 1] != '-')
            stem[len++] = '-';
    }
    if (len && stem[len - 1] == '-')
        len--;
    for (size_t i = 0; i < ID_SUFFIX; i++)
        suffix[i] = alphabet[random[i] % (sizeof alphabet - 1)];
    return occ_install_format(install, "%.*s-%s", len, stem, suffix);
}

/* Version 4 of RFC 4122. */
static const char *make_uuid(occ_install *install, const uint16_t random[UUID_BYTES / 2])
{
    return occ_install_format(install, "%04x%04x-%04x-4%03x-%04x-%04x%04x%04x", random[0],
                              random[1], random[2], random[3] & 0x0FFF,
                              (random[4] & 0x3FFF) | 0x8000, random[5], random[6], random[7]);
}

occonfig_code occ_install_make_ids(occ_install *install, occonfig_error **error)
{
    uint16_t random[ID_SUFFIX + UUID_BYTES / 2];

    if (install->infra_id && install->cluster_id)
        return OCCONFIG_OK;
    if (getentropy(random, sizeof random) != 0)
        return occ_fail_errno(error, NULL, "cannot make a random ID", errno);
    if (!install->infra_id)
        install->infra_id = make_infra_id(install, random);
    if (!install->cluster_id)
        install->cluster_id = make_uuid(install, random + ID_SUFFIX);
    return OCCONFIG_OK;
}

void occ_install_adopt_infra_id(occ_install *install, const occonfig_value *infrastructure)
{
    const char *id = occ_string_at(infrastructure, "/status/infrastructureName");
    install->infra_id = occ_is_empty(id) ? NULL : occ_install_format(install, "%s", id);
}

const char *occ_install_named(occ_install *install, const char *suffix)
{
    return install->infra_id ? occ_install_format(install, "%s%s", install->infra_id, suffix)
                             : NULL;
}

const char *occ_install_lookup(occ_install *install, occ_lookup lookup, const char *field)
{
    const char *text = given(install, lookup);

    install->lookups_used |= 1U << lookup;
    if (!text && field) {
        install->lookups_missing |= 1U << lookup;
        occ_input_report(occ_install_nowhere(install, field), OCC_WORTH_A_NOTE,
                         "%s: it needs the look-up %s",
                         install->purpose == OCC_FOR_INSTALL ? "left out" : "not compared",
                         lookups[lookup].name);
    }
    return text;
}

void occ_install_note_unused_lookups(occ_install *install)
{
    for (occ_lookup lookup = 0; lookup < OCC_LOOKUP_COUNT; lookup++) {
        if (given(install, lookup) && !(install->lookups_used & 1U << lookup))
            occ_input_report(occ_install_nowhere(install, lookups[lookup].name), OCC_WORTH_A_NOTE,
                             "this install-config has no use for that look-up");
    }
}

const occonfig_strings *occ_install_emit_missing(occ_task *task, const occ_install *install)
{
    occonfig_strings missing = {0};

    for (occ_lookup lookup = 0; lookup < OCC_LOOKUP_COUNT; lookup++) {
        if (install->lookups_missing & 1U << lookup)
            OCC_APPEND(task, &missing, &lookups[lookup].name[0]);
    }
    return occ_emit_strings(task, "missing", &missing);
}
