/* Input: an LDAP URL. */
#include "formats/ldap.h"
#include "fuzz.h"

static bool lies_in(occ_span part, fuzz_text input)
{
    return !part.text ||
           (part.text >= input.bytes && part.text + part.len <= input.bytes + input.len);
}

void fuzz_target(fuzz_text input)
{
    occ_buffer scratch = {0};
    occ_url url;
    const char *fault = occ_check_ldap_url(&url, &scratch, input.bytes, input.len);

    if (fault) {
        fuzz_check_message(fault);
    } else {
        CHECK(occ_url_scheme_is(&url, "ldap") != occ_url_scheme_is(&url, "ldaps"));
        CHECK(lies_in(url.host, input) && lies_in(url.path, input) && lies_in(url.query, input));
        /* Each part of the query may be left out, from the last on. */
        for (size_t len = url.query.len; len-- > 0;) {
            occ_url shorter;
            if (url.query.text[len] == '?')
                CHECK(!occ_check_ldap_url(&shorter, &scratch, input.bytes,
                                          (size_t)(url.query.text + len - input.bytes)));
        }
    }
    occ_buffer_free(&scratch);
}
