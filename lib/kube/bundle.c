#include "kube/bundle.h"

#include "base/span.h"
#include "formats/base64.h"

enum {
    INTEGER = 0x02,
    BIT_STRING = 0x03,
    OBJECT_IDENTIFIER = 0x06,
    CONSTRUCTED = 0x20,
    SEQUENCE = 0x30,
    VERSION = 0xA0,
    MAX_NESTING = 16,
    LINE_BYTES = 48,
};

/* Takes one DER element off `rest`, and returns its tag; -1 if it is cut short. */
static int take_element(occ_span *content, occ_span *rest)
{
    const unsigned char *bytes = (const unsigned char *)rest->text;
    if (rest->len < 2)
        return -1;

    size_t len = bytes[1], header = len & 0x80 ? 2 + (len & 0x7F) : 2;
    if (header > rest->len || header > 5 || len == 0x80)
        return -1;
    if (len & 0x80)
        len = 0;
    for (size_t i = 2; i < header; i++)
        len = len << 8 | bytes[i];
    if (len > rest->len - header)
        return -1;
    *content = (occ_span){rest->text + header, len};
    *rest = (occ_span){content->text + len, rest->len - header - len};
    return bytes[0];
}

static bool is_well_formed(occ_span elements, int depth)
{
    for (occ_span content; elements.len;) {
        int tag = take_element(&content, &elements);
        if (tag < 0 || (tag & CONSTRUCTED && (!depth || !is_well_formed(content, depth - 1))))
            return false;
    }
    return true;
}

static bool take_algorithm(occ_span *rest)
{
    occ_span algorithm, content;
    return take_element(&algorithm, rest) == SEQUENCE &&
           take_element(&content, &algorithm) == OBJECT_IDENTIFIER;
}

/* The serial number, the algorithm, the issuer, the dates, the subject and the key (RFC 5280). */
static bool has_certificate_fields(occ_span fields)
{
    occ_span content;
    int tag = take_element(&content, &fields);

    if ((tag == VERSION ? take_element(&content, &fields) : tag) != INTEGER ||
        !take_algorithm(&fields))
        return false;
    for (int i = 0; i < 4; i++)
        if (take_element(&content, &fields) != SEQUENCE)
            return false;
    return take_algorithm(&content);
}

static bool is_certificate(occ_span der)
{
    occ_span parts, fields, signature;

    return is_well_formed(der, MAX_NESTING) && take_element(&parts, &der) == SEQUENCE &&
           take_element(&fields, &parts) == SEQUENCE && has_certificate_fields(fields) &&
           take_algorithm(&parts) && take_element(&signature, &parts) == BIT_STRING && !parts.len;
}

static void add_entry(occ_buffer *out, const char *label, const char *body, size_t len)
{
    occ_buffer packed = {0}, der = {0};

    for (size_t i = 0; i < len; i++)
        if (body[i] != ' ' && body[i] != '\t')
            occ_buffer_putc(&packed, body[i]);
    if (occ_base64_decode(&der, packed.data, packed.len) &&
        is_certificate((occ_span){der.data, der.len})) {
        occ_buffer_printf(out, "-----BEGIN %s-----\n", label);
        for (size_t at = 0; at < der.len; at += LINE_BYTES) {
            occ_base64_encode(out, der.data + at,
                              der.len - at < LINE_BYTES ? der.len - at : LINE_BYTES);
            occ_buffer_putc(out, '\n');
        }
        occ_buffer_printf(out, "-----END %s-----\n", label);
    }
    out->failed |= packed.failed || der.failed;
    occ_buffer_free(&packed);
    occ_buffer_free(&der);
}

void occ_bundle_add(occ_buffer *out, const char *text)
{
    /* The last two are OpenSSL's alone. */
    static const char labels[][20] = {"CERTIFICATE", "TRUSTED CERTIFICATE", "X509 CERTIFICATE"};
    static const char begin[] = "-----BEGIN ", dashes[] = "-----";

    while ((text = strstr(text, begin))) {
        text += strlen(begin);
        for (size_t i = 0; i < OCC_COUNT(labels); i++) {
            if (!occ_starts_with(text, labels[i]) ||
                !occ_starts_with(text + strlen(labels[i]), dashes))
                continue;
            const char *body = text + strlen(labels[i]) + strlen(dashes);
            size_t len = strcspn(body, "-");
            if (occ_starts_with(body + len, "-----END "))
                add_entry(out, labels[i], body, len);
        }
    }
}
