/* Input: an LDAP search filter. */
#include "formats/ldap.h"
#include "fuzz.h"

static bool is_comparison(const char *start, const char *close)
{
    occ_buffer alone = {0}, scratch = {0};

    occ_buffer_putc(&alone, '(');
    occ_buffer_add(&alone, start, (size_t)(close + 1 - start));
    bool conforms = !occ_check_ldap_filter(&scratch, alone.data, alone.len);
    occ_buffer_free(&alone);
    occ_buffer_free(&scratch);
    return conforms;
}

/* The nesting once more, by recursion. Returns the end of the filter's body, or NULL. */
static const char *skip_body(const char *at, const char *end)
{
    if (at == end)
        return NULL;
    if (*at == '!')
        return skip_body(at + 1, end);
    if (*at == '(') {
        at = skip_body(at + 1, end);
    } else if (*at == '&' || *at == '|') {
        for (at++; at && at < end && *at == '(';)
            at = skip_body(at + 1, end);
    } else {
        const char *close = memchr(at, ')', (size_t)(end - at));
        return close && is_comparison(at, close) ? close + 1 : NULL;
    }
    return at && at < end ? at + 1 : NULL;
}

void fuzz_target(fuzz_text input)
{
    const char *end = input.bytes + input.len;
    occ_buffer scratch = {0}, address = {0};
    occ_url url;

    const char *fault = occ_check_ldap_filter(&scratch, input.bytes, input.len);
    if (fault)
        fuzz_check_message(fault);
    CHECK(!fault == (input.len && *input.bytes == '(' && skip_body(input.bytes + 1, end) == end));

    occ_buffer_puts(&address, "ldap://host/o=base?uid?sub?");
    for (const char *at = input.bytes; at < end; at++)
        occ_buffer_printf(&address, "%%%02x", (unsigned char)*at);
    CHECK(occ_check_ldap_url(&url, &scratch, address.data, address.len) ==
          (input.len ? fault : NULL));
    occ_buffer_free(&address);
    occ_buffer_free(&scratch);
}
