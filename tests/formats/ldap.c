#include "formats/ldap.h"

#include "test.h"

typedef struct example {
    const char *text;
    const char *fault; /* a part of it; NULL if the text conforms */
} example;

static void check(const example *wanted, const char *fault)
{
    ck_assert_msg(wanted->fault ? fault && strstr(fault, wanted->fault) : !fault, "%s: %s",
                  wanted->text, fault ? fault : "conforms");
}

static const example urls[] = {
    {"ldap:"},
    {"LDAPS://[::1]:636/ou=a%20b?uid,cn?sub?(&(a=b)(c=%2A))?x=%,y"},
    {"ldap://a:1:2/???"},
    {"ldap://h/??%6Fne"},
    {"ldap://h:port", "must be a URL"},
    {"https://h", "start with ldap://"},
    {"ldap://h/?%zz", "after each '%'"},
    {"ldap://h/??SUB", "scope"},
    {"ldap://h/???uid=*", "in parentheses"},
    {"ldap://h/????a,!b", "critical"},
    {"ldap://h/?????", "four parts"},
};

TEST_EACH(urls_as_the_oauth_server_reads_them, urls)
{
    occ_buffer scratch = {0};
    occ_url url;

    check(&urls[_i], occ_check_ldap_url(&url, &scratch, urls[_i].text, strlen(urls[_i].text)));
    occ_buffer_free(&scratch);
}

static const example filters[] = {
    {"(=)"},
    {"(&)"},
    {"(|(a>=1)(!(b~=\\2a*))((c:dn:rule:=d)))"},
    {"(!a=b)"},
    {"(&(a=b)x"},
    {"(a\\:rule\\)"},
    {"", "in parentheses"},
    {"(", "match"},
    {"((a=b)", "match"},
    {"(a=b))", "match"},
    {"(a=b)(c=d)", "match"},
    {"(&(a=b) (c=d))", "match"},
    {"(a>b)", "compares"},
    {"(!())", "compares"},
    {"(a=b\\,c)", "backslash"},
    {"(a:=\\2)", "backslash"},
    {"(a=\xFF)", "UTF-8"},
    {"(a=\xEF\xBF\xBD)", "UTF-8"},
};

TEST_EACH(filters_as_go_ldap_reads_them, filters)
{
    occ_buffer scratch = {0};

    check(&filters[_i],
          occ_check_ldap_filter(&scratch, filters[_i].text, strlen(filters[_i].text)));
    occ_buffer_free(&scratch);
}

static void *check_deep_filter(void *unused)
{
    enum {
        DEPTH = 100000
    };
    occ_buffer filter = {0}, scratch = {0};

    for (size_t i = 0; i < 2 * DEPTH; i++)
        occ_buffer_puts(&filter, i < DEPTH ? "(&" : ")");
    ck_assert_ptr_null(occ_check_ldap_filter(&scratch, filter.data, filter.len));
    occ_buffer_free(&filter);
    occ_buffer_free(&scratch);
    return unused;
}

TEST(nesting_needs_no_stack)
{
    test_on_small_stack(check_deep_filter, NULL);
}
